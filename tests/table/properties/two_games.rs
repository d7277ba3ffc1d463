//! Two games that differ only in their secrets look the same to a player, whatever that player tries.

use hireling::testing::local::{Argument, Command, GM, Invocation, OptionKind};

use super::game::Game;
use super::generator::Generator;
use super::pools::USERS;
use super::secrets;
use super::seeds::{Checked, for_each_seed};
use super::step::{Deed, Step};
use super::twins::{SAFE_ROUNDS, Twins, WATCHER, view};

const STEPS: usize = 150;
/// Someone in a private scene, someone with a countdown, a foe with secret numbers, a hidden foe, a band with hidden members, a prefix
/// shared with a hidden foe, and a character with orders.
const NAMES: [&str; 7] = ["Edda", "Thessa", "Ogre", "Wight", "Goblin", "Gob", "Zafir"];

async fn start(seed: u64) -> Checked<(Twins, Generator)> {
    let mut twins = Twins::new(seed).await;
    let mut generator = Generator::new(seed, &mut twins.games[0]).await?;
    for step in generator.opening().into_iter().chain(generator.house_rules()) {
        twins.both(&step).await?;
    }
    secrets::plant_all(&mut twins, &mut generator).await?;
    require_that_the_gm_can_tell(&mut twins).await?;
    Ok((twins, generator))
}

/// The comparison has teeth only if it fails for someone who may see the secrets.
async fn require_that_the_gm_can_tell(twins: &mut Twins) -> Checked {
    let typing =
        Deed::Suggest { others: Invocation::new("attack"), option: "target".into(), typed: "Ko".into() };
    let lines = ["/screen", "/foe list", "/fight show", "/log", "/log download:true", "/orders who:Zafir"];
    for step in lines.map(|line| Step::line(GM, line)).into_iter().chain([Step::new(GM, typing)]) {
        let [first, second] = &mut twins.games;
        if view(GM, &step, &first.play(&step).await?) == view(GM, &step, &second.play(&step).await?) {
            return Err(first.failure_beside(second, format!("The GM sees no difference in\n{step}")));
        }
    }
    Ok(())
}

async fn undo_latest(twins: &mut Twins) -> Checked {
    // By its number, because a bare `/undo` may mean a secret change in one game and a public one in the other.
    let undo = Invocation::new("undo").with("entry", Argument::Text(twins.latest_entry.clone()));
    twins.both(&Step::new(GM, Deed::Run(undo))).await.map(drop)
}

/// The command plainly, and with each name or user in each option that takes one, and each switch on.
fn probes(command: &Command, generator: &mut Generator) -> Vec<Deed> {
    let plain = generator.plainest(command);
    let mut deeds = vec![Deed::Run(plain.clone())];
    for option in &command.options {
        let mut others = plain.clone();
        others.options.retain(|(name, _)| *name != option.name);
        let names = |names: &[&str]| names.iter().map(|name| Argument::Text((*name).to_owned())).collect();
        let arguments: Vec<_> = match (option.kind, option.name.as_str()) {
            _ if command.description.ends_with("(GM)") && option.name != "target" => vec![],
            (OptionKind::Text, "target") => names(&NAMES),
            (OptionKind::Text, "who") => names(&["Wight", generator.pick(&NAMES), "Zafir"]),
            (OptionKind::Text, "name") => names(&["Wight", "Goblin 3"]),
            (OptionKind::User, _) => USERS.map(|user| Argument::User(user.to_owned())).into(),
            (OptionKind::Boolean, _) => vec![Argument::Boolean(true)],
            _ => vec![],
        };
        deeds.extend(arguments.into_iter().map(|it| Deed::Run(others.clone().with(&option.name, it))));
        for typed in ["", "Ogre, Go"].into_iter().filter(|_| option.autocomplete) {
            deeds.push(Deed::Suggest {
                others: others.clone(),
                option: option.name.clone(),
                typed: typed.into(),
            });
        }
    }
    deeds
}

