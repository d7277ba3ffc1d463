//! donjon's random dungeon: a mask of bits for each square, and a list of rooms with their doors and contents.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;
use serde_json::Value;

use super::contents::{self, capital, has_word, one_line};
use super::corridors;
use super::file::{self, BadMap, FLOOR, SIDE};
use super::grid::{self, COMPASS, Owners};
use crate::limits;
use crate::reading::adventure::model::{Adventure, Cell, Direction, Room, Way, WayKind};

const ROOM: u32 = 0x2;
const CORRIDOR: u32 = 0x4;
const ROOM_ID: u32 = 0xFFC0;
const ARCH: u32 = 0x1_0000;
const LOCKED: u32 = 0x4_0000;
const SECRET: u32 = 0x10_0000;
const PORTCULLIS: u32 = 0x20_0000;
const ANY_DOOR: u32 = 0x3F_0000;
const STAIRS_DOWN: u32 = 0x40_0000;
const STAIRS_UP: u32 = 0x80_0000;

/// Beside the grid, any field may be missing or null, and a number may be written as text.
#[derive(Default, Deserialize)]
#[serde(default)]
struct File {
    cells: Vec<Vec<u32>>,
    rooms: Value,
    settings: Value,
    details: Value,
    corridor_features: Value,
    wandering_monsters: Value,
}

fn number(value: &Value) -> Option<i32> {
    value.as_i64().or_else(|| value.as_str()?.parse().ok())?.try_into().ok()
}

fn position(value: &Value) -> Option<Cell> {
    number(&value["col"]).zip(number(&value["row"]))
}

fn members(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten().chain(value.as_object().into_iter().flat_map(|it| it.values()))
}

/// One string, or a list of them.
fn lines(value: &Value) -> Vec<String> {
    members(value).chain([value]).filter_map(Value::as_str).map(str::to_owned).collect()
}

fn keyed_room(id: u32, cells: Vec<Cell>, listed: &Value) -> Room {
    let is_round = listed["shape"] == "circle";
    let mut room = Room { key: Some(id.to_string()), cells, is_round, ..Room::default() };
    let detail = &listed["contents"]["detail"];
    room.read_aloud = grid::measure(&room);
    lines(&detail["room_features"]).iter().for_each(|line| contents::add_features(&mut room, line));
    contents::add_monsters(&mut room, &lines(&detail["monster"]));
    contents::add_chest(&mut room, &lines(&detail["hidden_treasure"]));
    room.traps.extend(lines(&detail["trap"]).iter().map(|text| contents::trap(text, false)));
    for (name, value) in detail.as_object().into_iter().flatten() {
        if !["room_features", "monster", "hidden_treasure", "trap"].contains(&name.as_str()) {
            lines(value).iter().for_each(|line| contents::add_text(&mut room, line));
        }
    }
    room
}

/// The bits give one thing about a door. Its description has the rest.
fn door(bits: u32, listed: &Value) -> Way {
    let described = listed["desc"].as_str().unwrap_or_default();
    let kind = match bits {
        _ if bits & ARCH != 0 => WayKind::Arch,
        _ if bits & PORTCULLIS != 0 => WayKind::Portcullis,
        _ => WayKind::Door,
    };
    let text =
        [&listed["desc"], &listed["secret"]].into_iter().flat_map(lines).collect::<Vec<_>>().join(". ");
    Way {
        kind,
        secret: bits & SECRET != 0,
        locked: bits & LOCKED != 0 || has_word(described, "locked"),
        stuck: kind == WayKind::Portcullis || has_word(described, "stuck"),
        trap: listed["trap"].as_str().map(|text| contents::trap(text, true)),
        text: if kind == WayKind::Arch { String::new() } else { one_line(&text) },
        ..Way::default()
    }
}

