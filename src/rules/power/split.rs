//! Cutting the notation of powers into its parts, outside brackets and quotes.

use crate::refusal::{Mistake, Refusable, Refusal};
use crate::text::{Name, quote};

#[derive(Debug, thiserror::Error)]
#[error("{} is not {expected}. `/help powers` has the notation.", quote(.words))]
struct Unreadable {
    words: String,
    expected: &'static str,
}

impl Mistake for Unreadable {}

pub fn unreadable(words: &str, expected: &'static str) -> Refusal {
    Unreadable { words: words.to_owned(), expected }.into()
}

/// Each place in the text that is outside all brackets and quotes.
fn outside(text: &str) -> impl Iterator<Item = usize> {
    let (mut depth, mut is_quoted) = (0, false);
    text.char_indices().filter_map(move |(at, letter)| {
        let is_outside = depth == 0 && !is_quoted;
        match letter {
            '"' => is_quoted = !is_quoted,
            '(' if !is_quoted => depth += 1,
            ')' if !is_quoted => depth -= 1,
            _ => {}
        }
        is_outside.then_some(at)
    })
}

pub fn require_balanced(text: &str) -> Refusable<()> {
    let ended = format!("{text}.");
    let is_balanced = outside(&ended).last() == Some(text.len());
    if is_balanced { Ok(()) } else { Err(unreadable(text, "closed: a bracket or a quote is left open")) }
}

/// What follows `start`, in any letter case.
fn beyond<'a>(text: &'a str, start: &str) -> Option<&'a str> {
    text.get(..start.len()).filter(|it| it.eq_ignore_ascii_case(start)).map(|_| &text[start.len()..])
}

/// What follows these whole words, if the text starts with them.
pub fn after<'a>(text: &'a str, words: &str) -> Option<&'a str> {
    beyond(text, words).filter(|rest| !rest.starts_with(char::is_alphanumeric)).map(str::trim)
}

/// What comes before these whole words, if the text ends with them.
pub fn before<'a>(text: &'a str, words: &str) -> Option<&'a str> {
    let (rest, end) = text.split_at_checked(text.len().checked_sub(words.len())?)?;
    (end.eq_ignore_ascii_case(words) && !rest.ends_with(char::is_alphanumeric)).then(|| rest.trim())
}

/// The two sides of the first `mark`.
pub fn once<'a>(text: &'a str, mark: &str) -> Option<(&'a str, &'a str)> {
    outside(text)
        .find_map(|at| Some((beyond(&text[at..], mark)?.trim(), text[..at].trim())))
        .map(|(b, a)| (a, b))
}

pub fn all<'a>(mut text: &'a str, mark: &str) -> Vec<&'a str> {
    let mut parts = Vec::new();
    while let Some((part, rest)) = once(text, mark) {
        parts.push(part);
        text = rest;
    }
    parts.into_iter().chain([text.trim()]).filter(|it| !it.is_empty()).collect()
}

/// What stands before the first brackets, inside them, and after them.
pub fn bracketed(text: &str) -> Option<(&str, &str, &str)> {
    let open = outside(text).find(|at| text[*at..].starts_with('('))?;
    let end = outside(text).find(|at| *at > open).unwrap_or(text.len());
    Some((text[..open].trim(), text[open + 1..end].strip_suffix(')')?.trim(), text[end..].trim()))
}

/// `fire/acid`, `fire or acid`, `fire and acid`.
pub fn names(text: &str) -> Refusable<Vec<Name>> {
    let parts = text.split('/').flat_map(|it| all(it, " or ")).flat_map(|it| all(it, " and "));
    let names = parts.map(|it| Name::new(&it.to_lowercase())).collect::<Result<Vec<_>, _>>()?;
    if names.is_empty() { Err(unreadable(text, "a name")) } else { Ok(names) }
}
