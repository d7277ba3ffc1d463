//! Things that do something.

pub mod curses;
pub mod flames;
pub mod making;
pub mod using;
pub mod wear;
