//! What characters carry.

pub mod coins;
pub mod encumbrance;
pub mod gear;
pub mod goods;
pub mod haul;
pub mod hoards;
pub mod item;
pub mod magic;
pub mod movement;
