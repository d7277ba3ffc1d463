//! What a bare `/undo` means: the latest change or post in this scene. It asks if anything has been done since.

use super::undo::{Refused, made_by};
use crate::campaign::log::Entry;
use crate::campaign::offer::Offer;
use crate::campaign::place::Place;
use crate::campaign::undo::Undoable;
use crate::game::play::Asked;
use crate::game::prelude::*;
use crate::ids::ChannelId;

pub struct WhichUndo {
    /// This scene's latest, if it has one.
    pub meant: Option<Entry>,
    /// A later change or post, which the GM may have meant instead.
    pub later: Option<Entry>,
    pub passes_seats: bool,
    pub passes_roll: bool,
    /// Characters who would be gone.
    pub deleted: Vec<Name>,
    pub here: ChannelId,
}

/// Nobody can read what a forgotten user's entry did, so it is undone only by its number.
pub fn may_be_meant(play: &Play, entry: &Entry) -> bool {
    let place = Place { channel: entry.channel, home: entry.room, is_private_thread: false };
    let is_here = entry.channel == play.caller.place.channel || play.campaign.scene_at(place) == play.scene;
    is_here && entry.actor.is_some()
}

/// Gives the serial of the entry to take back. `changes` and `recent` entries are both newest first.
pub fn choose(play: &mut Play, changes: &[Undoable], recent: &[Entry]) -> Refusable<Asked<WhichUndo, i64>> {
    play.require_gm()?;
    let is_own = |entry: &Entry| entry.actor == Some(play.caller.user);
    let posts = || recent.iter().filter(|it| it.voice.is_some() && !it.undone && !it.continues_a_post());
    let changed = || changes.iter().map(|it| &it.entry);
    // Another's words that changed nothing are deleted only by a tap.
    let candidates = changed().chain(posts().filter(|it| is_own(it)));
    let meant = candidates.filter(|it| may_be_meant(play, it)).max_by_key(|it| it.serial);
    let later = changed().chain(posts()).filter(|it| it.actor.is_some()).max_by_key(|it| it.serial);
    let later = later.filter(|later| meant.is_none_or(|meant| meant.serial < later.serial));
    ensure!(meant.is_some() || later.is_some(), Refused::Nothing);

    let change = changes.iter().find(|it| meant.is_some_and(|meant| meant.serial == it.entry.serial));
    let deleted = change.map(|it| made_by(play, &it.earlier)).unwrap_or_default();
    let (passes_seats, passes_roll) =
        (play.campaign.tallies.seats_moved_last, play.campaign.tallies.rolled_last);
    let is_plain = |meant: &&Entry| {
        later.is_none() && !passes_seats && !passes_roll && (deleted.is_empty() || is_own(meant))
    };
    if let Some(meant) = meant.filter(is_plain) {
        return Ok(Asked::Done(meant.serial));
    }
    let (stamp, here) = (play.stamp(), play.caller.place.audience());
    let first = meant.map(|it| match changes.first() {
        Some(last) if last.entry.serial == it.serial && it.voice.is_none() && later.is_none() => {
            Offer::Undo { back_to: it.serial, stamp }
        }
        _ => Offer::UndoAlone { serial: it.serial, label: format!("Undo {}", it.label()), stamp },
    });
    let second = later.map(|it| {
        let label = format!("Take back {}{}", it.label(), if it.room == here { "" } else { ", elsewhere" });
        Offer::UndoAlone { serial: it.serial, label, stamp }
    });
    let question =
        WhichUndo { meant: meant.cloned(), later: later.cloned(), passes_seats, passes_roll, deleted, here };
    play.ask_first(question, first.into_iter().chain(second))
}
