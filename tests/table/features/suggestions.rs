//! Autocomplete offers what the caller could use, and no more.

use hireling::testing::local::{Argument, Invocation};

use super::game::{Game, PLAIN};

async fn offered_beside(game: &Game, others: Invocation, option: &str, typed: &str) -> Vec<String> {
    let choices = game.0.discord().suggest(&game.0.seat, others, option, typed).await;
    choices.expect("an answer").into_iter().map(|choice| choice.value).collect()
}

async fn offered(game: &Game, command: &str, option: &str, typed: &str) -> Vec<String> {
    offered_beside(game, Invocation::new(command), option, typed).await
}

#[tokio::test]
async fn sixty_foes_give_twenty_five_suggestions_that_typing_narrows() {
    let mut game = Game::barrow().await;
    game.play("/foe add Goblin hd:1 hp:4 count:60").await;
    assert_eq!(offered(&game, "attack", "target", "").await.len(), 25);
    assert_eq!(offered(&game, "attack", "target", "goblin 6").await, ["Goblin 6", "Goblin 60"]);
    assert_eq!(offered(&game, "attack", "target", "Goblin 1, gor").await, ["Goblin 1, Gorm"]);
}

#[tokio::test]
async fn a_name_is_suggested_whatever_its_case_or_apostrophe() {
    let mut game = Game::barrow().await;
    game.play(&format!("/char create Thoth’s Hand thief {PLAIN} hp:4")).await;
    assert_eq!(offered(&game, "sheet", "who", "THOTH'S").await, ["Thoth’s Hand"]);
    assert_eq!(offered(&game, "sheet", "who", "hand").await, ["Thoth’s Hand"]);
}

#[tokio::test]
async fn only_a_gm_is_offered_hidden_foes_secrets_and_the_characters_of_others() {
    let mut game = Game::barrow().await;
    game.play("/foe add Gorgon hd:8 hidden:true\n/secret 1d6\n/char create Gorlim thief player:bo").await;
    assert_eq!(offered(&game, "attack", "target", "gor").await, ["Gorgon", "Gorm", "Gorlim"]);
    assert_eq!(offered(&game, "attack", "who", "gor").await, ["Gorgon", "Gorm", "Gorlim"]);
    assert_eq!(offered(&game, "reveal", "secret", "").await, ["roll 1"]);

    game.play("as ana").await;
    assert_eq!(offered(&game, "attack", "target", "gor").await, ["Gorm", "Gorlim"]);
    assert_eq!(offered(&game, "attack", "who", "gor").await, ["Gorm"]);
    assert_eq!(offered(&game, "reveal", "secret", "").await, [""; 0]);
    assert_eq!(offered(&game, "foe reveal", "target", "").await, [""; 0]);
}

#[tokio::test]
async fn suggestions_follow_the_other_options() {
    let mut game = Game::barrow().await;
    game.play("/gear add sword, rope who:Gorm").await;
    let text = |text: &str| Argument::Text(text.to_owned());
    let attack = Invocation::new("attack").with("who", text("Gorm"));
    assert_eq!(offered_beside(&game, attack, "weapon", "").await, ["sword"]);
    let set = Invocation::new("campaign set").with("setting", text("sanity"));
    assert_eq!(offered_beside(&game, set, "value", "").await, ["off", "on"]);
}

#[tokio::test]
async fn a_macro_is_suggested_to_its_owner_and_never_in_place_of_dice() {
    let mut game = Game::barrow().await;
    game.play("as ana\n/macro save sword6 1d6").await;
    assert_eq!(offered(&game, "roll", "dice", "sw").await, ["sword6"]);
    assert_eq!(offered(&game, "secret", "dice", "sw").await, ["sword6"]);
    assert_eq!(offered(&game, "roll", "dice", "d6").await, [""; 0]);
    game.play("as bo").await;
    assert_eq!(offered(&game, "roll", "dice", "sw").await, [""; 0]);
}

#[tokio::test]
async fn every_option_that_autocompletes_answers_with_or_without_a_campaign() {
    let mut game = Game::barrow().await;
    for place in ["table", "inn"] {
        game.play(&format!("in {place}")).await;
        for command in game.0.commands().iter() {
            for option in command.options.iter().filter(|option| option.autocomplete) {
                let offered = offered(&game, &command.name, &option.name, "").await;
                assert!(offered.len() <= 25, "/{} {}", command.name, option.name);
                assert!(place == "table" || !offered.contains(&"Gorm".to_owned()));
            }
        }
    }
    assert!(game.0.discord().faults().is_empty());
}

#[tokio::test]
async fn only_a_gm_is_offered_the_open_requests_and_each_offer_picks_its_own() {
    let mut game = Game::barrow().await;
    game.play("/request save reason:the gas\n/request check dex\nas ana").await;
    assert_eq!(offered(&game, "request cancel", "which", "").await, [""; 0]);
    game.play("as gm").await;
    let titles = offered(&game, "request cancel", "which", "").await;
    assert_eq!(titles, ["check dex · Gorm", "save death · the gas · Gorm"]);
    game.play(&format!("/request cancel {}", titles[1])).await;
    assert_eq!(offered(&game, "request cancel", "which", "").await, titles[..1]);
}
