//! Whatever happens to a creature: a spell, a monster's power, an item, a trap, a table's entry or a typed amount.

pub mod fate;
pub mod inflict;
pub mod pending;
pub mod recurring;
pub mod resolve;
pub mod rivals;
pub mod source;
pub mod using;
