//! A section of a rule-set file: entries that are found by name.

use crate::refusal::{Mistake, Refusable};
use crate::text::{Name, fold, is_same_noun, list, quote};
use serde::Deserialize;
use std::collections::BTreeMap;
use toml::Spanned;

use crate::markdown::plain;

#[derive(Debug, Deserialize)]
pub struct Catalogue<T>(BTreeMap<Name, Spanned<T>>);

pub trait Aliased {
    fn aliases(&self) -> &[Name] {
        &[]
    }
}

macro_rules! aliased {
    ($($kind:ty),+) => {$(
        impl $crate::rules::book::catalogue::Aliased for $kind {
            fn aliases(&self) -> &[Name] {
                &self.aliases
            }
        }
    )+};
}
pub(crate) use aliased;

impl<T> Aliased for Vec<T> {}

impl<T: Aliased> Catalogue<T> {
    pub fn iter(&self) -> impl Iterator<Item = (&Name, &T)> + Clone {
        self.0.iter().map(|(name, entry)| (name, entry.get_ref()))
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(Name::as_typed)
    }

    /// By its whole name or an alias, in the singular or the plural.
    pub fn get(&self, typed: &str) -> Option<(&Name, &T)> {
        let key = fold(typed);
        let answers = |(name, entry): &(&Name, &T)| {
            [*name].into_iter().chain(entry.aliases()).any(|it| is_same_noun(it.key(), &key))
        };
        self.iter().find(|(name, _)| name.key() == key).or_else(|| self.iter().find(answers))
    }

    /// Or else by the start of any word in its name. The error holds the near ones.
    pub fn find(&self, typed: &str) -> Result<(&Name, &T), Vec<Name>> {
        let key = fold(typed);
        let is_near = |(name, _): &(&Name, &T)| {
            let words: Vec<_> = name.as_typed().split(' ').collect();
            !key.is_empty() && (0..words.len()).any(|from| fold(&words[from..].concat()).starts_with(&key))
        };
        self.get(typed).map_or_else(
            || match self.iter().filter(is_near).take(12).collect::<Vec<_>>()[..] {
                [only] => Ok(only),
                ref near => Err(near.iter().map(|(name, _)| (*name).clone()).collect()),
            },
            Ok,
        )
    }

    /// Those that share the last word that any does: the spiders, for a `giant spider`.
    pub fn akin(&self, typed: &str) -> Vec<Name> {
        let sharing = |word: &str| {
            let shares =
                |name: &&Name| name.as_typed().split(' ').any(|own| is_same_noun(&fold(own), &fold(word)));
            Some(self.0.keys().filter(shares).take(12).cloned().collect::<Vec<_>>())
                .filter(|it| !it.is_empty())
        };
        typed.split(' ').rev().take(8).filter(|word| word.len() > 2).find_map(sharing).unwrap_or_default()
    }

    pub fn require(&self, typed: &str, what: &'static str) -> Refusable<(&Name, &T)> {
        Ok(self.find(typed).map_err(|near| {
            let is_short = near.is_empty() && self.0.len() <= 20;
            let near = if near.is_empty() { self.akin(typed) } else { near };
            NotListed {
                what,
                typed: typed.to_owned(),
                near: if is_short { self.0.keys().cloned().collect() } else { near },
            }
        })?)
    }

    /// Where in the file the first entry that fails stands, and why.
    pub fn check(&self, check: impl Fn(&T) -> Refusable<()>) -> Result<(), (usize, String)> {
        self.check_named(|_, entry| check(entry))
    }

    pub fn check_named(&self, check: impl Fn(&Name, &T) -> Refusable<()>) -> Result<(), (usize, String)> {
        self.0.iter().try_for_each(|(name, entry)| {
            check(name, entry.get_ref()).map_err(|cause| {
                (entry.span().start, format!("{}: {}", name.as_typed(), plain(&cause.to_string())))
            })
        })
    }
}

#[derive(Debug, thiserror::Error)]
#[error("There is no {what} {}.{}", quote(.typed), if .near.is_empty() { String::new() } else { format!(" Choose from: {}.", list(.near)) })]
struct NotListed {
    what: &'static str,
    typed: String,
    near: Vec<Name>,
}

impl Mistake for NotListed {}
