//! Playing by post.

use serenity::all::CreateAutocompleteResponse;

use super::prelude::*;
use crate::campaign::by_post::Wanted;

use crate::campaign::quiet::Zone;
use crate::game::by_post::{attendance, deadlines, quiet as quiet_hours, requests};
use crate::game::exploration::skills;
use crate::game::suggest;
use crate::refusal::Refusable;
use crate::rules::book::kinds::{Ability, SaveKind};
use crate::rules::magic::sanity::SanityDie;
use crate::session::{self, files};
use crate::text::Text;
use crate::view::buttons::Listing;

pub fn commands() -> Vec<Command> {
    vec![
        group(
            "request",
            "Ask for rolls, which players answer with a button (GM)",
            &[request_save, request_check, request_sanity, request_skill, request_roll, request_cancel],
        ),
        done(),
        orders(),
        away(),
        quiet(),
        nudge(),
        extend(),
        log(),
        catchup(),
    ]
}

async fn ask_for(
    ctx: Context<'_>,
    what: Refusable<Wanted>,
    who: Option<String>,
    reason: Option<String>,
    blind: Option<bool>,
) -> Handled {
    act(ctx, Manner::Gathered, move |play| {
        requests::request(play, what?, who, reason, blind.unwrap_or(false))
    })
    .await
}

/// Ask for a saving throw (GM)
#[poise::command(slash_command)]
async fn request_save(
    ctx: Context<'_>,
    #[description = "Against what; death if left out"] kind: Option<Choice<SaveKind>>,
    modifier: Option<i64>,
    #[description = "Whom"] who: Option<String>,
    reason: Option<String>,
    blind: Option<bool>,
) -> Handled {
    ask_for(
        ctx,
        Ok(Wanted::Save { kind: chosen(kind).unwrap_or(SaveKind::Death), modifier: modifier.unwrap_or(0) }),
        who,
        reason,
        blind,
    )
    .await
}

/// Ask for an ability check (GM)
#[poise::command(slash_command)]
async fn request_check(
    ctx: Context<'_>,
    #[description = "Which ability"] ability: Choice<Ability>,
    modifier: Option<i64>,
    #[description = "Whom"] who: Option<String>,
    reason: Option<String>,
    blind: Option<bool>,
) -> Handled {
    ask_for(
        ctx,
        Ok(Wanted::Check { ability: ability.0, modifier: modifier.unwrap_or(0) }),
        who,
        reason,
        blind,
    )
    .await
}

/// Ask for a test of sanity (GM)
#[poise::command(slash_command)]
async fn request_sanity(
    ctx: Context<'_>,
    #[description = "The loss; d6 if left out"] die: Option<Choice<SanityDie>>,
    #[description = "Whom"] who: Option<String>,
    reason: Option<String>,
    blind: Option<bool>,
) -> Handled {
    ask_for(ctx, Ok(Wanted::Sanity(chosen(die).unwrap_or_default())), who, reason, blind).await
}

/// Ask for any roll (GM)
#[poise::command(slash_command)]
async fn request_roll(
    ctx: Context<'_>,
    #[description = "Like 2-in-6, or 1d20+dex"] dice: String,
    #[description = "Whom"] who: Option<String>,
    reason: Option<String>,
    blind: Option<bool>,
) -> Handled {
    ask_for(ctx, Text::new(&dice).map(Wanted::Roll).map_err(Into::into), who, reason, blind).await
}

/// Withdraw an open request (GM)
#[poise::command(slash_command)]
async fn request_cancel(
    ctx: Context<'_>,
    #[description = "Its kind, reason or character; the newest if left out"]
    #[autocomplete = "options::requests"]
    which: Option<String>,
) -> Handled {
    act(ctx, Manner::Gathered, move |play| requests::withdraw(play, which)).await
}

/// Say that you have had your turn this round
#[poise::command(slash_command, guild_only)]
async fn done(ctx: Context<'_>, who: Option<String>) -> Handled {
    act(ctx, Manner::Public, move |play| attendance::done(play, who.into())).await
}

