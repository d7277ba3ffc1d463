//! Game time.

use std::ops::{Add, Mul, Sub};

use serde::{Deserialize, Serialize};

use super::cup::Hand;
use crate::dice::{Formula, Scope, Thrown};
use crate::limits;
use crate::reading::amounts::amount;
use crate::refusal::{Mistake, Refusable};
use crate::text::{fold, quote};

/// A length of game time, in rounds of ten seconds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Span(pub i64);

impl Span {
    pub const NONE: Self = Self(0);
    pub const ROUND: Self = Self(1);
    pub const MINUTE: Self = Self(6);
    pub const TURN: Self = Self(60);
    pub const HOUR: Self = Self(360);
    pub const DAY: Self = Self(24 * 360);

    pub fn is_none(&self) -> bool {
        *self == Self::NONE
    }

    /// How many of the unit it holds, and what is left.
    pub fn split(self, unit: Self) -> (i64, Self) {
        (self.0 / unit.0, Self(self.0 % unit.0))
    }
}

impl Add for Span {
    type Output = Self;

    fn add(self, more: Self) -> Self {
        Self(self.0.saturating_add(more.0))
    }
}

/// Never below nothing.
impl Sub for Span {
    type Output = Self;

    fn sub(self, less: Self) -> Self {
        Self(self.0.saturating_sub(less.0).max(0))
    }
}

impl Mul<i64> for Span {
    type Output = Self;

    fn mul(self, times: i64) -> Self {
        Self(self.0.saturating_mul(times))
    }
}

const UNITS: [(&[&str], Span); 6] = [
    (&["round", "rnd", "rd", "r"], Span::ROUND),
    (&["minute", "min"], Span::MINUTE),
    (&["turn", "t"], Span::TURN),
    (&["hour", "hr", "h"], Span::HOUR),
    (&["day", "d"], Span::DAY),
    (&["week", "wk", "w"], Span(7 * Span::DAY.0)),
];

#[derive(Debug, thiserror::Error)]
#[error("A duration is a number or dice and a unit, like `3 rounds`, `2d4 turns`, `1 hour` or `1 day`, not {}.", quote(.0))]
pub struct NotADuration(String);

impl Mistake for NotADuration {}

/// A length of time before its dice are thrown.
#[derive(Clone, Debug)]
pub struct Lasting {
    pub count: Formula,
    pub unit: Span,
}

impl Lasting {
    /// `None` for words that mean no end. The count may use `level`.
    pub fn read(typed: &str, scope: &dyn Scope) -> Refusable<Option<Self>> {
        if ["none", "permanent", "forever", "untilended"].contains(&fold(typed).as_str()) {
            return Ok(None);
        }
        let lower = typed.to_lowercase();
        let lower = lower.trim().trim_end_matches('.').trim_start_matches("for ");
        let (count, word) = lower.split_at(lower.trim_end_matches(|c: char| c.is_ascii_alphabetic()).len());
        let unit = UNITS.iter().find(|(names, _)| names.contains(&word.trim_end_matches('s')));
        let count = if matches!(count.trim(), "" | "a" | "an") { "1" } else { count };
        let count = amount(count)
            .ok()
            .or_else(|| Formula::parse(count, scope).ok().filter(|it| it.label().is_none()));
        let ((_, unit), count) = unit.zip(count).ok_or_else(|| NotADuration(typed.to_owned()))?;
        limits::DURATION.check(count.range().1)?;
        Ok(Some(Self { count, unit: *unit }))
    }

    /// So many of its unit, as it would be typed.
    pub fn with_count(&self, count: i64) -> String {
        format!(
            "{} {}",
            count.max(1),
            UNITS.iter().find(|(_, unit)| *unit == self.unit).map_or("round", |(names, _)| names[0])
        )
    }

    pub fn roll(&self, hand: &mut Hand) -> Refusable<(Span, Thrown)> {
        let thrown = self.count.roll(hand)?;
        Ok((self.unit * thrown.total.max(1), thrown))
    }
}
