//! A GM downloads the rule set, edits it and uploads it.

use super::game::{Game, PLAIN, assert_refused, assert_says};

const UPLOAD: &str = "campaign classes";
pub const BARBARIAN: &str = r#"
[[class]]
name = "barbarian"
hit-die = 12
last-die-level = 9
hp-per-later-level = 3
xp = [0, 3000, 6000]
attacks.to-hit = { 1 = 18 }
saves.1 = [10, 13, 12, 15, 16]
"#;

async fn barrow_and_its_file() -> (Game, String) {
    let mut game = Game::barrow().await;
    let file = game.download("/campaign classes").await;
    (game, file)
}

#[tokio::test]
async fn an_added_class_is_played_after_a_restart_and_in_that_campaign_only() {
    let (mut game, file) = barrow_and_its_file().await;
    let edited = file + BARBARIAN;
    assert_says(&game.upload(UPLOAD, &edited).await.to_string(), &["[all]", "barbarian"]);
    let played = game
        .play(&format!("restart\n/char create Conn barbarian {PLAIN}\ndice 12 1 1\n/hp roll\n/sheet"))
        .await;
    assert_says(&played, &["3d12", "12/12 hp", "To hit AC 0: 18", "death 10", "3,000 xp"]);
    assert_eq!(game.download("/campaign classes").await, edited);
    let elsewhere = game.play("in inn\n/campaign create Other classic\n/char create Conn barbarian").await;
    assert_says(&elsewhere, &["There is no class"]);
}

#[tokio::test]
async fn an_upload_can_be_undone() {
    let (mut game, file) = barrow_and_its_file().await;
    game.upload(UPLOAD, file.clone() + BARBARIAN).await;
    assert_says(&game.play("/undo").await, &["Undone"]);
    assert_eq!(game.download("/campaign classes").await, file);
}

#[tokio::test]
async fn a_bad_file_is_refused_whole_with_its_line_and_cause() {
    let (mut game, file) = barrow_and_its_file().await;
    for (right, wrong, cause) in [
        ("hit-die = 12", "hit-die = \"d12\"", "d12"),
        ("hit-die = 12", "hit-die = 0", "not 0"),
        ("hit-die = 12", "hit-dice = 12", "hit-dice"),
        ("name = \"barbarian\"", "name = barbarian", "quoted"),
        ("xp = [0, 3000, 6000]", "xp = [0, 6000, 3000]", "xp"),
    ] {
        let edited = file.clone() + &BARBARIAN.replace(right, wrong);
        let line = edited.lines().position(|line| line == wrong).unwrap() + 1;
        assert_refused(&game.upload(UPLOAD, edited).await, &[&format!("line {line}:"), cause]);
    }
    assert_refused(&game.upload(UPLOAD, file.replace("format = 3", "format = 4")).await, &["format 4"]);
    assert_refused(&game.upload(UPLOAD, file.clone() + &"#".repeat(1 << 20)).await, &["1048576"]);
    assert_eq!(game.download("/campaign classes").await, file);
}

#[tokio::test]
async fn a_file_that_drops_a_class_or_an_item_in_use_is_refused() {
    let mut game = Game::barrow().await;
    game.upload(UPLOAD, "format = 2\n[gear]\nmaul = { damage = \"1d8\", melee = true }").await;
    game.play("/gear add maul who:Gorm").await;
    assert_refused(&game.upload(UPLOAD, "format = 2").await, &["maul", "Gorm"]);
    assert_refused(&game.upload(UPLOAD, "format = 2\nleave-out = [\"fighter\"]").await, &["fighter", "Gorm"]);
}

#[tokio::test]
async fn a_file_is_laid_over_the_built_in_one() {
    let mut game = Game::barrow().await;
    let file = format!(
        "format = 2\n{BARBARIAN}\n[[class]]\nname = \"Fighter\"\nsaves.1 = [3]\n[conditions]\nblind = {{ does = {{ ac = -6 }} }}"
    );
    assert_says(&game.upload(UPLOAD, file).await.to_string(), &["barbarian", "thief"]);
    assert_says(
        &game.play("/effect add blinded target:Gorm\n/effect add prone target:Gorm\n/sheet Gorm").await,
        &["AC 17", "Save 3", "of 2,000 xp"],
    );
}

#[tokio::test]
async fn a_file_works_as_notepad_or_a_mac_saves_it() {
    let (mut game, file) = barrow_and_its_file().await;
    let edited = file.clone() + BARBARIAN;
    let windows = format!("\u{feff}{}", edited.replace('\n', "\r\n"));
    let saves = [
        windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        windows.into_bytes(),
        edited.replace('\n', "\r").into_bytes(),
        edited.replace("\"barbarian\"", "“barbarian”").into_bytes(),
    ];
    for save in saves {
        game.upload(UPLOAD, save).await;
        assert_eq!(game.download("/campaign classes").await, edited);
        game.play("/undo").await;
        assert_eq!(game.download("/campaign classes").await, file);
    }
}

#[tokio::test]
async fn a_player_can_neither_download_nor_upload_it() {
    let (mut game, file) = barrow_and_its_file().await;
    game.play("as ana").await;
    assert_refused(&game.turn("/campaign classes").await, &["Only a GM"]);
    assert_refused(&game.upload(UPLOAD, file + BARBARIAN).await, &["Only a GM"]);
}
