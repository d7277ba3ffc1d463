//! The one way out to Discord's HTTP API: the same code against Discord, a proxy or the local table.

use std::collections::HashMap;
use std::sync::Mutex;
use std::time::Duration;

use reqwest::header::AUTHORIZATION;
use reqwest::multipart::{Form, Part};
use reqwest::{Client, RequestBuilder};
use serde_json::Value;
use tokio::sync::{Semaphore, SemaphorePermit};

pub use super::call::Call;
use super::call::Purpose;
use super::clock::{Skew, own_millisecond};
pub use super::error::SendError;
use super::pacing::Pacing;
use crate::discord::lock::locked;
use crate::ids::ChannelId;

const DISCORD: &str = "https://discord.com";
/// Discord asks for the address and the version of the library that speaks to it.
const AGENT: &str = concat!(
    "DiscordBot (https://github.com/serenity-rs/serenity, 0.12) Hireling/",
    env!("CARGO_PKG_VERSION")
);
/// Calls in flight, each a descriptor. Replies have their own share, so that a stuck outbox never delays one.
const REPLIES_AT_ONCE: usize = 128;
const OTHERS_AT_ONCE: usize = 32;
/// A longer wait is left to the outbox.
const LONGEST_WAIT: Duration = Duration::from_secs(5);
/// A follow-up has no outbox to fall back on.
const LONGEST_WAIT_TO_FOLLOW_UP: Duration = Duration::from_secs(60);

/// Stopped at Discord's edge, and sending is disabled for now. Neither says anything of the recipient.
const PASSING: [i64; 2] = [40333, 40004];
/// It comes as a 429, but is about one message and not about the route.
pub const EDITED_TOO_OFTEN: i64 = 30046;

/// A channel's webhook.
#[derive(Clone)]
pub(super) struct Webhook {
    pub path: String,
    /// A hash of its current avatar, if that is known.
    pub avatar: Option<u64>,
}

pub struct Http {
    /// For the API.
    pub client: Client,
    /// For Discord's own hosts, by way of `HTTPS_PROXY` if that is set.
    pub(super) file_client: Client,
    pub base: Option<String>,
    token: String,
    replies: Semaphore,
    pub(super) others: Semaphore,
    pacing: Mutex<Pacing>,
    skew: Mutex<Skew>,
    pub(super) hooks: Mutex<HashMap<ChannelId, Webhook>>,
}

impl Http {
    pub fn new(token: &str, base: Option<&str>) -> Result<Self, reqwest::Error> {
        let builder = || {
            Client::builder()
                .user_agent(AGENT)
                .redirect(reqwest::redirect::Policy::none())
                .timeout(Duration::from_secs(30))
                .pool_max_idle_per_host(REPLIES_AT_ONCE)
        };
        let file_client = builder().build()?;
        Ok(Self {
            client: if base.is_some() { builder().no_proxy().build()? } else { file_client.clone() },
            file_client,
            base: base.map(|base| base.trim_end_matches('/').to_owned()),
            token: format!("Bot {}", token.trim().trim_start_matches("Bot ")),
            replies: Semaphore::new(REPLIES_AT_ONCE),
            others: Semaphore::new(OTHERS_AT_ONCE),
            pacing: Mutex::default(),
            skew: Mutex::default(),
            hooks: Mutex::default(),
        })
    }

    /// The time by Discord's clock, which dates each interaction.
    pub fn discord_millisecond(&self) -> i64 {
        own_millisecond() + self.milliseconds_behind().unwrap_or(0)
    }

    /// How far this machine's clock is behind Discord's, once a response has shown it.
    pub fn milliseconds_behind(&self) -> Option<i64> {
        locked(&self.skew).milliseconds()
    }

    /// Waits out a short rate limit, up to three times.
    pub async fn call(&self, call: &Call<'_>) -> Result<Value, SendError> {
        let mut tries = 0;
        loop {
            tries += 1;
            let _in_flight = self.wait_turn(call).await?;
            match self.attempt(call).await {
                Err(SendError::Limited(_)) if tries < 3 => {}
                settled => return settled,
            }
        }
    }

    async fn wait_turn(&self, call: &Call<'_>) -> Result<Option<SemaphorePermit<'_>>, SendError> {
        let (share, longest) = match call.purpose() {
            Purpose::Callback => (&self.replies, LONGEST_WAIT),
            Purpose::FollowUp => (&self.replies, LONGEST_WAIT_TO_FOLLOW_UP),
            Purpose::Own | Purpose::Webhook => (&self.others, LONGEST_WAIT),
        };
        let held = || locked(&self.pacing).wait(call);
        loop {
            match held() {
                Some(wait) if wait > longest => return Err(SendError::Limited(wait)),
                Some(wait) => tokio::time::sleep(wait).await,
                None => {}
            }
            // A proxy does its own pacing.
            if call.purpose() == Purpose::Own && self.base.is_none() {
                let slot = locked(&self.pacing).take_slot();
                tokio::time::sleep_until(slot).await;
            }
            let permit = share.acquire().await.ok();
            // Another call may have met a limit meanwhile.
            if held().is_none() {
                return Ok(permit);
            }
        }
    }

    fn request(&self, call: &Call<'_>) -> RequestBuilder {
        let url = format!("{}/api/v10{}", self.base.as_deref().unwrap_or(DISCORD), call.path);
        let mut request = self.client.request(call.method.clone(), url).timeout(call.patience());
        if call.purpose() == Purpose::Own {
            request = request.header(AUTHORIZATION, &self.token);
        }
        match (&call.body, call.file) {
            (Some(body), Some(file)) => {
                let upload = Part::bytes(file.bytes.clone()).file_name(file.name.clone());
                let form = Form::new().percent_encode_noop().text("payload_json", body.to_string());
                request.multipart(form.part("files[0]", upload))
            }
            (Some(body), None) => request.json(body),
            (None, _) => request,
        }
    }

    async fn attempt(&self, call: &Call<'_>) -> Result<Value, SendError> {
        let sent = own_millisecond();
        let mut response = self.request(call).send().await?;
        let (status, headers) = (response.status().as_u16(), std::mem::take(response.headers_mut()));
        locked(&self.skew).note(&headers, sent);
        locked(&self.pacing).note(call, &headers);
        let body: Value = serde_json::from_slice(&response.bytes().await?).unwrap_or_default();
        // A response without Discord's JSON came from a proxy, so the request may be tried again.
        match (status, body["code"].as_i64()) {
            (204, _) => Ok(Value::Null),
            (200..300, _) if !body.is_null() => Ok(body),
            (429, code) if code != Some(EDITED_TOO_OFTEN) => {
                Err(SendError::Limited(locked(&self.pacing).note_refusal(call, &headers, &body)))
            }
            (400..500, Some(code)) if status != 408 && !PASSING.contains(&code) => {
                Err(SendError::Refused { status, code })
            }
            (_, Some(code)) => Err(SendError::Unavailable(format!("HTTP {status}, code {code}"))),
            (_, None) => Err(SendError::Unavailable(format!("HTTP {status}, without Discord's JSON"))),
        }
    }
}
