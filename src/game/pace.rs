//! Who the game is waiting on, and until when. The clock reminds people, and never moves the game.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::campaign::Campaign;
use super::requests::Ask;
use super::table::{Place, Table};
use crate::clock::{UnixTime, parse_duration};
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
    /// A request in a room that the reader may not be able to read.
    Elsewhere,
}

pub struct Awaited {
    pub name: Name,
    pub player: Option<UserId>,
    pub away: bool,
    pub orders: Secret<Option<Text>>,
}

pub struct Wait {
    pub on: Waiting,
    pub place: Place,
    pub deadline: Option<Deadline>,
    pub awaited: Vec<Awaited>,
}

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

impl Away {
    pub fn lasts_at(self, now: UnixTime) -> bool {
        self.until.is_none_or(|until| now < until)
    }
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
        let player = player_of(creature, &rules);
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

/// The insane are the GM's to play.
pub fn player_of(creature: &Creature, rules: &Rules) -> Option<UserId> {
    creature.sheet().filter(|sheet| !sheet.is_insane(rules))?.player
}

pub fn owes_a_move(creature: &Creature, rules: &Rules) -> bool {
    let is_played = player_of(creature, rules).is_some() && !creature.is_retired();
    is_played && creature.is_standing() && !creature.round.done && creature.tending.is_none()
}

impl Campaign {
    pub fn is_away(&self, user: UserId, now: UnixTime) -> bool {
        self.players.get(&user).and_then(|player| player.away).is_some_and(|away| away.lasts_at(now))
    }

    pub fn awaited_this_round(&self, now: UnixTime, wanted: impl Fn(&Creature) -> bool) -> Vec<Awaited> {
        let rules = self.rules();
        let ids = self.creatures.keys_where(|it| wanted(it) && owes_a_move(it, &rules));
        ids.into_iter().map(|id| Awaited::of(self, id, now)).collect()
    }

    /// The round and the requests that wait on any of the `wanted` characters.
    pub fn waits(&self, now: UnixTime, wanted: impl Fn(&Creature) -> bool) -> Vec<Wait> {
        let round = self.time.place.map(|place| Wait {
            on: Waiting::Round(self.time.fight.as_ref().map(|fight| fight.round)),
            place,
            deadline: self.time.deadline,
            awaited: self.awaited_this_round(now, &wanted),
        });
        let requests = self.requests.values().map(|request| Wait {
            on: Waiting::Request(request.ask.clone()),
            place: request.place,
            deadline: request.deadline,
            awaited: request
                .awaited(self)
                .filter(|id| wanted(&self.creatures[*id]))
                .map(|id| Awaited::of(self, id, now))
                .collect(),
        });
        round
            .into_iter()
            .chain(requests)
            .filter(|wait| !wait.awaited.is_empty() && self.is_bound_to(wait.place))
            .collect()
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
            let (channel, Some(Deadline { remind_at, due_at })) = (wait.place.channel, wait.deadline) else {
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

/// Starts the wait for a new round, in its fight's room, and, if the campaign has a pace, pings those awaited.
pub fn begin_round(table: &mut Table) -> Option<Deadline> {
    let (here, fight) = (table.caller.place, table.campaign.time.fight.as_ref().map(|fight| fight.place));
    let place = fight.filter(|place| place.room() != here.room() && table.campaign.is_bound_to(*place));
    // A ping would add its user to a private thread, so a round there waits on nobody.
    let place = Some(place.unwrap_or(here)).filter(|place| !place.is_private_thread);
    let deadline = place.and(Deadline::from_now(table));
    let time = table.campaign.time.edit();
    (time.rounds, time.place, time.deadline) = (time.rounds + 1, place, deadline);
    if deadline.is_some() && !here.is_private_thread {
        table.notes.pings = pingable(&table.campaign.awaited_this_round(table.caller.now, |_| true));
    }
    deadline
}

pub fn end_round(table: &mut Table) {
    let time = table.campaign.time.edit();
    (time.place, time.deadline) = (None, None);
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
    time.deadline = time.place.and(deadline);
    for id in table.campaign.requests.keys_where(|request| request.is_open(table.campaign)) {
        table.campaign.requests.edit(id).deadline = deadline;
    }
    Ok(pace)
}
