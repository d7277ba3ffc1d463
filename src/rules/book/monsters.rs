//! Monsters, their riders and where they wander, as the rule-set file and a campaign's bestiary say them.

use crate::rules::book::catalogue::{Aliased, aliased};
use crate::rules::book::figures::Within;
use crate::rules::book::kinds::SaveKind;
use crate::text::{Name, Text};
use serde::{Deserialize, Serialize};

/// Its dice are kept as they are printed, and read when it is met.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Monster {
    pub aliases: Vec<Name>,
    /// Descending.
    pub ac: Option<i64>,
    pub hd: String,
    pub hp: Vec<i64>,
    pub attacks: Option<String>,
    /// `F2`, one number, or five.
    pub save: Option<String>,
    pub morale: Option<i64>,
    pub xp: Option<i64>,
    pub met: Option<String>,
    pub lair: Option<String>,
    pub treasure: Option<Name>,
    /// As printed. They are read for its powers, unless it has `powers`.
    pub notes: Option<Text>,
    /// In the notation of powers.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub powers: Option<String>,
}

/// What a printed rider, such as `+ poison`, is taken to mean.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct RiderRule {
    pub save: Option<SaveKind>,
    pub condition: Option<Name>,
    pub duration: Option<String>,
    pub kills: bool,
    pub drains: bool,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct Terrain {
    #[serde(default)]
    pub aliases: Vec<Name>,
    pub pace: [Within<1, 10>; 2],
    pub laden_pace: [Within<1, 10>; 2],
    pub lost: Within<0, 6>,
    pub wandering: Within<0, 6>,
    pub table: Name,
    /// A night here is spent at an inn, and not in a camp.
    #[serde(default)]
    pub inns: bool,
    /// Thick woods, in which pursuers are easier to lose.
    #[serde(default)]
    pub cover: bool,
}

aliased!(Monster, Terrain);

impl Aliased for RiderRule {}
