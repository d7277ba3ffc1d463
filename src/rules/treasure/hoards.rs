//! Rolling a treasure type, and the magic in it.

use crate::dice::Formula;
use crate::limits;
use crate::markdown::clip;
use crate::reading::amounts::{Coin, amount, leading_amount};
use crate::reading::items::looks_of;
use crate::refusal::{Mistake, Refusable, ensure};
use crate::rules::book::rules::Rules;
use crate::rules::cup::Hand;
use crate::rules::treasure::coins::{COPPER_IN_GOLD, Coins};
use crate::rules::treasure::haul::{Haul, Valuable};
use crate::rules::treasure::item::Item;
use crate::secret::Secret;
use crate::text::{Name, fold, number, quote};

#[derive(Debug, thiserror::Error)]
enum Refused {
    #[error("There is no treasure type {}. Give letters like `B`, `U+V` or `Vx3`, or `unguarded 1`.", quote(.0))]
    NoSuchType(String),
    #[error("{} is not dice and then a coin, gems, jewellery or a list of magic.", quote(.0))]
    NotAPart(String),
    #[error("Each entry is the top of its range and then an item, and the tops rise.")]
    NotRanges,
    #[error("That would roll too much magic at once, or the rule set's lists of it lead round in a circle.")]
    Endless,
}

impl Mistake for Refused {}

/// Rolls on lists of magic in one hoard.
const MOST_MAGIC: usize = 500;
/// Below this level, a party finds what the lists that end in ` low` have.
const SEASONED: i64 = 4;

/// What there is, and how much.
pub enum Lot {
    Coins(Coin),
    Gems,
    Jewellery,
    Magic(Name),
}

/// A magic item's true name, count and enchantment.
pub type Find = (Name, i64, i64);

type Part = (Option<i64>, Vec<(Formula, Lot)>);

/// The percent chance, and what there is if it comes up.
pub fn part(text: &str, rules: &Rules) -> Refusable<Part> {
    let (chance, rest) = text.split_once('%').map_or((None, text), |(chance, rest)| (number(chance), rest));
    let lot = |text: &str| {
        let (dice, word) = text.trim().rsplit_once(' ')?;
        let lot = match word {
            "gems" => Lot::Gems,
            "jewellery" => Lot::Jewellery,
            _ => Coin::named(word)
                .map(Lot::Coins)
                .or_else(|| Some(Lot::Magic(rules.book.magic.get(word)?.0.clone())))?,
        };
        let dice = amount(dice)
            .ok()
            .filter(|it| matches!(lot, Lot::Coins(_)) || it.range().1 <= limits::COUNT.most)?;
        Some((dice, lot))
    };
    let lots = rest.split('&').map(lot).collect::<Option<_>>();
    Ok((chance, lots.ok_or_else(|| Refused::NotAPart(text.to_owned()))?))
}

pub fn ranges(entries: &[String]) -> Refusable<Vec<(i64, &str)>> {
    let ranges = entries.iter().map(|it| {
        it.split_once(' ').and_then(|(top, item)| Some((i64::from(top.parse::<u16>().ok()?), item)))
    });
    let ranges = ranges
        .collect::<Option<Vec<_>>>()
        .filter(|it| it.first().is_some_and(|(top, _)| *top > 0) && it.is_sorted_by(|a, b| a.0 < b.0));
    Ok(ranges.ok_or(Refused::NotRanges)?)
}

pub struct Digger<'a, 'h> {
    pub rules: &'a Rules,
    pub hand: Hand<'h>,
    pub party_level: i64,
    pub haul: Haul,
    pub finds: Vec<Find>,
    pub magic_rolls: usize,
}

impl Digger<'_, '_> {
    /// As a bestiary prints it: `B`, `U+V`, `Vx3`, `E+5000gp`. Of `R (C)`, what is carried, it takes the R.
    pub fn dig(&mut self, typed: &str) -> Refusable<()> {
        let (rules, refused) = (self.rules, || Refused::NoSuchType(typed.to_owned()));
        let terms: Vec<_> = typed
            .split('(')
            .next()
            .unwrap_or_default()
            .split(['+', ','])
            .map(|it| fold(it).replace("type", ""))
            .collect();
        limits::FOE_ATTACKS.check(terms.len()).map_err(|_| refused())?;
        for term in terms {
            if let Some(gold) = term.strip_suffix("gp").and_then(number) {
                self.haul.coins.add(Coins { gp: gold, ..Coins::default() })?;
                continue;
            }
            let repeated =
                term.rsplit_once(['x', '×']).and_then(|(name, times)| Some((name, number(times)?)));
            let (name, times) = repeated.unwrap_or((&term, 1));
            let level = name
                .strip_prefix("unguarded")
                .and_then(number)
                .filter(|level| limits::DUNGEON_LEVEL.check(*level).is_ok());
            let banded = || {
                (1..=level?).rev().find_map(|level| rules.book.treasure.get(&format!("unguarded {level}")))
            };
            let exact = rules.book.treasure.iter().find(|(known, _)| known.key() == name);
            let (_, parts) = exact.or_else(banded).ok_or_else(refused)?;
            for text in parts.iter().cycle().take(parts.len() * limits::BAND.check(times)? as usize) {
                let (chance, lots) = part(text, rules)?;
                if chance.is_none_or(|chance| self.hand.die(100) <= chance) {
                    lots.iter().try_for_each(|(dice, lot)| self.take(dice, lot))?;
                }
            }
        }
        Ok(())
    }

