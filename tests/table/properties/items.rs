//! No item or charge is made or lost but by use, and what an unused strange item is shows to no player.

use hireling::testing::local::GM;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use serde_json::Value;

use super::game::Game;
use super::seeds::{Checked, for_each_seed};
use super::step::Step;
use super::twins::{Luck, Twins, WATCHER};

const STEPS: usize = 80;
const NAMES: [&str; 2] = ["Wisp", "Nim"];

/// The wands, their charges and the potions, wherever in the export they are.
fn tally(value: &Value) -> [i64; 3] {
    let (name, count) = (value["name"].as_str().unwrap_or_default(), value["count"].as_i64().unwrap_or(0));
    let named = || name.split(['(', ' ']).find_map(|it| it.parse().ok());
    let charges =
        value["magic"]["charges"].as_str().and_then(|it| it.parse().ok()).or_else(named).unwrap_or(0);
    match value {
        _ if name.starts_with("wand") => [count, count * charges, 0],
        _ if name.starts_with("potion") => [0, 0, count],
        Value::Array(all) => all.iter().map(tally).fold([0; 3], sum),
        Value::Object(all) => {
            all.iter().filter(|(name, _)| *name != "log").map(|(_, it)| tally(it)).fold([0; 3], sum)
        }
        _ => [0; 3],
    }
}

fn sum(a: [i64; 3], b: [i64; 3]) -> [i64; 3] {
    [0, 1, 2].map(|at| a[at] + b[at])
}

#[tokio::test(flavor = "multi_thread")]
async fn items_and_charges_go_only_by_use() {
    let uses = for_each_seed(async |seed| {
        let (mut game, mut rng) = (Game::new(seed).await, Xoshiro256PlusPlus::seed_from_u64(seed));
        for line in [
            "/campaign create Barrow classic",
            "/char create Wisp magic-user hp:9",
            "/char create Nim magic-user hp:9",
            "/gear add item:3 wand of magic detection (9 charges), 20 potion of longevity who:Wisp",
        ] {
            game.arrange(&Step::line(GM, line)).await?;
        }
        let (mut expected, mut uses) = ([3, 27, 20], 0);
        for _ in 0..STEPS {
            let [who, other] = [(); 2].map(|()| *NAMES.choose(&mut rng).unwrap());
            let export = game.export().await?;
            let carried = export
                .creatures()
                .iter()
                .filter(|it| it["name"] == who)
                .flat_map(|it| it["sheet"]["gear"]["items"].as_array());
            let names: Vec<_> =
                carried.flatten().filter_map(|it| it["name"].as_str().map(str::to_owned)).collect();
            let item = names.choose(&mut rng).map_or("wand", String::as_str);
            let line = match rng.random_range(0..8) {
                0 | 1 => format!("/give item:{item} target:{other} who:{who}"),
                2 => format!("/gear drop item:{item} who:{who}"),
                3 => format!("/gear pickup who:{who}"),
                4 => format!("/stash put item:{item} name:chest who:{who}"),
                5 => format!("/stash take item:everything name:chest who:{who}"),
                _ => format!("/use name:{item} who:{who}"),
            };
            let reply = game.play(&Step::line(GM, &line)).await?.turn.to_string();
            let spent = [false, reply.contains(" uses **wand"), reply.contains(" drinks **")]
                .map(|it| -i64::from(it));
            (expected, uses) = (sum(expected, spent), uses - spent[1] - spent[2]);
            let export = game.export().await?;
            let actual = sum(tally(&export.state["characters"]), tally(&export.state["stashes"]));
            if actual != expected {
                return Err(game.failure(format!("There are {actual:?}, not {expected:?}, after {line}")));
            }
        }
        Ok(uses)
    });
    assert!(uses.await.iter().all(|uses| *uses > 3));
}

async fn both(twins: &mut Twins, user: &str, lines: &[&str]) -> Checked {
    for line in lines {
        twins.both(&Step::line(user, *line)).await?;
    }
    Ok(())
}

#[tokio::test(flavor = "multi_thread")]
async fn games_that_differ_in_what_unused_strange_items_are_look_alike() {
    for_each_seed(async |seed| {
        let mut twins = Twins::new(seed).await;
        both(&mut twins, GM, &["/campaign create Barrow classic", "/foe add Ogre hd:4 hp:5000 damage:3"]).await?;
        both(&mut twins, WATCHER, &["/char create Korr elf level:5 hp:900", "/gear add sword, leather", "/char create Zafir thief hp:9", "/char use Korr"]).await?;
        let hoards = [
            "ring of protection +3, wand of cold (7 charges), potion of poison, cursed scroll, sword +1 flaming, staff of power",
            "ring of weakness, wand of trap detection, potion of speed, scroll of 3 spells, sword -2 cursed, staff of healing",
        ];
        let [first, second] = hoards.map(|it| Step::line(GM, format!("/treasure add {it}")));
        twins.each([Some(&first), Some(&second)], Luck::Shared).await?;
        for kind in ["ring", "wand", "potion", "scroll", "sword", "staff"] {
            both(&mut twins, GM, &[&format!("/treasure give strange {kind} target:Korr")]).await?;
            let handling = [format!("/gear drop strange {kind}"), "/gear pickup".to_owned(), format!("/sell strange {kind}")];
            both(&mut twins, WATCHER, &Vec::from_iter(handling.iter().map(String::as_str))).await?;
            both(&mut twins, GM, &["/attack Korr who:Ogre", "/save who:Korr", "/turn"]).await?;
            both(&mut twins, WATCHER, &["/attack Ogre", "/sheet", "/gear list", "/play", "/treasure show"]).await?;
        }
        Ok(())
    })
    .await;
}
