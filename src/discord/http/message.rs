//! Messages as Discord takes them. Every one is built here, within its limits and pinging only whom it lists.

use std::collections::BTreeSet;

use reqwest::Method;
use serde_json::{Value, json};

use super::client::{Call, Http, SendError};
use super::components;
use crate::ids::{ChannelId, MessageId, UserId};
use crate::markdown::clip;
use crate::post::{Accent, File, LONGEST, Post};

const NO_LINK_PREVIEWS: u64 = 4;
pub const EPHEMERAL: u64 = 64;
/// The message is made of components alone. No edit can take this back.
pub const LAYOUT: u64 = 1 << 15;

/// A layout would hide a file, so a message that has one is plain.
fn accent(post: &Post, file: Option<&File>) -> Option<Accent> {
    post.accent.filter(|_| file.is_none())
}

pub fn body(post: &Post, file: Option<&File>, private: bool) -> Value {
    let flags = NO_LINK_PREVIEWS | if private { EPHEMERAL } else { 0 };
    let mut body = match accent(post, file) {
        Some(accent) => json!({"components": components::layout(post, accent), "flags": flags | LAYOUT}),
        None => {
            json!({"content": clip(&post.text, LONGEST), "components": components::rows(post), "flags": flags})
        }
    };
    // Discord refuses a list that repeats an id.
    let mut listed = BTreeSet::new();
    let users: Vec<_> = post.pings.iter().filter(|user| listed.insert(*user)).take(100).collect();
    body["allowed_mentions"] = json!({"parse": [], "users": users});
    if let Some(file) = file {
        let alt_text = file.alt_text.as_deref().map(|text| clip(text, 1_024));
        body["attachments"] = json!([{"id": "0", "filename": file.name, "description": alt_text}]);
    }
    body
}

/// Like [`body`], to take the place of a message whose privacy is settled.
pub fn replacement(post: &Post, file: Option<&File>) -> Value {
    let mut body = body(post, file, false);
    // An edit that lists no attachments keeps the old ones.
    if file.is_none() {
        body["attachments"] = json!([]);
    }
    // A plain message becomes a layout only if the same edit empties it.
    if accent(post, file).is_some() {
        (body["content"], body["embeds"]) = (Value::Null, json!([]));
    }
    body
}

pub fn id_of(message: &Value) -> Option<i64> {
    message["id"].as_str()?.parse().ok()
}

impl Http {
    /// For some minutes, Discord posts nothing more for the same `nonce`.
    pub async fn post(
        &self,
        channel: ChannelId,
        post: &Post,
        file: Option<&File>,
        nonce: &str,
    ) -> Result<Option<MessageId>, SendError> {
        let mut body = body(post, file, false);
        (body["nonce"], body["enforce_nonce"]) = (nonce.into(), true.into());
        let call = Call { file, ..Call::new(Method::POST, format!("/channels/{channel}/messages"), body) };
        Ok(id_of(&self.call(&call).await?).map(MessageId))
    }

    pub async fn edit(&self, channel: ChannelId, message: MessageId, post: &Post) -> Result<(), SendError> {
        self.edit_with_file(channel, message, post, None).await.map(drop)
    }

    /// Returns the message as Discord now has it.
    pub async fn edit_with_file(
        &self,
        channel: ChannelId,
        message: MessageId,
        post: &Post,
        file: Option<&File>,
    ) -> Result<Value, SendError> {
        let path = format!("/channels/{channel}/messages/{message}");
        self.call(&Call { file, ..Call::new(Method::PATCH, path, replacement(post, file)) }).await
    }

    pub async fn delete(&self, channel: ChannelId, message: MessageId) -> Result<(), SendError> {
        let path = format!("/channels/{channel}/messages/{message}");
        self.call(&Call::new(Method::DELETE, path, None)).await.map(drop)
    }

    pub async fn open_dm(&self, user: UserId) -> Result<ChannelId, SendError> {
        let channel =
            self.call(&Call::new(Method::POST, "/users/@me/channels", json!({"recipient_id": user}))).await?;
        id_of(&channel)
            .map(ChannelId)
            .ok_or_else(|| SendError::Unavailable("a DM channel came with no id".to_owned()))
    }
}
