//! A list that a player types, in which every part is coins or a thing.

use super::contents::{each_kind, goes_on_a_bane, with_contents_bracketed};
use super::goods::{self, BadGoods, Doubt, Good};
use super::money::{Context, fixed};
use super::price::{names_coins, price_at};
use super::term::{Term, Terms, terms, written};
use super::thing::{bonuses, describe, priced};
use super::words::*;
use crate::reading::prelude::*;

/// All that Discord lets an option hold, so that a full sheet can be typed at once.
const LENGTH: Limit = Limit::new("A list's length", 0, 6_000);

/// Price lists put these after the noun: `rations, iron`.
const QUALIFIERS: &str = "long short light heavy small large great iron standard silver silvered wooden holy \
                          hooded bullseye hemp silk studded normal bastard";

#[derive(Debug, Default, PartialEq)]
pub struct GearList {
    pub goods: Vec<Good>,
    pub doubts: Vec<Doubt>,
}

type Part<'a> = Vec<Term<'a>>;

/// `is_known` says whether words name a standard item exactly, as `chain mail` does and `bone club` does not.
pub fn gear_list(typed: &str, is_known: &dyn Fn(&str) -> bool) -> Result<GearList, BadGoods> {
    LENGTH.check(typed.chars().count())?;
    let text = with_contents_bracketed(&normal_lines(typed));
    let mut list = GearList::default();
    for part in parts(&terms(&text, Context::List), is_known, &mut list.doubts)? {
        for item in split_at_and(&part, is_known) {
            list.add(item)?;
        }
    }
    list.goods = list.goods.into_iter().flat_map(each_kind).collect();
    goods::check(&list.goods)?;
    if list.goods.is_empty() { Err(BadGoods::Nothing) } else { Ok(list) }
}

/// Splits at commas, except those inside one item.
fn parts<'a>(
    terms: &[Term<'a>],
    is_known: &dyn Fn(&str) -> bool,
    doubts: &mut Vec<Doubt>,
) -> Result<Vec<Part<'a>>, BadGoods> {
    let mut parts: Vec<Part> = Vec::new();
    // The comma before this part, if the part may belong to the last.
    let mut comma: Option<&Term> = None;
    for ended in terms.split_inclusive(|it| it.is(",") || it.role == Role::Break) {
        let mut part = ended;
        while let [rest @ .., last] = part
            && last.is_separator()
        {
            part = rest;
        }
        while let [first, rest @ ..] = part
            && (first.is_separator() || first.is("*") && rest.first().is_some_and(|it| it.follows_a_space))
        {
            if first.is("-") && rest.first().is_some_and(|it| it.is_money() && !it.follows_a_space) {
                return Err(BadGoods::NegativeCoins(written(part)));
            }
            part = rest;
        }
        match parts.last_mut().filter(|_| comma.is_some() && !part.is_empty()) {
            Some(last) if goes_on_a_bane(last, part) && !is_known(&describe(part).name) => {
                last.extend(comma.into_iter().chain(part).cloned())
            }
            Some(last) if only_describes(part) => last.extend_from_slice(part),
            Some(last) if is_inverted(last, part, is_known) => {
                if is_known(&describe(part).name) {
                    doubts.push(Doubt::OneItem(format!("{}, {}", written(&*last), written(part))));
                }
                let noun = last.iter().position(|it| it.role == Role::Name).unwrap_or(0);
                let words =
                    part.iter().take_while(|it| matches!(it.role, Role::Name | Role::Measure)).count();
                last[noun].follows_a_space = true;
                last.splice(noun..noun, part[..words].iter().cloned());
                last.extend_from_slice(&part[words..]);
            }
            _ if part.is_empty() => {}
            _ => parts.push(part.to_vec()),
        }
        limits::ITEMS.check(parts.len())?;
        // No name is so long, and joining without end would take more than linear time.
        comma = ended.last().filter(|it| it.is(",") && parts.last().is_some_and(|it| it.len() < 20));
    }
    Ok(parts)
}

/// The `+1` of `sword, +1`, the `50 ft` of `rope, 50 ft`, and `worth 50 gp`.
fn only_describes(part: &[Term]) -> bool {
    let is_size =
        |it: &Term| it.text.starts_with(|c: char| c.is_ascii_digit()) && it.text.ends_with(['\'', '"']);
    let is_detail = |it: &Term| match it.role {
        Role::Measure => !it.text.to_ascii_lowercase().ends_with("handed"),
        role => matches!(role, Role::Bonus(_) | Role::Times | Role::Aside) || is_size(it),
    };
    let is_price = part.iter().all(|it| it.role != Role::Name)
        && part.iter().any(Term::is_money)
        && part.iter().any(|it| matches!(it.role, Role::Worth | Role::Each | Role::Total));
    let is_second_bonus =
        matches!(part, [bonus, vs, ..] if matches!(bonus.role, Role::Bonus(_)) && vs.role == Role::Link);
    part.iter().all(is_detail) || is_price || is_second_bonus
}

