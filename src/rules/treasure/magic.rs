//! What an item does, and what is left of it.

use serde::{Deserialize, Serialize};

use crate::dice::{Formula, NoScope};
use crate::limits;
use crate::refusal::Refusable;
use crate::rules::book::conditions::{Traits, is_usual};
use crate::rules::book::items::{Form, ItemRule};
use crate::rules::book::rules::Rules;
use crate::rules::cup::Hand;
use crate::rules::power::held::{Held, Powers};
use crate::rules::power::split::{once, unreadable};
use crate::rules::power::step::{Step, When};
use crate::rules::power::step_notation::steps;
use crate::text::Name;

/// The name of a power that was written as bare steps.
const UNNAMED: &str = "use";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Magic {
    pub form: Form,
    /// Its bearer's, while it is in use.
    #[serde(skip_serializing_if = "is_usual")]
    pub traits: Traits,
    /// A weapon's, for its own blows alone.
    #[serde(skip_serializing_if = "is_usual")]
    pub blow: Traits,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub powers: Vec<Held>,
    /// Dice until its first use, and then what is left.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub charges: Option<Formula>,
    /// Random spells that have yet to be rolled.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub spells: Option<Formula>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub users: Vec<Name>,
    #[serde(skip_serializing_if = "is_usual")]
    pub is_cursed: bool,
    /// A GM made it, or some of it has been spent, so it is not like others of its name.
    #[serde(skip_serializing_if = "is_usual")]
    pub is_unique: bool,
}

/// Traits and named powers, or else the bare steps of one power.
fn powers_in(text: &str, form: Form) -> Refusable<Powers> {
    // What is only ever used up has no traits, so `invisible` is a step there.
    let is_used_up = matches!(form, Form::Potion | Form::Scroll | Form::Flask);
    let is_bare = once(text, ":").is_none() && !text.trim().is_empty() && !text.trim().starts_with("casts");
    let written = Powers::parse(text);
    if !is_bare || written.is_ok() && !is_used_up {
        return written;
    }
    let text = text.replace(['“', '”'], "\"");
    let is_harmful =
        |it: &&Step| matches!(it, Step::Damage { .. } | Step::Save { .. } | Step::Slay | Step::Drain { .. });
    let is_aimed =
        !matches!(form, Form::Potion | Form::Scroll) && Step::walk(&steps(&text)?).iter().any(is_harmful);
    let aim = if is_aimed { "" } else { " (self or other)" };
    Powers::parse(&format!("{UNNAMED}{aim}: {text}"))
}

impl Magic {
    /// `bonus` is the item's own enchantment, which a weapon's bonus against some kind of foe takes the place of.
    pub fn of(rule: &ItemRule, bonus: i64) -> Refusable<Self> {
        let Powers { mut traits, mut held } = powers_in(&rule.does, rule.form)?;
        if rule.form == Form::Scroll {
            held = held.into_iter().map(Held::spent_for_good).collect::<Refusable<_>>()?;
        }
        let mut blow = Traits::default();
        if matches!(rule.form, Form::Arms | Form::Wand) {
            use std::mem::take;
            (blow.attack, blow.damage, blow.extra_damage) =
                (take(&mut traits.attack), take(&mut traits.damage), take(&mut traits.extra_damage));
            (blow.against, blow.bane, blow.deals) =
                (take(&mut traits.against), take(&mut traits.bane), take(&mut traits.deals));
            blow.bane.values_mut().for_each(|it| it.0 = limits::MODIFIER.clamp(it.0 - bonus));
            if bonus == 0 && rule.bonus.0 > 0 {
                (blow.attack.0, blow.damage.0, blow.enchanted) = (rule.bonus.0, rule.bonus.0, true);
            }
        }
        let magic = Self {
            form: rule.form,
            traits,
            blow,
            powers: held,
            charges: rule.charges.clone(),
            spells: rule.spells.clone(),
            users: rule.users.clone(),
            is_cursed: rule.cursed,
            is_unique: false,
        };
        magic.check().map(|()| magic)
    }

