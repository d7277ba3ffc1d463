//! Invariants, under seeded random play through the real bot.
//!
//! `SEEDS=50` plays that many seeds of each property, and `FIRST_SEED=7 SEEDS=1` plays one again. Even seeds
//! start from the classic rules, and odd ones from the hyborian.

mod export;
mod game;
mod generator;
mod pools;
mod seeds;
mod step;
mod twins;

mod any_play;
mod armour_styles;
mod clock;
mod coins;
mod dungeons;
mod items;
mod private_words;
mod round_trips;
mod secrets;
mod two_games;
mod undoing;
mod unseen_rooms;
