//! C10: jumping pits.

use crate::limits;
use crate::refusal::{Mistake, Refusable, ensure};
use crate::rules::book::kinds::Ability;
use crate::rules::book::rules::Rules;
use crate::rules::creature::{Creature, Who};
use crate::rules::cup::{Cup, Dice};
use crate::rules::health::wounds::{Change, harm};
use crate::rules::save::Check;

const SAFE_FEET: i64 = 5;
const FURTHEST_FEET: i64 = 10;

#[derive(Debug, thiserror::Error)]
#[error("{0}' is out of reach. The furthest jump is {FURTHEST_FEET}' with a run-up, and half that without.")]
struct OutOfReach(i64);

impl Mistake for OutOfReach {}

#[derive(Clone, Copy)]
pub struct Pit {
    pub width: i64,
    pub runup: bool,
    pub depth: Option<i64>,
}

pub struct Jumped {
    pub who: Who,
    pub pit: Pit,
    pub check: Option<Check>,
    pub fall: Option<(Dice, Change)>,
}

pub fn jump(creature: &mut Creature, pit: Pit, rules: &Rules, cup: &mut Cup) -> Refusable<Jumped> {
    let effort = limits::FEET.check(pit.width)? * if pit.runup { 1 } else { 2 };
    ensure!(effort <= FURTHEST_FEET, OutOfReach(pit.width));
    let tens_of_feet = limits::FEET.check_given(pit.depth)?.unwrap_or(0) / 10;

    creature.require_hit_points()?;
    let sheet = &creature.sheet_now()?;
    let check = (effort > SAFE_FEET).then(|| Check::roll(sheet, Ability::Dex, 0, cup));
    let falls_far = tens_of_feet > 0 && check.as_ref().is_some_and(|check| !check.passed());
    let fall = falls_far.then(|| {
        let dice = cup.open().dice(tens_of_feet, 6);
        let change = harm(creature, dice.total(), rules, cup);
        (dice, change)
    });
    Ok(Jumped { who: creature.who(), pit, check, fall })
}
