//! Retainers' wages and the party's lodging, paid as days pass.

use std::collections::BTreeMap;

use crate::game::prelude::*;
use crate::rules::book::settings::Lodging;
use crate::rules::treasure::coins::{COPPER_IN_GOLD, Coins};
use crate::rules::treasure::item::Item;

/// In copper, a day.
const WAGE_A_LEVEL: i64 = COPPER_IN_GOLD;
const RETAINERS_KEEP: i64 = COPPER_IN_GOLD;
const STABLING: i64 = COPPER_IN_GOLD / 2;

/// What one character was charged, in copper.
#[derive(Default)]
pub struct Bill {
    pub wages: i64,
    pub lodging: i64,
    /// What their purse did not run to.
    pub short: i64,
}

#[derive(Default)]
pub struct Upkeep {
    pub days: i64,
    pub bills: BTreeMap<Name, Bill>,
}

fn bed_and_board(lodging: Lodging) -> i64 {
    match lodging {
        Lodging::Off => 0,
        Lodging::Poor => COPPER_IN_GOLD / 2,
        Lodging::Common => COPPER_IN_GOLD,
        Lodging::Fine => 5 * COPPER_IN_GOLD,
    }
}

/// Pays for the days since it was last paid. Wages go into the retainer's purse. What cannot be paid is told,
/// and not carried forward.
pub fn pay(play: &mut Play, is_in_town: bool) -> Refusable<Upkeep> {
    let (settings, day) = (play.rules.settings, play.scene().day);
    let is_on = settings.wages.is_on() || settings.lodging != Lodging::Off;
    let before = play.campaign.scenes.before(play.scene).map_or(day, |it| it.day);
    let days = (day - play.scene().paid_through.unwrap_or(before)).clamp(0, limits::TALLY.most);
    if play.scene().paid_through != is_on.then_some(day) {
        play.scene_mut().paid_through = is_on.then_some(day);
    }
    let mut upkeep = Upkeep { days, ..Upkeep::default() };
    let bed = if is_in_town { bed_and_board(settings.lodging) } else { 0 };
    for id in if is_on && days > 0 { play.party() } else { Vec::new() } {
        let sheet = play.creature(id).character()?;
        // A retainer who is apart from their employer, or has outlived them, pays their own way.
        let employer = sheet.service.map(|it| it.employer).filter(|it| {
            play.campaign.creatures.get(it).is_some_and(|it| it.is_in_party() && it.scene == play.scene)
        });
        let is_a_beast =
            |it: &&Item| it.carrier(&play.rules).is_some_and(|(_, rule)| rule.team.0 == 0 && !rule.is_a_bag);
        let beasts: i64 = sheet.gear.items.iter().filter(is_a_beast).map(|it| it.count).sum();
        let wages =
            if settings.wages.is_on() && employer.is_some() { WAGE_A_LEVEL * sheet.level * days } else { 0 };
        let own_bed = if sheet.service.is_some() { bed.min(RETAINERS_KEEP) } else { bed };
        let lodging = if bed > 0 { (own_bed + STABLING * beasts) * days } else { 0 };
        if wages + lodging == 0 {
            continue;
        }
        let payer = play.campaign.creatures.edit(employer.unwrap_or(id));
        let bill = upkeep.bills.entry(payer.name.clone()).or_default();
        let purse = &mut payer.character_mut()?.coins;
        let paid_wages = wages.min(purse.in_copper());
        let paid_lodging = lodging.min(purse.in_copper() - paid_wages);
        purse.pay(paid_wages + paid_lodging)?;
        bill.wages += paid_wages;
        bill.lodging += paid_lodging;
        bill.short += wages + lodging - paid_wages - paid_lodging;
        play.campaign.creatures.edit(id).character_mut()?.coins.add(Coins::worth(paid_wages))?;
    }
    Ok(upkeep)
}
