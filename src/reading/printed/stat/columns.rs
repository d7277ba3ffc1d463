//! Turns a table with labels across the top into a field on each line.

use super::labels;
use crate::reading::prelude::*;
use crate::reading::printed::pipes::{is_rule, with_row_breaks};

/// Fewer labels in a row may be a label and its value.
const LEAST_LABELS: usize = 3;

pub fn as_lines(text: &str) -> String {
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
