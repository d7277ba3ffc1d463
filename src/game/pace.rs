//! Who the game is waiting on, and until when. The clock reminds people, and never moves the game.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::campaign::Campaign;
use super::pick::Pick;
use super::requests::{Answer, Ask};
use super::table::Table;
use crate::clock::{UnixTime, parse_duration, parse_moment};
use crate::ids::{ChannelId, CreatureId, UserId};
use crate::limits;
use crate::refusal::{Outcome, ensure};
use crate::rules::Rules;
use crate::rules::creature::Creature;
use crate::secret::Secret;
use crate::text::{Name, Text, fold, quote};

#[derive(Debug, thiserror::Error)]
enum Refused {
    #[error("A pace is a length of time such as `24h` or `2d`, or `off`, not {}.", quote(.0))]
    NotAPace(String),
    #[error(
        "Hireling cannot post in this channel, so its reminders would be lost. Give it View Channel and Send Messages (in Threads) here."
    )]
    CannotPost,
    #[error("`until` is a date to come, like `2030-01-31`, or a length of time, like `5d`, not {}.", quote(.0))]
    NotAMoment(String),
    #[error("{0} is already done for this round.")]
    AlreadyDone(Name),
    #[error("You are not marked as away.")]
    NotAway,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Deadline {
    pub remind_at: UnixTime,
    pub due_at: UnixTime,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Away {
    pub until: Option<UnixTime>,
}

pub enum Waiting {
    /// Its number, in a fight.
    Round(Option<i64>),
    Request(Ask),
}

pub struct Awaited {
    pub name: Name,
    pub player: Option<UserId>,
    pub away: bool,
    pub orders: Secret<Option<Text>>,
}

pub struct Wait {
    pub on: Waiting,
    pub channel: ChannelId,
    pub deadline: Option<Deadline>,
    pub awaited: Vec<Awaited>,
}

pub struct Done {
    pub names: Vec<Name>,
    pub awaited: Vec<Awaited>,
}

pub struct Ordered(pub Name, pub Option<Text>);
pub struct Absence(pub UserId, pub Option<Away>);

pub struct Reminder {
    pub channel: ChannelId,
    pub users: Vec<UserId>,
    pub due_at: UnixTime,
    pub is_overdue: bool,
}

/// What the clock has made due: at most one message for each person.
pub struct Nudges {
    pub reminders: Vec<Reminder>,
    pub late: Vec<Wait>,
}

impl Deadline {
    /// The reminder comes with a quarter of the time left.
    pub fn from_now(table: &Table) -> Option<Self> {
        let (pace, now) = (table.campaign.setup.pace?, table.caller.now);
        Some(Self { remind_at: now + pace - pace / 4, due_at: now + pace })
    }
}

impl Awaited {
    pub fn of(campaign: &Campaign, id: CreatureId, now: UnixTime) -> Self {
        let (creature, rules) = (&campaign.creatures[id], campaign.rules());
        let player = creature.sheet().filter(|sheet| !sheet.is_insane(&rules)).and_then(|sheet| sheet.player);
        let orders = Secret::new(creature.sheet().and_then(|sheet| sheet.orders.clone()));
        Self {
            name: creature.name.clone(),
            player,
            away: player.is_some_and(|user| campaign.is_away(user, now)),
            orders,
        }
    }
}

/// The players to ping, each once.
pub fn pingable<'a>(awaited: impl IntoIterator<Item = &'a Awaited>) -> Vec<UserId> {
    let mut seen = BTreeSet::new();
    awaited
        .into_iter()
        .filter(|it| !it.away)
        .filter_map(|it| it.player)
        .filter(|user| seen.insert(*user))
        .collect()
}

pub fn owes_a_move(creature: &Creature, rules: &Rules) -> bool {
    let is_played = creature
        .sheet()
        .is_some_and(|sheet| sheet.player.is_some() && !sheet.retired && !sheet.is_insane(rules));
    is_played && creature.is_standing() && !creature.round.done && creature.tending.is_none()
}

impl Campaign {
    pub fn is_away(&self, user: UserId, now: UnixTime) -> bool {
        self.players
            .get(&user)
            .and_then(|player| player.away)
            .is_some_and(|away| away.until.is_none_or(|until| now < until))
    }

    fn awaited_this_round(&self, now: UnixTime, wanted: impl Fn(&Creature) -> bool) -> Vec<Awaited> {
        let rules = self.rules();
        let ids = self.creatures.keys_where(|it| wanted(it) && owes_a_move(it, &rules));
        ids.into_iter().map(|id| Awaited::of(self, id, now)).collect()
    }

    /// The round and the requests that wait on any of the `wanted` characters.
    pub fn waits(&self, now: UnixTime, wanted: impl Fn(&Creature) -> bool) -> Vec<Wait> {
        let round = self.time.channel.map(|channel| Wait {
            on: Waiting::Round(self.time.fight.as_ref().map(|fight| fight.round)),
            channel,
            deadline: self.time.deadline,
            awaited: self.awaited_this_round(now, &wanted),
        });
        let requests = self.requests.values().map(|request| Wait {
            on: Waiting::Request(request.ask.clone()),
            channel: request.channel,
            deadline: request.deadline,
            awaited: request
                .awaited(self)
                .filter(|id| wanted(&self.creatures[*id]))
                .map(|id| Awaited::of(self, id, now))
                .collect(),
        });
        round.into_iter().chain(requests).filter(|wait| !wait.awaited.is_empty()).collect()
    }

