//! What powers did, and what a foe has.

use crate::game::combat::foe_powers::{Empowered, Kept};
use crate::game::powers::fate::Fate;
use crate::game::powers::pending::Stir;
use crate::game::powers::using::{PowerUsed, Used};
use crate::markdown::escape;
use crate::rules::book::kinds::SaveKind;
use crate::rules::creature::{Posture, Who};
use crate::rules::effects::Effect;
use crate::rules::power::held::{Held, Powers};
use crate::rules::power::reach::Counted;
use crate::rules::power::step::{Step, When};
use crate::rules::save::Saved;
use crate::secret::Secret;
use crate::view::effects::in_full;
use crate::view::prelude::*;

/// Past this length, a foe's powers are named and not spelt out.
const SPELT_OUT: usize = 300;

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    /// Under a line that names the spell. Those who bear the same, and those who are untouched, share a line.
    Spell,
    /// Each save names its kind, and goes on with what came of it.
    Power,
    /// As `Power`, after a hit.
    Rider,
}

impl Pen {
    /// All but the notes for the GM, which [`Self::notes`] gathers.
    pub fn fates<'a>(&mut self, fates: impl IntoIterator<Item = &'a Fate>, style: Style) {
        let (mut bearers, mut spared) = (Vec::<(&Effect, Vec<&Who>)>::new(), Vec::new());
        let mut fates = fates.into_iter().filter(|it| !matches!(it, Fate::ForGm(_))).peekable();
        while let Some(fate) = fates.next() {
            match fate {
                Fate::Saved(kind, saved) => {
                    let joins = |next: &&Fate| match next {
                        Fate::Hurt(hurt, _) => hurt.change.who == saved.who,
                        Fate::Bears(who, effect) => {
                            style != Style::Spell && *who == saved.who && !effect.secret
                        }
                        Fate::Changed(change) => {
                            style != Style::Spell && change.who == saved.who && change.now == Posture::Dead
                        }
                        _ => false,
                    };
                    self.saved(*kind, saved, fates.next_if(joins), style);
                }
                Fate::Bears(who, effect)
                    if style == Style::Spell && !effect.secret && effect.secret_rounds_left.is_none() =>
                {
                    match bearers.iter_mut().find(|(it, _)| it == &&**effect) {
                        Some((_, all)) => all.push(who),
                        None => bearers.push((effect, vec![who])),
                    }
                }
                Fate::Unaffected(who, why) => spared.push((who, why)),
                _ => self.fate(fate),
            }
        }
        for (effect, all) in bearers {
            self.of_each(all, &in_full(effect));
        }
        match style {
            Style::Rider => spared.iter().for_each(|(who, _)| {
                self.name(who).iter().for_each(|name| say!(self, "{name} is immune to what else it does."))
            }),
            _ => self.of_each(spared.iter().map(|(who, _)| *who).collect(), "unaffected"),
        }
        self.reasons(spared);
    }

    /// For the GM alone, since a reason may tell a foe's hit dice.
    pub fn reasons(&mut self, spared: Vec<(&Who, &Secret<Option<String>>)>) {
        let mut reasons = Vec::<(&String, Vec<&Who>)>::new();
        self.remind(&Secret::new(()), |pen, ()| {
            for (who, why) in
                spared.into_iter().filter_map(|(who, why)| Some((who, pen.open(why)?.as_ref()?)))
            {
                match reasons.iter_mut().find(|(known, _)| *known == why) {
                    Some((_, all)) => all.push(who),
                    None => reasons.push((why, vec![who])),
                }
            }
            for (why, all) in &reasons {
                say!(pen, "-# {}: {why}", some_of(all.iter().map(|who| pen.someone(who))));
            }
        });
    }

    fn of_each(&mut self, all: Vec<&Who>, what: &str) {
        let names: Vec<_> = all.into_iter().filter_map(|who| self.name(who)).collect();
        if !names.is_empty() {
            say!(self, "{}: {what}", some_of(names));
        }
    }

    fn saved(&mut self, kind: SaveKind, saved: &Saved, next: Option<&Fate>, style: Style) {
        let Some(name) = self.name(&saved.who) else { return };
        let is_of_a_spell = style == Style::Spell;
        let start = if is_of_a_spell { format!("{name}'s save") } else { format!("{name} saves vs {kind}") };
        let then = match next {
            Some(Fate::Hurt(hurt, _)) => format!(", takes {}", self.injury(hurt)),
            Some(Fate::Bears(_, effect)) => format!(", and is {}", in_full(effect)),
            Some(_) => ", and **dies**.".to_owned(),
            None => when(saved.passed && is_of_a_spell, ", no effect"),
        };
        say!(self, "{start}: {}{then}", self.save(saved));
        match next {
            Some(Fate::Hurt(_, knockout)) => knockout.tell(self),
            Some(Fate::Bears(_, effect)) => self.secret_time(effect),
            _ => {}
        }
    }

    fn fate(&mut self, fate: &Fate) {
        match fate {
            Fate::Heading(who, power) => {
                self.name(who).iter().for_each(|name| say!(self, "{name} · **{power}**"))
            }
            Fate::Counted(counted) => counted.tell(self),
            Fate::Rolled(what, thrown) => {
                self.about(thrown, |pen, it| say!(pen, "-# {what}: {} = {}", it.working, it.total))
            }
            Fate::Touched(style, attack) => self.attack(attack, *style),
            Fate::Hurt(hurt, knockout) => {
                self.name(&hurt.change.who)
                    .iter()
                    .for_each(|name| say!(self, "{name} takes {}", self.injury(hurt)));
                knockout.tell(self);
            }
            Fate::Healed(amount, change) => self.healing(*amount, change),
            Fate::Cured(who, effect) if effect.public().is_some() => self.ending(who, effect),
            Fate::Cured(who, effect) => self.remind(effect, |pen, _| pen.ending(who, effect)),
            Fate::Bears(who, effect) => {
                self.remind(&effect.guarded(), |pen, it| {
                    pen.name(who).iter().for_each(|name| say!(pen, "{name} is {}", in_full(it)))
                });
                self.secret_time(effect);
            }
            Fate::Changed(change) => self.status_line(change),
            Fate::Drained(drained) => drained.tell(self),
            Fate::Affected(who) => self.name(who).iter().for_each(|name| say!(self, "{name} is affected.")),
            Fate::NothingShows(who) => {
                self.name(who).iter().for_each(|name| say!(self, "Nothing shows on {name}."))
            }
            Fate::Unseen(note) => {
                self.remind(note, |pen, (about, words)| say!(pen, "In secret, {about}: {}", escape(words)))
            }
            Fate::Said(words) => say!(self, "{}", escape(words)),
            Fate::Saved(..) | Fate::Unaffected(..) | Fate::ForGm(_) => {}
        }
    }

    pub fn secret_time(&mut self, effect: &Effect) {
        if let Some(left) = &effect.secret_rounds_left {
            self.remind(left, |pen, left| say!(pen, "-# In secret, {} lasts {left}", effect.name));
        }
    }

    /// The notes for the GM, each once, with those about one thing on one line.
    pub fn notes<'a>(&mut self, fates: impl IntoIterator<Item = &'a Fate>) {
        self.remind(&Secret::new(()), |pen, ()| {
            let mut notes = Vec::new();
            for fate in fates {
                let note = if let Fate::ForGm(note) = fate { pen.open(note) } else { None };
                notes.extend(note.filter(|it| !notes.contains(it)));
            }
            for alike in notes.chunk_by(|a, b| a.0 == b.0) {
                let words: Vec<_> = alike.iter().map(|(_, words)| words.as_str()).collect();
                say!(
                    pen,
                    "For you to settle, {}{}",
                    alike[0].0.as_ref().map(|it| format!("{it}: ")).unwrap_or_default(),
                    escape(&words.join("; "))
                );
            }
        });
    }
}

