//! How often wandering monsters are checked for: the GM's rates, and the checks of a day on the road or a camp.

use super::wanderers::{self, Sighted};
use crate::campaign::wandering::{Rate, WanderingRates};
use crate::game::prelude::*;
use crate::rules::book::monsters::Terrain;
use crate::rules::time::rest::FULL_DAY;
use crate::secret::Secret;
use crate::text::keywords;

keywords! {
    pub enum Ground { Delve, Road }
    pub enum Watch { Day, Night }
}

#[derive(Debug, thiserror::Error)]
enum Refused {
    #[error("Say which `place` that is for: `delve` or `road`.")]
    WhichPlace,
    #[error("`turns` is for a delve by day. For the road, or for a night, give the number of `checks`.")]
    NotByTurns,
    #[error("By day, a delve is checked every so many `turns`. For none, make the `chance` 0.")]
    NotByChecks,
}

impl Mistake for Refused {}

/// What a GM asks of `/wandering`.
#[derive(Default, PartialEq)]
pub struct NewRate {
    pub chance: Option<i64>,
    pub turns: Option<i64>,
    pub checks: Option<i64>,
    pub resets: bool,
}

/// With nothing to change, it only shows them. What is left out stays as it was.
pub fn set_rate(
    play: &mut Play,
    ground: Option<Ground>,
    watch: Watch,
    new: NewRate,
) -> Refusable<Secret<WanderingRates>> {
    play.require_gm()?;
    if new == NewRate::default() {
        return Ok(Secret::new(play.campaign.setup.wandering));
    }
    let rates = &mut play.campaign.setup.edit().wandering;
    let ground = ground.or(new.turns.map(|_| Ground::Delve));
    let is_by_turns = (ground, watch) == (Some(Ground::Delve), Watch::Day);
    let rate = match (ground, watch) {
        (None, _) if new == NewRate { resets: true, ..NewRate::default() } => {
            *rates = WanderingRates::default();
            return Ok(Secret::new(*rates));
        }
        (None, _) => return Err(Refused::WhichPlace.into()),
        (Some(Ground::Delve), Watch::Day) => &mut rates.delve,
        (Some(Ground::Delve), Watch::Night) => &mut rates.delve_night,
        (Some(Ground::Road), Watch::Day) => &mut rates.road,
        (Some(Ground::Road), Watch::Night) => &mut rates.road_night,
    };
    ensure!(is_by_turns || new.turns.is_none(), Refused::NotByTurns);
    ensure!(!is_by_turns || new.checks.is_none(), Refused::NotByChecks);
    let old = if new.resets { Rate::default() } else { *rate };
    *rate = Rate { often: new.turns.or(new.checks).or(old.often), chance: new.chance.or(old.chance) };
    rates.check()?;
    let rates = *rates;
    // The GM's word replaces an adventure's own rate, until the party changes level.
    if let Some(delve) = play.scene_mut().delve.as_mut().filter(|_| is_by_turns) {
        delve.chance.take_if(|_| new.chance.is_some());
        delve.every_turns.take_if(|_| new.turns.is_some());
    }
    Ok(Secret::new(rates))
}

/// `nth` says when they fell, such as on night 2.
fn roll(play: &mut Play, checks: i64, chance: i64, nth: (&'static str, i64)) -> Refusable<Vec<Sighted>> {
    let mut sighted = Vec::new();
    for _ in 0..if chance > 0 && !play.notes.due.is_replay { checks } else { 0 } {
        sighted.extend(wanderers::check(play, chance)?.1.map(|it| Sighted { nth: Some(nth), ..it }));
    }
    Ok(sighted)
}

fn outdoors(
    play: &mut Play,
    terrain: &Terrain,
    [by_day, by_night]: [i64; 2],
    day: i64,
) -> Refusable<Vec<Sighted>> {
    let rates = play.campaign.setup.wandering;
    let chance = rates.road.chance.unwrap_or(terrain.wandering.0);
    let mut sighted = roll(play, by_day, chance, ("day", day))?;
    sighted.extend(roll(play, by_night, rates.road_night.chance.unwrap_or(chance), ("night", day))?);
    Ok(sighted)
}

/// By the rules, one check covers a day's travel and its night.
pub fn on_the_road(play: &mut Play, terrain: &Terrain, day: i64) -> Refusable<Vec<Sighted>> {
    let rates = play.campaign.setup.wandering;
    outdoors(play, terrain, [rates.road.often.unwrap_or(1), rates.road_night.checks_if_set()], day)
}

/// One night of a rest of so many hours. In town there is no check.
pub fn in_camp(play: &mut Play, hours: i64, night: i64) -> Refusable<Vec<Sighted>> {
    let (rates, rules) = (play.campaign.setup.wandering, play.rules.clone());
    if let Some(delve) = &play.scene().delve {
        let chance = rates.delve_night.chance.unwrap_or(delve.chance(&rates));
        return roll(play, rates.delve_night.checks_if_set(), chance, ("night", night));
    }
    let camp = play.scene().journey.as_ref().filter(|it| it.is_camping);
    let Some((_, terrain)) = camp.and_then(|it| rules.book.terrain.get(it.terrain.as_typed())) else {
        return Ok(Vec::new());
    };
    let by_day = if hours >= FULL_DAY { rates.road.checks_if_set() } else { 0 };
    outdoors(play, terrain, [by_day, rates.road_night.often.unwrap_or(1)], night)
}
