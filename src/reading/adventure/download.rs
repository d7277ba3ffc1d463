//! Hireling's own Markdown, which reads back as it was written. `docs/adventures.md` describes it.

use std::collections::HashMap;
use std::fmt::Write;

use serde_json::{Value, json};

use super::exits::described;
use super::model::{Adventure, Foes, Room, Trap, Treasure, Wandering, WanderingRow, Way, WayKind};
use super::stats::count;
use super::words::{chance_in_six, has, one_line, words};
use crate::refusal::Mistake;
use crate::text::{fold, keyword, keywords, number, quote};

const MARK: &str = "<!-- Hireling adventure, format 1 -->";
const WAYS: &str = "Ways";
const WANDERING: &str = "Wandering monsters";
const OUTSIDE: &str = "outside";
/// The fields of a room or a way that have words of their own. Any other is kept as JSON in a comment.
const IN_WORDS: [&str; 16] = [
    "key",
    "name",
    "level",
    "text",
    "read_aloud",
    "foes",
    "treasure",
    "traps",
    "rooms",
    "kind",
    "secret",
    "locked",
    "stuck",
    "trap",
    "direction",
    "is_guess",
];

keywords! {
    /// What starts a line that is not text.
    pub enum Label { Level, Foes, Stats, Treasure, HiddenTreasure, Trap, SmallTrap, Does, Chance, Catches, Way, Note, Die, Turns, Row }
}

#[derive(Debug, thiserror::Error)]
#[error("Line {number}, {}, cannot be read: {cause}", quote(.text))]
pub struct BadLine {
    number: usize,
    text: String,
    cause: &'static str,
}

impl Mistake for BadLine {}

type Read<T> = Result<T, &'static str>;

pub fn is_one(text: &str) -> bool {
    text.trim_start_matches(['\u{feff}', ' ', '\r', '\n']).starts_with(MARK)
}

fn labelled(line: &str) -> Option<(Label, &str)> {
    let (label, value) =
        line.trim_start_matches(['-', '*', ' ', '\t']).split_once(':').filter(|(it, _)| it.len() < 20)?;
    Some((keyword(label.trim_end_matches('*'))?, value.strip_prefix("**").unwrap_or(value).trim()))
}

/// A backslash keeps a line of text from being taken for anything else.
fn write_text(out: &mut String, text: &str) {
    for line in text.lines() {
        let is_special = line.starts_with(['#', '>', '<', '\\']) || labelled(line).is_some();
        let _ = write!(out, "{}{line}\n\n", if is_special { "\\" } else { "" });
    }
}

fn write_foes(out: &mut String, foes: &[Foes], indent: &str) {
    for Foes { name, count, line } in foes {
        let _ = writeln!(out, "{indent}- Foes: {count} {name}");
        let _ = line.iter().try_for_each(|line| writeln!(out, "{indent}  - Stats: {line}"));
    }
}

fn write_trap(out: &mut String, Trap { text, power, chance, is_small, catches_all }: &Trap, indent: &str) {
    let _ = writeln!(out, "{indent}- {}: {text}", if *is_small { "Small trap" } else { "Trap" });
    let _ = power.iter().try_for_each(|power| writeln!(out, "{indent}  - Does: {power}"));
    let _ = writeln!(out, "{indent}  - Chance: {chance}-in-6");
    if *catches_all {
        let _ = writeln!(out, "{indent}  - Catches: everyone");
    }
}

fn write_rest(out: &mut String, mut fields: Value) {
    fields.as_object_mut().into_iter().for_each(|it| it.retain(|name, _| !IN_WORDS.contains(&name.as_str())));
    if fields != json!({}) {
        let _ = writeln!(out, "  <!-- {fields} -->");
    }
}

/// A room's level, foes, treasure and traps, a line each.
pub fn contents(room: &Room) -> String {
    let mut out = format!("- Level: {}\n", room.level);
    write_foes(&mut out, &room.foes, "");
    for Treasure { text, hidden } in &room.treasure {
        let _ = writeln!(out, "- {}: {text}", if *hidden { "Hidden treasure" } else { "Treasure" });
    }
    room.traps.iter().for_each(|trap| write_trap(&mut out, trap, ""));
    out
}

