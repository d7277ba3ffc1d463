//! Taking changes back by restoring earlier records, with no code for any rule.

use crate::campaign::by_post::Deadline;
use crate::campaign::edits::Edit;
use crate::campaign::log::{Entry, Label};
use crate::campaign::offer::Offer;
use crate::campaign::state::CREATURE;
use crate::campaign::undo::{Earlier, Undoable};
use crate::game::by_post::deadlines;
use crate::game::by_post::pace::Wait;
use crate::game::play::Asked;
use crate::game::prelude::*;
use crate::game::standing::Standing;

#[derive(Debug, thiserror::Error)]
pub enum Refused {
    #[error("There is no change to undo.")]
    Nothing,
    #[error("Give an entry's number as `/log` shows it, like `12` or `S3`, not {}.", quote(.0))]
    NotALabel(String),
    #[error("There is no entry {0} in this channel. Each channel and private thread numbers its own.")]
    NoSuchEntry(Label),
    #[error(
        "Nothing from that entry on can be undone: it changed nothing, is undone already, or came before an import."
    )]
    NothingSince,
    #[error("What was stored for undoing that cannot be read, so nothing was changed.")]
    Unreadable,
    #[error("That goes back more than {most} changes, the most that can be undone at once. Undo back to {0} first, and then further.", most = limits::UNDO_AT_ONCE.most)]
    TooMany(Label),
}

impl Mistake for Refused {}

pub struct UndoWarning {
    pub entries: Vec<Entry>,
    /// The entry named cannot itself be undone.
    pub skips_named: bool,
    /// Characters who were made since, and would be gone.
    pub deleted: Vec<Name>,
}

/// Changes that were taken back, or put back again.
pub struct Undone {
    pub is_redo: bool,
    /// The entries are one post, whose message goes or comes back too.
    pub is_a_post: bool,
    /// Newest first.
    pub entries: Vec<Entry>,
    /// The characters whose hit points or status came back.
    pub restored: Vec<(CreatureId, Standing)>,
    /// Waits that came back past their deadlines, of which the clock will say no more.
    pub late: Vec<Wait>,
}

/// Orders, macros and absences are no part of the game, so nobody loses them to another's slip.
fn keep_players_notes(campaign: &mut Campaign) {
    let absences = campaign.players.changed().map(|(user, latest, restored)| {
        (user, latest.and_then(|it| it.away), restored.and_then(|it| it.away))
    });
    for (user, latest, _) in absences.filter(|(_, latest, restored)| latest != restored).collect::<Vec<_>>() {
        campaign.players.edit_or_default(user).away = latest;
    }
    let notes = campaign.creatures.changed().filter_map(|(id, latest, restored)| {
        let (sheet, restored) = (latest?.sheet()?, restored?.sheet()?);
        // One player's orders never pass to another.
        let orders = match sheet.player == restored.player {
            true => sheet.orders.clone(),
            false => restored.orders.clone().filter(|_| restored.orders != sheet.orders),
        };
        Some((id, orders, sheet.macros.clone()))
    });
    for (id, orders, macros) in notes.collect::<Vec<_>>() {
        if let Ok(sheet) = campaign.creatures.edit(id).character_mut() {
            (sheet.orders, sheet.macros) = (orders, macros);
        }
    }
}

/// Puts records back as they were, newest change first.
pub(super) fn restore(play: &mut Play, earlier: Vec<Vec<Earlier>>) -> Refusable<()> {
    play.campaign.restore(earlier.into_iter().flatten()).or(Err(Refused::Unreadable))?;
    (play.rules, play.scene) = (play.campaign.rules(), play.campaign.scene_at(play.caller.place));
    keep_players_notes(play.campaign);
    Ok(())
}

/// Restores records. Taking back a pause moves the deadlines as resuming would.
pub fn rewind(play: &mut Play, earlier: Vec<Vec<Earlier>>) -> Refusable<()> {
    let paused_at = play.campaign.setup.paused_at;
    restore(play, earlier)?;
    if let (Some(since), None) = (paused_at, play.campaign.setup.paused_at) {
        deadlines::make_up_for(play.campaign, since, play.caller.now);
    }
    Ok(())
}

/// The characters whom undoing a change would delete.
pub(super) fn made_by(play: &Play, earlier: &[Earlier]) -> Vec<Name> {
    let made =
        earlier.iter().filter(|it| it.kind == CREATURE && it.edits.iter().any(Edit::removes_the_record));
    let standing = made.filter_map(|it| play.campaign.creatures.get(&it.key.into()));
    standing.filter(|it| !it.is_foe()).map(|it| it.name.clone()).collect()
}

/// Takes back the `named` entry and every change since. `changes` are those, newest first.
pub fn undo(
    play: &mut Play,
    changes: Vec<Undoable>,
    named: &Entry,
    confirmed: bool,
) -> Refusable<Asked<UndoWarning, Undone>> {
    play.require_gm()?;
    ensure!(!changes.is_empty(), Refused::NothingSince);
    ensure!(
        limits::UNDO_AT_ONCE.check(changes.len()).is_ok(),
        Refused::TooMany(changes[limits::UNDO_AT_ONCE.most as usize - 1].entry.label())
    );
    let (entries, earlier): (Vec<_>, Vec<_>) = changes.into_iter().map(Undoable::into_parts).unzip();
    let (back_to, stamp) = (named.serial, play.stamp());
    // An entry that takes nothing else with it needs no question.
    if !confirmed && entries[0].serial != back_to {
        let deleted = earlier.iter().rev().flat_map(|it| made_by(play, it)).collect();
        let is_a_post = named.voice.is_some() && !named.undone;
        let skips_named = !is_a_post && entries.iter().all(|entry| entry.serial != back_to);
        let label = format!("Take back only the post {}", named.label());
        let alone = is_a_post.then_some(Offer::UndoAlone { serial: back_to, label, stamp });
        let ways = alone.into_iter().chain([Offer::Undo { back_to, stamp }]);
        return play.ask_first(UndoWarning { entries, skips_named, deleted }, ways);
    }
    let known = known_deadlines(play);
    rewind(play, earlier)?;
    Ok(Asked::Done(sum_up(play, entries, &known)))
}

pub(super) fn roll_back(play: &mut Play) {
    play.campaign.roll_back();
    (play.rules, play.scene) = (play.campaign.rules(), play.campaign.scene_at(play.caller.place));
}

pub(super) fn known_deadlines(play: &Play) -> Vec<Option<Deadline>> {
    play.campaign.waits(play.caller.now, |_| true).iter().map(|wait| wait.deadline).collect()
}

/// `known` are the deadlines from before the rewinding.
pub(super) fn sum_up(play: &Play, entries: Vec<Entry>, known: &[Option<Deadline>]) -> Undone {
    let now = play.caller.now;
    let came_back = play.campaign.creatures.changed().filter(|(_, before, after)| {
        before.zip(*after).is_some_and(|(before, after)| {
            !after.is_foe() && (before.hp, before.status) != (after.hp, after.status)
        })
    });
    let restored =
        came_back.map(|(id, ..)| (id, Standing::of(play.campaign, id, &play.rules, now))).collect();
    let told_through = play.campaign.tallies.nudged_through;
    let mut late = play.campaign.waits(now, |_| true);
    late.retain(|wait| {
        wait.deadline.is_some_and(|it| it.due_at <= told_through) && !known.contains(&wait.deadline)
    });
    Undone { is_redo: false, is_a_post: false, entries, restored, late }
}
