//! One kind of attack, such as `2 claws (1d3 + paralysis)`, and the pairing of names with damage.

use super::attack::AttackDoubt;
use super::damage::{self, LEAST_MULTIPLIER};
use super::words::{self, is_effect, is_filler, is_plain, is_weapon};
use crate::reading::prelude::*;

const NAME_WORDS: usize = 4;
const RIDER_LENGTH: usize = 100;
/// More attacks than any limit allows, and few enough to list before refusing them.
const MOST_LISTED: i64 = 1_000;
const MOST_KINDS: usize = limits::FOE_ATTACKS.most as usize;

#[derive(Clone, Default)]
pub struct Part {
    pub count: Option<i64>,
    pub name: Option<String>,
    pub damage: Option<Formula>,
    pub rider: Option<String>,
    /// The rider was printed in brackets after the damage.
    pub bracketed: bool,
    /// It says `each` or `all`.
    pub for_all: bool,
    /// Its count came first and has no `x`, so it may also count the attacks after it.
    pub may_be_total: bool,
}

impl Part {
    pub fn times(&self) -> i64 {
        self.count.unwrap_or(1)
    }

    pub fn is_empty(&self) -> bool {
        self.count.is_none() && self.name.is_none() && self.damage.is_none() && self.rider.is_none()
    }

    pub fn add_rider(&mut self, words: &[Token]) {
        let added = words.trimmed(|token| token.is("+ plus , . : ; - = *")).written();
        let joined = self.rider.iter().chain([&added]).filter(|text| !text.is_empty()).cloned();
        self.rider = tidy_rider(&joined.collect::<Vec<_>>().join(", "));
    }

    /// Adds unmarked words as the name if they hold a weapon, and otherwise as the effect.
    pub fn add_words(&mut self, words: &[Token]) {
        let is_name =
            words.iter().any(is_weapon) && !words.iter().any(is_effect) && words.len() <= NAME_WORDS;
        if is_name && self.name.is_none() {
            self.name = name(words);
        } else if words.iter().any(is_plain) && !words.iter().all(|token| token.is("str strength bonus")) {
            self.add_rider(words);
        }
    }

    /// Reads what follows the damage.
    pub fn add_tail(&mut self, mut rest: &[Token]) {
        while let Some(first) = rest.first() {
            rest = if let Some((times, after)) = repeats(rest) {
                self.count = Some(times);
                after
            } else if first.is("+ plus") {
                let end = rest.len()
                    - if rest.len() > 3 && repeats(&rest[rest.len() - 2..]).is_some() { 2 } else { 0 };
                let fenced = rest.past(1).bracket().filter(|(_, after)| after.is_empty());
                let end = if fenced.is_some() { rest.len() } else { end };
                if !is_bonus(&rest[..end]) {
                    self.add_rider(fenced.map_or(&rest[..end], |(inner, _)| inner));
                }
                rest.past(end)
            } else if let Some((inner, after)) = rest.bracket() {
                self.add_bracket(inner);
                after
            } else if first.is("each all both") {
                self.for_all = true;
                rest.past(1)
            } else if is_filler(first) || (matches!(first.kind, Kind::Mark(_)) && !first.is("-")) {
                rest.past(1)
            } else {
                let ends = |at: &usize| rest.is(*at, "+ plus each (") || repeats(&rest[*at..]).is_some();
                let length = (1..rest.len()).find(ends).unwrap_or(rest.len());
                self.add_words(&rest[..length]);
                rest.past(length)
            };
        }
    }

    fn add_bracket(&mut self, inner: &[Token]) {
        match damage::leading(inner) {
            // `2-8 (2d4)` says the same thing twice, and the dice say it better.
            Some((dice, []))
                if self.damage.as_ref().is_some_and(|own| !own.has_dice() || own.range() == dice.range()) =>
            {
                self.damage = if dice.has_dice() { Some(dice) } else { self.damage.take() };
            }
            Some((_, [])) => {}
            _ if inner.len() == 1 && inner.is(0, "each all") => self.for_all = true,
            _ if is_bonus(inner) => {}
            _ => {
                let had_rider = self.rider.is_some();
                self.add_words(inner);
                self.bracketed = !had_rider && self.rider.is_some();
            }
        }
    }

