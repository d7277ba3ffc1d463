//! Leaving a fight: a retreat at a run, or a fighting withdrawal.

use crate::campaign::offer::{Offer, PursuitOrder};
use crate::game::exploration::leaving::{self, Left};
use crate::game::prelude::*;
use crate::game::treasure::gear::Geared;
use crate::game::treasure::ground;
use crate::rules::book::conditions::Traits;
use crate::rules::book::figures::Within;
use crate::rules::combat::pursuit::{FLEEING, FLIGHT, STILL_IN_REACH, is_running};
use crate::rules::effects::Effect;
use crate::rules::span::Span;
use crate::rules::treasure::movement::rate_for;

/// What foes gain to hit someone who turns to run, beside ignoring their shield.
const BACK_TURNED: i64 = 2;

#[derive(Debug, thiserror::Error)]
enum Refused {
    #[error("There is no fight here, and no foe in sight to run from.")]
    NoFoes,
    #[error("{0} is running already. To throw something down for the pursuers, give it as `drop`.")]
    Running(Name),
    #[error("{0} carries too much to move. `/gear drop` some of it first.")]
    Overloaded(Name),
    #[error("Name characters or foes, and not both at once.")]
    BothSides,
}

impl Mistake for Refused {}

pub struct Runner {
    pub name: Name,
    /// How far they get this round.
    pub feet: i64,
    pub has_acted: bool,
}

#[derive(Default)]
pub struct Fled {
    pub runners: Vec<Runner>,
    pub is_a_withdrawal: bool,
    /// In a fight, where foes may strike at their backs.
    pub is_exposed: bool,
    /// Those who could run too, and have not.
    pub staying: Vec<Name>,
    pub dropped: Option<Geared>,
    /// Foes who ran, and are out of sight.
    pub foes: Vec<Name>,
}

pub fn foes_in_sight(play: &Play) -> Vec<CreatureId> {
    play.present(|it| it.is_opponent() && it.is_alive())
}

/// Those who could run, and have not.
pub fn staying(play: &Play) -> Vec<CreatureId> {
    play.present(|it| it.is_in_party() && it.can_act() && !is_running(it))
}

/// A character's retainers go with them. `dropping` is thrown down by the first who is named.
pub fn flee(play: &mut Play, who: Pick, is_a_withdrawal: bool, dropping: Option<&str>) -> Refusable<Fled> {
    let act = if is_a_withdrawal { Act::Chore } else { Act::Move };
    let mut ids = play.actors(act, who)?;
    let (first, foes) = (ids[0], ids.iter().filter(|id| play.creature(**id).is_foe()).count());
    if foes > 0 {
        ensure!(foes == ids.len(), Refused::BothSides);
        ids.retain(|id| !play.creature(*id).is_hidden());
        ensure!(!ids.is_empty(), Refused::NoFoes);
        return Ok(Fled { foes: leaving::leave_foes(play, &ids)?, ..Fled::default() });
    }
    let is_exposed = play.scene().fight.is_some();
    ensure!(is_exposed || !foes_in_sight(play).is_empty(), Refused::NoFoes);
    let followers: Vec<_> =
        ids.iter().flat_map(|id| play.retainers_of(*id)).filter(|it| !ids.contains(it)).collect();
    let free = staying(play);
    for follower in followers.into_iter().filter(|it| free.contains(it)) {
        ids.extend(play.actor(act, follower).ok());
    }
    ids.retain(|id| !is_running(play.creature(*id)));
    ensure!(!ids.is_empty() || dropping.is_some(), Refused::Running(play.creature(first).name.clone()));

    let have_acted: Vec<_> = ids.iter().map(|id| play.has_acted(*id)).collect();
    for &id in &ids {
        if is_a_withdrawal {
            play.campaign.creatures.edit(id).round.done = true;
        } else {
            run(play, id, is_exposed)?;
        }
    }
    if !is_a_withdrawal {
        let now = play.scene().now();
        let flight = play.scene_mut().flight.get_or_insert_default();
        (flight.last_moved, flight.is_settled) = (now, false);
        let rolls = flight.rolls;
        play.offer(Offer::Pursue { rolls, order: PursuitOrder::default() });
    }
    let dropped = dropping.map(|list| ground::discard(play, first.into(), list, None)).transpose()?;
    play.notes.entry.is_aside = false;
    let mut runners = Vec::new();
    for (id, has_acted) in ids.into_iter().zip(have_acted) {
        let (name, feet) =
            (play.creature(id).name.clone(), rate_for(play.creature(id), Span::ROUND, &play.rules) / 3);
        ensure!(feet > 0, Refused::Overloaded(name));
        let (feet, has_acted) = if is_a_withdrawal { (feet / 2, false) } else { (feet, has_acted) };
        runners.push(Runner { name, feet, has_acted });
    }
    let staying = staying(play).into_iter().map(|id| play.creature(id).name.clone()).collect();
    Ok(Fled { runners, is_a_withdrawal, is_exposed, staying, dropped, foes: Vec::new() })
}

fn run(play: &mut Play, id: CreatureId, is_exposed: bool) -> Refusable<()> {
    let fleeing =
        Effect { source: Some(Name::new(FLIGHT)?), ..Effect::named(&Name::new(FLEEING)?, &play.rules) };
    let shield = play.creature(id).character()?.gear.shield();
    let shield =
        shield.and_then(|it| Some(it.standard(&play.rules)?.shield?.0 + it.bonus)).unwrap_or(0).max(0);
    let does = Traits { ac: Within(-BACK_TURNED - shield), ..Traits::default() };
    let back_turned = Effect {
        does,
        source: fleeing.source.clone(),
        ..Effect::named(&Name::new(STILL_IN_REACH)?, &play.rules)
    };
    let creature = play.campaign.creatures.edit(id);
    creature.effects.add(fleeing)?;
    if is_exposed {
        creature.effects.add(back_turned.lasting(Span::ROUND))?;
    }
    Ok(())
}

/// Ends a flight that the game has moved on from. If everyone ran, and the GM ends the fight or lets a turn
/// pass without rolling the pursuit, they have got away.
pub fn end_if_over(play: &mut Play) -> Refusable<Option<Left>> {
    let (scene, runners) = (play.scene(), play.present(|it| it.is_alive() && is_running(it)));
    let had_a_fight = play.campaign.scenes.before(play.scene).is_some_and(|it| it.fight.is_some());
    let is_passed_over = scene.flight.as_ref().is_none_or(|flight| {
        flight.chase.is_none() && had_a_fight && scene.fight.is_none()
            || scene.now() - flight.last_moved >= Span::TURN
    });
    let had_foes = play
        .campaign
        .creatures
        .changed()
        .any(|(_, before, _)| before.is_some_and(|it| it.is_foe() && !it.is_hidden()));
    if runners.is_empty() || had_foes && foes_in_sight(play).is_empty() {
        leaving::stop_running(play);
    } else if is_passed_over && scene.flight.is_some() && scene.fight.is_none() && staying(play).is_empty() {
        return leaving::move_on(play).map(Some);
    } else if is_passed_over {
        leaving::stop_running(play);
    }
    Ok(None)
}
