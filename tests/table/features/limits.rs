//! Each limit allows its own figure, and refuses the next with both.

use std::io::Write;

use serde_json::json;

use super::game::{Game, PLAIN, assert_refused, assert_says};

async fn assert_limit(game: &mut Game, line: &str, actual: &str, allowed: &str) {
    let mut turn = game.turn(line).await;
    turn.messages.iter_mut().for_each(|shown| shown.text = shown.text.replace(',', ""));
    assert_refused(&turn, &[actual, allowed]);
}

#[tokio::test]
async fn a_roll_is_limited_in_dice_sides_repeats_and_length() {
    let mut game = Game::empty().await;
    let ones = |count| vec!["1000000"; count].join("+");
    for line in ["1000d6", "1d1000000", "100#1d6", &format!("1d6+{}", ones(62))] {
        assert_says(&game.play(&format!("/roll {line}")).await, &["[all]", "**"]);
    }
    assert_limit(&mut game, "/roll 1001d6", "1001", "1000").await;
    assert_limit(&mut game, "/roll 1d1000001", "1000001", "1000000").await;
    assert_limit(&mut game, "/roll 101#1d6", "101", "100").await;
    assert_limit(&mut game, &format!("/roll 1d666+{}", &ones(250)[4..]), "2001", "2000").await;
}

#[tokio::test]
async fn a_campaign_holds_a_thousand_characters_and_foes() {
    let mut game = Game::barrow().await;
    for band in 'a'..='i' {
        game.play(&format!("/foe add Orc{band} hd:1 hp:4 count:100")).await;
    }
    assert_limit(&mut game, "/foe add Rat hd:1 count:100", "1001", "1000").await;
    assert_says(&game.play("/foe add Rat hd:1 count:99").await, &["[all]"]);
    assert_limit(&mut game, "/char create Mira thief", "1001", "1000").await;
    assert_eq!(game.export().await["characters"].as_array().unwrap().len(), 1000);
}

#[tokio::test]
async fn a_sheet_holds_two_hundred_items() {
    let mut game = Game::barrow().await;
    game.play("as ana").await;
    for bag in 0..10 {
        let items: Vec<_> = (0..20).map(|gem| format!("gem {bag}x{gem}")).collect();
        assert_says(&game.play(&format!("/gear add {}", items.join(", "))).await, &["[all]"]);
    }
    assert_limit(&mut game, "/gear add straw", "201", "200").await;
    assert_says(&game.play("/sheet").await, &["**Gorm**"]);
}

#[tokio::test]
async fn a_server_holds_fifty_campaigns() {
    let mut game = Game::empty().await;
    for number in 1..=50 {
        assert_says(
            &game.play(&format!("in room{number}\n/campaign create Game{number} classic")).await,
            &["begins"],
        );
    }
    game.play("in attic").await;
    assert_limit(&mut game, "/campaign create Surplus classic", "51", "50").await;
}

#[tokio::test]
async fn names_texts_and_numbers_are_refused_past_their_limits() {
    let mut game = Game::barrow().await;
    let before = game.export().await;
    assert_limit(&mut game, &format!("/char create {} thief", "n".repeat(51)), "51", "50").await;
    assert_limit(&mut game, &format!("/orders {} who:Gorm", "o".repeat(501)), "501", "500").await;
    assert_limit(&mut game, "/foe add Rat hd:1 count:101", "101", "100").await;
    assert_limit(&mut game, "/rest 25", "25", "24").await;
    assert_limit(&mut game, "/rest 8 days:366", "366", "365").await;
    assert_limit(&mut game, "/damage 100001 target:Gorm", "100001", "100000").await;
    assert_limit(&mut game, "/save modifier:101 who:Gorm", "101", "100").await;
    assert_eq!(game.export().await, before);
}

#[tokio::test]
async fn the_largest_rolls_fit_one_message_with_every_total() {
    let mut game = Game::barrow().await;
    // Each of these characters doubles in length when it is escaped.
    let (name, label) = ("*".repeat(49), "_".repeat(500));
    game.play(&format!("as ana\n/char create N{name} thief {PLAIN} hp:4")).await;
    for (dice, faces, total, count) in
        [("1000d1000000", 1000, "**1000000000**", 1), ("100#1000d1000000", 100_000, "**1000000000**", 100)]
    {
        game.0.dice().queue(vec![1_000_000; faces]);
        let turn = game.turn(&format!("/roll {dice} reason:{label}")).await;
        assert_eq!(turn.messages.len(), 1, "{turn}");
        let text = turn.messages[0].text.replace(',', "");
        assert_eq!(text.matches(total.trim_matches('*')).count(), count, "{turn}");
        assert!(text.contains("more") || text.contains("left out") || text.contains("not shown"), "{turn}");
    }
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packer.write_all(bytes).unwrap();
    packer.finish().unwrap()
}

#[tokio::test]
async fn a_compressed_upload_is_limited_in_its_unpacked_size_and_in_each_part() {
    let mut game = Game::barrow().await;
    let export = game.export().await;
    let with = |field: &str, value| {
        let mut edited = export.clone();
        edited[field] = value;
        gzip(edited.to_string().as_bytes())
    };
    let whole = with("name", json!("Copy"));
    game.play("in other:hall").await;
    for (file, cause) in [
        (gzip(&[b' '; 1 << 20]).repeat(129), "more than 128 MiB"),
        (whole[..whole.len() - 9].to_vec(), "cut off or damaged"),
        (with("characters", json!(vec![0; 2001])), "not 2001"),
        (with("log", json!([{"dice": [[6, 7]]}])), "a face that it has"),
    ] {
        assert_refused(&game.upload("campaign import", file).await, &[cause]);
    }
    game.upload("campaign import", whole).await;
    assert_eq!(game.export().await["characters"], export["characters"]);
}

#[tokio::test]
async fn an_export_keeps_the_open_dice_alone_and_is_named_in_plain_letters() {
    let mut game = Game::empty().await;
    game.play("/campaign create name:Þóra’s saga rules:classic\ndice 14\n/roll 1d20\ndice 3\n/secret 1d6")
        .await;
    let (stats, export) = (game.play("/stats").await, game.export().await);
    assert!(game.0.discord().sent_file("thoras-saga.json").is_some());
    let dice = export["log"].as_array().unwrap().iter().map(|entry| &entry["dice"]);
    assert_eq!(json!(dice.collect::<Vec<_>>()), json!([null, [[20, 14]], null]));
    game.play("/campaign delete\npress Delete").await;
    game.upload("campaign import", export.to_string()).await;
    assert_says(&stats, &["1 throw"]);
    assert_eq!(game.play("/stats").await, stats);
}