impl Tell for Vec<Fate> {
    fn tell(&self, pen: &mut Pen) {
        pen.fates(self, Style::Power);
        pen.notes(self);
    }
}

impl Tell for Counted {
    fn tell(&self, pen: &mut Pen) {
        let Self { thrown, counts_hit_dice } = self;
        let working = when(thrown.working != thrown.total.to_string(), format!("{} = ", thrown.working));
        say!(
            pen,
            "It takes up to {working}**{}** {}.",
            thrown.total,
            if *counts_hit_dice { "hit dice" } else { "of them" }
        );
    }
}

impl Tell for Used {
    fn tell(&self, pen: &mut Pen) {
        match self {
            Self::Power(used) => used.tell(pen),
            Self::Attack(exchange) => exchange.tell(pen),
            Self::Spell(cast) => cast.tell(pen),
            Self::Item(used) => used.tell(pen),
        }
    }
}

/// The table hears of a power only if it sees something come of it.
impl Tell for PowerUsed {
    fn tell(&self, pen: &mut Pen) {
        let is_seen = self.who.0.public().is_some() && self.fates.iter().any(Fate::is_seen);
        pen.about(&Secret::when(!is_seen, ()), |pen, ()| {
            say!(pen, "{} uses **{}**", pen.someone(&self.who), self.power)
        });
        self.fates.tell(pen);
        self.broken.tell(pen);
        pen.about(&self.uses_left, |pen, left| {
            left.iter().for_each(|left| say!(pen, "-# {} left", count(*left, "use")))
        });
    }
}

