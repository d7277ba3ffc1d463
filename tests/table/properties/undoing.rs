//! Undoing in each of its ways, and redoing, in the middle of random play.

use hireling::testing::local::GM;

use super::export::{Export, difference};
use super::game::{Game, Reply};
use super::generator::Generator;
use super::round_trips::{undoable, wander};
use super::seeds::{Checked, for_each_seed};
use super::step::Step;

fn says(reply: &Reply, words: &str) -> bool {
    reply.messages().any(|message| message.content.contains(words))
}

fn marks(export: &Export, entries: usize) -> Vec<bool> {
    export.log[..entries].iter().map(|entry| entry["undone"] == true).collect()
}

/// Returns whether the line undid something that had changed the state.
async fn undo_and_redo(game: &mut Game, line: &str) -> Checked<bool> {
    let before = game.export().await?;
    let mut reply = game.play(&Step::line(GM, line)).await?;
    if let Some(button) = reply.confirmation() {
        reply = game.play(&Step::press(GM, button)).await?;
    }
    let has_changed = undoable(&game.export().await?) != undoable(&before);
    if says(&reply, "Undone:") && !says(&game.play(&Step::line(GM, "/redo")).await?, "Redone:") {
        return Err(game.failure(format!("{line} could not be redone")));
    }
    let (after, entries) = (game.export().await?, before.log.len());
    match difference(&before.state, &after.state) {
        Some(difference) => Err(game.failure(format!("{line} and its redoing changed {difference}"))),
        None if marks(&before, entries) != marks(&after, entries) => {
            Err(game.failure(format!("{line} left an entry marked as undone")))
        }
        None => Ok(has_changed),
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn an_undo_that_is_redone_gives_back_the_same_state() {
    for_each_seed(async |seed| {
        let mut game = Game::new(seed).await;
        let mut generator = Generator::new(seed + 7_000_000, &mut game).await?;
        generator.set_the_scene(&mut game).await?;
        let mut undone = [0; 3];
        for _ in 0..10 {
            wander(&mut game, &mut generator, 12).await?;
            let log = game.export().await?.log;
            let here = log.iter().filter(|it| it["public"].is_string() && it["room"] == log[0]["room"]);
            let numbers: Vec<_> = here.map(|entry| entry["number"].as_i64().unwrap()).collect();
            undone[0] += usize::from(undo_and_redo(&mut game, "/undo").await?);
            undone[1] +=
                usize::from(undo_and_redo(&mut game, &format!("/undo {}", generator.pick(&numbers))).await?);
            for _ in 0..4 {
                let line = format!("/undo {} only:true", generator.pick(&numbers));
                undone[2] += usize::from(undo_and_redo(&mut game, &line).await?);
            }
        }
        if undone.contains(&0) {
            Err(game.failure(format!("A kind of undo went untried: {undone:?}")))
        } else {
            Ok(())
        }
    })
    .await;
}
