//! What a GM has added to a campaign: random tables, and monsters.

use crate::rules::book::monsters::Monster;
use crate::text::{Name, keywords};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

keywords! {
    /// When a table rolls itself.
    pub enum Hook { Critical, Fumble, FailedCasting, LostSanity, Dropping, Death, Morning, Wandering, Drain }
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RandomTable {
    pub name: Name,
    /// Like `2d6` or `d66`.
    pub die: String,
    pub rows: Vec<TableRow>,
    /// Players may read and roll it.
    #[serde(default)]
    pub is_open: bool,
    #[serde(default)]
    pub hooks: BTreeSet<Hook>,
    /// It rolls as Foundry does: every row that covers the roll comes up, and a roll that has none is made again.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_from_foundry: bool,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TableRow {
    pub from: i64,
    pub to: i64,
    /// As pasted, and so not markup.
    pub text: String,
    /// What it does to whoever it is rolled on, in the notation of powers.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub does: Option<String>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct KeptMonster {
    pub name: Name,
    pub monster: Monster,
}
