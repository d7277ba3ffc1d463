//! The whole bot under load. `cargo bench --bench load -- burst` runs one part.

mod rig;

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use futures_util::StreamExt;
use hireling::testing::local::{Action, Audience, GM, Message, Route, Seat, Trouble, server_id};
use rig::{Rig, entry_number, quantile, seat};

const ROLL: &str = "/roll 1d20+5";

#[tokio::main(flavor = "current_thread")]
async fn main() {
    let named: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let wants = |part: &str| named.is_empty() || named.iter().any(|named| named == part);
    if wants("grown") {
        grown().await;
    }
    if wants("burst") {
        burst().await;
    }
    if wants("many") {
        let mut rig = many().await;
        start(&mut rig).await;
    }
}

/// A new campaign and a long one, in the same process, asked in turn.
async fn grown() {
    const CHARACTERS: usize = 200;
    const ENTRIES: u64 = 100_000;
    let rig = Rig::new().await;
    rig.found_campaigns(2).await;
    for server in 0..2 {
        for number in 0..if server == 0 { 2 } else { CHARACTERS } {
            let player =
                seat(&["ana", "bo"].get(number).map_or(format!("p{number}"), ToString::to_string), server);
            rig.play(&player, &format!("/char create name:Hero {number} class:fighter hp:8")).await;
            rig.play(&player, "/gear add sword, chain, shield").await;
        }
        rig.run(&seat(GM, server), "/foe add name:Dummy hd:1 hp:1000000").await;
    }
    let filler =
        async |number| rig.play(&seat("bo", 1), if number % 4 == 0 { "/attack Dummy" } else { ROLL }).await;
    let entries =
        futures_util::stream::iter(0..ENTRIES).map(filler).buffered(16).fold(0, async |_, last| last).await;
    println!("{CHARACTERS} characters and {entries} log entries, against a new campaign (median ms)");

    let typing = Action::Suggest {
        invocation: rig.discord.parse("/attack").unwrap(),
        option: "target".to_owned(),
        typed: "du".to_owned(),
    };
    // The catch-up comes first, while ana is the whole log behind.
    let lines = ["/catchup", "/log", "/sheet", "/attack Dummy"].map(|line| (line, rig.command(line)));
    for _ in 0..10 {
        rig.play(&seat("bo", 0), ROLL).await;
    }
    for (name, action) in lines.into_iter().chain([("autocomplete", typing)]) {
        let mut times = [vec![], vec![]];
        for round in 0..1_000 {
            times[round % 2]
                .push(rig.discord.act(&seat("ana", round % 2), action.clone()).await.answered.unwrap());
        }
        let [new, long] = times.map(|mut times| quantile(&mut times, 0.5));
        println!("  {name:<14} new {new:.2}, long {long:.2}: {:.2} times", long / new);
    }
    rig.require_no_faults();
}

async fn burst() {
    const SERVERS: usize = 200;
    const COMMANDS: usize = 2_000;
    let rig = Rig::new().await;
    rig.found_campaigns(SERVERS).await;
    let sent: Vec<_> = (0..COMMANDS)
        .map(|number| rig.discord.send(&seat(GM, number % SERVERS), rig.command(ROLL)))
        .collect();
    let outcomes = futures_util::future::join_all(sent.iter().map(|pending| pending.answered())).await;
    let slowest =
        outcomes.iter().map(|outcome| outcome.acknowledged.expect("acknowledged in 3 s")).max().unwrap();
    let entries: BTreeSet<_> = outcomes
        .iter()
        .enumerate()
        .map(|(number, outcome)| (number % SERVERS, entry_number(outcome)))
        .collect();
    assert_eq!(entries.len(), COMMANDS);
    for server in 0..SERVERS {
        assert_eq!(
            rig.play(&seat(GM, server), ROLL).await as usize,
            COMMANDS / SERVERS + 2,
            "each applied once"
        );
    }
    rig.require_no_faults();
    let deferred = outcomes.iter().filter(|outcome| outcome.deferred).count();
    println!("{COMMANDS} commands at once over {SERVERS} servers: each applied once");
    println!("  slowest acknowledgement {slowest:.2?}, {deferred} deferred, peak {:.0} MiB", rig.peak_mib());
}

