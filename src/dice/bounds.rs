//! What can be known of a roll without throwing it.

use std::ops::RangeInclusive;

use super::error::Problem;
use super::expr::{Dice, Expr, Operator, Roll};
use super::limits::{MAX_DICE, MAX_EXPLOSIONS, MAX_NUMBER, MAX_REPEATS, MAX_THROWS, MAX_TOTALS_WIDTH};

/// Refuses rolls that could overflow, divide by zero, run too long or outgrow a reply.
pub fn check(rolls: &[Roll]) -> Result<(), Problem> {
    let repeats: u64 = rolls.iter().map(|roll| u64::from(roll.repeats)).sum();
    Problem::limit("rolls at once", repeats, MAX_REPEATS)?;
    let (mut throws, mut width) = (0.0, 0);
    for roll in rolls {
        let mut count = 0;
        roll.expr.each_dice(&mut |dice| {
            count += u64::from(dice.count);
            throws += f64::from(roll.repeats) * dice.usual_throws();
        });
        Problem::limit("dice in a roll", count, MAX_DICE)?;
        let (low, high) = roll.expr.range()?;
        // A total is followed by a space, and may have a mark for its test.
        width += roll.repeats as usize * (printed_width(low).max(printed_width(high)) + 2);
    }
    Problem::limit("throws, with the rerolls and explosions to be expected", throws as u64, MAX_THROWS)?;
    Problem::limit("characters of totals to show", width as u64, MAX_TOTALS_WIDTH as u64)
}

fn printed_width(number: i64) -> usize {
    number.unsigned_abs().max(1).ilog10() as usize + 1 + usize::from(number < 0)
}

impl Expr {
    /// Bounds that no total can pass. They are exact when there are no dice.
    pub fn range(&self) -> Result<(i64, i64), Problem> {
        self.range_within(MAX_EXPLOSIONS)
    }

    /// Whether only the limit on explosions holds the lowest total, and the highest.
    pub fn open_ends(&self) -> Result<(bool, bool), Problem> {
        let (all, fewer) = (self.range()?, self.range_within(MAX_EXPLOSIONS / 2)?);
        Ok((all.0 != fewer.0, all.1 != fewer.1))
    }

    fn range_within(&self, explosions: u32) -> Result<(i64, i64), Problem> {
        let range = |part: &Self| part.range_within(explosions);
        let (low, high) = match self {
            Self::Number(number) => (*number, *number),
            Self::Dice(dice) => dice.range(explosions),
            Self::Negated(inner) => range(inner).map(|(low, high)| (-high, -low))?,
            Self::Noted(inner, _) => range(inner)?,
            Self::Binary(left, operator, right) => combine(range(left)?, *operator, range(right)?)?,
            Self::Group(members, keep) => {
                let (lows, highs) = members.iter().map(range).collect::<Result<_, _>>()?;
                let kept = |values: Vec<i64>| {
                    let dropped: i64 = keep.dropped(&values).iter().map(|&index| values[index]).sum();
                    values.iter().sum::<i64>() - dropped
                };
                (kept(lows), kept(highs))
            }
        };
        if low < -MAX_NUMBER || high > MAX_NUMBER {
            return Err(Problem::Overflow(if high > MAX_NUMBER { high } else { low }.into()));
        }
        Ok((low, high))
    }
}

fn combine(left: (i64, i64), operator: Operator, right: (i64, i64)) -> Result<(i64, i64), Problem> {
    if operator == Operator::Divide && (right.0..=right.1).contains(&0) {
        return Err(Problem::ZeroDivisor);
    }
    let (mut low, mut high) = (i64::MAX, i64::MIN);
    for (a, b) in [(left.0, right.0), (left.0, right.1), (left.1, right.0), (left.1, right.1)] {
        if operator == Operator::Multiply && a.checked_mul(b).is_none() {
            return Err(Problem::Overflow(i128::from(a) * i128::from(b)));
        }
        let corner = operator.apply(a, b);
        (low, high) = (low.min(corner), high.max(corner));
    }
    Ok((low, high))
}

fn size(faces: RangeInclusive<i64>) -> f64 {
    (faces.end() - faces.start() + 1).max(0) as f64
}

impl Dice {
    fn range(&self, explosions: u32) -> (i64, i64) {
        let (mut low, mut high) = (1, i64::from(self.sides));
        if let Some(reroll) = self.reroll.filter(|reroll| !reroll.once) {
            let gone = reroll.on.faces(self.sides);
            low = if gone.contains(&low) { gone.end() + 1 } else { low };
            high = if gone.contains(&high) { gone.start() - 1 } else { high };
        }
        let (fewest, mut most) = (self.count as usize, self.count as usize);
        match self.explode {
            Some(explode) if explode.compound => high *= i64::from(explosions + 1),
            Some(_) => most *= explosions as usize + 1,
            None => {}
        }
        let (low, high) = if self.successes.is_some() { (0, 1) } else { (self.worth(low), self.worth(high)) };
        let kept = |pool| self.keep.map_or(pool, |keep| keep.kept(pool)) as i64;
        (low * kept(fewest), high * kept(most))
    }

    /// The share of the faces that are rerolled.
    pub fn reroll_chance(&self) -> f64 {
        self.reroll.map_or(0.0, |reroll| size(reroll.on.faces(self.sides)) / f64::from(self.sides))
    }

    /// The chance that a die, after its rerolls, shows one of these faces.
    pub fn chance_of(&self, faces: RangeInclusive<i64>) -> f64 {
        let sides = f64::from(self.sides);
        let all = size(faces.clone()) / sides;
        let Some(reroll) = self.reroll else { return all };
        let gone = reroll.on.faces(self.sides);
        let shared = *faces.start().max(gone.start())..=*faces.end().min(gone.end());
        let stays = (size(faces) - size(shared)) / sides;
        if reroll.once { stays + self.reroll_chance() * all } else { stays / (1.0 - self.reroll_chance()) }
    }

    pub fn exploding_chance(&self) -> f64 {
        self.explode.map_or(0.0, |explode| self.chance_of(explode.on.faces(self.sides)))
    }

    fn usual_throws(&self) -> f64 {
        let each = match self.reroll {
            Some(reroll) if !reroll.once => 1.0 / (1.0 - self.reroll_chance()),
            _ => 1.0 + self.reroll_chance(),
        };
        f64::from(self.count) * each / (1.0 - self.exploding_chance())
    }
}
