//! Getting about.

pub mod jump;
pub mod skills;
pub mod wandering;
