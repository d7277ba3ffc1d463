//! Posts in character, portraits, whispers and the GM's notes.

use serenity::all::{Attachment, CreateAutocompleteResponse};

use super::prelude::*;
use super::run::upload;
use crate::game::by_post::{notebook, speakers};
use crate::session::{posts, whispers};
use crate::view::buttons::Listing;

pub fn commands() -> Vec<Command> {
    vec![say(), whisper(), note()]
}

async fn speakers(ctx: Context<'_>, typed: &str) -> CreateAutocompleteResponse {
    options::in_campaign(ctx, typed, |play, _, typed| speakers::suggestions(play, typed)).await
}

/// Post in character
#[poise::command(slash_command, guild_only)]
async fn say(
    ctx: Context<'_>,
    #[description = "Your words, with any dice like [[1d20+str]]; opens a form if left out"] text: Option<
        String,
    >,
    #[description = "Who speaks, if not your active character. A GM gives any name, or none to narrate"]
    #[autocomplete = "speakers"]
    who: Option<String>,
    #[description = "Only talk: it is not your move for the round"] aside: Option<bool>,
    #[description = "The number of a post of yours, to change its words"] mend: Option<String>,
) -> Handled {
    let asker = incoming(ctx);
    match mend {
        Some(number) => answer(&asker, posts::mend(&asker, &number, text)).await,
        None => answer(&asker, posts::say(&asker, text, who, aside.unwrap_or(false))).await,
    }
}

/// Give a character a picture for their posts
#[poise::command(slash_command)]
pub async fn character_portrait(
    ctx: Context<'_>,
    #[description = "A photograph or drawing: PNG, JPEG, GIF or WebP, of up to 8 MiB"] file: Option<
        Attachment,
    >,
    #[description = "Whose, if not your active character's. A GM gives any name"]
    #[autocomplete = "speakers"]
    who: Option<String>,
    #[description = "Take it away"] remove: Option<bool>,
) -> Handled {
    let asker = incoming(ctx);
    let file = file.as_ref().map(|file| upload(&asker, file));
    answer(&asker, posts::portrait(&asker, file, who, remove.unwrap_or(false))).await
}

/// Have a private word with the GMs, or with a player
#[poise::command(slash_command, guild_only)]
async fn whisper(
    ctx: Context<'_>,
    #[description = "Your words"] text: String,
    #[description = "Whose player hears it; the GMs if left out. They read it either way"]
    #[autocomplete = "options::characters"]
    target: Option<String>,
) -> Handled {
    let asker = incoming(ctx);
    answer(&asker, whispers::whisper(&asker, text, target)).await
}

/// Write in the GMs' notebook, or read it (GM)
#[poise::command(slash_command, guild_only)]
async fn note(
    ctx: Context<'_>,
    #[description = "A note to keep; lists them if left out"] text: Option<String>,
    #[description = "List only those with these words"] find: Option<String>,
    #[description = "The number of one to remove"] remove: Option<i64>,
) -> Handled {
    if text.is_none() && remove.is_none() {
        return list(ctx, Listing::Notes, find).await;
    }
    act(ctx, Manner::Private, move |play| notebook::write(play, text, remove)).await
}
