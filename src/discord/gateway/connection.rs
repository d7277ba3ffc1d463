//! Keeping each shard connected. twilight speaks the gateway's protocol; this adds a time limit to every
//! wait, and decides when to try again.

use std::collections::HashSet;
use std::sync::{Arc, Mutex};
use std::task::Poll;
use std::time::Duration;

use futures_util::StreamExt;
use serde::Deserialize;
use serde_json::value::RawValue;
use tokio::time::{Instant, timeout, timeout_at};
use tokio_util::sync::CancellationToken;
use twilight_gateway::error::ReceiveMessageError;
use twilight_gateway::queue::InMemoryQueue;
use twilight_gateway::{
    CloseFrame, Config, ConfigBuilder, Intents, Message, Session, Shard, ShardId, ShardState,
};

use super::info::GatewayInfo;
use crate::discord::bot::Bot;
use crate::discord::error::StartError;
use crate::discord::lock::locked;

/// For connecting and being greeted, for each step of a resume, and for the answer to a heartbeat.
const PATIENCE: Duration = Duration::from_secs(10);
/// Discord admits one new session in this time, so a shard may wait this long for each of the others.
const SESSION_SPACING: Duration = Duration::from_secs(5);
/// For optional steps, which must not delay a reconnection or an exit.
const BRIEFLY: Duration = Duration::from_secs(2);
/// Seconds before each try in a run of failures. The first few are quick, since a drop is routine.
const BACK_OFF: [u64; 9] = [0, 0, 0, 1, 2, 4, 8, 15, 30];
/// A connection that lasts this long ends a run of failures.
const SETTLED: Duration = Duration::from_secs(30);
/// Not authenticated, a wrong sequence number, and timed out.
const ENDS_SESSION: [u16; 3] = [4003, 4007, 4009];

const DISPATCH: u8 = 0;
const HELLO: u8 = 10;
const HEARTBEAT_ANSWER: u8 = 11;

/// Takes a shard's number, an event's name and its JSON. It must not block.
pub type Listener = Box<dyn Fn(u32, &str, &RawValue) + Send + Sync>;

pub struct Gateway {
    bot: Arc<Bot>,
    config: Config,
    listener: Listener,
    /// The shards that have a session, and whose heartbeats are being answered.
    connected: Mutex<HashSet<u32>>,
    pub leaving: CancellationToken,
}

#[derive(Deserialize)]
struct Frame<'a> {
    op: u8,
    t: Option<String>,
    #[serde(borrow)]
    d: Option<&'a RawValue>,
}

#[derive(Deserialize)]
struct Hello {
    heartbeat_interval: u32,
}

/// Why a connection ended.
#[derive(Debug, thiserror::Error)]
enum Ending {
    #[error("it cannot connect: {0}")]
    Unreachable(String),
    #[error("Discord did not answer in time")]
    Silent,
    #[error("the connection dropped")]
    Dropped,
    #[error("Discord asked for a new connection")]
    Asked,
    #[error("the connection closed with code {0}")]
    Closed(u16),
}

impl Gateway {
    pub fn new(bot: Arc<Bot>, token: &str, info: &GatewayInfo, listener: Listener) -> Self {
        // The day's allowance is shared with other processes, so it is asked for each time and not counted here.
        let queue = InMemoryQueue::new(info.at_once(), u32::MAX, Duration::ZERO, u32::MAX);
        let config = ConfigBuilder::new(token.trim().to_owned(), Intents::GUILDS)
            .proxy_url(info.url.trim_end_matches('/').to_owned())
            .ratelimit_messages(false)
            .queue(queue)
            .build();
        Self { bot, config, listener, connected: Mutex::default(), leaving: CancellationToken::new() }
    }

    pub fn is_connected(&self) -> bool {
        locked(&self.connected).len() == self.bot.shards.count()
    }

    /// Runs a shard until the bot leaves, or must not connect again.
    pub async fn keep(self: Arc<Self>, number: u32) -> Result<(), StartError> {
        let (mut shard, mut failures) = (self.shard(number, None, None), 0);
        loop {
            let began = Instant::now();
            let ending = self.leaving.run_until_cancelled(self.listen(&mut shard)).await;
            let was_connected = locked(&self.connected).remove(&number);
            let Some(ending) = ending else {
                say_goodbye(shard, was_connected).await;
                return Ok(());
            };
            if let (Ending::Closed(code), ShardState::FatallyClosed) = (&ending, shard.state()) {
                return Err(refusal(*code));
            }
            if was_connected && began.elapsed() > SETTLED {
                failures = 0;
            }
            let pause = BACK_OFF[failures.min(BACK_OFF.len() - 1)];
            failures += 1;
            if was_connected {
                tracing::info!(shard = number, "reconnecting to the gateway, as {ending}");
            } else {
                tracing::warn!(shard = number, "trying the gateway again in {pause} s, as {ending}");
            }
            let session = shard
                .session()
                .filter(|_| !matches!(ending, Ending::Closed(code) if ENDS_SESSION.contains(&code)));
            // A host that did not take the resume may be gone, and the first one can take it too.
            shard = self.shard(number, session.cloned(), shard.resume_url().filter(|_| was_connected));
            let waited = self.wait_to_connect(Duration::from_secs(pause), shard.session().is_none());
            self.leaving.run_until_cancelled(waited).await.transpose()?;
        }
    }

