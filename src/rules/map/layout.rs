//! Digs a dungeon, a room at a time. Each tunnel ends in a new room, or meets an old one and makes a loop.

use std::collections::{HashMap, HashSet};

use super::seeded::Seeded;
use crate::reading::adventure::model::{Adventure, Cell, Direction, Room, Way, WayKind};
use crate::reading::map::grid::{self, COMPASS, step};

const ROOMS_FOR_EACH_LOOP: usize = 4;
/// Tries at a loop or at stairs, for each room, before the dungeon is dug afresh or makes do.
const TRIES: usize = 60;
/// A tunnel of one square is a door between two rooms. A longer one has a corridor between two doorways.
const LENGTHS: [usize; 10] = [1, 1, 1, 1, 1, 1, 4, 5, 6, 7];
const LONGEST_LOOP: usize = 10;
const SIDES: [i32; 8] = [2, 3, 3, 3, 4, 4, 5, 6];

/// Each square, and the way that one walks into it.
type Tunnel = Vec<(Cell, Direction)>;

struct Link {
    rooms: [usize; 2],
    tunnel: Tunnel,
}

struct Digger {
    dice: Seeded,
    rooms: Vec<Room>,
    /// First one for each room but the entrance, and then the loops.
    links: Vec<Link>,
    /// `None` in a tunnel.
    floor: HashMap<Cell, Option<usize>>,
}

fn around((x, y): Cell) -> impl Iterator<Item = Cell> {
    grid::rectangle((x - 1, y - 1), 3, 3)
}

fn is_middle_of(room: &Room, (x, y): Cell) -> bool {
    grid::bounds(room.cells.iter().copied())
        .is_some_and(|(low, high)| 2 * x == low.0 + high.0 || 2 * y == low.1 + high.1)
}

impl Digger {
    /// A tunnel from a wall, with one bend at most, that stops before any room.
    fn tunnel(&mut self, from: usize, length: usize) -> Tunnel {
        let (mut cell, mut heading) = (*self.dice.pick(&self.rooms[from].cells), *self.dice.pick(&COMPASS));
        while self.floor.get(&step(cell, heading)) == Some(&Some(from)) {
            cell = step(cell, heading);
        }
        let (bend, turn) = (self.dice.between(2, 7) as usize, *self.dice.pick(&[1, 3]));
        let mut tunnel = Vec::new();
        while tunnel.len() < length {
            if tunnel.len() == bend {
                heading = COMPASS[(heading as usize + turn) % 4];
            }
            cell = step(cell, heading);
            if self.floor.contains_key(&cell) {
                break;
            }
            tunnel.push((cell, heading));
        }
        tunnel
    }

    /// Whether there is rock all round it, but for the rooms at its ends.
    fn is_sound(&self, tunnel: &Tunnel, ends: [Option<usize>; 2]) -> bool {
        let clear = tunnel.iter().enumerate().all(|(at, (cell, _))| {
            let own = [ends[0].filter(|_| at == 0), ends[1].filter(|_| at + 1 == tunnel.len())];
            let is_centred = own
                .iter()
                .flatten()
                .map(|it| &self.rooms[*it])
                .all(|it| !it.is_round || is_middle_of(it, *cell));
            is_centred
                && around(*cell)
                    .filter_map(|it| self.floor.get(&it))
                    .all(|it| it.is_some() && own.contains(it))
        });
        clear && ![0, 2].contains(&tunnel.len())
    }

    fn add_room(&mut self, room: Room) {
        self.floor.extend(room.cells.iter().map(|cell| (*cell, Some(self.rooms.len()))));
        self.rooms.push(Room { key: Some((self.rooms.len() + 1).to_string()), ..room });
    }

    fn add_link(&mut self, rooms: [usize; 2], tunnel: Tunnel) {
        self.floor.extend(tunnel.iter().map(|(cell, _)| (*cell, None)));
        self.links.push(Link { rooms, tunnel });
    }

    fn try_a_room(&mut self) -> Option<()> {
        // The nearer of two keeps the dungeon compact.
        let (one, other) = (self.dice.position(self.rooms.len()), self.dice.position(self.rooms.len()));
        let distance = |at: &usize| self.rooms[*at].cells[0].0.abs().max(self.rooms[*at].cells[0].1.abs());
        let (from, length) = (std::cmp::min_by_key(one, other, distance), *self.dice.pick(&LENGTHS));
        let tunnel = Some(self.tunnel(from, length))
            .filter(|it| it.len() == length && self.is_sound(it, [Some(from), None]))?;
        let (last, heading) = tunnel[length - 1];
        let is_round = self.dice.between(1, 8) == 1;
        let (width, height) =
            if is_round { (5, 5) } else { (*self.dice.pick(&SIDES), *self.dice.pick(&SIDES[1..])) };
        let mut along = |side: i32| if is_round { side / 2 } else { self.dice.between(0, side - 1) };
        let (x, y) = step(last, heading);
        let corner = match heading {
            Direction::North => (x - along(width), y - height + 1),
            Direction::South => (x - along(width), y),
            Direction::West => (x - width + 1, y - along(height)),
            _ => (x, y - along(height)),
        };
        let mut with_walls = grid::rectangle((corner.0 - 1, corner.1 - 1), width + 2, height + 2);
        let is_dug =
            |cell| self.floor.contains_key(&cell) || tunnel[..length - 1].iter().any(|it| it.0 == cell);
        (!with_walls.any(is_dug)).then_some(())?;
        self.add_link([from, self.rooms.len()], tunnel);
        self.add_room(Room {
            cells: grid::rectangle(corner, width, height).collect(),
            is_round,
            ..Room::default()
        });
        Some(())
    }

