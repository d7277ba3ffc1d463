//! The few ways in which a handler hands its action to a session.

use std::convert::Infallible;
use std::sync::Arc;

use crate::discord::bot::Bot;
use crate::discord::http::client::SendError;
use crate::discord::interaction::incoming::Incoming;
use crate::game::play::{Play, Visit};
use crate::refusal::{Mistake, Refusable};
use crate::session::files::Upload;
use crate::session::listing;
use crate::session::record::Record;
use crate::session::reply::{Manner, Replied};
use crate::session::run::Session;
use crate::view::buttons::Listing;
use crate::view::pen::Tell;

pub type Context<'a> = poise::ApplicationContext<'a, Arc<Bot>, Infallible>;
pub type Command = poise::Command<Arc<Bot>, Infallible>;
/// A handler always answers for itself, refusals and faults included.
pub type Handled = Result<(), Infallible>;
type Action = Box<dyn FnOnce(&mut Visit, &mut Record) -> Refusable<()> + Send>;

pub fn incoming(ctx: Context<'_>) -> Incoming {
    Incoming::of_command(ctx.data(), ctx.interaction)
}

pub async fn answer(asker: &Incoming, work: impl Future<Output = Replied> + Send) -> Handled {
    asker.answer(work).await;
    Ok(())
}

/// Runs an action on this channel's campaign.
pub async fn act<T: Tell + 'static>(
    ctx: Context<'_>,
    manner: Manner,
    action: impl FnOnce(&mut Play) -> Refusable<T> + Send + 'static,
) -> Handled {
    visit(ctx, manner, move |visit| action(&mut visit.play()?)).await
}

/// Runs an action that needs no campaign.
pub async fn visit<T: Tell + 'static>(
    ctx: Context<'_>,
    manner: Manner,
    action: impl FnOnce(&mut Visit) -> Refusable<T> + Send + 'static,
) -> Handled {
    let action: Action = Box::new(move |visit, record| record.outcome(visit, manner, action));
    run(incoming(ctx), action);
    Ok(())
}

/// In a task of its own, which frees the frameworks' far larger ones while the command waits its turn.
fn run(asker: Incoming, action: Action) {
    asker.bot.clone().spawn(async move {
        asker.answer(async { Box::pin(Session::begin(&asker).await?.act(action)).await }).await
    });
}

pub async fn list(ctx: Context<'_>, listing: Listing, who: Option<String>) -> Handled {
    let asker = incoming(ctx);
    answer(&asker, listing::show(&asker, listing, 0, who, listing == Listing::Party)).await
}

#[derive(Debug, thiserror::Error)]
#[error("That file could not be fetched: {0}. Try again.")]
struct Unfetched(SendError);

impl Mistake for Unfetched {}

pub fn upload<'a>(asker: &'a Incoming, file: &'a serenity::all::Attachment) -> Upload<'a> {
    let bytes = async { Ok(asker.bot.http.download(&file.url).await.map_err(Unfetched)?) };
    Upload { size: file.size, bytes: Box::pin(bytes) }
}

/// A command that only holds others. Each takes the name of its function, less the first word.
pub fn group(name: &'static str, description: &'static str, members: &[fn() -> Command]) -> Command {
    let member = |make: &fn() -> Command| {
        let command = make();
        Command {
            name: command.name.split_once('_').map_or(&*command.name, |(_, rest)| rest).to_owned().into(),
            ..command
        }
    };
    Command {
        name: name.into(),
        description: Some(description.into()),
        subcommands: members.iter().map(member).collect(),
        ..parent()
    }
}

#[poise::command(slash_command, guild_only)]
async fn parent(_: Context<'_>) -> Handled {
    Ok(())
}
