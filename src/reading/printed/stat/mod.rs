//! A monster's stat line. `fields` cuts it at the labels of `labels`, and `values` reads each value.

mod armour;
mod columns;
mod fields;
mod fits;
mod heading;
mod health;
mod labels;
mod line;
mod marks;
mod name;
mod order;
mod phrases;
mod prose;
mod read;
mod records;
mod save;
mod unread;
mod values;

pub use armour::{ArmourBasis, ArmourClass};
pub use line::{BadStatLine, StatDoubt, StatLine};
pub use name::{singular, without_commas};
pub(super) use prose::{is_grammar, is_plural};
pub use read::{STAT_LINE, stat_line};
pub use save::{Save, SaveClass};
