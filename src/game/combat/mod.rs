//! Attacks, fights and foes.

pub mod attacks;
pub mod bestiary;
pub mod encounter;
pub mod fight;
pub mod flight;
pub mod foe_powers;
pub mod foes;
pub mod pasted;
pub mod pursuit;
