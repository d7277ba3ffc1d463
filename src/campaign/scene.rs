//! A scene: its clock, its fight, and where it is played. Its creatures and requests each name it.

use super::wandering::WanderingRates;
use crate::ids::{ChannelId, CreatureId};
use crate::rules::combat::pursuit::Lure;
use crate::rules::treasure::coins::COPPER_IN_GOLD;
use crate::rules::treasure::haul::Haul;
use crate::secret::Secret;
use crate::text::Name;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

use super::adventure::state::Part;
use super::by_post::Deadline;
use super::place::Place;
use crate::ids::{FightId, SceneId};
use crate::rules::combat::procedures::{Side, Sides};
use crate::rules::span::Span;

pub const MAIN: SceneId = SceneId(0);
/// The hour at which a game day begins.
pub const DAWN: i64 = 6;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Scene {
    /// Days gone by.
    pub day: i64,
    #[serde(default)]
    pub rounds_since_dawn: Span,
    /// Rounds begun, in or out of fights. It tells a Next round button from an old one.
    pub rounds: i64,
    pub fight: Option<Fight>,
    /// Where the present round is awaited, while there is one.
    pub place: Option<Place>,
    pub deadline: Option<Deadline>,
    /// Where a scene that was split off is played. The main one has everywhere else.
    #[serde(default)]
    pub apart: Option<Place>,
    /// Who will lose the first round, if a fight starts before time passes.
    #[serde(default)]
    pub surprised: Option<Side>,
    /// The newest secret roll that a turn or more has passed since. The GM's panel leaves such rolls to `/screen`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub old_rolls: Option<i64>,
    #[serde(default)]
    pub haul: Haul,
    #[serde(default)]
    pub unbanked: Unbanked,
    #[serde(default)]
    pub delve: Option<Delve>,
    #[serde(default)]
    pub journey: Option<Journey>,
    /// Private threads whose people have chosen to play in everyone's sight.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub open_threads: BTreeSet<ChannelId>,
    /// The part of the haul that experience has been given for.
    #[serde(default, skip_serializing_if = "Haul::is_empty")]
    pub banked: Haul,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub flight: Option<Flight>,
    /// Hidden foes that the party has moved on from. They come into sight again only by name.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub foes_left: BTreeSet<CreatureId>,
    /// The day up to which wages and lodging are paid, while either is on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub paid_through: Option<i64>,
}

/// What `/treasure bank` will give experience for.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Unbanked {
    pub treasure_cp: i64,
    pub foes_xp: i64,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Delve {
    pub level: i64,
    /// One of the campaign's own, in place of the level's.
    pub table: Option<Name>,
    pub rounds_since_check: Span,
    pub rounds_since_rest: Span,
    /// The face of the latest wandering check.
    pub last_check: Option<Secret<i64>>,
    /// In six, and the turns between checks, where they are not the usual ones.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub chance: Option<i64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub every_turns: Option<i64>,
    /// The room before this one, which is where a flight ends.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub came_from: Option<Part>,
    /// The chance in 6 that the latest check had.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub last_chance: Option<i64>,
    /// Where the scene is, in an adventure.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub room: Option<Part>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Journey {
    pub terrain: Name,
    pub days_since_rest: i64,
    /// The party is in the wild, with no inn to sleep at.
    #[serde(default)]
    pub is_camping: bool,
}

/// Some of the party are running away. Each of them has the effect `fleeing`.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Flight {
    /// When someone last ran, or the pursuit was last rolled.
    pub last_moved: Span,
    /// Times that the pursuit has been rolled, which tells its button from an old one.
    pub rolls: i64,
    /// Thrown down since then.
    pub lures: BTreeSet<Lure>,
    pub chase: Option<Chase>,
    /// The runners are clear, and the rest fight on.
    pub is_settled: bool,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Chase {
    /// In feet.
    pub gap: i64,
    pub rounds: i64,
    /// The pursuers' rate, if the GM gave one.
    pub speed: Option<i64>,
}

impl Delve {
    /// An adventure's own rate comes before the campaign's.
    pub fn chance(&self, rates: &WanderingRates) -> i64 {
        self.chance.unwrap_or(rates.delve_chance())
    }

    pub fn between_checks(&self, rates: &WanderingRates) -> Span {
        Span::TURN * self.every_turns.unwrap_or(rates.turns_between_checks()).max(1)
    }
}

impl Scene {
    /// At a live table, outside a fight, a lone attack is no round.
    pub fn keeps_rounds(&self) -> bool {
        self.fight.is_some() || self.deadline.is_some()
    }

    pub fn is_outdoors(&self) -> bool {
        self.journey.is_some() && self.delve.is_none()
    }

    /// Outdoors, in the twelve hours after dawn.
    pub fn is_in_daylight(&self) -> bool {
        self.is_outdoors() && self.rounds_since_dawn < Span::HOUR * 12
    }

    pub fn is_in_town(&self) -> bool {
        self.delve.is_none() && !self.journey.as_ref().is_some_and(|it| it.is_camping)
    }

    pub fn is_private(&self) -> bool {
        self.apart.is_some_and(|place| place.is_private_thread)
    }

    /// The time since the campaign began.
    pub fn now(&self) -> Span {
        Span::DAY * self.day + self.rounds_since_dawn
    }

    pub fn until_dawn(&self) -> Span {
        Span::DAY - self.rounds_since_dawn
    }
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Fight {
    /// Also the key of its tracker.
    pub id: FightId,
    pub round: i64,
    pub initiative: Sides,

    pub place: Place,
}

impl Unbanked {
    pub fn xp(self) -> i64 {
        (self.treasure_cp / COPPER_IN_GOLD).saturating_add(self.foes_xp)
    }
}