    pub fn next_alarm(&self) -> Option<UnixTime> {
        let deadlines = self
            .time
            .deadline
            .into_iter()
            .chain(self.requests.values().filter_map(|request| request.deadline));
        deadlines
            .flat_map(|deadline| [deadline.remind_at, deadline.due_at])
            .filter(|at| *at > self.tallies.nudged_through)
            .min()
    }

    pub fn nudge(&mut self, now: UnixTime) -> Nudges {
        let since = std::mem::replace(&mut self.tallies.edit().nudged_through, now);
        let has_come = |at: UnixTime| since < at && at <= now;
        let (mut reminders, mut late) = (Vec::<Reminder>::new(), Vec::new());
        for wait in self.waits(now, |_| true) {
            let (channel, Some(Deadline { remind_at, due_at })) = (wait.channel, wait.deadline) else {
                continue;
            };
            let mut users = pingable(wait.awaited.iter().filter(|_| has_come(remind_at)));
            users.retain(|user| !reminders.iter().any(|earlier| earlier.users.contains(user)));
            match reminders.iter_mut().find(|earlier| earlier.channel == channel) {
                _ if users.is_empty() => {}
                Some(earlier) => earlier.users.extend(users),
                None => reminders.push(Reminder { channel, users, due_at, is_overdue: due_at <= now }),
            }
            if has_come(due_at) {
                late.push(wait);
            }
        }
        Nudges { reminders, late }
    }
}

/// What this command brought the last answer to, each with those who are away and so still owe one.
pub fn just_completed(campaign: &Campaign, now: UnixTime) -> Vec<(Waiting, Vec<Awaited>)> {
    let mut completed = Vec::new();
    let has_moved = |(_, before, after): (_, Option<&Creature>, Option<&Creature>)| {
        before
            .zip(after)
            .is_some_and(|(before, after)| owes_a_move(before, &campaign.rules()) && after.round.done)
    };
    // Outside a fight, a lone attack at a live table is no round, and is worth no DM.
    let is_wanted = campaign.time.fight.is_some()
        || campaign.time.deadline.is_some()
        || campaign.creatures.changed().any(said_done);
    if is_wanted && campaign.creatures.changed().any(has_moved) {
        let round = Waiting::Round(campaign.time.fight.as_ref().map(|fight| fight.round));
        completed.push((round, campaign.awaited_this_round(now, |_| true)));
    }
    for (_, before, after) in campaign.requests.changed() {
        let unanswered = |request: &super::requests::Request| {
            request.answers.iter().filter(|(_, answer)| *answer == Answer::Awaited).count()
        };
        if let Some((_, after)) =
            before.zip(after).filter(|(before, after)| unanswered(after) < unanswered(before))
        {
            completed.push((Waiting::Request(after.ask.clone()), after.board(campaign, now).awaited));
        }
    }
    completed.retain(|(_, awaited)| awaited.iter().all(|it| it.away));
    completed
}

fn said_done((_, _, after): (CreatureId, Option<&Creature>, Option<&Creature>)) -> bool {
    after.is_some_and(|after| after.round.done && !after.round.acted && after.tending.is_none())
}

/// Starts the wait for a new round and, if the campaign has a pace, pings those awaited.
pub fn begin_round(table: &mut Table) -> Option<Deadline> {
    let deadline = Deadline::from_now(table);
    let time = table.campaign.time.edit();
    (time.rounds, time.channel, time.deadline) =
        (time.rounds + 1, Some(table.caller.place.channel), deadline);
    if deadline.is_some() {
        table.notes.pings = pingable(&table.campaign.awaited_this_round(table.caller.now, |_| true));
    }
    deadline
}

pub fn end_round(table: &mut Table) {
    let time = table.campaign.time.edit();
    (time.channel, time.deadline) = (None, None);
}

/// A new pace also restarts the clock of whatever is being waited for.
pub fn set(table: &mut Table, typed: &str) -> Outcome<Option<i64>> {
    let pace = match fold(typed).as_str() {
        "off" | "none" => None,
        _ => Some(parse_duration(typed).ok_or_else(|| Refused::NotAPace(typed.to_owned()))?),
    };
    limits::PACE.check_given(pace.map(|seconds| seconds / 60))?;
    ensure!(pace.is_none() || table.caller.bot_can_post, Refused::CannotPost);
    table.campaign.setup.edit().pace = pace;
    let deadline = Deadline::from_now(table);
    let time = table.campaign.time.edit();
    time.deadline = time.channel.and(deadline);
    for id in table.campaign.requests.keys_where(|request| request.is_open(table.campaign)) {
        table.campaign.requests.edit(id).deadline = deadline;
    }
    Ok(pace)
}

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
    table.campaign.players.edit_or_default(user).away = away;
    Ok(Absence(user, away))
}
