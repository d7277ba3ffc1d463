//! Tables that roll themselves when something happens.

use crate::campaign::tables::Hook;
use crate::game::exploration::rolling::{self, Befell};
use crate::game::prelude::*;
use crate::rules::party::sheet::Sheet;
use std::collections::{BTreeMap, BTreeSet};

/// Of a long rest or journey, only this many mornings are rolled for.
const MOST_MORNINGS: i64 = 30;

/// What the command has done to characters so far.
fn happened(play: &Play) -> Vec<(Hook, Vec<CreatureId>)> {
    let mut earlier: BTreeMap<_, _> =
        play.campaign.creatures.changed().filter_map(|(id, before, _)| Some((id, before?))).collect();
    earlier.extend(play.notes.due.rewound.iter().map(|(id, it)| (*id, it)));
    let changed = earlier.into_iter().filter_map(|(id, before)| {
        Some((id, before, play.campaign.creatures.get(&id).filter(|it| !it.is_foe())?))
    });
    let each = changed.flat_map(|(id, before, after)| {
        let sanity = |it: &Creature| it.sheet().map(Sheet::seen_sanity);
        let hooks = [
            (Hook::LostSanity, sanity(after) < sanity(before)),
            (Hook::Dropping, before.hp > 0 && after.hp <= 0 && after.is_alive()),
            (Hook::Death, before.is_alive() && !after.is_alive()),
        ];
        hooks.into_iter().filter(|(_, has_happened)| *has_happened).map(move |(hook, _)| (hook, vec![id]))
    });
    each.collect()
}

/// An entry's damage can set off another table, but nothing sets off the same one twice for one character.
pub fn fire(play: &mut Play) -> Refusable<Vec<Befell>> {
    if play.notes.due.is_by_hand || play.campaign.tables.values().all(|it| it.hooks.is_empty()) {
        return Ok(vec![]);
    }
    let (mut due, mut mornings) = (std::mem::take(&mut play.notes.due.hooks), 0..MOST_MORNINGS);
    due.retain(|(hook, _)| *hook != Hook::Morning || mornings.next().is_some());
    let (mut fired, mut befell) = (BTreeSet::new(), Vec::new());
    loop {
        due.extend(happened(play).into_iter().filter(|it| fired.insert(it.clone())));
        if due.is_empty() {
            return Ok(befell);
        }
        for (hook, subjects) in std::mem::take(&mut due) {
            for key in play.campaign.tables.keys_where(|it| it.hooks.contains(&hook)) {
                befell.push(rolling::befall(play, key, &subjects, false, Some(hook))?);
            }
        }
    }
}
