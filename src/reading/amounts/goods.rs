//! What a list of goods is read into.

use super::coin::Coin;
use crate::reading::prelude::*;

const GOODS: Limit = Limit::new("The number of things in a list", 0, 200);
const MONEY: Limit = Limit::new("A sum of coins", 0, 1_000_000_000);

#[derive(Clone, Debug, PartialEq)]
pub enum Good {
    Coins(Coin, Formula),
    Thing(Thing),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Thing {
    /// Without its count, bonus or price. It is a valid [`crate::text::Name`].
    pub name: String,
    pub count: Option<Formula>,
    pub bonus: Option<i64>,
    pub worth: Option<Worth>,
    pub is_magic: bool,
    /// What else the text says of it, for the GM alone.
    pub remarks: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Worth {
    pub amount: Formula,
    pub coin: Coin,
    /// Otherwise the amount is for all of them together.
    pub is_each: bool,
}

#[derive(Debug, Default, PartialEq)]
pub struct Hoard {
    pub goods: Vec<Good>,
    /// Phrases that are not coins, priced or magic, in order. They are not escaped.
    pub left_over: Vec<String>,
    pub doubts: Vec<Doubt>,
}

/// The reading that was taken where there were two. It prints as a sentence for the reply.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Doubt {
    #[error("The price of {} is taken as for all of them. If it is for one, add “each”.", quote(.0))]
    PriceForAll(String),
    #[error("{} has a price for each but no count, so one is counted.", quote(.0))]
    NoCount(String),
    #[error("{} is taken as a second price or a total, and is not counted.", quote(.0))]
    SecondPrice(String),
    #[error("{} is taken as coins. If it is a price, put “worth” before it.", quote(.0))]
    CoinsNotPrice(String),
    #[error("{} is what each one has, and is counted once.", quote(.0))]
    CoinsCountedOnce(String),
    #[error("{} is what each one has, and is multiplied by {times}.", quote(.coins))]
    CoinsMultiplied { coins: String, times: Formula },
    #[error("{} is taken as one item. For coins in the purse, give the coins alone.", quote(.0))]
    CoinsInItem(String),
    #[error("{} is taken as one item. For two, put a semicolon between them.", quote(.0))]
    OneItem(String),
    #[error("{} is taken as the name of a priced thing, from the words of a sentence. If that is wrong, undo it and list the things.", quote(.0))]
    NameInProse(String),
}

#[derive(Debug, thiserror::Error)]
pub enum BadGoods {
    #[error(transparent)]
    Limit(#[from] OutOfRange),
    #[error("Name at least one item.")]
    Nothing,
    #[error("{} names no item. Say what it is, as in `3 torches` or `gem (50 gp)`.", quote(.0))]
    Nameless(String),
    #[error("An item has one enchantment. Say what a second is for, as in `sword +1, +3 vs trolls`.")]
    TwoEnchantments,
    #[error("{} is less than nothing. Give the coins without a minus sign.", quote(.0))]
    NegativeCoins(String),
}

impl Mistake for BadGoods {}

/// Checks the most that any dice can show against the limits, so that adding up a list cannot overflow.
pub fn check(goods: &[Good]) -> Result<(), OutOfRange> {
    let within = |limit: Limit, formula: &Formula| {
        let (least, most) = formula.range();
        limit.check(most).and_then(|_| MONEY.check(least))
    };
    GOODS.check(goods.len())?;
    for good in goods {
        let (count, money) = match good {
            Good::Coins(_, amount) => (None, Some(amount)),
            Good::Thing(thing) => (thing.count.as_ref(), thing.worth.as_ref().map(|worth| &worth.amount)),
        };
        count.map(|count| within(limits::COUNT, count)).transpose()?;
        money.map(|money| within(MONEY, money)).transpose()?;
    }
    Ok(())
}

/// The most that the goods can be worth, in copper.
pub fn in_copper(goods: &[Good]) -> i64 {
    let worth = |good: &Good| match good {
        Good::Coins(coin, amount) => amount.range().1 * coin.in_copper(),
        Good::Thing(Thing { worth: Some(Worth { amount, coin, is_each }), count, .. }) => {
            let count = count.as_ref().filter(|_| *is_each).map_or(1, |count| count.range().1);
            amount.range().1 * coin.in_copper() * count
        }
        Good::Thing(_) => 0,
    };
    goods.iter().map(worth).sum()
}

impl Thing {
    /// `2 weeks of rations` counts lots, and `2 days of rations` pieces.
    pub fn counts_lots(&self) -> bool {
        self.name.contains(" of ") && !self.name.to_lowercase().starts_with("day")
    }
}
