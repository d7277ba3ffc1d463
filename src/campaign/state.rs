//! Everything that a campaign keeps, apart from its log.

use super::map::MapMessage;
use super::stash::Stash;
use super::wandering::WanderingRates;
use crate::campaign::tables::{KeptMonster, RandomTable};
use crate::rules::book::conditions::is_usual;
use crate::rules::span::Span;
use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::adventure::picture::Picture;
use super::adventure::state::{Part, RoomState, WayState};
use super::by_post::{Away, Request, WaitOnGm};
use super::expected::Expected;
use super::offer::{Offer, Offered};
use super::place::Place;
use super::quiet::Quiet;
use super::rolls::SecretRoll;
use super::scene::{MAIN, Scene};
use super::tracked::{Records, Single, Tracked, Unreadable};
use super::writing::{Note, Portrait};
use crate::ids::{
    CampaignId, ChannelId, CreatureId, MessageId, OfferKey, PortraitId, RequestId, SceneId, UserId,
};
use crate::reading::adventure::model::Adventure;
use crate::rules::book::rulebook::Rulebook;
use crate::rules::book::rules::Rules;
use crate::rules::book::settings::{Preset, Settings};
use crate::rules::creature::Creature;
use crate::text::Name;
use crate::wall_clock::UnixTime;

pub const CREATURE: &str = "creature";
pub const SETUP: &str = "setup";
/// The first release had one scene, and stored it as the time.
pub const SCENE: &str = "time";

pub struct Campaign {
    pub id: CampaignId,
    /// A stored record cannot be read. The campaign stands still, so that nothing overwrites it.
    pub is_damaged: bool,
    pub setup: Single<Setup>,
    pub rulebook: Single<Rulebook>,
    pub scenes: Tracked<SceneId, Scene>,
    /// Scenes whose trackers are known to be up to date. It is not stored.
    pub settled: BTreeSet<SceneId>,
    pub creatures: Tracked<CreatureId, Creature>,
    pub players: Tracked<UserId, Player>,
    pub requests: Tracked<RequestId, Request>,
    pub secrets: Tracked<i64, SecretRoll>,
    pub bestiary: Tracked<i64, KeptMonster>,
    pub tables: Tracked<i64, RandomTable>,
    pub adventures: Tracked<i64, Adventure>,
    pub rooms: Tracked<Part, RoomState>,
    pub ways: Tracked<Part, WayState>,
    pub pictures: Tracked<Part, Picture>,
    pub stashes: Tracked<i64, Stash>,
    pub maps: Tracked<SceneId, MapMessage>,
    pub offers: Tracked<OfferKey, Offered>,
    pub seats: Single<Seats>,
    pub tallies: Single<Tallies>,
    pub boards: Tracked<i64, Posted>,
    pub portraits: Tracked<PortraitId, Portrait>,
    pub notebook: Tracked<i64, Note>,
    pub quiet: Tracked<UserId, Quiet>,
    /// Each user's last refused post, until they post one at least half as long. It is not exported.
    pub drafts: Tracked<UserId, String>,
}

/// What `/undo` does with a kind of record.
#[derive(Clone, Copy, PartialEq)]
pub enum Undo {
    Restores,
    /// Restored along with a change, but no change by itself.
    Follows,
    Leaves,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Setup {
    pub name: Name,
    pub preset: Preset,
    pub settings: Settings,
    /// Seconds allowed for a round or a request.
    pub pace: Option<i64>,
    /// Every deadline has stood still since then.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub paused_at: Option<UnixTime>,
    #[serde(default, skip_serializing_if = "is_usual")]
    pub wandering: WanderingRates,
    /// The players get no map from the bot.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub players_draw_the_map: bool,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Player {
    pub active: Option<CreatureId>,
    pub away: Option<Away>,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Seats {
    pub gms: BTreeSet<UserId>,
    pub channels: BTreeSet<ChannelId>,
}

/// What undo never winds back.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Tallies {
    pub ids: i64,
    pub entries: i64,
    pub secret_entries: i64,
    pub secret_rolls: i64,
    /// Numbers the magic items, whose names are secret.
    #[serde(default)]
    pub magic_items: i64,
    /// Those of private scenes are numbered apart, so that no gap tells of them.
    #[serde(default)]
    pub private_magic_items: i64,
    /// Each room numbers its own entries, so that no gap tells of another.
    pub rooms: BTreeMap<ChannelId, i64>,
    /// Changes and undoings. A confirmation lapses when this moves.
    pub changes: i64,
    /// GMs or channels changed after the game last did, so a bare `/undo` may be aimed at the wrong thing.
    pub seats_moved_last: bool,
    /// The same, after a roll, whisper or note that changed nothing.
    #[serde(default)]
    pub rolled_last: bool,
    /// The entry in which each user last acted in the open, in each room.
    pub last_acted: BTreeMap<UserId, BTreeMap<ChannelId, i64>>,
    pub nudged_through: UnixTime,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub waits_on_gm: BTreeMap<SceneId, WaitOnGm>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub expected: Option<Expected>,
}

/// A message that is kept up to date: a fight's tracker, a request's results, or a map.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Posted {
    pub channel: ChannelId,
    /// `None` if the channel refused it.
    pub message: Option<MessageId>,
    /// A digest of what it says.
    pub shows: String,
    pub finished: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_map: bool,
}

