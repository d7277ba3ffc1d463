//! Wounds, the dying, and saves.

use super::prelude::*;
use crate::game::health::{saves, wounds};
use crate::game::pick::Pick;
use crate::rules::book::kinds::{Ability, SaveEffect, SaveKind};
use crate::rules::magic::sanity::SanityDie;

pub fn commands() -> Vec<Command> {
    vec![damage(), heal(), tend(), untend(), lastwords(), exert(), booze(), save(), check(), sanity()]
}

/// Deal damage
#[poise::command(slash_command, guild_only)]
async fn damage(
    ctx: Context<'_>,
    #[description = "A number or dice"] amount: String,
    target: Option<String>,
    #[description = "It subdues, and costs no hit points"] subdual: Option<bool>,
    #[description = "What a passed save does; no save if left out"] save: Option<Choice<SaveEffect>>,
    #[description = "Which save; spells if left out"] kind: Option<Choice<SaveKind>>,
    #[rename = "type"]
    #[description = "Like fire, silver or magic; plain if left out"]
    harm: Option<String>,
) -> Handled {
    let effect = chosen(save).unwrap_or(if kind.is_some() { SaveEffect::Negates } else { SaveEffect::None });
    let kind = chosen(kind).unwrap_or(SaveKind::Spells);
    act(ctx, Manner::Public, move |play| {
        wounds::damage(
            play,
            &amount,
            target.into(),
            wounds::Terms { subdues: subdual.unwrap_or(false), effect, kind, harm },
        )
    })
    .await
}

/// Restore hit points
#[poise::command(slash_command, guild_only)]
async fn heal(
    ctx: Context<'_>,
    #[description = "A number or dice"] amount: String,
    target: Option<String>,
) -> Handled {
    act(ctx, Manner::Public, move |play| wounds::heal(play, &amount, target.into())).await
}

/// Tend someone who is dying
#[poise::command(slash_command, guild_only)]
async fn tend(
    ctx: Context<'_>,
    #[description = "The patient, if there are several"] target: Option<String>,
    who: Option<String>,
) -> Handled {
    act(ctx, Manner::Public, move |play| wounds::tend(play, who.into(), target.map(Pick::Typed))).await
}

/// Stop tending
#[poise::command(slash_command, guild_only)]
async fn untend(ctx: Context<'_>, who: Option<String>) -> Handled {
    act(ctx, Manner::Public, move |play| wounds::untend(play, who.into())).await
}

/// Speak a dead character's last words
#[poise::command(slash_command, guild_only)]
async fn lastwords(
    ctx: Context<'_>,
    #[description = "What they say"] words: String,
    who: Option<String>,
) -> Handled {
    act(ctx, Manner::Public, move |play| wounds::last_words(play, who.into(), &words)).await
}

/// Do something strenuous at 0 hit points, and drop to -1
#[poise::command(slash_command, guild_only)]
async fn exert(ctx: Context<'_>, who: Option<String>) -> Handled {
    act(ctx, Manner::Public, move |play| wounds::exert(play, who.into())).await
}

/// Take the day's drink, and heal 1d6
#[poise::command(slash_command, guild_only)]
async fn booze(ctx: Context<'_>, who: Option<String>) -> Handled {
    act(ctx, Manner::Public, move |play| wounds::drink(play, who.into())).await
}

/// Roll a saving throw
#[poise::command(slash_command, guild_only)]
async fn save(
    ctx: Context<'_>,
    #[description = "Against what; death if left out"] kind: Option<Choice<SaveKind>>,
    modifier: Option<i64>,
    who: Option<String>,
) -> Handled {
    act(ctx, Manner::Public, move |play| {
        saves::save(play, who.into(), chosen(kind).unwrap_or(SaveKind::Death), modifier.unwrap_or(0))
    })
    .await
}

/// Roll d20 at or under an ability score
#[poise::command(slash_command, guild_only)]
async fn check(
    ctx: Context<'_>,
    #[description = "Which ability"] ability: Choice<Ability>,
    modifier: Option<i64>,
    who: Option<String>,
) -> Handled {
    act(ctx, Manner::Public, move |play| saves::check(play, who.into(), ability.0, modifier.unwrap_or(0)))
        .await
}

/// Meet a horror: save or lose sanity
#[poise::command(slash_command, guild_only)]
async fn sanity(
    ctx: Context<'_>,
    target: Option<String>,
    #[description = "The loss; d6 if left out"] die: Option<Choice<SanityDie>>,
    #[description = "What they saw"] reason: Option<String>,
) -> Handled {
    act(ctx, Manner::Public, move |play| {
        saves::meet_horror(play, target.into(), chosen(die).unwrap_or_default(), reason)
    })
    .await
}
