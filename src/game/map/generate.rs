//! `/adventure generate`, and stocking a dungeon that came with no monsters.

use crate::campaign::adventure::state::Part;
use crate::campaign::map::MapOffer;
use crate::campaign::offer::Offer;
use crate::game::adventure::check;
use crate::game::adventure::library::{self, Kept};
use crate::game::prelude::*;
use crate::limits::Limit;
use crate::reading::adventure::model::Adventure;
use crate::rules::map::layout;
use crate::rules::map::stocking::Stocker;
use crate::secret::Secret;

const ROOMS: Limit = Limit::new("The number of rooms in a generated dungeon", 3, 500);
const SEED: Limit = Limit::new("A seed's length", 1, 100);
/// An evening or two.
const USUAL_ROOMS: i64 = 15;

pub struct Order {
    pub name: String,
    pub level: Option<i64>,
    pub rooms: Option<i64>,
    pub seed: Option<String>,
}

/// With the seed.
pub struct Generated(pub Secret<Kept>, pub String);

/// How many rooms now have each.
pub struct Stocked {
    pub level: i64,
    pub foes: usize,
    pub treasure: usize,
    pub traps: usize,
}

/// Too long for a player to find by trying each against the first room.
fn fresh_seed(play: &mut Play) -> String {
    [0; 2].map(|_| format!("{:06}", play.cup.secret().die(1_000_000) - 1)).concat()
}

/// The party gets its bearings in the entrance, so that stays empty, as does any room that it has been in.
fn stock_rooms(
    adventure: &mut Adventure,
    mut stocker: Stocker,
    is_visited: impl Fn(usize) -> bool,
) -> Refusable<()> {
    let entrance = adventure.entrance();
    let rooms = adventure.rooms.iter_mut().enumerate();
    for (index, room) in rooms.filter(|(index, room)| room.key.is_some() && !is_visited(*index)) {
        if room.name.is_empty() && room.text.is_empty() {
            stocker.describe(room);
        }
        if index != entrance {
            stocker.stock(room)?;
        }
    }
    Ok(())
}

pub fn generate(play: &mut Play, order: Order) -> Refusable<Secret<Generated>> {
    play.require_gm()?;
    let name = Name::new(&order.name)?.as_typed().to_owned();
    let level = limits::DUNGEON_LEVEL.check(order.level.unwrap_or(1))?;
    let rooms = ROOMS.check(order.rooms.unwrap_or(USUAL_ROOMS))?;
    let seed = order.seed.map_or_else(|| fresh_seed(play), |it| it.trim().to_owned());
    SEED.check(seed.chars().count())?;
    let text = format!("Generated for level {level}, with {rooms} rooms, from the seed {seed}");
    let mut adventure = Adventure { name, text, ..layout::dig(rooms as usize, level, &seed) };
    stock_rooms(&mut adventure, Stocker::new(&play.rules, level, &seed), |_| false)?;
    Ok(Secret::new(Generated(library::keep(play, adventure, Vec::new())?, seed)))
}

/// The level under an adventure, of the same size, and named for it.
pub fn generate_below(play: &mut Play, above: i64, level: i64) -> Refusable<Secret<Generated>> {
    let above = &play.campaign.adventures[above];
    let stem = above.name.rsplit_once(", level ").map_or(&*above.name, |(stem, _)| stem);
    let name = format!("{}, level {level}", crate::markdown::clip(stem, limits::NAME.most as usize - 10));
    let rooms = ROOMS.clamp(above.rooms.iter().filter(|it| it.key.is_some()).count() as i64);
    generate(play, Order { name, level: Some(level), rooms: Some(rooms), seed: None })
}

/// Only one of a single level, since stocking gives every room the level that is chosen.
pub fn wants_stocking(adventure: &Adventure) -> bool {
    adventure.rooms.iter().all(|room| room.foes.is_empty() && room.level == adventure.rooms[0].level)
        && adventure.rooms.iter().any(|room| !room.cells.is_empty())
}

/// As [`library::keep`], for an import.
pub fn keep_and_offer_stocking(
    play: &mut Play,
    adventure: Adventure,
    doubts: Vec<String>,
) -> Refusable<Secret<Kept>> {
    let kept = library::keep(play, adventure, doubts)?;
    let changed = play.campaign.adventures.changed().filter_map(|(key, _, after)| Some((key, after?)));
    let bare: Vec<_> =
        changed.filter(|(_, it)| wants_stocking(it)).map(|(key, it)| (key, it.rooms[0].level)).collect();
    for (adventure, level) in bare {
        [Some(level), None]
            .into_iter()
            .for_each(|level| play.offer_to_gm(Offer::Map(MapOffer::Stock { adventure, level })));
    }
    Ok(kept)
}

pub fn stock(play: &mut Play, key: i64, level: i64) -> Refusable<Secret<Stocked>> {
    play.require_gm()?;
    let (level, seed) = (limits::DUNGEON_LEVEL.check(level)?, fresh_seed(play));
    let mut adventure = play.campaign.adventures[key].clone();
    adventure.rooms.iter_mut().for_each(|room| room.level = level);
    let is_visited = |index| play.campaign.room_state(Part { adventure: key, index }).is_visited;
    stock_rooms(&mut adventure, Stocker::new(&play.rules, level, &seed), is_visited)?;
    check::adventure(&adventure)?;
    let rooms = || adventure.rooms.iter();
    let stocked = Stocked {
        level,
        foes: rooms().filter(|it| !it.foes.is_empty()).count(),
        treasure: rooms().filter(|it| !it.treasure.is_empty()).count(),
        traps: rooms().filter(|it| !it.traps.is_empty()).count(),
    };
    play.campaign.adventures.insert(key, adventure);
    check::size(play.campaign)?;
    play.withdraw(|it| matches!(it, Offer::Map(MapOffer::Stock { adventure, .. }) if *adventure == key));
    Ok(Secret::new(stocked))
}
