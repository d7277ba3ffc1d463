//! The party's rest and one character's morning. Either asks first if it could kill.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::offer::Offer;
use super::table::{Asked, Table};
use super::time;
use crate::ids::CreatureId;
use crate::limits;
use crate::refusal::{Outcome, ensure};
use crate::rules::creature::{Creature, Status, Who};
use crate::rules::health::Change;
use crate::rules::morning::{self, Prospect};
use crate::rules::rest::{self, Rested};
use crate::rules::settings::HitPoints;
use crate::rules::study::{self, Finished};
use crate::rules::tending;
use crate::text::{Name, number, quote};

#[derive(Debug, thiserror::Error)]
enum Refused {
    #[error("Nobody rests during a fight. The GM ends it with `/fight end`.")]
    InAFight,
    #[error("`except` gives names and their hours, like `Korr 3, Zafir 0`, not {}.", quote(.0))]
    Except(String),
    #[error("Several `days` cannot pass within one day. Leave out `days` or `new-day`.")]
    DaysWithinADay,
    #[error("{0} is dying. That is settled first, by the GM's `/turn` or `/rest`.")]
    Dying(Name),
    #[error("{0} is tending someone. Stop with `/untend`, or wait for the GM's `/turn`.")]
    Tending(Name),
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct RestOrder {
    pub hours: i64,
    pub except: BTreeMap<CreatureId, i64>,
    pub days: i64,
    pub new_day: bool,
}

/// Who could die if the time passes.
pub struct Danger {
    pub untended: Vec<Who>,
    /// The risk of the first morning.
    pub mornings: Vec<(Name, Prospect)>,
    pub days: i64,
}

pub enum Question {
    Hours(Name),
    Danger(Danger),
}

pub struct OwnMorning {
    pub rested: Rested,
    pub is_second: bool,
}

pub struct PartyRested {
    pub order: RestOrder,
    /// Fewer than ordered if someone was left dying.
    pub days: i64,
    pub day: i64,
    pub turn: Vec<Change>,
    pub sleepers: Vec<Sleeper>,
    pub studies: Vec<(Name, Finished)>,
    pub too_short_to_heal: bool,
}

pub struct Sleeper {
    pub nights: Vec<Rested>,
    pub overall: Change,
    pub max_hp: i64,
}

impl RestOrder {
    pub fn read(
        table: &mut Table,
        hours: i64,
        except: Option<String>,
        days: i64,
        new_day: bool,
    ) -> Outcome<Self> {
        table.require_gm()?;
        let mut order = Self {
            hours: limits::HOURS.check(hours)?,
            except: BTreeMap::new(),
            days: limits::DAYS.check(days)?,
            new_day,
        };
        ensure!(new_day || days == 1, Refused::DaysWithinADay);
        for part in
            except.iter().flat_map(|except| except.split([',', ';'])).filter(|part| !part.trim().is_empty())
        {
            let lower = part.trim().to_lowercase();
            let bare = ["hours", "hour", "h"]
                .iter()
                .find_map(|unit| lower.strip_suffix(unit))
                .unwrap_or(&lower)
                .trim_end();
            let split =
                bare.rsplit_once([' ', ':', '=']).and_then(|(name, hours)| Some((name, number(hours)?)));
            let (name, hours) = split.ok_or_else(|| Refused::Except(part.to_owned()))?;
            let id = table.own(name.trim_end_matches([' ', ':', '=']).to_owned())?;
            table.creature(id).character()?;
            order.except.insert(id, limits::HOURS.check(hours)?);
        }
        Ok(order)
    }

