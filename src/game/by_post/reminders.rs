//! Reminding those whom the game is waiting on: a few times, ever further apart, and never in their quiet hours.

use super::awaited::Awaited;
use super::pace::{Wait, Waiting};
use crate::campaign::by_post::{Deadline, WaitOnGm};
use crate::campaign::guild::Guild;
use crate::game::prelude::*;
use crate::ids::{ChannelId, RequestId, SceneId, UserId};
use crate::wall_clock::UnixTime;

/// When the later reminders come, in paces after a deadline or after everyone was in.
const FOLLOW_UPS: [i64; 3] = [1, 3, 7];

pub struct Reminder {
    pub channel: ChannelId,
    pub users: Vec<UserId>,
    pub due_at: Option<UnixTime>,
    pub is_overdue: bool,
}

/// A round or a request that waits only for a GM.
pub struct Stalled {
    pub on: Waiting,
    pub channel: ChannelId,
    pub since: UnixTime,
}

/// What the clock has made due: at most one ping for each person, and one DM for the GMs.
pub struct Nudges {
    pub reminders: Vec<Reminder>,
    pub late: Vec<Wait>,
    pub stalled: Vec<Stalled>,
    /// The GMs who are told of those two now.
    pub gms: Vec<UserId>,
}

impl Campaign {
    fn follow_ups(&self, from: UnixTime) -> impl Iterator<Item = UnixTime> {
        self.setup
            .pace
            .into_iter()
            .flat_map(move |pace| FOLLOW_UPS.map(|paces| from.saturating_add(pace * paces)))
    }

    pub fn next_alarm(&self) -> Option<UnixTime> {
        let rounds = self.scenes.values().filter_map(|scene| scene.deadline);
        let requests = self.requests.values().filter(|it| it.is_open(self)).filter_map(|it| it.deadline);
        let alarms = |it: Deadline| [it.remind_at, it.due_at].into_iter().chain(self.follow_ups(it.due_at));
        rounds
            .chain(requests)
            .flat_map(alarms)
            .chain(self.tallies.waits_on_gm.values().flat_map(|wait| self.follow_ups(wait.since)))
            .filter(|at| *at > self.tallies.nudged_through)
            .chain(self.quiet.values().filter_map(|quiet| quiet.held_until))
            .min()
            .filter(|_| !self.is_paused())
    }

    /// Starts the wait for a GM. A live table has no pace, and needs no reminders.
    pub fn await_gm(&mut self, scene: SceneId, request: Option<RequestId>, now: UnixTime) {
        if self.setup.pace.is_some() {
            let since = self.setup.paused_at.unwrap_or(now);
            self.tallies.edit().waits_on_gm.insert(scene, WaitOnGm { since, request });
        }
    }

    /// A GM who acts has seen the answers. A round that they leave open still waits for them.
    pub fn note_gm_acted(&mut self, scene: SceneId, now: UnixTime) {
        let scenes = &self.scenes;
        self.tallies.edit().waits_on_gm.retain(|id, _| *id != scene && scenes.contains_key(id));
        if self.stalled(scene, WaitOnGm { since: now, request: None }, now).is_some() {
            self.await_gm(scene, None, now);
        }
    }

    /// `None` if the wait is over, as when the last answer has been undone.
    fn stalled(&self, id: SceneId, wait: WaitOnGm, now: UnixTime) -> Option<Stalled> {
        let (on, place, awaited) = match wait.request {
            Some(key) => {
                let request = self.requests.get(&key).filter(|it| !it.withdrawn)?;
                (Waiting::Request(request.called_for()), request.place, request.board(self, now).awaited)
            }
            None => {
                let scene = self.scenes.get(&id).filter(|it| it.deadline.is_some())?;
                let round = Waiting::Round(scene.fight.as_ref().map(|fight| fight.round));
                (round, scene.place?, self.awaited_this_round(id, now, |_| true))
            }
        };
        let is_stalled = self.is_bound_to(place) && !awaited.iter().any(Awaited::is_expected);
        is_stalled.then_some(Stalled { on, channel: place.channel, since: wait.since })
    }

