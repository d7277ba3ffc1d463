//! The dice of one command. Every throw says whether the table sees it, is kept for the log, and counts
//! against the command's budget.

use serde::{Deserialize, Serialize};

use crate::budget::Budget;
use crate::dice::Roller;
use crate::secret::Secret;

/// Throws kept for one log entry. A huge roll must not swell the log or swamp the statistics.
const KEPT_THROWS: usize = 1_000;

/// `(sides, face)` of each die.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Throws {
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub open: Vec<(u32, u32)>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub secret: Vec<(u32, u32)>,
}

pub struct Cup<'a> {
    roller: &'a mut (dyn Roller + Send),
    pub throws: Throws,
    /// Set for a blind roll, which hides even the dice that a rule would show.
    pub blind: bool,
    budget: Budget,
}

pub struct Hand<'a> {
    roller: &'a mut (dyn Roller + Send),
    record: &'a mut Vec<(u32, u32)>,
    budget: &'a mut Budget,
}

impl<'a> Cup<'a> {
    pub fn new(roller: &'a mut (dyn Roller + Send)) -> Self {
        Self { roller, throws: Throws::default(), blind: false, budget: Budget::default() }
    }

    /// Counts work against the budget. Taking dice from the cup is a step already, so this is for a loop
    /// that may throw none, or whose rounds are costly.
    pub fn spend(&mut self, steps: i64) {
        self.budget.spend_steps(steps);
    }

    pub fn open(&mut self) -> Hand<'_> {
        self.secret_if(false)
    }

    pub fn secret(&mut self) -> Hand<'_> {
        self.secret_if(true)
    }

    pub fn secret_if(&mut self, secret: bool) -> Hand<'_> {
        self.spend(1);
        let record = if secret || self.blind { &mut self.throws.secret } else { &mut self.throws.open };
        Hand { roller: self.roller, record, budget: &mut self.budget }
    }
}

impl Hand<'_> {
    pub fn die(&mut self, sides: i64) -> i64 {
        self.roll(sides as u32).into()
    }

    pub fn dice(&mut self, count: i64, sides: i64) -> Dice {
        Dice { sides, faces: (0..count).map(|_| self.die(sides)).collect() }
    }
}

impl Roller for Hand<'_> {
    fn roll(&mut self, sides: u32) -> u32 {
        self.budget.spend_a_die();
        let face = self.roller.roll(sides);
        if self.record.len() < KEPT_THROWS {
            self.record.push((sides, face));
        }
        face
    }
}

/// Dice of one size, as they fell.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Dice {
    pub sides: i64,
    pub faces: Vec<i64>,
}

impl Throws {
    pub fn count(&self) -> DiceCount {
        let all = || self.open.iter().chain(&self.secret);
        DiceCount { all: all().count() as i64, above_one: all().filter(|(_, face)| *face > 1).count() as i64 }
    }

    pub fn is_empty(&self) -> bool {
        self.open.is_empty() && self.secret.is_empty()
    }
}

impl Dice {
    pub fn total(&self) -> i64 {
        self.faces.iter().fold(0, |sum, face| sum.saturating_add(*face))
    }
}

/// A bonus or penalty, and the word that explains it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Modifier {
    pub amount: i64,
    pub reason: String,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    is_secret: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Modifiers(Vec<Modifier>);

impl Modifiers {
    pub fn with(self, amount: i64, reason: &str) -> Self {
        self.with_veiled(amount, reason, false)
    }

    pub fn with_veiled(mut self, amount: i64, reason: &str, is_secret: bool) -> Self {
        if amount != 0 {
            self.0.push(Modifier { amount, reason: reason.to_owned(), is_secret });
        }
        self
    }

    /// The modifiers that a roll's working shows.
    pub fn shown(&self) -> impl Iterator<Item = &Modifier> {
        self.0.iter().filter(|it| !it.is_secret)
    }

    pub fn shown_total(&self) -> i64 {
        self.shown().fold(0, |sum, modifier| sum.saturating_add(modifier.amount))
    }

    /// The modifiers from secret effects, if there are any.
    pub fn veiled(&self) -> Secret<Option<Self>> {
        let veiled =
            self.0.iter().filter(|it| it.is_secret).map(|it| Modifier { is_secret: false, ..it.clone() });
        Secret::new(Some(Self(veiled.collect())).filter(|it| !it.0.is_empty()))
    }

    pub fn and(mut self, more: &Self) -> Self {
        self.0.extend_from_slice(&more.0);
        self
    }

    pub fn total(&self) -> i64 {
        self.0.iter().fold(0, |sum, modifier| sum.saturating_add(modifier.amount))
    }
}

/// Of the dice of some damage: how many there were, and how many showed more than 1.
#[derive(Clone, Copy, Debug, Default)]
pub struct DiceCount {
    pub all: i64,
    pub above_one: i64,
}

impl DiceCount {
    pub fn since(self, earlier: Self) -> Self {
        Self { all: self.all - earlier.all, above_one: self.above_one - earlier.above_one }
    }
}