    fn hours_of(&self, id: CreatureId) -> i64 {
        self.except.get(&id).copied().unwrap_or(self.hours)
    }
}

fn deadly_morning(table: &Table, id: CreatureId, hours: i64) -> Option<(Name, Prospect)> {
    let creature = Some(table.creature(id))
        .filter(|it| it.wounds() > 0 && table.rules.settings.hit_points == HitPoints::Daily)?;
    let prospect = Prospect::of(creature, creature.sheet()?, hours, &table.rules);
    prospect.could_kill().then(|| (creature.name.clone(), prospect))
}

pub fn rest(table: &mut Table, order: RestOrder, confirmed: bool) -> Outcome<Asked<Danger, PartyRested>> {
    table.require_gm()?;
    ensure!(table.campaign.time.fight.is_none(), Refused::InAFight);
    if !confirmed {
        let waking = table.campaign.party().into_iter().filter(|_| order.new_day);
        let mornings: Vec<_> =
            waking.filter_map(|id| deadly_morning(table, id, order.hours_of(id))).collect();
        let untended = time::untended(table);
        if !(untended.is_empty() && mornings.is_empty()) {
            return table.ask_first(
                Danger { untended, mornings, days: order.days },
                [Offer::Rest { order, stamp: table.stamp() }],
            );
        }
    }
    let turn = time::pass_turn(table);
    let start = |id| (id, table.creature(id).hp, table.creature(id).status, Vec::new());
    let mut sleepers: Vec<_> = table.campaign.party().into_iter().map(start).collect();
    let (mut days, mut studies) = (0, Vec::new());
    while days < order.days
        && (days == 0 || !sleepers.iter().any(|(id, ..)| table.creature(*id).status == Status::Dying))
    {
        days += 1;
        table.campaign.time.edit().day += i64::from(order.new_day);
        let morning = order.new_day.then_some(table.campaign.time.day);
        for (id, _, _, nights) in &mut sleepers {
            table.apply(*id, |creature, rules, cup| -> Outcome<()> {
                if creature.is_alive() {
                    nights.push(rest::rest(creature, order.hours_of(*id), morning, rules, cup)?);
                }
                if order.new_day && creature.is_alive() {
                    studies.extend(
                        study::pass_day(creature.character_mut()?, cup)
                            .map(|done| (creature.name.clone(), done)),
                    );
                }
                Ok(())
            })?;
        }
    }
    for id in table.campaign.creatures.keys_where(|it: &Creature| it.is_foe() && it.subdual > 0) {
        rest::fade_subdual(table.campaign.creatures.edit(id), order.hours * days);
    }
    let finish = |(id, hp, status, nights)| {
        let creature = table.creature(id);
        Sleeper { nights, overall: Change::since(hp, status, creature), max_hp: creature.max_hp }
    };
    let is_passed_over =
        |id: &CreatureId| table.creature(*id).wounds() > 0 && order.hours_of(*id) < rest::FULL_DAY;
    let too_short_to_heal = table.rules.settings.hit_points == HitPoints::Kept
        && table.campaign.party().iter().any(is_passed_over);
    let sleepers = sleepers.into_iter().map(finish).collect();
    Ok(Asked::Done(PartyRested {
        order,
        days,
        day: table.campaign.time.day,
        turn,
        sleepers,
        studies,
        too_short_to_heal,
    }))
}

pub fn own_morning(
    table: &mut Table,
    who: CreatureId,
    hours: Option<i64>,
    confirmed: bool,
) -> Outcome<Asked<Question, OwnMorning>> {
    let id = table.own(who)?;
    let (creature, day) = (table.creature(id), table.campaign.time.day);
    let name = creature.name.clone();
    creature.require_alive()?;
    ensure!(table.campaign.time.fight.is_none(), Refused::InAFight);
    ensure!(creature.status != Status::Dying, Refused::Dying(name));
    ensure!(creature.tending.is_none(), Refused::Tending(name));
    let is_second = creature.character()?.rolled_on == Some(day);
    let seen = (creature.hp, creature.max_hp);
    let offer = |hours, confirmed| Offer::Morning { who, hours, confirmed, day, seen };
    let Some(hours) = limits::HOURS.check_given(hours)? else {
        return table.ask_first(Question::Hours(name), morning::STEPS.map(|hours| offer(hours, false)));
    };
    if let Some(risk) = deadly_morning(table, id, hours).filter(|_| !confirmed) {
        return table.ask_first(
            Question::Danger(Danger { untended: vec![], mornings: vec![risk], days: 1 }),
            [offer(hours, true)],
        );
    }
    table.campaign.offers.remove_where(|offer| matches!(offer, Offer::Morning { who, .. } if *who == id));
    let rested = table.apply(id, |creature, rules, cup| {
        tending::pass_turn(creature, false, rules, cup);
        rest::rest(creature, hours, Some(day), rules, cup)
    })?;
    Ok(Asked::Done(OwnMorning { rested, is_second }))
}
