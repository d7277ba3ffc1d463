//! The one gate. An action can get a creature to act with only by saying what kind of act it is, so a command, a
//! button and a panel are held to the same terms, and none can forget one.

use std::collections::BTreeSet;

use crate::campaign::adventure::state::RoomState;
use crate::campaign::offer::Offer;
use crate::game::play::Question;
use crate::game::prelude::*;
use crate::rules::book::conditions::Traits;
use crate::rules::creature::Status;
use crate::rules::health::wounds::{self, Change};

#[derive(Debug, thiserror::Error)]
#[error("{0} is insane, and in the GM's hands until their sanity is restored.")]
struct Insane(Name);

impl Mistake for Insane {}

/// The state that an actor must be in.
#[derive(Clone, Copy, PartialEq)]
enum State {
    Any,
    Alive,
    /// Alive, with no effect that keeps them from acting.
    Free,
    /// Free, and on their feet.
    Able,
    AbleUnlessByGm,
    AbleOrDeadUnlessByGm,
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Cost {
    Nothing,
    /// It ends any tending (C5).
    Attention,
    Round,
    /// The round, and whoever began it reeling drops (C4).
    Exertion,
}

/// A word for the act, and the effects that forbid it.
type Bar = (&'static str, fn(&Traits) -> bool);

impl Act {
    fn terms(self) -> (State, Cost, Option<Bar>) {
        match self {
            Self::Attack => (State::Able, Cost::Exertion, Some(("attack", |does| does.cannot_attack))),
            Self::Cast => (State::Able, Cost::Exertion, Some(("cast", |does| does.cannot_cast))),
            Self::Strain => (State::Able, Cost::Exertion, None),
            Self::Move | Self::Deed => (State::Able, Cost::Round, None),
            Self::Chore => (State::Able, Cost::Attention, None),
            Self::Tend => (State::Able, Cost::Nothing, None),
            Self::Handle => (State::AbleUnlessByGm, Cost::Attention, None),
            Self::Bequeath => (State::AbleOrDeadUnlessByGm, Cost::Attention, None),
            Self::Drink => (State::Free, Cost::Attention, None),
            Self::Check => (State::Free, Cost::Nothing, None),
            Self::Undergo => (State::Alive, Cost::Nothing, None),
            Self::Record => (State::Any, Cost::Nothing, None),
        }
    }
}

impl Play<'_, '_> {
    /// One creature of this scene that the caller may act with, in a state to do this.
    pub fn actor(&mut self, act: Act, pick: impl Into<Pick>) -> Refusable<CreatureId> {
        let id = self.find(pick)?;
        self.require_in_play(id)?;
        self.let_through(act, vec![id]).map(|_| id)
    }

    /// Of several, those who are in a state to. It is refused if none is.
    pub fn actors(&mut self, act: Act, pick: impl Into<Pick>) -> Refusable<Vec<CreatureId>> {
        let ids = self.find_all(pick)?;
        self.let_through(act, ids)
    }

    fn let_through(&mut self, act: Act, ids: Vec<CreatureId>) -> Refusable<Vec<CreatureId>> {
        for id in &ids {
            self.require_control(*id)?;
            let player = self.creature(*id).sheet().and_then(|sheet| sheet.player);
            self.notes.entry.stood_in |= player.is_some_and(|player| player != self.caller.user);
        }
        let ids = self.those_who_may(act, ids)?;
        let (_, cost, _) = act.terms();
        for id in ids.iter().filter(|_| cost != Cost::Nothing) {
            self.notes.due.deeds.push((*id, act, self.campaign.creatures[*id].status));
        }
        Ok(ids)
    }

    /// Refused, for the first one's reason, if none is in a state to.
    pub fn those_who_may(&self, act: Act, mut ids: Vec<CreatureId>) -> Refusable<Vec<CreatureId>> {
        self.require_any_alive(&ids)?;
        if !ids.iter().any(|id| self.may(act, *id).is_ok()) {
            self.may(act, ids[0])?;
        }
        ids.retain(|id| self.may(act, *id).is_ok());
        Ok(ids)
    }

    /// Whether they are in a state to do this. A panel asks, to show only what would be let through.
    pub fn may(&self, act: Act, id: CreatureId) -> Refusable<()> {
        let (creature, (state, _, bar)) = (self.creature(id), act.terms());
        match state {
            State::Any => {}
            State::AbleUnlessByGm | State::AbleOrDeadUnlessByGm if self.is_gm() => {}
            State::AbleOrDeadUnlessByGm if !creature.is_alive() => {}
            State::Alive => creature.require_alive()?,
            State::Free => creature.require_alive().and_then(|()| creature.require_free())?,
            _ => creature.require_able()?,
        }
        bar.map_or(Ok(()), |(deed, prevents)| creature.require_not(deed, prevents))
    }

    /// For one who was let through, and then had nothing to do.
    pub fn excuse(&mut self, id: CreatureId) {
        self.notes.due.deeds.retain(|(actor, ..)| *actor != id);
    }

    pub fn require_control(&self, id: CreatureId) -> Refusable<()> {
        self.require_owner(id)?;
        let creature = self.creature(id);
        let is_insane = creature.sheet().is_some_and(|sheet| sheet.is_insane(&self.rules));
        ensure!(!is_insane || self.is_gm(), Insane(creature.name.clone()));
        Ok(())
    }
}

/// Makes each actor pay for their act, once it is done. Returns those whom the effort dropped.
pub fn close(play: &mut Play) -> Vec<Change> {
    let mut dropped = Vec::new();
    for (id, act, began) in std::mem::take(&mut play.notes.due.deeds) {
        let Some(actor) = play.campaign.creatures.get(&id) else { continue };
        // At a live table, outside a fight, a try at a lock is no round.
        let (cost, is_at_leisure) =
            (act.terms().1, matches!(act, Act::Deed | Act::Strain) && !play.scene().keeps_rounds());
        if cost >= Cost::Round && !is_at_leisure {
            play.campaign.creatures.edit(id).act();
        } else if actor.tending.is_some() {
            let tender = play.campaign.creatures.edit(id);
            (tender.tending, tender.round.acted) = (None, true);
        }
        if cost == Cost::Exertion && began == Status::Reeling {
            dropped.extend(play.apply(id, |it, rules, cup| wounds::exert(it, began, rules, cup)));
        }
    }
    dropped
}

/// A private thread with no scene of its own shares its wounds, its foes and its haul with everyone, so the first
/// change to any of them is asked about.
pub fn require_no_false_privacy(play: &Play) -> Refusable<()> {
    let thread = play.caller.place.channel;
    let has_joined = play.campaign.scenes.changed().any(|(_, _, after)| after.is_none());
    if has_joined || !play.only_seems_private() || play.scene().open_threads.contains(&thread) {
        return Ok(());
    }
    let seen = |it: &Creature| {
        let effects: BTreeSet<_> =
            it.effects.0.iter().filter(|it| !it.secret).map(|it| it.name.clone()).collect();
        let numbers = it.sheet().map(|sheet| (it.hp, it.subdual, sheet.seen_sanity()));
        (!it.is_hidden()).then(|| (it.status.posture(), numbers, effects))
    };
    let shows = |(_, before, after): &(CreatureId, Option<&Creature>, Option<&Creature>)| {
        // A new character is nobody's secret.
        let is_a_newcomer = before.is_none_or(|it| it.max_hp == 0) && after.is_some_and(|it| !it.is_foe());
        !is_a_newcomer && before.and_then(seen) != after.and_then(seen)
    };
    let shown: Vec<_> = play
        .campaign
        .creatures
        .changed()
        .filter(shows)
        .filter_map(|(_, before, after)| after.or(before))
        .collect();
    let has_more_treasure =
        play.campaign.scenes.before(play.scene).is_some_and(|it| it.haul != play.scene().haul);
    let learnt = |it: &RoomState| (it.seen.clone(), it.heard.clone());
    let room_before =
        play.campaign.scenes.before(play.scene).map(|it| it.delve.as_ref().and_then(|it| it.room));
    let has_explored = room_before.is_some_and(|it| it != play.campaign.room_of(play.scene))
        || play.campaign.rooms.changed().any(|(_, before, after)| {
            after.is_some_and(|it| learnt(it) != before.map(learnt).unwrap_or_default())
        });
    let who = shown.iter().filter(|it| !it.is_foe()).map(|it| it.name.clone()).collect();
    ensure!(
        shown.is_empty() && !has_more_treasure && !has_explored,
        Question {
            words: "**Nothing has happened yet.** This thread is private, but it has no scene of its own, so every player \
                    would see the result in `/party`, `/foe list`, `/room show` or `/treasure show`. Choose, then give the command again."
                .to_owned(),
            answers: vec![Offer::SplitHere { who, thread }, Offer::StayOpen { thread }],
        }
    );
    Ok(())
}
