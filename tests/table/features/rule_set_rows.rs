//! Every row of both built-in rule sets, played through the bot.

use super::game::{Game, PLAIN, assert_says};
use toml::de::{DeTable, DeValue};

const PRESETS: [&str; 2] = ["classic", "hyborian"];

/// With a caster and a target who can take anything, and dice that never fumble.
async fn start(preset: &str) -> (Game, String) {
    let mut game = Game::empty().await;
    game.0.dice().set_policy(|sides| sides.min(19));
    game.play(&format!("/campaign create Barrow {preset}\n/char create Gorm thief level:9 {PLAIN} hp:900000\n/char set gold 900000")).await;
    let file = game.download("/campaign classes").await;
    (game, file)
}

fn rows(file: &str, section: &str) -> Vec<String> {
    let file = DeTable::parse(file).unwrap().into_inner();
    let DeValue::Table(rows) = file[section].get_ref() else { panic!("{section}") };
    rows.keys().map(|name| name.get_ref().to_string()).collect()
}

#[tokio::test(flavor = "multi_thread")]
async fn every_spell_is_cast_with_only_a_target() {
    for preset in PRESETS {
        let (mut game, file) = start(preset).await;
        game.play("/foe add Dummy hd:1 hp:900000").await;
        let spells = rows(&file, "spells");
        assert!(spells.len() > 100, "{}", spells.len());
        for spell in spells.iter().map(|name| name.split(" (").next().unwrap()) {
            assert_says(
                &game.play(&format!("/cast spell:{spell} target:Dummy")).await,
                &[&format!("Gorm casts {spell} (level ")],
            );
            assert_says(&game.play("/undo").await, &["Undone"]);
        }
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn every_monster_appears() {
    for preset in PRESETS {
        let (mut game, file) = start(preset).await;
        let monsters = rows(&file, "monsters");
        assert!(monsters.len() > 180, "{}", monsters.len());
        for monster in monsters {
            assert_says(
                &game.play(&format!("/foe add name:{monster}")).await,
                &[&format!("{monster} appear")],
            );
            game.play("/undo").await;
        }
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn every_ware_skill_treasure_type_and_terrain_works() {
    for preset in PRESETS {
        let (mut game, file) = start(preset).await;
        game.0.dice().seed(1);
        let commands = [
            ("terrain", "/travel", "miles"),
            ("prices", "/buy", "It costs"),
            ("treasure", "/treasure roll", "treasure"),
            ("skills", "/request skill", " a try at |no chance"),
        ];
        for (section, command, signs) in commands {
            for row in rows(&file, section) {
                let reply = game.play(&format!("{command} \"{row}\"")).await;
                assert!(
                    signs.split('|').any(|sign| reply.contains(sign))
                        && !reply.contains("There is no treasure type"),
                    "{row}: {reply}"
                );
                game.play("/treasure drop\n/request cancel").await;
            }
        }
    }
}

/// An upload is proofread, row by row.
#[tokio::test(flavor = "multi_thread")]
async fn each_built_in_file_passes_as_an_upload_and_a_bad_row_is_named() {
    for preset in PRESETS {
        let (mut game, file) = start(preset).await;
        assert_says(&game.upload("campaign classes", &file).await.to_string(), &["has a new rule-set file"]);
        let bad = "format = 2\n[spells]\nZap = { level = 1, damage = \"lots\" }";
        assert_says(&game.upload("campaign classes", bad).await.to_string(), &["mistake on line 3", "Zap"]);
        game.upload("campaign classes", bad.replace("lots", "3")).await;
        assert_says(
            &game.play("/cast zap target:Gorm").await,
            &["Gorm casts Zap (level 1)", "Gorm takes **3**"],
        );
    }
}
