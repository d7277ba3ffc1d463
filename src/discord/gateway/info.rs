//! What Discord says of its gateway: where it is, and how many sessions may begin.

use reqwest::Method;
use serde::Deserialize;

use crate::discord::error::StartError;
use crate::discord::http::client::{Call, Http, SendError};

/// Sessions left unspent, for those that other shards and processes begin meanwhile.
const SPARE_SESSIONS: u64 = 10;

#[derive(Deserialize)]
pub struct GatewayInfo {
    pub url: String,
    /// How many it advises.
    pub shards: Option<u32>,
    session_start_limit: Option<Allowance>,
}

#[derive(Deserialize)]
struct Allowance {
    remaining: u64,
    /// In milliseconds.
    reset_after: u64,
    max_concurrency: Option<u16>,
}

impl GatewayInfo {
    pub async fn ask(http: &Http) -> Result<Self, SendError> {
        let answer = http.call(&Call::new(Method::GET, "/gateway/bot", None)).await?;
        Self::deserialize(answer).map_err(|_| SendError::Unavailable("it named no gateway".to_owned()))
    }

    /// How many shards may begin a session at one time.
    pub fn at_once(&self) -> u16 {
        self.session_start_limit.as_ref().and_then(|limit| limit.max_concurrency).unwrap_or(1).max(1)
    }

    /// Discord resets the token of a bot that spends its daily allowance of sessions.
    pub fn require_sessions(&self, needed: usize) -> Result<(), StartError> {
        match &self.session_start_limit {
            Some(limit) if limit.remaining < needed as u64 + SPARE_SESSIONS => {
                Err(StartError::OutOfSessions(limit.reset_after.div_ceil(60_000)))
            }
            _ => Ok(()),
        }
    }
}
