use std::collections::BTreeSet;

use super::layout::dig;
use super::seeded::Seeded;
use super::stocking::{Stocker, TABLES};
use crate::dice::Roller;
use crate::reading::adventure::model::{Adventure, Room, Way, WayKind};
use crate::reading::amounts::{Good, treasure_line};
use crate::reading::map::grid;
use crate::rules::book::rulebook::Rulebook;
use crate::rules::book::rules::Rules;
use crate::rules::book::settings::{Preset, Settings};
use crate::rules::power::held::check_steps;
use crate::rules::power::step_notation::steps;

fn reached(dungeon: &Adventure, is_open: impl Fn(&Way) -> bool) -> BTreeSet<usize> {
    let (mut reached, mut ahead) = (BTreeSet::new(), vec![dungeon.entrance()]);
    while let Some(room) = ahead.pop() {
        if reached.insert(room) {
            let ways = dungeon.ways.iter().filter(|way| is_open(way) && way.rooms.contains(&Some(room)));
            ahead.extend(ways.flat_map(|way| way.rooms).flatten());
        }
    }
    reached
}

#[test]
fn a_seed_gives_the_same_dice_in_every_release() {
    let faces = |seed| {
        let mut dice = Seeded::new(seed, "layout");
        [0; 6].map(|_| dice.roll(100))
    };
    assert_eq!(faces("Red Herring"), [55, 9, 64, 36, 39, 76]);
    assert_eq!(faces("red herring"), faces("Red Herring"));
    assert_ne!(faces("red herrings"), faces("Red Herring"));
}

#[test]
fn every_layout_is_connected_and_has_a_loop_a_secret_door_and_stairs() {
    for (seed, count) in (0..120).map(|seed| (seed.to_string(), [3, 4, 7, 12, 20, 60][seed % 6])) {
        let dungeon = dig(count, 1, &seed);
        assert_eq!(dungeon, dig(count, 1, &seed));
        assert_eq!(dungeon.rooms.iter().filter(|it| it.key.is_some()).count(), count);
        assert_eq!(reached(&dungeon, |_| true).len(), dungeon.rooms.len(), "{seed}");
        let (stairs, inner): (Vec<_>, Vec<_>) =
            dungeon.ways.iter().partition(|it| it.kind == WayKind::Stairs);
        assert!(
            stairs.len() == 2 && inner.len() >= dungeon.rooms.len() && inner.iter().any(|it| it.secret),
            "{seed}"
        );
        let with_no_thief = reached(&dungeon, |way| !way.secret && !way.locked);
        assert!(with_no_thief.contains(&stairs[1].rooms[0].unwrap()), "{seed}");

        // Floor touches other floor only where a way joins them, so no wall is missing from the map.
        let owners = grid::Owners::of(&dungeon.rooms);
        let doorways: BTreeSet<_> = dungeon.ways.iter().filter_map(|way| way.cell).collect();
        for way in &dungeon.ways {
            let beside = grid::neighbours(way.cell.unwrap());
            let rooms: BTreeSet<_> = beside.iter().filter_map(|cell| owners.at(*cell)).collect();
            assert_eq!(rooms, way.rooms.into_iter().flatten().collect(), "{seed}");
            assert!(!beside.iter().any(|cell| doorways.contains(cell)), "{seed}");
        }
        for (at, room) in dungeon.rooms.iter().enumerate() {
            let near = room.cells.iter().flat_map(|cell| grid::neighbours(*cell).into_iter().chain([*cell]));
            assert!(near.filter_map(|cell| owners.at(cell)).all(|other| other == at), "{seed}");
        }
    }
}

fn stocked(level: i64, count: usize) -> Vec<Room> {
    let rules = Rules { settings: Settings::of(Preset::Classic), book: Rulebook::built_in(Preset::Classic) };
    let (mut stocker, mut rooms) = (Stocker::new(&rules, level, "stock"), vec![Room::default(); count]);
    rooms.iter_mut().for_each(|room| stocker.stock(room).unwrap());
    rooms
}

#[test]
fn rooms_are_stocked_in_the_classic_proportions() {
    let rooms = stocked(1, 3_600);
    let kind = |room: &Room| match () {
        () if !room.foes.is_empty() => "monster",
        () if !room.traps.is_empty() => "trap",
        () if !room.read_aloud.is_empty() => "special",
        () => "empty",
    };
    for (wanted, expected, with_treasure) in
        [("monster", 1_200, 600), ("trap", 600, 200), ("special", 600, 0), ("empty", 1_200, 200)]
    {
        let alike = || rooms.iter().filter(|it| kind(it) == wanted);
        let counts = [
            (alike().count(), expected),
            (alike().filter(|it| !it.treasure.is_empty()).count(), with_treasure),
        ];
        // Within three standard deviations.
        assert!(
            counts.iter().all(|(count, mean)| count.abs_diff(*mean).pow(2) <= 9 * mean),
            "{wanted}: {counts:?}"
        );
    }
}

#[test]
fn every_trap_is_a_power_under_both_rule_sets() {
    let powers: BTreeSet<_> =
        stocked(12, 1_200).into_iter().flat_map(|room| room.traps).filter_map(|it| it.power).collect();
    // The gas and the needle do the same.
    assert_eq!(powers.len(), TABLES.room_traps.len() + TABLES.treasure_traps.len() - 1);
    for (power, preset) in powers.iter().flat_map(|it| [(it, Preset::Classic), (it, Preset::Hyborian)]) {
        let rules = Rules { settings: Settings::of(preset), book: Rulebook::built_in(preset) };
        steps(power)
            .and_then(|steps| check_steps(&steps, &rules))
            .unwrap_or_else(|error| panic!("{power}: {error}"));
    }
}

#[test]
fn every_hoard_reads_back_with_nothing_lost() {
    let rooms = [1, 3, 6, 9].into_iter().flat_map(|level| stocked(level, 1_200));
    let mut magic = 0;
    for text in rooms.flat_map(|room| room.treasure).map(|it| it.text) {
        let hoard = treasure_line(&text).unwrap_or_else(|error| panic!("{text}: {error}"));
        let read_as_magic =
            hoard.goods.iter().filter(|it| matches!(it, Good::Thing(thing) if thing.is_magic)).count();
        let written = (text.split("; ").count(), text.matches("(magic)").count());
        assert_eq!((hoard.goods.len(), read_as_magic), written, "{text}: {:?}", hoard.left_over);
        magic += read_as_magic;
    }
    assert!(magic > 200, "{magic}");
}
