//! Buying, selling and giving, and what a new character starts with.

use crate::campaign::offer::Offer;
use crate::campaign::stash::Stash;
use crate::game::prelude::*;
use crate::game::standing::CharacterSheet;
use crate::game::treasure::gear::{Parting, Received, is_valuable, part_with, priced_again, receive, take};
use crate::ids::SceneId;
use crate::reading::amounts::{Coin, Good, Worth, leading_amount};
use crate::rules::book::rules::Rules;
use crate::rules::book::wares::Price;
use crate::rules::cup::{Dice, Hand};
use crate::rules::treasure::coins::{COPPER_IN_GOLD, Coins};
use crate::rules::treasure::goods::{self, Goods};
use crate::rules::treasure::item::Item;
use crate::text::list;
use std::collections::BTreeSet;

/// What is not a valuable sells for its price divided by this.
const SECOND_HAND: i64 = 2;

#[derive(Debug, thiserror::Error)]
enum Refused {
    #[error("The price list has no {}. Give its price, like `silk rope 10 gp`.{}", quote(.0), if .1.is_empty() { String::new() } else { format!(" It does have: {}.", list(.1)) })]
    Unpriced(String, Vec<Name>),
    #[error("Coins are not for sale. Name an item, with its price after it if it needs one.")]
    Coins,
    #[error("Give an item one price: what is paid for it.")]
    TwoPrices,
    #[error("{0} cannot give to themselves.")]
    ToSelf(Name),
    #[error("{0} cannot afford any of the pack.")]
    Penniless(Name),
    #[error("No character of yours here has any valuables to sell.")]
    NoValuables,
}

impl Mistake for Refused {}

pub enum Trade {
    /// With the cost, and what a pack lacks for want of coin.
    Bought(Received, Coins, Vec<Item>),
    Sold(Vec<Item>, Coins),
    Gave(Name, Received),
    Endowed(Dice, Coins),
}

/// Each character or stash, what was sold from it, and the price.
pub struct SoldValuables(pub Vec<(Name, Vec<Item>, Coins)>);

/// `after` is whoever now holds the goods, or who sold them.
pub struct Traded {
    pub trade: Trade,
    pub after: CharacterSheet,
}

/// The words that matter, in any order, so that `50' rope` is `rope (50 ft)`.
fn gist(words: &str) -> BTreeSet<String> {
    let spaced = words.to_lowercase().replace(|c: char| !c.is_alphanumeric(), " ");
    let parts = spaced.split(' ').flat_map(|word| {
        let (digits, letters) = word.split_at(word.find(|c: char| !c.is_ascii_digit()).unwrap_or(word.len()));
        [digits, letters]
    });
    parts
        .filter(|word| !["", "of", "ft", "feet", "foot", "long", "day", "days"].contains(word))
        .map(|word| word.trim_end_matches('s').to_owned())
        .collect()
}

fn listed<'a>(item: &Item, words: &str, rules: &'a Rules) -> Option<(&'a Name, &'a Price)> {
    let is_plain = item.bonus == 0 && item.truly.is_none();
    let by_kind = || {
        rules
            .book
            .prices
            .iter()
            .find(|(name, _)| rules.book.standard_named(name.as_typed()).as_ref() == Some(&item.name))
    };
    let reworded = || {
        rules.book.prices.iter().find(|(name, it)| {
            it.aliases.iter().chain([*name]).any(|known| gist(known.as_typed()) == gist(words))
        })
    };
    rules.book.prices.get(words).or_else(reworded).or_else(by_kind).filter(|_| is_plain)
}

/// In copper, with any fraction rounded up.
fn cost_of(count: i64, price: &Price) -> i64 {
    let lot = price.count.map_or(1, |lot| lot.0);
    (price.gp.0 * COPPER_IN_GOLD * count + lot - 1) / lot
}

fn typed_price(worth: &Worth, count: i64, goods: &mut Goods, hand: &mut Hand) -> Refusable<i64> {
    Ok(limits::GOLD.check(goods.roll(&worth.amount, hand)?)?
        * worth.coin.in_copper()
        * if worth.is_each { count } else { 1 })
}

