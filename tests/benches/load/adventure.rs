//! Importing an adventure, and what commands cost inside a large one.

use hireling::testing::local::{Action, Argument, File, GM, Invocation};

use crate::growth::compare;
use crate::rig::{ROLL, Rig, quantile, seat};

/// About 1 KiB a room, each with something for every reader.
fn import(rooms: usize) -> Action {
    let room = |key: usize| {
        let dressing =
            "Water runs down the north wall and gathers in a shallow basin, where pale things swim. ";
        format!(
            "## {key}. Hall\n> A vaulted hall, green with moss.\n\n{}Three orcs and 2 newts (AC 7, HD 1, D 1d4, ML 8) guard \
             {key} gp and a jade cup worth 50 gp. The floor is a trap: 1d6 damage. A door east leads to room {}.\n\n",
            dressing.repeat(9),
            key + 1
        )
    };
    let text = "# Deep\n".to_owned() + &(1..=rooms).map(room).collect::<String>();
    Action::Run(
        Invocation::new("adventure import")
            .with("file", Argument::File(File::new("deep.md", text.as_bytes()))),
    )
}

pub async fn adventure() {
    let rig = Rig::new().await;
    rig.found_campaigns(2).await;
    for (server, rooms) in [(0, 200), (0, 10), (1, 1_000)] {
        let mut times = Vec::new();
        for _ in 0..5 {
            // So that no import is the same as the one that it replaces.
            rig.run(&seat(GM, server), "/adventure remove Deep").await;
            let outcome = rig.discord.act(&seat(GM, server), import(rooms)).await;
            assert!(
                outcome.response.message().unwrap().content.contains(&format!("foes: {rooms}.")),
                "{outcome:?}"
            );
            times.push(outcome.answered.unwrap());
        }
        println!("Importing {rooms} rooms (median of 5): {:.0} ms", quantile(&mut times, 0.5));
    }
    for server in 0..2 {
        rig.play(&seat("ana", server), "/char create name:Gorm class:fighter hp:8").await;
        rig.play(&seat("ana", server), "/gear add sword, chain, shield").await;
        rig.require(&seat(GM, server), "/adventure start Deep").await;
    }
    println!("1,000 rooms against 10 (median ms)");
    let mut times = [vec![], vec![]];
    for step in 1..=500 {
        for (server, times) in times.iter_mut().enumerate() {
            let outcome = rig.run(&seat(GM, server), &format!("/room go {}", 1 + step % 10)).await;
            assert!(outcome.response.message().unwrap().content.contains("moves on"), "{outcome:?}");
            times.push(outcome.answered.unwrap());
        }
    }
    let [small, large] = times.map(|mut times| quantile(&mut times, 0.5));
    println!("  {:<14} plain {small:.2}, grown {large:.2}: {:.2} times", "/room go", large / small);
    for server in 0..2 {
        rig.require(&seat(GM, server), "/foe add name:Dummy hd:1 hp:1000000").await;
    }
    for line in ["/attack Dummy", ROLL] {
        compare(&rig, line, &rig.command(line)).await;
    }
    rig.require_no_faults();
}