/// As `secret locked door north`, which [`way`] reads.
pub fn way_in_words(way: &Way) -> String {
    let marks =
        [(way.is_guess, "likely "), (way.secret, "secret "), (way.locked, "locked "), (way.stuck, "stuck ")];
    let marks: String = marks.iter().filter(|it| it.0).map(|it| it.1).collect();
    let kind = if way.kind == WayKind::Open { "passage".to_owned() } else { way.kind.to_string() };
    format!("{marks}{kind}{}", way.direction.map(|it| format!(" {it}")).unwrap_or_default())
}

/// A way between no rooms yet. With no kind, it is a door if it is secret, locked or stuck.
pub fn way(typed: &str) -> Option<Way> {
    let own = words(typed);
    let (locked, stuck) = (has(&own, "locked"), has(&own, "stuck barred"));
    let implied =
        format!("{typed} {}", if locked || stuck || has(&own, "secret") { "door" } else { "passage" });
    let direction = own.iter().find_map(|it| keyword(it.text));
    let is_plain =
        own.iter().all(|it| it.is("likely secret locked stuck barred open") || direction.is_some());
    let way = described(&own).or_else(|| described(&words(&implied)).filter(|_| is_plain))?;
    Some(Way { locked, stuck, direction, is_guess: has(&own, "likely"), ..way })
}

pub fn write(adventure: &Adventure) -> String {
    let mut out = format!("{MARK}\n# {}\n\n", adventure.name);
    write_text(&mut out, &adventure.text);
    let key = |at: usize| adventure.rooms[at].key.clone().unwrap_or_else(|| format!("({})", at + 1));
    for (at, room) in adventure.rooms.iter().enumerate() {
        let _ = write!(out, "{}\n\n", format!("## {}. {}", key(at), room.name).trim_end());
        let _ = room.read_aloud.lines().try_for_each(|line| write!(out, "> {line}\n\n"));
        write_text(&mut out, &room.text);
        out += &contents(room);
        write_rest(&mut out, json!(room));
        out.push('\n');
    }
    let _ = write!(out, "## {WAYS}\n\n");
    for way in &adventure.ways {
        let [near, far] = way.rooms.map(|it| it.map_or(OUTSIDE.to_owned(), key));
        let _ = writeln!(out, "- Way: {near} to {far}: {}", way_in_words(way));
        let _ = way.text.lines().try_for_each(|text| writeln!(out, "  - Note: {text}"));
        way.trap.iter().for_each(|trap| write_trap(&mut out, trap, "  "));
        write_rest(&mut out, json!(way));
    }
    for table in &adventure.wandering {
        let _ = write!(out, "\n## {WANDERING}\n\n");
        let _ = table.level.iter().try_for_each(|level| writeln!(out, "- Level: {level}"));
        let _ = table.chance.iter().try_for_each(|chance| writeln!(out, "- Chance: {chance}-in-6"));
        let _ = table.every_turns.iter().try_for_each(|turns| writeln!(out, "- Turns: {turns}"));
        let _ = table.die.lines().try_for_each(|die| writeln!(out, "- Die: {die}"));
        for WanderingRow { from, to, text, foes } in &table.rows {
            let _ = writeln!(out, "- Row: {from} to {to}: {text}");
            write_foes(&mut out, foes, "  ");
        }
    }
    out
}

fn whole(value: &str) -> Read<i64> {
    number(value).ok_or("it needs a whole number.")
}

fn chance(value: &str) -> Read<i64> {
    chance_in_six(&words(value)).ok_or("write a chance like `2-in-6`.")
}

