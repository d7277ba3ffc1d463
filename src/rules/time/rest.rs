//! One character's rest: H7's hit die or the classic day's 1d3, spell slots, and what else a day brings.

use super::morning::{self, Morning, NIGHT};
use crate::refusal::Refusable;
use crate::rules::book::kinds::Ability;
use crate::rules::book::rules::Rules;
use crate::rules::book::settings::{HitPoints, SanityRecovery};
use crate::rules::creature::{Creature, Who};
use crate::rules::cup::{Cup, Dice};
use crate::rules::health::wounds::{Change, heal};

pub const FULL_DAY: i64 = 24;
const SLOW_HEALING: i64 = 10;

pub struct Rested {
    pub who: Who,
    pub hours: i64,
    pub healing: Option<Dice>,
    pub result: Waking,
    pub slots_restored: bool,
    pub sanity_regained: bool,
}

pub enum Waking {
    Healed(Change),
    Morning(Morning),
}

/// `morning` is the game day that the character wakes to, or `None` for a halt within the day.
pub fn rest(
    creature: &mut Creature,
    hours: i64,
    morning: Option<i64>,
    rules: &Rules,
    cup: &mut Cup,
) -> Refusable<Rested> {
    let daily = rules.settings.hit_points == HitPoints::Daily;
    fade_subdual(creature, hours);
    // One who heals slowly has one night's healing in ten.
    let is_a_healing_night =
        !creature.has(|it| it.slow_healing) || morning.is_some_and(|day| day % SLOW_HEALING == 0);
    let is_hurt = creature.wounds() > 0 && is_a_healing_night;
    let sheet = creature.character_mut()?;
    let (needed, sides) = if daily { (NIGHT, rules.class(sheet).hit_die.0) } else { (FULL_DAY, 3) };
    let healing = (is_hurt && hours >= needed).then(|| cup.open().dice(1, sides));
    let healed = healing.as_ref().map_or(0, Dice::total);

    let slots_restored = hours >= NIGHT && std::mem::take(&mut sheet.cast).iter().any(|cast| *cast > 0);
    sheet.prepared.iter_mut().for_each(|spell| spell.is_spent &= hours < NIGHT);
    let recovers = rules.settings.sanity.is_on() && rules.settings.sanity_recovery == SanityRecovery::Rest;
    let sanity_regained =
        recovers && hours >= FULL_DAY && (1..sheet.scores[Ability::Wis]).contains(&sheet.seen_sanity());
    if recovers && hours >= FULL_DAY && !sanity_regained && sheet.unseen_sanity_loss > 0 {
        (sheet.sanity, sheet.unseen_sanity_loss) = (sheet.sanity + 1, sheet.unseen_sanity_loss - 1);
    }
    sheet.sanity += i64::from(sanity_regained);

    sheet.halted_today = if morning.is_some() { 0 } else { sheet.halted_today.max(hours) };
    let result = if daily && morning.is_some() {
        (sheet.rolled_on, sheet.owed_morning) = (morning, None);
        let wounds = (creature.wounds() - healed).max(0);
        Waking::Morning(morning::roll(creature, hours, wounds, rules, cup)?)
    } else {
        Waking::Healed(heal(creature, healed, rules, cup))
    };
    Ok(Rested { who: creature.who(), hours, healing, result, slots_restored, sanity_regained })
}

pub fn fade_subdual(creature: &mut Creature, hours: i64) {
    creature.subdual = if hours >= NIGHT { 0 } else { (creature.subdual - hours).max(0) };
}
