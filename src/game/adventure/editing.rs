//! Correcting an adventure: a room's words and contents, new rooms, and the ways between them.

use std::collections::BTreeSet;

use super::rooms::{self, GmRoom};
use super::{check, library, traps};
use crate::campaign::adventure::offer::{AdventureOffer, Find, TrapAt};
use crate::campaign::adventure::state::Part;
use crate::campaign::map::{Course, MapOffer};
use crate::campaign::offer::Offer;
use crate::game::prelude::*;
use crate::reading::adventure::download;
use crate::reading::adventure::model::{Room, Way};
use crate::secret::Secret;
use crate::text::fold;

#[derive(Debug, thiserror::Error)]
enum Refused {
    #[error("{} is no kind of way. Try `door`, `locked door north`, `secret door`, `stairs down`, `passage`, or `none` to remove one.", quote(.0))]
    NotAWay(String),
    #[error("A way needs two rooms. Give another `key`, or say which room it leads `from`.")]
    SameRoom,
    #[error("No way joins those two rooms.")]
    NotLinked,
    #[error("There is a room {} already. `/room edit` changes it.", quote(.0))]
    Taken(String),
}

impl Mistake for Refused {}

/// A room as a form has it. What is too long for a form is `None`, and stays as it is.
pub struct Typed {
    pub name: String,
    pub read_aloud: Option<String>,
    pub text: Option<String>,
    pub contents: Option<String>,
}

/// An empty room with this key, on the level that the scene is on, and its adventure.
pub fn blank(play: &Play, key: &str) -> Refusable<(i64, Room)> {
    let (near, key) = (rooms::find(play, None, None)?, key.trim());
    check::key(key)?;
    let mut keys = play.campaign.adventure(near).rooms.iter().filter_map(|it| it.key.as_ref());
    ensure!(!keys.any(|it| it.eq_ignore_ascii_case(key)), Refused::Taken(key.to_owned()));
    Ok((
        near.adventure,
        Room { key: Some(key.to_owned()), level: play.campaign.room(near).level, ..Room::default() },
    ))
}

/// Where each of the new items was among the old: where it is unchanged, or else corrected in its place.
fn origins<T: PartialEq>(old: &[T], new: &[T]) -> Vec<Option<usize>> {
    let origin = |(at, item)| {
        old.iter()
            .position(|it| it == item)
            .or(Some(at).filter(|_| old.len() == new.len() && !new.contains(&old[at])))
    };
    new.iter().enumerate().map(origin).collect()
}

fn carried_over(marked: &BTreeSet<usize>, origins: &[Option<usize>]) -> BTreeSet<usize> {
    (0..origins.len()).filter(|at| origins[*at].is_some_and(|it| marked.contains(&it))).collect()
}

/// What a search has found is held by position until the GM tells of it. `moved` gives a find's new one.
fn move_finds(
    campaign: &mut Campaign,
    is_affected: impl Fn(Part) -> bool,
    moved: impl Fn(Find) -> Option<Find>,
) {
    let is_waiting =
        |it: &Offer| matches!(it, Offer::Adventure(AdventureOffer::Tell { room, .. }) if is_affected(*room));
    for key in campaign.offers.keys_where(|it| is_waiting(&it.offer)) {
        if let Offer::Adventure(AdventureOffer::Tell { finds: Some(finds), .. }) =
            &mut campaign.offers.edit(key).offer
        {
            *finds = finds.iter().copied().filter_map(&moved).collect();
        }
    }
}

/// The last way takes its position.
fn remove_way(campaign: &mut Campaign, id: Part) {
    let ways = &mut campaign.adventures.edit(id.adventure).ways;
    ways.swap_remove(id.index);
    let (last, states) = (id.to(ways.len()), &mut campaign.ways);
    states.remove(id);
    states.remove(last).into_iter().for_each(|state| states.insert(id, state));
    let moved = |way: usize| (way != id.index).then_some(if way == last.index { id.index } else { way });
    move_finds(
        campaign,
        |room| room.adventure == id.adventure,
        |find| match find {
            Find::Way(way) => moved(way).map(Find::Way),
            Find::Noise(way) => moved(way).map(Find::Noise),
            Find::Trap(TrapAt::Way(way)) => moved(way).map(TrapAt::Way).map(Find::Trap),
            other => Some(other),
        },
    );
    campaign.offers.remove_where(|it| match it.offer {
        Offer::Map(MapOffer::Go { course: Course::Through(way), .. }) => [id, last].contains(&way),
        _ => false,
    });
}

