//! A small Discord on loopback: the gateway, the few REST routes that the bot uses, and their rules.

mod channels;
mod draft;
mod fault;
mod gateway;
mod interaction;
mod memory;
mod payload;
mod registry;
mod replies;
mod rest;
mod trouble;
mod wire;
mod world;

use std::io;
use std::net::Ipv4Addr;
use std::sync::{Arc, MutexGuard};
use std::time::Duration;

use axum::serve::ListenerExt;
use tokio::net::TcpSocket;
use tokio_util::sync::DropGuard;

pub use self::fault::{Fault, FaultKind};
pub use self::interaction::{Action, Outcome, Pending, Response};
pub(super) use self::memory::Memory;
pub use self::trouble::{ChannelState, Disconnect, Presence, Route, Trouble};
use self::world::{Shared, World};
use super::message::{File, Message};
use super::place::{Place, Seat};
use super::tree::Command;

/// Room for a burst of connections, each of which would otherwise wait a second to try again.
const BACKLOG: u32 = 4096;
/// serenity starts shards 5 s apart, and waits as long before a new session.
const CONNECT_PATIENCE: Duration = Duration::from_secs(60);

/// A handle to the server, which stops when the last clone is dropped.
#[derive(Clone)]
pub struct Discord {
    shared: Arc<Shared>,
    _stop: Arc<DropGuard>,
}

impl Discord {
    /// Listens on a free port of 127.0.0.1. The user `gm` and the channel `table` exist from the start.
    pub async fn start() -> io::Result<Self> {
        let socket = TcpSocket::new_v4()?;
        socket.bind((Ipv4Addr::LOCALHOST, 0).into())?;
        let shared = Arc::new(Shared::new(socket.local_addr()?));
        shared.lock().furnish(&Seat::default());
        let listener = socket.listen(BACKLOG)?.tap_io(|stream| {
            // Without it the connection is only slower.
            let _ = stream.set_nodelay(true);
        });
        let server = axum::serve(listener, rest::router(shared.clone()));
        tokio::spawn(server.with_graceful_shutdown(shared.closed.clone().cancelled_owned()).into_future());
        Ok(Self { _stop: Arc::new(shared.closed.clone().drop_guard()), shared })
    }

    /// The value for `DISCORD_API_URL`.
    pub fn url(&self) -> String {
        format!("http://{}", self.world().address)
    }

    /// The value for `DISCORD_TOKEN`.
    pub fn token(&self) -> String {
        self.world().token.clone()
    }

    /// Sets the shard count that `GET /gateway/bot` advises, which is 1 at first.
    pub fn recommend_shards(&self, shards: u64) {
        self.world().gateway.recommended_shards = shards;
    }

    /// Waits until every shard is connected and has read all news of servers. False after a minute.
    pub async fn ready(&self) -> bool {
        self.shared.until(CONNECT_PATIENCE, |world| world.gateway.is_ready().then_some(())).await.is_some()
    }

    /// What [`Self::ready`] waits for, as it is now.
    pub fn is_connected(&self) -> bool {
        self.world().gateway.is_ready()
    }

    /// Like [`Self::ready`], for one shard.
    pub async fn shard_ready(&self, shard: u64) -> bool {
        let is_ready = |world: &World| world.gateway.shard_is_ready(shard).then_some(());
        self.shared.until(CONNECT_PATIENCE, is_ready).await.is_some()
    }

    /// Call this after killing a bot, so that [`Self::ready`] waits for the next one.
    pub fn end_sessions(&self) {
        self.world().gateway.end_sessions();
    }

    /// How many sessions the bot has begun.
    pub fn identifies(&self) -> usize {
        self.world().gateway.identifies
    }

    pub fn resumes(&self) -> usize {
        self.world().gateway.resumes
    }

    /// Every command that can be run, in the order registered.
    pub fn commands(&self) -> Arc<[Command]> {
        self.world().commands.clone()
    }

    pub fn faults(&self) -> Vec<Fault> {
        self.world().faults.clone()
    }

    /// Every version of every message, oldest first, without the first `skip`.
    pub fn history(&self, skip: usize) -> Vec<Message> {
        self.world().history.get(skip..).unwrap_or_default().to_vec()
    }

    pub fn history_len(&self) -> usize {
        self.world().history.len()
    }

    /// Waits for a version that `wanted` accepts, looking at all but the first `skip` of the history.
    pub async fn wait_for(
        &self,
        mut skip: usize,
        patience: Duration,
        wanted: impl Fn(&Message) -> bool,
    ) -> Option<Message> {
        let look = |world: &World| {
            let found = world.history.iter().skip(skip).find(|message| wanted(message)).cloned();
            skip = skip.max(world.history.len());
            found
        };
        self.shared.until(patience, look).await
    }

    /// A message as it stands, unless it was deleted.
    pub fn message(&self, id: u64) -> Option<Message> {
        self.world().message(id).cloned()
    }

    /// A press of each button that can be seen from a seat, with its label, newest message first.
    pub fn buttons(&self, seat: &Seat) -> Vec<(String, Action)> {
        let world = self.world();
        let visible = world.standing().filter(|message| message.is_visible_from(seat));
        let presses = visible.flat_map(|message| {
            message.buttons.iter().filter(|button| button.is_pressable()).filter_map(|button| {
                let press = Action::Press { message: message.clone(), custom_id: button.custom_id.clone()? };
                Some((button.label.clone(), press))
            })
        });
        presses.collect()
    }

    /// The newest file of this name that the bot has sent.
    pub fn sent_file(&self, name: &str) -> Option<File> {
        let world = self.world();
        world.history.iter().rev().flat_map(|message| &message.files).find(|file| file.name == name).cloned()
    }

    /// Everyone who has acted or been named in an option.
    pub fn users(&self) -> Vec<String> {
        self.world().users.values().cloned().collect()
    }

    /// Every channel and thread that has been used.
    pub fn places(&self) -> Vec<Place> {
        let world = self.world();
        world
            .channels
            .values()
            .map(|(seat, _)| seat.place.clone())
            .filter(|place| *place != Place::Dm)
            .collect()
    }

    pub(super) fn grant(&self, leeway: Duration) {
        self.world().leeway = leeway;
    }

    pub(super) fn user_named(&self, id: u64) -> Option<String> {
        self.world().users.get(&id).cloned()
    }

    pub(super) fn place_named(&self, id: u64) -> Option<Place> {
        self.world().channels.get(&id).map(|(seat, _)| seat.place.clone())
    }

    fn world(&self) -> MutexGuard<'_, World> {
        self.shared.lock()
    }
}
