//! Casting, sanity and spellbooks.

use super::prelude::*;
use super::working::verdict;
use crate::game::health::saves::HorrorMet;
use crate::game::magic::book::BookChange;
use crate::game::magic::casting::{Cast, Castings};
use crate::game::magic::outcome::Outcome;
use crate::game::powers::fate::Fate;
use crate::rules::book::kinds::SaveEffect;
use crate::rules::magic::casting::{Casting, Peril};
use crate::rules::magic::sanity::Shaken;
use crate::rules::magic::spellbook::StudyKind;
use crate::rules::magic::study::FAILURE_PERCENT;
use crate::secret::Secret;
use crate::view::powers::Style;

impl Pen {
    fn sanity_loss(&self, shaken: &Shaken) -> String {
        let insane = when(
            shaken.to == 0,
            format!(" {} is **insane**, and passes to the GM.", self.someone(&shaken.who)),
        );
        format!("Sanity {}: {} → {}.{insane}", shaken.dice, shaken.from, shaken.to)
    }
}

impl Tell for Shaken {
    fn tell(&self, pen: &mut Pen) {
        say!(pen, "{}", pen.sanity_loss(self));
    }
}

impl Tell for HorrorMet {
    fn tell(&self, pen: &mut Pen) {
        if let Some(reason) = &self.reason {
            say!(pen, "Horror: {reason}");
        }
        for (name, roll, shaken) in &self.witnesses {
            say!(pen, "{name} saves vs horror: {roll}: {}", verdict(roll.passed()));
            shaken.tell(pen);
        }
    }
}

impl Tell for Cast {
    fn tell(&self, pen: &mut Pen) {
        let spell = self.spell.as_ref().map_or("a spell".to_owned(), ToString::to_string);
        let level = self.level.map(|level| format!(" (level {level})")).unwrap_or_default();
        // Of a hidden foe's spell, or a secret one, the table sees only what it does to those in sight.
        let is_seen = self.caster.0.public().is_some() && self.is_secret.public().is_some();
        let casting = Secret::when(!is_seen, ());
        pen.about(&casting, |pen, ()| {
            say!(
                pen,
                "{} casts {spell}{level}{}",
                pen.someone(&self.caster),
                when(self.is_secret.public().is_none(), ", in secret")
            );
            self.peril.iter().for_each(|peril| self.tell_peril(peril, pen));
            if let Some(outcome) = &self.outcome {
                pen.about(&outcome.by_level, |pen, ()| self.tell_numbers(outcome, pen));
            }
        });
        let death = self.peril.as_ref().and_then(|it| it.death.as_ref());
        death
            .into_iter()
            .filter(|_| !is_seen && pen.open(&casting).is_none())
            .collect::<Vec<_>>()
            .into_iter()
            .for_each(|it| pen.status_line(it));
        let fates = self.outcome.as_ref().map_or(&[][..], |outcome| &outcome.fates);
        let is_felt = |at: usize| match (&fates[at], fates.get(at + 1)) {
            (Fate::Saved(_, saved), next) => {
                matches!(next, Some(Fate::Hurt(..))) || !saved.passed && next.is_some_and(Fate::is_felt)
            }
            (fate, _) => fate.is_felt(),
        };
        let (felt, unfelt): (Vec<_>, Vec<_>) = (0..fates.len()).partition(|at| is_seen || is_felt(*at));
        pen.fates(felt.into_iter().map(|at| &fates[at]), Style::Spell);
        pen.about(&casting, |pen, ()| pen.fates(unfelt.into_iter().map(|at| &fates[at]), Style::Spell));
        pen.notes(fates);
        self.broken.tell(pen);
        pen.about(&self.castings_left, |pen, left| match left {
            Some(Castings::Left(left)) => say!(pen, "-# {} of it left today", count(*left, "casting")),
            Some(Castings::None) => say!(pen, "That is beyond the spells that it has left today."),
            None => {}
        });
        let slots = self.slots.as_ref().map(|slots| match slots.allowed - slots.cast {
            ..0 => format!("That is beyond today's slots ({} of {}).", slots.cast, slots.allowed),
            left => format!("Slots of that level left: {left} of {}.", slots.allowed),
        });
        let book = self.beyond_the_book.then(|| "It is not in their book.".to_owned());
        let book = book.or(self.book_level.map(|level| format!("Their book has it at level {level}.")));
        let unprepared = self.is_unprepared.then(|| "They have none prepared.".to_owned());
        let exposed =
            (self.exposed && pen.open(&casting).is_some()).then(|| "AC 2 worse this round.".to_owned());
        let notes: Vec<_> = [slots, book, unprepared, exposed].into_iter().flatten().collect();
        if !notes.is_empty() {
            say!(pen, "{}", notes.join(" "));
        }
        pen.second_act(self.is_second_act);
    }
}

