//! Finds the rows of a numbered list that share a line with another row.

use super::one_line::starts;
use super::span::{Span, separator};

type Entry = (Option<Span>, String);

/// The most columns that a page sets side by side.
const COLUMNS: usize = 5;
const SEPARATORS: [char; 4] = [' ', ';', ',', '/'];

pub fn split_shared_lines(entries: Vec<Entry>) -> Vec<Entry> {
    let mut entries = with_gaps_filled(entries);
    let mut column = 0;
    for _ in 1..COLUMNS {
        let Some((own, beside)) = next_column(&entries[column..]) else { break };
        entries.splice(column..column + own.len(), own);
        column = entries.len();
        entries.extend(beside);
    }
    entries
}

/// Splits an entry at the rolls in its text that continue from `last`, at most `most` times.
fn cut((span, text): &Entry, mut last: Span, most: usize) -> Vec<Entry> {
    let (mut pieces, mut span, mut from) = (Vec::new(), *span, 0);
    let letters: Vec<_> = text.match_indices(char::is_alphabetic).map(|(at, _)| at).collect();
    let has_text =
        |from, to| letters.get(letters.partition_point(|at| *at < from)).is_some_and(|at| *at < to);
    for start in starts(text) {
        if pieces.len() < most
            && start.span.follows(last)
            && has_text(from, start.at)
            && has_text(start.text, text.len())
        {
            pieces.push((span, text[from..start.at].trim_end_matches(SEPARATORS).to_owned()));
            let rest = separator(&text[start.text..]).map_or("", |(_, rest)| rest);
            (span, last, from) = (Some(start.span), start.span, text.len() - rest.len());
        }
    }
    let rest = if pieces.is_empty() { text } else { text[from..].trim_end_matches(SEPARATORS) };
    pieces.push((span, rest.to_owned()));
    pieces
}

/// Rows run on in one paragraph, as in `1 Rats; 2 Bats` above `3 Fog`. They must close the gap exactly.
fn with_gaps_filled(entries: Vec<Entry>) -> Vec<Entry> {
    let mut filled = Vec::new();
    for (at, entry) in entries.iter().enumerate() {
        let pieces = entry.0.map_or(Vec::new(), |own| cut(entry, own, usize::MAX));
        let closes = match entries.get(at + 1) {
            Some((next, _)) => {
                next.zip(pieces.last().and_then(|last| last.0)).is_some_and(|(next, last)| next.follows(last))
            }
            None => filled.len() > at && !pieces.is_empty(),
        };
        filled.extend(if closes { pieces } else { vec![entry.clone()] });
    }
    filled
}

/// The rows of a column without those to their right, and those. The right one may be a row short.
fn next_column(column: &[Entry]) -> Option<(Vec<Entry>, Vec<Entry>)> {
    let (mut own, mut beside) = (Vec::new(), Vec::new());
    let mut last = column.last()?.0?;
    for entry in column {
        let Ok([left, right]) = <[Entry; 2]>::try_from(cut(entry, last, 1)) else { break };
        last = right.0?;
        own.push(left);
        beside.push(right);
    }
    (column.len() >= 3 && beside.len() + 1 >= column.len()).then_some((own, beside))
}
