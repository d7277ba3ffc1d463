//! Things that do something.

pub mod choices;
pub mod curses;
pub mod flames;
mod hindrances;
pub mod making;
pub mod rereading;
pub mod spending;
pub mod using;
