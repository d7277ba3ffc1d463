//! The figures and settings that a campaign plays with.

pub mod catalogue;
pub mod conditions;
pub mod figures;
pub mod format_2;
pub mod hit_dice;
mod item_lookup;
pub mod items;
pub mod kinds;
pub mod monsters;
pub mod movement;
pub mod overlay;
pub mod rulebook;
pub mod rules;
pub mod settings;
pub mod skills;
pub mod spells;
pub mod vocabulary;
pub mod wares;
