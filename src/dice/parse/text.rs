//! Evens out what phones, PDFs and other bots do to a roll, and remembers what was typed.

use std::borrow::Cow;

use winnow::Parser;

use super::token;
use crate::dice::DiceError;
use crate::dice::error::Problem;

/// Typed text beside its plain form. The two match character for character.
pub struct Text<'a> {
    typed: Cow<'a, str>,
    folded: String,
}

impl<'a> Text<'a> {
    pub fn new(typed: &'a str) -> Self {
        let typed: Cow<str> =
            if typed.contains(is_invisible) { typed.replace(is_invisible, "").into() } else { typed.into() };
        let mut folded = String::with_capacity(typed.len());
        folded.extend(typed.chars().map(fold));
        Self { typed, folded }
    }

    pub fn folded(&self) -> &str {
        &self.folded
    }

    /// What was typed for a slice of the folded text.
    pub fn typed(&self, slice: &str) -> &str {
        let from = &self.typed[self.typed_offset(slice)..];
        &from[..byte_offset(from, slice.chars().count())]
    }

    /// A refusal that points at the start of a slice of the folded text.
    pub fn error(&self, slice: &str, problem: Problem) -> DiceError {
        DiceError::at(problem, &self.typed, self.typed_offset(slice))
    }

    fn typed_offset(&self, slice: &str) -> usize {
        let offset = slice.as_ptr().addr() - self.folded.as_ptr().addr();
        byte_offset(&self.typed, self.folded[..offset].chars().count())
    }
}

fn byte_offset(text: &str, characters: usize) -> usize {
    text.char_indices().nth(characters).map_or(text.len(), |(offset, _)| offset)
}

/// Joiners are not here: emoji and some scripts need them in labels.
fn is_invisible(c: char) -> bool {
    matches!(c, '\u{ad}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{feff}')
}

fn fold(c: char) -> char {
    match c {
        '!'..='~' => c.to_ascii_lowercase(),
        '！'..='～' => char::from((u32::from(c) - u32::from('！')) as u8 + b'!').to_ascii_lowercase(),
        '\u{2010}'..='\u{2015}' | '−' | '﹣' | '➖' | '˗' => '-',
        '➕' | '﹢' => '+',
        '×' | '✕' | '✖' | '⨯' | '∗' | '⋅' | '·' => '*',
        '÷' | '⁄' | '∕' | '➗' => '/',
        '⩾' | '≧' => '≥',
        '⩽' | '≦' => '≤',
        _ if c.is_whitespace() || c.is_control() => ' ',
        _ => c,
    }
}

/// The roll inside backticks or `[[ ]]`, or after another bot's command.
pub fn unwrap(text: &str) -> &str {
    let mut text = text.trim();
    while !text.starts_with(|c: char| c.is_ascii_digit()) {
        let inner = if let Ok((rest, ())) = token::command.parse_peek(text) {
            rest
        } else if text.starts_with('`') && text.ends_with('`') && !text.trim_matches('`').contains('`') {
            text.trim_matches('`')
        } else {
            match text.strip_prefix("[[").and_then(|rest| rest.strip_suffix("]]")) {
                Some(inner) if !inner.contains("[[") => inner,
                _ => return text,
            }
        };
        text = inner.trim();
    }
    text
}
