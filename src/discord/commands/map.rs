//! The map, and the members of `/adventure` and `/room` that go with it.

use crate::discord::commands::prelude::*;
use crate::game::map::generate::{self, Order};
use crate::game::map::showing;

pub fn commands() -> Vec<Command> {
    vec![map()]
}

/// See the map of all that you may know
#[poise::command(slash_command, guild_only)]
async fn map(
    ctx: Context<'_>,
    #[description = "Another adventure's (GM)"]
    #[autocomplete = "options::adventures"]
    adventure: Option<String>,
    #[description = "False turns the players' map off, for a table that draws its own (GM)"]
    for_players: Option<bool>,
) -> Handled {
    if let Some(on) = for_players {
        return act(ctx, Manner::Discreet, move |play| showing::switch(play, on)).await;
    }
    let asker = incoming(ctx);
    answer(&asker, crate::session::map::show(&asker, adventure)).await
}

/// Make a stocked dungeon, with its map (GM)
#[poise::command(slash_command)]
pub async fn adventure_generate(
    ctx: Context<'_>,
    #[description = "What to call it"] name: String,
    #[description = "The dungeon level, which sets its monsters and treasure; 1 if left out"] level: Option<
        i64,
    >,
    #[description = "How many rooms, from 3 to 500; 15 if left out"] rooms: Option<i64>,
    #[description = "Any word or number. The same one gives the same dungeon"] seed: Option<String>,
) -> Handled {
    act(ctx, Manner::Discreet, move |play| generate::generate(play, Order { name, level, rooms, seed })).await
}

/// Put a room on the players' map (GM)
#[poise::command(slash_command)]
pub async fn room_reveal(
    ctx: Context<'_>,
    #[description = "The room's key"]
    #[autocomplete = "options::rooms"]
    key: String,
) -> Handled {
    act(ctx, Manner::Discreet, move |play| showing::show_by_key(play, &key, true)).await
}

/// Take a room off the players' map (GM)
#[poise::command(slash_command)]
pub async fn room_hide(
    ctx: Context<'_>,
    #[description = "The room's key"]
    #[autocomplete = "options::rooms"]
    key: String,
) -> Handled {
    act(ctx, Manner::Discreet, move |play| showing::show_by_key(play, &key, false)).await
}