    pub fn check(&self) -> Refusable<()> {
        self.charges.iter().try_for_each(|it| limits::CHARGES.check(it.range().1).map(drop))?;
        self.spells.iter().try_for_each(|it| limits::SCROLL_SPELLS.check(it.range().1).map(drop))?;
        let is_an_items = |it: &&Held| {
            matches!(it.when, When::Used | When::OnHit { hits: 1, .. } | When::Struck | When::OnArrival)
        };
        if let Some(other) = self.powers.iter().find(|it| !is_an_items(it)) {
            return Err(unreadable(
                &other.text,
                "a power that an item can have: one that is used, `on hit`, `when struck`, or `on arrival` for when it is put on",
            ));
        }
        Ok(limits::HELD_POWERS.check(self.powers.len()).map(drop)?)
    }

    /// That the rule set has each condition and spell that it names.
    pub fn check_names(&self, rules: &Rules) -> Refusable<()> {
        Powers { held: self.powers.clone(), ..Powers::default() }.check(rules)
    }

    /// Whether it does anything merely by being in use.
    pub fn works_by_itself(&self) -> bool {
        self.traits != Traits::default() || self.powers.iter().any(|it| !it.is_chosen())
    }

    /// Whether using it leaves it different from a new one.
    pub fn wears_out(&self) -> bool {
        self.charges.is_some() || self.powers.iter().any(|it| it.uses.is_some())
    }

    /// `None` if it has none, or they have yet to be rolled.
    pub fn charges_left(&self) -> Option<i64> {
        self.charges.as_ref().filter(|it| !it.has_dice()).map(|it| it.range().0)
    }

    pub fn set_charges(&mut self, left: i64) -> Refusable<()> {
        self.charges = Some(Formula::parse(&limits::CHARGES.check(left)?.to_string(), &NoScope)?);
        self.is_unique = true;
        Ok(())
    }

    pub fn chosen_powers(&self) -> impl Iterator<Item = &Held> {
        self.powers.iter().filter(|it| it.is_chosen())
    }

    pub fn is_ready(&self, power: &Held) -> bool {
        let has_a_use = self.powers.iter().any(|it| it.name.matches(power.counter()) && it.is_ready());
        has_a_use && (power.is_free || self.charges_left() != Some(0))
    }

    /// Rolls its charges and its spells, if they have yet to be.
    pub fn roll_contents(&mut self, rules: &Rules, hand: &mut Hand) -> Refusable<()> {
        if let Some(dice) = self.charges.clone().filter(Formula::has_dice) {
            self.set_charges(dice.roll(hand)?.total.max(0))?;
        }
        let (Some(count), figures) = (self.spells.take(), &rules.book.item_rules) else { return Ok(()) };
        self.is_unique = true;
        let list = &figures.scroll_lists[hand.die(figures.scroll_lists.len() as i64) as usize - 1];
        let listed: Vec<_> =
            rules.book.spells.on_list(Some(list)).filter(|(_, it)| it.reverse_of.is_none()).collect();
        let mut written = Powers::default();
        for _ in 0..count.roll(hand)?.total {
            let face = hand.die(100);
            let wanted = figures.scroll_levels.iter().take_while(|top| top.0 < face).count() as i64 + 1;
            let level = listed.iter().map(|(_, it)| it.level.0).filter(|it| *it <= wanted).max();
            let spells: Vec<_> = listed.iter().filter(|(_, it)| Some(it.level.0) == level).collect();
            if !spells.is_empty() {
                written.learn(spells[hand.die(spells.len() as i64) as usize - 1].0.as_typed(), 1)?;
            }
        }
        let spells = written.held.into_iter().map(Held::spent_for_good).collect::<Refusable<Vec<_>>>()?;
        self.powers.splice(0..0, spells);
        Ok(())
    }
}
