//! What an action sets off, whichever rule made it: hooked tables, darkness, experience for the slain, and
//! morale falling due. An undo sets off none of it.

use crate::campaign::offer::Offer;
use crate::game::adventure::tries::{self, Settled};
use crate::game::adventure::{moving, traps};
use crate::game::combat::flight;
use crate::game::combat::foes::{count_as_defeated, count_as_undefeated};
use crate::game::exploration::delve::Darkness;
use crate::game::exploration::leaving::Left;
use crate::game::exploration::rolling::Befell;
use crate::game::exploration::{delve, hooks};
use crate::game::items::{curses, flames};
use crate::game::powers::pending::{self, Stir};
use crate::game::prelude::*;
use crate::game::treasure::upkeep::{self, Upkeep};
use crate::game::treasure::{bags, ground};
use crate::game::{gate, map};
use crate::rules::combat::procedures::Side;
use crate::rules::health::wounds::Change;
use crate::rules::span::Span;
use crate::secret::Secret;
use std::collections::BTreeSet;

#[derive(Default)]
pub struct Triggered {
    pub settled: Vec<Secret<Settled>>,
    /// Those whom their own effort dropped.
    pub dropped: Vec<Change>,
    pub befell: Vec<Befell>,
    pub stirs: Vec<Stir>,
    pub darkness: Darkness,
    pub morale_is_due: bool,
    /// A flight has ended in an escape, with no pursuit rolled.
    pub escaped: Option<Left>,
    /// The title of the room that an escape has led back to.
    pub fell_back: Option<Secret<String>>,
    pub upkeep: Upkeep,
}

pub fn fire(play: &mut Play) -> Refusable<Triggered> {
    if play.notes.reply.asks_first || play.notes.entry.is_a_post {
        return Ok(Triggered::default());
    }
    let dropped = gate::close(play);
    if play.notes.due.hooks.is_empty()
        && play.notes.due.pending.is_empty()
        && play.notes.due.tries.is_empty()
        && !play.campaign.game_has_changed()
    {
        return Ok(Triggered::default());
    }
    if play
        .campaign
        .scenes
        .before(play.scene)
        .is_some_and(|before| play.scene().now() - before.now() >= Span::TURN)
    {
        play.scene_mut().old_rolls = play.campaign.secrets.keys().next_back().copied();
        tries::count_their_time_as_passed(play);
    }
    let settled = tries::settle(play)?;
    traps::follow_their_victims(play);
    bags::devour(play);
    let (befell, stirs) = (hooks::fire(play)?, pending::settle(play)?);
    curses::settle(play)?;
    flames::settle(play)?;
    gate::require_no_false_privacy(play)?;
    let changed =
        || play.campaign.creatures.changed().filter_map(|(id, before, after)| Some((id, before?, after?)));
    let slain: Vec<_> = changed()
        .filter(|(_, before, after)| {
            after.is_foe() && after.own_side() == Side::Foes && before.is_alive() && !after.is_alive()
        })
        .map(|(id, ..)| id)
        .collect();
    let risen: Vec<_> = changed()
        .filter(|(_, before, after)| before.can_be_finished() && after.is_alive())
        .map(|(id, ..)| id)
        .collect();
    let left: BTreeSet<_> = changed()
        .filter(|(_, before, after)| before.scene != after.scene)
        .map(|(_, before, _)| before.scene)
        .collect();
    let morale_is_due = changed().any(|(.., after)| after.is_foe()) && is_morale_due(play);
    slain.into_iter().for_each(|id| count_as_defeated(play, id));
    risen.into_iter().for_each(|id| count_as_undefeated(play, id));
    if morale_is_due {
        play.offer(Offer::Morale { day: play.scene().day });
    }
    // Whoever went to another scene may have taken the light.
    let here = play.scene;
    for scene in left {
        play.scene = if play.campaign.scenes.contains_key(&scene) { scene } else { here };
        if play.scene != here {
            delve::settle_darkness(play);
        }
    }
    play.scene = here;
    let (escaped, upkeep) = (flight::end_if_over(play)?, upkeep::pay(play, play.scene().is_in_town())?);
    let fell_back = moving::fall_back(play)?;
    map::upkeep::follow(play);
    let had_a_fight = play.campaign.scenes.before(here).is_some_and(|it| it.fight.is_some());
    let has_left = play.campaign.scenes.before(here).is_some_and(|it| it.flight.is_some());
    if had_a_fight
        && !has_left
        && play.scene().fight.is_none()
        && !ground::lying(play.campaign, here).is_empty()
    {
        play.offer(Offer::PickUp);
    }
    Ok(Triggered {
        settled,
        dropped,
        stirs,
        escaped,
        fell_back,
        upkeep,
        befell,
        darkness: delve::settle_darkness(play),
        morale_is_due,
    })
}

/// At the first death among the foes in sight, and when half of them are out of the fight.
fn is_morale_due(play: &Play) -> bool {
    let ids = play.present(Creature::is_opponent);
    let is_out = |it: &Creature| !it.is_standing() || it.effects.with(|does| does.helpless).is_some();
    let shocks = |foes: Vec<&Creature>| {
        [foes.iter().any(|it| !it.is_alive()), foes.iter().filter(|it| is_out(it)).count() * 2 >= foes.len()]
    };
    let before = shocks(
        ids.iter().map(|id| play.campaign.creatures.before(*id).unwrap_or(play.creature(*id))).collect(),
    );
    let now = shocks(ids.iter().map(|id| play.creature(*id)).collect());
    ids.iter().any(|id| !is_out(play.creature(*id)))
        && before.into_iter().zip(now).any(|(before, now)| now && !before)
}
