//! What a command costs in a campaign that has grown, against a plain one.

use futures_util::StreamExt;
use hireling::testing::local::{Action, GM, Seat};

use crate::rig::{ROLL, Rig, quantile, seat};

/// A new campaign and a long one, in the same process, asked in turn.
pub async fn grown() {
    const CHARACTERS: usize = 200;
    const ENTRIES: u64 = 100_000;
    let rig = Rig::new().await;
    rig.found_campaigns(2).await;
    for server in 0..2 {
        for number in 0..if server == 0 { 2 } else { CHARACTERS } {
            let player =
                seat(&["ana", "bo"].get(number).map_or(format!("p{number}"), ToString::to_string), server);
            rig.play(&player, &format!("/char create name:Hero {number} class:fighter hp:8")).await;
            rig.play(&player, "/gear add sword, chain, shield").await;
        }
        rig.run(&seat(GM, server), "/foe add name:Dummy hd:1 hp:1000000").await;
    }
    let filler =
        async |number| rig.play(&seat("bo", 1), if number % 4 == 0 { "/attack Dummy" } else { ROLL }).await;
    let entries =
        futures_util::stream::iter(0..ENTRIES).map(filler).buffered(16).fold(0, async |_, last| last).await;
    println!("{CHARACTERS} characters and {entries} log entries, against a new campaign (median ms)");

    let typing = Action::Suggest {
        invocation: rig.discord.parse("/attack").unwrap(),
        option: "target".to_owned(),
        typed: "du".to_owned(),
    };
    // The catch-up comes first, while ana is the whole log behind.
    let lines = ["/catchup", "/log", "/sheet", "/attack Dummy"].map(|line| (line, rig.command(line)));
    for _ in 0..10 {
        rig.play(&seat("bo", 0), ROLL).await;
    }
    for (name, action) in lines.into_iter().chain([("autocomplete", typing)]) {
        compare(&rig, name, &action).await;
    }
    rig.require_no_faults();
}

/// Two campaigns with the same fight. One also has other characters, in other scenes and under effects.
pub async fn scenes() {
    const SCENES: usize = 20;
    const CURSED: usize = 25;
    const EFFECTS_EACH: usize = 20;
    let rig = Rig::new().await;
    rig.found_campaigns(2).await;
    for server in 0..2 {
        rig.play(&seat("ana", server), "/char create name:Gorm class:fighter hp:8").await;
        rig.play(&seat("ana", server), "/gear add sword, chain, shield").await;
        rig.run(&seat(GM, server), "/foe add name:Dummy hd:1 hp:1000000").await;
    }
    for number in 0..CURSED {
        let who = format!("Hero {}", char::from(b'A' + number as u8));
        rig.play(&seat(&format!("p{number}"), 1), &format!("/char create name:{who} class:fighter hp:8"))
            .await;
        for effect in ('a'..).take(EFFECTS_EACH) {
            rig.require(&seat(GM, 1), &format!("/effect add name:curse {effect} target:{who} attack:-1"))
                .await;
        }
        if number < SCENES {
            let thread = Seat::new(GM, format!("s1:table/aside{number}").parse().unwrap());
            rig.require(&thread, &format!("/scene split who:{who}")).await;
        }
    }
    println!(
        "{SCENES} other scenes and {} effects on others, against a plain campaign (median ms)",
        CURSED * EFFECTS_EACH
    );
    for line in ["/attack Dummy", "/sheet", ROLL] {
        compare(&rig, line, &rig.command(line)).await;
    }
    rig.require_no_faults();
}

/// A player's panel against their sheet, in a fight.
pub async fn panel() {
    let (rig, gm, ana) = (Rig::new().await, seat(GM, 0), seat("ana", 0));
    rig.found_campaigns(1).await;
    for (player, who) in [("ana", "Gorm"), ("bo", "Mira"), ("cy", "Conn"), ("di", "Edda")] {
        rig.play(&seat(player, 0), &format!("/char create name:{who} class:fighter hp:8")).await;
        rig.play(&seat(player, 0), "/gear add sword, short bow, 20 arrows, chain, shield, 6 torches").await;
    }
    rig.require(&gm, "/foe add name:Goblin hd:1 count:8").await;
    rig.require(&gm, "/fight start").await;
    let before = rig.play(&ana, ROLL).await;
    let [sheet, panel] =
        medians(&rig, ["/sheet", "/play"].map(|line| (ana.clone(), rig.command(line)))).await;
    let opened = rig.run(&ana, "/play").await;
    assert!(!opened.response.message().unwrap().buttons.is_empty(), "{opened:?}");
    assert_eq!(rig.play(&ana, ROLL).await, before + 1, "a panel writes nothing to the log");
    println!("In a fight (median ms): /sheet {sheet:.2}, /play {panel:.2}: {:.2} times", panel / sheet);
    rig.require_no_faults();
}

/// Of 500 each, asked in turn.
async fn medians(rig: &Rig, cases: [(Seat, Action); 2]) -> [f64; 2] {
    let mut times = [vec![], vec![]];
    for _ in 0..500 {
        for ((seat, action), times) in cases.iter().zip(&mut times) {
            times.push(rig.discord.act(seat, action.clone()).await.answered.unwrap());
        }
    }
    times.map(|mut times| quantile(&mut times, 0.5))
}

pub async fn compare(rig: &Rig, name: &str, action: &Action) {
    let [plain, grown] = medians(rig, [0, 1].map(|server| (seat("ana", server), action.clone()))).await;
    println!("  {name:<14} plain {plain:.2}, grown {grown:.2}: {:.2} times", grown / plain);
}
