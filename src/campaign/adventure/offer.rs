//! The stored buttons of an adventure.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::state::Part;
use crate::ids::CreatureId;
use crate::rules::span::Span;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum AdventureOffer {
    Start {
        adventure: i64,
    },
    /// A move that would leave someone to die.
    GoAnyway {
        route: Route,
        stamp: i64,
    },
    /// The foes that were in sight in that room come after the party.
    Follow {
        from: Part,
        to: Part,
    },
    /// A sprung trap's power, which waits for its victim to roll. `serial` keeps two alike apart.
    Save {
        who: CreatureId,
        power: String,
        serial: i64,
    },
    /// What the party's tries in a room came to, and how long they took. `finds` is `None` if all were in the open.
    Tell {
        room: Part,
        finds: Option<BTreeSet<Find>>,
        took: Span,
    },
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Route {
    pub to: Part,
    pub by: Option<Part>,
    pub takes: Span,
}

/// Each number is a position: among the room's treasure or traps, or the adventure's ways.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Find {
    Way(usize),
    Treasure(usize),
    Trap(TrapAt),
    Noise(usize),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum TrapAt {
    Room(usize),
    Way(usize),
}
