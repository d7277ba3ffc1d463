//! A campaign's founding, settings, files and end, and a user's privacy.

use crate::game::admin::privacy::Departure;
use strum::VariantArray;

use crate::game::admin::import::{Exported, Imported};
use crate::game::admin::old_log::{Lengthened, Unimported};
use crate::game::admin::privacy::{ForgetWarning, Forgotten, Privacy};
use crate::game::admin::seats::{Appointed, Bound, DeleteWarning, Deleted, Founded, Overview};
use crate::game::admin::setup::{Changed, NewClasses};
use crate::rules::book::settings::{SanityRecovery, Setting};
use crate::text::Name;
use crate::view::pen::Sight;
use crate::view::prelude::*;

fn greeting(campaign: &Name) -> String {
    format!(
        "{campaign} · you are its GM\nCountdowns and secret rolls will come here. `/screen` always has them too."
    )
}

fn pace(seconds: Option<i64>) -> String {
    match seconds.map(|seconds| seconds / 60) {
        None => "off".to_owned(),
        Some(minutes) if minutes % (24 * 60) == 0 => count(minutes / (24 * 60), "day"),
        Some(minutes) if minutes % 60 == 0 => count(minutes / 60, "hour"),
        Some(minutes) => count(minutes, "minute"),
    }
}

impl Tell for Founded {
    fn tell(&self, pen: &mut Pen) {
        say!(
            pen,
            "**{}** begins, under the {} rules, with {} as GM.",
            self.setup.name,
            self.setup.preset,
            mention(self.gm)
        );
        say!(
            pen,
            "It has this channel and its threads. Everyone: press **Play**, or type `/play`. Players make a character there, and the GM finds the house rules and a first encounter."
        );
    }

    fn briefing(&self) -> Option<String> {
        const SANITY: &str = "\nSanity never comes back by itself, and casting costs it: a first-level sorcerer with WIS 13 \
            lasts about six spells. For 1 point a full day of rest, use `/campaign set sanity-recovery rest`.";
        let settings = &self.setup.settings;
        Some(
            greeting(&self.setup.name)
                + &when(settings.sanity.is_on() && settings.sanity_recovery == SanityRecovery::None, SANITY),
        )
    }
}

impl Tell for Imported {
    fn tell(&self, pen: &mut Pen) {
        say!(
            pen,
            "**{}** is restored here, with {} in the party and {} as GM.",
            self.name,
            count(self.characters, "character"),
            mention(self.gm)
        );
        pen.about(&self.apart, |pen, apart| if *apart > 0 { say!(pen, "Still apart, in no channel: {}. `/scene list` shows who; `/scene split` one of them in a thread to play on there.", count(*apart, "scene")) });
        if let Some(withdrawn) = pen.open(&self.withdrawn).filter(|withdrawn| **withdrawn > 0) {
            let requests = count(*withdrawn, "open request");
            say!(
                pen,
                "Withdrawn, so as not to show here: {requests} from a private thread or another channel."
            );
        }
        if let Some(rooms) = pen.open(&self.rooms_left).filter(|rooms| **rooms > 0) {
            say!(
                pen,
                "In `/log`, what was said in {} stays with you and those who played there.",
                if *rooms == 1 {
                    "a private thread or other channel"
                } else {
                    "private threads and other channels"
                }
            );
        }
        if let Some(volumes) = pen.open(&self.volumes).filter(|volumes| **volumes > 0) {
            say!(
                pen,
                "Its older entries are in {}. Give each to `/campaign import` here.",
                count(*volumes, "more file")
            );
        }
    }

    fn briefing(&self) -> Option<String> {
        Some(greeting(&self.name))
    }
}

impl Tell for Exported {
    fn tell(&self, pen: &mut Pen) {
        say!(
            pen,
            "{}, with its log of {}. It holds every secret, so keep it from your players.",
            self.name,
            count(self.entries, "line")
        );
        say!(pen, "`/campaign import` restores it.");
        if self.volumes > 0 {
            let files = count(self.volumes, "more file");
            say!(pen, "Its older entries follow in {files}. Import this one first, and then each of those.");
        }
        if let Some(missing) = &self.missing {
            missing.tell(pen);
            say!(pen, "This export lacks those entries, so import them and export again.");
        }
        if !self.owing_saves.is_empty() {
            say!(
                pen,
                "**It lacks a trap that is still to be faced** by {}. Press **Save** for them, and export again.",
                some_of(&self.owing_saves)
            );
        }
    }
}

impl Tell for Unimported {
    fn tell(&self, pen: &mut Pen) {
        let files = some_of(self.0.iter().map(|it| format!("`older-log-{it}`")));
        say!(pen, "**Its import is not finished.** The log still waits for {files}, by `/campaign import`.");
    }
}

impl Tell for Lengthened {
    fn tell(&self, pen: &mut Pen) {
        say!(pen, "The log has {} back.", count(self.entries, "older line"));
        match &self.expected[..] {
            [] => say!(pen, "It is whole again."),
            numbers => say!(
                pen,
                "Still to import: {}.",
                some_of(numbers.iter().map(|it| format!("`older-log-{it}`")))
            ),
        }
    }
}

