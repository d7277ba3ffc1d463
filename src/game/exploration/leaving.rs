//! Moving on from a place: the foes there and what was dropped stay behind.

use crate::campaign::stash::Stash;
use crate::game::prelude::*;
use crate::game::treasure::ground;
use crate::rules::combat::pursuit::is_flight;
use crate::rules::creature::Role;

#[derive(Default)]
pub struct Left {
    pub foes: Vec<Name>,
    pub pile: Option<Stash>,
}

/// Puts foes out of sight as they are, wounds and all.
pub fn leave_foes(play: &mut Play, ids: &[CreatureId]) -> Refusable<Vec<Name>> {
    if ids.is_empty() {
        return Ok(Vec::new());
    }
    let names = ids.iter().map(|id| play.creature(*id).name.clone()).collect();
    play.require_room_for(ids.len(), true)?;
    for &id in ids {
        if let Role::Foe(foe) = &mut play.campaign.creatures.edit(id).role {
            foe.hidden = true;
        }
    }
    // A room of an adventure keeps its own foes, once the party leaves it.
    if play.campaign.room_of(play.scene).is_some() {
        return Ok(names);
    }
    let still_left = play.present(Creature::is_hidden);
    let left = &mut play.scene_mut().foes_left;
    left.retain(|id| still_left.contains(id));
    left.extend(ids);
    Ok(names)
}

pub fn stop_running(play: &mut Play) {
    for id in play.present(|it| it.effects.0.iter().any(is_flight)) {
        play.campaign.creatures.edit(id).effects.end(is_flight);
    }
    if play.scene().flight.is_some() {
        play.scene_mut().flight = None;
    }
}

pub fn move_on(play: &mut Play) -> Refusable<Left> {
    play.notes.due.has_got_away = true;
    stop_running(play);
    let foes = play.present(|it| it.is_opponent() && it.is_alive());
    Ok(Left { foes: leave_foes(play, &foes)?, pile: ground::leave_what_was_dropped(play)? })
}