    fn try_a_loop(&mut self, joined: &mut HashSet<[usize; 2]>) -> Option<()> {
        let from = self.dice.position(self.rooms.len());
        let tunnel = self.tunnel(from, LONGEST_LOOP);
        let to = tunnel.last().and_then(|(cell, heading)| *self.floor.get(&step(*cell, *heading))?)?;
        let is_sound = to != from && self.is_sound(&tunnel, [Some(from), Some(to)]);
        (is_sound && joined.insert([from.min(to), from.max(to)])).then(|| self.add_link([from, to], tunnel))
    }

    /// In the first of these rooms that has a wall to spare. A square beyond them stays rock, so that they stand clear.
    fn stairs(&mut self, rooms: impl Iterator<Item = usize>) -> Option<(usize, Cell)> {
        let (room, tunnel) = rooms.flat_map(|room| std::iter::repeat_n(room, TRIES)).find_map(|room| {
            let tunnel = self.tunnel(room, 1);
            self.is_sound(&tunnel, [Some(room), None]).then_some((room, tunnel))
        })?;
        let (cell, heading) = tunnel[0];
        self.floor.extend([(cell, None), (step(cell, heading), None)]);
        Some((room, cell))
    }

    /// Only a loop or a dead end is locked or secret, so a party with no thief and no luck can still get through.
    fn doorway(&mut self, may_bar_the_way: bool, must_be_secret: bool) -> Way {
        let door = Way { kind: WayKind::Door, ..Way::default() };
        if must_be_secret || (may_bar_the_way && self.dice.in_six(1)) {
            return Way { secret: true, ..door };
        }
        match (self.dice.between(1, 6), self.dice.between(1, 6)) {
            (1 | 2, _) => Way { kind: WayKind::Arch, ..door },
            (3, 1) => Way { kind: WayKind::Portcullis, stuck: true, ..door },
            (_, 3..=5) => Way { stuck: true, ..door },
            (_, 6) => Way { locked: may_bar_the_way, ..door },
            _ => door,
        }
    }

    fn ways(&mut self, last_room: usize) -> Vec<Way> {
        let (first_loop, mut ways) = (self.rooms.len() - 1, Vec::new());
        let links = std::mem::take(&mut self.links);
        let leading_on: HashSet<_> =
            links[..first_loop].iter().map(|it| it.rooms[0]).chain([last_room]).collect();
        for (at, Link { rooms: [from, to], tunnel }) in links.into_iter().enumerate() {
            let door = self.doorway(at >= first_loop || !leading_on.contains(&to), at == first_loop);
            let place = |way, (cell, heading): (Cell, Direction), from, to| Way {
                rooms: [Some(from), Some(to)],
                cell: Some(cell),
                direction: Some(heading),
                ..way
            };
            let [first, between @ .., last] = &tunnel[..] else {
                ways.push(place(door, tunnel[0], from, to));
                continue;
            };
            // A secret passage is hidden at both ends.
            let mouth = if door.secret { door.clone() } else { Way::default() };
            ways.extend([
                place(mouth, *first, from, self.rooms.len()),
                place(door, *last, self.rooms.len(), to),
            ]);
            self.rooms.push(Room { cells: between.iter().map(|it| it.0).collect(), ..Room::default() });
        }
        ways
    }

    /// `None` if there was nowhere for a loop or for the stairs.
    fn dig(&mut self, count: usize) -> Option<Vec<Way>> {
        self.add_room(Room { cells: grid::rectangle((-1, -1), 3, 3).collect(), ..Room::default() });
        let (_, way_in) = self.stairs(0..1)?;
        while self.rooms.len() < count {
            (0..TRIES * count).find_map(|_| self.try_a_room())?;
        }
        let (last_room, way_down) = self.stairs((1..count).rev())?;
        let mut joined = self.links.iter().map(|link| link.rooms).collect();
        let loops = (0..TRIES * count).filter_map(|_| self.try_a_loop(&mut joined));
        (loops.take(count.div_ceil(ROOMS_FOR_EACH_LOOP)).count() > 0).then_some(())?;
        let stairs = |rooms, cell| Way {
            rooms,
            kind: WayKind::Stairs,
            direction: Some(Direction::Down),
            cell: Some(cell),
            ..Way::default()
        };
        let outer = [stairs([None, Some(0)], way_in), stairs([Some(last_room), None], way_down)];
        Some(outer.into_iter().chain(self.ways(last_room)).collect())
    }
}

/// Empty rooms, and the corridors between them. There must be three rooms or more, to make a loop.
pub fn dig(count: usize, level: i64, seed: &str) -> Adventure {
    let mut dice = Seeded::new(seed, "layout");
    loop {
        let mut digger = Digger { dice, rooms: Vec::new(), links: Vec::new(), floor: HashMap::new() };
        if let Some(ways) = digger.dig(count.max(3)) {
            let rooms =
                digger.rooms.into_iter().map(|room| Room { level, read_aloud: grid::measure(&room), ..room });
            return Adventure { rooms: rooms.collect(), ways, ..Adventure::default() };
        }
        dice = digger.dice;
    }
}
