//! What a creature's effects, nature and items make of it.

use super::book::conditions::Traits;
use super::creature::Creature;
use super::party::sheet::Sheet;
use super::span::Span;
use crate::limits;
use crate::refusal::Refusable;
use crate::rules::book::conditions::Bonus;
use crate::rules::book::kinds::Ability;
use crate::rules::book::rules::Rules;
use crate::rules::cup::Modifiers;
use crate::rules::effects::Effect;
use crate::rules::power::held::Held;
use crate::rules::treasure::item::Item;
use crate::rules::treasure::magic::Magic;
use std::borrow::Cow;
use strum::VariantArray;

impl Creature {
    /// What each of their effects does, and what a monster is like by nature.
    pub fn traits(&self) -> impl Iterator<Item = &Traits> {
        self.effects
            .0
            .iter()
            .map(|it| &it.does)
            .chain(self.foe().map(|foe| &foe.traits))
            .chain(self.working_items().map(|(_, it)| &it.traits))
    }

    pub fn powers(&self) -> impl Iterator<Item = &Held> {
        self.foe().into_iter().flat_map(|foe| &foe.powers)
    }

    pub fn powers_mut(&mut self) -> impl Iterator<Item = &mut Held> {
        self.foe_mut().into_iter().flat_map(|foe| &mut foe.powers)
    }

    pub fn working_items(&self) -> impl Iterator<Item = (&Item, &Magic)> {
        self.sheet().into_iter().flat_map(|it| it.gear.working())
    }

    /// Their own powers, and those of their items, that have uses to come back.
    pub fn recover_powers(&mut self, span: Span) {
        self.powers_mut().for_each(|power| power.recover(span));
        let items = self.character_mut().into_iter().flat_map(|it| &mut it.gear.items);
        items
            .flat_map(|it| &mut it.magic)
            .flat_map(|it| &mut it.powers)
            .for_each(|power| power.recover(span));
    }

    pub fn has_powers_recovering(&self) -> bool {
        let kept = self.sheet().into_iter().flat_map(|it| &it.gear.items).flat_map(|it| &it.magic);
        self.powers().chain(kept.flat_map(|it| &it.powers)).any(Held::is_recovering)
    }

    /// Changes a line of their gear, which keeps its place and its effects.
    pub fn replace_item(&mut self, old: &Item, new: Item) -> Refusable<()> {
        let key = self.character_mut()?.gear.replace(old, new)?;
        let tied = self.effects.0.iter_mut().flat_map(|it| &mut it.item);
        tied.filter(|it| **it == old.key()).for_each(|it| it.clone_from(&key));
        Ok(())
    }

    /// With what this weapon adds to its own blows.
    pub fn armed_with(&self, weapon: Option<&String>, rules: &Rules) -> Cow<'_, Self> {
        let item = weapon.and_then(|key| self.sheet()?.gear.keyed(key));
        let mut armed = Cow::Borrowed(self);
        let is_of_another = |effect: &Effect| {
            let mut weapons =
                self.sheet().into_iter().flat_map(|it| &it.gear.items).filter(|it| it.dice(rules).is_some());
            effect.item.as_ref().is_some_and(|key| Some(key) != weapon && weapons.any(|it| it.key() == *key))
        };
        if self.effects.0.iter().any(is_of_another) {
            armed.to_mut().effects.end(is_of_another);
        }
        if let Some((item, magic)) =
            item.and_then(|it| Some((it, it.magic.as_ref().filter(|it| it.blow != Traits::default())?)))
        {
            armed.to_mut().effects.0.push(Effect {
                secret: item.is_strange(),
                ..Effect::new(item.name.clone(), magic.blow.clone())
            });
        }
        armed
    }

    pub fn has(&self, does: impl Fn(&Traits) -> bool) -> bool {
        self.traits().any(does)
    }

    pub fn bonuses(&self, to: impl Fn(&Traits) -> Bonus) -> Modifiers {
        let own = self.effects.bonuses(&to).with(self.foe().map_or(0, |foe| to(&foe.traits).0), "");
        self.working_items().fold(own, |all, (item, magic)| {
            all.with_veiled(to(&magic.traits).0, item.name.as_typed(), item.is_strange())
        })
    }

    /// A score with what raises or lowers it for now, which may take it below 3.
    pub fn score(&self, ability: Ability) -> Option<i64> {
        let change = |it: &Traits| {
            it.scores.get(&ability).map_or(0, |by| by.0)
                + if ability == Ability::Str { it.strength.0 } else { 0 }
        };
        Some(self.sheet()?.scores[ability] + self.traits().map(change).sum::<i64>())
    }

    /// Their sheet with the scores and the level that count for a roll now.
    pub fn sheet_now(&self) -> Refusable<Cow<'_, Sheet>> {
        let mut sheet = Cow::Borrowed(self.character()?);
        if self.has(|it| !it.scores.is_empty() || it.strength.0 != 0 || it.levels.0 != 0) {
            let now = sheet.to_mut();
            for ability in Ability::VARIANTS {
                now.scores[*ability] = limits::SCORE.clamp(self.score(*ability).unwrap_or_default());
            }
            now.level = limits::LEVEL.clamp(now.level + self.traits().map(|it| it.levels.0).sum::<i64>());
        }
        Ok(sheet)
    }
}
