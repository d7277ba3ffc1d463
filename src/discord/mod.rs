//! The bot: who is asking, where, with what options; then the reply, and whatever else must be delivered.

mod alarms;
mod ask;
mod boards;
mod bot;
mod commands;
mod courier;
mod events;
mod files;
mod health;
mod listing;
mod message;
mod presence;
mod press;
mod record;
mod reply;
mod rest;
mod shards;
mod solve;
mod start;
mod turn;
mod undo;

pub use shards::{BadShards, Shards};
pub(crate) use start::identify;
pub use start::{Running, Setup, StartError, start};
