//! The party's beasts and vehicles. Each is an item on its owner's sheet, and its load is a stash.

use std::collections::BTreeMap;

use crate::campaign::stash::Kept;
use crate::game::prelude::*;
use crate::ids::SceneId;
use crate::rules::book::movement::Carrier;
use crate::rules::book::rules::Rules;
use crate::rules::treasure::item::Item;
use crate::rules::treasure::movement::weight;

#[derive(Debug, thiserror::Error)]
#[error("The {0} is still loaded. Empty it first: `/stash take item:everything name:{1}`.")]
struct StillLoaded(Name, String);

impl Mistake for StillLoaded {}

/// Beasts or vehicles of one kind that share a load. Weights are in coins.
#[derive(Clone)]
pub struct Team {
    pub name: Name,
    pub kind: Name,
    /// `None` until something is loaded.
    pub stash: Option<i64>,
    pub number: i64,
    pub load: i64,
    /// What it carries at its full pace, and at all.
    pub easy_load: i64,
    pub most_load: i64,
    /// Feet a turn, as it is loaded.
    pub moves: i64,
    /// A vehicle with too few beasts to draw it.
    pub is_undrawn: bool,
    pub is_a_bag: bool,
}

/// How many of each kind the characters in a scene have.
pub fn owned(campaign: &Campaign, scene: SceneId, rules: &Rules) -> BTreeMap<Name, i64> {
    let here = campaign.creatures.values().filter(|it| it.scene == scene && !it.is_retired());
    let mut owned = BTreeMap::new();
    for item in here.filter_map(Creature::sheet).flat_map(|sheet| &sheet.gear.items) {
        if let Some((kind, _)) = item.carrier(rules) {
            *owned.entry(kind.clone()).or_default() += item.count;
        }
    }
    owned
}

/// Each loaded stash has a beast, whether or not a sheet lists it. The first of its kind has any to spare too.
pub fn teams(play: &Play) -> Vec<Team> {
    let (rules, mut spare) = (&play.rules, owned(play.campaign, play.scene, &play.rules));
    let mut found: Vec<(Team, &Carrier)> = Vec::new();
    let team = |name: &Name, kind: &Name, stash, load| {
        let (name, kind) = (name.clone(), kind.clone());
        Team {
            name,
            kind,
            stash,
            number: 1,
            load,
            easy_load: 0,
            most_load: 0,
            moves: 0,
            is_undrawn: false,
            is_a_bag: false,
        }
    };
    for (key, stash) in play.campaign.stashes.iter().filter(|(_, it)| it.scene == play.scene) {
        let Kept::Carried(kind) = &stash.kept else { continue };
        let Some((kind, rule)) = rules.book.carriers.get(kind.as_typed()) else { continue };
        let left = spare.entry(kind.clone()).or_default();
        if *left > 0 || !stash.is_empty() {
            *left -= 1;
            found.push((team(&stash.name, kind, Some(*key), weight(stash.coins, &stash.items, rules)), rule));
        }
    }
    for (kind, number) in spare.into_iter().filter(|(_, number)| *number > 0) {
        match (found.iter_mut().find(|(it, _)| it.kind == kind), rules.book.carriers.get(kind.as_typed())) {
            (Some((first, _)), _) => first.number += number,
            (None, Some((_, rule))) => found.push((Team { number, ..team(&kind, &kind, None, 0) }, rule)),
            (None, None) => {}
        }
    }
    harness(found)
}

/// Works out each one's load and pace. Every vehicle gets a team before any gets a double one.
fn harness(mut found: Vec<(Team, &Carrier)>) -> Vec<Team> {
    let mut pull: i64 = found.iter().map(|(it, rule)| it.number * rule.pulls.0).sum();
    let mut hitch = |needed: i64| {
        let is_enough = pull >= needed;
        pull -= if is_enough { needed } else { 0 };
        is_enough
    };
    found.iter_mut().for_each(|(it, rule)| it.is_undrawn = !hitch(it.number * rule.team.0));
    for (it, rule) in &mut found {
        let is_a_vehicle = rule.team.0 > 0;
        let double =
            rule.double_load.filter(|_| is_a_vehicle && !it.is_undrawn && hitch(it.number * rule.team.0));
        it.easy_load = it.number * double.map_or(rule.carries.0, |load| load.0);
        it.is_a_bag = rule.is_a_bag;
        it.most_load = if is_a_vehicle || rule.is_a_bag { it.easy_load } else { 2 * it.easy_load };
        it.moves = match it.load {
            load if load > it.most_load || it.is_undrawn => 0,
            load if load > it.easy_load => rule.moves.0 / 2,
            _ => rule.moves.0,
        };
    }
    found.into_iter().map(|(team, _)| team).collect()
}

/// Refuses if the party has just parted with its last beast of a kind, and left a load with nothing under it.
pub fn require_unloaded(play: &Play, gone: &Item) -> Refusable<()> {
    let Some((kind, _)) = gone.carrier(&play.rules) else { return Ok(()) };
    let is_the_last = !owned(play.campaign, play.scene, &play.rules).contains_key(kind);
    match teams(play).into_iter().find(|it| is_the_last && it.kind == *kind) {
        Some(team) => Err(StillLoaded(kind.clone(), team.name.as_typed().replace('`', "")).into()),
        None => Ok(()),
    }
}
