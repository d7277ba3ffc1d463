//! What characters carry.

pub mod carriers;
pub mod gear;
pub mod ground;
pub mod haul;
pub mod stashes;
pub mod trade;
pub mod upkeep;
