//! Dice notation: reading it, rolling it and working out its odds.
//!
//! Text becomes a checked [`Line`] or [`Formula`] in `parse`. Whatever can be known without dice is
//! refused there, so `roll`, `render` and `odds` need not look for overflow or division by zero.

mod bounds;
mod distribution;
mod error;
mod expr;
mod fairness;
mod formula;
mod limits;
mod line;
mod odds;
mod parse;
mod print;
mod render;
mod roll;
mod roller;
mod scope;
#[cfg(test)]
mod tests;

pub use distribution::Distribution;
pub use error::DiceError;
pub use expr::Test;
pub use fairness::{FaceCounts, Fairness, fairness};
pub use formula::{Formula, Thrown};
pub use line::Line;
pub use odds::Odds;
pub use parse::check_macro_name;
pub use roll::Rolled;
pub use roller::{DiceSource, FairDice, Roller};
pub use scope::{NoScope, Scope};