fn read_foes(foes: &mut Vec<Foes>, label: Label, value: &str) -> Read<()> {
    if label == Label::Stats {
        foes.last_mut().ok_or("`Stats` must follow `Foes`.")?.line = Some(value.to_owned());
        return Ok(());
    }
    let is_count = |it: &str| count(it).is_some() || crate::reading::amounts::amount(it).is_ok();
    let (count, name) = value.split_once(' ').filter(|(it, _)| is_count(it)).unwrap_or(("1", value));
    foes.push(Foes { name: name.trim().to_owned(), count: count.to_owned(), line: None });
    Ok(())
}

fn read_trap(traps: &mut Vec<Trap>, label: Label, value: &str) -> Read<()> {
    match (label, traps.last_mut()) {
        (Label::Trap | Label::SmallTrap, _) => traps.push(Trap {
            text: value.to_owned(),
            is_small: label == Label::SmallTrap,
            ..Trap::default()
        }),
        (Label::Does, Some(trap)) => trap.power = Some(value.to_owned()).filter(|it| !it.is_empty()),
        (Label::Chance, Some(trap)) => trap.chance = chance(value)?,
        (Label::Catches, Some(trap)) => {
            let known = ["one", "everyone"].iter().position(|it| *it == fold(value));
            trap.catches_all = known.ok_or("a trap catches `one` or `everyone`.")? == 1;
        }
        (Label::Does | Label::Chance | Label::Catches, None) => return Err("it must follow a `Trap`."),
        _ => return Err("that label does not belong here."),
    }
    Ok(())
}

fn read_content(room: &mut Room, label: Label, value: &str) -> Read<()> {
    match label {
        Label::Level => room.level = whole(value)?,
        Label::Foes | Label::Stats => read_foes(&mut room.foes, label, value)?,
        Label::Treasure | Label::HiddenTreasure => {
            room.treasure.push(Treasure { text: value.to_owned(), hidden: label == Label::HiddenTreasure })
        }
        _ => read_trap(&mut room.traps, label, value)?,
    }
    Ok(())
}

fn each_line(text: &str, mut read: impl FnMut(&str) -> Read<()>) -> Result<(), BadLine> {
    let lines = text.lines().map(one_line).zip(1..).filter(|(line, _)| !line.is_empty());
    lines
        .into_iter()
        .try_for_each(|(text, number)| read(&text).map_err(|cause| BadLine { number, text, cause }))
}

/// The way back from [`contents`].
pub fn with_contents(room: Room, typed: &str) -> Result<Room, BadLine> {
    let mut room = Room { foes: Vec::new(), treasure: Vec::new(), traps: Vec::new(), ..room };
    each_line(typed, |line| {
        let (label, value) = labelled(line).ok_or("start it with `Foes:`, `Stats:`, `Treasure:`, `Hidden treasure:`, `Trap:`, `Does:`, `Chance:` or `Level:`.")?;
        read_content(&mut room, label, value)
    })?;
    Ok(room)
}

fn with_rest<T: serde::Serialize + serde::de::DeserializeOwned>(whole: &mut T, comment: &str) -> Read<()> {
    const DAMAGED: &str = "this comment holds the map, and is damaged.";
    let Ok(Value::Object(rest)) = serde_json::from_str(comment) else { return Err(DAMAGED) };
    let mut fields = json!(whole);
    rest.into_iter().for_each(|(name, value)| fields[name] = value);
    *whole = serde_json::from_value(fields).map_err(|_| DAMAGED)?;
    Ok(())
}

fn read_wandering(table: &mut Wandering, label: Label, value: &str) -> Read<()> {
    const ROW: &str = "write a row like `1 to 2: rats`.";
    match label {
        Label::Level => table.level = Some(whole(value)?),
        Label::Chance => table.chance = Some(chance(value)?),
        Label::Turns => table.every_turns = Some(whole(value)?),
        Label::Die => table.die = value.to_owned(),
        Label::Row => {
            let (rolls, text) = value.split_once(':').ok_or(ROW)?;
            let (from, to) = rolls.split_once(" to ").unwrap_or((rolls, rolls));
            let (from, to) = number(from).zip(number(to)).ok_or(ROW)?;
            table.rows.push(WanderingRow { from, to, text: text.trim().to_owned(), foes: Vec::new() });
        }
        Label::Foes | Label::Stats => {
            read_foes(&mut table.rows.last_mut().ok_or("it must follow a `Row`.")?.foes, label, value)?
        }
        _ => return Err("that label does not belong here."),
    }
    Ok(())
}

