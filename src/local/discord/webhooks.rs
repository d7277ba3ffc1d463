//! Channel webhooks, which post under any name with their current avatar.

use axum::http::StatusCode;
use serde_json::{Value, json};

use super::call::{Call, Served};
use super::channels::{reach, require_open, require_unlocked};
use super::draft::{Draft, blank};
use super::echo;
use super::fault::{FaultKind, Refusal, limit, limit_text, require};
use super::trouble::ChannelState;
use super::wire::APPLICATION;
use super::world::{Webhook, World, random_key};
use crate::local::message::{Message, Speaker};
use crate::local::place::{Place, Seat};

const IN_A_CHANNEL: usize = 15;

impl Webhook {
    fn json(&self) -> Value {
        json!({
            "id": self.id.to_string(), "type": 1, "channel_id": self.channel.to_string(), "name": self.name,
            "avatar": self.avatar.as_ref().map(|_| "0".repeat(32)), "token": self.token,
            "application_id": APPLICATION.to_string(),
        })
    }
}

fn name_in(json: &Value) -> Result<String, Refusal> {
    let name = json.as_str().unwrap_or_default();
    limit_text("a webhook's name", name, 1..=80)?;
    let is_reserved = ["clyde", "discord"].iter().any(|word| name.to_lowercase().contains(word));
    require(!is_reserved, "a webhook's name holds a reserved word")?;
    Ok(name.to_owned())
}

fn of_channel(world: &World, channel: u64) -> Result<Vec<&Webhook>, Refusal> {
    let (seat, _) = reach(world, channel)?;
    require(matches!(seat.place, Place::Channel { .. }), "a thread or DM has no webhooks")?;
    if world.forbids_webhooks {
        return Err(Refusal::new(StatusCode::FORBIDDEN, 50013, "Missing Permissions"));
    }
    Ok(world.webhooks.iter().filter(|it| it.channel == channel && !it.is_deleted).collect())
}

pub(super) fn list(world: &World, call: &Call) -> Served {
    Ok(Some(of_channel(world, call.id(0))?.into_iter().map(Webhook::json).collect()))
}

pub(super) fn create(world: &mut World, call: &Call) -> Served {
    let (channel, name) = (call.id(0), name_in(&call.json["name"])?);
    limit("webhooks in a channel", of_channel(world, channel)?.len() + 1, 1..=IN_A_CHANNEL)?;
    let (id, token) = (world.next_id(), random_key());
    let hook = Webhook { id, channel, token, name, avatar: None, is_deleted: false, is_known_gone: false };
    let json = hook.json();
    world.webhooks.push(hook);
    Ok(Some(json))
}

fn find<'a>(world: &'a mut World, call: &Call) -> Result<&'a mut Webhook, Refusal> {
    let unknown = || Refusal::unknown(10015, "Webhook");
    let hook = world.webhooks.iter_mut().find(|it| it.id == call.id(0) && it.token == call.path[1]);
    let hook = hook.filter(|it| !it.is_known_gone).ok_or_else(|| unknown().blame(FaultKind::Invalid))?;
    hook.is_known_gone = hook.is_deleted;
    if hook.is_deleted { Err(unknown()) } else { Ok(hook) }
}

pub(super) fn modify(world: &mut World, call: &Call) -> Served {
    let (hook, avatar) = (find(world, call)?, call.json["avatar"].as_str());
    let is_picture = |it: &str| {
        ["png", "jpeg", "gif"].iter().any(|kind| it.starts_with(&format!("data:image/{kind};base64,")))
    };
    require(avatar.is_none_or(is_picture), "an avatar is not a picture's data")?;
    hook.avatar = avatar.map(str::to_owned);
    Ok(Some(hook.json()))
}

/// The webhook's channel, or the thread under it that the call names.
fn destination(world: &mut World, call: &Call) -> Result<(Seat, ChannelState), Refusal> {
    let home = find(world, call)?.channel;
    let (seat, state) = reach(world, call.thread.unwrap_or(home))?;
    let is_under = call.thread.is_none() || seat.place.parent().is_some_and(|parent| parent.id() == home);
    require(is_under, "`thread_id` names no thread of the webhook's channel")?;
    Ok((seat, state))
}

pub(super) fn execute(world: &mut World, call: Call) -> Served {
    let (seat, state) = destination(world, &call)?;
    require_unlocked(state)?;
    let hook = find(world, &call)?;
    let name = call.json.get("username").map_or(Ok(hook.name.clone()), name_in)?;
    let speaker = Speaker { webhook: hook.id, name, portrait: hook.avatar.clone() };
    let mut message = blank(world, &seat, false);
    message.speaker = Some(speaker);
    let message = Draft::read(&call.json, call.uploads)?.write(world, message)?;
    world.channels.insert(seat.channel_id(), (seat, ChannelState::Open));
    Ok(call.waits.then(|| echo::message(world, &message)))
}

/// The message that a call names, if its webhook may change it.
fn own_post(world: &mut World, call: &Call) -> Result<Message, Refusal> {
    let (seat, state) = destination(world, call)?;
    let message = world.message(call.id(2)).filter(|message| {
        message.place == seat.place && message.speaker.as_ref().is_some_and(|it| it.webhook == call.id(0))
    });
    let message = message.cloned().ok_or_else(|| Refusal::unknown(10008, "Message"))?;
    require_open(state).map(|()| message)
}

pub(super) fn edit(world: &mut World, call: Call) -> Served {
    let message = own_post(world, &call)?;
    let message = Draft::read(&call.json, call.uploads)?.write(world, message)?;
    Ok(Some(echo::message(world, &message)))
}

pub(super) fn delete_post(world: &mut World, call: &Call) -> Served {
    let message = own_post(world, call)?;
    world.delete(message);
    Ok(None)
}

pub(super) fn delete(world: &mut World, call: &Call) -> Served {
    let hook = find(world, call)?;
    (hook.is_deleted, hook.is_known_gone) = (true, true);
    Ok(None)
}
