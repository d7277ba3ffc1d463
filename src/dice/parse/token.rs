//! The smallest pieces of notation, as parsers over folded text.

use unicode_normalization::char::is_combining_mark;
use winnow::Parser;
use winnow::ascii::{digit0, digit1, space0, space1};
use winnow::combinator::{alt, delimited, not, opt, peek, repeat, separated_pair, terminated};
use winnow::error::EmptyError;
use winnow::token::{one_of, take_while};

use crate::dice::expr::{Comparison, Keep};

type Token<T> = Result<T, EmptyError>;

/// Characters in a note such as `[fire]`.
const NOTE: usize = 40;

pub fn starts<'a, T>(text: &'a str, mut token: impl Parser<&'a str, T, EmptyError>) -> bool {
    token.parse_peek(text).is_ok()
}

pub fn is_word_character(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || (!c.is_ascii() && is_combining_mark(c))
}

pub fn word_end(input: &mut &str) -> Token<()> {
    not(one_of(is_word_character)).parse_next(input)
}

/// A word that may be a name, or names with minus signs between them.
pub fn word<'a>(input: &mut &'a str) -> Token<&'a str> {
    (one_of(char::is_alphabetic), take_while(0.., |c| is_word_character(c) || c == '-'))
        .take()
        .parse_next(input)
}

/// `/r`, `!roll` and the like. Commands for secret rolls are not here: they must not be rolled in public.
pub fn command(input: &mut &str) -> Token<()> {
    alt((
        (one_of(['/', '!', '.']), alt(("roll", "r")), alt((space1, peek(digit1)))).void(),
        (alt(("roll", "r")), space1).void(),
        "dice:".void(),
    ))
    .parse_next(input)
}

/// Digits with commas between the thousands.
pub fn grouped_digits<'a>(input: &mut &'a str) -> Token<&'a str> {
    let thousands = repeat::<_, _, (), _, _>(1.., (',', digit1.verify(|digits: &str| digits.len() == 3)));
    (one_of('1'..='9'), take_while(0..=2, '0'..='9'), thousands).take().parse_next(input)
}

/// The start of dice, with or without a count.
pub fn dice(input: &mut &str) -> Token<()> {
    (digit0, 'd', alt((digit1.void(), '%'.void(), ('f', word_end).void()))).void().parse_next(input)
}

pub fn comparison(input: &mut &str) -> Token<Comparison> {
    alt((
        alt((">=", "=>", "≥", "> =")).value(Comparison::AtLeast),
        alt(("<=", "=<", "≤", "< =")).value(Comparison::AtMost),
        alt(("==", "=")).value(Comparison::Equal),
        '>'.value(Comparison::Greater),
        (not(mention), '<').value(Comparison::Less),
    ))
    .parse_next(input)
}

/// The start of a Discord mention or custom emoji.
pub fn mention(input: &mut &str) -> Token<()> {
    ('<', alt(("@", "#", ":", "a:"))).void().parse_next(input)
}

/// The two numbers of `2:6`, `2-in-6` or `2 in 6`.
pub fn chance<'a>(input: &mut &'a str) -> Token<(&'a str, &'a str)> {
    let gap = || take_while(0.., [' ', '-']);
    let between = alt(((space0, ':', space0).void(), (gap(), "in", gap()).void()));
    separated_pair(digit1, between, digit1).parse_next(input)
}

pub fn advantage(input: &mut &str) -> Token<Keep> {
    let either = alt((
        alt(("advantage", "adv")).value(Keep::Highest(1)),
        alt(("disadvantage", "disadv", "dis")).value(Keep::Lowest(1)),
    ));
    terminated(either, word_end).parse_next(input)
}

/// The words of `[fire]`. Only characters that are never markup may be in them.
pub fn note<'a>(input: &mut &'a str) -> Token<&'a str> {
    let plain = |c: char| c != '_' && (is_word_character(c) || " -'’,.".contains(c));
    let words = (one_of(char::is_alphabetic), take_while(0..NOTE, plain)).take();
    delimited((space0, '[', space0), words, (']', not('('))).map(str::trim_end).parse_next(input)
}

/// The letters of a modifier.
#[derive(Clone, Copy)]
pub enum Modifier {
    Keep(fn(u32) -> Keep),
    /// A bare `d`, which needs its number.
    Drop,
    Reroll {
        once: bool,
    },
    /// `r`, which rerolls once in some bots and until clear in others.
    VagueReroll,
    Bang {
        compound: bool,
    },
    /// `e` and `ce`.
    Explode {
        compound: bool,
    },
    /// `ie`, whose number is the lowest face that explodes.
    ExplodeFrom,
    /// `x`, when it does not multiply.
    Cross,
    AtLeast,
    AtMost,
    /// `t`, whose number is the lowest success.
    Target,
    /// `cs`, whose number is the only success.
    CountSuccesses,
}

pub fn modifier(input: &mut &str) -> Token<Modifier> {
    let keep = alt((
        "kl".value(Modifier::Keep(Keep::Lowest)),
        alt(("kh", "k")).value(Modifier::Keep(Keep::Highest)),
        alt(("dh", "ph")).value(Modifier::Keep(Keep::DropHighest)),
        alt(("dl", "pl")).value(Modifier::Keep(Keep::DropLowest)),
        'd'.value(Modifier::Drop),
    ));
    let reroll = alt((
        "ro".value(Modifier::Reroll { once: true }),
        "rr".value(Modifier::Reroll { once: false }),
        alt(("r", "ir")).value(Modifier::VagueReroll),
    ));
    let explode = alt((
        "!!".value(Modifier::Bang { compound: true }),
        '!'.value(Modifier::Bang { compound: false }),
        "ce".value(Modifier::Explode { compound: true }),
        'e'.value(Modifier::Explode { compound: false }),
        "ie".value(Modifier::ExplodeFrom),
        'x'.value(Modifier::Cross),
    ));
    let other = alt((
        alt(("min", "mi")).value(Modifier::AtLeast),
        alt(("max", "ma")).value(Modifier::AtMost),
        't'.value(Modifier::Target),
        "cs".value(Modifier::CountSuccesses),
    ));
    alt((keep, reroll, explode, other)).parse_next(input)
}

/// A modifier's number, with any comparison before it.
pub fn condition<'a>(input: &mut &'a str) -> Token<(Option<Comparison>, &'a str)> {
    (opt(comparison), digit1).parse_next(input)
}

/// The start of a word that is plainly a modifier, even after a space: `k3` but not `kidneys`.
pub fn modifier_word(input: &mut &str) -> Token<()> {
    alt((
        (not(one_of(['!', 'x'])), modifier, condition).void(),
        (alt(("kh", "kl", "dh", "dl", "ie")), word_end).void(),
    ))
    .parse_next(input)
}

/// Two numbers with only a dash between them, other than those of `1-2 in 6`.
pub fn range(input: &mut &str) -> Token<(u32, u32)> {
    let in_a_chance = (take_while(0.., [' ', '-']), "in", word_end);
    (digit1.parse_to(), '-', digit1.parse_to(), not(in_a_chance))
        .map(|(low, _, high, ())| (low, high))
        .parse_next(input)
}
