//! An action as the gateway reports it.

use serde_json::{Value, json};

use super::echo;
use super::interaction::{Action, Interaction};
use super::trouble::ChannelState;
use super::wire::{self, APPLICATION};
use super::world::World;
use crate::local::message::File;
use crate::local::place::{GM, Seat, server_id};
use crate::local::tree::{Argument, Invocation, OptionKind};

pub(super) fn build(world: &mut World, id: u64, asked: &Interaction, action: Action) -> Value {
    let seat = &asked.seat;
    let forbidden = world.channel_state(seat) == ChannelState::Forbidden;
    let mut payload = json!({
        "id": id.to_string(), "application_id": APPLICATION.to_string(), "type": asked.kind as u8,
        "token": asked.token, "version": 1, "locale": "en-US", "entitlements": [],
        "attachment_size_limit": File::MOST_BYTES, "authorizing_integration_owners": {},
        "channel_id": seat.channel_id().to_string(), "channel": wire::channel(seat),
        "app_permissions": if forbidden { 0 } else { world.bot_permissions() }.to_string(),
        "context": u8::from(seat.place.server().is_none()),
    });
    match seat.place.server() {
        Some(server) => {
            payload["guild_id"] = json!(server_id(server).to_string());
            payload["member"] = wire::member(&seat.user);
        }
        None => payload["user"] = wire::user(&seat.user),
    }
    payload["data"] = match action {
        Action::Run(invocation) => command(world, invocation, None),
        Action::Suggest { invocation, option, typed } => {
            let declared = world.commands.iter().filter(|command| command.name == invocation.command);
            let declared = declared.flat_map(|command| &command.options).find(|known| known.name == option);
            let kind = declared.map_or(OptionKind::Text, |known| known.kind);
            let focused = json!({"name": option, "type": kind as u8, "value": typed, "focused": true});
            command(world, invocation, Some(focused))
        }
        Action::Press { message, custom_id } => {
            payload["message"] = echo::message(world, &message);
            json!({"custom_id": custom_id, "component_type": 2})
        }
        Action::Choose { message, custom_id, values } => {
            payload["message"] = echo::message(world, &message);
            json!({"custom_id": custom_id, "component_type": 3, "values": values})
        }
        Action::Submit { form, values } => {
            if let Some(message) = form.message.and_then(|id| world.message(id)) {
                payload["message"] = echo::message(world, message);
            }
            let fields = form.fields.iter().zip(values).map(|(field, value)| {
                json!({"type": 18, "component": {"type": 4, "custom_id": field.custom_id, "value": value}})
            });
            json!({"custom_id": form.custom_id, "components": fields.collect::<Value>()})
        }
    };
    payload
}

fn command(world: &mut World, invocation: Invocation, focused: Option<Value>) -> Value {
    let mut resolved = json!({});
    let given = invocation.options.into_iter().map(|(name, argument)| {
        let (kind, value) = resolve(world, argument, &mut resolved);
        json!({"name": name, "type": kind as u8, "value": value})
    });
    let mut options: Value = given.chain(focused).collect();
    let mut path = invocation.command.split(' ');
    let name = path.next();
    // Innermost first: the subcommand is type 1 and its group type 2.
    for (branch, kind) in path.rev().zip(1..) {
        options = json!([{"name": branch, "type": kind, "options": options}]);
    }
    json!({"id": APPLICATION.to_string(), "type": 1, "name": name, "options": options, "resolved": resolved})
}

/// An option's value. One that is an id has its object put in `resolved`.
fn resolve(world: &mut World, argument: Argument, resolved: &mut Value) -> (OptionKind, Value) {
    match argument {
        Argument::Text(text) => (OptionKind::Text, json!(text)),
        Argument::Integer(integer) => (OptionKind::Integer, json!(integer)),
        Argument::Number(number) => (OptionKind::Number, json!(number)),
        Argument::Boolean(boolean) => (OptionKind::Boolean, json!(boolean)),
        Argument::User(name) => {
            let id = world.add_user(&name).to_string();
            let member = wire::member(&name);
            resolved["users"][&id] = wire::user(&name);
            resolved["members"][&id] = json!({"roles": [], "permissions": member["permissions"]});
            (OptionKind::User, json!(id))
        }
        Argument::Channel(place) => {
            let seat = Seat::new(GM, place);
            let id = world.add_seat(&seat).to_string();
            resolved["channels"][&id] = wire::channel(&seat);
            (OptionKind::Channel, json!(id))
        }
        Argument::File(mut file) => {
            world.store_file(&mut file);
            let id = file.id.to_string();
            resolved["attachments"][&id] = echo::attachment(world, &file);
            (OptionKind::File, json!(id))
        }
    }
}
