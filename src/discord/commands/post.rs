//! Playing by post.

use super::options::{self, Choice, chosen};
use super::{Command, Context, Handled, answer, ask, list, play};
use crate::discord::files;
use crate::discord::record::Manner;
use crate::game::attendance;
use crate::game::requests::{self, Ask};
use crate::refusal::Outcome;
use crate::rules::sanity::SanityDie;
use crate::rules::save::SaveKind;
use crate::rules::sheet::Ability;
use crate::text::Text;
use crate::view::buttons::Listing;

pub fn commands() -> Vec<Command> {
    vec![request(), done(), orders(), away(), log(), catchup()]
}

async fn ask_for(
    ctx: Context<'_>,
    what: Outcome<Ask>,
    who: Option<String>,
    reason: Option<String>,
    blind: Option<bool>,
) -> Handled {
    play(ctx, Manner::Gathered, move |table| {
        requests::request(table, what?, who, reason, blind.unwrap_or(false))
    })
    .await
}

/// Ask for rolls, which players answer with a button (GM)
#[poise::command(
    slash_command,
    guild_only,
    subcommands("request_save", "request_check", "request_sanity", "request_roll", "request_cancel")
)]
async fn request(_: Context<'_>) -> Handled {
    Ok(())
}

/// Ask for a saving throw (GM)
#[poise::command(slash_command, rename = "save")]
async fn request_save(
    ctx: Context<'_>,
    #[description = "Against what; death if left out"] kind: Option<Choice<SaveKind>>,
    modifier: Option<i64>,
    #[description = "Whom to ask; the party if left out, except in a private thread"]
    #[autocomplete = "options::targets"]
    who: Option<String>,
    reason: Option<String>,
    #[description = "Only GMs see the results"] blind: Option<bool>,
) -> Handled {
    ask_for(
        ctx,
        Ok(Ask::Save { kind: chosen(kind).unwrap_or(SaveKind::Death), modifier: modifier.unwrap_or(0) }),
        who,
        reason,
        blind,
    )
    .await
}

/// Ask for an ability check (GM)
#[poise::command(slash_command, rename = "check")]
async fn request_check(
    ctx: Context<'_>,
    #[description = "Which ability"] ability: Choice<Ability>,
    modifier: Option<i64>,
    #[description = "Whom to ask; the party if left out, except in a private thread"]
    #[autocomplete = "options::targets"]
    who: Option<String>,
    reason: Option<String>,
    #[description = "Only GMs see the results"] blind: Option<bool>,
) -> Handled {
    ask_for(ctx, Ok(Ask::Check { ability: ability.0, modifier: modifier.unwrap_or(0) }), who, reason, blind)
        .await
}

/// Ask for a test of sanity (GM)
#[poise::command(slash_command, rename = "sanity")]
async fn request_sanity(
    ctx: Context<'_>,
    #[description = "The loss; d6 if left out"] die: Option<Choice<SanityDie>>,
    #[description = "Whom to ask; the party if left out, except in a private thread"]
    #[autocomplete = "options::targets"]
    who: Option<String>,
    reason: Option<String>,
    #[description = "Only GMs see the results"] blind: Option<bool>,
) -> Handled {
    ask_for(ctx, Ok(Ask::Sanity(chosen(die).unwrap_or_default())), who, reason, blind).await
}

/// Ask for any roll (GM)
#[poise::command(slash_command, rename = "roll")]
async fn request_roll(
    ctx: Context<'_>,
    #[description = "Like 2-in-6, or 1d20+dex"] dice: String,
    #[description = "Whom to ask; the party if left out, except in a private thread"]
    #[autocomplete = "options::targets"]
    who: Option<String>,
    reason: Option<String>,
    #[description = "Only GMs see the results"] blind: Option<bool>,
) -> Handled {
    ask_for(ctx, Text::new(&dice).map(Ask::Roll).map_err(Into::into), who, reason, blind).await
}

/// Withdraw an open request (GM)
#[poise::command(slash_command, rename = "cancel")]
async fn request_cancel(
    ctx: Context<'_>,
    #[description = "Its kind, reason or character; the newest if left out"]
    #[autocomplete = "options::requests"]
    which: Option<String>,
) -> Handled {
    play(ctx, Manner::Gathered, move |table| requests::withdraw(table, which)).await
}

/// Say that you have had your turn this round
#[poise::command(slash_command, guild_only)]
async fn done(ctx: Context<'_>, who: Option<String>) -> Handled {
    play(ctx, Manner::Public, move |table| attendance::done(table, who.into())).await
}

/// Leave standing orders, which the GM sees if you are late
#[poise::command(slash_command, guild_only)]
async fn orders(
    ctx: Context<'_>,
    #[description = "What your character does; shows the present orders if left out"] text: Option<String>,
    #[description = "Remove them"] clear: Option<bool>,
    who: Option<String>,
) -> Handled {
    play(ctx, Manner::Private, move |table| {
        attendance::orders(table, who.into(), text, clear.unwrap_or(false))
    })
    .await
}

/// Stop your pings while you are away
#[poise::command(slash_command, guild_only)]
async fn away(
    ctx: Context<'_>,
    #[description = "A date like 2030-01-31, or a time like 5d"] until: Option<String>,
    #[description = "You are back"] back: Option<bool>,
) -> Handled {
    play(ctx, Manner::Public, move |table| attendance::away(table, until, back.unwrap_or(false))).await
}

/// Read what has happened here
#[poise::command(slash_command, guild_only)]
async fn log(
    ctx: Context<'_>,
    #[description = "Only entries about this character"]
    #[autocomplete = "options::characters"]
    who: Option<String>,
    #[description = "All of it, as a text file"] download: Option<bool>,
) -> Handled {
    if download != Some(true) {
        return list(ctx, Listing::Log, who).await;
    }
    let ask = ask(ctx);
    answer(&ask, files::log(&ask, who)).await
}

/// See what you missed, how you stand, and what is waiting on you
#[poise::command(slash_command, guild_only)]
async fn catchup(ctx: Context<'_>) -> Handled {
    list(ctx, Listing::Catchup, None).await
}