    /// It connects when it is first read.
    fn shard(&self, number: u32, session: Option<Session>, resume_url: Option<&str>) -> Shard {
        let mut config = ConfigBuilder::from(self.config.clone());
        if let Some(session) = session {
            config = config.session(session);
        }
        if let Some(url) = resume_url.filter(|url| reqwest::Url::parse(url).is_ok()) {
            config = config.resume_url(url.trim_end_matches('/').to_owned());
        }
        Shard::with_config(ShardId::new(number, self.bot.shards.total), config.build())
    }

    async fn wait_to_connect(&self, pause: Duration, needs_a_session: bool) -> Result<(), StartError> {
        tokio::time::sleep(pause).await;
        if needs_a_session && let Ok(Ok(info)) = timeout(BRIEFLY, GatewayInfo::ask(&self.bot.http)).await {
            info.require_sessions(1)?;
        }
        Ok(())
    }

    /// Passes on the events of one connection.
    async fn listen(&self, shard: &mut Shard) -> Ending {
        let (number, mut deadline) = (shard.id().number(), Instant::now() + PATIENCE);
        let (mut between_answers, mut is_connected) = (PATIENCE, false);
        loop {
            let text = match timeout_at(deadline, next_message(shard)).await {
                Err(_) => return Ending::Silent,
                Ok(None) => return Ending::Dropped,
                Ok(Some(Ok(Message::Text(text)))) => text,
                Ok(Some(Ok(Message::Close(frame)))) => {
                    return Ending::Closed(frame.map_or(1005, |it| it.code));
                }
                // Only its cause is shown, since an error about an event quotes the event.
                Ok(Some(Err(error))) if is_disconnected(shard) => {
                    let cause = std::error::Error::source(&error).map(ToString::to_string);
                    return Ending::Unreachable(cause.unwrap_or_default());
                }
                Ok(Some(Err(_))) => String::new(),
            };
            let Ok(frame) = serde_json::from_str::<Frame>(&text) else {
                tracing::warn!(shard = number, "the gateway sent something that cannot be read");
                continue;
            };
            let data = frame.d.unwrap_or(RawValue::NULL);
            if let (HELLO, Ok(hello)) = (frame.op, serde_json::from_str::<Hello>(data.get())) {
                let interval = Duration::from_millis(hello.heartbeat_interval.into());
                between_answers = interval + interval.min(PATIENCE);
            }
            if let (DISPATCH, Some(name)) = (frame.op, &frame.t) {
                (self.listener)(number, name, data);
            }
            let allowed = match (shard.state(), frame.op) {
                (ShardState::Disconnected { .. } | ShardState::FatallyClosed, _) => return Ending::Asked,
                (ShardState::Identifying, HELLO) => {
                    PATIENCE + SESSION_SPACING * self.bot.shards.count() as u32
                }
                (ShardState::Resuming, HELLO | DISPATCH) => PATIENCE,
                (ShardState::Active, _) if !is_connected => {
                    is_connected = true;
                    locked(&self.connected).insert(number);
                    between_answers
                }
                (ShardState::Active, HEARTBEAT_ANSWER) => between_answers,
                _ => continue,
            };
            deadline = Instant::now() + allowed;
        }
    }
}

fn is_disconnected(shard: &Shard) -> bool {
    matches!(shard.state(), ShardState::Disconnected { .. })
}

/// `None` once the socket has ended. Left to itself, twilight would open another and not say so.
async fn next_message(shard: &mut Shard) -> Option<Result<Message, ReceiveMessageError>> {
    let poll = |context: &mut std::task::Context| {
        let was_open = !is_disconnected(shard);
        match shard.poll_next_unpin(context) {
            Poll::Pending if was_open && is_disconnected(shard) => Poll::Ready(None),
            polled => polled,
        }
    };
    std::future::poll_fn(poll).await
}

/// Ends the session, so that the bot shows as offline at once.
async fn say_goodbye(mut shard: Shard, is_connected: bool) {
    if is_connected {
        shard.close(CloseFrame::NORMAL);
        let closed = async { while let Some(Ok(Message::Text(_))) = shard.next().await {} };
        timeout(BRIEFLY, closed).await.ok();
    }
}

fn refusal(code: u16) -> StartError {
    match code {
        4004 => StartError::TokenRefused,
        4010 | 4011 => {
            StartError::Closed(code, "it wants other shards. Unset HIRELING_SHARDS, or raise its total")
        }
        _ => StartError::Closed(code, "it no longer takes what this release asks for. Upgrade Hireling"),
    }
}