impl Cast {
    fn tell_numbers(&self, outcome: &Outcome, pen: &mut Pen) {
        let rule = &self.rule;
        let only_cures = matches!(outcome.fates[..], [Fate::Cured(..)]);
        outcome.counted.tell(pen);
        if let [_, _, ..] = &outcome.amounts[..] {
            say!(
                pen,
                "{}: {}",
                count(outcome.amounts.len(), "missile"),
                list(outcome.amounts.iter().map(|it| &it.thrown.working))
            );
        }
        for amount in outcome.amounts.iter().filter(|_| outcome.amounts.len() == 1 && !only_cures) {
            pen.amount(
                if rule.damage.is_some() {
                    "Damage"
                } else if rule.heal.is_some() {
                    "Healing"
                } else {
                    "It rolls"
                },
                amount,
            );
            if !amount.has_dice && rule.damage.is_some() && outcome.fates.is_empty() {
                say!(pen, "It deals **{}**.", amount.thrown.total);
            }
        }

        let is_borne = outcome.fates.iter().any(|fate| matches!(fate, Fate::Bears(..)));
        let lasts = match &outcome.duration {
            Some((span, Some(thrown))) => Some(format!("lasts {}: {span}", thrown.working)),
            Some((span, None)) => {
                (!is_borne && (outcome.fates.is_empty() || !rule.raises)).then(|| format!("lasts {span}"))
            }
            None => rule.lasts.as_ref().map(|words| format!("lasts: {words}")),
        };
        let is_settled =
            !outcome.fates.is_empty() && (is_borne || rule.damage.is_some() || rule.heal.is_some());
        let range = rule.range.as_ref().filter(|_| !is_settled).map(|range| format!("range {range}"));
        let save = (outcome.fates.is_empty() && rule.range.is_some() && rule.save != SaveEffect::None)
            .then(|| format!("save: {}", rule.save));
        let facts = list([range, lasts, save].into_iter().flatten());
        if !facts.is_empty() {
            say!(pen, "{}.", capitalised(&facts));
        }
        rule.note.iter().for_each(|note| say!(pen, "-# {note}."));
    }

    fn tell_peril(&self, peril: &Peril, pen: &mut Pen) {
        let result = match peril.casting {
            Casting::Backlash => "a natural 1, **failed**",
            Casting::Flawless => "a natural 20, **passed**",
            Casting::Failed | Casting::Passed => verdict(peril.casting == Casting::Passed),
        };
        say!(
            pen,
            "{}: {result}",
            pen.open(&peril.roll).map_or("The casting".to_owned(), |roll| format!(
                "{roll}{}",
                when(self.level.is_none(), ", taken as level 1")
            ))
        );
        if let Some(save) = &peril.death_save {
            say!(pen, "Save vs death: {}", pen.save(save));
        }
        peril.death.iter().for_each(|death| pen.status_line(death));
        let effect = match peril.casting {
            _ if self.outcome.is_none() => "The spell fizzles.",
            Casting::Flawless if self.rule.save != SaveEffect::None => {
                "The spell works, and its targets get no save."
            }
            Casting::Passed if self.rule.save != SaveEffect::None => {
                "The spell works, and its targets save at -1."
            }
            _ => "The spell works.",
        };
        say!(
            pen,
            "{}{effect}",
            peril
                .shaken
                .as_ref()
                .and_then(Secret::public)
                .map(|shaken| pen.sanity_loss(shaken) + " ")
                .unwrap_or_default()
        );
    }
}

impl Tell for BookChange {
    fn tell(&self, pen: &mut Pen) {
        match self {
            Self::Added(who, spell) => {
                say!(pen, "{who}'s book gains {} (level {}).", spell.name, spell.level)
            }
            Self::Dropped(who, spell) => say!(pen, "{who} gives up {spell}."),
            Self::Prepared(who, spells) if spells.is_empty() => {
                say!(pen, "{who} keeps no list of spells for the day.")
            }
            Self::Prepared(who, spells) => say!(pen, "{who} prepares {}.", some_of(spells)),
            Self::Began { who, study, cost, left } => {
                let doing = if study.kind == StudyKind::Copy { "copying" } else { "researching" };
                let risk =
                    (study.kind == StudyKind::New).then(|| format!("{FAILURE_PERCENT}% chance of failure"));
                say!(pen, "{who} starts {doing} {} (level {}).", study.spell, study.level);
                say!(
                    pen,
                    "{}{}. Paid {} gp, leaving {left}.",
                    count(study.days_left, "day"),
                    with(", with a ", risk),
                    grouped(*cost)
                );
            }
        }
    }
}
