//! What a map shows. A player's holds only what was seen, so its picture cannot show more.

use serde::Serialize;

use crate::reading::adventure::model::{Cell, Direction};
use crate::reading::map::grid;

/// Squares across the channel's map. More would be too small on a phone.
const WINDOW: i32 = 19;
/// A first room is not blown up to fill the screen.
const SMALLEST: (i32, i32) = (13, 9);
/// Room for a wall, and for the number of a way.
const MARGIN: i32 = 2;

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Plan {
    /// In squares. The north-west one is at 0, 0.
    pub size: (i32, i32),
    pub areas: Vec<Area>,
    pub doorways: Vec<Doorway>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Area {
    pub cells: Vec<Cell>,
    pub is_round: bool,
    pub label: String,
    pub has_party: bool,
    /// On the GM's map, the players have yet to see it.
    pub is_unseen: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Doorway {
    pub cell: Cell,
    /// Away from an area that is on the map.
    pub facing: Direction,
    pub mark: Mark,
    /// The far side is on the map too.
    pub is_through: bool,
    /// Its number among the ways on from where the party is.
    pub number: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub enum Mark {
    Open,
    Arch,
    Door,
    Locked,
    Secret,
    Portcullis,
    StairsUp,
    StairsDown,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Extent {
    Whole,
    AroundTheParty,
}

/// Widens or narrows a range to this length, about its middle.
fn resized((low, high): (i32, i32), length: i32) -> (i32, i32) {
    let low = low + (high - low + 1 - length).div_euclid(2);
    (low, low + length - 1)
}

/// The part of `all` to show along one axis.
fn shown(all: (i32, i32), party: Option<(i32, i32)>, least: i32) -> (i32, i32) {
    let all = resized(all, least.max(all.1 - all.0 + 1 + 2 * MARGIN));
    let Some(party) = party else { return all };
    let length = WINDOW.max(party.1 - party.0 + 3 + 2 * MARGIN).min(all.1 - all.0 + 1);
    let low = resized(party, length).0.clamp(all.0, all.1 - length + 1);
    (low, low + length - 1)
}

impl Plan {
    /// It keeps neither the order of its parts nor where on the grid they were: both depend on what is unseen.
    pub fn new(mut areas: Vec<Area>, mut doorways: Vec<Doorway>, extent: Extent) -> Option<Self> {
        let cells = |only_party: bool| {
            areas.iter().filter(move |it| it.has_party || !only_party).flat_map(|it| it.cells.iter().copied())
        };
        let (low, high) = grid::bounds(cells(false).chain(doorways.iter().map(|it| it.cell)))?;
        let party = grid::bounds(cells(true)).filter(|_| extent == Extent::AroundTheParty);
        let (west, east) = shown((low.0, high.0), party.map(|(low, high)| (low.0, high.0)), SMALLEST.0);
        let (north, south) = shown((low.1, high.1), party.map(|(low, high)| (low.1, high.1)), SMALLEST.1);
        // The wall of a room just outside still shows.
        let is_near =
            |(x, y): &Cell| (west - 1..=east + 1).contains(x) && (north - 1..=south + 1).contains(y);
        areas.retain(|area| area.cells.iter().any(is_near));
        doorways.retain(|doorway| is_near(&doorway.cell));
        for cell in
            areas.iter_mut().flat_map(|it| &mut it.cells).chain(doorways.iter_mut().map(|it| &mut it.cell))
        {
            *cell = (cell.0 - west, cell.1 - north);
        }
        areas.iter_mut().for_each(|area| area.cells.sort_by_key(|(x, y)| (*y, *x)));
        areas.sort();
        doorways.sort();
        Some(Self { size: (east - west + 1, south - north + 1), areas, doorways })
    }
}
