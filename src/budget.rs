//! How much work one action may do. Past that it is refused, and nothing changes.
//!
//! Running out unwinds to [`within_budget`], so that no rule has to pass the refusal up, and none can forget to.
//! What the action had changed is rolled back, as after any refusal.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use crate::limits::{ACTION_DICE, ACTION_STEPS, ACTION_TEXT};
use crate::refusal::{Mistake, Refusable};
use crate::text::grouped;

#[derive(Debug, thiserror::Error)]
#[error(
    "That is too much for one command, so nothing was changed: it takes more than {} {unit}. Do it in parts, with less time or fewer targets, or unhook a table that rolls many others.",
    grouped(*most)
)]
pub struct OverBudget {
    most: i64,
    unit: &'static str,
}

impl Mistake for OverBudget {}

#[derive(Default)]
pub struct Budget {
    steps: i64,
    dice: i64,
}

fn spend(spent: &mut i64, more: i64, most: i64, unit: &'static str) {
    *spent += more;
    if *spent > most {
        // Unlike a panic, this is not logged.
        resume_unwind(Box::new(OverBudget { most, unit }));
    }
}

impl Budget {
    pub fn spend_steps(&mut self, steps: i64) {
        spend(&mut self.steps, steps, ACTION_STEPS, "steps");
    }

    pub fn spend_a_die(&mut self) {
        spend(&mut self.dice, 1, ACTION_DICE, "dice");
    }
}

pub fn check_text(bytes: usize) -> Result<(), OverBudget> {
    if bytes as i64 > ACTION_TEXT {
        Err(OverBudget { most: ACTION_TEXT, unit: "characters to tell" })
    } else {
        Ok(())
    }
}

pub fn within_budget<T>(action: impl FnOnce() -> Refusable<T>) -> Refusable<T> {
    catch_unwind(AssertUnwindSafe(action)).unwrap_or_else(|cause| match cause.downcast::<OverBudget>() {
        Ok(over) => Err((*over).into()),
        Err(panic) => resume_unwind(panic),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_action_may_spend_all_of_its_steps_but_no_more() {
        let spend = |steps| {
            let mut budget = Budget::default();
            within_budget(|| {
                (0..steps).for_each(|_| budget.spend_steps(1));
                Ok(())
            })
        };
        assert!(spend(ACTION_STEPS).is_ok());
        assert!(spend(i64::MAX).unwrap_err().to_string().contains("100,000 steps"));
    }
}
