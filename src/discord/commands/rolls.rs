//! Free rolls, secrets, macros and odds.

use serenity::all::UserId;

use super::prelude::*;
use crate::game::play::Play;
use crate::game::rolls::odds::{self, Problem};
use crate::game::rolls::{free, macros};
use crate::refusal::Refusable;
use crate::rules::combat::approach::{Approach, Range};
use crate::session::run::Session;
use crate::session::solve::figure;
use crate::view::buttons::Listing;
use crate::view::rolls::odds::Figure;
use crate::view::rolls::stats;

pub fn commands() -> Vec<Command> {
    vec![
        roll(),
        secret(),
        screen(),
        reveal(),
        group("macro", "Named rolls", &[saved_save, saved_list, saved_delete]),
        Command {
            guild_only: false,
            ..group(
                "odds",
                "Exact odds, with a chart",
                &[odds_roll, odds_levelup, odds_cast, odds_attack, odds_rest],
            )
        },
        stats(),
    ]
}

/// Roll dice
#[poise::command(slash_command)]
async fn roll(
    ctx: Context<'_>,
    #[description = "Like 1d20+5, 4d6k3 or 2-in-6, or a macro"]
    #[autocomplete = "options::macros"]
    dice: String,
    reason: Option<String>,
) -> Handled {
    visit(ctx, Manner::Public, move |visit| free::roll(visit, &dice, reason)).await
}

/// Roll so that only the GMs see the result
#[poise::command(slash_command, guild_only)]
async fn secret(
    ctx: Context<'_>,
    #[description = "Like 1d20+5, 4d6k3 or 2-in-6, or a macro"]
    #[autocomplete = "options::macros"]
    dice: String,
    reason: Option<String>,
) -> Handled {
    act(ctx, Manner::Discreet, move |play| free::roll_in_secret(play, &dice, reason)).await
}

/// See every live secret, privately (GM)
#[poise::command(slash_command, guild_only)]
async fn screen(ctx: Context<'_>) -> Handled {
    list(ctx, Listing::Screen, None).await
}

/// Publish a secret roll or a countdown (GM)
#[poise::command(slash_command, guild_only)]
async fn reveal(
    ctx: Context<'_>,
    #[description = "Which, if there are several"]
    #[autocomplete = "options::secrets"]
    secret: Option<String>,
) -> Handled {
    act(ctx, Manner::Discreet, move |play| free::reveal(play, secret)).await
}

/// Save a roll under a name
#[poise::command(slash_command)]
async fn saved_save(
    ctx: Context<'_>,
    #[description = "One word"] name: String,
    #[description = "The roll; it may use str, dex, level and other macros"] dice: String,
    #[description = "A character to keep it for; yourself if left out"] who: Option<String>,
) -> Handled {
    visit(ctx, Manner::Private, move |visit| macros::change(visit, &name, Some(dice), who)).await
}

/// List your macros, and your character's
#[poise::command(slash_command)]
async fn saved_list(ctx: Context<'_>) -> Handled {
    list(ctx, Listing::Macros, None).await
}

/// Delete a macro
#[poise::command(slash_command)]
async fn saved_delete(
    ctx: Context<'_>,
    #[description = "Its name"]
    #[autocomplete = "options::macros"]
    name: String,
    #[description = "The character that keeps it, if one does"] who: Option<String>,
) -> Handled {
    visit(ctx, Manner::Private, move |visit| macros::change(visit, &name, None, who)).await
}

/// Poses a question in the campaign, and answers it privately from another thread.
async fn solve<T: Into<Figure> + 'static>(
    ctx: Context<'_>,
    pose: impl FnOnce(&mut Play) -> Refusable<Problem<T>> + Send,
) -> Handled {
    let asker = incoming(ctx);
    answer(&asker, async {
        let problem = Session::begin(&asker).await?.look(|visit| pose(&mut visit.play()?))?;
        figure(&asker, false, problem).await
    })
    .await
}

/// The odds of any roll or test
#[poise::command(slash_command)]
async fn odds_roll(
    ctx: Context<'_>,
    #[description = "Like 3d6, or 4d6k3>=15"]
    #[autocomplete = "options::macros"]
    dice: String,
) -> Handled {
    let asker = incoming(ctx);
    answer(&asker, async {
        let line = Session::begin(&asker).await?.look(|visit| free::read_line(visit, &dice))?;
        figure(&asker, true, move || Ok(line.odds()?)).await
    })
    .await
}

/// Adding a hit die against rerolling them all
#[poise::command(slash_command)]
async fn odds_levelup(ctx: Context<'_>, #[description = "Whose"] who: Option<String>) -> Handled {
    solve(ctx, |play| odds::level_up(play, who.into())).await
}

/// What a perilous casting may cost
#[poise::command(slash_command)]
async fn odds_cast(
    ctx: Context<'_>,
    #[description = "The spell's level; 1 if left out"] level: Option<i64>,
    #[description = "Whose"] who: Option<String>,
) -> Handled {
    solve(ctx, |play| odds::cast(play, who.into(), level.unwrap_or(1))).await
}

/// The chance to hit, and the damage to expect
#[poise::command(slash_command)]
async fn odds_attack(
    ctx: Context<'_>,
    #[description = "The armour class to hit"] ac: Option<i64>,
    #[description = "A character, or for a GM a foe"] target: Option<String>,
    weapon: Option<String>,
    cover: Option<i64>,
    range: Option<Choice<Range>>,
    thrown: Option<bool>,
    behind: Option<bool>,
    modifier: Option<i64>,
    #[description = "Whose"] who: Option<String>,
) -> Handled {
    let approach = Approach {
        weapon,
        ammo: None,
        cover: cover.unwrap_or(0),
        range: chosen(range),
        thrown: thrown.unwrap_or(false),
        behind: behind.unwrap_or(false),
        subdue: false,
        take: None,
        modifier: modifier.unwrap_or(0),
        power: None,
        is_by_an_item: false,
    };
    solve(ctx, |play| odds::attack(play, who.into(), target, ac, &approach)).await
}

/// The morning's hit points for each length of rest
#[poise::command(slash_command)]
async fn odds_rest(ctx: Context<'_>, #[description = "Whose"] who: Option<String>) -> Handled {
    solve(ctx, |play| odds::rest(play, who.into())).await
}

/// See whether the open dice here have been fair
#[poise::command(slash_command, guild_only)]
async fn stats(
    ctx: Context<'_>,
    #[description = "One player's; the table's if left out"] player: Option<UserId>,
) -> Handled {
    let player = player.map(|user| i64::from(user).into());
    let asker = incoming(ctx);
    answer(&asker, async {
        let mut session = Session::begin(&asker).await?;
        let campaign = session.look(|visit| Ok(visit.play()?.campaign.id))?;
        let throws =
            session.lease()?.open_throws(campaign, asker.errand.caller.place.audience(), player).await?;
        drop(session);
        figure(&asker, true, move || Ok(stats::figure(player, &crate::dice::fairness(&throws)))).await
    })
    .await
}