/// `sword, two-handed` and `mail, chain`. `crossbow, bolts` is the other way round, and stays two things.
fn is_inverted(noun: &[Term], after: &[Term], is_known: &dyn Fn(&str) -> bool) -> bool {
    let (first, second) = (describe(noun), describe(after));
    let is_counted = after[0].role == Role::Count || after[0].is("a an");
    // In `bolts, crossbow` the second is a thing in its own right, and another thing.
    let is_ammunition = first.name.ends_with('s') && is_known(&second.name);
    let is_qualifier = second.name == "two-handed" || is_among(&second.name, QUALIFIERS);
    let has_noun = noun.has_role(Role::Name) && !noun.iter().any(Term::is_money);
    let is_standard = !second.name.is_empty() && is_known(&format!("{} {}", second.name, first.name));
    has_noun && !is_counted && !is_ammunition && (is_qualifier || is_standard)
}

/// `sword and shield` is two things, and so is `rope and 3 spikes`; `flint and steel` is one.
fn split_at_and<'p, 'a>(part: &'p [Term<'a>], is_known: &dyn Fn(&str) -> bool) -> Vec<&'p [Term<'a>]> {
    let is_standard = |item: &[Term]| {
        let name = describe(item).name;
        let words: Vec<_> = name.split(' ').take_while(|word| fold(word) != "of").take(8).collect();
        (0..words.len()).any(|from| is_known(&words[from..].join(" ")))
    };
    let pieces: Vec<_> = part.split(|it| it.role == Role::And).collect();
    let is_all_standard =
        matches!(pieces[..], [first, second, ..] if is_standard(first) && is_standard(second));
    let (mut items, mut start, mut at) = (Vec::new(), 0, 0);
    for pair in pieces.windows(2) {
        at += pair[0].len() + 1;
        let opens = pair[1]
            .first()
            .is_some_and(|it| it.is_money() || it.is("a an") || matches!(it.role, Role::Count | Role::Times));
        let is_held = pair[0].windows(2).any(|it| it[0].is("of with") && it[1].is_money());
        if is_all_standard
            || !is_held
                && (opens
                    || pair[0]
                        .last()
                        .is_some_and(|it| it.has_money() || it.role == Role::Each || it.role == Role::Total))
        {
            items.push(&part[start..at - 1]);
            start = at;
        }
    }
    items.push(&part[start..]);
    items.retain(|item| !item.is_empty());
    items
}

/// A gear list has no prose, so any name but a container's can have a price.
fn is_goods(term: &Term) -> bool {
    term.role == Role::Name && !term.is_noun(PURSES) && !term.is_noun(CONTAINERS)
}

impl GearList {
    fn add(&mut self, item: &[Term]) -> Result<(), BadGoods> {
        let sums = || item.iter().flat_map(|it| std::iter::once(it).chain(&it.inner));
        let words: Vec<_> =
            item.iter().filter(|it| !it.has_money() && !it.is("in of worth /")).cloned().collect();
        if item.iter().any(Term::has_money)
            && (words.is_empty() || words.len() <= 2 && names_coins(&words) && !words[0].is_noun(PURSES))
        {
            self.goods.extend(sums().filter_map(|it| match it.role {
                Role::Money(coin) => Some(Good::Coins(coin, it.amount.clone()?)),
                _ => None,
            }));
            return Ok(());
        }
        let price = (0..item.len())
            .filter(|&at| item[at].has_money())
            .take(3)
            .find_map(|at| price_at(item, 0, at, is_goods));
        let span = price.as_ref().map_or(0..0, |price| price.span.clone());
        let words = [&item[..span.start], &item[span.end..]].concat();
        let all: Vec<_> = bonuses(&words).chain(words.iter().flat_map(|it| bonuses(&it.inner))).collect();
        limits::ENCHANTMENT.check_given(all.first().copied())?;
        if all.len() > 1 {
            return Err(BadGoods::TwoEnchantments);
        }
        let mut thing = describe(&words);
        // `a torch` is one, and `a quiver of arrows` is not.
        if words.is(0, "a an") && !thing.name.contains(" of ") && !thing.name.ends_with('s') {
            thing.count = thing.count.or_else(|| fixed(1));
        }
        if fold(&thing.name).is_empty() {
            return Err(BadGoods::Nameless(written(item)));
        }
        limits::NAME.check(thing.name.chars().count())?;
        if words.iter().any(Term::has_money) {
            self.doubts.push(Doubt::CoinsInItem(thing.name.clone()));
        }
        match price {
            Some(price) => self.goods.extend(priced(&thing, &price, &mut self.doubts)),
            None => self.goods.push(Good::Thing(thing)),
        }
        Ok(())
    }
}
