//! The largest things that the limits allow: a long undo, and a full campaign moving house.

use std::io::Write;
use std::time::{Duration, Instant};

use hireling::testing::local::{Argument, File, GM, Invocation, Progress};
use serde_json::{Value, json};

use crate::rig::{ROLL, Rig, seat};

const ITEMS: usize = 200;
/// The allocator keeps freed memory for four seconds.
const SETTLING: Duration = Duration::from_secs(8);

fn exported(outcome: &Progress) -> File {
    outcome
        .response
        .message()
        .and_then(|it| it.files.first())
        .unwrap_or_else(|| panic!("{outcome:?}"))
        .clone()
}

async fn import(rig: &Rig, server: usize, file: File) -> Progress {
    let import = Invocation::new("campaign import").with("file", Argument::File(file));
    let outcome = rig.discord.run(&seat(GM, server), import).await;
    assert!(rig.play(&seat(GM, server), ROLL).await > 0);
    outcome
}

/// An export with copies of one laden character, one hidden foe and one logged roll.
async fn laden(rig: &Rig, characters: usize, foes: usize, entries: usize) -> File {
    let gm = seat(GM, 0);
    rig.found_campaigns(1).await;
    for line in ["/char create Gorm fighter hp:1000", "/foe add Lurker hd:1 hidden:true", ROLL] {
        rig.run(&gm, line).await;
    }
    let mut export: Value =
        serde_json::from_slice(&exported(&rig.run(&gm, "/campaign export").await).bytes).unwrap();
    let (hero, foe, roll) = (&export["characters"][0], &export["characters"][1], &export["log"][3]);
    let word = |number: usize| format!("{:x}", number.wrapping_mul(2_654_435_761) % (1 << 20));
    let creature = |number: usize| {
        let mut it = if number < characters { hero.clone() } else { foe.clone() };
        (it["id"], it["name"]) = (json!((number + 1).to_string()), json!(format!("Name{}x", word(number))));
        if number < characters {
            let item =
                |item| json!({"name": format!("trinket x{}x", word(number * ITEMS + item)), "count": 1});
            it["sheet"]["gear"]["items"] = (0..ITEMS).map(item).collect();
        }
        it
    };
    let entry = |number: usize| {
        let mut it = roll.clone();
        (it["number"], it["at"]) = (json!(number + 1), json!(1_700_000_000 + number * 61));
        it["public"] = json!(format!("{} {}", roll["public"].as_str().unwrap(), word(number)));
        it
    };
    (export["characters"], export["log"]) =
        ((0..characters + foes).map(creature).collect(), (0..entries).map(entry).collect());
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    packer.write_all(export.to_string().as_bytes()).unwrap();
    File::new("laden.json.gz", &*packer.finish().unwrap())
}

fn mib(rig: &Rig, server: usize, extension: &str) -> f64 {
    rig.file(server, extension).metadata().unwrap().len() as f64 / f64::from(1 << 20)
}

pub async fn undo() {
    const CHARACTERS: usize = 100;
    const HITS: usize = 200;
    let (rig, gm) = (Rig::new().await, seat(GM, 1));
    import(&rig, 1, laden(&rig, CHARACTERS, 0, 0).await).await;
    let first = rig.play(&gm, ROLL).await + 1;
    for _ in 0..HITS {
        rig.play(&gm, "/damage 1 target:party").await;
    }
    let (before, question) = (rig.discord.history_len(), rig.run(&gm, &format!("/undo {first}")).await);
    rig.discord.wait_for(before, Duration::from_secs(10), |message| !message.buttons.is_empty()).await;
    let press = rig.discord.buttons(&gm).into_iter().find(|(label, _)| label.starts_with("Undo"));
    let (_, press) = press.unwrap_or_else(|| panic!("{question:?}"));
    let outcome = rig.discord.act(&gm, press).await;
    let party = rig.run(&gm, "/party").await;
    assert!(party.response.message().unwrap().content.contains("1000/1000"), "{outcome:?}");
    rig.require_no_faults();
    println!("Undoing {HITS} hits on {CHARACTERS} characters with {ITEMS} items each");
    println!(
        "  acknowledged after {:.2?}, peak {:.0} MiB; the file is {:.1} MiB and its WAL {:.1} MiB",
        outcome.acknowledged.unwrap(),
        rig.peak_mib(),
        mib(&rig, 1, "db"),
        mib(&rig, 1, "db-wal")
    );
}

pub async fn export() {
    const EACH: usize = 1_000;
    const ENTRIES: usize = 100_000;
    let (mut rig, gm) = (Rig::new().await, seat(GM, 1));
    import(&rig, 1, laden(&rig, EACH, EACH, ENTRIES).await).await;
    rig.stop().await;
    rig.start().await;
    rig.play(&gm, ROLL).await;
    let before = rig.resident_mib();

    let (export, mut slowest) = (rig.discord.send(&gm, rig.command("/campaign export")), Duration::ZERO);
    let began = Instant::now();
    while export.so_far().answered.is_none() {
        slowest = slowest.max(rig.run(&gm, ROLL).await.answered.unwrap());
        tokio::time::sleep(Duration::from_millis(20)).await;
        assert!(began.elapsed().as_secs() < 60);
    }
    let (exporting, file) = (began.elapsed(), exported(&export.so_far()));
    assert!(!export.so_far().response.message().unwrap().content.contains("more file"));
    tokio::time::sleep(SETTLING).await;
    println!(
        "{EACH} characters with {ITEMS} items each, {EACH} hidden foes and {ENTRIES} entries: {before:.0} MiB when open"
    );
    println!(
        "  export: {:.1} MiB in {exporting:.1?}; slowest roll meanwhile {slowest:.0?}",
        file.bytes.len() as f64 / f64::from(1 << 20)
    );
    println!("  peak {:.0} MiB, then {:.0} MiB", rig.peak_mib(), rig.resident_mib());

    let importing = import(&rig, 2, file).await.answered.unwrap();
    tokio::time::sleep(SETTLING).await;
    println!("  import: {importing:.1?}, leaving a WAL of {:.1} MiB", mib(&rig, 2, "db-wal"));
    println!("  peak {:.0} MiB, then {:.0} MiB with both campaigns open", rig.peak_mib(), rig.resident_mib());
    rig.require_no_faults();
}
