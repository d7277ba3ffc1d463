//! Being done, being away and leaving orders, and noticing when the last answer is in.

use super::campaign::Campaign;
use super::pace::{Awaited, Away, Waiting, owes_a_move, player_of};
use super::pick::Pick;
use super::requests::Answer;
use super::table::Table;
use crate::clock::{UnixTime, parse_moment};
use crate::ids::{CreatureId, UserId};
use crate::limits;
use crate::refusal::{Outcome, ensure};
use crate::rules::creature::Creature;
use crate::text::{Name, Text, quote};

#[derive(Debug, thiserror::Error)]
enum Refused {
    #[error("`until` is a date to come, like `2030-01-31`, or a length of time, like `5d`, not {}.", quote(.0))]
    NotAMoment(String),
    #[error("{0} is already done for this round.")]
    AlreadyDone(Name),
    #[error("You are not marked as away.")]
    NotAway,
}

pub struct Done {
    pub names: Vec<Name>,
    pub awaited: Vec<Awaited>,
}

pub struct Ordered(pub Name, pub Option<Text>);
pub struct Absence(pub UserId, pub Option<Away>);

pub fn done(table: &mut Table, who: Pick) -> Outcome<Done> {
    let mut ids = table.own_all(who)?;
    let first = table.creature(ids[0]).name.clone();
    for id in &ids {
        table.creature(*id).character()?;
        table.creature(*id).require_alive()?;
    }
    ids.retain(|id| !table.creature(*id).round.done);
    ensure!(!ids.is_empty(), Refused::AlreadyDone(first));
    ids.iter().for_each(|id| table.campaign.creatures.edit(*id).round.done = true);
    let names = ids.iter().map(|id| table.creature(*id).name.clone()).collect();
    Ok(Done { names, awaited: table.campaign.awaited_this_round(table.caller.now, |_| true) })
}

/// Sets or clears standing orders; with neither, only shows them. The reply is for their author or a GM.
pub fn orders(table: &mut Table, who: Pick, text: Option<String>, clear: bool) -> Outcome<Ordered> {
    let (id, text) = (table.own(who)?, Text::given(text)?);
    let name = table.creature(id).name.clone();
    let sheet = table.campaign.creatures.edit(id).character_mut()?;
    if clear || text.is_some() {
        sheet.orders = text;
    }
    Ok(Ordered(name, sheet.orders.clone()))
}

pub fn away(table: &mut Table, until: Option<String>, back: bool) -> Outcome<Absence> {
    let (user, now) = (table.caller.user, table.caller.now);
    ensure!(!back || table.campaign.is_away(user, now), Refused::NotAway);
    let moment =
        |typed: String| parse_moment(&typed, now).filter(|at| *at > now).ok_or(Refused::NotAMoment(typed));
    let away = Some(Away { until: until.map(moment).transpose()? }).filter(|_| !back);
    limits::ABSENCE
        .check_given(away.and_then(|away| away.until).map(|until| (until - now) / (24 * 60 * 60)))?;
    table.campaign.players.edit_or_default(user).away = away;
    table.notes.is_aside = true;
    Ok(Absence(user, away))
}

/// What this command left with nobody present to wait for, each with those who still owe it.
pub fn just_completed(campaign: &Campaign, now: UnixTime) -> Vec<(Waiting, Vec<Awaited>)> {
    let was_there = |id: CreatureId, owed: &dyn Fn(&Creature) -> bool| {
        let before = campaign.creatures.before(id).filter(|it| owed(it));
        let away = |it: &Creature| campaign.players.before(it.sheet()?.player?)?.away;
        before.is_some_and(|it| !away(it).is_some_and(|away| away.lasts_at(now)))
    };
    let (rules, time, mut completed) = (campaign.rules(), &campaign.time, Vec::new());
    let said_done = |it: &Creature| it.round.done && !it.round.acted && it.tending.is_none();
    let is_a_round =
        time.keeps_rounds() || campaign.creatures.changed().any(|(.., after)| after.is_some_and(said_done));
    let is_present = |it: &Creature| {
        it.sheet().and_then(|sheet| sheet.player).is_some_and(|user| !campaign.is_away(user, now))
    };
    if is_a_round
        && !campaign.creatures.values().any(|it| owes_a_move(it, &rules) && is_present(it))
        && campaign.creatures.values().any(|it| it.is_in_party() && it.is_standing())
        && campaign.creatures.keys().any(|id| was_there(*id, &|it| owes_a_move(it, &rules)))
    {
        let round = Waiting::Round(time.fight.as_ref().map(|fight| fight.round));
        completed.push((round, campaign.awaited_this_round(now, |_| true)));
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
            completed.push((Waiting::Request(request.ask.clone()), awaited));
        }
    }
    completed
}
