//! Experience, levels gained and lost, and the hit points that go with them.

use crate::campaign::offer::Offer;
use crate::game::pick::PARTY;
use crate::game::play::Asked;
use crate::game::powers::fate::Fate;
use crate::game::powers::resolve::resolve;
use crate::game::powers::source::Source;
use crate::game::prelude::*;
use crate::game::rolls::odds::LevelOdds;
use crate::game::time::mornings::{self, OwnMornings, Question};
use crate::rules::book::rules::Rules;
use crate::rules::book::settings::HitPoints;
use crate::rules::party::hit_points::{self, Gained, Method, NotUp, PoolRoll};
use crate::rules::power::step::Step;
use crate::secret::Secret;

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

impl Mistake for Refused {}

pub enum HitPointRoll {
    First(Name, PoolRoll),
    Level(Box<Gained>, Option<LevelOdds>),
    Mornings(OwnMornings),
}

pub enum HitPointQuestion {
    Method(Vec<LevelOdds>),
    Morning(Question),
}

pub struct Levelled {
    pub name: Name,
    pub level: i64,
    /// `None` when there is no choice to make now.
    pub choice: Option<LevelOdds>,
    pub daily: bool,
    /// They are at 0 or less, so the choice waits.
    pub is_down: bool,
}

pub struct Awarded {
    /// Of defeated foes' experience: what this stood for, and what is left to bank.
    pub for_foes: Secret<(i64, i64)>,
    pub amount: i64,
    pub each: i64,
    pub shares: Vec<Share>,
}

pub struct Share {
    pub name: Name,
    pub gained: i64,
    /// For a prime requisite.
    pub percent: i64,
    pub is_halved: bool,
    pub is_capped: bool,
    pub xp: i64,
    pub next: Option<i64>,
}

/// Offers whichever roll the character is owed. If it is a choice, returns the odds.
pub fn offer_hit_points(play: &mut Play, who: CreatureId) -> Option<LevelOdds> {
    let rolled_level = play.creature(who).sheet()?.rolled_level;
    let offer = |method| Offer::RollHp { who, rolled_level, method };
    if rolled_level >= play.creature(who).level() || play.rules.settings.hit_points == HitPoints::Daily {
        return None;
    }
    if rolled_level == 0 {
        play.offer(offer(None));
        return None;
    }
    if play.creature(who).hp <= 0 {
        return None;
    }
    play.offer(offer(Some(Method::Add)));
    play.offer(offer(Some(Method::Reroll)));
    LevelOdds::of(play.creature(who), &play.rules).ok()
}

/// Of several, it passes over those with nothing to roll, and stops at the first question before any die is thrown.
pub fn roll_hit_points(
    play: &mut Play,
    who: Pick,
    method: Option<Method>,
    hours: Option<i64>,
) -> Refusable<Asked<HitPointQuestion, Vec<HitPointRoll>>> {
    let mut ids = play.actors(Act::Undergo, who)?;
    let first = play.creature(ids[0]).name.clone();
    for id in &ids {
        play.creature(*id).character()?;
    }
    play.notes.entry.is_aside = true;
    if play.rules.settings.hit_points == HitPoints::Daily {
        ensure!(method.is_none(), Refused::NoMethod);
        return Ok(match mornings::own_mornings(play, ids, hours, false)? {
            Asked::First(question) => Asked::First(HitPointQuestion::Morning(question)),
            Asked::Done(mornings) => Asked::Done(vec![HitPointRoll::Mornings(mornings)]),
        });
    }
    ensure!(hours.is_none(), Refused::HoursUnderKept);
    ids.retain(|id| play.creature(*id).sheet().is_some_and(|sheet| sheet.rolled_level < sheet.level));
    ensure!(!ids.is_empty(), Refused::NothingToRoll(first));
    let (new, risen): (Vec<_>, Vec<_>) = ids.into_iter().partition(|id| play.creature(*id).max_hp == 0);
    let mut rolls = Vec::new();
    match method {
        Some(method) => {
            ensure!(!risen.is_empty(), Refused::NoMethod);
            for id in risen {
                let gained =
                    play.apply(id, |it, rules, cup| hit_points::roll_for_level(it, method, rules, cup))?;
                rolls.push(HitPointRoll::Level(Box::new(gained), offer_hit_points(play, id)));
            }
        }
        None if new.is_empty() => {
            let odds: Vec<_> = risen.iter().filter_map(|id| offer_hit_points(play, *id)).collect();
            ensure!(!odds.is_empty(), NotUp(play.creature(risen[0]).name.clone()));
            return play.ask_first(HitPointQuestion::Method(odds), []);
        }
        None => {
            for id in new {
                rolls.push(HitPointRoll::First(
                    play.creature(id).name.clone(),
                    play.apply(id, hit_points::roll_first)?,
                ));
            }
        }
    }
    Ok(Asked::Done(rolls))
}

