//! Entries of the log, and who may read which.

use std::collections::BTreeSet;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::campaign::Campaign;
use super::pace::{Wait, Waiting};
use super::standing::Standing;
use super::table::Table;
use crate::clock::UnixTime;
use crate::ids::{CampaignId, ChannelId, CreatureId, MessageId, UserId};
use crate::secret::Secret;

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
}

/// What `/catchup` says beside the entries.
pub struct Situation {
    pub characters: Vec<Standing>,
    pub waits: Vec<Wait>,
    pub unrolled: Vec<crate::text::Name>,
    /// For a GM: other rooms whose news is older than their last act in this one.
    pub unread: BTreeSet<ChannelId>,
    /// For a GM: the round waits only on them.
    pub round_is_in: bool,
}

impl Entry {
    pub fn label(&self) -> Label {
        Label { number: self.number, is_secret: self.public.is_none() }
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

impl Table<'_, '_> {
    pub fn reader(&self) -> Reader {
        if self.is_gm() {
            Reader { campaign: self.campaign.id, rooms: None }
        } else {
            self.reader_for_table()
        }
    }

    /// For a reply that everyone here will see.
    pub fn reader_for_table(&self) -> Reader {
        Reader { campaign: self.campaign.id, rooms: Some([self.caller.place.room(), self.caller.place.home]) }
    }

    pub fn last_acted(&self) -> i64 {
        self.last_acted_in(self.caller.place.room())
    }

    fn last_acted_in(&self, room: ChannelId) -> i64 {
        let rooms = self.campaign.tallies.last_acted.get(&self.caller.user);
        rooms.and_then(|rooms| rooms.get(&room)).copied().unwrap_or(0)
    }

    /// A GM is told of everyone who is awaited, and a player of their own characters.
    pub fn situation(&self) -> Situation {
        let (campaign, now) = (&*self.campaign, self.caller.now);
        let is_theirs =
            |it: &crate::rules::creature::Creature| it.belongs_to(self.caller.user) && !it.is_retired();
        let ids = campaign.creatures.keys_where(is_theirs);
        let kept = self.rules.settings.hit_points == crate::rules::settings::HitPoints::Kept;
        let owed = ids.iter().map(|id| self.creature(*id)).filter(|it| {
            kept && it.is_alive() && it.sheet().is_some_and(|sheet| sheet.rolled_level < sheet.level)
        });
        let (is_gm, rooms) = (self.is_gm(), self.reader().rooms);
        let mut waits = campaign.waits(now, |it| is_gm || is_theirs(it));
        for wait in &mut waits {
            if matches!(wait.on, Waiting::Request(_))
                && rooms.is_some_and(|rooms| !rooms.contains(&wait.place.room()))
            {
                wait.on = Waiting::Elsewhere;
            }
        }
        Situation {
            unrolled: owed.map(|it| it.name.clone()).collect(),
            characters: Standing::of_each(campaign, ids, now),
            waits,
            unread: if is_gm { self.rooms_with_older_news() } else { BTreeSet::new() },
            round_is_in: is_gm
                && campaign.time.keeps_rounds()
                && campaign.awaited_this_round(now, |_| true).is_empty(),
        }
    }

    fn rooms_with_older_news(&self) -> BTreeSet<ChannelId> {
        let acts = self.campaign.tallies.last_acted.values().flatten();
        let missed = acts
            .filter(|(room, serial)| self.last_acted_in(**room) < **serial && **serial < self.last_acted());
        missed.map(|(room, _)| *room).collect()
    }
}
