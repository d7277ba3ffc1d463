//! What a spell does, as the rule-set file says it. `data/classic-spells.toml` explains each field.

use crate::dice::Scope;
use crate::limits;
use crate::refusal::Refusable;
use crate::rules::amount::parse_amount;
use crate::rules::book::catalogue::{Catalogue, aliased};
use crate::rules::book::conditions::{Bonus, Traits};
use crate::rules::book::figures::{Bands, Within};
use crate::rules::book::hit_dice::HitDice;
use crate::rules::book::kinds::{SaveEffect, SaveKind};
use crate::rules::span::Lasting;
use crate::text::{Name, Text, fold, number};
use serde::Deserialize;

/// Dice are kept as text, since they may use the caster's `level`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "kebab-case", deny_unknown_fields)]
pub struct SpellRule {
    pub aliases: Vec<Name>,
    pub list: Option<Name>,
    pub level: Within<0, 9>,
    pub reverse_of: Option<Name>,
    pub kind: Option<Name>,
    pub range: Option<Text>,
    pub lasts: Option<Text>,
    pub note: Option<Text>,
    pub duration: Option<String>,
    pub save: SaveEffect,
    pub save_kind: Option<SaveKind>,
    pub save_modifier: Bonus,
    pub lone_save: Bonus,
    pub saves_from: Option<HitDice>,
    pub damage: Option<String>,
    pub heal: Option<String>,
    pub rolls: Option<String>,
    pub rolls_for: Vec<(Name, String)>,
    pub missiles: Option<Bands<Within<1, 20>>>,
    pub touch: bool,
    pub condition: Option<Name>,
    pub does: Option<Traits>,
    pub on_a_foe: Option<Name>,
    pub helps: bool,
    pub most_targets: Option<String>,
    pub hit_dice: Option<String>,
    pub by_size: Vec<(HitDice, String)>,
    pub largest: Option<HitDice>,
    pub lone_largest: Option<HitDice>,
    pub cures: Vec<Name>,
    pub slays: bool,
    pub raises: bool,
    pub spares_undead: bool,
    /// Its limit of size is for monsters, and it takes a character of any level.
    pub persons: bool,
    /// It is an illusion, or shows nothing, so the table is not told that a foe has cast it.
    pub secret: bool,
}

aliased!(SpellRule);

/// A caster of whom only the level is known.
pub struct AtLevel(pub i64);

impl Scope for AtLevel {
    fn value(&self, name: &str) -> Option<i64> {
        (name == "level").then_some(self.0)
    }

    fn saved_roll(&self, _: &str) -> Option<&str> {
        None
    }
}

impl SpellRule {
    pub fn takes_targets(&self) -> bool {
        let is_on_self = self.range.as_ref().is_some_and(|range| range.as_typed() == "self");
        let is_felt = self.helps
            || self.slays
            || self.raises
            || self.save != SaveEffect::None
            || !self.cures.is_empty();
        !is_on_self
            && (is_felt
                || self.damage.is_some()
                || self.heal.is_some()
                || self.condition.is_some()
                || self.does.is_some())
    }

    /// How many it takes, if it is for the caster to choose them.
    pub fn most_chosen(&self) -> Option<i64> {
        let is_chosen = self.helps || self.raises || self.touch || self.heal.is_some();
        number(self.most_targets.as_ref().filter(|_| is_chosen)?)
    }

    pub fn grows_with_level(&self) -> bool {
        [&self.damage, &self.heal, &self.rolls, &self.hit_dice, &self.duration]
            .into_iter()
            .flatten()
            .any(|dice| dice.contains("level"))
    }

    pub fn check(&self) -> Refusable<()> {
        limits::SPELL_LEVEL.check(self.level.0)?;
        let scope = &AtLevel(limits::LEVEL.most);
        let dice =
            [&self.damage, &self.heal, &self.rolls, &self.most_targets, &self.hit_dice].into_iter().flatten();
        dice.chain(self.by_size.iter().map(|(_, dice)| dice))
            .chain(self.rolls_for.iter().map(|(_, dice)| dice))
            .try_for_each(|dice| parse_amount(dice, scope).map(drop))?;
        self.duration.iter().try_for_each(|typed| Lasting::read(typed, scope).map(drop))
    }
}

impl Catalogue<SpellRule> {
    /// Each spell under the name that it is cast by.
    pub fn on_list<'a>(&'a self, list: Option<&'a Name>) -> impl Iterator<Item = (Name, &'a SpellRule)> {
        let listed = self.iter().filter(move |(_, it)| {
            list.is_none_or(|list| it.list.as_ref().is_none_or(|own| own.matches(list)))
        });
        listed.filter_map(|(name, it)| Some((Name::new(name.as_typed().split(" (").next()?).ok()?, it)))
    }

    /// The caster's own list comes first. Any other may be on a scroll.
    pub fn spell<'a>(&'a self, typed: &str, list: Option<&'a Name>) -> Option<(Name, &'a SpellRule)> {
        let key = fold(typed);
        let whole = |list| {
            self.on_list(list)
                .find(|(name, it)| [name].into_iter().chain(&it.aliases).any(|it| it.key() == key))
        };
        let by_start = |list| {
            let mut near: Vec<_> = self
                .on_list(list)
                .filter(|(name, _)| key.len() > 2 && name.key().starts_with(&key))
                .collect();
            near.dedup_by(|(a, _), (b, _)| a == b);
            near.pop().filter(|_| near.is_empty())
        };
        whole(list).or_else(|| whole(None)).or_else(|| by_start(list)).or_else(|| by_start(None))
    }
}
