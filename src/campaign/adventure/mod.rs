//! Adventures in play. Their content is `reading::adventure::model`.

#![allow(dead_code, reason = "its actions come next")]

pub mod rooms;
pub mod state;
