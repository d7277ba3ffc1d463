//! Refusals, worded for the player who typed the roll.

use std::fmt;

use super::limits::{MAX_MACRO_DEPTH, MAX_MACRO_NAME, MAX_NUMBER};
use super::print::as_typed;
use crate::markdown::clip;
use crate::refusal::Mistake;

/// Characters quoted on each side of the place.
const CONTEXT: usize = 30;

/// Why a roll was refused. It prints as a complete message in Discord's markdown.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{problem}{place}")]
pub struct DiceError {
    problem: Box<Problem>,
    place: String,
}

impl Mistake for DiceError {}

impl DiceError {
    /// Points at a byte offset of the text.
    pub(super) fn at(problem: Problem, text: &str, offset: usize) -> Self {
        let (before, after) = text.split_at(offset);
        let start = before.char_indices().rev().nth(CONTEXT).map_or(0, |(index, _)| index);
        let cut = if start > 0 { "…" } else { "" };
        let quoted = as_typed(&format!("{cut}{}▸{}", &before[start..], clip(after, CONTEXT)));
        Self { problem: Box::new(problem), place: format!("\nHere: {quoted}") }
    }

    /// Names the innermost macro that the place is in.
    pub(super) fn in_macro(mut self, name: &str) -> Self {
        if let Some(quoted) = self.place.strip_prefix("\nHere: ") {
            self.place = format!("\nIn the macro {}: {quoted}", Quoted::new(name));
        }
        self
    }
}

impl From<Problem> for DiceError {
    fn from(problem: Problem) -> Self {
        Self { problem: Box::new(problem), place: String::new() }
    }
}

/// A player's words, made safe for a message.
#[derive(Clone, Debug, PartialEq)]
pub struct Quoted(String);

impl Quoted {
    pub fn new(text: &str) -> Self {
        Self(as_typed(&clip(text, CONTEXT + 10)))
    }
}

