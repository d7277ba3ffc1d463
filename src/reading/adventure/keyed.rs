//! Cuts a keyed text into rooms. Whatever is not understood stays as the GM's text.

use std::collections::{HashMap, HashSet};

use super::download::{self, BadLine};
use super::foes::{Bestiary, without};
use super::keys::{self, Key, SECTIONS};
use super::lines::{Line, lines, prose};
use super::model::{Adventure, ROOMS, Room, TEXT_BYTES};
use super::stats::stat_lines;
use super::words::{has, one_line, sentences, words};
use super::{contents, exits, pdf, wandering};
use crate::limits::{self, OutOfRange};
use crate::markdown::{clip, escape};
use crate::refusal::Mistake;
use crate::text::fold;

const ORDINALS: [&str; 9] = [
    "1 one first 1st i",
    "2 two second 2nd ii",
    "3 three third 3rd iii",
    "4 four fourth 4th iv",
    "5 five fifth 5th v",
    "6 six sixth 6th",
    "7 seven seventh 7th",
    "8 eight eighth 8th",
    "9 nine ninth 9th",
];
/// They show that a level is the party's, or a spell's.
const OTHER_LEVELS: &str =
    "characters character adventure party pcs spell spells for fighter cleric thief magic-user";

const MOST_TABLES: usize = 100;
const SECRETS: &str = "hidden hiding secret concealed trap trapped if actually save searching hd ac";

