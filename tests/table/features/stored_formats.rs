//! Files of every released format still open, and the commands keep their names.
//!
//! `tests/fixtures/README.md` says how the files were made.

use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use hireling::testing::local::{HOME, Table, server_id};
use serde_json::Value;
use tempfile::TempDir;

use super::game::{Game, PLAIN, assert_says};
use crate::playback::compare;

/// The local table's memory of posted messages, which is how their buttons get pressed.
const POSTED: &str = "table.json";

fn fixture(name: &str) -> PathBuf {
    Path::new("tests/fixtures").join(name)
}

async fn stored_game(name: &str) -> (Game, TempDir) {
    let folder = TempDir::new().unwrap();
    fs::copy(fixture(name).join("server.db"), folder.path().join(format!("{}.db", server_id(HOME)))).unwrap();
    fs::copy(fixture(name).join(POSTED), folder.path().join(POSTED)).unwrap();
    let mut game = Game(Table::open(folder.path()).await.unwrap());
    // Its deadlines are real dates, so let them pass whatever today's is.
    game.play("restart 3650d").await;
    (game, folder)
}

/// Barrow as the script leaves it, whether it came from the database or the export.
async fn assert_barrow_plays_on(game: &mut Game) {
    let screen = game.play("/screen").await;
    assert_says(&screen, &["Gorm's countdown: ||6||", "Lurker", "wandering monsters", "||4||"]);
    assert_says(&game.play("/sheet Conn").await, &["barbarian", "12/12 hp"]);
    assert_says(&game.play("/spell book Zed").await, &["Sleep", "Light"]);
    assert_says(&game.play("/log").await, &["Gorm is dying"]);
    assert_says(&game.play("dice 1 2\n/next").await, &["Round 4", "||5||"]);
    assert_says(&game.play("as bo\n/gear list\n/orders").await, &["arrows ×19", "Keep to the shadows"]);
    assert_says(&game.play("dice 3\n/roll stab").await, &["= **4**"]);
    assert_says(&game.play("dice 20\npress Roll").await, &["Mira answers", "passed"]);
}

#[tokio::test]
async fn a_format_1_database_plays_on() {
    let (mut game, _folder) = stored_game("format-1").await;
    assert_barrow_plays_on(&mut game).await;
    assert_says(&game.play("as ana\ndice 5\npress Add: Conn").await, &["Maximum 12 → 17"]);
}

#[tokio::test]
async fn a_format_1_database_keeps_its_second_campaign_and_its_held_dm() {
    let (mut game, _folder) = stored_game("format-1").await;
    let replies = game.play("as cy\nin inn\n/sheet Thessa").await;
    assert_says(&replies, &["sorcerer", "anity 7", "so this waited", "the idol"]);
}

#[tokio::test]
async fn a_format_1_database_can_be_undone_to_its_start() {
    let (mut game, _folder) = stored_game("format-1").await;
    assert_says(&game.play("/undo\n/screen").await, &["Gorm's countdown: ||7||"]);
    game.play("/undo 2\npress Undo").await;
    assert_eq!(game.export().await["characters"], Value::Array(vec![]));
}

#[tokio::test]
async fn a_format_1_export_plays_on() {
    let mut game = Game::empty().await;
    game.upload("campaign import", fs::read(fixture("format-1/export.json")).unwrap()).await;
    assert_barrow_plays_on(&mut game).await;
}

#[tokio::test]
async fn a_format_1_rule_set_plays_on() {
    let mut game = Game::barrow().await;
    game.upload("campaign classes", fs::read(fixture("format-1/classes.toml")).unwrap()).await;
    let played = game.play(&format!("/char create Conn barbarian {PLAIN}\ndice 12 1 1\n/hp roll")).await;
    assert_says(&played, &["3d12", "**12**"]);
}

#[tokio::test]
async fn a_format_1_database_sends_the_dm_that_was_unsent() {
    let (game, _folder) = stored_game("format-1-late").await;
    let sent = game.0.discord().history(0).into_iter().filter(|it| it.content.contains("the tide"));
    assert_eq!(sent.map(|it| it.audience.to_string()).collect::<Vec<_>>(), ["[DM to gm]"]);
}

#[tokio::test]
async fn the_buttons_posted_after_a_format_1_fight_work() {
    let (mut game, _folder) = stored_game("format-1-late").await;
    assert_says(&game.play("press Award\nanswer 300").await, &["100 each"]);
    assert_says(
        &game.play("as bo\npress Tend Bjorn\nas gm\npress Stabilise").await,
        &["Bjorn is **stable**", "Bjørn"],
    );
    assert_says(&game.play("/party").await, &["Bjørn (fighter 3, away): 20/20 hp, 10 subdual"]);
}

