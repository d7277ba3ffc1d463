//! Where each of the gateway's events goes, and the errors that poise raises itself.

#[cfg(test)]
mod tests;

use std::convert::Infallible;
use std::sync::Arc;

use poise::FrameworkError;
use reqwest::Method;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;
use serde_json::{Value, json};
use serenity::all::{ComponentInteraction, Interaction, ModalInteraction, UnavailableGuild};

use super::incoming::Incoming;
use crate::discord::bot::Bot;
use crate::discord::gateway::framework::Framework;
use crate::discord::gateway::shards::Shards;
use crate::discord::gateway::{payload, presence};
use crate::discord::http::client::Call;
use crate::discord::http::components;
use crate::discord::http::message::{self, EPHEMERAL, LAYOUT};
use crate::ids::GuildId;
use crate::post::{Accent, Post};
use crate::session::press;
use crate::session::reply::{Failure, Reply};
use crate::view::buttons::Press;

#[derive(Deserialize)]
struct Ready {
    guilds: Vec<UnavailableGuild>,
}

/// Starts a task for an event that matters.
pub fn hear(framework: &Arc<Framework>, shard: u32, name: &str, data: &RawValue) {
    let (bot, shared) = (&framework.bot, framework.bot.clone());
    let id = |guild: &UnavailableGuild| GuildId(guild.id.into());
    match name {
        "READY" => {
            let Some(Ready { guilds }) = read(name, data) else { return };
            tracing::info!(shard, servers = guilds.len(), "connected to the gateway");
            let (shard, listed) =
                (Shards { first: shard, last: shard, ..bot.shards }, guilds.iter().map(id).collect());
            bot.spawn(async move { presence::listed(&shared, shard, listed).await });
        }
        "GUILD_CREATE" | "GUILD_DELETE" => {
            let guild = read::<UnavailableGuild>(name, data).filter(|guild| !guild.unavailable);
            match guild.as_ref().map(id) {
                // Every server sends one at each start, and a task for each would fill the memory.
                Some(guild) if name == "GUILD_CREATE" && !bot.presence.is_gone(guild) => {}
                Some(guild) if name == "GUILD_CREATE" => {
                    bot.spawn(async move { presence::invited(&shared, guild).await })
                }
                Some(guild) => bot.spawn(async move { presence::removed(&shared, guild).await }),
                None => {}
            }
        }
        "INTERACTION_CREATE" => {
            let (framework, data) = (framework.clone(), data.to_owned());
            bot.spawn(async move { interact(&framework, data).await });
        }
        _ => {}
    }
}

/// The warning leaves out the parser's own words, which may quote a secret.
fn read<T: DeserializeOwned>(name: &str, data: &RawValue) -> Option<T> {
    serde_json::from_str(data.get()).inspect_err(|_| tracing::warn!("cannot read an event: {name}")).ok()
}

/// The parts of an interaction that are kept while it waits.
enum Asked {
    Command(Box<Interaction>),
    Control(Box<Control>),
}

/// A button pressed, a choice from a menu, or a form filled in.
struct Control {
    asker: Incoming,
    id: String,
    given: Option<Vec<String>>,
    /// The colour of the message that it came from, if that is a layout.
    accent: Option<Accent>,
}

async fn interact(framework: &Framework, data: Box<RawValue>) {
    let Some(sent) = read::<Value>("INTERACTION_CREATE", &data) else { return };
    let Some(asked) = Asked::read(&framework.bot, &sent) else {
        return Box::pin(apologise(&framework.bot, &sent)).await;
    };
    drop((data, sent));
    match asked {
        Asked::Command(interaction) => Box::pin(framework.dispatch(*interaction)).await,
        Asked::Control(control) => Box::pin(control.answer()).await,
    }
}

