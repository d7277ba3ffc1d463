//! Interactions, as they come in and are answered.

pub mod answering;
pub mod crowd;
pub mod events;
pub mod incoming;
pub mod reply;
