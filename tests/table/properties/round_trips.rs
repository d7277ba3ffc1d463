//! Ways back to the same campaign: undoing, and exporting to another server.

use hireling::testing::local::{Argument, GM, Invocation};
use serde_json::Value;

use super::export::{Export, difference};
use super::game::{Game, label};
use super::generator::Generator;
use super::seeds::{Checked, for_each_seed};
use super::step::{Deed, Step};

/// Who runs the campaign, where, and whether it exists are no part of the game, and are not undone.
fn is_in_the_game(step: &Step) -> bool {
    !step.runs(&["campaign gm", "campaign unbind", "campaign delete"]) && !step.presses("Forget")
}

/// Channels, and people's own notes and settings, are left as they are.
pub fn undoable(export: &Export) -> Value {
    let mut state = export.state_without(&["channels", "away", "portraits", "notes", "quiet"]);
    state["players"].as_object_mut().unwrap().retain(|_, player| !player["active"].is_null());
    let sheets = state["characters"].as_array_mut().unwrap().iter_mut();
    for sheet in sheets.filter_map(|creature| creature["sheet"].as_object_mut()) {
        sheet.retain(|key, _| key != "orders" && key != "macros");
    }
    state
}

async fn require_state(game: &mut Game, wanted: &Export) -> Checked {
    match difference(&undoable(wanted), &undoable(&game.export().await?)) {
        Some(difference) => Err(game.failure(format!("Undoing did not restore {difference}"))),
        None => Ok(()),
    }
}

/// Plays a run of changes, undoes the later half one by one, and then the rest at once.
async fn play_and_undo(game: &mut Game, generator: &mut Generator) -> Checked {
    const CHANGES: usize = 12;
    let start = game.export().await?;
    let first = game.arrange(&Step::line(GM, "/foe add Sentinel hd:1")).await?;
    let entry = first.messages().find_map(label).unwrap().to_owned();
    let mut states = vec![game.export().await?];
    while states.len() <= CHANGES {
        let step = generator.step_where(game, |step| {
            // Undoing a pause rightly moves the deadlines.
            is_in_the_game(step)
                && !step.runs(&["undo", "redo", "campaign pause"])
                && !step.presses("Undo")
                && !step.presses("Take back")
                && !step.presses("Moving?")
        });
        game.play(&step).await?;
        let now = game.export().await?;
        if states.last().is_some_and(|last| undoable(last) != undoable(&now)) {
            states.push(now);
        }
    }
    game.play(&Step::line(GM, "restart")).await?;
    for earlier in states[CHANGES / 2..CHANGES].iter().rev() {
        // Posts that changed nothing may come first.
        let now = undoable(&game.export().await?);
        while undoable(&game.export().await?) == now {
            let reply = game.play(&Step::line(GM, "/undo")).await?;
            // If it asks, its last button is for the last thing done, in any scene.
            let buttons = reply.messages().filter(|it| it.content.contains("Nothing is undone yet"));
            let button = buttons.filter_map(|it| it.buttons.last()).map(|it| it.label.clone()).next();
            match button {
                Some(button) => drop(game.play(&Step::press(GM, &button)).await?),
                None if reply.messages().any(|it| it.content.starts_with("Undone")) => {}
                None => return Err(game.failure("Nothing was undone.")),
            }
        }
        require_state(game, earlier).await?;
    }
    let question = game.play(&Step::line(GM, format!("/undo {entry}"))).await?;
    require_state(game, &states[CHANGES / 2]).await?;
    let button = question.confirmation().ok_or_else(|| game.failure("The GM was not asked first."))?;
    game.play(&Step::press(GM, button)).await?;
    require_state(game, &start).await
}

pub async fn wander(game: &mut Game, generator: &mut Generator, steps: usize) -> Checked {
    for _ in 0..steps {
        let step = generator.step_where(game, |step| is_in_the_game(step) && step.option("entry").is_none());
        game.play(&step).await?;
    }
    Ok(())
}

#[tokio::test(flavor = "multi_thread")]
async fn any_run_of_commands_undone_gives_the_state_before_it() {
    for_each_seed(async |seed| {
        let mut game = Game::new(seed).await;
        // Each property offsets its seed, to meet games that the others do not.
        let mut generator = Generator::new(seed + 1_000_000, &mut game).await?;
        generator.set_the_scene(&mut game).await?;
        play_and_undo(&mut game, &mut generator).await?;
        wander(&mut game, &mut generator, 30).await?;
        play_and_undo(&mut game, &mut generator).await
    })
    .await;
}

/// An import must not post these where other people can read them.
fn withdraw_those_from_other_rooms(export: &mut Export) {
    let has_several_channels = export.state["channels"].as_array().unwrap().len() > 1;
    for request in export.state["requests"].as_object_mut().unwrap().values_mut() {
        let is_awaited = request["answers"].as_array().unwrap().iter().any(|answer| answer[1] == "awaited");
        if is_awaited
            && request["scene"] == "0"
            && (has_several_channels || request["place"]["is_private_thread"] == true)
        {
            request["withdrawn"] = true.into();
        }
    }
}

async fn copy_to(game: &mut Game, place: &str) -> Checked {
    let mut original = game.export().await?;
    let import = Invocation::new("campaign import").with("file", Argument::File(original.file.clone()));
    game.arrange(&Step::new(GM, Deed::Run(import)).at(place)).await?;
    let mut copy = game.try_export(place).await?.ok_or_else(|| game.failure("Nothing was imported."))?;
    copy.log.pop();
    withdraw_those_from_other_rooms(&mut original);
    // Entries change rooms, or gain readers.
    for entry in original.log.iter_mut().chain(&mut copy.log) {
        entry.as_object_mut().unwrap().retain(|key, _| key != "room" && key != "readers");
    }
    let [original, copy] = [original, copy]
        .map(|it| serde_json::json!([it.state_without(&["place", "channels", "channel", "home"]), it.log]));
    match difference(&original, &copy) {
        Some(difference) => Err(game.failure(format!("The copy differs at {difference}"))),
        None => Ok(()),
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn an_export_imported_in_another_server_is_the_same_campaign() {
    for_each_seed(async |seed| {
        let mut game = Game::new(seed).await;
        let mut generator = Generator::new(seed + 2_000_000, &mut game).await?;
        generator.set_the_scene(&mut game).await?;
        for server in 0..6 {
            wander(&mut game, &mut generator, 25).await?;
            copy_to(&mut game, &format!("server{server}:table")).await?;
        }
        Ok(())
    })
    .await;
}
