//! What must hold of any adventure that is kept, whether it was read, edited or came in an export.

use std::collections::BTreeSet;

use crate::game::prelude::*;
use crate::limits::Limit;
use crate::reading::adventure::model::{Adventure, Foes, ROOMS, Room, Trap, WAYS};
use crate::reading::amounts::amount;
use crate::reading::map::FLOOR;
use crate::refusal::Refusal;
use crate::rules::power::step_notation::steps;
use crate::text::fold;

pub const ADVENTURES: Limit = Limit::new("The number of adventures in a campaign", 0, 25);
/// They must fit in an export.
const STORED: Limit = Limit::new("The size in bytes of all a campaign's adventures", 0, 6 << 20);
const PICTURES: Limit = Limit::new("The size in bytes of all a campaign's attached maps", 0, 2 << 20);
const KEY: Limit = Limit::new("A key's length", 1, 24);
pub const ROOM_NAME: Limit = Limit::new("The length of a room's name", 0, 100);
const OF_EACH: Limit = Limit::new("The number of kinds of foe, lots of treasure or traps in a room", 0, 20);
const LINE: Limit = Limit::new("The length of a stat line, a lot of treasure or a trap", 0, 4_000);
const CHANCE: Limit = Limit::new("A chance in six", 0, 6);
const SQUARE: Limit = Limit::new("A square's place on the grid", -2_000, 2_000);

#[derive(Debug, thiserror::Error)]
enum Refused {
    #[error("In room {}: {}", quote(.0), .1)]
    InRoom(String, Refusal),
    #[error("A key is one word, such as `7` or `B2`, and names one room.")]
    BadKey,
    #[error("It speaks of a room or an adventure that is not there.")]
    Dangling,
}

impl Mistake for Refused {}

fn foes(all: &[Foes]) -> Refusable<()> {
    OF_EACH.check(all.len())?;
    all.iter().try_for_each(|Foes { name, count, line }| {
        Name::new(name)?;
        amount(count)?;
        Ok(LINE.check(line.as_ref().map_or(0, String::len)).map(drop)?)
    })
}

fn trap(trap: &Trap) -> Refusable<()> {
    CHANCE.check(trap.chance)?;
    LINE.check(trap.text.len())?;
    trap.power.as_deref().map(steps).transpose()?;
    Ok(())
}

pub fn key(key: &str) -> Refusable<()> {
    KEY.check(key.chars().count())?;
    let is_plain = !key.contains([' ', '(', ':']) && !["", "outside"].contains(&&*fold(key));
    ensure!(is_plain, Refused::BadKey);
    Ok(())
}

fn room(room: &Room) -> Refusable<()> {
    room.key.as_deref().map(key).transpose()?;
    ROOM_NAME.check(room.name.chars().count())?;
    limits::DUNGEON_LEVEL.check(room.level)?;
    OF_EACH.check(room.treasure.len().max(room.traps.len()))?;
    room.treasure.iter().try_for_each(|it| LINE.check(it.text.len()).map(drop))?;
    room.cells.iter().flat_map(|(x, y)| [*x, *y]).try_for_each(|it| SQUARE.check(it).map(drop))?;
    room.traps.iter().try_for_each(trap)?;
    foes(&room.foes)
}

pub fn adventure(adventure: &Adventure) -> Refusable<()> {
    Name::new(&adventure.name)?;
    ROOMS.check(adventure.rooms.len())?;
    WAYS.check(adventure.ways.len())?;
    FLOOR.check(adventure.rooms.iter().map(|it| it.cells.len()).sum::<usize>())?;
    let mut keys = BTreeSet::new();
    for it in &adventure.rooms {
        let is_new = it.key.as_ref().is_none_or(|key| keys.insert(key.to_lowercase()));
        let checked = if is_new { room(it) } else { Err(Refused::BadKey.into()) };
        checked.map_err(|cause| Refused::InRoom(it.key.clone().unwrap_or_default(), cause))?;
    }
    for way in &adventure.ways {
        ensure!(way.rooms.iter().flatten().all(|it| *it < adventure.rooms.len()), Refused::Dangling);
        way.cell.iter().flat_map(|(x, y)| [*x, *y]).try_for_each(|it| SQUARE.check(it).map(drop))?;
        way.trap.iter().try_for_each(trap)?;
    }
    for table in &adventure.wandering {
        CHANCE.check_given(table.chance)?;
        limits::TURNS.check_given(table.every_turns)?;
        table.rows.first().map(|_| table.die()).transpose()?;
        table.rows.iter().try_for_each(|row| foes(&row.foes))?;
    }
    Ok(())
}

pub fn size(campaign: &Campaign) -> Refusable<()> {
    ADVENTURES.check(campaign.adventures.len())?;
    PICTURES.check(campaign.pictures.values().map(|it| it.size()).sum::<usize>())?;
    let size = |it| serde_json::to_vec(it).map_or(0, |json| json.len());
    Ok(STORED.check(campaign.adventures.values().map(size).sum::<usize>()).map(drop)?)
}

/// For an export, or after one change has been undone alone.
pub fn all(campaign: &Campaign) -> Refusable<()> {
    size(campaign)?;
    for (key, it) in campaign.adventures.iter() {
        limits::TALLY.check(*key)?;
        adventure(it)?;
    }
    for delve in campaign.scenes.values().filter_map(|it| it.delve.as_ref()) {
        CHANCE.check_given(delve.chance)?;
        limits::TURNS.check_given(delve.every_turns)?;
    }
    let at = campaign.scenes.values().filter_map(|scene| scene.delve.as_ref()?.room);
    let mut rooms = campaign.rooms.keys().copied().chain(at);
    let of = |key| campaign.adventures.get(&key);
    ensure!(rooms.all(|id| of(id.adventure).is_some_and(|it| id.index < it.rooms.len())), Refused::Dangling);
    let mut ways = campaign.ways.keys();
    ensure!(ways.all(|id| of(id.adventure).is_some_and(|it| id.index < it.ways.len())), Refused::Dangling);
    Ok(())
}
