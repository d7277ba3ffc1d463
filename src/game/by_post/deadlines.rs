//! The GM's hand on the clock: a nudge, more time, and a holiday.

use std::collections::BTreeSet;

use super::pace::Wait;
use super::reminders::Reminder;
use crate::campaign::by_post::Deadline;
use crate::campaign::place::Place;
use crate::game::prelude::*;
use crate::ids::{ChannelId, UserId};
use crate::wall_clock::{UnixTime, parse_duration};

#[derive(Debug, thiserror::Error)]
enum Refused {
    #[error("The campaign is paused. `/campaign resume` starts it again.")]
    Paused,
    #[error("The campaign is not paused.")]
    NotPaused,
    #[error("No round or request in this scene is waiting on anyone who is not away.")]
    NobodyAwaited,
    #[error("Nothing here has a deadline. With a pace set, `/next` and `/request` each start one.")]
    NoDeadline,
    #[error("`by` is a length of time from `10m` to `30d`, such as `12h` or `2d`, not {}.", quote(.0))]
    NotALength(String),
}

impl Mistake for Refused {}

pub struct Nudged {
    pub reminders: Vec<Reminder>,
    /// Those in their quiet hours, and when they will be reminded.
    pub held: Vec<(UserId, UnixTime)>,
}

pub struct Extended(pub Vec<Wait>);

pub struct Paused {
    /// The other places where the game is played.
    pub elsewhere: BTreeSet<ChannelId>,
}

pub struct Resumed {
    pub since: UnixTime,
    pub reminders: Vec<Reminder>,
}

pub fn nudge(play: &mut Play, who: Option<String>) -> Refusable<Nudged> {
    play.require_gm()?;
    ensure!(!play.campaign.is_paused(), Refused::Paused);
    let ids = who.map(|who| play.find_all(who)).transpose()?.unwrap_or_else(|| play.party());
    let names: Vec<_> = ids.iter().map(|id| play.creature(*id).name.clone()).collect();
    let waits = play.campaign.waits(play.caller.now, |it| names.contains(&it.name));
    let reminders = play.campaign.remind(&waits, play.caller.now, |_, _| true);
    let present = waits.iter().flat_map(|wait| &wait.awaited).filter(|it| !it.away);
    let players: BTreeSet<_> = present.filter_map(|it| it.player).collect();
    ensure!(!players.is_empty(), Refused::NobodyAwaited);
    let held =
        players.into_iter().filter_map(|user| Some((user, play.campaign.hold_ping(user, play.caller.now)?)));
    Ok(Nudged { reminders, held: held.collect() })
}

fn move_deadlines(
    campaign: &mut Campaign,
    wanted: impl Fn(Place) -> bool,
    moved: impl Fn(Deadline) -> Deadline,
) {
    for id in campaign.scenes.keys_where(|scene| scene.place.is_some_and(&wanted)) {
        let scene = campaign.scenes.edit(id);
        scene.deadline = scene.deadline.map(&moved);
    }
    for id in campaign.requests.keys_where(|request| wanted(request.place) && request.is_open(campaign)) {
        let request = campaign.requests.edit(id);
        request.deadline = request.deadline.map(&moved);
    }
}

/// Moves this scene's deadlines, in this room only, since the reply names them. One that has passed starts afresh.
pub fn extend(play: &mut Play, by: Option<String>) -> Refusable<Extended> {
    play.require_gm()?;
    ensure!(!play.campaign.is_paused(), Refused::Paused);
    let length = |typed: String| {
        parse_duration(&typed)
            .filter(|it| limits::PACE.check(it / 60).is_ok())
            .ok_or(Refused::NotALength(typed))
    };
    let by = by.map(length).transpose()?.or(play.campaign.setup.pace).ok_or(Refused::NoDeadline)?;
    let (now, room, scene) = (play.caller.now, play.caller.place.audience(), play.scene);
    let waits = |campaign: &Campaign| {
        let mut waits = campaign.waits(now, |it| it.scene == scene);
        waits.retain(|wait| wait.place.audience() == room && wait.deadline.is_some());
        waits
    };
    let places: Vec<_> = waits(play.campaign).iter().map(|wait| wait.place).collect();
    ensure!(!places.is_empty(), Refused::NoDeadline);
    move_deadlines(
        play.campaign,
        |place| places.contains(&place),
        |old| {
            let due_at = old.due_at.max(now) + by;
            Deadline { remind_at: due_at - (due_at - now) / 4, due_at }
        },
    );
    Ok(Extended(waits(play.campaign)))
}

pub fn pause(play: &mut Play) -> Refusable<Paused> {
    play.require_gm()?;
    ensure!(!play.campaign.is_paused(), Refused::Paused);
    play.campaign.setup.edit().paused_at = Some(play.caller.now);
    let campaign = &*play.campaign;
    let places = campaign.scenes.values().filter_map(|scene| scene.place.or(scene.apart));
    let places = places.filter(|place| campaign.is_bound_to(*place)).map(|place| place.channel);
    Ok(Paused { elsewhere: places.filter(|channel| *channel != play.caller.place.channel).collect() })
}

/// Each deadline has the time left that it had.
pub fn resume(play: &mut Play) -> Refusable<Resumed> {
    play.require_gm()?;
    let (campaign, now) = (&mut *play.campaign, play.caller.now);
    let since = campaign.setup.edit().paused_at.take().ok_or(Refused::NotPaused)?;
    make_up_for(campaign, since, now);
    campaign.release_pings(UnixTime::MAX);
    // These reminders stand for any that fell in the pause.
    campaign.tallies.edit().nudged_through = now;
    let waits = campaign.waits(now, |_| true);
    Ok(Resumed { since, reminders: campaign.remind(&waits, now, |_, _| true) })
}

/// Moves the deadlines on by the length of a pause that has ended.
pub fn make_up_for(campaign: &mut Campaign, since: UnixTime, now: UnixTime) {
    let later = |at: UnixTime| if at > since { at + (now - since).max(0) } else { at };
    campaign.tallies.edit().waits_on_gm.values_mut().for_each(|wait| wait.since += (now - since).max(0));
    move_deadlines(
        campaign,
        |_| true,
        |old| Deadline { remind_at: later(old.remind_at), due_at: later(old.due_at) },
    );
}
