//! Running a property for each seed, and reporting the first that fails.

use futures_util::StreamExt;

/// Two seeds, so that both rule sets are played.
const USUAL_SEEDS: u64 = 2;
const ATTEMPTS: usize = 4;

pub struct Failure {
    pub problem: String,
    pub lines: String,
    /// Some reply was slow enough to have been cut short, which may be the whole cause.
    pub stalled: bool,
}

pub type Checked<T = ()> = Result<T, Failure>;

fn setting(name: &str) -> Option<u64> {
    Some(std::env::var(name).ok()?.parse().unwrap_or_else(|_| panic!("{name} takes a number")))
}

/// A seed always plays the same game, so one that failed on a stalled machine is played again.
async fn attempt<T>(seed: u64, property: &impl AsyncFn(u64) -> Checked<T>) -> Checked<T> {
    for _ in 1..ATTEMPTS {
        match property(seed).await {
            Err(failure) if failure.stalled => {}
            settled => return settled,
        }
    }
    property(seed).await
}

pub async fn for_each_seed<T>(property: impl AsyncFn(u64) -> Checked<T>) -> Vec<T> {
    let first = setting("FIRST_SEED").unwrap_or(0);
    let seeds = futures_util::stream::iter(first..first + setting("SEEDS").unwrap_or(USUAL_SEEDS));
    let results: Vec<_> =
        seeds.map(async |seed| (seed, attempt(seed, &property).await)).buffered(2).collect().await;
    let (mut passed, mut problems) = (Vec::new(), Vec::new());
    for (seed, result) in results {
        match result {
            Ok(value) => passed.push(value),
            Err(Failure { problem, lines, .. }) => {
                println!("Seed {seed} played:\n{lines}");
                problems.push(format!("FIRST_SEED={seed} SEEDS=1: {problem}"));
            }
        }
    }
    assert!(problems.is_empty(), "{}", problems.join("\n\n"));
    passed
}
