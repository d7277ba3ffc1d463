//! H7: once a day, a drink heals 1d6.

use super::wounds::{Change, heal};
use crate::refusal::{Mistake, Refusable, ensure};
use crate::rules::book::rules::Rules;
use crate::rules::creature::{Creature, Status};
use crate::rules::cup::{Cup, Dice};
use crate::text::Name;

#[derive(Debug, thiserror::Error)]
enum Refused {
    #[error("{0} is {1} and cannot drink.")]
    NotConscious(Name, Status),
    #[error("{0} is unhurt, so the drink is saved.")]
    Unhurt(Name),
    #[error("{0} has had today's drink. It works again after a `/rest` brings a new day.")]
    AlreadyDrunk(Name),
}

impl Mistake for Refused {}

pub struct Drank {
    pub dice: Dice,
    pub change: Change,
}

pub fn drink(creature: &mut Creature, day: i64, rules: &Rules, cup: &mut Cup) -> Refusable<Drank> {
    let name = creature.name.clone();
    ensure!(creature.character()?.drank_on != Some(day), Refused::AlreadyDrunk(name));
    ensure!(creature.status <= Status::Incapacitated, Refused::NotConscious(name, creature.status));

    ensure!(creature.wounds() > 0, Refused::Unhurt(name));
    creature.character_mut()?.drank_on = Some(day);
    // It need not be their whole turn, but no tending counts this round.
    creature.round.acted = true;
    let dice = cup.open().dice(1, 6);
    Ok(Drank { change: heal(creature, dice.total(), rules, cup), dice })
}
