//! Buttons that let time pass.

use super::here::Here;
use super::terms::Terms;
use crate::campaign::offer::{Lapse, RestOrder};
use crate::game::exploration::travel;
use crate::game::play::Play;
use crate::game::time::{mornings, rest, rounds};
use crate::ids::CreatureId;
use crate::refusal::Refusable;
use crate::rules::book::settings::HitPoints;
use crate::rules::span::Span;
use crate::session::reply::Manner;
use crate::view::pen::Tell;

pub fn morning(
    here: Here,
    (who, others): (CreatureId, Vec<CreatureId>),
    hours: i64,
    confirmed: bool,
    day: i64,
    seen: (i64, i64),
) -> Terms {
    let label = if confirmed { "Roll anyway".to_owned() } else { format!("{hours} hours") };
    let applies = here.campaign.setup.settings.hit_points != HitPoints::Kept
        && here.scene.day == day
        && here.character_is(who, |it, _| (it.hp, it.max_hp) == seen);
    let terms = Terms::new(label, applies, move |play, _| {
        mornings::own_mornings(play, [vec![who], others].concat(), Some(hours), confirmed)
    });
    Terms { is_grave: confirmed, ..terms }
}

pub fn next_round(here: Here, rounds: i64) -> Terms {
    let applies = here.scene.fight.is_some() && here.scene.rounds == rounds;
    Terms::new("Next round", applies, |play, _| rounds::next_round(play))
}

pub fn turn(here: Here, stamp: i64, count: Option<i64>, resting: bool) -> Terms {
    Terms::new("Pass the turn anyway", here.is_fresh(stamp), move |play, _| {
        rounds::turn(play, count, resting, true)
    })
    .grave()
}

pub fn rest(here: Here, order: RestOrder, stamp: i64) -> Terms {
    Terms::new("Rest anyway", here.is_fresh(stamp), |play, _| rest::rest(play, order, true)).grave()
}

pub fn halt(here: Here, order: RestOrder, stamp: i64) -> Terms {
    Terms::new("Only halt", here.is_fresh(stamp), |play, _| rest::rest(play, order, true))
}

pub fn instead(here: Here, back_to: i64, stamp: i64, lapse: Lapse) -> Terms {
    let label = match &lapse {
        Lapse::Halt(_) => "Make it only a halt".to_owned(),
        Lapse::Turns { turns, .. } => format!("Stop at turn {turns}"),
        Lapse::Travel(_, order, _) => format!("Stop on day {}", order.days),
    };
    // The command that offers it is itself a change.
    let is_latest = here.is_fresh(stamp) || here.is_fresh(stamp + 1);
    Terms { rewinds_to: Some(back_to), ..Terms::new(label, is_latest, |play, _| replay(play, lapse)) }
}

/// Lets a shorter time pass, once the longer one has been taken back.
fn replay(play: &mut Play, lapse: Lapse) -> Refusable<Vec<Box<dyn Tell>>> {
    play.notes.due.is_replay = true;
    let rewound = play.campaign.creatures.changed().filter_map(|(id, _, now)| Some((id, now?.clone())));
    play.notes.due.rewound = rewound.collect();
    let (lapse, met): (Box<dyn Tell>, _) = match lapse {
        Lapse::Halt(order) => (Box::new(rest::rest(play, order, true)?), None),
        Lapse::Turns { turns, resting, met } => {
            (Box::new(rounds::turn(play, Some(turns), resting, true)?), met)
        }
        Lapse::Travel(terrain, order, met) => {
            (Box::new(travel::travel(play, terrain.as_typed(), order, true)?), met)
        }
    };
    met.into_iter().for_each(|met| play.offer_encounter(met));
    Ok(vec![Box::new("The GM takes that back.".to_owned()), lapse])
}

pub fn owed_mornings(here: Here) -> Terms {
    let is_owed =
        here.anyone(|it| it.is_in_party() && it.sheet().is_some_and(|sheet| sheet.owed_morning.is_some()));
    let applies = is_owed && here.campaign.setup.settings.hit_points != HitPoints::Kept;
    Terms::new("Roll the morning (GM)", applies, |play, _| mornings::owed_mornings(play))
        .of_gm(Manner::Public)
}

/// For a turn that a player has spent, since only a GM moves the clock.
pub fn pass_turn(here: Here, at: Span) -> Terms {
    Terms::new("Pass that turn (GM)", here.scene.now() == at, |play, _| {
        rounds::turn(play, None, false, false)
    })
}