/// Stygia as its script leaves it, whether it came from the database or the export.
async fn assert_stygia_plays_on(game: &mut Game) {
    let party = game.play("/party").await;
    assert_says(
        &party,
        &["**knocked out**", "Bjorn (thief 2, away): -3/6 hp", "exposed (AC 2 worse), sanity 10"],
    );
    assert_says(&game.play("/sheet Bjørn").await, &["wields Bjørn's axe", "35 gp"]);
    // That release held back the toll of a blind test until it was revealed.
    assert_says(&game.play("/reveal the idol").await, &["10 → 6"]);
    assert_says(&game.play("/attack Pict 1 thrown:true who:Thessa").await, &["not for throwing"]);
}

#[tokio::test]
async fn a_format_1_hyborian_game_plays_on_from_its_database_and_from_its_export() {
    let (mut game, _folder) = stored_game("format-1-late").await;
    assert_stygia_plays_on(&mut game).await;
    game.play("/undo 2\npress Undo").await;
    assert_eq!(game.export().await["characters"], Value::Array(vec![]));
    game.play("in other:hall").await;
    game.upload("campaign import", fs::read(fixture("format-1-late/export.json")).unwrap()).await;
    assert_stygia_plays_on(&mut game).await;
}

#[tokio::test]
async fn the_command_tree_is_as_recorded() {
    let mut commands = Game::empty().await.0.commands().to_vec();
    commands.sort_by(|a, b| a.name.cmp(&b.name));
    let mut tree = String::new();
    for command in commands {
        writeln!(tree, "/{}{}", command.name, if command.in_dms { " (also in DMs)" } else { "" }).unwrap();
        for option in command.options {
            let mut facts = vec![format!("{:?}", option.kind).to_lowercase()];
            facts.extend(option.required.then(|| "required".to_owned()));
            facts.extend(option.autocomplete.then(|| "autocompletes".to_owned()));
            let choices: Vec<_> = option.choices.into_iter().map(|choice| choice.value).collect();
            facts.extend((!choices.is_empty()).then(|| choices.join(" | ")));
            writeln!(tree, "  {}: {}", option.name, facts.join(", ")).unwrap();
        }
    }
    compare(Path::new("tests/fixtures/commands.txt"), &tree).unwrap();
}

/// Foundry as its script leaves it, whether it came from the database or the export.
async fn assert_foundry_plays_on(game: &mut Game) {
    assert_says(
        &game.play("/sheet Gorm").await,
        &["11/14 hp", "**torch** for 6 turns", "**curse** (secret)", "2 pp, 30 gp, 5 sp", "ruby (100 gp)"],
    );
    assert_says(
        &game.play("/sheet Hob\n/spell book Wisp").await,
        &["Gorm's retainer, loyalty 8", "Prepared: Shield"],
    );
    assert_says(&game.play("/treasure show").await, &["700 gp", "is ||shield +1||"]);
    assert_says(&game.play("/scene list\n/note").await, &["private", "Nim", "The Founder"]);
    assert_says(
        &String::from_utf8_lossy(&game.turn("/log download:true").await.messages[0].message.files[0].bytes),
        &["I hold up the torch", "still ringing"],
    );
    assert_says(&game.play("/foe add Slag Imp").await, &["claw 1d4 + paralysis"]);
    assert_says(&game.play("dice 1\n/damage 4 target:Wisp").await, &["Wisp: **stunned** for 2 rounds"]);
}

#[tokio::test]
async fn a_format_2_game_plays_on_from_its_database_and_from_its_export() {
    let (mut game, _folder) = stored_game("format-2").await;
    assert_says(&game.play("/redo\n/sheet Gorm\n/undo").await, &["9/14 hp"]);
    assert_foundry_plays_on(&mut game).await;
    assert_says(
        &game.play("press Share the treasure\nas ana\npress Refresh").await,
        &["Gorm takes garnets", "Facing Slag Imp"],
    );
    game.play("as gm\nin other:hall").await;
    game.upload("campaign import", fs::read(fixture("format-2/export.json")).unwrap()).await;
    assert_foundry_plays_on(&mut game).await;
}

#[tokio::test]
async fn a_format_2_rule_set_is_laid_over_the_built_in_one() {
    let mut game = Game::barrow().await;
    game.upload("campaign classes", fs::read(fixture("format-2/classes.toml")).unwrap()).await;
    let played = game
        .play("/foe add ghoul hp:9\ndice 2\n/cast flame dart target:Ghoul who:Gorm\n/char create Rook ranger")
        .await;
    assert_says(&played, &["paralysis", "morale 11", "Ghoul takes **3**", "There is no class"]);
}

