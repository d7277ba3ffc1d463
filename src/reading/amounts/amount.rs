//! One amount: a number in figures or words, dice, or a range that stands for dice.

use super::range::range_as_dice;
use crate::reading::prelude::*;

const LENGTH: Limit = Limit::new("An amount's length", 0, 200);

const UNITS: &str = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen \
                     fifteen sixteen seventeen eighteen nineteen";
const TENS: &str = "twenty thirty forty fifty sixty seventy eighty ninety";

#[derive(Debug, thiserror::Error)]
pub enum BadAmount {
    #[error(transparent)]
    Length(#[from] OutOfRange),
    #[error("{} is not an amount. Give a number, dice or a range: `12`, `2d4`, `3d6x10` or `2-8`.", quote(.0))]
    Unreadable(String),
    #[error(transparent)]
    Dice(#[from] DiceError),
}

impl Mistake for BadAmount {}

/// The whole text as one amount. Any dice notation will do, but no label.
pub fn amount(typed: &str) -> Result<Formula, BadAmount> {
    LENGTH.check(typed.chars().count())?;
    let text = normal_line(typed);
    let words = tokens(&text);
    if let Some((formula, [])) = amount_in(&words) {
        return Ok(formula);
    }
    // As notation, a range that runs backwards would be a subtraction.
    let is_range = matches!(range_ends(&words), Some((_, [])));
    match Formula::parse(&text, &NoScope) {
        Ok(formula) if formula.label().is_none() && !is_range => Ok(formula),
        Err(error) if words.has(0, Token::is_dice) => Err(error.into()),
        _ => Err(BadAmount::Unreadable(text)),
    }
}

/// The amount at the start of normalised text, and all that follows it: `40gp` leaves `gp`.
pub fn leading_amount(text: &str) -> Option<(Formula, &str)> {
    let words = tokens(text);
    amount_in(&words).map(|(amount, rest)| (amount, &text[words[words.len() - rest.len() - 1].end()..]))
}

/// The number, in figures or words, at the start of normalised text, and all that follows it.
pub fn leading_number(text: &str) -> Option<(i64, &str)> {
    let words = tokens(text);
    number_in(&words).map(|(number, rest)| (number, &text[words[words.len() - rest.len() - 1].end()..]))
}

/// Dice and ranges take a multiplier (`1d4x2` is doubled); a plain number takes none.
pub fn amount_in<'t, 'a>(tokens: &'t [Token<'a>]) -> Leading<'t, 'a, Formula> {
    let bracketed = || {
        let (dice, rest) = rolled(tokens.past(1)).filter(|_| tokens.is(0, "("))?;
        rest.is(0, ")").then(|| (dice, rest.past(1)))
    };
    let (notation, rest) = match rolled(tokens).or_else(bracketed) {
        Some((dice, rest)) => match figures(rest.past(1)).filter(|_| rest.is(0, "x *")) {
            Some((times, rest)) => (format!("({dice})*{times}"), rest),
            None => (dice, rest),
        },
        None => number_in(tokens).map(|(number, rest)| (number.to_string(), rest))?,
    };
    Some((Formula::parse(&notation, &NoScope).ok()?, rest))
}

pub fn number_in<'t, 'a>(tokens: &'t [Token<'a>]) -> Leading<'t, 'a, i64> {
    figures(tokens).or_else(|| in_words(tokens.skip("a")))
}

fn figures<'t, 'a>(tokens: &'t [Token<'a>]) -> Leading<'t, 'a, i64> {
    let is_short = tokens.first().filter(|first| first.number().is_some())?.text.len() <= 3;
    let groups = (0..5).take_while(|group| is_short && tokens.groups_thousands(2 * group + 1)).count();
    let (own, rest) = tokens.split_at(2 * groups + 1);
    Some((own.written().replace(',', "").parse().ok()?, rest))
}

/// Dice or a range, as notation.
fn rolled<'t, 'a>(tokens: &'t [Token<'a>]) -> Leading<'t, 'a, String> {
    if let Some(((least, most), rest)) = range_ends(tokens) {
        return Some((range_as_dice(least, most)?.to_string(), rest));
    }
    // In `1d4 +1 arrows` the bonus belongs to the arrows.
    let is_a_bonus =
        !tokens.is_glued(1) && tokens.is_glued(2) && tokens.has(3, |it| it.is_word() && !it.glued);
    let adds = tokens.is(1, "+ -") && tokens.number(2).is_some() && !tokens.is(3, "%") && !is_a_bonus;
    let length = if adds { 3 } else { 1 };
    tokens.has(0, Token::is_dice).then(|| (tokens[..length].written(), tokens.past(length)))
}

fn range_ends<'t, 'a>(tokens: &'t [Token<'a>]) -> Leading<'t, 'a, (i64, i64)> {
    let (least, rest) = figures(tokens).filter(|(_, rest)| rest.is(0, "- to"))?;
    figures(rest.past(1).skip("-")).map(|(most, rest)| ((least, most), rest))
}

/// `four`, `twenty-five`, `two hundred and ten`, `pair of`, `half a dozen`.
fn in_words<'t, 'a>(tokens: &'t [Token<'a>]) -> Leading<'t, 'a, i64> {
    let (mut sum, mut found) = (0_i64, None);
    for (at, token) in tokens.iter().enumerate().take_while(|(_, token)| token.is_word()) {
        let rest = tokens.past(at + 1);
        match &*token.text.to_ascii_lowercase() {
            "pair" | "couple" | "brace" if at == 0 && rest.is(0, "of") => return Some((2, rest.past(1))),
            "score" if at == 0 && rest.is(0, "of") => return Some((20, rest.past(1))),
            "half" if at == 0 && rest.skip("a").is(0, "dozen") => return Some((6, rest.skip("a").past(1))),
            "half-dozen" if at == 0 => return Some((6, rest)),
            "dozen" if sum < 100 => return Some((sum.max(1) * 12, rest.skip("of"))),
            "and" if sum >= 100 && sum % 100 == 0 && !rest.is(0, "and") => continue,
            words => sum = words.split('-').try_fold(sum, with_number_word).unwrap_or(-1),
        }
        if sum < 0 {
            break;
        }
        found = Some((sum, rest));
    }
    found
}

/// A number with one more word after it, if English allows that word there.
fn with_number_word(sum: i64, word: &str) -> Option<i64> {
    let index =
        |list: &str| list.split(' ').zip(0..).find(|(known, _)| *known == word).map(|(_, index)| index);
    match (word, index(UNITS).or(index(TENS).map(|tens| (tens + 2) * 10))) {
        ("thousand", _) => (sum < 1_000).then(|| sum.max(1) * 1_000),
        ("hundred", _) => (sum % 1_000 < 100).then(|| sum - sum % 1_000 + (sum % 1_000).max(1) * 100),
        (_, Some(1..10)) if sum % 100 >= 20 && sum % 10 == 0 => index(UNITS).map(|unit| sum + unit),
        (_, added) => {
            added.filter(|added| sum % 100 == 0 && (*added > 0 || sum == 0)).map(|added| sum + added)
        }
    }
}
