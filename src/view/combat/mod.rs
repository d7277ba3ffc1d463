//! Attacks, fights and foes.

pub mod attacks;
pub mod flight;
pub mod foes;
