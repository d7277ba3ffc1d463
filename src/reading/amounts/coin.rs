//! The five coins.

use crate::reading::prelude::*;
use crate::text::keywords;

keywords! {
    /// Dearest first.
    pub enum Coin { Pp, Gp, Ep, Sp, Cp }
}

impl Coin {
    /// The coin that these words name with no amount: `gp`, `Silver`, `copper pieces`. `coins` are gold.
    pub fn named(typed: &str) -> Option<Self> {
        let folded = fold(typed).replace('.', "");
        let plural = folded.strip_suffix('s').unwrap_or(&folded);
        match plural.strip_suffix("piece").or(plural.strip_suffix("coin")).unwrap_or(plural) {
            "pp" | "platinum" | "plat" => Some(Self::Pp),
            "gp" | "gold" => Some(Self::Gp),
            "ep" | "electrum" => Some(Self::Ep),
            "sp" | "silver" => Some(Self::Sp),
            "cp" | "copper" => Some(Self::Cp),
            _ => (plural == "coin").then_some(Self::Gp),
        }
    }

    pub const fn in_copper(self) -> i64 {
        match self {
            Self::Pp => 500,
            Self::Gp => 100,
            Self::Ep => 50,
            Self::Sp => 10,
            Self::Cp => 1,
        }
    }
}