impl Campaign {
    pub fn new(id: CampaignId, name: Name, preset: Preset) -> Self {
        let mut scenes = Tracked::default();
        scenes.insert(MAIN, Scene::default());
        Self {
            id,
            is_damaged: false,
            setup: Single::new(Setup {
                name,
                preset,
                settings: Settings::of(preset),
                pace: None,
                paused_at: None,
                wandering: WanderingRates::default(),
                players_draw_the_map: false,
            }),
            rulebook: Single::new(Rulebook::built_in(preset)),
            scenes,
            settled: BTreeSet::new(),
            creatures: Tracked::default(),
            players: Tracked::default(),
            requests: Tracked::default(),
            secrets: Tracked::default(),
            bestiary: Tracked::default(),
            tables: Tracked::default(),
            adventures: Tracked::default(),
            rooms: Tracked::default(),
            ways: Tracked::default(),
            pictures: Tracked::default(),
            stashes: Tracked::default(),
            maps: Tracked::default(),
            offers: Tracked::default(),
            seats: Single::default(),
            tallies: Single::default(),
            boards: Tracked::default(),
            portraits: Tracked::default(),
            notebook: Tracked::default(),
            quiet: Tracked::default(),
            drafts: Tracked::default(),
        }
    }

    /// One that stored records are about to fill.
    pub fn blank(id: CampaignId) -> Self {
        Self::new(id, Name::new("Unnamed").expect("a valid name"), Preset::Classic)
    }

