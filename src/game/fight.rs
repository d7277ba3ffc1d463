//! A tracked fight.

use serde::{Deserialize, Serialize};

use super::campaign::Campaign;
use super::offer::Offer;
use super::pace::{self, Deadline};
use super::standing::Standing;
use super::table::{Place, Table};
use super::time::NewRound;
use crate::clock::UnixTime;
use crate::ids::FightId;
use crate::refusal::{Outcome, ensure};
use crate::rules::creature::{Status, ThisRound};
use crate::rules::procedures::Sides;
use crate::text::Name;

#[derive(Debug, thiserror::Error)]
enum Refused {
    #[error("A fight is already on. See it with `/fight show`, or finish it with `/fight end`.")]
    AlreadyOn,
    #[error("No fight is on. The GM starts one with `/fight start`.")]
    NoFight,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Fight {
    /// Also the key of its tracker.
    pub id: FightId,
    pub round: i64,
    pub initiative: Sides,
    pub place: Place,
}

pub struct Tracker {
    pub fight: Fight,
    pub deadline: Option<Deadline>,
    pub party: Vec<Standing>,
    pub foes: Vec<Standing>,
}

pub struct Ended {
    pub rounds: i64,
    pub dying: Vec<Name>,
    pub archers: Vec<Name>,
    pub slain: Vec<Name>,
    pub foes_left: Vec<Name>,
}

impl Tracker {
    pub fn of(campaign: &Campaign, now: UnixTime) -> Option<Self> {
        Some(Self {
            fight: campaign.time.fight.clone()?,
            deadline: campaign.time.deadline,
            party: Standing::of_each(campaign, campaign.party(), now),
            foes: Standing::of_each(campaign, campaign.creatures.keys_where(|it| it.is_foe()), now),
        })
    }
}

pub fn start(table: &mut Table) -> Outcome<NewRound> {
    table.require_gm()?;
    ensure!(table.campaign.time.fight.is_none(), Refused::AlreadyOn);
    // An ambush before the tracker is up belongs to the first round, but nobody has had their say in it.
    for id in table.campaign.creatures.keys_where(|it| it.round.done) {
        let round = &mut table.campaign.creatures.edit(id).round;
        *round = ThisRound { fell: round.fell, ..ThisRound::default() };
    }
    let initiative = Sides::roll(table.cup);
    let fight = Fight { id: table.campaign.next_id(), round: 1, initiative, place: table.caller.place };
    table.campaign.time.edit().fight = Some(fight);
    let (deadline, pinged) = (pace::begin_round(table), table.notes.pings.clone());
    Ok(NewRound { deaths: vec![], dying: vec![], fight: Some((1, initiative)), deadline, pinged })
}

/// Also has the tracker written again, which brings back one that was deleted.
pub fn show(table: &mut Table) -> Outcome<Tracker> {
    let tracker = Tracker::of(table.campaign, table.caller.now).ok_or(Refused::NoFight)?;
    if table.campaign.boards.contains_key(&tracker.fight.id.0) {
        table.campaign.boards.edit(tracker.fight.id.0).shows.clear();
    }
    Ok(tracker)
}

pub fn end(table: &mut Table) -> Outcome<Ended> {
    table.require_gm()?;
    let fight = table.campaign.time.edit().fight.take().ok_or(Refused::NoFight)?;
    pace::end_round(table);
    let foes_left = table
        .campaign
        .creatures
        .values()
        .filter(|it| it.is_foe() && !it.is_hidden() && it.is_alive())
        .map(|it| it.name.clone())
        .collect();
    let mut ended = Ended { foes_left, rounds: fight.round, dying: vec![], archers: vec![], slain: vec![] };
    for id in table.campaign.creatures.keys_where(|it| it.is_foe() && !it.is_hidden() && !it.is_alive()) {
        ended.slain.extend(table.campaign.creatures.remove(id).map(|foe| foe.name));
    }
    for who in table.campaign.party() {
        let name = table.creature(who).name.clone();
        if table.creature(who).status == Status::Dying {
            table.offer(Offer::Tend { patient: who });
            ended.dying.push(name);
        } else if table.rules.settings.ammo_recovery.is_on()
            && (Offer::Recover { who }).applies(table.campaign)
        {
            table.offer(Offer::Recover { who });
            ended.archers.push(name);
        }
    }
    if !ended.dying.is_empty() {
        table.offer(Offer::Stabilise);
    }
    table.offer(Offer::Award);
    Ok(ended)
}
