//! Powers: whatever happens to a creature, as data. `game/powers/resolve.rs` carries them out, and
//! `docs/powers.md` describes their notation.

pub mod defence;
pub mod held;
pub mod notation;
pub mod reach;
pub mod spell;
pub mod split;
pub mod step;
pub mod step_notation;
pub mod trait_notation;
