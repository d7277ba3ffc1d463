//! The rule set's magic items and flasks.

use serde::Deserialize;

use super::catalogue::aliased;
use super::figures::Within;

use crate::dice::Formula;
pub use crate::reading::items::Form;
use crate::text::Name;

impl Form {
    pub fn is_put_on(self) -> bool {
        matches!(self, Self::Ring | Self::Worn)
    }
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ItemRule {
    pub form: Form,
    /// In the notation of powers.
    #[serde(default)]
    pub does: String,
    pub charges: Option<Formula>,
    /// How many random spells it holds.
    pub spells: Option<Formula>,
    #[serde(default)]
    pub users: Vec<Name>,
    #[serde(default)]
    pub cursed: bool,
    /// As a weapon, if its name gives none.
    #[serde(default)]
    pub bonus: Within<0, 5>,
    #[serde(default)]
    pub aliases: Vec<Name>,
}

aliased!(ItemRule);

#[derive(Debug, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct ItemRules {
    /// Steps.
    pub mixed_potions: String,
    /// Each is as likely as the next.
    pub scroll_lists: Vec<Name>,
    /// The top of each spell level's range on a d100.
    pub scroll_levels: Vec<Within<1, 100>>,
    /// Weapons and armour that do not rust.
    pub not_metal: Vec<Name>,
}
