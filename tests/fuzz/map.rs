//! No JSON makes the readers of Watabou's and donjon's files panic or hang, and each way that they read joins
//! rooms that are there.

#![no_main]

use hireling::testing::reading::map;

libfuzzer_sys::fuzz_target!(|json: &str| {
    let Ok(read) = map::read(json) else { return };
    assert!(read.ways.iter().flat_map(|way| way.rooms).flatten().all(|at| at < read.rooms.len()));
});
