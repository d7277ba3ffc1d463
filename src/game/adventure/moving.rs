//! Taking a scene into an adventure, from room to room, and out again.

use super::{monsters, rooms};
use crate::campaign::adventure::offer::{AdventureOffer, Route};
use crate::campaign::adventure::state::Part;
use crate::campaign::offer::Offer;
use crate::game::by_post::pace;
use crate::game::exploration::delve::{self, Delved};
use crate::game::play::Asked;
use crate::game::prelude::*;
use crate::game::time::clock::{self, Danger, Event};
use crate::game::time::mornings;
use crate::game::treasure::ground;
use crate::rules::span::Span;
use crate::secret::Secret;

/// A party maps 120 feet of corridor in a turn.
const SQUARES_A_TURN: i64 = 12;
const FASTER_ON_KNOWN_GROUND: i64 = 3;

#[derive(Debug, thiserror::Error)]
enum Refused {
    #[error("A fight is on. End it first, with `/fight end`. Its foes will stay in this room.")]
    Fighting,
    #[error("The party is in that room already.")]
    AlreadyThere,
    #[error("That way does not lead from this room.")]
    NotFromHere,
    #[error("It is a {}. Choose it under **At a door**, in `/play`.", crate::markdown::escape(.0))]
    Barred(String),
}

impl Mistake for Refused {}

pub struct Moved {
    /// It came from outside any adventure.
    pub began: Option<Delved>,
    pub took: Span,
    pub events: Vec<Event>,
    pub title: Secret<String>,
}

pub enum Went {
    On(Moved),
    Out(Delved),
}

pub type Going = Refusable<Asked<Danger, Went>>;

/// The time that it takes to reach a room from the next, and look it over.
pub fn time_to(play: &Play, to: Part) -> Span {
    let (room, state) = (play.campaign.room(to), play.campaign.room_state(to));
    let squares =
        if room.key.is_some() { SQUARES_A_TURN } else { (room.cells.len() as i64).clamp(1, SQUARES_A_TURN) };
    let speed = if state.is_visited && state.seen.to(play.scene) { FASTER_ON_KNOWN_GROUND } else { 1 };
    Span(Span::TURN.0 * squares / SQUARES_A_TURN / speed)
}

/// A turn at a time, since the clock takes anything longer for a halt.
pub fn pass(play: &mut Play, mut span: Span) -> Refusable<Vec<Event>> {
    let mut events = Vec::new();
    while !span.is_none() {
        events.extend(clock::advance(play, span.min(Span::TURN), None)?);
        span = span - Span::TURN;
    }
    events.extend(mornings::turn_the_day(play)?);
    pace::end_round(play);
    Ok(events)
}

/// Returns the room that is left, if a foe there could follow.
fn vacate(play: &mut Play) -> Refusable<Option<Part>> {
    let Some(from) = play.campaign.room_of(play.scene) else { return Ok(None) };
    ensure!(play.scene().fight.is_none(), Refused::Fighting);
    Ok(monsters::leave_behind(play, from).then_some(from))
}

pub fn go(play: &mut Play, route: Route, confirmed: bool) -> Going {
    play.require_gm()?;
    let (Route { to, by, takes }, untended) = (route, clock::untended(play));
    ensure!(play.campaign.room_of(play.scene) != Some(to), Refused::AlreadyThere);
    if !confirmed && !takes.is_none() && !untended.is_empty() {
        let anyway = AdventureOffer::GoAnyway { route, stamp: play.stamp() };
        return play.ask_first(Danger::to(untended), [Offer::Adventure(anyway)]);
    }
    let (from, level, knower) =
        (vacate(play)?, play.campaign.room(to).level, play.campaign.knower(play.scene));
    ground::leave_what_was_dropped(play)?;
    let began = play.scene().delve.is_none().then(|| delve::start(play, Some(level), None)).transpose()?;
    let rate = play.campaign.wandering(to).map(|it| (it.chance, it.every_turns));
    if let Some(delve) = &mut play.scene_mut().delve {
        // On one level, a rate that the GM has typed stands.
        if delve.level != level || delve.room.is_none_or(|it| it.adventure != to.adventure) {
            (delve.chance, delve.every_turns) = rate.unwrap_or_default();
        }
        (delve.level, delve.room) = (level, Some(to));
    }
    ground::find_again(play)?;
    if let Some(way) = by {
        let state = play.campaign.ways.edit_or_default(way);
        (state.is_unlocked, state.is_forced, state.is_spiked) = (true, true, false);
        state.opened.add(knower);
    }
    let state = play.campaign.rooms.edit_or_default(to);
    state.is_visited = true;
    state.seen.add(knower);
    let events = if takes.is_none() { Vec::new() } else { pass(play, takes)? };
    from.into_iter().for_each(|from| play.offer_to_gm(Offer::Adventure(AdventureOffer::Follow { from, to })));
    let title = Secret::new(rooms::title(play.campaign.room(to)));
    Ok(Asked::Done(Went::On(Moved { began, took: takes, events, title })))
}

/// Whatever lies between. A way that is neither barred nor secret is taken to be the one used.
pub fn go_to(play: &mut Play, to: Part) -> Going {
    let campaign = &*play.campaign;
    let from = campaign.room_of(play.scene).filter(|it| it.adventure == to.adventure);
    let by = from
        .into_iter()
        .flat_map(|from| campaign.exits(from))
        .find(|it| it.leads_to == Some(to) && it.is_known_to(play.scene) && !it.is_barred())
        .map(|it| it.id);
    let takes = if from.is_some() { time_to(play, to) } else { Span::NONE };
    go(play, Route { to, by, takes }, false)
}

pub fn go_to_key(play: &mut Play, adventure: Option<String>, key: Option<String>) -> Going {
    let to = rooms::find(play, adventure.as_deref(), key.as_deref())?;
    go_to(play, to)
}

/// It is refused at a lock, a stuck door, a spike or a trap, unless the GM opens it `anyway`.
pub fn take(play: &mut Play, way: Part, anyway: bool) -> Going {
    play.require_gm()?;
    let exit = play.campaign.exits(rooms::here(play)?).find(|it| it.id == way).ok_or(Refused::NotFromHere)?;
    ensure!(anyway || !exit.is_barred() && !exit.is_trapped(), Refused::Barred(rooms::gm_label(play, exit)));
    match exit.leads_to {
        Some(to) => go(play, Route { to, by: Some(way), takes: time_to(play, to) }, false),
        None => Ok(Asked::Done(Went::Out(leave(play)?))),
    }
}

/// Ends the delve, whether or not it is in an adventure.
pub fn leave(play: &mut Play) -> Refusable<Delved> {
    play.require_gm()?;
    vacate(play)?;
    delve::end(play)
}
