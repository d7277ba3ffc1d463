//! The log as one web page, by day and scene. It loads nothing from anywhere, and runs nothing.

use std::collections::{BTreeMap, BTreeSet};

use jiff::civil::Date;

use super::html::{self, text, with_names_isolated};
use crate::campaign::log::Entry;
use crate::campaign::writing::Voice;
use crate::game::by_post::log::Frontispiece;
use crate::ids::{ChannelId, PortraitId, UserId};
use crate::limits;
use crate::view::pen::Sight;
use crate::view::prelude::*;
use crate::wall_clock::UnixTime;

const STYLE: &str = include_str!("chronicle.css");
const HEAD: &str = r#"<!DOCTYPE html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">"#;
/// Bytes allowed for the headings that an entry may bring with it.
const HEADINGS: usize = 500;
const CAST_NAMED: usize = 5;

struct Passage {
    day: Date,
    /// `None` for a whisper.
    channel: Option<ChannelId>,
    speaker: Option<String>,
    html: String,
}

pub struct Chronicle {
    front: Frontispiece,
    sight: Sight,
    notebook: String,
    newest_first: Vec<Passage>,
    faces: BTreeSet<PortraitId>,
    /// Bytes left, or `None` once an entry has not fitted.
    room: Option<usize>,
}

impl Chronicle {
    pub fn new(front: Frontispiece, sight: Sight) -> Self {
        let mut page = Self {
            front,
            sight,
            notebook: String::new(),
            newest_first: vec![],
            faces: BTreeSet::new(),
            room: None,
        };
        let notes = sight.pen().open(&page.front.notebook).into_iter().flatten().map(|(number, note)| {
            let (day, words) = (page.day(note.at).strftime("%-d %B %Y"), text(&note.text));
            format!("<div class=\"event secret\"><p><small>Note {number}, {day}</small>\n{words}</p></div>\n")
        });
        page.notebook = notes.collect();
        page.room = (limits::UPLOAD.most as usize).checked_sub(page.notebook.len() + 2 * STYLE.len());
        page
    }

    fn day(&self, at: UnixTime) -> Date {
        self.front.zone.to_datetime(jiff::Timestamp::from_second(at).unwrap_or_default()).date()
    }

    /// The bot knows no usernames.
    fn person(&self, user: UserId) -> String {
        match self.front.players.get(&user) {
            _ if self.front.gms.contains(&user) => "the GM".to_owned(),
            Some(character) => format!("{}’s player", character.as_typed()),
            None => "someone".to_owned(),
        }
    }

    fn name(&self, tag: &str) -> Option<String> {
        Some(match tag.split_at_checked(1)? {
            ("@", role) if role.starts_with('&') => "a role".to_owned(),
            (":" | "a", _) => format!(":{}:", tag.split(':').nth(1)?),
            ("@", id) => self.person(UserId(id.parse().ok()?)),
            ("#", id) => id.parse::<i64>().map(|_| "its channel".to_owned()).ok()?,
            ("t", at) => self.day(at.split(':').nth(1)?.parse().ok()?).strftime("on %-d %B").to_string(),
            _ => return None,
        })
    }

    fn html(&self, entry: &Entry, portrait: Option<PortraitId>) -> String {
        let lines = self.sight.pen().account(entry).lines().skip(usize::from(entry.voice.is_some()));
        let words = html::lines(lines, &|tag| self.name(tag));
        let (mark, undone) = (entry.mark() + &when(entry.undone, ", undone"), when(entry.undone, " undone"));
        let Some(Voice { name, .. }) = &entry.voice else {
            // Below its first line, a whisper is someone's own words, in a direction of their own.
            let prose_from = words.find('\n').filter(|_| entry.confidant.is_some()).unwrap_or(words.len());
            let words = with_names_isolated(&words[..prose_from]) + &words[prose_from..];
            let secret = when(entry.gm.is_some() || entry.confidant.is_some(), " secret");
            return format!(
                "<div class=\"event{secret}{undone}\"><p><small>{mark}</small> {words}</p></div>\n"
            );
        };
        let face = match portrait {
            Some(id) => format!("<div class=\"face p{id}\"></div>"),
            None => {
                let initial: String = name.as_typed().chars().take(1).collect();
                format!("<div class=face aria-hidden=true>{}</div>", text(&initial))
            }
        };
        let (name, by) = (text(name.as_typed()), text(&with(" by ", entry.actor.map(|it| self.person(it)))));
        let by = with_names_isolated(&by);
        format!(
            "<article class=\"post{undone}\">{face}<div><b><bdi>{name}</bdi></b> <small>{mark}{by}</small><p>{words}</p></div></article>\n"
        )
    }

