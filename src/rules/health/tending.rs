//! C5: the countdown, and tending.

use super::wounds::{Change, kill, set_status};
use crate::rules::creature::{Creature, Status};
use crate::rules::cup::Cup;
use crate::rules::span::Span;
use crate::secret::Secret;

/// Returns the change if they died or were stabilised, and whether their tenders' work is done.
pub fn pass(creature: &mut Creature, span: Span, tended: bool, cup: &mut Cup) -> (Option<Change>, bool) {
    creature.tended_for = if tended { creature.tended_for + span } else { Span::NONE };
    if creature.tended_for >= Span::TURN {
        creature.tended_for = Span::NONE;
        let is_dying = creature.status == Status::Dying;
        return (is_dying.then(|| Change::of(creature, |it| set_status(it, Status::Stable, cup))), true);
    }
    let Some(count) = creature.countdown.as_ref().filter(|_| !tended && !creature.effects.are_suspended())
    else {
        return (None, false);
    };
    #[expect(clippy::disallowed_methods, reason = "the count goes straight back into a secret")]
    let left = count.disclose() + i64::from(creature.round.fell) - span.0;
    creature.countdown = Some(Secret::new(left));
    ((left <= 0).then(|| kill(creature, cup)), false)
}
