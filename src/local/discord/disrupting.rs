//! How a test makes things go wrong.

use std::time::Duration;

use super::server::Discord;
use super::trouble::{ChannelState, Disconnect, Presence, Route, Stall, Trouble};
use crate::local::place::{GM, Place, Seat, server_id};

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

    /// Gives the bot Manage Webhooks, as it has at first, or takes it away.
    pub fn allow_webhooks(&self, allowed: bool) {
        self.world().forbids_webhooks = !allowed;
    }

    /// Changes a setting of the application, by its name in Discord's API.
    pub fn set_application(&self, field: &str, value: serde_json::Value) {
        self.world().troubles.application.insert(field.to_owned(), value);
    }

    pub fn delete_webhooks(&self) {
        self.world().webhooks.iter_mut().for_each(|hook| hook.is_deleted = true);
    }

    pub fn set_channel(&self, place: &Place, state: ChannelState) {
        let seat = Seat::new(GM, place.clone());
        let mut world = self.world();
        let id = world.add_seat(&seat);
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

    /// Shifts the time in every response and every id.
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

    /// Leaves the next connection to the gateway waiting, after any stall already queued.
    pub fn stall(&self, before: Stall) {
        self.world().troubles.stalls.push_back(before);
    }

    /// Sets how often new connections are asked for a heartbeat.
    pub fn set_heartbeat(&self, interval: Duration) {
        self.world().troubles.heartbeat = Some(interval);
    }

    pub fn ignore_heartbeats(&self, ignore: bool) {
        self.world().troubles.ignores_heartbeats = ignore;
    }

    /// Cuts off every shard.
    pub fn disconnect(&self, how: Disconnect) {
        self.world().gateway.disconnect(how);
    }
}
