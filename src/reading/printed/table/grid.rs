//! Tables of rows and columns, from Markdown or a spreadsheet.

use super::die::TableDie;
use super::draft::{Draft, is_header};
use super::mentions::heads_counts;
use super::printed::TableDoubt;
use super::span::{Span, are_in_step};
use crate::reading::prelude::*;
use crate::reading::printed::pipes::is_rule;

/// Columns that are searched for rolls. Later ones are only text.
const SEARCHED: usize = 24;

/// Rows that are searched for the header.
const MOST_TITLES: usize = 8;
const WEIGHTS: &str = "weight weights wt chance odds probability frequency likelihood percent %";

pub type Cells = Vec<String>;

/// The first table with pipes between its cells.
pub fn markdown(lines: &[&str]) -> Option<Draft> {
    let is_piped = |line: &&str| {
        line.contains('|') && cells(line).len() + usize::from(line.trim_start().starts_with('|')) > 1
    };
    let start = lines.iter().position(is_piped)?;
    let (mut rows, mut end, mut rule) = (Vec::<Cells>::new(), start, None);
    for (at, line) in lines.iter().enumerate().skip(start).filter(|(_, line)| !line.trim().is_empty()) {
        let heads_another =
            at > end && lines.get(at + 1).is_some_and(|next| is_rule(next) && next.contains('|'));
        if heads_another || !(is_piped(line) || is_rule(line)) {
            break;
        }
        end = at + 1;
        if is_rule(line) { rule = rule.or(Some(rows.len())) } else { rows.push(cells(line)) }
    }
    let filled = lines.iter().filter(|line| !line.trim().is_empty()).count();
    let has_header = rule == Some(1) && is_filled(&rows[0]) && Span::whole(cell(&rows[0], 0)).is_none();
    rows.retain(|row| is_filled(row));
    if rows.is_empty() || !(rule.is_some() || (rows.len() > 1 && 2 * rows.len() > filled)) {
        return None;
    }
    let mut draft = transposed(&rows).map_or_else(|| grid(&rows, has_header), |rows| grid(&rows, false));
    draft.skipped.extend(lines[end..].iter().map(|line| for_display(line)));
    draft.read_preamble(&lines[..start]);
    Some(draft)
}

/// Turns a table whose rolls run across the top, so that they run down the side.
fn transposed(rows: &[Cells]) -> Option<Vec<Cells>> {
    let (top, below) = rows.split_first().filter(|(_, below)| (1..=SEARCHED).contains(&below.len()))?;
    let rolls: Vec<_> = top.iter().skip(1).map(|cell| Span::whole(cell)).collect::<Option<_>>()?;
    let runs_across =
        rolls.len() > 1 && are_in_step(&rolls) && below.iter().all(|row| Span::whole(cell(row, 0)).is_none());
    runs_across.then(|| {
        (0..top.len()).map(|column| rows.iter().map(|row| cell(row, column).to_owned()).collect()).collect()
    })
}

fn cells(line: &str) -> Cells {
    let line = line.trim().trim_start_matches(['>', ' ']);
    let line =
        line.strip_prefix("- ").filter(|rest| rest.starts_with(|c: char| c.is_ascii_digit())).unwrap_or(line);
    let line = line.strip_prefix('|').unwrap_or(line);
    // A pipe is text after a backslash, and between square brackets, as in a wiki's link.
    let (mut before, mut depth) = (' ', 0);
    let is_balanced = line.matches('[').count() == line.matches(']').count();
    let is_edge = |c| {
        depth += i32::from(c == '[') - i32::from(c == ']');
        std::mem::replace(&mut before, c) != '\\' && c == '|' && (depth <= 0 || !is_balanced)
    };
    line.split_terminator(is_edge).map(for_display).collect()
}

fn cell(row: &[String], column: usize) -> &str {
    row.get(column).map_or("", String::as_str)
}

fn spans(rows: &[Cells], column: usize) -> Vec<Span> {
    rows.iter().filter_map(|row| Span::whole(cell(row, column))).collect()
}

