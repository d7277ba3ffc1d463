//! What nearly every action uses.

pub(crate) use crate::campaign::state::Campaign;
pub(crate) use crate::game::act::Act;
pub(crate) use crate::game::pick::Pick;
pub(crate) use crate::game::play::Play;
pub(crate) use crate::ids::CreatureId;
pub(crate) use crate::limits;
pub(crate) use crate::refusal::{Mistake, Refusable, ensure};
pub(crate) use crate::rules::creature::Creature;
pub(crate) use crate::text::{Name, quote};
