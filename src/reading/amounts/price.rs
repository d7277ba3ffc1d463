//! Tells a price from coins, by the words on either side of it.

use std::ops::Range;

use super::coin::Coin;
use super::money::fixed;
use super::term::{Term, Terms};
use super::words::*;
use crate::reading::prelude::*;

/// Words between `worth` and its sum, as in `worth a total of about`.
const MOST_CUES: usize = 8;
/// Words in a name that follows its price.
const MOST_WORDS: usize = 6;

#[derive(Clone, Copy, PartialEq)]
pub enum Basis {
    Unstated,
    Each,
    /// For each pound, or the like.
    Measure,
    All,
}

/// One sum, with any count that is written beside it: `2 x 50 gp`.
#[derive(Clone)]
pub struct Sum {
    pub count: Option<Formula>,
    pub amount: Formula,
    pub coin: Coin,
    pub basis: Basis,
}

pub struct Price {
    /// The sums and the words that belong to them.
    pub span: Range<usize>,
    pub tags: Vec<Sum>,
    /// Where the name ends, if it follows its price.
    pub name_end: Option<usize>,
    /// Sums in the span that are not counted.
    pub ignored: Vec<String>,
}

/// The price in the sum or brackets at `at`, or `None` if it is coins. Terms before `from` are already used.
/// A sum beside a word that `is_goods` needs nothing else to make it a price.
pub fn price_at(terms: &[Term], from: usize, at: usize, is_goods: fn(&Term) -> bool) -> Option<Price> {
    if terms[at].role == Role::Aside {
        return in_brackets(terms, at);
    }
    let (tag, span) = tag_at(terms, from, at)?;
    let (before, cues) = (&terms[from..span.start], &terms[span.start..at]);
    let price = |tag, span, name_end| Some(Price { span, tags: vec![tag], name_end, ignored: Vec::new() });
    let last = before.iter().rev().find(|it| !matches!(it.role, Role::Colon | Role::Aside));
    let is_held = last.is_some_and(|it| it.role == Role::Holds) || terms[..at].tail(1).has_any("with");
    // `a total of 40 sp` and `purses totalling 40 sp` are coins, unlike `for a total of 40 sp`.
    let is_loose_coin = cues.tail(1).has_any("of") && !before.tail(2).has_any("for")
        || last.is_some_and(|it| it.is_noun(PURSES) || it.is_noun(CONTAINERS));
    let is_total = cues.iter().any(|it| it.role == Role::Total && !it.is("all"))
        && span.start > 0
        && !is_held
        && !is_loose_coin;
    let is_cued = is_total || cues.iter().any(|it| matches!(it.role, Role::Worth | Role::At) || it.is("at"));
    if !is_cued && let Some((start, end)) = name_after(terms, from, at, is_goods) {
        let basis = if start > at + 1 { Basis::All } else { Basis::Unstated };
        return price(Sum { basis, count: None, ..tag }, at..start, Some(end));
    }
    let is_offered = matches!(&terms[span.end..], [to, buyer, ..] if to.is("to") && buyer.is("a an"));
    let is_valued = last.is_some() && (is_offered || terms[at + 1..span.end].has_role(Role::Worth));
    let is_beside = last.is_some_and(is_goods) && cues.iter().all(|it| it.role != Role::Link);
    // `3 gems of 50 gp each`, but not `3 sacks of 50 gp each`.
    let is_inside = match &terms[from..at] {
        [.., noun, of] if of.is("of") => !is_goods(noun),
        _ => is_held || before.has_noun(BEARERS) && !before.has_noun(VALUABLES),
    };
    let is_for_each =
        tag.basis == Basis::Each && !is_inside && before.iter().any(|it| it.is_several() || is_goods(it));
    (is_cued || is_valued || is_beside || is_for_each).then(|| price(tag, span, None))?
}

