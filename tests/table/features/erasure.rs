//! What is forgotten or deleted is gone from the bytes on disk, undo data and journals included.

use hireling::testing::local::user_id;

use super::game::{Game, PLAIN, assert_says};

/// The first is overwritten, so it is on disk only for as long as the journal happens to hold it.
const ANAS_WORDS: [&str; 14] = [
    "xorders-old",
    "xorders-new",
    "xmacro",
    "xreason",
    "xlabel",
    "xsecret",
    "xfarewell",
    "xpost-old",
    "xpost-new",
    "xdraft",
    "xwhisper",
    "xnote",
    "Reykjavik",
    "iVBORw0KGgo",
];

/// Ana leaves her id and words everywhere that she can, and the GM's changes copy them into undo data.
async fn well_used() -> Game {
    let mut game = Game::barrow().await;
    game.play(&format!(
        "/campaign set pace 24h
        /campaign gm ana
        /fight start
        /request save
        as ana
        /privacy dms:false
        /orders xorders-old
        /orders xorders-new
        /macro save xmacro 1d6 who:Gorm
        /roll 1d6 reason:xreason
        /roll 1d6 xlabel
        /secret 1d6 reason:xsecret
        /char portrait docs/examples/portrait.png who:Gorm
        /say xpost-old who:Gorm
        press Mend
        answer xpost-new
        /say xdraft [[
        /note xnote
        /quiet 1:00 until:1:01 zone:Reykjavik
        /whisper xwhisper target:Gorm
        /log
        wait 2d
        /away
        as gm
        /whisper Hello target:Gorm
        /reveal
        /damage 30 target:Gorm
        as ana
        /lastwords xfarewell
        as gm
        /undo
        as ana
        /lastwords xfarewell
        as bo
        /char create Mira thief {PLAIN} hp:4
        /orders xkept"
    ))
    .await;
    game
}

/// Which of these are in any file of the data folder. A user's id may be text or SQLite's integer.
fn traces(game: &Game, words: &[&str], user: &str) -> Vec<String> {
    let files = std::fs::read_dir(game.0.data_dir()).unwrap().map(|entry| entry.unwrap().path());
    let bytes: Vec<_> = files.filter_map(|path| std::fs::read(path).ok()).flatten().collect();
    let id = user_id(user);
    let ids = [("id as text", id.to_string().into_bytes()), ("id as a number", id.to_be_bytes().to_vec())];
    let sought = words.iter().map(|word| (*word, word.as_bytes().to_vec())).chain(ids);
    let found = sought.filter(|(_, needle)| bytes.windows(needle.len()).any(|window| window == needle));
    found.map(|(name, _)| name.to_owned()).collect()
}

#[tokio::test]
async fn a_forgotten_user_leaves_no_trace_and_the_game_goes_on() {
    let mut game = well_used().await;
    game.play("as ana\n/macro save xmacro 1d8").await;
    assert_eq!(traces(&game, &ANAS_WORDS[1..], "ana").len(), ANAS_WORDS[1..].len() + 2);

    game.play("/privacy forget:true\npress Forget").await;
    assert_eq!(traces(&game, &ANAS_WORDS, "ana"), [""; 0]);
    assert_says(&game.play("restart\nas gm\n/char list\n/orders who:Mira").await, &["Gorm", "xkept"]);
    // The whole game can still be taken back and put back, and neither brings her back.
    assert_says(&game.play("/undo entry:3\npress Undo them all").await, &["Undone", "Gorm takes"]);
    assert_eq!(traces(&game, &ANAS_WORDS, "ana"), [""; 0]);
    assert_says(&game.play("/redo").await, &["Redone"]);
    assert_eq!(traces(&game, &ANAS_WORDS, "ana"), [""; 0]);
}

#[tokio::test]
async fn a_deleted_campaign_leaves_no_trace_and_its_neighbour_is_kept() {
    let mut game = well_used().await;
    game.play("as gm\nin inn\n/campaign create Coast hyborian\nin table").await;
    let words = [&ANAS_WORDS[..], &["xkept", "Gorm", "Mira"]].concat();
    assert_eq!(traces(&game, &words[1..], "bo").len(), words[1..].len() + 2);

    game.play("/campaign delete\npress Delete").await;
    assert_eq!(traces(&game, &words, "bo"), [""; 0]);
    assert_says(&game.play("restart\nin inn\n/campaign show").await, &["Coast"]);
    // The name lasts a little longer, in the announcement of the deletion.
    assert_eq!(traces(&game, &["Barrow"], "bo"), [""; 0]);
}

#[tokio::test]
async fn a_passer_by_who_is_forgotten_leaves_the_game_undoable() {
    let mut game = Game::barrow().await;
    game.play("/damage 3 target:Gorm\nas cy\n/roll 1d6\n/privacy forget:true\npress Forget me").await;
    assert_says(&game.play("as gm\n/undo\npress Undo").await, &["Undone", "Gorm takes"]);
}

#[tokio::test]
async fn a_blind_loss_of_sanity_outlives_the_gm_who_asked_for_it() {
    let mut game = Game::barrow().await;
    game.play("/campaign set sanity on\n/campaign gm cy\nas cy\n/request sanity blind:true reason:the idol")
        .await;
    game.play("as ana\ndice 1 4\npress Roll\nas cy\n/privacy forget:true\npress Forget me").await;
    let revealed = game.play("as gm\n/reveal").await;
    assert!(revealed.contains("10 → 6") && !revealed.contains("idol"), "{revealed}");
}

#[tokio::test]
async fn orders_do_not_pass_to_a_characters_next_player() {
    let mut game = Game::barrow().await;
    game.play("as ana\n/orders Hold the door\nas gm\n/char give Gorm bo").await;
    assert_says(&game.play("as bo\n/orders").await, &["no standing orders"]);
}

#[tokio::test]
async fn words_that_only_a_gms_change_kept_for_undo_are_forgotten_too() {
    let mut game = Game::barrow().await;
    // Raising Gorm takes the words off his sheet.
    game.play(
        "/damage 30 target:Gorm
        as ana
        /lastwords xfarewell
        as gm
        /char set status up who:Gorm
        as ana
        /privacy forget:true
        press Forget me",
    )
    .await;
    assert_eq!(traces(&game, &["xfarewell"], "ana"), [""; 0]);
    assert_says(&game.play("as gm\n/undo").await, &["Undone", "dead"]);
    assert_eq!(traces(&game, &["xfarewell"], "ana"), [""; 0]);
}
