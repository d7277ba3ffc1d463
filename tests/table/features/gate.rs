//! Each command that names an actor, tried in each state that should stop it.

use serde_json::Value;

use super::game::{Game, PLAIN, character};

/// Each takes a body that can act.
const ACTS: [&str; 21] = [
    "/attack Rat",
    "/cast spell:Sleep target:Rat",
    "/use name:potion of speed",
    "/skill name:listen",
    "/light",
    "/tend Nim",
    "/jump 5",
    "/move",
    "/flee",
    "/recover count:2",
    "/gear drop item:dagger",
    "/gear pickup",
    "/gear wield main:dagger",
    "/gear wear item:shield",
    "/gear stow item:sword",
    "/give item:dagger target:Odo",
    "/buy item:rope",
    "/sell item:dagger",
    "/stash put item:dagger",
    "/stash take item:mirror",
    "/retainer hire Hob modifier:20",
];
/// Each is done to them, or is the keeping of their sheet, and so asks only whose they are.
const OWNERS_OWN: [&str; 10] = [
    "/save",
    "/check str",
    "/booze",
    "/gear add item:rope",
    "/char set stat:gold value:7",
    "/char retire",
    "/spell add spell:Sleep",
    "/spell prepare spells:Shield",
    "/orders text:Run",
    "/macro save name:zap dice:1d6",
];
/// These read, or are a GM's, or need a state of their own and have a transcript for it.
const OTHERS: &str = "char give, char portrait, char use, done, exert, gear list, gear make, hp roll, hp show, lastwords, log, \
                      macro delete, nudge, odds, reaction, request, say, scene, sheet, spell book, spell drop, spell study, untend";

/// Elva is Ana's, and has what each line needs. Nim is dying, and Odo could tend her.
async fn table() -> Game {
    let mut game = Game::empty().await;
    game.0.dice().set_policy(|sides| sides.min(9));
    game.play(&format!(
        "/campaign create Barrow classic
        /campaign set sanity on
        /campaign set booze on
        /campaign set opportunity on
        /char create Elva elf level:3 {PLAIN} hp:20 player:ana
        /char create Odo cleric {PLAIN} hp:8 player:bo
        /char create Nim thief {PLAIN} hp:4 player:cy
        /gear add item:sword, dagger, shield, torch, potion of speed, 50 gp, mirror, garlic who:Elva
        /gear stow item:shield who:Elva
        /spell add spell:Shield who:Elva
        /stash put item:mirror name:chest who:Elva
        /gear drop item:garlic who:Elva
        /damage 1 target:Elva
        /damage 7 target:Nim
        /foe add Rat hd:1 hp:50"
    ))
    .await;
    game
}

/// Plays the line as this user, takes back whatever it did, and says whether the table was told of it or it was kept.
async fn is_let_through(game: &mut Game, user: &str, line: &str) -> bool {
    let state = async |game: &mut Game| -> Value { character(&mut game.export().await, "Elva").take() };
    let (mark, before) = (game.play("as gm\n/damage 1 target:Rat").await, state(game).await);

    let reply = game.play(&format!("as {user}\n{line} who:Elva\nas gm")).await;
    let is_done = reply.contains("[all] #") || state(game).await != before;
    game.undo_from(&mark).await;
    is_done
}

async fn let_through(game: &mut Game, user: &str, lines: &[&'static str]) -> Vec<&'static str> {
    let mut done = Vec::new();
    for line in lines {
        done.extend(is_let_through(game, user, line).await.then_some(line));
    }
    done
}

#[tokio::test(flavor = "multi_thread")]
async fn every_command_with_an_actor_is_tried_here() {
    let commands = Game::empty().await.0.commands();
    let with_an_actor = commands.iter().filter(|it| it.options.iter().any(|it| it.name == "who"));
    let is_tried = |name: &String| {
        ACTS.iter().chain(&OWNERS_OWN).any(|line| format!("{line} ").starts_with(&format!("/{name} ")))
            || OTHERS.split(", ").any(|known| name.starts_with(known))
    };
    assert_eq!(with_an_actor.map(|it| &it.name).filter(|name| !is_tried(name)).collect::<Vec<_>>(), [""; 0]);
}

#[tokio::test(flavor = "multi_thread")]
async fn each_line_works_for_the_owner_and_for_nobody_else() {
    let (mut game, all) = (table().await, [&ACTS[..], &OWNERS_OWN].concat());
    assert_eq!(let_through(&mut game, "ana", &all).await, all);
    assert_eq!(let_through(&mut game, "bo", &all).await, [""; 0]);
}

#[tokio::test(flavor = "multi_thread")]
async fn nobody_acts_who_is_dying_paralysed_insane_or_elsewhere() {
    for state in [
        "/damage 22 target:Elva",
        "/effect add paralysed target:Elva",
        "/char set stat:sanity value:0 who:Elva",
        "in table/!crypt\n/scene split Elva\nin table",
    ] {
        let mut game = table().await;
        game.play(state).await;
        for line in ACTS {
            let reply = game.play(&format!("as ana\n{line} who:Elva")).await;
            assert!(reply.starts_with("[only ana]") && !reply.contains("[all]"), "{state}\n{line}\n{reply}");
        }
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn whoever_acts_stops_tending() {
    let mut game = table().await;
    for line in ACTS.into_iter().filter(|it| !it.starts_with("/tend")) {
        let mark = game.play("as gm\n/tend Nim who:Elva").await;

        let reply = game.play(&format!("as ana\n{line} who:Elva\nas gm")).await;
        let is_tending = !character(&mut game.export().await, "Elva")["tending"].is_null();
        assert_eq!(is_tending, !reply.contains("[all] #"), "{line}\n{reply}");
        game.undo_from(&mark).await;
    }
}
