//! A request of the bot's, read whole.

use axum::Json;
use axum::extract::{FromRequest, Multipart, Request};
use axum::http::{Method, header};
use serde_json::Value;

use super::fault::{FaultKind, Refusal};
use super::wire;
use crate::local::message::File;

#[derive(Default)]
pub(super) struct Call {
    /// The path's parameters, in order.
    pub path: Vec<String>,
    pub json: Value,
    /// Each file with the `n` of its `files[n]`.
    pub uploads: Vec<(String, File)>,
    pub with_response: bool,
    /// For a webhook: whether to answer with the message, and the thread that it is for.
    pub waits: bool,
    pub thread: Option<u64>,
}

/// A body, or none for 204.
pub(super) type Served = Result<Option<Value>, Refusal>;

impl Call {
    /// Zero, which names nothing, if the parameter is not an id.
    pub fn id(&self, position: usize) -> u64 {
        self.path[position].parse().unwrap_or(0)
    }

    pub fn check_application(&self) -> Result<(), Refusal> {
        if self.id(0) == wire::APPLICATION {
            return Ok(());
        }
        Err(Refusal::unknown(10002, "Application").blame(FaultKind::Invalid))
    }
}

pub(super) async fn read_call(path: Vec<String>, request: Request) -> Result<Call, Refusal> {
    let query = request.uri().query().unwrap_or_default();
    let with_response = query.split('&').any(|pair| pair == "with_response=true");
    let waits = query.split('&').any(|pair| pair == "wait=true");
    let thread = query.split('&').find_map(|pair| pair.strip_prefix("thread_id=")?.parse().ok());
    let mut call = Call { path, with_response, waits, thread, ..Call::default() };
    let kind = request.headers().get(header::CONTENT_TYPE);
    if kind.is_some_and(|kind| kind.as_bytes().starts_with(b"multipart/")) {
        let mut parts = Multipart::from_request(request, &()).await.map_err(Refusal::invalid)?;
        while let Some(part) = parts.next_field().await.map_err(Refusal::invalid)? {
            let field = part.name().unwrap_or_default().to_owned();
            let name = part.file_name().unwrap_or_default().to_owned();
            let bytes = part.bytes().await.map_err(Refusal::invalid)?;
            if field == "payload_json" {
                call.json = serde_json::from_slice(&bytes).map_err(Refusal::invalid)?;
            } else {
                let index = field.strip_prefix("files[").and_then(|tail| tail.strip_suffix(']'));
                let index = index.ok_or_else(|| Refusal::invalid(format!("a part is named `{field}`")))?;
                call.uploads.push((index.to_owned(), File::new(&name, &bytes[..])));
            }
        }
    } else if ![Method::GET, Method::DELETE].contains(request.method()) {
        call.json = Json::from_request(request, &()).await.map_err(Refusal::invalid)?.0;
    }
    Ok(call)
}