impl Asked {
    fn read(bot: &Arc<Bot>, sent: &Value) -> Option<Self> {
        let (pared, data) = (payload::pared(sent), &sent["data"]);
        let command = |interaction| Some(Self::Command(Box::new(interaction)));
        let (mut asker, id, given) = match sent["type"].as_u64()? {
            payload::COMMAND => return command(Interaction::Command(serde_json::from_value(pared).ok()?)),
            payload::AUTOCOMPLETE => {
                return command(Interaction::Autocomplete(serde_json::from_value(pared).ok()?));
            }
            payload::COMPONENT => {
                let press: ComponentInteraction = serde_json::from_value(pared).ok()?;
                let chosen = Option::deserialize(&data["values"]).ok()?;
                (Incoming::of_button(bot, &press), press.data.custom_id, chosen)
            }
            payload::FORM => {
                let form: ModalInteraction = serde_json::from_value(pared).ok()?;
                (
                    Incoming::of_form(bot, &form),
                    components::form_id(&form.data.custom_id),
                    Some(components::typed_into(&data["components"])),
                )
            }
            _ => return None,
        };
        // A button may be pressed in a DM, which reaches the first shard whichever has its server.
        if let (None, Some(guild)) = (asker.errand.guild, id.parse().ok().and_then(|it: Press| it.guild())) {
            asker.errand.guild = Some(guild).filter(|it| bot.shards.own(*it) && !bot.presence.is_gone(*it));
        }
        let flags = sent["message"]["flags"].as_u64().unwrap_or(0);
        asker.from_private_message = flags & EPHEMERAL != 0;
        let accent = (flags & LAYOUT != 0).then(|| components::accent_of(&sent["message"]["components"]));
        Some(Self::Control(Box::new(Control { asker, id, given, accent })))
    }
}

impl Control {
    async fn answer(self: Box<Self>) {
        let Self { asker, id, given, accent } = *self;
        asker.answer(async { Ok(keep_layout(press::press(&asker, &id, given).await?, accent)) }).await;
    }
}

/// A layout can never be made plain again, so what takes its place is one too, unless it has a file to show.
fn keep_layout(mut reply: Reply, pressed: Option<Accent>) -> Reply {
    if reply.replaces && pressed.is_some() {
        reply.replaces = reply.files.is_empty() && reply.private.is_some();
        if let Some(post) = &mut reply.private {
            post.accent = post.accent.or(pressed);
        }
    }
    reply
}

async fn apologise(bot: &Bot, sent: &Value) {
    const UNREAD: &str = "Hireling cannot read what Discord sent for that, so nothing was changed. Ask whoever hosts the bot to upgrade it.";
    let kind = sent["type"].as_u64();
    tracing::warn!(kind, "cannot read an event: INTERACTION_CREATE");
    if let (Some(payload::COMMAND | payload::COMPONENT | payload::FORM), Some(id), Some(token)) =
        (kind, message::id_of(sent), sent["token"].as_str())
    {
        let body = json!({"type": 4, "data": message::body(&Post::text(UNREAD), None, true)});
        let call = Call::new(Method::POST, format!("/interactions/{id}/{token}/callback"), body);
        bot.http.call(&call).await.ok();
    }
}

/// poise's own handler would show the user an error chain, or say nothing.
pub async fn on_error(error: FrameworkError<'_, Arc<Bot>, Infallible>) {
    const OUTDATED: &str = "Hireling does not know that command in that form. Reload Discord, and try again.";
    let (bot, interaction, result) = match error {
        FrameworkError::UnknownInteraction { framework, interaction, .. } => {
            (framework.user_data, interaction, Ok(OUTDATED))
        }
        other => {
            let Some(poise::Context::Application(ctx)) = other.ctx() else {
                return tracing::error!("the command framework failed");
            };
            let result = match other {
                FrameworkError::GuildOnly { .. } => {
                    Ok("That command is for a server's channels. `/roll` and `/help` work here.")
                }
                FrameworkError::CommandPanic { .. } => Err(Failure::Fault("a handler panicked".to_owned())),
                _ => Ok(OUTDATED),
            };
            (ctx.framework.user_data, ctx.interaction, result)
        }
    };
    if interaction.data.autocomplete().is_none() {
        Incoming::of_command(bot, interaction).answer(async { result.map(Reply::private) }).await;
    }
}