const MANY: usize = 10_000;

async fn many() -> Rig {
    let rig = Rig::new().await;
    rig.found_campaigns(MANY).await;
    let (mut warm, mut cold, mut threads) = (vec![], vec![], 0.0_f64);
    for (times, servers, commands) in [(&mut warm, 20, 3_000), (&mut cold, MANY, 2 * MANY)] {
        for number in 0..commands {
            let outcome = rig.run(&seat(GM, number % servers), ROLL).await;
            assert!(entry_number(&outcome) > 1);
            times.push(outcome.answered.unwrap());
            if number % 50 == 0 {
                threads = threads.max(rig.status("Threads"));
            }
        }
    }
    rig.require_no_faults();
    let (warm, median, p99) = (quantile(&mut warm, 0.5), quantile(&mut cold, 0.5), quantile(&mut cold, 0.99));
    println!("A logged roll over 20 servers: median {warm:.2} ms");
    println!(
        "{MANY} servers in turn, with 1,024 descriptors: median {median:.2} ms, p99 {p99:.2} ms ({:.1} times warm)",
        p99 / warm
    );
    println!("  peak {:.0} MiB, at most {threads} threads", rig.peak_mib());
    rig
}

/// Leaves an unsent DM in some servers and a deadline in others, then starts from a crash.
async fn start(rig: &mut Rig) {
    const EACH: usize = 50;
    let spread = |offset| (0..EACH).map(move |number| number * (MANY / EACH) + offset);
    let gm = seat(GM, 0);
    for line in ["/char create Gorm fighter hp:8", "/campaign set pace 24h", "/request save"] {
        rig.play(&gm, line).await;
    }
    let export = rig.run(&gm, "/campaign export").await;
    let mut export: serde_json::Value =
        serde_json::from_slice(&export.response.message().unwrap().files[0].bytes).unwrap();
    let soon = Instant::now() + Duration::from_secs(10);
    for request in export["requests"].as_object_mut().unwrap().values_mut() {
        request["deadline"]["due_at"] = (jiff::Timestamp::now().as_second() + 10).into();
    }
    let path = rig.folder.path().join("due.json");
    std::fs::write(&path, export.to_string()).unwrap();
    for server in spread(1) {
        let elsewhere = Seat::new(GM, format!("s{server}:inn").parse().unwrap());
        rig.run(&elsewhere, &format!("/campaign import \"{}\" name:Due{server}", path.display())).await;
    }
    rig.discord.disrupt(Route::CreateMessage, usize::MAX, Trouble::FailBefore);
    for server in spread(2) {
        rig.run(&seat(GM, server), &format!("/secret 1d6 reason:unsent{server}.")).await;
    }
    rig.kill().await;
    assert!(Instant::now() < soon, "the deadlines must fall due while the bot is down");
    tokio::time::sleep_until(soon.into()).await;
    rig.discord.calm();
    // The sweep starts with the newest files. Ageing these makes it go through all the others first.
    for server in spread(1).chain(spread(2)) {
        for ending in ["db", "db-wal"] {
            let path = rig.folder.path().join(format!("data/{}.{ending}", server_id(&format!("s{server}"))));
            if let Ok(file) = std::fs::File::open(path) {
                file.set_modified(std::time::UNIX_EPOCH).unwrap();
            }
        }
    }

    let (before, began) = (rig.discord.history_len(), Instant::now());
    rig.start().await;
    rig.play(&seat(GM, MANY / 2), ROLL).await;
    let answering = began.elapsed();
    let expected = spread(1)
        .map(|server| format!("Due{server} · time is up"))
        .chain(spread(2).map(|server| format!("unsent{server}.")));
    for words in expected {
        let is_it = |message: &Message| {
            matches!(message.audience, Audience::Dm(_)) && message.content.contains(&words)
        };
        assert!(
            rig.discord.wait_for(before, Duration::from_secs(300), is_it).await.is_some(),
            "{words} was not found"
        );
    }
    println!("Start with {MANY} files: first answer after {answering:.2?}");
    println!("  all {EACH} unsent DMs and {EACH} deadlines found after {:.1?}", began.elapsed());
}
