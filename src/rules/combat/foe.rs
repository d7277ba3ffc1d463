//! What a foe has and a character lacks.

use crate::rules::book::conditions::{Traits, is_usual};
use crate::rules::book::hit_dice::HitDice;
use crate::rules::power::held::{Held, Powers};
use crate::rules::power::step::{Power, When};
use crate::text::{Text, fold, is_same_noun};

use serde::{Deserialize, Serialize};

use crate::dice::Formula;
use crate::rules::book::rules::Rules;
use crate::rules::cup::Cup;
use crate::text::Name;

const UNDEAD: &str = "undead";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Foe {
    /// The name shared by foes added together.
    pub band: Option<Name>,
    pub hit_dice: HitDice,
    pub attacks: Vec<Formula>,
    pub morale: i64,
    #[serde(default)]
    pub hidden: bool,
    #[serde(default)]
    pub backstab_immune: bool,
    #[serde(default)]
    pub uses_death_rule: bool,
    /// Beside each of `attacks`: its name, and what else its hit does.
    #[serde(default)]
    pub attack_notes: Vec<AttackNote>,
    /// `None` if nobody has said.
    #[serde(default)]
    pub undead: Option<bool>,
    /// Special powers, for experience.
    #[serde(default)]
    pub stars: i64,
    #[serde(default)]
    pub xp: Option<i64>,
    /// Its experience has been counted.
    #[serde(default)]
    pub is_defeated: bool,
    #[serde(default)]
    pub saves: Option<[i64; 5]>,
    #[serde(default)]
    pub treasure: Option<Name>,
    /// As printed, for the GM to read. What they mean is in `traits` and `powers`.
    #[serde(default)]
    pub notes: Option<Text>,
    #[serde(default, skip_serializing_if = "is_usual")]
    pub traits: Traits,
    #[serde(default)]
    pub powers: Vec<Held>,
    /// For a rival adventurer, whose hit dice are their level.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub class: Option<Name>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct AttackNote {
    pub name: Option<Name>,
    pub rider: Option<Text>,
}

impl Foe {
    /// Its traits and powers, with `undead` among them.
    pub fn written(&self) -> Powers {
        let mut traits = self.traits.clone();
        traits.kinds.extend(Name::new(UNDEAD).ok().filter(|_| self.undead == Some(true)));
        Powers { traits, held: self.powers.clone() }
    }

    pub fn set_powers(&mut self, Powers { mut traits, held }: Powers) {
        let is_undead = traits.kinds.extract_if(.., |kind| kind.key() == UNDEAD).count() > 0;
        self.undead = if is_undead { Some(true) } else { self.undead.filter(|it| !it) };
        (self.traits, self.powers) = (traits, held);
    }

    /// Whether a power follows a hit with this attack. One that is named like a rider goes with that rider.
    pub fn follows(&self, power: &Power, nth: Option<usize>, weapon: &str) -> bool {
        let When::OnHit { with, .. } = &power.when else { return false };
        let carries = |note: &AttackNote| {
            note.rider.as_ref().is_some_and(|it| fold(it.as_typed()).starts_with(power.name.key()))
        };
        let is_named = |it: &Name| {
            is_same_noun(it.key(), &fold(weapon)) || nth.is_some_and(|nth| it.key() == (nth + 1).to_string())
        };
        match &with[..] {
            [] if self.attack_notes.iter().any(carries) => {
                nth.and_then(|nth| self.attack_notes.get(nth)).is_some_and(carries)
            }
            [] => nth.is_some(),
            with => with.iter().any(is_named),
        }
    }

    pub fn experience(&self, rules: &Rules) -> i64 {
        let (table, (dice, plus)) = (&rules.book.foes, self.hit_dice.size());
        // 1-1 is under one die, and more than a half.
        let (dice, has_more) = if (dice, plus < 0) == (1, true) { (0, true) } else { (dice, plus > 0) };
        let (dice, stars) =
            if table.stars_add_hit_dice { (dice + self.stars, 0) } else { (dice, self.stars) };
        let bands = if has_more && dice <= table.xp_with_a_plus.last_level() {
            &table.xp_with_a_plus
        } else {
            &table.xp
        };
        let ([base, each], more) =
            (bands.of(dice), (dice - table.xp.last_level()).max(0) * table.xp_past_the_last.0);
        self.xp.unwrap_or(base.0 + more + stars * (each.0 + more))
    }
}

impl HitDice {
    pub fn attack_bonus(self, rules: &Rules) -> i64 {
        let has_more = matches!(self, Self::Half | Self::Whole { plus: 1.., .. });
        let row = self.dice() + i64::from(has_more && rules.book.foes.plus_moves_up);
        rules.book.foes.attacks.bonus(row, false)
    }

    pub fn roll(self, rules: &Rules, cup: &mut Cup) -> i64 {
        let sides = rules.book.foes.hit_die.0;
        match self {
            Self::NormalHuman | Self::Half => cup.secret().die(sides / 2),
            Self::Whole { dice, plus } => (cup.secret().dice(dice, sides).total() + plus).max(1),
        }
    }
}
