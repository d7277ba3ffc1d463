//! Drawing and encoding a generated dungeon: the GM's whole map, and the channel's, cropped around the party.

use divan::counter::BytesCount;
use hireling::testing::map::plan::Extent;
use hireling::testing::map::survey::{Knowledge, survey};
use hireling::testing::map::{drawing, layout};

fn main() {
    divan::main();
}

fn draw(bencher: divan::Bencher, rooms: usize, extent: Extent) {
    let dungeon = layout::dig(rooms, 1, "benchmark");
    let known = Knowledge {
        rooms: dungeon.rooms.iter().map(|room| room.key.clone().unwrap_or_default()).enumerate().collect(),
        ways: (0..dungeon.ways.len()).collect(),
        occupied: vec![dungeon.entrance()],
        knows_locks: true,
        ..Knowledge::default()
    };
    let png = || drawing::png(&survey(&dungeon, 1, &known, extent).unwrap()).unwrap();
    let bytes = png().len();
    eprintln!("{rooms} rooms: {} KiB", bytes.div_ceil(1_024));
    bencher.counter(BytesCount::new(bytes)).bench_local(png);
}

#[divan::bench(args = [15, 200, 500])]
fn whole(bencher: divan::Bencher, rooms: usize) {
    draw(bencher, rooms, Extent::Whole);
}

#[divan::bench(args = [200])]
fn around_the_party(bencher: divan::Bencher, rooms: usize) {
    draw(bencher, rooms, Extent::AroundTheParty);
}
