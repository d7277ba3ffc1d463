//! Foes. Their numbers are secret, so no reply here shows its options.

use super::options::{self, Choice};
use super::{Command, Context, Handled, list, play};
use crate::discord::record::Manner;
use crate::game::edit::{self, FoeStat};
use crate::game::foes::{self, Muster};
use crate::view::buttons::Listing;

pub fn commands() -> Vec<Command> {
    vec![foe(), morale(), reaction(), surprise()]
}

/// Add and manage foes
#[poise::command(
    slash_command,
    guild_only,
    subcommands("foe_add", "foe_set", "foe_remove", "foe_reveal", "foe_list")
)]
async fn foe(_: Context<'_>) -> Handled {
    Ok(())
}

/// Add a foe, or a band of them (GM)
#[poise::command(slash_command, rename = "add")]
async fn foe_add(
    ctx: Context<'_>,
    #[description = "Its name; a band is numbered"] name: String,
    #[description = "Hit dice: 3, 3+1, 1-1, 1/2, or 0 for a normal human"] hd: String,
    #[description = "Armour class; unarmoured if left out"] ac: Option<i64>,
    #[description = "1d6 if left out; 1d3/1d3/1d6 is three attacks"] damage: Option<String>,
    #[description = "How many"] count: Option<i64>,
    #[description = "Hit points each; rolled if left out"] hp: Option<i64>,
    #[description = "2 to 12; 7 if left out"] morale: Option<i64>,
    #[description = "Players do not know that it exists"] hidden: Option<bool>,
) -> Handled {
    let muster = Muster {
        name,
        hd,
        ac,
        damage,
        count: count.unwrap_or(1),
        hp,
        morale,
        hidden: hidden.unwrap_or(false),
    };
    play(ctx, Manner::Discreet, move |table| foes::add(table, muster)).await
}

/// Change a foe's numbers, name or status (GM)
#[poise::command(slash_command, rename = "set")]
async fn foe_set(
    ctx: Context<'_>,
    #[description = "A foe, a band or a comma list"]
    #[autocomplete = "options::foes"]
    target: String,
    #[description = "What to set"] stat: Choice<FoeStat>,
    #[description = "The new value"] value: String,
) -> Handled {
    play(ctx, Manner::Discreet, move |table| edit::set_on_foes(table, target.into(), stat.0, &value)).await
}

/// Take foes out of the game (GM)
#[poise::command(slash_command, rename = "remove")]
async fn foe_remove(
    ctx: Context<'_>,
    #[description = "A foe, a band or a comma list"]
    #[autocomplete = "options::foes"]
    target: String,
) -> Handled {
    play(ctx, Manner::Discreet, move |table| foes::remove(table, target.into())).await
}

/// Bring hidden foes into sight (GM)
#[poise::command(slash_command, rename = "reveal")]
async fn foe_reveal(
    ctx: Context<'_>,
    #[description = "Which; all of them if left out"]
    #[autocomplete = "options::foes"]
    target: Option<String>,
) -> Handled {
    play(ctx, Manner::Discreet, move |table| foes::reveal(table, target)).await
}

/// List the foes that you know of
#[poise::command(slash_command, rename = "list")]
async fn foe_list(ctx: Context<'_>) -> Handled {
    list(ctx, Listing::Foes, None).await
}

/// Test foes' morale, once for each band (GM)
#[poise::command(slash_command, guild_only)]
async fn morale(
    ctx: Context<'_>,
    #[description = "Which; all those standing if left out"]
    #[autocomplete = "options::foes"]
    target: Option<String>,
    #[description = "The morale of a foe kept on paper"] score: Option<i64>,
    modifier: Option<i64>,
) -> Handled {
    play(ctx, Manner::Discreet, move |table| foes::morale(table, target, score, modifier.unwrap_or(0))).await
}

/// Roll a reaction, for your eyes only (GM)
#[poise::command(slash_command, guild_only)]
async fn reaction(ctx: Context<'_>, modifier: Option<i64>) -> Handled {
    play(ctx, Manner::Discreet, move |table| foes::reaction(table, modifier.unwrap_or(0))).await
}

/// Roll surprise for both sides (GM)
#[poise::command(slash_command, guild_only)]
async fn surprise(ctx: Context<'_>) -> Handled {
    play(ctx, Manner::Public, foes::surprise).await
}
