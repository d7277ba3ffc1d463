//! What a table carries from one run to the next.

use serde::{Deserialize, Serialize};

use super::server::Discord;
use crate::local::message::Message;
use crate::local::place::Seat;

const MOST_MESSAGES: usize = 200;

/// The names behind the ids in the bot's data, and the newest messages that have buttons or menus.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(in crate::local) struct Memory {
    users: Vec<String>,
    closed_dms: Vec<String>,
    channels: Vec<Seat>,
    messages: Vec<Message>,
}

impl Discord {
    pub(in crate::local) fn memory(&self) -> Memory {
        let world = self.world();
        let usable =
            world.standing().filter(|message| !message.buttons.is_empty() || !message.menus.is_empty());
        Memory {
            users: world.users.values().cloned().collect(),
            closed_dms: world.closed_dms.iter().cloned().collect(),
            channels: world.channels.values().map(|(seat, _)| seat.clone()).collect(),
            messages: usable.take(MOST_MESSAGES).cloned().collect(),
        }
    }

    pub(in crate::local) fn recall(&self, memory: Memory) {
        let mut world = self.world();
        for user in &memory.users {
            world.add_user(user);
        }
        for seat in &memory.channels {
            world.add_seat(seat);
        }
        world.closed_dms.extend(memory.closed_dms);
        for message in memory.messages.into_iter().rev() {
            world.record(Message { edits: 0, ..message });
        }
    }
}
