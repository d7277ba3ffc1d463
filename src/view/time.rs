//! Rounds, turns, rests and the end of a fight.

use super::prelude::*;
use super::working::{percent, time_of_day};
use crate::game::combat::fight::Ended;
use crate::game::time::clock::{Danger, Event};
use crate::game::time::mornings::{OwnMornings, Question};
use crate::game::time::rest::{PartyRested, RestQuestion, Sleeper};
use crate::game::time::rounds::{Hour, NewRound, TurnsPassed};
use crate::rules::combat::procedures::{Side, Sides};
use crate::rules::creature::Status;
use crate::rules::cup::Dice;
use crate::rules::span::Span;
use crate::rules::time::rest::{Rested, Waking};

pub fn initiative(sides: Sides) -> String {
    let order = match sides.party.cmp(&sides.foes) {
        std::cmp::Ordering::Greater => "the party acts first",
        std::cmp::Ordering::Less => "the foes act first",
        std::cmp::Ordering::Equal => "both sides act at once",
    };
    format!("Initiative: party [{}], foes [{}]: {order}.", sides.party, sides.foes)
}

impl Tell for NewRound {
    fn tell(&self, pen: &mut Pen) {
        match self.fight {
            Some((round, sides)) => say!(pen, "**Round {round}.** {}", initiative(sides)),
            None => say!(pen, "A round passes."),
        }
        self.out_of_turn.iter().for_each(|(band, is_early)| {
            say!(pen, "{band} acts {} the party.", if *is_early { "no later than" } else { "after" })
        });
        self.surprised.iter().for_each(|side| {
            pen.about(side, |pen, side| {
                say!(
                    pen,
                    "The {} **surprised**, and cannot act this round.",
                    if *side == Side::Party { "party is" } else { "foes are" }
                )
            })
        });
        self.events.tell(pen);
        for (name, tender) in &self.dying {
            say!(
                pen,
                "{name} is dying, and {}.",
                tender
                    .as_ref()
                    .map_or("went untended".to_owned(), |tender| format!("was tended by {tender}"))
            );
        }
        if let Some(deadline) = self.deadline {
            let awaited = when(
                !self.pinged.is_empty(),
                format!(": {}", list(self.pinged.iter().copied().map(mention))),
            );
            say!(pen, "Moves due {}{awaited}", moment(deadline.due_at));
        }
    }
}

impl Tell for Event {
    fn tell(&self, pen: &mut Pen) {
        match self {
            Self::Fate(change) => pen.status_line(change),
            Self::Woke(change)
                if change
                    .numbers
                    .public()
                    .is_some_and(|shift| shift.was == shift.now && shift.now != Status::Dead) =>
            {
                say!(pen, "{}'s knockout ends, but they are still down.", pen.someone(&change.who));
            }
            Self::Woke(change) => pen.status_line(change),
            Self::Ended(who, effect, change) => {
                pen.ending(who, effect);
                pen.status_line(change);
            }
            Self::Delve(event) => event.tell(pen),
            Self::Befell(fates) => fates.tell(pen),
            Self::MorningsOwed(names) => {
                say!(pen, "The morning's hit points are still to roll for {}.", some_of(names))
            }
            Self::Regenerated(change) => pen.about(&change.numbers, |pen, _| {
                say!(pen, "{} regenerates{}", pen.someone(&change.who), pen.effect(change))
            }),
            Self::Dawn(day) => say!(pen, "**Day {}** begins.", day + 1),
            Self::Studied(name, finished) => {
                let roll = finished.d100.map(|face| format!(" d100 [{face}]:")).unwrap_or_default();
                let result = if finished.learnt { "**learnt**" } else { "**failed**" };
                say!(pen, "{name} finishes studying {}:{roll} {result}.", finished.study.spell);
            }
            Self::AmmunitionLost(name) => say!(pen, "What {name} loosed is past finding."),
        }
    }
}

