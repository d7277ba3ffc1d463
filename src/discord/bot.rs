//! What every handler and background task shares.

use futures_util::FutureExt;
use std::collections::HashSet;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex};

use tokio::sync::watch;

use super::delivery::schedule::{Alarms, Courier};
use super::gateway::removals::Presence;
use super::gateway::shards::Shards;
use super::http::client::Http;
use super::interaction::crowd::Crowd;
use super::lock::locked;
use crate::session::run::Games;
use crate::store::Store;
use crate::wall_clock::WallClock;

/// Interactions remembered in each of two generations. The store catches any older repeat.
const GENERATION: usize = 20_000;

pub struct Bot {
    pub http: Http,
    pub store: Arc<Store>,
    pub games: Arc<Games>,
    pub shards: Shards,

    pub clock: WallClock,
    /// How old an interaction may get before it is deferred.
    pub patience: std::time::Duration,
    pub crowd: Crowd,
    pub courier: Courier,
    pub alarms: Alarms,
    pub presence: Presence,

    pub stopping: AtomicBool,
    pub jobs: watch::Sender<usize>,
    pub seen: Mutex<[HashSet<i64>; 2]>,
}

/// Work that a shutdown waits for.
pub struct Job(watch::Sender<usize>);

impl Bot {
    pub fn job(&self) -> Job {
        // Only a count of zero is ever waited for.
        self.jobs.send_if_modified(|jobs| {
            *jobs += 1;
            false
        });
        Job(self.jobs.clone())
    }

    pub fn spawn(&self, work: impl Future<Output = ()> + Send + 'static) {
        let job = self.job();
        // An async block would hold `work` twice over.
        tokio::spawn(work.map(move |()| drop(job)));
    }

    pub async fn jobs_done(&self) {
        self.jobs.subscribe().wait_for(|jobs| *jobs == 0).await.ok();
    }

    pub fn is_first_delivery(&self, interaction: i64) -> bool {
        let [recent, older] = &mut *locked(&self.seen);
        if recent.len() >= GENERATION {
            *older = std::mem::take(recent);
        }
        !older.contains(&interaction) && recent.insert(interaction)
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        self.0.send_if_modified(|jobs| {
            *jobs -= 1;
            *jobs == 0
        });
    }
}
