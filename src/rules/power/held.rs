//! The powers that a monster or an item has, and what is left of their uses.

use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::split::{self, after, once, unreadable};
use super::step::{Power, Step};
use super::step_notation::steps;
use crate::limits;
use crate::reading::amounts::leading_number;
use crate::refusal::{Mistake, Refusable, Refusal, ensure};
use crate::rules::book::conditions::Traits;
use crate::rules::book::rules::Rules;
use crate::rules::span::Span;
use crate::text::{Name, by_prefix, fold, quote};

#[derive(Debug, thiserror::Error)]
enum Refused {
    #[error(
        "{} is neither a step nor a known condition. For an effect of your own, say what it does in brackets: `numb (-2 to hit)`, or `numb ()` for nothing.", quote(.0.as_typed())
    )]
    NoSuchCondition(Name),
    #[error("The rule set has no spell {0}.")]
    NoSuchSpell(Name),
    #[error("{0} would show at once, so it cannot be secret.")]
    Obvious(Name),
}

impl Mistake for Refused {}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "Stored", into = "Stored")]
pub struct Held {
    /// Shared by a whole band.
    power: Arc<Power>,
    /// `None` if there is no limit.
    pub uses_left: Option<i64>,
    /// How long until the spent uses come back.
    ready_in: Option<Span>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Stored {
    name: Name,
    uses_left: Option<i64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    ready_in: Option<Span>,
    /// Its notation, after the name.
    does: String,
}

impl Held {
    pub fn parse(text: &str) -> Refusable<Self> {
        let power = Power::parse(text)?;
        Ok(Self { uses_left: power.uses.map(|it| it.count), ready_in: None, power: Arc::new(power) })
    }

    /// A spell that can be cast so many times a day.
    pub fn spell(name: &str, times: i64) -> Refusable<Self> {
        Self::parse(&format!("{name} ({times} a day): cast {name}"))
    }

    /// The same with uses that never come back, as on a scroll.
    pub fn spent_for_good(self) -> Refusable<Self> {
        let (head, steps) = once(&self.text, ":").unwrap_or_default();
        let options = split::bracketed(head)
            .filter(|_| self.uses.is_none())
            .map(|(_, options, _)| format!("{options}, "));
        let (name, count) = (self.name.as_typed(), self.uses.map_or(1, |it| it.count));
        Self::parse(&format!("{name} ({}{count} uses): {steps}", options.unwrap_or_default()))
    }

    pub fn is_ready(&self) -> bool {
        self.uses_left != Some(0)
    }

    pub fn spend(&mut self, until_dawn: Span) {
        self.uses_left = self.uses_left.map(|left| (left - 1).max(0));
        let every = self.power.uses.and_then(|it| it.every);
        self.ready_in = self.ready_in.or(every.map(|it| if it == Span::DAY { until_dawn } else { it }));
    }

    pub fn is_recovering(&self) -> bool {
        self.ready_in.is_some()
    }

    pub fn recover(&mut self, span: Span) {
        self.ready_in = self.ready_in.map(|left| left - span);
        if self.ready_in.take_if(|left| left.is_none()).is_some() {
            self.uses_left = self.power.uses.map(|it| it.count);
        }
    }
}

impl Deref for Held {
    type Target = Power;

    fn deref(&self) -> &Power {
        &self.power
    }
}

impl PartialEq for Held {
    fn eq(&self, other: &Self) -> bool {
        (&self.text, self.uses_left, self.ready_in) == (&other.text, other.uses_left, other.ready_in)
    }
}

impl From<Held> for Stored {
    fn from(Held { power, uses_left, ready_in }: Held) -> Self {
        let does = power.text[power.text.find(['(', ':']).unwrap_or(0)..].to_owned();
        Self { name: power.name.clone(), uses_left, ready_in, does }
    }
}

impl TryFrom<Stored> for Held {
    type Error = Refusal;

    fn try_from(Stored { name, uses_left, ready_in, does }: Stored) -> Refusable<Self> {
        let fresh = Self::parse(&format!(
            "{}{}{does}",
            name.as_typed(),
            if does.starts_with('(') { " " } else { "" }
        ))?;
        limits::TALLY.check_given(uses_left)?;
        limits::TALLY.check_given(ready_in.map(|it| it.0))?;
        Ok(Self { uses_left: fresh.uses_left.and(uses_left.or(fresh.uses_left)), ready_in, ..fresh })
    }
}

/// What a monster or an item is like, and what it can do.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Powers {
    pub traits: Traits,
    pub held: Vec<Held>,
}

