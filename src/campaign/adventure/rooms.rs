//! Questions about a campaign's adventures: where a scene is, and what is there.

use std::collections::BTreeSet;

use super::state::{Known, Part, RoomState, TrapState, WayState};
use crate::campaign::scene::MAIN;
use crate::campaign::state::Campaign;
use crate::ids::SceneId;
use crate::reading::adventure::model::{Adventure, Room, Way};

static UNVISITED: RoomState = RoomState {
    seen: Known::NOBODY,
    heard: Known::NOBODY,
    is_visited: false,
    met: BTreeSet::new(),
    left: Vec::new(),
    found: BTreeSet::new(),
    taken: BTreeSet::new(),
    traps: Vec::new(),
    tries: BTreeSet::new(),
};

static UNTOUCHED: WayState = WayState {
    found: Known::NOBODY,
    opened: Known::NOBODY,
    is_unlocked: false,
    is_forced: false,
    is_spiked: false,
    trap: TrapState::Hidden,
    tries: BTreeSet::new(),
};

/// A way, as it is met from one of its rooms.
#[derive(Clone, Copy)]
pub struct Exit<'a> {
    pub id: Part,
    pub way: &'a Way,
    pub state: &'a WayState,
    /// `None` is outside.
    pub leads_to: Option<Part>,
}

impl Exit<'_> {
    /// Whether that scene's players know that it is there.
    pub fn is_known_to(&self, scene: SceneId) -> bool {
        self.state.opened.to(scene) || !self.way.is_guess && (!self.way.secret || self.state.found.to(scene))
    }
}

impl Campaign {
    /// The room that a scene is in, if it is in an adventure.
    pub fn room_of(&self, scene: SceneId) -> Option<Part> {
        let at = self.scenes.get(&scene)?.delve.as_ref()?.room?;
        self.adventures.get(&at.adventure)?.rooms.get(at.index).map(|_| at)
    }

    pub fn adventure(&self, part: Part) -> &Adventure {
        &self.adventures[part.adventure]
    }

    pub fn room(&self, id: Part) -> &Room {
        &self.adventure(id).rooms[id.index]
    }

    pub fn room_state(&self, id: Part) -> &RoomState {
        self.rooms.get(&id).unwrap_or(&UNVISITED)
    }

    pub fn way_state(&self, id: Part) -> &WayState {
        self.ways.get(&id).unwrap_or(&UNTOUCHED)
    }

    /// Every way from a room, secret or not.
    pub fn exits(&self, room: Part) -> impl Iterator<Item = Exit<'_>> {
        self.adventure(room).ways.iter().enumerate().filter_map(move |(index, way)| {
            let near = way.rooms.iter().position(|it| *it == Some(room.index))?;
            let (id, leads_to) = (room.to(index), way.rooms[1 - near].map(|far| room.to(far)));
            Some(Exit { id, way, state: self.way_state(id), leads_to })
        })
    }

    /// Who learns what a scene discovers: a private one keeps it, and any other tells everyone.
    pub fn knower(&self, scene: SceneId) -> SceneId {
        if self.scenes[scene].is_private() { scene } else { MAIN }
    }

    /// Tells everyone what a scene that has come back discovered.
    pub fn share_discoveries(&mut self, scene: SceneId) {
        let knows = |known: [&Known; 2]| known.iter().any(|it| it.0.contains(&scene));
        for id in self.rooms.keys_where(|it| knows([&it.seen, &it.heard])) {
            let room = self.rooms.edit(id);
            [&mut room.seen, &mut room.heard].into_iter().for_each(|it| it.share(scene));
        }
        for id in self.ways.keys_where(|it| knows([&it.found, &it.opened])) {
            let way = self.ways.edit(id);
            [&mut way.found, &mut way.opened].into_iter().for_each(|it| it.share(scene));
        }
    }
}
