//! Questions about a campaign's adventures: where a scene is, and what is there.

use std::collections::{BTreeMap, BTreeSet};

use super::offer::TrapAt;
use super::picture::Picture;
use super::state::{Known, Part, RoomState, TrapState, WayState};
use crate::campaign::scene::MAIN;
use crate::campaign::state::Campaign;
use crate::ids::SceneId;
use crate::reading::adventure::model::{Adventure, Direction, Room, Trap, Wandering, Way};
use crate::rules::span::Span;

static UNVISITED: RoomState = RoomState {
    seen: Known::NOBODY,
    letters: BTreeMap::new(),
    heard: BTreeMap::new(),
    is_visited: false,
    met: BTreeSet::new(),
    left: Vec::new(),
    left_at: Span::NONE,
    is_alerted: false,
    found: BTreeSet::new(),
    taken: BTreeSet::new(),
    traps: Vec::new(),
    trap_known: Known::NOBODY,
    tried: 0,
    tries: BTreeSet::new(),
};

static UNTOUCHED: WayState = WayState {
    found: Known::NOBODY,
    opened: Known::NOBODY,
    is_unlocked: false,
    is_forced: false,
    is_spiked: false,
    trap: TrapState::Hidden,
    trap_known: Known::NOBODY,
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
    /// From this side.
    pub direction: Option<Direction>,
}

impl Exit<'_> {
    /// Whether that scene's players know that it is there.
    pub fn is_known_to(&self, scene: SceneId) -> bool {
        self.state.opened.to(scene) || self.state.found.to(scene) || !self.way.is_guess && !self.way.secret
    }

    pub fn is_locked(&self) -> bool {
        self.way.locked && !self.state.is_unlocked
    }

    /// Or spiked.
    pub fn is_stuck(&self) -> bool {
        self.way.stuck && !self.state.is_forced || self.state.is_spiked
    }

    pub fn is_barred(&self) -> bool {
        self.is_locked() || self.is_stuck()
    }

    pub fn is_trapped(&self) -> bool {
        self.way.trap.is_some() && self.state.trap.is_armed()
    }
}

impl Campaign {
    /// The room that a scene is in, if it is in an adventure.
    pub fn room_of(&self, scene: SceneId) -> Option<Part> {
        self.scenes.get(&scene)?.delve.as_ref()?.room.filter(|at| self.has_room(*at))
    }

    pub fn has_room(&self, id: Part) -> bool {
        self.adventures.get(&id.adventure).is_some_and(|it| id.index < it.rooms.len())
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

    /// What players call a room that they have seen: `A` to `Z`, then `AA`. It is in lower case while only a
    /// private scene has seen it.
    pub fn letter(&self, scene: SceneId, room: Part) -> Option<String> {
        let letters = &self.room_state(room).letters;
        let (first, number) =
            letters.get(&MAIN).map(|it| (b'A', it)).or_else(|| Some((b'a', letters.get(&scene)?)))?;
        let digits: Vec<_> = std::iter::successors(Some(*number), |it| (it / 26).checked_sub(1)).collect();
        Some(digits.into_iter().rev().map(|it| char::from(first + (it % 26) as u8)).collect())
    }

    /// Every way from a room, secret or not.
    pub fn exits(&self, room: Part) -> impl Iterator<Item = Exit<'_>> {
        self.adventure(room).ways.iter().enumerate().filter_map(move |(index, way)| {
            let near = way.rooms.iter().position(|it| *it == Some(room.index))?;
            let (id, leads_to) = (room.to(index), way.rooms[1 - near].map(|far| room.to(far)));
            let direction = way.direction.map(|it| if near == 0 { it } else { it.opposite() });
            Some(Exit { id, way, state: self.way_state(id), leads_to, direction })
        })
    }

    pub fn trap(&self, room: Part, at: TrapAt) -> Option<(&Trap, TrapState)> {
        Some(match at {
            TrapAt::Room(nth) => (
                self.room(room).traps.get(nth)?,
                self.room_state(room).traps.get(nth).copied().unwrap_or_default(),
            ),
            TrapAt::Way(way) => {
                (self.adventure(room).ways.get(way)?.trap.as_ref()?, self.way_state(room.to(way)).trap)
            }
        })
    }

    pub fn set_trap(&mut self, room: Part, at: TrapAt, state: TrapState) {
        match at {
            TrapAt::Room(nth) => {
                let traps = &mut self.rooms.edit_or_default(room).traps;
                traps.resize(traps.len().max(nth + 1), TrapState::Hidden);
                traps[nth] = state;
            }
            TrapAt::Way(way) => self.ways.edit_or_default(room.to(way)).trap = state,
        }
    }

    pub fn find_trap(&mut self, room: Part, at: TrapAt, knower: SceneId) {
        self.set_trap(room, at, TrapState::Found);
        match at {
            TrapAt::Room(_) => self.rooms.edit_or_default(room).trap_known.add(knower),
            TrapAt::Way(way) => self.ways.edit_or_default(room.to(way)).trap_known.add(knower),
        }
    }

    /// One that only a private scene has found is still hidden from any other.
    pub fn trap_as_known_to(&self, scene: SceneId, room: Part, at: TrapAt) -> Option<TrapState> {
        let known = match at {
            TrapAt::Room(_) => &self.room_state(room).trap_known,
            TrapAt::Way(way) => &self.way_state(room.to(way)).trap_known,
        };
        let (_, state) = self.trap(room, at)?;
        Some(if state == TrapState::Found && !known.to(scene) { TrapState::Hidden } else { state })
    }

    /// Those of a room's level, or else of the whole adventure.
    pub fn wandering(&self, room: Part) -> Option<&Wandering> {
        let of = |level| self.adventure(room).wandering.iter().find(|it| it.level == level);
        of(Some(self.room(room).level)).or_else(|| of(None))
    }

    /// The same, for the module's own map.
    pub fn picture(&self, room: Part) -> Option<&Picture> {
        [self.room(room).level as usize, 0].iter().find_map(|level| self.pictures.get(&room.to(*level)))
    }

    /// Who learns what a scene discovers: a private one keeps it, and any other tells everyone.
    pub fn knower(&self, scene: SceneId) -> SceneId {
        if self.scenes[scene].is_private() { scene } else { MAIN }
    }

    /// Tells everyone what a scene that has come back discovered.
    pub fn share_discoveries(&mut self, scene: SceneId) {
        let knows = |known: [&Known; 2]| known.iter().any(|it| it.0.contains(&scene));
        for id in
            self.rooms.keys_where(|it| knows([&it.seen, &it.trap_known]) || it.heard.contains_key(&scene))
        {
            let room = self.rooms.edit(id);
            room.seen.share(scene);
            room.trap_known.share(scene);
            room.heard.remove(&scene).into_iter().for_each(|words| drop(room.heard.insert(MAIN, words)));
        }
        for id in
            self.ways.keys_where(|it| knows([&it.found, &it.opened]) || it.trap_known.0.contains(&scene))
        {
            let way = self.ways.edit(id);
            [&mut way.found, &mut way.opened, &mut way.trap_known].into_iter().for_each(|it| it.share(scene));
        }
    }
}