pub fn is_filled(row: &[String]) -> bool {
    row.iter().any(|cell| !cell.is_empty())
}

pub fn is_wide(row: &[String]) -> bool {
    row.iter().filter(|cell| !cell.is_empty()).count() > 1
}

fn heads_rolls(heading: &str) -> bool {
    TableDie::named_in(heading).is_some() || is_header(heading) && !tokens(heading).has_any(WEIGHTS)
}

/// The titles, the header (which may be empty) and the rows below it.
pub fn sections(rows: &[Cells], has_header: bool) -> (&[Cells], &[String], &[Cells]) {
    let has_no_rolls = |at: &usize| rows[*at].iter().all(|cell| Span::whole(cell).is_none());
    let stands_over_rolls = |at: &usize| {
        let is_heading = |text: &str| heads_rolls(text) || tokens(text).is(0, WEIGHTS);
        rows[*at]
            .iter()
            .zip(&rows[at + 1])
            .any(|(text, below)| is_heading(text) && Span::whole(below).is_some())
    };
    let named =
        (0..MOST_TITLES.min(rows.len().saturating_sub(1))).filter(has_no_rolls).find(stands_over_rolls);
    let first_wide = rows.iter().position(|row| is_wide(row)).filter(has_no_rolls);
    // Below a header of words, `2d4` is a number of monsters.
    let in_words =
        first_wide.filter(|at| rows[*at].iter().filter(|it| is_header(it) || heads_counts(it)).count() > 1);
    match in_words.or(named).or(has_header.then_some(0)).or(first_wide) {
        Some(at) => (&rows[..at], &rows[at], &rows[at + 1..]),
        None => (&[], &[], rows),
    }
}

/// The column of rolls: one under a die, or else the first that looks like it. Only the leftmost column may
/// have its rolls out of step.
pub fn roll_column(header: &[String], rows: &[Cells]) -> Option<usize> {
    let first = (0..SEARCHED).find(|column| rows.iter().any(|row| !cell(row, *column).is_empty()))?;
    let named = (first..SEARCHED).filter(|column| {
        TableDie::named_in(cell(header, *column)).is_some()
            || tokens(cell(header, *column)).has_any("roll die dice range")
    });
    named.chain(first..SEARCHED).find(|column| {
        let (spans, heading) = (spans(rows, *column), cell(header, *column));
        let filled = rows.iter().filter(|row| !cell(row, *column).is_empty()).count();
        let starts_low = spans.first().is_some_and(|first| first.from <= 3);
        let is_likely = are_in_step(&spans) && (heads_rolls(heading) || starts_low && header.is_empty());
        // `Level` or `Number` may head the first column too, but their figures repeat or leap about.
        let is_unnamed = heading.is_empty() || heads_rolls(heading) && !heads_counts(heading) || filled == 1;
        let is_orderly = spans.len() == filled && spans.is_sorted_by(|a, b| a.to < b.from)
            || are_in_step(&spans) && spans.is_sorted_by(|a, b| a != b);
        let is_first = *column == first && (is_unnamed || is_orderly);
        !spans.is_empty() && 2 * spans.len() >= filled && (is_first || is_likely && *column != first)
    })
}

/// A column that gives each row's chance as a weight or a percentage, and those as whole numbers.
pub fn weights(header: &[String], rows: &[Cells]) -> Option<(usize, Vec<i64>)> {
    let column =
        header.iter().position(|heading| tokens(heading).has_any(WEIGHTS) && !heading.contains("d%"))?;
    let weight =
        |row: &Cells| cell(row, column).trim_end_matches(['%', ' ']).replace(',', ".").parse::<f64>().ok();
    // A row with no readable weight gets none, and so is reported as left out.
    let weights: Vec<_> =
        rows.iter().map(|row| weight(row).filter(|it| (0.0..1e6).contains(it)).unwrap_or(0.0)).collect();
    let scale = [1.0, 10.0, 100.0]
        .into_iter()
        .find(|scale| weights.iter().all(|it| (it * scale + 1e-6).fract() < 1e-4))?;
    // `Chance` or a bare `%` may also head the rolls of a d100.
    let is_rolls = spans(rows, column).iter().any(|span| span.from < span.to)
        || header[column] == "%" && weights.iter().sum::<f64>().round() != 100.0;
    let is_readable = 2 * weights.iter().filter(|it| **it > 0.0).count() >= rows.len().max(1);
    (is_readable && !is_rolls)
        .then(|| (column, weights.iter().map(|it| (it * scale).round() as i64).collect()))
}

