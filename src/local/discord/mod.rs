//! A small Discord on loopback: the gateway, the few HTTP routes that the bot uses, and their rules.

mod acting;
mod call;
mod channels;
mod components;
mod disrupting;
mod draft;
mod echo;
mod fault;
mod forms;
mod gateway;
mod interaction;
mod memory;
mod payload;
mod registry;
mod replies;
mod routes;
mod server;
mod sessions;
mod trouble;
mod webhooks;
mod wire;
mod world;

pub use self::acting::Pending;
pub use self::fault::{Fault, FaultKind};
pub use self::interaction::{Action, Progress, Response};
pub(super) use self::memory::Memory;
pub use self::server::{Discord, ShownMenu};
pub use self::trouble::{ChannelState, Disconnect, Presence, Route, Stall, Trouble};
