//! The game's rules, a file for each: state and dice in, a typed outcome out.

pub mod ammunition;
pub mod armour;
pub mod attack;
pub mod blast;
pub mod booze;
pub mod casting;
pub mod creature;
pub mod cup;
pub mod drain;
pub mod encumbrance;
pub mod foe;
pub mod gear;
pub mod health;
pub mod hit_points;
pub mod jump;
pub mod knockout;
pub mod morning;
pub mod odds;
pub mod procedures;
pub mod rest;
pub mod rulebook;
pub mod sanity;
pub mod save;
pub mod settings;
pub mod sheet;
pub mod strike;
pub mod study;
pub mod tables;
pub mod tending;
#[cfg(test)]
mod tests;

use self::rulebook::Rulebook;
use self::settings::Settings;

/// The rules as one campaign has them set.
#[derive(Clone, Debug)]
pub struct Rules {
    pub settings: Settings,
    pub book: Rulebook,
}

impl Rules {
    pub fn class(&self, sheet: &sheet::Sheet) -> &tables::Class {
        self.book.class(&sheet.class).expect("a class in use cannot be dropped from the rulebook")
    }
}
