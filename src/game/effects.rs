//! Putting effects on creatures, and ending them.

use std::collections::BTreeMap;

use super::prelude::*;
use crate::dice::{NoScope, Thrown};
use crate::refusal::Mistake;
use crate::rules::book::conditions::Traits;
use crate::rules::creature::Who;
use crate::rules::effects::Effect;
use crate::rules::span::{Lasting, Span};
use crate::secret::Secret;
use crate::text::{by_prefix, list};

#[derive(Debug, thiserror::Error)]
enum Refused {
    #[error("{0} would show at once, so it cannot be secret. Only bonuses and penalties can be.")]
    Obvious(Name),
    #[error("Nobody named has an effect called {}. `/sheet` and `/time` show what there is.", quote(.0))]
    NotBorne(String),
    #[error("{} could be: {}. Type more of the name.", quote(.0), list(.1))]
    Ambiguous(String, Vec<Name>),
}

impl Mistake for Refused {}

pub struct NewEffect {
    pub name: String,
    pub duration: Option<String>,
    /// To attack, armour class, saves and damage, in place of a condition's own.
    pub bonuses: [Option<i64>; 4],
    pub secret: bool,
}

/// An effect that has begun, on all of these at once.
pub struct Began {
    pub effect: Effect,
    pub duration: Option<Thrown>,
    pub bearers: Vec<Who>,
    /// It is no condition of the rule set, and was given no numbers.
    pub is_only_a_name: bool,
}

pub struct Lifted(pub Vec<(Who, Secret<Effect>)>);

/// One counted in rounds takes as many from its bearer whichever side won the initiative: the present round
/// is the first of them unless they have already acted in it.
pub fn afflict(play: &mut Play, id: CreatureId, mut effect: Effect, unit: Span) -> Refusable<()> {
    if unit == Span::ROUND && play.scene().keeps_rounds() && play.creature(id).round.acted {
        effect.rounds_left = effect.rounds_left.map(|left| left + Span::ROUND);
    }
    play.campaign.creatures.edit(id).effects.add(effect)
}

/// As [`afflict`], for a rule and not a GM's choice: a second dose never shortens the first, nor puts off a death.
/// `effect` becomes what they bear.
pub fn inflict(play: &mut Play, id: CreatureId, effect: &mut Effect, unit: Span) -> Refusable<()> {
    let end = |it: &Effect| it.rounds_left.unwrap_or(Span(i64::MAX));
    let stands = |old: &&Effect| if old.does.kills { end(old) < end(effect) } else { end(old) > end(effect) };
    match play.creature(id).effects.0.iter().find(|it| it.is_renewed_by(effect)).filter(stands) {
        Some(old) => {
            effect.clone_from(old);
            Ok(())
        }
        None => afflict(play, id, effect.clone(), unit),
    }
}

pub fn add(play: &mut Play, target: Pick, new: NewEffect) -> Refusable<Secret<Began>> {
    if new.secret {
        play.require_gm()?;
        play.notes.discreet = true;
    }
    let (ids, name) = (play.own_all(target)?, Name::new(&new.name)?);
    play.require_any_alive(&ids)?;
    ids.iter().try_for_each(|id| play.creature(*id).require_alive())?;
    let mut effect = Effect { secret: new.secret, ..Effect::named(&name, &play.rules) };
    let Traits { attack, ac, save, damage, .. } = &mut effect.does;
    for (bonus, given) in [attack, ac, save, damage].into_iter().zip(new.bonuses) {
        bonus.0 = limits::MODIFIER.check(given.unwrap_or(bonus.0))?;
    }
    ensure!(!new.secret || effect.does.can_be_secret(), Refused::Obvious(effect.name));
    let lasting = new.duration.map(|typed| Lasting::read(&typed, &NoScope)).transpose()?.flatten();
    let is_unseen = new.secret || play.are_hidden(&ids);
    let rolled = lasting.as_ref().map(|it| it.roll(&mut play.cup.secret_if(is_unseen))).transpose()?;
    effect.rounds_left = rolled.as_ref().map(|(span, _)| *span);
    for id in &ids {
        afflict(play, *id, effect.clone(), lasting.as_ref().map_or(Span::NONE, |it| it.unit))?;
    }
    let began = Began {
        is_only_a_name: effect.does == Traits::default()
            && play.rules.book.conditions.get(&new.name).is_none(),
        effect,
        duration: rolled.map(|(_, thrown)| thrown).filter(|_| lasting.is_some_and(|it| it.count.has_dice())),
        bearers: ids.iter().map(|id| play.creature(*id).who()).collect(),
    };
    Ok(Secret::when(is_unseen, began))
}

/// Ends what does not outlast an attack or a spell.
pub fn break_cover(play: &mut Play, id: CreatureId) -> Lifted {
    let creature = play.campaign.creatures.edit(id);
    let ended = creature.effects.end(|it| it.does.ends_on_attacking);
    Lifted(ended.iter().map(|it| (creature.who(), it.guarded())).collect())
}

/// With no target, a GM ends it on everyone here.
pub fn end(play: &mut Play, target: Option<String>, typed: &str) -> Refusable<Lifted> {
    let is_gm = play.is_gm();
    let ids = if target.is_none() && is_gm { play.present(|_| true) } else { play.own_all(target)? };
    let wanted = play.rules.book.conditions.get(typed).map(|(name, _)| name.clone());
    let borne = ids.iter().flat_map(|id| &play.creature(*id).effects.0).filter(|it| is_gm || !it.secret);
    let names: BTreeMap<_, _> = borne.map(|it| (it.name.key(), it.name.clone())).collect();
    let find = |typed| by_prefix(names.iter().map(|(key, name)| (*key, name.clone())), typed);
    let name = find(typed).or_else(|near| wanted.as_ref().map_or(Err(near), |it| find(it.as_typed())));
    let name = name.map_err(|near| {
        if near.is_empty() {
            Refused::NotBorne(typed.to_owned())
        } else {
            Refused::Ambiguous(typed.to_owned(), near)
        }
    })?;
    let is_meant = |it: &Effect| it.name.matches(&name) && (is_gm || !it.secret);
    let mut lifted = Vec::new();
    for id in ids {
        if play.creature(id).effects.0.iter().any(is_meant) {
            let creature = play.campaign.creatures.edit(id);
            let ended = creature.effects.end(is_meant);
            lifted.extend(ended.iter().map(|it| (creature.who(), it.guarded())));
        }
    }

    Ok(Lifted(lifted))
}
