//! Sharing something scarce between servers.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use tokio::sync::{OwnedMutexGuard, OwnedSemaphorePermit, Semaphore};

use crate::ids::GuildId;

/// So many turns at once, and one at most for each server. However many a server asks for, another waits
/// behind only one of them.
pub struct Turns {
    servers: Mutex<HashMap<GuildId, Weak<tokio::sync::Mutex<()>>>>,
    all: Arc<Semaphore>,
}

/// It lasts until it is dropped.
pub struct Turn {
    _server: OwnedMutexGuard<()>,
    _permit: OwnedSemaphorePermit,
}

impl Turns {
    pub fn new(at_once: usize) -> Self {
        Self { servers: Mutex::default(), all: Arc::new(Semaphore::new(at_once.min(Semaphore::MAX_PERMITS))) }
    }

    pub async fn take(&self, guild: GuildId) -> Turn {
        let server = self.lock_for(guild).lock_owned().await;
        Turn { _server: server, _permit: self.all.clone().acquire_owned().await.expect("it is never closed") }
    }

    fn lock_for(&self, guild: GuildId) -> Arc<tokio::sync::Mutex<()>> {
        let mut servers = self.servers.lock().unwrap_or_else(PoisonError::into_inner);
        servers.get(&guild).and_then(Weak::upgrade).unwrap_or_else(|| {
            let lock = Arc::default();
            servers.retain(|_, lock| lock.strong_count() > 0);
            servers.insert(guild, Arc::downgrade(&lock));
            lock
        })
    }
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;

    use super::*;

    #[tokio::test]
    async fn a_server_has_one_turn_at_a_time_and_leaves_the_rest_to_others() {
        let turns = Turns::new(2);
        let try_for = |server| turns.take(GuildId(server)).now_or_never();
        let (first, again, other, third) = (try_for(1), try_for(1), try_for(2), try_for(3));
        assert_eq!([&first, &again, &other, &third].map(Option::is_some), [true, false, true, false]);
        drop(first);
        assert!(try_for(3).is_some());
    }
}
