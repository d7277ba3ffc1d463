//! The closed sets that rule-set files name.

use crate::text::keywords;

keywords! {
    pub enum Ability { Str, Int, Wis, Dex, Con, Cha }
    pub enum SaveKind { Death, Poison, Wands, Paralysis, Petrify, Breath, Spells, Magic, Traps, Devices }
    /// What a passed save does.
    #[derive(Default)]
    pub enum SaveEffect { Negates, Half, #[default] None }
    /// How something counts towards encumbrance.
    pub enum Bulk { Item, Bundle, Oversized, Tiny }
}

impl SaveKind {
    /// One for each of five saves.
    pub const COLUMNS: [Self; 5] = [Self::Death, Self::Wands, Self::Paralysis, Self::Breath, Self::Spells];

    /// Its place among five saves.
    pub fn column(self) -> usize {
        match self {
            Self::Death | Self::Poison | Self::Traps => 0,
            Self::Wands | Self::Devices => 1,
            Self::Paralysis | Self::Petrify => 2,
            Self::Breath => 3,
            Self::Spells | Self::Magic => 4,
        }
    }

    pub fn is_magic(self) -> bool {
        matches!(self, Self::Wands | Self::Spells | Self::Magic)
    }
}
