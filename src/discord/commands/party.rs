//! Characters, their sheets and their advancement.

use crate::game::party::retainers::{self, Applicant};
use serenity::all::UserId;

use super::prelude::*;
use crate::game::party::characters::{self, Newcomer};
use crate::game::party::edit::{self, Stat};
use crate::game::party::{advancement, scenes};
use crate::game::pick::Pick;
use crate::game::standing;
use crate::rules::party::hit_points::Method;
use crate::view::buttons::Listing;

pub fn commands() -> Vec<Command> {
    vec![
        group(
            "char",
            "Make and manage characters",
            &[
                character_create,
                character_roll,
                character_set,
                character_use,
                character_list,
                character_retire,
                character_give,
                super::posts::character_portrait,
            ],
        ),
        sheet(),
        party(),
        group("scene", "Split the party, and join it again", &[scene_split, scene_join, scene_list]),
        group("hp", "Hit points", &[hp_roll, hp_show]),
        group("retainer", "Hired help", &[retainer_hire, retainer_loyalty, retainer_dismiss]),
        levelup(),
        xp(),
        drain(),
    ]
}

/// Make a character, who becomes the active one
#[poise::command(slash_command)]
async fn character_create(
    ctx: Context<'_>,
    #[description = "Their name"] name: String,
    #[description = "Their class"]
    #[autocomplete = "options::classes"]
    class: String,
    #[description = "1 if left out"] level: Option<i64>,
    #[description = "STR INT WIS DEX CON CHA, like 15 8 11 10 13 9; rolled if left out"] scores: Option<
        String,
    >,
    #[description = "Hit points, for a character from paper"] hp: Option<i64>,
    #[description = "Who plays them, if not you (GM)"] player: Option<UserId>,
) -> Handled {
    let newcomer =
        Newcomer { name, class, level, scores, hp, player: player.map(|user| i64::from(user).into()) };
    act(ctx, Manner::Public, move |play| characters::create(play, newcomer)).await
}

/// Set a score, name, gold or AC; a GM can set anything
#[poise::command(slash_command)]
async fn character_set(
    ctx: Context<'_>,
    #[description = "What to set"] stat: Choice<Stat>,
    #[description = "The new value. Gold takes +50 or -50; ac and save take auto"] value: String,
    who: Option<String>,
) -> Handled {
    act(ctx, Manner::Public, move |play| edit::set_on_character(play, who.into(), stat.0, &value)).await
}

/// Choose which of your characters is active
#[poise::command(slash_command)]
async fn character_use(ctx: Context<'_>, #[description = "One of your characters"] who: String) -> Handled {
    act(ctx, Manner::Public, move |play| characters::switch_to(play, who.into())).await
}

/// List every character, living, dead or retired
#[poise::command(slash_command)]
async fn character_list(ctx: Context<'_>) -> Handled {
    list(ctx, Listing::Characters, None).await
}

/// Take a character out of the party
#[poise::command(slash_command)]
async fn character_retire(ctx: Context<'_>, who: Option<String>) -> Handled {
    act(ctx, Manner::Public, move |play| characters::retire(play, who.into())).await
}

/// Hand a character to another player (GM)
#[poise::command(slash_command)]
async fn character_give(
    ctx: Context<'_>,
    #[description = "The character"]
    #[autocomplete = "options::characters"]
    who: String,
    #[description = "Their new player"] player: UserId,
) -> Handled {
    act(ctx, Manner::Public, move |play| characters::give(play, who.into(), i64::from(player).into())).await
}

/// Show a character's sheet
#[poise::command(slash_command, guild_only)]
async fn sheet(ctx: Context<'_>, #[description = "Whose"] who: Option<String>) -> Handled {
    act(ctx, Manner::Private, move |play| standing::look_at(play, who.into())).await
}

/// Show how the party stands
#[poise::command(slash_command, guild_only)]
async fn party(ctx: Context<'_>) -> Handled {
    list(ctx, Listing::Party, None).await
}

