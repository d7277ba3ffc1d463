//! Squares, and the rooms that they make.

use std::collections::{BTreeMap, BTreeSet};

use crate::reading::adventure::model::{Cell, Direction, Room};

pub const COMPASS: [Direction; 4] = [Direction::North, Direction::East, Direction::South, Direction::West];
const FEET: i32 = 10;

pub fn step((x, y): Cell, direction: Direction) -> Cell {
    match direction {
        Direction::North => (x, y - 1),
        Direction::East => (x + 1, y),
        Direction::South => (x, y + 1),
        Direction::West => (x - 1, y),
        Direction::Up | Direction::Down => (x, y),
    }
}

pub fn neighbours(cell: Cell) -> [Cell; 4] {
    COMPASS.map(|direction| step(cell, direction))
}

pub fn rectangle((x, y): Cell, width: i32, height: i32) -> impl Iterator<Item = Cell> {
    (y..y + height).flat_map(move |y| (x..x + width).map(move |x| (x, y)))
}

/// The north-west and south-east corners.
pub fn bounds(cells: impl IntoIterator<Item = Cell>) -> Option<(Cell, Cell)> {
    let corners = cells.into_iter().map(|cell| (cell, cell));
    corners.reduce(|(low, high), ((x, y), _)| ((low.0.min(x), low.1.min(y)), (high.0.max(x), high.1.max(y))))
}

/// Whether it is nowhere two squares wide.
pub fn is_narrow(cells: &[Cell]) -> bool {
    let floor: BTreeSet<_> = cells.iter().collect();
    !cells.iter().any(|cell| rectangle(*cell, 2, 2).all(|it| floor.contains(&it)))
}

/// Groups the squares that touch.
pub fn clusters(mut left: BTreeSet<Cell>) -> Vec<Vec<Cell>> {
    let mut clusters = Vec::new();
    while let Some(first) = left.pop_first() {
        let (mut cluster, mut next) = (vec![first], 0);
        while let Some(&cell) = cluster.get(next) {
            cluster.extend(neighbours(cell).into_iter().filter(|it| left.remove(it)));
            next += 1;
        }
        clusters.push(cluster);
    }
    clusters
}

/// Which room each square is in.
pub struct Owners(BTreeMap<Cell, usize>);

impl Owners {
    pub fn of(rooms: &[Room]) -> Self {
        let owned =
            rooms.iter().enumerate().flat_map(|(at, room)| room.cells.iter().map(move |it| (*it, at)));
        Self(owned.collect())
    }

    pub fn at(&self, cell: Cell) -> Option<usize> {
        self.0.get(&cell).copied()
    }

    /// The rooms behind and ahead of a doorway.
    pub fn joined(&self, cell: Cell, direction: Direction) -> [Option<usize>; 2] {
        [self.at(step(cell, direction.opposite())), self.at(step(cell, direction))]
    }
}

/// A room's shape and size, as a table that draws its own map needs them.
pub fn measure(room: &Room) -> String {
    let Some((low, high)) = bounds(room.cells.iter().copied()) else { return String::new() };
    let (width, height, squares) = (high.0 - low.0 + 1, high.1 - low.1 + 1, room.cells.len() as i32);
    let size = format!("{} feet from east to west, and {} from north to south", width * FEET, height * FEET);
    if room.is_round && width == height {
        format!("A round room, {} feet across.", width * FEET)
    } else if width == 1 || height == 1 {
        format!("A straight passage, {} feet long.", squares * FEET)
    } else if squares == width * height && width == height {
        format!("A room {} feet square.", width * FEET)
    } else if squares == width * height {
        format!("A room {size}.")
    } else if is_narrow(&room.cells) {
        format!("A passage that turns, {} feet in all.", squares * FEET)
    } else {
        format!("An uneven space, {size}.")
    }
}
