//! A foe's hit dice.

use crate::limits;
use crate::refusal::{Mistake, Refusable, Refusal};
use crate::text::{number, quote};
use serde::{Deserialize, Serialize};
use std::fmt;

#[derive(Debug, thiserror::Error)]
#[error("{} is not hit dice. Write them like `3`, `3+1`, `1-1` or `1/2`, or `0` for a normal human.", quote(.0))]
struct NotHitDice(String);

impl Mistake for NotHitDice {}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum HitDice {
    NormalHuman,
    Half,
    Whole { dice: i64, plus: i64 },
}

impl HitDice {
    /// As it is stored. What people type goes through `reading`.
    pub fn parse(typed: &str) -> Refusable<Self> {
        // Bestiaries star the hit dice of foes with special powers.
        let plain: String = typed.to_lowercase().replace(['−', '–'], "-").split([' ', '*']).collect();
        let plain = plain.trim_end_matches("hd");
        match plain {
            "0" | "nh" => return Ok(Self::NormalHuman),
            "1/2" | "½" | "0.5" => return Ok(Self::Half),
            _ => {}
        }
        let (dice, plus) = plain.find(['+', '-']).map_or((plain, "0"), |sign| plain.split_at(sign));
        match (number(dice), number(plus)) {
            (Some(dice @ 1..), Some(plus)) => {
                Ok(Self::Whole { dice: limits::HIT_DICE.check(dice)?, plus: limits::MODIFIER.check(plus)? })
            }
            _ => Err(NotHitDice(typed.to_owned()).into()),
        }
    }

    pub fn dice(self) -> i64 {
        if let Self::Whole { dice, .. } = self { dice } else { 0 }
    }

    /// For comparing: 3+1 is more than 3, and less than 4.
    pub fn size(self) -> (i64, i64) {
        if let Self::Whole { dice, plus } = self { (dice, plus) } else { (0, 0) }
    }
}

impl fmt::Display for HitDice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NormalHuman => f.write_str("0"),
            Self::Half => f.write_str("1/2"),
            Self::Whole { dice, plus: 0 } => write!(f, "{dice}"),
            Self::Whole { dice, plus } => write!(f, "{dice}{plus:+}"),
        }
    }
}

impl TryFrom<String> for HitDice {
    type Error = Refusal;

    fn try_from(typed: String) -> Refusable<Self> {
        Self::parse(&typed)
    }
}

impl From<HitDice> for String {
    fn from(hit_dice: HitDice) -> Self {
        hit_dice.to_string()
    }
}
