//! A dungeon from a seed: its layout, and what is in it.

pub mod layout;
pub mod plan;
pub mod seeded;
pub mod stocking;
pub mod survey;
#[cfg(test)]
mod tests;
