//! What is dropped lies where it fell, to be picked up with what the dead carried, until the party moves on.

use super::gear::{self, Deed, Details, Geared, Parting, choose, is_valuable, part_with, receive};
use super::stashes::remove_from;
use crate::campaign::offer::Offer;
use crate::campaign::stash::{Kept, Stash};
use crate::game::items::curses;
use crate::game::prelude::*;
use crate::game::standing::CharacterSheet;
use crate::ids::SceneId;
use crate::rules::combat::pursuit::{Lure, is_running};
use crate::rules::treasure::coins::Coins;
use crate::rules::treasure::gear::Gear;
use crate::rules::treasure::goods::Goods;
use crate::rules::treasure::item::Item;

const GROUND: &str = "the ground";
/// In a scene, beside those in rooms. An older pile is gone for good.
const PILES_KEPT: usize = 10;

#[derive(Debug, thiserror::Error)]
enum Refused {
    #[error("Nothing has been dropped here, and no dead character carries anything.")]
    Nothing,
    #[error("{} is not lying here: there is none, or too few, or it could be several things. `/treasure show` lists them.", quote(.0))]
    NotHere(String),
}

impl Mistake for Refused {}

/// Somewhere to pick things up from.
pub struct Lying {
    /// The dead character who carried it, or else `None` for the ground.
    pub body: Option<(CreatureId, Name)>,
    pub coins: Coins,
    pub items: Vec<Item>,
}

pub fn lying(campaign: &Campaign, scene: SceneId) -> Vec<Lying> {
    let dropped = campaign.stashes.dropped_in(scene).map(|key| &campaign.stashes[key]);
    let dropped = dropped.map(|it| Lying { body: None, coins: it.coins, items: it.items.clone() });
    let dead =
        campaign.creatures.iter().filter(|(_, it)| it.scene == scene && !it.is_alive() && !it.is_retired());
    let bodies = dead.filter_map(|(id, it)| {
        let sheet = it.sheet()?;
        Some(Lying {
            body: Some((*id, it.name.clone())),
            coins: sheet.coins,
            items: sheet.gear.items.clone(),
        })
    });
    dropped.into_iter().chain(bodies).filter(|it| it.coins.count() > 0 || !it.items.is_empty()).collect()
}

/// What a runner drops is in the way of any pursuers. Oil is lit first, and so burns up.
pub fn discard(play: &mut Play, who: Pick, list: &str, count: Option<i64>) -> Refusable<Geared> {
    let id = play.actor(Act::Bequeath, who)?;
    let (goods, _) = gear::take(play, id, list, count, Parting::Dropped)?;
    let is_a_runner =
        is_running(play.creature(id)) && play.scene().flight.as_ref().is_some_and(|it| !it.is_settled);
    let mut lures: Vec<_> = goods.items.iter().filter_map(|it| lure(play, it)).collect();
    lures.extend((goods.coins.count() > 0).then_some(Lure::Treasure));
    lures.retain(|_| is_a_runner);
    lures.sort();
    lures.dedup();
    play.scene_mut().flight.iter_mut().for_each(|flight| flight.lures.extend(&lures));
    let mut unburnt = goods.items.clone();
    unburnt.retain(|it| !is_a_runner || lure(play, it) != Some(Lure::BurningOil));
    if goods.coins.count() > 0 || !unburnt.is_empty() {
        lay_down(play, goods.coins, &unburnt)?;
    }
    if !is_a_runner {
        play.offer(Offer::PickUp);
    }
    Ok(Geared { deed: Deed::Dropped(goods, lures), after: CharacterSheet::of(play, id)? })
}

/// All that a character carries falls, but for what a curse binds to them and the beasts that they lead.
pub fn let_fall(play: &mut Play, id: CreatureId) -> Refusable<()> {
    let (owner, rules) = (play.creature(id), &play.rules);
    let stays = |it: &Item| curses::binding(owner).any(|key| *key == it.key()) || it.carrier(rules).is_some();
    let sheet = owner.character()?;
    let items = sheet.gear.items.iter().filter(|it| !stays(it)).cloned().collect();
    let goods = Goods { coins: sheet.coins, items, ..Goods::default() };
    if goods.coins.count() > 0 || !goods.items.is_empty() {
        // Losing one's gear is no mere bookkeeping.
        let is_aside = play.notes.entry.is_aside;
        part_with(play, id, &goods, Parting::Dropped)?;
        play.notes.entry.is_aside = is_aside;
        lay_down(play, goods.coins, &goods.items)?;
    }
    Ok(())
}