    /// A `poison bite` says what it does in its name.
    pub fn named_effect(&self) -> Option<String> {
        Some(tokens(self.name.as_ref()?).into_iter().find(is_effect)?.text.to_owned())
    }

    /// This attack's name with another's damage.
    fn with_damage_of(&self, damage: &Self) -> Self {
        // `bite + hug` with `1d8 + 2d8` has the effect's name in one field and its dice in the other.
        let rider = match (&self.rider, &damage.rider) {
            (Some(name), Some(dice)) if !tokens(dice).iter().any(Token::is_word) => {
                tidy_rider(&format!("{name} {dice}"))
            }
            (_, rider) => rider.clone(),
        };
        Self {
            count: self.count,
            name: self.name.clone().or_else(|| damage.name.clone()),
            damage: damage.damage.clone().or_else(|| self.damage.clone()),
            rider: rider.or_else(|| self.rider.clone()).or_else(|| damage.named_effect()),
            may_be_total: self.may_be_total,
            ..damage.clone()
        }
    }
}

/// `+3` or `+3 to hit`.
pub fn is_bonus(tokens: &[Token]) -> bool {
    tokens.is(0, "+ -")
        && tokens.number(1).is_some()
        && (tokens.is(2, "with") || tokens.past(2).iter().all(|token| token.is("to hit to-hit .")))
}

/// A leading `x2`, `(x2)` or `twice`, and the rest.
pub fn repeats<'t, 'a>(tokens: &'t [Token<'a>]) -> Leading<'t, 'a, i64> {
    let (times, length) = match tokens {
        [twice, ..] if twice.is("twice") => (2, 1),
        // `x2 on a charge` multiplies damage.
        [x, _, next, ..] if x.is("x") && next.is("damage dmg on if when vs") => return None,
        [x, times, ..] if x.is("x") => (times.number().filter(|times| *times < LEAST_MULTIPLIER)?, 2),
        [open, a, b, close, ..] if open.opens() && close.closes() && (a.is("x") || b.is("x attacks")) => {
            (words::count(a).or(b.number())?, 4)
        }
        _ => return None,
    };
    Some((times, tokens.past(length)))
}

pub fn name(words: &[Token]) -> Option<String> {
    let fits = |token: &&Token| is_plain(token) && (2..=30).contains(&token.text.len());
    let words: Vec<_> = words
        .iter()
        .take_while(|token| !token.is("due per if when"))
        .filter(fits)
        .take(NAME_WORDS)
        .copied()
        .collect();
    let is_mode =
        |at: &usize| words.is(*at, "melee ranged") || (words.is(*at, "missile") && words.is(at + 1, "fire"));
    let kept: Vec<_> = words
        .iter()
        .take((1..words.len()).find(is_mode).unwrap_or(NAME_WORDS))
        .map(|token| token.text)
        .collect();
    (!kept.is_empty()).then(|| kept.join(" "))
}

/// Short, with paired brackets and no markup, so that it can be printed and read again.
fn tidy_rider(text: &str) -> Option<String> {
    let is_safe = |c: char| c.is_alphanumeric() || " +-/%,.':;=\"()".contains(c);
    let safe: String = text.chars().map(|c| if is_safe(c) { c } else { ' ' }).collect();
    let mut words = tokens(&safe);
    words.retain(|token| token.end() <= RIDER_LENGTH);
    let mut open = 0;
    let is_paired = words.iter().all(|token| {
        open += i32::from(token.opens()) - i32::from(token.closes());
        open >= 0
    });
    if !is_paired || open > 0 {
        return tidy_rider(&words.written().replace(['(', ')'], " "));
    }
    let kept = words.trimmed(|token| token.is("+ plus , . : ; - ="));
    kept.iter().any(|token| token.is_word() || token.is_figures()).then(|| kept.written())
}

pub fn total(parts: &[Part]) -> i64 {
    parts.iter().map(Part::times).sum()
}

/// In `2 claws 1d4/1d4` and `3: 1d4/1d4/1d8`, the count is of the dice that follow it.
pub fn spread_counts(parts: &mut [Part]) {
    let is_bare = |part: &&Part| part.damage.is_some() && part.name.is_none() && part.count.is_none();
    for at in 0..parts.len() {
        let (first, later) = parts[at..].split_at_mut(1);
        let bare = later.iter().take(MOST_KINDS).take_while(is_bare).count();
        let is_alike = later[..bare].iter().all(|part| part.damage == first[0].damage);
        // `2 claws 1d4/1d8` may have left a bite unnamed.
        let is_counted = first[0].times() == bare as i64 + 1 && (is_alike || first[0].name.is_none());
        if bare > 0 && is_counted && first[0].damage.is_some() && first[0].may_be_total {
            first[0].count = None;
        }
    }
}

