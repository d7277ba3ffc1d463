//! Parsing a dungeon's JSON, and why one is refused.

use serde::de::DeserializeOwned;

use crate::limits::{Limit, OutOfRange};
use crate::markdown::{clip, escape};
use crate::refusal::Mistake;

pub const SIDE: Limit = Limit::new("A map's width or height in squares", 0, 500);
pub const FLOOR: Limit = Limit::new("The number of squares of floor in a map", 0, 100_000);

#[derive(Debug, thiserror::Error)]
pub enum BadMap {
    #[error(transparent)]
    Limit(#[from] OutOfRange),
    #[error(
        "That JSON is neither Watabou's One Page Dungeon, which has `rects`, nor donjon's, which has `cells`."
    )]
    Unknown,
    #[error("That JSON cannot be read: {}. Save it from the generator again.", escape(&clip(.0, 200)))]
    Broken(String),
    #[error("That dungeon has no rooms.")]
    NoRooms,
}

impl Mistake for BadMap {}

pub fn parse<T: DeserializeOwned>(json: &str) -> Result<T, BadMap> {
    serde_json::from_str(json).map_err(|error| BadMap::Broken(error.to_string()))
}
