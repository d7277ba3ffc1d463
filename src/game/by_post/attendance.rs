//! Being done, being away and leaving orders, and noticing when the last answer is in.

use std::collections::BTreeSet;

use super::awaited::{Awaited, owes_a_move, player_of};
use super::pace::Waiting;
use super::requests::Results;
use crate::campaign::by_post::{Answer, Away, Request};
use crate::game::prelude::*;
use crate::ids::{RequestId, SceneId, UserId};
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

/// A round or a request that has nobody left to wait for, apart from those who are away or have no player.
pub struct AllIn {
    pub to: Waiting,
    pub scene: SceneId,
    pub request: Option<RequestId>,
    pub away: Vec<Awaited>,
}

pub struct Ordered(pub Name, pub Option<Text>);
pub struct Absence(pub UserId, pub Option<Away>);

/// Those whose move their employer's covers: one player speaks for them all.
pub fn awaited_retainers(play: &Play, employer: CreatureId) -> Vec<CreatureId> {
    let player = play.creature(employer).sheet().and_then(|sheet| sheet.player);
    let is_covered = |it: &Creature| {
        it.scene == play.scene && owes_a_move(it, &play.rules) && player_of(it, &play.rules) == player
    };
    play.retainers_of(employer).into_iter().filter(|id| is_covered(play.creature(*id))).collect()
}

pub fn done(play: &mut Play, who: Pick) -> Refusable<Done> {
    let mut ids = play.actors(Act::Record, who)?;
    let first = play.creature(ids[0]).name.clone();
    let retainers: Vec<_> = ids.iter().flat_map(|id| awaited_retainers(play, *id)).collect();
    for id in &ids {
        play.creature(*id).character()?;
        if retainers.is_empty() {
            play.creature(*id).require_alive()?;
        }
    }
    ids.retain(|id| {
        !play.creature(*id).round.done && play.creature(*id).is_alive() && !retainers.contains(id)
    });
    ids.extend(retainers);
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
    (play.notes.entry.is_aside, play.notes.entry.is_outside_undo) = (true, true);
    Ok(Absence(user, away))
}

/// What this command left with nobody present to wait for.
pub fn just_completed(campaign: &Campaign, now: UnixTime) -> Vec<AllIn> {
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
            let away = campaign.awaited_this_round(id, now, |_| true);
            completed.push(AllIn { to: round, scene: id, request: None, away });
        }
    }
    for (key, request) in campaign.requests.iter().filter(|(_, request)| !request.withdrawn) {
        let mut answers = campaign.requests.before(*key).into_iter().flat_map(|before| &before.answers);
        let awaited = request.board(campaign, now).awaited;
        if !awaited.iter().any(Awaited::is_expected)
            && answers.any(|(id, answer)| {
                *answer == Answer::Awaited
                    && was_there(*id, &|it| it.is_in_party() && player_of(it, &rules).is_some())
            })
        {
            let to = Waiting::Request(request.called_for());
            completed.push(AllIn { to, scene: request.scene, request: Some(*key), away: awaited });
        }
    }
    completed
}

/// The requests whose last answer this command brought in. Their boards may be days up the channel.
pub fn just_answered(campaign: &Campaign, now: UnixTime) -> Vec<Results> {
    if campaign.requests.is_empty() {
        return Vec::new();
    }
    let given = |request: &Request| request.answers.iter().filter(|(_, it)| *it != Answer::Awaited).count();
    // Those who were away are rolled for after all the rest are in.
    let closed = campaign.requests.changed().filter_map(|(key, before, after)| {
        (given(after?) > given(before?) && !after?.is_open(campaign)).then_some(key)
    });
    let all_in = just_completed(campaign, now).into_iter().filter_map(|it| it.request);
    let requests =
        closed.chain(all_in).collect::<BTreeSet<_>>().into_iter().map(|key| &campaign.requests[key]);
    let seen = requests.filter(|it| given(it) > 0 && campaign.is_bound_to(it.place));
    seen.map(|it| Results(it.board(campaign, now))).collect()
}
