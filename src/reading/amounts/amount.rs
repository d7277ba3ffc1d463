//! One amount: a number in figures or words, dice, or a range that stands for dice.

use winnow::Parser;
use winnow::ascii::{Caseless, alpha1, digit0, digit1, space0, space1};
use winnow::combinator::{alt, delimited, not, opt, preceded, repeat, separated_pair, terminated};
use winnow::error::EmptyError;
use winnow::token::{one_of, take_while};

use super::normal::normal_line;
use super::range::range_as_dice;
use crate::dice::{DiceError, Formula, NoScope};
use crate::limits::{Limit, OutOfRange};
use crate::refusal::Mistake;
use crate::text::quote;

const LENGTH: Limit = Limit::new("An amount's length", 0, 200);

const UNITS: &str = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen \
                     fifteen sixteen seventeen eighteen nineteen";
const TENS: &str = "twenty thirty forty fifty sixty seventy eighty ninety";

type Read<T> = Result<T, EmptyError>;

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
    if let Some((formula, "")) = leading_amount(&text) {
        return Ok(formula);
    }
    // As notation, a range that runs backwards would be a subtraction.
    let is_range = range_ends.parse(&text).is_ok();
    match Formula::parse(&text, &NoScope) {
        Ok(formula) if formula.label().is_none() && !is_range => Ok(formula),
        Err(error) if dice.parse_peek(&text).is_ok() => Err(error.into()),
        _ => Err(BadAmount::Unreadable(text)),
    }
}

/// The amount at the very start of normalised text, and all that follows it: `40gp` leaves `gp`.
/// Dice and ranges take a multiplier (`1d4x2` is doubled); a plain number takes none.
pub fn leading_amount(text: &str) -> Option<(Formula, &str)> {
    let times = preceded((space0, one_of(['x', 'X', '*']), space0), terminated(figures, not(sides)));
    let bracketed = delimited(('(', space0), rolled, (space0, ')'));
    let scaled = (alt((rolled, bracketed)), opt(times)).map(|(dice, times)| match times {
        Some(times) => format!("({dice})*{times}"),
        None => dice,
    });
    let (rest, notation) = alt((scaled, number.map(|number| number.to_string()))).parse_peek(text).ok()?;
    Some((Formula::parse(&notation, &NoScope).ok()?, rest))
}

/// The number, in figures or words, at the very start of normalised text, and all that follows it.
pub fn leading_number(text: &str) -> Option<(i64, &str)> {
    number.parse_peek(text).ok().map(|(rest, number)| (number, rest))
}

fn number(input: &mut &str) -> Read<i64> {
    alt((terminated(figures, not(sides)), in_words)).parse_next(input)
}

/// A comma is part of the number only before exactly three digits.
fn figures(input: &mut &str) -> Read<i64> {
    let thousands = repeat::<_, _, (), _, _>(1..=5, (',', digit1.verify(|digits: &str| digits.len() == 3)));
    let grouped = (take_while(1..=3, '0'..='9'), thousands).take();
    alt((grouped, digit1)).verify_map(|digits: &str| digits.replace(',', "").parse().ok()).parse_next(input)
}

/// Dice or a range, as notation.
fn rolled(input: &mut &str) -> Read<String> {
    let range = range_ends.verify_map(|(least, most)| range_as_dice(least, most));
    alt((dice.map(str::to_owned), range.map(|dice| dice.to_string()))).parse_next(input)
}

fn range_ends(input: &mut &str) -> Read<(i64, i64)> {
    let dash = alt(((space0, alt(("--", "-")), space0).void(), Caseless(" to ").void()));
    terminated(separated_pair(figures, dash, figures), not(sides)).parse_next(input)
}

fn dice<'a>(input: &mut &'a str) -> Read<&'a str> {
    let sign = || one_of(['+', '-']);
    let flat = || (digit1, not(alt((sides, '%'.void()))));
    // In `1d4 +1 arrows` the bonus is the arrows'.
    let leaning = (space1, sign(), flat(), not((space1, alpha1))).void();
    let added = alt(((sign(), space0, flat()).void(), (space1, sign(), space1, flat()).void(), leaning));
    (digit0, sides, opt(added)).take().parse_next(input)
}

fn sides(input: &mut &str) -> Read<()> {
    (one_of(['d', 'D']), alt((digit1, "%"))).void().parse_next(input)
}

/// `four`, `twenty-five`, `two hundred and ten`, `a pair of`, `half a dozen`.
fn in_words(input: &mut &str) -> Read<i64> {
    let half_dozen = (word("half"), gap, opt((word("a"), gap)), word("dozen")).value(6);
    let pair = (alt((word("pair"), word("couple"), word("brace"))), gap, word("of")).value(2);
    let score = (word("score"), gap, word("of")).value(20);
    let dozens = (opt(terminated(below_hundred, gap)), word("dozen"), opt((gap, word("of"))))
        .map(|(dozens, ..)| dozens.unwrap_or(1) * 12);
    let counted = alt((half_dozen, pair, score, dozens, scaled(below_thousand, "thousand", 1_000)));
    preceded(opt((word("a"), gap)), counted).parse_next(input)
}

/// A number such as `two hundred and ten`, or only one of its smaller parts.
fn scaled<'a>(
    smaller: impl Parser<&'a str, i64, EmptyError> + Copy,
    name: &'static str,
    scale: i64,
) -> impl Parser<&'a str, i64, EmptyError> {
    let rest = preceded((gap, opt((word("and"), gap))), smaller);
    let whole = (opt(terminated(smaller, gap)), word(name), opt(rest));
    alt((whole.map(move |(times, (), rest)| times.unwrap_or(1) * scale + rest.unwrap_or(0)), smaller))
}

fn below_thousand(input: &mut &str) -> Read<i64> {
    scaled(below_hundred, "hundred", 100).parse_next(input)
}

fn below_hundred(input: &mut &str) -> Read<i64> {
    let among = |words: &'static str| {
        letters.verify_map(move |typed| {
            words.split(' ').zip(0..).find(|(word, _)| word.eq_ignore_ascii_case(typed)).map(|(_, at)| at)
        })
    };
    let unit = preceded(gap, among(UNITS).verify(|unit| (1..10).contains(unit)));
    let tens = (among(TENS), opt(unit)).map(|(tens, unit)| (tens + 2) * 10 + unit.unwrap_or(0));
    alt((tens, among(UNITS))).parse_next(input)
}

fn word<'a>(expected: &'static str) -> impl Parser<&'a str, (), EmptyError> {
    letters.verify(move |typed: &str| typed.eq_ignore_ascii_case(expected)).void()
}

fn letters<'a>(input: &mut &'a str) -> Read<&'a str> {
    take_while(1.., char::is_alphabetic).parse_next(input)
}

fn gap(input: &mut &str) -> Read<()> {
    one_of([' ', '-']).void().parse_next(input)
}
