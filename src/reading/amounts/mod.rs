//! Counts, dice, ranges, coins and prices, and the lists of goods that are made of them.
//!
//! A list is grouped into terms (`term`), each with a role that `words` gives it. `price` tells a price
//! from coins, and `thing` turns the words that it belongs to into goods. `gear` and `treasure`
//! differ only in where they find those words: a gear list has nothing else, and prose has much.

mod amount;
mod coin;
mod contents;
mod gear;
mod goods;
mod money;
mod phrase;
mod price;
mod range;
mod remarks;
mod term;
#[cfg(test)]
mod tests;
mod thing;
mod treasure;
mod words;

pub use amount::{BadAmount, amount, leading_amount, leading_number};
pub(super) use amount::{amount_in, number_in};
pub use coin::Coin;
pub use gear::{GearList, gear_list};
pub use goods::{BadGoods, Doubt, Good, Hoard, Thing, Worth};
pub use range::range_as_dice;
pub use thing::at_a_glance;
pub use treasure::treasure_line;
pub(super) use words::DEALINGS;
