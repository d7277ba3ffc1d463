//! Dice notation: reading it, rolling it and working out its odds.

mod roller;

pub use roller::{DiceSource, FairDice, Roller};
