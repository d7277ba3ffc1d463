//! Powers and items that do something.

use super::prelude::*;
use crate::game::powers::using;

pub fn commands() -> Vec<Command> {
    vec![use_it()]
}

/// Use an item that is carried, or a foe's power
#[poise::command(slash_command, guild_only, rename = "use")]
async fn use_it(
    ctx: Context<'_>,
    #[description = "Like potion of healing, holy water, breath or gaze"]
    #[autocomplete = "options::usable"]
    name: String,
    target: Option<String>,
    who: Option<String>,
) -> Handled {
    act(ctx, Manner::Public, move |play| using::use_it(play, who, &name, target)).await
}
