//! Settles the skills that were just tried against what is really in the room. What a secret roll finds waits for
//! the GM's tap, and a failure and an absence look the same.

use std::collections::BTreeSet;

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
    Disarmed,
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
            let lots = contents::untaken(campaign, room, true).into_iter().map(Find::Treasure);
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

/// Notes a character's one try. Returns whether it is their first.
fn is_first(play: &mut Play, room: Part, way: Option<Part>, id: CreatureId, what: Try) -> bool {
    let mark = (play.creature(id).name.key().to_owned(), what.to_string(), play.creature(id).level());
    match way {
        Some(way) => play.campaign.ways.edit_or_default(way).tries.insert(mark),
        None => play.campaign.rooms.edit_or_default(room).tries.insert(mark),
    }
}

/// A try in the open: at a lock, a stuck door or a trap that has been found.
fn work_at(play: &mut Play, room: Part, id: CreatureId, what: Try, passed: bool) -> Option<Settled> {
    let who = play.creature(id).name.clone();
    if what == Try::RemoveTraps {
        let trap = *traps_in(play, room, TrapState::Found).first()?;
        let way = if let TrapAt::Way(way) = trap { Some(room.to(way)) } else { None };
        if !is_first(play, room, way, id, what) {
            return Some(Settled::Again(who));
        }
        return passed
            .then(|| play.campaign.set_trap(room, trap, TrapState::Removed))
            .map(|()| Settled::Disarmed);
    }
    let yields =
        |it: &Exit| if what == Try::OpenLocks { it.is_locked() } else { it.is_stuck() || it.state.is_spiked };
    let exit = ways_tried(play, room).find(|it| play.notes.due.way.is_some() || yields(it))?;
    let (way, label, far, is_locked) = (exit.id, rooms::label(exit), exit.leads_to, exit.is_locked());
    if what == Try::OpenLocks {
        if !is_first(play, room, Some(way), id, what) {
            return Some(Settled::Again(who));
        }
        play.campaign.ways.edit(way).is_unlocked |= passed;
        return passed.then_some(Settled::Unlocked(label));
    }
    if !passed || is_locked {
        // The noise forfeits surprise.
        far.into_iter().for_each(|far| play.campaign.rooms.edit_or_default(far).is_alerted = true);
        return Some(Settled::Holds(label));
    }
    let state = play.campaign.ways.edit_or_default(way);
    (state.is_forced, state.is_spiked) = (true, false);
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
pub fn settle(play: &mut Play) -> Vec<Secret<Settled>> {
    let tried = std::mem::take(&mut play.notes.due.tries);
    let Some(room) = play.campaign.room_of(play.scene) else { return Vec::new() };
    let (mut settled, mut finds, mut took) = (Vec::new(), None::<BTreeSet<_>>, Span::NONE);
    for (id, skill, passed) in tried {
        let (Some(what), who) = (keyword::<Try>(skill.as_typed()), play.creature(id).name.clone()) else {
            continue;
        };
        took = took.max(what.takes());
        let count = &mut play.campaign.rooms.edit_or_default(room).tried;
        *count = count.wrapping_add(1);
        if !what.is_secret() {
            let is_seen = !play.cup.blind && (play.notes.due.way.is_some() || what == Try::RemoveTraps);
            settled.extend(work_at(play, room, id, what, passed).map(|it| Secret::when(!is_seen, it)));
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
    settled
}
