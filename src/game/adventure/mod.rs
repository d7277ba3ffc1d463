//! Keeping adventures, and running them room by room.

pub mod check;
pub mod contents;
pub mod doors;
pub mod editing;
pub mod library;
pub mod monsters;
pub mod moving;
pub mod rooms;
pub mod traps;
pub mod tries;
