//! Undoing, redoing, and asking the GM for an undo.

use crate::campaign::log::Entry;
use crate::game::admin::latest::WhichUndo;
use crate::game::admin::selective_undo::Clash;
use crate::game::admin::undo::{UndoWarning, Undone};
use crate::ids::{ChannelId, CreatureId, UserId};
use crate::markdown::clip;
use crate::text::Name;
use crate::view::by_post::pace::Late;
use crate::view::pen::Sight;
use crate::view::prelude::*;

/// Later entries that a clash quotes.
const MOST_QUOTED: usize = 10;

impl Pen {
    fn headline(&self, entry: &Entry) -> String {
        // A post's first line is only its speaker.
        let lines = self.account(entry).lines().take(if entry.voice.is_some() { 2 } else { 1 });
        format!("{} {}", entry.label(), clip(&lines.collect::<Vec<_>>().join(": "), 100))
    }
}

fn deed(undone: &Undone) -> &'static str {
    match (undone.is_redo, undone.is_a_post) {
        (true, _) => "The GM puts back",
        (false, true) => "The GM takes back the post",
        (false, false) => "The GM undoes",
    }
}

impl Tell for WhichUndo {
    fn tell(&self, pen: &mut Pen) {
        say!(pen, "**Nothing is undone yet.**");
        match &self.meant {
            Some(meant) => say!(pen, "The latest here is {}", pen.headline(meant)),
            None => say!(pen, "This scene has no recent change."),
        }
        if !self.deleted.is_empty() {
            say!(pen, "Undoing it **deletes** {}.", some_of(&self.deleted));
        }
        if let Some(later) = &self.later {
            let place = when(later.room != self.here, format!(", in <#{}>,", later.room));
            say!(pen, "The last thing done{place} is {}", pen.headline(later));
        }
        if self.passes_seats {
            say!(pen, "GMs and channels are outside undo: use `/campaign gm`, `bind` or `unbind`.");
        }
        if self.passes_roll {
            say!(pen, "A roll, whisper or note has come since, which cannot be taken back.");
        }
    }
}

impl Tell for UndoWarning {
    fn tell(&self, pen: &mut Pen) {
        if self.skips_named {
            say!(pen, "That entry itself has nothing left to undo.");
        }
        say!(
            pen,
            "**Nothing is undone yet.** Going back takes {} with it:",
            count(self.entries.len(), "change")
        );
        if !self.deleted.is_empty() {
            say!(pen, "It **deletes** {}, made since.", some_of(&self.deleted));
        }
        self.entries.iter().for_each(|entry| say!(pen, "{}", pen.headline(entry)));
    }
}

/// For the GM, who sees what was undone in every room.
impl Tell for Undone {
    fn tell(&self, pen: &mut Pen) {
        let done = if self.is_redo { "Redone" } else { "Undone" };
        self.entries.iter().for_each(|entry| say!(pen, "{done}: {}", pen.headline(entry)));
        if self.is_a_post && !self.is_redo {
            say!(pen, "-# Its message goes too. Your `/log` keeps the words, and `/redo` posts them again.");
        }
        self.restored.iter().for_each(|(_, standing)| standing.tell(pen));
        self.late.iter().for_each(|wait| Late(wait).tell(pen));
    }
}

/// For the log, without the entries' words, which their authors may later have removed.
pub fn by_number(undone: &Undone) -> String {
    format!("{} {}.", deed(undone), some_of(undone.entries.iter().rev().map(Entry::label)))
}

/// What one room is told: only of entries that it saw.
pub struct Notice<'a> {
    pub undone: &'a Undone,
    pub room: ChannelId,
    /// Those in other scenes are not spoken of.
    pub present: Vec<CreatureId>,
}

impl Notice<'_> {
    fn seen(&self) -> impl Iterator<Item = &Entry> {
        self.undone.entries.iter().rev().filter(|entry| entry.room == self.room && entry.public.is_some())
    }

    /// A lone entry is quoted, unless it already quotes someone: the log can record only one such author.
    /// Nor is a post that is taken back.
    pub fn quoted(&self) -> Option<&Entry> {
        self.seen()
            .next()
            .filter(|entry| self.seen().count() == 1 && entry.quoted.is_none() && !self.undone.is_a_post)
    }
}

impl Tell for Notice<'_> {
    fn tell(&self, pen: &mut Pen) {
        match self.quoted() {
            Some(only) => say!(pen, "{} {}", deed(self.undone), pen.headline(only)),
            None => say!(pen, "{} {}.", deed(self.undone), some_of(self.seen().map(Entry::label))),
        }
        let seen =
            self.undone.restored.iter().filter(|(id, _)| {
                self.present.contains(id) && self.seen().any(|it| it.subjects.contains(id))
            });
        seen.for_each(|(_, standing)| standing.tell(pen));
    }
}

pub const PARTED_AGAIN: &str = "The GM undoes the joining, so the party is split again.";
pub const JOINED_AGAIN: &str = "The GM puts back the joining, so the party is together again.";

/// A clash, as read in the room `here`.
pub struct InTheWay(pub Clash, pub ChannelId);

impl Tell for InTheWay {
    fn tell(&self, pen: &mut Pen) {
        let Self(Clash { entry, later }, here) = self;
        match entry {
            Some(label) => {
                say!(pen, "**Nothing was changed.** {label} cannot go alone, as it conflicts with:")
            }
            None => {
                say!(pen, "**Nothing was changed.** The last undo cannot be put back, as it conflicts with:")
            }
        }
        for entry in later.iter().take(MOST_QUOTED) {
            say!(
                pen,
                "{}{}",
                pen.headline(entry),
                when(entry.room != *here, format!(" (in <#{}>)", entry.room))
            );
        }
        if later.len() > MOST_QUOTED {
            say!(pen, "… and {} more.", later.len() - MOST_QUOTED);
        }
        if let Some(label) = entry {
            say!(
                pen,
                "Undo {} first, or go back over everything since with `/undo entry:{label}`.",
                if later.len() == 1 { "that" } else { "those" }
            );
        }
    }
}

/// What a player who typed `/undo` may ask for.
pub struct MayAsk<'a>(pub &'a Entry);

impl Tell for MayAsk<'_> {
    fn tell(&self, pen: &mut Pen) {
        say!(pen, "You can ask them to undo {}", pen.headline(self.0));
        say!(pen, "For another entry, give its number: `/undo entry:12`.");
    }
}

pub struct Plea<'a> {
    pub campaign: &'a Name,
    pub by: UserId,
    pub entry: &'a Entry,
    /// Where the GM's button is.
    pub channel: ChannelId,
}

impl Tell for Plea<'_> {
    fn tell(&self, pen: &mut Pen) {
        say!(pen, "{} asks the GM to undo {}", mention(self.by), pen.headline(self.entry));
    }

    fn briefing(&self) -> Option<String> {
        let (plea, channel) = (Sight::Players.read(self), self.channel);
        Some(format!("{} · an undo is asked for, in <#{channel}>\n{plea}", self.campaign))
    }
}

pub const ASKED: &str = "The GM has been asked.";