    /// Takes entries from the newest back, for as long as the page can still be sent.
    pub fn add_older(&mut self, entry: &Entry) {
        let Some(room) = self.room else { return };
        let portrait = entry
            .voice
            .as_ref()
            .and_then(|it| it.portrait)
            .filter(|id| self.front.portraits.contains_key(id));
        let picture = portrait
            .filter(|id| !self.faces.contains(id))
            .map(|id| self.front.portraits[&id].address().len());
        let (html, day, channel) = (self.html(entry, portrait), self.day(entry.at), entry.place());
        let follows = self.newest_first.last().is_some_and(|it| (it.day, it.channel) == (day, channel));
        self.room = room.checked_sub(
            html.len() + picture.map_or(0, |size| size + HEADINGS) + if follows { 0 } else { HEADINGS },
        );
        if self.room.is_some() {
            self.faces.extend(portrait);
            let speaker = entry.voice.as_ref().map(|it| it.name.as_typed().to_owned());
            self.newest_first.push(Passage { day, channel, speaker, html });
        }
    }

    /// The links to the days, and the days. Scenes are numbered as they first appear.
    fn days(&self) -> (String, String) {
        let passages: Vec<_> = self.newest_first.iter().rev().collect();
        let (mut links, mut body, mut numbers) = (String::new(), String::new(), BTreeMap::new());
        for (anchor, day) in passages.chunk_by(|a, b| a.day == b.day).enumerate() {
            links += &format!("<a href=\"#day{anchor}\">{}</a> ", day[0].day.strftime("%-d %b %Y"));
            body += &format!("<h2 id=day{anchor}>{}</h2>\n", day[0].day.strftime("%A, %-d %B %Y"));
            let mut scenes = BTreeMap::<_, Vec<&Passage>>::new();
            for passage in day {
                let next = numbers.len() + 1;
                let number = passage.channel.map(|channel| *numbers.entry(channel).or_insert(next));
                scenes.entry((number.is_none(), number)).or_default().push(passage);
            }
            for ((_, number), scene) in scenes {
                let mut seen = BTreeSet::new();
                let cast =
                    scene.iter().filter_map(|it| it.speaker.as_deref()).filter(|name| seen.insert(*name));
                let cast = Some(text(&list(cast.take(CAST_NAMED)))).filter(|cast| !cast.is_empty());
                let title = number.map_or("Whispers".to_owned(), |number| format!("Scene {number}"));
                body += &format!("<h3>{title}{}</h3>\n", with_names_isolated(&with(" · ", cast)));
                body.extend(scene.iter().map(|it| it.html.as_str()));
            }
        }
        (links, body)
    }

    pub fn page(&self) -> String {
        let face =
            |id| format!(".p{id} {{ background-image: url({}); }}\n", self.front.portraits[id].address());
        let (title, faces) =
            (text(self.front.campaign.as_typed()), self.faces.iter().map(face).collect::<String>());
        let whose = match self.sight {
            Sight::Gm => "A GM’s copy, with every secret. Keep it from the players.",
            Sight::Players => "A player’s copy, with their own whispers.",
        };
        let cut = when(self.room.is_none(), " Older entries did not fit: the text file has them all.");
        let notebook = when(!self.notebook.is_empty(), format!("<h2>The notebook</h2>\n{}", self.notebook));
        let (links, days) = self.days();
        format!(
            "{HEAD}\n<title>{title}</title>\n<style>\n{STYLE}{faces}</style>\n<h1>{title}</h1>\n<small>{whose}{cut}</small>\n\
             <nav><details><summary>Go to a day</summary>{links}</details></nav>\n<main>\n{days}{notebook}</main></html>\n"
        )
    }
}
