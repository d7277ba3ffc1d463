//! CSV as spreadsheets save it, with commas, semicolons or tabs.

use super::draft::{Draft, is_header};
use super::grid::{Cells, grid, is_filled, is_wide, roll_column, sections, weights};
use super::printed::BadTable;
use super::span::{Span, are_in_step};
use crate::reading::prelude::*;

/// The text as a spreadsheet, unless it is only lines that happen to hold commas.
pub fn spreadsheet(text: &str) -> Option<Draft> {
    // Excel's note of its delimiter.
    let text =
        text.strip_prefix("sep=").and_then(|rest| rest.split_once('\n')).map_or(text, |(_, rest)| rest);
    let sheets = [b'\t', b';', b','].map(|delimiter| (delimiter, records(text, delimiter)));
    let numbered = sheets.iter().find(|(_, rows)| is_numbered(rows));
    let (_, rows) = numbered
        .or_else(|| sheets.iter().rev().find(|(delimiter, rows)| has_even_columns(text, *delimiter, rows)))?;
    Some(grid(rows, false))
}

fn records(text: &str, delimiter: u8) -> Vec<Cells> {
    let mark = char::from(delimiter);
    if !text.contains([mark, '"']) {
        return Vec::new();
    }
    // A space before a field would keep the CSV reader from seeing its quotes.
    let is_spaced = text.split_once(mark).is_some_and(|(_, rest)| rest.starts_with(' '));
    let text =
        if is_spaced { text.replace(&format!("{mark} \""), &format!("{mark}\"")) } else { text.to_owned() };
    let mut builder = csv::ReaderBuilder::new();
    let mut reader =
        builder.delimiter(delimiter).has_headers(false).flexible(true).from_reader(text.as_bytes());
    let mut width = 0;
    let rows = reader.records().flatten().map(|record| {
        width = if width < 2 { record.len() } else { width };
        let mut cells: Vec<String> = Vec::new();
        for field in &record {
            // Typed by hand, `2,nails, bent` has a comma in its text.
            let is_text = cells.len() > 1 && field.starts_with(' ') && (!is_spaced || cells.len() >= width);
            match cells.last_mut().filter(|_| is_text) {
                Some(last) => last.extend([mark].into_iter().chain(field.chars())),
                None => cells.push(field.to_owned()),
            }
        }
        cells.iter().map(|cell| for_display(cell)).collect::<Cells>()
    });
    rows.filter(|row| is_filled(row)).collect()
}

fn is_numbered(rows: &[Cells]) -> bool {
    let (_, header, rows) = sections(rows, false);
    let Some(column) = roll_column(header, rows) else {
        return weights(header, rows).is_some() && is_wide(header);
    };
    let spans: Vec<_> =
        rows.iter().filter(|row| is_wide(row)).filter_map(|row| Span::whole(row.get(column)?)).collect();
    let is_headed = header.get(column).is_some_and(|cell| is_header(cell));
    2 * spans.len() >= rows.len() && (is_headed || are_in_step(&spans) || weights(header, rows).is_some())
}

/// With no rolls, only quotes, tabs, a header or the same tight columns on each line show a spreadsheet.
fn has_even_columns(text: &str, delimiter: u8, rows: &[Cells]) -> bool {
    let lines = || text.lines().filter(|line| !line.trim().is_empty());
    let rows = &rows[rows.iter().take(3).position(|row| is_wide(row)).unwrap_or(0)..];
    let (mark, width) = (char::from(delimiter), rows.first().map_or(0, Vec::len));
    let is_quoted = |line: &str| line.starts_with('"') && line.ends_with('"');
    let is_listed =
        |line: &&str| Span::leading(line.trim()).is_some() || line.trim().starts_with(['-', '*', '•']);
    let shows_cells = match width {
        0 => false,
        1 => {
            mark == ','
                && lines().any(is_quoted)
                && lines().all(|line| is_quoted(line) || !line.contains('"'))
        }
        _ => {
            mark == '\t'
                || rows[0].iter().any(|cell| is_header(cell))
                || !text.split('"').step_by(2).any(|unquoted| unquoted.contains(&format!("{mark} ")))
                || lines().all(|line| line.ends_with(mark))
        }
    };
    shows_cells
        && rows.len() > 1
        && rows.iter().all(|row| row.len() == width)
        && (2 * lines().filter(is_listed).count() <= rows.len()
            || width > 1 && rows[0].iter().any(|cell| is_header(cell)))
}

/// Refuses what a spreadsheet makes of a range: `01-Feb` or `Jan-50` anywhere, and a whole date in place of a roll.
pub fn require_no_dates(text: &str) -> Result<(), BadTable> {
    const MONTHS: &str = "jan feb mar apr may jun jul aug sep sept oct nov dec";
    let is_date = |cell: &&str, is_alone: bool| match &tokens(cell)[..] {
        [day, gap, month] | [month, gap, day] if month.is(MONTHS) && day.number().is_some() => gap.is("- ."),
        [a, gap, b, same, c]
            if gap.is("- / .") && gap.text == same.text && [a, c].iter().all(|it| it.is_figures()) =>
        {
            is_alone
                && (b.is(MONTHS) || b.is_figures() && [a, c].iter().any(|year| year.number() >= Some(20)))
        }
        _ => false,
    };
    for line in text.lines() {
        let cells: Vec<_> =
            line.split([',', ';', '\t', '|']).map(|cell| cell.trim_matches(['"', ' '])).collect();
        let is_alone = cells.len() > 1 && cells.iter().all(|cell| Span::whole(cell).is_none());
        // A cell of numbers shows a date as a count of days.
        let is_days = |cell: &&str| cell.parse().is_ok_and(|days: i64| (40_000..60_000).contains(&days));
        let days = cells.first().copied().filter(is_days);
        if let Some(date) = cells
            .into_iter()
            .chain(line.split(' ').next())
            .find(|cell| cell.len() < 12 && is_date(cell, is_alone))
            .or(days)
        {
            return Err(BadTable::Date(date.to_owned()));
        }
    }
    Ok(())
}
