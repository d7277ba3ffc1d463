//! A curse takes hold of whoever puts a thing on, or fights with it. The hold is an effect called `cursed`, so
//! whatever ends that lets them put it aside.

use super::spending;
use crate::game::powers::fate::Fate;
use crate::game::powers::source::Source;
use crate::game::prelude::*;
use crate::rules::book::conditions::Traits;
use crate::rules::combat::strike::Strike;
use crate::rules::effects::Effect;
use crate::rules::power::step::When;
use crate::rules::treasure::item::Item;
use crate::rules::treasure::magic::Magic;

const CURSED: &str = "cursed";

#[derive(Debug, thiserror::Error)]
#[error(
    "{0} cannot put aside {1}: it is cursed. *Remove Curse* frees them, and so does a GM's `/effect end cursed`."
)]
struct Bound(Name, Name);

impl Mistake for Bound {}

pub fn binding(creature: &Creature) -> impl Iterator<Item = &String> {
    creature.effects.0.iter().filter(|it| it.name.key() == CURSED).filter_map(|it| it.item.as_ref())
}

fn is_bound_to(creature: &Creature, item: &Item) -> bool {
    binding(creature).any(|key| *key == item.key())
}

fn take_hold(play: &mut Play, id: CreatureId, item: &Item) -> Refusable<Vec<Fate>> {
    let is_new = !is_bound_to(play.creature(id), item);
    let Some(magic) = item.magic.as_ref().filter(|it| it.is_cursed && is_new) else { return Ok(vec![]) };
    let told = |words: String| match item.is_strange() {
        true => vec![Fate::unseen(&item.name, words)],
        false => vec![Fate::Said(format!("The {}: {words}.", item.name.as_typed()))],
    };
    if let Some(guard) = spending::answer(play, id, |it| it.cancels.iter().any(|kind| kind.key() == "curse"))?
    {
        spending::remember(
            play,
            id,
            item,
            Magic { form: magic.form, is_unique: true, ..Default::default() },
        )?;
        return Ok(told(format!("{} cancels its curse", guard.as_typed())));
    }
    let hold = Effect {
        secret: item.is_strange(),
        item: Some(item.key()),
        ..Effect::new(Name::new(CURSED)?, Traits::default())
    };
    let bearer = play.campaign.creatures.edit(id);
    bearer.effects.add(hold)?;
    Ok(told(format!("its curse takes hold of {}", bearer.name.as_typed())))
}

/// What a ring or a helm does at once.
pub fn after_putting_on(play: &mut Play, id: CreatureId, item: &Item) -> Refusable<Vec<Fate>> {
    if !item.magic.as_ref().is_some_and(|it| it.form.is_put_on()) {
        return Ok(vec![]);
    }
    let mut fates = take_hold(play, id, item)?;
    let items = Vec::from_iter(spending::carried(play, id, item));
    fates.extend(spending::trigger(
        play,
        &Source::of(play, id, None),
        items,
        |it| it.when == When::OnArrival,
        &[],
    )?);
    Ok(fates)
}

/// For the weapon that a blow is struck with, and the armour that it falls on.
pub fn in_a_fight(
    play: &mut Play,
    attacker: CreatureId,
    strike: &Strike,
    target: Option<CreatureId>,
) -> Refusable<Vec<Fate>> {
    let (striker, mut fates) = (play.creature(attacker), Vec::new());
    let gear = striker.sheet().map(|it| &it.gear);
    let held = gear.and_then(|it| it.main()).filter(|it| is_bound_to(striker, it));
    let weapon = strike.main.item.as_ref();
    let is_a_flask = weapon.is_none() && strike.power.is_some();
    if let Some(cursed) = held.filter(|it| weapon != Some(&it.key()) && !is_a_flask) {
        return Err(Bound(striker.name.clone(), cursed.name.clone()).into());
    }
    if let Some(item) = weapon.and_then(|key| gear?.keyed(key)).filter(|it| it.is_cursed()).cloned() {
        fates = take_hold(play, attacker, &item)?;
        if is_bound_to(play.creature(attacker), &item)
            && !play.creature(attacker).character()?.gear.is_in_use(&item)
        {
            play.apply(attacker, |it, rules, _| it.character_mut()?.gear.wield(&item, None, rules))?;
        }
    }
    if let Some(id) = target {
        let worn = play.creature(id).sheet().into_iter().flat_map(|it| [it.gear.armour(), it.gear.shield()]);
        for item in worn.flatten().cloned().collect::<Vec<_>>() {
            fates.extend(take_hold(play, id, &item)?);
        }
    }
    Ok(fates)
}

/// Asked once an action is done, so that no way of parting with a thing can forget it. Other effects of an item
/// end when it is put away.
pub fn settle(play: &mut Play) -> Refusable<()> {
    let mut loosened = Vec::new();
    for (id, before, after) in play.campaign.creatures.changed() {
        let Some((before, after, sheet)) =
            before.zip(after).and_then(|(before, it)| Some((before, it, it.sheet()?)))
        else {
            continue;
        };
        let is_put_aside = |key: &String| !sheet.gear.keyed(key).is_some_and(|it| sheet.gear.is_in_use(it));
        let was_in_use = |key: &String| {
            let gear = &before.sheet()?.gear;
            gear.keyed(key).filter(|it| gear.is_in_use(it))
        };
        if let Some(item) =
            binding(after).filter(|key| is_put_aside(key) && after.is_alive()).find_map(was_in_use)
        {
            return Err(Bound(after.name.clone(), item.name.clone()).into());
        }
        let is_gone = |key: &String| sheet.gear.keyed(key).is_none();
        let keys = after.effects.0.iter().filter_map(|it| it.item.as_ref());
        loosened.extend(
            keys.filter(|key| {
                is_gone(key)
                    || is_put_aside(key) && was_in_use(key).is_some_and(|it| it.burns_until.is_none())
            })
            .map(|key| (id, key.clone())),
        );
    }
    for (id, key) in loosened {
        play.campaign.creatures.edit(id).effects.end(|it| it.item.as_ref() == Some(&key));
    }
    Ok(())
}
