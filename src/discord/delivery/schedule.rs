//! When each server next needs attention, and whose mail is on its way.

use std::collections::HashMap;
use std::sync::Mutex;

use crate::discord::lock::locked;
use crate::ids::{ChannelId, GuildId, UserId};
use crate::store::Turns;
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

pub struct Courier {
    /// One delivery at a time for each server, so that letters keep their order and none goes twice.
    pub turns: Turns,
    pub dm_channels: Mutex<HashMap<UserId, ChannelId>>,
}

impl Default for Courier {
    fn default() -> Self {
        Self { turns: Turns::new(usize::MAX), dm_channels: Mutex::default() }
    }
}
