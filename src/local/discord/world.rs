//! Everything that the embedded Discord knows, behind one lock.

use std::collections::{HashMap, HashSet};
use std::net::SocketAddr;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use rand::distr::{Alphanumeric, SampleString};
use serde_json::{Value, json};
use tokio::sync::Notify;
use tokio_util::sync::CancellationToken;

use super::fault::{Fault, FaultKind};
use super::interaction::Interaction;
use super::sessions::Gateway;
use super::trouble::{ChannelState, Presence, Troubles};
use super::wire;
use crate::local::message::{Audience, File, Message};
use crate::local::place::{Seat, server_id, user_id};
use crate::local::tree::Command;

pub(super) struct Shared {
    world: Mutex<World>,
    /// Rung after each request and gateway frame.
    pub changed: Notify,
    pub closed: CancellationToken,
}

impl Shared {
    pub fn new(address: SocketAddr) -> Self {
        let world = World {
            address: address.to_string(),
            token: format!("local.{}.{}", random_key(), random_key()),
            download_key: random_key(),
            ..World::default()
        };
        Self { world: Mutex::new(world), changed: Notify::new(), closed: CancellationToken::new() }
    }

    pub fn lock(&self) -> MutexGuard<'_, World> {
        self.world.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Waits until `look` finds something, for at most `patience`.
    pub async fn until<T>(&self, patience: Duration, mut look: impl FnMut(&World) -> Option<T>) -> Option<T> {
        let watch = async {
            loop {
                let changed = self.changed.notified();
                if let Some(found) = look(&self.lock()) {
                    return found;
                }
                changed.await;
            }
        };
        tokio::time::timeout(patience, watch).await.ok()
    }
}

pub(super) struct Webhook {
    pub id: u64,
    pub channel: u64,
    pub token: String,
    pub name: String,
    pub avatar: Option<String>,
    pub is_deleted: bool,
    /// The bot has been told that it is deleted.
    pub is_known_gone: bool,
}

#[derive(Default)]
pub(super) struct World {
    pub address: String,
    pub token: String,
    /// Part of each attachment's address, so that other local users cannot guess one.
    pub download_key: String,
    pub commands: Arc<[Command]>,
    /// The commands as Discord hands them back.
    pub registered: Vec<Value>,
    pub users: HashMap<u64, String>,
    pub closed_dms: HashSet<String>,
    pub servers: HashMap<u64, (String, Presence)>,
    /// The seat's user matters only for a DM.
    pub channels: HashMap<u64, (Seat, ChannelState)>,
    /// Every version of every message, oldest first.
    pub history: Vec<Message>,
    /// Where in `history` each message that still exists has its newest version.
    pub latest: HashMap<u64, usize>,
    /// The id of each form that has been opened.
    pub forms: HashSet<String>,
    pub nonces: HashMap<(u64, String), (usize, Instant)>,
    pub downloads: HashMap<u64, Arc<[u8]>>,
    pub interactions: HashMap<u64, Interaction>,
    pub webhooks: Vec<Webhook>,
    /// The bot lacks Manage Webhooks.
    pub forbids_webhooks: bool,
    pub gateway: Gateway,
    pub troubles: Troubles,
    pub faults: Vec<Fault>,
    /// Added to the time that the bot has to acknowledge an interaction.
    pub leeway: Duration,
    last_id: u64,
}

impl World {
    pub fn now(&self) -> jiff::Timestamp {
        jiff::Timestamp::now() + jiff::SignedDuration::from_secs(self.troubles.clock_ahead)
    }

    /// A snowflake of the present moment, greater than all before it.
    pub fn next_id(&mut self) -> u64 {
        let now = self.now().as_millisecond().unsigned_abs();
        self.last_id = (now.saturating_sub(wire::EPOCH_MS) << 22).max(self.last_id + 1);
        self.last_id
    }

    pub fn fault(&mut self, kind: FaultKind, detail: String) {
        self.faults.push(Fault { kind, detail });
    }

    pub fn add_user(&mut self, user: &str) -> u64 {
        let id = user_id(user);
        self.users.entry(id).or_insert_with(|| user.to_owned());
        id
    }

