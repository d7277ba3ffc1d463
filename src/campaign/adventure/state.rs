//! What has happened in an adventure: a record for each room and way that play has touched.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::ids::{CreatureId, SceneId};
use crate::rules::book::conditions::is_usual;
use crate::rules::creature::Creature;
use crate::rules::span::Span;

/// The main scene's id.
const MAIN: SceneId = SceneId(0);
/// More than an adventure may have of rooms, or of ways.
const PARTS: i64 = 100_000;

/// A room or a way: its adventure's key, and its position there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(from = "i64", into = "i64")]
pub struct Part {
    pub adventure: i64,
    pub index: usize,
}

impl Part {
    /// Another of the same adventure.
    pub fn to(self, index: usize) -> Self {
        Self { index, ..self }
    }
}

impl From<i64> for Part {
    fn from(key: i64) -> Self {
        Self { adventure: key.div_euclid(PARTS), index: key.rem_euclid(PARTS) as usize }
    }
}

impl From<Part> for i64 {
    fn from(part: Part) -> Self {
        part.adventure * PARTS + part.index as i64
    }
}

/// The scenes that know of something. What the main scene knows, everyone does.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Known(pub BTreeSet<SceneId>);

impl Known {
    pub const NOBODY: Self = Self(BTreeSet::new());

    pub fn to(&self, scene: SceneId) -> bool {
        self.0.contains(&MAIN) || self.0.contains(&scene)
    }

    /// `knower` is from [`Campaign::knower`].
    pub fn add(&mut self, knower: SceneId) {
        self.0.insert(knower);
    }
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum TrapState {
    #[default]
    Hidden,
    Found,
    Removed,
    Sprung,
}

impl TrapState {
    pub fn is_armed(self) -> bool {
        matches!(self, Self::Hidden | Self::Found)
    }
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TrapRecord {
    pub state: TrapState,
    /// Who has found it.
    pub known: Known,
    /// At removing it.
    pub tries: Tries,
}

/// Each character who has had their one try, the skill, and their level then.
pub type Tries = BTreeSet<(CreatureId, String, i64)>;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct RoomState {
    /// Entered, or shown by the GM.
    pub seen: Known,
    /// For each scene in `seen`, how many rooms it had seen before. That gives the letter on its map.
    pub letters: BTreeMap<SceneId, u32>,
    /// What was last read aloud, by who knows it.
    pub heard: BTreeMap<SceneId, String>,
    pub is_visited: bool,
    /// Positions in the room's `foes` of those that have been brought into play.
    pub met: BTreeSet<usize>,
    /// Foes that were alive here when the party left.
    pub left: Vec<Creature>,
    /// The time up to which their effects have run.
    pub left_at: Span,
    /// A door has been battered, so its foes cannot be surprised.
    pub is_alerted: bool,
    /// By positions in the room's `treasure`.
    pub found: BTreeMap<usize, Known>,
    pub taken: BTreeSet<usize>,
    /// In the order of the room's `traps`. Any past its end are hidden.
    pub traps: Vec<TrapRecord>,
    /// Counts every try, so that one with nothing to work on is as much a change to `/undo` as any other.
    pub tried: u32,
    pub tries: Tries,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct WayState {
    /// Of a secret way.
    pub found: Known,
    /// Opened or passed, so that its far side is known.
    pub opened: Known,
    pub is_unlocked: bool,
    pub is_forced: bool,
    /// The room on whose side it is spiked shut.
    pub spiked_from: Option<usize>,
    #[serde(skip_serializing_if = "is_usual")]
    pub trap: TrapRecord,
    pub tries: Tries,
}

impl RoomState {
    pub fn knowledge(&mut self) -> impl Iterator<Item = &mut Known> {
        let traps = self.traps.iter_mut().map(|it| &mut it.known);
        [&mut self.seen].into_iter().chain(self.found.values_mut()).chain(traps)
    }

    /// Whether a scene's players know where a hidden lot of treasure is.
    pub fn has_found(&self, scene: SceneId, lot: usize) -> bool {
        self.found.get(&lot).is_some_and(|it| it.to(scene))
    }
}

impl WayState {
    pub fn knowledge(&mut self) -> impl Iterator<Item = &mut Known> {
        [&mut self.found, &mut self.opened, &mut self.trap.known].into_iter()
    }
}
