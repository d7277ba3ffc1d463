//! The log, and catching up.

use super::pace::names;
use crate::campaign::log::Entry;
use crate::game::by_post::log::Situation;
use crate::ids::{ChannelId, GuildId};
use crate::markdown::{clip, plain};
use crate::post::pages;
use crate::view::pen::Sight;
use crate::view::prelude::*;

/// Characters of one entry on a page. Its link and the download have the rest.
const EXCERPT: usize = 600;
/// The same for a post or a whisper. With its heading and a situation, it fills a page.
const PROSE: usize = 800;
/// Of a catch-up page, for how the caller's characters stand.
const SITUATION: usize = 900;

impl Entry {
    /// Its number, or a word for a whisper that has come without one.
    pub fn mark(&self) -> String {
        if self.confidant.is_some() && self.public.is_some() {
            "Whisper".to_owned()
        } else {
            self.label().to_string()
        }
    }
}

impl Pen {
    pub fn account<'a>(&self, entry: &'a Entry) -> &'a str {
        entry.gm.as_ref().and_then(|gm| self.open(gm)).or(entry.public.as_ref()).map_or("", String::as_str)
    }
}

/// An entry on a page that is read in the room `here`.
pub struct Excerpt<'a> {
    pub entry: &'a Entry,
    pub guild: GuildId,
    pub here: ChannelId,
}

impl Tell for Excerpt<'_> {
    fn tell(&self, pen: &mut Pen) {
        let entry = self.entry;
        let link = entry.message.filter(|_| !(entry.undone && entry.voice.is_some())).map(|message| {
            format!("https://discord.com/channels/{}/{}/{message}", self.guild, entry.channel)
        });
        let place =
            link.or(
                (entry.place().is_some() && entry.room != self.here).then(|| format!("in <#{}>", entry.room))
            );
        say!(
            pen,
            "**{}** {}{}{}{}",
            entry.mark(),
            moment(entry.at),
            with(" by ", entry.voice.as_ref().and(entry.actor).map(mention)),
            when(entry.undone, " (undone)"),
            with(" ", place)
        );
        // Prose has long lines, so cutting between them could leave only the speaker's name.
        if entry.voice.is_some() || entry.confidant.is_some() {
            return say!(pen, "{}", clip(pen.account(entry), PROSE));
        }
        let parts = pages(pen.account(entry), EXCERPT);
        say!(pen, "{}{}", parts.first().map_or("", String::as_str), when(parts.len() > 1, " …"));
    }
}

/// A page of the log, or with a `situation` of catch-up, and how many of the newest `excerpts` fit on it.
pub fn page(excerpts: Vec<String>, situation: Option<String>, length: usize) -> (String, usize) {
    let heading = match (situation.is_some(), excerpts.is_empty()) {
        (true, true) => "**Nothing has happened here since you last acted.**",
        (true, false) => "**Since you last acted**",
        (false, true) => "**The log** has nothing to show here.",
        (false, false) => "**The log**",
    };
    let footing = situation.map(|text| pages(&text, SITUATION)).map_or(String::new(), |parts| {
        format!("\n\n{}{}", parts[0], when(parts.len() > 1, "\n… and more than fits here."))
    });
    let mut room = (length - heading.len() - footing.chars().count()) as isize;
    let fits = |excerpt: &String| {
        room -= excerpt.chars().count() as isize + 1;
        room >= 0
    };
    let shown: Vec<_> = excerpts.into_iter().take_while(fits).collect();
    let lines: Vec<_> = [heading].into_iter().chain(shown.iter().rev().map(String::as_str)).collect();
    (lines.join("\n") + &footing, shown.len())
}

/// An entry in the download.
pub fn as_plain_text(entry: &Entry, sight: Sight) -> String {
    let pen = sight.pen();
    let at = jiff::Timestamp::from_second(entry.at).unwrap_or_default();
    let (actor, undone) = (with(" by ", entry.actor.map(mention)), when(entry.undone, " (undone)"));
    format!(
        "{} {at}{}{actor}{undone}\n{}\n\n",
        entry.mark(),
        with(" in ", entry.place().map(|channel| format!("<#{channel}>"))),
        plain(pen.account(entry))
    )
}

impl Tell for Situation {
    fn tell(&self, pen: &mut Pen) {
        if self.is_paused {
            say!(pen, "**The game is paused**, so nothing is due.");
        }
        self.characters.iter().take(5).collect::<Vec<_>>().tell(pen);
        for wait in &self.waits {
            let due = with(", due ", wait.deadline.map(|deadline| moment(deadline.due_at)));
            say!(
                pen,
                "**Waiting on** {} for {} in <#{}>{due}",
                names(&wait.awaited),
                wait.on,
                wait.place.channel
            );
        }
        if !self.unrolled.is_empty() {
            say!(pen, "**Waiting on** {} to `/hp roll`", some_of(&self.unrolled));
        }
        if !self.unread.is_empty() {
            let rooms = some_of(self.unread.iter().map(|room| format!("<#{room}>")));
            say!(pen, "Others have acted since you did in {rooms}. `/catchup` there shows it.");
        }
        if self.round_is_in {
            say!(pen, "Everyone is in for this round. `/next` ends it.");
        } else if self.waits.is_empty() && self.unrolled.is_empty() {
            say!(pen, "Nothing is waiting on you.");
        }
    }
}
