//! A monster's stat line. `fields` splits it at the labels of `labels`, and `values` reads each value.

mod armour;
mod bold;
mod columns;
mod doubts;
mod fields;
mod finder;
mod fits;
mod heading;
mod health;
mod labels;
mod line;
mod name;
mod order;
mod phrases;
mod prose;
mod read;
mod records;
mod save;
mod values;

pub use armour::{ArmourBasis, ArmourClass};
pub use line::{BadStatLine, StatDoubt, StatLine};
pub use name::{singular, without_commas};
pub(super) use prose::{is_grammar, is_plural};
pub use read::{STAT_LINE, stat_line};
pub use save::{Save, SaveClass};
