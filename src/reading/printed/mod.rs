//! Stat lines and random tables, as modules print them.

mod attacks;
mod hit_dice;
mod hit_points;
mod pipes;
mod stat;
mod table;
#[cfg(test)]
mod tests;

pub use attacks::{AttackDoubt, Attacks, BadAttacks, PrintedAttack, attacks};
pub use hit_dice::{BadHitDice, PrintedHitDice, Size, hit_dice};
pub use hit_points::{BadHitPoints, Wounded, hit_points, wounded};
pub use stat::{
    ArmourBasis, ArmourClass, BadStatLine, STAT_LINE, Save, SaveClass, StatDoubt, StatLine, singular,
    stat_line, without_commas,
};
pub use table::{
    BadTable, OWN_LINK, PrintedTable, Row, TABLE_BYTES, TABLE_ROW, TABLE_ROWS, TableDie, TableDoubt, dice_in,
    monsters_in, random_table, require_text, tables_in,
};
