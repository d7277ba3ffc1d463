//! A day's march: how far the party goes, and who or what sets the pace.

use crate::game::prelude::*;
use crate::game::treasure::carriers::{self, Team};
use crate::rules::book::monsters::Terrain;
use crate::rules::span::Span;
use crate::rules::treasure::movement::{UNBURDENED, rate_for};

/// A rate in feet a turn, divided by this, is miles a day.
const FEET_TO_A_MILE: i64 = 5;

#[derive(Debug, thiserror::Error)]
enum Refused {
    #[error("{0} carries too much to march. `/stash put`, `/give` or `/gear drop` some of it first.")]
    Overloaded(Name),
    #[error("The {0} is loaded with more than it can move. `/stash take` some of it first.")]
    Overladen(Name),
    #[error("The {0} has too few mules or draft horses to draw it. `/buy` them, or unload it.")]
    Undrawn(Name),
    #[error("The {0} cannot cross {1} without a road. To leave it, unload it and `/stash put` it somewhere.")]
    NeedsRoad(Name, Name),
}

impl Mistake for Refused {}

pub struct March {
    pub miles: i64,
    /// Who or what set the pace, unless it was that of someone unburdened.
    pub pace_of: Option<Name>,
}

/// The party goes at its slowest. It rides if it has a mount for everyone, beyond those that loads need.
pub fn a_days_march(play: &Play, name: &Name, terrain: &Terrain) -> Refusable<March> {
    let rule_of = |team: &Team| play.rules.book.carriers.get(team.kind.as_typed()).map(|(_, rule)| rule);
    let pace = if play.rules.settings.encumbrance.is_on() { terrain.laden_pace } else { terrain.pace };
    let miles = |feet: i64| feet * pace[0].0 / (FEET_TO_A_MILE * pace[1].0);
    let (mut paces, mut free_mounts) = (Vec::new(), 0);
    for team in carriers::teams(play).into_iter().filter(|it| !(it.is_undrawn && it.load == 0)) {
        let Some(rule) = rule_of(&team) else { continue };
        ensure!(!team.is_undrawn, Refused::Undrawn(team.name));
        ensure!(team.moves > 0, Refused::Overladen(team.name));
        ensure!(!rule.needs_road_in.contains(name), Refused::NeedsRoad(team.name, name.clone()));
        let laden = (team.load + rule.carries.0 - 1) / rule.carries.0;
        free_mounts += if rule.ridden { (team.number - laden).max(0) } else { 0 };
        let own =
            if rule.full_pace_in.contains(name) { team.moves / FEET_TO_A_MILE } else { miles(team.moves) };
        paces.push((own, team.name));
    }
    let party = play.party();
    let mut walkers = Vec::new();
    for creature in party.iter().map(|id| play.creature(*id)) {
        let feet = rate_for(creature, Span::DAY, &play.rules);
        ensure!(feet > 0, Refused::Overloaded(creature.name.clone()));
        walkers.push((miles(feet), creature.name.clone()));
    }
    walkers.retain(|_| free_mounts < party.len() as i64);
    let slowest = walkers.into_iter().chain(paces).min_by_key(|(miles, _)| *miles);
    let usual = miles(UNBURDENED);
    Ok(slowest.map_or(March { miles: 0, pace_of: None }, |(miles, name)| March {
        miles,
        pace_of: (miles != usual).then_some(name),
    }))
}
