//! The whole bot under load. `cargo bench --bench load -- burst` runs one part.

mod adventure;
mod burst;
mod growth;
mod heavy;
mod many;
mod neighbours;
mod rig;
mod roll;

#[allow(dead_code, unused_imports, reason = "only some of it is borrowed from the tests")]
#[path = "../../table/faults"]
mod faults {
    pub mod crashes;
    pub mod play;
    mod process;
}

use std::time::Instant;

use futures_util::FutureExt;

#[tokio::main(flavor = "current_thread")]
async fn main() {
    let kills = std::env::var("KILLS").map_or(100, |typed| typed.parse().unwrap());
    let parts = [
        ("roll", roll::roll().boxed_local()),
        ("grown", growth::grown().boxed_local()),
        ("burst", burst::burst().boxed_local()),
        ("undo", heavy::undo().boxed_local()),
        ("export", heavy::export().boxed_local()),
        ("neighbours", neighbours::neighbours().boxed_local()),
        ("downloads", neighbours::downloads().boxed_local()),
        ("many", many::many().boxed_local()),
        ("kills", faults::crashes::kill_at_random(kills, 1).boxed_local()),
        ("scenes", growth::scenes().boxed_local()),
        ("adventure", adventure::adventure().boxed_local()),
        ("panel", growth::panel().boxed_local()),
    ];
    let named: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let known = parts.each_ref().map(|(name, _)| *name);
    assert!(named.iter().all(|name| known.contains(&&**name)), "the parts are {known:?}");
    for (name, part) in parts {
        if named.is_empty() || named.iter().any(|named| named == name) {
            let began = Instant::now();
            part.await;
            println!("({name} took {:.0?})\n", began.elapsed());
        }
    }
}
