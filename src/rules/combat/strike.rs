//! An attack before any die is thrown.

use crate::rules::book::figures::Class;
use crate::rules::book::hit_dice::HitDice;
use crate::rules::power::defence::Harm;
use crate::rules::power::held::Held;
use crate::text::Text;
use serde::{Deserialize, Serialize};

use crate::dice::Formula;
use crate::rules::book::conditions::is_usual;
use crate::rules::book::rules::Rules;
use crate::rules::creature::{Creature, Role};
use crate::rules::cup::Modifiers;
use crate::rules::treasure::item::Item;
use crate::text::{Name, keywords};

keywords! {

    pub enum Take { Main, Offhand }
}

/// What a weapon is made of, as far as wards care.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Edge {
    Plain,
    Silver,
    #[default]
    Magic,
}

impl Edge {
    pub(super) fn of(item: &Item) -> Self {
        match item {
            _ if item.bonus != 0 || item.veiled_bonus().total() != 0 => Self::Magic,
            _ if item.is_silver() => Self::Silver,
            _ => Self::Plain,
        }
    }
}

/// One weapon's damage. A critical repeats the dice and not the flat bonuses.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Blow {
    /// Without markup; empty for plain dice.
    pub weapon: String,
    pub dice: Option<Formula>,
    pub flat: Modifiers,
    #[serde(default, skip_serializing_if = "is_usual")]
    pub edge: Edge,
    /// What else its harm counts as, such as `edged` or `fire`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub kinds: Vec<Name>,
    /// The key of the item that deals it.
    #[serde(skip)]
    pub item: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Strike {
    pub skill: i64,
    pub modifiers: Modifiers,
    pub main: Blow,
    /// C7's second die.
    pub offhand: Option<Blow>,
    pub take: Option<Take>,
    pub behind: bool,
    pub subdue: bool,
    #[serde(default, skip_serializing_if = "is_usual")]
    pub from_afar: bool,
    /// What the class's own backstab multiplies damage by. H1's has none, and a save instead.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub multiplier: Option<i64>,
    #[serde(default, skip_serializing_if = "is_usual")]
    pub is_doubled: bool,
    /// It deals no damage at all.
    #[serde(default, skip_serializing_if = "is_usual")]
    pub is_harmless: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rider: Option<Text>,
    /// Its dice were typed, and are no weapon's.
    #[serde(skip)]
    pub is_typed: bool,
    /// Which of a foe's own attacks it is.
    #[serde(skip)]
    pub nth: Option<usize>,
    /// What follows a hit, if a power makes the attack.
    #[serde(skip)]
    pub power: Option<Held>,
    /// A ward of its target's keeps the attacker off.
    #[serde(skip)]
    pub is_barred: bool,
    /// The stack that a piece is taken from.
    pub ammunition: Option<Item>,
}

impl Blow {
    pub(super) fn new(weapon: String, damage: &Formula, bonuses: &Modifiers) -> Self {
        let (dice, flat) = damage.split_flat();
        Self {
            weapon,
            dice,
            flat: Modifiers::default().with(flat, "").and(bonuses),
            edge: Edge::Plain,
            kinds: vec![],
            item: None,
        }
    }

    pub(super) fn with(item: &Item, damage: &Formula, bonuses: &Modifiers, rules: &Rules) -> Self {
        let kinds =
            [("edged", !item.is(rules, |it| it.blunt)), ("fire", item.is(rules, |it| it.burns.is_some()))];
        let kinds =
            kinds.into_iter().filter(|(_, holds)| *holds).flat_map(|(kind, _)| Name::new(kind)).collect();
        Self {
            edge: Edge::of(item),
            kinds,
            item: Some(item.key()),
            ..Self::new(item.label(), damage, bonuses)
        }
    }

    pub fn harm(&self) -> Harm {
        let mut weapon = Harm::default().and("weapon").and_all(&self.kinds);
        weapon.weapon.clone_from(&self.item);
        weapon.and_if(self.edge == Edge::Magic, "magic").and_if(self.edge == Edge::Silver, "silver")
    }
}

pub fn skill(creature: &Creature, rules: &Rules) -> i64 {
    let by_class = |class: &Class, level| class.attacks.bonus(level, rules.settings.smoothing.is_on());
    let own = match &creature.role {
        Role::Character(sheet) => {
            by_class(rules.class(sheet), creature.sheet_now().map_or(sheet.level, |it| it.level))
        }
        Role::Foe(foe) => match foe.class.as_ref().and_then(|class| rules.book.class(class)) {
            Some(class) => by_class(class, creature.level()),
            None => foe.hit_dice.attack_bonus(rules),
        },
    };
    let as_a_monster = creature.traits().map(|it| it.attacks_as.0).filter(|dice| *dice > 0);
    as_a_monster.map(|dice| HitDice::Whole { dice, plus: 0 }.attack_bonus(rules)).fold(own, i64::max)
}