fn read_way(ways: &mut Vec<Way>, places: &HashMap<String, usize>, label: Label, value: &str) -> Read<()> {
    const WAY: &str = "write a way like `Way: 1 to 2: locked door north`.";
    if label == Label::Way {
        let (ends, kind) = value.split_once(':').unwrap_or((value, ""));
        let (near, far) = ends.split_once(" to ").ok_or(WAY)?;
        let find = |key: &str| match places.get(&fold(key)) {
            None if fold(key) != OUTSIDE => Err("no room above it has that key."),
            found => Ok(found.copied()),
        };
        ways.push(Way { rooms: [find(near)?, find(far)?], ..way(kind).ok_or(WAY)? });
        return Ok(());
    }
    let way = ways.last_mut().ok_or(WAY)?;
    if label == Label::Note {
        way.text = value.to_owned();
        return Ok(());
    }
    let mut traps = Vec::from_iter(way.trap.take());
    read_trap(&mut traps, label, value)?;
    way.trap = traps.pop();
    Ok(())
}

enum Section {
    Opening,
    Room,
    Ways,
    Wandering,
}

fn add_line(text: &mut String, line: &str) {
    *text += if text.is_empty() { "" } else { "\n" };
    *text += line;
}

pub fn read(text: &str) -> Result<Adventure, BadLine> {
    let (mut found, mut section, mut places) = (Adventure::default(), Section::Opening, HashMap::new());
    each_line(text.trim_start_matches('\u{feff}'), |line| {
        if let Some(heading) = line.strip_prefix("## ") {
            section = match fold(heading) {
                it if it == fold(WAYS) => Section::Ways,
                it if it == fold(WANDERING) => {
                    found.wandering.push(Wandering::default());
                    Section::Wandering
                }
                _ => {
                    let (key, name) = heading.split_once(' ').unwrap_or((heading, ""));
                    let key = key.strip_suffix(['.', ':']).ok_or("a room's heading is like `## 7. Well`.")?;
                    places
                        .insert(fold(key), found.rooms.len())
                        .map_or(Ok(()), |_| Err("that key is used twice."))?;
                    let key = Some(key.to_owned()).filter(|it| !it.starts_with('('));
                    found.rooms.push(Room { key, name: name.to_owned(), ..Room::default() });
                    Section::Room
                }
            };
            return Ok(());
        }
        let comment = line.strip_prefix("<!--").and_then(|it| it.strip_suffix("-->")).map(str::trim);
        let plain = line.strip_prefix('\\').unwrap_or(line);
        match (&section, found.rooms.last_mut(), comment, labelled(line)) {
            (Section::Room, Some(room), Some(json), _) if json.starts_with('{') => with_rest(room, json)?,
            (Section::Ways, _, Some(json), _) if json.starts_with('{') => {
                with_rest(found.ways.last_mut().ok_or("it must follow a `Way`.")?, json)?
            }
            (_, _, Some(_), _) => {}
            (Section::Room, Some(room), _, Some((label, value))) => read_content(room, label, value)?,
            (Section::Room, Some(room), ..) => match line.strip_prefix('>') {
                Some("") => {}
                Some(aloud) => add_line(&mut room.read_aloud, aloud.trim()),
                None => add_line(&mut room.text, plain),
            },
            (Section::Ways, _, _, Some((label, value))) => read_way(&mut found.ways, &places, label, value)?,
            (Section::Wandering, _, _, Some((label, value))) => {
                found.wandering.last_mut().map_or(Ok(()), |it| read_wandering(it, label, value))?
            }
            _ => match line.strip_prefix('#').filter(|it| found.name.is_empty() && !it.starts_with('#')) {
                Some(name) => found.name = name.trim().to_owned(),
                None => add_line(&mut found.text, plain),
            },
        }
        Ok(())
    })?;
    Ok(found)
}
