//! Attacks and fights.

use super::options::{self, Choice, chosen};
use super::{Command, Context, Handled, list, play};
use crate::discord::record::Manner;
use crate::game::{self, combat};
use crate::rules::strike::{Approach, Range, Take};
use crate::view::buttons::Listing;

pub fn commands() -> Vec<Command> {
    vec![attack(), full_move(), fight()]
}

/// Attack, and settle the whole exchange
#[poise::command(slash_command, guild_only)]
async fn attack(
    ctx: Context<'_>,
    target: Option<String>,
    #[description = "A weapon carried, fists, or dice; the one in hand if left out"]
    #[autocomplete = "options::weapons"]
    weapon: Option<String>,
    #[description = "The armour class of a foe kept on paper"] ac: Option<i64>,
    #[description = "Creatures in the way of a missile"] cover: Option<i64>,
    #[description = "A missile's range"] range: Option<Choice<Range>>,
    #[description = "Throw it"] thrown: Option<bool>,
    #[description = "A backstab"] behind: Option<bool>,
    #[description = "Deal subdual damage"] subdue: Option<bool>,
    #[description = "Whose damage to take with two weapons; the higher if left out"] take: Option<
        Choice<Take>,
    >,
    modifier: Option<i64>,
    who: Option<String>,
    #[description = "Which ammunition; the plainest if left out"]
    #[autocomplete = "options::carried"]
    ammo: Option<String>,
) -> Handled {
    let approach = Approach {
        weapon,
        ammo,
        cover: cover.unwrap_or(0),
        range: chosen(range),
        thrown: thrown.unwrap_or(false),
        behind: behind.unwrap_or(false),
        subdue: subdue.unwrap_or(false),
        take: chosen(take),
        modifier: modifier.unwrap_or(0),
    };
    play(ctx, Manner::Public, move |table| combat::attack(table, who.into(), target, ac, &approach)).await
}

/// Move for the whole round, at 2 worse armour class
#[poise::command(slash_command, guild_only, rename = "move")]
async fn full_move(ctx: Context<'_>, who: Option<String>) -> Handled {
    play(ctx, Manner::Public, move |table| combat::full_move(table, who.into())).await
}

/// Track a fight
#[poise::command(slash_command, guild_only, subcommands("fight_start", "fight_show", "fight_end"))]
async fn fight(_: Context<'_>) -> Handled {
    Ok(())
}

/// Roll initiative, and post the tracker (GM)
#[poise::command(slash_command, rename = "start")]
async fn fight_start(ctx: Context<'_>) -> Handled {
    play(ctx, Manner::Public, game::fight::start).await
}

/// Show how the fight stands
#[poise::command(slash_command, rename = "show")]
async fn fight_show(ctx: Context<'_>) -> Handled {
    list(ctx, Listing::Fight, None).await
}

/// End the fight, and offer what is left to do (GM)
#[poise::command(slash_command, rename = "end")]
async fn fight_end(ctx: Context<'_>) -> Handled {
    play(ctx, Manner::Public, game::fight::end).await
}
