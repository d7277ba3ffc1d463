//! Stashes: putting things in, taking them out, and who can reach which.

use super::carriers::{self, Team};
use super::gear::{self, Parting, Received, choose, part_with, receive, remove_all};
use crate::campaign::stash::{Kept, Stash};
use crate::game::prelude::*;
use crate::game::standing::CharacterSheet;
use crate::ids::SceneId;
use crate::reading::amounts::Coin;
use crate::rules::book::rules::Rules;
use crate::rules::party::sheet::Sheet;
use crate::rules::treasure::coins::Coins;
use crate::rules::treasure::gear::Gear;
use crate::rules::treasure::goods::Goods;
use crate::rules::treasure::item::{Item, carrier_named};
use crate::rules::treasure::movement::{rate, weight};
use crate::text::{fold, grouped, list};

const USUAL: &str = "party stash";

#[derive(Debug, thiserror::Error)]
enum Refused {
    #[error("There is no stash here called {}. `/stash show` lists them.", quote(.0))]
    Unknown(String),
    #[error("{} could be: {}.", quote(.0), list(.1))]
    Ambiguous(String, Vec<Name>),
    #[error("No stash within reach has anything in it. `/stash show` lists them all.")]
    NoneInReach,
    #[error("The party cannot reach {0} from here. A GM can move things to or from it, with `who`.")]
    OutOfReach(Name),
    #[error("{} is not in {}: there is none, or too few, or it could be several things. `/stash show` lists them.", quote(.0), .1)]
    NotThere(String, Name),
    #[error("That weighs {} coins, and {name} has room for {} more.", grouped(*.added), grouped(*.room))]
    TooHeavy { added: i64, name: Name, room: i64 },
    #[error("A beast or a vehicle cannot be loaded on {0}. Name a place to leave it at, like `name:inn`.")]
    CarrierOnCarrier(Name),
    #[error(
        "No character of yours here is too laden to move, for coins or valuables that could be put down."
    )]
    NobodyOverloaded,
    #[error("A stash is in a scene that the file does not have.")]
    NoScene,
    #[error("The stash {0} lists an item twice. Make it one line, with their `count`.")]
    ListedTwice(Name),
}

impl Mistake for Refused {}

/// A stash as it stands, with the beasts under it.
pub struct Shown {
    pub stash: Stash,
    pub team: Option<Team>,
    pub is_in_reach: bool,
}

pub struct Stashes(pub Vec<Shown>);

pub struct Stashed {
    pub goods: Goods,
    pub stash: Shown,
    pub is_new: bool,
    pub after: CharacterSheet,
}

pub struct Unstashed {
    pub received: Received,
    pub stash: Shown,
    pub after: CharacterSheet,
}

pub struct Discarded(pub Stash);

/// A private scene shares no stash with any other, since a change in one would tell of it.
pub fn is_known(play: &Play, stash: &Stash) -> bool {
    let is_open = |scene| !play.campaign.scenes[scene].is_private();
    stash.scene == play.scene
        || stash.kept == Kept::Aboveground && is_open(stash.scene) && is_open(play.scene)
}

fn is_in_reach(play: &Play, stash: &Stash) -> bool {
    let (is_underground, is_peace) = (play.scene().delve.is_some(), play.scene().fight.is_none());
    let goes_underground = |kind: &Name| {
        play.rules.book.carriers.get(kind.as_typed()).is_some_and(|(_, it)| it.goes_underground)
    };
    match &stash.kept {
        Kept::Aboveground => is_peace && !is_underground,
        Kept::Underground => {
            is_peace && stash.room.is_none_or(|room| Some(room) == play.campaign.room_of(play.scene))
        }
        Kept::Carried(kind) => !is_underground || goes_underground(kind),
        Kept::Dropped => true,
        Kept::LeftBehind => false,
    }
}

/// The bot has no map of where things are, so a GM's word settles it.
fn require_reach(play: &Play, stash: &Stash) -> Refusable<()> {
    ensure!(play.is_gm() || is_in_reach(play, stash), Refused::OutOfReach(stash.name.clone()));
    Ok(())
}

