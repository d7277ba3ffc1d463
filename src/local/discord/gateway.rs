//! The websocket, and what the bot may say on it.

use std::sync::Arc;
use std::time::Duration;

use axum::extract::State;
use axum::extract::ws::{CloseFrame, Message as Frame, WebSocket, WebSocketUpgrade};
use axum::http::Uri;
use axum::response::Response;
use serde_json::{Value, json};
use tokio::sync::mpsc::unbounded_channel;

use super::sessions::{Gateway, Link, Session, close, invalid_session, text};
use super::trouble::{Presence, Stall};
use super::wire;
use super::world::{Shared, World, random_key};

const HEARTBEAT: Duration = Duration::from_millis(41_250);

pub(super) async fn upgrade(
    State(shared): State<Arc<Shared>>,
    uri: Uri,
    request: WebSocketUpgrade,
) -> Response {
    shared.lock().gateway.connections.push(uri.path().to_owned());
    let stall = shared.lock().troubles.stalls.pop_front();
    if stall == Some(Stall::Upgrade) {
        shared.closed.cancelled().await;
    }
    request.on_upgrade(move |socket| async move {
        shared.closed.run_until_cancelled(converse(&shared, socket, stall)).await;
    })
}

async fn converse(shared: &Shared, mut socket: WebSocket, stall: Option<Stall>) {
    let (link, mut outgoing) = unbounded_channel();
    if stall != Some(Stall::Hello) {
        let interval = shared.lock().troubles.heartbeat.unwrap_or(HEARTBEAT).as_millis() as u64;
        let _ = link.send(Some(text(&json!({"op": 10, "d": {"heartbeat_interval": interval}}))));
    }
    loop {
        tokio::select! {
            // Reading on after a close frame is what sends the answering one.
            heard = socket.recv() => {
                let Some(Ok(frame)) = heard else { break };
                if let Some(response) = hear(&mut shared.lock(), &link, frame, stall.is_some()) {
                    let _ = link.send(Some(response));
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

fn hear(world: &mut World, link: &Link, frame: Frame, is_stalled: bool) -> Option<Frame> {
    match frame {
        Frame::Text(payload) => return handle_op(world, link, &payload, is_stalled),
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

fn handle_op(world: &mut World, link: &Link, payload: &str, is_stalled: bool) -> Option<Frame> {
    let Ok(payload) = serde_json::from_str::<Value>(payload) else { return Some(close(4002)) };
    let data = &payload["d"];
    let token = data["token"].as_str().map(|token| token.trim_start_matches("Bot "));
    match payload["op"].as_u64() {
        Some(1) if world.troubles.ignores_heartbeats => None,
        Some(2 | 6) if is_stalled => None,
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
    let mut session = Session::new(random_key(), link.clone());
    let servers = world.servers.iter();
    let own =
        servers.filter(|(id, (_, presence))| (*id >> 22) % shards == shard && *presence != Presence::Removed);
    let listed = own.clone().map(|(id, _)| json!({"id": id.to_string(), "unavailable": true}));
    let ready = json!({
        "v": 10, "user": wire::bot(), "application": wire::application(), "shard": [shard, shards],
        "guilds": listed.collect::<Value>(), "session_id": session.id,
        "resume_gateway_url": format!("ws://{}/resume", world.address),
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
