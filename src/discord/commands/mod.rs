//! The slash commands. A handler names its options and its action, and knows no rule.

mod campaign;
mod character;
mod combat;
mod dice;
mod foes;
mod gear;
mod health;
mod magic;
mod options;
mod post;
mod reference;
mod time;

use std::convert::Infallible;
use std::sync::Arc;

use serde_json::{Value, json};

use super::ask::{Answered, Ask};
use super::bot::Bot;
use super::record::{Manner, Record};
use crate::game::table::{Table, Visit};
use crate::refusal::Outcome;
use crate::view::Tell;
use crate::view::buttons::Listing;

type Context<'a> = poise::ApplicationContext<'a, Arc<Bot>, Infallible>;
type Command = poise::Command<Arc<Bot>, Infallible>;
/// A handler always answers for itself, refusals and faults included.
type Handled = Result<(), Infallible>;
type Action = Box<dyn FnOnce(&mut Visit, &mut Record) -> Outcome<()> + Send>;

pub fn all() -> Vec<Command> {
    let groups = [
        campaign::commands,
        character::commands,
        combat::commands,
        dice::commands,
        foes::commands,
        gear::commands,
        health::commands,
        magic::commands,
        post::commands,
        reference::commands,
        time::commands,
    ];
    let mut commands: Vec<_> = groups.into_iter().flat_map(|group| group()).collect();
    commands.iter_mut().for_each(options::fill_in_the_usual);
    commands
}

/// The body of the request that registers them.
pub fn tree(commands: &[Command]) -> Value {
    let registered = |command: &Command| {
        let mut json = json!(command.create_as_slash_command());
        json["contexts"] = if command.guild_only { json!([0]) } else { json!([0, 1]) };
        json["integration_types"] = json!([0]);
        json
    };
    commands.iter().map(registered).collect()
}

fn ask(ctx: Context<'_>) -> Ask {
    Ask::of_command(ctx.data(), ctx.interaction)
}

async fn answer(ask: &Ask, work: impl Future<Output = Answered> + Send) -> Handled {
    ask.answer(work).await;
    Ok(())
}

/// Runs an action on this channel's campaign.
async fn play<T: Tell + 'static>(
    ctx: Context<'_>,
    manner: Manner,
    action: impl FnOnce(&mut Table) -> Outcome<T> + Send + 'static,
) -> Handled {
    visit(ctx, manner, move |visit| action(&mut visit.table()?)).await
}

/// Runs an action that needs no campaign.
async fn visit<T: Tell + 'static>(
    ctx: Context<'_>,
    manner: Manner,
    action: impl FnOnce(&mut Visit) -> Outcome<T> + Send + 'static,
) -> Handled {
    let action: Action = Box::new(move |visit, record| record.outcome(visit, manner, action));
    run(ask(ctx), action);
    Ok(())
}

/// In a task of its own, which frees the frameworks' far larger ones while the command waits its turn.
fn run(ask: Ask, action: Action) {
    ask.bot.clone().spawn(async move { ask.answer(async { ask.turn().await?.act(action).await }).await });
}

async fn list(ctx: Context<'_>, listing: Listing, who: Option<String>) -> Handled {
    let ask = ask(ctx);
    answer(&ask, super::listing::show(&ask, listing, 0, who, listing == Listing::Party)).await
}
