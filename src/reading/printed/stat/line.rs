//! A stat line as it was read.

use super::armour::ArmourClass;
use super::save::Save;
use crate::reading::prelude::*;
use crate::reading::printed::attacks::{AttackDoubt, Attacks};
use crate::reading::printed::hit_dice::PrintedHitDice;
use crate::reading::printed::hit_points::Wounded;

/// What was not printed is left out. Its texts are as pasted, and not safe in markdown.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct StatLine {
    pub name: Option<String>,
    pub count: Option<Formula>,
    pub armour_class: Option<ArmourClass>,
    pub hit_dice: Option<PrintedHitDice>,
    /// One number for all, or one for each.
    pub hit_points: Vec<i64>,
    /// Fewer than its `hit_points`, if it is printed as hurt.
    pub hit_points_left: Option<i64>,
    /// The number appearing, which is for its kind and does not count these.
    pub appearing: Option<Formula>,
    /// Their doubts are among the line's.
    pub attacks: Option<Attacks>,
    pub morale: Option<i64>,
    pub save: Option<Save>,
    pub xp: Option<i64>,
    pub treasure_type: Option<String>,
    /// The remaining notes, cut to the length of a text.
    pub special: Option<String>,
    pub doubts: Vec<StatDoubt>,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum StatDoubt {
    #[error(transparent)]
    Attack(#[from] AttackDoubt),
    #[error(transparent)]
    Wounded(Wounded),
    #[error("Took armour class {0}.")]
    Armour(ArmourClass),
    #[error("Took armour class {0} as ascending from 10. If it is from Basic Fantasy, take 1 off.")]
    ArmourFromTen(i64),
    #[error("Hit dice are {0} to {1}: took {0}.")]
    HitDiceRange(i64, i64),
    #[error("Took hit dice 1-{0} as 1 to {0} hit points.")]
    HitDiceAsPoints(i64),
    #[error("Took hit dice 1-{0} as one die less {0}.")]
    HitDiceAsPenalty(i64),
    #[error("Took {0}d{1} as {0} ordinary hit dice.")]
    OtherHitDie(i64, i64),
    #[error("Its hit points are rolled from its hit dice, and not as {0}. Give them, if that matters.")]
    PointsByHitDice(String),
    #[error("Took level {0} as its hit dice.")]
    LevelAsHitDice(i64),
    #[error("Took {} as hit points.", quote(.0))]
    UnlabelledHitPoints(String),
    #[error("It lists hit points for {listed}, but names {count}.")]
    HitPointsForCount { listed: usize, count: i64 },
    #[error("Left out morale {}, which is not rolled on 2d6.", quote(.0))]
    MoraleScale(String),
    #[error("Found no attacks: kept its other dice as notes.")]
    DiceInNotes,
    #[error("Could not read {} as {what}.", quote(.printed))]
    Unread { what: &'static str, printed: String },
    #[error("Kept {} as a note, and not as {what}.", quote(.printed))]
    KeptAsNote { what: &'static str, printed: String },
    #[error("Took {} as its own, though it may be another creature's.", quote(.0))]
    MayBeAnothers(String),
    #[error("It names more than one group: gave these figures to {}.", quote(.0))]
    SeveralGroups(String),
    #[error("Took {} as its name, though other words may be.", quote(.0))]
    Name(String),
    #[error("It has more than one monster: read only the first.")]
    SeveralMonsters,
}

#[derive(Debug, thiserror::Error)]
pub enum BadStatLine {
    #[error(transparent)]
    OutOfRange(#[from] OutOfRange),
    #[error("{} is not a stat line. Paste one like `Mudling: AC 7, HD 1, D 1d6, ML 8`.", quote(.0))]
    NoStats(String),
}

impl Mistake for BadStatLine {}
