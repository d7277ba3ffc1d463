//! What every source of an adventure becomes: rooms joined by ways, on a grid if the source has one.
//!
//! It is content only. What has happened there is `campaign::adventure`. Texts are plain, not markup.

use serde::{Deserialize, Serialize};

use super::words::one_line;
use crate::limits::Limit;
use crate::reading::printed::TableDie;
use crate::refusal::Mistake;
use crate::text::{keywords, quote};

pub const TEXT_BYTES: Limit = Limit::new("The size in bytes of an adventure's text", 1, 2 << 20);
/// Corridors count.
pub const ROOMS: Limit = Limit::new("The number of rooms in an adventure", 1, 3_000);
pub const WAYS: Limit = Limit::new("The number of ways in an adventure", 0, 10_000);

/// A ten-foot square: x runs east, and y south. Each level has its own grid.
pub type Cell = (i32, i32);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Adventure {
    pub name: String,
    /// For the GM: all that belongs to no room.
    pub text: String,
    pub rooms: Vec<Room>,
    #[serde(rename = "doors")]
    pub ways: Vec<Way>,
    pub wandering: Vec<Wandering>,
}

/// A keyed room, or a corridor or other place with no key.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Room {
    /// As printed. Where keys restart on each level, `2/1` is room 1 of the second.
    pub key: Option<String>,
    /// May be empty, and may give a secret away.
    pub name: String,
    pub level: i64,
    /// For the GM.
    pub text: String,
    /// For the players, once the GM taps.
    pub read_aloud: String,
    pub foes: Vec<Foes>,
    pub treasure: Vec<Treasure>,
    pub traps: Vec<Trap>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub cells: Vec<Cell>,
    /// Drawn as the circle that fits its cells.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_round: bool,
}

impl Default for Room {
    fn default() -> Self {
        Self {
            key: None,
            name: String::new(),
            level: 1,
            text: String::new(),
            read_aloud: String::new(),
            foes: Vec::new(),
            treasure: Vec::new(),
            traps: Vec::new(),
            cells: Vec::new(),
            is_round: false,
        }
    }
}

/// Monsters of one kind.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Foes {
    pub name: String,
    /// A number, or dice.
    pub count: String,
    /// The stat line that gives their figures. Without one, the name is looked up when they are met.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Treasure {
    /// As `/treasure add` takes it.
    pub text: String,
    /// It takes a search to find.
    pub hidden: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Trap {
    /// For the GM.
    pub text: String,
    /// What it does, in the notation of powers. With none, the GM settles it.
    pub power: Option<String>,
    /// In six, for each character who sets it off.
    pub chance: i64,
    /// On a lock or a chest, where only a thief can find it.
    pub is_small: bool,
    /// It catches everyone there, and not only whoever set it off.
    pub catches_all: bool,
}

impl Default for Trap {
    fn default() -> Self {
        Self { text: String::new(), power: None, chance: 2, is_small: false, catches_all: false }
    }
}

keywords! {
    #[derive(Default)]
    pub enum WayKind { #[default] Open, Arch, Door, Portcullis, Stairs }

    pub enum Direction { North, East, South, West, Up, Down }
}

impl Direction {
    pub fn opposite(self) -> Self {
        match self {
            Self::North => Self::South,
            Self::East => Self::West,
            Self::South => Self::North,
            Self::West => Self::East,
            Self::Up => Self::Down,
            Self::Down => Self::Up,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Way {
    /// Positions in [`Adventure::rooms`]. `None` is outside or, in a guess, somewhere that is not told.
    pub rooms: [Option<usize>; 2],
    pub kind: WayKind,
    pub secret: bool,
    pub locked: bool,
    /// Or barred: it has to be forced.
    pub stuck: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub trap: Option<Trap>,
    /// For the GM.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub text: String,
    /// From the first room to the second.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub direction: Option<Direction>,
    /// The square that it fills, which belongs to neither room.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cell: Option<Cell>,
    /// Only guessed, from one room's mention of another. Players are never offered it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_guess: bool,
}

/// Who wanders, and how often.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Wandering {
    /// `None` for every level that has none of its own.
    pub level: Option<i64>,
    /// Like `1d6`. With no rows, the rule set's list for the level is used.
    pub die: String,
    pub rows: Vec<WanderingRow>,
    pub every_turns: Option<i64>,
    /// In six.
    pub chance: Option<i64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WanderingRow {
    pub from: i64,
    pub to: i64,
    /// As a row of any table: `1d4 orcs, arguing`.
    pub text: String,
    #[serde(default)]
    pub foes: Vec<Foes>,
}

#[derive(Debug, thiserror::Error)]
#[error("The wandering monsters' die is like `1d6` or `2d6`, not {}.", quote(.0))]
pub struct NoDie(String);

impl Mistake for NoDie {}

impl Wandering {
    pub fn die(&self) -> Result<TableDie, NoDie> {
        TableDie::parse(&self.die).ok_or_else(|| NoDie(self.die.clone()))
    }
}

impl Adventure {
    /// Leaves a paragraph on each line of its long texts, and the others on one line, as a download has them.
    pub fn tidy(&mut self) {
        let paragraphs = |text: &mut String| {
            *text = text.lines().map(one_line).filter(|it| !it.is_empty()).collect::<Vec<_>>().join("\n");
        };
        let (mut lines, mut foes, mut traps) = (vec![&mut self.name], Vec::new(), Vec::new());
        paragraphs(&mut self.text);
        for room in &mut self.rooms {
            [&mut room.text, &mut room.read_aloud].into_iter().for_each(paragraphs);
            lines.push(&mut room.name);
            lines.extend(room.treasure.iter_mut().map(|it| &mut it.text));
            foes.extend(&mut room.foes);
            traps.extend(&mut room.traps);
        }
        for way in &mut self.ways {
            lines.push(&mut way.text);
            traps.extend(&mut way.trap);
        }
        for row in self.wandering.iter_mut().flat_map(|it| &mut it.rows) {
            lines.push(&mut row.text);
            foes.extend(&mut row.foes);
        }
        for Foes { name, count, line } in foes {
            count.retain(|c| !c.is_whitespace());
            lines.extend([name].into_iter().chain(line));
        }
        lines.extend(traps.into_iter().flat_map(|it| [&mut it.text].into_iter().chain(&mut it.power)));
        lines.into_iter().for_each(|text| *text = one_line(text));
    }

    /// The room at the first way in from outside, or else the first.
    pub fn entrance(&self) -> usize {
        let outer = self.ways.iter().filter(|way| way.rooms.contains(&None) && !way.is_guess);
        outer.flat_map(|way| way.rooms).flatten().next().unwrap_or(0)
    }
}
