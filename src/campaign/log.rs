//! An entry of the log.

use std::collections::BTreeSet;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::state::Campaign;
use super::writing::Voice;
use crate::ids::{CampaignId, ChannelId, CreatureId, MessageId, UserId};
use crate::secret::Secret;
use crate::wall_clock::UnixTime;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Entry {
    /// Its place among all of the campaign's entries. Players never see it: a gap would show a secret.
    #[serde(skip)]
    pub serial: i64,
    pub number: i64,
    pub at: UnixTime,
    pub room: ChannelId,
    pub channel: ChannelId,
    #[serde(skip)]
    pub message: Option<MessageId>,
    pub actor: Option<UserId>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub quoted: Option<UserId>,
    /// Markup. `None` if the table was told nothing.
    pub public: Option<String>,
    /// Markup, where the GM's account differs.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub gm: Option<Secret<String>>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub undone: bool,
    /// The characters and foes that it concerns. Only an export reads them back.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub subjects: BTreeSet<CreatureId>,
    /// For a post. The first line of its text names the speaker too.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub voice: Option<Voice>,
    /// For a whisper: the one player who may read it. It comes to them as `public`, with no number.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub confidant: Option<UserId>,
}

/// `#12` for what a room saw, and `S3` for what only GMs did.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Label {
    pub number: i64,
    pub is_secret: bool,
}

/// The part of a log that one person may read.
#[derive(Clone, Copy)]
pub struct Reader {
    pub campaign: CampaignId,
    /// `None` for a GM. A player reads what was public in these rooms: where they are, and its channel.
    pub rooms: Option<[ChannelId; 2]>,
    /// A player who is reading alone, and so has what is open only to them too.
    pub confidant: Option<UserId>,
}

impl Entry {
    pub fn label(&self) -> Label {
        Label { number: self.number, is_secret: self.public.is_none() }
    }

    /// A post whose message was deleted. Only the GMs' account has its words.
    pub fn is_taken_back(&self) -> bool {
        self.voice.is_some() && self.undone && self.gm.is_some()
    }

    pub fn continues_a_post(&self) -> bool {
        self.voice.as_ref().is_some_and(|voice| voice.continues)
    }

    /// A whisper is in no channel.
    pub fn place(&self) -> Option<ChannelId> {
        Some(self.channel).filter(|channel| self.confidant.is_none() && *channel != ChannelId::default())
    }
}

impl Label {
    pub fn parse(typed: &str) -> Option<Self> {
        let typed = crate::text::fold(typed);
        let digits = typed.trim_start_matches('#');
        Some(Self {
            number: digits.trim_start_matches('s').parse().ok()?,
            is_secret: digits.starts_with('s'),
        })
    }
}

impl fmt::Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", if self.is_secret { 'S' } else { '#' }, self.number)
    }
}

impl Campaign {
    /// Gives an entry its serial and its number.
    pub fn enter(&mut self, entry: Entry) -> Entry {
        let tallies = self.tallies.edit();
        tallies.entries += 1;
        let count = if entry.public.is_some() {
            tallies.rooms.entry(entry.room).or_default()
        } else {
            &mut tallies.secret_entries
        };
        *count += 1;
        Entry { number: *count, serial: tallies.entries, ..entry }
    }
}
