//! Adventures, from whatever they were written in.
//!
//! A text becomes `lines`, some of which are `keys`. `keyed` cuts it into rooms there, and asks `foes`,
//! `contents`, `exits` and `wandering` what each part holds. Hireling's own `download` needs no guessing.

mod contents;
pub mod download;
mod exits;
mod foes;
mod keyed;
mod keys;
mod lines;
pub mod model;
pub mod pdf;
mod stats;
#[cfg(test)]
mod tests;
mod wandering;
mod words;

pub use contents::{fills_a_room, with_damage_named};
pub use foes::{Bestiary, Listed};
pub use keyed::{BadAdventure, Doubt, Reading, adventure, opening, with_line_breaks};
pub use words::key_and_name;
