//! Which item, and which of its uses, is meant.

use crate::game::prelude::*;
use crate::rules::book::items::Form;
use crate::rules::combat::approach::Approach;
use crate::rules::power::held::{Held, find_power};
use crate::rules::power::step::{Aim, Means, Step};
use crate::rules::treasure::item::Item;
use crate::rules::treasure::magic::Magic;
use crate::text::{fold, list};

#[derive(Debug, thiserror::Error)]
enum Refused {
    #[error("{} has more than one use. Name one after a colon, like `{}: {}`. It has: {}.", .0, .0.as_typed(), .1[0].as_typed(), list(.1))]
    Which(Name, Vec<Name>),
    #[error("{} has no use called {}. It has: {}.", .0, quote(.1), list(.2))]
    NoSuchUse(Name, String, Vec<Name>),
}

impl Mistake for Refused {}

/// The item that the words name, and any of its uses: `wand of cold`, `staff: fire ball`, or just `fire ball`.
pub fn named(play: &Play, id: CreatureId, typed: &str) -> Refusable<(Item, Option<String>)> {
    let (gear, rules) = (&play.creature(id).character()?.gear, &play.rules);
    let split = typed.rsplit_once(':').filter(|_| gear.labelled(typed).is_none());
    let (words, power) =
        split.map_or((typed, None), |(item, power)| (item.trim(), Some(power.trim().to_owned())));
    let missing = match gear.find(words, rules) {
        Ok(item) => return Ok((item.clone(), power)),
        Err(missing) => missing,
    };
    let known = || gear.items.iter().filter_map(|it| Some((it, it.known_magic()?)));
    // A `healing potion` is a `potion of healing`.
    let like = Item::new(words, 1, 0, rules).ok().and_then(|it| it.magic);
    if let Some((item, _)) =
        known().find(|(_, own)| like.as_ref().is_some_and(|like| does_the_same(like, own)))
    {
        return Ok((item.clone(), power));
    }
    let by_its_use = known().find(|(_, magic)| magic.chosen_powers().any(|it| it.name.key() == fold(typed)));
    by_its_use.map(|(item, _)| (item.clone(), Some(typed.to_owned()))).ok_or(missing)
}

fn does_the_same(one: &Magic, other: &Magic) -> bool {
    (one.form, &one.traits) == (other.form, &other.traits)
        && one.powers.iter().map(|it| &it.text).eq(other.powers.iter().map(|it| &it.text))
}

pub fn chosen(item: &Item, magic: &Magic, typed: Option<&str>) -> Refusable<Option<Held>> {
    let all: Vec<_> = magic.chosen_powers().collect();
    let ready: Vec<_> = all.iter().copied().filter(|it| magic.is_ready(it)).collect();
    let names = || all.iter().map(|it| it.name.clone()).collect::<Vec<_>>();
    let first = ready.first().or(all.first()).map(|it| (*it).clone());
    match typed.filter(|_| !item.is_strange() && !all.is_empty()) {
        Some(typed) => find_power(all.iter().copied(), typed)
            .map(|it| Some(it.clone()))
            .ok_or_else(|| Refused::NoSuchUse(item.name.clone(), typed.to_owned(), names()).into()),
        // A flask is for throwing, and a ring's upkeep is no use of it.
        None if item.is_strange()
            || magic.form == Form::Flask
            || ready.iter().filter(|it| !it.is_a_note()).count() < 2 =>
        {
            Ok(first)
        }
        None => {
            Err(Refused::Which(item.name.clone(), ready.iter().map(|it| it.name.clone()).collect()).into())
        }
    }
}

/// Whether `/attack` names a flask or the like, which is used and not swung.
pub fn is_named_as_a_weapon(play: &mut Play, who: Pick, approach: &Approach) -> bool {
    let (id, rules) = (play.look_up(who).ok(), &play.rules);
    let item = id
        .zip(approach.weapon.as_ref())
        .and_then(|(id, typed)| play.creature(id).sheet()?.gear.find(typed, rules).ok());
    let attacks = |magic: &Magic| {
        magic.chosen_powers().next().is_some_and(|it| matches!(it.means, Means::Attack { .. }))
    };
    item.filter(|it| it.dice(rules).is_none()).and_then(Item::known_magic).is_some_and(attacks)
}

/// What `/use` could be given for each thing that they carry, and whether it is aimed. Every unrevealed thing is
/// listed alike.
pub fn usable(play: &Play, id: CreatureId) -> Vec<(String, bool)> {
    let (Some(sheet), mut all) = (play.creature(id).sheet(), Vec::new()) else { return vec![] };
    for item in &sheet.gear.items {
        let Some(magic) = item.known_magic() else {
            all.extend(
                (item.is_strange() && item.apparent_form(&play.rules) != Form::Arms)
                    .then(|| (item.label(), true)),
            );
            continue;
        };
        // Whether the last charge has gone is no business of a menu's.
        let powers: Vec<_> =
            magic.chosen_powers().filter(|it| it.is_ready() && magic.spells.is_none()).collect();
        let is_aimed = |it: &Held| match &it.means {
            Means::Steps => {
                it.needs_a_target() || it.reach.aim == Aim::OwnOrOther && Step::are_felt(&it.steps)
            }
            _ => true,
        };
        match powers[..] {
            [] if magic.spells.is_some() || magic.form.is_put_on() && !sheet.gear.is_worn(item) => {
                all.push((item.label(), false))
            }
            [only] => all.push((item.label(), is_aimed(only))),
            _ => all.extend(
                powers.iter().map(|it| (format!("{}: {}", item.label(), it.name.as_typed()), is_aimed(it))),
            ),
        }
    }
    all
}
