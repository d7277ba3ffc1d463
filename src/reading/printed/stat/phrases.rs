//! Splits a field's value into phrases, to find where the value ends and notes begin.

use crate::reading::prelude::*;
use crate::reading::printed::attacks::{continues_attacks, has_dice, is_attack, is_weapon};

/// What ends a phrase.
#[derive(Clone, Copy, PartialEq)]
enum End {
    Comma,
    Semicolon,
    Line,
    /// A full stop, a cell's edge or the bracket around the whole line.
    Stop,
}

/// The first phrase, how it ends, and what follows that. `depth` is the label's.
fn first<'t, 'a>(tokens: &'t [Token<'a>], depth: usize) -> (&'t [Token<'a>], End, &'t [Token<'a>]) {
    for (at, token) in tokens.iter().enumerate().filter(|(_, token)| token.depth <= depth) {
        let (before, after) = (&tokens[at.saturating_sub(1)], tokens.past(at + 1));
        let is_tight = after.has(0, |next| next.glued && !next.is_break() && !next.closes());
        let end = match token.kind {
            _ if token.depth < depth || token.is("| • · ▶") => End::Stop,
            Kind::Mark(',') if !tokens.groups_thousands(at) => End::Comma,
            Kind::Mark(';') => End::Semicolon,
            Kind::Mark('.') if !is_tight && !before.is("vs v pt pts ft dmg dam p pg approx") => End::Stop,
            Kind::Break if at > 0 && !is_wrap(before, after) => End::Line,
            Kind::Word if at > 0 && starts_sentence(before, &tokens[at..]) => {
                return (&tokens[..at], End::Line, &tokens[at..]);
            }
            _ => continue,
        };
        return (&tokens[..at], end, after);
    }
    (tokens, End::Stop, &[])
}

/// A PDF breaks lines anywhere, but a new field or paragraph starts with a capital or a bullet.
fn is_wrap(before: &Token, after: &[Token]) -> bool {
    let goes_on = |next: &Token| next.is_lower() || next.is_figures() || next.is("( [ + /");
    before.is("+ / x or and & by") || (after.has(0, goes_on) && !after.is(1, ":"))
}

/// A description whose line break was lost, as in `1d6 These beasts hunt`.
fn starts_sentence(before: &Token, rest: &[Token]) -> bool {
    let is_words = rest.iter().take(4).filter(|token| token.is_word()).count() == 4;
    (before.closes() || before.is_figures()) && rest[0].text.starts_with(char::is_uppercase) && is_words
}

/// The first phrase, and the rest.
pub fn one<'t, 'a>(tokens: &'t [Token<'a>], depth: usize) -> (&'t [Token<'a>], &'t [Token<'a>]) {
    let (phrase, _, rest) = first(tokens, depth);
    (phrase, rest)
}

pub fn is_edge(token: &Token) -> bool {
    token.is_break() || token.is(", ; : . | * > # • · ▶")
}

/// Without the bullet of a list.
fn unbulleted<'t, 'a>(tokens: &'t [Token<'a>]) -> &'t [Token<'a>] {
    let is_bullet = |at: &usize| {
        tokens.has(*at, is_edge)
            || (tokens.is(*at, "-") && tokens.has(at + 1, |next| !next.glued && !next.is_break()))
    };
    tokens.past((0..).take_while(is_bullet).count())
}

/// The attacks that the tokens start with, and the rest. `is_list` lets them run past a semicolon or a line.
pub fn attacks<'t, 'a>(
    tokens: &'t [Token<'a>],
    depth: usize,
    is_list: bool,
) -> (Vec<Token<'a>>, &'t [Token<'a>]) {
    let (phrase, mut end, mut rest) = first(unbulleted(tokens), depth);
    let mut taken = phrase.to_vec();
    while let Some(start) = rest.first() {
        let (next, next_end, after) = first(unbulleted(rest), depth);
        let goes_on = match end {
            End::Comma => continues_attacks(next),
            End::Semicolon | End::Line => {
                // `claw, 1d4`
                let names_dice = next_end == End::Comma
                    && next.len() <= 3
                    && next.iter().any(is_weapon)
                    && after.has(0, Token::is_figures)
                    && is_attack(one(after, depth).0);
                next.is(0, "or")
                    || names_dice
                    || (is_attack(next)
                        && (is_list
                            || next.has(0, Token::is_figures)
                            || (end == End::Line && next.has(0, is_weapon))))
            }
            End::Stop => false,
        };
        if !goes_on {
            break;
        }
        let (mark, text) = if end == End::Comma { (',', ",") } else { (';', ";") };
        taken.push(Token { kind: Kind::Mark(mark), text, glued: true, depth, ..*start });
        taken.extend(next);
        (end, rest) = (next_end, after);
    }
    taken.retain(|token| !token.is_break());
    (taken, rest)
}

/// Splits a field's leftovers before the first phrase that passes a test.
pub fn find<'t, 'a>(
    tokens: &'t [Token<'a>],
    depth: usize,
    test: impl Fn(&[Token]) -> bool,
) -> Option<(&'t [Token<'a>], &'t [Token<'a>])> {
    let mut rest = unbulleted(tokens);
    while !rest.is_empty() {
        let (phrase, after) = one(rest, depth);
        if test(phrase) {
            return Some(tokens.split_at(tokens.len() - rest.len()));
        }
        rest = unbulleted(after);
    }
    None
}

/// The tokens as a note, if they say anything.
pub fn note(tokens: &[Token], depth: usize) -> Option<String> {
    let mut phrases = String::new();
    let mut rest = tokens;
    while !rest.is_empty() {
        let (phrase, end, after) = first(unbulleted(rest), depth);
        let phrase = phrase.trimmed(is_edge);
        let dangling = phrase.iter().rev().take_while(|last| last.opens() || is_edge(last)).count();
        let phrase = &phrase[..phrase.len() - dangling];
        let says =
            |token: &Token| token.is_word() && !token.is("none nil n a na see below lawful neutral chaotic");
        // Dice after a comma belong to the words before it.
        if phrase.iter().any(says) || (phrases.ends_with(", ") && has_dice(phrase)) {
            phrases += &phrase.written();
            phrases += if end == End::Comma { ", " } else { "; " };
        }
        rest = after;
    }
    Some(phrases.trim_end_matches([',', ';', ' ']).to_owned()).filter(|note| !note.is_empty())
}
