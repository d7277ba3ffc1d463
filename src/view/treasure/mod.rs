//! What characters carry.

pub mod gear;
pub mod haul;
pub mod stashes;
