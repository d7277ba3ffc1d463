//! Foes with spells and classes.

use crate::game::prelude::*;
use crate::rules::book::hit_dice::HitDice;
use crate::rules::book::kinds::SaveKind;
use crate::rules::combat::foe::Foe;

/// Gives a foe random spells from a list, so many of each level.
pub fn learn(play: &mut Play, id: CreatureId, list: &Name, slots: &[i64]) -> Refusable<()> {
    let Some(mut powers) = play.creature(id).foe().map(Foe::written) else { return Ok(()) };
    for (count, level) in slots.iter().zip(1..) {
        let listed = play.rules.book.spells.on_list(Some(list));
        let spells: Vec<_> =
            listed.filter(|(_, it)| it.level.0 == level && it.reverse_of.is_none()).collect();
        for _ in (0..*count).filter(|_| !spells.is_empty()) {
            let (name, _) = &spells[play.cup.secret().die(spells.len() as i64) as usize - 1];
            powers.learn(name.as_typed(), 1)?;
        }
    }
    powers.held.truncate(limits::HELD_POWERS.most as usize);
    play.campaign.creatures.edit(id).foe_mut().into_iter().for_each(|foe| foe.powers = powers.held.clone());
    Ok(())
}

/// Gives a foe one of these classes, with its hit points, saves, attacks and spells.
pub fn take_a_class(play: &mut Play, id: CreatureId, classes: &[Name], level: i64) -> Refusable<()> {
    let rules = play.rules.clone();
    let known: Vec<_> = classes.iter().filter_map(|name| rules.book.class(name)).collect();
    let class = match known[..] {
        [] => return Ok(()),
        [only] => only,
        _ => known[play.cup.secret().die(known.len() as i64) as usize - 1],
    };
    let level = level.clamp(1, class.level_cap());
    let dice = level.min(class.last_die_level.0);
    let hp =
        play.cup.secret().dice(dice, class.hit_die.0).total() + (level - dice) * class.hp_per_later_level.0;
    let creature = play.campaign.creatures.edit(id);
    let Some(foe) = creature.foe_mut() else { return Ok(()) };
    foe.saves = Some(SaveKind::COLUMNS.map(|kind| class.saves.target(level, kind, false)));
    (foe.class, foe.hit_dice) = (Some(class.name.clone()), HitDice::Whole { dice: level, plus: 0 });
    let slots = class.slots_at(level);
    foe.stars = foe.stars.max((!slots.is_empty()).into());
    (creature.hp, creature.max_hp) = (hp, hp);
    class.spell_list.iter().try_for_each(|list| learn(play, id, list, &slots))
}
