//! From a list as it was read to coins and items, with its dice thrown.

use crate::dice::Formula;
use crate::limits;
use crate::markdown::clip;
use crate::reading::amounts::{Coin, GearList, Good, Thing, gear_list};
use crate::refusal::Refusable;
use crate::rules::book::rules::Rules;
use crate::rules::cup::Hand;
use crate::rules::treasure::coins::Coins;
use crate::rules::treasure::item::Item;
use crate::secret::Secret;
use crate::text::{Text, grouped};

/// Coins and things together.
#[derive(Clone, Default)]
pub struct Goods {
    pub coins: Coins,
    pub items: Vec<Item>,
    /// The working of each roll, in markup.
    pub rolls: Vec<String>,
}

pub fn read(list: &str, rules: &Rules) -> Refusable<GearList> {
    let is_known =
        |words: &str| rules.book.standard_named(words).is_some() || rules.book.prices.get(words).is_some();
    Ok(gear_list(list, &is_known)?)
}

/// The GM's words about a thing, if they say more than the name that is stored. A magic item's is stored whole.
pub fn gm_note(thing: &Thing, seen: &str) -> Refusable<Option<Secret<Text>>> {
    let name = Some(&thing.name).filter(|name| !thing.is_magic && *name != seen);
    let words: Vec<_> = name.into_iter().chain(&thing.remarks).map(String::as_str).collect();
    Ok(Text::given(Some(clip(&words.join("; "), limits::TEXT.most as usize)))?.map(Secret::new))
}

impl Goods {
    pub fn roll(&mut self, amount: &Formula, hand: &mut Hand) -> Refusable<i64> {
        let thrown = amount.roll(hand)?;
        self.rolls
            .extend(amount.has_dice().then(|| format!("{} = {}", thrown.working, grouped(thrown.total))));
        Ok(thrown.total.max(0))
    }

    pub fn add_coins(&mut self, coin: Coin, amount: &Formula, hand: &mut Hand) -> Refusable<()> {
        let mut more = Coins::default();
        more[coin] = self.roll(amount, hand)?;
        self.coins.add(more)
    }

    /// How many there are, and the worth in copper of each lot. A total that does not divide leaves its odd
    /// coppers on one piece.
    pub fn lots(&mut self, thing: &Thing, hand: &mut Hand) -> Refusable<Vec<(i64, Option<i64>)>> {
        let count = thing.count.as_ref().map_or(Ok(1), |count| self.roll(count, hand))?;
        let Some(worth) = thing.worth.as_ref().filter(|_| count > 0) else { return Ok(vec![(count, None)]) };
        let copper = limits::GOLD.check(self.roll(&worth.amount, hand)?)? * worth.coin.in_copper();
        let (each, odd) = if worth.is_each { (copper, 0) } else { (copper / count, copper % count) };
        Ok(if odd == 0 {
            vec![(count, Some(each))]
        } else {
            vec![(count - 1, Some(each)), (1, Some(each + odd))]
        })
    }

    pub fn of(listed: &[Good], rules: &Rules, hand: &mut Hand) -> Refusable<Self> {
        let mut goods = Self::default();
        for good in listed {
            match good {
                Good::Coins(coin, amount) => goods.add_coins(*coin, amount, hand)?,
                Good::Thing(thing) => {
                    for (count, worth) in goods.lots(thing, hand)?.into_iter().filter(|(count, _)| *count > 0)
                    {
                        let item = Item::new(&thing.name, count, thing.bonus.unwrap_or(0), rules)?;
                        goods.items.push(worth.map_or(Ok(item.clone()), |copper| item.priced(copper))?);
                    }
                }
            }
        }
        Ok(goods)
    }
}
