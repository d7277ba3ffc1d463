//! `/play`. A panel is built afresh for each tap, and a control that is no longer on it is stale.

pub mod adventure;
pub mod combat;
pub mod frame;
pub mod gm;
pub mod kit;
pub mod magic;
pub mod map;
pub mod player;
pub mod powers;
mod stashes;
pub mod taps;
mod wandering;