impl fmt::Display for Quoted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "“{}”", self.0)
    }
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Problem {
    #[error("There is nothing to roll. Try `1d20+5` or `4d6kh3`.")]
    Empty,
    #[error("A number or dice should come here, as in `1d20+5`.")]
    MissingTerm,
    #[error(
        "{0} is not dice, a sheet value or a macro. Dice come first, as in `1d20+5`; \
         to use words as a label, put `#` before them."
    )]
    UnknownWord(Quoted),
    #[error("`{0}` comes from a character sheet, and you have no character here. Type the number instead.")]
    NeedsCharacter(&'static str),
    #[error("`{0}` gives the modifier, not the score. To roll under the score, type it: `1d20<=13`.")]
    ModifierAsTarget(&'static str),
    #[error("A closing {} is missing.", Quoted::new(.0))]
    Unclosed(&'static str),
    #[error("Say how many sides the dice have, as in `3d6`, `d%` or `4dF`.")]
    MissingSides,
    #[error("A die needs at least one side. For percentile dice, type `d100` or `d%`.")]
    NoSides,
    #[error("Roll at least one die, at least once, as in `1d6` or `2#1d6`.")]
    NoDice,
    #[error("This must be a fixed number, not dice. Roll it first, then type the result.")]
    NotFixed,
    #[error("Only whole numbers can be used. For one and a half times, type `*3/2`.")]
    Decimal,
    #[error("The divisor can be zero. Divide by something that is always above zero, as in `1d6/2`.")]
    ZeroDivisor,
    #[error("{0} is too large a number: the most allowed is {most}.", most = grouped(MAX_NUMBER))]
    HugeNumber(Quoted),
    #[error(
        "That could reach {}, and the most allowed is ±{}. Use smaller numbers.",
        grouped(*.0), grouped(MAX_NUMBER)
    )]
    Overflow(i128),
    #[error("Too many {what}: {}, and the most allowed is {}.", grouped(*.actual), grouped(*.allowed))]
    TooMany { what: &'static str, actual: u64, allowed: u64 },

    #[error("That would explode for ever. Leave some faces that stop it, as in `1d6!`.")]
    EndlessExplosion,
    #[error(
        "That explodes on {actual:.1}% of throws, and the most allowed is {allowed}%. Explode on fewer faces."
    )]
    ExplodesTooOften { actual: f64, allowed: f64 },
    #[error("That would reroll every face. Leave some that stand, as in `1d6rr<3`.")]
    EndlessReroll,
    #[error("No face of a d{0} meets that. `<` and `>` leave the number out; `<=` and `>=` take it in.")]
    NoSuchFace(u32),
    #[error(
        "That keeps or drops {asked} of {pool}. Keep from 1 to all, or drop fewer than all, as in `4d6kh3`. \
         To add another die, put `+` before it."
    )]
    BadKeep { asked: i64, pool: usize },
    #[error(
        "A list needs two or more rolls and a choice among them, as in `{{1d8,1d4}}kh1`. For single dice, \
         type `4d6kh3`."
    )]
    BadGroup,
    #[error(
        "Use each modifier once, in this order: reroll, explode or `mi`/`ma`, keep or drop, count. For \
         example `4d6ro<3kh3`."
    )]
    ModifierOrder,
    #[error("Fudge dice can only be kept or dropped, as in `5dFkh4`.")]
    FudgeModifier,
    #[error(
        "`mi` and `ma` need a face of the die, the lower one first, and dice that do not explode: `4d6mi2`."
    )]
    BadClamp,
    #[error("This modifier needs a number, as in `4d6ro1`, `4d6d1` or `6d10t7`.")]
    MissingNumber,
    #[error("This can be read in more than one way. {0}")]
    Ambiguous(&'static str),
    #[error(
        "I can't read this as part of the roll. Dice take `kh`, `kl`, `dh`, `dl`, `ro`, `rr`, `!`, `!!`, \
         `mi`, `ma` and `t`; a label needs a space before it."
    )]
    Unreadable,
    #[error(
        "That looks like another bot's modifier, which would change nothing here. Dice take `kh`, `kl`, `dh`, \
         `dl`, `ro`, `rr`, `!`, `!!`, `mi`, `ma` and `t`, as in `3d10t<=6` or `2d10ro>=5`, and a d20 takes `adv`. \
         To keep it as a label, put `#` before the label."
    )]
    ForeignModifier,
    #[error(
        "Something is missing between two parts. Join them with `+` or `*`, separate rolls with `;`, \
         or start a label with `#`."
    )]
    MissingOperator,
    #[error(
        "This looks like part of the roll, but it would only be a label. Put the whole roll first, as in \
         `1d20+5 attack`, or words in brackets, as in `2d6[fire]+1d4[cold]`. To keep it as a label, put \
         `#` before the label."
    )]
    NotationInLabel,
    #[error(
        "Use notation for that: `+`, `-`, `*`, `4d6dl1` (drop lowest), `4d6ro1` (reroll), `1d6!` \
         (explode), `max(1,1d6-1)`, `(level)d6`. Or start a label with `#`."
    )]
    NotationInWords,
    #[error("To explode dice, put `!` straight after them: `3d6!`. After a space, it starts a label.")]
    DetachedBang,
    #[error(
        "`adv` and `dis` go straight after a roll with one plain d20, as in `1d20+5 adv`. Otherwise type \
         `2d20kh1` or `2d20kl1`."
    )]
    Advantage,
    #[error("Say which way the test goes, as in `1d20>=14` or `1d20<=14`.")]
    VagueTest,
    #[error(
        "Write a chance as `2:6` or `2-in-6`, on its own, with the first number no larger than the second."
    )]
    BadChance,
    #[error("There are no dice here. To add a bonus to a d20, type `1d20+5`.")]
    OnlyBonus,
    #[error(
        "That looks like a range. Type its dice, such as `{0}`; or to subtract, put spaces around the `-`."
    )]
    Range(String),

    #[error(
        "The macro {0} has repeats, a test or several rolls, so it cannot be part of another roll. Roll it \
         on its own."
    )]
    MacroNotPlain(Quoted),
    #[error(
        "The macro {0} uses itself, or macros more than {MAX_MACRO_DEPTH} deep. Save it again with the \
         dice written out."
    )]
    MacroLoop(Quoted),
    #[error(
        "A macro's name is one word of up to {MAX_MACRO_NAME} letters, digits, `_` and `-` that starts \
         with a letter, such as `sneak-attack`."
    )]
    BadMacroName,
    #[error(
        "{0} could be read as dice notation or a sheet value. Choose another name, such as `sneak` or `bow2`."
    )]
    ReservedName(Quoted),

    #[error("This takes one amount, such as `2d6+1`. Leave out repeats, tests and `;`.")]
    NotAnAmount,
    #[error("Odds are for one roll at a time. Leave out `;` and what follows it.")]
    SeveralRolls,
    #[error(
        "Those odds are too costly to work out exactly: at least {} {what}, and the most allowed is {}. \
         Try fewer or smaller dice.",
        grouped(*.actual), grouped(*.allowed)
    )]
    TooCostly { what: &'static str, actual: u64, allowed: u64 },
    #[error(
        "I can't work out odds for keeping dice that explode on a middle face. Explode on the highest or \
         lowest faces."
    )]
    MiddleExplosion,
}

impl Mistake for Problem {}

impl Problem {
    pub fn limit(what: &'static str, actual: u64, allowed: impl Into<u64>) -> Result<(), Self> {
        let allowed = allowed.into();
        if actual > allowed { Err(Self::TooMany { what, actual, allowed }) } else { Ok(()) }
    }
}

/// A number with commas between its thousands.
fn grouped(number: impl Into<i128>) -> String {
    let number = number.into();
    let mut text = number.to_string();
    let first_digit = usize::from(number < 0);
    for index in (first_digit + 1..text.len().saturating_sub(2)).rev().step_by(3) {
        text.insert(index, ',');
    }
    text
}
