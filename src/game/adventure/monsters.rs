//! A room's foes: bringing them into play, and remembering those who are left there.

use crate::campaign::adventure::state::Part;
use crate::campaign::tables::KeptMonster;
use crate::game::combat::encounter::{self, Encounter};
use crate::game::combat::foes::{self, Arrived};
use crate::game::combat::{bestiary, pasted};
use crate::game::names::creature_name;
use crate::game::prelude::*;
use crate::game::time::clock;
use crate::reading::adventure::model::Foes;
use crate::reading::adventure::{Bestiary, Listed};
use crate::reading::amounts::amount;
use crate::reading::printed::{stat_line, without_commas};
use crate::refusal::Refusal;
use crate::rules::combat::procedures::Side;
use crate::rules::creature::{Role, Status};
use crate::secret::Secret;

#[derive(Debug, thiserror::Error)]
enum Refused {
    #[error("No foes are waiting in this room.")]
    NoneWaiting,
    #[error("That is neither a stat line nor a monster of the bestiary. {0}")]
    NoFigures(Refusal),
}

impl Mistake for Refused {}

pub struct GivenFigures(pub Name);
pub struct LeftBe;

/// The names by which an adventure's text is searched for monsters.
pub fn bestiary(play: &Play) -> Bestiary {
    let mut all = Bestiary::default();
    let kept = play.campaign.bestiary.values().map(|it| (&it.name, &it.monster));
    for (name, monster) in play.rules.book.monsters.iter().chain(kept) {
        let usual = monster.met.clone().filter(|it| amount(it).is_ok_and(|it| it.range().1 > 0));
        let listed = Listed { name: name.as_typed().to_owned(), usual, line: None };
        [name].into_iter().chain(&monster.aliases).for_each(|it| all.add(it.as_typed(), listed.clone()));
    }
    all
}

pub fn is_known(play: &Play, name: &str) -> bool {
    bestiary::known(play, name).is_some()
}

/// `None` if neither a line nor the bestiary has figures for them.
fn figures(play: &Play, foes: &Foes, notes: &mut Vec<String>) -> Option<KeptMonster> {
    let printed = foes.line.as_deref().and_then(|line| {
        // As a band, so that a name in the plural is made singular.
        let count = amount(&foes.count).ok();
        let line = crate::reading::printed::StatLine {
            name: Some(foes.name.clone()),
            count,
            ..stat_line(line).ok()?
        };
        Some(pasted::read_line(play, line, None, notes).ok()?.0)
    });
    printed.or_else(|| bestiary::known(play, &foes.name))
}

/// The room's foes that have not come into play, with their positions.
pub fn unmet(campaign: &Campaign, room: Part) -> impl Iterator<Item = (usize, &Foes)> {
    let met = &campaign.room_state(room).met;
    campaign.room(room).foes.iter().enumerate().filter(|(at, _)| !met.contains(at))
}

/// The names of those that cannot be brought into play as they are.
pub fn lacking_figures(play: &Play, room: Part) -> Vec<String> {
    let lacking = unmet(play.campaign, room).filter(|(_, it)| figures(play, it, &mut Vec::new()).is_none());
    lacking.map(|(_, it)| it.name.clone()).collect()
}

/// The undead make no sound.
pub fn can_be_heard(play: &Play, room: Part) -> bool {
    let is_undead = |it: &Foes| {
        let pattern = figures(play, it, &mut Vec::new()).and_then(|kept| bestiary::pattern(play, &kept).ok());
        pattern.is_some_and(|it| it.foe.undead == Some(true))
    };
    let left = play.campaign.room_state(room).left.iter();
    unmet(play.campaign, room).any(|(_, it)| !is_undead(it))
        || left.filter_map(Creature::foe).any(|it| it.undead != Some(true))
}

/// Keeps a monster in the campaign's bestiary, from a stat line or as a copy of another.
pub fn give_figures(play: &mut Play, name: &str, typed: &str) -> Refusable<Secret<GivenFigures>> {
    play.require_gm()?;
    let monster = match stat_line(typed) {
        Ok(line) if !is_known(play, typed) => {
            pasted::read_line(play, line, Some(name.to_owned()), &mut Vec::new())?.0
        }
        _ => bestiary::find(play, typed).map_err(Refused::NoFigures)?,
    };
    let kept = KeptMonster { name: Name::new(name)?, ..monster };
    bestiary::pattern(play, &kept)?;
    bestiary::keep(play, kept.clone())?;
    Ok(Secret::new(GivenFigures(kept.name)))
}

