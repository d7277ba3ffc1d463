//! Finds the dice in a table's entry.

use std::ops::Range;

use super::span::DASHES;
use crate::reading::amounts::leading_amount;
use crate::reading::prelude::*;
use crate::reading::printed::stat::is_grammar;

/// Tokens in the longest dice that are looked for.
const LONGEST: usize = 24;

/// Before one of these, a range is a chance or a measure.
const NOT_COUNTS: &str = "in on of or chance % ft feet am pm out and is = :";
/// After one of these, a range is a place or a label.
const NOT_COUNTED: &str = "room area level hex page pp chapter table roll result age year day hour hd is as";

/// The dice in an entry that are meant to be rolled, each with its place in bytes.
pub fn dice_in(text: &str) -> Vec<(Range<usize>, Formula)> {
    let words = tokens(text);
    let (mut found, mut at) = (Vec::new(), 0);
    while at < words.len() {
        let rest = &words[at..words.len().min(at + LONGEST)];
        let (length, dice) = inline(rest).or_else(|| printed(&words[..at], rest)).unwrap_or((1, None));
        let last = &rest[length - 1];
        found.extend(dice.map(|dice| (rest[0].at..last.end(), dice)));
        at += length;
    }
    found
}

/// Foundry's `[[/r 1d6]]` or `[[1d6]]`. Other words in such brackets name a table, and hold no dice.
fn inline(words: &[Token]) -> Option<(usize, Option<Formula>)> {
    let (outer, after) = words.bracket().filter(|_| words.is(0, "[") && words.is(1, "["))?;
    let (inner, _) = outer.bracket()?;
    let is_command = inner.is(0, "/");
    let notation = normal_line(&inner.past(if is_command { 2 } else { 0 }).written());
    let dice = Formula::parse(&notation, &NoScope)
        .ok()
        .filter(|dice| dice.has_dice() && (is_command || dice.label().is_none()));
    // Foundry shows a label in braces in place of the dice.
    let label = after.bracket().filter(|(label, _)| {
        dice.is_some()
            && after.is(0, "{")
            && label.has(0, Token::is_dice)
            && label.iter().all(|token| !token.is_word())
    });
    Some((words.len() - label.map_or(after, |(_, after)| after).len(), dice))
}

fn printed(before: &[Token], words: &[Token]) -> Option<(usize, Option<Formula>)> {
    let previous = |any| before.last().is_some_and(|last| last.is(any));
    let is_range = words.number(0).is_some() && words.is(1, DASHES) && words.number(2).is_some();
    let is_inside = words[0].glued && before.last().is_some_and(|last| last.is_word() && !last.is("x"));
    if !(is_range || words[0].is_dice()) || is_inside {
        return None;
    }
    // A range is a count at the start of a clause (`2-8 rats`), or after a name or a label (`Rats 2-8`).
    let leads = before.is_empty() || previous("and with plus by : ; , . —");
    let counts = words.has(3, |next| next.is_word() && !next.is(NOT_COUNTS))
        || words.is(3, "×")
        || words.is(3, "(") && words.has(4, Token::is_dice);
    let name = before.iter().rev().take(3).find(|token| !token.is("( : , . —"));
    let is_name = |it: &Token| {
        it.is_capital()
            || it.is_word()
                && (it.text.ends_with('s') || previous("( : ,") || before.len() < 4 && !is_grammar(it))
            || it.is("#")
    };
    let follows_a_name = name.is_some_and(|it| is_name(it) && !it.is_noun(NOT_COUNTED))
        && (words.len() == 3 || words.is(3, ") — ; , . ("));
    if is_range && !(leads && counts || follows_a_name) {
        return Some((3, None));
    }
    let length = words
        .iter()
        .take_while(|token| token.is_figures() || token.is(DASHES) || token.is("+ x × * , %"))
        .count();
    // One more word shows whose a bonus is, as in `1d4 +1 arrows`.
    let text = normal_line(&words.head(length + 1).written());
    let (dice, rest) = leading_amount(&text)?;
    let length = tokens(&text[..text.len() - rest.len()]).len().clamp(1, words.len());
    let after = words.past(length);
    // `2-8 (2d4)` is rolled once, and `1-2 on 1d6` is a chance for the GM to judge.
    let restated = after.bracket().filter(|(inner, _)| is_range && inner.has(0, Token::is_dice));
    let is_chance = (previous("on in") && before.iter().rev().take(3).any(|token| token.number().is_some()))
        || (previous("a") && before.len() > 1 && before[before.len() - 2].is("on"));
    Some((
        restated.map_or(length, |(_, after)| words.len() - after.len()),
        Some(dice).filter(|dice| dice.has_dice() && !is_chance),
    ))
}
