//! The rule set's wandering monsters.

use crate::dice::Formula;
use crate::reading::amounts::leading_amount;
use crate::refusal::{Mistake, Refusable, ensure};
use crate::rules::book::rules::Rules;
use crate::rules::cup::Hand;
use crate::text::{Name, fold, quote};

/// Lists that one roll may pass through.
const DEEPEST: usize = 5;

#[derive(Debug, thiserror::Error)]
#[error("{} is neither a monster nor a list of wandering monsters.", quote(.0))]
struct Unknown(String);

impl Mistake for Unknown {}

pub enum Met<'a> {
    List(&'a [String]),
    /// One of these.
    Monsters(Vec<&'a Name>),
}

/// The number met, if the entry gives one, and what it leads to.
pub fn entry<'a>(text: &str, rules: &'a Rules) -> Refusable<(Option<Formula>, Met<'a>)> {
    let (count, words) = leading_amount(text).map_or((None, text), |(count, rest)| (Some(count), rest));
    let (book, key) = (&rules.book, fold(words));
    let met = match (book.monsters.get(words), book.wandering.iter().find(|(name, _)| name.key() == key)) {
        (_, Some((_, entries))) => Met::List(entries),
        (Some((name, _)), None) => Met::Monsters(vec![name]),
        (None, None) => Met::Monsters(
            book.monsters.iter().map(|(name, _)| name).filter(|name| name.key().contains(&key)).collect(),
        ),
    };
    ensure!(
        !key.is_empty() && !matches!(&met, Met::Monsters(names) if names.is_empty()),
        Unknown(text.to_owned())
    );
    Ok((count, met))
}

pub fn roll(list: &str, rules: &Rules, hand: &mut Hand) -> Refusable<(Name, Option<Formula>)> {
    let (mut text, mut count) = (list, None);
    for _ in 0..DEEPEST {
        let (given, met) = entry(text, rules)?;
        count = count.or(given);
        let mut pick = |choices: usize| if choices > 1 { hand.die(choices as i64) as usize - 1 } else { 0 };
        match met {
            Met::List(entries) => text = &entries[pick(entries.len())],
            Met::Monsters(names) => return Ok((names[pick(names.len())].clone(), count)),
        }
    }
    Err(Unknown(text.to_owned()).into())
}

/// The list for a dungeon level: the deepest that starts at or above it.
pub fn for_level(level: i64, rules: &Rules) -> String {
    let names = (1..=level).rev().map(|level| format!("level {level}"));
    names.into_iter().find(|name| rules.book.wandering.get(name).is_some()).unwrap_or_default()
}
