//! The table's dice: scripted faces first, then a policy that is fair unless a test changes it.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::dice::{DiceSource, FairDice, Roller};

/// Clones share their faces.
#[derive(Clone, Default)]
pub struct Dice(Arc<Mutex<Cup>>);

/// A scripted face that was too big for the die that it met.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Misfit {
    pub face: u32,
    pub sides: u32,
}

#[derive(Default)]
struct Cup {
    faces: VecDeque<u32>,
    policy: Option<Box<dyn FnMut(u32) -> u32 + Send>>,
    unscripted: Vec<u32>,
    misfits: Vec<Misfit>,
}

impl Dice {
    pub fn queue(&self, faces: impl IntoIterator<Item = u32>) {
        self.cup().faces.extend(faces);
    }

    /// The scripted faces not rolled yet.
    pub fn leftover(&self) -> Vec<u32> {
        self.cup().faces.iter().copied().collect()
    }

    pub fn clear(&self) {
        self.cup().faces.clear();
    }

    /// Decides unscripted dice: given the sides, it returns a face, which is clamped to the die.
    pub fn set_policy(&self, policy: impl FnMut(u32) -> u32 + Send + 'static) {
        self.cup().policy = Some(Box::new(policy));
    }

    /// Makes unscripted dice fair but repeatable.
    pub fn seed(&self, seed: u64) {
        let mut generator = Xoshiro256PlusPlus::seed_from_u64(seed);
        self.set_policy(move |sides| generator.random_range(1..=sides));
    }

    /// The sides of each die rolled without a scripted face since the last call.
    pub fn take_unscripted(&self) -> Vec<u32> {
        std::mem::take(&mut self.cup().unscripted)
    }

    /// Every misfit so far.
    pub fn misfits(&self) -> Vec<Misfit> {
        self.cup().misfits.clone()
    }

    pub fn source(&self) -> DiceSource {
        let dice = self.clone();
        Arc::new(move || Box::new(dice.clone()))
    }

    fn cup(&self) -> MutexGuard<'_, Cup> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Roller for Dice {
    fn roll(&mut self, sides: u32) -> u32 {
        let mut cup = self.cup();
        match cup.faces.pop_front() {
            Some(face) if (1..=sides).contains(&face) => return face,
            Some(face) => {
                cup.misfits.push(Misfit { face, sides });
                // The rest were meant for other dice too.
                cup.faces.clear();
            }
            None => {}
        }
        cup.unscripted.push(sides);
        cup.policy.as_mut().map_or_else(|| FairDice.roll(sides), |policy| policy(sides).clamp(1, sides))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scripted_faces_come_first_and_a_misfit_ends_them() {
        let mut dice = Dice::default();
        dice.set_policy(|_| 99);
        dice.queue([6, 7, 1]);
        assert_eq!((dice.roll(6), dice.leftover()), (6, vec![7, 1]));
        assert_eq!([dice.roll(6), dice.roll(20)], [6, 20]);
        assert_eq!(dice.misfits(), [Misfit { face: 7, sides: 6 }]);
        assert_eq!(dice.take_unscripted(), [6, 20]);
    }
}
