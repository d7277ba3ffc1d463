//! H8: a character's own morning, for those who like to roll.

use super::clock::{self, Danger, Event};
use crate::campaign::offer::Offer;
use crate::campaign::plea::Plea;
use crate::game::play::Asked;
use crate::game::prelude::*;
use crate::rules::book::rules::Rules;
use crate::rules::book::settings::HitPoints;
use crate::rules::creature::{Status, ThisRound};
use crate::rules::cup::Cup;
use crate::rules::span::Span;
use crate::rules::time::morning::{self, Prospect};
use crate::rules::time::rest::{self, Rested};

#[derive(Debug, thiserror::Error)]
enum Refused {
    #[error("Nobody rests during a fight. The GM ends it with `/fight end`.")]
    InAFight,
    #[error("{0} is dying. That is settled first, by the GM's `/turn` or `/rest`.")]
    Dying(Name),
    #[error("{0} is tending someone. Stop with `/untend`, or wait for the GM's `/turn`.")]
    Tending(Name),
}

impl Mistake for Refused {}

pub enum Question {
    Hours(Vec<Name>),
    Danger(Danger),
}

pub struct OwnMornings {
    /// Each, and whether it is their second of the day.
    pub mornings: Vec<(Rested, bool)>,
    pub events: Vec<Event>,
}

pub fn require_peace(play: &Play) -> Refusable<()> {
    ensure!(play.scene().fight.is_none(), Refused::InAFight);
    Ok(())
}

pub fn deadly_morning(play: &Play, id: CreatureId, hours: i64) -> Option<(Name, Prospect)> {
    let creature = Some(play.creature(id))
        .filter(|it| it.wounds() > 0 && play.rules.settings.hit_points == HitPoints::Daily)?;
    let prospect = Prospect::of(creature, creature.sheet()?, hours, &play.rules);
    prospect.could_kill().then(|| (creature.name.clone(), prospect))
}

pub fn own_mornings(
    play: &mut Play,
    ids: Vec<CreatureId>,
    hours: Option<i64>,
    confirmed: bool,
) -> Refusable<Asked<Question, OwnMornings>> {
    require_peace(play)?;
    for id in &ids {
        let creature = play.actor(Act::Undergo, *id).map(|id| play.creature(id))?;
        ensure!(creature.status != Status::Dying, Refused::Dying(creature.name.clone()));
        ensure!(creature.tending.is_none(), Refused::Tending(creature.name.clone()));
    }
    let (day, who, first) = (play.scene().day, ids[0], play.creature(ids[0]));
    let (seen, others) = ((first.hp, first.max_hp), ids[1..].to_vec());
    let offer =
        |hours, confirmed| Offer::Morning { who, hours, confirmed, day, seen, others: others.clone() };
    let Some(hours) = limits::HOURS.check_given(hours)? else {
        let names = ids.iter().map(|id| play.creature(*id).name.clone()).collect();
        return play.ask_first(Question::Hours(names), morning::STEPS.map(|hours| offer(hours, false)));
    };
    let has_just_risen = |id: &&CreatureId| {
        play.creature(**id).sheet().is_some_and(|it| it.has_just_risen && it.owed_morning.is_none())
    };
    if let Some(name) = ids.iter().find(has_just_risen).map(|id| &play.creature(*id).name) {
        play.leave_to_the_gm(
            format!("{name} has had a morning since a GM last moved the clock."),
            format!("for another morning for {name}, on {hours} hours of rest"),
            Plea::Morning { who: ids.clone(), hours },
        )?;
    }
    let risks: Vec<_> = ids.iter().filter_map(|id| deadly_morning(play, *id, hours)).collect();
    if !confirmed && !risks.is_empty() {
        let danger = Danger { mornings: risks, ..Danger::to(vec![]) };
        return play.ask_first(Question::Danger(danger), [offer(hours, true)]);
    }
    play.withdraw(|offer| matches!(offer, Offer::Morning { who, .. } if ids.contains(who)));
    let rise = |creature: &mut Creature, rules: &Rules, cup: &mut Cup| -> Refusable<_> {
        (creature.exposed, creature.round) = (0, ThisRound::default());
        let sheet = creature.character_mut()?;
        // A morning that was owed is today's, and any other is tomorrow's.
        let is_second = sheet.is_up_early || sheet.rolled_on == Some(day);
        (sheet.is_up_early, sheet.has_just_risen) = (sheet.owed_morning.is_none(), true);
        Ok((rest::rest(creature, hours, Some(day), rules, cup)?, is_second))
    };
    let mornings = ids.into_iter().map(|id| play.apply(id, rise)).collect::<Refusable<_>>()?;
    Ok(Asked::Done(OwnMornings { mornings, events: turn_the_day(play)? }))
}

/// Once everyone has had a morning, the day turns. That must neither wake nor kill, so it waits for the GM's
/// `/turn` while anyone is knocked out, dying or fatally poisoned.
pub fn turn_the_day(play: &mut Play) -> Refusable<Vec<Event>> {
    let is_ready = |it: &Creature| {
        it.sheet().is_some_and(|sheet| sheet.is_up_early) && !it.knocked_out && it.status != Status::Dying
    };
    let party = play.party();
    let has_turned = !party.is_empty()
        && party.iter().all(|id| is_ready(play.creature(*id)))
        && clock::doomed(play, play.scene().until_dawn()).is_empty();
    clock::advance(play, if has_turned { play.scene().until_dawn() } else { Span::NONE }, None)
}

/// The mornings of a dawn that the clock passed without a rest, each on the hours that they had. One that could kill is
/// left for its own roll, which asks first.
pub fn owed_mornings(play: &mut Play) -> Refusable<Asked<Question, OwnMornings>> {
    play.require_gm()?;
    require_peace(play)?;
    let owed = |id| Some((id, play.creature(id).sheet()?.owed_morning?));
    let owing: Vec<_> = play.party().into_iter().filter_map(owed).collect();
    let (risky, safe): (Vec<_>, Vec<_>) = owing.into_iter().partition(|(id, hours)| {
        deadly_morning(play, *id, *hours).is_some() || play.creature(*id).status == Status::Dying
    });
    if let ([(id, hours), ..], []) = (&risky[..], &safe[..]) {
        return own_mornings(play, vec![*id], Some(*hours), false);
    }
    if !risky.is_empty() {
        play.offer(Offer::OwedMornings);
    }
    let day = Some(play.scene().day);
    let rise =
        |(id, hours)| Ok((play.apply(id, |it, rules, cup| rest::rest(it, hours, day, rules, cup))?, false));
    Ok(Asked::Done(OwnMornings {
        mornings: safe.into_iter().map(rise).collect::<Refusable<_>>()?,
        events: vec![],
    }))
}