/// The sum at `at`, and the span of the words around it that say how it is meant.
pub fn tag_at(terms: &[Term], from: usize, at: usize) -> Option<(Sum, Range<usize>)> {
    let (Role::Money(coin), Some(amount)) = (terms[at].role, terms[at].amount.clone()) else { return None };
    let is_cue = |it: &Term| matches!(it.role, Role::Worth | Role::At | Role::Each | Role::Total);
    let joins = |it: &Term| {
        is_cue(it)
            || matches!(it.role, Role::Filler | Role::Is | Role::Colon)
            || it.is("a an of at to for in")
    };
    let near = at - terms[from..at].iter().rev().take(MOST_CUES).take_while(|it| joins(it)).count();
    let start =
        (near..at).find(|&cue| is_cue(&terms[cue]) || cue + 1 == at && terms[cue].is("at")).unwrap_or(at);
    let end = at + 1 + trailing(&terms[at + 1..]);
    let around = || terms[start..end].iter().flat_map(|it| std::iter::once(it).chain(&it.inner));
    let times = terms[from..at].last().into_iter().chain(around()).find(|it| it.role == Role::Times);
    let basis = if around().any(|it| it.is("lb lb. pound ounce oz oz. foot yard")) {
        Basis::Measure
    } else if times.is_some() || around().any(|it| it.role == Role::Each || it.is("piece")) {
        Basis::Each
    } else if around().any(|it| it.role == Role::Total || it.is("set pair lot both")) {
        Basis::All
    } else if around().any(|it| it.role == Role::At) || start + 1 == at && terms[start].is("at") {
        Basis::Each
    } else {
        Basis::Unstated
    };
    Some((Sum { count: times.and_then(|it| it.amount.clone()), amount, coin, basis }, start..end))
}

/// How many terms after a sum qualify it: `each`, `in total`, `a piece`, `per pound`, `for the set`.
fn trailing(after: &[Term]) -> usize {
    let qualifies = |it: &Term| matches!(it.role, Role::Each | Role::Total);
    match after {
        [per, _, ..] if per.is("per") => 2,
        [slash, unit, ..] if slash.is("/") && (unit.role == Role::Each || unit.is("lb lb. pound oz oz.")) => {
            2
        }
        [a, piece, ..] if a.is("a") && piece.is("piece pound") => 2,
        [link, all, ..] if link.is("in for") && (qualifies(all) || all.is("both value")) => 2,
        [link, the, set, ..] if link.is("for as") && the.is("the a") && set.is("set pair lot") => 3,
        [value, each, ..] if value.role == Role::Worth && qualifies(each) => 2,
        // `50 gp x 3`, but not `50 gp 3x rope`.
        [word, ..] if word.role == Role::Times => word.text.starts_with(['x', 'X']).into(),
        [word, ..] if qualifies(word) || word.is("value") => 1,
        [aside, ..] if matches!(&aside.inner[..], [word] if qualifies(word)) => 1,
        _ => 0,
    }
}

/// The name in `a 75 gp gem`, `500 gp worth of furs` or `500 gp in gems`.
fn name_after(terms: &[Term], from: usize, at: usize, is_goods: fn(&Term) -> bool) -> Option<(usize, usize)> {
    let links = match &terms[at + 1..] {
        [worth, of, ..] if worth.is("worth value") && of.is("of in") => 2,
        [link, ..] if link.is("worth of in") => 1,
        _ => 0,
    };
    let start = at + 1 + links;
    let is_in_name = |&at: &usize| match terms[at].role {
        Role::And | Role::Comma => terms[at - 1].is(ADJECTIVES) && terms.role(at + 1) == Some(Role::Name),
        role => role == Role::Name,
    };
    let words = (start..terms.len().min(start + MOST_WORDS)).take_while(is_in_name).count();
    let (name, end) = (&terms[start..start + words], start + words);
    let (first, last) = (name.first()?, name.last()?);
    let is_counted = terms[from..at]
        .last()
        .is_some_and(|it| it.is("a an") || matches!(it.role, Role::Count | Role::Times));
    let is_valuable = name.iter().any(is_goods);
    let has_own_price =
        terms.get(end).is_some_and(|it| it.role == Role::Worth || it.role == Role::Aside && it.has_money());
    let stands_alone = terms[from..at].last().is_none_or(Term::is_separator)
        && terms.get(end).is_none_or(Term::is_separator)
        && !first.text.ends_with("ed")
        && !first.is("loose hidden reward bounty");
    let is_name = match links {
        _ if names_coins(name) => false,
        0 => is_counted || !has_own_price && (is_valuable || stands_alone && !last.is_noun(PURSES)),
        _ => is_valuable || !terms[at + 1].is("in") && !last.is_noun(CONTAINERS),
    };
    is_name.then_some((start, end))
}

/// `gold coins`, `loose change`, `old silver`.
pub fn names_coins(name: &[Term]) -> bool {
    let is_metal = |it: &Term| it.is(METALS);
    let Some(last) = name.iter().rfind(|it| it.role == Role::Name) else { return false };
    // `an idol of gold` is no more coins than `a set of chess pieces`.
    let is_loose_coin = name.iter().all(|it| {
        it.role != Role::Name
            || is_metal(it)
            || it.is(ADJECTIVES)
            || it.is_noun(PURSES)
            || it.is("amount heap loose mixed")
    });
    last.is_noun(COINS) && !last.is_noun("piece mark")
        || is_metal(last) && is_loose_coin
        || name.windows(2).any(|it| is_metal(&it[0]) && it[1].is("coins pieces")) && !name.has_noun(VALUABLES)
}

