//! A room, for the GM and for the players.

use crate::campaign::adventure::state::TrapState;
use crate::game::adventure::contents::ReadAloud;
use crate::game::adventure::rooms::{GmRoom, RoomShown, SeenRoom};
use crate::game::by_post::prose::literal;
use crate::markdown::{clip, escape};
use crate::reading::adventure::model::Trap;
use crate::view::prelude::*;

/// The text above it has the rest.
const LONGEST_ITEM: usize = 160;

fn quoted(pen: &mut Pen, words: &str) {
    literal(words).lines().filter(|it| !it.is_empty()).for_each(|line| say!(pen, "> {line}"));
}

pub fn trap(trap: &Trap, state: TrapState, length: usize) -> String {
    let state = match state {
        TrapState::Hidden => format!("{}-in-6", trap.chance),
        TrapState::Found => format!("found, {}-in-6", trap.chance),
        TrapState::Removed => "removed".to_owned(),
        TrapState::Sprung => "sprung".to_owned(),
    };
    format!("**Trap** ({state}): {}", escape(&clip(&trap.text, length)))
}

impl GmRoom {
    /// All but its words.
    pub fn tell_contents(&self, pen: &mut Pen) {
        if !self.foes.is_empty() {
            say!(
                pen,
                "**Foes**: {}",
                list(self.foes.iter().map(|it| escape(&format!("{} ×{}", it.name, it.count))))
            );
        }
        if !self.left.is_empty() {
            say!(
                pen,
                "**Left here**: {}",
                some_of(self.left.iter().map(|(name, hp, most)| format!("{name} {hp}/{most}")))
            );
        }
        if !self.others.is_empty() {
            say!(pen, "**Here in another scene**: {}", some_of(&self.others));
        }
        for (lot, is_taken) in &self.treasure {
            let state = if *is_taken { " (taken)".to_owned() } else { when(lot.hidden, " (hidden)") };
            say!(pen, "**Treasure**{state}: {}", escape(&clip(&lot.text, LONGEST_ITEM)));
        }
        self.traps.iter().for_each(|(it, state)| pen.line(trap(it, *state, LONGEST_ITEM)));
        if !self.ways.is_empty() {
            say!(pen, "**Ways**: {}", escape(&clip(&self.ways.join("; "), 2 * LONGEST_ITEM)));
        }
    }

    /// Returns whether its words fitted in so many characters.
    pub fn tell_within(&self, pen: &mut Pen, length: usize) -> bool {
        say!(pen, "**{}**", escape(&capitalised(&self.title)));
        let aloud = clip(&self.room.read_aloud, length * 2 / 3);
        let text = clip(&self.room.text, length - aloud.chars().count());
        quoted(pen, &aloud);
        literal(&text).lines().for_each(|line| pen.line(line.to_owned()));
        self.tell_contents(pen);
        aloud == self.room.read_aloud && text == self.room.text
    }
}

impl Tell for GmRoom {
    fn tell(&self, pen: &mut Pen) {
        if !self.tell_within(pen, 6_000) {
            say!(pen, "-# `/adventure download` has all of its text.");
        }
    }
}

impl Tell for RoomShown {
    fn tell(&self, pen: &mut Pen) {
        let SeenRoom { heard, ways } = match self {
            Self::Gm(room) => return room.tell(pen),
            Self::Seen(seen) => seen,
        };
        match heard {
            Some(words) => quoted(pen, words),
            None => say!(pen, "The GM has read nothing out for this room."),
        }
        if !ways.is_empty() {
            say!(pen, "Ways: {}", some_of(ways));
        }
    }
}

impl Tell for ReadAloud {
    fn tell(&self, pen: &mut Pen) {
        // The entry's number goes before the first line, and a quotation must start its own.
        say!(pen, "The GM reads:");
        quoted(pen, &self.0);
    }
}