/// Each item with its cost. With no count, as many as are sold together.
fn order(play: &mut Play, list: &str, notes: &mut Goods) -> Refusable<Vec<(Item, i64)>> {
    let (rules, mut hand) = (&play.rules, play.cup.open());
    let read = goods::read(&with_prices(list), rules)?;
    notes.rolls.extend(read.doubts.iter().map(ToString::to_string));
    let line = |good: &Good| {
        let Good::Thing(thing) = good else { return Err(Refused::Coins.into()) };
        ensure!(priced_again(thing, rules).is_none(), Refused::TwoPrices);
        let item = Item::new(&thing.name, 1, thing.bonus.unwrap_or(0), rules)?;
        let price = listed(&item, &thing.name, rules);
        let usual = price.and_then(|(_, price)| price.count).map_or(1, |lot| lot.0);
        let each = if thing.counts_lots() { usual } else { 1 };
        let typed = thing.count.as_ref().map(|count| notes.roll(count, &mut hand)).transpose()?;
        let count = limits::COUNT.check(typed.map_or(usual, |count| count * each))?;
        let cost = match (&thing.worth, price) {
            (Some(worth), _) => typed_price(worth, count, notes, &mut hand)?,
            (None, Some((_, price))) => cost_of(count, price),
            (None, None) => {
                return Err(Refused::Unpriced(item.label(), rules.book.prices.akin(&thing.name)).into());
            }
        };
        Ok((
            Item::new(price.map_or(&thing.name, |(name, _)| name.as_typed()), count, item.bonus, rules)?,
            cost,
        ))
    };
    read.goods.iter().map(line).collect()
}

fn pay_for(
    play: &mut Play,
    id: CreatureId,
    order: Vec<(Item, i64)>,
    goods: Goods,
    lacking: Vec<Item>,
) -> Refusable<Traded> {
    let (items, costs): (Vec<_>, Vec<_>) = order.into_iter().unzip();
    let cost = costs.into_iter().fold(0, i64::saturating_add);
    play.notes.entry.is_aside = true;
    let received = play.apply(id, |it, rules, _| {
        it.require_alive()?;
        it.character_mut()?.coins.pay(cost)?;
        receive(it.character_mut()?, Goods { items, ..goods }, false, rules)
    })?;
    Ok(Traded {
        trade: Trade::Bought(received, Coins::worth(cost), lacking),
        after: CharacterSheet::of(play, id)?,
    })
}

pub fn buy(play: &mut Play, who: Pick, list: &str) -> Refusable<Traded> {
    let (id, mut notes) = (play.actor(Act::Handle, who)?, Goods::default());
    let order = order(play, list, &mut notes)?;
    pay_for(play, id, order, notes, vec![])
}

/// As much of the class's pack as the purse runs to, the cheapest first, so that nobody goes without a light.
pub fn buy_pack(play: &mut Play, who: CreatureId) -> Refusable<Traded> {
    let id = play.actor(Act::Handle, who)?;
    let sheet = play.creature(id).character()?;
    let (pack, mut purse) =
        (play.rules.class(sheet).pack.clone().unwrap_or_default(), sheet.coins.in_copper());
    let whole = order(play, &pack, &mut Goods::default())?;
    let mut cheapest_first: Vec<_> = whole.iter().collect();
    cheapest_first.sort_by_key(|(_, cost)| *cost);
    let lacking: Vec<_> = cheapest_first
        .into_iter()
        .skip_while(|(_, cost)| {
            purse -= cost;
            purse >= 0
        })
        .map(|(item, _)| item.clone())
        .collect();
    ensure!(lacking.len() < whole.len(), Refused::Penniless(play.creature(id).name.clone()));
    let afforded = whole.into_iter().filter(|(item, _)| !lacking.contains(item)).collect();
    pay_for(play, id, afforded, Goods::default(), lacking)
}

pub fn roll_starting_gold(play: &mut Play, who: CreatureId) -> Refusable<Traded> {
    let (id, dice) = (play.actor(Act::Record, who)?, play.cup.open().dice(3, 6));
    let gold = Coins { gp: dice.total() * 10, ..Coins::default() };
    play.campaign.creatures.edit(id).character_mut()?.coins.add(gold)?;
    play.notes.entry.is_aside = true;
    play.offer(Offer::Pack { who });
    Ok(Traded { trade: Trade::Endowed(dice, gold), after: CharacterSheet::of(play, id)? })
}

/// What a dealer pays for these, if nobody names a price.
pub fn resale(item: &Item, rules: &Rules) -> Option<i64> {
    let half = || {
        listed(item, item.name.as_typed(), rules).map(|(_, price)| cost_of(item.count, price) / SECOND_HAND)
    };
    item.worth_cp.map(|each| each * item.count).or_else(half)
}

