//! The ways in which the bot can break Discord's rules, and Discord's refusals.

use std::fmt;
use std::ops::RangeInclusive;

use axum::Json;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

/// Something that the bot should never have done.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    pub kind: FaultKind,
    pub detail: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FaultKind {
    /// No acknowledgement within 3 s, or a placeholder never filled in.
    Unanswered,
    /// A second acknowledgement, with no redelivery or injected trouble to excuse it.
    AnsweredTwice,
    /// A request for a privacy other than the one that the deferral or the message had fixed.
    PrivacyIgnored,
    /// A message that does not list whom it may ping.
    UnrestrictedMentions,
    /// An edit that leaves old files in place, or a form whose id a phone may remember with other contents.
    StaleContent,
    /// A request repeated before its `Retry-After` had passed.
    RetriedEarly,
    /// A request that is malformed, over a limit, out of turn or for an unknown route.
    Invalid,
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}: {}", self.kind, self.detail)
    }
}

/// An error response, which may also be the bot's fault.
#[derive(Debug)]
pub(super) struct Refusal {
    status: StatusCode,
    code: u32,
    pub message: String,
    pub fault: Option<FaultKind>,
}

impl Refusal {
    pub fn new(status: StatusCode, code: u32, message: &str) -> Self {
        Self { status, code, message: message.to_owned(), fault: None }
    }

    pub fn unknown(code: u32, what: &str) -> Self {
        Self::new(StatusCode::NOT_FOUND, code, &format!("Unknown {what}"))
    }

    pub fn invalid(cause: impl fmt::Display) -> Self {
        Self::new(StatusCode::BAD_REQUEST, 50035, &format!("Invalid Form Body: {cause}"))
            .blame(FaultKind::Invalid)
    }

    pub fn blame(self, kind: FaultKind) -> Self {
        Self { fault: Some(kind), ..self }
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        (self.status, Json(json!({"code": self.code, "message": self.message}))).into_response()
    }
}

pub(super) fn read<T: DeserializeOwned>(json: &Value) -> Result<T, Refusal> {
    serde_path_to_error::deserialize(json).map_err(Refusal::invalid)
}

pub(super) fn require(holds: bool, rule: impl fmt::Display) -> Result<(), Refusal> {
    if holds { Ok(()) } else { Err(Refusal::invalid(rule)) }
}

pub(super) fn limit(what: &str, actual: usize, allowed: RangeInclusive<usize>) -> Result<(), Refusal> {
    let (least, most) = (allowed.start(), allowed.end());
    require(allowed.contains(&actual), format_args!("{what}: {actual}, where {least} to {most} are allowed"))
}

pub(super) fn limit_text(what: &str, text: &str, allowed: RangeInclusive<usize>) -> Result<(), Refusal> {
    limit(&format!("characters in {what}"), text.chars().count(), allowed)
}
