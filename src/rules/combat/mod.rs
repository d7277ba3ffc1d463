//! Attacks, armour and foes.

pub mod ammunition;
pub mod approach;
pub mod armour;
pub mod attack;
pub mod foe;
pub mod odds;
pub mod pattern;
pub mod procedures;
pub mod pursuit;
pub mod strike;
