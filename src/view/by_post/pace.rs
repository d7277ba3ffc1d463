//! Waiting, reminders, absences and orders.

use std::fmt;

use crate::campaign::by_post::{CalledFor, Wanted};
use crate::game::by_post::answers::Typed;
use crate::game::by_post::attendance::{Absence, Done, Ordered};
use crate::game::by_post::awaited::Awaited;
use crate::game::by_post::deadlines::{Extended, Nudged, Paused, Resumed};
use crate::game::by_post::pace::{Wait, Waiting};
use crate::game::by_post::quiet::QuietHours;
use crate::game::by_post::reminders::{Nudges, Reminder, Stalled};
use crate::game::by_post::requests::{Requested, Withdrawn};
use crate::markdown::escape;
use crate::text::Name;
use crate::view::prelude::*;
use crate::view::working::ability;

/// The word to a GM when time is up, or the game is waiting on them.
pub struct Overdue<'a>(pub &'a Name, pub &'a Nudges);
pub struct Late<'a>(pub &'a Wait);

impl fmt::Display for CalledFor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let at = |modifier: &i64| when(*modifier != 0 && !self.is_blind, format!(" at {modifier:+}"));
        match &self.wanted {
            Wanted::Save { kind, modifier } => write!(f, "a save vs {kind}{}", at(modifier)),
            Wanted::Check { ability: tested, modifier } => {
                write!(f, "a check of {}{}", ability(*tested), at(modifier))
            }
            Wanted::Sanity(die) => write!(f, "a save vs horror{}", when(!self.is_blind, format!(" ({die})"))),
            Wanted::Skill { name, modifier } => write!(f, "a try at {name}{}", at(modifier)),
            Wanted::Roll(_) if self.is_blind => f.write_str("a roll"),
            Wanted::Roll(dice) => write!(f, "a roll of {}", crate::markdown::clip(&dice.to_string(), 200)),
        }
    }
}

impl fmt::Display for Waiting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Round(Some(round)) => write!(f, "round {round}"),
            Self::Round(None) => f.write_str("this round"),
            Self::Request(ask) => ask.fmt(f),
            Self::Elsewhere => f.write_str("a request"),
        }
    }
}

pub fn names(awaited: &[Awaited]) -> String {
    some_of(awaited.iter().map(|it| format!("{}{}", it.name, when(it.away, " (away)"))))
}

/// With their standing orders, for a GM.
impl Tell for Awaited {
    fn tell(&self, pen: &mut Pen) {
        let orders = pen
            .open(&self.orders)
            .map(|orders| orders.as_ref().map_or("no orders".to_owned(), |orders| format!("“{orders}”")));
        say!(
            pen,
            "{}{}{}{}",
            self.name,
            with(", ", self.player.map(mention)),
            when(self.away, " (away)"),
            with(": ", orders)
        );
    }
}

impl Tell for Overdue<'_> {
    fn tell(&self, pen: &mut Pen) {
        let Self(campaign, Nudges { late, stalled, .. }) = self;
        say!(
            pen,
            "{campaign} · {}",
            if stalled.is_empty() { "time is up" } else { "the table is waiting on you" }
        );
        for Stalled { on, channel, since } in stalled {
            let next = when(matches!(on, Waiting::Round(_)), " `/next` ends the round.");
            say!(
                pen,
                "All were in for {on} in <#{channel}>, and no GM has acted there since {}.{next}",
                moment(*since)
            );
        }
        if !late.is_empty() {
            late.iter().for_each(|wait| Late(wait).tell(pen));
            say!(pen, "The game has not moved. Act for them with `who` or **Roll for the late**, or wait.");
        }
    }
}

impl Tell for Late<'_> {
    fn tell(&self, pen: &mut Pen) {
        say!(pen, "Late for {} in <#{}>:", self.0.on, self.0.place.channel);
        self.0.awaited.tell(pen);
    }
}

impl Tell for Reminder {
    fn tell(&self, pen: &mut Pen) {
        let tense = if self.is_overdue { "was" } else { "is" };
        say!(
            pen,
            "{}: the table is waiting on you.{} `/catchup` shows what for.",
            list(self.users.iter().copied().map(mention)),
            with("", self.due_at.map(|at| format!(" It {tense} due {}.", moment(at))))
        );
    }
}