/// `(75 gp each)`, `(30 gp, 80 gp)`, `(2 x 50 gp, 1 x 100 gp)`, `(100 gp, or 300 gp to its owner)`.
fn in_brackets(terms: &[Term], at: usize) -> Option<Price> {
    let inner = &terms[at].inner;
    let (mut tags, mut ignored, mut from) = (Vec::<Sum>::new(), Vec::new(), 0);
    for sum in 0..inner.len() {
        let Some((mut tag, span)) = tag_at(inner, from.min(sum), sum) else { continue };
        let before = &inner[from.min(span.start)..span.start];
        if let Some(count) = before.last().filter(|it| it.role == Role::Count) {
            tag.count = count.amount.clone();
            if tag.basis == Basis::Unstated {
                tag.basis = Basis::Each;
            }
        }
        // `(looks like 500 gp, worth 5 gp)` is one thing.
        let is_listed = before.iter().all(|it| !matches!(it.role, Role::Or | Role::Link))
            && !inner[..sum].has_any("looks appears seems apparently actually really")
            && !inner[..sum].tail(1).has_any("=")
            && inner.role(span.end) != Some(Role::Link)
            && tag.basis != Basis::All
            && tags.first().is_some_and(|first| first.basis != Basis::All);
        if tags.is_empty() || is_listed {
            tags.push(tag);
        } else {
            ignored.push(inner[sum].text.to_owned());
        }
        from = span.end;
    }
    let first = tags.first_mut()?;
    let is_count = |part: &&[Term]| matches!(part, [it] if it.is_several() || it.is("pair"));
    if let Some([count]) = inner.split(Term::is_separator).find(is_count) {
        first.count = count.amount.clone().or_else(|| fixed(2));
    }
    let is_each = terms[..at].tail(1).has_role(Role::Each);
    let is_each_after =
        terms.role(at + 1) == Some(Role::Each) && terms.get(at + 2).is_none_or(Term::is_separator);
    if is_each || is_each_after {
        first.basis = Basis::Each;
    }
    // `4 (10 gp) agates`
    let name = terms[at + 1..].iter().take(MOST_WORDS).take_while(|it| it.role == Role::Name).count();
    let name_end = (name > 0 && at > 0 && terms[at - 1].role == Role::Count).then_some(at + 1 + name);
    Some(Price { span: at..at + 1 + usize::from(is_each_after), tags, name_end, ignored })
}

impl Price {
    /// Adds the later sums of `3 gems worth 10 gp, 50 gp and 100 gp`, if there is a sum for every one,
    /// and of `gems: 2 x 10 gp, 3 x 50 gp`.
    pub fn extend(&mut self, terms: &[Term], count: Option<i64>) {
        let [first] = &self.tags[..] else { return };
        let (coin, is_counted, is_bare) = (first.coin, first.count.is_some(), first.basis == Basis::Unstated);
        if terms[self.span.start].role == Role::Aside || !is_counted && !is_bare {
            return;
        }
        let is_listed = |it: &&Term| {
            matches!(it.role, Role::Comma | Role::And | Role::Times) || it.role == Role::Money(coin)
        };
        let run = self.span.end..self.span.end + terms[self.span.end..].iter().take_while(is_listed).count();
        let ends_there = |span: &Range<usize>| {
            terms.get(span.end).is_none_or(|it| it.is_separator() || it.role == Role::Filler)
        };
        let sums = run.filter_map(|at| tag_at(terms, at - 1, at));
        let sums: Vec<_> =
            sums.take_while(|(tag, span)| tag.count.is_some() == is_counted && ends_there(span)).collect();
        let is_headed = terms[..self.span.start].tail(1).has_role(Role::Colon);
        let shares_its_coin = !terms[self.span.end - 1].text.contains(char::is_alphabetic);
        let more = match count {
            Some(count) if !is_counted => usize::try_from(count - 1).unwrap_or(0),
            _ if is_counted || is_headed || shares_its_coin || sums.len() > 1 => sums.len(),
            _ => 0,
        };
        for (tag, span) in sums.get(..more).unwrap_or_default() {
            self.tags.push(tag.clone());
            self.span.end = span.end;
        }
    }
}
