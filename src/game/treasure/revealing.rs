//! Telling the table what a strange item is, wherever it is kept.

use super::bags;
use crate::game::prelude::*;
use crate::game::treasure::stashes;
use crate::rules::effects::Effect;
use crate::rules::treasure::gear::stack;
use crate::rules::treasure::item::Item;
use crate::secret::Secret;
use crate::text::fold;
use std::collections::BTreeSet;

#[derive(Debug, thiserror::Error)]
#[error("No one unrevealed item here is called {}. `/treasure show` lists them.", quote(.0))]
struct NotStrange(String);

impl Mistake for NotStrange {}

/// As it looked, and as it is.
pub struct Identified(pub Item, pub Item);

#[derive(Clone, Copy)]
enum Holder {
    Haul,
    Character(CreatureId),
    Stash(i64),
}

fn strange_here<'a>(play: &'a Play) -> impl Iterator<Item = (Holder, &'a Item)> {
    let hauled = play.scene().haul.magic.iter().map(|it| (Holder::Haul, it));
    let carried = play.present(|it| !it.is_foe()).into_iter().flat_map(|id| {
        play.creature(id)
            .sheet()
            .into_iter()
            .flat_map(|it| &it.gear.items)
            .map(move |it| (Holder::Character(id), it))
    });
    let stashes = play.campaign.stashes.iter().filter(|(_, it)| stashes::is_known(play, it));
    let stashed = stashes.flat_map(|(key, stash)| stash.items.iter().map(|it| (Holder::Stash(*key), it)));
    hauled.chain(carried).chain(stashed).filter(|(_, it)| it.is_strange())
}

/// Each magic item here that has yet to be revealed.
pub fn unrevealed(play: &Play) -> Vec<String> {
    strange_here(play).map(|(_, it)| it.label()).collect()
}

pub fn is_truly(item: &Item, key: &str) -> bool {
    let (name, bonus) = item.true_name();
    item.is_strange() && fold(&format!("{}{bonus:+}", name.key())).contains(key)
}

pub fn reveal(play: &mut Play, typed: &str) -> Refusable<Identified> {
    play.require_gm()?;
    let key = fold(typed);
    let fitting: BTreeSet<_> = strange_here(play)
        .filter(|(_, it)| it.name.key().contains(&key) || is_truly(it, &key))
        .map(|(_, it)| &it.name)
        .collect();
    let name =
        fitting.iter().find(|name| name.key() == key).or(fitting.first().filter(|_| fitting.len() == 1));
    let all =
        strange_here(play).filter(|(_, it)| Some(&&it.name) == name).map(|(holder, it)| (holder, it.clone()));
    let mut identified = None;
    for (holder, item) in all.collect::<Vec<_>>() {
        let known = item.revealed()?;
        let swap = |items: &mut Vec<Item>| {
            items.retain(|it| *it != item);
            stack(items, known.clone())
        };
        match holder {
            Holder::Haul => swap(&mut play.scene_mut().haul.magic)?,
            Holder::Character(id) => {
                let owner = play.campaign.creatures.edit(id);
                owner.replace_item(&item, known.clone())?;
                // What it has done to its bearer is out too, unless they have no room for another effect in sight.
                for effect in owner.effects.end(|it| it.secret && it.item == Some(known.key())) {
                    let shown = owner.effects.add(Effect { secret: false, ..effect.clone() });
                    shown.or_else(|_| owner.effects.add(effect))?;
                }
            }
            Holder::Stash(key) => swap(&mut play.campaign.stashes.edit(key).items)?,
        }
        bags::keep_load(play, &item, &known)?;
        identified = Some(Identified(item, known));
    }
    Ok(identified.ok_or_else(|| NotStrange(typed.to_owned()))?)
}

/// For an item that has just been used, and that may have been the last of its kind.
pub fn reveal_used(
    play: &mut Play,
    name: &Name,
    used_up: Option<Secret<Box<Item>>>,
) -> Refusable<Identified> {
    play.require_gm()?;
    #[expect(clippy::disallowed_methods, reason = "the GM has chosen to tell")]
    match used_up
        .filter(|_| strange_here(play).all(|(_, it)| it.name != *name))
        .map(|it| *it.disclose().clone())
    {
        Some(item) => Ok(Identified(item.clone(), item.revealed()?)),
        None => reveal(play, name.as_typed()),
    }
}
