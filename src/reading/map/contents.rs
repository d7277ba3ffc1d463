//! donjon's words for monsters, traps and treasure, without what belongs to other editions.

use crate::reading::adventure::model::{Foes, Room, Trap, Treasure, Wandering, WanderingRow};

/// Divides monsters from their treasure, and a chest from what it holds.
const DIVIDER: &str = "--";

pub fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

pub fn has_word(text: &str, word: &str) -> bool {
    text.split(|c: char| !c.is_alphanumeric()).any(|it| it.eq_ignore_ascii_case(word))
}

/// Rewrites what is inside each innermost pair of brackets, or with `None` drops the pair.
fn brackets(text: &str, rewrite: impl Fn(&str) -> Option<String>) -> String {
    let mut parts = text.split('(');
    let mut written = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let Some((inside, after)) = part.split_once(')') else {
            written.extend(["(", part]);
            continue;
        };
        match rewrite(inside) {
            Some(inside) => written.extend(["(", &inside, ")"]),
            None => written.truncate(written.trim_end().len()),
        }
        written.push_str(after);
    }
    one_line(&written)
}

/// `Eel (cr 1, mm 9) and 3 x 2nd Level Warrior Newt; hard, 275 xp` is an Eel and 3 Newt.
fn foes(line: &str) -> Vec<Foes> {
    let line = brackets(line, |_| None);
    let kinds = line.split([';', ',']).next().unwrap_or_default().split(" and ");
    let foes = kinds.map(|kind| {
        let counted = kind.split_once(" x ").filter(|(count, _)| count.parse::<u16>().is_ok());
        let (count, name) = counted.unwrap_or(("1", kind));
        let name = name.split_once(" Level Warrior ").map_or(name, |(_, name)| name);
        Foes { name: name.trim().to_owned(), count: count.to_owned(), line: None }
    });
    foes.filter(|it| !it.name.is_empty()).collect()
}

/// A price is always for one, and a page number marks an item as magic.
fn treasure(lines: &[String], hidden: bool) -> Option<Treasure> {
    let text = one_line(&lines.join("; "));
    let text = text.split("hoard total").next()?.trim_start_matches("Treasure:").trim_matches([' ', ';']);
    let is_page = |part: &str| part.rsplit_once(' ').is_some_and(|(_, page)| page.parse::<u16>().is_ok());
    let text = brackets(text, |inside| match inside {
        _ if inside.starts_with("total ") => None,
        _ if inside.split(',').any(is_page) => Some("magic".to_owned()),
        _ if inside.ends_with(" gp") => Some(format!("{inside} each")),
        _ => Some(inside.to_owned()),
    });
    let lots = text
        .split_inclusive([',', ';'])
        .map(|it| if it.contains(" x ") { it.to_owned() } else { it.replace(" each)", ")") });
    let text: String = lots.collect();
    (!text.is_empty() && text != "None").then(|| Treasure { text: text.replace(" x ", " "), hidden })
}

pub fn trap(text: &str, is_small: bool) -> Trap {
    Trap { text: one_line(text), is_small, ..Trap::default() }
}

fn divided(lines: &[String]) -> (&[String], &[String]) {
    lines.iter().position(|it| it == DIVIDER).map_or((lines, &[]), |at| (&lines[..at], &lines[at + 1..]))
}

pub fn add_text(room: &mut Room, text: &str) {
    room.text.extend([if room.text.is_empty() { "" } else { "\n\n" }, &one_line(text)]);
}

pub fn add_monsters(room: &mut Room, lines: &[String]) {
    let (monsters, rest) = divided(lines);
    room.foes.extend(monsters.iter().flat_map(|line| foes(line)));
    let (hoard, others): (Vec<_>, Vec<_>) = rest.iter().cloned().partition(|it| it.starts_with("Treasure:"));
    monsters.iter().chain(&others).filter(|it| *it != DIVIDER).for_each(|line| add_text(room, line));
    room.treasure.extend(treasure(&hoard, false));
}

/// A chest, any trap on it, and then what it holds.
pub fn add_chest(room: &mut Room, lines: &[String]) {
    let (chest, hoard) = divided(lines);
    let Some((chest, traps)) = chest.split_first() else { return };
    add_text(room, chest);
    room.traps.extend(traps.iter().map(|text| trap(text, true)));
    let hidden = ["hidden", "invisible", "concealed", "buried"].iter().any(|word| has_word(chest, word));
    room.treasure.extend(treasure(hoard, hidden));
}

/// A corridor's traps and its dressing come in one list. Dressing is a sentence, and a trap has a title.
pub fn add_feature(room: &mut Room, summary: &str, detail: &str) {
    let words: Vec<_> = summary.split(' ').collect();
    if words.len() <= 6 && words[words.len() - 1].starts_with(char::is_uppercase) {
        room.traps.push(trap(detail, false));
    } else {
        add_text(room, detail);
    }
}

/// Each row is its monsters, a comma, and what they are doing.
pub fn wandering<'a>(rows: impl Iterator<Item = &'a String>) -> Option<Wandering> {
    let row = |(face, row): (i64, &String)| {
        let foes = foes(row);
        let met: Vec<_> = foes.iter().map(|it| format!("{} {}", it.count, it.name)).collect();
        let plain = brackets(row, |_| None);
        let doing = plain.split_once(" xp").or_else(|| plain.find(',').map(|at| plain.split_at(at)));
        WanderingRow {
            from: face,
            to: face,
            text: met.join(" and ") + doing.map_or("", |(_, doing)| doing),
            foes,
        }
    };
    let rows: Vec<_> = (1..).zip(rows).map(row).collect();
    (!rows.is_empty()).then(|| Wandering { die: format!("1d{}", rows.len()), rows, ..Wandering::default() })
}

/// What a magical feature does is the GM's. The table hears only that it is there.
pub fn add_features(room: &mut Room, line: &str) {
    for feature in one_line(line).split(", and ") {
        let words: Vec<_> = feature.split(' ').collect();
        let seen = match words[..] {
            [article, "magical", _, ..] => {
                add_text(room, &format!("{}.", capital(feature)));
                let place = words.iter().position(|it| ["room", "wall"].contains(it));
                let thing = words[2..=place.unwrap_or(2).max(2)].join(" ");
                let article = if thing.starts_with(['a', 'e', 'i', 'o', 'u']) { "an" } else { article };
                format!("There is {} {thing}", article.to_lowercase())
            }
            _ => feature.replace("magical ", ""),
        };
        room.read_aloud += &format!(" {}.", capital(&seen));
    }
}

pub fn capital(word: &str) -> String {
    word.chars().take(1).flat_map(char::to_uppercase).chain(word.chars().skip(1)).collect()
}
