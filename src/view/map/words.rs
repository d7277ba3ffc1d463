//! Generating and stocking, showing rooms, and where players would go.

use std::fmt;

use crate::game::map::generate::{Generated, Stocked};
use crate::game::map::proposals::{Heading, Proposed, Taken};
use crate::game::map::routes::WayOn;
use crate::game::map::showing::{Redrawn, Switched};
use crate::game::play::Asked;
use crate::markdown::escape;
use crate::view::prelude::*;

/// What is left of a scene's map message, once the party has left or the map is off.
pub const PUT_AWAY: &str = "The map that stood here has been put away.";

/// `door north (1) to C`.
impl fmt::Display for WayOn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({}){}", self.label, self.number, with(" to ", self.to.as_ref()))
    }
}

impl fmt::Display for Heading {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Through(way) => way.fmt(f),
            Self::BackTo(letter) => write!(f, "back to {letter}"),
        }
    }
}

impl Tell for Proposed {
    fn tell(&self, pen: &mut Pen) {
        let Self(who, heading) = self;
        say!(
            pen,
            "{who} proposes {} **{heading}**.",
            if matches!(heading, Heading::BackTo(_)) { "going" } else { "the" }
        );
    }
}

impl Tell for Taken {
    fn tell(&self, pen: &mut Pen) {
        match self {
            Self::Locked(way) => say!(pen, "The {way} is **locked**."),
            Self::Risked(sprung, went) => {
                sprung.tell(pen);
                went.tell(pen);
            }
            Self::Forced(attempt, settled, went) => {
                say!(pen, "It is **stuck**.");
                vec![attempt as &dyn Tell, settled, went].tell(pen);
            }
            Self::Went(went, short) => {
                went.tell(pen);
                if let (Asked::Done(_), Some(letter)) = (went, short) {
                    say!(pen, "It gets no further than {letter}.");
                }
            }
        }
    }
}

impl Tell for Generated {
    fn tell(&self, pen: &mut Pen) {
        self.0.tell(pen);
        say!(
            pen,
            "-# The seed is {}: with the same level and rooms, it gives this dungeon again. `/map` draws it.",
            escape(&self.1)
        );
    }
}

impl Tell for Stocked {
    fn tell(&self, pen: &mut Pen) {
        let Self { level, foes, treasure, traps } = self;
        say!(
            pen,
            "Stocked for level {level}. Rooms with foes: {foes}. Treasure: {treasure}. Traps: {traps}."
        );
    }
}

impl Tell for Redrawn {
    fn tell(&self, pen: &mut Pen) {
        say!(pen, "The GM {} the map.", if self.0 { "adds a room to" } else { "takes a room off" });
        pen.about(&self.1, |pen, title| say!(pen, "-# It is {}.", escape(title)));
    }
}

impl Tell for Switched {
    fn tell(&self, pen: &mut Pen) {
        let words = if self.0 {
            "**on**, and shows what the party has seen"
        } else {
            "**off**: this table draws its own"
        };
        say!(pen, "The players' map is {words}.");
    }
}
