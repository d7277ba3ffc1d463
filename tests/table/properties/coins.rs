//! No sequence of buying, selling, giving, sharing, stashing and dropping makes or loses a coin or an item,
//! apart from the price that is told.

use std::collections::BTreeMap;

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use serde_json::Value;

use super::game::Game;
use super::seeds::for_each_seed;
use super::step::Step;
use hireling::testing::local::GM;

const STEPS: usize = 160;
const COINS: [(&str, i64); 5] = [("pp", 500), ("gp", 100), ("ep", 50), ("sp", 10), ("cp", 1)];
const NAMES: [&str; 3] = ["Gorm", "Nim", "Hob"];

fn in_copper(coins: &Value) -> i64 {
    COINS.iter().map(|(coin, worth)| coins[coin].as_i64().unwrap_or(0) * worth).sum()
}

/// The coins of every purse and stash and of the haul, and how many there are of each item.
async fn wealth(game: &mut Game) -> super::seeds::Checked<(i64, BTreeMap<String, i64>)> {
    let export = game.export().await?;
    let sheets = export.creatures().iter().map(|it| (&it["sheet"]["coins"], &it["sheet"]["gear"]["items"]));
    let stashes = export.state["stashes"].as_array().unwrap().iter().map(|it| (&it["coins"], &it["items"]));
    let haul = &export.state["haul"];
    let (mut copper, mut items) = (0, BTreeMap::new());
    for (coins, held) in sheets.chain(stashes).chain([(&haul["coins"], &haul["magic"])]) {
        copper += in_copper(coins);
        for item in held.as_array().unwrap() {
            // Every field but the count, so that an item which loses one on its way is another item.
            let mut kind = item.clone();
            *items.entry((kind["count"].take(), kind.to_string()).1).or_default() +=
                item["count"].as_i64().unwrap();
        }
    }
    Ok((copper, items))
}

/// The sum in bold after these words, in copper.
fn told(reply: &str, words: &str) -> i64 {
    let Some((_, rest)) = reply.split_once(&format!("{words} **")) else { return 0 };
    let sums = rest.split("**").next().unwrap().split(", ").map(|sum| sum.split_once(' ').unwrap());
    sums.map(|(count, coin)| {
        count.replace(',', "").parse::<i64>().unwrap() * COINS.iter().find(|(it, _)| *it == coin).unwrap().1
    })
    .sum()
}

#[tokio::test(flavor = "multi_thread")]
async fn coins_and_items_only_change_hands_apart_from_what_is_bought_and_sold() {
    let trades = for_each_seed(async |seed| {
        let (mut game, mut rng) = (Game::new(seed).await, Xoshiro256PlusPlus::seed_from_u64(seed));
        let preset = ["classic", "hyborian"][seed as usize % 2];
        for line in [
            &*format!("/campaign create Barrow {preset}"),
            "/char create Gorm fighter hp:9",
            "/char create Nim thief hp:9",
            "/retainer hire Hob modifier:20 who:Gorm",
            "/gear add mule, 9 torches, 30 arrows, dagger who:Nim",
            "/treasure add sword +2",
            "/treasure give strange sword target:Gorm",
            "/campaign set wages on",
        ] {
            game.arrange(&Step::line(GM, line)).await?;
        }
        let ((mut expected, mut items), mut trades, mut moves) = (wealth(&mut game).await?, 0, 0);
        for _ in 0..STEPS {
            let [who, target] = [(); 2].map(|()| *NAMES.choose(&mut rng).unwrap());
            let ((coin, worth), count) = (*COINS.choose(&mut rng).unwrap(), rng.random_range(1..40));
            let ware = *["torches", "arrows", "rope", "rations", "dagger"].choose(&mut rng).unwrap();
            let coins = format!("{count} {coin}");
            let goods = *[ware, ware, &coins, "everything", "strange sword"].choose(&mut rng).unwrap();
            let stash = *["", "name:inn", "name:mule"].choose(&mut rng).unwrap();
            let line = match rng.random_range(0..14) {
                0 => {
                    expected += count * worth;
                    format!("/treasure add {count} {coin}")
                }
                1 => "/treasure share".to_owned(),
                2 | 3 => format!("/buy {} {ware} who:{who}", count % 7 + 1),
                4 => format!("/sell {ware} who:{who}"),
                5 | 6 => format!("/give item:{goods} target:{target} who:{who}"),
                7 | 8 => format!("/stash put item:{goods} {stash} who:{who}"),
                9 | 10 => format!("/stash take item:{goods} {stash} who:{who}"),
                11 => format!("/gear drop item:{goods} who:{who}"),
                12 => format!("/gear pickup who:{who}"),
                _ => "/rest 9".to_owned(),
            };
            let reply = game.play(&Step::line(GM, &line)).await?.turn.to_string();
            let gain = told(&reply, "It fetches") - told(&reply, "It costs");
            (expected, trades) = (expected + gain, trades + usize::from(gain != 0));
            moves +=
                usize::from(["stashes, in", "takes, from", "picks up"].iter().any(|it| reply.contains(it)));
            let (actual, held) = wealth(&mut game).await?;
            if held != items && !line.starts_with("/buy") && !line.starts_with("/sell") {
                return Err(game.failure(format!("The items were {items:?}, and are {held:?} after {line}")));
            }
            items = held;
            if actual != expected {
                return Err(game.failure(format!("There are {actual} cp, not {expected}, after {line}")));
            }
        }
        Ok(trades.min(moves))
    });
    assert!(trades.await.iter().all(|trades| *trades > 4));
}
