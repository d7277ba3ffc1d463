//! What a roll means, once its spelling is gone.

use std::ops::RangeInclusive;

#[derive(Clone, Debug, PartialEq)]
pub enum Expr {
    Number(i64),
    Dice(Box<Dice>),
    Negated(Box<Expr>),
    Binary(Box<Expr>, Operator, Box<Expr>),
    /// Two or more expressions, of which some count: `{1d8, 1d4}kh1`.
    Group(Vec<Expr>, Keep),
    /// `2d6 [fire]`. The note holds no markup.
    Noted(Box<Expr>, String),
}

impl Expr {
    /// Each negative has one form, so that printing and parsing again gives the same tree.
    pub fn negated(self) -> Self {
        match self {
            Self::Number(number) => Self::Number(-number),
            Self::Negated(inner) => *inner,
            Self::Noted(inner, note) => inner.negated().noted(note),
            other => Self::Negated(Box::new(other)),
        }
    }

    pub fn noted(self, note: String) -> Self {
        match self {
            Self::Noted(inner, _) => Self::Noted(inner, note),
            other => Self::Noted(Box::new(other), note),
        }
    }

    /// Joins two expressions, writing `a + -b` as `a - b`.
    pub fn join(self, operator: Operator, right: Self) -> Self {
        let (operator, right) = match operator {
            Operator::Add if right.has_minus_sign() => (Operator::Subtract, right.negated()),
            Operator::Subtract if right.has_minus_sign() => (Operator::Add, right.negated()),
            _ => (operator, right),
        };
        Self::Binary(Box::new(self), operator, Box::new(right))
    }

    fn has_minus_sign(&self) -> bool {
        match self {
            Self::Number(number) => *number < 0,
            Self::Negated(_) => true,
            Self::Noted(inner, _) => inner.has_minus_sign(),
            _ => false,
        }
    }

    /// Visits each set of dice, from left to right.
    pub fn each_dice(&self, visit: &mut impl FnMut(&Dice)) {
        match self {
            Self::Number(_) => {}
            Self::Dice(dice) => visit(dice),
            Self::Negated(inner) | Self::Noted(inner, _) => inner.each_dice(visit),
            Self::Binary(left, _, right) => {
                left.each_dice(visit);
                right.each_dice(visit);
            }
            Self::Group(members, _) => members.iter().for_each(|member| member.each_dice(visit)),
        }
    }

    pub fn has_dice(&self) -> bool {
        let mut found = false;
        self.each_dice(&mut |_| found = true);
        found
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
}

impl Operator {
    /// The operands must lie within bounds that were checked.
    pub fn apply(self, left: i64, right: i64) -> i64 {
        match self {
            Self::Add => left + right,
            Self::Subtract => left - right,
            Self::Multiply => left * right,
            // Euclidean division rounds down only for a positive divisor.
            Self::Divide => (left * right.signum()).div_euclid(right.abs()),
        }
    }

    pub fn is_additive(self) -> bool {
        matches!(self, Self::Add | Self::Subtract)
    }
}

/// A set of like dice. Its modifiers apply in the order of the fields.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Dice {
    pub count: u32,
    pub sides: u32,
    /// Three sides, showing -1, 0 and 1.
    pub fudge: bool,
    pub reroll: Option<Reroll>,
    pub explode: Option<Explode>,
    pub at_least: Option<i64>,
    pub at_most: Option<i64>,
    pub keep: Option<Keep>,
    /// Count the dice that pass, instead of adding them up.
    pub successes: Option<Test>,
}

impl Dice {
    pub fn plain(count: u32, sides: u32) -> Self {
        Self { count, sides, ..Self::default() }
    }

    /// What a face is worth, before successes are counted.
    pub fn worth(&self, face: i64) -> i64 {
        let shown = if self.fudge { face - 2 } else { face };
        shown.max(self.at_least.unwrap_or(i64::MIN)).min(self.at_most.unwrap_or(i64::MAX))
    }

    /// What a kept die adds to the total.
    pub fn score(&self, worth: i64) -> i64 {
        self.successes.map_or(worth, |test| test.passes(worth).into())
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reroll {
    pub on: Test,
    pub once: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Explode {
    pub on: Test,
    /// Extra throws add to the die that exploded, instead of joining the pool.
    pub compound: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Keep {
    Highest(u32),
    Lowest(u32),
    DropHighest(u32),
    DropLowest(u32),
}

impl Keep {
    /// How many of a pool are kept.
    pub fn kept(self, pool: usize) -> usize {
        match self {
            Self::Highest(count) | Self::Lowest(count) => count as usize,
            Self::DropHighest(count) | Self::DropLowest(count) => pool.saturating_sub(count as usize),
        }
    }

    pub fn prefers_high(self) -> bool {
        matches!(self, Self::Highest(_) | Self::DropLowest(_))
    }

    /// The positions of the values that do not count. Of equal values, the later is dropped.
    pub fn dropped(self, values: &[i64]) -> Vec<usize> {
        let mut order: Vec<usize> = (0..values.len()).collect();
        order.sort_by_key(|&index| if self.prefers_high() { -values[index] } else { values[index] });
        order.drain(..self.kept(values.len()));
        order
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Comparison {
    Less,
    AtMost,
    Equal,
    AtLeast,
    Greater,
}

/// A comparison with a fixed number.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Test {
    pub(super) comparison: Comparison,
    pub(super) target: i64,
}

impl Test {
    pub fn passes(&self, total: i64) -> bool {
        self.passing().contains(&total)
    }

    fn passing(self) -> RangeInclusive<i64> {
        match self.comparison {
            Comparison::Less => i64::MIN..=self.target - 1,
            Comparison::AtMost => i64::MIN..=self.target,
            Comparison::Equal => self.target..=self.target,
            Comparison::AtLeast => self.target..=i64::MAX,
            Comparison::Greater => self.target + 1..=i64::MAX,
        }
    }

    /// The faces of a die that pass.
    pub(super) fn faces(self, sides: u32) -> RangeInclusive<i64> {
        let (low, high) = self.passing().into_inner();
        low.max(1)..=high.min(sides.into())
    }
}

/// One of the rolls that `;` separates.
#[derive(Clone, Debug, PartialEq)]
pub struct Roll {
    pub repeats: u32,
    pub expr: Expr,
    pub test: Option<Test>,
    pub label: Option<String>,
}