impl Tell for Nudged {
    fn tell(&self, pen: &mut Pen) {
        for Reminder { users, channel, .. } in &self.reminders {
            say!(pen, "Reminded {} in <#{channel}>.", list(users.iter().copied().map(mention)));
        }
        for (user, until) in &self.held {
            say!(pen, "{} has quiet hours, and will be reminded {}.", mention(*user), moment(*until));
        }
    }
}

impl Tell for Extended {
    fn tell(&self, pen: &mut Pen) {
        for Wait { on, deadline, awaited, .. } in &self.0 {
            let due = with("", deadline.map(|it| moment(it.due_at)));
            say!(pen, "More time for {on}: it is now due {due}. Waiting on {}.", names(awaited));
        }
    }
}

impl Tell for Paused {
    fn tell(&self, pen: &mut Pen) {
        say!(
            pen,
            "**The game is paused.** Nothing falls due and nobody is pinged, until the GM's `/campaign resume`."
        );
    }
}

impl Tell for Resumed {
    fn tell(&self, pen: &mut Pen) {
        say!(
            pen,
            "**The game goes on.** Each deadline has the time left that it had at the pause, {}.",
            moment(self.since)
        );
    }
}

impl Tell for QuietHours {
    fn tell(&self, pen: &mut Pen) {
        if self.1 {
            say!(pen, "**A ping was waiting for you.** `/catchup` shows what for.");
        }
        let Some(quiet) = self.0.clone() else {
            return say!(
                pen,
                "You have no quiet hours. Set them like `/quiet from:22:00 until:7am zone:Berlin`."
            );
        };
        let [from, until, zone] =
            [String::from(quiet.from), quiet.until.into(), escape(&String::from(quiet.zone))];
        say!(pen, "Your quiet hours in this campaign are **{from} to {until}**, {zone} time.");
        say!(pen, "Pings wait until they end, but deadlines do not. `/quiet off:true` removes them.");
    }
}

impl Tell for Done {
    fn tell(&self, pen: &mut Pen) {
        let rest = if self.awaited.is_empty() {
            "Everyone is in.".to_owned()
        } else {
            format!("Waiting on {}.", names(&self.awaited))
        };
        say!(
            pen,
            "{} {} done. {rest}",
            some_of(&self.names),
            if self.names.len() == 1 { "is" } else { "are" }
        );
    }
}

impl Tell for Ordered {
    fn tell(&self, pen: &mut Pen) {
        match &self.1 {
            Some(orders) => {
                say!(pen, "{}'s standing orders, which the GM sees if they are late: “{orders}”", self.0)
            }
            None => say!(pen, "{} has no standing orders.", self.0),
        }
    }
}

impl Tell for Absence {
    fn tell(&self, pen: &mut Pen) {
        match self.1 {
            None => say!(pen, "{} is back.", mention(self.0)),
            Some(away) => {
                let until = away.until.map_or("until `/away back:true`".to_owned(), |until| {
                    format!("and back {}", moment(until))
                });
                say!(pen, "{} is away, with no pings, {until}.", mention(self.0));
            }
        }
    }
}

impl Tell for Requested {
    fn tell(&self, pen: &mut Pen) {
        let request = &self.0.request;
        say!(
            pen,
            "The GM asks {} for {}{}{}",
            names(&self.0.awaited),
            request.called_for(),
            when(request.blind, ", blind"),
            with(": ", request.reason.as_ref())
        );
        pen.about(&self.1, |pen, left_out| {
            if !left_out.is_empty() {
                say!(
                    pen,
                    "-# In no state to roll: {}. Name them as `who` to ask all the same.",
                    some_of(left_out)
                );
            }
        });
    }
}

impl Tell for Withdrawn {
    fn tell(&self, pen: &mut Pen) {
        say!(pen, "The request for {} is withdrawn.", self.0.called_for());
    }
}

impl<T: Tell> Tell for Typed<T> {
    fn tell(&self, pen: &mut Pen) {
        self.outcome.tell(pen);
        if !self.answering.is_empty() {
            say!(pen, "-# It answers the GM's request for {}.", some_of(&self.answering));
        }
    }
}
