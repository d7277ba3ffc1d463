//! The hit points of a band, one number for each member.

use crate::reading::prelude::*;

const LENGTH: Limit = Limit::new("The length of a list of hit points", 0, 1_000);

/// Boxes to tick off follow each number in Basic Fantasy's modules.
pub const BOXES: &str = "☐ □ ❏ ❑ ▢ ◻ ○";

#[derive(Debug, thiserror::Error)]
pub enum BadHitPoints {
    #[error(transparent)]
    OutOfRange(#[from] OutOfRange),
    #[error("{} is not hit points. Write them like `6`, `5, 5, 4` or `9, 4 (x2)`.", quote(.0))]
    Unreadable(String),
}

impl Mistake for BadHitPoints {}

/// One number stands for every member.
pub fn hit_points(typed: &str) -> Result<Vec<i64>, BadHitPoints> {
    LENGTH.check(typed.chars().count())?;
    let text = plain(typed);
    let mut words = tokens(&text);
    words.retain(|token| !token.is("hp hps hit points each"));
    match leading(&words, None)? {
        (points, rest) if !points.is_empty() && rest.iter().all(|token| token.is(", ; .")) => Ok(points),
        _ => Err(BadHitPoints::Unreadable(typed.to_owned())),
    }
}

/// One foe that is already hurt. It prints as the doubt, since some books list two foes that way.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[error("Took its hit points as {left} left of {most}. For two foes, put a comma between the numbers.")]
pub struct Wounded {
    pub left: i64,
    pub most: i64,
}

/// `12/20`, `12 of 20` or `12 (20)`, typed by itself.
pub fn wounded(typed: &str) -> Option<Wounded> {
    let text = plain(typed);
    let words = tokens(&text);
    leading_wounded(words.trimmed(|token| token.is("hp"))).filter(|(_, rest)| rest.is_empty()).map(|it| it.0)
}

pub fn leading_wounded<'t, 'a>(tokens: &'t [Token<'a>]) -> Leading<'t, 'a, Wounded> {
    let at = 2 + usize::from(tokens.is(1, "out") || tokens.is(2, "max of"));
    let (left, most) = (tokens.number(0)?, limits::MAX_HIT_POINTS.check(tokens.number(at)?).ok()?);
    let is_pair = (tokens.is(at - 1, "/ of") || tokens.is(1, "(") && tokens.is(at + 1, ")"))
        && !(tokens.is(at + 1, "/ ,") && tokens.number(at + 2).is_some());
    (is_pair && (1..=most).contains(&left))
        .then_some((Wounded { left, most }, tokens.past(at + 1 + usize::from(tokens.is(1, "(")))))
}

/// Which number of `2x7` says how many.
#[derive(Clone, Copy, PartialEq)]
enum Times {
    First,
    Last,
    /// The first, unless it is the larger and other hit points come before it.
    Likelier,
}

type List<'t, 'a> = Result<(Vec<i64>, &'t [Token<'a>]), OutOfRange>;

/// The list that the tokens start with, and the rest. Books write both `2x7` and `7x2`, so the size of
/// the band decides.
pub fn leading<'t, 'a>(tokens: &'t [Token<'a>], band: Option<i64>) -> List<'t, 'a> {
    let mut readings = [Times::Last, Times::First].into_iter().filter_map(|order| list(tokens, order).ok());
    readings
        .find(|(points, _)| Some(points.len() as i64) == band)
        .map_or_else(|| list(tokens, Times::Likelier), Ok)
}

fn list<'t, 'a>(tokens: &'t [Token<'a>], order: Times) -> List<'t, 'a> {
    if let Some(points) = thousands(tokens) {
        return Ok((vec![limits::MAX_HIT_POINTS.check(points)?], tokens.past(3)));
    }
    let (mut list, mut rest) = (Vec::new(), tokens);
    loop {
        let gap =
            rest.iter().take_while(|token| token.is(", ; / & and hp") || token.is(BOXES) || token.is_break());
        let next = rest.past(gap.count());
        let is_last = order == Times::Last
            || (order == Times::Likelier && !list.is_empty() && next.number(0) > next.number(2));
        let Some((points, times, length)) = member(next, is_last) else { break };
        let after = next.past(length);
        // In `hp 5, 2 claws`, `hp 5, 90'` and `40 hp, 8 hp per head` the list has ended.
        let counts = after.has(0, |token| token.is_word() && !token.is("and each ea hp respectively"));
        if (counts || after.is(0, "' %") || after.is(1, "per")) && !list.is_empty() {
            break;
        }
        limits::BAND.check(list.len() as i64 + limits::BAND.check(times)?)?;
        list.extend(std::iter::repeat_n(limits::MAX_HIT_POINTS.check(points)?, times as usize));
        rest = after;
    }
    let filler = rest.iter().take_while(|token| token.is("each ea hp respectively") || token.is(BOXES));
    Ok((list, rest.past(filler.count())))
}

/// `1,200` is one number, but `95,110` is two foes of a size.
fn thousands(tokens: &[Token]) -> Option<i64> {
    let (high, low) = (tokens.number(0)?, tokens.number(2)?);
    let is_lone = !(tokens.is(3, ",") && tokens.number(4).is_some());
    (tokens.groups_thousands(1) && is_lone && (low < 100 || low > high * 4)).then_some(high * 1_000 + low)
}

/// Hit points, how many have them, and the tokens that say so.
fn member(tokens: &[Token], times_last: bool) -> Option<(i64, i64, usize)> {
    let first = tokens
        .number(0)
        .filter(|_| !(tokens.is(1, "- . +") && tokens.has(2, |next| next.glued && next.is_figures())))?;
    let repeated = match tokens.past(1) {
        [open, x, times, close, ..] if open.opens() && x.is("x") && close.closes() => {
            times.number().map(|times| (first, times, 5))
        }
        [x, times, ..] if x.is("x") && (times_last || (!x.glued && times.glued)) => {
            times.number().map(|times| (first, times, 3))
        }
        [x, points, ..] if x.is("x @") => points.number().map(|points| (points, first, 3)),
        _ => None,
    };
    repeated.or(Some((first, 1, 1)))
}
