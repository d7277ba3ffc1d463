//! Taking back one old change, or putting back an undo, while what came after stands.

use super::soundness::require_sound;
use super::undo::{Undone, known_deadlines, restore, rewind, roll_back, sum_up};
use crate::campaign::log::{Entry, Label};
use crate::campaign::undo::{Earlier, Redoable, Undoable, reconcile};
use crate::game::play::Asked;
use crate::game::prelude::*;
use crate::limits::Limit;

pub const LATER: Limit = Limit::new("The number of later changes that can be checked and kept", 0, 5_000);

#[derive(Debug, thiserror::Error)]
pub enum Refused {
    #[error("{0} has nothing to undo: it changed nothing, is undone already, or came before an import.")]
    NotAChange(Label),
    #[error("There is no undo to put back.")]
    NothingUndone,
    #[error("More than {} changes have come since, which is too many to check. Set it right by hand.", LATER.most)]
    TooLongAgo,
}

impl Mistake for Refused {}

/// Nothing was changed, since later entries rest on what would have been.
pub struct Clash {
    /// What was to be undone, or `None` for a redo.
    pub entry: Option<Label>,
    /// Oldest first.
    pub later: Vec<Entry>,
}

/// `parts` are the entry, or those of one post, oldest first. `changes` are those from it on, newest first.
pub fn undo_only(
    play: &mut Play,
    mut changes: Vec<Undoable>,
    mut parts: Vec<Entry>,
) -> Refusable<Asked<Clash, Undone>> {
    play.require_gm()?;
    let (label, is_a_post) = (parts[0].label(), parts[0].voice.is_some() && !parts[0].undone);
    let known = known_deadlines(play);
    let old = changes.pop_if(|oldest| oldest.entry.serial == parts[0].serial);
    ensure!(LATER.check(changes.len()).is_ok(), Refused::TooLongAgo);
    ensure!(old.is_some() || is_a_post, Refused::NotAChange(label));
    if let Some(old) = old {
        let (entry, earlier) = old.into_parts();
        parts[0] = entry;
        if let Err(later) = beneath(play, earlier, changes, rewind)? {
            return Ok(Asked::First(Clash { entry: Some(label), later }));
        }
    }
    parts.reverse();
    Ok(Asked::Done(Undone { is_a_post, ..sum_up(play, parts, &known) }))
}

/// `later` are the changes since the undo, newest first.
pub fn redo(play: &mut Play, undo: Redoable, later: Vec<Undoable>) -> Refusable<Asked<Clash, Undone>> {
    play.require_gm()?;
    ensure!(LATER.check(later.len()).is_ok(), Refused::TooLongAgo);
    let entries: Vec<_> = undo.undone.into_iter().map(|change| change.into_parts().0).collect();
    let is_a_post = entries.iter().any(Entry::is_taken_back);
    let known = known_deadlines(play);
    // A resuming that is put back has made up for its pause already.
    Ok(match beneath(play, undo.earlier, later, restore)? {
        Ok(()) => Asked::Done(Undone { is_redo: true, is_a_post, ..sum_up(play, entries, &known) }),
        Err(later) => Asked::First(Clash { entry: None, later }),
    })
}

/// Applies `old` beneath the `later` changes, or changes nothing and gives those that are in the way.
fn beneath(
    play: &mut Play,
    mut old: Vec<Earlier>,
    later: Vec<Undoable>,
    apply: fn(&mut Play, Vec<Vec<Earlier>>) -> Refusable<()>,
) -> Refusable<Result<(), Vec<Entry>>> {
    let (entries, later): (Vec<_>, Vec<_>) = later.into_iter().map(Undoable::into_parts).unzip();
    let (mut clashing, death) = (reconcile(&mut old, &later), play.rules.settings.death);
    if clashing.is_empty() {
        // Changes to different fields may still not go together, like a name freed and then taken.
        let mut is_unsound = |dropped: usize| {
            let is_sound = restore(play, [&later[..dropped], std::slice::from_ref(&old)].concat()).is_ok()
                && require_sound(play.campaign, death).is_ok();
            roll_back(play);
            !is_sound
        };
        if !later.is_empty() && is_unsound(0) {
            // The first change that it cannot go with. With all of them dropped, it is an ordinary undo.
            let counts: Vec<_> = (1..later.len()).collect();
            clashing.push(counts.partition_point(|dropped| is_unsound(*dropped)));
        }
    }
    if clashing.is_empty() {
        return apply(play, vec![old]).map(Ok);
    }
    Ok(Err(clashing.into_iter().rev().map(|at| entries[at].clone()).collect()))
}
