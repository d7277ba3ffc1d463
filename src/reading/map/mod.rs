//! Dungeons that come with a map: the JSON of Watabou's One Page Dungeon, and of donjon.

mod contents;
mod corridors;
mod donjon;
mod file;
pub mod grid;
#[cfg(test)]
mod tests;
mod watabou;

use serde::Deserialize;
use serde::de::IgnoredAny;

pub use self::file::{BadMap, FLOOR};
use super::adventure::model::Adventure;

/// The fields by which each generator's file is known.
#[derive(Deserialize)]
struct Signs {
    rects: Option<IgnoredAny>,
    cells: Option<IgnoredAny>,
}

pub fn is_json(text: &str) -> bool {
    let inside = text.trim_start().strip_prefix('{').map(str::trim_start);
    inside.is_some_and(|it| it.starts_with(['"', '}']))
}

pub fn read(json: &str) -> Result<Adventure, BadMap> {
    let adventure = match file::parse(json)? {
        Signs { rects: Some(_), .. } => watabou::read(json)?,
        Signs { cells: Some(_), .. } => donjon::read(json)?,
        _ => return Err(BadMap::Unknown),
    };
    if adventure.rooms.is_empty() { Err(BadMap::NoRooms) } else { Ok(adventure) }
}
