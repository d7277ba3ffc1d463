//! A logged roll, against the bot that `HIRELING_BASELINE` names, if any.

use std::time::Duration;

use hireling::testing::local::GM;

use crate::rig::{HIRELING, ROLL, Rig, quantile, seat};

const SERVERS: usize = 20;
const ROLLS: usize = 2_000;
const RUNS: usize = 5;

pub async fn roll() {
    let bots: Vec<_> = [HIRELING.to_owned()].into_iter().chain(std::env::var("HIRELING_BASELINE")).collect();
    let mut runs = vec![Vec::new(); bots.len()];
    for _ in 0..RUNS {
        for (bot, runs) in bots.iter().zip(&mut runs) {
            runs.push(run(bot).await);
        }
    }
    println!("A logged roll in {SERVERS} servers, the median of {RUNS} alternating runs of {ROLLS}");
    let median = |mut figures: Vec<f64>| *figures.select_nth_unstable_by(RUNS / 2, f64::total_cmp).1;
    let figures = runs.into_iter().map(|runs| <[Vec<_>; 2]>::from(runs.into_iter().unzip()).map(median));
    let figures: Vec<_> = figures.collect();
    for (bot, [time, cpu]) in bots.iter().zip(&figures) {
        println!("  {bot}: {time:.3} ms, with {cpu:.3} ms of processor time");
    }
    if let [[own, _], [baseline, _]] = figures[..] {
        println!("  {:.2} times", own / baseline);
    }
}

/// The median time and the mean processor time.
async fn run(binary: &str) -> (f64, f64) {
    let rig = Rig::of(binary).await;
    // A baseline may register its commands after it connects.
    while rig.discord.commands().is_empty() {
        tokio::time::sleep(Duration::from_millis(10)).await;
    }
    if rig.discord.parse("/campaign show").is_ok() {
        rig.found_campaigns(SERVERS).await;
    }
    for server in 0..SERVERS {
        rig.run(&seat(GM, server), ROLL).await;
    }
    let (before, mut times) = (rig.cpu_ms(), Vec::new());
    for number in 0..ROLLS {
        times.push(rig.run(&seat(GM, number % SERVERS), ROLL).await.answered.unwrap());
    }
    (quantile(&mut times, 0.5), (rig.cpu_ms() - before) / ROLLS as f64)
}
