//! Settles the skills that were just tried against what is really in the room. What a secret roll finds waits for
//! the GM's tap, and a failure and an absence look the same.

use std::collections::BTreeSet;

use super::traps::{self, Sprung};
use super::{contents, monsters, rooms};
use crate::campaign::adventure::offer::{AdventureOffer, Find, TrapAt};
use crate::campaign::adventure::rooms::Exit;
use crate::campaign::adventure::state::{Part, TrapState};
use crate::campaign::offer::Offer;
use crate::game::prelude::*;
use crate::rules::span::Span;
use crate::secret::Secret;
use crate::text::{keyword, keywords};

keywords! {
    /// The skills that a room answers, by their names in a rule set.
    pub enum Try { Search, FindTraps, Listen, RemoveTraps, OpenLocks, ForceDoor }
}

impl Try {
    pub fn skill(self) -> String {
        self.to_string().replace('-', " ")
    }

    fn is_secret(self) -> bool {
        matches!(self, Self::Search | Self::FindTraps | Self::Listen)
    }

    fn takes(self) -> Span {
        if matches!(self, Self::Listen | Self::ForceDoor) { Span::ROUND } else { Span::TURN }
    }
}

/// A find in words that the players may hear. Each way is by its label.
#[derive(Clone, PartialEq)]
pub enum Discovery {
    Way(String),
    Treasure,
    Trap(Option<String>),
    Noise(String),
}

pub enum Settled {
    /// For the GM alone.
    Found(Name, Vec<Discovery>),
    /// They have had their one try, at this level.
    Again(Name),
    Unlocked(String),
    Forced(String),
    Holds(String),
    /// No force opens it.
    Locked(String),
    Disarmed,
    Sprung(Box<Sprung>),
}

pub fn described(campaign: &Campaign, room: Part, find: Find) -> Option<Discovery> {
    let label = |way| campaign.exits(room).find(|it| it.id.index == way).map(rooms::label);
    Some(match find {
        Find::Way(way) => Discovery::Way(label(way)?),
        Find::Treasure(_) => Discovery::Treasure,
        Find::Trap(TrapAt::Room(_)) => Discovery::Trap(None),
        Find::Trap(TrapAt::Way(way)) => Discovery::Trap(Some(label(way)?)),
        Find::Noise(way) => Discovery::Noise(label(way)?),
    })
}

/// The way that was named, or else all but the secret ones that are still to be found.
fn ways_tried<'a>(play: &'a Play, room: Part) -> impl Iterator<Item = Exit<'a>> {
    let is_meant = |it: &Exit| {
        play.notes.due.way.map_or(!it.way.secret || it.is_known_to(play.scene), |way| way == it.id)
    };
    play.campaign.exits(room).filter(is_meant)
}

fn traps_in(play: &Play, room: Part, wanted: TrapState) -> Vec<TrapAt> {
    let own =
        (0..play.campaign.room(room).traps.len()).filter(|_| play.notes.due.way.is_none()).map(TrapAt::Room);
    let all = own.chain(ways_tried(play, room).map(|it| TrapAt::Way(it.id.index)));
    all.filter(|at| play.campaign.trap_as_known_to(play.scene, room, *at) == Some(wanted)).collect()
}

/// All that a success would find.
fn findable(play: &Play, room: Part, id: CreatureId, what: Try) -> Vec<Find> {
    let campaign = &*play.campaign;
    match what {
        Try::Search => {
            let ways = campaign.exits(room).filter(|it| it.way.secret && !it.is_known_to(play.scene));
            let lots = contents::untaken(campaign, play.scene, room, true).into_iter().map(Find::Treasure);
            ways.map(|it| Find::Way(it.id.index)).chain(lots).collect()
        }
        Try::FindTraps => {
            // Only those who could remove a small trap can find one.
            let skills = crate::game::exploration::skills::open_to;
            let open = play.creature(id).sheet().map(|sheet| skills(sheet, &play.rules)).unwrap_or_default();
            let is_thief = open.iter().any(|(name, _)| keyword(name) == Some(Try::RemoveTraps));
            let shows =
                |at: &TrapAt| campaign.trap(room, *at).is_some_and(|(trap, _)| is_thief || !trap.is_small);
            traps_in(play, room, TrapState::Hidden).into_iter().filter(shows).map(Find::Trap).collect()
        }
        _ => {
            let noisy = ways_tried(play, room)
                .filter(|it| it.leads_to.is_some_and(|far| monsters::can_be_heard(play, far)));
            noisy.map(|it| Find::Noise(it.id.index)).collect()
        }
    }
}

fn mark(play: &Play, id: CreatureId, what: Try) -> (CreatureId, String, i64) {
    (id, what.to_string(), play.creature(id).level())
}

pub fn has_tried(play: &Play, way: Part, id: CreatureId, what: Try) -> bool {
    play.campaign.way_state(way).tries.contains(&mark(play, id, what))
}

/// Notes a character's one try. Returns whether it is their first.
fn is_first(play: &mut Play, room: Part, way: Option<Part>, id: CreatureId, what: Try) -> bool {
    let mark = mark(play, id, what);
    match way {
        Some(way) => play.campaign.ways.edit_or_default(way).tries.insert(mark),
        None => play.campaign.rooms.edit_or_default(room).tries.insert(mark),
    }
}

