//! Questions for `/odds`. Each takes what it needs from the campaign, to be solved away from it.

use crate::dice::Distribution;
use crate::game::prelude::*;
use crate::rules::book::rules::Rules;
use crate::rules::book::settings::{HitPoints, Setting};
use crate::rules::combat::approach::Approach;
use crate::rules::combat::armour::armour_class;
use crate::rules::combat::odds::{self, AttackOdds, CastingOdds};
use crate::rules::magic::casting::casting_save;
use crate::rules::party::hit_points::{Gain, Method};
use crate::rules::save::Save;
use crate::rules::time::morning::{self, Prospect};

#[derive(Debug, thiserror::Error)]
enum Refused {
    #[error("Those odds are for `hit-points: {0}`, which this campaign does not use.")]
    OtherHitPoints(HitPoints),
    #[error("{0} has no level left to gain.")]
    AtCap(Name),
    #[error("{0}'s class casts without peril, so there is nothing to gamble.")]
    SafeCaster(Name),
    #[error("Give the `ac` to attack. Only a GM can name a foe as `target`.")]
    NoArmourClass,
}

impl Mistake for Refused {}

pub struct LevelOdds {
    pub name: Name,
    pub level: i64,
    pub old_maximum: i64,
    pub add: Distribution,
    pub reroll: Distribution,
}

pub struct CastOdds {
    pub name: Name,
    pub level: i64,
    pub sanity: i64,
    pub save: Save,
    pub odds: CastingOdds,
}

pub struct StrikeOdds {
    pub name: Name,
    /// In the campaign's style.
    pub ac: i64,
    /// Each attack, with its weapon.
    pub strikes: Vec<(String, AttackOdds)>,
}

pub struct RestOdds {
    pub name: Name,
    pub wounds: i64,
    pub prospects: Vec<Prospect>,
}

/// Work for another thread.
pub type Problem<T> = Box<dyn FnOnce() -> Refusable<T> + Send>;

impl LevelOdds {
    /// For the level that is waiting to be rolled, or else the next.
    pub fn of(creature: &Creature, rules: &Rules) -> Refusable<Self> {
        ensure!(rules.settings.hit_points == HitPoints::Kept, Refused::OtherHitPoints(HitPoints::Kept));
        let (name, sheet) = (creature.name.clone(), creature.character()?);
        creature.require_hit_points()?;
        ensure!(sheet.rolled_level < rules.class(sheet).level_cap(), Refused::AtCap(name));
        let [add, reroll] =
            [Method::Add, Method::Reroll].map(|method| Gain::new(method, creature, sheet, rules));
        Ok(Self {
            name,
            level: add.level,
            old_maximum: creature.max_hp,
            add: add.odds(),
            reroll: reroll.odds(),
        })
    }

    /// The chances that a reroll ends lower and higher than adding would.
    pub fn reroll_against_adding(&self) -> (f64, f64) {
        let difference = self.reroll.plus(&self.add.map(|maximum| -maximum));
        (difference.chance(|more| more < 0), difference.chance(|more| more > 0))
    }
}

fn as_known(play: &Play, id: CreatureId) -> Creature {
    if play.is_gm() { play.creature(id).clone() } else { play.creature(id).as_seen() }
}

/// Sheets are open to all, so anyone may ask about any character.
fn character(play: &mut Play, who: Pick) -> Refusable<(Creature, Rules)> {
    let id = play.look_up(who)?;
    play.creature(id).character()?;
    Ok((as_known(play, id), play.rules.clone()))
}

pub fn level_up(play: &mut Play, who: Pick) -> Refusable<Problem<LevelOdds>> {
    let (creature, rules) = character(play, who)?;
    Ok(Box::new(move || LevelOdds::of(&creature, &rules)))
}

pub fn cast(play: &mut Play, who: Pick, level: i64) -> Refusable<Problem<CastOdds>> {
    play.rules.settings.require(Setting::PerilousCasting)?;
    let (caster, rules) = character(play, who)?;
    let name = caster.name.clone();
    let save = casting_save(&caster, limits::SPELL_LEVEL.check(level)?, &rules)
        .ok_or_else(|| Refused::SafeCaster(name.clone()))?;
    let sanity = caster.character()?.sanity;
    Ok(Box::new(move || {
        Ok(CastOdds { odds: odds::casting(&caster, &save, level, &rules)?, name, level, sanity, save })
    }))
}

/// The answer must be private: a GM's may rest on a foe's numbers.
pub fn attack(
    play: &mut Play,
    who: Pick,
    target: Option<String>,
    ac: Option<i64>,
    approach: &Approach,
) -> Refusable<Problem<StrikeOdds>> {
    let (id, style) = (play.look_up(who)?, play.rules.settings.armour_class);
    if play.creature(id).has_secret_numbers() {
        play.require_gm()?;
    }
    let (name, rules) = (play.creature(id).name.clone(), play.rules.clone());
    let strikes = approach.strikes(&as_known(play, id), &rules)?;
    let (ac, is_unopposed) = match (target.map(|target| play.find_all(target)).transpose()?, ac) {
        (None, Some(ac)) => (style.read(ac)?, false),
        (Some(ids), None) if play.is_gm() || !play.creature(ids[0]).has_secret_numbers() => {
            let target = as_known(play, ids[0]);
            (armour_class(&target, strikes[0].from_afar, &rules), strikes[0].is_unopposed(&target))
        }
        _ => return Err(Refused::NoArmourClass.into()),
    };
    Ok(Box::new(move || {
        let strikes = strikes
            .iter()
            .map(|strike| Ok((strike.main.weapon.clone(), odds::attack(strike, ac, is_unopposed, &rules)?)));
        Ok(StrikeOdds { name, ac: style.convert(ac), strikes: strikes.collect::<Refusable<_>>()? })
    }))
}

pub fn rest(play: &mut Play, who: Pick) -> Refusable<Problem<RestOdds>> {
    ensure!(play.rules.settings.hit_points == HitPoints::Daily, Refused::OtherHitPoints(HitPoints::Daily));
    let (creature, rules) = character(play, who)?;
    creature.require_alive()?;
    Ok(Box::new(move || {
        let sheet = creature.character()?;
        let prospects = morning::STEPS.map(|hours| Prospect::of(&creature, sheet, hours, &rules)).into();
        Ok(RestOdds { name: creature.name.clone(), wounds: creature.wounds(), prospects })
    }))
}
