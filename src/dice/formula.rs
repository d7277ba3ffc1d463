//! One amount: damage, healing, a weapon's dice.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::error::Problem;
use super::expr::{Dice, Expr, Operator, Roll};
use super::parse::{self, Purpose};
use super::roll::Cup;
use super::{DiceError, Distribution, NoScope, Roller, Scope, odds, render};

/// A numeric expression, with sheet values and macros already resolved. It prints, compares and is
/// stored without its label, and what it prints is safe in markdown.
#[derive(Clone, Debug)]
pub struct Formula {
    expr: Expr,
    label: Option<String>,
}

/// A formula's result.
#[derive(Clone, Debug)]
pub struct Thrown {
    pub total: i64,
    /// Short markdown such as `2d6 [3, 4] + 1`, without the total.
    pub working: String,
}

impl Formula {
    pub fn parse(text: &str, scope: &dyn Scope) -> Result<Self, DiceError> {
        match <[Roll; 1]>::try_from(parse::rolls(text, scope, Purpose::Amount)?) {
            Ok([Roll { repeats: 1, expr, test: None, label }]) => Ok(Self { expr, label }),
            _ => Err(Problem::NotAnAmount.into()),
        }
    }

    /// Plain dice, or 0 if there are none. Keep within a roll's limits if the formula is to be stored.
    pub fn dice(count: u32, sides: u32) -> Self {
        let none = count == 0 || sides == 0;
        Self::unlabelled(if none { Expr::Number(0) } else { Expr::Dice(Box::new(Dice::plain(count, sides))) })
    }

    fn unlabelled(expr: Expr) -> Self {
        Self { expr, label: None }
    }

    pub fn label(&self) -> Option<&str> {
        self.label.as_deref()
    }

    /// Bounds that no total can pass.
    pub fn range(&self) -> (i64, i64) {
        self.expr.range().unwrap_or((i64::MIN, i64::MAX))
    }

    pub fn has_dice(&self) -> bool {
        self.expr.has_dice()
    }

    /// The terms with dice, and the sum of the constants that are added to them.
    pub fn split_flat(&self) -> (Option<Self>, i64) {
        let (mut rolled, mut flat) = (None, 0);
        split(&self.expr, 1, &mut rolled, &mut flat);
        (rolled.map(Self::unlabelled), flat)
    }

    /// Fails only if rerolls or explosions run past their limits.
    pub fn roll(&self, roller: &mut dyn Roller) -> Result<Thrown, DiceError> {
        let outcome = Cup::new(roller).outcome(&self.expr)?;
        Ok(Thrown { total: outcome.total, working: render::short_working(&self.expr, &outcome) })
    }

    pub fn odds(&self) -> Result<Distribution, DiceError> {
        Ok(odds::of_expr(&self.expr)?)
    }
}

fn split(expr: &Expr, sign: i64, rolled: &mut Option<Expr>, flat: &mut i64) {
    match expr {
        Expr::Binary(left, operator, right) if operator.is_additive() => {
            split(left, sign, rolled, flat);
            split(right, operator.apply(0, sign), rolled, flat);
        }
        Expr::Negated(inner) => split(inner, -sign, rolled, flat),
        Expr::Noted(inner, _) if !matches!(**inner, Expr::Dice(_)) => split(inner, sign, rolled, flat),
        _ => match expr.range() {
            Ok((value, _)) if !expr.has_dice() => *flat += sign * value,
            _ => {
                let term = if sign < 0 { expr.clone().negated() } else { expr.clone() };
                *rolled = Some(match rolled.take() {
                    Some(earlier) => earlier.join(Operator::Add, term),
                    None => term,
                });
            }
        },
    }
}

impl PartialEq for Formula {
    fn eq(&self, other: &Self) -> bool {
        self.expr == other.expr
    }
}

impl fmt::Display for Formula {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.expr.fmt(f)
    }
}

impl Serialize for Formula {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Formula {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::parse(&String::deserialize(deserializer)?, &NoScope).map_err(de::Error::custom)
    }
}
