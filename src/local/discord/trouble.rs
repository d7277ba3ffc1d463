//! What a test can make go wrong.

use std::collections::{HashMap, VecDeque};
use std::time::{Duration, Instant};

use super::Discord;
use crate::local::place::{GM, Place, Seat, server_id};

/// A kind of request.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Route {
    Gateway,
    GatewayBot,
    Application,
    Commands,
    Server,
    Callback,
    EditOriginal,
    FollowUp,
    CreateMessage,
    EditMessage,
    OpenDm,
    Attachment,
}

/// What happens to a request. "Before" and "after" say whether it took effect.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trouble {
    /// 429. As on Discord, the body gives the exact wait and the header rounds it up to seconds.
    RateLimit(Duration),
    /// 502.
    FailBefore,
    FailAfter,
    /// No answer, ever.
    HangBefore,
    HangAfter,
    /// Handled as usual, after this long.
    Slow(Duration),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ChannelState {
    Open,
    /// Edits fail with 50083 until a new message reopens the thread.
    Archived,
    /// Archived for good: new messages fail too, with 160005.
    Locked,
    /// The bot can still answer commands, but posts and edits fail with 50013.
    Forbidden,
    /// Posts and edits fail with 10003.
    Deleted,
}

/// Whether the bot is in a server.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Presence {
    Joined,
    Outage,
    Removed,
}

/// A way for the gateway to lose its connections.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Disconnect {
    /// The socket ends with no goodbye. The session can be resumed.
    Drop,
    /// Discord asks the bot to reconnect and resume.
    Reconnect,
    /// The session is over, and what it had not delivered is lost.
    InvalidSession,
    /// A close frame with this code.
    Close(u16),
}

#[derive(Default)]
pub(super) struct Troubles {
    queued: HashMap<Route, VecDeque<(Trouble, usize)>>,
    counts: HashMap<Route, usize>,
    /// When each rate-limited request may be repeated, by its path and body.
    pub embargoes: HashMap<String, Instant>,
    /// Only what a test spends counts, so that a table can restart without limit.
    pub sessions_spent: usize,
    /// The close code that answers every Identify.
    pub sessions_refused: Option<u16>,
    /// Seconds by which Discord's `Date` is ahead.
    pub clock_ahead: i64,
}

impl Troubles {
    /// Counts a request, and says what is to happen to it.
    pub fn next(&mut self, route: Route) -> Option<Trouble> {
        *self.counts.entry(route).or_default() += 1;
        let queue = self.queued.get_mut(&route)?;
        let (trouble, left) = queue.pop_front()?;
        if left > 1 {
            queue.push_front((trouble, left - 1));
        }
        Some(trouble)
    }
}

impl Discord {
    /// Troubles the next `times` requests of a route, after any trouble already queued for it.
    pub fn disrupt(&self, route: Route, times: usize, trouble: Trouble) {
        if times > 0 {
            self.world().troubles.queued.entry(route).or_default().push_back((trouble, times));
        }
    }

    /// Cancels all queued trouble.
    pub fn calm(&self) {
        self.world().troubles.queued.clear();
    }

    /// How many requests of a route have come, refused or not.
    pub fn requests(&self, route: Route) -> usize {
        self.world().troubles.counts.get(&route).copied().unwrap_or(0)
    }

    /// A DM to a user who has closed them fails with 50007.
    pub fn set_dms(&self, user: &str, open: bool) {
        let closed = &mut self.world().closed_dms;
        if open {
            closed.remove(user);
        } else {
            closed.insert(user.to_owned());
        }
    }

    pub fn set_channel(&self, place: &Place, state: ChannelState) {
        let seat = Seat::new(GM, place.clone());
        let mut world = self.world();
        let id = world.furnish(&seat);
        world.channels.insert(id, (seat, state));
    }

    /// Adds the bot to a server, removes it, or starts an outage, and tells it if it is connected.
    pub fn set_server(&self, name: &str, presence: Presence) {
        self.world().set_server(name, presence);
    }

    /// Later edits of the message fail with 10008. It stays in the history.
    pub fn delete_message(&self, id: u64) {
        self.world().latest.remove(&id);
    }

    /// Uses up some of the day's 1,000 sessions.
    pub fn spend_sessions(&self, count: usize) {
        self.world().troubles.sessions_spent += count;
    }

    /// Closes each new session with this code, or stops doing so.
    pub fn refuse_sessions(&self, code: Option<u16>) {
        self.world().troubles.sessions_refused = code;
    }

    /// Shifts the time that Discord gives with the application.
    pub fn set_clock_ahead(&self, seconds: i64) {
        self.world().troubles.clock_ahead = seconds;
    }

    /// Changes whether the bot is in a server, and does not tell it.
    pub fn set_server_silently(&self, name: &str, presence: Presence) {
        self.world().servers.insert(server_id(name), (name.to_owned(), presence));
    }

    /// Tells the bot of a change that no longer holds, as when a later event has overtaken it.
    pub fn announce_stale(&self, name: &str, presence: Presence) {
        self.world().announce(name, presence);
    }

    /// Cuts off every shard.
    pub fn disconnect(&self, how: Disconnect) {
        self.world().gateway.disconnect(how);
    }
}
