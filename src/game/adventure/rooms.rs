//! Finding a room, and what the GM and the players may read of it.

use super::{library, monsters};
use crate::campaign::adventure::offer::TrapAt;
use crate::campaign::adventure::rooms::Exit;
use crate::campaign::adventure::state::{Part, TrapState};
use crate::campaign::scene::MAIN;
use crate::game::prelude::*;
use crate::reading::adventure::download::way_in_words;
use crate::reading::adventure::key_and_name;
use crate::reading::adventure::model::{Direction, Foes, Room, Trap, Treasure, Way};
use crate::secret::Secret;

#[derive(Debug, thiserror::Error)]
enum Refused {
    #[error("This scene is in no adventure. A GM can `/adventure start` one.")]
    NotInOne,
    #[error("{} has no room {}. `/adventure show` lists them.", quote(.0), quote(.1))]
    NoSuchRoom(String, String),
    #[error("No room that you have seen has that letter. `/room show` alone tells of this one.")]
    NotKnown,
}

impl Mistake for Refused {}

/// A room as it now stands.
pub struct GmRoom {
    pub title: String,
    pub room: Room,
    pub foes: Vec<Foes>,
    pub left: Vec<(Name, i64, i64)>,
    /// Those of other scenes who are in it.
    pub others: Vec<Name>,
    /// With whether each has been taken.
    pub treasure: Vec<(Treasure, bool)>,
    pub traps: Vec<(Trap, TrapState)>,
    pub ways: Vec<String>,
}

/// Only what has been read to the players, or seen by them.
pub struct SeenRoom {
    pub heard: Option<String>,
    pub ways: Vec<String>,
}

pub enum RoomShown {
    Gm(Box<Secret<GmRoom>>),
    Seen(SeenRoom),
}

pub fn here(play: &Play) -> Refusable<Part> {
    Ok(play.campaign.room_of(play.scene).ok_or(Refused::NotInOne)?)
}

/// `7. Well`. It is plain text, and the GM's alone.
pub fn title(room: &Room) -> String {
    match (&room.key, &*room.name) {
        (Some(key), "") => format!("Room {key}"),
        (Some(key), name) => format!("{key}. {name}"),
        (None, "") => "a corridor".to_owned(),
        (None, name) => name.to_owned(),
    }
}

/// By its key or its title. Where keys restart, `3` is the room 3 nearest in the text to `near`.
fn by_key(campaign: &Campaign, near: Part, typed: &str) -> Option<Part> {
    let typed = typed.trim().to_lowercase();
    let (key, name) = key_and_name(&typed);
    let part = |room: &Room| room.key.as_ref().and_then(|it| Some(it.split_once('/')?.0.to_owned()));
    let rooms = &campaign.adventure(near).rooms;
    let fits = |room: &Room| {
        let own = room.key.as_deref()?;
        let bare = own.split_once('/').map_or(own, |it| it.1);
        let ranks = [
            own.eq_ignore_ascii_case(key),
            bare.eq_ignore_ascii_case(key) && part(room) == part(&rooms[near.index]),
            bare.split(['-', '&', ',']).any(|it| it.eq_ignore_ascii_case(key)),
            room.name.eq_ignore_ascii_case(&typed),
        ];
        ranks
            .iter()
            .position(|it| *it)
            .filter(|rank| *rank == 3 || room.name.to_lowercase().starts_with(name))
    };
    let ranked = rooms.iter().enumerate().filter_map(|(at, room)| Some((fits(room)?, near.to(at))));
    ranked.min().map(|(_, id)| id)
}

/// For a GM: in this scene's adventure, or else in the newest. With no key, where the scene is or would start.
pub fn find(play: &Play, adventure: Option<&str>, key: Option<&str>) -> Refusable<Part> {
    let (adventure, campaign) = (library::find(play, adventure)?, &*play.campaign);
    let entrance = || Part { adventure, index: campaign.adventures[adventure].entrance() };
    let near = campaign.room_of(play.scene).filter(|it| it.adventure == adventure).unwrap_or_else(entrance);
    let Some(key) = key else { return Ok(near) };
    let unknown = || Refused::NoSuchRoom(campaign.adventure(near).name.clone(), key.to_owned());
    Ok(by_key(campaign, near, key).ok_or_else(unknown)?)
}

