//! C3: level drain, and its form under daily hit points.

use super::hit_points::{Pool, PoolRoll};
use crate::refusal::Refusable;
use crate::rules::book::hit_dice::HitDice;
use crate::rules::book::rules::Rules;
use crate::rules::book::settings::HitPoints;
use crate::rules::creature::{Creature, Status};
use crate::rules::cup::Cup;
use crate::rules::health::wounds::{Change, kill, move_hit_points, set_status, status_at};
use crate::rules::time::morning;

pub struct Drained {
    pub from_level: i64,
    pub to_level: i64,
    /// `None` below level 1.
    pub roll: Option<PoolRoll>,
    pub old_maximum: i64,
    pub maximum: i64,
    pub xp: i64,
    pub change: Change,
}

/// `midway` leaves experience half-way through the new level, and not at its start.
pub fn drain(
    creature: &mut Creature,
    levels: i64,
    midway: bool,
    rules: &Rules,
    cup: &mut Cup,
) -> Refusable<Drained> {
    creature.require_hit_points()?;
    let old_maximum = creature.max_hp;
    let daily = rules.settings.hit_points == HitPoints::Daily;
    let sheet = creature.character_mut()?;
    let (from_level, to_level) = (sheet.level, (sheet.level - levels).max(0));
    sheet.level = to_level.max(1);
    sheet.rolled_level = sheet.level;
    let [least, next] = [0, 1].map(|more| rules.class(sheet).xp_for(sheet.level + more).unwrap_or_default());
    sheet.xp = sheet.xp.min(if midway && to_level > 0 { least.midpoint(next) } else { least });
    let xp = sheet.xp;
    let pool = match to_level {
        0 => None,
        _ if daily => Some(morning::pool(sheet, sheet.rested, rules)),
        1 => Some(Pool::first(1, sheet, rules)),
        _ => Some(Pool::at(to_level, sheet, rules)),
    };
    let roll = pool.map(|pool| pool.roll(cup));
    let change = match &roll {
        None => kill(creature, cup),
        Some(roll) => {
            let capped = daily || rules.settings.drain_cap.is_on();
            let maximum = if capped { roll.total.min(old_maximum) } else { roll.total };
            let hp = creature.hp.min(maximum);
            creature.max_hp = maximum;
            Change::of(creature, |creature| {
                move_hit_points(creature, hp, rules, cup);
                // A lower level brings death nearer even when no hit point is lost.
                if status_at(hp, creature, rules) == Status::Dead {
                    set_status(creature, Status::Dead, cup);
                }
            })
        }
    };
    Ok(Drained { from_level, to_level, roll, old_maximum, maximum: creature.max_hp, xp, change })
}

/// A monster loses a hit die for each level, with its share of hit points, and dies with none left.
pub fn drain_hit_dice(creature: &mut Creature, levels: i64, rules: &Rules, cup: &mut Cup) -> Change {
    let (dice, plus) = creature.size();
    let Some(foe) = creature.foe_mut().filter(|_| dice > levels) else { return kill(creature, cup) };
    foe.xp = Some(foe.experience(rules));
    foe.hit_dice = HitDice::Whole { dice: dice - levels, plus };
    creature.max_hp = (creature.max_hp * (dice - levels) / dice).max(1);
    Change::of(creature, |it| move_hit_points(it, it.hp.min(it.max_hp), rules, cup))
}
