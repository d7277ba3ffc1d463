//! Finds where an attack's damage ends and the words about it begin.

use super::words::{is_effect, is_unit};
use crate::reading::amounts::range_as_dice;
use crate::reading::prelude::*;

/// `1d4 x2` is two attacks, and `1d6x10` is one.
pub const LEAST_MULTIPLIER: i64 = 10;
/// In a sum that is found among words. It keeps the search in proportion to the text.
const MOST_TERMS: usize = 8;

/// The damage that the tokens start with, and the rest.
pub fn leading<'t, 'a>(tokens: &'t [Token<'a>]) -> Leading<'t, 'a, Formula> {
    if let Some((outer, rest)) = tokens.bracket().filter(|_| tokens.is(0, "[") && tokens.is(1, "[")) {
        let (inner, _) = outer.bracket().filter(|(_, after)| after.is_empty())?;
        return Some((whole(inner.past(if inner.is(0, "/") { 2 } else { 0 }))?, rest));
    }
    let (mut notation, mut rest) = term(tokens).filter(|(_, rest)| !measures(rest))?;
    // `1/round` is how often, and `1d6/round` how much.
    if tokens.len() == rest.len() + 1
        && !tokens[0].is_dice()
        && rest.is(0, "/ per")
        && rest.is(1, "round rd day turn")
    {
        return None;
    }
    for _ in 0..MOST_TERMS {
        // A note inside a sum, as in `1d6[fire]+2`.
        let noted = rest.bracket().filter(|_| rest.is(0, "[") && rest[0].glued);
        let next = noted.map_or(rest, |(_, after)| after);
        let scales = |times| next.is(0, "*") || (next.is(0, "x") && times >= LEAST_MULTIPLIER);
        if let Some(times) = next.number(1).filter(|times| scales(*times)) {
            notation += &format!("*{times}");
            rest = next.past(2);
        } else if let Some((added, after)) = term(next.past(1)).filter(|(_, after)| adds(next, after)) {
            notation += &format!("{}{added}", next[0].text);
            rest = after;
        } else if is_bracketed_bonus(&tokens[..tokens.len() - next.len()], next) {
            notation += &next[1..3].written();
            rest = next.past(next.iter().take_while(|token| !token.closes()).count() + 1);
        } else {
            return Some((Formula::parse(&notation, &NoScope).ok()?, rest));
        }
    }
    None
}

/// Whether dice are followed by a bonus in brackets, as in `1d4 (+1)`. `(+1 to hit)` is no such bonus.
pub fn is_bracketed_bonus(before: &[Token], after: &[Token]) -> bool {
    let is_dice = before.last().is_some_and(Token::is_dice)
        || starts_with_range(before.past(before.len().saturating_sub(3)));
    is_dice
        && after.is(0, "(")
        && after.is(1, "+ -")
        && after.number(2).is_some()
        && after.is(3 + after.past(3).run("for from str strength bonus damage dmg"), ")")
}

/// All of the tokens as dice notation, with nothing left over as a label.
pub fn whole(tokens: &[Token]) -> Option<Formula> {
    // A slash separates attacks, so it never divides.
    let formula =
        Formula::parse(&tokens.written(), &NoScope).ok().filter(|it| !it.to_string().contains('/'))?;
    (formula.label().is_none() && !tokens.has_any("[")).then_some(formula)
}

pub fn starts_with_range(tokens: &[Token]) -> bool {
    tokens.is(1, "- to") && tokens.number(0).zip(tokens.number(2)).is_some_and(|(least, most)| least < most)
}

/// Dice, a range or a number, as notation.
fn term<'t, 'a>(tokens: &'t [Token<'a>]) -> Leading<'t, 'a, String> {
    let first = tokens.first().filter(|first| first.is_figures())?;
    if starts_with_range(tokens) {
        return Some((range_as_dice(first.number()?, tokens.number(2)?)?.to_string(), tokens.past(3)));
    }
    let is_modifier =
        |token: &&Token| token.glued && (token.is_word() || token.is_figures() || token.is("! < > ="));
    let length = 1 + tokens[1..].iter().take(8).take_while(is_modifier).count();
    if first.is_dice() && length > 1 && !tokens.is(1, "x") && whole(&tokens[..length]).is_some() {
        return Some((tokens[..length].written(), tokens.past(length)));
    }
    Some((first.text.to_owned(), tokens.past(1)))
}

/// Whether what follows a number makes it a time, a distance, a chance or a score.
fn measures(after: &[Token]) -> bool {
    let of = usize::from(after.is(0, "point points pt pts"));
    let unit = of + usize::from(after.is(of, "of"));
    after.has(unit, is_unit) || (after.is(0, "in") && after.number(1).is_some())
}

/// Whether a term after a sign is more damage. In `1d6 + 1 point of Wisdom` it is not.
fn adds(signed: &[Token], after: &[Token]) -> bool {
    let recurs = after.is(0, "/ per") && after.has(1, is_unit);
    let is_rider = measures(after) || after.is(0, "vs to if when") || after.has(0, is_effect);
    let is_tight =
        signed.is_glued(0) && signed.is_glued(1) && !(after.is(0, "point pt level") && measures(after));
    signed.is(0, "+ -") && !recurs && !after.is(0, "%") && (is_tight || !is_rider)
}
