//! One action on one campaign: may they? Then apply the rules, and return what happened.
//!
//! An action may stop half-way with a refusal. Whoever called it rolls the guild back.

pub mod advancement;
pub mod aftermath;
pub mod answers;
pub mod attendance;
pub mod campaign;
pub mod characters;
pub mod combat;
pub mod edit;
pub mod export;
pub mod feats;
pub mod fight;
pub mod foes;
pub mod gear;
pub mod guild;
pub mod import;
pub mod log;
pub mod macros;
pub mod magic;
pub mod names;
pub mod odds;
pub mod offer;
pub mod pace;
pub mod pick;
pub mod privacy;
pub mod requests;
pub mod rest;
pub mod rolls;
pub mod seats;
pub mod setup;
pub mod standing;
pub mod suggest;
pub mod table;
pub mod time;
pub mod tracked;
pub mod undo;
pub mod wounds;
