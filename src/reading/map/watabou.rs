//! Watabou's One Page Dungeon: rectangles of floor, a square for each door, and a note in some rooms.

use std::collections::BTreeSet;

use serde::Deserialize;

use super::file::{self, BadMap, FLOOR, SIDE};
use super::grid::{self, COMPASS, Owners};
use crate::reading::adventure::model::{Adventure, Cell, Direction, Room, Way, WayKind};

#[derive(Default, Deserialize)]
#[serde(default)]
struct File {
    title: Option<String>,
    story: Option<String>,
    rects: Vec<Rect>,
    doors: Vec<Door>,
    notes: Vec<Note>,
    columns: Vec<Point>,
    water: Vec<Point>,
}

#[derive(Deserialize)]
struct Rect {
    x: i16,
    y: i16,
    w: u16,
    h: u16,
    #[serde(default)]
    rotunda: bool,
    #[serde(default)]
    ending: bool,
}

#[derive(Deserialize)]
struct Door {
    x: i16,
    y: i16,
    dir: Point,
    #[serde(default, rename = "type")]
    kind: u8,
}

#[derive(Deserialize)]
struct Note {
    text: String,
    #[serde(rename = "ref")]
    key: Option<String>,
    pos: Point,
}

#[derive(Deserialize)]
struct Point {
    x: f32,
    y: f32,
}

impl Point {
    fn cell(&self) -> Cell {
        (self.x.floor() as i32, self.y.floor() as i32)
    }
}

impl Rect {
    fn cells(&self) -> impl Iterator<Item = Cell> {
        grid::rectangle((self.x.into(), self.y.into()), self.w.into(), self.h.into())
    }
}

impl Door {
    fn cell(&self) -> Cell {
        (self.x.into(), self.y.into())
    }

    fn facing(&self) -> Direction {
        COMPASS.into_iter().find(|it| grid::step((0, 0), *it) == self.dir.cell()).unwrap_or(Direction::North)
    }

    fn way(&self, owners: &Owners) -> Way {
        let door = Way {
            rooms: owners.joined(self.cell(), self.facing()),
            kind: WayKind::Door,
            direction: Some(self.facing()),
            cell: Some(self.cell()),
            ..Way::default()
        };
        match self.kind {
            0 => Way { kind: WayKind::Open, ..door },
            2 => Way { kind: WayKind::Arch, ..door },
            // In from outside, and out to a lower level.
            3 | 8 => Way { kind: WayKind::Stairs, direction: Some(Direction::Down), ..door },
            4 => Way { kind: WayKind::Portcullis, stuck: true, ..door },
            5 => Way { locked: true, ..door },
            6 => Way { secret: true, ..door },
            7 => Way { stuck: true, text: "Barred.".to_owned(), ..door },
            9 => Way { text: "The floor changes height here.".to_owned(), ..door },
            _ => door,
        }
    }
}

fn add_line(text: &mut String, line: &str, between: &str) {
    text.extend([if text.is_empty() { "" } else { between }, line]);
}

/// The file makes each bend of a corridor a place of its own. Here they are one, and so take one move.
fn rooms(file: &File) -> Vec<Room> {
    let mut doors: BTreeSet<_> = file.doors.iter().map(Door::cell).collect();
    let (narrow, wide): (Vec<_>, Vec<_>) = file.rects.iter().partition(|it| it.w < 2 || it.h < 2);
    let narrow: BTreeSet<_> = narrow.into_iter().flat_map(Rect::cells).collect();
    for door in file.doors.iter().filter(|door| door.kind == 0) {
        let ends = [door.facing(), door.facing().opposite()].map(|side| grid::step(door.cell(), side));
        if ends.iter().all(|end| narrow.contains(end)) {
            doors.remove(&door.cell());
        }
    }
    let rooms = wide.into_iter().map(|rect| Room {
        key: Some(String::new()),
        cells: rect.cells().collect(),
        is_round: rect.rotunda,
        text: if rect.ending { "The heart of the dungeon.".to_owned() } else { String::new() },
        ..Room::default()
    });
    let corridors =
        grid::clusters(&narrow - &doors).into_iter().map(|cells| Room { cells, ..Room::default() });
    rooms.chain(corridors).collect()
}

pub fn read(json: &str) -> Result<Adventure, BadMap> {
    let file: File = file::parse(json)?;
    FLOOR.check(file.rects.iter().map(|it| u64::from(it.w.max(1)) * u64::from(it.h.max(1))).sum::<u64>())?;
    let squares = file.rects.iter().flat_map(Rect::cells).chain(file.doors.iter().map(Door::cell));
    let (low, high) = grid::bounds(squares).ok_or(BadMap::NoRooms)?;
    SIDE.check((high.0 - low.0).max(high.1 - low.1) + 1)?;

    let mut rooms = rooms(&file);
    let owners = Owners::of(&rooms);
    let (mut text, mut printed) = (file.story.unwrap_or_default(), BTreeSet::new());
    for note in file.notes {
        let Some(room) = owners.at(note.pos.cell()).map(|at| &mut rooms[at]) else {
            add_line(&mut text, &note.text, "\n\n");
            continue;
        };
        add_line(&mut room.text, &note.text, "\n\n");
        if room.key.as_ref().is_none_or(String::is_empty) {
            room.key = Some(note.key.filter(|key| printed.insert(key.clone())).unwrap_or_default());
        }
    }
    // The notes keep the numbers that the generator's own picture shows. Other rooms take the next ones.
    let mut spare = (1..).map(|key: usize| key.to_string()).filter(|key| !printed.contains(key));
    for room in &mut rooms {
        room.key = room.key.take().and_then(|key| if key.is_empty() { spare.next() } else { Some(key) });
        room.read_aloud = grid::measure(room);
    }
    for (points, line) in
        [(&file.columns, "Columns hold up the roof."), (&file.water, "Water lies on the floor.")]
    {
        let with_them: BTreeSet<_> = points.iter().filter_map(|point| owners.at(point.cell())).collect();
        with_them.into_iter().for_each(|at| add_line(&mut rooms[at].read_aloud, line, " "));
    }
    let ways = file.doors.iter().filter(|door| door.kind != 0 || owners.at(door.cell()).is_none());
    let ways = ways.map(|door| door.way(&owners)).filter(|way| way.rooms != [None, None]).collect();
    Ok(Adventure { name: file.title.unwrap_or_default(), text, rooms, ways, wandering: Vec::new() })
}
