//! Reads the words of a treasure line that hold no sum: magic items, and remarks on things already named.

use super::goods::{Good, Hoard, Thing};
use super::money::Context;
use super::phrase::phrases;
use super::term::{Term, Terms, terms, written};
use super::thing::{UNNAMED, named};
use super::words::*;
use crate::reading::prelude::*;

impl Hoard {
    /// Keeps the magic among words that have no price, and sets the rest aside.
    pub(super) fn read_unpriced(&mut self, terms: &[Term]) {
        // The left-over phrase that a remark would be about, unless a good came after it.
        let mut subject = None;
        for phrase in phrases(terms) {
            let (before, words) = (&terms[..phrase.start], &terms[phrase]);
            let (thing, names) = (named(words), || words.iter().filter(|it| it.role == Role::Name));
            let is_power = (names().next().is_some() || thing.bonus.is_some())
                && names().all(|it| it.is(ENCHANTED) || it.is(POWERS))
                && !words.iter().any(|it| it.is(NOT_MAGIC) || it.is("no"));
            // `It is a ring of flying` says what the last thing is, but `Inside is a wand` adds another.
            let verbs = before.iter().rev().take_while(|it| it.role == Role::Is).count();
            let is_about_it = verbs > 0 && before.tail(verbs + 1).is(0, "it they that which each ,")
                || words.is(0, "that which") && names().next().is_some();
            let is_named_again = verbs > 0 && subject.is_some_and(|at| self.earlier_good(at).is_some());
            if (is_power || is_about_it || is_named_again && thing.is_magic)
                && let Some(last) = self.subject(subject.take(), is_power || thing.is_magic)
            {
                last.add_remark(words, thing, is_power);
            } else if thing.is_magic && !is_power && thing.name != UNNAMED && words[0].role != Role::Link {
                self.goods.push(Good::Thing(thing));
                subject = None;
            } else if words
                .iter()
                .any(|it| matches!(it.role, Role::Name | Role::Aside | Role::Measure | Role::Count))
            {
                subject = if words[0].role == Role::Link { subject } else { Some(self.left_over.len()) };
                self.left_over.push(written(words));
            }
        }
    }

    /// The good that a left-over phrase such as `The ring` names again.
    fn earlier_good(&self, phrase: usize) -> Option<usize> {
        self.goods
            .iter()
            .rposition(|good| matches!(good, Good::Thing(it) if refers_to(&self.left_over[phrase], &it.name)))
    }

    /// The thing that a remark is about. A left-over phrase becomes a good if the remark makes it magic.
    fn subject(&mut self, left_over: Option<usize>, is_magic: bool) -> Option<&mut Thing> {
        let earlier = left_over.and_then(|at| self.earlier_good(at));
        if let Some(at) = left_over {
            if earlier.is_none()
                && (!is_magic || self.left_over[at].split(' ').any(|word| is_among(word, FIXTURES)))
            {
                return None;
            }
            let phrase = self.left_over.remove(at);
            if earlier.is_none() {
                let first = self.left_over.iter().position(|it| refers_to(&phrase, it));
                let phrase = first.map_or(phrase, |first| self.left_over.remove(first));
                self.goods.push(Good::Thing(named(&terms(&phrase, Context::Prose))));
            }
        }
        let at = earlier.or(self.goods.len().checked_sub(1))?;
        if let Good::Thing(thing) = &mut self.goods[at] { Some(thing) } else { None }
    }
}

/// Whether a phrase like `The ring` has the noun of an earlier one.
fn refers_to(phrase: &str, earlier: &str) -> bool {
    let (first, noun) = phrase.split(' ').next().zip(phrase.rsplit(' ').next()).unwrap_or_default();
    is_among(first, "the this these") && is_among(noun, earlier)
}

impl Thing {
    /// `said` is what the words would be as a thing of their own.
    fn add_remark(&mut self, words: &[Term], said: Self, is_power: bool) {
        self.is_magic |= is_power || said.is_magic;
        self.bonus = said.bonus.or(self.bonus);
        if said.is_magic && !is_power {
            self.remarks.push(std::mem::replace(&mut self.name, said.name));
        } else if is_power
            && !said.name.contains("magic")
            && said.name != UNNAMED
            && limits::NAME.check(self.name.len() + said.name.len() + 3).is_ok()
        {
            self.name = format!("{} ({})", self.name, said.name);
        } else if !said.name.starts_with("magic") {
            self.remarks.push(written(words));
        }
    }
}
