//! Sending an interaction's answer, with the privacy that it must have.

use futures_util::StreamExt;
use reqwest::Method;
use serde_json::{Value, json};

use super::incoming::Incoming;
use crate::discord::http::client::{Call, SendError};
use crate::discord::http::components;
use crate::discord::http::message::{self, EPHEMERAL};
use crate::post::{File, Form, Post};
use crate::session::reply::{Public, Reply};
use crate::store::Receipt;

const ALREADY_ACKNOWLEDGED: i64 = 40060;
const CUT_SHORT: &str =
    "There is more, but Hireling could not read it from this server's saved data. Try again.";

/// The kinds of first response, by Discord's numbers.
#[derive(Clone, Copy)]
enum Callback {
    Message = 4,
    Placeholder = 5,
    /// Shows nothing, and lets the message that was pressed be edited later.
    Acknowledgement = 6,
    Update = 7,
    Form = 9,
}

impl Incoming {
    /// The first response. An attempt of unknown fate is made again, and then 40060 means that it arrived.
    async fn respond(
        &self,
        kind: Callback,
        data: Value,
        file: Option<&File>,
        want_message: bool,
    ) -> Result<Value, SendError> {
        let query = if want_message { "?with_response=true" } else { "" };
        let path = format!("/interactions/{}/{}/callback{query}", self.errand.id, self.token);
        let call = Call { file, ..Call::new(Method::POST, path, json!({"type": kind as u8, "data": data})) };
        match self.bot.http.call(&call).await {
            Err(SendError::Unavailable(_)) => match self.bot.http.call(&call).await {
                Err(error) if error.has_code(&[ALREADY_ACKNOWLEDGED]) => Ok(Value::Null),
                second => second,
            },
            first => first,
        }
    }

    /// Defers privately, once. Returns whether Discord is still listening.
    pub async fn defer(&self) -> bool {
        let defer = || {
            Box::pin(async {
                let (kind, data) = match self.from_private_message {
                    true => (Callback::Acknowledgement, json!({})),
                    false => (Callback::Placeholder, json!({"flags": EPHEMERAL})),
                };
                self.respond(kind, data, None, false).await.is_ok()
            })
        };
        *self.deferral.get_or_init(defer).await
    }

    async fn webhook(
        &self,
        method: Method,
        tail: &str,
        body: Value,
        file: Option<&File>,
    ) -> Result<(), SendError> {
        let call = Call {
            file,
            ..Call::new(
                method,
                format!("/webhooks/{}/{}{tail}", self.bot.games.application, self.token),
                body,
            )
        };
        self.bot.http.call(&call).await.map(drop)
    }

    pub async fn follow_up(&self, post: &Post, file: Option<&File>) -> Result<(), SendError> {
        self.webhook(Method::POST, "", message::body(post, file, true), file).await
    }

    async fn reply_privately(
        &self,
        post: &Post,
        file: Option<&File>,
        replaces: bool,
    ) -> Result<(), SendError> {
        let replaces = replaces && self.from_private_message;
        if !self.deferral.initialized() {
            let (kind, body) = match replaces {
                true => (Callback::Update, message::replacement(post, file)),
                false => (Callback::Message, message::body(post, file, true)),
            };
            return self.respond(kind, body, file, false).await.map(drop);
        }
        // Here the original is the message that was pressed, and not a placeholder.
        if self.from_private_message && !replaces {
            return self.follow_up(post, file).await;
        }
        let body = message::replacement(post, file);
        match self.webhook(Method::PATCH, "/messages/@original", body.clone(), file).await {
            Err(SendError::Unavailable(_)) => {
                self.webhook(Method::PATCH, "/messages/@original", body, file).await
            }
            settled => settled,
        }
    }

    /// Returns false if a stored public result is left for the courier.
    pub async fn send(&self, answer: Reply) -> bool {
        let mut all_sent = !matches!(answer.public, Public::Stored(_));
        if let Err(error) = self.try_send(answer, &mut all_sent).await {
            tracing::warn!(guild = %self.errand.guild.unwrap_or_default(), "could not answer an interaction: {error}");
        }
        all_sent
    }