/// Expands counts, so that each item is one attack.
pub fn one_by_one(parts: &[Part]) -> impl Iterator<Item = Part> {
    let each = parts.iter().flat_map(|part| (0..part.times()).map(|_| Part { count: None, ..part.clone() }));
    each.take(MOST_LISTED as usize)
}

/// Gives `2 claws, 1 bite` its dice from `1d6 bite, 1d3 claw, 3d6 breath`, if each attack is named there once.
fn by_name(names: &[Part], damages: &[Part]) -> Option<Vec<Part>> {
    let stem = |part: &Part| Some(part.name.as_ref()?.to_lowercase().trim_end_matches('s').to_owned());
    let paired = names.iter().take(MOST_KINDS).map(|name| {
        let own = stem(name)?;
        let mut alike = damages.iter().filter(|damage| stem(damage).as_ref() == Some(&own));
        let damage =
            alike.next().filter(|damage| damage.times() <= name.times() && alike.next().is_none())?;
        Some(name.with_damage_of(damage))
    });
    paired.collect::<Option<_>>().filter(|_| names.len() <= MOST_KINDS)
}

/// Gives `claw/claw/bite` the damage `1d3/1d6`, or gives `3` the damage `claws 1d3, bite 1d6`.
fn by_kind(names: &[Part], damages: &[Part]) -> Option<Vec<Part>> {
    if let [only @ Part { name: None, .. }] = names {
        let is_plural =
            |part: &Part| part.count.is_none() && part.name.as_ref().is_some_and(|name| name.ends_with('s'));
        let spare = only.times() - total(damages);
        let counted = |part: &Part| Part {
            count: if is_plural(part) { Some(1 + spare) } else { part.count },
            ..part.clone()
        };
        let is_clear = spare > 0 && damages.iter().filter(|part| is_plural(part)).count() == 1;
        return is_clear.then(|| damages.iter().map(counted).collect());
    }
    let kinds: Vec<_> = names.chunk_by(|one, next| one.name.is_some() && one.name == next.name).collect();
    let paired = kinds
        .iter()
        .zip(damages)
        .flat_map(|(kind, damage)| kind.iter().map(|name| name.with_damage_of(damage)));
    (kinds.len() == damages.len() && total(damages) == damages.len() as i64).then(|| paired.collect())
}

/// Gives `2 claws, 1 bite` the damage `1d3/1d3/1d6`, or `1d3/1d6`, or `1d3 each`.
pub fn pair(names: &[Part], damages: &[Part], doubts: &mut Vec<AttackDoubt>) -> Vec<Part> {
    let (made, given) = (total(names), total(damages));
    if names.is_empty() || damages.is_empty() {
        return [names, damages].concat();
    }
    if let Some(paired) = by_name(names, damages) {
        return paired;
    }
    if made == given {
        return one_by_one(names)
            .zip(one_by_one(damages))
            .map(|(name, damage)| name.with_damage_of(&damage))
            .collect();
    }
    if names.len() as i64 == given || (given == 1 && damages[0].for_all) {
        let damages: Vec<_> = one_by_one(damages).collect();
        return names
            .iter()
            .zip(damages.iter().cycle())
            .map(|(name, damage)| name.with_damage_of(damage))
            .collect();
    }
    if let Some(paired) = by_kind(names, damages) {
        return paired;
    }
    if names.iter().all(|name| name.count.is_none()) && made < given {
        // `claws, bite` with three sets of dice does not say how many claws.
        let name = if let [only] = names { only.clone() } else { Part::default() };
        return one_by_one(damages).map(|damage| name.with_damage_of(&damage)).collect();
    }
    doubts.push(AttackDoubt::Count(made));
    let damages = one_by_one(damages).chain(std::iter::repeat(if given == 1 {
        damages[0].clone()
    } else {
        Part::default()
    }));
    one_by_one(names).zip(damages).map(|(name, damage)| name.with_damage_of(&damage)).collect()
}
