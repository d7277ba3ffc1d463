//! Spells and sanity.

pub mod casting;

pub mod sanity;
pub mod spellbook;
pub mod study;