#[tokio::test]
#[ignore = "it writes the files of a format that has none yet"]
async fn make_the_missing_fixtures() {
    let folders = fixture("").read_dir().unwrap().map(|entry| entry.unwrap().path());
    for folder in folders.filter(|it| it.join("script.txt").exists() && !it.join("server.db").exists()) {
        let scratch = TempDir::new().unwrap();
        let mut game = Game(Table::open(scratch.path()).await.unwrap());
        game.play(&fs::read_to_string(folder.join("script.txt")).unwrap()).await;
        fs::write(folder.join("export.json"), game.download("/campaign export").await).unwrap();
        game.0.close().await.unwrap();
        fs::copy(scratch.path().join(format!("{}.db", server_id(HOME))), folder.join("server.db")).unwrap();
        fs::copy(scratch.path().join(POSTED), folder.join(POSTED)).unwrap();
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_class_that_a_whole_copy_left_out_stays_out() {
    let file = fs::read_to_string(fixture("format-1/classes.toml")).unwrap();
    let without: Vec<_> = file.split("[[class]]").filter(|it| !it.contains("name = \"elf\"")).collect();
    let mut game = Game::barrow().await;
    game.upload("campaign classes", without.join("[[class]]").into_bytes()).await;
    assert_says(&game.play("/char create Ael elf").await, &["There is no class"]);
    assert_says(&game.play("/char create Dur dwarf").await, &["level 1 dwarf"]);
}

/// Fen as its script leaves it, with what format 2 kept as words now working as powers.
async fn assert_fen_plays_on(game: &mut Game) {
    game.0.dice().set_policy(|sides| if sides == 20 { 19 } else { 1 });
    assert_says(
        &game.play("/gear list Gorm\n/sheet Gorm").await,
        &["ring of protection +1 (worn)", "AC 8", "**lantern**"],
    );
    assert_says(&game.play("/use breath target:Gorm who:Red Dragon").await, &["Gorm", "**20**"]);
    assert_says(
        &game.play("/foe power target:Tomb Spider").await,
        &["hurt only by magic", "save poison", "2 turns"],
    );
    assert_says(
        &game.play("/foe power target:Troll\n/foe power target:Bog Hag").await,
        &["regenerates 5", "wither (on hit)"],
    );
    assert_says(&game.play("/use name:strange wand target:Troll who:Wisp").await, &["Troll", "**3**"]);
    assert_says(&game.play("/use name:potion of healing who:Gorm").await, &["Gorm heals **2**"]);
    assert_says(&game.play("/damage 9 target:Wisp").await, &["**stunned** for 2 rounds"]);
}

#[tokio::test]
async fn a_format_2_fight_keeps_its_foes_powers_and_its_items() {
    let (mut game, _folder) = stored_game("format-2-late").await;
    assert_fen_plays_on(&mut game).await;
    game.play("/undo 3\npress Undo").await;
    assert_eq!(game.export().await["characters"], Value::Array(vec![]));
    game.play("in other:hall").await;
    game.upload("campaign import", fs::read(fixture("format-2-late/export.json")).unwrap()).await;
    assert_fen_plays_on(&mut game).await;
}

/// Ashes as its script leaves it, whether it came from the database or the export.
async fn assert_ashes_plays_on(game: &mut Game) {
    game.0.dice().set_policy(|sides| if sides == 20 { 2 } else { 1 });
    assert_says(
        &game.play("/gear list Wisp").await,
        &["wand of cold (6 charges)", "lit torch", "strange ring 1 (worn)"],
    );
    assert_says(&game.play("/gear drop strange ring who:Wisp").await, &["cursed"]);
    assert_says(&game.play("/use name:wand target:Hag who:Wisp").await, &["Hag", "5 charges left"]);
    assert_says(&game.play("/use wail target:Wisp").await, &["**numb**", "1 use left"]);
    assert_says(&game.play("/stash show\n/adventure list").await, &["20 gp", "Salt"]);
}

#[tokio::test]
async fn a_format_3_game_plays_on_from_its_database_and_from_its_export() {
    let (mut game, _folder) = stored_game("format-3").await;
    assert_ashes_plays_on(&mut game).await;
    game.play("in other:hall").await;
    game.upload("campaign import", fs::read(fixture("format-3/export.json")).unwrap()).await;
    assert_ashes_plays_on(&mut game).await;
}
