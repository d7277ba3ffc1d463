//! The party's haul: finding it, sharing it out, and banking its experience.

use super::revealing::is_truly;
use crate::campaign::offer::Offer;
use crate::campaign::scene::Unbanked;
use crate::game::party::advancement::{self, Share};
use crate::game::pick::PARTY;
use crate::game::prelude::*;
use crate::game::standing::CharacterSheet;
use crate::game::treasure::gear::{Received, receive};
use crate::game::treasure::ground::{self, Lying};
use crate::game::treasure::{stashes, trade};
use crate::reading::amounts::{Good, at_a_glance, treasure_line};
use crate::rules::book::items::Form;
use crate::rules::book::rules::Rules;
use crate::rules::treasure::gear::find_among;
use crate::rules::treasure::goods::{self, Goods};
use crate::rules::treasure::haul::{Haul, Valuable};
use crate::rules::treasure::hoards::{self, Digger, Find};
use crate::rules::treasure::item::Item;
use crate::secret::Secret;
use crate::text::{Text, fold};

pub const PRIVATE_SERIES: &str = "P";

#[derive(Debug, thiserror::Error)]
enum Refused {
    #[error("No coins, priced things or magic items were found in {}. Write it like `200 sp, 3 gems (50 gp each), sword +1`.", quote(.0))]
    NoTreasure(String),
    #[error("The haul has no coins or valuables to share. `/treasure add` and `/treasure roll` fill it.")]
    NothingToShare,
    #[error("The haul is empty.")]
    Empty,
    #[error("There is no new treasure and no defeated foe to give experience for. `/xp` awards any other.")]
    NothingToBank,
    #[error("The haul has only {1} of {0}.")]
    TooFew(Name, i64),
}

impl Mistake for Refused {}

pub struct Found {
    pub haul: Haul,
    /// The working, and how a line was read, in markup.
    pub notes: Secret<Vec<String>>,
    pub left_over: Secret<Vec<String>>,
}

pub struct Hauled {
    pub haul: Haul,
    pub unbanked: Unbanked,
    pub carried: Vec<(Name, Item)>,
    pub lying: Vec<Lying>,
}
pub struct Shared {
    pub shares: Vec<(Received, CharacterSheet)>,
    pub magic_left: Vec<Item>,
}
/// With the experience that is no longer to be banked.
pub struct LeftBehind(pub Goods, pub i64);

pub struct Banked {
    pub unbanked: Unbanked,
    pub each: i64,
    pub shares: Vec<Share>,
}

fn stow(
    play: &mut Play,
    mut haul: Haul,
    finds: Vec<(Find, Option<Secret<Text>>)>,
    notes: Vec<String>,
    left_over: Vec<String>,
) -> Refusable<Found> {
    for (find, gm_note) in finds {
        haul.magic.push(Item { gm_note, ..strange(play, find)? });
    }
    let scene = play.scene_mut();
    scene.haul.add(haul.clone())?;
    scene.unbanked.treasure_cp = scene.unbanked.treasure_cp.saturating_add(haul.in_copper());
    play.offer(Offer::Share);
    Ok(Found { haul, notes: Secret::new(notes), left_over: Secret::new(left_over) })
}

pub fn add(play: &mut Play, text: &str) -> Refusable<Found> {
    play.require_gm()?;
    let (hoard, mut hand) = (treasure_line(text)?, play.cup.secret());

    let (mut goods, mut haul, mut finds) = (Goods::default(), Haul::default(), Vec::new());
    for good in &hoard.goods {
        match good {
            Good::Coins(coin, amount) => goods.add_coins(*coin, amount, &mut hand)?,
            Good::Thing(thing) => {
                let seen = at_a_glance(&thing.name);
                let gm_note = goods::gm_note(thing, &seen)?;
                for (count, worth) in
                    goods.lots(thing, &mut hand)?.into_iter().filter(|(count, _)| *count > 0)
                {
                    match worth.filter(|_| !thing.is_magic) {
                        Some(copper) => haul.valuables.push(Valuable {
                            name: Name::new(&seen)?,
                            count,
                            copper,
                            gm_note: gm_note.clone(),
                        }),
                        None => finds.push((
                            (Name::new(&thing.name)?, count, thing.bonus.unwrap_or(0)),
                            gm_note.clone(),
                        )),
                    }
                }
            }
        }
    }
    goods.rolls.extend(hoard.doubts.iter().map(ToString::to_string));
    let mut left_over = Vec::new();
    for phrase in hoard.left_over {
        match flasks_in(&phrase, &play.rules) {
            Some(listed) => haul.magic.extend(Goods::of(&listed, &play.rules, &mut hand)?.items),
            None => left_over.push(phrase),
        }
    }
    ensure!(!hoard.goods.is_empty() || !haul.is_empty(), Refused::NoTreasure(text.to_owned()));
    stow(play, Haul { coins: goods.coins, ..haul }, finds, goods.rolls, left_over)
}

