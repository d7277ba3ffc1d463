//! Ordinary messages, which need a channel that will take them.

use std::time::{Duration, Instant};

use axum::http::StatusCode;
use serde_json::json;
use serenity::all::Permissions;

use super::call::{Call, Served};
use super::draft::{Draft, bare, blank};
use super::fault::{FaultKind, Refusal};
use super::trouble::{ChannelState, Presence};
use super::world::World;
use super::{echo, wire};
use crate::local::message::{Audience, Message};
use crate::local::place::{Place, Seat, server_id};

/// Discord promises only "a few minutes".
const NONCE_LIFE: Duration = Duration::from_secs(120);

pub(super) fn create_message(world: &mut World, call: Call) -> Served {
    let channel = call.id(0);
    let draft = Draft::read(&call.json, call.uploads)?;
    let (seat, state) = reach(world, channel)?;
    require_unlocked(state)?;
    if seat.place == Place::Dm && world.closed_dms.contains(&seat.user) {
        return Err(Refusal::new(StatusCode::FORBIDDEN, 50007, "Cannot send messages to this user"));
    }
    let nonce = draft.enforced_nonce().map(|nonce| (channel, nonce));
    if let Some((index, sent)) = nonce.as_ref().and_then(|nonce| world.nonces.get(nonce))
        && sent.elapsed() < NONCE_LIFE
    {
        return Ok(Some(echo::message(world, &world.history[*index])));
    }
    if draft.is_ephemeral() {
        world.fault(FaultKind::PrivacyIgnored, "a channel message cannot be ephemeral".to_owned());
    }
    let message = blank(world, &seat, false);
    let message = draft.write(world, message)?;
    if let Some(nonce) = nonce {
        world.nonces.insert(nonce, (world.history.len() - 1, Instant::now()));
    }
    // A new message reopens an archived thread.
    world.channels.insert(channel, (seat, ChannelState::Open));
    Ok(Some(echo::message(world, &message)))
}

/// The message that a call names, if the bot may change it.
fn own_message(world: &World, call: &Call) -> Result<Message, Refusal> {
    let (channel, id) = (call.id(0), call.id(1));
    let (_, state) = reach(world, channel)?;
    let message = world.message(id).filter(|message| message.channel_id == channel);
    // An ephemeral message is in no channel's history.
    let message = message.filter(|message| !matches!(message.audience, Audience::Only(_)));
    let message = message.cloned().ok_or_else(|| Refusal::unknown(10008, "Message"))?;
    if message.speaker.is_some() {
        return Err(Refusal::new(StatusCode::FORBIDDEN, 50005, "The message was authored by another user"));
    }
    require_open(state).map(|()| message)
}

pub(super) fn edit_message(world: &mut World, call: Call) -> Served {
    let message = own_message(world, &call);
    let message = Draft::read(&call.json, call.uploads)?.write(world, message?)?;
    Ok(Some(echo::message(world, &message)))
}

pub(super) fn delete_message(world: &mut World, call: &Call) -> Served {
    world.delete(own_message(world, call)?);
    Ok(None)
}

/// A forbidden channel can still be seen, with an overwrite that denies sending to everyone.
pub(super) fn describe(world: &World, call: &Call) -> Served {
    let known = world.channels.get(&call.id(0)).map(|(seat, _)| seat);
    let forbidden = known.filter(|seat| world.channel_state(seat) == ChannelState::Forbidden);
    let seat = forbidden.cloned().map_or_else(|| reach(world, call.id(0)).map(|(seat, _)| seat), Ok)?;
    let mut channel = wire::channel(&seat);
    channel["guild_id"] = json!(seat.place.server().map(|name| server_id(name).to_string()));
    let denied = forbidden.map(|_| Permissions::SEND_MESSAGES | Permissions::SEND_MESSAGES_IN_THREADS);
    channel["permission_overwrites"] = denied
        .into_iter()
        .map(|denied| json!({"id": channel["guild_id"], "deny": denied, "allow": "0"}))
        .collect();
    Ok(Some(channel))
}

pub(super) fn open_dm(world: &mut World, call: &Call) -> Served {
    let user = bare(&call.json["recipient_id"]).parse().ok().and_then(|id| world.users.get(&id));
    let seat = Seat::new(user.ok_or_else(|| Refusal::unknown(10013, "User"))?, Place::Dm);
    world.add_seat(&seat);
    Ok(Some(wire::channel(&seat)))
}

pub(super) fn require_unlocked(state: ChannelState) -> Result<(), Refusal> {
    match state {
        ChannelState::Locked => Err(Refusal::new(StatusCode::FORBIDDEN, 160_005, "Thread is locked")),
        _ => Ok(()),
    }
}

pub(super) fn require_open(state: ChannelState) -> Result<(), Refusal> {
    match state {
        ChannelState::Open => Ok(()),
        _ => Err(Refusal::new(StatusCode::BAD_REQUEST, 50083, "Thread is archived")),
    }
}

pub(super) fn reach(world: &World, channel: u64) -> Result<(Seat, ChannelState), Refusal> {
    let (seat, _) = world.channels.get(&channel).ok_or_else(|| Refusal::unknown(10003, "Channel"))?;
    match (world.presence(seat), world.channel_state(seat)) {
        (Presence::Removed, _) | (_, ChannelState::NotJoined) => {
            Err(Refusal::new(StatusCode::FORBIDDEN, 50001, "Missing Access"))
        }
        (Presence::Outage, _) => Err(Refusal::new(StatusCode::SERVICE_UNAVAILABLE, 0, "Service Unavailable")),
        (_, ChannelState::Deleted) => Err(Refusal::unknown(10003, "Channel")),
        (_, ChannelState::Forbidden) => {
            Err(Refusal::new(StatusCode::FORBIDDEN, 50013, "Missing Permissions"))
        }
        (_, state) => Ok((seat.clone(), state)),
    }
}
