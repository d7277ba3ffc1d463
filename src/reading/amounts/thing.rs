//! Turns the words for one thing into its name, count and bonus, and gives it its price.

use super::goods::{Doubt, Good, Thing, Worth};
use super::money::Context;
use super::price::{Basis, Price};
use super::term::{Term, Terms, terms, written};
use super::words::*;
use crate::reading::prelude::*;

/// The name of a thing that has a price and no words.
pub const UNNAMED: &str = "valuables";

/// The name may be empty or too long: a gear list refuses that, and `named` shortens it.
pub fn describe(terms: &[Term]) -> Thing {
    let mut thing = Thing::default();
    let mut name: Vec<&Term> = Vec::new();
    for term in terms {
        // `(6)` and `(+1)` mean what they do without brackets, but `(1d8)` is more likely damage.
        let bare = match &term.inner[..] {
            [only] if !only.amount.as_ref().is_some_and(Formula::has_dice) => only,
            _ => term,
        };
        let is_quiver = matches!(name[..], [quiver, of] if quiver.is(QUIVERS) && of.is("of"));
        let counts = name.is_empty() || is_quiver || term.role != Role::Count;
        match bare.role {
            Role::Count | Role::Times if counts && (thing.count.is_none() || is_quiver) => {
                thing.count = bare.amount.clone();
                name.retain(|_| !is_quiver);
            }
            Role::Bonus(bonus) if thing.bonus.is_none() && limits::ENCHANTMENT.check(bonus).is_ok() => {
                thing.bonus = Some(bonus);
            }
            // `(magic)` marks a thing, and is no part of its name.
            _ if term.role == Role::Aside && bare.is("magic magical") => {}
            _ if name.is_empty() && (term.is("a an x") || term.is_separator()) => {}
            _ => name.push(term),
        }
    }
    while name.pop_if(|last| last.is_separator() && last.role != Role::FullStop).is_some() {}
    // `dagger (treat as dagger +1)`
    let mut asides = name
        .iter()
        .map(|it| &it.inner)
        .filter(|inner| inner.iter().any(|it| it.is("as actually really") || it.is(ENCHANTED)));
    let in_brackets =
        asides.find_map(|inner| bonuses(inner).next().filter(|it| limits::ENCHANTMENT.check(*it).is_ok()));
    thing.bonus = thing.bonus.or(in_brackets);
    thing.name = spell_hands(&match power_at(&name).filter(|_| thing.bonus.is_some()) {
        Some(at) => {
            let noun = name[..at].iter().rposition(|it| !it.is_separator()).map_or(at, |last| last + 1);
            format!("{} ({})", written(name[..noun].iter().copied()), written(name[at..].iter().copied()))
        }
        None => written(name),
    });
    thing.is_magic = thing.bonus.is_some() || sounds_magic(terms, &thing.name);
    thing
}

/// Each bonus that does not say what it applies to, as `+3 vs trolls` and `+1 to hit` do.
pub fn bonuses<'t>(terms: &'t [Term]) -> impl Iterator<Item = i64> + 't {
    let is_general = |at: &usize| !terms.is(at + 1, "vs vs. versus against to");
    (0..terms.len())
        .filter(is_general)
        .filter_map(|at| if let Role::Bonus(bonus) = terms[at].role { Some(bonus) } else { None })
}

/// Where the words for an enchanted thing's power start. They go in brackets, so that its noun comes last:
/// `sword +1 flame tongue` is a `sword (flame tongue)`, and `sword +1, +3 vs dragons` a `sword (+3 vs dragons)`.
fn power_at(name: &[&Term]) -> Option<usize> {
    let is_arms =
        |it: &&Term| ARMS.split(' ').any(|noun| it.text.to_lowercase().trim_end_matches('s').ends_with(noun));
    let own = name.iter().take_while(|it| it.role == Role::Name && !it.is("named called")).count();
    let after_noun = name[..own].iter().rposition(is_arms).map(|noun| noun + 1).filter(|at| *at < own);
    after_noun.or((1..name.len()).find(|at| {
        matches!(name[*at].role, Role::Bonus(_)) || name[*at].is("cursed") && at + 1 == name.len()
    }))
}

/// The thing that a phrase names, under a name that fits on a sheet.
pub fn named(phrase: &[Term]) -> Thing {
    let is_empty = |it: &&Term| {
        matches!(it.role, Role::Article | Role::Filler | Role::Link | Role::Each | Role::Total | Role::Worth)
    };
    let phrase = &phrase[phrase.iter().take_while(is_empty).count()..];
    // Where it lies is no part of its name.
    let place = phrase.windows(2).position(|it| it[0].is(PLACES) && it[1].is("a an the its his her their"));
    let phrase = &phrase[..place.unwrap_or(phrase.len())];
    let mut thing = describe(&phrase[..phrase.len() - phrase.iter().rev().take_while(is_empty).count()]);
    let most = limits::NAME.most as usize;
    if thing.name.chars().count() > most {
        let start: String = thing.name.chars().take(most + 1).collect();
        let whole_words = start.rsplit_once(' ').map(|(words, _)| words.to_owned());
        let cut = whole_words.unwrap_or_else(|| start.chars().take(most).collect());
        let words = terms(&cut, Context::Prose);
        let loose = words.iter().rev().take_while(|it| is_empty(it) || it.is_separator()).count();
        thing.remarks.push(std::mem::replace(&mut thing.name, written(&words[..words.len() - loose])));
    }
    if fold(&thing.name).is_empty() {
        thing.name = UNNAMED.to_owned();
    }
    thing
}

