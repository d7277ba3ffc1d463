//! One action on one campaign: may they? Then apply the rules, and return what happened.
//!
//! An action may stop half-way with a refusal. Whoever called it rolls the guild back.

pub mod act;
pub mod admin;
pub mod adventure;
pub mod by_post;
pub mod combat;
pub mod effects;
pub mod exploration;
pub mod gate;
pub mod health;
pub mod items;
pub mod magic;
pub mod map;
pub mod names;
pub mod notes;
pub mod party;
pub mod pick;
pub mod play;
pub mod powers;
pub mod prelude;
pub mod prompts;
pub mod rolls;
pub mod standing;
pub mod suggest;
pub mod time;
pub mod treasure;
pub mod triggers;