/// Takes this scene's foes out of play, but for those on the party's side. The room keeps those who live.
/// Returns whether any could follow.
pub fn leave_behind(play: &mut Play, room: Part) -> bool {
    let mut here = play.present(|it| it.is_foe() && it.side() != Side::Party);
    // Those were left somewhere else, before the adventure.
    here.retain(|id| !play.scene().foes_left.contains(id));
    put_back(play, room, here)
}

/// For foes whom the GM has looked at, and the party has not met.
pub fn leave_be(play: &mut Play, mut ids: Vec<CreatureId>) -> Refusable<Secret<LeftBe>> {
    play.require_gm()?;
    ids.retain(|id| play.campaign.creatures.get(id).is_some_and(Creature::is_hidden));
    let room = play.campaign.room_of(play.scene).ok_or(Refused::NoneWaiting)?;
    put_back(play, room, ids);
    Ok(Secret::new(LeftBe))
}

fn put_back(play: &mut Play, room: Part, ids: Vec<CreatureId>) -> bool {
    let gone = ids.into_iter().filter_map(|id| play.campaign.creatures.remove(id));
    let living: Vec<_> = gone.filter(|it| it.is_alive() && it.status != Status::Dying).collect();
    let could_follow = living.iter().any(|it| !it.is_hidden() && it.can_act());
    if !living.is_empty() {
        let now = play.scene().now();
        let state = play.campaign.rooms.edit_or_default(room);
        state
            .left
            .iter_mut()
            .for_each(|it| clock::pass_unwatched(it, now - state.left_at, &play.rules, play.cup));
        state.left.extend(living);
        state.left_at = now;
    }
    could_follow
}

/// Brings those who were left back into play, hidden and as hurt as they were.
fn recall(play: &mut Play, room: Part, wanted: impl Fn(&Creature) -> bool) -> Refusable<Vec<CreatureId>> {
    let (now, state) = (play.scene().now(), play.campaign.rooms.edit_or_default(room));
    let (since, back) = (now - state.left_at, state.left.extract_if(.., |it| wanted(it)).collect::<Vec<_>>());
    let admit = |mut creature: Creature| {
        clock::pass_unwatched(&mut creature, since, &play.rules, play.cup);
        if let Role::Foe(foe) = &mut creature.role {
            foe.hidden = true;
            if play.bearer(&creature.name, true).is_some() {
                creature.name = play.numbered(foe.band.as_ref().unwrap_or(&creature.name), 2, true)?.1;
            }
        }
        play.admit(creature)
    };
    back.into_iter().map(admit).collect()
}

pub fn follow(play: &mut Play, from: Part) -> Refusable<Arrived> {
    play.require_gm()?;
    let ids = recall(play, from, |it| !it.is_hidden() && it.can_act())?;
    foes::bring_into_sight(play, ids)
}

/// Hidden, with surprise and a reaction, for the GM alone until they choose.
pub fn meet(play: &mut Play, room: Part) -> Refusable<Secret<Encounter>> {
    play.require_gm()?;
    let (mut ids, mut notes) = (recall(play, room, |_| true)?, Vec::new());
    for (at, kind) in unmet(play.campaign, room).map(|(at, it)| (at, it.clone())).collect::<Vec<_>>() {
        let Some(kept) = figures(play, &kind, &mut notes) else { continue };
        let (pattern, name) = (bestiary::pattern(play, &kept)?, without_commas(kept.name.as_typed()));
        let count = bestiary::roll_count(play, &amount(&kind.count)?, &mut notes)?;
        ids.extend(foes::enlist(play, &creature_name(&name)?, &pattern, count, true)?);
        play.campaign.rooms.edit_or_default(room).met.insert(at);
    }
    ensure!(!ids.is_empty(), Refused::NoneWaiting);
    let are_ready = std::mem::take(&mut play.campaign.rooms.edit_or_default(room).is_alerted);
    Ok(Secret::new(encounter::in_a_room(play, ids, are_ready, notes)))
}
