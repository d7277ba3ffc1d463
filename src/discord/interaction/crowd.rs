//! When many interactions come at once, all are acknowledged before any is worked on.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use tokio::sync::{Notify, Semaphore};

/// A waiting call holds far more memory than a waiting interaction, so only so many are made at once.
const CALLS_AT_ONCE: usize = 128;
/// If they never stop coming, each one's work starts after this long.
const LONGEST_PAUSE: Duration = Duration::from_secs(3);

pub struct Crowd {
    calls: Semaphore,
    unacknowledged: AtomicUsize,
    caught_up: Notify,
}

impl Default for Crowd {
    fn default() -> Self {
        Self { calls: Semaphore::new(CALLS_AT_ONCE), unacknowledged: 0.into(), caught_up: Notify::new() }
    }
}

impl Crowd {
    /// Runs `defer` in its turn. If that succeeds, it then waits for the acknowledgements behind it.
    pub async fn acknowledge(&self, defer: impl Future<Output = bool>) -> bool {
        self.unacknowledged.fetch_add(1, Ordering::SeqCst);
        let turn = self.calls.acquire().await;
        let is_deferred = defer.await;
        drop(turn);
        let caught_up = self.caught_up.notified();
        if self.unacknowledged.fetch_sub(1, Ordering::SeqCst) == 1 {
            self.caught_up.notify_waiters();
            // Those that came earlier go first.
            tokio::task::yield_now().await;
        } else if is_deferred {
            tokio::time::timeout(LONGEST_PAUSE, caught_up).await.ok();
        }
        is_deferred
    }
}
