//! What a player has asked a GM to allow.

use serde::{Deserialize, Serialize};

use crate::ids::CreatureId;
use crate::rules::book::kinds::SaveEffect;
use crate::text::Name;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Plea {
    EndEffect { on: CreatureId, name: Name },
    Heal { amount: String, target: String },
    Cast { who: CreatureId, words: Incantation },
    Attack { who: CreatureId, target: String, weapon: String },
    Morning { who: Vec<CreatureId>, hours: i64 },
}

/// A casting, as it was typed.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Incantation {
    pub level: Option<i64>,
    pub spell: Option<String>,
    pub target: Option<String>,
    pub damage: Option<String>,
    pub heal: Option<String>,
    pub save: Option<SaveEffect>,
    pub secret: Option<bool>,
}
