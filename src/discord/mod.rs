//! Discord's wire, in and out.

mod bot;
mod checkup;
mod commands;
mod delivery;
mod error;
mod gateway;
mod http;
mod interaction;
mod lock;
mod permissions;
mod start;

pub use self::checkup::{Checkup, Finding};
pub use self::error::StartError;
pub use self::gateway::shards::{BadShards, Shards};
pub use self::start::{Running, Setup, start};
