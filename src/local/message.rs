//! What the bot has said, as the embedded Discord records it.

use std::fmt;
use std::ops::RangeInclusive;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::place::{Place, Seat};

/// Who can see a message.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Audience {
    /// Everyone who can read its channel or thread.
    All,
    Only(String),
    Dm(String),
}

impl Audience {
    pub fn includes(&self, user: &str) -> bool {
        match self {
            Self::All => true,
            Self::Only(reader) | Self::Dm(reader) => reader == user,
        }
    }
}

impl fmt::Display for Audience {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::All => f.write_str("[all]"),
            Self::Only(user) => write!(f, "[only {user}]"),
            Self::Dm(user) => write!(f, "[DM to {user}]"),
        }
    }
}

/// One version of a message.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Message {
    pub id: u64,
    pub channel_id: u64,
    pub place: Place,
    pub audience: Audience,
    /// As the bot sent it, markup and all. For a layout, all of its text.
    pub content: String,
    #[serde(skip)]
    pub speaker: Option<Speaker>,
    #[serde(default)]
    pub layout: Option<Layout>,
    pub buttons: Vec<Button>,
    #[serde(default)]
    pub menus: Vec<Menu>,
    #[serde(skip)]
    pub files: Vec<File>,
    /// The users whom the bot allowed this version to mention.
    pub allowed_mentions: Vec<String>,
    /// The users whom this version notified. An edit notifies nobody.
    pub pings: Vec<String>,
    /// How many versions came before. Filling in a placeholder does not count.
    pub edits: u32,
    /// This version only records that the bot deleted the message.
    #[serde(skip)]
    pub is_deleted: bool,
    /// The placeholder of a deferred reply, not yet filled in.
    pub thinking: bool,
    /// The command with its options, when this is a public direct reply: any reader can see them.
    pub exposes: Option<String>,
}

/// Who a webhook's message seems to be from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Speaker {
    pub name: String,
    /// As a `data:` address.
    pub portrait: Option<String>,
    pub(super) webhook: u64,
}

impl Message {
    pub fn is_visible_from(&self, seat: &Seat) -> bool {
        self.place == seat.place && self.audience.includes(&seat.user)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Button {
    #[serde(default)]
    pub label: String,
    /// A link button has a `url` instead.
    pub custom_id: Option<String>,
    pub url: Option<String>,
    pub style: u8,
    #[serde(default)]
    pub disabled: bool,
}

impl Button {
    pub fn is_pressable(&self) -> bool {
        self.custom_id.is_some() && !self.disabled
    }
}

/// The mark of a message that is made of components alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Layout {
    pub colour: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Menu {
    pub custom_id: String,
    pub prompt: String,
    pub items: Vec<MenuItem>,
    /// How many may be chosen at once.
    pub counts: RangeInclusive<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MenuItem {
    pub label: String,
    pub value: String,
    pub description: Option<String>,
}

#[derive(Clone)]
pub struct File {
    pub name: String,
    pub alt: Option<String>,
    pub bytes: Arc<[u8]>,
    /// Given when Discord takes the file in.
    pub(super) id: u64,
}

impl File {
    /// Discord's limit for one file.
    pub const MOST_BYTES: usize = 10 << 20;

    pub fn new(name: &str, bytes: impl Into<Arc<[u8]>>) -> Self {
        Self { name: name.to_owned(), alt: None, bytes: bytes.into(), id: 0 }
    }
}

impl PartialEq for File {
    fn eq(&self, other: &Self) -> bool {
        (&self.name, &self.alt, &self.bytes) == (&other.name, &other.alt, &other.bytes)
    }
}

impl fmt::Debug for File {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({} bytes)", self.name, self.bytes.len())
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Form {
    pub user: String,
    pub title: String,
    pub custom_id: String,
    pub fields: Vec<Field>,
    /// The message whose button or menu opened it.
    pub message: Option<u64>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Field {
    pub label: String,
    pub custom_id: String,
    /// The lengths that Discord's client lets through. Those of an optional field start at 0.
    pub lengths: RangeInclusive<usize>,
    /// It takes line breaks.
    pub is_long: bool,
    /// What it holds when it opens.
    pub text: String,
}