    /// Each kind of record, under the name that it is stored by.
    pub fn records(&mut self) -> [(&'static str, Undo, &mut dyn Records); 23] {
        [
            (SETUP, Undo::Restores, &mut self.setup.0),
            ("rulebook", Undo::Restores, &mut self.rulebook.0),
            (SCENE, Undo::Restores, &mut self.scenes),
            (CREATURE, Undo::Restores, &mut self.creatures),
            ("player", Undo::Restores, &mut self.players),
            ("request", Undo::Restores, &mut self.requests),
            ("secret", Undo::Restores, &mut self.secrets),
            ("monster", Undo::Restores, &mut self.bestiary),
            ("table", Undo::Restores, &mut self.tables),
            ("adventure", Undo::Restores, &mut self.adventures),
            ("room", Undo::Restores, &mut self.rooms),
            ("way", Undo::Restores, &mut self.ways),
            ("picture", Undo::Restores, &mut self.pictures),
            ("stash", Undo::Restores, &mut self.stashes),
            ("map", Undo::Follows, &mut self.maps),
            ("offer", Undo::Follows, &mut self.offers),
            ("seats", Undo::Leaves, &mut self.seats.0),
            ("tallies", Undo::Leaves, &mut self.tallies.0),
            ("board", Undo::Leaves, &mut self.boards),
            ("portrait", Undo::Leaves, &mut self.portraits),
            ("note", Undo::Leaves, &mut self.notebook),
            ("quiet", Undo::Leaves, &mut self.quiet),
            ("draft", Undo::Leaves, &mut self.drafts),
        ]
    }

    pub fn put(&mut self, kind: &str, key: i64, json: Option<&str>) -> Result<(), Unreadable> {
        let records = self.records().into_iter().find(|(known, ..)| *known == kind);
        let unknown = || Unreadable { path: String::new(), cause: "unknown kind of record".to_owned() };
        records.ok_or_else(unknown)?.2.put(key, json)
    }

    pub fn game_has_changed(&mut self) -> bool {
        self.records().iter().any(|(_, undo, records)| *undo == Undo::Restores && records.is_changed())
    }

    pub fn boards_may_have_changed(&mut self) -> bool {
        let moved = self
            .creatures
            .changed()
            .flat_map(|(_, before, after)| before.into_iter().chain(after))
            .map(|it| it.scene);
        for scene in moved.chain(self.scenes.changed().map(|(id, ..)| id)) {
            self.settled.remove(&scene);
        }
        if self.players.is_changed()
            || self.setup.0.is_changed()
            || self.rulebook.0.is_changed()
            || self.seats.0.is_changed()
        {
            self.settled.clear();
        }
        let has_boards = self.scenes.values().any(|scene| scene.fight.is_some())
            || !self.requests.is_empty()
            || !self.maps.is_empty()
            || self.boards.values().any(|posted| !posted.finished);
        has_boards && (self.game_has_changed() || self.boards.is_changed())
    }

    pub fn rules(&self) -> Rules {
        Rules { settings: self.setup.settings, book: self.rulebook.clone() }
    }

    pub fn is_gm(&self, user: UserId) -> bool {
        self.seats.gms.contains(&user)
    }

    /// Undo can bring back a fight or request whose channel has since been unbound.
    pub fn is_bound_to(&self, place: Place) -> bool {
        self.seats.channels.contains(&place.home)
    }

    pub fn next_id<T: From<i64>>(&mut self) -> T {
        let tallies = self.tallies.edit();
        tallies.ids += 1;
        tallies.ids.into()
    }

    /// The scene of a channel or thread: its own, or else its parent channel's, or else the main one.
    pub fn scene_at(&self, place: Place) -> SceneId {
        let own =
            |channel| self.scenes.iter().find(|(_, it)| it.apart.is_some_and(|at| at.channel == channel));
        own(place.channel).or_else(|| own(place.home)).map_or(MAIN, |(id, _)| *id)
    }

    /// Moves a scene's fight, round and requests to a place.
    pub fn seat(&mut self, id: SceneId, apart: Option<Place>, place: Place) {
        let scene = self.scenes.edit(id);
        (scene.apart, scene.place) = (apart, scene.place.map(|_| place));
        scene.fight.iter_mut().for_each(|fight| fight.place = place);
        for key in self.requests.keys_where(|request| request.scene == id) {
            self.requests.edit(key).place = place;
        }
    }

    pub fn roll_back(&mut self) {
        self.records().into_iter().for_each(|(.., records)| records.roll_back());
    }

    pub fn present(&self, scene: SceneId, wanted: impl Fn(&Creature) -> bool) -> Vec<CreatureId> {
        self.creatures.keys_where(|it| it.scene == scene && wanted(it))
    }

    /// The character that a user acts as, unless they name another: the one chosen, or else their only one.
    pub fn active(&self, user: UserId) -> Option<CreatureId> {
        let is_theirs = |it: &Creature| it.belongs_to(user) && !it.is_retired();
        let chosen =
            self.players.get(&user)?.active.filter(|id| self.creatures.get(id).is_some_and(is_theirs));
        chosen.or_else(|| {
            <[_; 1]>::try_from(
                self.creatures.keys_where(|it| is_theirs(it) && it.is_alive() && !it.is_retainer()),
            )
            .ok()
            .map(|[only]| only)
        })
    }

    pub fn key_of(&self, scene: SceneId, offer: &Offer) -> Option<OfferKey> {
        self.offers.iter().find(|(_, it)| it.scene == scene && it.offer == *offer).map(|(key, _)| *key)
    }

    /// How long the longest light in sight has left. One that never ends has the longest span there is.
    pub fn light_in(&self, scene: SceneId) -> Option<Span> {
        let dropped = self.stashes.dropped_in(scene).into_iter().flat_map(|key| &self.stashes[key].items);
        let on_the_ground = dropped.filter_map(|it| Some(it.burns_until? - self.scenes[scene].now()));
        let bearers =
            self.creatures.values().filter(|it| it.scene == scene && !it.is_hidden() && !it.is_retired());
        bearers
            .flat_map(|it| &it.effects.0)
            .filter(|it| it.does.light)
            .map(|it| it.rounds_left.unwrap_or(Span(i64::MAX)))
            .chain(on_the_ground.filter(|left| !left.is_none()))
            .max()
    }

    pub fn tenders_of(&self, patient: CreatureId) -> impl Iterator<Item = &Creature> {
        self.creatures.values().filter(move |tender| tender.tending == Some(patient))
    }
}
