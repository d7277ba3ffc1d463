//! A message and its files, as Discord sends them back to the bot.

use serde_json::{Value, json};

use super::wire::{EPHEMERAL, LAYOUT, bot};
use super::world::World;
use crate::local::message::{Audience, Button, File, Menu, Message};

pub(super) fn attachment(world: &World, file: &File) -> Value {
    let url = format!("http://{}/attachments/{}/{}", world.address, file.id, world.download_key);
    json!({
        "id": file.id.to_string(), "filename": file.name, "description": file.alt,
        "size": file.bytes.len(), "url": url, "proxy_url": url,
    })
}

pub(super) fn message(world: &World, message: &Message) -> Value {
    let row = |components: Value| json!({"type": 1, "components": components});
    let menus = message.menus.iter().map(|it| row(json!([menu(it)])));
    let rows =
        menus.chain(message.buttons.chunks(5).map(|buttons| row(buttons.iter().map(button).collect())));
    let mut flags = if matches!(message.audience, Audience::Only(_)) { EPHEMERAL } else { 0 };
    let (content, components) = match message.layout {
        Some(layout) => {
            flags |= LAYOUT;
            let parts: Value =
                [json!({"type": 10, "content": message.content})].into_iter().chain(rows).collect();
            ("", json!([{"type": 17, "accent_color": layout.colour, "components": parts}]))
        }
        None => (&*message.content, rows.collect()),
    };
    let mut author = bot();
    if let Some(speaker) = &message.speaker {
        let avatar = speaker.portrait.as_ref().map(|it| format!("{:032x}", crate::hash::stable(it.bytes())));
        author = json!({"id": speaker.webhook.to_string(), "username": speaker.name, "avatar": avatar, "bot": true});
    }
    json!({
        "id": message.id.to_string(), "channel_id": message.channel_id.to_string(), "type": 0,
        "author": author, "content": content, "components": components, "flags": flags,
        "attachments": message.files.iter().map(|file| attachment(world, file)).collect::<Value>(),
        "timestamp": serenity::all::MessageId::new(message.id).created_at(),
        "tts": false, "pinned": false, "mention_everyone": false,
        "mentions": [], "mention_roles": [], "embeds": [],
    })
}

fn button(button: &Button) -> Value {
    let mut json =
        json!({"type": 2, "style": button.style, "label": button.label, "disabled": button.disabled});
    match &button.custom_id {
        Some(custom_id) => json["custom_id"] = json!(custom_id),
        None => json["url"] = json!(button.url),
    }
    json
}

fn menu(menu: &Menu) -> Value {
    json!({
        "type": 3, "custom_id": menu.custom_id, "placeholder": menu.prompt, "options": menu.items,
        "min_values": menu.counts.start(), "max_values": menu.counts.end(),
    })
}