impl Powers {
    pub fn parse(text: &str) -> Refusable<Self> {
        let mut powers = Self::default();
        powers.add_written(text)?;
        Ok(powers)
    }

    /// Adds clauses, parted by semicolons or lines. A power takes the place of one of the same name.
    pub fn add_written(&mut self, text: &str) -> Refusable<()> {
        limits::POWERS.check(text.len())?;
        let text = text.replace(['“', '”'], "\"").replace(['−', '–'], "-").replace('\n', ";");
        let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
        split::require_balanced(&text)?;
        for clause in split::all(&text, ";").into_iter().map(|it| it.trim_end_matches('.')) {
            match (once(clause, ":"), after(clause, "casts")) {
                (_, Some(spells)) => {
                    for spell in split::all(spells.trim_start_matches(':'), ",") {
                        let (times, name) = leading_number(spell).unwrap_or((1, spell));
                        self.learn(name.trim(), times)?;
                    }
                }
                (Some(_), None) => self.add(Held::parse(clause)?),
                (None, None) => self.traits.add_written(clause)?,
            }
        }
        if let Some(steps) = self.traits.steps().next() {
            return Err(unreadable(
                steps.as_typed(),
                "a trait: give it a name, like `aura (each round): 1d8 fire`",
            ));
        }
        Ok(limits::HELD_POWERS.check(self.held.len()).map(drop)?)
    }

    pub fn add(&mut self, new: Held) {
        match self.held.iter_mut().find(|it| it.name.matches(&new.name)) {
            Some(old) => *old = new,
            None => self.held.push(new),
        }
    }

    /// Adds so many castings a day of a spell.
    pub fn learn(&mut self, spell: &str, times: i64) -> Refusable<()> {
        let name = Name::new(spell)?;
        let known = self.held.iter().find(|it| it.name.matches(&name) && it.spell().is_some());
        let earlier = known.and_then(|it| it.uses).map_or(0, |it| it.count);
        self.add(Held::spell(name.as_typed(), earlier.saturating_add(times))?);
        Ok(())
    }

    /// That the rule set has each condition and spell that is named, so that a slip of the finger is refused now.
    pub fn check(&self, rules: &Rules) -> Refusable<()> {
        for power in &self.held {
            if let Some(spell) = power.spell() {
                ensure!(
                    rules.book.spells.spell(spell.as_typed(), None).is_some(),
                    Refused::NoSuchSpell(spell.clone())
                );
            }
            check_steps(&power.steps, rules)?;
        }
        Ok(())
    }
}

pub fn check_steps(all: &[Step], rules: &Rules) -> Refusable<()> {
    for step in Step::walk(all) {
        match step {
            Step::Inflict(effect) => {
                let known = rules.book.conditions.get(effect.name.as_typed());
                ensure!(
                    known.is_some() || effect.adds.is_some(),
                    Refused::NoSuchCondition(effect.name.clone())
                );
                let mut own = Traits::default();
                own.add_written(effect.adds.as_deref().unwrap_or_default())?;
                let can_be_secret =
                    own.can_be_secret() && known.is_none_or(|(_, it)| it.does.can_be_secret());
                ensure!(can_be_secret || !effect.is_secret, Refused::Obvious(effect.name.clone()));
                own.steps().try_for_each(|text| check_steps(&steps(text.as_typed())?, rules))?;
            }
            Step::TellGm { may: Some(text), .. } => check_steps(&steps(text)?, rules)?,
            _ => {}
        }
    }
    Ok(())
}

/// Notation that reads back the same.
impl fmt::Display for Powers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let traits = Some(self.traits.to_string()).filter(|it| !it.is_empty());
        let clauses: Vec<_> = traits.into_iter().chain(self.held.iter().map(|it| it.text.clone())).collect();
        f.write_str(&clauses.join("; "))
    }
}

/// By the start of its name, or else by any part of it.
pub fn find_power<'a>(powers: impl Iterator<Item = &'a Held>, typed: &str) -> Option<&'a Held> {
    let (powers, key): (Vec<_>, _) = (powers.filter(|it| it.is_chosen()).collect(), fold(typed));
    let holding = || {
        <[_; 1]>::try_from(powers.iter().filter(|it| it.name.key().contains(&key)).collect::<Vec<_>>())
            .ok()
            .map(|[it]| *it)
    };
    by_prefix(powers.iter().map(|it| (it.name.key(), *it)), typed).ok().or_else(holding)
}