/// Roll first hit points, a new level's, or the morning's
#[poise::command(slash_command)]
async fn hp_roll(
    ctx: Context<'_>,
    who: Option<String>,
    #[description = "For a new level: add a die, or reroll them all"] method: Option<Choice<Method>>,
    #[description = "Under daily hit points: hours of rest"] hours: Option<i64>,
) -> Handled {
    act(ctx, Manner::Public, move |play| {
        advancement::roll_hit_points(play, who.into(), chosen(method), hours)
    })
    .await
}

/// Show a character's hit points
#[poise::command(slash_command)]
async fn hp_show(ctx: Context<'_>, #[description = "Whose"] who: Option<String>) -> Handled {
    act(ctx, Manner::Private, move |play| standing::health_of(play, who.into())).await
}

/// Grant a level (GM)
#[poise::command(slash_command, guild_only)]
async fn levelup(ctx: Context<'_>, target: String) -> Handled {
    act(ctx, Manner::Public, move |play| advancement::level_up(play, target.into())).await
}

/// Award experience, split evenly (GM)
#[poise::command(slash_command, guild_only)]
async fn xp(
    ctx: Context<'_>,
    #[description = "The total"] amount: i64,
    #[description = "Who shares it, if not the living party"] target: Option<String>,
) -> Handled {
    act(ctx, Manner::Public, move |play| advancement::award(play, amount, target, false)).await
}

/// Drain levels, and roll the lower maximum
#[poise::command(slash_command, guild_only)]
async fn drain(
    ctx: Context<'_>,
    target: Option<String>,
    #[description = "1 if left out"] levels: Option<i64>,
) -> Handled {
    act(ctx, Manner::Public, move |play| advancement::drain(play, target.into(), levels.unwrap_or(1))).await
}

/// Send characters to a scene of their own, in this thread or channel (GM)
#[poise::command(slash_command)]
async fn scene_split(ctx: Context<'_>, #[description = "A name, or a comma list"] who: String) -> Handled {
    visit(ctx, Manner::Public, move |visit| scenes::split(visit, who)).await
}

/// Bring this scene back to the main one (GM)
#[poise::command(slash_command)]
async fn scene_join(
    ctx: Context<'_>,
    #[description = "Someone in the scene, if you are not typing in it"]
    #[autocomplete = "options::characters"]
    who: Option<String>,
) -> Handled {
    act(ctx, Manner::Public, move |play| scenes::join(play, who.map(Pick::Typed))).await
}

/// See who is where, and each scene's time (GM)
#[poise::command(slash_command)]
async fn scene_list(ctx: Context<'_>) -> Handled {
    list(ctx, Listing::Scenes, None).await
}

/// Roll scores first, and then choose a class that they allow
#[poise::command(slash_command)]
async fn character_roll(ctx: Context<'_>, #[description = "Their name"] name: String) -> Handled {
    act(ctx, Manner::Public, move |play| characters::roll_scores(play, &name)).await
}

/// Make an offer, and roll for the answer
#[poise::command(slash_command)]
async fn retainer_hire(
    ctx: Context<'_>,
    #[description = "Their name"] name: String,
    #[description = "fighter if left out"]
    #[autocomplete = "options::classes"]
    class: Option<String>,
    #[description = "1 if left out"] level: Option<i64>,
    #[description = "The employer, if not your active character"] who: Option<String>,
    #[description = "For a generous or a mean offer, or a bad name"] modifier: Option<i64>,
) -> Handled {
    let applicant = Applicant { name, class, level, modifier: modifier.unwrap_or(0) };
    act(ctx, Manner::Public, move |play| retainers::hire(play, who.into(), applicant)).await
}

/// Test a retainer's loyalty, which only the GMs see
#[poise::command(slash_command)]
async fn retainer_loyalty(
    ctx: Context<'_>,
    #[description = "Which, if there are several"]
    #[autocomplete = "options::characters"]
    name: Option<String>,
    modifier: Option<i64>,
) -> Handled {
    act(ctx, Manner::Public, move |play| retainers::test_loyalty(play, name, modifier.unwrap_or(0))).await
}

/// Let a retainer go
#[poise::command(slash_command)]
async fn retainer_dismiss(
    ctx: Context<'_>,
    #[description = "Which, if there are several"]
    #[autocomplete = "options::characters"]
    name: Option<String>,
) -> Handled {
    act(ctx, Manner::Public, move |play| retainers::dismiss(play, name)).await
}
