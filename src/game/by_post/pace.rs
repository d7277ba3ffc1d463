//! Who the game is waiting on, and until when. The clock never moves the game.

use super::awaited::{Awaited, pingable};
use crate::campaign::by_post::{CalledFor, Deadline};
use crate::campaign::place::Place;
use crate::game::prelude::*;
use crate::text::fold;
use crate::wall_clock::{UnixTime, parse_duration};

#[derive(Debug, thiserror::Error)]
enum Refused {
    #[error("A pace is a length of time such as `24h` or `2d`, or `off`, not {}.", quote(.0))]
    NotAPace(String),
    #[error("Hireling cannot post in this channel, so its reminders would be lost. {0}")]
    CannotPost(&'static str),
}

impl Mistake for Refused {}

pub enum Waiting {
    /// Its number, in a fight.
    Round(Option<i64>),
    Request(CalledFor),
    /// A request in a room that the reader may not be able to read.
    Elsewhere,
}

pub struct Wait {
    pub on: Waiting,
    pub place: Place,
    pub deadline: Option<Deadline>,
    pub awaited: Vec<Awaited>,
}

impl Deadline {
    /// The reminder comes with a quarter of the time left. In a pause, the time starts when that ends.
    pub fn from_now(play: &Play) -> Option<Self> {
        let (pace, now) =
            (play.campaign.setup.pace?, play.campaign.setup.paused_at.unwrap_or(play.caller.now));
        Some(Self { remind_at: now + pace - pace / 4, due_at: now + pace })
    }
}

impl Campaign {
    /// The round and the requests that wait on any of the `wanted` characters.
    pub fn waits(&self, now: UnixTime, wanted: impl Fn(&Creature) -> bool) -> Vec<Wait> {
        let rounds = self.scenes.iter().filter_map(|(id, scene)| {
            Some(Wait {
                place: scene.place?,
                on: Waiting::Round(scene.fight.as_ref().map(|fight| fight.round)),
                deadline: self.running(scene.deadline),
                awaited: self.awaited_this_round(*id, now, &wanted),
            })
        });
        let requests = self.requests.values().map(|request| Wait {
            on: Waiting::Request(request.called_for()),
            place: request.place,
            deadline: self.running(request.deadline),
            awaited: request
                .awaited(self)
                .filter(|id| wanted(&self.creatures[*id]))
                .map(|id| Awaited::of(self, id, now))
                .collect(),
        });
        rounds
            .chain(requests)
            .filter(|wait| !wait.awaited.is_empty() && self.is_bound_to(wait.place))
            .collect()
    }
}

/// Starts the wait for a new round, in its fight's room, and, if the campaign has a pace, pings those awaited.
pub fn begin_round(play: &mut Play) -> Option<Deadline> {
    let (here, fight) = (play.caller.place, play.scene().fight.as_ref().map(|fight| fight.place));
    let place =
        fight.filter(|place| place.audience() != here.audience() && play.campaign.is_bound_to(*place));

    let place = Some(place.unwrap_or(here)).filter(|place| play.may_ping_in(*place));
    let deadline = place.and(Deadline::from_now(play));
    let scene = play.scene_mut();
    (scene.rounds, scene.place, scene.deadline) = (scene.rounds + 1, place, deadline);
    if deadline.is_some() && play.may_ping_in(here) {
        let mut awaited = play.campaign.awaited_this_round(play.scene, play.caller.now, |_| true);
        play.campaign.hold_pings(&mut awaited, play.caller.now);
        play.notes.reply.pings = pingable(&awaited);
    }
    play.campaign.running(deadline)
}

pub fn end_round(play: &mut Play) {
    let scene = play.scene_mut();
    (scene.place, scene.deadline) = (None, None);
}

/// A new pace also restarts the clock of whatever is being waited for.
pub fn set(play: &mut Play, typed: &str) -> Refusable<Option<i64>> {
    let pace = match fold(typed).as_str() {
        "off" | "none" => None,
        _ => Some(parse_duration(typed).ok_or_else(|| Refused::NotAPace(typed.to_owned()))?),
    };
    limits::PACE.check_given(pace.map(|seconds| seconds / 60))?;
    ensure!(
        pace.is_none() || play.caller.bot_can_post,
        Refused::CannotPost(play.caller.place.how_to_allow_posting())
    );
    play.campaign.setup.edit().pace = pace;
    let deadline = Deadline::from_now(play);
    for id in play.campaign.scenes.keys_where(|scene| scene.place.is_some()) {
        play.campaign.scenes.edit(id).deadline = deadline;
    }
    for id in play.campaign.requests.keys_where(|request| request.is_open(play.campaign)) {
        play.campaign.requests.edit(id).deadline = deadline;
    }
    Ok(pace)
}
