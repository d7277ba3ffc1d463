//! Throws the dice of a checked expression, and records each face.

use super::Roller;
use super::error::Problem;
use super::expr::{Dice, Expr, Roll};
use super::limits::{MAX_EXPLOSIONS, MAX_THROWS};

/// A line's results.
#[derive(Clone, Debug)]
pub struct Rolled {
    /// Each roll, with an outcome for each repeat.
    pub(super) rolls: Vec<(Roll, Vec<Outcome>)>,
}

impl Rolled {
    /// The total of each repeat of each roll, in order.
    pub fn totals(&self) -> Vec<i64> {
        self.rolls.iter().flat_map(|(_, outcomes)| outcomes).map(|outcome| outcome.total).collect()
    }
}

/// One throw of an expression. The lists follow the order in which the expression is written.
#[derive(Clone, Debug, Default)]
pub struct Outcome {
    pub total: i64,
    /// The dice of each set.
    pub pools: Vec<Vec<Die>>,
    /// Whether each member of a group was dropped.
    pub dropped_members: Vec<bool>,
}

#[derive(Clone, Debug)]
pub struct Die {
    /// The faces before the last: rerolled, or exploded and compounded.
    pub earlier: Vec<Earlier>,
    pub face: i64,
    pub worth: i64,
    /// The next die of the pool came from this one.
    pub exploded: bool,
    pub dropped: bool,
}

#[derive(Clone, Copy, Debug)]
pub enum Earlier {
    Rerolled(i64),
    Compounded(i64),
}

/// A roller with a budget of throws.
pub struct Cup<'a> {
    roller: &'a mut dyn Roller,
    thrown: u64,
}

impl<'a> Cup<'a> {
    pub fn new(roller: &'a mut dyn Roller) -> Self {
        Self { roller, thrown: 0 }
    }

    pub fn line(&mut self, rolls: &[Roll]) -> Result<Rolled, Problem> {
        let rolls = rolls.iter().map(|roll| {
            let outcomes = (0..roll.repeats).map(|_| self.outcome(&roll.expr)).collect::<Result<_, _>>()?;
            Ok((roll.clone(), outcomes))
        });
        Ok(Rolled { rolls: rolls.collect::<Result<_, Problem>>()? })
    }

    pub fn outcome(&mut self, expr: &Expr) -> Result<Outcome, Problem> {
        let mut outcome = Outcome::default();
        outcome.total = self.total(expr, &mut outcome)?;
        Ok(outcome)
    }

    fn total(&mut self, expr: &Expr, record: &mut Outcome) -> Result<i64, Problem> {
        Ok(match expr {
            Expr::Number(number) => *number,
            Expr::Negated(inner) => -self.total(inner, record)?,
            Expr::Noted(inner, _) => self.total(inner, record)?,
            Expr::Binary(left, operator, right) => {
                operator.apply(self.total(left, record)?, self.total(right, record)?)
            }
            Expr::Dice(dice) => {
                let pool = self.pool(dice)?;
                let total = pool.iter().filter(|die| !die.dropped).map(|die| dice.score(die.worth)).sum();
                record.pools.push(pool);
                total
            }
            Expr::Group(members, keep) => {
                let (mut slots, mut totals) = (Vec::new(), Vec::new());
                for member in members {
                    slots.push(record.dropped_members.len());
                    record.dropped_members.push(false);
                    totals.push(self.total(member, record)?);
                }
                for index in keep.dropped(&totals) {
                    record.dropped_members[slots[index]] = true;
                    totals[index] = 0;
                }
                totals.iter().sum()
            }
        })
    }

    /// As at a table, the whole handful is thrown before any die is picked up again.
    fn pool(&mut self, dice: &Dice) -> Result<Vec<Die>, Problem> {
        let handful = (0..dice.count).map(|_| self.throw(dice)).collect::<Result<Vec<_>, _>>()?;
        let mut pool = Vec::with_capacity(handful.len());
        for face in handful {
            self.settle(dice, face, &mut pool)?;
        }
        if let Some(keep) = dice.keep {
            let worths: Vec<i64> = pool.iter().map(|die| die.worth).collect();
            for index in keep.dropped(&worths) {
                pool[index].dropped = true;
            }
        }
        Ok(pool)
    }

    /// Follows one die through its rerolls and explosions.
    fn settle(&mut self, dice: &Dice, mut face: i64, pool: &mut Vec<Die>) -> Result<(), Problem> {
        let (mut earlier, mut carried, mut explosions) = (Vec::new(), 0, 0);
        loop {
            while let Some(reroll) = dice.reroll.filter(|reroll| reroll.on.passes(face)) {
                earlier.push(Earlier::Rerolled(face));
                face = self.throw(dice)?;
                if reroll.once {
                    break;
                }
            }
            let explode = dice.explode.filter(|explode| explode.on.passes(face));
            if explode.is_some_and(|explode| explode.compound) {
                earlier.push(Earlier::Compounded(face));
                carried += face;
            } else {
                let (earlier, worth) = (std::mem::take(&mut earlier), carried + dice.worth(face));
                pool.push(Die { earlier, face, worth, exploded: explode.is_some(), dropped: false });
            }
            if explode.is_none() {
                return Ok(());
            }
            explosions += 1;
            Problem::limit("explosions of one die", explosions, MAX_EXPLOSIONS)?;
            face = self.throw(dice)?;
        }
    }

    fn throw(&mut self, dice: &Dice) -> Result<i64, Problem> {
        self.thrown += 1;
        Problem::limit("throws, counting rerolls and explosions", self.thrown, MAX_THROWS)?;
        Ok(self.roller.roll(dice.sides).into())
    }
}
