//! Discord's gateway.

pub mod connection;
pub mod framework;
pub mod health;
pub mod info;
pub mod payload;
pub mod presence;
pub mod removals;
pub mod shards;
