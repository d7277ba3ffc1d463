//! A party that is split.

use crate::game::party::scenes::{Glimpse, JoinWarning, Joined, Split};
use crate::view::prelude::*;
use crate::view::working::time_of_day;

const ADD_THE_BOT: &str = "-# Hireling can post trackers and reminders in a private thread only as a member. If it is not one, mention @Hireling here once.";

impl Tell for Split {
    fn tell(&self, pen: &mut Pen) {
        if self.names.is_empty() {
            return pen.about(&self.excused, |pen, _| {
                say!(pen, "They are in a scene of their own here, still hidden.");
                if self.is_private {
                    say!(pen, "{ADD_THE_BOT}");
                }
            });
        }
        let verb = if self.names.len() == 1 { "is" } else { "are" };
        say!(
            pen,
            "**{}** {verb} in a scene of their own here, with its own clock, until `/scene join`.",
            some_of(&self.names)
        );
        if self.is_private {
            say!(pen, "What happens in it stays in this thread until then.");
            say!(pen, "{ADD_THE_BOT}");
        }
        pen.about(&self.skipped, |pen, skipped| {
 if !skipped.is_none() { say!(pen, "The clock here is {skipped} from the one they left. Their effects keep the time they had."); }
});
        pen.about(&self.excused, |pen, excused| {
            if !excused.is_empty() {
                say!(
                    pen,
                    "{} no longer owes the roll that was asked for in the scene they left.",
                    some_of(excused)
                );
            }
        });
    }
}

impl Tell for JoinWarning {
    fn tell(&self, pen: &mut Pen) {
        self.danger.tell(pen);
        if !self.foes.is_empty() {
            say!(
                pen,
                "{}Only the private scene has met {}, whom joining would name to everyone.",
                when(self.danger.is_none(), "**Nothing has happened yet.** "),
                some_of(&self.foes)
            );
        }
    }
}

impl Tell for Joined {
    fn tell(&self, pen: &mut Pen) {
        let names = if self.names.is_empty() { "The empty scene".to_owned() } else { some_of(&self.names) };
        say!(pen, "**Back with the party:** {names}. It is {}.", time_of_day(self.now.0, self.now.1));
        if !self.waited.is_none() {
            say!(
                pen,
                "Time passes for {}: {}.",
                if self.main_waited { "those who stayed" } else { "them" },
                self.waited
            );
        }
        self.events.tell(pen);
        let foes: Vec<_> = self.foes.iter().filter_map(|who| pen.name(who)).collect();
        if !foes.is_empty() {
            say!(pen, "With them: {}", some_of(foes));
        }
        if self.fight_goes_on {
            say!(pen, "Their fight goes on in the main scene.");
        }
    }
}

impl Tell for Glimpse {
    fn tell(&self, pen: &mut Pen) {
        let place = match self.apart {
            None => "**The main scene**".to_owned(),
            Some(_) if !self.is_seated => "**In no channel** (`/scene split` in one seats it)".to_owned(),
            Some(place) => format!("<#{}>", place.channel),
        };
        let ((day, since_dawn, round), private) =
            (self.state, when(self.apart.is_some_and(|it| it.is_private_thread), ", private"));
        let names = if self.names.is_empty() { "nobody".to_owned() } else { some_of(&self.names) };
        say!(
            pen,
            "{place}{private}, {}{}: {names}",
            time_of_day(day, since_dawn),
            with(", fighting round ", round)
        );
    }
}