fn checked(play: &mut Play, id: Part) -> Refusable<Secret<GmRoom>> {
    play.campaign.adventures.edit(id.adventure).tidy();
    check::adventure(play.campaign.adventure(id))?;
    traps::arm(play.campaign.adventures.edit(id.adventure), &play.rules)?;
    check::size(play.campaign)?;

    Ok(rooms::as_it_stands(play, id))
}

/// What has been met, taken or sprung stays so.
pub fn edit(play: &mut Play, id: Part, typed: Typed) -> Refusable<Secret<GmRoom>> {
    play.require_gm()?;
    let old = play.campaign.room(id).clone();
    let (read_aloud, text) =
        (typed.read_aloud.unwrap_or(old.read_aloud.clone()), typed.text.unwrap_or(old.text.clone()));
    let mut new = Room { name: typed.name, read_aloud, text, ..old.clone() };
    if let Some(contents) = typed.contents {
        new = download::with_contents(new, &contents)?;
    }
    let (lots, traps) = (origins(&old.treasure, &new.treasure), origins(&old.traps, &new.traps));
    if play.campaign.rooms.contains_key(&id) {
        let state = play.campaign.rooms.edit(id);
        state.met = carried_over(&state.met, &origins(&old.foes, &new.foes));
        state.taken = carried_over(&state.taken, &lots);
        state.found =
            (0..).zip(&lots).filter_map(|(at, was)| Some((at, state.found.get(&(*was)?)?.clone()))).collect();
        state.traps = traps
            .iter()
            .map(|was| was.and_then(|it| state.traps.get(it).cloned()).unwrap_or_default())
            .collect();
    }
    let moved = |origins: &[Option<usize>], was| origins.iter().position(|it| *it == Some(was));
    move_finds(
        play.campaign,
        |room| room == id,
        |find| match find {
            Find::Treasure(at) => moved(&lots, at).map(Find::Treasure),
            Find::Trap(TrapAt::Room(at)) => moved(&traps, at).map(TrapAt::Room).map(Find::Trap),
            other => Some(other),
        },
    );
    play.campaign.adventures.edit(id.adventure).rooms[id.index] = new;
    checked(play, id)
}

pub fn add(play: &mut Play, key: &str, typed: Typed) -> Refusable<Secret<GmRoom>> {
    let (adventure, room) = blank(play, key)?;
    let rooms = &mut play.campaign.adventures.edit(adventure).rooms;
    rooms.push(room);
    let id = Part { adventure, index: rooms.len() - 1 };
    edit(play, id, typed)
}

/// Says where a way leads, when the text did not.
pub fn lead(play: &mut Play, way: Part, to: Part) -> Refusable<()> {
    library::find(play, None)?;
    play.campaign.adventures.edit(way.adventure).ways[way.index].rooms[1] = Some(to.index);
    Ok(())
}

/// It takes the place of any way between the two.
pub fn link(
    play: &mut Play,
    key: &str,
    typed: Option<String>,
    from: Option<String>,
) -> Refusable<Secret<GmRoom>> {
    // `12 locked door`, all in the first option.
    let split = key
        .split_once(' ')
        .filter(|(_, way)| typed.is_none() && rooms::find(play, None, Some(key)).is_err() && !way.is_empty());
    let (key, typed) = split.map_or((key, typed), |(key, way)| (key, Some(way.to_owned())));
    let (near, far) = (rooms::find(play, None, from.as_deref())?, rooms::find(play, None, Some(key))?);
    ensure!(near != far, Refused::SameRoom);
    let old = play.campaign.exits(near).find(|it| it.leads_to == Some(far)).map(|it| (it.id, it.direction));
    let typed = typed.unwrap_or_default();
    if fold(&typed) == "none" {
        remove_way(play.campaign, old.ok_or(Refused::NotLinked)?.0);
        return checked(play, near);
    }
    let ways = &mut play.campaign.adventures.edit(near.adventure).ways;
    let new = download::way(&typed).ok_or(Refused::NotAWay(typed))?;
    let new = Way { rooms: [Some(near.index), Some(far.index)], ..new };
    match old {
        None => ways.push(new),
        Some((id, direction)) => {
            let Way { trap, text, cell, .. } = ways[id.index].clone();
            ways[id.index] = Way { trap, text, cell, direction: new.direction.or(direction), ..new };
            let state = play.campaign.ways.edit_or_default(id);
            (state.is_unlocked, state.is_forced) = (false, false);
        }
    }
    checked(play, near)
}
