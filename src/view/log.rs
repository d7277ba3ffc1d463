//! The log, catching up, and undoing.

use super::pace::names;
use super::working::{count, mention, moment, some_of, when, with};
use super::{Pen, Sight, Tell, say};
use crate::game::log::{Entry, Situation};
use crate::game::undo::{UndoWarning, Undone};
use crate::ids::{ChannelId, GuildId};
use crate::markdown::{clip, plain};
use crate::post::pages;

/// Characters of one entry on a page. Its link and the download have the rest.
const EXCERPT: usize = 600;

impl Pen {
    fn account<'a>(&self, entry: &'a Entry) -> &'a str {
        entry.gm.as_ref().and_then(|gm| self.open(gm)).or(entry.public.as_ref()).map_or("", String::as_str)
    }

    fn headline(&self, entry: &Entry) -> String {
        format!("{} {}", entry.label(), clip(self.account(entry).lines().next().unwrap_or_default(), 100))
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
        let link = entry.message.map(|message| {
            format!("https://discord.com/channels/{}/{}/{message}", self.guild, entry.channel)
        });
        let place = link.or((entry.room != self.here).then(|| format!("in <#{}>", entry.room)));
        say!(
            pen,
            "**{}** {}{}{}",
            entry.label(),
            moment(entry.at),
            when(entry.undone, " (undone)"),
            with(" ", place)
        );
        let parts = pages(pen.account(entry), EXCERPT);
        say!(pen, "{}{}", parts.first().map_or("", String::as_str), when(parts.len() > 1, " …"));
    }
}

/// An entry in the download.
pub fn as_plain_text(entry: &Entry, sight: Sight) -> String {
    let pen = Pen { sight, lines: vec![] };
    let at = jiff::Timestamp::from_second(entry.at).unwrap_or_default();
    let (actor, undone) = (with(" by ", entry.actor.map(mention)), when(entry.undone, " (undone)"));
    format!(
        "{} {at} in <#{}>{actor}{undone}\n{}\n\n",
        entry.label(),
        entry.channel,
        plain(pen.account(entry))
    )
}

impl Tell for Situation {
    fn tell(&self, pen: &mut Pen) {
        self.characters.iter().take(5).collect::<Vec<_>>().tell(pen);
        for wait in &self.waits {
            let due = with(", due ", wait.deadline.map(|deadline| moment(deadline.due_at)));
            say!(pen, "**Waiting on** {} for {} in <#{}>{due}", names(&wait.awaited), wait.on, wait.channel);
        }
        if !self.unrolled.is_empty() {
            say!(pen, "**Waiting on** {} to `/hp roll`", some_of(&self.unrolled));
        }
        if self.waits.is_empty() && self.unrolled.is_empty() {
            say!(pen, "Nothing is waiting on you.");
        }
    }
}

impl Tell for UndoWarning {
    fn tell(&self, pen: &mut Pen) {
        if self.passes_seats {
            say!(pen, "GMs and channels are outside undo: use `/campaign gm`, `bind` or `unbind`.");
        }
        if self.skips_named {
            say!(pen, "That entry itself changed nothing, or is undone already.");
        }
        say!(
            pen,
            "**Nothing is undone yet.** Going back takes {} with it:",
            count(self.entries.len(), "change")
        );
        self.entries.iter().for_each(|entry| say!(pen, "{}", pen.headline(entry)));
    }
}

/// For the GM, who sees what was undone in every room.
impl Tell for Undone {
    fn tell(&self, pen: &mut Pen) {
        self.entries.iter().for_each(|entry| say!(pen, "Undone: {}", pen.headline(entry)));
        self.restored.tell(pen);
    }
}

/// For the log, without the entries' words, which their authors may later have removed.
pub fn by_number(undone: &Undone) -> String {
    format!("The GM undoes {}.", some_of(undone.entries.iter().rev().map(Entry::label)))
}

/// What one room is told: only of entries that it saw.
pub struct Notice<'a> {
    pub undone: &'a Undone,
    pub room: ChannelId,
}

impl Notice<'_> {
    fn seen(&self) -> impl Iterator<Item = &Entry> {
        self.undone.entries.iter().rev().filter(|entry| entry.room == self.room && entry.public.is_some())
    }

    /// A lone entry is quoted, unless it already quotes someone: the log can record only one such author.
    pub fn quoted(&self) -> Option<&Entry> {
        self.seen().next().filter(|entry| self.seen().count() == 1 && entry.quoted.is_none())
    }
}

impl Tell for Notice<'_> {
    fn tell(&self, pen: &mut Pen) {
        match self.quoted() {
            Some(only) => say!(pen, "The GM undoes {}", pen.headline(only)),
            None => say!(pen, "The GM undoes {}.", some_of(self.seen().map(Entry::label))),
        }
        self.undone.restored.tell(pen);
    }
}
