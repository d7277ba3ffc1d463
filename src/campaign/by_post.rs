//! Requests for rolls, deadlines and absences.

use crate::rules::exploration::skills::SkillRoll;
use crate::text::Name;
use serde::{Deserialize, Serialize};

use super::place::Place;
use crate::dice::Rolled;
use crate::ids::{CreatureId, RequestId, SceneId, UserId};
use crate::rules::book::kinds::{Ability, SaveKind};
use crate::rules::cup::Dice;
use crate::rules::magic::sanity::{Horror, SanityDie};
use crate::rules::save::{Check, SaveRoll};
use crate::text::Text;
use crate::wall_clock::UnixTime;

/// Characters of working kept with a stored roll.
pub const WORKING: usize = 1_500;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Wanted {
    Save { kind: SaveKind, modifier: i64 },
    Check { ability: Ability, modifier: i64 },
    Sanity(SanityDie),
    Roll(Text),
    Skill { name: Name, modifier: i64 },
}

/// A roll that was asked for or made in secret, as it came up.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Trial {
    Save(SaveKind, SaveRoll),
    Check(Check),
    Sanity(Horror),
    Skill(SkillRoll),
    Loyalty {
        dice: Dice,
        score: i64,
    },
    /// `working` is markup.
    Dice {
        working: String,
        totals: Vec<i64>,
    },
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Answer {
    Awaited,
    Open(Trial),
    /// The result is on the GM's screen.
    Blind,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Request {
    pub by: UserId,
    #[serde(default)]
    pub scene: SceneId,
    pub ask: Wanted,
    pub reason: Option<Text>,
    pub blind: bool,
    #[serde(default)]
    pub withdrawn: bool,
    pub place: Place,
    pub deadline: Option<Deadline>,
    pub answers: Vec<(CreatureId, Answer)>,
}

impl Trial {
    pub fn of_dice(rolled: &Rolled) -> Self {
        Self::Dice { working: rolled.render(WORKING), totals: rolled.totals() }
    }

    pub fn sanity_loss(&self) -> Option<&Dice> {
        if let Self::Sanity(horror) = self { horror.loss.as_ref() } else { None }
    }
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Deadline {
    pub remind_at: UnixTime,
    pub due_at: UnixTime,
}

/// Everyone is in, for a request or else for the round, and no GM has acted in that scene since.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct WaitOnGm {
    pub since: UnixTime,
    pub request: Option<RequestId>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Away {
    pub until: Option<UnixTime>,
}

impl Away {
    pub fn lasts_at(self, now: UnixTime) -> bool {
        self.until.is_none_or(|until| now < until)
    }
}

/// What a request asks for. The numbers of a blind one would let a player work out the result's meaning.
pub struct CalledFor {
    pub wanted: Wanted,
    pub is_blind: bool,
}

impl Request {
    pub fn called_for(&self) -> CalledFor {
        CalledFor { wanted: self.ask.clone(), is_blind: self.blind }
    }
}
