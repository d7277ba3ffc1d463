//! A player proposes where to go, and the GM takes the party there with one tap.

use super::routes::{self, WayOn};
use crate::campaign::adventure::offer::Route;
use crate::campaign::adventure::state::Part;
use crate::campaign::map::{Course, MapOffer};
use crate::campaign::offer::Offer;
use crate::game::adventure::moving::{self, Went};
use crate::game::adventure::tries::{self, Settled, Try};
use crate::game::adventure::{doors, rooms};
use crate::game::exploration::skills::Attempt;
use crate::game::play::Asked;
use crate::game::prelude::*;
use crate::game::time::clock::{self, Danger};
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
    let exit = |play: &Play| {
        let exit = play.campaign.exits(from).find(|it| it.id == way).ok_or(Refused::NoWay)?;
        Refusable::Ok((rooms::label(exit), exit.is_locked(), exit.is_barred() && !exit.is_trapped()))
    };
    match exit(play)? {
        (_, _, false) => Ok(Taken::Went(moving::take(play, way, false)?, None)),
        (label, true, _) => Ok(Taken::Locked(label)),
        _ => {
            let (attempt, settled) =
                (doors::attempt(play, who.into(), Try::ForceDoor, Some(way))?, tries::settle(play));
            let (_, _, holds) = exit(play)?;
            if holds {
                // A stuck door may be tried again and again, and that needs no second word from the player.
                play.offer(Offer::Map(MapOffer::Go { who, from, course }));
            }
            // A question about the dying would hide the roll, so the GM then taps again.
            let goes_on = !holds && clock::untended(play).is_empty();
            Ok(Taken::Forced(attempt, settled, goes_on.then(|| moving::take(play, way, false)).transpose()?))
        }
    }
}

/// It stops at a door that has since been barred, and in a room where foes were left.
pub fn go_back(play: &mut Play, goal: Part) -> Refusable<Taken> {
    play.require_gm()?;
    let (from, campaign) = (rooms::here(play)?, &*play.campaign);
    let known = routes::ways_back(campaign, play.scene, from);
    let find = |room| known.iter().find(|it| it.room == room);
    let last = find(goal).ok_or(Refused::NoWay)?;
    let path: Vec<_> = std::iter::successors(Some(last), |it| find(it.after.1)).collect();
    let (mut reached, mut takes) = (None, Span::NONE);
    for step in path.into_iter().rev() {
        if campaign.exits(step.after.1).any(|it| it.id == step.after.0 && it.is_barred()) {
            break;
        }
        (reached, takes) = (Some(step), takes + moving::time_to(play, step.room));
        if !campaign.room_state(step.room).left.is_empty() {
            break;
        }
    }
    let reached = reached.ok_or(Refused::Shut)?;
    let short = (reached.room != goal).then(|| reached.letter.clone());
    Ok(Taken::Went(moving::go(play, Route { to: reached.room, by: None, takes }, false)?, short))
}
