//! Spells.

use super::prelude::*;
use crate::campaign::plea::Incantation;
use crate::game::magic::{book, casting};
use crate::rules::book::kinds::SaveEffect;
use crate::rules::magic::spellbook::StudyKind;
use crate::view::buttons::Listing;

pub fn commands() -> Vec<Command> {
    vec![
        cast(),
        group(
            "spell",
            "A character's spellbook",
            &[spellbook_add, spellbook_study, spellbook_drop, spellbook_book, spellbook_prepare],
        ),
    ]
}

/// Cast a spell: its name and its target are enough
#[poise::command(slash_command, guild_only)]
async fn cast(
    ctx: Context<'_>,
    #[description = "For a spell that the rule set lacks, or to spend another level's slot"] level: Option<
        i64,
    >,
    #[description = "Its name"]
    #[autocomplete = "options::spells"]
    spell: Option<String>,
    target: Option<String>,
    #[description = "Dice, like 5d6 or (level)d6"] damage: Option<String>,
    #[description = "What a passed save does, if not as the spell says; for an unknown spell, negates"]
    save: Option<Choice<SaveEffect>>,
    who: Option<String>,
    #[description = "Dice, for a spell that heals its targets, or else the caster"] heal: Option<String>,
    #[description = "For a foe: the table is told only of what it would see (GM)"] secret: Option<bool>,
) -> Handled {
    let words = Incantation { level, spell, target, damage, heal, save: chosen(save), secret };
    act(ctx, Manner::Public, move |play| casting::cast(play, who.into(), words)).await
}

/// Write a starting spell in the book; a GM can add any
#[poise::command(slash_command)]
async fn spellbook_add(
    ctx: Context<'_>,
    #[description = "Its name"]
    #[autocomplete = "options::listed_spells"]
    spell: String,
    #[description = "Its level, if the rule set does not know it"] level: Option<i64>,
    who: Option<String>,
) -> Handled {
    act(ctx, Manner::Public, move |play| book::add_spell(play, who.into(), &spell, level)).await
}

/// Pay to research or copy a spell, as game days pass
#[poise::command(slash_command)]
async fn spellbook_study(
    ctx: Context<'_>,
    #[description = "Its name"] spell: String,
    #[description = "Its level"] level: i64,
    #[description = "A new spell, a standard one, or a copy"] kind: Choice<StudyKind>,
    who: Option<String>,
) -> Handled {
    act(ctx, Manner::Public, move |play| book::begin_study(play, who.into(), &spell, level, kind.0)).await
}

/// Strike out a spell, or give up its study
#[poise::command(slash_command)]
async fn spellbook_drop(
    ctx: Context<'_>,
    #[description = "Its name"]
    #[autocomplete = "options::spells"]
    spell: String,
    who: Option<String>,
) -> Handled {
    act(ctx, Manner::Public, move |play| book::drop_spell(play, who.into(), &spell)).await
}

/// Show a spellbook, and the day's slots
#[poise::command(slash_command)]
async fn spellbook_book(ctx: Context<'_>, #[description = "Whose"] who: Option<String>) -> Handled {
    list(ctx, Listing::Book, who).await
}

/// Choose the day's spells, if your table keeps such lists
#[poise::command(slash_command)]
async fn spellbook_prepare(
    ctx: Context<'_>,
    #[description = "Like sleep, 2 magic missile; or none"]
    #[autocomplete = "options::spells"]
    spells: String,
    who: Option<String>,
) -> Handled {
    act(ctx, Manner::Public, move |play| book::prepare(play, who.into(), &spells)).await
}