impl Tell for Stir {
    fn tell(&self, pen: &mut Pen) {
        match self {
            Self::Came(arrived) => arrived.tell(pen),
            Self::Left(removed) => removed.tell(pen),
            Self::Heard(sighted) => sighted.tell(pen),
            Self::Befell(fates) => fates.tell(pen),
        }
    }
}

fn uses_left(power: &Held) -> String {
    power.uses_left.map(|left| format!(" ({left} left)")).unwrap_or_default()
}

/// On one line, without what has already happened and the notes that only repeat what was printed. It is in markup.
pub fn in_brief(powers: &Powers, has_notes: bool) -> String {
    let mut powers = powers.clone();
    powers.traits.kinds.retain(|kind| kind.key() == "large");
    powers.held.retain(|it| !matches!(it.when, When::OnArrival | When::OnEncounter));
    powers.held.retain(|it| !(has_notes && it.is_a_note() && !it.is_chosen()));
    let is_short = powers.to_string().len() <= SPELT_OUT;
    let each = powers.held.iter().map(|it| {
        let is_plain = it.spell().is_none() && !it.text.contains(['"', '#']) && !it.text.contains("()");
        match &it.steps[..] {
            [Step::TellGm { words, .. }] if is_short && !words.contains('{') => {
                format!("{}: {words}", it.name.as_typed())
            }
            _ if is_short && is_plain => {
                it.text.clone() + &when(it.is_chosen() && it.is_recovering(), uses_left(it))
            }
            _ => format!("{}{}", it.name.as_typed(), when(it.is_chosen(), uses_left(it))),
        }
    });
    let traits = Some(powers.traits.to_string()).filter(|it| !it.is_empty());
    escape(&traits.into_iter().chain(each).collect::<Vec<_>>().join("; "))
}

impl Tell for Empowered {
    fn tell(&self, pen: &mut Pen) {
        let Self(name, powers) = self;
        let traits = Some(powers.traits.to_string()).filter(|it| !it.is_empty());
        say!(pen, "**{name}**{}", if *powers == Powers::default() { " has no powers." } else { ":" });
        traits.iter().for_each(|it| say!(pen, "• {}", escape(it)));
        powers.held.iter().for_each(|it| say!(pen, "• {}{}", escape(&it.text), uses_left(it)));
    }
}

impl Tell for Kept {
    fn tell(&self, pen: &mut Pen) {
        say!(pen, "The campaign's bestiary now has {} with these figures.", self.0);
    }
}
