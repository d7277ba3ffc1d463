//! Posting under another name and face, through one webhook in each channel.
//!
//! A post's own `avatar_url` must be a web address, and those of Discord's attachments expire. So the webhook
//! itself is given each speaker's picture before each post. Its token is kept only in memory.

use reqwest::Method;
use serde_json::{Value, json};

use super::client::{Call, Http, SendError, Webhook};
use super::message::{body, id_of, replacement};
use crate::discord::lock::locked;
use crate::ids::{ChannelId, MessageId};
use crate::post::Post;

const NAME: &str = "Hireling";
/// `doctor` makes a webhook of its own, since a running bot remembers which avatar it gave the usual one.
const TEMPORARY_NAME: &str = "Hireling doctor";
/// Someone has deleted the webhook, or its token is no longer good.
const GONE: [i64; 2] = [10015, 50027];
const HOOKS_KEPT: usize = 10_000;

/// A thread, or a forum's post, uses the webhook of the channel that it is under.
#[derive(Clone, Copy)]
pub struct WebhookTarget {
    pub application: i64,
    pub home: ChannelId,
    pub channel: ChannelId,
}

/// Discord reserves some words in a webhook's name.
pub fn is_allowed_name(name: &str) -> bool {
    let name = name.to_lowercase();
    !name.contains("clyde") && !name.contains("discord") && !["everyone", "here"].contains(&name.as_str())
}

fn digest(picture: Option<&str>) -> u64 {
    crate::hash::stable(picture.unwrap_or_default().bytes())
}

impl Webhook {
    fn read(sent: &Value) -> Option<Self> {
        let path = format!("/webhooks/{}/{}", id_of(sent)?, sent["token"].as_str()?);
        Some(Self { path, avatar: sent["avatar"].is_null().then(|| digest(None)) })
    }
}

impl WebhookTarget {
    fn thread(self) -> Option<String> {
        (self.channel != self.home).then(|| format!("thread_id={}", self.channel))
    }

    fn webhooks(self) -> String {
        format!("/channels/{}/webhooks", self.home)
    }
}

impl Http {
    fn remember(&self, target: WebhookTarget, hook: &Webhook) {
        let mut hooks = locked(&self.hooks);
        if hooks.len() >= HOOKS_KEPT {
            hooks.clear();
        }
        hooks.insert(target.home, hook.clone());
    }

    async fn find_hook(&self, target: WebhookTarget) -> Result<Option<Webhook>, SendError> {
        if let Some(known) = locked(&self.hooks).get(&target.home) {
            return Ok(Some(known.clone()));
        }
        let (listed, own) = (
            self.call(&Call::new(Method::GET, target.webhooks(), None)).await?,
            target.application.to_string(),
        );
        let found = listed
            .as_array()
            .into_iter()
            .flatten()
            .filter(|it| it["application_id"] == own && it["name"] != TEMPORARY_NAME)
            .find_map(Webhook::read);
        Ok(found.inspect(|hook| self.remember(target, hook)))
    }

    async fn create_hook(&self, target: WebhookTarget, name: &str) -> Result<Webhook, SendError> {
        let made = self.call(&Call::new(Method::POST, target.webhooks(), json!({"name": name}))).await?;
        Webhook::read(&made).ok_or_else(|| SendError::Unavailable("a webhook came with no token".to_owned()))
    }

    /// Later posts to the target go through it, until [`Self::delete_temporary_hook`].
    pub async fn create_temporary_hook(&self, target: WebhookTarget) -> Result<(), SendError> {
        self.create_hook(target, TEMPORARY_NAME).await.map(|hook| self.remember(target, &hook))
    }

    pub async fn delete_temporary_hook(&self, target: WebhookTarget) -> Result<(), SendError> {
        let Some(hook) = locked(&self.hooks).remove(&target.home) else { return Ok(()) };
        self.use_hook(target, Method::DELETE, hook.path, None).await.map(drop)
    }

    /// Forgets a deleted webhook, since Discord bans a bot that keeps calling one.
    async fn use_hook(
        &self,
        target: WebhookTarget,
        method: Method,
        path: String,
        body: impl Into<Option<Value>>,
    ) -> Result<Value, SendError> {
        let answer = self.call(&Call { is_by_webhook: true, ..Call::new(method, path, body) }).await;
        if answer.as_ref().is_err_and(|error| error.has_code(&GONE)) {
            locked(&self.hooks).remove(&target.home);
        }
        answer
    }

    /// There is no nonce for this, so a post whose answer is lost may be made twice.
    pub async fn post_as(
        &self,
        target: WebhookTarget,
        name: &str,
        picture: Option<&str>,
        post: &Post,
    ) -> Result<Option<MessageId>, SendError> {
        match self.try_post_as(target, name, picture, post).await {
            Err(error) if error.has_code(&GONE) => self.try_post_as(target, name, picture, post).await,
            settled => settled,
        }
    }

    async fn try_post_as(
        &self,
        target: WebhookTarget,
        name: &str,
        picture: Option<&str>,
        post: &Post,
    ) -> Result<Option<MessageId>, SendError> {
        let mut hook = match self.find_hook(target).await? {
            Some(hook) => hook,
            None => self.create_hook(target, NAME).await?,
        };
        let face = Some(digest(picture));
        if hook.avatar != face {
            // If the answer is lost, the avatar may or may not have changed.
            self.remember(target, &Webhook { avatar: None, ..hook.clone() });
            self.use_hook(target, Method::PATCH, hook.path.clone(), json!({"avatar": picture})).await?;
            hook.avatar = face;
        }
        self.remember(target, &hook);
        let mut body = body(post, None, false);
        body["username"] = name.into();
        let path = format!(
            "{}?wait=true{}",
            hook.path,
            target.thread().map(|it| format!("&{it}")).unwrap_or_default()
        );
        Ok(id_of(&self.use_hook(target, Method::POST, path, body).await?).map(MessageId))
    }

    /// Returns the post as Discord now has it, or `None` if the channel has no webhook of ours.
    pub async fn edit_post(
        &self,
        target: WebhookTarget,
        message: MessageId,
        post: &Post,
    ) -> Result<Option<Value>, SendError> {
        self.change_post(target, message, Method::PATCH, Some(replacement(post, None))).await
    }

    /// False if the channel has no webhook of ours.
    pub async fn delete_post(&self, target: WebhookTarget, message: MessageId) -> Result<bool, SendError> {
        Ok(self.change_post(target, message, Method::DELETE, None).await?.is_some())
    }

    async fn change_post(
        &self,
        target: WebhookTarget,
        message: MessageId,
        method: Method,
        body: Option<Value>,
    ) -> Result<Option<Value>, SendError> {
        let Some(hook) = self.find_hook(target).await? else { return Ok(None) };
        let thread = target.thread().map(|it| format!("?{it}")).unwrap_or_default();
        self.use_hook(target, method, format!("{}/messages/{message}{thread}", hook.path), body)
            .await
            .map(Some)
    }
}
