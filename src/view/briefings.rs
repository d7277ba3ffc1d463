//! DMs to a GM. The first line shows in a notification, so it is neutral, and numbers are in spoilers.

use super::prelude::*;
use crate::campaign::state::Campaign;
use crate::game::prompts::Briefing;
use crate::ids::ChannelId;
use crate::text::Name;

pub struct Dm<'a>(pub &'a Name, pub &'a Briefing);

impl Tell for Dm<'_> {
    fn tell(&self, pen: &mut Pen) {
        let about = match self.1 {
            Briefing::Countdown { who, .. } => Some(who.to_string()),
            Briefing::Roll { roll, .. } => Some(roll.roller()),
            Briefing::AllIn { .. } | Briefing::Renamed { .. } => None,
        };
        say!(pen, "{}{}", self.0, with(" · ", about));
        self.1.tell(pen);
        if let Briefing::Roll { roll, number } = self.1 {
            let working = pen.open(&roll.trial).map(|trial| trial.working()).unwrap_or_default();
            working.lines().for_each(|line| say!(pen, "||{line}||"));
            say!(
                pen,
                "-# `/reveal {number}` publishes it.{}",
                with(" By ", roll.who.as_ref().and(roll.by).map(mention))
            );
        }
    }
}

impl Tell for Briefing {
    fn tell(&self, pen: &mut Pen) {
        match self {
            Self::Countdown { who, rounds, is_new } => {
                let how =
                    when(*is_new, "\nIt drops as each untended round after this one ends, and 0 is death.");
                say!(pen, "{who}'s countdown: ||{}||{how}", with("", pen.open(rounds)));
            }
            Self::Roll { number, roll } => pen.secret_roll(*number, roll).tell(pen),
            Self::AllIn { to, apart, away } => {
                say!(
                    pen,
                    "All are in for {to}{}{}",
                    with(" in ", apart.map(|place| format!("<#{}>", place.channel))),
                    if away.is_empty() { "." } else { ", apart from:" }
                );
                away.tell(pen);
            }
            Self::Renamed { old, new } => {
                say!(pen, "Your hidden {old} is now {new}, since someone in sight took the name.")
            }
        }
    }
}

pub fn undelivered(campaign: &Campaign, channel: ChannelId, text: &str) -> String {
    // Apart from the campaign's channels, only a private thread numbers its own entries.
    let is_private_thread =
        campaign.tallies.rooms.contains_key(&channel) && !campaign.seats.channels.contains(&channel);
    let cure = match is_private_thread {
        true => format!(
            "<#{channel}> is a private thread, where Hireling can post only as a member. Mention @Hireling there once, which adds it."
        ),
        false => format!("Check that Hireling may view and send in <#{channel}>."),
    };
    format!("{} · a message could not be posted\n{cure} It said:\n{text}", campaign.setup.name)
}

pub fn unmended(campaign: &Name, channel: ChannelId, text: &str) -> String {
    format!(
        "{campaign} · a post could not be mended\nIts old words still stand in <#{channel}>. The log has the new:\n{text}"
    )
}

pub fn undeleted(campaign: &Name, channel: ChannelId) -> String {
    format!(
        "{campaign} · a post could not be deleted\nIt is taken back in the log, but its message still stands in <#{channel}>. Delete it by hand."
    )
}

pub fn held(notes: &[&str], refuses_dms: bool, is_gm: bool) -> String {
    let how = if refuses_dms { "You have DMs off" } else { "Hireling could not DM you" };
    let more = when(is_gm, " `/screen` has every live secret.");
    format!("**{how}**, so this waited.{more}\n{}", notes.join("\n"))
}
