//! An export comes back whole, and anything else creates nothing.

use hireling::testing::local::{Audience, Exchange};
use serde_json::{Value, json};

use super::game::{Game, assert_refused, assert_says, character};

/// Barrow in mid-fight and its export, with Cy about to speak in another server.
async fn exported() -> (Game, Value) {
    let mut game = Game::barrow().await;
    game.play(
        "/campaign set pace 24h
        /char create Mira thief hp:4 player:bo
        /foe add Ghoul hd:2 hp:9
        /foe add Lurker hd:1 hidden:true
        /fight start
        /request save who:Mira
        dice 7
        /damage 11 target:Gorm",
    )
    .await;
    let export = game.export().await;
    game.play("as cy\nin other:hall").await;
    (game, export)
}

async fn import(game: &mut Game, bytes: impl AsRef<[u8]>) -> Exchange {
    game.upload("campaign import", bytes).await
}

async fn assert_creates_nothing(game: &mut Game, bytes: impl AsRef<[u8]>, parts: &[&str]) {
    assert_refused(&import(game, bytes).await, parts);
    assert_says(&game.play("/party\n/campaign bind").await, &["has no campaign", "not a GM of any"]);
}

#[tokio::test]
async fn an_export_is_played_on_in_another_server_by_its_importer() {
    let (mut game, export) = exported().await;
    let turn = import(&mut game, export.to_string()).await;
    assert!(turn.messages.iter().all(|shown| shown.message.exposes.is_none()), "the file was shown");
    assert_eq!(game.export().await["characters"], export["characters"]);
    assert_says(&game.play("/next\n/next").await, &["Round 3", "[DM to cy]", "||6||"]);
    assert_says(&game.play("as bo\npress Roll").await, &["Mira answers"]);
    game.play("as gm").await;
    assert_refused(&game.turn("/screen").await, &["Only a GM"]);
}

#[tokio::test]
async fn an_imported_log_can_be_filtered_by_character() {
    let (mut game, export) = exported().await;
    import(&mut game, export.to_string()).await;
    let log = game.play("/log who:Gorm").await;
    assert!(log.contains("Gorm takes **11**") && !log.contains("Ghoul"), "{log}");
}

#[tokio::test]
async fn a_file_saved_again_by_an_editor_is_read() {
    let (mut game, export) = exported().await;
    let windows = format!("\u{feff}{export:#}\n").replace('\n', "\r\n");
    let wide = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (server, save) in [("first", windows.into_bytes()), ("second", wide)] {
        game.play(&format!("in {server}:hall")).await;
        import(&mut game, save).await;
        assert_eq!(game.export().await["characters"], export["characters"]);
    }
}

#[tokio::test]
async fn a_cut_off_foreign_newer_or_oversized_file_is_refused() {
    let (mut game, mut export) = exported().await;
    let text = format!("{export:#}");
    assert_creates_nothing(
        &mut game,
        text.lines().take(40).collect::<Vec<_>>().join("\n"),
        &["cut off", "40"],
    )
    .await;
    assert_creates_nothing(&mut game, r#"{"name": "left-pad"}"#, &["not a Hireling export"]).await;
    assert_creates_nothing(&mut game, "[1, 2]", &["not a Hireling export"]).await;
    assert_creates_nothing(&mut game, "name,class\nGorm,fighter", &["not JSON"]).await;
    assert_creates_nothing(&mut game, b"\x89PNG\r\n", &["not text"]).await;
    let padded = text.clone() + &" ".repeat((8 << 20) + 1 - text.len());
    assert_creates_nothing(&mut game, padded, &["8388609", "8388608"]).await;
    export["format"] = json!(4);
    assert_creates_nothing(&mut game, export.to_string(), &["format 4", "format 3"]).await;
}

#[tokio::test]
async fn an_edited_file_is_checked_like_typed_input() {
    let (mut game, export) = exported().await;
    for (who, field, value, cause) in [
        ("Gorm", "/level", json!(51), "not 51"),
        ("Gorm", "/class", json!("warlock"), "warlock"),
        ("Gorm", "/countdown", json!(11), "not 11"),
        ("Gorm", "/countdown", json!(null), "countdown"),
        ("Gorm", "/status", json!("asleep"), "asleep"),
        ("Mira", "/hp", json!(5), "max_hp"),
        ("Mira", "/name", json!("GORM"), "twice"),
        ("Mira", "/name", json!("party"), "party"),
        ("Mira", "/sheet/coins/sp", json!(-1), "not -1"),
        ("Mira", "/sheet/xp", json!(i64::MAX), "Experience"),
        ("Ghoul", "/foe/morale", json!(13), "not 13"),
    ] {
        let mut edited = export.clone();
        *character(&mut edited, who).pointer_mut(field).unwrap() = value;
        assert_creates_nothing(&mut game, edited.to_string(), &[cause]).await;
    }
    // Older exports have `gold` beside `coins`.
    let mut edited = export.clone();
    character(&mut edited, "Mira")["sheet"]["gold"] = json!(7);
    assert_creates_nothing(&mut game, edited.to_string(), &["differ"]).await;
}

#[tokio::test]
async fn a_file_that_names_other_channels_makes_the_bot_speak_in_none_of_them() {
    let (mut game, mut export) = exported().await;
    game.play("as gm\nin table\n/campaign set pace off\nas cy\nin inn").await;
    export["name"] = json!("Copy");
    let mut turns = vec![import(&mut game, export.to_string()).await];
    for line in ["wait 2d", "/next", "/undo", "/undo", "/request cancel", "/fight end"] {
        turns.push(game.turn(line).await);
    }
    let public: Vec<_> = turns
        .iter()
        .flat_map(|turn| &turn.messages)
        .filter(|it| it.message.audience == Audience::All)
        .collect();
    assert!(public.iter().any(|shown| shown.text.contains("waiting on you")));
    assert!(public.iter().all(|shown| !shown.elsewhere), "{public:?}");
    game.play("in table").await;
    assert_refused(&game.turn("/screen").await, &["Only a GM of Barrow"]);
}

#[tokio::test]
async fn an_import_takes_neither_a_bound_channel_nor_a_name_in_use() {
    let (mut game, export) = exported().await;
    game.play("in table").await;
    assert_refused(&import(&mut game, export.to_string()).await, &["already belongs to Barrow"]);
    game.play("in inn").await;
    assert_creates_nothing(&mut game, export.to_string(), &["already has a campaign called Barrow"]).await;
}
