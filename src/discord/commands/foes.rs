//! Foes. Their numbers are secret, so no reply here shows its options.

use super::prelude::*;
use crate::game::combat::bestiary::{self, Muster};
use crate::game::combat::{encounter as meeting, foe_powers, foes};
use crate::game::party::edit::{self, FoeStat};
use crate::session::pasting;
use crate::view::buttons::{Listing, Pasted};

pub fn commands() -> Vec<Command> {
    vec![
        group(
            "foe",
            "Add and manage foes",
            &[foe_add, foe_paste, foe_forget, foe_set, foe_power, foe_remove, foe_reveal, foe_hide, foe_list],
        ),
        encounter(),
        morale(),
        reaction(),
        surprise(),
    ]
}

/// Add a monster from the bestiary, or a foe of your own (GM)
#[poise::command(slash_command)]
async fn foe_add(
    ctx: Context<'_>,
    #[description = "A monster, or any name with hd; a band is numbered"]
    #[autocomplete = "options::monsters"]
    name: String,
    #[description = "For a foe of your own: 3, 3+1, 1-1, 1/2, or 0 for a normal human"] hd: Option<String>,
    #[description = "Armour class; its own, or unarmoured, if left out"] ac: Option<i64>,
    #[description = "Like 1d8, 1d3/1d3/1d6 or 1d4 + poison; its own, or 1d6, if left out"] damage: Option<
        String,
    >,
    #[description = "How many: a number or dice"] count: Option<String>,
    #[description = "Hit points: one number for all, or a list; rolled if left out"] hp: Option<String>,
    #[description = "2 to 12; its own, or 7, if left out"] morale: Option<i64>,
    #[description = "Players do not know that it exists"] hidden: Option<bool>,
) -> Handled {
    let muster = Muster { name, hd, ac, damage, count, hp, morale, hidden: hidden.unwrap_or(false) };
    act(ctx, Manner::Discreet, move |play| bestiary::add(play, muster)).await
}

/// Add foes from a stat line, as a module prints it (GM)
#[poise::command(slash_command)]
async fn foe_paste(
    ctx: Context<'_>,
    #[description = "The line; a form opens if left out"] text: Option<String>,
    #[description = "Their name, if not the line's"] name: Option<String>,
    #[description = "Save it in the campaign's bestiary too"] keep: Option<bool>,
    #[description = "Players do not know that it exists"] hidden: Option<bool>,
) -> Handled {
    let (keep, hidden) = (keep.unwrap_or(false), hidden.unwrap_or(false));
    let asker = incoming(ctx);
    answer(&asker, pasting::paste(&asker, Pasted::Foe { keep, hidden }, name, text)).await
}

/// Strike a monster from the campaign's bestiary (GM)
#[poise::command(slash_command)]
async fn foe_forget(
    ctx: Context<'_>,
    #[description = "Which"]
    #[autocomplete = "options::monsters"]
    name: String,
) -> Handled {
    act(ctx, Manner::Discreet, move |play| bestiary::forget(play, &name)).await
}

/// Roll number, surprise, distance and reaction, for your eyes only (GM)
#[poise::command(slash_command, guild_only)]
async fn encounter(
    ctx: Context<'_>,
    #[description = "A monster or one of your tables; a wandering monster if left out"]
    #[autocomplete = "options::monsters"]
    name: Option<String>,
    #[description = "How many: a number or dice"] count: Option<String>,
) -> Handled {
    act(ctx, Manner::Discreet, move |play| meeting::roll(play, name, count)).await
}

/// Change a foe's numbers, name or status (GM)
#[poise::command(slash_command)]
async fn foe_set(
    ctx: Context<'_>,
    #[description = "A foe, a band or a comma list"]
    #[autocomplete = "options::foes"]
    target: String,
    #[description = "What to set"] stat: Choice<FoeStat>,
    #[description = "The new value"] value: String,
) -> Handled {
    act(ctx, Manner::Discreet, move |play| edit::set_on_foes(play, target.into(), stat.0, &value)).await
}

/// Take foes out of the game (GM)
#[poise::command(slash_command)]
async fn foe_remove(
    ctx: Context<'_>,
    #[description = "A foe, a band or a comma list"]
    #[autocomplete = "options::foes"]
    target: String,
    #[description = "They were routed, captured or outwitted, and so earn experience"] defeated: Option<bool>,
) -> Handled {
    act(ctx, Manner::Discreet, move |play| foes::remove(play, target.into(), defeated.unwrap_or(false))).await
}

/// Bring hidden foes into sight (GM)
#[poise::command(slash_command)]
async fn foe_reveal(
    ctx: Context<'_>,
    #[description = "Which; all of them if left out"]
    #[autocomplete = "options::foes"]
    target: Option<String>,
) -> Handled {
    act(ctx, Manner::Discreet, move |play| foes::reveal(play, target)).await
}

/// List the foes that you know of
#[poise::command(slash_command)]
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
    act(ctx, Manner::Discreet, move |play| foes::morale(play, target, score, modifier.unwrap_or(0))).await
}

/// Roll a reaction, for your eyes only (GM)
#[poise::command(slash_command, guild_only)]
async fn reaction(
    ctx: Context<'_>,
    modifier: Option<i64>,
    #[description = "The character who speaks, for their CHA"]
    #[autocomplete = "options::characters"]
    who: Option<String>,
) -> Handled {
    act(ctx, Manner::Discreet, move |play| foes::reaction(play, who, modifier.unwrap_or(0))).await
}

/// Roll surprise for both sides (GM)
#[poise::command(slash_command, guild_only)]
async fn surprise(ctx: Context<'_>) -> Handled {
    act(ctx, Manner::Public, foes::surprise).await
}

/// Show a foe's powers, or give it one of your own (GM)
#[poise::command(slash_command)]
async fn foe_power(
    ctx: Context<'_>,
    #[description = "A foe, a band or a comma list"]
    #[autocomplete = "options::foes"]
    target: String,
    #[description = "Like breath (3 a day): 4d6 fire, save breath half. See /help powers"] text: Option<
        String,
    >,
    #[description = "The name of a power to take away"] remove: Option<String>,
) -> Handled {
    act(ctx, Manner::Discreet, move |play| foe_powers::change(play, target.into(), text, remove)).await
}

/// Take foes out of sight again (GM)
#[poise::command(slash_command)]
async fn foe_hide(
    ctx: Context<'_>,
    #[description = "A foe, a band or a comma list"]
    #[autocomplete = "options::foes"]
    target: String,
) -> Handled {
    act(ctx, Manner::Discreet, move |play| foes::hide(play, target.into())).await
}
