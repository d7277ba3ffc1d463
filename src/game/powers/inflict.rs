//! Putting an effect on a creature.

use super::source::{POTION, Source};
use crate::game::prelude::*;
use crate::rules::book::rules::Rules;
use crate::rules::book::spells::AtLevel;
use crate::rules::combat::procedures::Side;
use crate::rules::effects::Effect;
use crate::rules::power::step::{Infliction, Lasts};
use crate::rules::power::step_notation::filled;
use crate::rules::span::{Lasting, Span};
use crate::secret::Secret;

/// The effect, before any of its dice are thrown.
pub fn effect_of(planned: &Infliction, source: &Source, rules: &Rules) -> Refusable<Effect> {
    let mut effect = match &planned.does {
        Some(does) if source.name.as_ref() == Some(&planned.name) => {
            Effect::new(planned.name.clone(), does.clone())
        }
        Some(does) => Effect { does: does.clone(), ..Effect::named(&planned.name, rules) },
        None => Effect::named(&planned.name, rules),
    };
    effect.does.add_written(planned.adds.as_deref().unwrap_or_default())?;
    effect.secret = (planned.is_secret || source.hides_effects) && effect.does.can_be_secret();
    effect.source = source.name.clone().filter(|_| source.is_spell);
    effect.held_by = source.by.filter(|_| planned.is_bound);
    Ok(effect)
}

/// Rolls its duration and puts it on. Returns what they bear, or `None` if they have no room for it.
pub fn inflict(
    play: &mut Play,
    id: CreatureId,
    mut effect: Effect,
    planned: &Infliction,
    source: &Source,
) -> Refusable<Option<Effect>> {
    let target = play.creature(id);
    let hides_its_time = planned.hides_its_time || source.is_a_potion;
    let is_unseen = target.is_hidden() || effect.secret || hides_its_time;
    effect.item = source.item.clone().filter(|_| source.by == Some(id));
    // A charm from one's own side turns nobody.
    effect.does.changes_side &=
        source.is_typed || source.user(play).map_or(Side::Foes, Creature::side) != target.own_side();
    let caster = source.user(play).filter(|_| source.is_spell).and_then(|it| it.sheet()?.player);
    effect.begun_by = caster.or((source.is_typed && !play.is_gm()).then_some(play.caller.user));
    let (span, unit) = match &planned.lasts {
        Lasts::UntilEnded => (None, Span::NONE),
        Lasts::Exactly { span, unit } => (Some(*span), *unit),
        Lasts::For(text) => match Lasting::read(&filled(text, 1, &source.given), &AtLevel(source.level)) {
            Ok(Some(lasting)) => (Some(lasting.roll(&mut play.cup.secret_if(is_unseen))?.0), lasting.unit),
            Ok(None) => (None, Span::NONE),
            Err(_) => return Ok(None),
        },
    };
    effect.rounds_left = span.filter(|_| !hides_its_time);
    effect.secret_rounds_left = span.filter(|_| hides_its_time).map(Secret::new);
    // What stays for days is an after-effect, and mixes with nothing.
    if source.is_a_potion && span.is_none_or(|it| it < Span::DAY) {
        effect.source = Some(Name::new(POTION)?);
    }
    if source.is_typed {
        effect.item = play
            .creature(id)
            .effects
            .0
            .iter()
            .find(|it| it.name == effect.name)
            .and_then(|it| it.item.clone());
    }
    // A second dose never shortens the first, nor puts off what it ends in.
    let end = |it: &Effect| it.left().unwrap_or(Span(i64::MAX));
    let stands = |old: &&Effect| {
        if old.does.kills || old.does.then.is_some() {
            end(old) < end(&effect)
        } else {
            end(old) > end(&effect)
        }
    };
    let older = play.creature(id).effects.0.iter().find(|it| it.is_renewed_by(&effect));
    if let Some(older) = older.filter(stands).filter(|_| !source.is_typed) {
        return Ok(Some(older.clone()));
    }
    let added = put_on(play, id, effect.clone(), unit);
    if source.is_typed { added.map(|()| Some(effect)) } else { Ok(added.ok().map(|()| effect)) }
}

/// One counted in rounds takes as many from its bearer whichever side won the initiative: the present round is the
/// first of them unless they have already acted in it.
pub fn put_on(play: &mut Play, id: CreatureId, mut effect: Effect, unit: Span) -> Refusable<()> {
    if unit == Span::ROUND && !effect.recurs() && play.scene().keeps_rounds() && play.creature(id).round.acted
    {
        effect.rounds_left = effect.rounds_left.map(|left| left + Span::ROUND);
    }
    play.campaign.creatures.edit(id).effects.add(effect)
}