/// `has_header` says that the first row is known to be one.
pub fn grid(all: &[Cells], has_header: bool) -> Draft {
    let (mut draft, (titles, header, rows)) = (Draft::default(), sections(all, has_header));
    let mut titles: Vec<_> = titles.iter().map(|row| row.join(" ")).collect();
    let rolls = roll_column(header, rows);
    let is_overruled = |weights: usize| {
        rolls
            .is_some_and(|it| it != weights && heads_rolls(cell(header, it)) && are_in_step(&spans(rows, it)))
    };
    if let Some((column, weights)) = weights(header, rows).filter(|(column, _)| !is_overruled(*column)) {
        draft.doubts.push(TableDoubt::Weights(header[column].clone()));
        for (row, weight) in rows.iter().zip(weights) {
            draft.push_weighted(weight, joined(header, row, (0..row.len()).filter(|other| *other != column)));
        }
    } else if let Some(column) = rolls {
        let first = rows.iter().position(|row| Span::whole(cell(row, column)).is_some()).unwrap_or(0);
        titles.extend(rows[..first].iter().map(|row| row.join(" ")));
        draft.die = TableDie::named_in(cell(header, column));
        fill(&mut draft, header, &rows[first..], column);
    } else {
        // With no rolls, titles stand only above several columns.
        let first_wide = all.iter().position(|row| is_wide(row)).unwrap_or(0);
        let top = if has_header || 2 * first_wide >= all.len() { 0 } else { first_wide };
        titles = all[..top].iter().map(|row| row.join(" ")).collect();
        fill_evenly(&mut draft, &all[top..], has_header);
    }
    draft.read_preamble(&titles.iter().map(String::as_str).collect::<Vec<_>>());
    draft
}

/// Makes entries of rows that have no rolls. Only its words, or a shape unlike the others', shows a header.
fn fill_evenly(draft: &mut Draft, rows: &[Cells], has_header: bool) {
    let Some((first, others)) = rows.split_first() else { return };
    let is_label = |text: &str| {
        text.split(' ').count() <= 3 && !text.contains(|c: char| c.is_ascii_digit() || ".!?".contains(c))
    };
    let is_named = has_header
        || first.iter().any(|text| is_header(text) && !text.starts_with(|c: char| c.is_ascii_digit()));
    let may_be_header = !is_named && first.iter().all(|text| is_label(text));
    let is_unlike = (0..first.len()).any(|column| others.iter().all(|row| !is_label(cell(row, column))));
    let (header, rows) =
        if is_named || may_be_header && is_unlike { (&first[..], others) } else { (&[][..], rows) };
    match (may_be_header, is_unlike) {
        // `Monster` may be the first of a list.
        _ if is_named && !has_header && first.len() == 1 => draft.skipped.push(first.concat()),
        (true, true) => draft.skipped.push(first.join(", ")),
        (true, false) => draft.doubts.push(TableDoubt::MayBeHeader(first.join(", "))),
        _ => {}
    }
    draft.die = TableDie::named_in(cell(header, 0));
    draft.entries = rows.iter().map(|row| (None, joined(header, row, 0..row.len()))).collect();
}

