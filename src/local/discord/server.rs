//! The server itself, and what can be asked of it.

use std::io;
use std::net::Ipv4Addr;
use std::sync::{Arc, MutexGuard};
use std::time::Duration;

use axum::serve::ListenerExt;
use tokio::net::TcpSocket;
use tokio_util::sync::DropGuard;

use super::fault::Fault;
use super::interaction::Action;
use super::routes;
use super::world::{Shared, World};
use crate::local::message::{File, Menu, Message};
use crate::local::place::{Place, Seat};
use crate::local::tree::Command;

/// Room for a burst of connections, each of which would otherwise wait a second to try again.
const BACKLOG: u32 = 4096;
/// The bot begins its sessions 5 s apart.
const CONNECT_PATIENCE: Duration = Duration::from_secs(60);

/// A handle to the server, which stops when the last clone is dropped.
#[derive(Clone)]
pub struct Discord {
    shared: Arc<Shared>,
    _stop: Arc<DropGuard>,
}

/// A menu, and the message that it is under.
#[derive(Clone, Debug)]
pub struct ShownMenu {
    pub message: Message,
    pub menu: Menu,
}

impl ShownMenu {
    /// The choice of the items at these positions. Like Discord's client, a caller keeps to `menu.counts`.
    pub fn choose(&self, positions: &[usize]) -> Action {
        let values = positions.iter().map(|position| self.menu.items[*position].value.clone()).collect();
        Action::Choose { message: self.message.clone(), custom_id: self.menu.custom_id.clone(), values }
    }
}

impl Discord {
    /// Listens on a free port of 127.0.0.1. The user `gm` and the channel `table` exist from the start.
    pub async fn start() -> io::Result<Self> {
        let socket = TcpSocket::new_v4()?;
        socket.bind((Ipv4Addr::LOCALHOST, 0).into())?;
        let shared = Arc::new(Shared::new(socket.local_addr()?));
        shared.lock().add_seat(&Seat::default());
        let listener = socket.listen(BACKLOG)?.tap_io(|stream| {
            // Without it the connection is only slower.
            let _ = stream.set_nodelay(true);
        });
        let server = axum::serve(listener, routes::router(shared.clone()));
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

    /// Waits until there are commands, and every shard has read all news of servers. False after a minute.
    pub async fn ready(&self) -> bool {
        let is_ready = |world: &World| (world.gateway.is_ready() && !world.commands.is_empty()).then_some(());
        self.shared.until(CONNECT_PATIENCE, is_ready).await.is_some()
    }

    /// Whether every shard is connected now.
    pub fn is_connected(&self) -> bool {
        self.world().gateway.is_ready()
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

    /// The path that each connection to the gateway has asked for: `/gateway/` or `/resume/`.
    pub fn connections(&self) -> Vec<String> {
        self.world().gateway.connections.clone()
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

    /// Each menu that can be used from a seat, newest message first.
    pub fn menus(&self, seat: &Seat) -> Vec<ShownMenu> {
        let world = self.world();
        let visible = world.standing().filter(|message| message.is_visible_from(seat));
        let menus = visible.flat_map(|message| {
            message.menus.iter().map(|menu| ShownMenu { message: message.clone(), menu: menu.clone() })
        });
        menus.collect()
    }

    /// The newest file of this name that the bot has sent.
    pub fn sent_file(&self, name: &str) -> Option<File> {
        let world = self.world();
        world.history.iter().rev().flat_map(|message| &message.files).find(|file| file.name == name).cloned()
    }

    /// How many webhooks there are, in all channels.
    pub fn webhooks(&self) -> usize {
        self.world().webhooks.iter().filter(|hook| !hook.is_deleted).count()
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

    pub(crate) fn grant(&self, leeway: Duration) {
        self.world().leeway = leeway;
    }

    pub(in crate::local) fn user_named(&self, id: u64) -> Option<String> {
        self.world().users.get(&id).cloned()
    }

    pub(in crate::local) fn place_named(&self, id: u64) -> Option<Place> {
        self.world().channels.get(&id).map(|(seat, _)| seat.place.clone())
    }

    pub(super) fn world(&self) -> MutexGuard<'_, World> {
        self.shared.lock()
    }
}
