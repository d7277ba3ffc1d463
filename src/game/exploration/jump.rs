//! Jumping pits.

use crate::game::prelude::*;
use crate::rules::book::settings::Setting;
use crate::rules::exploration::jump::{self, Jumped, Pit};

pub fn jump(play: &mut Play, who: Pick, pit: Pit) -> Refusable<Vec<Jumped>> {
    play.rules.settings.require(Setting::Jumping)?;
    let ids = play.actors(Act::Strain, who)?;
    ids.into_iter()
        .map(|id| play.apply(id, |creature, rules, cup| jump::jump(creature, pit, rules, cup)))
        .collect()
}