/// Every stash that this scene knows of, with its key. A beast that has yet to be loaded has none.
fn known(play: &Play) -> Vec<(Option<i64>, Shown)> {
    let teams = carriers::teams(play);
    let stored = play.campaign.stashes.iter().filter(|(_, it)| is_known(play, it));
    let stored =
        stored.map(|(key, it)| (Some(*key), it.clone(), teams.iter().find(|it| it.stash == Some(*key))));
    let unloaded = teams.iter().filter(|it| it.stash.is_none());
    let unloaded = unloaded
        .map(|it| (None, Stash::new(it.name.clone(), play.scene, Kept::Carried(it.kind.clone())), Some(it)));
    let shown = |(key, stash, team): (_, Stash, Option<&Team>)| {
        (key, Shown { is_in_reach: is_in_reach(play, &stash), stash, team: team.cloned() })
    };
    let is_gone =
        |it: &Shown| matches!(it.stash.kept, Kept::Carried(_)) && it.team.is_none() && it.stash.is_empty();
    stored.chain(unloaded).map(shown).filter(|(_, it)| !is_gone(it)).collect()
}

fn shown(play: &Play, key: i64) -> Shown {
    let (stash, team) = (
        play.campaign.stashes[key].clone(),
        carriers::teams(play).into_iter().find(|it| it.stash == Some(key)),
    );
    Shown { is_in_reach: is_in_reach(play, &stash), stash, team }
}

/// By its whole name, or else by the start of a word in it, or by its kind of beast.
fn named(play: &Play, typed: &str) -> Refusable<Option<(Option<i64>, Shown)>> {
    let bare = |name: &str| fold(name.trim().to_lowercase().trim_start_matches("the "));
    let (wanted, mut all) = (bare(typed), known(play));
    if let Some(at) = all.iter().position(|(_, it)| bare(it.stash.name.as_typed()) == wanted) {
        return Ok(Some(all.swap_remove(at)));
    }
    let kind = play.rules.book.carriers.get(&wanted).map(|(kind, _)| Kept::Carried(kind.clone()));
    all.retain(|(_, it)| {
        let words: Vec<_> = it.stash.name.as_typed().split(' ').collect();
        let starts_so = (0..words.len()).any(|from| fold(&words[from..].concat()).starts_with(&wanted));
        !wanted.is_empty() && starts_so || kind.as_ref() == Some(&it.stash.kept)
    });
    let names = || all.iter().take(8).map(|(_, it)| it.stash.name.clone()).collect();
    ensure!(all.len() <= 1, Refused::Ambiguous(typed.to_owned(), names()));
    Ok(all.pop())
}

/// Those within reach, the party's usual one first: the oldest that holds anything.
fn usual_first(play: &Play) -> Vec<(Option<i64>, Shown)> {
    let mut all = known(play);
    all.retain(|(_, it)| it.is_in_reach && it.stash.is_a_store());
    all.sort_by_key(|(_, it)| it.stash.is_empty());
    all
}

fn begin(play: &mut Play, name: Name) -> Refusable<Stash> {
    let kept = match carrier_named(name.as_typed(), &play.rules) {
        Some((kind, _)) => Kept::Carried(kind.clone()),
        None if play.scene().delve.is_some() => Kept::Underground,
        None => Kept::Aboveground,
    };
    let room = play.campaign.room_of(play.scene).filter(|_| kept == Kept::Underground);
    Ok(Stash { room, ..Stash::new(name, play.scene, kept) })
}

fn keep(play: &mut Play, stash: Stash) -> Refusable<i64> {
    let scene = play.scene;
    let own = |it: &Stash| it.scene == scene && it.is_a_store();
    if limits::STASHES.check(play.campaign.stashes.keys_where(own).len() + 1).is_err() {
        play.campaign.stashes.remove_where(|it| own(it) && it.is_empty());
        limits::STASHES.check(play.campaign.stashes.keys_where(own).len() + 1)?;
    }
    Ok(play.campaign.stashes.keep(stash))
}

fn usual_place(play: &mut Play) -> Refusable<Stash> {
    let name = play.campaign.stashes.unused_name(play.scene, USUAL)?;
    begin(play, name)
}

pub fn put(play: &mut Play, who: Pick, list: &str, name: Option<String>) -> Refusable<Stashed> {
    let id = play.actor(Act::Bequeath, who)?;
    let found = match &name {
        Some(typed) => named(play, typed)?,
        None => usual_first(play).into_iter().next(),
    };
    let is_new = found.is_none();
    let (key, stash) = match (found, name) {
        (Some((key, it)), _) => (key, it.stash),
        (None, Some(typed)) => (None, begin(play, Name::new(&typed)?)?),
        (None, None) => (None, usual_place(play)?),
    };
    require_reach(play, &stash)?;
    let (goods, _) = gear::take(play, id, list, None, Parting::Stashed)?;
    let key = key.map_or_else(|| keep(play, stash), Ok)?;
    Ok(Stashed { is_new, ..store(play, id, key, goods)? })
}