/// The ragged edge of a cave is marked as corridor, but leads nowhere, and so is part of the cave.
/// A scrap of corridor that joins nothing is left out.
fn add_corridors(rooms: &mut Vec<Room>, maze: BTreeSet<Cell>, doorways: &BTreeSet<Cell>) {
    let owners = Owners::of(rooms);
    for cells in grid::clusters(maze) {
        let beside: Vec<_> = cells.iter().flat_map(|cell| grid::neighbours(*cell)).collect();
        let caves: BTreeSet<_> = beside.iter().filter_map(|cell| owners.at(*cell)).collect();
        if caves.len() > 1 || beside.iter().any(|it| doorways.contains(it)) {
            let corridor = Room { cells, ..Room::default() };
            rooms.push(Room { read_aloud: grid::measure(&corridor), ..corridor });
        } else if let Some(cave) = caves.first() {
            rooms[*cave].cells.extend(cells);
        }
    }
}

/// In a cave, rooms run into each other with no doorway.
fn openings(rooms: &[Room], owners: &Owners) -> Vec<Way> {
    let mut touching = BTreeMap::new();
    for (at, room) in rooms.iter().enumerate() {
        for (cell, side) in room.cells.iter().flat_map(|cell| COMPASS.map(|side| (*cell, side))) {
            if let Some(other) = owners.at(grid::step(cell, side)).filter(|other| *other > at) {
                touching.entry((at, other)).or_insert([0; 4])[side as usize] += 1;
            }
        }
    }
    let opening = |((at, other), widths): ((usize, usize), [u32; 4])| Way {
        rooms: [Some(at), Some(other)],
        direction: COMPASS.into_iter().max_by_key(|side| widths[*side as usize]),
        ..Way::default()
    };
    touching.into_iter().map(opening).collect()
}

/// The squares of floor, in the coordinates that rooms and doors are listed in.
struct Floor {
    bits: BTreeMap<Cell, u32>,
    /// The margin around the grid, which holds only the tails of the ways out.
    bleed: i32,
    last: Cell,
}

impl Floor {
    fn of(file: &File) -> Result<Self, BadMap> {
        let height = SIDE.check(file.cells.len())? as i32;
        let width = SIDE.check(file.cells.iter().map(Vec::len).max().unwrap_or(0))? as i32;
        let bleed = SIDE.check(number(&file.settings["bleed"]).unwrap_or(0))? as i32;
        let last = (width - 2 * bleed - 1, height - 2 * bleed - 1);
        let rows = (-bleed..).zip(&file.cells);
        let all = rows.flat_map(|(y, row)| (-bleed..).zip(row).map(move |(x, bits)| ((x, y), *bits)));
        let bits: BTreeMap<_, _> = all
            .filter(|((x, y), _)| (0..=last.0).contains(x) && (0..=last.1).contains(y))
            .filter(|(_, bits)| bits & (ROOM | CORRIDOR | ANY_DOOR) != 0)
            .collect();
        FLOOR.check(bits.len())?;
        Ok(Self { bits, bleed, last })
    }

    fn sides(&self, cell: Cell) -> Vec<Direction> {
        COMPASS.into_iter().filter(|side| self.bits.contains_key(&grid::step(cell, *side))).collect()
    }

    /// The way that fills a square, and which way it faces.
    fn way(&self, cell: Cell, bits: u32, listed: &Value) -> Option<(Way, Direction)> {
        let sides = self.sides(cell);
        let inwards = *sides.first()?;
        let stairs = |direction| Way { kind: WayKind::Stairs, direction: Some(direction), ..Way::default() };
        let is_on_the_edge = cell.0 == 0 || cell.1 == 0 || cell.0 == self.last.0 || cell.1 == self.last.1;
        match bits {
            _ if bits & ANY_DOOR != 0 => Some((door(bits, listed), inwards)),
            _ if bits & STAIRS_UP != 0 => Some((stairs(Direction::Down), inwards)),
            _ if bits & STAIRS_DOWN != 0 => Some((stairs(Direction::Down), inwards.opposite())),
            _ => (is_on_the_edge && sides.len() == 1 && bits & ROOM == 0).then(|| (Way::default(), inwards)),
        }
    }
}

