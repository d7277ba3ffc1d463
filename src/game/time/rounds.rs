//! Rounds and turns, which pass only on a GM's command.

use super::clock::{self, Danger, Event};
use super::mornings;
use crate::campaign::by_post::Deadline;
use crate::campaign::offer::{Lapse, Offer};
use crate::game::by_post::pace;
use crate::game::exploration::delve::Delving;
use crate::game::play::Asked;
use crate::game::powers::recurring::keeps_hurting;
use crate::game::prelude::*;
use crate::game::standing::Standing;
use crate::ids::UserId;
use crate::rules::combat::procedures::{Side, Sides};
use crate::rules::creature::Status;
use crate::rules::magic::spellbook::Study;
use crate::rules::span::Span;
use crate::secret::Secret;

pub struct NewRound {
    pub events: Vec<Event>,
    /// The side that loses this round.
    pub surprised: Option<Secret<Side>>,
    /// Each character still dying, and who tended them through the round.
    pub dying: Vec<(Name, Option<Name>)>,
    /// The fight's round and initiative.
    pub fight: Option<(i64, Sides)>,
    /// Bands that keep their own initiative, and whether they act before the party.
    pub out_of_turn: Vec<(Name, bool)>,
    pub deadline: Option<Deadline>,
    pub pinged: Vec<UserId>,
}

pub struct TurnsPassed {
    pub turns: i64,
    /// More than `turns` if something needs the GM.
    pub ordered: i64,
    pub resting: bool,
    pub events: Vec<Event>,
}

/// What `/time` shows.
pub struct Hour {
    pub day: i64,
    pub since_dawn: Span,
    pub bearers: Vec<Standing>,
    pub studies: Vec<(Name, Study)>,
}

pub fn hour(play: &mut Play) -> Refusable<Hour> {
    let bearers = play.present(|it| it.effects.are_running_out() && !it.is_retired());
    let party = play.party().into_iter().map(|id| play.creature(id));
    Ok(Hour {
        day: play.scene().day,
        since_dawn: play.scene().rounds_since_dawn,
        bearers: Standing::of_each(play.campaign, bearers, play.caller.now),
        studies: party.filter_map(|it| Some((it.name.clone(), it.sheet()?.study.clone()?))).collect(),
    })
}

/// Bands in sight whose own bonus to initiative puts them on the other side of the party.
pub fn out_of_turn(play: &Play) -> Vec<(Name, bool)> {
    let Some(Sides { party, foes }) = play.scene().fight.as_ref().map(|it| it.initiative) else {
        return vec![];
    };
    let quick = play.present(|it| it.is_opponent() && it.can_act() && it.has(|does| does.initiative.0 != 0));
    let own = quick.into_iter().map(|id| play.creature(id)).filter_map(|it| {
        let order = (foes + it.bonuses(|does| does.initiative).total()).cmp(&party);
        Some((it.foe()?.band.clone()?, order.is_ge())).filter(|_| order != foes.cmp(&party))
    });
    own.collect::<std::collections::BTreeSet<_>>().into_iter().collect()
}

pub fn next_round(play: &mut Play) -> Refusable<NewRound> {
    play.require_gm()?;
    let tender_of = |id| {
        play.campaign.tenders_of(id).find(|tender| !tender.round.acted).map(|tender| tender.name.clone())
    };
    let patients = play.present(|it| it.status == Status::Dying && !it.is_foe());
    let mut dying: Vec<_> = patients.into_iter().map(|id| (id, tender_of(id))).collect();
    let events = clock::advance(play, Span::ROUND, None)?;
    dying.retain(|(id, _)| play.creature(*id).status == Status::Dying);
    let dying = dying.into_iter().map(|(id, tender)| (play.creature(id).name.clone(), tender)).collect();
    let fight = play.campaign.scenes.edit(play.scene).fight.as_mut().map(|fight| {
        (fight.round, fight.initiative) = (fight.round + 1, Sides::roll(play.cup.open()));
        (fight.round, fight.initiative)
    });
    let deadline = pace::begin_round(play);
    Ok(NewRound {
        out_of_turn: out_of_turn(play),
        events,
        surprised: None,
        dying,
        fight,
        deadline,
        pinged: play.notes.reply.pings.clone(),
    })
}

/// A turn that is spent `resting` is the one in six that a delve asks for.
pub fn turn(
    play: &mut Play,
    count: Option<i64>,
    resting: bool,
    confirmed: bool,
) -> Refusable<Asked<Danger, TurnsPassed>> {
    play.require_gm()?;
    let (ordered, untended) = (limits::TURNS.check(count.unwrap_or(1))?, clock::untended(play));
    // A poison's end is no surprise, and the turns stop there. A grip that hurts each round would not wait.
    let is_gripped = |it: &Creature| {
        it.effects.0.iter().any(|it| !it.secret && keeps_hurting(it, play.scene().now(), Span::TURN))
    };
    let doomed = if play.party().iter().any(|id| is_gripped(play.creature(*id))) {
        clock::doomed(play, Span::TURN)
    } else {
        vec![]
    };
    if !(confirmed || untended.is_empty() && doomed.is_empty()) {
        return play.ask_first(
            Danger { doomed, ..Danger::to(untended) },
            [Offer::Turn { stamp: play.stamp(), count, resting }],
        );
    }
    let mut passed = TurnsPassed { turns: 0, ordered, resting, events: Vec::new() };
    let mut first_sighted = None;
    while passed.turns < ordered && !passed.events.iter().any(Event::needs_the_gm) {
        passed.turns += 1;
        let mut events = clock::advance(play, Span::TURN, resting.then_some(&mut |_, _| Ok(())))?;
        for event in &mut events {
            if let Event::Delve(Delving::Sighted(sighted)) = event {
                sighted.nth = (ordered > 1).then_some(("turn", passed.turns));
                first_sighted.get_or_insert((passed.turns, sighted.wanderers.clone()));
            }
        }
        passed.events.extend(events);
    }
    // To stop would tell the table that something is coming, so that is left to the GM.
    if let Some((turns, met)) = first_sighted.filter(|(turns, _)| *turns < passed.turns) {
        play.offer_instead(Lapse::Turns { turns, resting, met });
    }
    passed.events.extend(mornings::turn_the_day(play)?);
    if play.scene().fight.is_none() {
        pace::end_round(play);
    }
    Ok(Asked::Done(passed))
}