    pub fn nudge(&mut self, now: UnixTime) -> Nudges {
        let since = std::mem::replace(&mut self.tallies.edit().nudged_through, now);
        let has_come = |at: UnixTime| since < at && at <= now;
        let pace = self.setup.pace.unwrap_or_default();
        let follows_up =
            |from: UnixTime| FOLLOW_UPS.iter().any(|paces| has_come(from.saturating_add(pace * paces)));
        let (released, mut late) = (self.release_pings(now), self.waits(now, |_| true));
        let mut reminders = self.remind(&late, now, |wait, user| {
            released.contains(&user)
                || wait.deadline.is_some_and(|it| has_come(it.remind_at) || follows_up(it.due_at))
        });

        late.retain(|wait| wait.deadline.is_some_and(|it| it.due_at <= now));
        let waits_on_gm = self.tallies.waits_on_gm.iter().filter(|(_, wait)| wait.since + pace <= now);
        let stalled: Vec<_> = waits_on_gm.filter_map(|(id, wait)| self.stalled(*id, *wait, now)).collect();
        let is_newly_late = |wait: &Wait| {
            let is_expected = wait.awaited.iter().any(Awaited::is_expected);
            wait.deadline.is_some_and(|it| has_come(it.due_at) || is_expected && follows_up(it.due_at))
        };
        let is_news = late.iter().any(is_newly_late) || stalled.iter().any(|it| follows_up(it.since));
        let mut gms: Vec<_> = self.seats.gms.iter().copied().collect();
        gms.retain(|gm| {
            (is_news || released.contains(gm) && !(late.is_empty() && stalled.is_empty()))
                && !self.is_away(*gm, now)
                && self.hold_ping(*gm, now).is_none()
        });
        // A DM may be closed or unread, so from the second reminder on they are pinged as a player is.
        let long_stalled = stalled.iter().find(|it| it.since + pace * FOLLOW_UPS[1] <= now);
        let is_unpinged = |gm: &UserId| !reminders.iter().any(|it| it.users.contains(gm));
        let users: Vec<_> = gms.iter().copied().filter(is_unpinged).collect();
        if let Some(Stalled { channel, .. }) = long_stalled.filter(|_| !users.is_empty()) {
            reminders.push(Reminder { channel: *channel, users, due_at: None, is_overdue: true });
        }
        Nudges { reminders, late, stalled, gms }
    }

    /// At most one for each person. Those in their quiet hours get theirs afterwards.
    pub fn remind(
        &mut self,
        waits: &[Wait],
        now: UnixTime,
        wanted: impl Fn(&Wait, UserId) -> bool,
    ) -> Vec<Reminder> {
        let mut reminders = Vec::<Reminder>::new();
        for wait in waits {
            let (channel, due_at) = (wait.place.channel, wait.deadline.map(|it| it.due_at));
            for user in wait.awaited.iter().filter(|it| !it.away).filter_map(|it| it.player) {
                let is_reminded = reminders.iter().any(|earlier| earlier.users.contains(&user));
                if is_reminded || !wanted(wait, user) || self.hold_ping(user, now).is_some() {
                    continue;
                }
                let is_overdue = due_at.is_some_and(|at| at <= now);
                match reminders.iter_mut().find(|earlier| earlier.channel == channel) {
                    Some(earlier) => earlier.users.push(user),
                    None => reminders.push(Reminder { channel, users: vec![user], due_at, is_overdue }),
                }
            }
        }
        reminders
    }
}

impl Guild {
    pub fn next_alarm(&self) -> Option<UnixTime> {
        self.campaigns.values().filter(|it| !it.is_damaged).filter_map(Campaign::next_alarm).min()
    }
}
