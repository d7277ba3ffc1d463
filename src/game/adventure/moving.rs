//! Taking a scene into an adventure, from room to room, and out again.

use super::tries::Try;
use super::{monsters, rooms};
use crate::campaign::adventure::offer::{AdventureOffer, Route, TrapAt};
use crate::campaign::adventure::state::Part;
use crate::campaign::by_post::Wanted;
use crate::campaign::map::MapOffer;
use crate::campaign::offer::Offer;
use crate::game::by_post::pace;
use crate::game::exploration::delve::{self, Delved};
use crate::game::play::{Asked, Question};
use crate::game::powers::fate::Fate;
use crate::game::prelude::*;
use crate::game::time::clock::{self, Danger, Event};
use crate::game::time::mornings;
use crate::game::treasure::{ground, stashes};
use crate::reading::adventure::model::Direction;
use crate::rules::span::Span;
use crate::secret::Secret;
use crate::text::keyword;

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
    withdraw_requested_tries(play);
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
    let untold = untold_tries(play);
    if !confirmed && let Some(words) = cause_for_pause(play, takes, &untold) {
        let anyway = AdventureOffer::GoAnyway { route, stamp: play.stamp() };
        return Err(Question { words, answers: vec![Offer::Adventure(anyway)] }.into());
    }

    let (from, began) = arrive(play, to, by)?;
    // Searching took its time, whether or not the GM has told of it.
    let spent = takes + untold.map_or(Span::NONE, |(_, took)| took);
    let events = if spent.is_none() { Vec::new() } else { pass(play, spent)? };
    from.into_iter().for_each(|from| play.offer_to_gm(Offer::Adventure(AdventureOffer::Follow { from, to })));
    let title = Secret::new(rooms::title(play.campaign.room(to)));
    Ok(Asked::Done(Went::On(Moved { began, took: takes, events, title })))
}

/// Whether the tries that wait for the GM's tap found anything, and how long they took.
fn untold_tries(play: &Play) -> Option<(bool, Span)> {
    play.campaign.offers.values().filter(|it| it.scene == play.scene).find_map(|it| match &it.offer {
        Offer::Adventure(AdventureOffer::Tell { finds, took, .. }) => {
            Some((finds.as_ref().is_some_and(|it| !it.is_empty()), *took))
        }
        _ => None,
    })
}

fn cause_for_pause(play: &Play, takes: Span, untold: &Option<(bool, Span)>) -> Option<String> {
    let party: Vec<_> = play.party().into_iter().map(|id| play.creature(id)).collect();
    let laden = party.iter().find(|it| it.can_act() && stashes::cannot_move(it, &play.rules));
    let words = match laden {
        _ if takes.is_none() => return None,
        _ if !party.is_empty() && !party.iter().any(|it| it.can_act()) => {
            "Nobody in the party can walk.".to_owned()
        }
        Some(laden) => format!("{} carries too much to move.", laden.name),
        None if matches!(untold, Some((true, _))) => {
            "The party has found something here, and you have yet to **Tell them**.".to_owned()
        }
        None => return None,
    };
    Some(format!("**Nothing has happened yet.** {words}"))
}

pub fn would_ask_first(play: &Play) -> bool {
    !clock::untended(play).is_empty() || cause_for_pause(play, Span::TURN, &untold_tries(play)).is_some()
}

/// For a way that the party passes with no roll for its trap.
pub fn note_its_trap(play: &mut Play, way: Part) {
    let armed = play.campaign.trap(way, TrapAt::Way(way.index)).filter(|(_, state)| state.is_armed());
    let words = armed.map(|(trap, _)| {
        format!("the party has passed a trap that is still armed: {}", trap.text.trim_end_matches('.'))
    });
    play.notes.due.asides.extend(words.map(|it| Fate::for_gm(None, it)));
}

/// A search that is answered late must not be settled against the next room.
fn withdraw_requested_tries(play: &mut Play) {
    let is_a_try =
        |it: &Wanted| matches!(it, Wanted::Skill { name, .. } if keyword::<Try>(name.as_typed()).is_some());
    let campaign = &*play.campaign;
    for key in
        campaign.requests.keys_where(|it| it.scene == play.scene && is_a_try(&it.ask) && it.is_open(campaign))
    {
        play.campaign.requests.edit(key).withdrawn = true;
        let words = "a request for a try in the last room was still open, and is withdrawn".to_owned();
        play.notes.due.asides.push(Fate::for_gm(None, words));
    }
}

/// Takes a party that has got away to the room that it came from, and gives that room's title. Its foes stay.
pub fn fall_back(play: &mut Play) -> Refusable<Option<Secret<String>>> {
    let has_got_away = play.notes.due.has_got_away && play.scene().fight.is_none();
    let Some(at) = play.campaign.room_of(play.scene).filter(|_| has_got_away) else { return Ok(None) };
    let behind = play.scene().delve.as_ref().and_then(|it| it.came_from);
    let Some(to) = behind.filter(|it| it.adventure == at.adventure && play.campaign.has_room(*it)) else {
        monsters::leave_behind(play, at);
        return Ok(None);
    };
    arrive(play, to, None)?;
    Ok(Some(Secret::new(rooms::title(play.campaign.room(to)))))
}

/// Returns the room that is left if a foe there could follow, and the delve if it has just begun.
fn arrive(play: &mut Play, to: Part, by: Option<Part>) -> Refusable<(Option<Part>, Option<Delved>)> {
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
        (delve.level, delve.came_from) = (level, delve.room.replace(to));
    }
    ground::find_again(play)?;
    if let Some(way) = by {
        let state = play.campaign.ways.edit_or_default(way);
        (state.is_unlocked, state.is_forced, state.spiked_from) = (true, true, None);
        state.opened.add(knower);
    }
    let state = play.campaign.rooms.edit_or_default(to);
    state.is_visited = true;
    state.seen.add(knower);
    Ok((from, began))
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
    by.into_iter().for_each(|way| note_its_trap(play, way));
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
        None if exit.direction == Some(Direction::Down) && exit.way.cell.is_some() => {
            Ok(Asked::Done(Went::Out(go_deeper(play)?)))
        }
        None => Ok(Asked::Done(Went::Out(leave(play)?))),
    }
}

/// Ends the delve, whether or not it is in an adventure.
pub fn leave(play: &mut Play) -> Refusable<Delved> {
    play.require_gm()?;
    vacate(play)?;
    delve::end(play)
}

/// Down stairs that lead off the map. The delve goes on, and the GM is offered a level for it.
fn go_deeper(play: &mut Play) -> Refusable<Delved> {
    let at = rooms::here(play)?;
    let level = limits::DUNGEON_LEVEL.clamp(play.campaign.room(at).level + 1);
    vacate(play)?;
    ground::leave_what_was_dropped(play)?;
    play.scene_mut()
        .delve
        .iter_mut()
        .for_each(|it| (it.room, it.came_from, it.chance, it.every_turns) = Default::default());
    play.offer_to_gm(Offer::Map(MapOffer::Deeper { below: at.adventure, level }));
    delve::start(play, Some(level), None)
}
