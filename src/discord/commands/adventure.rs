//! Adventures, and their rooms.

use crate::discord::commands::map;
use crate::discord::commands::prelude::*;
use crate::discord::commands::run::upload;
use crate::game::adventure::{editing, library, moving, rooms};
use crate::session::adventure::{files, forms};

pub fn commands() -> Vec<Command> {
    vec![
        group(
            "adventure",
            "Bring in a module, and run it (GM)",
            &[
                adventure_import,
                map::adventure_generate,
                adventure_start,
                adventure_leave,
                adventure_list,
                adventure_show,
                adventure_map,
                adventure_download,
                adventure_remove,
            ],
        ),
        group(
            "room",
            "The rooms of an adventure",
            &[room_go, room_show, room_edit, room_add, room_link, map::room_reveal, map::room_hide],
        ),
    ]
}

/// Bring in a keyed module (GM)
#[poise::command(slash_command)]
async fn adventure_import(
    ctx: Context<'_>,
    #[description = "Text, Markdown, a PDF, or a dungeon's JSON"] file: Option<serenity::all::Attachment>,
    #[description = "Its rooms; a form opens if this and file are left out"] text: Option<String>,
    #[description = "What to call it; its title if left out"] name: Option<String>,
) -> Handled {
    let asker = incoming(ctx);
    let file = file.as_ref().map(|file| (upload(&asker, file), file.filename.clone()));
    answer(&asker, files::import(&asker, file, text, name)).await
}

/// Take this scene into an adventure (GM)
#[poise::command(slash_command)]
async fn adventure_start(
    ctx: Context<'_>,
    #[description = "The adventure"]
    #[autocomplete = "options::adventures"]
    name: String,
    #[description = "A room's key; the entrance if left out"] room: Option<String>,
) -> Handled {
    act(ctx, Manner::Discreet, move |play| moving::go_to_key(play, Some(name), room)).await
}

/// Take this scene out. The rooms stay as they are (GM)
#[poise::command(slash_command)]
async fn adventure_leave(ctx: Context<'_>) -> Handled {
    act(ctx, Manner::Public, |play| rooms::here(play).and_then(|_| moving::leave(play))).await
}

/// List the campaign's adventures (GM)
#[poise::command(slash_command)]
async fn adventure_list(ctx: Context<'_>) -> Handled {
    act(ctx, Manner::Private, library::shelf).await
}

/// Read an adventure's keys and introduction (GM)
#[poise::command(slash_command)]
async fn adventure_show(
    ctx: Context<'_>,
    #[description = "This scene's, or the newest, if left out"]
    #[autocomplete = "options::adventures"]
    name: Option<String>,
) -> Handled {
    act(ctx, Manner::Private, move |play| library::show(play, name)).await
}

/// Attach the module's own map, for your eyes only (GM)
#[poise::command(slash_command)]
async fn adventure_map(
    ctx: Context<'_>,
    #[description = "A picture"] file: serenity::all::Attachment,
    #[description = "The level that it shows; all of them if left out"] level: Option<i64>,
    #[description = "This scene's adventure, or the newest, if left out"]
    #[autocomplete = "options::adventures"]
    name: Option<String>,
) -> Handled {
    let asker = incoming(ctx);
    answer(&asker, files::attach_map(&asker, upload(&asker, &file), name, level)).await
}

/// Get an adventure as Markdown, to edit or pass on (GM)
#[poise::command(slash_command)]
async fn adventure_download(
    ctx: Context<'_>,
    #[description = "This scene's, or the newest, if left out"]
    #[autocomplete = "options::adventures"]
    name: Option<String>,
) -> Handled {
    let asker = incoming(ctx);
    answer(&asker, files::download(&asker, name)).await
}

/// Delete an adventure, and all that has happened in it (GM)
#[poise::command(slash_command)]
async fn adventure_remove(
    ctx: Context<'_>,
    #[description = "The adventure"]
    #[autocomplete = "options::adventures"]
    name: String,
) -> Handled {
    act(ctx, Manner::Discreet, move |play| library::remove(play, &name)).await
}

/// Move this scene to a room, whatever lies between (GM)
#[poise::command(slash_command)]
async fn room_go(
    ctx: Context<'_>,
    #[description = "The room's key"]
    #[autocomplete = "options::rooms"]
    key: String,
) -> Handled {
    act(ctx, Manner::Discreet, move |play| {
        rooms::here(play)?;
        moving::go_to_key(play, None, Some(key))
    })
    .await
}

/// Read a room. A player gets what was read aloud or seen
#[poise::command(slash_command)]
async fn room_show(
    ctx: Context<'_>,
    #[description = "The room's key; this room if left out"]
    #[autocomplete = "options::rooms"]
    key: Option<String>,
) -> Handled {
    act(ctx, Manner::Private, move |play| rooms::show(play, key)).await
}

/// Correct a room's words, foes, treasure and traps (GM)
#[poise::command(slash_command)]
async fn room_edit(
    ctx: Context<'_>,
    #[description = "The room's key; this room if left out"]
    #[autocomplete = "options::rooms"]
    key: Option<String>,
) -> Handled {
    let asker = incoming(ctx);
    answer(&asker, forms::edit(&asker, key)).await
}

/// Write a new room (GM)
#[poise::command(slash_command)]
async fn room_add(ctx: Context<'_>, #[description = "Its key, like 7a"] key: String) -> Handled {
    let asker = incoming(ctx);
    answer(&asker, forms::add(&asker, key)).await
}

/// Join this room to another, or change the way between them (GM)
#[poise::command(slash_command)]
async fn room_link(
    ctx: Context<'_>,
    #[description = "The other room's key"]
    #[autocomplete = "options::rooms"]
    key: String,
    #[description = "Like door, locked door north, secret door or stairs down; none removes it"] way: Option<
        String,
    >,
    #[description = "The room that it leads from; this room if left out"]
    #[autocomplete = "options::rooms"]
    from: Option<String>,
) -> Handled {
    act(ctx, Manner::Discreet, move |play| editing::link(play, &key, way, from)).await
}
