//! Adding, dropping and using gear, and recovering ammunition.

use crate::campaign::offer::Offer;
use crate::dice::{Formula, NoScope};
use crate::game::items::curses;
use crate::game::powers::fate::Fate;
use crate::game::prelude::*;
use crate::game::standing::CharacterSheet;
use crate::game::treasure::carriers;
use crate::reading::amounts::{Coin, GearList, Good, Thing, Worth};
use crate::rules::amount::parse_amount;
use crate::rules::book::kinds::Bulk;
use crate::rules::book::rules::Rules;
use crate::rules::book::settings::{Setting, TwoWeapons};
use crate::rules::combat::ammunition::{self, Search};
use crate::rules::combat::pursuit::Lure;
use crate::rules::party::sheet::Sheet;
use crate::rules::treasure::coins::Coins;
use crate::rules::treasure::gear::{Gear, Stance};
use crate::rules::treasure::goods::{self, Goods};
use crate::rules::treasure::item::Item;
use crate::text::fold;

#[derive(Debug, thiserror::Error)]
enum Refused {
    #[error(
        "`count`, `damage`, `bonus` and `size` describe one item. In a list, write them in: `20 arrows, sword +1`."
    )]
    OptionsForAList,
    #[error("The purse has {0} {1}. Say how many, like `10 {1}` or `all {1}`.")]
    HowManyCoins(i64, Coin),
    #[error("A stance needs `two-weapons: stance`, and a weapon in the off hand.")]
    NoStance,
    #[error("Nobody searches during a fight. The GM ends it with `/fight end`.")]
    InAFight,
    #[error("{0} cannot search while tending. Stop with `/untend` first.")]
    Tending(Name),
    #[error("The sheet says that {0} has loosed nothing. For ammunition kept on paper, give a `count`.")]
    NothingLoosed(Name),
    #[error("`bonus` goes with `count`. Leave both out to search for what the sheet says was loosed.")]
    BonusAlone,
    #[error("There is nothing that {} could mean.", quote(.0))]
    NoneOfThose(String),
}

impl Mistake for Refused {}

/// The options that describe a single item.
#[derive(Default, PartialEq)]
pub struct Details {
    pub count: Option<i64>,
    pub damage: Option<String>,
    pub bonus: Option<i64>,
    pub size: Option<Bulk>,
}

/// What came into someone's hands.
#[derive(Default)]
pub struct Received {
    pub coins: Coins,
    /// Each, and whether it went straight into use.
    pub items: Vec<(Item, bool)>,
    /// The working of its dice and the readings taken, in markup.
    pub notes: Vec<String>,
    /// They were typed in, and so may be meant as a weapon.
    pub is_typed: bool,
}

pub enum Deed {
    Added(Received),
    /// And what that throws in the way of any pursuers.
    Dropped(Goods, Vec<Lure>),
    PickedUp(Received),
    Wielded,
    Worn(Item, Vec<Fate>),
    Stowed(Item),
}

pub struct Geared {
    pub deed: Deed,
    pub after: CharacterSheet,
}

pub struct Recovered(pub Name, pub Vec<Search>);

fn change(
    play: &mut Play,
    who: Pick,
    deed: impl FnOnce(&mut Gear, &Rules) -> Refusable<Deed>,
) -> Refusable<Geared> {
    let id = play.actor(Act::Handle, who)?;
    play.notes.entry.is_aside = true;
    let deed = play.apply(id, |creature, rules, _| deed(&mut creature.character_mut()?.gear, rules))?;
    Ok(Geared { deed, after: CharacterSheet::of(play, id)? })
}

