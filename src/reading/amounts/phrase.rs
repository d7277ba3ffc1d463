//! Finds, in prose, the phrases that could name a thing, and the one that a price belongs to.

use std::ops::Range;

use super::contents::goes_on_a_bane;
use super::price::Basis;
use super::term::{Term, Terms};
use super::words::*;

/// The phrases of the terms, in order, without the punctuation and verbs between them.
pub fn phrases(terms: &[Term]) -> Vec<Range<usize>> {
    let (mut phrases, mut start) = (Vec::new(), 0);
    for (at, term) in terms.iter().enumerate() {
        let (phrase, after) = (&terms[start..at], &terms[at + 1..]);
        let is_consisting = term.is("of") && terms[..at].tail(1).has_role(Role::Holds);
        let is_gap = is_consisting || term.is_separator() || matches!(term.role, Role::Holds | Role::Is);
        if is_gap && !goes_on(phrase, term, after) {
            phrases.push(start..at);
            start = at + 1;
        } else if opens(term) && is_complete(phrase, term) {
            phrases.push(start..at);
            start = at;
        }
    }
    phrases.push(start..terms.len());
    phrases.retain(|phrase| !phrase.is_empty());
    phrases
}

fn opens(term: &Term) -> bool {
    matches!(term.role, Role::Article | Role::Count)
        || term.role == Role::Times && !term.text.starts_with(['x', 'X'])
}

/// `a gold and jet ring`, `a large, flawed ruby`, `sword, +1`, `sword +1, +3 vs. trolls`.
fn goes_on(phrase: &[Term], gap: &Term, after: &[Term]) -> bool {
    let (Some(last), Some(next)) = (phrase.last(), after.first()) else { return false };
    // An adjective after its noun ends the phrase, as in `sword -1 cursed, gold ring`.
    let has_noun = phrase.iter().enumerate().any(|(at, it)| {
        let is_noun = [ARMS, MAGIC, MAGIC_WITH_OF, VALUABLES].iter().any(|nouns| it.is_noun(nouns))
            && !it.is(ADJECTIVES);
        (is_noun || at > 0 && matches!(it.role, Role::Bonus(_)))
            && !(gap.role == Role::And && phrase[at..].has_role(Role::Link))
    });
    let is_adjective = (last.is(ADJECTIVES) || last.role == Role::Name && last.text.ends_with("ed"))
        && !has_noun
        && !(phrase.len() == 1 && last.is(ENCHANTED));
    let is_own_bonus =
        matches!(next.role, Role::Bonus(_)) && after.get(1).is_none_or(|it| it.role != Role::Name);
    // `a cup with rubies and pearls`.
    let is_second_detail =
        gap.role == Role::And && !next.is_noun(MAGIC) && phrase.tail(6).has_any("with depicting");
    let is_a_kind = goes_on_a_bane(phrase, if next.role == Role::And { &after[1..] } else { after });
    let is_spell = gap.role == Role::Colon && last.is_noun("scroll potion wand");
    matches!(gap.role, Role::Comma | Role::And)
        && ((is_adjective || is_second_detail) && next.role == Role::Name || is_own_bonus || is_a_kind)
        || is_spell && next.role == Role::Name
}

/// Whether a count or an article after these words starts another thing, as in `the idol clutches a gem`
/// and `a bag of 6 gems`, but not in `a ring with 3 gems`.
fn is_complete(phrase: &[Term], next: &Term) -> bool {
    let is_container = |it: &Term| [CONTAINERS, PURSES, QUIVERS].iter().any(|nouns| it.is_noun(nouns));
    match phrase {
        [.., noun, link] if link.is("of with") && is_container(noun) => {
            next.role != Role::Article || link.is("with")
        }
        [.., first, link] if first.is("total along together well") && link.is("of with as") => true,
        [.., link] if link.role == Role::Link => {
            link.is("inside within") && phrase.len() == 1 && !next.is("the")
        }
        [.., last] if last.role == Role::Name => !last.text.ends_with("ing") || last.is("ring earring"),
        [.., last] => !opens(last),
        [] => false,
    }
}

/// The phrases that a price after these terms is for, each of which has that price.
pub fn priced_phrases(terms: &[Term], phrases: &[Range<usize>], basis: Basis) -> Vec<Range<usize>> {
    // A price may come two sentences after its thing.
    let mut stops = (0..terms.len()).rev().filter(|&at| terms[at].role == Role::FullStop);
    let from = stops.nth(2).unwrap_or(0);
    let near = || phrases.iter().rev().take_while(|it| it.start >= from);
    let Some(nearest) = near()
        .find(|it| names_a_thing(terms, it))
        .or_else(|| near().find(|it| has_name(&terms[(*it).clone()])))
    else {
        return Vec::new();
    };
    let counts = |it: &Term| match basis {
        Basis::Measure => it.role == Role::Measure || it.is_several(),
        _ => it.is_several() || matches!(&it.inner[..], [count] if count.is_several()),
    };
    let counted = |phrase: &Range<usize>| {
        let at = phrase.clone().find(|&at| counts(&terms[at]))?;
        Some(if terms[at].role == Role::Aside || terms[at].text.starts_with(['x', 'X']) {
            phrase.clone()
        } else {
            at..phrase.end
        })
    };
    if terms[nearest.clone()].iter().take_while(|it| it.role != Role::Link).any(|it| it.is_noun(FIXTURES))
        && let Some(link) =
            (nearest.start..terms.len() - 1).rfind(|at| terms[*at].is("with") && opens(&terms[at + 1]))
    {
        return Vec::from_iter(Some(link + 1..terms.len()));
    }
    if !matches!(basis, Basis::Each | Basis::Measure) {
        return vec![nearest.clone()];
    }
    if let Some(phrase) = near().take_while(|it| it.start >= nearest.start).filter_map(counted).last() {
        return vec![phrase];
    }
    // `a ring and a pin worth 50 gp each`.
    let is_single = |it: &&Range<usize>| terms[it.start].is("a an one 1");
    let mut singles: Vec<Range<usize>> = Vec::new();
    for phrase in near().skip_while(|it| *it != nearest).take_while(is_single) {
        let gap = singles.last().map_or(&[][..], |later| &terms[phrase.end..later.start]);
        if !gap.iter().all(|it| matches!(it.role, Role::Comma | Role::And)) {
            break;
        }
        singles.push(phrase.clone());
    }
    singles.reverse();
    if singles.len() > 1 { singles } else { vec![near().find_map(counted).unwrap_or(nearest.clone())] }
}

fn has_name(phrase: &[Term]) -> bool {
    phrase.has_role(Role::Name)
}

/// Not `with gold trim`, `set in silver`, or the `very old` of `it is very old`.
fn names_a_thing(terms: &[Term], phrase: &Range<usize>) -> bool {
    let (before, words) = (terms[..phrase.start].last(), &terms[phrase.clone()]);
    let is_participle = words[0].text.ends_with("ed")
        || words[0].text.ends_with("ing") && !words[0].is("ring earring")
        || words[0].is("set made inlaid");
    let describes = matches!(words[0].role, Role::Link | Role::Each)
        || words[0].is("it they")
        || is_participle && words.get(1).is_none_or(|it| it.role == Role::Link)
        || before.is_some_and(|it| matches!(it.role, Role::Is | Role::Or)) && !opens(&words[0]);
    !describes && (has_name(words) || words[0].role == Role::Count)
}