pub struct Reading {
    pub adventure: Adventure,
    pub doubts: Vec<Doubt>,
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Doubt {
    #[error("Nothing is numbered, so its headings are taken as rooms, and numbered in order.")]
    Unnumbered,
    #[error("Few of these read like places. They may be the rows of a table.")]
    NotPlaces,
    #[error("No room was found for {}. Its text may be in the room before.", escape(&clip(&.0.join(", "), 100)))]
    Skipped(Vec<String>),
    #[error("Its keys start again, so each has its part before it: `2/1` is room 1 of the second.")]
    Restarts,
    #[error("{0} of its pages could not be read.")]
    UnreadPages(usize),
}

#[derive(Debug, thiserror::Error)]
pub enum BadAdventure {
    #[error(transparent)]
    OutOfRange(#[from] OutOfRange),
    #[error(transparent)]
    Line(#[from] BadLine),
    #[error("No rooms were found in that. Start each on a line of its own, with its number: `1. Cellar`.")]
    NoRooms,
}

impl Mistake for BadAdventure {}

/// The level that a title such as `Level 2: the crypts` starts.
fn level_of(line: &Line) -> Option<i64> {
    let is_title = line.heading.is_some()
        || line.text.len() < 45
            && !line.text.ends_with(['.', ','])
            && line.text.starts_with(char::is_uppercase);
    let words = words(Some(&line.text).filter(|_| is_title)?);
    let at = words
        .iter()
        .position(|it| it.is("level floor"))
        .filter(|_| !has(&words, OTHER_LEVELS) && !has(&words, "to on"))?;
    let after = words.get(at + 1).filter(|it| it.gap.is_empty());
    let number = |word: &super::words::Word| {
        word.text.parse().ok().or_else(|| Some(ORDINALS.iter().position(|it| word.is(it))? as i64 + 1))
    };
    let before = words[..at].last().filter(|it| !it.text.chars().all(|c| c.is_ascii_digit()));
    after.and_then(number).or_else(|| number(before?)).filter(|it| limits::DUNGEON_LEVEL.check(*it).is_ok())
}

/// How many of the lines after a key are its room's.
fn length_of(key: &Line, body: &[Line], is_last: bool) -> usize {
    let ends = |line: &Line| {
        let is_short = line.text.len() < 30
            && line.text.starts_with(char::is_uppercase)
            && !line.text.ends_with(['.', ':']);
        let is_deeper = key.heading.is_some_and(|own| line.heading.is_none_or(|it| it > own));
        let is_section =
            || (line.heading.is_some() || is_short && is_last) && has(&words(&line.text), SECTIONS);
        // Between two rooms, a heading as deep as theirs is most often a monster's.
        let is_outer = line.heading.is_some_and(|it| {
            is_last || key.heading.is_some_and(|own| it < own) || key.heading.is_none() && it < 3
        });
        let is_table = wandering::is_title(line) && !line.is_row;
        level_of(line).is_some() && (line.heading.is_some() || !is_deeper)
            || is_table && (is_last || !is_deeper)
            || !is_deeper && (is_outer || is_section())
    };
    let length = body.iter().position(ends).unwrap_or(body.len());
    // A short dungeon ends with the figures of all its monsters, under no title.
    let blocks =
        body[..length].chunk_by(|_, next| !next.starts_block).filter(|_| is_last && key.heading.is_none());
    let roster = blocks
        .scan(0, |at, block| Some((std::mem::replace(at, *at + block.len()), block)))
        .find(|(_, block)| block[0].starts_block && stat_lines(&prose(*block)).len() > 2);
    roster.map_or(length, |(at, _)| at)
}

/// A room's name, and what else is on its key's line.
fn named<'a>(key: &'a Key, line: &Line, has_more: bool) -> (&'a str, &'a str) {
    let rest = key.rest.as_str();
    if rest.chars().count() <= 80 && line.heading.is_some()
        || rest.len() <= 40 && has_more && !rest.contains([',', ':', '.'])
    {
        return (rest.trim_end_matches(['.', ':']), "");
    }
    let end =
        [": ", ". ", " - ", " – ", " — "].iter().filter_map(|it| Some((rest.find(it)?, it.len()))).min();
    let end = end.or(rest.strip_suffix([':', '.']).filter(|_| has_more).map(|it| (it.len(), 1)));
    let is_name = |name: &str| {
        name.split(' ').count() <= 4 && !name.contains(',')
            || name.len() < 60 && !name.contains(char::is_lowercase)
    };
    end.map(|(at, mark)| (&rest[..at], &rest[at + mark..]))
        .filter(|(name, _)| is_name(name))
        .unwrap_or(("", rest))
}

/// A room with its words in their places, and nothing yet read from them.
fn room(key: &Key, lines: &[Line]) -> Room {
    let goes_on = lines.get(1).map(|it| it.starts_block || it.text.starts_with(char::is_uppercase));
    let (name, rest) = named(key, &lines[0], goes_on == Some(true));
    let mut body = lines.to_vec();
    (body[0].text, body[0].is_aloud) = (rest.to_owned(), false);
    // An opening paragraph that bullets or a rule follow is what the party first sees.
    let second = body.iter().skip(2).position(|it| it.starts_block).map(|at| at + 2);
    let is_set_apart = |at: &usize| body[*at].follows_rule || body[*at].text.starts_with('•');
    if let Some(end) =
        second.filter(is_set_apart).filter(|_| rest.is_empty() && !body.iter().any(|it| it.is_aloud))
        && body[1..end].iter().all(|it| it.depth == 0 && it.heading.is_none() && !it.is_row && !it.is_quoted)
        && !body[end - 1].text.ends_with(':')
        && stat_lines(&prose(&body[1..end])).is_empty()
    {
        body[1..end].iter_mut().for_each(|it| it.is_aloud = true);
    }
    Room {
        key: Some(key.printed.clone()),
        name: one_line(name),
        read_aloud: prose(body.iter().filter(|it| it.is_aloud)),
        text: prose(body.iter().filter(|it| !it.is_aloud)),
        ..Room::default()
    }
}

/// Gives each key its part's number, if any is used twice. Returns each room's part.
fn tell_apart(rooms: &mut [Room]) -> Vec<usize> {
    let (mut part, mut used, mut parts) = (1, HashSet::new(), Vec::new());
    for room in rooms.iter() {
        let key = fold(room.key.as_deref().unwrap_or_default());
        if used.contains(&key) {
            (part, used) = (part + 1, HashSet::new());
        }
        used.insert(key);
        parts.push(part);
    }
    for (room, own) in rooms.iter_mut().zip(&parts).filter(|_| part > 1) {
        room.key = room.key.take().map(|key| format!("{own}/{key}"));
    }
    parts
}

/// Keyed Markdown or plain text, or Hireling's own download.
pub fn adventure(text: &str, bestiary: &Bestiary) -> Result<Reading, BadAdventure> {
    if download::is_one(text) {
        return Ok(Reading { adventure: download::read(text)?, doubts: Vec::new() });
    }
    TEXT_BYTES.check(text.len())?;
    let ((title, lines), mut doubts) = (lines(text), Vec::new());
    let mut keys = keys::keys(&lines);
    keys.extend(keys::lettered(&lines, &keys));
    keys.sort_by_key(|it| it.line);
    keys.dedup_by_key(|it| it.line);
    let unnumbered = if keys.len() < 2 { keys::unnumbered(&lines) } else { Vec::new() };
    if unnumbered.len() > 2 || keys.is_empty() && unnumbered.len() > 1 {
        keys = unnumbered;
        doubts.push(Doubt::Unnumbered);
    }
    if keys.is_empty() {
        return Err(BadAdventure::NoRooms);
    }
    ROOMS.check(keys.len())?;

    let (mut found, mut spans, mut outside) = (Adventure::default(), Vec::new(), Vec::new());
    let (mut level, mut from, mut titles) = (1, 0, 0);
    for nth in 0..=keys.len() {
        let between = &lines[from..keys.get(nth).map_or(lines.len(), |it| it.line)];
        // Of the levels that an introduction names, only one just above the first room is that room's.
        let near = if nth == 0 {
            between.iter().rposition(|it| level_of(it) == Some(1)).unwrap_or(between.len().saturating_sub(30))
        } else {
            0
        };
        for (at, line) in between.iter().enumerate() {
            level = level_of(line).filter(|_| at >= near && nth < keys.len()).unwrap_or(level);
            if titles < MOST_TABLES && wandering::is_title(line) {
                titles += 1;
                let own = level_of(line).unwrap_or(level);
                let is_new = found.wandering.iter().all(|it| it.level != Some(own) || it.rows.is_empty());
                if let Some(mut table) = is_new.then(|| wandering::wandering(&between[at..])).flatten() {
                    let rate = found.wandering.pop_if(|it| it.level == Some(own)).unwrap_or_default();
                    (table.level, table.chance, table.every_turns) =
                        (Some(own), table.chance.or(rate.chance), table.every_turns.or(rate.every_turns));
                    found.wandering.push(table);
                }
            }
        }
        outside.extend(between);
        let Some(key) = keys.get(nth) else { break };
        let body = &lines[key.line + 1..keys.get(nth + 1).map_or(lines.len(), |it| it.line)];
        from = key.line + 1 + length_of(&lines[key.line], body, nth + 1 == keys.len());
        spans.push(&lines[key.line..from]);
        found.rooms.push(Room { level, ..room(key, &lines[key.line..from]) });
    }
    if let [only] = &mut found.wandering[..] {
        only.level = None;
    }
    let first = lines
        .iter()
        .take(keys[0].line.min(5))
        .find(|it| it.heading.is_some())
        .or(lines[..keys[0].line].first());
    found.name = title
        .or(first.map(|it| it.text.clone()).filter(|it| it.len() <= 80 && !has(&words(it), SECTIONS)))
        .unwrap_or_default();
    found.text = prose(outside.into_iter().filter(|it| it.text != found.name));
    let parts = tell_apart(&mut found.rooms);
    furnish(&mut found, &spans, (&keys, &parts), bestiary);

    doubts.extend((!keys::are_places(&keys)).then_some(Doubt::NotPlaces));
    doubts.extend(Some(keys::skipped(&keys)).filter(|it| !it.is_empty()).map(Doubt::Skipped));
    doubts.extend((parts.last() > Some(&1)).then_some(Doubt::Restarts));
    doubts.extend(Some(text.matches(pdf::UNREAD_PAGE).count()).filter(|it| *it > 0).map(Doubt::UnreadPages));
    Ok(Reading { adventure: found, doubts })
}

/// Reads each room's foes, treasure, traps and exits from its words.
fn furnish(found: &mut Adventure, spans: &[&[Line]], (keys, parts): (&[Key], &[usize]), bestiary: &Bestiary) {
    let texts: Vec<_> = found.rooms.iter().map(|it| format!("{}\n{}", it.text, it.read_aloud)).collect();
    let statted: Vec<_> = texts.iter().map(|it| stat_lines(it)).collect();
    let mut bestiary = bestiary.clone();
    bestiary.learn(&stat_lines(&found.text), true);
    statted.iter().for_each(|it| bestiary.learn(it, false));
    let mut places = HashMap::new();
    for (at, (key, part)) in keys.iter().zip(parts).enumerate() {
        for name in key.printed.split(['-', '&', ',']).rev().chain([&*key.printed]) {
            places.insert((*part, name.to_lowercase()), at);
        }
    }
    let mut ways = Vec::new();
    for (at, room) in found.rooms.iter_mut().enumerate() {
        let stressed: Vec<_> = spans[at].iter().flat_map(|it| &it.stressed).map(String::as_str).collect();
        room.foes = bestiary.in_text(&texts[at], &statted[at], &stressed);
        if room.foes.is_empty() && spans[at][0].heading.is_none() && room.name.contains(char::is_lowercase) {
            room.foes = bestiary.in_text(&room.name, &[], &[]);
        }
        let prose = without(&texts[at], &statted[at]);
        room.treasure = contents::treasure(&prose);
        room.traps = contents::traps(&room.name, &prose, !room.foes.is_empty());
        ways.extend(exits::exits(at, &prose, &stressed, |key| {
            places.get(&(parts[at], key.to_lowercase())).copied()
        }));
    }
    found.ways = exits::merged(ways);
    for row in found.wandering.iter_mut().flat_map(|it| &mut it.rows) {
        row.foes = bestiary.in_row(&row.text);
    }
}

/// The first sentence or two of a room's text, for a GM to read aloud or to change. It may be empty.
pub fn opening(text: &str) -> String {
    let (mut opening, first) = (String::new(), text.lines().next().unwrap_or_default());
    for sentence in sentences(first.trim_start_matches("• ")) {
        let gives_much_away = !contents::treasure(sentence).is_empty() || has(&words(sentence), SECRETS);
        if opening.len() > 150 || gives_much_away {
            break;
        }
        opening = format!("{opening} {sentence}");
    }
    opening.trim().to_owned()
}

/// A command's option has no line breaks, so in one each key in turn is taken to start a line.
pub fn with_line_breaks(text: &str) -> String {
    if text.contains('\n') || text.contains("\\n") {
        return text.replace("\\n", "\n");
    }
    let (mut broken, mut next) = (String::new(), 1);
    for word in text.split(' ') {
        let is_key = word
            .trim_start_matches('*')
            .strip_prefix(&next.to_string())
            .is_some_and(|it| it.starts_with(['.', ':', ')', '*']));
        next += i64::from(is_key);
        // A heading would take in all of its room's text.
        broken.extend([
            if is_key { "\n\n" } else { " " },
            if word.chars().all(|c| c == '#') { "" } else { word },
        ]);
    }
    broken
}
