//! Tells which form a table is in.

use super::printed::{BadTable, PrintedTable, TABLE_BYTES, TableDoubt};
use super::{foundry, grid, list, one_line, spreadsheet};
use crate::reading::clean::{visible, without_tags};
use crate::reading::prelude::*;

pub fn random_table(pasted: &str) -> Result<PrintedTable, BadTable> {
    TABLE_BYTES.check(pasted.len())?;
    require_text(pasted.as_bytes())?;
    let text = visible(pasted);
    let text = unfenced(&text);
    let mut draft = if let Some(draft) = foundry::foundry(text)? {
        draft
    } else {
        let text = in_lines(text);
        spreadsheet::require_no_dates(&text)?;
        let lines: Vec<_> = text.lines().collect();
        grid::markdown(&lines)
            .or_else(|| spreadsheet::spreadsheet(&text))
            .unwrap_or_else(|| list::list(&lines))
    };
    // One bare line is more likely a mistake than a table.
    if matches!(draft.entries[..], [(None, _)]) || draft.entries.iter().all(|(_, text)| text.is_empty()) {
        return Err(BadTable::NoRows(pasted.to_owned()));
    }
    let is_run_on = draft.entries.iter().any(|(span, text)| span.is_none() && one_line::runs_on(text));
    draft.doubts.extend(
        (is_run_on && !text.trim().contains(['\n', ';', '\\', '|', '•']))
            .then_some(TableDoubt::LostLineBreaks),
    );
    draft.finish()
}

/// Names the files that people attach in place of text, by their first bytes.
pub fn require_text(bytes: &[u8]) -> Result<(), BadTable> {
    const AS_CSV: &str = "Use Save As, and choose “CSV UTF-8”.";
    const AS_TEXT: &str = "Save it as plain text in UTF-8, or paste its table into the form of `/table add`.";
    let is_a_document = || bytes.windows(9).any(|name| name == b"word/docu" || name == b"ment.text");
    let (kind, advice) = match bytes {
        [b'P', b'K', 3, 4, ..] if is_a_document() => ("a word processor's document", AS_TEXT),
        [b'P', b'K', 3, 4, ..] => ("a workbook", AS_CSV),
        [0xd0, 0xcf, 0x11, 0xe0, ..] => {
            ("an Excel workbook or a Word document", "Save it as “CSV UTF-8” or as plain text.")
        }
        [b'%', b'P', b'D', b'F', ..] => {
            ("a PDF", "Copy its table, and paste that into the form of `/table add`.")
        }
        [b'{', b'\\', b'r', b't', b'f', ..] => ("rich text (RTF)", AS_TEXT),
        [0x89, b'P', b'N', b'G', ..] | [0xff, 0xd8, 0xff, ..] => ("a picture", "Type or paste its rows."),
        _ => return Ok(()),
    };
    Err(BadTable::NotText(kind, advice))
}

/// Without a code block's fences, or a note's front matter.
fn unfenced(text: &str) -> &str {
    const LANGUAGES: &str = "json csv markdown md text";
    let fenced = text.trim().strip_prefix("```").and_then(|rest| rest.strip_suffix("```"));
    let fenced = fenced.map(|inner| {
        inner
            .split_once('\n')
            .filter(|(name, _)| is_among(name, LANGUAGES))
            .map_or(inner.trim_start_matches("json"), |it| it.1)
    });
    let matter = text
        .strip_prefix("---")
        .and_then(|rest| rest.split_once("\n---"))
        .filter(|(matter, _)| matter.contains(": ") && !matter.contains('|'));
    fenced.or(matter.map(|(_, body)| body)).unwrap_or(text)
}

fn in_lines(text: &str) -> String {
    let mut text = text.to_owned();
    if text.trim_start().starts_with('<') && ["</tr>", "</li>", "</p>"].iter().any(|tag| text.contains(tag)) {
        text = without_tags(&text.replace('\n', " "));
    }
    if !text.trim().contains('\n') {
        text = text.replace("\\n", "\n").replace("\\t", "\t");
    }
    if text.trim().contains('\n') { text } else { one_line::as_lines(text.trim()) }
}
