//! The state: what a server and its campaigns keep. It knows no action.

pub mod adventure;
pub mod by_post;
pub mod edits;
pub mod expected;
pub mod fit;
pub mod forgetting;
pub mod guild;
pub mod log;
pub mod map;
pub mod moving;
pub mod offer;
pub mod panel;
pub mod place;
pub mod plea;
pub mod quiet;
pub mod rolls;
pub mod scene;
pub mod stash;
pub mod state;
mod summary;
pub mod tables;
pub mod tracked;
pub mod undo;
pub mod wandering;
pub mod writing;
