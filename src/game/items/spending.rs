//! What using an item takes out of it, and the powers of items that go off by themselves.

use crate::game::powers::fate::Fate;
use crate::game::powers::resolve::release;
use crate::game::powers::source::Source;
use crate::game::prelude::*;
use crate::rules::book::conditions::Traits;
use crate::rules::book::items::Form;
use crate::rules::power::defence::Harm;
use crate::rules::power::held::Held;
use crate::rules::power::step::Power;
use crate::rules::treasure::item::Item;
use crate::rules::treasure::magic::Magic;

/// The line of their sheet as it now stands.
pub fn carried(play: &Play, id: CreatureId, item: &Item) -> Option<Item> {
    play.creature(id).sheet()?.gear.keyed(&item.key()).cloned()
}

/// Keeps the new state with one piece. The rest of its stack become a line of their own.
pub fn remember(play: &mut Play, id: CreatureId, item: &Item, magic: Magic) -> Refusable<()> {
    let Some(line) = carried(play, id, item) else { return Ok(()) };
    let bearer = play.campaign.creatures.edit(id);
    bearer.replace_item(&line, Item { count: 1, ..line.clone() }.holding(magic)?)?;
    if line.count > 1 {
        bearer.character_mut()?.gear.add(Item { count: line.count - 1, ..line })?;
    }
    Ok(())
}

/// Returns the charges that are left, and how many of a stack if a piece was used up.
pub fn spend(
    play: &mut Play,
    id: CreatureId,
    item: &Item,
    magic: Magic,
    power: &Held,
) -> Refusable<(Option<i64>, Option<i64>)> {
    let until_dawn = play.scene().until_dawn();
    // Another of its powers may have gone off meanwhile.
    let mut magic = carried(play, id, item)
        .and_then(|it| it.magic)
        .filter(|it| it.charges_left().is_some())
        .map_or(magic, |it| *it);
    magic.powers.iter_mut().filter(|it| it.name.matches(power.counter())).for_each(|it| it.spend(until_dawn));
    if let Some(left) = magic.charges_left().filter(|_| !power.is_free) {
        magic.set_charges((left - 1).max(0))?;
    }
    let is_used_up = match magic.form {
        Form::Potion | Form::Flask => !power.is_free && magic.charges_left().is_none_or(|left| left == 0),
        Form::Scroll => !magic.chosen_powers().any(|it| magic.is_ready(it)),
        _ => false,
    };
    let charges = magic.charges_left().filter(|_| !is_used_up);
    if let Some(line) = carried(play, id, item).filter(|_| is_used_up) {
        play.campaign.creatures.edit(id).character_mut()?.gear.remove(&line, 1)?;
        return Ok((charges, Some(line.count - 1)));
    }
    if magic.wears_out() {
        magic.is_unique = true;
        remember(play, id, item, magic)?;
    }
    Ok((charges, None))
}

/// Sets off each of these items' powers that is `due`, as one that follows a hit.
pub fn trigger(
    play: &mut Play,
    cause: &Source,
    items: Vec<Item>,
    due: impl Fn(&Power) -> bool,
    targets: &[CreatureId],
) -> Refusable<Vec<Fate>> {
    let (Some(id), rules, mut fates) = (cause.by, play.rules.clone(), Vec::new()) else { return Ok(vec![]) };
    for item in items {
        let powers = item.magic.as_ref().map(|it| it.powers.clone()).unwrap_or_default();
        for power in powers.iter().filter(|it| due(it) && (!targets.is_empty() || !it.needs_a_target())) {
            let Some(mut magic) = carried(play, id, &item).unwrap_or(item.clone()).magic.map(|it| *it) else {
                continue;
            };
            magic.roll_contents(&rules, &mut play.cup.secret())?;
            if magic.is_ready(power) {
                let (attack, is_a_reaction) = (cause.attack, cause.is_a_reaction);
                let source = Source {
                    attack,
                    is_a_reaction,
                    cause: cause.cause.clone(),
                    is_aimed: false,
                    ..source_of(play, id, &item, magic.form)
                };
                fates.extend(release(play, &source, power, id, targets)?);
                spend(play, id, &item, magic, power)?;
            }
        }
    }
    Ok(fates)
}

/// Spends a charge of the first item in use that has one, and whose traits answer. Returns its name.
pub fn answer(play: &mut Play, id: CreatureId, answers: impl Fn(&Traits) -> bool) -> Refusable<Option<Name>> {
    let found = play.creature(id).working_items().find(|(_, it)| answers(&it.traits));
    let Some((item, mut magic)) = found.map(|(item, it)| (item.clone(), it.clone())) else {
        return Ok(None);
    };
    magic.roll_contents(&play.rules, &mut play.cup.secret())?;
    if let Some(left) = magic.charges_left() {
        magic.set_charges((left - 1).max(0))?;
        remember(play, id, &item, magic)?;
    }
    Ok(Some(item.name))
}

/// Takes out each target whose item cancels this spell, and puts its caster in place of one whose item turns it back.
pub fn ward_off(play: &mut Play, spell: &Source, targets: &mut Vec<CreatureId>) -> Refusable<Vec<Fate>> {
    let is_named = |it: &Name| spell.harm.is(it) || spell.name.as_ref().is_some_and(|own| own.matches(it));
    let mut fates = Vec::new();
    for id in targets.clone().into_iter().filter(|id| Some(*id) != spell.by) {
        let why = if let Some(item) = answer(play, id, |it| it.cancels.iter().any(is_named))? {
            format!("{item} cancels it")
        } else if let Some(item) = answer(play, id, |it| it.turns_back.iter().any(is_named))? {
            targets.extend(spell.by.filter(|caster| !targets.contains(caster)));
            format!("{item} turns it back")
        } else {
            continue;
        };
        targets.retain(|it| *it != id);
        fates.push(Fate::unaffected(play.creature(id).who(), why));
    }
    Ok(fates)
}

pub fn source_of(play: &Play, id: CreatureId, item: &Item, form: Form) -> Source {
    let is_magic = form != Form::Flask;
    Source {
        harm: Harm::default().and_if(is_magic, "magic").and_if(is_magic && form != Form::Potion, "spell"),
        // What it does to anyone else is there to be seen.
        hides_effects: item.is_strange() && (form == Form::Potion || form.is_put_on()),
        is_aimed: true,
        is_a_potion: form == Form::Potion,
        item: matches!(form, Form::Ring | Form::Worn | Form::Arms).then(|| item.key()),
        ..Source::of(play, id, Some(item.name.clone()))
    }
}
