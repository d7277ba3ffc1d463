//! The websocket: a session for each shard, which outlives its connection until it is resumed.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use axum::extract::State;
use axum::extract::ws::{CloseFrame, Message as Frame, Utf8Bytes, WebSocket, WebSocketUpgrade};
use axum::response::Response;
use serde_json::{Value, json};
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};

use super::trouble::{Disconnect, Presence};
use super::wire;
use super::world::{Shared, World, random_key};

const HEARTBEAT_MS: u64 = 41_250;

/// The way to a connection's task. `None` makes it drop the socket.
type Link = UnboundedSender<Option<Frame>>;

#[derive(Default)]
pub(super) struct Gateway {
    /// What `GET /gateway/bot` advises.
    pub recommended_shards: u64,
    /// The shard count of the latest Identify.
    shards: u64,
    sessions: HashMap<u64, Session>,
    pub identifies: usize,
    pub resumes: usize,
}

pub(super) struct Session {
    id: String,
    link: Option<Link>,
    sequence: u64,
    /// Events that no heartbeat has acknowledged yet.
    replay: VecDeque<(u64, Utf8Bytes)>,
    receipt_wanted: u64,
    receipt_given: u64,
}

impl Session {
    pub fn dispatch(&mut self, event: &str, data: &str) {
        self.sequence += 1;
        let text = Utf8Bytes::from(format!(r#"{{"op":0,"s":{},"t":"{event}","d":{data}}}"#, self.sequence));
        self.replay.push_back((self.sequence, text.clone()));
        self.send(Some(Frame::Text(text)));
    }

    /// A ping, whose pong shows that the bot has read everything before it.
    pub fn ask_for_receipt(&mut self) {
        self.receipt_wanted = self.sequence;
        self.send(Some(Frame::Ping(self.sequence.to_string().into())));
    }

    fn send(&self, frame: Option<Frame>) {
        if let Some(link) = &self.link {
            // A dead connection misses the event, as on Discord; a resume replays it.
            let _ = link.send(frame);
        }
    }

    fn is_on(&self, link: &Link) -> bool {
        self.link.as_ref().is_some_and(|own| own.same_channel(link))
    }
}

impl Gateway {
    /// DMs, which have no server, go to shard 0.
    pub fn session_for(&mut self, server: Option<u64>) -> Option<&mut Session> {
        self.sessions.get_mut(&(server.unwrap_or(0) >> 22).checked_rem(self.shards)?)
    }

    pub fn shard_is_ready(&self, shard: u64) -> bool {
        let session = self.sessions.get(&shard);
        session
            .is_some_and(|session| session.link.is_some() && session.receipt_given >= session.receipt_wanted)
    }

    pub fn is_ready(&self) -> bool {
        (0..self.shards.max(1)).all(|shard| self.shard_is_ready(shard))
    }

    pub fn disconnect(&mut self, how: Disconnect) {
        for session in self.sessions.values_mut() {
            session.send(match how {
                Disconnect::Drop => None,
                Disconnect::Reconnect => Some(text(&json!({"op": 7, "d": null}))),
                Disconnect::InvalidSession => Some(invalid_session()),
                Disconnect::Close(code) => Some(close(code)),
            });
            session.link = None;
        }
        if matches!(how, Disconnect::InvalidSession | Disconnect::Close(4007 | 4009)) {
            self.sessions.clear();
        }
    }

    pub fn end_sessions(&mut self) {
        self.disconnect(Disconnect::Close(4009));
    }

    fn session_on(&mut self, link: &Link) -> Option<&mut Session> {
        self.sessions.values_mut().find(|session| session.is_on(link))
    }
}

pub(super) async fn upgrade(State(shared): State<Arc<Shared>>, request: WebSocketUpgrade) -> Response {
    request.on_upgrade(|socket| async move {
        shared.closed.run_until_cancelled(converse(&shared, socket)).await;
    })
}

async fn converse(shared: &Shared, mut socket: WebSocket) {
    let (link, mut outgoing) = unbounded_channel();
    let _ = link.send(Some(text(&json!({"op": 10, "d": {"heartbeat_interval": HEARTBEAT_MS}}))));
    loop {
        tokio::select! {
            // Reading on after a close frame is what sends the answering one.
            heard = socket.recv() => {
                let Some(Ok(frame)) = heard else { break };
                if let Some(answer) = hear(&mut shared.lock(), &link, frame) {
                    let _ = link.send(Some(answer));
                }
                shared.changed.notify_waiters();
            }
            queued = outgoing.recv() => {
                let Some(Some(frame)) = queued else { break };
                if socket.send(frame).await.is_err() {
                    break;
                }
            }
        }
    }
    if let Some(session) = shared.lock().gateway.session_on(&link) {
        session.link = None;
    }
}

fn hear(world: &mut World, link: &Link, frame: Frame) -> Option<Frame> {
    match frame {
        Frame::Text(payload) => return obey(world, link, &payload),
        Frame::Pong(receipt) => {
            world.gateway.session_on(link)?.receipt_given = str::from_utf8(&receipt).ok()?.parse().ok()?;
        }
        Frame::Close(Some(CloseFrame { code: 1000 | 1001, .. })) => {
            world.gateway.sessions.retain(|_, session| !session.is_on(link));
        }
        Frame::Close(_) => world.gateway.session_on(link)?.link = None,
        Frame::Binary(_) | Frame::Ping(_) => {}
    }
    None
}

fn obey(world: &mut World, link: &Link, payload: &str) -> Option<Frame> {
    let Ok(payload) = serde_json::from_str::<Value>(payload) else { return Some(close(4002)) };
    let data = &payload["d"];
    let token = data["token"].as_str().map(|token| token.trim_start_matches("Bot "));
    match payload["op"].as_u64() {
        Some(1) => {
            if let (Some(session), Some(seen)) = (world.gateway.session_on(link), data.as_u64()) {
                let acknowledged = session.replay.partition_point(|(sequence, _)| *sequence <= seen);
                session.replay.drain(..acknowledged);
            }
            Some(text(&json!({"op": 11})))
        }
        Some(2 | 6) if token != Some(&world.token) => Some(close(4004)),
        Some(2) => identify(world, link, data),
        Some(6) => resume(&mut world.gateway, link, data),
        // A presence update.
        Some(3) => None,
        _ => Some(close(4001)),
    }
}

fn identify(world: &mut World, link: &Link, data: &Value) -> Option<Frame> {
    let (shard, shards) = (data["shard"][0].as_u64().unwrap_or(0), data["shard"][1].as_u64().unwrap_or(1));
    let intents = serenity::all::GatewayIntents::from_bits_truncate(data["intents"].as_u64().unwrap_or(0));
    if let Some(code) = world.troubles.sessions_refused {
        return Some(close(code));
    }
    if shard >= shards {
        return Some(close(4010));
    }
    if intents.is_privileged() {
        return Some(close(4014));
    }
    if shards != world.gateway.shards {
        world.gateway.end_sessions();
        world.gateway.shards = shards;
    }
    let mut session = Session {
        id: random_key(),
        link: Some(link.clone()),
        sequence: 0,
        replay: VecDeque::new(),
        receipt_wanted: 0,
        receipt_given: 0,
    };
    let servers = world.servers.iter();
    let own =
        servers.filter(|(id, (_, presence))| (*id >> 22) % shards == shard && *presence != Presence::Removed);
    let listed = own.clone().map(|(id, _)| json!({"id": id.to_string(), "unavailable": true}));
    let ready = json!({
        "v": 10, "user": wire::bot(), "application": wire::application(), "shard": [shard, shards],
        "guilds": listed.collect::<Value>(), "session_id": session.id, "resume_gateway_url": url(world),
    });
    session.dispatch("READY", &ready.to_string());
    for (id, (name, _)) in own.filter(|(_, (_, presence))| *presence == Presence::Joined) {
        session.dispatch("GUILD_CREATE", &wire::guild(*id, name).to_string());
    }
    session.ask_for_receipt();
    world.gateway.identifies += 1;
    if let Some(replaced) = world.gateway.sessions.insert(shard, session).filter(|old| !old.is_on(link)) {
        replaced.send(Some(close(4009)));
    }
    None
}

fn resume(gateway: &mut Gateway, link: &Link, data: &Value) -> Option<Frame> {
    let Some(session) = gateway.sessions.values_mut().find(|session| data["session_id"] == session.id) else {
        return Some(invalid_session());
    };
    session.link = Some(link.clone());
    let seen = data["seq"].as_u64().unwrap_or(0);
    for (_, event) in session.replay.iter().filter(|(sequence, _)| *sequence > seen) {
        session.send(Some(Frame::Text(event.clone())));
    }
    session.dispatch("RESUMED", "{}");
    session.ask_for_receipt();
    gateway.resumes += 1;
    None
}

pub(super) fn url(world: &World) -> String {
    format!("ws://{}/gateway", world.address)
}

fn text(payload: &Value) -> Frame {
    Frame::text(payload.to_string())
}

fn invalid_session() -> Frame {
    text(&json!({"op": 9, "d": false}))
}

fn close(code: u16) -> Frame {
    Frame::Close(Some(CloseFrame { code, reason: Utf8Bytes::default() }))
}