pub fn wield(
    play: &mut Play,
    who: Pick,
    main: &str,
    offhand: Option<String>,
    stance: Option<Stance>,
) -> Refusable<Geared> {
    change(play, who, |gear, rules| {
        let main = gear.find(main, rules)?.clone();
        let offhand = offhand.map(|typed| gear.find(&typed, rules).cloned()).transpose()?;
        if let Some(shield) =
            offhand.as_ref().filter(|item| item.is(rules, |standard| standard.shield.is_some()))
        {
            ensure!(stance.is_none(), Refused::NoStance);
            gear.wield(&main, None, rules)?;
            return gear.wear(shield, rules).map(|()| Deed::Wielded);
        }
        // Changing only the stance keeps the second weapon in hand.
        let offhand = offhand.or_else(|| gear.offhand().filter(|_| stance.is_some()).cloned());
        ensure!(
            stance.is_none() || (offhand.is_some() && rules.settings.two_weapons == TwoWeapons::Stance),
            Refused::NoStance
        );
        gear.wield(&main, offhand.as_ref(), rules)?;
        gear.stance = stance.unwrap_or(gear.stance);
        Ok(Deed::Wielded)
    })
}

pub fn wear(play: &mut Play, who: Pick, typed: &str) -> Refusable<Geared> {
    let id = play.actor(Act::Handle, who)?;
    let item = play.creature(id).character()?.gear.find(typed, &play.rules)?.clone();
    play.notes.entry.is_aside = true;
    play.apply(id, |it, rules, _| it.character_mut()?.gear.wear(&item, rules))?;
    let fates = curses::after_putting_on(play, id, &item)?;
    Ok(Geared { deed: Deed::Worn(item, fates), after: CharacterSheet::of(play, id)? })
}

pub fn stow(play: &mut Play, who: Pick, typed: &str) -> Refusable<Geared> {
    change(play, who, |gear, rules| {
        let item = gear.find(typed, rules)?.clone();
        gear.stow(&item);
        Ok(Deed::Stowed(item))
    })
}

pub fn recover(
    play: &mut Play,
    who: Pick,
    count: Option<i64>,
    bonus: Option<i64>,
) -> Refusable<Vec<Recovered>> {
    play.rules.settings.require(Setting::AmmoRecovery)?;
    ensure!(play.scene().fight.is_none(), Refused::InAFight);
    ensure!(count.is_some() || bonus.is_none(), Refused::BonusAlone);
    let (count, bonus) = (limits::COUNT.check_given(count)?, limits::ENCHANTMENT.check(bonus.unwrap_or(0))?);
    let ids = play.actors(Act::Tend, who)?;
    play.offer(Offer::PassTurn { at: play.scene().now() });
    play.apply_to_those_who_can(ids, |creature, _, cup| {
        let name = creature.name.clone();
        ensure!(creature.tending.is_none(), Refused::Tending(name));
        let gear = &mut creature.character_mut()?.gear;
        if let Some(count) = count {
            return Ok(Recovered(name, vec![ammunition::search(None, count, bonus, cup)]));
        }
        ensure!(!gear.loosed.is_empty(), Refused::NothingLoosed(name));
        let (mut after, mut searches) = (gear.clone(), Vec::new());
        for item in std::mem::take(&mut after.loosed) {
            let search = ammunition::search(Some(item.name.clone()), item.count, item.bonus, cup);
            if search.found > 0 {
                after.add(Item { count: search.found, ..item })?;
            }
            searches.push(search);
        }
        *gear = after;
        Ok(Recovered(name, searches))
    })
}

/// A torch, or what the class may not use, is carried, but not put to use unless `is_forced`.
pub fn receive(sheet: &mut Sheet, goods: Goods, is_forced: bool, rules: &Rules) -> Refusable<Received> {
    sheet.coins.add(goods.coins)?;
    let mut items = Vec::new();
    for item in goods.items {
        sheet.gear.add(item.clone())?;
        let is_in_use = (is_forced
            || sheet.may_use(&item, rules) && !item.is(rules, |it| it.burns.is_some()))
            && sheet.gear.equip_if_free(&item, rules);
        items.push((item, is_in_use));
    }
    Ok(Received { coins: goods.coins, items, notes: goods.rolls, is_typed: is_forced })
}