/// Finds the entries, whether they run down one column of rolls or are folded into several.
fn fill(draft: &mut Draft, header: &[String], rows: &[Cells], column: usize) {
    let own = spans(rows, column);
    let tops = spans(rows, column + 1);
    let steps = |(top, next): (&Span, &Span)| next.from == top.to + 1;
    // Some spreadsheets give `from` and `to` a column each.
    let has_max_column = tops.len() == own.len()
        && own.iter().zip(&tops).all(|(own, top)| own.from == own.to && own.to <= top.to)
        && rows.iter().all(|row| !cell(row, column + 2).is_empty())
        && own.len() > 1
        && 2 * tops.iter().zip(&own[1..]).filter(|pair| steps(*pair)).count() >= own.len();
    let holds_more_rolls = |other: &usize| {
        let (spans, heading) = (spans(rows, *other), cell(header, *other));
        let has_same_die = TableDie::named_in(heading)
            .is_some_and(|die| Some(die) == TableDie::named_in(cell(header, column)));
        let is_alike = (heading == cell(header, column) && !heading.is_empty())
            || (has_same_die
                && spans.first().zip(own.last()).is_some_and(|(first, last)| first.follows(*last)));
        let goes_on = spans.first().is_some_and(|first| {
            [own.first(), own.last()].into_iter().flatten().any(|own| first.follows(*own))
        });
        let is_rolled = are_in_step(&spans) && spans[0].from == 1 && TableDie::named_in(heading).is_some();
        rows.iter().any(|row| !cell(row, other + 1).is_empty())
            && !spans.is_empty()
            && (is_alike
                || is_rolled
                || (heading.is_empty() && (goes_on && (are_in_step(&spans) || !are_in_step(&own)))))
    };
    let mut starts = vec![column];
    for other in (column + 2..SEARCHED).filter(|_| !has_max_column) {
        let last = starts[starts.len() - 1];
        let keeps_step =
            starts.len() > 1 && other + starts[0] == last + starts[1] && !spans(rows, other).is_empty();
        starts.extend((other >= last + 2 && (keeps_step || holds_more_rolls(&other))).then_some(other));
    }
    for (at, start) in starts.iter().copied().enumerate() {
        let end = starts.get(at + 1).copied().unwrap_or(usize::MAX);
        let is_another_table =
            at > 0 && spans(rows, start).first().map(|span| span.from) == own.first().map(|span| span.from);
        for row in rows {
            let columns = (0..row.len().min(end)).filter(|other| {
                (*other > start + usize::from(has_max_column)) || (at == 0 && *other < start)
            });
            let text = joined(header, row, columns);
            match (Span::whole(cell(row, start)), draft.entries.last_mut()) {
                (Some(mut span), _) if !is_another_table => {
                    span.to = Span::whole(cell(row, start + 1))
                        .filter(|_| has_max_column)
                        .map_or(span.to, |top| top.to);
                    draft.entries.push((Some(span), text));
                }
                (None, Some((_, last))) if cell(row, start).is_empty() && !is_another_table => {
                    last.extend([" ", &text].into_iter().filter(|_| !text.is_empty()));
                }
                // A header may come again at the top of each page.
                _ if row == header => {}
                _ => draft.skipped.push(format!("{} {text}", cell(row, start))),
            }
        }
    }
    if starts.len() > 1 {
        draft.entries.sort_by_key(|(span, _)| span.map(|span| span.from));
    }
}

/// Cells as one text. Figures mean little without their heading, so they get it, and follow the first words.
fn joined(header: &[String], row: &[String], columns: impl Iterator<Item = usize>) -> String {
    let is_figures = |column: usize| {
        let (text, heading) = (&row[column], cell(header, column));
        let is_count = heads_counts(heading) && tokens(text).has(0, |first| first.is_figures());
        (1..=30).contains(&heading.len())
            && (is_count || !text.contains(|c: char| c.is_alphabetic() && !"dDx".contains(c)))
    };
    let mut columns: Vec<_> = columns.filter(|column| !row[*column].is_empty()).collect();
    if let [only] = columns[..] {
        return row[only].clone();
    }
    columns.retain(|column| !row[*column].chars().all(|c| "-–—".contains(c)));
    if let Some(words) = columns.iter().position(|column| !is_figures(*column)) {
        columns[..=words].rotate_right(1);
    }
    let labelled = |column: usize| match is_figures(column) {
        true => format!("{}: {}", header[column].trim_end_matches(':'), row[column]),
        false => row[column].clone(),
    };
    columns.into_iter().map(labelled).collect::<Vec<_>>().join(" — ")
}