/// Holy water and oil have no price and no mystery, and are worth taking all the same.
fn flasks_in(phrase: &str, rules: &Rules) -> Option<Vec<Good>> {
    let listed = goods::read(phrase, rules).ok()?.goods;
    let [Good::Thing(thing)] = &listed[..] else { return None };
    (Item::new(&thing.name, 1, 0, rules).ok()?.magic?.form == Form::Flask).then_some(listed)
}

pub fn roll(play: &mut Play, kind: &str) -> Refusable<Found> {
    dig(play, |digger| digger.dig(kind))
}

/// One roll on a list of magic: `potion`, `sword`, or `any`.
pub fn roll_item(play: &mut Play, kind: &str) -> Refusable<Found> {
    let kind = match &*fold(kind) {
        "staff" | "rod" => "wand",
        "armor" | "shield" => "armour",
        "map" => "scroll",
        _ => kind,
    };
    let list = play.rules.book.magic.require(kind, "list of magic")?.0.clone();
    dig(play, |digger| digger.take_magic(&list))
}

fn dig(play: &mut Play, digging: impl FnOnce(&mut Digger) -> Refusable<()>) -> Refusable<Found> {
    play.require_gm()?;
    let party_level = play.party().into_iter().map(|id| play.creature(id).level()).max().unwrap_or(1);
    let mut digger = Digger {
        rules: &play.rules,
        hand: play.cup.secret(),
        party_level,
        haul: Haul::default(),
        finds: vec![],
        magic_rolls: 0,
    };
    digging(&mut digger)?;
    let Digger { haul, finds, .. } = digger;
    stow(play, haul, finds.into_iter().map(|find| (find, None)).collect(), vec![], vec![])
}

pub fn show(play: &mut Play) -> Refusable<Hauled> {
    let characters = play.present(|it| !it.is_foe()).into_iter().map(|id| play.creature(id));
    let carried = characters.flat_map(|it| {
        let items = it.sheet().into_iter().flat_map(|it| &it.gear.items);
        items.filter(|it| it.is_strange() || it.gm_note.is_some()).map(|item| (it.name.clone(), item.clone()))
    });
    Ok(Hauled {
        haul: play.scene().haul.clone(),
        unbanked: play.scene().unbanked,
        carried: carried.collect(),
        lying: ground::lying(play.campaign, play.scene),
    })
}

fn as_goods(haul: Haul, rules: &Rules) -> Refusable<Goods> {
    let items =
        haul.valuables.iter().map(|it| it.as_item(it.count, rules)).chain(haul.magic.into_iter().map(Ok));
    Ok(Goods { coins: haul.coins, items: items.collect::<Refusable<_>>()?, rolls: vec![] })
}

fn hand_out(play: &mut Play, shares: Vec<(CreatureId, Haul)>) -> Refusable<Shared> {
    let mut received = Vec::new();
    for (id, share) in shares {
        play.creature(id).require_alive()?;
        play.scene_mut().banked.subtract(&share);
        let share = play
            .apply(id, |it, rules, _| receive(it.character_mut()?, as_goods(share, rules)?, false, rules))?;
        received.push((share, CharacterSheet::of(play, id)?));
    }
    if received.iter().any(|(_, after)| stashes::cannot_move(&after.creature, &play.rules)) {
        play.offer(Offer::Unload);
    }
    play.offer(Offer::Bank);
    Ok(Shared { shares: received, magic_left: play.scene().haul.magic.clone() })
}

/// A retainer takes half a share. Magic is not divided.
pub fn share(play: &mut Play, target: Option<String>) -> Refusable<Shared> {
    play.require_gm()?;
    let ids = play.find_all(target.unwrap_or_else(|| PARTY.to_owned()))?;
    ensure!(play.scene().haul.can_be_shared(), Refused::NothingToShare);
    let weights: Vec<_> = ids.iter().map(|id| if play.creature(*id).is_retainer() { 1 } else { 2 }).collect();
    let shares = play.scene_mut().haul.divide(&weights);
    hand_out(play, ids.into_iter().zip(shares).collect())
}

