//! Skills, the dungeon, the road and random tables.

use crate::campaign::offer::RestOrder;
use crate::campaign::tables::Hook;
use crate::discord::commands::prelude::*;
use crate::discord::commands::run::upload;
use crate::game::adventure::moving;
use crate::game::exploration::{delve, jump, rolling, skills, tables, travel as road};
use crate::rules::exploration::jump::Pit;
use crate::rules::party::sheet::FULLY_RESTED;
use crate::session::pasting;
use crate::view::buttons::Listing;
use crate::view::exploration::tables::RolledTable;

pub fn commands() -> Vec<Command> {
    vec![
        skill(),
        jump(),
        light(),
        travel(),
        group("delve", "Run the dungeon turn (GM)", &[dungeon_start, dungeon_end]),
        group(
            "table",
            "Random tables",
            &[
                table_add,
                table_roll,
                table_show,
                table_list,
                table_remove,
                table_hook,
                table_open,
                table_does,
            ],
        ),
    ]
}

/// Try a skill, or turn the undead
#[poise::command(slash_command, guild_only)]
async fn skill(
    ctx: Context<'_>,
    #[description = "Like listen, search, open locks, force door or turn undead"]
    #[autocomplete = "options::skills"]
    name: String,
    #[description = "Whom it is tried on, if anyone"] target: Option<String>,
    #[description = "Added to the chance: points on a percentage, or sixths"] modifier: Option<i64>,
    who: Option<String>,
) -> Handled {
    act(ctx, Manner::Public, move |play| {
        skills::attempt(play, who.into(), &name, target, modifier.unwrap_or(0))
    })
    .await
}

/// Light a torch, or fill a lantern
#[poise::command(slash_command, guild_only)]
async fn light(
    ctx: Context<'_>,
    #[description = "Which; a lantern if there is oil, or else a torch"]
    #[autocomplete = "options::carried"]
    item: Option<String>,
    who: Option<String>,
) -> Handled {
    act(ctx, Manner::Public, move |play| delve::light(play, who.into(), item)).await
}

/// Travel overland, with each night's rest (GM)
#[poise::command(slash_command, guild_only)]
async fn travel(
    ctx: Context<'_>,
    #[description = "The going"]
    #[autocomplete = "options::terrains"]
    terrain: String,
    #[description = "1 if left out"] days: Option<i64>,
    #[description = "Hours of rest each night; 9 if left out"] hours: Option<i64>,
) -> Handled {
    act(ctx, Manner::Public, move |play| {
        let order = RestOrder::read(play, hours.unwrap_or(FULLY_RESTED), None, days.unwrap_or(1), true)?;
        road::travel(play, &terrain, order, false)
    })
    .await
}

/// Have each /turn check for wandering monsters, light and rest (GM)
#[poise::command(slash_command)]
async fn dungeon_start(
    ctx: Context<'_>,
    #[description = "The dungeon level; 1 if left out"] level: Option<i64>,
    #[description = "Your own table of wandering monsters"]
    #[autocomplete = "options::tables"]
    table: Option<String>,
) -> Handled {
    act(ctx, Manner::Public, move |play| delve::start(play, level, table)).await
}

/// Leave the dungeon (GM)
#[poise::command(slash_command)]
async fn dungeon_end(ctx: Context<'_>) -> Handled {
    act(ctx, Manner::Public, moving::leave).await
}

/// Paste or upload a random table (GM)
#[poise::command(slash_command)]
async fn table_add(
    ctx: Context<'_>,
    #[description = "What to call it"] name: String,
    #[description = "Its rows; a form opens if this and file are left out"] text: Option<String>,
    #[description = "Text, Markdown, CSV or a table from Foundry"] file: Option<serenity::all::Attachment>,
) -> Handled {
    let asker = incoming(ctx);
    answer(&asker, pasting::table(&asker, name, text, file.as_ref().map(|file| upload(&asker, file)))).await
}

/// Roll on a table
#[poise::command(slash_command)]
async fn table_roll(
    ctx: Context<'_>,
    #[description = "The table"]
    #[autocomplete = "options::tables"]
    name: String,
    #[description = "Only the GMs see it"] secret: Option<bool>,
    #[description = "Who takes any damage or effect in the entry"] target: Option<String>,
) -> Handled {
    act(ctx, Manner::Public, move |play| {
        let player = (!play.is_gm()).then_some(play.caller.user);
        Ok(RolledTable(rolling::roll(play, &name, secret.unwrap_or(false), target)?, player))
    })
    .await
}

/// Read a table
#[poise::command(slash_command)]
async fn table_show(
    ctx: Context<'_>,
    #[description = "The table"]
    #[autocomplete = "options::tables"]
    name: String,
) -> Handled {
    list(ctx, Listing::Table, Some(name)).await
}

/// List the tables that you may use
#[poise::command(slash_command)]
async fn table_list(ctx: Context<'_>) -> Handled {
    list(ctx, Listing::Tables, None).await
}

/// Delete a table (GM)
#[poise::command(slash_command)]
async fn table_remove(
    ctx: Context<'_>,
    #[description = "The table"]
    #[autocomplete = "options::tables"]
    name: String,
) -> Handled {
    act(ctx, Manner::Discreet, move |play| tables::remove(play, &name)).await
}

/// Have a table roll itself whenever something happens (GM)
#[poise::command(slash_command)]
async fn table_hook(
    ctx: Context<'_>,
    #[description = "The table"]
    #[autocomplete = "options::tables"]
    name: String,
    #[description = "On what"] when: Choice<Hook>,
    #[description = "Unhook it instead"] off: Option<bool>,
) -> Handled {
    act(ctx, Manner::Discreet, move |play| tables::hook(play, &name, when.0, off != Some(true))).await
}

/// Let players read and roll a table (GM)
#[poise::command(slash_command)]
async fn table_open(
    ctx: Context<'_>,
    #[description = "The table"]
    #[autocomplete = "options::tables"]
    name: String,
    #[description = "Make it your secret again"] off: Option<bool>,
) -> Handled {
    act(ctx, Manner::Discreet, move |play| tables::open(play, &name, off != Some(true))).await
}

/// Correct what a row does to whoever it is rolled on (GM)
#[poise::command(slash_command)]
async fn table_does(
    ctx: Context<'_>,
    #[description = "The table"]
    #[autocomplete = "options::tables"]
    name: String,
    #[description = "A roll that gives the row"] roll: i64,
    #[description = "Like 1d6 fire, stunned for 2 rounds; or nothing. See /help powers"] steps: String,
) -> Handled {
    act(ctx, Manner::Discreet, move |play| tables::correct(play, &name, roll, &steps)).await
}

/// Jump a pit
#[poise::command(slash_command, guild_only)]
async fn jump(
    ctx: Context<'_>,
    #[description = "Its width in feet"] distance: i64,
    #[description = "With a 20' run-up; true if left out"] runup: Option<bool>,
    #[description = "Its depth in feet, for the fall"] depth: Option<i64>,
    who: Option<String>,
) -> Handled {
    let pit = Pit { width: distance, runup: runup.unwrap_or(true), depth };
    act(ctx, Manner::Public, move |play| jump::jump(play, who.into(), pit)).await
}
