//! A campaign's adventures: keeping, finding, listing and removing them.

use std::collections::BTreeSet;

use super::{check, monsters, traps};
use crate::campaign::adventure::offer::AdventureOffer;
use crate::campaign::adventure::picture::Picture;
use crate::campaign::adventure::state::Part;
use crate::campaign::offer::Offer;
use crate::campaign::tracked::Tracked;
use crate::game::prelude::*;
use crate::markdown::clip;
use crate::reading::adventure::model::Adventure;
use crate::secret::Secret;
use crate::text::{by_prefix, fold, list};

#[derive(Debug, thiserror::Error)]
enum Refused {
    #[error("This campaign has no adventure yet. `/adventure import` brings one in.")]
    NoneKept,
    #[error("There is no adventure {}. Choose from: {}.", quote(.0), .1)]
    Unknown(String, String),
    #[error("{} has been played in. Give this one another `name`, or `/adventure remove` the old one first.", quote(.0))]
    Played(String),
    #[error("A scene is in {}. `/adventure leave` there first.", quote(.0))]
    InUse(String),
}

impl Mistake for Refused {}

/// What an adventure holds.
pub struct Summary {
    pub name: String,
    pub keys: Vec<String>,
    pub levels: usize,
    pub visited: usize,
    /// The numbers of rooms that have each.
    pub read_aloud: usize,
    pub foes: usize,
    pub treasure: usize,
    pub traps: usize,
    pub ways: usize,
    pub guessed_ways: usize,
    /// Each table's rows, and its chance and turns if it gives them.
    pub wandering: Vec<(usize, Option<i64>, Option<i64>)>,
    /// Monsters that have no figures.
    pub unknown: BTreeSet<String>,
    /// The keys of rooms whose traps are the GM's to settle.
    pub unsettled: Vec<String>,
}

pub struct Kept {
    pub summary: Summary,
    /// In markup.
    pub doubts: Vec<String>,
    pub replaces: bool,
}

/// With the text that belongs to no room.
pub struct Shown(pub Summary, pub String);
pub struct Shelf(pub Vec<(String, usize, usize)>);
pub struct MapAttached(pub Option<i64>);
pub struct Discarded(pub String);

/// With no name: this scene's, or else the newest.
pub fn find(play: &Play, typed: Option<&str>) -> Refusable<i64> {
    play.require_gm()?;
    let all = &play.campaign.adventures;
    let newest = *all.keys().next_back().ok_or(Refused::NoneKept)?;
    let Some(typed) = typed else {
        return Ok(play.campaign.room_of(play.scene).map_or(newest, |at| at.adventure));
    };
    let mut names: Vec<_> = all.iter().map(|(key, it)| (fold(&it.name), *key)).collect();
    // `salt` finds The Salt House.
    if !fold(typed).starts_with("the") {
        names.iter_mut().for_each(|(name, _)| *name = name.strip_prefix("the").unwrap_or(name).to_owned());
    }
    let unknown = |_| Refused::Unknown(typed.to_owned(), list(all.values().map(|it| quote(&it.name))));
    Ok(by_prefix(names.iter().map(|(name, key)| (name.as_str(), *key)), typed).map_err(unknown)?)
}

fn visited(campaign: &Campaign, key: i64) -> usize {
    let is_keyed = |id| campaign.room(id).key.is_some();
    campaign.rooms.iter().filter(|(id, it)| id.adventure == key && it.is_visited && is_keyed(**id)).count()
}

fn summary(play: &Play, key: i64) -> Summary {
    let Adventure { name, rooms, ways, wandering, .. } = &play.campaign.adventures[key];
    let rows = wandering.iter().flat_map(|it| &it.rows).flat_map(|it| &it.foes);
    let unstatted = rooms.iter().flat_map(|it| &it.foes).chain(rows).filter(|it| it.line.is_none());
    let mut unknown: BTreeSet<_> = unstatted.map(|it| it.name.clone()).collect();
    unknown.retain(|name| !monsters::is_known(play, name));
    let unread = ways.iter().filter(|way| way.trap.as_ref().is_some_and(|it| it.power.is_none()));
    let beside: BTreeSet<_> = unread.flat_map(|way| way.rooms).flatten().collect();
    let unsettled = (0..)
        .zip(rooms)
        .filter(|(at, room)| beside.contains(at) || room.traps.iter().any(|it| it.power.is_none()));
    Summary {
        name: name.clone(),
        keys: rooms.iter().filter_map(|it| it.key.clone()).collect(),
        levels: rooms.iter().map(|it| it.level).collect::<BTreeSet<_>>().len(),
        visited: visited(play.campaign, key),
        read_aloud: rooms.iter().filter(|it| !it.read_aloud.is_empty()).count(),
        foes: rooms.iter().filter(|it| !it.foes.is_empty()).count(),
        treasure: rooms.iter().filter(|it| !it.treasure.is_empty()).count(),
        traps: rooms.iter().filter(|it| !it.traps.is_empty()).count(),
        ways: ways.len(),
        guessed_ways: ways.iter().filter(|it| it.is_guess).count(),
        wandering: wandering.iter().map(|it| (it.rows.len(), it.chance, it.every_turns)).collect(),
        unknown,
        unsettled: unsettled.filter_map(|(_, it)| it.key.clone()).collect(),
    }
}