fn store(play: &mut Play, id: CreatureId, key: i64, goods: Goods) -> Refusable<Stashed> {
    play.campaign.stashes.edit(key).add(goods.coins, &goods.items)?;
    super::bags::after_filling(play, key)?;
    let stash = shown(play, key);
    if let Some(team) = &stash.team {
        let is_led = |it: &Item| it.carrier(&play.rules).is_some();
        ensure!(!goods.items.iter().any(is_led), Refused::CarrierOnCarrier(team.name.clone()));
        let added = weight(goods.coins, &goods.items, &play.rules);
        let room = (team.most_load - (team.load - added)).max(0);
        ensure!(team.load <= team.most_load, Refused::TooHeavy { added, name: team.name.clone(), room });
    }
    Ok(Stashed { goods, stash, is_new: false, after: CharacterSheet::of(play, id)? })
}

/// Takes goods out of a stash. A pile on the ground is gone once it is empty.
pub fn remove_from(play: &mut Play, key: i64, goods: &Goods) -> Refusable<()> {
    let stash = play.campaign.stashes.edit(key);
    let mut gear = Gear::holding(std::mem::take(&mut stash.items));
    remove_all(&mut gear, &goods.items)?;
    stash.items = gear.items;
    stash.coins.take(goods.coins)?;
    if stash.is_empty() && !stash.is_a_store() {
        play.campaign.stashes.remove(key);
    }
    Ok(())
}

/// With no name, from the first stash within reach that has it.
pub fn take(play: &mut Play, who: Pick, list: &str, name: Option<String>) -> Refusable<Unstashed> {
    let id = play.actor(Act::Handle, who)?;
    play.creature(id).require_alive()?;
    let sources = match name {
        Some(typed) => vec![named(play, &typed)?.ok_or(Refused::Unknown(typed))?],
        None => usual_first(play),
    };
    let first = sources.first().ok_or(Refused::NoneInReach)?.1.stash.clone();
    require_reach(play, &first)?;
    let (key, mut stash, goods) = sources
        .into_iter()
        .find_map(|(key, it)| {
            let (goods, _) = choose(play, it.stash.items.clone(), it.stash.coins, list, None).ok()?;
            Some((key?, it, goods))
        })
        .ok_or_else(|| Refused::NotThere(list.to_owned(), first.name))?;
    remove_from(play, key, &goods)?;
    play.notes.entry.is_aside = true;
    let received = play.apply(id, |it, rules, _| receive(it.character_mut()?, goods, false, rules))?;
    stash.team = carriers::teams(play).into_iter().find(|it| it.stash == Some(key));
    Ok(Unstashed { received, stash, after: CharacterSheet::of(play, id)? })
}

pub fn show(play: &Play, name: Option<String>) -> Refusable<Stashes> {
    let all = match name {
        Some(typed) => vec![named(play, &typed)?.ok_or(Refused::Unknown(typed))?],
        None => known(play),
    };
    Ok(Stashes(all.into_iter().map(|(_, it)| it).collect()))
}

/// For a strongbox that is robbed, or a mule's load that goes over a cliff.
pub fn discard(play: &mut Play, typed: String) -> Refusable<Discarded> {
    play.require_gm()?;
    let key = named(play, &typed)?.and_then(|(key, _)| key);
    Ok(Discarded(key.and_then(|key| play.campaign.stashes.remove(key)).ok_or(Refused::Unknown(typed))?))
}

/// The coins, cheapest first, and then the valuables that someone must put down to move as if they had none,
/// as far as `room` allows.
fn excess(sheet: &Sheet, mut room: i64, play: &Play) -> Goods {
    let (rules, mut left, mut goods) = (&play.rules, sheet.clone(), Goods::default());
    let mut bare = Sheet { coins: Coins::default(), ..sheet.clone() };
    bare.gear.items.retain(|it| !gear::is_valuable(it));
    let aim = rate(&bare, rules);
    for coin in [Coin::Cp, Coin::Sp, Coin::Ep, Coin::Gp, Coin::Pp] {
        let (held, mut too_few, mut enough) = (left.coins[coin], -1, left.coins[coin].min(room));
        while too_few + 1 < enough {
            let tried = too_few.midpoint(enough).max(too_few + 1);
            left.coins[coin] = held - tried;
            if rate(&left, rules) >= aim { enough = tried } else { too_few = tried }
        }
        (left.coins[coin], goods.coins[coin], room) = (held - enough, enough, room - enough);
    }
    for item in sheet.gear.items.iter().filter(|it| gear::is_valuable(it)) {
        let heft = weight(Coins::default(), std::slice::from_ref(item), rules);
        if rate(&left, rules) < aim && heft <= room && left.coins.count() == 0 {
            left.gear.items.retain(|it| it != item);
            goods.items.push(item.clone());
            room -= heft;
        }
    }
    goods
}