/// Leave standing orders, which the GM sees if you are late
#[poise::command(slash_command, guild_only)]
async fn orders(
    ctx: Context<'_>,
    #[description = "What your character does; shows the present orders if left out"] text: Option<String>,
    #[description = "Remove them"] clear: Option<bool>,
    who: Option<String>,
) -> Handled {
    act(ctx, Manner::Private, move |play| attendance::orders(play, who.into(), text, clear.unwrap_or(false)))
        .await
}

/// Stop your pings while you are away
#[poise::command(slash_command, guild_only)]
async fn away(
    ctx: Context<'_>,
    #[description = "A date like 2030-01-31, or a time like 5d"] until: Option<String>,
    #[description = "You are back"] back: Option<bool>,
) -> Handled {
    act(ctx, Manner::Public, move |play| attendance::away(play, until, back.unwrap_or(false))).await
}

async fn zones(_: Context<'_>, typed: &str) -> CreateAutocompleteResponse {
    options::respond(suggest::narrow(Zone::names(), typed))
}

/// Set the hours in which your pings wait
#[poise::command(slash_command, guild_only)]
async fn quiet(
    ctx: Context<'_>,
    #[description = "When they start, like 22:00 or 10pm"] from: Option<String>,
    #[description = "When they end"] until: Option<String>,
    #[description = "Your time zone: a large city near you, or like UTC+2"]
    #[autocomplete = "zones"]
    zone: Option<String>,
    #[description = "Remove them"] off: Option<bool>,
) -> Handled {
    act(ctx, Manner::Private, move |play| quiet_hours::set(play, [from, until, zone], off.unwrap_or(false)))
        .await
}

/// Remind those whom this scene is waiting on (GM)
#[poise::command(slash_command, guild_only)]
async fn nudge(
    ctx: Context<'_>,
    #[description = "Only these"]
    #[autocomplete = "options::characters"]
    who: Option<String>,
) -> Handled {
    let asker = incoming(ctx);
    answer(&asker, session::deadlines::nudge(&asker, who)).await
}

/// Give more time for the round and the requests here (GM)
#[poise::command(slash_command, guild_only)]
async fn extend(
    ctx: Context<'_>,
    #[description = "Like 12h or 2d; the pace if left out"] by: Option<String>,
) -> Handled {
    act(ctx, Manner::Public, move |play| deadlines::extend(play, by)).await
}

/// Stop every deadline and ping, for a holiday (GM)
#[poise::command(slash_command)]
pub async fn campaign_pause(ctx: Context<'_>) -> Handled {
    let asker = incoming(ctx);
    answer(&asker, session::deadlines::pause(&asker, None)).await
}

/// Start the deadlines again, with the time that they had left (GM)
#[poise::command(slash_command)]
pub async fn campaign_resume(ctx: Context<'_>) -> Handled {
    let asker = incoming(ctx);
    answer(&asker, session::deadlines::resume(&asker)).await
}

/// Read what has happened here
#[poise::command(slash_command, guild_only)]
async fn log(
    ctx: Context<'_>,
    #[description = "Only entries about this character"]
    #[autocomplete = "options::characters"]
    who: Option<String>,
    #[description = "All of it, as a text file and a web page"] download: Option<bool>,
) -> Handled {
    if download != Some(true) {
        return list(ctx, Listing::Log, who).await;
    }
    let asker = incoming(ctx);
    answer(&asker, files::log(&asker, who)).await
}

/// See what you missed, how you stand, and what is waiting on you
#[poise::command(slash_command, guild_only)]
async fn catchup(ctx: Context<'_>) -> Handled {
    list(ctx, Listing::Catchup, None).await
}

/// Ask for a skill, such as listening (GM)
#[poise::command(slash_command)]
async fn request_skill(
    ctx: Context<'_>,
    #[description = "Which"]
    #[autocomplete = "options::skills"]
    name: String,
    modifier: Option<i64>,
    #[description = "Whom"] who: Option<String>,
    reason: Option<String>,
    blind: Option<bool>,
) -> Handled {
    act(ctx, Manner::Gathered, move |play| {
        skills::request(play, &name, modifier.unwrap_or(0), who, reason, blind.unwrap_or(false))
    })
    .await
}
