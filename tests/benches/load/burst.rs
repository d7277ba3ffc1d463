//! Many commands at once: as many as the bot should take, and then more.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use futures_util::future::join_all;
use hireling::testing::local::{FaultKind, GM, Progress};

use crate::rig::{ROLL, Rig, entry_number, quantile, seat};

pub async fn burst() {
    for (commands, servers) in [(2_000, 20), (10_000, 1_000), (15_000, 1_000)] {
        at_once(commands, servers).await;
    }
}

async fn at_once(commands: usize, servers: usize) {
    let rig = Rig::new().await;
    rig.found_campaigns(servers).await;
    // The GMs' welcomes are still on their way.
    tokio::time::sleep(Duration::from_secs(2)).await;
    let (roll, cpu, began, mut sent) = (rig.command(ROLL), rig.cpu_ms(), Instant::now(), Vec::new());
    // With no await between them, all are dated before the bot is given the first.
    sent.extend((0..commands).map(|number| rig.discord.send(&seat(GM, number % servers), roll.clone())));
    let dated = began.elapsed();
    tokio::time::sleep(Duration::from_secs(3)).await;
    let cpu = rig.cpu_ms() - cpu;
    let mut outcomes = Vec::new();
    for some in sent.chunks(100) {
        outcomes.extend(join_all(some.iter().map(|pending| pending.answered())).await);
    }
    let mut answers: Vec<_> = outcomes.iter().filter_map(|outcome| outcome.answered).collect();

    let count = |fits: fn(&Progress) -> bool| outcomes.iter().filter(|it| fits(it)).count();
    let is_refused =
        |it: &Progress| it.response.message().is_some_and(|it| it.content.contains("too much in hand"));
    let applied = outcomes.iter().enumerate().filter(|(_, it)| it.acknowledged.is_some() && !is_refused(it));
    let mut entries = vec![BTreeSet::new(); servers];
    for (number, outcome) in applied {
        assert!(entries[number % servers].insert(entry_number(outcome)));
    }
    for (server, entries) in entries.iter().enumerate() {
        let next = rig.play(&seat(GM, server), ROLL).await as usize;
        assert_eq!(next, entries.len() + 2, "what was acknowledged is applied once, and nothing else is");
    }
    let faults = rig.discord.faults();
    assert_eq!(faults.iter().find(|fault| fault.kind != FaultKind::Unanswered), None);
    let slowest = outcomes.iter().filter_map(|outcome| outcome.acknowledged).max().unwrap();
    println!("{commands} commands over {servers} servers, sent within {dated:.2?}");
    println!(
        "  {} applied once, {} refused, {} dropped unacknowledged; {} deferred",
        entries.iter().map(BTreeSet::len).sum::<usize>(),
        count(is_refused),
        count(|it| it.acknowledged.is_none()),
        count(|it| it.deferred),
    );
    println!(
        "  slowest acknowledgement {slowest:.2?}, 99% answered in {:.0} ms, all in {:.0} ms, peak {:.0} MiB",
        quantile(&mut answers, 0.99),
        quantile(&mut answers, 1.0),
        rig.peak_mib()
    );
    println!("  {cpu:.0} ms of processor time in the first 3 s");
}
