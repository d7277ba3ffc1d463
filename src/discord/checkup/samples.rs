//! One of each kind of message that the bot uses, sent, edited and deleted by the code that play uses.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use image::{ImageFormat, Rgb, RgbImage};
use serde_json::Value;

use super::finding::Finding;
use crate::discord::http::client::{Http, SendError};
use crate::discord::http::message::LAYOUT;
use crate::discord::http::webhooks::WebhookTarget;
use crate::ids::MessageId;
use crate::post::{Accent, Button, File, Menu, MenuItem, Post};

const BLUE: [u8; 3] = [0x1e, 0x88, 0xd2];
const ORANGE: [u8; 3] = [0xd5, 0x5e, 0x00];
const SPEAKERS: [(&str, Option<[u8; 3]>); 3] =
    [("Blue", Some(BLUE)), ("Orange", Some(ORANGE)), ("Faceless", None)];
const OLD_FILE: &str = "blue.png";
const WEBHOOKS: &str = "Manage Webhooks";

pub struct Samples<'a> {
    pub http: &'a Http,
    pub target: WebhookTarget,
    /// Leave the messages in the channel.
    pub keep: bool,
    pub report: &'a mut dyn FnMut(&str, Finding),
}

/// A message of the bot's own.
struct Sample {
    name: &'static str,
    post: Post,
    /// The first, and its replacement.
    files: Option<[File; 2]>,
    /// Whether the edited message is as it should be.
    is_right: fn(&Value) -> bool,
    look_for: &'static str,
}

fn square(colour: [u8; 3]) -> Vec<u8> {
    let mut png = std::io::Cursor::new(Vec::new());
    RgbImage::from_pixel(128, 128, Rgb(colour))
        .write_to(&mut png, ImageFormat::Png)
        .expect("it is in memory");
    png.into_inner()
}

fn edited(post: &Post) -> Post {
    Post { text: format!("{} It has been **edited**.", post.text), ..post.clone() }
}

fn required(sent: Result<Option<MessageId>, SendError>) -> Result<MessageId, SendError> {
    sent?.ok_or_else(|| SendError::Unavailable("a message came with no id".to_owned()))
}

fn samples() -> [Sample; 3] {
    let buttons = vec![Button { id: "doctor".to_owned(), label: "A button".to_owned(), is_grave: false }];
    let items = vec![MenuItem { value: "1".to_owned(), label: "A choice".to_owned(), note: None }];
    let menus = vec![Menu { id: "doctor:menu".to_owned(), prompt: "A menu".to_owned(), items, most: 1 }];
    let file = |name: &str, colour| File {
        name: name.to_owned(),
        bytes: square(colour),
        alt_text: Some("A square".to_owned()),
    };
    [
        Sample {
            name: "text",
            post: Post { buttons: buttons.clone(), ..Post::text("Hireling's test: text.") },
            files: None,
            is_right: |message| message["content"].as_str().is_some_and(|text| text.contains("edited")),
            look_for: "\"edited\" is in bold. While the bot runs, a press of the button gets a private answer.",
        },
        Sample {
            name: "layout",
            post: Post {
                buttons,
                menus,
                accent: Some(Accent::Calm),
                ..Post::text("Hireling's test: a layout.")
            },
            files: None,
            is_right: |message| message["flags"].as_u64().is_some_and(|flags| flags & LAYOUT != 0),
            look_for: "a box with a blue edge holds the text, a menu and a button.",
        },
        Sample {
            name: "file",
            post: Post::text("Hireling's test: a file."),
            files: Some([file(OLD_FILE, BLUE), file("orange.png", ORANGE)]),
            is_right: |message| !message["attachments"].to_string().contains(OLD_FILE),
            look_for: "there is one orange square, and no blue one.",
        },
    ]
}

