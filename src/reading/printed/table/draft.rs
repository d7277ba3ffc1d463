//! The steps that every form of table shares once its rows are found: its die, its limits and its doubts.

use super::die::{TableDie, bounds};
use super::printed::{BadTable, PrintedTable, Row, TABLE_ROLL, TABLE_ROW, TABLE_ROWS, TableDoubt};
use super::span::Span;
use crate::reading::prelude::*;

#[derive(Default)]
pub struct Draft {
    pub is_from_foundry: bool,
    /// The die at the head of the column of rolls.
    pub die: Option<TableDie>,
    /// Dice in the words before the table, nearest line first. They may be for something else.
    pub mentioned: Vec<TableDie>,
    /// Either every entry has its rolls, or none has.
    pub entries: Vec<(Option<Span>, String)>,
    pub skipped: Vec<String>,
    pub doubts: Vec<TableDoubt>,
}

impl Draft {
    /// Notes the dice that the lines before the rows mention. All but a title and a header count as skipped.
    pub fn read_preamble(&mut self, raw: &[&str]) {
        let mut lines: Vec<_> = raw.iter().map(|line| for_display(line)).collect();
        let clauses = lines.iter().rev().take(20).flat_map(|line| line.split(['.', ',', ';']));
        self.mentioned = clauses.filter_map(TableDie::named_in).take(10).collect();
        lines.retain(|line| line.contains(char::is_alphanumeric) && !is_header(line));
        let is_short =
            |line: &String| line.chars().count() <= 80 && (!line.ends_with('.') || line.ends_with(".."));
        if let Some(title) =
            lines.iter().rposition(|line| line.starts_with('#')).or(lines.iter().position(is_short))
        {
            lines.remove(title);
        }
        self.skipped.splice(0..0, lines);
    }

    /// Adds an entry with as many rolls as its weight, after those of the last.
    pub fn push_weighted(&mut self, weight: i64, text: String) {
        let last = self.entries.last().and_then(|(span, _)| *span).map_or(0, |span| span.to);
        if weight > 0 {
            self.entries.push((Some(Span::new(last + 1, last + weight)), text))
        } else {
            self.skipped.push(text)
        }
    }

    pub fn finish(mut self) -> Result<PrintedTable, BadTable> {
        self.entries.retain(|(_, text)| !text.is_empty());
        TABLE_ROWS.check(self.entries.len())?;
        for (span, text) in &self.entries {
            TABLE_ROW
                .check(text.chars().count())
                .map_err(|source| BadTable::LongRow { start: clip(text, 60), source })?;
            span.iter()
                .try_for_each(|span| TABLE_ROLL.check(span.from).and(TABLE_ROLL.check(span.to)).map(drop))?;
        }
        let mut spans: Vec<_> = self.entries.iter().filter_map(|(span, _)| *span).collect();
        // A d10 shows its ten as 0.
        if let [.., nine, zero] = &mut spans[..]
            && nine.to == 9
            && zero.to == 0
        {
            *zero = Span::new(10, 10);
        }
        let die = if spans.is_empty() { self.number_evenly(&mut spans) } else { self.die_for(&spans) };
        let results = die.results();
        let (least, most) = bounds(&results);
        let rows = spans.iter().zip(self.entries).map(|(span, (_, text))| Row {
            from: if span.or_less { span.from.min(least) } else { span.from },
            to: if span.or_more { span.to.max(most) } else { span.to },
            text,
        });
        let rows: Vec<_> = rows.collect();
        let is_meant =
            |doubt: &TableDoubt| self.is_from_foundry && matches!(doubt, TableDoubt::Overlap { .. });
        self.doubts.extend(gaps_and_overlaps(&rows, &results).into_iter().filter(|doubt| !is_meant(doubt)));
        self.skipped.retain(|line| line.contains(char::is_alphanumeric));
        let more = self.skipped.len().saturating_sub(1);
        self.doubts
            .extend(self.skipped.first().map(|first| TableDoubt::Skipped { first: clip(first, 100), more }));
        Ok(PrintedTable { die, rows, is_from_foundry: self.is_from_foundry, doubts: self.doubts })
    }

