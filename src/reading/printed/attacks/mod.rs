//! A foe's attacks: how many, their names, their damage, and what else a hit does.

mod attack;
mod damage;
mod lists;
mod part;
mod read;
mod routine;
mod shorthand;
mod split;
mod words;

pub use attack::{AttackDoubt, Attacks, BadAttacks, PrintedAttack};
pub use read::{attacks, from_fields};
pub use split::{continues_attacks, has_dice, is_attack, is_attack_by_effect, is_damage_and_noun};
pub use words::{is_effect, is_weapon};
