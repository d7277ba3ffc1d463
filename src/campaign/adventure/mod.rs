//! Adventures in play. Their content is `reading::adventure::model`.

pub mod offer;
pub mod picture;
pub mod rooms;
pub mod state;