/// A list, with the options that describe its one item written in.
fn read(list: &str, details: &Details, rules: &Rules) -> Refusable<GearList> {
    let count = |count: i64| Formula::parse(&count.to_string(), &NoScope);
    if let Some((coin, coins)) = Coin::named(list).zip(details.count) {
        return Ok(GearList {
            goods: vec![Good::Coins(coin, count(limits::GOLD.check(coins)?)?)],
            doubts: vec![],
        });
    }
    let mut read = goods::read(list, rules)?;
    match &mut read.goods[..] {
        [Good::Thing(thing)] => {
            thing.count =
                limits::COUNT.check_given(details.count)?.map(count).transpose()?.or(thing.count.take());
            thing.bonus = details.bonus.or(thing.bonus);
        }
        _ => ensure!(*details == Details::default(), Refused::OptionsForAList),
    }
    Ok(read)
}

pub fn add(play: &mut Play, who: Pick, list: &str, details: Details) -> Refusable<Geared> {
    let (id, listed) = (play.actor(Act::Record, who)?, read(list, &details, &play.rules)?);
    let damage = details.damage.as_deref().map(|typed| parse_amount(typed, &NoScope)).transpose()?;
    play.creature(id).character()?;
    let mut goods = Goods::of(&listed.goods, &play.rules, &mut play.cup.open())?;
    goods.items.iter_mut().for_each(|item| (item.damage, item.size) = (damage.clone(), details.size));
    goods.rolls.extend(listed.doubts.iter().map(ToString::to_string));
    play.notes.entry.is_aside = true;
    let received = play.apply(id, |it, rules, _| receive(it.character_mut()?, goods, true, rules))?;
    Ok(Geared { deed: Deed::Added(received), after: CharacterSheet::of(play, id)? })
}

/// Where goods go when they leave a character.
#[derive(Clone, Copy, PartialEq)]
pub enum Parting {
    Dropped,
    Given,
    Sold,
    Stashed,
}

/// The one way by which a character gives up items or coins: by dropping, giving, selling or stashing them, or
/// by having them taken from their body.
pub fn part_with(play: &mut Play, id: CreatureId, goods: &Goods, how: Parting) -> Refusable<()> {
    play.notes.entry.is_aside = true;
    let sheet = play.campaign.creatures.edit(id).character_mut()?;
    sheet.coins.take(goods.coins)?;
    remove_all(&mut sheet.gear, &goods.items)?;
    if how != Parting::Given {
        goods.items.iter().try_for_each(|item| carriers::require_unloaded(play, item))?;
    }
    Ok(())
}

pub fn remove_all(gear: &mut Gear, items: &[Item]) -> Refusable<()> {
    for item in items {
        let line = gear.keyed(&item.key()).cloned();
        gear.remove(&line.unwrap_or(Item { count: 0, ..item.clone() }), item.count)?;
    }
    Ok(())
}

/// Takes what is listed off a sheet, with any price typed for each.
pub fn take(
    play: &mut Play,
    id: CreatureId,
    list: &str,
    count: Option<i64>,
    how: Parting,
) -> Refusable<(Goods, Vec<Option<Worth>>)> {
    let sheet = play.creature(id).character()?;
    let (items, coins) = (sheet.gear.items.clone(), sheet.coins);
    let chosen = choose(play, items, coins, list, count)?;
    part_with(play, id, &chosen.0, how)?;
    Ok(chosen)
}

