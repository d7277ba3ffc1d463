//! The pursuit of those who have fled: round by round in a dungeon, and day by day in the wild.

use super::fight::{self, Ended};
use super::flight::{foes_in_sight, staying};
use crate::campaign::offer::{Offer, PursuitOrder, RestOrder};
use crate::campaign::scene::Chase;
use crate::game::exploration::leaving::{self, Left};
use crate::game::play::Asked;
use crate::game::prelude::*;
use crate::game::time::clock::{self, Danger, Event};
use crate::game::time::rest::{self, PartyRested};
use crate::game::time::rounds::{self, NewRound};
use crate::rules::book::conditions::Traits;
use crate::rules::book::figures::Within;
use crate::rules::combat::procedures::{self, Morale};
use crate::rules::combat::pursuit::{Lure, evasion, is_fleeing, is_flight, is_running};
use crate::rules::cup::Dice;
use crate::rules::effects::Effect;
use crate::rules::span::Span;
use crate::rules::treasure::movement::{UNBURDENED, rate_for, under_effects};
use crate::secret::Secret;

/// Foes give chase on a reaction roll of this or less.
pub const CHASES_ON: i64 = 5;
/// In 6.
pub const STOPS_FOR_A_LURE: i64 = 3;
const LOSES_SIGHT: i64 = 1;
/// In 100, each day that faster pursuers are not evaded.
pub const CATCHES_UP: i64 = 50;
/// Nobody runs for more rounds than this.
const WIND: i64 = 30;

#[derive(Debug, thiserror::Error)]
#[error("Nobody is running away. `/flee` comes first: a GM can give it for `who:party`.")]
struct NoFlight;

impl Mistake for NoFlight {}

/// The foes who can give chase, taken together. The fastest leads them.
pub struct Pack {
    pub leader: Name,
    pub number: usize,
    pub speed: i64,
    /// `None` if the rule set does not list the leader.
    pub is_clever: Option<bool>,
    pub is_speed_assumed: bool,
    always_chases: bool,
    morale: i64,
}

