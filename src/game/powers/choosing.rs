//! Whom a power takes, of those who were named.

use super::fate::Fate;
use super::inflict::effect_of;
use super::source::Source;
use crate::game::prelude::*;
use crate::rules::power::defence::{self};
use crate::rules::power::reach::{Beyond, Counted};
use crate::rules::power::step::{Infliction, Reach};

/// Those whom a power takes, a fate for each whom it spares, and any dice that counted them.
pub fn choose(
    play: &mut Play,
    source: &Source,
    reach: &Reach,
    effect: Option<&Infliction>,
    named: &[CreatureId],
) -> Refusable<(Vec<CreatureId>, Vec<Fate>, Option<Counted>)> {
    let effect = effect.map(|it| effect_of(it, source, &play.rules)).transpose()?;
    let spared = |it: &Creature| {
        let bears_it = effect
            .as_ref()
            .is_some_and(|new| it.effects.0.iter().any(|it| it.name == new.name && !it.secret));
        defence::immunity(it, &source.harm)
            .or_else(|| defence::against_effect(it, effect.as_ref()?, &play.rules))
            .or_else(|| (source.harm.has("life") && it.is_undead()).then(|| "undead".to_owned()))
            .or_else(|| (bears_it && reach.is_counted()).then(|| "bears it already".to_owned()))
    };
    let creatures = &play.campaign.creatures;
    let mut left_out: Vec<_> = named.iter().filter_map(|id| Some((*id, spared(&creatures[*id])?))).collect();
    let open = named
        .iter()
        .filter(|id| left_out.iter().all(|(other, _)| other != *id))
        .map(|id| (*id, &creatures[*id]));
    let (beyond, counted) = reach.choose(
        open.collect(),
        named.len(),
        source.level,
        &mut play.cup.secret_if(source.has_secret_dice),
    )?;
    let why =
        |beyond| if beyond == Beyond::Size { "too many hit dice" } else { "beyond the number that it takes" };
    left_out.extend(beyond.into_iter().map(|(id, beyond)| (id, why(beyond).to_owned())));
    let why_not =
        |id: &CreatureId| left_out.iter().find(|(other, _)| other == id).map(|(_, why)| why.clone());
    let fates =
        named.iter().filter_map(|id| Some(Fate::unaffected(creatures[*id].who(), why_not(id)?))).collect();
    Ok((named.iter().copied().filter(|id| why_not(id).is_none()).collect(), fates, counted))
}
