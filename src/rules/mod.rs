//! The game's rules, a file for each: state and dice in, a typed outcome out.

pub mod amount;
pub mod book;
pub mod combat;
pub mod creature;
pub mod cup;
pub mod effects;
pub mod exploration;
pub mod health;
mod influences;
pub mod magic;
pub mod map;
pub mod party;
pub mod power;
pub mod save;
pub mod span;
#[cfg(test)]
mod tests;
pub mod time;
pub mod treasure;
pub mod validation;
