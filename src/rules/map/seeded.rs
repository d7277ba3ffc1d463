//! Dice that fall the same way for the same seed, in every release.

use crate::dice::Roller;
use crate::hash;
use crate::text::fold;

/// SplitMix64.
pub struct Seeded(u64);

impl Seeded {
    /// Each `purpose` has its own run of dice, so a change in the stocking leaves the layout alone.
    pub fn new(seed: &str, purpose: &str) -> Self {
        Self(hash::stable(format!("{purpose}:{}", fold(seed)).into_bytes()))
    }

    pub fn between(&mut self, least: i32, most: i32) -> i32 {
        least + self.roll((most - least + 1) as u32) as i32 - 1
    }

    pub fn in_six(&mut self, chance: u32) -> bool {
        self.roll(6) <= chance
    }

    pub fn position(&mut self, length: usize) -> usize {
        self.roll(length as u32) as usize - 1
    }

    pub fn pick<'a, T>(&mut self, choices: &'a [T]) -> &'a T {
        &choices[self.position(choices.len())]
    }
}

impl Roller for Seeded {
    fn roll(&mut self, sides: u32) -> u32 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed ^ (mixed >> 31)) % u64::from(sides)) as u32 + 1
    }
}
