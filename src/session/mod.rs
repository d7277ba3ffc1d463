//! One action from end to end: run it, decide who is told what, and commit.

pub mod adventure;
pub mod boards;
pub mod deadlines;
pub mod files;
pub mod letters;
pub mod listing;
pub mod map;
pub mod offers;
pub mod panel;
pub mod pasting;
pub mod posts;
pub mod press;
pub mod privacy;
pub mod record;
pub mod reply;
pub mod run;
pub mod solve;
pub mod undo;
pub mod whispers;