pub fn sell(play: &mut Play, who: Pick, list: &str) -> Refusable<Traded> {
    let id = play.actor(Act::Bequeath, who)?;
    let priced = with_prices(list);
    let ((sold, prices), mut copper) = (take(play, id, &priced, None, Parting::Sold)?, 0_i64);
    ensure!(sold.coins == Coins::default(), Refused::Coins);
    for (item, price) in sold.items.iter().zip(prices) {
        // `2 gems (50 gp)` picks out those gems, and names no other price.
        let price = price
            .filter(|it| priced != list || item.worth_cp != Some(it.amount.range().0 * it.coin.in_copper()));
        copper = copper.saturating_add(match price {
            Some(worth) => typed_price(&worth, item.count, &mut Goods::default(), &mut play.cup.open())?,
            None => resale(item, &play.rules).ok_or_else(|| Refused::Unpriced(item.label(), vec![]))?,
        });
    }
    play.campaign.creatures.edit(id).character_mut()?.coins.add(Coins::worth(copper))?;
    Ok(Traded { trade: Trade::Sold(sold.items, Coins::worth(copper)), after: CharacterSheet::of(play, id)? })
}

/// Those here whom the caller may act for, and who have something to sell at its worth.
fn with_valuables(play: &Play) -> Vec<CreatureId> {
    let has_some = |it: &Creature| {
        it.is_in_party() && it.sheet().is_some_and(|it| it.gear.items.iter().any(is_valuable))
    };
    let able = |id: &CreatureId| play.require_control(*id).is_ok() && play.may(Act::Bequeath, *id).is_ok();
    play.present(has_some).into_iter().filter(able).collect()
}

/// The valuables of all the caller's characters. A GM sells the whole party's, and those in its stashes.
pub fn sell_valuables(play: &mut Play) -> Refusable<SoldValuables> {
    let (mut sold, worth) = (Vec::new(), |items: &[Item]| {
        Coins::worth(
            items.iter().fold(0, |sum: i64, it| sum.saturating_add(it.worth_cp.unwrap_or(0) * it.count)),
        )
    });
    for id in with_valuables(play) {
        let id = play.actor(Act::Bequeath, id)?;
        let items =
            play.creature(id).character()?.gear.items.iter().filter(|it| is_valuable(it)).cloned().collect();
        let goods = Goods { items, ..Goods::default() };
        part_with(play, id, &goods, Parting::Sold)?;
        let price = worth(&goods.items);
        play.campaign.creatures.edit(id).character_mut()?.coins.add(price)?;
        sold.push((play.creature(id).name.clone(), goods.items, price));
    }
    let is_sold = |it: &Stash| {
        play.is_gm() && it.scene == play.scene && it.is_a_store() && it.items.iter().any(is_valuable)
    };
    for key in play.campaign.stashes.keys_where(is_sold) {
        let stash = play.campaign.stashes.edit(key);
        let items: Vec<_> = stash.items.extract_if(.., |it| is_valuable(it)).collect();
        let price = worth(&items);
        stash.coins.add(price)?;
        sold.push((stash.name.clone(), items, price));
    }
    ensure!(!sold.is_empty(), Refused::NoValuables);
    Ok(SoldValuables(sold))
}

pub fn has_valuables(campaign: &Campaign, scene: SceneId) -> bool {
    let party = campaign.creatures.values().filter(|it| it.scene == scene && it.is_in_party());
    let stores = campaign.stashes.values().filter(|it| it.scene == scene && it.is_a_store());
    let carried = party.filter_map(Creature::sheet).flat_map(|it| &it.gear.items);
    carried.chain(stores.flat_map(|it| &it.items)).any(is_valuable)
}

pub fn give(play: &mut Play, who: Pick, list: &str, count: Option<i64>, target: Pick) -> Refusable<Traded> {
    let (id, to) = (play.actor(Act::Bequeath, who)?, play.find(target)?);
    let giver = play.creature(id).name.clone();
    ensure!(id != to, Refused::ToSelf(giver));
    play.require_in_play(to)?;
    play.creature(to).require_alive()?;
    let (goods, _) = take(play, id, list, count, Parting::Given)?;
    let received = play.apply(to, |it, rules, _| receive(it.character_mut()?, goods, false, rules))?;
    Ok(Traded { trade: Trade::Gave(giver, received), after: CharacterSheet::of(play, to)? })
}

/// `sword for 9 gp` names a price, and `rations for a week` does not.
fn with_prices(list: &str) -> String {
    let mut parts = list.split(" for ");
    let is_a_price = |rest: &str| {
        leading_amount(rest)
            .and_then(|(_, rest)| Coin::named(rest.split([' ', ',', ';']).find(|it| !it.is_empty())?))
            .is_some()
    };
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |whole, rest| whole + if is_a_price(rest) { " worth " } else { " for " } + rest)
}