/// What a list means among these items and coins, with any price typed for each item.
pub fn choose(
    play: &mut Play,
    items: Vec<Item>,
    mut coins: Coins,
    list: &str,
    count: Option<i64>,
) -> Refusable<(Goods, Vec<Option<Worth>>)> {
    let (rules, cup, mut gear) = (&play.rules, &mut *play.cup, Gear::holding(items));
    let (mut goods, mut prices) = (Goods::default(), Vec::new());
    let mut uncounted: fn(&str, i64) -> i64 = as_worded;
    if let Some(all) = in_bulk(&gear, coins, list) {
        ensure!(all.coins.count() > 0 || !all.items.is_empty(), Refused::NoneOfThose(list.to_owned()));
        let prices = vec![None; all.items.len()];
        return Ok((all, prices));
    }
    let mut list = list.trim();
    let mut is_all = false;
    if let Some((all, rest)) = list.split_once(' ')
        && fold(all) == "all"
        && gear.labelled(list).is_none()
    {
        (list, uncounted, is_all) = (rest.trim_start_matches("my "), whole_line, true);
    }
    if let Some(item) = gear.labelled(list).cloned() {
        goods
            .items
            .push(gear.remove(&item, limits::COUNT.check(count.unwrap_or(uncounted(list, item.count)))?)?);
        return Ok((goods, vec![None]));
    }
    // A coin's name must not find `ruby (50 gp)` or `gold chain`.
    if let (Some(coin), None) =
        (Coin::named(list.trim_end_matches(" pieces").trim_end_matches(" coins")), count)
    {
        ensure!(is_all && coins[coin] > 0, Refused::HowManyCoins(coins[coin], coin));
        goods.coins[coin] = std::mem::take(&mut coins[coin]);
        return Ok((goods, prices));
    }
    for good in read(list, &Details { count, ..Details::default() }, rules)?.goods {
        match good {
            Good::Coins(coin, amount) => goods.add_coins(coin, &amount, &mut cup.open())?,
            Good::Thing(mut thing) => {
                let mut price = thing.worth.clone();
                if let Some(again) = priced_again(&thing, rules) {
                    (thing.name, price) = (again.name, again.worth);
                }
                let whole =
                    thing.count.as_ref().and_then(|count| gear.labelled(&format!("{count} {}", thing.name)));
                let (item, count) = match whole {
                    Some(item) => (item.clone(), None),
                    None => (gear.find_thing(&thing, rules)?.clone(), thing.count),
                };
                let count = count.map_or(Ok(uncounted(&thing.name, item.count)), |count| {
                    goods.roll(&count, &mut cup.open())
                })?;
                goods.items.push(gear.remove(&item, limits::COUNT.check(count)?)?);
                prices.push(price);
            }
        }
    }
    coins.take(goods.coins)?;
    Ok((goods, prices))
}

pub fn is_valuable(item: &Item) -> bool {
    item.worth_cp.is_some() && item.truly.is_none()
}

/// `everything`, `all coins`, `valuables` or `treasure`, unless an item has that name.
fn in_bulk(gear: &Gear, coins: Coins, list: &str) -> Option<Goods> {
    let folded = fold(list);
    let word = folded.trim_start_matches("all").trim_start_matches("my").trim_start_matches("the");
    let (with_coins, wanted): (_, fn(&Item) -> bool) = match word {
        _ if gear.labelled(list).is_some() => return None,
        _ if folded == "all" || word == "everything" => (true, |_| true),
        "coins" | "money" => (true, |_| false),
        "valuables" => (false, is_valuable),
        "treasure" => (true, is_valuable),
        _ => return None,
    };
    let items = gear.items.iter().filter(|it| wanted(it)).cloned().collect();
    Some(Goods { coins: if with_coins { coins } else { Coins::default() }, items, ..Goods::default() })
}

/// The name and the second price in `ruby (50 gp) worth 60 gp`.
pub fn priced_again(thing: &Thing, rules: &Rules) -> Option<Thing> {
    thing.worth.as_ref()?;
    goods::read(&thing.name, rules).ok()?.goods.into_iter().find_map(|good| match good {
        Good::Thing(again) if again.worth.is_some() => Some(again),
        _ => None,
    })
}

fn whole_line(_: &str, held: i64) -> i64 {
    held
}

/// `torch` and `cutlass` are one, and `torches` all that there are.
fn as_worded(name: &str, held: i64) -> i64 {
    let noun = name.split(['(', '+']).next().unwrap_or(name).split(" of ").next().unwrap_or(name);
    let stem = noun.trim_end().strip_suffix(['s', 'S']);
    if stem.is_some_and(|stem| !stem.ends_with(['s', 'S', 'u', 'U'])) { held } else { 1 }
}