impl Samples<'_> {
    pub async fn try_each(mut self) {
        for sample in samples() {
            let tried = self.try_message(&sample).await;
            self.conclude(sample.name, tried, sample.look_for);
        }
        if let Err(error) = self.http.create_temporary_hook(self.target).await {
            return (self.report)("posts", Finding::failed("make a webhook", WEBHOOKS, &error));
        }
        let tried = self.try_posts().await;
        let avatars = tried.as_ref().ok().cloned();
        let look_for = "Blue has a blue portrait, Orange an orange one, and Faceless has Discord's default.";
        self.conclude("posts", tried.map(drop), look_for);
        if let Some(avatars) = avatars {
            (self.report)("portraits", judge_portraits(&avatars));
        }
        if let Err(error) = self.http.delete_temporary_hook(self.target).await {
            (self.report)("posts", Finding::failed("delete the test's webhook", WEBHOOKS, &error));
        }
    }

    fn conclude(&mut self, name: &str, tried: Result<(), Finding>, look_for: &'static str) {
        match tried {
            Err(problem) => (self.report)(name, problem),
            Ok(()) if self.keep => {
                (self.report)(name, Finding::Fine("sent and edited".to_owned()));
                (self.report)(name, Finding::Look(look_for));
            }
            Ok(()) => (self.report)(name, Finding::Fine("sent, edited and deleted".to_owned())),
        }
    }

    async fn try_message(&self, sample: &Sample) -> Result<(), Finding> {
        let (http, channel) = (self.http, self.target.channel);
        let [old, new] = [0, 1].map(|at| sample.files.as_ref().map(|files| &files[at]));
        let send = if channel == self.target.home { "Send Messages" } else { "Send Messages in Threads" };
        let permission = if old.is_some() { &format!("{send} and Attach Files") } else { send };
        let failed = |step| move |error| Finding::failed(step, permission, &error);
        let nonce = rand::random::<u64>().to_string();
        let message =
            required(http.post(channel, &sample.post, old, &nonce).await).map_err(failed("send it"))?;
        let edit = http.edit_with_file(channel, message, &edited(&sample.post), new).await;
        if !self.keep {
            http.delete(channel, message).await.map_err(failed("delete it"))?;
        }
        if (sample.is_right)(&edit.map_err(failed("edit it"))?) {
            return Ok(());
        }
        let cure = "Discord took it, but did not make of it what Hireling expects. Run this with --keep to see it, and upgrade Hireling.";
        Err(Finding::Problem(cure.to_owned()))
    }

    /// Returns each post's avatar. All are sent before any is edited, so that the edits show whether a post
    /// keeps its portrait once the webhook has another.
    async fn try_posts(&self) -> Result<Vec<Value>, Finding> {
        let (http, target, post) = (self.http, self.target, Post::text("Hireling's test: a post."));
        let failed = |step| move |error| Finding::failed(step, WEBHOOKS, &error);
        let (mut sent, mut avatars) = (Vec::new(), Vec::new());
        let tried = async {
            for (name, colour) in SPEAKERS {
                let portrait =
                    colour.map(|it| format!("data:image/png;base64,{}", STANDARD.encode(square(it))));
                let message = http.post_as(target, name, portrait.as_deref(), &post).await;
                sent.push(required(message).map_err(failed("send one"))?);
            }
            for message in &sent {
                let now =
                    http.edit_post(target, *message, &edited(&post)).await.map_err(failed("edit one"))?;
                avatars.push(now.unwrap_or_default()["author"]["avatar"].clone());
            }
            Ok(())
        };
        let tried: Result<(), Finding> = tried.await;
        for message in sent.into_iter().filter(|_| !self.keep) {
            http.delete_post(target, message).await.map_err(failed("delete one"))?;
        }
        tried.map(|()| avatars)
    }
}

fn judge_portraits(avatars: &[Value]) -> Finding {
    match avatars {
        [Value::String(blue), Value::String(orange), Value::Null] if blue != orange => {
            Finding::Fine("each post kept its own".to_owned())
        }
        [Value::Null, Value::Null, Value::Null] => {
            Finding::Skipped("Discord's answers name none. Run this with --keep, and look.".to_owned())
        }
        _ => Finding::Problem(
            "a post has another's portrait, or has lost its own. Run this with --keep to see it. Until an upgrade fixes it, do without `/char portrait`.".to_owned(),
        ),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn portraits_are_right_only_if_the_two_differ_and_the_third_post_has_none() {
        let judge = |avatars: Value| judge_portraits(avatars.as_array().unwrap());
        assert!(matches!(judge(json!(["a", "b", null])), Finding::Fine(_)));
        for wrong in [json!(["a", "a", null]), json!(["a", "b", "b"]), json!([null, "b", null])] {
            assert!(matches!(judge(wrong), Finding::Problem(_)));
        }
    }
}
