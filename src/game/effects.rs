//! Putting effects on creatures, and ending them.

use std::collections::BTreeMap;

use super::prelude::*;
use crate::campaign::plea::Plea;
use crate::dice::{NoScope, Thrown};
use crate::game::powers::fate::Fate;
use crate::game::powers::offering::offer_to_settle;
use crate::game::powers::resolve::resolve;
use crate::game::powers::source::Source;
use crate::refusal::Mistake;
use crate::rules::book::conditions::Traits;
use crate::rules::creature::Who;
use crate::rules::effects::Effect;
use crate::rules::power::step::{Infliction, Lasts, Step};
use crate::rules::span::Lasting;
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
    /// Those whom a defence spared.
    pub spared: Vec<Fate>,
}

pub struct Lifted(pub Vec<(Who, Secret<Effect>)>);

/// A player may end what they began, put out a light, and shed what a round's work sheds.
fn may_end(play: &Play, bearer: &Creature, effect: &Effect) -> bool {
    let is_theirs_to_shed = bearer.belongs_to(play.caller.user)
        && (effect.does.light || effect.does.can_be_shed && bearer.can_act());
    play.is_gm() || effect.begun_by == Some(play.caller.user) || is_theirs_to_shed
}

fn require_may_end(play: &Play, id: CreatureId, name: &Name) -> Refusable<()> {
    let bearer = play.creature(id);
    if bearer
        .effects
        .0
        .iter()
        .filter(|it| it.name.matches(name) && !it.secret)
        .all(|it| may_end(play, bearer, it))
    {
        return Ok(());
    }
    play.leave_to_the_gm(
        format!("You did not begin **{name}**, so only a GM can end or change it."),
        format!("to end **{name}** on {}", bearer.name),
        Plea::EndEffect { on: id, name: name.clone() },
    )
}

pub fn add(play: &mut Play, target: Pick, new: NewEffect) -> Refusable<Secret<Began>> {
    if new.secret {
        play.require_gm()?;
        play.notes.reply.discreet = true;
    }
    let (ids, name) = (play.actors(Act::Undergo, target)?, Name::new(&new.name)?);
    let mut effect = Effect { secret: new.secret, ..Effect::named(&name, &play.rules) };
    ids.iter().try_for_each(|id| require_may_end(play, *id, &effect.name))?;
    // To give a torch or a spell another duration leaves it what it was.
    let is_the_same = |it: &&Effect| it.name.matches(&name) && it.secret == new.secret;
    let borne = ids.iter().find_map(|id| play.creature(*id).effects.0.iter().find(is_the_same)).cloned();
    if let Some(borne) = borne.filter(|_| effect.does == Traits::default() && new.bonuses == [None; 4]) {
        effect = Effect { rounds_left: None, ..borne };
    }
    let Traits { attack, ac, save, damage, .. } = &mut effect.does;
    for (bonus, given) in [attack, ac, save, damage].into_iter().zip(new.bonuses) {
        bonus.0 = limits::MODIFIER.check(given.unwrap_or(bonus.0))?;
    }
    ensure!(!new.secret || effect.does.can_be_secret(), Refused::Obvious(effect.name));
    let lasting = new.duration.map(|typed| Lasting::read(&typed, &NoScope)).transpose()?.flatten();
    let is_unseen = new.secret || play.are_hidden(&ids);
    let rolled = lasting.as_ref().map(|it| it.roll(&mut play.cup.secret_if(is_unseen))).transpose()?;
    effect.rounds_left = rolled.as_ref().map(|(span, _)| *span);
    let lasts = effect
        .rounds_left
        .zip(lasting.as_ref())
        .map_or(Lasts::UntilEnded, |(span, it)| Lasts::Exactly { span, unit: it.unit });
    let planned = Infliction {
        does: Some(effect.does.clone()),
        lasts,
        is_secret: new.secret,
        ..Infliction::of(effect.name.clone())
    };
    let (source, steps) = (
        Source { is_typed: true, ..Source::impersonal(Some(effect.name.clone())) },
        [Step::Inflict(Box::new(planned))],
    );
    let (mut bearers, mut spared) = (Vec::new(), Vec::new());
    for id in ids {
        match resolve(play, &source, &steps, &[id])?.pop() {
            Some(Fate::Bears(who, _)) => bearers.push(who),
            fate => {
                let lasts = rolled
                    .as_ref()
                    .zip(lasting.as_ref())
                    .map(|((_, thrown), it)| format!(" for {}", it.with_count(thrown.total)));
                let secret = if new.secret { "secret, " } else { "" };
                let text = format!(
                    "{} ({secret}{}){}",
                    effect.name.as_typed(),
                    effect.does,
                    lasts.unwrap_or_default()
                );
                offer_to_settle(play, None, id, &text, true);
                spared.extend(fate);
            }
        }
    }
    let began = Began {
        is_only_a_name: effect.does == Traits::default()
            && play.rules.book.conditions.get(&new.name).is_none(),
        effect,
        duration: rolled.map(|(_, thrown)| thrown).filter(|_| lasting.is_some_and(|it| it.count.has_dice())),
        bearers,
        spared,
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
    let ids = match target {
        None if is_gm => play.present(|_| true),
        None => play.actors(Act::Record, Pick::Default)?,
        Some(target) => play.find_all(target)?,
    };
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
            require_may_end(play, id, &name)?;
            let creature = play.campaign.creatures.edit(id);
            let ended = creature.effects.end(is_meant);
            lifted.extend(ended.iter().map(|it| (creature.who(), it.guarded())));
        }
    }

    Ok(Lifted(lifted))
}
