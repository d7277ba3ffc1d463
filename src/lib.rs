//! Hireling, a Discord bot for old-school tabletop games.

pub mod clock;
pub mod dice;
pub mod game;
pub mod ids;
pub mod limits;
pub mod markdown;
pub mod post;
pub mod refusal;
pub mod rules;
pub mod secret;
pub mod text;
pub mod view;
