//! Exact odds. Each step is paid for before it is taken, so a costly roll is refused early.

mod keep;
mod pool;

use super::error::Problem;
use super::expr::{Expr, Operator, Roll};
use super::limits::{MAX_ODDS_STEPS, MAX_OUTCOMES};
use super::{Distribution, Test, print};
use crate::markdown::clip;

/// Characters of notation that name a roll's odds.
const NOTATION: usize = 300;
/// Steps for a value that is stored or copied in order, and for one that has to be sorted.
const STORED: u64 = 25;
const SORTED: u64 = 150;

#[derive(Clone, Debug)]
pub struct Odds {
    /// How the roll was read, with its test. Safe in markdown.
    pub notation: String,
    pub totals: Distribution,
    pub test: Option<Test>,
    /// Dice explode, so `totals` stops at a negligible tail.
    pub unbounded: bool,
    /// Whether explosions leave no lowest total, and no highest.
    pub open_ends: (bool, bool),
}

pub fn of_rolls(rolls: &[Roll]) -> Result<Odds, Problem> {
    let [roll] = rolls else { return Err(Problem::SeveralRolls) };
    let mut unbounded = false;
    roll.expr.each_dice(&mut |dice| unbounded |= dice.explode.is_some());
    let notation = clip(&print::notation(roll), NOTATION);
    Ok(Odds {
        notation,
        totals: of_expr(&roll.expr)?,
        test: roll.test,
        unbounded,
        open_ends: roll.expr.open_ends()?,
    })
}

pub fn of_expr(expr: &Expr) -> Result<Distribution, Problem> {
    Solver { steps: 0 }.expr(expr)
}

type Solved = Result<Distribution, Problem>;

struct Solver {
    steps: u64,
}

impl Solver {
    fn spend(&mut self, times: u64, steps: u64) -> Result<(), Problem> {
        self.steps = self.steps.saturating_add(times.saturating_mul(steps));
        if self.steps > MAX_ODDS_STEPS {
            return Err(Problem::TooCostly { what: "steps", actual: self.steps, allowed: MAX_ODDS_STEPS });
        }
        Ok(())
    }

    fn store(&mut self, values: u64) -> Result<(), Problem> {
        if values > MAX_OUTCOMES {
            return Err(Problem::TooCostly { what: "totals", actual: values, allowed: MAX_OUTCOMES });
        }
        self.spend(values, STORED)
    }

    fn expr(&mut self, expr: &Expr) -> Solved {
        match expr {
            Expr::Number(number) => Ok(Distribution::constant(*number)),
            Expr::Dice(dice) => self.dice(dice),
            Expr::Noted(inner, _) => self.expr(inner),
            Expr::Negated(inner) => self.expr(inner).and_then(|inner| self.negate(&inner)),
            Expr::Binary(left, operator, right) => {
                let (left, right) = (self.expr(left)?, self.expr(right)?);
                match operator {
                    Operator::Add => self.add(&left, &right),
                    Operator::Subtract => self.negate(&right).and_then(|right| self.add(&left, &right)),
                    _ => self.combine(&left, *operator, &right),
                }
            }
            Expr::Group(members, keep) => {
                let members = members.iter().map(|member| self.expr(member)).collect::<Result<_, _>>()?;
                self.group(members, *keep)
            }
        }
    }

    fn negate(&mut self, values: &Distribution) -> Solved {
        self.store(values.len())?;
        Ok(values.map(|value| -value))
    }

    fn add(&mut self, left: &Distribution, right: &Distribution) -> Solved {
        let Some((few, many)) = left.as_rows(right) else { return self.combine(left, Operator::Add, right) };
        self.spend(few.len(), many.width())?;
        self.store(few.width() + many.width() - 1)?;
        Ok(left.plus(right))
    }

    fn combine(&mut self, left: &Distribution, operator: Operator, right: &Distribution) -> Solved {
        self.spend(left.len() * right.len(), SORTED)?;
        self.store(left.len() * right.len())?;
        Ok(left.combine(right, |a, b| operator.apply(a, b)))
    }

    fn mix(&mut self, parts: &[(f64, Distribution)]) -> Solved {
        self.spend(parts.iter().map(|(_, part)| part.len()).sum(), SORTED)?;
        Ok(Distribution::mix(parts))
    }
}
