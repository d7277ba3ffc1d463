//! Rounds and turns, which pass only on a GM's command.

use super::offer::Offer;
use super::pace::{self, Deadline};
use super::rest::Danger;
use super::table::{Asked, Table};
use crate::ids::{CreatureId, UserId};
use crate::refusal::Outcome;
use crate::rules::creature::{Creature, Status, Who};
use crate::rules::health::Change;
use crate::rules::procedures::Sides;
use crate::rules::tending;
use crate::text::Name;

pub struct NewRound {
    pub deaths: Vec<Change>,
    /// Each character still dying, and who tended them through the round.
    pub dying: Vec<(Name, Option<Name>)>,
    /// The fight's round and initiative.
    pub fight: Option<(i64, Sides)>,
    pub deadline: Option<Deadline>,
    pub pinged: Vec<UserId>,
}

pub struct TurnPassed(pub Vec<Change>);

/// Those on whom the passing of time has any effect.
fn affected(table: &Table) -> Vec<CreatureId> {
    let is_idle = |it: &Creature| {
        it.round == Default::default() && it.exposed == 0 && !it.knocked_out && it.tending.is_none()
    };
    table.campaign.creatures.keys_where(|it| it.status == Status::Dying || !is_idle(it))
}

pub fn next_round(table: &mut Table) -> Outcome<NewRound> {
    table.require_gm()?;
    let tender_of = |id| {
        table.campaign.tenders_of(id).find(|tender| !tender.round.acted).map(|tender| tender.name.clone())
    };
    let tended: Vec<_> = affected(table).into_iter().map(|id| (id, tender_of(id))).collect();
    let (mut deaths, mut dying) = (Vec::new(), Vec::new());
    for (id, tender) in tended {
        deaths
            .extend(table.apply(id, |creature, _, cup| tending::end_round(creature, tender.is_some(), cup)));
        let creature = table.creature(id);
        if creature.status == Status::Dying && !creature.is_foe() {
            dying.push((creature.name.clone(), tender));
        }
    }
    let fight = table.campaign.time.edit().fight.as_mut().map(|fight| {
        (fight.round, fight.initiative) = (fight.round + 1, Sides::roll(table.cup));
        (fight.round, fight.initiative)
    });
    let deadline = pace::begin_round(table);
    Ok(NewRound { deaths, dying, fight, deadline, pinged: table.notes.pings.clone() })
}

/// The dying characters whom a turn would kill. To stop and ask about a foe would tell of its state.
pub fn untended(table: &Table) -> Vec<Who> {
    let dying = table.campaign.creatures.iter().filter(|(_, it)| it.status == Status::Dying && !it.is_foe());
    dying.filter(|(id, _)| table.campaign.tenders_of(**id).next().is_none()).map(|(_, it)| it.who()).collect()
}

pub fn turn(table: &mut Table, confirmed: bool) -> Outcome<Asked<Danger, TurnPassed>> {
    table.require_gm()?;
    let untended = untended(table);
    if !confirmed && !untended.is_empty() {
        return table.ask_first(
            Danger { untended, mornings: vec![], days: 1 },
            [Offer::Turn { stamp: table.stamp() }],
        );
    }
    Ok(Asked::Done(TurnPassed(pass_turn(table))))
}

pub fn pass_turn(table: &mut Table) -> Vec<Change> {
    let is_tended = |id| table.campaign.tenders_of(id).next().is_some();
    let tended: Vec<_> = affected(table).into_iter().map(|id| (id, is_tended(id))).collect();
    if table.campaign.time.fight.is_none() {
        pace::end_round(table);
    }
    let pass = |(id, tended)| {
        table.apply(id, |creature, rules, cup| tending::pass_turn(creature, tended, rules, cup))
    };
    tended.into_iter().filter_map(pass).collect()
}