/// It takes the place of a namesake that nobody has entered.
pub fn keep(play: &mut Play, mut adventure: Adventure, doubts: Vec<String>) -> Refusable<Secret<Kept>> {
    play.require_gm()?;
    adventure.tidy();
    adventure.name = clip(&adventure.name, limits::NAME.most as usize);
    if fold(&adventure.name).is_empty() {
        adventure.name = format!("Adventure {}", play.campaign.adventures.len() + 1);
    }
    let mut rows = adventure.wandering.iter_mut().flat_map(|it| &mut it.rows).peekable();
    if rows.peek().is_some() {
        let known = monsters::bestiary(play);
        rows.filter(|it| it.foes.is_empty()).for_each(|row| row.foes = known.in_row(&row.text));
    }
    check::adventure(&adventure)?;
    traps::arm(&mut adventure, &play.rules)?;
    let all = &mut play.campaign.adventures;
    let old = all.keys_where(|it| fold(&it.name) == fold(&adventure.name)).pop();
    let key = old.unwrap_or(all.keys().next_back().map_or(1, |last| last + 1));
    ensure!(!play.campaign.rooms.keys().any(|it| it.adventure == key), Refused::Played(adventure.name));
    all.insert(key, adventure);
    forget(&mut play.campaign.ways, key);
    check::size(play.campaign)?;
    play.offer_to_gm(Offer::Adventure(AdventureOffer::Start { adventure: key }));
    Ok(Secret::new(Kept { summary: summary(play, key), doubts, replaces: old.is_some() }))
}

pub fn show(play: &mut Play, typed: Option<String>) -> Refusable<Secret<Shown>> {
    let key = find(play, typed.as_deref())?;
    Ok(Secret::new(Shown(summary(play, key), play.campaign.adventures[key].text.clone())))
}

pub fn shelf(play: &mut Play) -> Refusable<Secret<Shelf>> {
    find(play, None)?;
    let each = play.campaign.adventures.iter().map(|(key, it)| {
        (it.name.clone(), it.rooms.iter().filter(|it| it.key.is_some()).count(), visited(play.campaign, *key))
    });
    Ok(Secret::new(Shelf(each.collect())))
}

/// With no `level`, it is for every level that has none of its own.
pub fn attach_map(
    play: &mut Play,
    typed: Option<String>,
    level: Option<i64>,
    picture: Picture,
) -> Refusable<Secret<MapAttached>> {
    let (adventure, level) = (find(play, typed.as_deref())?, limits::DUNGEON_LEVEL.check_given(level)?);
    play.campaign.pictures.insert(Part { adventure, index: level.unwrap_or(0) as usize }, picture);
    check::size(play.campaign)?;
    Ok(Secret::new(MapAttached(level)))
}

fn forget<T: Clone + PartialEq>(records: &mut Tracked<Part, T>, adventure: i64) {
    let own = records.keys_where(|_| true).into_iter().filter(|it| it.adventure == adventure);
    own.for_each(|id| drop(records.remove(id)));
}

pub fn remove(play: &mut Play, typed: &str) -> Refusable<Secret<Discarded>> {
    let (key, campaign) = (find(play, Some(typed))?, &mut *play.campaign);
    let name = campaign.adventures[key].name.clone();
    let is_there = |scene| campaign.room_of(scene).is_some_and(|at| at.adventure == key);
    ensure!(!campaign.scenes.keys().copied().any(is_there), Refused::InUse(name));
    campaign.adventures.remove(key);
    forget(&mut campaign.rooms, key);
    forget(&mut campaign.ways, key);
    forget(&mut campaign.pictures, key);
    // The next adventure may be given its key.
    campaign.offers.remove_where(|it| it.offer == Offer::Adventure(AdventureOffer::Start { adventure: key }));
    Ok(Secret::new(Discarded(name)))
}