pub enum Step {
    Reaction(Secret<Dice>),
    /// With the die, if it was a lure that these foes care for.
    Lured(Lure, Secret<Option<i64>>, bool),
    Fire(Morale),
    /// The gap after some rounds, and each round's die for losing sight.
    Ran(i64, Secret<Vec<i64>>),
    Evasion(Secret<(i64, i64)>),
    CatchingUp(Secret<i64>),
    Exhausted,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Outcome {
    NotChased,
    Outran,
    Stopped,
    LostThem,
    Caught,
    /// With the gap, in a dungeon.
    GoesOn(Option<i64>),
}

pub struct Pursued {
    pub pack: Secret<Option<Pack>>,
    /// The slowest runner's.
    pub own_speed: i64,
    pub steps: Vec<Step>,
    pub outcome: Outcome,
    pub events: Vec<Event>,
    /// Those who could not run, once the rest are clear.
    pub fallen: Vec<Name>,
    pub left: Left,
    pub fight_ended: Option<Ended>,
    pub day: Option<PartyRested>,
    pub round: Option<NewRound>,
}

fn pack(play: &Play, speed: Option<i64>) -> Option<Pack> {
    let foes = foes_in_sight(play).into_iter().map(|id| play.creature(id));
    let able: Vec<_> = foes.filter(|it| it.can_act() && !it.has(|does| does.cannot_attack)).collect();
    let rule = |it: &Creature| {
        let names = it.foe()?.band.iter().chain([&it.name]);
        names.filter_map(|name| play.rules.book.pursuers.get(name.as_typed())).map(|(_, rule)| rule).next()
    };
    let moves =
        |it: &Creature| under_effects(rule(it).map_or(UNBURDENED, |rule| rule.moves.0), it, Span::ROUND);
    let leader = *able.iter().rev().max_by_key(|it| moves(it))?;
    Some(Pack {
        leader: leader.foe()?.band.clone().unwrap_or(leader.name.clone()),
        number: able.len(),
        speed: speed.unwrap_or(moves(leader)),
        is_clever: rule(leader).map(|it| it.clever),
        is_speed_assumed: speed.is_none() && rule(leader).is_none(),
        always_chases: able.iter().any(|it| rule(it).is_some_and(|it| it.always_chases)),
        morale: leader.foe()?.morale,
    })
}

/// The first roll settles whether the foes give chase, and leaves time to throw something down. Each later one
/// is a round of the chase, or outdoors a day.
pub fn roll(play: &mut Play, order: PursuitOrder) -> Refusable<Asked<Danger, Pursued>> {
    play.require_gm()?;
    let flight = play.scene().flight.clone().filter(|it| !it.is_settled).ok_or(NoFlight)?;
    limits::FEET.check_given(order.gap)?;
    limits::FEET.check_given(order.speed)?;
    let runners = play.present(|it| it.is_alive() && is_running(it));
    let rates = runners.iter().map(|id| rate_for(play.creature(*id), Span::ROUND, &play.rules));
    let own_speed = rates.min().ok_or(NoFlight)?;
    let speed = order.speed.or(flight.chase.and_then(|it| it.speed));
    let (pack, is_outdoors) = (pack(play, speed), play.scene().is_outdoors());

    let a_day = RestOrder { hours: 0, except: Default::default(), days: 1, new_day: true };
    let takes_a_day = is_outdoors && flight.chase.is_some() && pack.is_some() && order.chases != Some(false);
    if let Some(danger) = rest::danger(play, &a_day).filter(|_| takes_a_day && !order.confirmed) {
        let order = PursuitOrder { confirmed: true, ..order };
        return play.ask_first(danger, [Offer::Pursue { rolls: flight.rolls, order }]);
    }
    // The round in which they turned their backs is over.
    for id in &runners {
        play.campaign.creatures.edit(*id).effects.end(|it| is_flight(it) && !is_fleeing(it));
    }
    let mut chase = flight.chase.unwrap_or(Chase { gap: own_speed / 3, rounds: 0, speed });
    (chase.gap, chase.speed) = (order.gap.unwrap_or(chase.gap), speed);
    let (mut steps, mut events) = (Vec::new(), Vec::new());
    let outcome = match &pack {
        Some(pack) if gives_chase(play, pack, order.chases.or(flight.chase.map(|_| true)), &mut steps) => {
            if flight.lures.iter().any(|lure| is_stopped_by(play, pack, *lure, &mut steps)) {
                Outcome::Stopped
            } else if is_outdoors {
                evade(play, (runners.len(), own_speed), pack, &mut steps)
            } else if own_speed > pack.speed {
                Outcome::Outran
            } else if flight.chase.is_none() && !order.to_the_end {
                Outcome::GoesOn(Some(chase.gap))
            } else {
                let rounds = if order.to_the_end { WIND } else { 1 };
                run(play, &mut chase, own_speed - pack.speed, rounds, &mut steps, &mut events)?
            }
        }
        _ => Outcome::NotChased,
    };
    let mut pursued = Pursued {
        pack: Secret::new(pack),
        own_speed,
        steps,
        outcome,
        events,
        fallen: Vec::new(),
        left: Left::default(),
        fight_ended: None,
        day: None,
        round: None,
    };
    conclude(play, &mut pursued, chase, takes_a_day.then_some(a_day))?;
    Ok(Asked::Done(pursued))
}

fn gives_chase(play: &mut Play, pack: &Pack, decided: Option<bool>, steps: &mut Vec<Step>) -> bool {
    decided.unwrap_or_else(|| {
        pack.always_chases || {
            let dice = play.cup.secret().dice(2, 6);
            let chases = dice.total() <= CHASES_ON;
            steps.push(Step::Reaction(Secret::new(dice)));
            chases
        }
    })
}

fn is_stopped_by(play: &mut Play, pack: &Pack, lure: Lure, steps: &mut Vec<Step>) -> bool {
    if lure == Lure::BurningOil {
        let morale = procedures::morale(pack.morale, 0, play.cup);
        let stops = !morale.holds;
        steps.push(Step::Fire(morale));
        return stops;
    }
    let tempts = pack.is_clever.is_none_or(|is_clever| is_clever == (lure == Lure::Treasure));
    let face = tempts.then(|| play.cup.secret().die(6));
    let stops = face.is_some_and(|face| face <= STOPS_FOR_A_LURE);
    steps.push(Step::Lured(lure, Secret::new(face), stops));
    stops
}

fn evade(play: &mut Play, runners: (usize, i64), pack: &Pack, steps: &mut Vec<Step>) -> Outcome {
    let terrain =
        play.scene().journey.as_ref().and_then(|it| play.rules.book.terrain.get(it.terrain.as_typed()));
    let chance = evasion(runners, (pack.number, pack.speed), terrain.is_some_and(|(_, it)| it.cover));
    let face = play.cup.secret().die(100);
    steps.push(Step::Evasion(Secret::new((face, chance))));
    if face <= chance {
        return Outcome::LostThem;
    }
    let face = (pack.speed > runners.1).then(|| play.cup.secret().die(100));
    steps.extend(face.map(|face| Step::CatchingUp(Secret::new(face))));
    if face.is_some_and(|face| face <= CATCHES_UP) { Outcome::Caught } else { Outcome::GoesOn(None) }
}

/// `gain` is what the runners add to the gap each round. It stops early for anything that needs the GM.
fn run(
    play: &mut Play,
    chase: &mut Chase,
    gain: i64,
    rounds: i64,
    steps: &mut Vec<Step>,
    events: &mut Vec<Event>,
) -> Refusable<Outcome> {
    let (mut faces, mut outcome, first) = (Vec::new(), None, chase.rounds);
    while outcome.is_none() && chase.rounds - first < rounds && !events.iter().any(Event::needs_the_gm) {
        (chase.gap, chase.rounds) = (chase.gap + gain, chase.rounds + 1);
        if chase.gap <= 0 {
            // The fight's next round is this one.
            outcome = Some(Outcome::Caught);
            break;
        }
        events.extend(clock::advance(play, Span::ROUND, None)?);
        faces.push(play.cup.secret().die(6));
        outcome = match faces.last() {
            Some(face) if *face <= LOSES_SIGHT => Some(Outcome::LostThem),
            _ => (chase.rounds >= WIND).then_some(Outcome::Caught),
        };
    }
    steps.push(Step::Ran(chase.rounds - first, Secret::new(faces)));
    if chase.rounds >= WIND {
        let does = Traits { attack: Within(-2), damage: Within(-2), ac: Within(-2), ..Traits::default() };
        let exhausted =
            Effect { does, ..Effect::named(&Name::new("exhausted")?, &play.rules) }.lasting(Span::TURN * 3);
        for id in play.present(is_running) {
            play.campaign.creatures.edit(id).effects.add(exhausted.clone())?;
        }
        steps.push(Step::Exhausted);
    }
    Ok(outcome.unwrap_or(Outcome::GoesOn(Some(chase.gap))))
}

/// Brings the scene to where the roll has left it. `day` is the day of running that the roll stood for.
fn conclude(play: &mut Play, pursued: &mut Pursued, chase: Chase, day: Option<RestOrder>) -> Refusable<()> {
    let all_ran = staying(play).is_empty();
    let is_clear = !matches!(pursued.outcome, Outcome::Caught | Outcome::GoesOn(_));
    if is_clear && all_ran {
        let fallen = play.present(|it| it.is_in_party() && !is_running(it));
        pursued.fallen = fallen.into_iter().map(|id| play.creature(id).name.clone()).collect();
        pursued.left = leaving::move_on(play)?;
    }
    let is_out_of_the_fight = all_ran && (is_clear || pursued.outcome == Outcome::GoesOn(None));
    if is_out_of_the_fight && play.scene().fight.is_some() {
        pursued.fight_ended = Some(Ended { foes_left: Vec::new(), ..fight::end(play)? });
    }
    if let Some(day) = day.filter(|_| play.scene().fight.is_none()) {
        pursued.day = Some(rest::through(play, day, &mut |_, _| Ok(()))?);
    }
    if pursued.outcome == Outcome::Caught {
        leaving::stop_running(play);
        let begin = if play.scene().fight.is_some() { rounds::next_round } else { fight::start };
        pursued.round = Some(begin(play)?);
    }
    let now = play.scene().now();
    let Some(flight) = &mut play.scene_mut().flight else { return Ok(()) };
    flight.lures.clear();
    (flight.rolls, flight.last_moved, flight.is_settled) = (flight.rolls + 1, now, is_clear);
    flight.chase = Some(chase).filter(|_| !is_clear);
    let rolls = flight.rolls;
    if let Outcome::GoesOn(gap) = pursued.outcome {
        for to_the_end in [false].into_iter().chain(gap.map(|_| true)) {
            play.offer(Offer::Pursue {
                rolls,
                order: PursuitOrder { to_the_end, ..PursuitOrder::default() },
            });
        }
    }
    Ok(())
}
