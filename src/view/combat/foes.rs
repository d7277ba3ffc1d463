//! Foes coming and going, and the GM's rolls for them.

use crate::game::combat::bestiary::Unkept;
use crate::game::combat::encounter::{Encounter, Met};
use crate::game::combat::foes::{Arrived, MoraleTested, Removed};
use crate::game::combat::pasted::Corrected;
use crate::game::standing::Standing;
use crate::markdown::escape;
use crate::rules::combat::procedures::{Reaction, Surprise};
use crate::rules::creature::Status;
use crate::text::Name;
use crate::view::party::sheet::foe_figures;
use crate::view::prelude::*;

impl Tell for Arrived {
    fn tell(&self, pen: &mut Pen) {
        let seen: Vec<_> = self.foes.iter().filter_map(|foe| foe.who.0.public()).collect();
        if !seen.is_empty() {
            say!(pen, "{} {}.", some_of(&seen), if seen.len() == 1 { "appears" } else { "appear" });
        }
        self.tell_figures(pen);
    }
}

impl Tell for Removed {
    fn tell(&self, pen: &mut Pen) {
        let names: Vec<_> = self.0.iter().filter_map(|who| pen.name(who)).collect();
        if !names.is_empty() {
            say!(pen, "{} {} gone.", some_of(&names), if names.len() == 1 { "is" } else { "are" });
        }
    }
}

impl Tell for MoraleTested {
    fn tell(&self, pen: &mut Pen) {
        for (who, morale) in &self.0 {
            let Some(name) = who.as_ref().map_or(Some("The foe".to_owned()), |who| pen.name(who)) else {
                continue;
            };
            let roll = pen.open(&morale.roll).map(|roll| {
                if roll.is_certain {
                    format!("{}, so whatever the dice: ", roll.score)
                } else {
                    format!("{} = {} vs {}: ", roll.dice, roll.dice.total(), roll.score)
                }
            });
            let result = if morale.holds { "**fights on**" } else { "**flees or yields**" };
            say!(pen, "{name}, morale: {}{result}", roll.unwrap_or_default());
        }
    }
}

impl Tell for Reaction {
    fn tell(&self, pen: &mut Pen) {
        let modifier = when(self.modifier != 0, format!(" {:+}", self.modifier));
        say!(
            pen,
            "Reaction: {}{modifier} = {}: **{}**",
            self.dice,
            self.dice.total() + self.modifier,
            self.attitude
        );
    }
}

fn dice_of(Surprise { sides, saw_the_light, .. }: &Surprise) -> String {
    format!("party [{}], foes [{}]{}", sides.party, sides.foes, when(*saw_the_light, ", who saw the light"))
}

impl Tell for Surprise {
    fn tell(&self, pen: &mut Pen) {
        let result = match self.caught {
            (true, true) => "both sides are surprised",
            (true, false) => "the party is surprised",
            (false, true) => "the foes are surprised",
            (false, false) => "nobody is surprised",
        };
        say!(pen, "Surprise: {}: **{result}**.", dice_of(self));
    }
}

impl Pen {
    /// For a GM. Three or more who differ only in hit points share a line.
    pub fn foes(&mut self, foes: &[Standing]) {
        let kind = |pen: &Pen, it: &Standing| {
            let vitals = pen.open(&it.vitals).filter(|vitals| {
                vitals.status == Status::Up && vitals.subdual == 0 && it.effects.is_empty() && !it.exposed
            })?;
            Some((vitals.ac, vitals.foe.clone()?))
        };
        let mut known: Vec<_> = foes.iter().filter(|foe| self.open(&foe.vitals).is_some()).collect();
        let band_of = |it: &Standing| {
            self.open(&it.vitals)
                .and_then(|vitals| vitals.foe.as_ref())
                .map(|foe| (foe.hidden, foe.band.clone()))
        };
        let bands: Vec<_> = known.iter().map(|it| band_of(it)).collect();
        known.sort_by_key(|it| bands.iter().position(|band| *band == band_of(it)));
        for band in known
            .chunk_by(|a, b| kind(self, a).is_some() && kind(self, a) == kind(self, b))
            .collect::<Vec<_>>()
        {
            let Some((ac, foe)) = kind(self, band[0]).filter(|_| band.len() > 2) else {
                band.to_vec().tell(self);
                continue;
            };
            let name = foe.band.as_ref().map_or("", Name::as_typed);
            let each = band.iter().filter_map(|it| {
                let (own, vitals) = (self.open(&it.who.0)?, self.open(&it.vitals)?);
                Some(format!("{own}: {}/{} hp", vitals.hp, vitals.max_hp))
            });
            let each: Vec<_> = each.collect();
            say!(
                self,
                "{} ×{}{}: AC {ac}, {}",
                escape(name),
                band.len(),
                when(foe.hidden, " (hidden)"),
                foe_figures(&foe)
            );
            self.about(&band[0].vitals, |pen, _| each.chunks(20).for_each(|some| pen.line(some.join(" · "))));
        }
    }
}

impl Tell for Unkept {
    fn tell(&self, pen: &mut Pen) {
        say!(pen, "{} is struck from the campaign's bestiary.", self.0);
    }
}

impl Tell for Encounter {
    fn tell(&self, pen: &mut Pen) {
        self.rolled.tell(pen);
        say!(
            pen,
            "**Encounter**{}{}.",
            with(": ", self.met.as_ref().map(|(name, count)| format!("{name} ×{count}"))),
            with(", ", self.distance.as_ref().map(|it| format!("{it} away")))
        );
        let result = match self.surprise.caught {
            (true, true) => "both sides, which cancels out",
            (true, false) => "the party",
            (false, true) => "the foes",
            (false, false) => "nobody",
        };
        say!(pen, "Surprised: **{result}** ({})", dice_of(&self.surprise));
        self.reaction.tell(pen);
        self.arrived.tell(pen);
        if self.arrived.is_none() {
            say!(
                pen,
                "The entry names no monster of the bestiary. `/foe add` or `/foe paste` brings its foes."
            );
        }
    }
}

impl Tell for Met {
    fn tell(&self, pen: &mut Pen) {
        match self {
            Self::Dropped(removed) => removed.tell(pen),
            Self::Seen(arrived, round) => {
                arrived.tell(pen);
                round.tell(pen);
            }
        }
    }
}

impl Arrived {
    fn tell_figures(&self, pen: &mut Pen) {
        pen.foes(&self.foes);
        // Rivals of different classes, and casters, each have their own.
        let powers =
            |foe: &Standing| pen.open(&foe.vitals).and_then(|it| Some(it.foe.as_ref()?.powers.clone()));
        let is_new = |(at, foe): &(usize, &Standing)| {
            *at == 0
                || powers(foe).is_some_and(|it| !it.is_empty()) && powers(foe) != powers(&self.foes[at - 1])
        };
        let unlike: Vec<_> = self.foes.iter().enumerate().filter(is_new).take(12).collect();
        unlike.iter().for_each(|(_, foe)| pen.foe_details(foe, unlike.len() > 1));
        pen.about(&self.doubts, |pen, doubts| doubts.iter().for_each(|it| say!(pen, "-# {it}")));
    }
}

impl Tell for Corrected {
    fn tell(&self, pen: &mut Pen) {
        say!(pen, "Corrected:");
        self.0.tell_figures(pen);
    }
}
