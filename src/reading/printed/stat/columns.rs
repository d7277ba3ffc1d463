//! Turns a table with labels across the top, or a spreadsheet's row of labels and values, into a field on each line.

use super::labels;
use crate::reading::prelude::*;
use crate::reading::printed::pipes::{is_rule, with_row_breaks};

/// Fewer labels in a row may be a label and its value.
const LEAST_LABELS: usize = 3;

pub fn as_lines(text: &str) -> String {
    if let Some(fields) = of_a_saved_row(text) {
        return fields;
    }
    let restored = with_row_breaks(text).filter(|_| !text.contains('\n'));
    let text = restored.as_deref().unwrap_or(text);
    let mut plain = String::with_capacity(text.len());
    let mut header: Vec<&str> = Vec::new();
    for line in text.lines().filter(|line| !(is_rule(line) && line.len() > 2)) {
        let cells: Vec<_> = line.trim_matches('|').split('|').map(str::trim).collect();
        // A label and its value on each row, with the line breaks lost.
        let has_values = cells.windows(2).any(|pair| is_label(pair[0]) && digits(pair[1]) > 0);
        if !has_values
            && cells.iter().filter(|cell| is_label(cell)).count() >= LEAST_LABELS.max(cells.len() / 2 + 1)
        {
            header = cells;
        } else if cells.len() == header.len() && plain.len() < 3 * text.len() {
            // Rows past the first only show that there are more, so the text need not grow for long.
            for (label, value) in header.iter().zip(cells) {
                plain += &if is_label(label) { format!("{label}: {value}\n") } else { format!("{value}\n") };
            }
        } else {
            plain += line;
            plain.push('\n');
        }
    }
    plain
}

fn is_label(cell: &str) -> bool {
    let words = tokens(cell);
    labels::leading(&words).is_some_and(|label| label.length == words.len())
}

/// `AC,5,MV,"6, Fl 15",HD,6`. A label with no value after it takes the cell before it.
fn of_a_saved_row(text: &str) -> Option<String> {
    let mut rows = csv::ReaderBuilder::new().has_headers(false).from_reader(text.as_bytes()).into_records();
    let row = rows.next()?.ok().filter(|_| rows.next().is_none())?;
    let cells: Vec<_> = row.iter().map(str::trim).collect();
    let is_a_label = |at: usize| cells.get(at).is_some_and(|it| is_label(it));
    if (0..cells.len()).filter(|at| is_a_label(*at) && !is_a_label(at + 1)).count() < LEAST_LABELS {
        return None;
    }
    let (mut lines, mut at) = (Vec::<String>::new(), 0);
    while at < cells.len() {
        let (cell, next) = (cells[at], cells.get(at + 1).copied().unwrap_or_default());
        match (is_a_label(at), is_a_label(at + 1)) {
            // Between the attack roll and the damage, this is the number of attacks.
            (false, true) if next == "NA" && is_a_label(at + 2) => lines.push(format!("#AT: {cell}")),
            (false, true) if is_a_label(at + 2) => lines.push(format!("{next}: {cell}")),
            (true, false) => lines.extend((!next.is_empty()).then(|| format!("{cell}: {next}"))),
            (is_a_label, _) => {
                lines.extend((!is_a_label).then(|| cell.to_owned()));
                at += 1;
                continue;
            }
        }
        at += 2;
    }
    Some(lines.join("\n"))
}
