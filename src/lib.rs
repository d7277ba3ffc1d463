//! Hireling, a Discord bot for old-school tabletop games.

pub mod clock;
pub mod dice;
pub mod markdown;