impl Tell for TurnsPassed {
    fn tell(&self, pen: &mut Pen) {
        match self.turns {
            1 => say!(pen, "A turn passes{}: ten minutes.", when(self.resting, " at rest")),
            turns => say!(pen, "{turns} turns pass{}.", when(self.resting, " at rest")),
        }
        self.events.tell(pen);
        if self.turns < self.ordered {
            say!(
                pen,
                "It stops there, with {} of {} turns to go, since that needs the GM.",
                self.ordered - self.turns,
                self.ordered
            );
        }
    }
}

impl Tell for Hour {
    fn tell(&self, pen: &mut Pen) {
        say!(pen, "It is **{}**.", time_of_day(self.day, self.since_dawn));
        let mut running = Vec::new();
        for bearer in &self.bearers {
            for effect in bearer.effects.iter().filter_map(|it| pen.open(it)) {
                let line = pen
                    .name(&bearer.who)
                    .map(|name| format!("{name}: {}{}", effect.name, when(effect.secret, " (secret)")));
                running.extend(effect.rounds_left.zip(line));
            }
        }
        running.sort_by_key(|(left, _)| *left);
        for &(left, ref line) in &running {
            // It ends with the turn that it runs out in.
            let (turns, rounds) = left.split(Span::TURN);
            let left = if turns > 0 && !rounds.is_none() { Span::TURN * (turns + 1) } else { left };
            say!(pen, "{line}, {left} left");
        }
        for (name, study) in &self.studies {
            say!(pen, "{name}: studying {}, {} left", study.spell, count(study.days_left, "day"));
        }
        if running.is_empty() && self.studies.is_empty() {
            say!(pen, "Nothing is running out.");
        }
    }
}

impl Tell for RestQuestion {
    fn tell(&self, pen: &mut Pen) {
        match self {
            Self::Danger(danger) => danger.tell(pen),
            Self::WholeDay(hours, students) => {
                let study =
                    when(!students.is_empty(), format!(", and a day of study for {}", some_of(students)));
                say!(
                    pen,
                    "**Nothing has happened yet.** Even on {} of rest, a whole day passes{study}.",
                    count(*hours, "hour")
                );
                say!(pen, "A halt, `new-day:false`, keeps the day.");
            }
        }
    }
}

impl Tell for Danger {
    fn tell(&self, pen: &mut Pen) {
        say!(pen, "**Nothing has happened yet.** This could kill:");
        for name in self.untended.iter().filter_map(|who| pen.name(who)).collect::<Vec<_>>() {
            say!(pen, "{name} is dying and untended, and will die.");
        }
        for (name, effect) in &self.doomed {
            say!(pen, "{name} is {effect}, and will die of it.");
        }
        for (name, risk) in &self.mornings {
            let dying = when(risk.dying > 0.0, format!(" ({} dying)", percent(risk.dying)));
            let collapse =
                when(risk.collapse > 0.0, format!(", and {} of collapse{dying}", percent(risk.collapse)));
            say!(
                pen,
                "{name}, on {} of rest, has a {} chance of death in the morning{collapse}.",
                count(risk.hours, "hour"),
                percent(risk.death)
            );
        }
        if self.days > 1 && !self.mornings.is_empty() {
            say!(pen, "That is only the first of **{} mornings**, each rolled afresh.", self.days);
        }
    }
}

impl Tell for Question {
    fn tell(&self, pen: &mut Pen) {
        match self {
            Self::Hours(names) => say!(
                pen,
                "How long did {} rest? 3 hours fill one hit die, 6 two and 9 all. 8 or more also heal.",
                some_of(names)
            ),
            Self::Danger(danger) => danger.tell(pen),
        }
    }
}

fn extras(slots: bool, sanity: usize) -> String {
    format!("{}{}", when(slots, ". Spell slots restored"), when(sanity > 0, format!(". Sanity +{sanity}")))
}