/// Takes what is listed out of the haul: without a count, the whole line.
fn take(play: &mut Play, list: &str) -> Refusable<Haul> {
    play.require_gm()?;
    let (rules, haul, mut taken) =
        (&play.rules, &mut play.campaign.scenes.edit(play.scene).haul, Haul::default());
    let lines = as_goods(haul.clone(), rules)?.items;
    let mut by_secret_name = lines.iter().filter(|it| {
        is_truly(it, &fold(list)) && !lines.iter().any(|it| it.name.key().contains(&fold(list)))
    });
    let only = by_secret_name.next().filter(|_| by_secret_name.next().is_none());
    play.notes.reply.discreet |= only.is_some();
    let named = lines.iter().find(|it| fold(&it.label()) == fold(list)).or(only);
    let (mut wanted, mut goods) = (Vec::from_iter(named.map(|line| (line, line.count))), Goods::default());
    for good in if named.is_some() { vec![] } else { goods::read(list, rules)?.goods } {
        match good {
            Good::Coins(coin, amount) => goods.add_coins(coin, &amount, &mut play.cup.open())?,
            Good::Thing(thing) => {
                let line = find_among(&lines, &thing, rules).or(Err(NotHauled(thing.name.clone())))?;
                wanted.push((
                    line,
                    thing.count.map_or(Ok(line.count), |count| goods.roll(&count, &mut play.cup.open()))?,
                ));
            }
        }
    }
    for (line, count) in wanted {
        let at = lines.iter().position(|it| it == line).unwrap_or_default();
        let left = match at.checked_sub(haul.valuables.len()) {
            None => {
                taken.valuables.push(Valuable { count, ..haul.valuables[at].clone() });
                &mut haul.valuables[at].count
            }
            Some(at) => {
                taken.magic.push(Item { count, ..line.clone() });
                &mut haul.magic[at].count
            }
        };
        ensure!(limits::COUNT.check(count)? <= *left, Refused::TooFew(line.name.clone(), *left));
        *left -= count;
    }
    haul.valuables.retain(|it| it.count > 0);
    haul.magic.retain(|it| it.count > 0);
    haul.coins.take(goods.coins)?;
    Ok(Haul { coins: goods.coins, ..taken })
}

#[derive(Debug, thiserror::Error)]
#[error("No one thing in the haul is called {}. `/treasure show` lists it.", quote(.0))]
struct NotHauled(String);

impl Mistake for NotHauled {}

pub fn give(play: &mut Play, list: &str, target: Pick) -> Refusable<Shared> {
    let (taken, id) = (take(play, list)?, play.find(target)?);
    hand_out(play, vec![(id, taken)])
}

/// What is left behind earns nothing, unless its experience has been banked already.
pub fn leave(play: &mut Play, list: Option<String>) -> Refusable<LeftBehind> {
    play.require_gm()?;
    let left = match list {
        Some(list) => take(play, &list)?,
        None => std::mem::take(&mut play.scene_mut().haul),
    };
    ensure!(!left.is_empty(), Refused::Empty);
    let scene = play.scene_mut();
    // What stays in the haul counts as the banked part, as far as it goes.
    let mut banked_and_left = scene.banked.clone();
    banked_and_left.subtract(&scene.haul);
    let banked_cp = left.clone().subtract(&banked_and_left);
    scene.banked.subtract(&banked_and_left);
    let unbanked = &mut scene.unbanked;
    let before = unbanked.xp();
    unbanked.treasure_cp = (unbanked.treasure_cp - (left.in_copper() - banked_cp)).max(0);
    let forgone = before - unbanked.xp();
    let goods = as_goods(left, &play.rules)?;
    ground::leave_behind(play, goods.coins, goods.items.clone())?;
    Ok(LeftBehind(goods, forgone))
}

/// A retainer counts as a full head, and then loses half. Nobody gains more than one level at once.
pub fn bank(play: &mut Play, target: Option<String>) -> Refusable<Banked> {
    play.require_gm()?;
    let ids = play.find_all(target.unwrap_or_else(|| PARTY.to_owned()))?;
    let unbanked = std::mem::take(&mut play.scene_mut().unbanked);
    ensure!(unbanked.xp() > 0, Refused::NothingToBank);
    let each = unbanked.xp() / ids.len() as i64;
    play.withdraw(|offer| *offer == Offer::Award);
    play.scene_mut().banked = Haul { magic: Vec::new(), ..play.scene().haul.clone() };
    if play.scene().is_in_town() && trade::has_valuables(play.campaign, play.scene) {
        play.offer(Offer::SellValuables);
    }
    let shares =
        ids.into_iter().map(|id| play.apply(id, |it, rules, _| advancement::earn(it, each, true, rules)));
    Ok(Banked { unbanked, each, shares: shares.collect::<Refusable<_>>()? })
}

/// A magic item as it is found, with the next number.
pub fn strange(play: &mut Play, find: Find) -> Refusable<Item> {
    let is_private = play.scene().is_private();
    let tallies = play.campaign.tallies.edit();
    let (series, count) = if is_private {
        (PRIVATE_SERIES, &mut tallies.private_magic_items)
    } else {
        ("", &mut tallies.magic_items)
    };
    *count += 1;
    hoards::unrevealed(find, &format!("{series}{count}"), &play.rules)
}

pub fn stow_item(play: &mut Play, item: Item) -> Refusable<Found> {
    stow(play, Haul { magic: vec![item], ..Haul::default() }, vec![], vec![], vec![])
}
