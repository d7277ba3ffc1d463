//! What powers leave until an action is done: summoned and departing foes, and effects that have lost their holder.

use super::fate::{Fate, Pending};
use crate::campaign::offer::Offer;
use crate::game::combat::bestiary;
use crate::game::combat::foes::{self, Arrived, Removed};
use crate::game::exploration::wanderers::{self, Sighted};
use crate::game::prelude::*;
use crate::game::treasure::ground;
use crate::rules::combat::procedures::Side;
use crate::rules::effects::Effect;
use crate::rules::power::step::When;

pub enum Stir {
    Came(Arrived),
    Left(Removed),
    Heard(Box<Sighted>),
    Befell(Vec<Fate>),
}

pub fn settle(play: &mut Play) -> Refusable<Vec<Stir>> {
    let mut stirs = Vec::new();
    // Those who are summoned summon no more, so that no data can go round for ever.
    for pending in std::mem::take(&mut play.notes.due.pending) {
        match pending {
            Pending::Summon { monster, count, side, is_hidden } => {
                stirs.push(summon(play, &monster, count, side, is_hidden))
            }
            Pending::Leave(id) => stirs.push(Stir::Left(Removed(Vec::from_iter(
                play.campaign.creatures.remove(id).map(|it| it.who()),
            )))),
            Pending::DropGear(id) => ground::let_fall(play, id)?,
            Pending::Wanderer => {
                stirs.extend(wanderers::check(play, 6)?.1.map(|it| Stir::Heard(Box::new(it))))
            }
        }
    }
    let mut fates = std::mem::take(&mut play.notes.due.asides);
    fates.extend(release_the_held(play));
    offer_what_is_seen(play);
    Ok(stirs.into_iter().chain([Stir::Befell(fates)]).collect())
}

/// A summons that fails must not stop the clock or the blow that caused it, so the GM is told instead.
fn summon(play: &mut Play, monster: &Name, count: i64, side: Side, is_hidden: bool) -> Stir {
    let mut muster = || -> Refusable<_> {
        let kept = bestiary::find(play, monster.as_typed())?;
        let ids = foes::enlist(
            play,
            &kept.name,
            &bestiary::pattern(play, &kept)?,
            limits::BAND.clamp(count),
            is_hidden,
        )?;
        ids.iter()
            .filter(|_| side == Side::Party)
            .for_each(|id| play.campaign.creatures.edit(*id).side = Some(side));
        Ok(foes::arrived(play, ids))
    };
    let failed = |_| {
        Stir::Befell(vec![Fate::for_gm(
            Some(monster.clone()),
            format!("{count} of them come, and could not be added"),
        )])
    };
    muster().map_or_else(failed, Stir::Came)
}

/// Ends each effect whose holder is dead, gone or in another scene.
fn release_the_held(play: &mut Play) -> Vec<Fate> {
    let creatures = &play.campaign.creatures;
    let has_gone = |(_, before, after): (_, Option<&Creature>, Option<&Creature>)| {
        before.is_some_and(|before| {
            after.is_none_or(|it| {
                it.scene != before.scene || !it.is_alive() || it.is_hidden() && !before.is_hidden()
            })
        })
    };
    if !creatures.changed().any(has_gone) {
        return vec![];
    }
    // A charm holds at any distance, and a grip does not.
    let is_loose = |bearer: &Creature, effect: &Effect| {
        let is_left_behind = |it: &Creature| {
            it.is_hidden()
                && effect.held_by.and_then(|id| creatures.before(id)).is_some_and(|it| !it.is_hidden())
        };
        let holds = |it: &Creature| {
            it.is_alive() && (it.scene == bearer.scene && !is_left_behind(it) || effect.does.changes_side)
        };
        effect.held_by.is_some_and(|holder| !creatures.get(&holder).is_some_and(holds))
    };
    let loose = creatures.iter().flat_map(|(id, it)| {
        it.effects.0.iter().filter(|effect| is_loose(it, effect)).map(|effect| (*id, effect.clone()))
    });
    let mut fates = Vec::new();
    for (id, effect) in loose.collect::<Vec<_>>() {
        let bearer = play.campaign.creatures.edit(id);
        let has_ended = !bearer.effects.end(|it| *it == effect).is_empty();
        fates.extend(
            (has_ended && bearer.scene == play.scene)
                .then(|| Fate::Cured(bearer.who(), Box::new(effect.guarded()))),
        );
    }
    fates
}

/// For each band that has just come into sight, what it does to those who see it.
fn offer_what_is_seen(play: &mut Play) {
    let mut offers: Vec<(Option<Name>, Name, CreatureId)> = Vec::new();
    for (id, before, after) in play.campaign.creatures.changed() {
        let Some(foe) = after.filter(|it| {
            it.is_opponent() && it.scene == play.scene && before.is_none_or(Creature::is_hidden)
        }) else {
            continue;
        };
        let band = foe.foe().and_then(|it| it.band.clone());
        for power in foe.powers().filter(|it| it.when == When::OnSight) {
            if !offers.iter().any(|(known, name, _)| (known, name) == (&band, &power.name)) {
                offers.push((band.clone(), power.name.clone(), id));
            }
        }
    }
    offers.into_iter().for_each(|(_, power, who)| play.offer_to_gm(Offer::Use { who, power }));
}