    /// The first mentioned die that suits the rows exactly, or else the first that may suit them.
    fn likeliest(
        &self,
        suits: impl Fn(&TableDie) -> bool,
        may_suit: impl Fn(&TableDie) -> bool,
    ) -> Option<TableDie> {
        let mentioned = || self.mentioned.iter();
        mentioned().find(|die| suits(die)).or_else(|| mentioned().find(|die| may_suit(die))).cloned()
    }

    fn number_evenly(&mut self, spans: &mut Vec<Span>) -> TableDie {
        let rows = self.entries.len();
        let die = match self.die.take().or(self.likeliest(|die| die.results().len() == rows, |_| true)) {
            Some(die) if die.results().len() == rows => die,
            named => {
                self.doubts.extend(named.map(|die| TableDoubt::RowsForDie { die, rows }));
                TableDie::with_sides(rows as i64)
            }
        };
        spans.extend(die.results().into_iter().map(|roll| Span::new(roll, roll)));
        die
    }

    fn die_for(&mut self, spans: &[Span]) -> TableDie {
        let ends: Vec<_> = spans.iter().flat_map(|span| [span.from, span.to]).collect();
        let (least, most) = bounds(&ends);
        let is_open = spans.iter().any(|span| span.or_less || span.or_more);
        // A die that is only mentioned must start where the rows do, and reach as far.
        let fits = |die: &TableDie| {
            let (lowest, highest) = bounds(&die.results());
            is_open || (lowest == least.max(1) && 2 * highest > most && (highest >= most || spans.len() > 6))
        };
        let named = self.die.take().or(self.likeliest(|die| bounds(&die.results()) == (least, most), fits));
        match (named, TableDie::by_digits(&ends)) {
            // Some call a d66 `1d66`, `2d6` or `d6`.
            (Some(TableDie::Sum(sum)), Some(digits)) if sum.range().1 < least || sum.range() == (1, most) => {
                digits
            }
            (Some(TableDie::Digits { .. }), None) if least == 1 => TableDie::with_sides(most),
            // Percentile dice may be read from 00 to 99.
            (Some(TableDie::Sum(sum)), _) if least == 0 && !is_open && sum.range() == (1, most + 1) => {
                TableDie::implied(&ends)
            }
            (Some(die), _) => die,
            (None, _) if is_open => {
                let die = TableDie::around(least, most, spans.iter().any(|span| span.or_less));
                self.doubts.push(TableDoubt::DieGuessed(die.clone()));
                die
            }
            (None, _) => TableDie::implied(&ends),
        }
    }
}

/// Doubts for rolls with no row or with several, and for rows that the die cannot reach.
fn gaps_and_overlaps(rows: &[Row], results: &[i64]) -> Vec<TableDoubt> {
    let rows_for = |roll: &i64| rows.iter().filter(|row| (row.from..=row.to).contains(roll)).take(2).count();
    let counted: Vec<_> = results.iter().map(|roll| (*roll, rows_for(roll))).collect();
    let is_reached = |row: &&Row| {
        results.get(results.partition_point(|roll| *roll < row.from)).is_some_and(|it| *it <= row.to)
    };
    let unreached: Vec<_> = rows.iter().filter(|row| !is_reached(row)).collect();
    let unreached = unreached.chunk_by(|a, b| a.to + 1 == b.from);
    let runs = counted.chunk_by(|a, b| a.1 == b.1).filter_map(|run| match (run[0], run[run.len() - 1].0) {
        ((from, 0), to) => Some(TableDoubt::Gap { from, to }),
        ((from, 2), to) => Some(TableDoubt::Overlap { from, to }),
        _ => None,
    });
    runs.chain(unreached.map(|run| TableDoubt::OutOfReach { from: run[0].from, to: run[run.len() - 1].to }))
        .collect()
}

/// Words that head a column, and could not be an entry.
const HEADER_WORDS: &str = "roll die dice result number entry text value range outcome min max weight description \
    encounter name event effect detail note rumour rumor";

pub fn is_header(line: &str) -> bool {
    let words = tokens(line);
    let is_heading =
        |token: &Token| token.is_noun(HEADER_WORDS) || token.is_dice() || token.is("monster creature item");
    let is_filler =
        |token: &Token| token.is("a an on from to no") || !(token.is_word() || token.is_figures());
    words.iter().any(is_heading) && words.iter().all(|token| is_heading(token) || is_filler(token))
}
