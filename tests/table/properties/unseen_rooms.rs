//! Two adventures that differ only in what is unseen look the same to a player, whatever that player tries.

use hireling::testing::local::{Argument, GM, Invocation};

use super::game::Game;
use super::seeds::{Checked, for_each_seed};
use super::step::{Deed, Step};
use super::twins::{WATCHER, view};

const ADVENTURES: [&str; 2] = [
    "# Quiet\n## 1. Porch\n> A porch.\n\nA door leads to room 2.\n## 2. Hall\n> A hall.\n\nBare walls.",
    "# Deadly\nWandering monsters (3-in-6, every turn): 1-3 2 orcs, 4-6 a wolf\n# Level 4\n## 1. Ambush\n> A porch.\n\n\
     Three ghouls wait. The floor is a trap: 2d6 damage. Hidden in a jar is 90 gp. A secret door north leads to room 3. \
     A locked door leads to room 2.\n## 2. Lair\n> A hall.\n\nAn ogre. A stuck door leads to room 3.\n## 3. Vault\n> Gold.\n\n4 orcs.",
];
const TRIES: [&str; 6] = ["search", "find traps", "listen", "force door", "open locks", "remove traps"];
const LOOKS: [&str; 14] = [
    "/room show",
    "/room show 1",
    "/room show 3",
    "/room show Ambush",
    "/room go 3",
    "/room edit 3",
    "/adventure list",
    "/adventure show Deadly",
    "/play",
    "/foe list",
    "/time",
    "/stats",
    "/catchup",
    "/log download:true",
];

async fn both(games: &mut [Game; 2], step: Step, user: &str) -> Checked<bool> {
    let [first, second] = games;
    let mut views = [String::new(), String::new()];
    for (game, seen) in [first, second].into_iter().zip(&mut views) {
        let mut reply = game.play(&step).await?;
        if reply.confirmation() == Some("Go anyway") {
            *seen += &view(user, &step, &reply);
            reply = game.play(&Step::press(GM, "Go anyway")).await?;
        }
        *seen += &view(user, &step, &reply);
    }
    Ok(views[0] == views[1])
}

#[tokio::test(flavor = "multi_thread")]
async fn what_is_unseen_in_an_adventure_does_not_show() {
    for_each_seed(async |seed| {
        let games = &mut [Game::new(seed).await, Game::new(seed).await];
        // Every roll passes, or every roll fails.
        let passes = seed.is_multiple_of(2);
        for (game, text) in games.iter_mut().zip(ADVENTURES) {
            game.table.dice().set_policy(move |sides| if passes { 1 } else { sides });
            game.arrange(&Step::line(GM, "/campaign create Barrow classic")).await?;
            game.arrange(&Step::line(WATCHER, "/char create Nim thief scores:9 9 9 9 9 9 hp:4")).await?;
            let import = Invocation::new("adventure import").with("text", Argument::Text(text.to_owned()));
            game.play(&Step::new(GM, Deed::Run(import))).await?;
        }
        let gm = |lines: &[&str]| lines.iter().map(|line| Step::line(GM, *line)).collect::<Vec<_>>();
        let typing = |command: &str, option: &str| {
            Step::new(
                WATCHER,
                Deed::Suggest {
                    others: Invocation::new(command),
                    option: option.into(),
                    typed: String::new(),
                },
            )
        };
        let mut watching: Vec<_> =
            TRIES.iter().map(|it| Step::line(WATCHER, format!("/skill {it}"))).collect();
        watching.extend(LOOKS.map(|line| Step::line(WATCHER, line)));
        watching.extend([typing("room show", "key"), typing("adventure start", "name")]);
        // With every roll passed, the tries have found what only one adventure has, and the GM does not tell of it.
        let telling = gm(if passes { &["/turn count:2"] } else { &["press Tell them"] });
        let [entering, going_on, undoing] = [
            &["press Start it", "/play", "press Read aloud"][..],
            &["/room go 2", "/play", "press Read aloud"],
            &["/undo", "/adventure leave"],
        ]
        .map(gm);
        for step in
            [entering, watching.clone(), telling, going_on, watching.clone(), undoing, watching].concat()
        {
            if !both(games, step.clone(), WATCHER).await? {
                return Err(games[0]
                    .failure_beside(&games[1], format!("{WATCHER} can tell them apart after\n{step}")));
            }
        }
        if both(games, Step::line(GM, "/room show 1"), GM).await? {
            return Err(games[0].failure("The GM sees no difference either.".to_owned()));
        }
        Ok(())
    })
    .await;
}
