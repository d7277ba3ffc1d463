//! The layout of Markdown's tables.

/// The line of dashes under a header.
pub fn is_rule(line: &str) -> bool {
    line.contains(['-', '=', '—']) && line.chars().all(|c| "|-—=:+> \t".contains(c))
}

/// Puts back the line breaks of a table that has outer pipes. Its rule shows how many cells make a row.
pub fn with_row_breaks(line: &str) -> Option<String> {
    let cells: Vec<_> = line.split('|').collect();
    let is_dashes =
        |cell: &&str| is_rule(cell) && (cell.contains("--") || cell.contains(':') || **cell == *"-");
    let rule =
        cells.iter().position(is_dashes).filter(|rule| *rule > 0 && cells[rule - 1].trim().is_empty())?;
    let width = cells[rule..].iter().take_while(|cell| is_dashes(cell)).count();
    let start = rule.checked_sub(width + 1)?;
    let mut lines = cells[..start].join("|");
    for row in cells[start..].chunks(width + 1) {
        let (own, after) = row.split_at(width.min(row.len()));
        lines.extend(["\n|", &own.join("|"), "|"]);
        lines.extend(after.iter().filter(|after| !after.trim().is_empty()).flat_map(|after| ["\n", after]));
    }
    Some(lines)
}
