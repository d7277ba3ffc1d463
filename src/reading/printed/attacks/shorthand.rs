//! Figures in a stat line's attacks that are neither a count nor damage, but look like them.

use super::attack::AttackDoubt;
use super::damage::is_bracketed_bonus;
use super::words::is_plural_weapon;
use crate::reading::prelude::*;

/// How many numbers with slashes between them the tokens start with, and their length. `before` and
/// `after` are marks that each number may have.
fn slashed(tokens: &[Token], before: &str, after: &str) -> (usize, usize) {
    let (mut count, mut length) = (0, 0);
    while count < 9 && (count == 0 || tokens.is(length, "/")) {
        let start = length + usize::from(count > 0);
        let at = start + usize::from(tokens.is(start, before));
        if tokens.number(at).is_none() {
            break;
        }
        (count, length) = (count + 1, at + 1 + usize::from(tokens.is(at + 1, after)));
    }
    (count, length)
}

/// How many attacks a leading `+4/+4` gives a bonus to, and the rest.
pub fn bonuses<'t, 'a>(tokens: &'t [Token<'a>]) -> Leading<'t, 'a, i64> {
    let (count, length) = slashed(tokens, "+", "");
    (count > 1 && tokens.is(0, "+") && tokens.is(3, "+")).then(|| (count as i64, tokens.past(length)))
}

/// What follows a leading `(+3)`, or the `8+:` that some games roll to hit.
fn past_to_hit<'t, 'a>(tokens: &'t [Token<'a>]) -> Option<&'t [Token<'a>]> {
    if tokens.number(0).is_some() && tokens.is(1, "+") && tokens.is(2, ":") {
        return Some(tokens.past(3));
    }
    let (inner, rest) = tokens.bracket()?;
    (inner.len() == 2 && inner.is(0, "+") && inner.number(1).is_some()).then_some(rest)
}

/// Without quotation marks, figures to hit, or a missile's ranges: `range 60'` or `50/100/150'`.
pub fn without_extras<'a>(mut rest: &[Token<'a>]) -> Vec<Token<'a>> {
    const FEET: &str = "' \" ft feet yards";
    let mut kept = Vec::new();
    while let Some(first) = rest.first() {
        let label = if first.is("range rng reach") { 1 + usize::from(rest.is(1, ":")) } else { 0 };
        let (count, length) = slashed(rest.past(label), "", FEET);
        if (label > 0 && count > 0) || (count == 3 && rest.is(length - 1, FEET)) {
            rest = rest.past(label + length);
        } else if let Some(after) = past_to_hit(rest).filter(|_| !is_bracketed_bonus(&kept, rest)) {
            rest = after;
        } else {
            kept.push(*first);
            rest = rest.past(1);
        }
    }
    // After a number, the mark is for inches.
    if (0..kept.len()).any(|at| kept.is(at, "\"") && (at == 0 || kept.number(at - 1).is_none())) {
        kept.retain(|token| !token.is("\""));
    }
    kept
}

/// Makes an effect of the second dice in `1d8 + 2d8`, for attacks like `bite + hug`.
pub fn added_dice_as_effect(damage: &mut [Token]) {
    for at in 1..damage.len() {
        if damage.is(at, "+") && damage.has(at + 1, Token::is_dice) {
            damage[at] = Token { kind: Kind::Word, text: "plus", glued: false, ..damage[at] };
        }
    }
}

/// With a plain count for a leading `3/2`, `up to 4` or `1d4 bites (1d6)`, or a bonus to each as in `+3/+3`.
pub fn with_count<'a>(tokens: &[Token<'a>], doubts: &mut Vec<AttackDoubt>) -> Vec<Token<'a>> {
    if tokens.is(0, "up") && tokens.is(1, "to") {
        doubts.extend(tokens.number(2).map(AttackDoubt::Count));
        return tokens[2..].to_vec();
    }
    let is_rolled = tokens.has(0, Token::is_dice)
        && tokens.has(1, is_plural_weapon)
        && tokens.is(2, "(")
        && tokens.has(3, Token::is_dice);
    let (figures, length) = if is_rolled { (1, 1) } else { slashed(tokens, "+ -", "") };
    let rest = tokens.past(length);
    let count = match (figures, tokens.number(0).zip(tokens.number(2))) {
        _ if is_rolled => {
            doubts.push(AttackDoubt::Count(1));
            1
        }
        (2, Some((made, rounds))) if rest.is_empty() || rest[0].opens() => {
            let count = made.checked_div(rounds).unwrap_or(1).max(1);
            doubts.extend((rounds != 1).then_some(AttackDoubt::Count(count)));
            count
        }
        (2.., None) if !rest.has_any("/ ,") => figures as i64,
        _ => return tokens.to_vec(),
    };
    let count = Token { kind: Kind::Number(count), text: "", ..tokens[0] };
    [&[count, Token { kind: Kind::Word, text: "x", ..count }], rest].concat()
}