/// What players call a way: `north door`, or `stairs down`.
pub fn label(exit: Exit) -> String {
    let kind = way_in_words(&Way { kind: exit.way.kind, ..Way::default() });
    match exit.direction {
        Some(way @ (Direction::Up | Direction::Down)) => format!("{kind} {way}"),
        Some(side) => format!("{side} {kind}"),
        None => kind,
    }
}

/// The same for the GM, with what bars it and where it leads.
pub fn gm_label(play: &Play, exit: Exit) -> String {
    let Exit { way, state, .. } = exit;
    let secret = way.secret && !state.found.to(play.scene) && !state.opened.to(play.scene);
    let (locked, stuck) = (exit.is_locked(), way.stuck && !state.is_forced);
    let words = way_in_words(&Way {
        kind: way.kind,
        direction: exit.direction,
        secret,
        locked,
        stuck,
        ..Way::default()
    });
    let marks = [(exit.is_spiked(), "spiked "), (exit.is_trapped(), "trapped ")];
    let marks: String = marks.iter().filter(|it| it.0).map(|it| it.1).collect();
    // Players speak of a way by its number on their map.
    let here = play.campaign.room_of(play.scene).filter(|it| !play.campaign.room(*it).cells.is_empty());
    let known =
        here.filter(|it| Some(*it) != exit.leads_to).map(|it| play.campaign.known_exits(play.scene, it));
    let number = known.and_then(|all| all.iter().position(|it| it.id == exit.id));
    let words = words + &number.map(|at| format!(" ({})", at + 1)).unwrap_or_default();
    match exit.leads_to {
        Some(far) => format!("{marks}{words} to {}", title(play.campaign.room(far))),
        None if way.is_guess => format!("{marks}{words}"),
        None => format!("{marks}{words} out"),
    }
}

pub fn as_it_stands(play: &Play, id: Part) -> Secret<GmRoom> {
    let (campaign, room, state) = (&*play.campaign, play.campaign.room(id), play.campaign.room_state(id));
    let treasure = room.treasure.iter().enumerate().map(|(at, lot)| {
        (
            Treasure { hidden: lot.hidden && !state.has_found(play.scene, at), ..lot.clone() },
            state.taken.contains(&at),
        )
    });
    let traps = (0..room.traps.len()).filter_map(|at| campaign.trap(id, TrapAt::Room(at)));
    let scenes = campaign.scenes.keys().filter(|it| **it != play.scene && campaign.room_of(**it) == Some(id));
    let others = scenes.flat_map(|scene| campaign.present(*scene, |it| it.is_alive() && !it.is_retired()));
    Secret::new(GmRoom {
        others: others.map(|id| play.creature(id).name.clone()).collect(),
        title: title(room),
        room: room.clone(),
        foes: monsters::unmet(campaign, id).map(|(_, it)| it.clone()).collect(),
        left: state.left.iter().map(|it| (it.name.clone(), it.hp, it.max_hp)).collect(),
        treasure: treasure.collect(),
        traps: traps.map(|(trap, state)| (trap.clone(), state)).collect(),
        ways: campaign.exits(id).map(|exit| gm_label(play, exit)).collect(),
    })
}

pub fn show(play: &mut Play, key: Option<String>) -> Refusable<RoomShown> {
    if play.is_gm() {
        return Ok(RoomShown::Gm(Box::new(as_it_stands(play, find(play, None, key.as_deref())?))));
    }
    let (at, campaign, scene) = (here(play)?, &*play.campaign, play.scene);
    // Only a letter will do, since a guess at a key or a name must not be confirmed.
    let lettered = |typed: &str| {
        let mut rooms = campaign.rooms.keys().copied().filter(|id| id.adventure == at.adventure);
        rooms.find(|id| campaign.letter(scene, *id).is_some_and(|it| it == typed))
    };
    let seen = |typed: &str| lettered(typed).or_else(|| lettered(&typed.to_uppercase()));
    let id = key.map_or(Some(at), |it| seen(it.trim())).ok_or(Refused::NotKnown)?;
    let heard = &campaign.room_state(id).heard;
    Ok(RoomShown::Seen(SeenRoom {
        heard: heard.get(&scene).or(heard.get(&MAIN)).cloned(),
        ways: campaign.exits(id).filter(|it| it.is_known_to(scene)).map(label).collect(),
    }))
}
