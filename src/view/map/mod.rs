//! The map, and the words that go with it.

pub mod board;
pub mod drawing;
mod paper;
pub mod picture;
pub mod words;
