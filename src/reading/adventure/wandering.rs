//! A module's table of wandering monsters, and how often it is checked.

use super::lines::{Line, prose};
use super::model::{Wandering, WanderingRow};
use super::words::{Word, chance_in_six, words};
use crate::reading::amounts::leading_number;
use crate::reading::printed::random_table;

/// How far below its title a table may end.
const MOST_LINES: usize = 150;

/// It starts with `Wandering monsters` or `Random encounters`, or is a short title that has them.
pub fn is_title(line: &Line) -> bool {
    let start = line.text.char_indices().nth(60).map_or(&*line.text, |(at, _)| &line.text[..at]);
    let words = words(start);
    let names = |it: &[Word]| {
        it[0].is("wandering random") && it[1].is("monster monsters encounter encounters")
            || it[0].is("encounter") && it[1].is("table")
    };
    let is_short = line.heading.is_some() || line.is_row || words.len() <= 6 && !line.text.ends_with('.');
    match words.windows(2).position(names) {
        Some(at) => line.text.starts_with(|c: char| !c.is_lowercase()) && (at == 0 || is_short),
        None if line.is_row => {
            matches!(&words[..], [die, what] if die.text.contains(|c: char| c.is_ascii_digit()) && die.lower.contains('d') && what.is("monster monsters encounter"))
        }
        None => {
            line.heading.is_some() && words.len() <= 2 && words.iter().any(|it| it.is("encounters wanderers"))
        }
    }
}

/// `every 2 turns`, `every other turn`, `each turn`, `every 30 minutes`.
fn turns_between(words: &[Word]) -> Option<i64> {
    (0..words.len()).filter(|at| words[*at].is("every each per")).find_map(|at| {
        let next = words.get(at + 1)?;
        let ordinal =
            ["other second 2nd", "third 3rd"].iter().position(|it| next.is(it)).map(|it| it as i64 + 2);
        let number = ordinal.or_else(|| Some(leading_number(&next.lower)?.0));
        let unit = words.get(at + 1 + usize::from(number.is_some()))?;
        let minutes =
            [("turn turns", 10), ("minutes", 1), ("hour hours", 60)].iter().find(|it| unit.is(it.0))?.1;
        Some(number.unwrap_or(1).checked_mul(minutes)? / 10).filter(|it| (1..=144).contains(it))
    })
}

/// `lines` start with the title, and end before the next room.
pub fn wandering(lines: &[Line]) -> Option<Wandering> {
    let depth = lines[0].heading.unwrap_or(usize::MAX);
    let ends = |it: &Line| it.heading.is_some_and(|own| own <= depth);
    let lines = &lines[..1 + lines[1..].iter().take(MOST_LINES).take_while(|it| !ends(it)).count()];
    let texts = |lines: &mut dyn Iterator<Item = &Line>| {
        lines.map(|it| it.text.replacen("• ", "- ", 1)).collect::<Vec<_>>()
    };
    let mut grid = texts(&mut lines.iter().skip_while(|it| !it.is_row).take_while(|it| it.is_row));
    if let Some(header) = grid.first() {
        grid.insert(1, "|---".repeat(header.matches('|').count().saturating_sub(1)) + "|");
    }
    let is_first_row = |it: &&Line| {
        words(&it.text).first().is_some_and(|it| {
            it.start < 5 && it.lower.split(['-', '–']).next().is_some_and(|it| matches!(it, "1" | "2" | "01"))
        }) && chance_in_six(&words(&it.text)).is_none()
    };
    let numbered = texts(&mut lines[1..].iter().skip_while(|it| !is_first_row(it)));
    let bullets = texts(&mut lines.iter().filter(|it| it.text.starts_with('•')));
    let text = prose(lines);
    let run_in = text
        .lines()
        .take(2)
        .filter_map(|it| Some(it.rsplit_once(": 1")?.1))
        .map(|it| format!("1{it}"))
        .next();
    // Each under a heading of its own, with its figures.
    let entries = lines[1..]
        .chunk_by(|_, next| next.heading.is_none())
        .filter(|it| it[0].heading.is_some() && it.len() > 1);
    let headed: Vec<_> = entries.map(|it| format!("- {}: {}", it[0].text, it[1].text)).collect();
    let forms = [
        grid.join("\n"),
        run_in.unwrap_or_default(),
        numbered.join("\n"),
        headed.join("\n"),
        bullets.join("\n"),
    ];
    let table = forms.iter().find_map(|it| random_table(it).ok().filter(|it| it.rows.len() > 1));
    let words = words(&text);
    let (every_turns, chance) = (turns_between(&words), chance_in_six(&words[..words.len().min(80)]));
    let (die, rows) = table.map(|it| (it.die.to_string(), it.rows)).unwrap_or_default();
    let rows: Vec<_> = rows
        .into_iter()
        .map(|it| WanderingRow { from: it.from, to: it.to, text: it.text, foes: Vec::new() })
        .collect();
    (!rows.is_empty() || every_turns.is_some() || chance.is_some()).then_some(Wandering {
        level: None,
        die,
        rows,
        every_turns,
        chance,
    })
}
