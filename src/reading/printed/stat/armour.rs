//! Armour class, which books count up or down from different starts.

use std::fmt;

use crate::markdown::escape;
use crate::reading::prelude::*;

const UNARMOURED: i64 = 10;
/// Ascending and descending armour classes add up to this.
const PAIR: i64 = 19;

const WORN: &[(&str, i64)] = &[
    ("none no nil unarmoured unarmored naked", 0),
    ("leather light hide gambeson", 2),
    ("chain chainmail mail medium", 4),
    ("plate platemail heavy", 6),
];

#[derive(Clone, Debug, PartialEq)]
pub struct ArmourClass {
    /// With no armour as 10.
    pub ascending: i64,
    pub printed: String,
    pub basis: ArmourBasis,
}

/// How the printed armour class was taken.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ArmourBasis {
    Descending,
    Ascending,
    /// Both were printed.
    Pair,
    InWords,
    /// A lone 10, which is no armour both in AD&D and when ascending.
    Unarmoured,
    /// Ascending, with no armour as 11.
    BasicFantasy,
    /// Ascending, with no armour as 12.
    Lamentations,
}

impl ArmourBasis {
    /// Whether the text leaves room for another reading.
    pub fn is_guess(self) -> bool {
        matches!(self, Self::Unarmoured | Self::BasicFantasy | Self::Lamentations)
    }
}

/// Safe in markdown: `13 as 12, since Basic Fantasy's no armour is 11`.
impl fmt::Display for ArmourClass {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (printed, ascending) = (escape(&self.printed), self.ascending);
        match self.basis {
            ArmourBasis::Descending => write!(f, "{printed} as descending, which is {ascending} ascending"),
            ArmourBasis::Ascending => write!(f, "{printed} as ascending"),
            ArmourBasis::Pair | ArmourBasis::InWords => write!(f, "{printed} as {ascending} ascending"),
            ArmourBasis::Unarmoured => write!(f, "{printed} as no armour"),
            ArmourBasis::BasicFantasy => {
                write!(f, "{printed} as {ascending}, since no armour is 11 in Basic Fantasy")
            }
            ArmourBasis::Lamentations => {
                write!(f, "{printed} as {ascending}, since no armour is 12 in LotFP")
            }
        }
    }
}

/// The armour class that the tokens start with, and the rest. `high` is how to take a lone 11 or more.
pub fn leading<'t, 'a>(
    tokens: &'t [Token<'a>],
    label: &str,
    high: ArmourBasis,
) -> Leading<'t, 'a, ArmourClass> {
    let tokens = tokens.skip("ac");
    let taken = |ascending, basis, rest: &'t [Token<'a>]| {
        Some((ArmourClass { ascending, printed: tokens[..tokens.len() - rest.len()].written(), basis }, rest))
    };
    if let Some((inner, rest)) = tokens.bracket() {
        return taken(
            signed(inner).filter(|(class, _)| *class >= UNARMOURED)?.0,
            ArmourBasis::Ascending,
            rest,
        );
    }
    let Some((first, rest)) = signed(tokens) else {
        let (ascending, rest) = in_words(tokens)?;
        return taken(ascending, ArmourBasis::InWords, rest);
    };
    if let Some((ascending, rest)) =
        pair(first, rest).filter(|_| high == ArmourBasis::Ascending || first < UNARMOURED)
    {
        return taken(ascending, ArmourBasis::Pair, rest);
    }
    let (ascending, basis) = match high {
        _ if matches!(label, "aac" | "ascendingac") => (first, ArmourBasis::Ascending),
        _ if first < UNARMOURED || matches!(label, "dac" | "descendingac") => {
            (PAIR - first, ArmourBasis::Descending)
        }
        _ if first == UNARMOURED => (first, ArmourBasis::Unarmoured),
        ArmourBasis::BasicFantasy => (first - 1, high),
        ArmourBasis::Lamentations => (first - 2, high),
        _ => (first, ArmourBasis::Ascending),
    };
    taken(ascending, basis, rest)
}

/// The ascending half of `5 [14]`, `14 (5)` or `5/14`. `16 (12)` is with and without armour.
fn pair<'t, 'a>(first: i64, tokens: &'t [Token<'a>]) -> Leading<'t, 'a, i64> {
    let (second, rest) = match tokens.bracket() {
        Some((inner, rest)) => (signed(inner.skip("ac aac"))?.0, rest),
        None => signed(tokens.past(1)).filter(|_| tokens.is(0, "/"))?,
    };
    // AD&D's pairs add up to one more.
    (PAIR..=PAIR + 1).contains(&(first + second)).then(|| {
        match tokens.is(0, "[") && (first - second).abs() == 1 {
            true => (second, rest),
            false => (first.max(second), rest),
        }
    })
}

fn signed<'t, 'a>(tokens: &'t [Token<'a>]) -> Leading<'t, 'a, i64> {
    let sign = usize::from(tokens.is(0, "-"));
    Some((tokens.number(sign)? * if sign > 0 { -1 } else { 1 }, tokens.past(sign + 1)))
}

/// Whether a phrase with no label is armour: `no armour` or `chain and shield`, but not `medium`.
pub fn is_worn(phrase: &[Token]) -> bool {
    in_words(phrase).is_some_and(|(_, rest)| rest.is_empty())
        && phrase.has_any("armour armor unarmoured unarmored leather chain chainmail plate")
}

/// `as chain and shield`
pub fn in_words<'t, 'a>(tokens: &'t [Token<'a>]) -> Leading<'t, 'a, i64> {
    let rest = tokens.skip("as like");
    let (_, bonus) = WORN.iter().find(|(names, _)| rest.is(0, names))?;
    // `No hit roll required`
    if rest.is(0, "no") && !rest.is(1, "armour armor") {
        return None;
    }
    let rest = rest.past(1 + usize::from(rest.is(1, "armour armor mail")));
    let (more, length) = match rest {
        [joiner, shield, ..] if joiner.is("+ & , and plus with") && shield.is("shield") => (1, 2),
        [plus, more, ..] if plus.is("+") => more.number().map_or((0, 0), |more| (more, 2)),
        _ => (0, 0),
    };
    Some((UNARMOURED + bonus + more, rest.past(length)))
}
