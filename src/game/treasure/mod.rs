//! What characters carry.

pub mod bags;
pub mod carriers;
pub mod gear;
pub mod ground;
pub mod haul;
pub mod revealing;
pub mod stashes;
pub mod trade;
pub mod upkeep;