pub fn cannot_move(creature: &Creature, rules: &Rules) -> bool {
    creature.is_in_party() && creature.sheet().is_some_and(|sheet| rate(sheet, rules) == 0)
}

/// Lightens each of the caller's characters who cannot move. The beasts take what they can at their full pace,
/// and then at half. Whoever still cannot move leaves the rest in a stash here.
pub fn unload(play: &mut Play) -> Refusable<Vec<Stashed>> {
    let mut ids = play.present(|it| cannot_move(it, &play.rules));
    ids.retain(|id| play.require_control(*id).is_ok() && play.may(Act::Bequeath, *id).is_ok());
    let mut stashed = Vec::new();
    let rooms: [fn(&Team) -> i64; 2] = [|it| it.easy_load - it.load, |it| it.most_load - it.load];
    for (pass, room) in rooms.into_iter().enumerate() {
        for &id in &ids {
            while pass == 0 || cannot_move(play.creature(id), &play.rules) {
                let sheet = play.creature(id).character()?;
                let load = |(key, it): (Option<i64>, Shown)| {
                    let goods =
                        excess(sheet, room(it.team.as_ref().filter(|it| !it.is_undrawn)?).max(0), play);
                    (goods.coins.count() > 0 || !goods.items.is_empty()).then_some((key, it.stash, goods))
                };
                let Some((key, stash, goods)) = usual_first(play).into_iter().find_map(load) else { break };
                stashed.push(set_down(play, id, key, stash, goods)?);
            }
        }
    }
    ids.retain(|id| cannot_move(play.creature(*id), &play.rules));
    for id in ids {
        let goods = excess(play.creature(id).character()?, i64::MAX, play);
        if goods.coins.count() > 0 || !goods.items.is_empty() {
            let place = usual_first(play).into_iter().find(|(_, it)| it.team.is_none());
            let (key, stash) = match place {
                Some((key, it)) => (key, it.stash),
                None => (None, usual_place(play)?),
            };
            stashed.push(set_down(play, id, key, stash, goods)?);
        }
    }
    ensure!(!stashed.is_empty(), Refused::NobodyOverloaded);
    Ok(stashed)
}

fn set_down(
    play: &mut Play,
    id: CreatureId,
    key: Option<i64>,
    stash: Stash,
    goods: Goods,
) -> Refusable<Stashed> {
    let id = play.actor(Act::Bequeath, id)?;
    part_with(play, id, &goods, Parting::Stashed)?;
    let key = key.map_or_else(|| keep(play, stash), Ok)?;
    store(play, id, key, goods)
}

/// Moves a stash to another scene, where its name may be taken.
pub fn move_to(campaign: &mut Campaign, key: i64, scene: SceneId) -> Refusable<()> {
    let name = campaign.stashes.unused_name(scene, campaign.stashes[key].name.as_typed())?;
    let stash = campaign.stashes.edit(key);
    (stash.name, stash.scene) = (name, scene);
    Ok(())
}

/// A load goes with the last of its beasts, when their owners have left `from` for this scene.
pub fn follow_their_beasts(play: &mut Play, from: SceneId, owned_before: &[Name]) -> Refusable<()> {
    let still_there = carriers::owned(play.campaign, from, &play.rules);
    let follows = |it: &Stash| {
        it.scene == from
            && matches!(&it.kept, Kept::Carried(kind) if owned_before.contains(kind) && !still_there.contains_key(kind))
    };
    play.campaign
        .stashes
        .keys_where(follows)
        .into_iter()
        .try_for_each(|key| move_to(play.campaign, key, play.scene))
}

/// The checks on stashes that an import, or the undoing of one old change, has brought about.
pub fn check_all(campaign: &Campaign) -> Refusable<()> {
    for stash in campaign.stashes.values() {
        ensure!(campaign.scenes.contains_key(&stash.scene), Refused::NoScene);
        let mut refilled = Stash::new(stash.name.clone(), stash.scene, stash.kept.clone());
        refilled.add(stash.coins, &stash.items)?;
        ensure!(refilled.items.len() == stash.items.len(), Refused::ListedTwice(refilled.name));
    }
    Ok(())
}
