//! Questions about a campaign's adventures: where a scene is, and what is there.

use std::collections::{BTreeMap, BTreeSet};

use super::offer::TrapAt;
use super::picture::Picture;
use super::state::{Known, Part, RoomState, TrapRecord, TrapState, WayState};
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
    found: BTreeMap::new(),
    taken: BTreeSet::new(),
    traps: Vec::new(),

    tried: 0,
    tries: BTreeSet::new(),
};

static UNTOUCHED: WayState = WayState {
    found: Known::NOBODY,
    opened: Known::NOBODY,
    is_unlocked: false,
    is_forced: false,
    spiked_from: None,
    trap: TrapRecord { state: TrapState::Hidden, known: Known::NOBODY, tries: BTreeSet::new() },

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

    /// Or spiked from the other side. A spike on this side is simply pulled out.
    pub fn is_stuck(&self) -> bool {
        let is_spiked = self.leads_to.is_some_and(|far| self.state.spiked_from == Some(far.index));
        self.way.stuck && !self.state.is_forced || is_spiked
    }

    pub fn is_spiked(&self) -> bool {
        self.state.spiked_from.is_some()
    }

    pub fn is_barred(&self) -> bool {
        self.is_locked() || self.is_stuck()
    }

    pub fn is_trapped(&self) -> bool {
        self.way.trap.is_some() && self.state.trap.state.is_armed()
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
        (0..self.adventure(room).ways.len()).filter_map(move |index| self.exit(room, index))
    }

    /// `None` if that way does not lead from the room.
    pub fn exit(&self, room: Part, index: usize) -> Option<Exit<'_>> {
        let way = self.adventure(room).ways.get(index)?;
        let near = way.rooms.iter().position(|it| *it == Some(room.index))?;
        let (id, leads_to) = (room.to(index), way.rooms[1 - near].map(|far| room.to(far)));
        let direction = way.direction.map(|it| if near == 0 { it } else { it.opposite() });
        Some(Exit { id, way, state: self.way_state(id), leads_to, direction })
    }

    /// Those that a scene's players know of, as their map numbers them: clockwise from the north.
    pub fn known_exits(&self, scene: SceneId, room: Part) -> Vec<Exit<'_>> {
        let mut exits: Vec<_> = self.exits(room).filter(|it| it.is_known_to(scene)).collect();
        exits.sort_by_key(|it| (it.direction, it.way.cell));
        exits
    }

    pub fn trap(&self, room: Part, at: TrapAt) -> Option<(&Trap, TrapState)> {
        let trap = match at {
            TrapAt::Room(nth) => self.room(room).traps.get(nth),
            TrapAt::Way(way) => self.adventure(room).ways.get(way)?.trap.as_ref(),
        };
        Some((trap?, self.trap_record(room, at).state))
    }

    fn trap_record(&self, room: Part, at: TrapAt) -> &TrapRecord {
        match at {
            TrapAt::Room(nth) => self.room_state(room).traps.get(nth).unwrap_or(&UNTOUCHED.trap),
            TrapAt::Way(way) => &self.way_state(room.to(way)).trap,
        }
    }

    pub fn edit_trap(&mut self, room: Part, at: TrapAt) -> &mut TrapRecord {
        match at {
            TrapAt::Room(nth) => {
                let traps = &mut self.rooms.edit_or_default(room).traps;
                traps.resize(traps.len().max(nth + 1), TrapRecord::default());
                &mut traps[nth]
            }
            TrapAt::Way(way) => &mut self.ways.edit_or_default(room.to(way)).trap,
        }
    }

    /// One that only a private scene has found is still hidden from any other.
    pub fn trap_as_known_to(&self, scene: SceneId, room: Part, at: TrapAt) -> Option<TrapState> {
        let known = &self.trap_record(room, at).known;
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

    /// Tells `knower` what a private scene has discovered. One that `has_ended` keeps nothing.
    pub fn pass_on_discoveries(&mut self, scene: SceneId, knower: SceneId, has_ended: bool) {
        let pass_on = |known: &mut Known| {
            if known.0.contains(&scene) {
                known.add(knower);
                known.0.retain(|it| *it != scene || !has_ended);
            }
        };
        let knows = |known: &mut Known| known.0.contains(&scene);
        for id in
            self.rooms.keys_where(|it| it.heard.contains_key(&scene) || it.clone().knowledge().any(knows))
        {
            let room = self.rooms.edit(id);
            room.knowledge().for_each(pass_on);
            room.heard.extend(room.heard.get(&scene).map(|words| (knower, words.clone())));
            room.heard.retain(|it, _| *it != scene || !has_ended);
        }
        for id in self.ways.keys_where(|it| it.clone().knowledge().any(knows)) {
            self.ways.edit(id).knowledge().for_each(pass_on);
        }
    }
}
