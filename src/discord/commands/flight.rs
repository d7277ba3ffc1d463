//! Running away, and the way back to town.

use super::prelude::*;
use crate::campaign::offer::PursuitOrder;
use crate::game::combat::{flight, pursuit as chase};
use crate::game::exploration::checks::{self as rates, Ground, NewRate, Watch};
use crate::game::exploration::town::arrive;

pub fn commands() -> Vec<Command> {
    vec![flee(), pursuit(), wandering(), town()]
}

/// Run from a fight, or back out of it
#[poise::command(slash_command, guild_only)]
async fn flee(
    ctx: Context<'_>,
    who: Option<String>,
    #[description = "A fighting withdrawal: half as far, with no penalty, and you may still attack"] withdraw: Option<bool>,
    #[description = "What to throw down for the pursuers: food, treasure, or oil to burn"]
    #[autocomplete = "options::carried"]
    drop: Option<String>,
) -> Handled {
    act(ctx, Manner::Public, move |play| {
        flight::flee(play, who.into(), withdraw.unwrap_or(false), drop.as_deref())
    })
    .await
}

/// Roll the pursuit of those who have fled (GM)
#[poise::command(slash_command, guild_only)]
async fn pursuit(
    ctx: Context<'_>,
    #[description = "Whether the foes give chase; rolled if left out"] chases: Option<bool>,
    #[description = "Their rate in feet, if not the rule set's"] speed: Option<i64>,
    #[description = "The runners' lead in feet, in a dungeon"] gap: Option<i64>,
    #[description = "Go on round after round, until it is decided"]
    #[rename = "to-the-end"]
    to_the_end: Option<bool>,
) -> Handled {
    let order =
        PursuitOrder { chases, speed, gap, to_the_end: to_the_end.unwrap_or(false), confirmed: false };
    act(ctx, Manner::Discreet, move |play| chase::roll(play, order)).await
}

/// Set how often and how likely wandering monsters are, or see it (GM)
#[poise::command(slash_command, guild_only)]
async fn wandering(
    ctx: Context<'_>,
    #[description = "For a delve, or for the road and its camps"] place: Option<Choice<Ground>>,
    #[description = "By day if left out"] time: Option<Choice<Watch>>,
    #[description = "In 6; 0 for none"] chance: Option<i64>,
    #[description = "For a delve by day: the turns between checks"] turns: Option<i64>,
    #[description = "For the road, or a night: how many checks"] checks: Option<i64>,
    #[description = "Go back to the rules' own"] reset: Option<bool>,
) -> Handled {
    let new = NewRate { chance, turns, checks, resets: reset.unwrap_or(false) };
    let manner = if new == NewRate::default() { Manner::Private } else { Manner::Discreet };
    act(ctx, manner, move |play| {
        rates::set_rate(play, chosen(place), chosen(time).unwrap_or(Watch::Day), new)
    })
    .await
}

/// Say that the party has reached a town (GM)
#[poise::command(slash_command, guild_only)]
async fn town(ctx: Context<'_>) -> Handled {
    act(ctx, Manner::Public, arrive).await
}
