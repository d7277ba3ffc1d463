//! Hit dice as bestiaries print them.

use crate::reading::amounts::{amount, range_as_dice};
use crate::reading::prelude::*;

const LENGTH: Limit = Limit::new("The length of hit dice", 0, 200);

#[derive(Clone, Debug, PartialEq)]
pub struct PrintedHitDice {
    pub size: Size,
    /// Bestiaries print one for each special power.
    pub asterisks: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Size {
    NormalHuman,
    Half,
    Whole {
        dice: i64,
        plus: i64,
    },
    /// Hit points in place of hit dice.
    Points(Formula),
}

#[derive(Debug, thiserror::Error)]
pub enum BadHitDice {
    #[error(transparent)]
    OutOfRange(#[from] OutOfRange),
    #[error("{} is not hit dice. Write them like `3`, `3+1`, `1-1` or `1/2`, or `0` for a normal human.", quote(.0))]
    Unreadable(String),
    #[error(
        "`1-{0}` is ambiguous. Type `1d{0} hp` for 1 to {0} hit points, or `1d8-{0}` for one hit die less {0}."
    )]
    PointsOrPenalty(i64),
    #[error(
        "`{0}-{1}` is a range of hit dice. Choose a number from {0} to {1}, or type `{0}d8-{1}` for {0} hit dice less {1}."
    )]
    Range(i64, i64),
    #[error("Hit dice are not d{1}s. Type `{0}` for {0} hit dice, or `{0}d{1} hp` for those hit points.")]
    OtherDie(i64, i64),
}

impl Mistake for BadHitDice {}

/// What was printed, before any choice is made between two meanings.
pub enum Printed {
    Plain(Size),
    /// `1-4` or `7-10`.
    Range(i64, i64),
    /// `3d6+1`.
    OtherDie {
        dice: i64,
        sides: i64,
        plus: i64,
    },
}

pub fn hit_dice(typed: &str) -> Result<PrintedHitDice, BadHitDice> {
    LENGTH.check(typed.chars().count())?;
    let text = plain(typed);
    let mut words = tokens(&text);
    let asterisks = text.matches('*').count();
    words.retain(|token| !token.is("* hd"));
    let size = match leading(&words) {
        Some((Printed::Plain(size), [])) => size,
        Some((Printed::Range(1, 2), [])) => Size::Whole { dice: 1, plus: -2 },
        Some((Printed::Range(1, most), [])) => return Err(BadHitDice::PointsOrPenalty(most)),
        Some((Printed::Range(least, most), [])) => return Err(BadHitDice::Range(least, most)),
        Some((Printed::OtherDie { dice, sides, .. }, [])) => return Err(BadHitDice::OtherDie(dice, sides)),
        _ => return Err(BadHitDice::Unreadable(typed.to_owned())),
    };
    Ok(PrintedHitDice { size: size.checked()?, asterisks })
}

impl Size {
    pub(super) fn checked(self) -> Result<Self, OutOfRange> {
        match &self {
            Self::Whole { dice, plus } => limits::HIT_DICE.check(*dice).and(limits::MODIFIER.check(*plus))?,
            Self::Points(points) => limits::MAX_HIT_POINTS.check(points.range().1)?,
            Self::NormalHuman | Self::Half => 0,
        };
        Ok(self)
    }
}

/// The hit dice that the tokens start with, and the rest.
pub fn leading<'t, 'a>(tokens: &'t [Token<'a>]) -> Leading<'t, 'a, Printed> {
    if let Some((size, length)) = less_than_one(tokens) {
        return Some((Printed::Plain(size), tokens.past(length)));
    }
    let first = tokens.first().filter(|first| first.is_figures())?;
    // A spaced dash before a larger number is still a range, and `+3 to hit` is no part of hit dice.
    let is_bonus = tokens.is(1, "+") && !tokens[1].glued && tokens.is(3, "to");
    let second = tokens.number(2).filter(|_| tokens.is(1, "+ - to") && !is_bonus);
    let (own, rest) = tokens.split_at(if second.is_some() { 3 } else { 1 });
    let plus = second.map_or(0, |second| if tokens.is(1, "+") { second } else { -second });
    let unit =
        if rest.is(0, "hit") && rest.is(1, "point points") { 2 } else { usize::from(rest.is(0, "hp hps")) };
    // `4+1 hp` is four dice and one point.
    if unit > 0 && (first.is_dice() || plus <= 0) {
        return Some((Printed::Plain(Size::Points(amount(&own.written()).ok()?)), rest.past(unit)));
    }
    let printed = match first.kind {
        Kind::Number(0) if plus == 0 => Printed::Plain(Size::NormalHuman),
        Kind::Number(0) => return None,
        Kind::Number(least) if -plus > least => Printed::Range(least, -plus),
        Kind::Number(dice) => Printed::Plain(Size::Whole { dice, plus }),
        _ => {
            let (dice, sides) = first.text.split_once(['d', 'D'])?;
            match (if dice.is_empty() { 1 } else { dice.parse().ok()? }, sides.parse().ok()?) {
                (..=0, _) => return None,
                (dice, 8) => Printed::Plain(Size::Whole { dice, plus }),
                (1, ..8) => Printed::Plain(Size::Points(amount(&own.written()).ok()?)),
                (dice, sides) => Printed::OtherDie { dice, sides, plus },
            }
        }
    };
    Some((printed, rest.past(unit)))
}

/// A normal human or a fraction, and its length. A fraction is that part of a d8.
fn less_than_one(tokens: &[Token]) -> Option<(Size, usize)> {
    let quarter = || range_as_dice(1, 2).map(Size::Points);
    let point = usize::from(tokens.number(0) == Some(0));
    let spelt = |length| tokens.get(..length).map(|own| own.written().replace(' ', "").to_lowercase());
    [3, 2 + point, 1].into_iter().find_map(|length| {
        let size = match spelt(length)?.as_str() {
            "nh" | "nm" | "normalhuman" | "normalman" => Size::NormalHuman,
            "1/2" | "½" | "0.5" | "0,5" | ".5" | "half" => Size::Half,
            "1/4" | "¼" | "0.25" => quarter()?,
            "1/8" | "⅛" => Size::Points(amount("1").ok()?),
            _ => return None,
        };
        Some((size, length))
    })
}
