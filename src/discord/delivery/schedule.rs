//! When each server next needs attention, and whose mail is on its way.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, Weak};

use crate::discord::lock::locked;
use crate::ids::{ChannelId, GuildId, UserId};
use crate::wall_clock::UnixTime;

#[derive(Default)]
pub struct Alarms {
    pub due: Mutex<HashMap<GuildId, UnixTime>>,
    /// When each server's oldest undelivered letter was written.
    backlog: Mutex<HashMap<GuildId, UnixTime>>,
}

impl Alarms {
    /// The earliest alarm stands. One that rings needlessly costs little.
    pub fn set(&self, guild: GuildId, at: UnixTime) {
        locked(&self.due).entry(guild).and_modify(|due| *due = at.min(*due)).or_insert(at);
    }

    pub fn note_backlog(&self, guild: GuildId, since: Option<UnixTime>) {
        let mut backlog = locked(&self.backlog);
        match since {
            Some(since) => backlog.insert(guild, since),
            None => backlog.remove(&guild),
        };
    }

    pub fn oldest_letter(&self) -> Option<UnixTime> {
        locked(&self.backlog).values().min().copied()
    }
}

#[derive(Default)]
pub struct Courier {
    /// One delivery at a time for each server, so that letters keep their order and none goes twice.
    locks: Mutex<HashMap<GuildId, Weak<tokio::sync::Mutex<()>>>>,
    pub dm_channels: Mutex<HashMap<UserId, ChannelId>>,
}

impl Courier {
    pub fn lock_for(&self, guild: GuildId) -> Arc<tokio::sync::Mutex<()>> {
        let mut locks = locked(&self.locks);
        locks.get(&guild).and_then(Weak::upgrade).unwrap_or_else(|| {
            let delivering = Arc::default();
            locks.retain(|_, delivering| delivering.strong_count() > 0);
            locks.insert(guild, Arc::downgrade(&delivering));
            delivering
        })
    }
}
