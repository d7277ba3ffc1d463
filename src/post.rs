//! A message, and a message that has yet to be delivered.

use serde::{Deserialize, Serialize};

use crate::ids::{CampaignId, ChannelId, PortraitId, UserId};
use crate::markdown::clip;
use crate::wall_clock::UnixTime;

/// Discord's limit on a message, in characters.
pub const LONGEST: usize = 2_000;
/// Messages that one reply may run to.
const MOST_PARTS: usize = 5;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Post {
    pub text: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub buttons: Vec<Button>,
    /// Nobody else is notified, whatever the text says.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub pings: Vec<UserId>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub menus: Vec<Menu>,
    /// A colour down its side. Its words say the same.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub accent: Option<Accent>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub persona: Option<Persona>,
}

/// Who a post in character is from. Such a post always fits one message.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Persona {
    pub name: String,
    pub portrait: Option<PortraitId>,
    /// The channel whose webhook it may go through.
    pub webhook_of: Option<ChannelId>,
    /// It takes the place of its entry's message.
    pub mends: bool,
    /// Its entry's message is deleted, and nothing is posted.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub deletes: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Button {
    pub id: String,
    pub label: String,
    pub is_grave: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Menu {
    pub id: String,
    pub prompt: String,
    pub items: Vec<MenuItem>,
    /// How many may be chosen at once.
    pub most: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MenuItem {
    pub value: String,
    pub label: String,
    pub note: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Accent {
    Calm,
    Wary,
    Dire,
    Secret,
}

pub struct File {
    pub name: String,
    pub bytes: Vec<u8>,
    pub alt_text: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Address {
    Channel(ChannelId),
    /// By DM, if they are still a GM when it is sent.
    Gm(UserId),
    /// Privately, with that GM's next command.
    Held(UserId),
    /// A whisper, by DM.
    Player(UserId),
    /// Privately, with that player's next command.
    HeldForPlayer(UserId),
}

impl Address {
    /// The user whose next command it waits for.
    pub fn held_for(self) -> Option<UserId> {
        if let Self::Held(user) | Self::HeldForPlayer(user) = self { Some(user) } else { None }
    }
}

/// The interaction that a letter came from, and its place among that interaction's letters.
pub type LetterId = (i64, usize);

#[derive(Clone, Serialize, Deserialize)]
pub struct Letter {
    pub id: LetterId,
    pub written_at: UnixTime,
    pub campaign: Option<CampaignId>,
    /// The serial of the log entry that it tells of.
    pub entry: Option<i64>,
    pub to: Address,
    pub post: Post,
    #[serde(skip)]
    pub retry_at: UnixTime,
}

/// Whole lines in pages of at most `length` characters.
pub fn pages(text: &str, length: usize) -> Vec<String> {
    let (mut pages, mut used) = (Vec::<String>::new(), 0);
    for line in text.lines().map(|line| clip(line, length)) {
        let needed = line.chars().count() + 1;
        match pages.last_mut().filter(|_| used + needed <= length) {
            Some(page) => {
                page.extend(["\n", &line]);
                used += needed;
            }
            None => {
                pages.push(line);
                used = needed - 1;
            }
        }
    }
    pages
}

impl Post {
    pub fn text(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    /// Messages that Discord will take, with the buttons on the last.
    pub fn split(self) -> Vec<Self> {
        const CUT_SHORT: &str = "\n… The rest is left out. `/log download:true` has all of an entry.";
        if self.text.chars().count() <= LONGEST {
            return vec![self];
        }
        let mut texts = pages(&self.text, LONGEST - CUT_SHORT.chars().count());
        if texts.len() > MOST_PARTS {
            texts.truncate(MOST_PARTS);
            texts[MOST_PARTS - 1].push_str(CUT_SHORT);
        }
        let mut parts: Vec<_> = texts
            .into_iter()
            .map(|text| Self { pings: self.pings.clone(), accent: self.accent, ..Self::text(text) })
            .collect();
        if let Some(last) = parts.last_mut() {
            (last.buttons, last.menus) = (self.buttons, self.menus);
        }
        parts
    }
}

/// Questions that are asked before something can be done.
pub struct Form {
    pub title: &'static str,
    pub fields: Vec<Field>,
}

pub struct Field {
    pub label: &'static str,
    pub longest: i64,
    /// It takes several lines.
    pub is_long: bool,
    pub is_required: bool,
    /// What it holds when it opens.
    pub text: Option<String>,
}

impl Field {
    pub fn new(label: &'static str, longest: i64) -> Self {
        Self { label, longest, is_long: false, is_required: true, text: None }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_text_is_split_between_lines_and_says_when_it_is_cut_short() {
        let split = |lines: usize| Post::text(vec!["é".repeat(99); lines].join("\n")).split();
        assert_eq!(split(20).len(), 1);
        assert_eq!(split(21).iter().map(|part| part.text.lines().count()).collect::<Vec<_>>(), [19, 2]);
        let longest = split(500);
        assert_eq!(longest.len(), MOST_PARTS);
        assert!(longest.iter().all(|part| part.text.chars().count() <= LONGEST));
        assert!(longest[MOST_PARTS - 1].text.contains("left out"));
    }
}
