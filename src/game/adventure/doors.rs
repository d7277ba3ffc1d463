//! What is done at a door, and telling the table what its tries came to.

use std::collections::BTreeSet;

use super::tries::{self, Discovery, Try};
use super::{moving, rooms};
use crate::campaign::adventure::offer::Find;
use crate::campaign::adventure::state::{Part, TrapState};
use crate::game::exploration::skills::{self, Attempt};
use crate::game::prelude::*;
use crate::game::time::clock::{self, Event};
use crate::rules::span::Span;

const SPIKES: &str = "spikes";

#[derive(Debug, thiserror::Error)]
enum Refused {
    #[error("No such way leads from here.")]
    NoSuchWay,
    #[error("It takes a spike, and none is carried. `/buy spikes` or `/give` supplies some.")]
    NoSpike,
    #[error("{0} has had their one try at that lock, until they gain a level.")]
    Tried(Name),
}

impl Mistake for Refused {}

pub struct Spiked(pub Name, pub String);

pub struct Told {
    /// `None` if nothing was tried in secret.
    pub discoveries: Option<Vec<Discovery>>,
    pub took: Span,
    pub events: Vec<Event>,
}

/// Its label. A player may name only a way that they know of.
fn require_at_hand(play: &Play, way: Part) -> Refusable<String> {
    let mut exits = play.campaign.exits(rooms::here(play)?);
    let exit = exits.find(|it| it.id == way && (play.is_gm() || it.is_known_to(play.scene)));
    Ok(exit.map(rooms::label).ok_or(Refused::NoSuchWay)?)
}

/// As `/skill`, aimed at one way or at the whole room. [`tries::settle`] says what comes of it.
pub fn attempt(play: &mut Play, who: Pick, what: Try, way: Option<Part>) -> Refusable<Attempt> {
    way.map(|way| require_at_hand(play, way)).transpose()?;
    if let Some(way) = way.filter(|_| what == Try::OpenLocks) {
        let id = play.look_up(who.clone())?;
        ensure!(!tries::has_tried(play, way, id, what), Refused::Tried(play.creature(id).name.clone()));
    }
    play.notes.due.way = way.filter(|_| what != Try::Search);
    skills::attempt(play, who, &what.skill(), None, 0)
}

/// Holds a door shut, with a spike of the first of them who has one.
pub fn spike(play: &mut Play, who: Pick, way: Part) -> Refusable<Spiked> {
    let (label, ids) = (require_at_hand(play, way)?, play.find_all(who)?);
    let carried = |id: CreatureId| {
        let able = Some(play.creature(id)).filter(|it| it.can_act() && play.require_owner(id).is_ok())?;
        Some((id, able.sheet()?.gear.find(SPIKES, &play.rules).ok()?.clone()))
    };
    let (id, spikes) = ids.into_iter().find_map(carried).ok_or(Refused::NoSpike)?;
    play.actor(Act::Deed, id)?;
    play.campaign.creatures.edit(id).character_mut()?.gear.remove(&spikes, 1)?;
    play.campaign.ways.edit_or_default(way).spiked_from = Some(rooms::here(play)?.index);
    Ok(Spiked(play.creature(id).name.clone(), label))
}

/// Time does not pass in a fight, which has its rounds, nor while it would kill someone.
pub fn tell(play: &mut Play, room: Part, finds: Option<BTreeSet<Find>>, took: Span) -> Refusable<Told> {
    play.require_gm()?;
    let knower = play.campaign.knower(play.scene);
    for find in finds.iter().flatten() {
        match *find {
            Find::Way(way) => play.campaign.ways.edit_or_default(room.to(way)).found.add(knower),
            Find::Treasure(at) => {
                play.campaign.rooms.edit_or_default(room).found.entry(at).or_default().add(knower)
            }
            Find::Trap(at) if play.campaign.trap(room, at).is_some_and(|it| it.1.is_armed()) => {
                let trap = play.campaign.edit_trap(room, at);
                trap.state = TrapState::Found;
                trap.known.add(knower);
            }
            Find::Trap(_) | Find::Noise(_) => {}
        }
    }
    let in_words = |all: BTreeSet<_>| {
        all.into_iter().filter_map(|it| tries::described(play.campaign, room, it)).collect()
    };
    let discoveries = finds.map(in_words);
    if play.scene().fight.is_some() || !clock::untended(play).is_empty() {
        return Ok(Told { discoveries, took: Span::NONE, events: Vec::new() });
    }
    Ok(Told { discoveries, took, events: moving::pass(play, took)? })
}
