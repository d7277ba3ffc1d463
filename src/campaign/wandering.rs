//! How often, and how likely, the GM has made wandering monsters. What is not set goes by the rules.

use serde::{Deserialize, Serialize};

use crate::limits;
use crate::refusal::Refusable;

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Rate {
    /// For a delve by day, the turns between checks. Otherwise, the number of checks.
    pub often: Option<i64>,
    /// In 6.
    pub chance: Option<i64>,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct WanderingRates {
    pub delve: Rate,
    pub delve_night: Rate,
    pub road: Rate,
    pub road_night: Rate,
}

impl Rate {
    /// The number of checks, where the rules make none unless the GM asks for them.
    pub fn checks_if_set(self) -> i64 {
        self.often.unwrap_or(self.chance.is_some().into())
    }
}

impl WanderingRates {
    pub fn turns_between_checks(&self) -> i64 {
        self.delve.often.unwrap_or(2)
    }

    pub fn delve_chance(&self) -> i64 {
        self.delve.chance.unwrap_or(1)
    }

    pub fn check(&self) -> Refusable<()> {
        limits::TURNS.check_given(self.delve.often)?;
        for rate in [self.delve_night, self.road, self.road_night] {
            limits::WANDERING_CHECKS.check_given(rate.often)?;
        }
        for rate in [self.delve, self.delve_night, self.road, self.road_night] {
            limits::CHANCE_IN_SIX.check_given(rate.chance)?;
        }
        Ok(())
    }
}
