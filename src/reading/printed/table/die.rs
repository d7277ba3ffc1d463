//! The die that a table is rolled with: as printed, or as its rows imply.

use std::fmt;

use crate::dice::{Roller, Thrown};
use crate::reading::prelude::*;

/// A die with more results is no table's.
const MOST_RESULTS: i64 = 20_000;
const COMMON_SIDES: [i64; 7] = [4, 6, 8, 10, 12, 20, 100];

#[derive(Clone, Debug, PartialEq)]
pub enum TableDie {
    Sum(Formula),
    /// One die for each digit: d66 is two dice of six sides.
    Digits {
        sides: u32,
        digits: u32,
    },
}

impl TableDie {
    /// A die as it prints, or as a table names it.
    pub fn parse(text: &str) -> Option<Self> {
        let plain = text.trim().to_lowercase();
        let figures = plain.strip_prefix('d').unwrap_or_default();
        let sides = figures
            .chars()
            .next()
            .and_then(|first| first.to_digit(10))
            .filter(|sides| [4, 6, 8].contains(sides));
        if let Some(sides) = sides.filter(|_| (2..=4).contains(&figures.len()))
            && figures.bytes().all(|figure| figure == figures.as_bytes()[0])
        {
            return Some(Self::Digits { sides, digits: figures.len() as u32 });
        }
        let formula = Formula::parse(&plain, &NoScope).ok()?;
        let (least, most) = formula.range();
        (least >= -MOST_RESULTS && most <= MOST_RESULTS).then_some(Self::Sum(formula))
    }

    pub fn roll(&self, roller: &mut dyn Roller) -> Result<Thrown, DiceError> {
        match self {
            Self::Sum(formula) => formula.roll(roller),
            Self::Digits { sides, digits } => {
                let faces: Vec<_> = (0..*digits).map(|_| roller.roll(*sides)).collect();
                let total = faces.iter().fold(0, |total, face| total * 10 + i64::from(*face));
                Ok(Thrown { total, working: format!("{self} {faces:?}") })
            }
        }
    }

    /// Its results, in order. For a sum, that is every number between the least and the most.
    pub fn results(&self) -> Vec<i64> {
        match self {
            Self::Sum(formula) => (formula.range().0..=formula.range().1).collect(),
            Self::Digits { sides, digits } => (0..*digits).fold(vec![0], |earlier, _| {
                earlier
                    .iter()
                    .flat_map(|total| (1..=*sides).map(move |face| total * 10 + i64::from(face)))
                    .collect()
            }),
        }
    }

    pub(super) fn with_sides(sides: i64) -> Self {
        Self::Sum(Formula::dice(1, sides.max(1) as u32))
    }

    /// The first die that a title or a header names.
    pub(super) fn named_in(text: &str) -> Option<Self> {
        let words = tokens(text);
        let Some(at) = words.iter().position(|token| token.is_dice()) else {
            return words
                .iter()
                .any(|token| token.is("percentile") || (words.len() <= 2 && token.is("%")))
                .then(|| Self::with_sides(100));
        };
        let rest = &words[at..];
        let sums = rest[1..].chunks_exact(2).take(4).take_while(|pair| {
            pair[0].is("+ -")
                && pair[1].is_figures()
                && pair[0].glued == pair[1].glued
                && (pair[0].glued || pair[0].is("+"))
        });
        Self::parse(&rest[..1 + 2 * sums.count()].written())
    }

    /// The likeliest die for rows with these ends.
    pub(super) fn implied(ends: &[i64]) -> Self {
        if let Some(digits) = Self::by_digits(ends) {
            return digits;
        }
        let (least, most) = bounds(ends);
        let sum = |text: String| Self::parse(&text).unwrap_or(Self::with_sides(most));
        match least {
            ..=0 => sum(format!("1d{}{:+}", most - least + 1, least - 1)),
            2..=6 if most % least == 0 && COMMON_SIDES.contains(&(most / least)) => {
                sum(format!("{least}d{}", most / least))
            }
            // Rows past 100 on a percentile table are for modifiers.
            _ if (101..150).contains(&most)
                && ends.contains(&100)
                && ends.chunks(2).any(|row| row[0] < row[1]) =>
            {
                Self::with_sides(100)
            }
            _ => Self::with_sides(most),
        }
    }

    /// The likeliest die for rows that say `or less` or `or more`.
    pub(super) fn around(least: i64, most: i64, is_open_below: bool) -> Self {
        let sides = COMMON_SIDES.into_iter().find(|sides| (most..most + 6).contains(sides)).unwrap_or(most);
        match least {
            2..=6 if is_open_below && (9..=13).contains(&most) => Self::implied(&[2, 12]),
            2.. if !is_open_below => Self::implied(&[least, most]),
            _ => Self::with_sides(sides),
        }
    }

    pub(super) fn by_digits(ends: &[i64]) -> Option<Self> {
        let (least, most) = bounds(ends);
        let die = Self::parse(&format!("d{most}")).filter(|die| matches!(die, Self::Digits { .. }))?;
        let results = die.results();
        (least == results[0] && ends.iter().all(|end| results.binary_search(end).is_ok())).then_some(die)
    }
}

pub fn bounds(ends: &[i64]) -> (i64, i64) {
    (ends.iter().copied().min().unwrap_or(1), ends.iter().copied().max().unwrap_or(1))
}

/// Safe in markdown, and read back by [`TableDie::parse`].
impl fmt::Display for TableDie {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Sum(formula) => formula.fmt(f),
            Self::Digits { sides, digits } => write!(f, "d{}", sides.to_string().repeat(*digits as usize)),
        }
    }
}
