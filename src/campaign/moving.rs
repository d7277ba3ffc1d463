//! What a log needs when its campaign moves: who may read it, and how its files fit together.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::log::Entry;
use super::place::Place;
use super::scene::MAIN;
use super::state::Campaign;
use crate::ids::{ChannelId, UserId};
use crate::rules::cup::Throws;

/// An entry on its way in.
pub struct Carried {
    pub entry: Entry,
    pub throws: Throws,
    /// Those who may read it from outside its room.
    pub readers: BTreeSet<UserId>,
}

/// A room, someone who acted there in the open, and the number of that entry.
pub type Act = (ChannelId, Option<UserId>, i64);

/// Who could read each room. Discord does not say, so it goes by what the log shows.
#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Readership {
    channels: BTreeSet<ChannelId>,
    /// The room that the whole party read.
    table: Option<ChannelId>,
    rooms: BTreeMap<ChannelId, Room>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Room {
    /// Its highest number.
    entries: i64,
    /// The last number that each is known to have been there for.
    readers: BTreeMap<UserId, i64>,
}

/// Where a campaign is played, and which players are in which part of it.
pub struct Whereabouts {
    channels: BTreeSet<ChannelId>,
    /// Those channels that the main scene has.
    main: BTreeSet<ChannelId>,
    /// The room of each character's scene, unless it is the main one, and their player.
    players: BTreeSet<(Option<ChannelId>, UserId)>,
}

impl Whereabouts {
    pub fn of(campaign: &Campaign) -> Self {
        let channels = campaign.seats.channels.clone();
        let main = channels.iter().copied().filter(|id| campaign.scene_at(Place::of_channel(*id)) == MAIN);
        let players = campaign.creatures.values().filter(|it| !it.is_retired()).filter_map(|it| {
            Some((campaign.scenes.get(&it.scene)?.apart.map(|place| place.audience()), it.sheet()?.player?))
        });
        Self { main: main.collect(), players: players.collect(), channels }
    }

    fn players_in(&self, room: Option<ChannelId>) -> impl Iterator<Item = UserId> {
        self.players.iter().filter(move |(theirs, _)| *theirs == room).map(|(_, user)| *user)
    }

    pub fn readership(&self, acts: impl IntoIterator<Item = Act>) -> Readership {
        let (channels, mut rooms) = (self.channels.clone(), BTreeMap::<_, Room>::new());
        for (room, actor, number) in acts {
            let room = rooms.entry(room).or_default();
            room.entries = room.entries.max(number);
            if let Some(through) = actor.map(|actor| room.readers.entry(actor).or_default()) {
                *through = number.max(*through);
            }
        }
        let has_acted = |user: &UserId| rooms.values().any(|room| room.readers.contains_key(user));
        let party: BTreeSet<_> = self.players_in(None).filter(has_acted).collect();
        // One of several channels may have been for the GMs, or for some of the players.
        let is_shared = |room: &Room| {
            let has_all = !party.is_empty() && party.iter().all(|user| room.readers.contains_key(user));
            channels.len() == 1 || (has_all && room.readers.len() > 1)
        };
        let shared = rooms.iter().filter(|(id, room)| self.main.contains(id) && is_shared(room));
        let table = shared.max_by_key(|(_, room)| room.entries).map(|(id, _)| *id);
        // Someone may have left a private thread after their last act there, unless their character is in it.
        for (id, Room { entries, readers }) in &mut rooms {
            if channels.contains(id) {
                readers.values_mut().for_each(|through| *through = *entries);
            }
            readers.extend(self.players_in(Some(*id)).map(|user| (user, *entries)));
        }
        Readership { channels, table, rooms }
    }
}

impl Readership {
    /// The room that an old one becomes, when the campaign is imported in the channel `here`.
    fn room_for(&self, old: ChannelId, here: ChannelId) -> ChannelId {
        // A channel with entries of its own would have two of each number.
        let is_new = !self.channels.contains(&here) && !self.rooms.contains_key(&here);
        if is_new && self.table == Some(old) { here } else { old }
    }

    /// Each room's highest number, in its new home.
    pub fn numbers(&self, here: ChannelId) -> impl Iterator<Item = (ChannelId, i64)> {
        self.rooms.iter().map(move |(id, room)| (self.room_for(*id, here), room.entries))
    }

    /// Moves an entry to `here` if the whole party read it, and otherwise opens it to those who did.
    pub fn rehouse(&self, Carried { entry, readers, .. }: &mut Carried, here: ChannelId) {
        entry.room = self.room_for(entry.room, here);
        let is_left_behind = entry.room != here && !self.channels.contains(&here) && entry.public.is_some();
        let known =
            self.rooms.get(&entry.room).filter(|_| is_left_behind).into_iter().flat_map(|it| &it.readers);
        readers.extend(known.filter(|(_, through)| entry.number <= **through).map(|(user, _)| *user));
    }
}

/// In a campaign's own file, what it must know of the older entries that other files hold.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct OlderLog {
    /// Random, and the same in each file of one export.
    pub export: u32,
    /// The number of entries in each file, oldest first.
    pub files: Vec<u32>,
    pub readership: Readership,
    pub ids: i64,
    pub secret_entries: i64,
}

impl OlderLog {
    pub fn entries(&self) -> usize {
        self.files.iter().map(|entries| *entries as usize).sum()
    }
}

/// The heading of one of those files.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Volume {
    pub export: u32,
    /// From 1.
    pub number: usize,
    pub readership: Readership,
}

/// What an uploaded export holds.
pub enum Parcel {
    Campaign(Box<Campaign>, Option<OlderLog>),
    Volume(Volume),
}