    /// Creates a seat's user, server and channel, if they are new.
    pub fn add_seat(&mut self, seat: &Seat) -> u64 {
        self.add_user(&seat.user);
        if let Some(server) = seat.place.server()
            && !self.servers.contains_key(&server_id(server))
        {
            self.set_server(server, Presence::Joined);
        }
        if let Some(parent) = seat.place.parent() {
            self.add_seat(&Seat::new(&seat.user, parent));
        }
        let id = seat.channel_id();
        self.channels.entry(id).or_insert_with(|| (seat.clone(), ChannelState::Open));
        id
    }

    pub fn set_server(&mut self, name: &str, presence: Presence) {
        self.servers.insert(server_id(name), (name.to_owned(), presence));
        self.announce(name, presence);
    }

    pub fn announce(&mut self, name: &str, presence: Presence) {
        let id = server_id(name);
        let (event, data) = match presence {
            Presence::Joined => ("GUILD_CREATE", wire::guild(id, name)),
            Presence::Outage => ("GUILD_DELETE", json!({"id": id.to_string(), "unavailable": true})),
            Presence::Removed => ("GUILD_DELETE", json!({"id": id.to_string()})),
        };
        if let Some(session) = self.gateway.session_for(Some(id)) {
            session.dispatch(event, &data.to_string());
            session.ask_for_receipt();
        }
    }

    /// A DM is always there.
    pub fn presence(&self, seat: &Seat) -> Presence {
        let server = seat.place.server().and_then(|name| self.servers.get(&server_id(name)));
        server.map_or(Presence::Joined, |(_, presence)| *presence)
    }

    /// A thread shares its channel's deletion or loss of permission.
    pub fn channel_state(&self, seat: &Seat) -> ChannelState {
        let state = |id| self.channels.get(&id).map_or(ChannelState::Open, |(_, state)| *state);
        match seat.place.parent().map(|parent| state(parent.id())) {
            Some(inherited @ (ChannelState::Deleted | ChannelState::Forbidden)) => inherited,
            _ => state(seat.channel_id()),
        }
    }

    pub fn message(&self, id: u64) -> Option<&Message> {
        self.latest.get(&id).map(|index| &self.history[*index])
    }

    /// The newest version of each message that still exists, newest message first. A private message
    /// is as new as its last edit, since its reader has just been using it.
    pub fn standing(&self) -> impl Iterator<Item = &Message> {
        let dates_it = |(index, version): &(usize, &Message)| match version.audience {
            Audience::Only(_) => self.latest.get(&version.id) == Some(index),
            _ => version.edits == 0,
        };
        let versions = self.history.iter().enumerate().rev().filter(|(_, version)| !version.thinking);
        versions.filter(dates_it).filter_map(|(_, version)| self.message(version.id))
    }

    pub fn record(&mut self, message: Message) {
        self.latest.insert(message.id, self.history.len());
        self.history.push(message);
    }

    /// Its last version stays in the history, marked as deleted.
    pub fn delete(&mut self, message: Message) {
        self.latest.remove(&message.id);
        let (edits, buttons, menus, pings) = (message.edits + 1, Vec::new(), Vec::new(), Vec::new());
        self.history.push(Message { is_deleted: true, edits, buttons, menus, pings, ..message });
    }

    pub fn bot_permissions(&self) -> u64 {
        let webhooks = serenity::all::Permissions::MANAGE_WEBHOOKS.bits();
        wire::posting_permissions() | if self.forbids_webhooks { 0 } else { webhooks }
    }

    /// After a redelivery or a troubled callback, the bot cannot know that it has been heard.
    pub fn excuse_repeats(&mut self, interaction: u64) {
        if let Some(asked) = self.interactions.get_mut(&interaction) {
            asked.repeats_excused = true;
        }
    }

    /// False if there is no session to hold the event.
    pub fn deliver(&mut self, seat: &Seat, payload: &str) -> bool {
        let present = self.presence(seat) == Presence::Joined;
        let session = self.gateway.session_for(seat.place.server().map(server_id)).filter(|_| present);
        session.map(|session| session.dispatch("INTERACTION_CREATE", payload)).is_some()
    }

    pub fn store_file(&mut self, file: &mut File) {
        file.id = self.next_id();
        self.downloads.insert(file.id, file.bytes.clone());
    }
}

pub(super) fn random_key() -> String {
    Alphanumeric.sample_string(&mut rand::rng(), 24)
}
