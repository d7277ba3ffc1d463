//! Whatever happens to a creature: a spell, a monster's power, an item, a trap, a table's entry or a typed amount.

pub mod choosing;
pub mod fate;
pub mod gear_harm;
pub mod inflict;
pub mod offering;
pub mod pending;
pub mod questions;
pub mod recurring;
pub mod resolve;
pub mod rivals;
pub mod source;
pub mod uses;
pub mod using;
