//! A spell's row is the short way to write common steps. This turns one into them.

use super::step::{Infliction, Lasts, Reach, Step, Test};
use crate::rules::book::hit_dice::HitDice;
use crate::rules::book::kinds::{SaveEffect, SaveKind};
use crate::rules::book::spells::SpellRule;
use crate::text::Name;

/// One casting's figures, once its dice are thrown.
pub struct Figures<'a> {
    pub name: Option<&'a Name>,
    pub amount: Option<i64>,
    pub lasts: Lasts,
    pub is_for_one: bool,
}

impl SpellRule {
    pub fn reach(&self) -> Reach {
        Reach {
            most_targets: self.most_targets.clone(),
            hit_dice: self.hit_dice.clone(),
            by_size: self.by_size.clone(),
            largest: self.largest,
            lone_largest: self.lone_largest,
            takes_any_person: self.persons,
            ..Reach::default()
        }
    }

    /// What it leaves on a friend, or on an enemy.
    pub fn effect(&self, name: Option<&Name>, is_an_enemy: bool) -> Option<Infliction> {
        let is_its_own = self.does.is_some() || self.helps && self.duration.is_some();
        Some(match (self.on_a_foe.as_ref().filter(|_| is_an_enemy), &self.condition) {
            (Some(instead), _) => Infliction::of(instead.clone()),
            (None, Some(condition)) => {
                Infliction { does: self.does.clone(), ..Infliction::of(condition.clone()) }
            }
            (None, None) if is_its_own => Infliction {
                does: Some(self.does.clone().unwrap_or_default()),
                ..Infliction::of(name?.clone())
            },
            (None, None) => return None,
        })
    }

    pub fn steps(&self, figures: &Figures) -> Vec<Step> {
        let mut steps = self.curing(figures.amount);
        let [on_friend, on_enemy] = [false, true].map(|is_an_enemy| self.harming(figures, is_an_enemy));
        let on_friend = if self.helps { on_friend } else { self.saved(on_friend, figures) };
        let rest = vec![Step::when(Test::Enemy, self.saved(on_enemy, figures), on_friend)];
        steps.extend(match (self.raises, self.touch) {
            (true, _) => vec![self.raising(figures)],
            (_, true) => vec![Step::Touch(rest)],
            _ => rest,
        });
        steps
    }

    /// One that either cures or heals does what is needed more.
    fn curing(&self, amount: Option<i64>) -> Vec<Step> {
        let heal =
            Vec::from_iter(amount.filter(|_| self.heal.is_some()).map(|it| Step::Heal(it.to_string())));
        let cure = vec![Step::Cure(self.cures.clone())];
        match (self.cures.is_empty(), heal.is_empty()) {
            (true, _) => heal,
            (_, true) => cure,
            _ => {
                let unless_down = Step::when(Test::Is(self.cures.clone()), cure, heal.clone());
                vec![Step::when(Test::Down, heal, vec![unless_down])]
            }
        }
    }

    fn harming(&self, figures: &Figures, is_an_enemy: bool) -> Vec<Step> {
        let damage = figures.amount.filter(|_| self.damage.is_some()).map(Step::damage);
        let effect = self.effect(figures.name, is_an_enemy).map(|effect| {
            let rolled = figures.amount.map(|it| it.to_string());
            Step::Inflict(Box::new(Infliction { lasts: figures.lasts.clone(), rolled, ..effect }))
        });
        damage.into_iter().chain(if self.slays { Some(Step::Slay) } else { effect }).collect()
    }

    fn saved(&self, failed: Vec<Step>, figures: &Figures) -> Vec<Step> {
        if self.save == SaveEffect::None {
            return failed;
        }
        let save = Step::Save {
            kind: self.save_kind.unwrap_or(SaveKind::Spells),
            modifier: self.save_modifier.0 + if figures.is_for_one { self.lone_save.0 } else { 0 },
            passed: if self.save == SaveEffect::Half { Step::halved(&failed) } else { vec![] },
            failed: failed.clone(),
        };
        let too_small =
            self.saves_from.map(|least| HitDice::Whole { dice: least.size().0, plus: least.size().1 - 1 });
        vec![too_small.map_or(save.clone(), |most| Step::when(Test::AtMost(most), failed, vec![save]))]
    }

    /// It raises the dead, and destroys the undead.
    fn raising(&self, figures: &Figures) -> Step {
        let undead = Test::Is(Vec::from_iter(Name::new("undead")));
        let raised = [vec![Step::Raise], self.harming(figures, false)].concat();
        Step::when(
            Test::Dead,
            raised,
            vec![Step::when(undead, self.saved(vec![Step::Slay], figures), vec![])],
        )
    }
}
