//! A light is a thing on a sheet, `lit torch`, which knows when it goes out. Whoever carries it bears its light as
//! an effect, so the light goes wherever the thing does.

use crate::game::prelude::*;
use crate::rules::book::conditions::Traits;
use crate::rules::book::rules::Rules;
use crate::rules::effects::Effect;
use crate::rules::span::Span;
use crate::rules::treasure::item::Item;

const LIT: &str = "lit ";

fn unlit_name(lit: &Item) -> Refusable<Name> {
    Ok(Name::new(lit.name.as_typed().strip_prefix(LIT).unwrap_or(lit.name.as_typed()))?)
}

fn glow(lit: &Item, left: Span) -> Refusable<Effect> {
    let does = Traits { light: true, ..Traits::default() };
    Ok(Effect { item: Some(lit.key()), ..Effect::new(unlit_name(lit)?, does).lasting(left) })
}

fn glow_of<'a>(bearer: &'a Creature, lit: &Item) -> Option<&'a Effect> {
    bearer.effects.0.iter().find(|it| it.item == Some(lit.key()))
}

/// A torch is gone, and a lantern is a lantern again.
fn put_out(bearer: &mut Creature, lit: &Item, rules: &Rules) -> Refusable<()> {
    bearer.effects.end(|it| it.item == Some(lit.key()));
    if lit.is(rules, |it| it.fuel.is_some()) {
        return bearer.replace_item(lit, Item { name: unlit_name(lit)?, burns_until: None, ..lit.clone() });
    }
    bearer.character_mut()?.gear.remove(lit, lit.count).map(drop)
}

/// Lights one of these, in place of any that is burning. A lantern's fuel has been taken already.
pub fn kindle(
    bearer: &mut Creature,
    light: &Item,
    now: Span,
    burns: Span,
    rules: &Rules,
) -> Refusable<Effect> {
    let unlit = if light.burns_until.is_some() { unlit_name(light)? } else { light.name.clone() };
    let name =
        Name::new(&crate::markdown::clip(&format!("{LIT}{}", unlit.as_typed()), limits::NAME.most as usize))?;
    let line = |bearer: &Creature, name: &Name| {
        bearer.sheet()?.gear.items.iter().find(|it| it.name.matches(name) && it.bonus == light.bonus).cloned()
    };
    line(bearer, &name).into_iter().try_for_each(|old| put_out(bearer, &old, rules))?;
    bearer.effects.end(|it| it.does.light && it.name == unlit && it.item.is_none());
    let line = line(bearer, &unlit).unwrap_or(light.clone());
    let mut lit = Item {
        name,
        count: 1,
        burns_until: Some(now + burns),
        kind: line.kind.clone().or(Some(unlit)),
        ..line.clone()
    };
    lit.read_name(rules);
    if line.count == 1 {
        bearer.replace_item(&line, lit.clone())?;
    } else {
        bearer.character_mut()?.gear.remove(&line, 1)?;
        bearer.character_mut()?.gear.add(lit.clone())?;
    }
    bearer.effects.add(glow(&lit, burns)?)?;
    glow(&lit, burns)
}

/// Once an action is done: a flame that has come to someone lights them, and one whose light has ended goes out.
pub fn settle(play: &mut Play) -> Refusable<()> {
    let mut flames = Vec::new();
    for (id, before, after) in play.campaign.creatures.changed() {
        let items = after.and_then(Creature::sheet).into_iter().flat_map(|it| &it.gear.items);
        flames.extend(items.filter_map(|it| {
            Some((
                id,
                it.clone(),
                it.burns_until?,
                before.is_some_and(|before| glow_of(before, it).is_some()),
            ))
        }));
    }
    for (id, lit, until, had_its_light) in flames {
        let (bearer, rules) = (play.creature(id), play.rules.clone());
        let now = play.campaign.scenes[bearer.scene].now();
        let (left, is_alive) = (glow_of(bearer, &lit).map(|it| it.rounds_left), bearer.is_alive());
        let bearer = play.campaign.creatures.edit(id);
        match left {
            // A GM may have changed how long it has.
            Some(left) => bearer.replace_item(
                &lit,
                Item { burns_until: Some(now + left.unwrap_or(Span::DAY)), ..lit.clone() },
            )?,
            None if until <= now || had_its_light && is_alive => put_out(bearer, &lit, &rules)?,
            None => bearer.effects.add(glow(&lit, until - now)?)?,
        }
    }
    Ok(())
}