/// A valuable's name as its finders see it: the `gold ring` of `gold ring with a hidden needle`. Brackets and
/// clauses are always the GM's, since no list of words could tell which of them are safe.
pub fn at_a_glance(name: &str) -> String {
    let words = terms(name, Context::Prose);
    let is_secret = |at: usize| {
        // A `vial of poison` and a `statue of the Hidden God` are what they seem.
        let is_its_name = words[..at].has_any("of")
            && (at + 1 == words.len() || words[at].text.starts_with(char::is_uppercase));
        let says_a_secret = |part: &str| SECRETS.split(' ').any(|start| starts_with(part, start));
        // No list has every secret, so a describing word before the noun is the GM's unless it is known to be safe.
        let is_before_a_noun = words[at].role == Role::Name
            && !words[..at].has_any("of")
            && words[at + 1..].iter().find(|it| !it.is_separator()).is_some_and(|it| it.role == Role::Name);
        let is_unvouched = |part: &str| {
            DESCRIBING_ENDS.split(' ').any(|end| part.to_lowercase().ends_with(end))
                && ![VISIBLE, ADJECTIVES, VALUABLES].iter().any(|known| is_among(part, known))
        };
        !is_its_name
            && words[at].text.split('-').any(|it| says_a_secret(it) || is_before_a_noun && is_unvouched(it))
    };
    let starts_a_remark = |at: &usize| {
        let is_participle =
            ["ed", "ing"].iter().any(|end| words[*at].text.ends_with(end)) && words[*at].text.len() > 5;
        let describes = words[*at].role == Role::Link && !words[*at].is("of")
            || is_participle && words.get(at + 1).is_some_and(|it| it.role == Role::Link);
        words[*at].is("that which whose but if when has having actually really")
            || describes && (words.is(at + 1, "by") || (*at..words.len()).any(is_secret))
    };
    let end = (1..words.len()).find(starts_a_remark).unwrap_or(words.len());
    let seen: Vec<_> = (0..end)
        .filter(|at| !is_secret(*at) && words[*at].role != Role::Aside)
        .map(|at| &words[at])
        .collect();
    if seen.len() == words.len() {
        return name.to_owned();
    }
    // The comma or `and` beside a dropped word would show that there was one.
    let seen = written(seen.into_iter().filter(|it| !it.is_separator()));
    if fold(&seen).is_empty() { UNNAMED.to_owned() } else { seen }
}

/// `2-handed`, `2 handed` and `2H` are how the rule sets' `two-handed` is often typed.
fn spell_hands(name: &str) -> String {
    let words: Vec<_> = name.split(' ').collect();
    let is_hands = |words: &[&str]| matches!(&*fold(&words.concat()), "2handed" | "twohanded" | "2h");
    let mut spans = (0..words.len()).flat_map(|at| [at..at + 1, at..at + 2]);
    match spans.find(|span| words.get(span.clone()).is_some_and(is_hands)) {
        Some(span) => [&words[..span.start], &["two-handed"], &words[span.end..]].concat().join(" "),
        None => name.to_owned(),
    }
}

fn sounds_magic(terms: &[Term], name: &str) -> bool {
    let is_of_a_power = |words: &[Term]| {
        let is_material = [MATERIALS, ADJECTIVES, VALUABLES].iter().any(|nouns| words[2].is_noun(nouns));
        words[0].is_noun(MAGIC_WITH_OF) && words[1].is("of") && words[2].role == Role::Name && !is_material
    };
    let name = name.to_lowercase();
    let is_named = terms.has_noun(MAGIC)
        || terms.iter().take_while(|it| it.role != Role::Link).any(|it| it.is(ENCHANTED))
        || MAGIC_NAMES.iter().any(|it| name.contains(it));
    let is_named = is_named
        || terms.iter().any(|it| it.inner.has_any(ENCHANTED) || it.inner.windows(3).any(is_of_a_power));
    let is_denied =
        terms.iter().flat_map(|it| std::iter::once(it).chain(&it.inner)).any(|it| it.is(NOT_MAGIC));
    (is_named || terms.windows(3).any(is_of_a_power)) && !is_denied
}

/// The thing at its price: once for each sum, if there are several.
pub fn priced(thing: &Thing, price: &Price, doubts: &mut Vec<Doubt>) -> Vec<Good> {
    let mut goods = Vec::new();
    for tag in &price.tags {
        let count = tag.count.clone().or_else(|| thing.count.clone().filter(|_| price.tags.len() == 1));
        let is_several = count.as_ref().is_some_and(|count| count.range().1 > 1);
        // `3 50 gp gems` are gems of 50 gp.
        let is_each = match tag.basis {
            Basis::Unstated => price.name_end.is_some() && is_several,
            basis => basis != Basis::All,
        };
        match tag.basis {
            Basis::Unstated if is_several && !is_each => doubts.push(Doubt::PriceForAll(thing.name.clone())),
            Basis::Each | Basis::Measure if count.is_none() && price.tags.len() == 1 => {
                doubts.push(Doubt::NoCount(thing.name.clone()));
            }
            _ => {}
        }
        let worth = Some(Worth { amount: tag.amount.clone(), coin: tag.coin, is_each });
        goods.push(Good::Thing(Thing { count, worth, ..thing.clone() }));
    }
    doubts.extend(price.ignored.iter().cloned().map(Doubt::SecondPrice));
    goods
}
