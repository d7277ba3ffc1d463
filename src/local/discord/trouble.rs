//! What a test can make go wrong.

use std::collections::{HashMap, VecDeque};
use std::time::{Duration, Instant};

/// A kind of request.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Route {
    Gateway,
    GatewayBot,
    Application,
    /// Registering them.
    Commands,
    ReadCommands,
    Server,
    Member,
    Channel,
    Callback,
    EditOriginal,
    FollowUp,
    CreateMessage,
    EditMessage,
    DeleteMessage,
    OpenDm,
    ListWebhooks,
    CreateWebhook,
    ModifyWebhook,
    DeleteWebhook,
    WebhookPost,
    WebhookEdit,
    WebhookDelete,
    Attachment,
}

/// What happens to a request. "Before" and "after" say whether it took effect.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trouble {
    /// 429. As on Discord, the body gives the exact wait and the header rounds it up to seconds.
    RateLimit(Duration),
    /// A 429 from Discord's edge, as a web page. Until it is over, only callbacks may come.
    Ban(Duration),
    /// A web page with this status, from something between the bot and Discord.
    Page(u16),
    /// Discord's own error, with this status and this code.
    Error(u16, u32),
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
    /// A private thread that the bot has not been added to. It can answer commands, but posts fail with 50001.
    NotJoined,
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
    CloseWithoutCode,
}

/// What a connection to the gateway waits for in vain.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stall {
    Upgrade,
    Hello,
    /// The answer to its Identify or its Resume. Its heartbeats are answered.
    Session,
}

#[derive(Default)]
pub(super) struct Troubles {
    pub queued: HashMap<Route, VecDeque<(Trouble, usize)>>,
    pub counts: HashMap<Route, usize>,
    /// When each rate-limited request may be repeated, by its path and body.
    pub embargoes: HashMap<String, Instant>,
    /// Only what a test spends counts, so that a table can restart without limit.
    pub sessions_spent: usize,
    /// The close code that answers every Identify.
    pub sessions_refused: Option<u16>,
    /// Seconds by which Discord's clock is ahead.
    pub clock_ahead: i64,
    pub banned_until: Option<Instant>,
    pub stalls: VecDeque<Stall>,
    pub heartbeat: Option<Duration>,
    pub ignores_heartbeats: bool,
    /// Fields of the application that differ from the usual.
    pub application: serde_json::Map<String, serde_json::Value>,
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
