//! Where a power comes from, and on what terms it lands.

use crate::game::prelude::*;
use crate::rules::cup::DiceCount;
use crate::rules::power::defence::Harm;

/// The source of each effect that a potion leaves.
pub const POTION: &str = "potion";

#[derive(Clone, Default)]
pub struct Source {
    pub by: Option<CreatureId>,
    /// The spell, power or item.
    pub name: Option<Name>,
    pub harm: Harm,
    pub level: i64,
    pub has_secret_dice: bool,
    /// What it leaves on anyone is secret, if it can be.
    pub hides_effects: bool,
    /// Each target was named for it, so one whom nothing befalls is said to be unaffected.
    pub is_aimed: bool,
    /// Its saves are against magic, whatever their kind.
    pub is_spell: bool,
    pub save_modifier: i64,
    pub allows_no_save: bool,
    pub subdues: bool,
    /// It was typed, so its effect takes the place of an older one, and a GM may let it past a defence.
    pub is_typed: bool,
    pub passes_defences: bool,
    /// It answers a blow, and so nothing answers it.
    pub is_a_reaction: bool,
    /// The dice of a table's entry.
    pub given: Vec<i64>,
    /// The dice of damage that was rolled beforehand.
    pub dice: DiceCount,
    /// The die of the attack that it follows, and how far that beat the number needed.
    pub attack: Option<(i64, i64)>,
    /// The harm that set it off.
    pub cause: Harm,
    pub is_on_the_struck: bool,
    /// Its drinker does not know how long it lasts, and another would spoil it.
    pub is_a_potion: bool,
    /// The key of the item that what it leaves on its user goes with.
    pub item: Option<String>,
}

impl Source {
    /// Of a trap, a table or anything else that is nobody's doing.
    pub fn impersonal(name: Option<Name>) -> Self {
        Self { name, level: 1, ..Self::default() }
    }

    pub fn of(play: &Play, id: CreatureId, name: Option<Name>) -> Self {
        let user = play.creature(id);
        Self {
            by: Some(id),
            name,
            harm: Harm::of(user),
            level: user.level(),
            has_secret_dice: user.has_secret_numbers(),
            ..Self::default()
        }
    }

    /// Its user, unless they have left the game.
    pub fn user<'a>(&self, play: &'a Play) -> Option<&'a Creature> {
        play.campaign.creatures.get(&self.by?)
    }
}
