//! Being done, being away and leaving orders, and noticing when the last answer is in.

use std::collections::BTreeSet;

use super::awaited::{Awaited, owes_a_move, player_of};
use super::pace::Waiting;
use crate::campaign::by_post::{Answer, Away};
use crate::campaign::place::Place;
use crate::game::prelude::*;
use crate::ids::UserId;
use crate::text::Text;
use crate::wall_clock::{UnixTime, parse_moment};

#[derive(Debug, thiserror::Error)]
enum Refused {
    #[error("`until` is a date to come, like `2030-01-31`, or a length of time, like `5d`, not {}.", quote(.0))]
    NotAMoment(String),
    #[error("{0} is already done for this round.")]
    AlreadyDone(Name),
    #[error("You are not marked as away.")]
    NotAway,
}

impl Mistake for Refused {}

pub struct Done {
    pub names: Vec<Name>,
    pub awaited: Vec<Awaited>,
}

pub struct Ordered(pub Name, pub Option<Text>);
pub struct Absence(pub UserId, pub Option<Away>);

pub fn done(play: &mut Play, who: Pick) -> Refusable<Done> {
    let mut ids = play.own_all(who)?;
    let first = play.creature(ids[0]).name.clone();
    for id in &ids {
        play.creature(*id).character()?;
        play.creature(*id).require_alive()?;
    }
    ids.retain(|id| !play.creature(*id).round.done);
    ensure!(!ids.is_empty(), Refused::AlreadyDone(first));
    ids.iter().for_each(|id| play.campaign.creatures.edit(*id).round.done = true);
    let names = ids.iter().map(|id| play.creature(*id).name.clone()).collect();
    Ok(Done { names, awaited: play.campaign.awaited_this_round(play.scene, play.caller.now, |_| true) })
}

/// Sets or clears standing orders; with neither, only shows them. The reply is for their author or a GM.
pub fn orders(play: &mut Play, who: Pick, text: Option<String>, clear: bool) -> Refusable<Ordered> {
    let (id, text) = (play.find_anywhere(who)?, Text::given(text)?);
    play.require_control(id)?;
    let name = play.creature(id).name.clone();
    let sheet = play.campaign.creatures.edit(id).character_mut()?;
    if clear || text.is_some() {
        sheet.orders = text;
    }
    Ok(Ordered(name, sheet.orders.clone()))
}

pub fn away(play: &mut Play, until: Option<String>, back: bool) -> Refusable<Absence> {
    let (user, now) = (play.caller.user, play.caller.now);
    ensure!(!back || play.campaign.is_away(user, now), Refused::NotAway);
    let moment =
        |typed: String| parse_moment(&typed, now).filter(|at| *at > now).ok_or(Refused::NotAMoment(typed));
    let away = Some(Away { until: until.map(moment).transpose()? }).filter(|_| !back);
    limits::ABSENCE
        .check_given(away.and_then(|away| away.until).map(|until| (until - now) / (24 * 60 * 60)))?;
    play.campaign.players.edit_or_default(user).away = away;
    (play.notes.is_aside, play.notes.is_outside_undo) = (true, true);
    Ok(Absence(user, away))
}

/// What this command left with nobody present to wait for, each with those who still owe it.
pub fn just_completed(campaign: &Campaign, now: UnixTime) -> Vec<(Waiting, Option<Place>, Vec<Awaited>)> {
    let was_there = |id: CreatureId, owed: &dyn Fn(&Creature) -> bool| {
        let before = campaign.creatures.before(id).filter(|it| owed(it));
        let away = |it: &Creature| campaign.players.before(it.sheet()?.player?)?.away;
        before.is_some_and(|it| !away(it).is_some_and(|away| away.lasts_at(now)))
    };
    let (rules, mut completed) = (campaign.rules(), Vec::new());
    let said_done = |it: &Creature| it.round.done && !it.round.acted && it.tending.is_none();
    let is_present = |it: &Creature| {
        it.sheet().and_then(|sheet| sheet.player).is_some_and(|user| !campaign.is_away(user, now))
    };
    // Someone's going away bears on every scene.
    let touched: BTreeSet<_> = match campaign.players.changed().next() {
        Some(_) => campaign.scenes.keys().copied().collect(),
        None => campaign.creatures.changed().filter_map(|(_, before, _)| Some(before?.scene)).collect(),
    };
    for (id, scene) in touched.into_iter().filter_map(|id| Some((id, campaign.scenes.get(&id)?))) {
        let here = || campaign.creatures.iter().filter(|(_, it)| it.scene == id);
        let is_a_round = scene.keeps_rounds()
            || campaign.creatures.changed().any(|(.., after)| after.is_some_and(said_done));
        if is_a_round
            && !here().any(|(_, it)| owes_a_move(it, &rules) && is_present(it))
            && here().any(|(_, it)| it.is_in_party() && it.is_standing())
            && here().any(|(who, _)| was_there(*who, &|it| owes_a_move(it, &rules)))
        {
            let round = Waiting::Round(scene.fight.as_ref().map(|fight| fight.round));
            completed.push((round, scene.apart, campaign.awaited_this_round(id, now, |_| true)));
        }
    }
    for (key, request) in campaign.requests.iter().filter(|(_, request)| !request.withdrawn) {
        let mut answers = campaign.requests.before(*key).into_iter().flat_map(|before| &before.answers);
        let awaited = request.board(campaign, now).awaited;
        if awaited.iter().all(|it| it.away || it.player.is_none())
            && answers.any(|(id, answer)| {
                *answer == Answer::Awaited
                    && was_there(*id, &|it| it.is_in_party() && player_of(it, &rules).is_some())
            })
        {
            completed.push((
                Waiting::Request(request.called_for()),
                campaign.scenes[request.scene].apart,
                awaited,
            ));
        }
    }
    completed
}
