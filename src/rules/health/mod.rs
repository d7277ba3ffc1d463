//! Wounds, death and what prevents it.

pub mod booze;
pub mod knockout;
pub mod tending;
pub mod wounds;
