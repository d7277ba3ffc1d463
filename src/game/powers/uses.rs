//! Counting a foe's uses of a power.

use crate::game::prelude::*;
use crate::rules::power::held::Held;

/// A note is spent for the whole band, so that the GM is told once.
pub fn spend(play: &mut Play, owner: CreatureId, power: &Held) {
    let (until_dawn, band) =
        (play.scene().until_dawn(), play.creature(owner).foe().and_then(|it| it.band.clone()));
    let band = play.present(|it| {
        power.is_a_note() && !power.is_chosen() && it.foe().is_some_and(|foe| foe.band == band)
    });
    for id in band
        .into_iter()
        .filter(|id| *id != owner)
        .chain([owner])
        .filter(|_| power.uses.is_some() || power.shares_uses_of.is_some())
    {
        let own = play
            .campaign
            .creatures
            .edit(id)
            .powers_mut()
            .find(|it| it.name.matches(power.counter()) && it.is_ready());
        own.into_iter().for_each(|it| it.spend(until_dawn));
    }
}
