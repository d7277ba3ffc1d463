//! Entries of the log, and who may read which.

use std::collections::{BTreeMap, BTreeSet};

use jiff::tz::TimeZone;

use super::pace::{Wait, Waiting};
use crate::campaign::log::Reader;
use crate::campaign::writing::{Image, Note};
use crate::game::play::Play;
use crate::game::standing::Standing;
use crate::ids::{ChannelId, PortraitId, UserId};
use crate::secret::Secret;
use crate::text::Name;

/// What `/catchup` says beside the entries.
pub struct Situation {
    pub characters: Vec<Standing>,
    pub waits: Vec<Wait>,
    pub unrolled: Vec<Name>,
    /// For a GM: other rooms whose news is older than their last act in this one.
    pub unread: BTreeSet<ChannelId>,
    /// For a GM: the round waits only on them.
    pub round_is_in: bool,
    pub is_paused: bool,
}

/// What a chronicle needs beside the entries.
pub struct Frontispiece {
    pub campaign: Name,
    /// The reader's, by which days begin.
    pub zone: TimeZone,
    pub gms: BTreeSet<UserId>,
    /// Each by their first character.
    pub players: BTreeMap<UserId, Name>,
    /// One is shown only beside a post that was made with it.
    pub portraits: BTreeMap<PortraitId, Image>,
    pub notebook: Secret<BTreeMap<i64, Note>>,
}

impl Play<'_, '_> {
    pub fn reader(&self) -> Reader {
        if self.is_gm() {
            Reader { campaign: self.campaign.id, rooms: None, confidant: None }
        } else {
            Reader { confidant: Some(self.caller.user), ..self.reader_for_table() }
        }
    }

    /// For a reply that everyone here will see.
    pub fn reader_for_table(&self) -> Reader {
        Reader {
            campaign: self.campaign.id,
            rooms: Some([self.caller.place.audience(), self.caller.place.home]),
            confidant: None,
        }
    }

    pub fn frontispiece(&self) -> Frontispiece {
        let campaign = &*self.campaign;
        let played = campaign
            .creatures
            .values()
            .rev()
            .filter(|it| self.can_see(it))
            .filter_map(|it| Some((it.sheet()?.player?, it.name.clone())));
        Frontispiece {
            campaign: campaign.setup.name.clone(),
            zone: campaign.quiet.get(&self.caller.user).map_or(TimeZone::UTC, |it| it.zone.rules.clone()),
            gms: campaign.seats.gms.clone(),
            players: played.collect(),
            portraits: campaign.portraits.iter().map(|(id, it)| (*id, it.image.clone())).collect(),
            notebook: Secret::new(campaign.notebook.clone()),
        }
    }

    pub fn last_acted(&self) -> i64 {
        self.last_acted_in(self.caller.place.audience())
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
        let kept = self.rules.settings.hit_points == crate::rules::book::settings::HitPoints::Kept;
        let owed = ids.iter().map(|id| self.creature(*id)).filter(|it| {
            kept && it.is_alive() && it.sheet().is_some_and(|sheet| sheet.rolled_level < sheet.level)
        });
        let (is_gm, rooms) = (self.is_gm(), self.reader().rooms);
        let mut waits = campaign.waits(now, |it| is_gm || is_theirs(it));
        for wait in &mut waits {
            if matches!(wait.on, Waiting::Request(_))
                && rooms.is_some_and(|rooms| !rooms.contains(&wait.place.audience()))
            {
                wait.on = Waiting::Elsewhere;
            }
        }
        Situation {
            unrolled: owed.map(|it| it.name.clone()).collect(),
            characters: Standing::of_each(campaign, ids, now),
            waits,
            is_paused: campaign.is_paused(),
            unread: if is_gm { self.rooms_with_older_news() } else { BTreeSet::new() },
            round_is_in: is_gm
                && self.scene().keeps_rounds()
                && campaign.awaited_this_round(self.scene, now, |_| true).is_empty(),
        }
    }

    fn rooms_with_older_news(&self) -> BTreeSet<ChannelId> {
        let acts = self.campaign.tallies.last_acted.values().flatten();
        let missed = acts
            .filter(|(room, serial)| self.last_acted_in(**room) < **serial && **serial < self.last_acted());
        missed.map(|(room, _)| *room).collect()
    }
}
