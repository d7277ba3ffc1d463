//! Beasts, vehicles and pursuers, as the rule-set file says them.

use serde::Deserialize;

use super::catalogue::{Aliased, aliased};
use super::figures::Within;
use crate::text::Name;

pub type Weight = Within<0, 1_000_000>;

#[derive(Debug, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct Carrier {
    #[serde(default)]
    pub aliases: Vec<Name>,
    pub moves: Within<1, 1_000>,
    pub carries: Within<1, 1_000_000>,
    #[serde(default)]
    pub pulls: Within<0, 100>,
    /// Above 0 for a vehicle.
    #[serde(default)]
    pub team: Within<0, 100>,
    pub double_load: Option<Weight>,
    #[serde(default)]
    pub ridden: bool,
    /// It is carried, and so has no pace of its own and eats nothing.
    #[serde(default)]
    pub is_a_bag: bool,
    /// How long after it is filled its load is gone, like `1d6+6 turns`.
    pub devours: Option<String>,
    #[serde(default)]
    pub goes_underground: bool,
    #[serde(default)]
    pub needs_road_in: Vec<Name>,
    #[serde(default)]
    pub full_pace_in: Vec<Name>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct Pursuer {
    pub moves: Within<0, 1_000>,
    #[serde(default)]
    pub clever: bool,
    #[serde(default)]
    pub always_chases: bool,
}

aliased!(Carrier);

impl Aliased for Pursuer {}
