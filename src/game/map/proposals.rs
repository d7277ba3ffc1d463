//! A player proposes where to go, and the GM takes the party there with one tap.

use super::routes::{self, WayOn};
use crate::campaign::adventure::offer::{Route, TrapAt};
use crate::campaign::adventure::state::Part;
use crate::campaign::map::{Course, MapOffer};
use crate::campaign::offer::Offer;
use crate::game::adventure::moving::{self, Went};
use crate::game::adventure::traps::{self, Sprung};
use crate::game::adventure::tries::{self, Settled, Try};
use crate::game::adventure::{doors, rooms};
use crate::game::exploration::skills::Attempt;
use crate::game::play::Asked;
use crate::game::prelude::*;
use crate::game::time::clock::Danger;
use crate::ids::SceneId;
use crate::rules::span::Span;
use crate::secret::Secret;

#[derive(Debug, thiserror::Error)]
enum Refused {
    #[error("No known way leads there from this room.")]
    NoWay,
    #[error("The first door on the way back is shut fast. Choose it under **At a door**, in `/play`.")]
    Shut,
}

impl Mistake for Refused {}

pub enum Heading {
    Through(WayOn),
    BackTo(String),
}

pub struct Proposed(pub Name, pub Heading);

pub enum Taken {
    Locked(String),
    /// A trapped door that the proposer has opened, and whether the party is through it.
    Risked(Sprung, Option<Asked<Danger, Went>>),
    /// A stuck door, and whether the party is through it.
    Forced(Attempt, Vec<Secret<Settled>>, Option<Asked<Danger, Went>>),
    /// With the letter of the room where it stopped, if that is short of its goal.
    Went(Asked<Danger, Went>, Option<String>),
}

/// In the players' terms. `None` if they know of no such way, or no such room.
pub fn heading(campaign: &Campaign, scene: SceneId, course: Course) -> Option<Heading> {
    let from = campaign.room_of(scene)?;
    match course {
        Course::Through(way) => {
            routes::ways_on(campaign, scene, from).into_iter().find(|it| it.id == way).map(Heading::Through)
        }
        Course::BackTo(room) => campaign.letter(scene, room).map(Heading::BackTo),
    }
}

/// It takes the place of that character's last one.
pub fn propose(play: &mut Play, who: CreatureId, course: Course) -> Refusable<Proposed> {
    let (who, from) = (play.actor(Act::Record, who)?, rooms::here(play)?);
    let heading = heading(play.campaign, play.scene, course).ok_or(Refused::NoWay)?;
    play.withdraw(|it| matches!(it, Offer::Map(MapOffer::Go { who: own, .. }) if *own == who));
    play.offer(Offer::Map(MapOffer::Go { who, from, course }));
    Ok(Proposed(play.creature(who).name.clone(), heading))
}

pub fn take(play: &mut Play, who: CreatureId, course: Course) -> Refusable<Taken> {
    play.require_gm()?;
    let (from, way) = match course {
        Course::Through(way) => (rooms::here(play)?, way),
        Course::BackTo(room) => return go_back(play, room),
    };
    let exit = play.campaign.exit(from, way.index).ok_or(Refused::NoWay)?;
    if exit.is_locked() {
        return Ok(Taken::Locked(rooms::label(exit)));
    }
    if exit.is_stuck() {
        let (attempt, settled) =
            (doors::attempt(play, who.into(), Try::ForceDoor, Some(way))?, tries::settle(play)?);
        let has_sprung = settled.iter().any(|it| matches!(it.public(), Some(Settled::Sprung(_))));
        let holds = play.campaign.exit(from, way.index).is_some_and(|it| it.is_stuck());
        return Ok(Taken::Forced(attempt, settled, go_on(play, (who, from, way), holds || has_sprung)?));
    }
    match traps::risk(play, from, TrapAt::Way(way.index), who)? {
        Some(sprung) => {
            let went = go_on(play, (who, from, way), !sprung.caught.is_empty())?;
            Ok(Taken::Risked(sprung, went))
        }
        None => Ok(Taken::Went(moving::take(play, way, false)?, None)),
    }
}

/// After a roll at a door. If the party stops there, the GM can tap again with no second word from the player.
fn go_on(
    play: &mut Play,
    (who, from, way): (CreatureId, Part, Part),
    is_stopped: bool,
) -> Refusable<Option<Asked<Danger, Went>>> {
    // A question about going on would hide the roll, or take it back.
    if is_stopped || moving::would_ask_first(play) {
        play.offer(Offer::Map(MapOffer::Go { who, from, course: Course::Through(way) }));
        return Ok(None);
    }
    moving::take(play, way, true).map(Some)
}

/// It stops at a door that has since been barred, and in a room where foes were left.
pub fn go_back(play: &mut Play, goal: Part) -> Refusable<Taken> {
    play.require_gm()?;
    let (from, campaign) = (rooms::here(play)?, &*play.campaign);
    let known = routes::ways_back(campaign, play.scene, from);
    let find = |room| known.iter().find(|it| it.room == room);
    let last = find(goal).ok_or(Refused::NoWay)?;
    let path: Vec<_> = std::iter::successors(Some(last), |it| find(it.after.1)).collect();
    let (mut reached, mut takes, mut passed) = (None, Span::NONE, Vec::new());
    for step in path.into_iter().rev() {
        if campaign.exit(step.after.1, step.after.0.index).is_some_and(|it| it.is_barred() || it.is_spiked())
        {
            break;
        }
        passed.push(step.after.0);
        (reached, takes) = (Some(step), takes + moving::time_to(play, step.room));
        if !campaign.room_state(step.room).left.is_empty() {
            break;
        }
    }
    let reached = reached.ok_or(Refused::Shut)?;
    let short = (reached.room != goal).then(|| reached.letter.clone());
    passed.into_iter().for_each(|way| moving::note_its_trap(play, way));
    let went = moving::go(play, Route { to: reached.room, by: None, takes }, false)?;
    if matches!(went, Asked::Done(_)) {
        play.scene_mut().delve.iter_mut().for_each(|it| it.came_from = Some(reached.after.1));
    }
    Ok(Taken::Went(went, short))
}
