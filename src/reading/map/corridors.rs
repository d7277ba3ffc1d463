//! Cuts a maze into stretches, so that stepping into it does not show the whole.

use std::collections::BTreeSet;

use super::grid::{self, COMPASS};
use crate::reading::adventure::model::{Cell, Direction};

/// Junctions with fewer squares between them are one place.
const SHORTEST_CUT: usize = 3;

/// The line along which a corridor one square wide runs straight through this square.
fn runs_straight(cell: Cell, is_floor: impl Fn(Cell) -> bool) -> Option<Direction> {
    match COMPASS.map(|side| is_floor(grid::step(cell, side))) {
        [true, false, true, false] => Some(Direction::South),
        [false, true, false, true] => Some(Direction::East),
        _ => None,
    }
}

/// A square halfway between each pair of junctions. Doors play no part, or a cut would hint at a secret one.
pub fn cuts(maze: &BTreeSet<Cell>) -> Vec<(Cell, Direction)> {
    let branches = |cell: Cell| grid::neighbours(cell).iter().filter(|it| maze.contains(it)).count();
    let junctions_beside = |cell: &Cell| {
        grid::neighbours(*cell).into_iter().filter(|it| maze.contains(it) && branches(*it) > 2).count()
    };
    let runs = grid::clusters(maze.iter().copied().filter(|cell| branches(*cell) == 2).collect());
    let between = runs
        .into_iter()
        .filter(|run| run.len() >= SHORTEST_CUT && run.iter().map(junctions_beside).sum::<usize>() == 2);
    let halfway = |run: Vec<Cell>| {
        let ends: Vec<_> = run.iter().filter(|cell| junctions_beside(cell) > 0).collect();
        let from_ends = |(x, y): Cell| ends.iter().map(|end| (end.0 - x).abs() + (end.1 - y).abs()).min();
        // donjon puts doors and stairs only beside squares whose row and column are both odd.
        let doorless = run.iter().copied().filter(|(x, y)| (x + y) % 2 != 0);
        let straight =
            doorless.filter_map(|cell| Some((cell, runs_straight(cell, |it| maze.contains(&it))?)));
        straight.max_by_key(|(cell, _)| from_ends(*cell))
    };
    between.filter_map(halfway).collect()
}
