//! Damage, healing and death: C4's ladder, and H6's death at minus one's level.

use crate::limits;
use crate::rules::book::rules::Rules;
use crate::rules::book::settings::Death;
use crate::rules::creature::{Creature, Posture, Role, Status, Who};
use crate::rules::cup::Cup;
use crate::rules::span::Span;
use crate::secret::Secret;

const LADDER_DEATH: i64 = -4;

/// What became of a creature's hit points and status.
#[derive(Debug)]
pub struct Change {
    pub who: Who,
    pub numbers: Secret<Shift>,
    pub was: Posture,
    pub now: Posture,
}

#[derive(Debug)]
pub struct Shift {
    pub from: i64,
    pub to: i64,
    pub was: Status,
    pub now: Status,
}

impl Change {
    pub fn of(creature: &mut Creature, change: impl FnOnce(&mut Creature)) -> Self {
        let (from, was) = (creature.hp, creature.status);
        change(creature);
        Self::since(from, was, creature)
    }

    pub fn since(from: i64, was: Status, creature: &Creature) -> Self {
        let now = creature.status;
        let numbers = creature.own_number(Shift { from, to: creature.hp, was, now });
        Self { who: creature.who(), numbers, was: was.posture(), now: now.posture() }
    }
}

/// The highest hit points at which this creature is dead.
pub fn death_at(creature: &Creature, rules: &Rules) -> i64 {
    match rules.settings.death {
        _ if creature.foe().is_some_and(|foe| !foe.uses_death_rule) => 0,
        Death::Ladder => LADDER_DEATH,
        Death::Level => -creature.level(),
    }
}

/// The best status that these hit points allow.
pub fn status_at(hp: i64, creature: &Creature, rules: &Rules) -> Status {
    match (hp, rules.settings.death) {
        (1.., _) => Status::Up,
        _ if hp <= death_at(creature, rules) => Status::Dead,
        (_, Death::Level) => Status::Unconscious,
        (0, Death::Ladder) => Status::Reeling,
        (-1, Death::Ladder) => Status::Incapacitated,
        (-2, Death::Ladder) => Status::Unconscious,
        (_, Death::Ladder) => Status::Dying,
    }
}

/// Every change of status comes through here, so that the dying, and only they, have a countdown.
pub fn set_status(creature: &mut Creature, status: Status, cup: &mut Cup) {
    creature.status = status;
    if status != Status::Dying {
        creature.countdown = None;
    } else if creature.countdown.is_none() {
        creature.countdown = Some(Secret::new(cup.secret().die(10)));
        creature.round.fell = true;
    }
    if !creature.is_standing() {
        creature.tending = None;
    }
    if status == Status::Dead {
        (creature.knocked_out, creature.out_for, creature.exposed, creature.kept_status) =
            (false, Span::NONE, 0, None);
        // A torch burns on beside its bearer.
        creature.effects.end(|it| !it.does.light && !it.does.while_dead);
    } else {
        creature.effects.end(|it| it.does.while_dead);
    }
}

/// Sets the status from the hit points alone, for better or worse.
pub fn read_status(creature: &mut Creature, rules: &Rules, cup: &mut Cup) {
    set_status(creature, allowed_status(creature, rules), cup);
}

fn allowed_status(creature: &Creature, rules: &Rules) -> Status {
    let floor = if creature.knocked_out { Status::Unconscious } else { Status::Up };
    status_at(creature.hp, creature, rules).max(floor).max(creature.kept_status.unwrap_or(Status::Up))
}

/// Moves hit points. A loss never improves a status, and a gain never worsens one.
pub fn move_hit_points(creature: &mut Creature, to: i64, rules: &Rules, cup: &mut Cup) {
    let from = std::mem::replace(&mut creature.hp, limits::HIT_POINTS.clamp(to));
    let allowed = allowed_status(creature, rules);
    if creature.hp < from {
        creature.effects.end(|it| it.does.ends_when_hurt);
        set_status(creature, creature.status.max(allowed), cup);
    } else if creature.hp > from && creature.is_alive() {
        set_status(creature, creature.status.min(allowed).min(Status::Stable), cup);
    }
}

pub fn harm(creature: &mut Creature, amount: i64, rules: &Rules, cup: &mut Cup) -> Change {
    let amount = creature.effects.absorb(amount.max(0));
    Change::of(creature, |creature| move_hit_points(creature, creature.hp - amount, rules, cup))
}

pub fn heal(creature: &mut Creature, amount: i64, rules: &Rules, cup: &mut Cup) -> Change {
    let to = creature.hp + amount.clamp(0, creature.wounds());
    creature.seared = creature.seared.min(creature.max_hp - to).max(0);
    Change::of(creature, |creature| move_hit_points(creature, to, rules, cup))
}

pub fn kill(creature: &mut Creature, cup: &mut Cup) -> Change {
    Change::of(creature, |creature| set_status(creature, Status::Dead, cup))
}

/// C4: the strenuous act happens, and then whoever began it reeling drops to -1.
pub fn exert(creature: &mut Creature, began: Status, rules: &Rules, cup: &mut Cup) -> Option<Change> {
    let drops = began == Status::Reeling && creature.status == Status::Reeling;
    drops.then(|| harm(creature, (creature.hp + 1).max(1), rules, cup))
}

/// Wounds that can grow back.
fn regrowable(creature: &Creature) -> i64 {
    creature.wounds() - creature.seared.max(0)
}

/// Nobody regenerates at 0 hit points or less.
pub fn regenerates(creature: &Creature) -> bool {
    creature.is_alive()
        && creature.hp > 0
        && regrowable(creature) > 0
        && creature.has(|it| it.regenerates.0 > 0)
}

pub fn regenerate(creature: &mut Creature, span: Span, rules: &Rules, cup: &mut Cup) -> Option<Change> {
    let wounds = Some(regrowable(creature)).filter(|_| regenerates(creature))?;
    let (rate, delay) = creature.traits().map(|it| (it.regenerates.0, Span(it.regenerates_after.0))).max()?;
    let hurt_for = creature.hurt_for + span;
    let healed = ((hurt_for - delay) - (creature.hurt_for - delay)).0.saturating_mul(rate);
    creature.hurt_for = if healed >= wounds { Span::NONE } else { hurt_for };
    (healed > 0).then(|| heal(creature, healed.min(wounds), rules, cup))
}

/// Back to life, with one hit point.
pub fn raise(creature: &mut Creature, rules: &Rules, cup: &mut Cup) -> Change {
    Change::of(creature, |creature| {
        creature.hp = 1;
        read_status(creature, rules, cup);
        if let Role::Character(sheet) = &mut creature.role {
            sheet.last_words = None;
        }
    })
}
