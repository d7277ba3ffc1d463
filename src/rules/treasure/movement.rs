//! How fast someone moves, and what a beast or a vehicle is carrying.

use super::coins::Coins;
use super::encumbrance::Load;
use super::item::Item;
use crate::rules::book::kinds::Bulk;
use crate::rules::book::rules::Rules;
use crate::rules::creature::Creature;
use crate::rules::party::sheet::Sheet;
use crate::rules::span::Span;

/// Feet a turn.
pub const UNBURDENED: i64 = 120;
/// The most protection that armour gives and still counts as light.
const LIGHT_ARMOUR: i64 = 2;

/// Feet a turn, or a round when running. Without H10, armour alone sets it.
pub fn rate(sheet: &Sheet, rules: &Rules) -> i64 {
    if rules.settings.encumbrance.is_on() {
        return Load::of(sheet, rules).exploring();
    }
    match sheet.gear.armour().and_then(|it| it.standard(rules)?.armour) {
        None => UNBURDENED,
        Some(points) if points.0 <= LIGHT_ARMOUR => 90,
        Some(_) => 60,
    }
}

/// A character's rate, with whatever magic will last for this long.
pub fn rate_for(creature: &Creature, span: Span, rules: &Rules) -> i64 {
    under_effects(creature.sheet().map_or(UNBURDENED, |sheet| rate(sheet, rules)), creature, span)
}

/// Magic that gives a rate of its own replaces `feet`, unless they cannot move at all.
pub fn under_effects(feet: i64, creature: &Creature, span: Span) -> i64 {
    let mut lasting = creature.clone();
    lasting.effects.end(|it| it.rounds_left.is_some_and(|left| left < span));
    let given = lasting.traits().map(|does| does.moves.0).max().filter(|given| *given > 0 && feet > 0);
    let (is_hasted, is_slowed) =
        (lasting.has(|does| does.hasted), lasting.has(|does| does.slowed || does.half_pace));
    given.unwrap_or(feet) * if is_hasted { 2 } else { 1 } / if is_slowed { 2 } else { 1 }
}

/// In coins.
pub fn weight(coins: Coins, items: &[Item], rules: &Rules) -> i64 {
    let of = |item: &Item| {
        let listed = rules.book.weights.get(item.kind.as_ref().unwrap_or(&item.name)).map(|it| it.0);
        let is_magic_armour = item.bonus > 0 && item.is(rules, |it| it.armour.or(it.shield).is_some());
        match (listed, item.bulk(rules)) {
            (Some(each), _) => item.count * if is_magic_armour { each / 2 } else { each },
            (None, Bulk::Tiny) => item.count,
            (None, Bulk::Bundle) => 20,
            (None, Bulk::Item) => 20 * item.count,
            (None, Bulk::Oversized) => 150 * item.count,
        }
    };
    coins.count() + items.iter().map(of).sum::<i64>()
}
