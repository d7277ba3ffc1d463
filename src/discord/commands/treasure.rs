//! Gear, trade and treasure.

use super::prelude::*;
use super::stashes::gear_pickup;
use crate::game::items::making::{self, Design};
use crate::game::treasure::gear::{self, Details};
use crate::game::treasure::{ground, haul, revealing, trade};
use crate::rules::book::items::Form;
use crate::rules::book::kinds::Bulk;
use crate::rules::treasure::gear::Stance;
use crate::view::buttons::Listing;

pub fn commands() -> Vec<Command> {
    vec![
        group(
            "gear",
            "What a character carries",
            &[gear_add, gear_drop, gear_pickup, gear_wield, gear_wear, gear_stow, gear_make, gear_list],
        ),
        recover(),
        buy(),
        sell(),
        give(),
        group(
            "treasure",
            "The party's haul",
            &[
                haul_add,
                haul_roll,
                haul_item,
                haul_show,
                haul_share,
                haul_bank,
                haul_give,
                haul_drop,
                haul_reveal,
            ],
        ),
    ]
}

/// Add items; the first weapon, armour and shield go straight into use
#[poise::command(slash_command)]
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
    act(ctx, Manner::Public, move |play| {
        ground::add_or_pick_up(play, who.into(), &item, Details { count, damage, bonus, size: chosen(size) })
    })
    .await
}

/// Drop items
#[poise::command(slash_command)]
async fn gear_drop(
    ctx: Context<'_>,
    #[description = "One or a list"]
    #[autocomplete = "options::carried"]
    item: String,
    #[description = "How many; if left out, one torch or all torches, as you word it"] count: Option<i64>,
    who: Option<String>,
) -> Handled {
    act(ctx, Manner::Public, move |play| ground::discard(play, who.into(), &item, count)).await
}

/// Take up a weapon, or two
#[poise::command(slash_command)]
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
    act(ctx, Manner::Public, move |play| gear::wield(play, who.into(), &main, offhand, chosen(stance))).await
}

/// Put on armour, a shield, a ring or the like
#[poise::command(slash_command)]
async fn gear_wear(
    ctx: Context<'_>,
    #[description = "What to put on"]
    #[autocomplete = "options::carried"]
    item: String,
    who: Option<String>,
) -> Handled {
    act(ctx, Manner::Public, move |play| gear::wear(play, who.into(), &item)).await
}

/// Put away a weapon, or take something off
#[poise::command(slash_command)]
async fn gear_stow(
    ctx: Context<'_>,
    #[description = "What to put away"]
    #[autocomplete = "options::carried"]
    item: String,
    who: Option<String>,
) -> Handled {
    act(ctx, Manner::Public, move |play| gear::stow(play, who.into(), &item)).await
}

/// List a character's gear
#[poise::command(slash_command)]
async fn gear_list(ctx: Context<'_>, #[description = "Whose"] who: Option<String>) -> Handled {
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
    act(ctx, Manner::Public, move |play| gear::recover(play, who.into(), count, bonus)).await
}

/// Buy from the price list, or at a price that you give
#[poise::command(slash_command, guild_only)]
async fn buy(
    ctx: Context<'_>,
    #[description = "One or a list: sword, 12 torches, mule 30 gp"]
    #[autocomplete = "options::wares"]
    item: String,
    who: Option<String>,
) -> Handled {
    act(ctx, Manner::Public, move |play| trade::buy(play, who.into(), &item)).await
}

/// Sell valuables at their worth, and gear at half its price
#[poise::command(slash_command, guild_only)]
async fn sell(
    ctx: Context<'_>,
    #[description = "One or a list, with any other price: 2 gems, sword +1 for 900 gp; or valuables"]
    #[autocomplete = "options::carried"]
    item: String,
    who: Option<String>,
) -> Handled {
    act(ctx, Manner::Public, move |play| trade::sell(play, who.into(), &item)).await
}

/// Hand items or coins to another character
#[poise::command(slash_command, guild_only)]
async fn give(
    ctx: Context<'_>,
    #[description = "One or a list: 20 gp, 2 torches"]
    #[autocomplete = "options::carried"]
    item: String,
    #[description = "Who takes it"]
    #[autocomplete = "options::characters"]
    target: String,
    who: Option<String>,
) -> Handled {
    act(ctx, Manner::Public, move |play| trade::give(play, who.into(), &item, None, target.into())).await
}