/// At the first trap that has been found, and that they have yet to try.
fn disarm(play: &mut Play, room: Part, id: CreatureId, passed: bool) -> Option<Settled> {
    let (found, mark) = (traps_in(play, room, TrapState::Found), mark(play, id, Try::RemoveTraps));
    let Some(trap) = found.iter().find(|at| play.campaign.edit_trap(room, **at).tries.insert(mark.clone()))
    else {
        return found.first().map(|_| Settled::Again(play.creature(id).name.clone()));
    };
    passed.then(|| {
        play.campaign.edit_trap(room, *trap).state = TrapState::Removed;
        Settled::Disarmed
    })
}

/// The way that was named, or else the first that such a try could open.
fn door_tried(play: &Play, room: Part, what: Try) -> Option<Part> {
    let yields = |it: &Exit| if what == Try::OpenLocks { it.is_locked() } else { it.is_stuck() };
    ways_tried(play, room).find(|it| play.notes.due.way.is_some() || yields(it)).map(|it| it.id)
}

/// At a lock, or at a stuck door.
fn work_at(
    play: &mut Play,
    room: Part,
    way: Part,
    id: CreatureId,
    (what, passed): (Try, bool),
) -> Option<Settled> {
    let exit = play.campaign.exit(room, way.index)?;
    let (label, far, is_locked) = (rooms::label(exit), exit.leads_to, exit.is_locked());
    if what == Try::OpenLocks {
        if !is_first(play, room, Some(way), id, what) {
            return Some(Settled::Again(play.creature(id).name.clone()));
        }
        play.campaign.ways.edit(way).is_unlocked |= passed;
        return passed.then_some(Settled::Unlocked(label));
    }
    if !passed || is_locked {
        // The noise forfeits surprise.
        far.into_iter().for_each(|far| play.campaign.rooms.edit_or_default(far).is_alerted = true);
        return Some(if passed { Settled::Locked(label) } else { Settled::Holds(label) });
    }
    let state = play.campaign.ways.edit_or_default(way);
    (state.is_forced, state.spiked_from) = (true, None);
    Some(Settled::Forced(label))
}

/// Several tries share one button and one turn, until the GM has told of them.
fn offer_to_tell(play: &mut Play, room: Part, mut finds: Option<BTreeSet<Find>>, mut took: Span) {
    let waiting = play.campaign.offers.iter().find_map(|(key, it)| match &it.offer {
        Offer::Adventure(AdventureOffer::Tell { room: own, finds, took })
            if it.scene == play.scene && *own == room =>
        {
            Some((*key, finds.clone(), *took))
        }
        _ => None,
    });
    if let Some((_, earlier, before)) = &waiting {
        finds = finds.into_iter().chain(earlier.clone()).reduce(|all, more| &all | &more);
        took = took.max(*before);
    }
    let offer = Offer::Adventure(AdventureOffer::Tell { room, finds, took });
    waiting.into_iter().for_each(|(key, ..)| play.campaign.offers.edit(key).offer = offer.clone());
    play.offer(offer);
}

/// What is public is only what was done, in the open, to a door that was named or a trap that is known.
pub fn settle(play: &mut Play) -> Refusable<Vec<Secret<Settled>>> {
    let tried = std::mem::take(&mut play.notes.due.tries);
    let Some(room) = play.campaign.room_of(play.scene) else { return Ok(Vec::new()) };
    let (mut settled, mut finds, mut took) = (Vec::new(), None::<BTreeSet<_>>, Span::NONE);
    for (id, skill, passed) in tried {
        let (Some(what), who) = (keyword::<Try>(skill.as_typed()), play.creature(id).name.clone()) else {
            continue;
        };
        took = took.max(what.takes());
        let count = &mut play.campaign.rooms.edit_or_default(room).tried;
        *count = count.wrapping_add(1);
        if what == Try::RemoveTraps {
            settled.extend(disarm(play, room, id, passed).map(|it| Secret::when(play.cup.blind, it)));
            continue;
        }
        if !what.is_secret() {
            let Some(way) = door_tried(play, room, what) else { continue };
            let is_seen = !play.cup.blind && play.notes.due.way.is_some();
            settled.extend(work_at(play, room, way, id, (what, passed)).map(|it| Secret::when(!is_seen, it)));
            let sprung = traps::risk(play, room, TrapAt::Way(way.index), id)?;
            settled
                .extend(sprung.map(|it| Secret::when(it.caught.is_empty(), Settled::Sprung(Box::new(it)))));
            continue;
        }
        let all = finds.get_or_insert_default();
        if !is_first(play, room, play.notes.due.way, id, what) {
            settled.push(Secret::new(Settled::Again(who)));
        } else if passed {
            let own = findable(play, room, id, what);
            let words = own.iter().filter_map(|it| described(play.campaign, room, *it)).collect();
            settled.push(Secret::new(Settled::Found(who, words)));
            all.extend(own);
        }
    }
    if finds.is_some() || took >= Span::TURN {
        offer_to_tell(play, room, finds, took);
    }
    Ok(settled)
}

/// A GM who passes the turn by hand need not pass it again for the tries that filled it.
pub fn count_their_time_as_passed(play: &mut Play) {
    let is_waiting = |it: &Offer| matches!(it, Offer::Adventure(AdventureOffer::Tell { .. }));
    for key in play.campaign.offers.keys_where(|it| it.scene == play.scene && is_waiting(&it.offer)) {
        match &mut play.campaign.offers.edit(key).offer {
            Offer::Adventure(AdventureOffer::Tell { finds: Some(_), took, .. }) => *took = Span::NONE,
            _ => drop(play.campaign.offers.remove(key)),
        }
    }
}
