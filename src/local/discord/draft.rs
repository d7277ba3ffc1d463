//! The body of a request that writes a message: Discord's limits on it, and its effect.

use std::collections::HashSet;

use axum::http::StatusCode;
use serde::Deserialize;
use serde_json::Value;

use super::components::Components;
use super::fault::{FaultKind, Refusal, limit, limit_text, read, require};
use super::wire::{EPHEMERAL, LAYOUT};
use super::world::World;
use crate::local::message::{Audience, File, Layout, Message};
use crate::local::place::{Place, Seat};

#[derive(Default, Deserialize)]
pub(super) struct Draft {
    content: Option<String>,
    components: Option<Vec<Value>>,
    attachments: Option<Vec<Attachment>>,
    allowed_mentions: Option<Mentions>,
    embeds: Option<Vec<Value>>,
    flags: Option<u64>,
    nonce: Option<Value>,
    enforce_nonce: Option<bool>,
    #[serde(skip)]
    uploads: Vec<(String, File)>,
}

#[derive(Deserialize)]
struct Attachment {
    id: Value,
    filename: Option<String>,
    description: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Mentions {
    parse: Vec<String>,
    users: Vec<Value>,
    roles: Vec<Value>,
}

impl Draft {
    pub fn read(json: &Value, uploads: Vec<(String, File)>) -> Result<Self, Refusal> {
        let mut draft = Self { uploads, ..read::<Option<Self>>(json)?.unwrap_or_default() };
        // Null empties the content, where its absence would keep it.
        if json.get("content").is_some() {
            draft.content.get_or_insert_default();
        }
        limit_text("the content", draft.content.as_deref().unwrap_or_default(), 0..=2000)?;
        limit_text("the nonce", &draft.nonce.as_ref().map(bare).unwrap_or_default(), 0..=25)?;
        // What the table cannot show, no test could search for a secret.
        require(draft.embeds.as_ref().is_none_or(Vec::is_empty), "the local table shows no embeds")?;
        for (_, file) in &draft.uploads {
            limit("bytes in a file", file.bytes.len(), 0..=File::MOST_BYTES)?;
        }
        for attachment in draft.attachments.iter().flatten() {
            limit_text("alt text", attachment.description.as_deref().unwrap_or_default(), 0..=1024)?;
        }
        if let Some(mentions) = &draft.allowed_mentions {
            limit("users allowed a mention", mentions.users.len(), 0..=100)?;
            let mut seen = HashSet::new();
            require(
                mentions.users.iter().all(|id| seen.insert(bare(id))),
                "allowed_mentions repeats a user",
            )?;
        }
        Ok(draft)
    }

    pub fn is_ephemeral(&self) -> bool {
        self.flags.is_some_and(|flags| flags & EPHEMERAL != 0)
    }

    pub fn enforced_nonce(&self) -> Option<String> {
        self.nonce.as_ref().filter(|_| self.enforce_nonce == Some(true)).map(bare)
    }

    /// Records `message`, new or not, as this draft leaves it.
    pub fn write(self, world: &mut World, mut message: Message) -> Result<Message, Refusal> {
        let is_new = world.message(message.id).is_none();
        let mentions = self.allowed_mentions.as_ref();
        let restricted = mentions.is_some_and(|m| m.parse.is_empty() && m.roles.is_empty());
        let unrestricted = !restricted && (self.content.is_some() || self.makes_a_layout(&message));
        let allowed: Vec<_> = mentions.iter().flat_map(|m| &m.users).map(bare).collect();
        if !message.files.is_empty() && self.attachments.is_none() {
            world.fault(
                FaultKind::StaleContent,
                "an edit lists no attachments, so the old files stay".to_owned(),
            );
        }
        self.fill(world, &mut message)?;
        if unrestricted {
            let start = crate::markdown::clip(&message.content, 40);
            world.fault(FaultKind::UnrestrictedMentions, format!("`{start}` does not list whom it may ping"));
        }
        let name = |id: &str| world.users.get(&id.parse().ok()?).cloned();
        message.allowed_mentions = allowed.iter().filter_map(|id| name(id)).collect();
        message.pings.clear();
        for id in mentioned(&message.content).filter(|id| unrestricted || allowed.iter().any(|a| a == id)) {
            let user = name(id).filter(|user| is_new && message.audience.includes(user));
            message.pings.extend(user.filter(|user| !message.pings.contains(user)));
        }
        message.edits += u32::from(!is_new && !message.thinking);
        message.thinking = false;
        world.record(message.clone());
        Ok(message)
    }

    /// No edit makes a layout plain again.
    fn makes_a_layout(&self, message: &Message) -> bool {
        message.layout.is_some() || self.flags.is_some_and(|flags| flags & LAYOUT != 0)
    }

    fn fill(self, world: &mut World, message: &mut Message) -> Result<(), Refusal> {
        let is_layout = self.makes_a_layout(message);
        let kept = message.layout.is_none().then_some(&message.content);
        let content =
            self.content.as_ref().or(kept).map(|content| content.trim().to_owned()).unwrap_or_default();
        if is_layout {
            require(content.is_empty(), "a layout cannot have content")?;
            require(self.uploads.is_empty(), "the local table shows no files in a layout")?;
        } else {
            message.content = content;
        }
        if let Some(components) = &self.components {
            let Components { texts, colour, buttons, menus, .. } = Components::read(components, is_layout)?;
            (message.buttons, message.menus) = (buttons, menus);
            if is_layout {
                (message.content, message.layout) =
                    (texts.join("\n").trim().to_owned(), Some(Layout { colour }));
            }
        }
        let listed = |id: &str| self.attachments.iter().flatten().find(|listed| bare(&listed.id) == id);
        if self.attachments.is_some() {
            message.files.retain(|file| listed(&file.id.to_string()).is_some());
        }
        for (index, mut file) in self.uploads {
            if let Some(listed) = listed(&index) {
                file.name = listed.filename.clone().unwrap_or(file.name);
                file.alt.clone_from(&listed.description);
            }
            world.store_file(&mut file);
            message.files.push(file);
        }
        limit("files", message.files.len(), 0..=10)?;
        if message.content.is_empty()
            && message.buttons.is_empty()
            && message.menus.is_empty()
            && message.files.is_empty()
        {
            let refusal = Refusal::new(StatusCode::BAD_REQUEST, 50006, "Cannot send an empty message");
            return Err(refusal.blame(FaultKind::Invalid));
        }
        Ok(())
    }
}

/// A message with nothing in it yet. If it is ephemeral, the seat's user is its reader.
pub(super) fn blank(world: &mut World, seat: &Seat, ephemeral: bool) -> Message {
    Message {
        id: world.next_id(),
        channel_id: seat.channel_id(),
        place: seat.place.clone(),
        audience: match seat.place {
            _ if ephemeral => Audience::Only(seat.user.clone()),
            Place::Dm => Audience::Dm(seat.user.clone()),
            _ => Audience::All,
        },
        content: String::new(),
        speaker: None,
        layout: None,
        buttons: Vec::new(),
        menus: Vec::new(),
        files: Vec::new(),
        allowed_mentions: Vec::new(),
        pings: Vec::new(),
        edits: 0,
        is_deleted: false,
        thinking: false,
        exposes: None,
    }
}

/// The ids in user mentions. A backslash is no defence: an escaped mention can still ping.
fn mentioned(content: &str) -> impl Iterator<Item = &str> {
    content.split("<@").skip(1).filter_map(|tail| Some(tail.split_once('>')?.0.trim_start_matches('!')))
}

/// An id or nonce, which may come as a string or a number.
pub(super) fn bare(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}