pub fn level_up(play: &mut Play, target: Pick) -> Refusable<Vec<Levelled>> {
    play.require_gm()?;
    let daily = play.rules.settings.hit_points == HitPoints::Daily;
    let level_up = |play: &mut Play, id| {
        let creature = play.campaign.creatures.edit(id);
        let name = creature.name.clone();
        creature.require_alive()?;
        let sheet = creature.character_mut()?;
        let needed = play
            .rules
            .class(sheet)
            .xp_for(sheet.level + 1)
            .ok_or_else(|| Refused::AtCap(name.clone(), sheet.level))?;
        (sheet.level, sheet.xp) = (sheet.level + 1, sheet.xp.max(needed));
        Ok(Levelled {
            name,
            level: sheet.level,
            is_down: creature.hp <= 0 && creature.max_hp > 0,
            choice: offer_hit_points(play, id),
            daily,
        })
    };
    play.find_all(target)?.into_iter().map(|id| level_up(play, id)).collect()
}

/// The first award after a fight stands for its foes, so that banking does not pay for them again.
pub fn award(play: &mut Play, amount: i64, target: Option<String>, is_for_foes: bool) -> Refusable<Awarded> {
    play.require_gm()?;
    limits::AWARD.check(amount)?;
    let ids = play.find_all(target.unwrap_or_else(|| PARTY.to_owned()))?;
    let (owed, follows_a_fight) =
        (play.scene().unbanked.foes_xp, play.campaign.key_of(play.scene, &Offer::Award).is_some());
    let covered = if is_for_foes || follows_a_fight { amount.clamp(0, owed.max(0)) } else { 0 };
    play.scene_mut().unbanked.foes_xp -= covered;
    play.withdraw(|offer| *offer == Offer::Award);
    let each = amount / ids.len() as i64;
    let share = |id| play.apply(id, |creature, rules, _| earn(creature, each, false, rules));
    Ok(Awarded {
        amount,
        each,
        for_foes: Secret::new((covered, owed - covered)),
        shares: ids.into_iter().map(share).collect::<Refusable<_>>()?,
    })
}

pub fn drain(play: &mut Play, target: Pick, levels: i64) -> Refusable<Vec<Fate>> {
    let (levels, ids) = (limits::DRAINED.check(levels)?, play.actors(Act::Undergo, target)?);
    ids.iter()
        .try_for_each(|id| play.creature(*id).character().and(play.creature(*id).require_hit_points()))?;
    resolve(play, &Source::impersonal(None), &[Step::Drain { levels, midway: false }], &ids)
}

/// A retainer earns half. `by_the_book` adds the prime requisite's bonus, and stops short of a second level.
pub fn earn(creature: &mut Creature, share: i64, by_the_book: bool, rules: &Rules) -> Refusable<Share> {
    creature.require_alive()?;
    let (name, is_halved) = (creature.name.clone(), creature.is_retainer());
    let sheet = creature.character_mut()?;
    let (class, percent) = (rules.class(sheet), if by_the_book { sheet.xp_percent(rules) } else { 0 });
    let earned = (share / if is_halved { 2 } else { 1 }).saturating_mul(100 + percent) / 100;
    let room =
        class.xp_for(sheet.level + 2).filter(|_| by_the_book).map(|needed| (needed - 1 - sheet.xp).max(0));
    let gained = room.map_or(earned, |room| earned.min(room));
    sheet.xp = limits::EXPERIENCE.check(sheet.xp.saturating_add(gained))?;
    Ok(Share {
        name,
        gained,
        percent,
        is_halved,
        is_capped: gained < earned,
        xp: sheet.xp,
        next: class.xp_for(sheet.level + 1),
    })
}
