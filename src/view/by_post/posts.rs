//! Posts, portraits, whispers and notes.

use crate::campaign::log::{Entry, Label};
use crate::campaign::writing::Voice;
use crate::game::by_post::notebook::{Notebook, Noted};
use crate::game::by_post::posts::{OwnPost, SMALL_PRINT, Said};
use crate::game::by_post::prose::literal;
use crate::game::by_post::speakers::Portrayed;
use crate::game::by_post::whispers::{Player, Whisper};
use crate::limits;
use crate::markdown::escape;
use crate::post::{Field, Form};
use crate::refusal::Refusal;
use crate::text::Name;
use crate::view::prelude::*;

const MENDED: &str = "Mended.";

/// A post under its speaker's name: for the log, and where no webhook can bear that name.
pub fn headed(name: &str, body: &str) -> String {
    format!("**{}**\n{body}", escape(name))
}

/// A post as its channel shows it.
pub fn signed(body: &str, entry: &Entry) -> String {
    format!("{body}\n{SMALL_PRINT}{}{}", entry.label(), with(" · ", entry.actor.map(mention)))
}

pub fn bodies(said: &Said) -> Vec<String> {
    let mut bodies = said.parts.clone();
    if let Some(last) = bodies.last_mut().filter(|_| said.answers_a_request) {
        *last += &format!("\n{SMALL_PRINT}It answers the GM's request.");
    }
    bodies
}

pub fn mended_body(post: &OwnPost) -> String {
    let mark = format!("{SMALL_PRINT}{MENDED}");
    let small_print = post.small_print.iter().filter(|line| **line != mark).chain([&mark]);
    small_print.fold(post.prose.markup(), |body, line| body + "\n" + line)
}

/// What the table's log has in place of a post that was taken back.
pub fn taken_back() -> String {
    headed("A post", "(taken back)")
}

/// For the GMs, since new words could give an old roll another meaning.
pub fn mending(entry: &Entry) -> String {
    let (author, earlier) = (with("", entry.actor.map(mention)), entry.public.as_deref().unwrap_or_default());
    format!("{author} mends {}, which was:\n{earlier}", entry.label())
}

pub fn receipt(said: &Said, labels: &[Label]) -> String {
    let Voice { name, .. } = &said.voice;
    format!(
        "Posted as {name}: {}.{}{}{}",
        list(labels),
        when(said.ends_their_round, " That is their move for this round."),
        with("", said.awaited_in.map(|channel| format!(" Their move is still awaited, in <#{channel}>."))),
        when(said.is_hidden, " That foe is hidden, so its name was kept back until `/foe reveal`.")
    )
}

pub fn given_back(cause: &Refusal, typed: &str) -> String {
    let words = literal(typed);
    format!("{cause}{}", when(!words.is_empty(), format!("\n**Nothing was posted.** You wrote:\n{words}")))
}

pub fn form(title: &'static str, label: &'static str, longest: i64, text: Option<String>) -> Form {
    Form { title, fields: vec![Field { is_long: true, text, ..Field::new(label, longest) }] }
}

impl Tell for Portrayed {
    fn tell(&self, pen: &mut Pen) {
        if self.is_removed {
            return say!(pen, "{}'s portrait is removed.", self.name);
        }
        say!(pen, "{} has a new portrait, for posts with `/say` and for the chronicle.", self.name);
        if !self.can_be_shown {
            say!(pen, "Posts here will show it once Hireling has the Manage Webhooks permission.");
        }
    }
}

fn whisperer(party: Option<&Player>) -> String {
    match party {
        None => "the GM".to_owned(),
        Some(Player { user, character: None }) => mention(*user),
        Some(Player { user, character: Some(name) }) => format!("{name} ({})", mention(*user)),
    }
}

impl Whisper {
    pub fn account(&self) -> String {
        let from = if self.from.is_some() { whisperer(self.from.as_ref()) } else { "The GM".to_owned() };
        format!("{from} whispers to {}:\n{}", whisperer(self.to.as_ref()), self.words)
    }

    /// The first line shows in a notification, so it holds none of the words.
    pub fn letter(&self, campaign: &Name) -> String {
        format!("{campaign} · {}", self.account())
    }

    pub fn is_between_players(&self) -> bool {
        self.from.is_some() && self.to.is_some()
    }
}

pub const OVERHEARD: &str = "The GMs read it too.";

pub fn whispered(whispers: &[Whisper]) -> String {
    format!(
        "Whispered to {}:\n{}\n{SMALL_PRINT}{}It goes by DM, or if those are closed, with their next command. `/log` keeps it.",
        some_of(whispers.iter().map(|it| whisperer(it.to.as_ref()))),
        whispers.first().map_or("", |it| &it.words),
        when(whispers.iter().any(Whisper::is_between_players), format!("{OVERHEARD} "))
    )
}

impl Tell for Noted {
    fn tell(&self, pen: &mut Pen) {
        if let Some((number, note)) = &self.removed {
            say!(pen, "Note {number} is removed. It said: {}", literal(&note.text));
        }
        if let Some(number) = self.added {
            say!(pen, "Kept as note {number}. `/note` lists them, for GMs alone.");
        }
    }
}

impl Tell for Notebook {
    fn tell(&self, pen: &mut Pen) {
        match (self.notes.is_empty(), self.is_filtered) {
            (true, true) => say!(pen, "No note holds those words."),
            (true, false) => {
                say!(
                    pen,
                    "The notebook is empty. `/note text:` adds up to {} characters.",
                    grouped(limits::NOTE.most)
                )
            }
            (false, _) => say!(pen, "**The notebook**"),
        }
        for (number, note) in &self.notes {
            say!(pen, "**{number}** {}: {}", moment(note.at), literal(&note.text));
        }
    }
}