pub fn read(json: &str) -> Result<Adventure, BadMap> {
    let file: File = file::parse(json)?;
    let floor = Floor::of(&file)?;
    let listed_rooms: BTreeMap<_, _> =
        members(&file.rooms).filter_map(|it| Some((number(&it["id"])?, it))).collect();
    let listed_doors = listed_rooms.values().flat_map(|room| members(&room["doors"])).flat_map(members);
    let listed_doors: BTreeMap<_, _> = listed_doors.filter_map(|it| Some((position(it)?, it))).collect();

    let (mut keyed, mut maze, mut doorways) =
        (BTreeMap::<u32, Vec<Cell>>::new(), BTreeSet::new(), Vec::new());
    for (&cell, &bits) in &floor.bits {
        match floor.way(cell, bits, listed_doors.get(&cell).unwrap_or(&&Value::Null)) {
            Some((way, facing)) => doorways.push((cell, facing, way)),
            None if bits & ROOM != 0 => {
                keyed.entry((bits & ROOM_ID) >> ROOM_ID.trailing_zeros()).or_default().push(cell)
            }
            None => drop(maze.insert(cell)),
        }
    }
    for (cell, facing) in corridors::cuts(&maze) {
        maze.remove(&cell);
        doorways.push((cell, facing, Way::default()));
    }
    let listed = |id: u32| *listed_rooms.get(&(id as i32)).unwrap_or(&&Value::Null);
    let mut rooms: Vec<_> = keyed.into_iter().map(|(id, cells)| keyed_room(id, cells, listed(id))).collect();
    add_corridors(&mut rooms, maze, &doorways.iter().map(|(cell, ..)| *cell).collect());
    let level = limits::DUNGEON_LEVEL.clamp(number(&file.settings["level"]).unwrap_or(1).into());
    rooms.iter_mut().for_each(|room| room.level = level);

    let owners = Owners::of(&rooms);
    let placed = doorways.into_iter().map(|(cell, facing, way)| Way {
        rooms: owners.joined(cell, facing),
        direction: way.direction.or(Some(facing)),
        cell: Some(cell),
        ..way
    });
    let mut ways: Vec<_> =
        placed.filter(|way| way.rooms != [None, None]).chain(openings(&rooms, &owners)).collect();
    // The first way from outside is the entrance: the stairs up, or else one that is easily found and opened.
    ways.sort_by_key(|way| (way.rooms[0].is_some(), way.kind != WayKind::Stairs, way.secret, way.locked));

    let details = file.details.as_object().into_iter().flatten();
    let mut text: Vec<_> = details
        .filter_map(|(name, it)| Some(format!("{}: {}", capital(name), one_line(it.as_str()?))))
        .collect();
    for feature in members(&file.corridor_features) {
        let [summary, detail] =
            ["summary", "detail"].map(|field| feature[field].as_str().unwrap_or_default());
        // Unlike all else, a mark counts the margin.
        let marks = members(&feature["marks"]).filter_map(position);
        let marks = marks.map(|(x, y)| (x.saturating_sub(floor.bleed), y.saturating_sub(floor.bleed)));
        let marked: BTreeSet<_> = marks.filter_map(|cell| owners.at(cell)).collect();
        if marked.is_empty() {
            text.push(format!("In a corridor: {}", one_line(detail)));
        }
        marked.into_iter().for_each(|at| contents::add_feature(&mut rooms[at], summary, detail));
    }
    Ok(Adventure {
        name: file.settings["name"].as_str().unwrap_or_default().to_owned(),
        text: text.join("\n\n"),
        rooms,
        ways,
        wandering: contents::wandering(lines(&file.wandering_monsters).iter()).into_iter().collect(),
    })
}