impl Tell for Overview {
    fn tell(&self, pen: &mut Pen) {
        let setup = &self.setup;
        say!(
            pen,
            "**{}**: {} rules{}, day {}",
            setup.name,
            setup.preset,
            when(self.own_classes, " with the table's own classes"),
            self.day + 1
        );
        match self.seats.gms.is_empty() {
            true => {
                say!(pen, "It has no GM. Someone with Manage Server can appoint one with `/campaign gm`.")
            }
            false => say!(pen, "GM: {}", list(self.seats.gms.iter().copied().map(mention))),
        }
        say!(pen, "Channels: {}", list(self.seats.channels.iter().map(|channel| format!("<#{channel}>"))));
        say!(pen, "Pace: {}{}", pace(setup.pace), with(", paused ", setup.paused_at.map(moment)));
        let values: Vec<_> =
            Setting::VARIANTS.iter().map(|setting| (setting, setup.settings.get(*setting))).collect();
        let switched = |state: &str| {
            list(values.iter().filter(|(_, value)| value == state).map(|(setting, _)| format!("`{setting}`")))
        };
        let chosen = values.iter().filter(|(_, value)| value != "on" && value != "off");
        say!(pen, "Set: {}", list(chosen.map(|(setting, value)| format!("`{setting}: {value}`"))));
        for (heading, settings) in [("On", switched("on")), ("Off", switched("off"))] {
            say!(pen, "{heading}: {}", if settings.is_empty() { "nothing" } else { &settings });
        }
        self.missing.tell(pen);
    }
}

impl Tell for Appointed {
    fn tell(&self, pen: &mut Pen) {
        let (by, user, campaign) = (mention(self.by), mention(self.user), &self.campaign);
        match self.removed {
            true => say!(pen, "{by} removes {user} as a GM of {campaign}."),
            false => say!(pen, "{by} makes {user} a GM of {campaign}, who can now see its secrets."),
        }
    }

    /// The announcement may be in a channel that the other GMs never read.
    fn briefing(&self) -> Option<String> {
        (!self.removed).then(|| format!("{} · a new GM\n{}", self.campaign, Sight::Gm.read(self)))
    }
}

impl Tell for Bound {
    fn tell(&self, pen: &mut Pen) {
        match self.is_bound {
            true => say!(pen, "This channel and its threads now belong to {}.", self.campaign),
            false => say!(
                pen,
                "This channel no longer belongs to {}. The campaign is kept: `/campaign bind` gives it a channel.",
                self.campaign
            ),
        }
    }
}

impl Tell for Changed {
    fn tell(&self, pen: &mut Pen) {
        match self {
            Self::Rule { setting, from, to } => {
                say!(pen, "House rules change: `{setting}` was {from}, and is now **{to}**.")
            }
            Self::Pace(None) => say!(pen, "The pace is **off**: no deadlines and no reminders."),
            Self::Pace(seconds) => {
                say!(pen, "The pace is **{}** for each round or request, with reminders.", pace(*seconds))
            }
            Self::Name(name) => say!(pen, "The campaign is now called **{name}**."),
        }
    }
}

impl Tell for NewClasses {
    fn tell(&self, pen: &mut Pen) {
        say!(pen, "The campaign has a new rule-set file. Classes: {}.", some_of(&self.0));
    }
}

impl Tell for DeleteWarning {
    fn tell(&self, pen: &mut Pen) {
        say!(
            pen,
            "Delete **{}**, with its characters, secrets and log? `/undo` cannot bring it back. Export it first to keep a copy.",
            self.0
        );
    }
}

impl Tell for Deleted {
    fn tell(&self, pen: &mut Pen) {
        say!(pen, "**{}** is deleted.", self.0);
    }
}

impl Tell for Privacy {
    fn tell(&self, pen: &mut Pen) {
        say!(pen, "**What Hireling stores in this server**");
        say!(
            pen,
            "Your Discord id, your characters, portraits, macros, orders, notes and quiet hours, and a log of your game commands, posts and whispers with their dice. A post that is refused is kept until you post one about as long. It never reads your other messages."
        );
        say!(
            pen,
            "A campaign's GMs can read and export all of that campaign. Whoever hosts the bot holds the files; take any problem to them."
        );
        say!(
            pen,
            "Everything goes 30 days after the bot leaves the server. `/privacy forget:true` removes your id and your own words now."
        );
        match self.refuses_dms {
            true => say!(
                pen,
                "DMs are **off** for you. You get whispers, and as a GM secrets, privately with your next command instead."
            ),
            false => {
                say!(pen, "GMs get DMs, and players only for a whisper. `/privacy dms:false` stops them.")
            }
        }
    }
}

impl Tell for ForgetWarning {
    fn tell(&self, pen: &mut Pen) {
        say!(
            pen,
            "This removes your id, macros, orders, last words, secret rolls, requests, posts, whispers, notes, portraits, quiet hours and log entries from this server, and any seat as GM."
        );
        say!(pen, "Your characters stay with the GM, who is told that their player has left. It is final.");
    }
}

impl Tell for Departure {
    fn tell(&self, pen: &mut Pen) {
        say!(pen, "{} · {} had their data removed", self.name, if self.was_gm { "a GM" } else { "a player" });
        if !self.characters.is_empty() {
            say!(
                pen,
                "Now without a player: {}. `/char give` hands a character on.",
                some_of(&self.characters)
            );
        }
        say!(
            pen,
            "Their entries in `/log` read “(removed)”. What those changed stands, and `/undo entry:` can still take it back."
        );
    }
}

impl Tell for Forgotten {
    fn tell(&self, pen: &mut Pen) {
        say!(
            pen,
            "Your id and your own words are removed from this server's data. Messages already in Discord stay there."
        );
    }
}