impl Tell for Rested {
    fn tell(&self, pen: &mut Pen) {
        let (name, extras) =
            (pen.someone(&self.who), extras(self.slots_restored, self.sanity_regained.into()));
        match (&self.result, &self.healing) {
            (Waking::Healed(change), Some(dice)) => {
                say!(pen, "{name} heals {dice}{}{extras}", pen.effect(change))
            }
            (Waking::Healed(_), None) if extras.is_empty() => {}
            (Waking::Healed(_), None) => say!(pen, "{name} rests{extras}."),
            (Waking::Morning(morning), healing) => {
                let Some(shift) = pen.open(&morning.change.numbers) else { return };
                let healed = healing.as_ref().map(|dice| format!("heals {dice}; ")).unwrap_or_default();
                let wounds = when(
                    morning.wounds > 0,
                    format!(", less {}: **{} hp**", count(morning.wounds, "wound"), shift.to),
                );
                let spared = when(
                    morning.spared,
                    format!(
                        " (the pool is raised to {}: a collapse, not a death)",
                        shift.to + morning.wounds
                    ),
                );
                let status = with(", ", pen.new_status(&morning.change));
                say!(
                    pen,
                    "{name} ({} h): {healed}{}{wounds}{spared}{status}{extras}",
                    self.hours,
                    morning.roll
                );
            }
        }
    }
}

impl Tell for OwnMornings {
    fn tell(&self, pen: &mut Pen) {
        for (rested, is_second) in &self.mornings {
            rested.tell(pen);
            if *is_second {
                say!(pen, "That is their second roll of this game day.");
            }
        }
        self.events.tell(pen);
    }
}

/// Several days in one line.
impl Tell for Sleeper {
    fn tell(&self, pen: &mut Pen) {
        let Some(shift) = pen.open(&self.overall.numbers).filter(|_| self.nights.len() > 1) else {
            return self.nights.tell(pen);
        };
        let healing = || self.nights.iter().filter_map(|night| night.healing.as_ref());
        let dice = healing()
            .next()
            .map(|first| Dice { sides: first.sides, faces: healing().map(Dice::total).collect() });
        let extras = extras(
            self.nights.iter().any(|night| night.slots_restored),
            self.nights.iter().filter(|night| night.sanity_regained).count(),
        );
        let (name, status) = (pen.someone(&self.overall.who), with(", ", pen.new_status(&self.overall)));
        say!(
            pen,
            "{name}{}: {} → {} of {} hp{status}{extras}",
            with(" heals ", dice),
            shift.from,
            shift.to,
            self.max_hp
        );
        if let Some(last) = self.nights.last().filter(|_| shift.to <= 0 && shift.to < shift.from) {
            say!(pen, "On morning {}:", self.nights.len());
            last.tell(pen);
        }
    }
}

impl Tell for PartyRested {
    fn tell(&self, pen: &mut Pen) {
        let each_day = when(self.days > 1, format!(" a day for {} days", self.days));
        let has_dawned = self.events.iter().any(|event| matches!(event, Event::Dawn(_)));
        let day = if self.order.new_day {
            format!("**Day {}** begins.", self.day + 1)
        } else {
            when(!has_dawned, "The day goes on.")
        };
        say!(pen, "The party rests {}{each_day}. {day}", count(self.order.hours, "hour"));
        let (studies, earlier): (Vec<_>, Vec<_>) =
            self.events.iter().partition(|event| matches!(event, Event::Studied(..)));
        earlier.tell(pen);
        self.sleepers.tell(pen);
        if self.too_short_to_heal {
            say!(pen, "Only a full day's rest, of 24 hours, heals.");
        }
        studies.tell(pen);
        pen.about(&self.is_oddly_short, |pen, is_short| {
            if *is_short {
                say!(pen, "A whole day has passed. A halt, `new-day:false`, would have kept it.")
            }
        });
        if self.days < self.order.days {
            say!(pen, "The rest stops early, because someone is dying.");
        }
    }
}

impl Tell for Ended {
    fn tell(&self, pen: &mut Pen) {
        say!(pen, "**The fight ends** after {}.", count(self.rounds, "round"));
        for (heading, names) in [
            ("Slain", &self.slain),
            ("Still here, until `/foe remove`", &self.foes_left),
            ("Dying, until tended for a turn", &self.dying),
            ("Ammunition to recover", &self.archers),
        ] {
            if !names.is_empty() {
                say!(pen, "{heading}: {}", some_of(names));
            }
        }
    }
}
