//! Attacks as they were read.

use std::fmt;

use super::{damage, words};
use crate::reading::prelude::*;

/// It prints as text that reads back as the same attacks. That text is not safe in markdown.
#[derive(Clone, Debug, Default)]
pub struct Attacks {
    /// One for each attack made in a round. Empty for a foe that makes none.
    pub each: Vec<PrintedAttack>,
    pub doubts: Vec<AttackDoubt>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct PrintedAttack {
    pub name: Option<String>,
    pub damage: Option<Formula>,
    /// What else a hit does, in the printed words.
    pub rider: Option<String>,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum AttackDoubt {
    #[error("Took the first choice of attack, and left out {}.", quote(.0))]
    Alternative(String),
    #[error("No damage is given for {}.", .0.as_deref().map_or("an attack".to_owned(), quote))]
    NoDice(Option<String>),
    #[error("Took {} to go with every attack.", quote(.0))]
    SharedRider(String),
    #[error("Took {} as more damage, and not as a bonus to hit.", quote(.0))]
    BonusAsDamage(String),
    #[error("The number of attacks is unclear: took {0}.")]
    Count(i64),
}

#[derive(Debug, thiserror::Error)]
pub enum BadAttacks {
    #[error(transparent)]
    OutOfRange(#[from] OutOfRange),
    #[error(transparent)]
    Dice(#[from] DiceError),
    #[error("{} is not damage. Write it like `1d6`, `1d3/1d3/1d6` or `2x claw 1d3 + paralysis; bite 1d6`.", quote(.0))]
    Unreadable(String),
}

impl Mistake for BadAttacks {}

impl Attacks {
    /// Trims or pads the list to the number of attacks that the line says it makes, with a doubt.
    pub(in crate::reading::printed) fn fit(&mut self, made: usize) {
        if self.each.len() > made {
            let others = Self { each: self.each.split_off(made), doubts: Vec::new() };
            self.doubts.push(AttackDoubt::Alternative(others.to_string()));
        } else if let Some(first) = self.each.first().filter(|_| self.each.len() < made) {
            self.each.resize(made, first.clone());
            self.doubts.push(AttackDoubt::Count(made as i64));
        }
    }
}

/// Doubts belong to one reading, and are not compared.
impl PartialEq for Attacks {
    fn eq(&self, other: &Self) -> bool {
        self.each == other.each
    }
}

impl fmt::Display for Attacks {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let runs = self.each.chunk_by(PartialEq::eq).map(|run| match run.len() {
            1 => run[0].to_string(),
            times => format!("{times}x {}", run[0]),
        });
        f.write_str(&if self.each.is_empty() {
            "none".to_owned()
        } else {
            runs.collect::<Vec<_>>().join("; ")
        })
    }
}

impl fmt::Display for PrintedAttack {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_a_weapon = |name: &String| tokens(name).iter().any(words::is_weapon);
        let damage = match &self.damage {
            Some(damage) => Some(notation(damage)),
            None => (!self.name.iter().any(is_a_weapon)).then(|| "0".to_owned()),
        };
        f.write_str(&[self.name.clone(), damage].into_iter().flatten().collect::<Vec<_>>().join(" "))?;
        let Some(rider) = &self.rider else { return Ok(()) };
        let rider_words = tokens(rider);
        let is_more_damage = rider_words.has(0, words::is_weapon) || damage::whole(&rider_words).is_some();
        if rider_words.iter().all(words::is_plain) && !is_more_damage {
            write!(f, " + {rider}")
        } else {
            write!(f, " plus ({rider})")
        }
    }
}

/// Dice go in `[[ ]]` if they would otherwise be read back differently, as `1d4x2` would.
fn notation(damage: &Formula) -> String {
    let text = damage.to_string().replace(' ', "").replace('×', "x");
    // The `×` would be read as an `x`, which does not multiply before a sign.
    let fenced = format!("[[{damage}]]").replace("× -", "* -");
    let words = tokens(&text);
    let is_read = damage::leading(&words).is_some_and(|(read, rest)| read == *damage && rest.is_empty());
    if is_read && (words.len() == 1 || words[0].is_dice()) { text } else { fenced }
}
