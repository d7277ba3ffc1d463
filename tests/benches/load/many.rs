//! Very many servers, of which one in ten plays, and then a start after a crash. `SERVERS` sets how many.

use std::time::{Duration, Instant, UNIX_EPOCH};

use futures_util::StreamExt;
use futures_util::stream::iter;
use hireling::testing::local::{Audience, GM, Message, Presence, Route, Seat, Trouble};

use crate::rig::{ROLL, Rig, quantile, seat};

const PLAYING: usize = 10;
/// Servers with a deadline, and as many with an unsent DM.
const EACH: usize = 100;
/// Seconds in which those are set up and the bot is killed.
const NOTICE: u64 = 15;

pub async fn many() {
    let servers = std::env::var("SERVERS").map_or(100_000, |typed| typed.parse().unwrap());
    let mut rig = Rig::new().await;
    // Copying a file is far quicker than founding a campaign. Each server that plays then binds its own channel.
    rig.found_campaigns(1).await;
    rig.stop().await;
    for server in 1..servers {
        std::fs::copy(rig.file(0, "db"), rig.file(server, "db")).unwrap();
        rig.discord.set_server(&format!("s{server}"), Presence::Joined);
    }
    rig.start().await;
    let bind = async |server| (rig.run(&seat(GM, server), "/campaign bind").await, rig.status("Threads"));
    let bound = iter((PLAYING..servers).step_by(PLAYING)).map(bind).buffer_unordered(4).fold(
        0.0,
        async |most, (outcome, threads)| {
            assert_eq!(crate::rig::entry_number(&outcome), 1);
            threads.max(most)
        },
    );
    let threads = bound.await;
    let mut times = Vec::new();
    for server in (0..servers).step_by(PLAYING).take(1_000) {
        times.push(rig.run(&seat(GM, server), ROLL).await.answered.unwrap());
    }
    rig.require_no_faults();
    println!(
        "{servers} servers, one in {PLAYING} used, with 1,024 descriptors: peak {:.0} MiB, at most {threads} threads",
        rig.peak_mib()
    );
    println!(
        "  a roll in a closed file: median {:.2} ms, p99 {:.2} ms",
        quantile(&mut times, 0.5),
        quantile(&mut times, 0.99)
    );
    start(&mut rig, servers).await;
}

/// Leaves an unsent DM in some servers and a deadline in others, then starts from a crash.
async fn start(rig: &mut Rig, servers: usize) {
    let spread = |offset| (0..EACH).map(move |number| number * (servers / EACH) + offset);
    let gm = seat(GM, 0);
    for line in ["/char create Gorm fighter hp:8", "/campaign set pace 24h", "/request save"] {
        rig.play(&gm, line).await;
    }
    let export = rig.run(&gm, "/campaign export").await;
    let mut export: serde_json::Value =
        serde_json::from_slice(&export.response.message().unwrap().files[0].bytes).unwrap();
    let soon = Instant::now() + Duration::from_secs(NOTICE);
    for request in export["requests"].as_object_mut().unwrap().values_mut() {
        request["deadline"]["due_at"] = (jiff::Timestamp::now().as_second() + NOTICE as i64).into();
    }
    let path = rig.folder.path().join("due.json");
    std::fs::write(&path, export.to_string()).unwrap();
    for server in spread(1) {
        let elsewhere = Seat::new(GM, format!("s{server}:inn").parse().unwrap());
        rig.run(&elsewhere, &format!("/campaign import \"{}\" name:Due{server}", path.display())).await;
    }
    for server in spread(2) {
        rig.run(&seat(GM, server), "/campaign bind").await;
    }
    rig.discord.disrupt(Route::CreateMessage, usize::MAX, Trouble::FailBefore);
    for server in spread(2) {
        rig.run(&seat(GM, server), &format!("/secret 1d6 reason:unsent{server}.")).await;
    }
    rig.kill().await;
    assert!(Instant::now() < soon, "the deadlines must fall due while the bot is down");
    tokio::time::sleep_until(soon.into()).await;
    rig.discord.calm();
    // Apart from its markers, the sweep goes by age. These would be the last that it came to.
    for server in spread(1).chain(spread(2)) {
        for file in ["db", "db-wal"].iter().filter_map(|it| std::fs::File::open(rig.file(server, it)).ok()) {
            file.set_modified(UNIX_EPOCH).unwrap();
        }
    }

    let (before, began) = (rig.discord.history_len(), Instant::now());
    rig.start().await;
    rig.play(&gm, ROLL).await;
    let answering = began.elapsed();
    let expected = spread(1)
        .map(|server| format!("Due{server} · time is up"))
        .chain(spread(2).map(|server| format!("unsent{server}.")));
    for words in expected {
        let is_it = |message: &Message| {
            matches!(message.audience, Audience::Dm(_)) && message.content.contains(&words)
        };
        let found = rig.discord.wait_for(before, Duration::from_secs(60), is_it).await;
        assert!(found.is_some(), "{words} was not found");
    }
    println!("  after a crash: first answer after {answering:.2?}, peak {:.0} MiB", rig.peak_mib());
    println!("  all {EACH} unsent DMs and {EACH} deadlines found after {:.1?}", began.elapsed());
}
