//! Reads notation. Anything that could be meant in two ways is refused, never guessed at.

mod arithmetic;
mod label;
mod modifiers;
mod names;
mod roll;
mod text;
mod token;

pub use names::check_macro_name;
use winnow::Parser;
use winnow::error::EmptyError;

use self::text::Text;
use super::error::Problem;
use super::expr::Roll;
use super::limits::{MAX_LENGTH, MAX_NESTING, MAX_TERMS};
use super::{DiceError, Scope, bounds, print};

type Parsed<T> = Result<T, DiceError>;

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Line,
    /// A number with a label, such as `5 fire`, is a fine amount but a mistyped roll.
    Amount,
}

/// The rolls of a line, checked against every limit.
pub fn rolls(typed: &str, scope: &dyn Scope, purpose: Purpose) -> Parsed<Vec<Roll>> {
    Problem::limit("characters", typed.chars().count() as u64, MAX_LENGTH as u64)?;
    let mut used = Used::default();
    let rolls = read(typed, scope, purpose, &mut used)?;
    bounds::check(&rolls)?;
    // What is printed and stored must be short enough to be read again. Nothing grows tenfold.
    if (typed.len() + used.expansion) * 10 > MAX_LENGTH {
        Problem::limit("characters once written out", print::length(&rolls) as u64, MAX_LENGTH as u64)?;
    }
    Ok(rolls)
}

fn read(typed: &str, scope: &dyn Scope, purpose: Purpose, used: &mut Used) -> Parsed<Vec<Roll>> {
    let text = Text::new(typed);
    let mut rolls = Vec::new();
    for part in text::unwrap(text.folded()).split(';').map(text::unwrap).filter(|part| !part.is_empty()) {
        let found = Reader { text: &text, part, rest: part, scope, purpose, used }.rolls()?;
        if rolls.is_empty() { rolls = found } else { rolls.extend(found) }
    }
    if rolls.is_empty() { Err(Problem::Empty.into()) } else { Ok(rolls) }
}

/// What a line and its macros have used of the limits.
#[derive(Default)]
struct Used {
    terms: usize,
    nesting: usize,
    macro_depth: usize,
    expansion: usize,
}

/// A place in one roll of a line. `part` and `rest` are slices of the folded text.
struct Reader<'a> {
    text: &'a Text<'a>,
    part: &'a str,
    rest: &'a str,
    scope: &'a dyn Scope,
    purpose: Purpose,
    used: &'a mut Used,
}

impl<'a> Reader<'a> {
    /// Moves past a token, if it is next.
    fn eat<T>(&mut self, mut token: impl Parser<&'a str, T, EmptyError>) -> Option<T> {
        let (rest, found) = token.parse_peek(self.rest).ok()?;
        self.rest = rest;
        Some(found)
    }

    fn sees<T>(&self, token: impl Parser<&'a str, T, EmptyError>) -> bool {
        token::starts(self.rest, token)
    }

    fn skip_spaces(&mut self) {
        self.rest = self.rest.trim_start();
    }

    /// The text read since `rest` was `start`.
    fn since(&self, start: &'a str) -> &'a str {
        &start[..start.len() - self.rest.len()]
    }

    fn error(&self, place: &str, problem: Problem) -> DiceError {
        self.text.error(place.trim_start(), problem)
    }

    fn refuse<T>(&self, place: &str, problem: Problem) -> Parsed<T> {
        Err(self.error(place, problem))
    }

    fn limit(&self, place: &str, what: &'static str, actual: u64, allowed: u64) -> Parsed<()> {
        Problem::limit(what, actual, allowed).map_err(|problem| self.error(place, problem))
    }

    fn count_term(&mut self) -> Parsed<()> {
        self.used.terms += 1;
        self.limit(self.rest, "numbers and sets of dice", self.used.terms as u64, MAX_TERMS as u64)
    }

    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.used.nesting += 1;
        self.limit(self.rest, "brackets inside one another", self.used.nesting as u64, MAX_NESTING as u64)?;
        let found = read(self)?;
        self.used.nesting -= 1;
        Ok(found)
    }
}
