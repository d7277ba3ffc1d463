//! Effects: what they do, and how long they have left.

use super::prelude::*;
use crate::game::effects::{Began, Lifted};
use crate::game::standing::Standing;
use crate::markdown::escape;
use crate::rules::book::conditions::Traits;
use crate::rules::creature::Who;
use crate::rules::cup::Modifiers;
use crate::rules::effects::Effect;
use crate::secret::Secret;
use crate::text::Text;

/// On one line of a list. A sheet has them all.
pub const EFFECTS_NAMED: usize = 4;

/// `-2 to hit, cannot act`. What it ends in, words for the GM, and how the rules keep track of it are left out.
fn doings(does: &Traits) -> String {
    let seen = |steps: &Option<Text>| steps.clone().filter(|it| !it.as_typed().contains('"'));
    let does = Traits {
        each_round: seen(&does.each_round),
        each_turn: seen(&does.each_turn),
        each_morning: seen(&does.each_morning),
        then: None,
        spares_undead: false,
        unseen: false,
        suspended: false,
        stacks: false,
        while_dead: false,
        can_be_shed: false,
        ..does.clone()
    };
    escape(&does.to_string())
}

/// `**blind** for 2 turns (-4 to hit)`.
pub fn in_full(effect: &Effect) -> String {
    // Which foes it bites would tell what an unrevealed thing is, or what a foe is.
    let doings = doings(&Traits { bane: Default::default(), ..effect.does.clone() });
    let doings = when(!doings.is_empty(), format!(" ({doings})"));
    format!(
        "**{}**{}{}{doings}",
        effect.name,
        when(effect.secret, " (secret)"),
        with(" for ", effect.rounds_left)
    )
}

impl Pen {
    /// The first `most` that this audience knows of, and a count of the rest.
    pub fn effect_names(&self, standing: &Standing, most: usize) -> Vec<String> {
        let known: Vec<_> = standing.effects.iter().filter_map(|it| self.open(it)).collect();
        let names = known.iter().take(most).map(|it| format!("{}{}", it.name, when(it.secret, " (secret)")));
        let rest = if most == 0 {
            count(known.len(), "effect")
        } else {
            format!("{} more", known.len().saturating_sub(most))
        };
        names.chain((known.len() > most).then_some(rest)).collect()
    }

    /// The GM's line on what secret effects did to a roll.
    pub fn veiled(&mut self, to: &str, modifiers: &Secret<Option<Modifiers>>) {
        self.about(modifiers, |pen, veiled| {
            veiled.iter().for_each(|it| say!(pen, "-# In secret:{it} to {to}"))
        });
    }
}

impl Tell for Began {
    fn tell(&self, pen: &mut Pen) {
        let names: Vec<_> = self.bearers.iter().filter_map(|who| pen.name(who)).collect();
        if !names.is_empty() {
            say!(pen, "{}: {}", some_of(names), in_full(&self.effect));
        }
        pen.about(&Secret::when(self.effect.secret, ()), |pen, ()| self.spared.tell(pen));
        self.duration.iter().for_each(|it| say!(pen, "-# Duration: {} = {}", it.working, it.total));
        if self.is_only_a_name {
            say!(pen, "-# That is no known condition, so it changes no roll.");
        }
    }
}

impl Tell for Lifted {
    fn tell(&self, pen: &mut Pen) {
        self.0.iter().for_each(|(who, effect)| pen.ending(who, effect));
    }
}

impl Pen {
    pub fn ending(&mut self, who: &Who, effect: &Secret<Effect>) {
        self.about(effect, |pen, effect| {
            if let Some(name) = pen.name(who) {
                say!(pen, "{name}: **{}**{} ends.", effect.name, when(effect.secret, " (secret)"));
            }
        });
    }
}
