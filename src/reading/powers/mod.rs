//! What a monster's notes, a table's entry or a trap's sentence says will happen, put into the notation of powers.
//!
//! This is the only place that reads such English, and it is asked once, when the text is pasted. What it is not
//! sure of becomes a `gm` step.

mod entry;
mod hazard;
mod monster;
mod notes;
mod rider;
mod words;

pub use entry::entry_steps;
pub use hazard::sentence_steps;
pub use monster::{Printed, is_unaimed, monster_powers};

/// What the rule set knows by name.
pub struct Vocabulary<'a> {
    pub riders: Vec<Rider>,
    /// The condition that some words name, unless it is a light.
    pub condition: &'a dyn Fn(&str) -> Option<String>,
    pub spell: &'a dyn Fn(&str) -> Option<String>,
}

/// What a word that starts with `word` is taken to mean.
pub struct Rider {
    pub word: String,
    pub save: Option<String>,
    pub condition: Option<String>,
    pub duration: Option<String>,
    pub kills: bool,
    pub drains: bool,
}
