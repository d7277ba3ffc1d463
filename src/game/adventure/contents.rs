//! What a GM hands to the table from a room: its description, and its treasure.

use super::traps::{self, Sprung};
use crate::campaign::adventure::offer::TrapAt;
use crate::campaign::adventure::state::Part;
use crate::game::prelude::*;
use crate::game::treasure::haul::{self, Found};
use crate::ids::SceneId;
use crate::limits::Limit;

/// It fills five messages at most.
pub const READ_ALOUD: Limit = Limit::new("The length of what is read aloud", 1, 8_000);

pub struct ReadAloud(pub String);

/// The words are kept as they were read, so that a later edit tells the players nothing.
pub fn read_aloud(play: &mut Play, room: Part, words: String) -> Refusable<ReadAloud> {
    play.require_gm()?;
    READ_ALOUD.check(words.trim().chars().count())?;
    let knower = play.campaign.knower(play.scene);
    play.campaign.rooms.edit_or_default(room).heard.insert(knower, words.clone());
    Ok(ReadAloud(words))
}

/// The positions of the lots that are still there, and either hidden or not.
pub fn untaken(campaign: &Campaign, scene: SceneId, room: Part, hidden: bool) -> Vec<usize> {
    let (lots, state) = (&campaign.room(room).treasure, campaign.room_state(room));
    let is_hidden = |at: &usize| lots[*at].hidden && !state.has_found(scene, *at);
    (0..lots.len()).filter(|at| !state.taken.contains(at) && is_hidden(at) == hidden).collect()
}

pub fn take_treasure(play: &mut Play, room: Part, hidden: bool) -> Refusable<Vec<Found>> {
    let lots = untaken(play.campaign, play.scene, room, hidden);
    let take = |at: usize| {
        play.campaign.rooms.edit_or_default(room).taken.insert(at);
        haul::add(play, &play.campaign.room(room).treasure[at].text.clone())
    };
    lots.into_iter().map(take).collect()
}

/// The trap on the room's treasure, while it is armed.
pub fn guarding_trap(campaign: &Campaign, room: Part) -> Option<TrapAt> {
    let mut all = (0..campaign.room(room).traps.len()).map(TrapAt::Room);
    all.find(|at| campaign.trap(room, *at).is_some_and(|(trap, state)| trap.is_small && state.is_armed()))
}

pub struct Opened(pub Option<Sprung>, pub Vec<Found>);

/// Whoever opens it risks its trap.
pub fn open_treasure(play: &mut Play, room: Part, hidden: bool, who: String) -> Refusable<Opened> {
    play.require_gm()?;
    let who = play.actor(Act::Record, who)?;
    let sprung = guarding_trap(play.campaign, room).map(|at| traps::risk(play, room, at, who)).transpose()?;
    Ok(Opened(sprung.flatten(), take_treasure(play, room, hidden)?))
}
