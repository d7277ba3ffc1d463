//! Outcomes and state, as messages for one audience.

pub mod admin;
pub mod adventure;
pub mod briefings;
pub mod buttons;
pub mod by_post;
pub mod chart;
pub mod combat;
pub mod effects;
pub mod exploration;
pub mod health;
pub mod items;
mod lettering;
pub mod magic;
pub mod map;
pub mod panel;
pub mod party;
pub mod pen;
pub mod powers;
pub mod prelude;
pub mod rolls;
pub mod time;
pub mod treasure;
pub mod working;
