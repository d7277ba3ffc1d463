mod library;
mod play;
pub mod room;
