//! Where in a server something happens.

use serde::{Deserialize, Serialize};

use crate::ids::ChannelId;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Place {
    pub channel: ChannelId,
    /// The channel that a thread or forum post is under; otherwise `channel` again.
    pub home: ChannelId,
    pub is_private_thread: bool,
}

impl Place {
    pub fn of_channel(channel: ChannelId) -> Self {
        Self { channel, home: channel, is_private_thread: false }
    }

    /// What to do if the bot cannot post here.
    pub fn how_to_allow_posting(&self) -> &'static str {
        match self.is_private_thread {
            true => {
                "A private thread admits only its members: mention @Hireling here once, which adds it. It also needs View Channel and Send Messages in Threads."
            }
            false => "Give it View Channel and Send Messages (in Threads) here.",
        }
    }

    pub fn private_thread(&self) -> Option<ChannelId> {
        self.is_private_thread.then_some(self.channel)
    }

    /// Those who can read this place, by a channel that stands for them: one with its public threads, or one
    /// private thread.
    pub fn audience(&self) -> ChannelId {
        if self.is_private_thread { self.channel } else { self.home }
    }
}
