//! The five coins, and making change.

use crate::limits;
use crate::reading::amounts::Coin;
use crate::refusal::{Mistake, Refusable, ensure};
use crate::text::{grouped, list};
use serde::{Deserialize, Serialize};
use std::fmt;
use std::ops::{Index, IndexMut};

use strum::VariantArray;

pub const COPPER_IN_GOLD: i64 = Coin::Gp.in_copper();

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Coins {
    pub pp: i64,
    pub gp: i64,
    pub ep: i64,
    pub sp: i64,
    pub cp: i64,
}

impl Index<Coin> for Coins {
    type Output = i64;

    fn index(&self, coin: Coin) -> &i64 {
        [&self.pp, &self.gp, &self.ep, &self.sp, &self.cp][coin as usize]
    }
}

impl IndexMut<Coin> for Coins {
    fn index_mut(&mut self, coin: Coin) -> &mut i64 {
        let Self { pp, gp, ep, sp, cp } = self;
        [pp, gp, ep, sp, cp].into_iter().nth(coin as usize).expect("five coins")
    }
}

#[derive(Debug, thiserror::Error)]
#[error("That takes {}, and the purse has {}.", .0, .1)]
pub struct TooPoor(Coins, Coins);

impl Mistake for TooPoor {}

impl Coins {
    /// A sum in gold, silver and copper.
    pub fn worth(copper: i64) -> Self {
        Self { gp: copper / 100, sp: copper / 10 % 10, cp: copper % 10, ..Self::default() }
    }

    pub fn each(self) -> impl Iterator<Item = (Coin, i64)> {
        Coin::VARIANTS.iter().map(move |coin| (*coin, self[*coin])).filter(|(_, count)| *count != 0)
    }

    pub fn in_copper(self) -> i64 {
        self.each().map(|(coin, count)| coin.in_copper() * count).sum()
    }

    pub fn count(self) -> i64 {
        self.each().map(|(_, count)| count).sum()
    }

    pub fn add(&mut self, more: Self) -> Refusable<()> {
        for (coin, count) in more.each() {
            self[coin] = limits::GOLD.check(self[coin].saturating_add(limits::GOLD.check(count)?))?;
        }
        Ok(())
    }

    /// Takes out these very coins if they are there, and otherwise their worth.
    pub fn take(&mut self, wanted: Self) -> Refusable<()> {
        if wanted.each().any(|(coin, count)| self[coin] < count) {
            ensure!(self.in_copper() >= wanted.in_copper(), TooPoor(wanted, *self));
            return self.pay(wanted.in_copper());
        }
        wanted.each().for_each(|(coin, count)| self[coin] -= count);
        Ok(())
    }

    /// Gold goes first and platinum last. A coin is broken only if nothing smaller will do.
    pub fn pay(&mut self, copper: i64) -> Refusable<()> {
        ensure!(self.in_copper() >= copper, TooPoor(Self::worth(copper), *self));
        let mut owed = copper;
        for coin in [Coin::Gp, Coin::Ep, Coin::Sp, Coin::Cp, Coin::Pp] {
            let count = self[coin].min(owed / coin.in_copper());
            (self[coin], owed) = (self[coin] - count, owed - count * coin.in_copper());
        }
        match self.each().last().filter(|_| owed > 0) {
            Some((smallest, _)) => {
                self[smallest] -= 1;
                self.add(Self::worth(smallest.in_copper() - owed))
            }
            None => Ok(()),
        }
    }
}

/// `1,200 gp, 5 sp`.
impl fmt::Display for Coins {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let each = list(self.each().map(|(coin, count)| format!("{} {coin}", grouped(count))));
        f.write_str(if each.is_empty() { "0 gp" } else { &each })
    }
}
