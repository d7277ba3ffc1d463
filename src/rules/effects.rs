//! Something that lasts a while on a creature.

use serde::{Deserialize, Serialize};

use super::book::conditions::{Bonus, Traits};
use super::book::rules::Rules;
use super::cup::Modifiers;
use super::span::Span;
use crate::ids::{CreatureId, UserId};
use crate::limits;
use crate::refusal::Refusable;
use crate::secret::Secret;
use crate::text::Name;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Effect {
    pub name: Name,
    /// The spell or the kind of foe that caused it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source: Option<Name>,
    /// `None` lasts until it is ended.
    #[serde(default)]
    pub rounds_left: Option<Span>,
    /// Only GMs may know of it.
    #[serde(default)]
    pub secret: bool,
    /// A copy, so that a new rule-set file does not rewrite what is under way.
    #[serde(default)]
    pub does: Traits,
    /// In place of `rounds_left`, if its bearer does not know how long it lasts.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub secret_rounds_left: Option<Secret<Span>>,
    /// It ends when this creature is dead or gone.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub held_by: Option<CreatureId>,
    /// The player who began it, and so may end it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub begun_by: Option<UserId>,
    /// The key of the carried item that it comes from, and goes with.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub item: Option<String>,
}

impl Effect {
    /// The condition of that name, or else a name that does nothing by itself.
    pub fn named(name: &Name, rules: &Rules) -> Self {
        let (name, does) = rules
            .book
            .conditions
            .get(name.as_typed())
            .map_or((name.clone(), Traits::default()), |(name, it)| (name.clone(), it.does.clone()));
        Self::new(name, does)
    }

    pub fn new(name: Name, does: Traits) -> Self {
        Self {
            name,
            source: None,
            rounds_left: None,
            secret: false,
            does,
            secret_rounds_left: None,
            held_by: None,
            begun_by: None,
            item: None,
        }
    }

    /// How long it has left, whether or not its bearer knows.
    #[expect(clippy::disallowed_methods, reason = "it is for the rules, and no view asks")]
    pub fn left(&self) -> Option<Span> {
        self.rounds_left.or(self.secret_rounds_left.as_ref().map(|it| *it.disclose()))
    }

    pub fn recurs(&self) -> bool {
        self.does.each_round.is_some() || self.does.each_turn.is_some() || self.does.each_morning.is_some()
    }

    pub fn lasting(self, span: impl Into<Option<Span>>) -> Self {
        Self { rounds_left: span.into(), ..self }
    }

    /// A deadly poison and a sickening one run side by side.
    pub fn is_renewed_by(&self, new: &Self) -> bool {
        let marks = |it: &Self| (it.secret, it.does.kills, it.held_by, it.item.clone());
        self.name.matches(&new.name) && marks(self) == marks(new) && !new.does.stacks
    }

    pub fn guarded(&self) -> Secret<Self> {
        Secret::when(self.secret, self.clone())
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Effects(pub Vec<Effect>);

impl Effects {
    /// One of the same name is renewed, since effects never stack with themselves.
    pub fn add(&mut self, effect: Effect) -> Refusable<()> {
        self.end(|it| it.is_renewed_by(&effect));
        limits::EFFECTS.check(self.0.iter().filter(|it| it.secret == effect.secret).count() + 1)?;
        self.0.push(effect);
        Ok(())
    }

    pub fn end(&mut self, has_ended: impl Fn(&Effect) -> bool) -> Vec<Effect> {
        self.0.extract_if(.., |it| has_ended(it)).collect()
    }

    pub fn with(&self, does: impl Fn(&Traits) -> bool) -> Option<&Effect> {
        self.0.iter().find(|it| does(&it.does))
    }

    pub fn bonuses(&self, to: impl Fn(&Traits) -> Bonus) -> Modifiers {
        let is_first = |(at, it): &(usize, &Effect)| {
            it.does.stacks
                || !self.0[..*at].iter().any(|other| other.name == it.name && other.secret == it.secret)
        };
        self.0.iter().enumerate().filter(is_first).fold(Modifiers::default(), |all, (_, it)| {
            all.with_veiled(to(&it.does).0, it.name.as_typed(), it.secret)
        })
    }

    /// Returns how many are left, if there was one to lose.
    pub fn lose_an_image(&mut self) -> Option<i64> {
        let at = self.0.iter().position(|it| it.does.images.0 > 0)?;
        let left = self.0[at].does.images.0 - 1;
        self.0[at].does.images.0 = left;
        if left == 0 {
            self.0.remove(at);
        }
        Some(left)
    }

    pub fn are_running_out(&self) -> bool {
        self.0.iter().any(|it| it.left().is_some())
    }

    pub fn are_suspended(&self) -> bool {
        self.with(|does| does.suspended).is_some()
    }

    /// Takes what it can off some damage, and returns the rest.
    pub fn absorb(&mut self, mut damage: i64) -> i64 {
        for effect in &mut self.0 {
            let absorbed = effect.does.absorbs.0.clamp(0, damage.max(0));
            (effect.does.absorbs.0, damage) = (effect.does.absorbs.0 - absorbed, damage - absorbed);
        }
        damage
    }

    /// Returns those that ran out, the soonest first. A fight is over within a turn.
    pub fn pass(&mut self, span: Span) -> Vec<Effect> {
        let is_suspended = self.are_suspended();
        let runs = |it: &Effect| !is_suspended || it.does.suspended || it.does.light;
        let mut ended = self.end(|it| {
            runs(it)
                && (it.left().is_some_and(|left| left <= span)
                    || it.does.ends_with_fight && span >= Span::TURN)
        });
        for effect in self.0.iter_mut().filter(|it| runs(it)) {
            let left = effect.left().map(|left| left - span);
            effect.rounds_left = effect.rounds_left.and(left);
            effect.secret_rounds_left = effect.secret_rounds_left.take().and(left).map(Secret::new);
        }
        ended.sort_by_key(Effect::left);
        ended
    }
}
