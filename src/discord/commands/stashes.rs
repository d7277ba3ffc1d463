//! Stashes, and picking things up.

use serenity::all::CreateAutocompleteResponse;

use super::prelude::*;
use crate::game::suggest;
use crate::game::treasure::{ground, stashes};
use crate::view::buttons::Listing;

pub fn commands() -> Vec<Command> {
    vec![group(
        "stash",
        "What is kept at a place or on a beast",
        &[stash_put, stash_take, stash_show, stash_remove],
    )]
}

async fn names(ctx: Context<'_>, typed: &str) -> CreateAutocompleteResponse {
    options::in_campaign(ctx, typed, |play, _, typed| suggest::stashes(play, typed)).await
}

async fn stashed(ctx: Context<'_>, typed: &str) -> CreateAutocompleteResponse {
    options::in_campaign(ctx, typed, |play, _, typed| suggest::stashed(play, typed)).await
}

async fn lying(ctx: Context<'_>, typed: &str) -> CreateAutocompleteResponse {
    options::in_campaign(ctx, typed, |play, _, typed| suggest::lying(play, typed)).await
}

/// Put items or coins in a stash
#[poise::command(slash_command)]
async fn stash_put(
    ctx: Context<'_>,
    #[description = "One or a list: 500 gp, 2 gems; or all coins, valuables, or everything"]
    #[autocomplete = "options::carried"]
    item: String,
    #[description = "A place or a beast, like inn or mule; the party's usual one if left out"]
    #[autocomplete = "names"]
    name: Option<String>,
    who: Option<String>,
) -> Handled {
    act(ctx, Manner::Public, move |play| stashes::put(play, who.into(), &item, name)).await
}

/// Take items or coins out of a stash
#[poise::command(slash_command)]
async fn stash_take(
    ctx: Context<'_>,
    #[description = "One or a list: 500 gp, 2 gems; or all coins, valuables, or everything"]
    #[autocomplete = "stashed"]
    item: String,
    #[description = "Which stash; the first that has it if left out"]
    #[autocomplete = "names"]
    name: Option<String>,
    who: Option<String>,
) -> Handled {
    act(ctx, Manner::Public, move |play| stashes::take(play, who.into(), &item, name)).await
}

/// See what the stashes hold, and how the beasts are laden
#[poise::command(slash_command)]
async fn stash_show(
    ctx: Context<'_>,
    #[description = "Only this one"]
    #[autocomplete = "names"]
    name: Option<String>,
) -> Handled {
    list(ctx, Listing::Stashes, name).await
}

/// Do away with a stash, and all that it holds (GM)
#[poise::command(slash_command)]
async fn stash_remove(
    ctx: Context<'_>,
    #[description = "Which"]
    #[autocomplete = "names"]
    name: String,
) -> Handled {
    act(ctx, Manner::Public, move |play| stashes::discard(play, name)).await
}

/// Pick up what was dropped, or what the dead carried
#[poise::command(slash_command)]
pub async fn gear_pickup(
    ctx: Context<'_>,
    #[description = "One or a list; all that lies here if left out"]
    #[autocomplete = "lying"]
    item: Option<String>,
    who: Option<String>,
) -> Handled {
    act(ctx, Manner::Public, move |play| ground::pick_up(play, who.into(), item.as_deref())).await
}
