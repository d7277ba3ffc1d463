//! Attacks and fights.

use super::prelude::*;
use crate::game::combat::{attacks, fight};
use crate::game::powers::using;
use crate::rules::combat::approach::{Approach, Range};
use crate::rules::combat::strike::Take;
use crate::view::buttons::Listing;

pub fn commands() -> Vec<Command> {
    vec![attack(), full_move(), group("fight", "Track a fight", &[fight_start, fight_show, fight_end])]
}

/// Attack, and settle the whole exchange
#[poise::command(slash_command, guild_only)]
async fn attack(
    ctx: Context<'_>,
    target: Option<String>,
    weapon: Option<String>,
    #[description = "The armour class of a foe kept on paper"] ac: Option<i64>,
    cover: Option<i64>,
    range: Option<Choice<Range>>,
    thrown: Option<bool>,
    behind: Option<bool>,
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
        power: None,
        is_by_an_item: false,
    };
    act(ctx, Manner::Public, move |play| using::attack(play, who, target, ac, &approach)).await
}

/// Move for the whole round, at 2 worse armour class
#[poise::command(slash_command, guild_only, rename = "move")]
async fn full_move(ctx: Context<'_>, who: Option<String>) -> Handled {
    act(ctx, Manner::Public, move |play| attacks::full_move(play, who.into())).await
}

/// Roll initiative, and post the tracker (GM)
#[poise::command(slash_command)]
async fn fight_start(ctx: Context<'_>) -> Handled {
    act(ctx, Manner::Public, fight::start).await
}

/// Show how the fight stands
#[poise::command(slash_command)]
async fn fight_show(ctx: Context<'_>) -> Handled {
    list(ctx, Listing::Fight, None).await
}

/// End the fight, and offer what is left to do (GM)
#[poise::command(slash_command)]
async fn fight_end(ctx: Context<'_>) -> Handled {
    act(ctx, Manner::Public, fight::end).await
}
