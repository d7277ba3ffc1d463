//! What an adventure holds, and how it was read.

use crate::game::adventure::library::{Discarded, Kept, MapAttached, Shelf, Shown, Summary};
use crate::game::by_post::prose::literal;
use crate::markdown::{clip, escape};
use crate::view::prelude::*;

const LONGEST_LIST: usize = 600;

/// `1-4, 4a, 7`.
fn in_runs(keys: &[String]) -> String {
    let numbered = |key: &str| {
        let series = key.trim_end_matches(|c: char| c.is_ascii_digit());
        Some((series.to_owned(), key[series.len()..].parse::<i64>().ok()?))
    };
    let follows = |a: &String, b: &String| {
        numbered(a).zip(numbered(b)).is_some_and(|(a, b)| a.0 == b.0 && a.1 == b.1 - 1)
    };
    let mut keys = keys.to_vec();
    if keys.iter().all(|it| it.parse::<i64>().is_ok()) {
        keys.sort_by_key(|it| numbered(it));
    }
    let runs = keys.chunk_by(follows).map(|run| match run {
        [first, _, .., last] => format!("{first} to {last}"),
        _ => run.join(", "),
    });
    escape(&clip(&list(runs), LONGEST_LIST))
}

impl Tell for Summary {
    fn tell(&self, pen: &mut Pen) {
        let levels = when(self.levels > 1, format!(" on {} levels", self.levels));
        say!(
            pen,
            "**{}**: {}{levels}{}",
            escape(&self.name),
            count(self.keys.len(), "room"),
            when(self.visited > 0, format!(", {} visited", self.visited))
        );
        say!(pen, "Keys: {}", in_runs(&self.keys));
        say!(
            pen,
            "Rooms with foes: {}. Treasure: {}. Traps: {}. Text to read aloud: {}.",
            self.foes,
            self.treasure,
            self.traps,
            self.read_aloud
        );
        say!(
            pen,
            "Ways: {}{}.",
            self.ways,
            when(
                self.guessed_ways > 0,
                format!(", {} of them guessed from the text. You can go to any room", self.guessed_ways)
            )
        );
        for (rows, chance, turns) in self.wandering.iter().take(5) {
            let table = if *rows == 0 { "the usual list".to_owned() } else { format!("a table of {rows}") };
            say!(
                pen,
                "Wandering monsters: {table}{}{}.",
                with(", ", chance.map(|it| format!("{it}-in-6"))),
                with(", every ", turns.map(|it| if it == 1 { "turn".to_owned() } else { count(it, "turn") }))
            );
        }
        if !self.unknown.is_empty() {
            say!(
                pen,
                "No figures for: {}. Give them in their room, by a stat line or a like monster.",
                escape(&clip(&list(&self.unknown), LONGEST_LIST))
            );
        }
        if !self.unsettled.is_empty() {
            say!(pen, "Rooms with a trap whose effect is yours to settle: {}.", in_runs(&self.unsettled));
        }
    }
}

impl Tell for Kept {
    fn tell(&self, pen: &mut Pen) {
        self.summary.tell(pen);
        self.doubts.tell(pen);
        say!(
            pen,
            "-# {}`/room show` reads a room, and `/room edit`, `add` and `link` correct one.",
            when(self.replaces, "It replaces the one of that name. ")
        );
    }
}

impl Tell for Shown {
    fn tell(&self, pen: &mut Pen) {
        self.0.tell(pen);
        let shown = clip(&self.1, 6_000);
        literal(&shown).lines().for_each(|line| pen.line(line.to_owned()));
        if shown != self.1 {
            say!(pen, "-# `/adventure download` has the rest.");
        }
    }
}

impl Tell for Shelf {
    fn tell(&self, pen: &mut Pen) {
        for (name, rooms, visited) in &self.0 {
            say!(pen, "**{}**: {}, {visited} visited", escape(name), count(*rooms, "room"));
        }
    }
}

impl Tell for Discarded {
    fn tell(&self, pen: &mut Pen) {
        say!(pen, "{} is removed, with all that happened there. `/undo` brings it back.", escape(&self.0));
    }
}

impl Tell for MapAttached {
    fn tell(&self, pen: &mut Pen) {
        say!(
            pen,
            "The map is kept, for GMs alone. **Module's map** shows it, in each room{}.",
            with(" of level ", self.0)
        );
    }
}
