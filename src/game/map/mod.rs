//! Generated dungeons, the map, and the ways that players can see on it.

pub mod generate;
pub mod proposals;
pub mod routes;
pub mod showing;
pub mod sight;
pub mod upkeep;
