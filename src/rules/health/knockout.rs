//! H6: subdual damage, and the save against being knocked out.

use super::wounds::{Change, harm, read_status, set_status};
use crate::limits;
use crate::rules::book::kinds::{Ability, SaveKind};
use crate::rules::book::rules::Rules;
use crate::rules::creature::{Creature, Status};
use crate::rules::cup::Cup;
use crate::rules::power::defence::Harm;
use crate::rules::save::{Save, Saved};
use crate::rules::span::Span;
use crate::secret::Secret;
use crate::text::Name;

/// Damage as it landed.
#[derive(Debug)]
pub struct Hurt {
    pub amount: i64,
    /// The subdual total and the total that forces a save.
    pub subdual: Option<Secret<(i64, i64)>>,
    pub change: Change,
    /// An effect that the wound ended.
    pub roused: Option<Name>,
}

#[derive(Debug)]
pub struct Knockout {
    /// Secret when a foe shrugs off subdual damage: that it had to save tells its hit points.
    pub save: Secret<Saved>,
    pub change: Change,
}

fn endurance(creature: &Creature) -> i64 {
    creature.sheet().map_or(creature.max_hp, |sheet| sheet.scores[Ability::Con])
}

/// Damage that has passed the creature's defences. Subdual damage wakes a sleeper too.
pub fn hurt(
    creature: &mut Creature,
    amount: i64,
    kind: &Harm,
    subdue: bool,
    rules: &Rules,
    cup: &mut Cup,
) -> Hurt {
    let amount = amount.max(0);
    let subdual = subdue.then(|| {
        creature.subdual = limits::HIT_POINTS.clamp(creature.subdual + amount);
        creature.own_number((creature.subdual, endurance(creature)))
    });
    if !subdue && creature.has(|it| kind.is_any(&it.seared_by)) {
        creature.seared = creature.seared.saturating_add(amount);
    }
    let ended =
        creature.effects.end(|it| amount > 0 && (it.does.ends_when_hurt || kind.is_any(&it.does.ended_by)));
    let (was_dead, change) =
        (!creature.is_alive(), harm(creature, if subdue { 0 } else { amount }, rules, cup));
    let roused =
        ended.into_iter().find(|it| !it.secret && (creature.is_standing() || was_dead)).map(|it| it.name);
    Hurt { amount, subdual, change, roused }
}

/// One save covers a hit that is both critical and subduing. Those already out make none.
pub fn test(
    creature: &mut Creature,
    hurt: &Hurt,
    critical: bool,
    rules: &Rules,
    cup: &mut Cup,
) -> Option<Knockout> {
    let subdued = hurt.subdual.is_some() && hurt.amount > 0 && creature.subdual >= endurance(creature);
    if !(critical || subdued) || creature.status >= Status::Unconscious {
        return None;
    }
    let was_standing = creature.is_standing();
    let save = Save::against(creature, SaveKind::Death, rules).roll(creature, cup);
    let change = Change::of(creature, |creature| {
        if !save.passed {
            knock_out(creature, cup);
        }
    });
    let telling = creature.has_secret_numbers() && (!was_standing || (save.passed && !critical));
    Some(Knockout { save: Secret::when(telling, save), change })
}

pub fn knock_out(creature: &mut Creature, cup: &mut Cup) {
    (creature.knocked_out, creature.out_for) = (true, Span::NONE);
    set_status(creature, creature.status.max(Status::Unconscious), cup);
}

/// A knockout ends after a turn.
pub fn pass(creature: &mut Creature, span: Span, rules: &Rules, cup: &mut Cup) -> Option<Change> {
    creature.out_for = if creature.knocked_out { creature.out_for + span } else { Span::NONE };
    (creature.out_for >= Span::TURN).then(|| {
        (creature.knocked_out, creature.out_for) = (false, Span::NONE);
        Change::of(creature, |creature| {
            if creature.status == Status::Unconscious {
                read_status(creature, rules, cup);
            }
        })
    })
}