    fn take(&mut self, dice: &Formula, lot: &Lot) -> Refusable<()> {
        let (count, figures) = (dice.roll(&mut self.hand)?.total.max(0), &self.rules.book.valuables);
        for _ in 0..if matches!(lot, Lot::Coins(_)) { 1 } else { count } {
            let (name, gold) = match lot {
                Lot::Coins(coin) => {
                    let mut coins = Coins::default();
                    coins[*coin] = count;
                    return self.haul.coins.add(coins);
                }
                Lot::Gems => ("gem", figures.gems[self.hand.die(figures.gems.len() as i64) as usize - 1].0),
                Lot::Jewellery => ("jewellery", figures.jewellery.roll(&mut self.hand)?.total.max(0)),
                Lot::Magic(list) => {
                    self.take_magic(list)?;
                    continue;
                }
            };
            let valuable =
                Valuable { name: Name::new(name)?, count: 1, copper: gold * COPPER_IN_GOLD, gm_note: None };
            self.haul.add(Haul { valuables: vec![valuable], ..Haul::default() })?;
        }
        Ok(())
    }

    pub fn take_magic(&mut self, list: &Name) -> Refusable<()> {
        self.pick(list.as_typed())?.split('&').try_for_each(|item| self.find(item))
    }

    /// Follows lists until it has an item. Words that name no list are one.
    fn pick(&mut self, words: &str) -> Refusable<String> {
        let (mut words, lists) = (words.to_owned(), &self.rules.book.magic);
        loop {
            let (before, list, after) = match words
                .split_once('<')
                .and_then(|(before, rest)| Some((before, rest.split_once('>')?)))
            {
                Some((before, (list, after))) => (before, list, after),
                None => ("", words.as_str(), ""),
            };
            let named = |name: String| lists.iter().find(|(known, _)| known.key() == name);
            let low = named(fold(list) + "low").filter(|_| self.party_level < SEASONED);
            let Some((_, entries)) = low.or_else(|| named(fold(list))) else { return Ok(words) };
            self.magic_rolls += 1;
            ensure!(
                self.magic_rolls <= MOST_MAGIC && words.len() <= limits::TEXT.most as usize,
                Refused::Endless
            );
            let ranges = ranges(entries)?;
            let face = self.hand.die(ranges[ranges.len() - 1].0);
            words = format!("{before}{}{after}", ranges[ranges.partition_point(|(top, _)| *top < face)].1);
        }
    }

    fn find(&mut self, entry: &str) -> Refusable<()> {
        let counted = leading_amount(entry.trim()).filter(|(count, _)| count.has_dice());
        let (count, words) = counted
            .map_or(Ok((1, entry)), |(count, rest)| count.roll(&mut self.hand).map(|it| (it.total, rest)))?;
        let mut words: Vec<_> = words.split_whitespace().collect();
        let bonus_in =
            |word: &str| word.starts_with(['+', '-']).then(|| number(word.trim_end_matches(','))).flatten();
        let at = words.iter().position(|word| bonus_in(word).is_some());
        let bonus = at.and_then(|at| bonus_in(words[at])).unwrap_or(0);
        // `sword +1, flaming` is a `sword (flaming) +1`.
        let rest = at.map(|at| words.split_off(at)[1..].join(" ")).filter(|rest| !rest.is_empty());
        let name = words.join(" ") + &rest.map_or(String::new(), |rest| format!(" ({rest})"));
        self.finds.push((Name::new(&clip(&name, limits::NAME.most as usize))?, count.max(1), bonus));
        Ok(())
    }
}

/// A magic item as its finders see it: only its kind, and a `number` that tells it from others of that kind.
pub fn unrevealed((name, count, bonus): Find, number: &str, rules: &Rules) -> Refusable<Item> {
    let item = Item::new(name.as_typed(), count, bonus, rules)?;
    let standard = item
        .kind
        .clone()
        .or_else(|| rules.book.standard_named(name.as_typed().trim_start_matches("cursed ")));
    let looks = standard.as_ref().map(Name::as_typed).or(looks_of(name.as_typed())).unwrap_or("item");
    let mut strange = Item {
        name: Name::new(&format!("strange {} {number}", clip(looks, 30)))?,
        kind: standard,
        bonus: 0,
        truly: Some(Secret::new((name, bonus))),
        ..item
    };
    strange.read_name(rules);
    Ok(strange)
}

/// What a band has on it. The types from P to T are for each one of them.
pub fn carried_by(kind: &Name, band: usize) -> String {
    let terms = kind.as_typed().split('(').next().unwrap_or_default().split('+').map(str::trim);
    let is_each = |term: &str| term.len() == 1 && ("P"..="T").contains(&term) && band > 1;
    terms
        .map(|term| if is_each(term) { format!("{term}x{band}") } else { term.to_owned() })
        .collect::<Vec<_>>()
        .join("+")
}
