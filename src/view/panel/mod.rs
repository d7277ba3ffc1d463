//! The `/play` panels.

pub mod page;
pub mod summary;