/// Add treasure as a module prints it (GM)
#[poise::command(slash_command)]
async fn haul_add(
    ctx: Context<'_>,
    #[description = "Like 300 sp, 3 gems worth 50 gp each, potion of healing"] text: String,
) -> Handled {
    act(ctx, Manner::Discreet, move |play| haul::add(play, &text)).await
}

/// Roll a treasure type (GM)
#[poise::command(slash_command)]
async fn haul_roll(
    ctx: Context<'_>,
    #[rename = "type"]
    #[description = "Like B, U+V, Px6 or unguarded 1"]
    #[autocomplete = "options::treasure_types"]
    kind: String,
) -> Handled {
    act(ctx, Manner::Discreet, move |play| haul::roll(play, &kind)).await
}

/// See what has yet to be shared and banked
#[poise::command(slash_command)]
async fn haul_show(ctx: Context<'_>) -> Handled {
    list(ctx, Listing::Haul, None).await
}

/// Split the coins and valuables (GM)
#[poise::command(slash_command)]
async fn haul_share(
    ctx: Context<'_>,
    #[description = "Who shares, if not the living party"] target: Option<String>,
) -> Handled {
    act(ctx, Manner::Public, move |play| haul::share(play, target)).await
}

/// Award the experience for treasure and defeated foes (GM)
#[poise::command(slash_command)]
async fn haul_bank(
    ctx: Context<'_>,
    #[description = "Who shares, if not the living party"] target: Option<String>,
) -> Handled {
    act(ctx, Manner::Public, move |play| haul::bank(play, target)).await
}

/// Hand part of the haul to one character (GM)
#[poise::command(slash_command)]
async fn haul_give(
    ctx: Context<'_>,
    #[description = "One or a list"]
    #[autocomplete = "options::hauled"]
    item: String,
    #[description = "Who takes it"]
    #[autocomplete = "options::characters"]
    target: String,
) -> Handled {
    act(ctx, Manner::Public, move |play| haul::give(play, &item, target.into())).await
}

/// Leave treasure behind (GM)
#[poise::command(slash_command)]
async fn haul_drop(
    ctx: Context<'_>,
    #[description = "One or a list; all of it if left out"]
    #[autocomplete = "options::hauled"]
    item: Option<String>,
) -> Handled {
    act(ctx, Manner::Public, move |play| haul::leave(play, item)).await
}

/// Tell the table what a magic item is (GM)
#[poise::command(slash_command)]
async fn haul_reveal(
    ctx: Context<'_>,
    #[description = "Which"]
    #[autocomplete = "options::unrevealed"]
    item: String,
) -> Handled {
    act(ctx, Manner::Discreet, move |play| revealing::reveal(play, &item)).await
}

/// Make a magic item of your own, or say what a carried one does (GM)
#[poise::command(slash_command)]
async fn gear_make(
    ctx: Context<'_>,
    #[description = "Like wand of frost, or sword +1"] item: String,
    #[description = "Like 3d6 cold, save wands half. See /help powers"] does: String,
    #[description = "A number or dice"] charges: Option<String>,
    #[description = "How it is used, if its name does not say"] form: Option<Choice<Form>>,
    #[description = "It cannot be put aside"] cursed: Option<bool>,
    #[description = "Who carries it already; if left out, a new one joins the haul"] who: Option<String>,
) -> Handled {
    let design = Design { does, charges, form: chosen(form), is_cursed: cursed == Some(true), carrier: who };
    act(ctx, Manner::Discreet, move |play| making::make(play, &item, &design)).await
}

/// Roll one random magic item (GM)
#[poise::command(slash_command)]
async fn haul_item(
    ctx: Context<'_>,
    #[description = "potion, scroll, ring, wand, sword, weapon, armour or misc; any if left out"]
    kind: Option<String>,
) -> Handled {
    act(ctx, Manner::Discreet, move |play| haul::roll_item(play, kind.as_deref().unwrap_or("any"))).await
}
