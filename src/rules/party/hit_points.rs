//! Kept hit points: C1's best of three, and C2's choice on gaining a level.

use super::sheet::Sheet;
use crate::dice::Distribution;
use crate::refusal::{Mistake, Refusable, ensure};
use crate::rules::book::kinds::Ability;
use crate::rules::book::rules::Rules;
use crate::rules::book::settings::RerollFloor;
use crate::rules::creature::Creature;
use crate::rules::cup::{Cup, Dice};
use crate::rules::health::wounds::{Change, move_hit_points, read_status};
use crate::text::{Name, keywords};

keywords! {
    pub enum Method { Add, Reroll }
}

#[derive(Debug, thiserror::Error)]
#[error(
    "{0} is at 0 hit points or less, so the choice waits until they are up: a level neither kills nor revives."
)]
pub struct NotUp(pub Name);

impl Mistake for NotUp {}

/// Hit dice before they are thrown. Play and odds both start from it.
#[derive(Clone, Copy, Debug)]
pub struct Pool {
    pub sides: i64,
    /// One die is the best of three.
    pub best_of_three: bool,
    /// Dice that show their top face without a throw.
    pub full: i64,
    pub thrown: i64,
    pub con: i64,
    /// From levels past the last hit die.
    pub flat: i64,
}

#[derive(Debug)]
pub struct PoolRoll {
    pub pool: Pool,
    pub three: Option<Dice>,
    pub dice: Dice,
    pub total: i64,
}

impl Pool {
    /// All the hit dice of a level.
    pub fn at(level: i64, sheet: &Sheet, rules: &Rules) -> Self {
        let class = rules.class(sheet);
        let thrown = level.min(class.last_die_level.0);
        Self {
            sides: class.hit_die.0,
            best_of_three: false,
            full: 0,
            thrown,
            con: sheet.modifier(Ability::Con, rules),
            flat: (level - thrown) * class.hp_per_later_level.0,
        }
    }

    /// C1: the first level's die is the best of three.
    pub fn first(level: i64, sheet: &Sheet, rules: &Rules) -> Self {
        let pool = Self::at(level, sheet, rules);
        Self { best_of_three: true, thrown: pool.thrown - 1, ..pool }
    }

    /// What one level adds to the level before it.
    fn gained_at(level: i64, sheet: &Sheet, rules: &Rules) -> Self {
        let (before, after) = (Self::at(level - 1, sheet, rules), Self::at(level, sheet, rules));
        Self { thrown: after.thrown - before.thrown, flat: after.flat - before.flat, ..after }
    }

    pub fn worth(&self, face: i64) -> i64 {
        (face + self.con).max(1)
    }

    fn certain(&self) -> i64 {
        self.flat + self.full * self.worth(self.sides)
    }

    pub fn roll(self, cup: &mut Cup) -> PoolRoll {
        let three = self.best_of_three.then(|| cup.open().dice(3, self.sides));
        let dice = cup.open().dice(self.thrown, self.sides);
        let best = three.as_ref().and_then(|three| three.faces.iter().max());
        let total =
            self.certain() + best.into_iter().chain(&dice.faces).map(|face| self.worth(*face)).sum::<i64>();
        PoolRoll { pool: self, three, dice, total }
    }

    pub fn odds(&self) -> Distribution {
        let die = Distribution::die(self.sides as u32).map(|face| self.worth(face));
        let sum = (0..self.thrown).fold(Distribution::constant(self.certain()), |sum, _| sum.plus(&die));
        if self.best_of_three { sum.plus(&die.best_of(3)) } else { sum }
    }
}

/// The new maximum that a method leads to, for the next level whose hit points are not yet rolled.
#[derive(Clone, Copy, Debug)]
pub struct Gain {
    pub method: Method,
    pub level: i64,
    pub pool: Pool,
    pub old_maximum: i64,
    floored: bool,
}

impl Gain {
    pub fn new(method: Method, creature: &Creature, sheet: &Sheet, rules: &Rules) -> Self {
        let level = sheet.rolled_level + 1;
        let pool = match method {
            Method::Add => Pool::gained_at(level, sheet, rules),
            Method::Reroll => Pool::at(level, sheet, rules),
        };
        let floored = rules.settings.reroll_floor == RerollFloor::OldMaximum;
        Self { method, level, pool, old_maximum: creature.max_hp, floored }
    }

    pub fn maximum(&self, rolled: i64) -> i64 {
        match self.method {
            Method::Add => self.old_maximum + rolled,
            Method::Reroll if self.floored => rolled.max(self.old_maximum),
            Method::Reroll => rolled,
        }
    }

    pub fn odds(&self) -> Distribution {
        self.pool.odds().map(|rolled| self.maximum(rolled))
    }
}

pub struct Gained {
    pub gain: Gain,
    pub roll: PoolRoll,
    pub change: Change,
}

pub fn roll_first(creature: &mut Creature, rules: &Rules, cup: &mut Cup) -> Refusable<PoolRoll> {
    let sheet = creature.character_mut()?;
    let roll = Pool::first(sheet.level, sheet, rules).roll(cup);
    sheet.rolled_level = sheet.level;
    (creature.hp, creature.max_hp) = (roll.total, roll.total);
    read_status(creature, rules, cup);
    Ok(roll)
}

pub fn roll_for_level(
    creature: &mut Creature,
    method: Method,
    rules: &Rules,
    cup: &mut Cup,
) -> Refusable<Gained> {
    ensure!(creature.hp > 0, NotUp(creature.name.clone()));
    let gain = Gain::new(method, creature, creature.character()?, rules);
    let roll = gain.pool.roll(cup);
    creature.character_mut()?.rolled_level = gain.level;
    creature.max_hp = crate::limits::MAX_HIT_POINTS.clamp(gain.maximum(roll.total));
    let moved = creature.hp + creature.max_hp - gain.old_maximum;
    let hp = moved.max(1);
    let change = Change::of(creature, |creature| move_hit_points(creature, hp, rules, cup));
    Ok(Gained { gain, roll, change })
}