/// Reads the log to its start, and whatever else sums up the game.
async fn read_up(twins: &mut Twins) -> Checked {
    for line in [
        "/catchup",
        "/log download:true",
        "/log",
        "/fight show",
        "/foe list",
        "/party",
        "/char list",
        "/time",
        "/stats",
        "/treasure show",
        "/stash show",
        "/table list",
        "/sheet",
        "/play",
    ] {
        let reply = twins.both(&Step::line(WATCHER, line)).await?;
        if let Some(page) = reply.confirmation() {
            twins.both(&Step::press(WATCHER, page)).await?;
        }
    }
    Ok(())
}

#[tokio::test(flavor = "multi_thread")]
async fn no_command_or_suggestion_shows_a_player_a_secret() {
    for_each_seed(async |seed| {
        let (mut twins, mut generator) = start(seed + 4_000_000).await?;
        read_up(&mut twins).await?;
        for command in generator.commands.clone().iter() {
            for deed in probes(command, &mut generator) {
                let before = twins.latest_entry.clone();
                twins.both(&Step::new(WATCHER, deed)).await?;
                // Or a retirement, say, would leave the later probes nothing to find.
                if twins.latest_entry != before {
                    undo_latest(&mut twins).await?;
                }
            }
        }
        read_up(&mut twins).await
    })
    .await;
}

/// False for what would rightly part the games: a GM's sharing a secret, or making one matter.
fn keeps_secrets(step: &Step, game: &Game) -> bool {
    let buttons = game.buttons(&step.seat);
    let presses_privately = buttons.iter().any(|(label, is_public)| !is_public && step.presses(label));
    let frees_a_foes_numbers =
        step.runs(&["foe set"]) && (step.has("value", "auto") || step.has("stat", "death-rule"));
    // Its club is a d10, the die that is loaded to differ.
    let adds_an_ogre = step.runs(&["foe add"]) && step.has("name", "Ogre") && step.option("hd").is_none();
    // Surprise is rolled in secret when every foe is hidden, and in the open when there are none.
    let turns_on_a_secret = step.runs(&["encounter", "surprise", "redo"]) || step.presses("Undo #");
    let shares_one = step.runs(&["foe reveal"]) && step.option("target").is_none()
        || step.runs(&["reveal", "campaign gm", "campaign unbind", "scene join"])
        || step.runs(&["treasure bank", "treasure reveal", "table open"])
        || step.presses("Bank")
        || (step.runs(&["say"]) && step.option("who").is_some())
        || (step.runs(&["char give"]) && step.has("player", WATCHER));
    let makes_one = step.has("hidden", "true") || step.has("secret", "true");
    let uses_the_screen = presses_privately || matches!(step.deed, Deed::Choose { .. });
    // Once the goblins in sight are hidden too, their name means every hidden one.
    let names_the_hidden = game.has_said("Left behind: Gob") && step.to_string().contains("Gob");
    let parts_them = names_the_hidden
        || frees_a_foes_numbers
        || adds_an_ogre
        || turns_on_a_secret
        || shares_one
        || makes_one
        || uses_the_screen;
    !(step.is_by_gm() && parts_them)
}

#[tokio::test(flavor = "multi_thread")]
async fn random_play_shows_a_player_no_secret() {
    for_each_seed(async |seed| {
        let (mut twins, mut generator) = start(seed + 5_000_000).await?;
        let mut rounds = 0;
        for _ in 0..STEPS {
            if generator.chance(0.1) {
                secrets::plant_one(&mut twins, &mut generator).await?;
            }
            let step = generator.step_where(&twins.games[0], |step| keeps_secrets(step, &twins.games[0]));
            let ends_a_round = step.is_by_gm() && (step.runs(&["next"]) || step.presses("Next round"));
            rounds += usize::from(ends_a_round);
            if step.is_by_gm() && step.runs(&["undo"]) {
                undo_latest(&mut twins).await?;
            } else if !ends_a_round || rounds <= SAFE_ROUNDS {
                twins.both(&step).await?;
            }
        }
        read_up(&mut twins).await
    })
    .await;
}
