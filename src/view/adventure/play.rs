//! Moving through an adventure, and what is tried there.

use crate::game::adventure::contents::Opened;
use crate::game::adventure::doors::{Spiked, Told};
use crate::game::adventure::monsters::{GivenFigures, LeftBe};
use crate::game::adventure::moving::{Moved, Went};
use crate::game::adventure::traps::{Faced, Sprung};
use crate::game::adventure::tries::{Discovery, Settled};
use crate::markdown::escape;
use crate::rules::span::Span;
use crate::view::prelude::*;

fn passing(took: Span) -> &'static str {
    match took {
        Span::NONE => "",
        Span::TURN => " A turn passes.",
        _ if took > Span::TURN => " It is a long walk.",
        _ if took > Span::MINUTE => " A few minutes pass.",
        _ => " It takes a moment.",
    }
}

impl Tell for Went {
    fn tell(&self, pen: &mut Pen) {
        let Moved { began, took, events, title } = match self {
            Self::Out(ended) => return ended.tell(pen),
            Self::On(moved) => moved,
        };
        match began {
            Some(began) => began.tell(pen),
            None => say!(pen, "The party moves on.{}", passing(*took)),
        }
        pen.about(title, |pen, title| say!(pen, "-# Now in {}.", escape(title)));
        events.tell(pen);
    }
}

fn in_words(discoveries: &[Discovery]) -> String {
    let mut each: Vec<_> = discoveries
        .iter()
        .map(|it| match it {
            Discovery::Way(way) => format!("a **secret {way}**"),
            Discovery::Treasure => "**something hidden**".to_owned(),
            Discovery::Trap(way) => format!("a **trap**{}", with(" on the ", way.as_ref())),
            Discovery::Noise(way) => format!("**a noise** beyond the {way}"),
        })
        .collect();
    each.dedup();
    if each.is_empty() { "nothing".to_owned() } else { list(each) }
}

impl Tell for Settled {
    fn tell(&self, pen: &mut Pen) {
        match self {
            Self::Found(who, finds) => say!(pen, "{who} notices {}.", in_words(finds)),
            Self::Again(who) => say!(pen, "{who} has had their one try at that, so this one does not count."),
            Self::Unlocked(way) => say!(pen, "The {way} is **unlocked**."),
            Self::Forced(way) => say!(pen, "The {way} **gives**."),
            Self::Holds(way) => say!(pen, "The {way} holds."),
            Self::Locked(way) => say!(pen, "The {way} is **locked**, and no force opens it."),
            Self::Sprung(sprung) => sprung.tell(pen),
            Self::Disarmed => say!(pen, "The trap is **removed**."),
        }
    }
}

impl Tell for Told {
    fn tell(&self, pen: &mut Pen) {
        let noticed = self.discoveries.as_ref().map(|it| format!("The party notices {}.", in_words(it)));
        let words = noticed.unwrap_or_default() + passing(self.took);
        pen.line(if words.is_empty() { "No time passes just now." } else { words.trim() }.to_owned());
        self.events.tell(pen);
    }
}

impl Tell for Sprung {
    fn tell(&self, pen: &mut Pen) {
        if !self.caught.is_empty() {
            say!(pen, "**A trap springs** on {}.", some_of(&self.caught));
            pen.remind(&self.words, |pen, (words, is_unsettled)| {
                say!(pen, "{} {}", if *is_unsettled { "Yours to settle:" } else { "-#" }, escape(words))
            });
        }
        pen.about(&self.rolls, |pen, rolls| {
            let faces = list(rolls.iter().map(|(who, face)| format!("{who} [{face}]")));
            match (rolls.is_empty(), self.caught.is_empty()) {
                (true, _) => {}
                (_, true) => say!(pen, "The trap does not spring: {faces}"),
                (_, false) => say!(pen, "-# Its chance: {faces}"),
            }
        });
        self.fates.tell(pen);
        if let Some(players) = &self.waiting_on {
            say!(
                pen,
                "Each rolls their own save{}.",
                when(
                    !players.is_empty(),
                    format!(": waiting on {}", list(players.iter().copied().map(mention)))
                )
            );
        }
    }
}

impl Tell for Faced {
    fn tell(&self, pen: &mut Pen) {
        say!(pen, "{} faces the trap.", self.0);
        self.1.tell(pen);
    }
}

impl Tell for Spiked {
    fn tell(&self, pen: &mut Pen) {
        say!(pen, "{} spikes the {} shut.", self.0, self.1);
    }
}

impl Tell for GivenFigures {
    fn tell(&self, pen: &mut Pen) {
        say!(pen, "{} is now in the campaign's bestiary, for every room that has one.", self.0);
    }
}

impl Tell for Opened {
    fn tell(&self, pen: &mut Pen) {
        self.0.tell(pen);
        self.1.tell(pen);
    }
}

impl Tell for LeftBe {
    fn tell(&self, pen: &mut Pen) {
        say!(pen, "They stay in the room, unmet. **Foes** brings them out again.");
    }
}
