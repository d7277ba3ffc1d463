//! Skills and turning, as the rule-set file says them.

use crate::refusal::Mistake;
use crate::rules::book::catalogue::aliased;
use crate::rules::book::figures::ByScore;
use crate::text::{Name, fold, number};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Debug, thiserror::Error)]
#[error("write a chance like \"15%\" or \"2-in-6\", not {0:?}")]
pub struct NotAChance(String);

impl Mistake for NotAChance {}

/// A roll at or under `faces` on one die.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Chance {
    pub faces: i64,
    pub sides: i64,
}

impl TryFrom<String> for Chance {
    type Error = NotAChance;

    fn try_from(text: String) -> Result<Self, NotAChance> {
        let folded = fold(&text);
        let parts = folded.strip_suffix('%').map(|faces| (faces, "100")).or_else(|| folded.split_once("in"));
        let chance = parts.and_then(|(faces, sides)| {
            Some(Self { faces: faces.parse::<u8>().ok()?.into(), sides: sides.parse::<u8>().ok()?.into() })
        });
        chance.filter(|it| it.sides > 1).ok_or(NotAChance(text))
    }
}

impl From<Chance> for String {
    fn from(Chance { faces, sides }: Chance) -> Self {
        if sides == 100 { format!("{faces}%") } else { format!("{faces}-in-{sides}") }
    }
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "kebab-case", deny_unknown_fields)]
pub struct Skill {
    pub aliases: Vec<Name>,
    pub secret: bool,
    pub anyone: Option<Chance>,
    pub by_str: Option<ByScore>,
    pub classes: BTreeMap<Name, Vec<Chance>>,
    /// Harder against a victim above level 5, and noticed on a roll of over twice the chance.
    pub is_theft: bool,
    /// It drops someone who is reeling.
    pub is_strenuous: bool,
    /// The gear that a success brings.
    pub yields: Option<String>,
}

aliased!(Skill);

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub enum Rebuke {
    Needs(i64),
    Turns,
    Destroys,
}

impl TryFrom<String> for Rebuke {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        match fold(&text).as_str() {
            "t" => Ok(Self::Turns),
            "d" => Ok(Self::Destroys),
            digits => digits.parse().map(Self::Needs).or(Err("give a number, T or D")),
        }
    }
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct Turning {
    ranks: Vec<String>,
    by_lead: Vec<Rebuke>,
}

impl Turning {
    /// `None` if the undead is beyond a cleric of this level.
    pub fn against(&self, level: i64, dice: i64, stars: i64) -> Option<Rebuke> {
        let is_starred = |rank: &String| rank.strip_suffix('*').and_then(number) == Some(dice) && stars > 0;
        let holds = |rank: &String| number(rank).is_some_and(|most| dice <= most);
        let column =
            self.ranks.iter().position(is_starred).or_else(|| self.ranks.iter().position(holds))? + 1;
        let lead = usize::try_from(level - column as i64 + 2).ok()?;
        self.by_lead.get(lead).or(self.by_lead.last()).copied()
    }
}
