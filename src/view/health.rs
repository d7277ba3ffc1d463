//! Wounds, healing, saves and the dying.

use super::prelude::*;
use super::working::verdict;
use crate::game::health::saves::{Checked, SavesMade};
use crate::game::health::wounds::{Amount, Dealt, Exerted, LastWords, Tending};
use crate::game::party::edit::Edited;
use crate::game::prompts::Abandoned;
use crate::rules::creature::{Posture, Status};
use crate::rules::health::booze::Drank;
use crate::rules::health::knockout::{Hurt, Knockout};
use crate::rules::health::wounds::Change;
use crate::rules::save::Saved;
use crate::view::powers::Style;

fn meaning(status: Status) -> &'static str {
    match status {
        Status::Up => "**up** again",
        Status::Reeling => "**reeling** (anything strenuous drops them)",
        Status::Incapacitated => "**incapacitated**, but conscious",
        Status::Unconscious => "**unconscious**",
        Status::Stable => "**stable**, and unconscious",
        Status::Dying => "**dying**, unless tended",
        Status::Dead => "**dead**",
    }
}

impl Pen {
    /// The new status, if this audience can see that it changed.
    pub fn new_status(&self, change: &Change) -> Option<&'static str> {
        let seen = (change.now != change.was).then_some(match change.now {
            Posture::Standing => "**up** again",
            Posture::Down => "**down**",
            Posture::Dead => "**dead**",
        });
        self.refine(seen, &change.numbers, |shift| (shift.was != shift.now).then(|| meaning(shift.now)))
    }

    /// What follows a name or an amount: `: 4 → 0 hp, reeling`, or as much as this audience may know.
    pub fn effect(&self, change: &Change) -> String {
        let shift = self.open(&change.numbers).filter(|shift| shift.from != shift.to);
        let numbers = shift.map(|shift| format!("{} → {} hp", shift.from, shift.to));
        let still_down = shift
            .filter(|shift| shift.now.posture() == Posture::Down)
            .map(|shift| format!("still {}", shift.now));
        let parts: Vec<_> =
            numbers.into_iter().chain(self.new_status(change).map(str::to_owned).or(still_down)).collect();
        when(!parts.is_empty(), format!(": {}", parts.join(", ")))
    }

    pub fn injury(&self, hurt: &Hurt) -> String {
        let Some(subdual) = &hurt.subdual else {
            return format!(
                "**{}**{}{}",
                hurt.amount,
                self.effect(&hurt.change),
                with(", no longer ", hurt.roused.as_ref())
            );
        };
        format!(
            "**{}** subdual{}",
            hurt.amount,
            with(": ", self.open(subdual).map(|(total, limit)| format!("{total} of {limit} so far")))
        )
    }

    /// `d20 [4] vs 12: failed`, or only the last word.
    pub fn save(&self, saved: &Saved) -> String {
        format!(
            "{}{}",
            self.open(&saved.roll)
                .map(|roll| format!(
                    "{roll}{}: ",
                    self.refine(String::new(), &roll.save.modifiers.veiled(), |it| with(
                        ", in secret",
                        it.as_ref()
                    ))
                ))
                .unwrap_or_default(),
            verdict(saved.passed)
        )
    }

    pub fn status_line(&mut self, change: &Change) {
        if let Some((name, status)) = self.name(&change.who).zip(self.new_status(change)) {
            say!(self, "{name} is {status}.");
        }
    }

    pub fn second_act(&mut self, is_second: bool) {
        if is_second {
            say!(self, "They had already acted this round.");
        }
    }

    pub fn exertion(&mut self, change: &Change) {
        if let Some(name) = self.name(&change.who) {
            say!(self, "The effort drops {name}{}", self.effect(change));
        }
    }
}

impl Tell for Knockout {
    fn tell(&self, pen: &mut Pen) {
        if let Some((name, save)) = pen.name(&self.change.who).zip(pen.open(&self.save)) {
            say!(
                pen,
                "{name} saves vs knockout: {}{}",
                pen.save(save),
                when(!save.passed, ", **knocked out** for a turn")
            );
        }
    }
}

impl Pen {
    /// A plain number needs no line of its own.
    pub fn amount(&mut self, what: &str, amount: &Amount) {
        let label = amount.label.as_ref().map(|label| format!(" ({label})")).unwrap_or_default();
        if amount.has_dice {
            say!(self, "{what}{label}: {} = **{}**", amount.thrown.working, amount.thrown.total);
        } else if !label.is_empty() {
            say!(self, "{what}{label}");
        }
    }
}

impl Tell for Dealt {
    fn tell(&self, pen: &mut Pen) {
        pen.amount(self.what, &self.amount);
        pen.fates(&self.fates, Style::Spell);
        pen.notes(&self.fates);
    }
}

impl Pen {
    pub fn healing(&mut self, amount: i64, change: &Change) {
        let Some(name) = self.name(&change.who) else { return };
        let is_wasted = self.open(&change.numbers).is_some_and(|shift| shift.from == shift.to);
        say!(
            self,
            "{name} heals **{}**{}{}",
            amount.max(0),
            self.effect(change),
            when(is_wasted, ": no change")
        );
    }
}

impl Tell for Drank {
    fn tell(&self, pen: &mut Pen) {
        say!(
            pen,
            "{} drinks, and heals {}{}",
            pen.someone(&self.change.who),
            self.dice,
            pen.effect(&self.change)
        );
    }
}

impl Tell for Tending {
    fn tell(&self, pen: &mut Pen) {
        let (tender, patient) = (&self.tender, pen.someone(&self.patient));
        if self.stopped {
            return say!(pen, "{tender} stops tending {patient}.");
        }
        say!(pen, "{tender} tends {patient}. A full turn of it stabilises them.");
        if self.too_late_this_round {
            say!(pen, "{tender} has already acted, so this round does not count as tended.");
        }
    }
}

impl Tell for Abandoned {
    fn tell(&self, pen: &mut Pen) {
        self.0.iter().for_each(|name| say!(pen, "Nobody is tending {name} now."));
    }
}

impl Tell for LastWords {
    fn tell(&self, pen: &mut Pen) {
        say!(pen, "{}'s last words: “{}”", self.0, self.1);
    }
}

impl Tell for Exerted {
    fn tell(&self, _: &mut Pen) {}
}

impl Tell for SavesMade {
    fn tell(&self, pen: &mut Pen) {
        for saved in &self.1 {
            let Some(name) = pen.name(&saved.who) else { continue };
            say!(pen, "{name} saves vs {}: {}", self.0, pen.save(saved));
        }
    }
}

impl Tell for Checked {
    fn tell(&self, pen: &mut Pen) {
        say!(pen, "{} makes a check: {}", self.0, self.1);
    }
}

impl Tell for Edited {
    fn tell(&self, pen: &mut Pen) {
        let Some(name) = pen.name(&self.change.who) else { return };
        let status = pen.new_status(&self.change).filter(|_| self.stat != "status");
        match pen.open(&self.value) {
            Some(value) if self.stat == "name" => say!(pen, "{} is now called {value}.", self.name),
            Some(value) => say!(pen, "{name}'s `{}` is set: {value}{}", self.stat, with(", ", status)),
            None => pen.status_line(&self.change),
        }
    }
}
