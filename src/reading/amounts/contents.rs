//! Lists within one entry: the spells on a scroll, the kinds of some potions, and the foes that a weapon is for.

use super::goods::{Good, Thing};
use super::term::{Term, Terms};
use super::words::*;
use crate::reading::prelude::*;

fn names_a_thing(word: &str) -> bool {
    [ARMS, MAGIC, MAGIC_WITH_OF, VALUABLES, CONTAINERS, PURSES].iter().any(|nouns| is_noun_among(word, nouns))
}

/// Brackets what follows `scroll:` or `potions:`, as far as the next thing.
pub fn with_contents_bracketed(text: &str) -> String {
    let (all, mut bracketed, mut from) = (tokens(text), String::new(), 0);
    for colon in (1..all.len()).filter(|at| all.is(*at, ":") && all[*at].depth == 0) {
        let mut lead = all[..colon].iter().rev().take(4).take_while(|it| !it.is(", ; . \n"));
        let listed = all.past(colon + 1);
        // `Shield` is a spell, and `a shield` and `shield +1` are things.
        let opens_a_thing = |rest: &[Token]| {
            let part = &rest[..rest.iter().take_while(|it| !it.is(", ; . \n and")).count()];
            part.is(0, "a an")
                || part.iter().any(|it| it.depth == 0 && it.is_figures())
                || part.has(0, |it| names_a_thing(it.text) && !it.is("shield magic mirror"))
        };
        let ends = |at: &usize| {
            listed.is(*at, "; . : \n") || listed.is(*at, ", and") && opens_a_thing(listed.past(at + 1))
        };
        let length = (0..listed.len()).find(ends).unwrap_or(listed.len());
        if lead.any(|it| it.is("scroll potions"))
            && length > 0
            && listed[0].is_word()
            && all[colon].at >= from
        {
            let end = listed[length - 1].end();
            bracketed += &format!("{} ({})", text[from..all[colon].at].trim_end(), &text[listed[0].at..end]);
            from = end;
        }
    }
    bracketed + &text[from..]
}

/// Whether `next` is one more kind in `+3 vs orcs, goblins and kobolds`.
pub fn goes_on_a_bane(phrase: &[Term], next: &[Term]) -> bool {
    let Some(against) = phrase.iter().rposition(|it| it.is("vs vs. versus against")) else { return false };
    let is_a_kind = |it: &Term| it.role == Role::Name && !names_a_thing(it.text);
    let kind = &next[..next.iter().take_while(|it| !it.is_separator()).count()];
    phrase[against + 1..].iter().all(|it| it.is_separator() || is_a_kind(it))
        && kind.len() <= 2
        && kind.iter().all(is_a_kind)
        && (kind.has_any("undead men") || kind.last().is_some_and(|it| it.text.ends_with('s')))
}

/// `3 potions (healing, flying, poison)` and `potions of healing and speed` are a potion of each.
pub fn each_kind(good: Good) -> Vec<Good> {
    let Good::Thing(thing @ Thing { worth: None, .. }) = &good else { return vec![good] };
    let words = tokens(&thing.name);
    let listed = words.past(1).bracket().map_or(words.past(1).skip("of"), |(inner, _)| inner);
    let kinds: Vec<_> = listed.split(|it| it.is(", and & ;")).filter(|it| !it.is_empty()).collect();
    let is_one_each =
        thing.count.as_ref().is_none_or(|it| it.range() == (kinds.len() as i64, kinds.len() as i64));
    if !words.is(0, "potions") || kinds.len() < 2 || !is_one_each || !kinds.iter().all(|it| it[0].is_word()) {
        return vec![good];
    }
    let one = |kind: &[Token]| Thing {
        name: format!("potion of {}", kind.written()),
        count: None,
        ..thing.clone()
    };
    kinds.into_iter().map(one).map(Good::Thing).collect()
}
