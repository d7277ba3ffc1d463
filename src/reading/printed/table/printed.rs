//! A random table as it was read.

use super::die::TableDie;
use crate::reading::prelude::*;

pub const TABLE_BYTES: Limit = Limit::new("A table's size in bytes", 0, 256 << 10);
pub const TABLE_ROWS: Limit = Limit::new("The number of rows in a table", 1, 1_000);
pub const TABLE_ROW: Limit = Limit::new("The length of a table's row", 0, 1_000);
pub const TABLE_ROLL: Limit = Limit::new("A roll on a table", -10_000, 10_000);

/// Its texts are as pasted, and not safe in markdown.
#[derive(Clone, Debug, PartialEq)]
pub struct PrintedTable {
    pub die: TableDie,
    /// In the order printed.
    pub rows: Vec<Row>,
    /// Its rows may overlap on purpose: Foundry gives every one that covers a roll.
    pub is_from_foundry: bool,
    pub doubts: Vec<TableDoubt>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    pub from: i64,
    pub to: i64,
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum TableDoubt {
    #[error("Nothing is listed for {}.", rolls(*.from, *.to))]
    Gap { from: i64, to: i64 },
    #[error("More than one row is listed for {}: the first is used.", rolls(*.from, *.to))]
    Overlap { from: i64, to: i64 },
    #[error("The die cannot reach {} without a modifier.", rolls(*.from, *.to))]
    OutOfReach { from: i64, to: i64 },
    #[error("It names {die}, but lists {rows} rows with no numbers: gave each the same chance.")]
    RowsForDie { die: TableDie, rows: usize },
    #[error("It names no die, and its rows are open-ended: took {0}.")]
    DieGuessed(TableDie),
    #[error("Every row is numbered 1: gave each the same chance.")]
    AllOnes,
    #[error("Took the column {} as each row's chance of coming up.", quote(.0))]
    Weights(String),
    #[error("Took {} as a row. If it is the header, delete it and add the table again.", quote(.0))]
    MayBeHeader(String),
    #[error(
        "It was one line, so its punctuation split it into rows. Give no `text` to paste it in a form, which keeps line breaks."
    )]
    LostLineBreaks,
    #[error("Foundry draws each of its results only once. Here they can come up again.")]
    DrawnOnce,
    #[error("Could not roll {}: took the die from the rows.", quote(.0))]
    UnreadDie(String),
    #[error("Left out {}{}.", quote(.first), and_more(*.more))]
    Skipped { first: String, more: usize },
}

fn rolls(from: i64, to: i64) -> String {
    if from == to { from.to_string() } else { format!("{from} to {to}") }
}

fn and_more(lines: usize) -> String {
    match lines {
        0 => String::new(),
        1 => " and 1 more line".to_owned(),
        _ => format!(" and {lines} more lines"),
    }
}

#[derive(Debug, thiserror::Error)]
pub enum BadTable {
    #[error(transparent)]
    OutOfRange(#[from] OutOfRange),
    #[error("{source} It starts {}.", quote(.start))]
    LongRow { start: String, source: OutOfRange },
    #[error("{} is not a table. Give two rows or more, like `1 Rats; 2-3 Bats` or `rain, hail, sun`.", quote(.0))]
    NoRows(String),
    #[error("That JSON breaks off or is damaged at line {line}, column {column}. Export the table again.")]
    BadJson { line: usize, column: usize },
    #[error(
        "That JSON is not a table from Foundry: it has no `results`. Use Export Data on the table itself."
    )]
    NotFoundry,
    #[error(
        "That is a source file from a Foundry pack, and not a table's export. Use Export Data on the table itself."
    )]
    FoundryPack,
    #[error("That is {0}, and not plain text. {1}")]
    NotText(&'static str, &'static str),
    #[error("{} is a date: a spreadsheet turns a range such as `1-2` into one. Format that column as text, type its ranges again, and save it.", quote(.0))]
    Date(String),
}

impl Mistake for BadTable {}