fn lay_down(play: &mut Play, coins: Coins, items: &[Item]) -> Refusable<()> {
    let key = match play.campaign.stashes.dropped_in(play.scene) {
        Some(key) => key,
        None => play.campaign.stashes.keep(Stash::new(Name::new(GROUND)?, play.scene, Kept::Dropped)),
    };
    play.campaign.stashes.edit(key).add(coins, items)
}

pub fn lure(play: &Play, item: &Item) -> Option<Lure> {
    let book = &play.rules.book;
    let mut fuels = book.gear_names().filter_map(|name| book.standard(&Name::new(name).ok()?)?.fuel.as_ref());
    if item.is(&play.rules, |it| it.food) {
        Some(Lure::Food)
    } else if item.truly.is_none() && fuels.any(|fuel| item.kind.as_ref().unwrap_or(&item.name).matches(fuel))
    {
        Some(Lure::BurningOil)
    } else {
        (is_valuable(item) || item.truly.is_some() || item.bonus > 0).then_some(Lure::Treasure)
    }
}

/// With no list, everything that lies here.
pub fn pick_up(play: &mut Play, who: Pick, list: Option<&str>) -> Refusable<Geared> {
    let id = play.actor(Act::Handle, who)?;
    play.creature(id).character()?;
    play.creature(id).require_alive()?;
    let sources = lying(play.campaign, play.scene);
    ensure!(!sources.is_empty(), Refused::Nothing);
    let taken: Vec<_> = match list {
        None => {
            let whole = |it: Lying| (it.body, Goods { coins: it.coins, items: it.items, ..Goods::default() });
            sources.into_iter().map(whole).collect()
        }
        Some(list) => {
            let mut found = sources
                .into_iter()
                .filter_map(|it| Some((it.body, choose(play, it.items, it.coins, list, None).ok()?.0)));
            vec![found.next().ok_or_else(|| Refused::NotHere(list.to_owned()))?]
        }
    };
    let mut all = Goods::default();
    for (body, goods) in taken {
        match (body, play.campaign.stashes.dropped_in(play.scene)) {
            (Some((dead, _)), _) => part_with(play, dead, &goods, Parting::Given)?,
            (None, key) => remove_from(play, key.ok_or(Refused::Nothing)?, &goods)?,
        }
        all.coins.add(goods.coins)?;
        all.items.extend(goods.items);
    }
    play.notes.entry.is_aside = true;
    let received = play.apply(id, |it, rules, _| receive(it.character_mut()?, all, false, rules))?;
    Ok(Geared { deed: Deed::PickedUp(received), after: CharacterSheet::of(play, id)? })
}

/// Adding an unrevealed item that lies here means that very one. A copy would have only its name.
pub fn add_or_pick_up(play: &mut Play, who: Pick, list: &str, details: Details) -> Refusable<Geared> {
    let is_named = |it: Lying| Gear::holding(it.items).labelled(list).is_some_and(|it| it.truly.is_some());
    if lying(play.campaign, play.scene).into_iter().any(is_named) {
        pick_up(play, who, Some(list))
    } else {
        gear::add(play, who, list, details)
    }
}

/// Keeps a pile where only a GM can get it back, and gives it as it is now named.
pub fn leave_behind(play: &mut Play, coins: Coins, items: Vec<Item>) -> Refusable<Stash> {
    let (scene, name) = (play.scene, format!("left on day {}", play.scene().day + 1));
    let name = play.campaign.stashes.unused_name(scene, &name)?;
    let mut pile = Stash { room: play.campaign.room_of(scene), ..Stash::new(name, scene, Kept::LeftBehind) };
    pile.add(coins, &items)?;
    play.campaign.stashes.keep(pile.clone());
    let piles = play
        .campaign
        .stashes
        .keys_where(|it| it.scene == scene && it.kept == Kept::LeftBehind && it.room.is_none());
    piles.into_iter().rev().skip(PILES_KEPT).for_each(|old| drop(play.campaign.stashes.remove(old)));
    Ok(pile)
}

pub fn leave_what_was_dropped(play: &mut Play) -> Refusable<Option<Stash>> {
    let dropped =
        play.campaign.stashes.dropped_in(play.scene).and_then(|key| play.campaign.stashes.remove(key));
    dropped.map(|it| leave_behind(play, it.coins, it.items)).transpose()
}

/// What the party left in the room that it has just come back to is on the ground again.
pub fn find_again(play: &mut Play) -> Refusable<()> {
    let (scene, room) = (play.scene, play.campaign.room_of(play.scene));
    for key in play.campaign.stashes.keys_where(|it| {
        it.scene == scene && it.kept != Kept::Underground && it.room.is_some() && it.room == room
    }) {
        let Some(pile) = play.campaign.stashes.remove(key) else { continue };
        lay_down(play, pile.coins, &pile.items)?;
        play.offer(Offer::PickUp);
    }
    Ok(())
}
