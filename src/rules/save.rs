//! Saving throws and ability checks.

use serde::{Deserialize, Serialize};

use super::book::kinds::{Ability, SaveKind};
use super::book::rules::Rules;
use super::creature::{Creature, Role, Who};
use super::cup::{Cup, Modifiers};
use super::party::sheet::Sheet;
use crate::secret::Secret;

/// A save before its die is thrown. Play and odds both start from it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Save {
    pub modifiers: Modifiers,
    pub target: i64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SaveRoll {
    pub save: Save,
    pub face: i64,
}

/// The table sees whether a foe saved, and only the GM sees its numbers.
#[derive(Debug)]
pub struct Saved {
    pub who: Who,
    pub roll: Secret<SaveRoll>,
    pub passed: bool,
}

impl Save {
    /// The bare number, with no bonus of class or ability.
    pub fn unaided(creature: &Creature, kind: SaveKind, rules: &Rules) -> Self {
        let target = creature.save.unwrap_or_else(|| match &creature.role {
            Role::Character(sheet) => rules.class(sheet).saves.target(
                creature.sheet_now().map_or(sheet.level, |it| it.level),
                kind,
                rules.settings.smoothing.is_on(),
            ),
            Role::Foe(foe) => foe.saves.map_or_else(
                || rules.book.foes.saves.target(foe.hit_dice.dice(), kind, false),
                |own| own[kind.column()],
            ),
        });
        Self { modifiers: Modifiers::default(), target }
    }

    pub fn against(creature: &Creature, kind: SaveKind, rules: &Rules) -> Self {
        Self::aided(creature, kind, kind.is_magic(), rules)
    }

    /// A spell is magic even when its save is against death or petrification.
    pub fn aided(creature: &Creature, kind: SaveKind, is_magic: bool, rules: &Rules) -> Self {
        let save = Self::unaided(creature, kind, rules).under_effects(creature);
        let against_magic =
            if is_magic { creature.bonuses(|does| does.magic_save) } else { Modifiers::default() };
        let of_this_kind = creature.bonuses(|does| does.saves.get(&kind).copied().unwrap_or_default());
        let save = Self { modifiers: save.modifiers.and(&against_magic).and(&of_this_kind), ..save };
        let Ok(sheet) = &creature.sheet_now() else { return save };
        let class = rules.class(sheet);
        let covers = |bonus: SaveKind| match bonus {
            SaveKind::Magic => is_magic,
            SaveKind::Spells => kind.column() == bonus.column(),
            _ => kind == bonus,
        };
        let bonus =
            class.save_bonus.iter().filter(|(against, _)| covers(**against)).map(|(_, bonus)| bonus.0).max();
        let wisdom =
            if is_magic { rules.book.modifiers.wis_magic_saves.of(sheet.scores[Ability::Wis]) } else { 0 };
        let save = Self { modifiers: save.modifiers.and(&sheet.gear.protection(rules)), ..save };
        save.with(bonus.unwrap_or(0), class.name.as_typed()).with(wisdom, "WIS")
    }

    pub fn under_effects(self, creature: &Creature) -> Self {
        Self { modifiers: self.modifiers.and(&creature.bonuses(|does| does.save)), ..self }
    }

    pub fn with(self, amount: i64, reason: &str) -> Self {
        Self { modifiers: self.modifiers.with(amount, reason), ..self }
    }

    pub fn passes_on(&self, face: i64) -> bool {
        self.modifiers.total().saturating_add(face) >= self.target
    }

    pub fn throw(self, creature: &Creature, cup: &mut Cup) -> SaveRoll {
        SaveRoll { save: self, face: cup.secret_if(creature.has_secret_numbers()).die(20) }
    }

    pub fn roll(self, creature: &Creature, cup: &mut Cup) -> Saved {
        let roll = self.throw(creature, cup);
        Saved { who: creature.who(), passed: roll.passed(), roll: creature.own_number(roll) }
    }
}

impl SaveRoll {
    pub fn passed(&self) -> bool {
        self.save.passes_on(self.face)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Check {
    pub ability: Ability,
    pub score: i64,
    /// Added to the score, so a bonus helps.
    pub modifier: i64,
    pub face: i64,
}

impl Check {
    pub fn roll(sheet: &Sheet, ability: Ability, modifier: i64, cup: &mut Cup) -> Self {
        Self { ability, score: sheet.scores[ability], modifier, face: cup.open().die(20) }
    }

    pub fn passed(&self) -> bool {
        self.face == 1 || (self.face != 20 && self.face <= self.score.saturating_add(self.modifier))
    }
}
