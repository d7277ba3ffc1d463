//! Where faces come from.

use std::sync::Arc;

/// A source of die faces.
pub trait Roller {
    /// A face from 1 to `sides`, which is at least 1.
    fn roll(&mut self, sides: u32) -> u32;
}

/// Makes the roller for each command.
pub type DiceSource = Arc<dyn Fn() -> Box<dyn Roller + Send> + Send + Sync>;

/// rand's cryptographic generator, seeded by the system.
pub struct FairDice;

impl Roller for FairDice {
    fn roll(&mut self, sides: u32) -> u32 {
        rand::random_range(1..=sides)
    }
}
