//! A random table. Each form is read into a `draft`, which then gets its die and is checked against it.

mod die;
mod draft;
mod entry;
mod foundry;
mod grid;
mod list;
mod mentions;
mod one_line;
mod printed;
mod read;
mod shared_lines;
mod span;
mod spreadsheet;

pub use die::TableDie;
pub use entry::dice_in;
pub use mentions::{OWN_LINK, monsters_in, tables_in};
pub use printed::{BadTable, PrintedTable, Row, TABLE_BYTES, TABLE_ROW, TABLE_ROWS, TableDoubt};
pub use read::{random_table, require_text};
