//! Gear and ammunition.

use super::options::{self, Choice, chosen};
use super::{Command, Context, Handled, list, play};
use crate::discord::record::Manner;
use crate::game::gear::{self as actions, Details};
use crate::rules::gear::{Bulk, Stance};
use crate::view::buttons::Listing;

pub fn commands() -> Vec<Command> {
    vec![gear(), recover()]
}

/// What a character carries
#[poise::command(
    slash_command,
    guild_only,
    subcommands("gear_add", "gear_drop", "gear_wield", "gear_wear", "gear_stow", "gear_list")
)]
async fn gear(_: Context<'_>) -> Handled {
    Ok(())
}

/// Add items; the first weapon, armour and shield go straight into use
#[poise::command(slash_command, rename = "add")]
async fn gear_add(
    ctx: Context<'_>,
    #[description = "One or a list: sword +1, chain, 20 arrows"]
    #[autocomplete = "options::standard_gear"]
    item: String,
    #[description = "How many"] count: Option<i64>,
    #[description = "Dice, for a weapon of the table's own"] damage: Option<String>,
    #[description = "Its enchantment"] bonus: Option<i64>,
    who: Option<String>,
    #[description = "How it counts for encumbrance"] size: Option<Choice<Bulk>>,
) -> Handled {
    play(ctx, Manner::Public, move |table| {
        actions::add(table, who.into(), &item, Details { count, damage, bonus, size: chosen(size) })
    })
    .await
}

/// Drop items
#[poise::command(slash_command, rename = "drop")]
async fn gear_drop(
    ctx: Context<'_>,
    #[description = "One or a list"]
    #[autocomplete = "options::carried"]
    item: String,
    #[description = "How many; all if left out"] count: Option<i64>,
    who: Option<String>,
) -> Handled {
    play(ctx, Manner::Public, move |table| actions::discard(table, who.into(), &item, count)).await
}

/// Take up a weapon, or two
#[poise::command(slash_command, rename = "wield")]
async fn gear_wield(
    ctx: Context<'_>,
    #[description = "The main weapon"]
    #[autocomplete = "options::weapons"]
    main: String,
    #[description = "A second weapon"]
    #[autocomplete = "options::weapons"]
    offhand: Option<String>,
    #[description = "Where two weapons' +1 goes"] stance: Option<Choice<Stance>>,
    who: Option<String>,
) -> Handled {
    play(ctx, Manner::Public, move |table| actions::wield(table, who.into(), &main, offhand, chosen(stance)))
        .await
}

/// Put on armour or a shield
#[poise::command(slash_command, rename = "wear")]
async fn gear_wear(
    ctx: Context<'_>,
    #[description = "What to put on"]
    #[autocomplete = "options::carried"]
    item: String,
    who: Option<String>,
) -> Handled {
    play(ctx, Manner::Public, move |table| actions::wear(table, who.into(), &item)).await
}

/// Put away a weapon, shield or armour
#[poise::command(slash_command, rename = "stow")]
async fn gear_stow(
    ctx: Context<'_>,
    #[description = "What to put away"]
    #[autocomplete = "options::carried"]
    item: String,
    who: Option<String>,
) -> Handled {
    play(ctx, Manner::Public, move |table| actions::stow(table, who.into(), &item)).await
}

/// List a character's gear
#[poise::command(slash_command, rename = "list")]
async fn gear_list(
    ctx: Context<'_>,
    #[description = "Whose, if not your active character's"]
    #[autocomplete = "options::characters"]
    who: Option<String>,
) -> Handled {
    list(ctx, Listing::Gear, who).await
}

/// Search for the ammunition that was loosed
#[poise::command(slash_command, guild_only)]
async fn recover(
    ctx: Context<'_>,
    #[description = "Pieces, if not those that the sheet counted"] count: Option<i64>,
    #[description = "Their enchantment"] bonus: Option<i64>,
    who: Option<String>,
) -> Handled {
    play(ctx, Manner::Public, move |table| actions::recover(table, who.into(), count, bonus)).await
}
