//! Makes a plan of one level, from as much of it as someone knows.

use std::collections::{BTreeMap, BTreeSet};

use super::plan::{Area, Doorway, Extent, Mark, Plan};
use crate::reading::adventure::model::{Adventure, Direction, Way, WayKind};
use crate::reading::map::grid::{self, COMPASS};

/// What someone knows of an adventure. Rooms and ways are named by their positions in it.
#[derive(Default)]
pub struct Knowledge {
    /// Each with its label.
    pub rooms: BTreeMap<usize, String>,
    /// Those of them that the players have not seen.
    pub unseen: BTreeSet<usize>,
    /// Where there is a party.
    pub occupied: Vec<usize>,
    pub ways: BTreeSet<usize>,
    /// The ways on, in the order that they are offered.
    pub numbered: Vec<usize>,
    pub knows_locks: bool,
}

fn mark(way: &Way, near: usize, knows_locks: bool) -> Mark {
    let goes_up =
        way.direction == Some(if way.rooms[0] == Some(near) { Direction::Up } else { Direction::Down });
    match way.kind {
        _ if way.secret => Mark::Secret,
        WayKind::Open => Mark::Open,
        WayKind::Arch => Mark::Arch,
        WayKind::Door if way.locked && knows_locks => Mark::Locked,
        WayKind::Door => Mark::Door,
        WayKind::Portcullis => Mark::Portcullis,
        WayKind::Stairs if goes_up => Mark::StairsUp,
        WayKind::Stairs => Mark::StairsDown,
    }
}

/// `None` if they know nothing there that has a grid.
pub fn survey(adventure: &Adventure, level: i64, known: &Knowledge, extent: Extent) -> Option<Plan> {
    let is_shown = |at: &usize| known.rooms.contains_key(at) && adventure.rooms[*at].level == level;
    let area = |(at, label): (&usize, &String)| Area {
        cells: adventure.rooms[*at].cells.clone(),
        is_round: adventure.rooms[*at].is_round,
        label: label.clone(),
        has_party: known.occupied.contains(at),
        is_unseen: known.unseen.contains(at),
    };
    let areas = known.rooms.iter().filter(|(at, _)| is_shown(at)).map(area).filter(|it| !it.cells.is_empty());
    let (mut doorways, mut floors) = (Vec::new(), BTreeMap::new());
    for (index, way) in known.ways.iter().map(|index| (index, &adventure.ways[*index])) {
        let mut ends: Vec<_> = way.rooms.into_iter().flatten().filter(is_shown).collect();
        // Which end the source happens to list first must not show.
        ends.sort_by_key(|at| (!known.occupied.contains(at), adventure.rooms[*at].cells.iter().min()));
        let Some(&near) = ends.first() else { continue };
        let floor = floors.entry(near).or_insert_with(|| BTreeSet::from_iter(&adventure.rooms[near].cells));
        // Caves join with no doorway. The mouth is then the first squares of the far one.
        let far = way.rooms.into_iter().flatten().filter(|far| *far != near && way.cell.is_none());
        let squares =
            way.cell.into_iter().chain(far.flat_map(|far| adventure.rooms[far].cells.iter().copied()));
        let mut mouth: Vec<_> = squares
            .filter_map(|cell| {
                let facing =
                    COMPASS.into_iter().find(|it| floor.contains(&grid::step(cell, it.opposite())))?;
                let mark = mark(way, near, known.knows_locks);
                Some(Doorway { cell, facing, mark, is_through: ends.len() > 1, number: None })
            })
            .collect();
        mouth.sort();
        let middle = mouth.len() / 2;
        if let Some(doorway) = mouth.get_mut(middle) {
            doorway.number = known.numbered.iter().position(|it| it == index).map(|at| at + 1);
        }
        doorways.extend(mouth);
    }
    Plan::new(areas.collect(), doorways, extent)
}
