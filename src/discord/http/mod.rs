//! Discord's HTTP API.

pub mod application;
mod call;
pub mod client;
mod clock;
pub mod components;
mod download;
mod error;
pub mod message;
mod pacing;
pub mod registration;
pub mod retry;
pub mod webhooks;
