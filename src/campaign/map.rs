//! What a campaign keeps about its maps. The pictures themselves are drawn afresh from what has been seen.

use serde::{Deserialize, Serialize};

use super::adventure::state::Part;
use super::place::Place;

use crate::ids::CreatureId;

/// Where a scene's map is posted.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct MapMessage {
    /// The key of its board. A new one makes a new message.
    pub board: i64,
    pub place: Place,
}

/// Where a player would like the party to go.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Course {
    Through(Part),
    BackTo(Part),
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum MapOffer {
    /// A player's proposal, for the GM to take.
    Go { who: CreatureId, from: Part, course: Course },
    /// A level for a party that has gone down the last stairs.
    Deeper { below: i64, level: i64 },
    /// With no level, it asks for one.
    Stock { adventure: i64, level: Option<i64> },
}
