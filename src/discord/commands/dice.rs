//! Free rolls, secrets, macros and odds.

use serenity::all::UserId;

use super::options::{self, Choice, chosen};
use super::{Command, Context, Handled, answer, ask, list, play, visit};
use crate::discord::record::Manner;
use crate::discord::solve::figure;
use crate::game::odds::Problem;
use crate::game::table::Table;
use crate::game::{self, macros, rolls};
use crate::refusal::Outcome;
use crate::rules::strike::{Approach, Range};
use crate::view::buttons::Listing;
use crate::view::odds::Figure;

pub fn commands() -> Vec<Command> {
    vec![roll(), secret(), screen(), reveal(), saved(), odds(), stats()]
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
    visit(ctx, Manner::Public, move |visit| rolls::roll(visit, &dice, reason)).await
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
    play(ctx, Manner::Discreet, move |table| rolls::roll_in_secret(table, &dice, reason)).await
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
    play(ctx, Manner::Discreet, move |table| rolls::reveal(table, secret)).await
}

/// Named rolls
#[poise::command(
    slash_command,
    guild_only,
    rename = "macro",
    subcommands("saved_save", "saved_list", "saved_delete")
)]
async fn saved(_: Context<'_>) -> Handled {
    Ok(())
}

/// Save a roll under a name
#[poise::command(slash_command, rename = "save")]
async fn saved_save(
    ctx: Context<'_>,
    #[description = "One word"] name: String,
    #[description = "The roll; it may use str, dex, level and other macros"] dice: String,
    #[description = "A character to keep it for; yourself if left out"] who: Option<String>,
) -> Handled {
    visit(ctx, Manner::Private, move |visit| macros::change(visit, &name, Some(dice), who)).await
}

/// List your macros, and your character's
#[poise::command(slash_command, rename = "list")]
async fn saved_list(ctx: Context<'_>) -> Handled {
    list(ctx, Listing::Macros, None).await
}

/// Delete a macro
#[poise::command(slash_command, rename = "delete")]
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
    pose: impl FnOnce(&mut Table) -> Outcome<Problem<T>> + Send,
) -> Handled {
    let ask = ask(ctx);
    answer(&ask, async {
        let problem = ask.turn().await?.look(|visit| pose(&mut visit.table()?))?;
        figure(&ask, false, problem).await
    })
    .await
}

/// Exact odds, with a chart
#[poise::command(
    slash_command,
    subcommands("odds_roll", "odds_levelup", "odds_cast", "odds_attack", "odds_rest")
)]
async fn odds(_: Context<'_>) -> Handled {
    Ok(())
}

/// The odds of any roll or test
#[poise::command(slash_command, rename = "roll")]
async fn odds_roll(
    ctx: Context<'_>,
    #[description = "Like 3d6, or 4d6k3>=15"]
    #[autocomplete = "options::macros"]
    dice: String,
) -> Handled {
    let ask = ask(ctx);
    answer(&ask, async {
        let line = ask.turn().await?.look(|visit| rolls::read_line(visit, &dice))?;
        figure(&ask, true, move || Ok(line.odds()?)).await
    })
    .await
}

/// Adding a hit die against rerolling them all
#[poise::command(slash_command, rename = "levelup")]
async fn odds_levelup(
    ctx: Context<'_>,
    #[description = "Whose, if not your active character's"]
    #[autocomplete = "options::characters"]
    who: Option<String>,
) -> Handled {
    solve(ctx, |table| game::odds::level_up(table, who.into())).await
}

/// What a perilous casting may cost
#[poise::command(slash_command, rename = "cast")]
async fn odds_cast(
    ctx: Context<'_>,
    #[description = "The spell's level; 1 if left out"] level: Option<i64>,
    #[description = "Whose, if not your active character's"]
    #[autocomplete = "options::characters"]
    who: Option<String>,
) -> Handled {
    solve(ctx, |table| game::odds::cast(table, who.into(), level.unwrap_or(1))).await
}

/// The chance to hit, and the damage to expect
#[poise::command(slash_command, rename = "attack")]
async fn odds_attack(
    ctx: Context<'_>,
    #[description = "The armour class to hit"] ac: Option<i64>,
    #[description = "A character, or for a GM a foe"] target: Option<String>,
    #[description = "A weapon carried, fists, or dice; the one in hand if left out"]
    #[autocomplete = "options::weapons"]
    weapon: Option<String>,
    #[description = "Creatures in the way of a missile"] cover: Option<i64>,
    #[description = "A missile's range"] range: Option<Choice<Range>>,
    #[description = "Throw it"] thrown: Option<bool>,
    #[description = "A backstab"] behind: Option<bool>,
    modifier: Option<i64>,
    #[description = "Whose, if not your active character's"]
    #[autocomplete = "options::characters"]
    who: Option<String>,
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
    };
    solve(ctx, |table| game::odds::attack(table, who.into(), target, ac, &approach)).await
}

/// The morning's hit points for each length of rest
#[poise::command(slash_command, rename = "rest")]
async fn odds_rest(
    ctx: Context<'_>,
    #[description = "Whose, if not your active character's"]
    #[autocomplete = "options::characters"]
    who: Option<String>,
) -> Handled {
    solve(ctx, |table| game::odds::rest(table, who.into())).await
}

/// See whether the open dice here have been fair
#[poise::command(slash_command, guild_only)]
async fn stats(
    ctx: Context<'_>,
    #[description = "One player's; the table's if left out"] player: Option<UserId>,
) -> Handled {
    let player = player.map(|user| i64::from(user).into());
    let ask = ask(ctx);
    answer(&ask, async {
        let mut turn = ask.turn().await?;
        let campaign = turn.look(|visit| Ok(visit.table()?.campaign.id))?;
        let throws = turn.lease()?.open_throws(campaign, ask.caller.place.room(), player).await?;
        drop(turn);
        figure(&ask, true, move || Ok(crate::view::stats::figure(player, &crate::dice::fairness(&throws))))
            .await
    })
    .await
}
