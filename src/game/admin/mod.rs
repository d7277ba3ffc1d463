//! Running a campaign: its seats, settings, files and mistakes.

pub mod import;
pub mod latest;
pub mod old_log;
pub mod privacy;
pub mod seats;
pub mod selective_undo;
pub mod setup;
mod soundness;
pub mod undo;
