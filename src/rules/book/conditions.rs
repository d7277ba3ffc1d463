//! What an effect does, and what a monster or a magic item is like by nature. A condition is a name for some of
//! these, in the rule-set file.

use super::kinds::SaveKind;
use crate::rules::book::catalogue::aliased;
use crate::rules::book::kinds::Ability;
use crate::text::Text;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

use super::figures::Within;
use crate::dice::Formula;
use crate::text::Name;

pub type Bonus = Within<-100, 100>;

pub fn is_usual<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

macro_rules! traits {
    ($($(#[$meta:meta])* $name:ident: $kind:ty,)+) => {
        /// A bonus above 0 is good for the bearer.
        #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
        #[serde(default, rename_all = "kebab-case", deny_unknown_fields)]
        pub struct Traits { $($(#[$meta])* #[serde(skip_serializing_if = "is_usual")] pub $name: $kind,)+ }
    };
}

traits! {
    attack: Bonus,
    ac: Bonus,
    save: Bonus,
    damage: Bonus,
    morale: Bonus,
    /// Ascending armour classes that the bearer is never worse than: in melee, and against missiles.
    ac_at_least: Option<[Within<0, 49>; 2]>,
    /// Each attack takes one, in place of the bearer.
    images: Within<0, 20>,
    stops_missiles: bool,
    /// Added to STR for attacks, up to 18.
    strength: Within<0, 15>,
    /// Against spells of this kind: +2 to save, and 1 less on each die of damage.
    resists: Option<Name>,
    cannot_act: bool,
    cannot_attack: bool,
    cannot_cast: bool,
    /// Hit in melee without a roll.
    helpless: bool,
    /// Makes every attack twice.
    hasted: bool,
    /// Makes half of its attacks, rounded up.
    slowed: bool,
    /// No spell heals it.
    bars_healing: bool,
    light: bool,
    /// It needs no light.
    sees_in_the_dark: bool,
    /// Its attacks count as magical.
    enchanted: bool,
    /// Dice added to the damage of each hit.
    extra_damage: Option<Formula>,
    ends_when_hurt: bool,
    ends_on_attacking: bool,
    /// The bearer dies if it runs out.
    kills: bool,
    /// It works on the mind or on living flesh, and so not on the undead.
    spares_undead: bool,

    magic_save: Bonus,
    /// To saves of these kinds.
    saves: BTreeMap<SaveKind, Bonus>,
    melee_ac: Bonus,
    /// Armour and shield count for nothing.
    undoes_armour: bool,
    bars_wands: bool,
    /// Spells, by name or kind, that fall on their caster instead. Each takes one of an item's charges.
    turns_back: Vec<Name>,
    /// The same, but they come to nothing.
    cancels: Vec<Name>,
    initiative: Bonus,
    /// To hit, outdoors by day.
    in_daylight: Bonus,
    /// To hit these kinds of creature.
    against: BTreeMap<Name, Bonus>,
    /// To hit and damage against these kinds, beyond a weapon's own enchantment.
    bane: BTreeMap<Name, Bonus>,
    scores: BTreeMap<Ability, Bonus>,
    /// Added to a character's level, for attacks and saves.
    levels: Bonus,
    /// It attacks as a monster of so many hit dice, if that is better.
    attacks_as: Bonus,
    doubles_damage: bool,
    /// Damage that comes off this before it comes off hit points.
    absorbs: Bonus,
    /// It loses an attack for each so much damage, as a hydra loses heads.
    hp_per_attack: Bonus,
    /// What sort of creature it is, such as `undead`, `large` or `dragon`.
    kinds: Vec<Name>,
    /// Kinds of harm that its blows count as.
    deals: Vec<Name>,

    hurt_only_by: Vec<Name>,
    /// Kinds of harm, and conditions.
    immune: Vec<Name>,
    halves: Vec<Name>,
    always_saves: Vec<Name>,
    /// The reverse of `resists`.
    weak_to: Option<Name>,
    /// These kinds of creature cannot hurt it in melee.
    wards_off: Vec<Name>,
    /// How many of them: of up to 3 hit dice, of 4 or 5, and of more.
    wards_at_most: Vec<Bonus>,
    /// Hit points a round, the rounds after a wound before that starts, and the harm that never grows back.
    regenerates: Bonus,
    regenerates_after: Bonus,
    seared_by: Vec<Name>,
    slow_healing: bool,

    /// Its chance in 6 to surprise, if that is not the usual.
    surprises: Bonus,
    alert: bool,
    /// Its bonus to armour class does not count against those who see the invisible.
    unseen: bool,
    sees_invisible: bool,
    changes_side: bool,
    /// Nothing else runs out on the bearer, not even a countdown.
    suspended: bool,
    tireless: bool,
    /// Items that its bearer carries for nothing, under H10. Only an item gives it.
    carries: Bonus,
    /// Feet a turn.
    moves: Within<0, 1_000>,
 half_pace: bool,

    /// Several of one name add up.
    stacks: bool,
    /// It is borne by the dead, and ends if they are raised.
    while_dead: bool,
    /// Its bearer's player may end it.
    can_be_shed: bool,
    ends_with_fight: bool,
    /// Kinds of harm that end it.
    ended_by: Vec<Name>,
    /// Steps, in the notation of powers.
    each_round: Option<Text>,
    each_turn: Option<Text>,
    each_morning: Option<Text>,
    /// Steps for when it runs out.
    then: Option<Text>,
}

impl Traits {
    /// Only what changes no more than a roll, or has yet to happen, can be kept from the table.
    pub fn can_be_secret(&self) -> bool {
        let shows = [
            self.cannot_act,
            self.cannot_attack,
            self.cannot_cast,
            self.helpless,
            self.hasted,
            self.slowed,
            self.light,
            self.sees_in_the_dark,
            self.stops_missiles,
            self.ends_when_hurt,
            self.ends_on_attacking && self.unseen,
            self.changes_side,
            self.doubles_damage,
            self.suspended,
            self.bars_healing,
            self.ac_at_least.is_some(),
            self.extra_damage.is_some(),
            !self.scores.is_empty(),
            [self.images.0, self.strength.0, self.levels.0, self.attacks_as.0, self.absorbs.0, self.moves.0]
                != [0; 6],
        ];
        !shows.contains(&true)
    }

    /// All the steps that it holds.
    pub fn steps(&self) -> impl Iterator<Item = &Text> {
        [&self.each_round, &self.each_turn, &self.each_morning, &self.then].into_iter().flatten()
    }
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Condition {
    #[serde(default)]
    pub aliases: Vec<Name>,
    #[serde(default)]
    pub does: Traits,
}

aliased!(Condition);
