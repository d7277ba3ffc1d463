//! Running away: who is running, and the odds of getting clear.

use serde::{Deserialize, Serialize};

use crate::rules::creature::Creature;
use crate::rules::effects::Effect;

pub const FLEEING: &str = "fleeing";
/// The source of the effect on those who run by choice, and not from a spell.
pub const FLIGHT: &str = "running away";

/// The most who are fleeing; the most pursuers that are few, and some; and the chance against few, some and many.
const EVASION: [(usize, [usize; 2], [i64; 3]); 4] = [
    (4, [1, 3], [50, 70, 90]),
    (12, [3, 8], [35, 50, 70]),
    (24, [6, 16], [25, 35, 50]),
    (usize::MAX, [10, 30], [10, 25, 35]),
];

/// What runners throw down to stop their pursuers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Lure {
    Food,
    Treasure,
    BurningOil,
}

/// Whatever running away has put on someone.
pub fn is_flight(effect: &Effect) -> bool {
    effect.source.as_ref().is_some_and(|it| it.as_typed() == FLIGHT)
}

pub fn is_fleeing(effect: &Effect) -> bool {
    is_flight(effect) && effect.name.key() == FLEEING
}

pub fn is_running(creature: &Creature) -> bool {
    creature.effects.0.iter().any(is_fleeing)
}

/// The effect on a runner for the round in which they can still be struck.
pub const STILL_IN_REACH: &str = "back turned";

pub fn has_got_away(creature: &Creature) -> bool {
    is_running(creature) && creature.effects.0.iter().all(|it| it.name.as_typed() != STILL_IN_REACH)
}

/// The percentage chance to evade outdoors. Each side is its number and its rate.
pub fn evasion(
    (fleeing, own_rate): (usize, i64),
    (pursuers, their_rate): (usize, i64),
    has_cover: bool,
) -> i64 {
    let (_, bounds, chances) = EVASION.into_iter().find(|(most, ..)| fleeing <= *most).unwrap_or(EVASION[3]);
    let speed = i64::from(own_rate >= 2 * their_rate) - i64::from(2 * own_rate <= their_rate);
    let chance = chances[bounds.iter().filter(|most| pursuers > **most).count()];
    (chance + 25 * (speed + i64::from(has_cover))).clamp(5, 100)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn evasion_goes_by_numbers_then_speed_and_cover() {
        let even = |fleeing, pursuers| evasion((fleeing, 120), (pursuers, 120), false);
        assert_eq!([even(4, 1), even(4, 2), even(4, 3), even(4, 4)], [50, 70, 70, 90]);
        assert_eq!([even(5, 3), even(12, 8), even(13, 17), even(25, 10), even(25, 31)], [35, 50, 50, 10, 35]);
        assert_eq!(
            [(120, 60), (119, 60), (60, 120)].map(|(own, theirs)| evasion((1, own), (1, theirs), false)),
            [75, 50, 25]
        );
        assert_eq!([evasion((30, 60), (1, 120), false), evasion((1, 120), (4, 60), true)], [5, 100]);
    }
}
