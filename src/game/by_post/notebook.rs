//! The GMs' notebook. It is no part of the game or its log, so undo leaves it alone.

use super::prose::tidy;
use crate::campaign::writing::Note;
use crate::game::prelude::*;
use crate::secret::Secret;
use crate::text::fold;

#[derive(Debug, thiserror::Error)]
enum Refused {
    #[error("There is no note {0}. `/note` lists them.")]
    NoSuchNote(i64),
    #[error("The notebook is full, at {} notes. Make room with `/note remove:`.", limits::NOTES.most)]
    Full,
}

impl Mistake for Refused {}

pub struct Noted {
    pub removed: Option<(i64, Note)>,
    pub added: Option<i64>,
}

/// Newest first.
pub struct Notebook {
    pub notes: Vec<(i64, Note)>,
    pub is_filtered: bool,
}

pub fn write(play: &mut Play, text: Option<String>, remove: Option<i64>) -> Refusable<Secret<Noted>> {
    play.require_gm()?;
    play.campaign.tallies.edit().rolled_last = true;
    let notes = &mut play.campaign.notebook;
    let next = notes.keys().next_back().map_or(1, |last| last + 1);
    let take = |number| notes.remove(number).map(|note| (number, note)).ok_or(Refused::NoSuchNote(number));
    let removed = remove.map(take).transpose()?;
    let text = text.as_deref().map(tidy);
    let added = text.is_some().then_some(next);
    if let Some(text) = text {
        limits::NOTE.check(text.chars().count())?;
        notes.insert(next, Note { by: play.caller.user, at: play.caller.now, text });
        ensure!(limits::NOTES.check(notes.len()).is_ok(), Refused::Full);
    }
    Ok(Secret::new(Noted { removed, added }))
}

pub fn read(play: &Play, sought: Option<String>) -> Refusable<Secret<Notebook>> {
    play.require_gm()?;
    let words = fold(sought.as_deref().unwrap_or_default());
    let fitting = play.campaign.notebook.iter().rev().filter(|(_, note)| fold(&note.text).contains(&words));
    let notes = fitting.map(|(number, note)| (*number, note.clone())).collect();
    Ok(Secret::new(Notebook { notes, is_filtered: sought.is_some() }))
}
