//! Skills, the dungeon turn, the road and random tables.

pub mod delve;
mod jump;
pub mod skills;
pub mod tables;