    async fn try_send(&self, answer: Reply, all_sent: &mut bool) -> Result<(), SendError> {
        let _turn = answer.turn;
        // A large upload may outlast the time allowed for a first response.
        if answer.files.iter().any(|file| file.bytes.len() > 256 << 10) && !self.defer().await {
            return Ok(());
        }
        let is_deferred = self.deferral.initialized();
        if let Some((form, id)) = answer.form {
            return self.open_form(&form, &id).await;
        }
        let mut files = answer.files.iter();
        let mut private = answer.private.map(Post::split).unwrap_or_default().into_iter();
        // There is one first response. If it goes to the pressed message, the table gets a message of its own.
        let updates_first = answer.replaces
            && self.from_private_message
            && private.len() > 0
            && self.errand.caller.bot_can_post;
        match answer.public {
            Public::Stored(_) | Public::Passing(_) if updates_first => {
                self.reply_privately(&private.next().unwrap_or_default(), None, true).await?;
                if let Public::Passing(post) = answer.public {
                    self.post_parts(&post.split(), 0, files.next()).await?;
                }
            }
            Public::None => {
                self.reply_privately(
                    &private.next().unwrap_or_else(|| Post::text("Done.")),
                    files.next(),
                    answer.replaces,
                )
                .await?
            }
            Public::Stored(letter) if is_deferred => {
                self.reply_privately(&Post::text(letter.post.text), None, false).await?
            }
            Public::Stored(letter) => {
                let message = match self
                    .respond(Callback::Message, message::body(&letter.post, None, false), None, true)
                    .await
                {
                    Err(error) if error.has_code(&[ALREADY_ACKNOWLEDGED]) => None,
                    response => message::id_of(&response?["resource"]["message"]),
                };
                let link = letter
                    .campaign
                    .zip(letter.entry)
                    .zip(message)
                    .map(|((campaign, entry), message)| (campaign, entry, message.into()));
                self.bot
                    .store
                    .deliver(self.errand.guild.unwrap_or_default(), Receipt { letter: letter.id, link });
                *all_sent = true;
            }
            Public::Passing(post) => {
                let (parts, file) = (post.split(), files.next());
                if is_deferred {
                    self.reply_privately(&Post::text(&parts[0].text), file, false).await?;
                } else {
                    self.respond(Callback::Message, message::body(&parts[0], file, false), file, false)
                        .await?;
                }
                self.post_parts(&parts, usize::from(!is_deferred), file).await?;
            }
        }
        for part in private {
            self.follow_up(&part, None).await?;
        }
        for file in files {
            self.send_file(file).await?;
        }
        drop(answer.files);
        let Some(mut later) = answer.later_files else { return Ok(()) };
        while let Some(file) = later.next().await {
            match file {
                Ok(file) => self.send_file(&file).await?,
                Err(_) => return self.follow_up(&Post::text(CUT_SHORT), None).await,
            }
        }
        Ok(())
    }

    async fn send_file(&self, file: &File) -> Result<(), SendError> {
        self.follow_up(&Post::text(crate::markdown::escape(&file.name)), Some(file)).await
    }

    /// Posts in the channel all but the first `sent` parts. The file goes with the first of all.
    async fn post_parts(&self, parts: &[Post], sent: usize, file: Option<&File>) -> Result<(), SendError> {
        for (index, part) in parts.iter().enumerate().skip(sent) {
            let (channel, nonce) = (self.errand.caller.place.channel, format!("{}-{index}", self.errand.id));
            self.bot.http.post(channel, part, file.filter(|_| index == 0), &nonce).await?;
        }
        Ok(())
    }

    async fn open_form(&self, form: &Form, id: &str) -> Result<(), SendError> {
        // A form can only be a first response.
        if self.deferral.initialized() {
            let apology = Post::text("That was too slow to open its form. Try it again.");
            return self.reply_privately(&apology, None, false).await;
        }
        self.respond(Callback::Form, components::form(form, id), None, false).await.map(drop)
    }
}
