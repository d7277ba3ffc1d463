//! Experience, levels gained and lost, and the hit points that go with them.

use super::odds::LevelOdds;
use super::offer::Offer;
use super::pick::{PARTY, Pick};
use super::rest::{self, OwnMorning, Question};
use super::table::{Asked, Table};
use crate::ids::CreatureId;
use crate::limits;
use crate::refusal::{Outcome, ensure};
use crate::rules::drain::{self, Drained};
use crate::rules::hit_points::{self, Gained, Method, PoolRoll};
use crate::rules::settings::HitPoints;
use crate::text::Name;

#[derive(Debug, thiserror::Error)]
enum Refused {
    #[error("{0} has no hit points to roll: they are rolled once a level, after the GM's `/levelup`.")]
    NothingToRoll(Name),
    #[error("`hours` is for daily hit points, and this campaign has `hit-points: kept`.")]
    HoursUnderKept,
    #[error("`method` is for a new level under `hit-points: kept`. Leave it out.")]
    NoMethod,
    #[error("{0} is level {1}, the highest of their class.")]
    AtCap(Name, i64),
}

pub enum HitPointRoll {
    First(Name, PoolRoll),
    Level(Gained, Option<LevelOdds>),
    Morning(OwnMorning),
}

pub enum HitPointQuestion {
    Method(LevelOdds),
    Morning(Question),
}

pub struct Levelled {
    pub name: Name,
    pub level: i64,
    /// `None` when there is no choice to make now.
    pub choice: Option<LevelOdds>,
    pub daily: bool,
}

pub struct Awarded {
    pub amount: i64,
    pub each: i64,
    pub shares: Vec<Share>,
}

pub struct Share {
    pub name: Name,
    pub xp: i64,
    pub next: Option<i64>,
}

/// Offers whichever roll the character is owed. If it is a choice, returns the odds.
pub fn offer_hit_points(table: &mut Table, who: CreatureId) -> Option<LevelOdds> {
    let rolled_level = table.creature(who).sheet()?.rolled_level;
    let offer = |method| Offer::RollHp { who, rolled_level, method };
    if !offer(None).applies(table.campaign) {
        return None;
    }
    if rolled_level == 0 {
        table.offer(offer(None));
        return None;
    }
    table.offer(offer(Some(Method::Add)));
    table.offer(offer(Some(Method::Reroll)));
    LevelOdds::of(table.creature(who), &table.rules).ok()
}

pub fn roll_hit_points(
    table: &mut Table,
    who: Pick,
    method: Option<Method>,
    hours: Option<i64>,
) -> Outcome<Asked<HitPointQuestion, HitPointRoll>> {
    let id = table.own(who)?;
    let creature = table.creature(id);
    let (name, sheet) = (creature.name.clone(), creature.character()?);
    creature.require_alive()?;
    if table.rules.settings.hit_points == HitPoints::Daily {
        ensure!(method.is_none(), Refused::NoMethod);
        return Ok(match rest::own_morning(table, id, hours, false)? {
            Asked::First(question) => Asked::First(HitPointQuestion::Morning(question)),
            Asked::Done(morning) => Asked::Done(HitPointRoll::Morning(morning)),
        });
    }
    ensure!(hours.is_none(), Refused::HoursUnderKept);
    ensure!(sheet.rolled_level < sheet.level, Refused::NothingToRoll(name));
    match (sheet.rolled_level, method) {
        (0, None) => Ok(Asked::Done(HitPointRoll::First(name, table.apply(id, hit_points::roll_first)?))),
        (0, Some(_)) => Err(Refused::NoMethod.into()),
        (_, Some(method)) => {
            let gained = table
                .apply(id, |creature, rules, cup| hit_points::roll_for_level(creature, method, rules, cup))?;
            Ok(Asked::Done(HitPointRoll::Level(gained, offer_hit_points(table, id))))
        }
        (_, None) => {
            let odds = offer_hit_points(table, id).ok_or(Refused::NothingToRoll(name))?;
            table.ask_first(HitPointQuestion::Method(odds), [])
        }
    }
}

pub fn level_up(table: &mut Table, target: Pick) -> Outcome<Vec<Levelled>> {
    table.require_gm()?;
    let daily = table.rules.settings.hit_points == HitPoints::Daily;
    let level_up = |table: &mut Table, id| {
        let creature = table.campaign.creatures.edit(id);
        let name = creature.name.clone();
        creature.require_alive()?;
        let sheet = creature.character_mut()?;
        let needed = table
            .rules
            .class(sheet)
            .xp_for(sheet.level + 1)
            .ok_or_else(|| Refused::AtCap(name.clone(), sheet.level))?;
        (sheet.level, sheet.xp) = (sheet.level + 1, sheet.xp.max(needed));
        Ok(Levelled { name, level: sheet.level, choice: offer_hit_points(table, id), daily })
    };
    table.find_all(target)?.into_iter().map(|id| level_up(table, id)).collect()
}

pub fn award(table: &mut Table, amount: i64, target: Option<String>) -> Outcome<Awarded> {
    table.require_gm()?;
    limits::AWARD.check(amount)?;
    let ids = table.find_all(target.unwrap_or_else(|| PARTY.to_owned()))?;
    // Or the end of the fight would still offer to award it again.
    table.campaign.offers.remove_where(|offer| *offer == Offer::Award);
    let each = amount / ids.len() as i64;
    let share = |id| {
        table.apply(id, |creature, rules, _| {
            creature.require_alive()?;
            let name = creature.name.clone();
            let sheet = creature.character_mut()?;
            sheet.xp = limits::EXPERIENCE.check(sheet.xp + each)?;
            Ok(Share { name, xp: sheet.xp, next: rules.class(sheet).xp_for(sheet.level + 1) })
        })
    };
    Ok(Awarded { amount, each, shares: ids.into_iter().map(share).collect::<Outcome<_>>()? })
}

pub fn drain(table: &mut Table, target: Pick, levels: i64) -> Outcome<Vec<Drained>> {
    limits::DRAINED.check(levels)?;
    let ids = table.own_all(target)?;
    ids.into_iter()
        .map(|id| table.apply(id, |creature, rules, cup| drain::drain(creature, levels, rules, cup)))
        .collect()
}
