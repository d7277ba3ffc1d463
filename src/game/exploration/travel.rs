//! Days on the road: miles, getting lost, wandering monsters, rations and each night's rest.

use crate::campaign::offer::{Lapse, Offer, RestOrder};
use crate::campaign::scene::Journey;
use crate::game::exploration::leaving::Left;
use crate::game::exploration::march::a_days_march;
use crate::game::exploration::wanderers::Sighted;
use crate::game::exploration::{checks, delve, town};
use crate::game::pick::PARTY;
use crate::game::play::Asked;
use crate::game::prelude::*;
use crate::game::time::clock::Danger;
use crate::game::time::mornings::require_peace;
use crate::game::time::rest::{self, PartyRested, ROAD};
use crate::game::treasure::upkeep::{self, Upkeep};
use crate::rules::book::rules::Rules;
use crate::rules::treasure::item::Item;
use crate::secret::Secret;
use std::collections::BTreeMap;

const DAYS_TO_A_REST: i64 = 6;

pub struct Travelled {
    pub terrain: Name,
    pub miles: i64,
    /// Who or what set the pace.
    pub slowest: Option<Name>,
    pub eaten: i64,
    pub food_left: i64,
    /// With the days that they went without.
    pub hungry: BTreeMap<Name, i64>,
    pub wearied: bool,
    /// The days, from 1, on which they went astray.
    pub lost: Secret<Vec<i64>>,
    pub sighted: Vec<Sighted>,
    pub nights: PartyRested,
    pub left: Left,
    pub upkeep: Upkeep,
}

fn food<'a>(creature: &'a Creature, rules: &'a Rules) -> impl Iterator<Item = &'a Item> {
    creature
        .sheet()
        .into_iter()
        .flat_map(|sheet| &sheet.gear.items)
        .filter(|item| item.is(rules, |it| it.food))
}

/// Their own, or else a ration from whoever has most.
fn feed(play: &mut Play, eater: CreatureId) -> Refusable<bool> {
    let store = |id: &CreatureId| food(play.creature(*id), &play.rules).map(|it| it.count).sum::<i64>();
    let giver = Some(eater)
        .filter(|id| store(id) > 0)
        .or(play.party().into_iter().max_by_key(store))
        .unwrap_or(eater);
    let Some(ration) = food(play.creature(giver), &play.rules).next().cloned() else { return Ok(false) };
    play.campaign.creatures.edit(giver).character_mut()?.gear.remove(&ration, 1).map(|_| true)
}

pub fn travel(
    play: &mut Play,
    typed: &str,
    order: RestOrder,
    confirmed: bool,
) -> Refusable<Asked<Danger, Travelled>> {
    play.require_gm()?;
    require_peace(play)?;
    play.find_all(PARTY.to_owned())?;
    limits::JOURNEY.check(order.days)?;
    let rules = play.rules.clone();
    let (name, terrain) = rules.book.terrain.require(typed, "terrain")?;
    a_days_march(play, name, terrain)?;
    if let Some(danger) = rest::danger(play, &order).filter(|_| !confirmed) {
        return play.ask_first(danger, [Offer::Travel { terrain: name.clone(), order, stamp: play.stamp() }]);
    }
    let left = town::set_out(play)?;
    // What was said of them stays in the town that they leave.
    for id in play.present(|it| it.sheet().is_some_and(|sheet| sheet.ill_spoken_of > 0)) {
        play.campaign.creatures.edit(id).character_mut()?.ill_spoken_of = 0;
    }
    let (mut miles, mut slowest, mut eaten, mut wearied) = (0, None, 0, false);
    let (mut hungry, mut lost, mut sighted) = (BTreeMap::new(), Vec::new(), Vec::<Sighted>::new());
    let nights = rest::through(play, order.clone(), &mut |play, day| {
        let days_since_rest = play.scene().journey.as_ref().map_or(0, |it| it.days_since_rest) + 1;
        play.scene_mut().journey =
            Some(Journey { terrain: name.clone(), days_since_rest, is_camping: !terrain.inns });
        wearied |= days_since_rest > DAYS_TO_A_REST && delve::weary(play, ROAD);
        let march = a_days_march(play, name, terrain)?;
        (miles, slowest) = (miles + march.miles, slowest.take().or(march.pace_of));
        if !play.notes.due.is_replay {
            lost.extend((terrain.lost.0 > 0 && play.cup.secret().die(6) <= terrain.lost.0).then_some(day));
        }
        sighted.extend(checks::on_the_road(play, terrain, day)?);
        for id in play.party() {
            if feed(play, id)? {
                eaten += 1;
            } else {
                *hungry.entry(play.creature(id).name.clone()).or_default() += 1;
            }
        }
        Ok(())
    })?;
    if let Some((first, days)) =
        sighted.first().and_then(|it| Some((it, it.nth?.1))).filter(|(_, day)| *day < nights.days)
    {
        play.offer_instead(Lapse::Travel(name.clone(), RestOrder { days, ..order }, first.wanderers.clone()));
    }
    let food_left =
        play.party().into_iter().flat_map(|id| food(play.creature(id), &rules)).map(|it| it.count).sum();
    Ok(Asked::Done(Travelled {
        terrain: name.clone(),
        miles,
        slowest,
        eaten,
        food_left,
        hungry,
        wearied,
        lost: Secret::new(lost),
        sighted,
        nights,
        left,
        upkeep: upkeep::pay(play, false)?,
    }))
}
