//! The ways in which two games may differ with no player the wiser.

use hireling::testing::local::GM;

use super::game::label;
use super::generator::Generator;
use super::seeds::Checked;
use super::step::Step;
use super::twins::{BACK_ROOM, CRYPT, Luck, Twins, WATCHER};

/// A foe's numbers in each game. Its hit dice are too many for any spell that counts them.
/// Armour class and saves are so far out that every roll fares the same.
const NUMBERS: [(&str, &str, &str); 7] = [
    ("max-hp", "5000", "9000"),
    ("hp", "5000", "7000"),
    ("ac", "45", "48"),
    ("save", "28", "30"),
    ("morale", "7", "9"),
    ("hd", "5", "6+1"),
    ("ac", "-25", "-28"),
];

/// They take a visible name, extend one, share a prefix with one, or take one that play may give out later.
const HIDDEN_FOES: [&str; 7] =
    ["Lurker", "Skulker", "Goblin count:2", "Korra", "Ogre Mage", "Gobbler", "Wight"];

/// A hidden foe's attack on anyone else is no secret: the table is told of "something unseen".
const UNSEEN_ACTS: [&str; 22] = [
    "/foe power target:Lurker text:hiss (2 a day): save spells or 1d4 cold",
    "/foe power target:Ogre text:casts sleep; roar (once): save spells or afraid for 1 turn",
    "/use hiss target:Skulker who:Lurker",
    "/cast spell:sleep target:Skulker who:Lurker",
    "/effect add asleep target:Lurker duration:1 turn",
    "/effect add blind target:Skulker duration:1d4 rounds",
    "/cast level:1 damage:1d6 target:Skulker who:Lurker",
    "/effect end blind target:Skulker",
    "/secret 1d20 reason:the ambush",
    "/reaction",
    "/attack Skulker who:Lurker",
    "/damage 2 target:Lurker",
    "/damage 1d6 target:Lurker, Skulker save:half",
    "/damage 500 target:Skulker",
    "/heal 1d6 target:Lurker",
    "/save who:Lurker",
    "/move who:Lurker",
    "/morale Lurker",
    "/foe set Lurker status dying",
    "/foe set Lurker opportunity on",
    "/foe set Skulker name Stalker",
    "/foe remove Skulker",
];

const BLIND_REQUESTS: [&str; 4] = ["save", "check dex", "sanity", "roll 1d100"];

async fn differently(twins: &mut Twins, [first, second]: [Step; 2], luck: Luck) -> Checked {
    twins.each([Some(&first), Some(&second)], luck).await.map(drop)
}

async fn in_second_alone(twins: &mut Twins, step: &Step) -> Checked<Option<String>> {
    let reply = twins.each([None, Some(step)], Luck::Separate).await?;
    Ok(reply.messages().find_map(label).map(str::to_owned))
}

async fn ogre_numbers(twins: &mut Twins, count: usize) -> Checked {
    for (stat, first, second) in &NUMBERS[..count] {
        let steps = [first, second].map(|value| Step::line(GM, format!("/foe set Ogre {stat} {value}")));
        differently(twins, steps, Luck::Shared).await?;
    }
    Ok(())
}

async fn hide(twins: &mut Twins, foe: &str) -> Checked {
    in_second_alone(twins, &Step::line(GM, format!("/foe add {foe} hd:3 hidden:true"))).await.map(drop)
}

async fn act_unseen(twins: &mut Twins, line: &str, then_undo: bool) -> Checked {
    if let Some(entry) = in_second_alone(twins, &Step::line(GM, line)).await?.filter(|_| then_undo) {
        in_second_alone(twins, &Step::line(GM, format!("/undo {entry}"))).await?;
    }
    Ok(())
}

async fn fall(twins: &mut Twins) -> Checked {
    twins.both(&Step::line(GM, "/char set hp -3 who:Thessa")).await.map(drop)
}

/// The blow is more than either foe has left, and the table must not learn by how much.
async fn overkill(twins: &mut Twins) -> Checked {
    let foes = ["hd:1 hp:2 ac:7 morale:5", "hd:2 hp:6 ac:4 morale:11"];
    differently(twins, foes.map(|it| Step::line(GM, format!("/foe add Rat {it}"))), Luck::Shared).await?;
    twins.both(&Step::line(GM, "/damage 9 target:Rat")).await?;
    twins.both(&Step::line(GM, "/foe remove Rat")).await.map(drop)
}

/// The one that comes into sight must not tell of those left behind.
async fn reveal_one_of_a_band(twins: &mut Twins) -> Checked {
    let bands =
        [2, 4].map(|count| Step::line(GM, format!("/foe add Imp hd:1 hp:3 count:{count} hidden:true")));
    differently(twins, bands, Luck::Shared).await?;
    let reveals = ["Imp 1", "Imp 3"].map(|foe| Step::line(GM, format!("/foe reveal {foe}")));
    differently(twins, reveals, Luck::Shared).await?;
    twins.each([Some(&Step::line(GM, "/foe remove Imp 2")), None], Luck::Shared).await.map(drop)
}

async fn roll_blind(twins: &mut Twins, request: &str) -> Checked {
    // Madness shows, however blind the roll that brought it.
    for who in ["Korr", "Zafir", "Thessa"].into_iter().filter(|_| request == "sanity") {
        twins.both(&Step::line(GM, format!("/char set sanity 90 who:{who}"))).await?;
    }
    if twins.both(&Step::line(GM, format!("/request {request} blind:true"))).await?.is_an_aside() {
        return Ok(());
    }
    for step in [Step::press(WATCHER, "Roll"), Step::press(GM, "Roll for the late (GM)")] {
        if twins.games[0].buttons(&step.seat).iter().any(|(label, _)| step.presses(label)) {
            let reply = twins.each([Some(&step); 2], Luck::Separate).await?;
            // Any button that is left is of an older request, whose roll is open.
            if reply.turn.to_string().contains("The rolls are in") {
                break;
            }
        }
    }
    Ok(())
}

async fn confide(twins: &mut Twins) -> Checked {
    let secret = Step::line(WATCHER, "/secret 1d100 reason:listening");
    differently(twins, [secret.clone(), secret], Luck::Separate).await?;
    in_second_alone(twins, &Step::line("bo", "/orders Rob Korr while he sleeps")).await?;
    for (user, line) in
        [("bo", "/roll 9d20 reason:picking pockets"), ("bo", "/secret 1d6"), (GM, "/roll 1d6")]
    {
        in_second_alone(twins, &Step::line(user, line).at(BACK_ROOM)).await?;
    }
    let asked = ["dex reason:the purse", "cha reason:the lie"];
    let asked = asked.map(|it| Step::line(GM, format!("/request check {it} who:Zafir")).at(BACK_ROOM));
    differently(twins, asked, Luck::Shared).await
}

/// Effects that change no outcome which the table sees. The last is refused, since it would show.
async fn curse(twins: &mut Twins) -> Checked {
    for line in [
        "wasting target:Korr duration:2 rounds",
        "doom target:Korr, Zafir duration:1 turn",
        "weakened target:Ogre save:-1",
        "asleep target:Goblin 1",
    ] {
        in_second_alone(twins, &Step::line(GM, format!("/effect add {line} secret:true"))).await?;
    }
    Ok(())
}

/// Edda goes apart in both games, and fares differently there.
async fn scout(twins: &mut Twins) -> Checked {
    twins.both(&Step::line("cy", "/char create Edda thief scores:9 9 9 9 9 9 hp:4").at(CRYPT)).await?;
    twins.both(&Step::line(GM, "/scene split Edda").at(CRYPT)).await?;
    let lines = [
        (GM, "/foe add Goblin hd:1 count:3"),
        (GM, "/foe add Wight hd:3"),
        ("cy", "/gear add idol, 500 gp, mule"),
        ("cy", "/stash put item:100 gp name:inn"),
        ("cy", "/stash put item:100 gp name:mule"),
        ("cy", "/gear drop 5 gp"),
        (GM, "/effect add blind target:Edda duration:3 turns"),
        (GM, "/turn 2"),
        (GM, "/fight start"),
        (GM, "/next"),
        (GM, "/request save"),
        (GM, "/damage 20 target:Edda"),
        ("cy", "/lastwords It was the idol"),
    ];
    for (user, line) in lines {
        in_second_alone(twins, &Step::line(user, line).at(CRYPT)).await?;
    }
    Ok(())
}

/// Wandering checks, getting lost, secret skills and loyalty come out differently, and read the same.
async fn explore(twins: &mut Twins) -> Checked {
    for rate in ["place:delve turns:1 chance:4", "place:road checks:3", "place:road time:night chance:6"] {
        in_second_alone(twins, &Step::line(GM, format!("/wandering {rate}"))).await?;
    }
    for step in [Step::line(GM, "/delve start"), Step::line(GM, "/char set cha 18 who:Korr")] {
        twins.both(&step).await?;
    }
    for (user, line) in [
        (GM, "/turn 24"),
        (WATCHER, "/skill listen"),
        (WATCHER, "/skill search"),
        (GM, "/travel swamp days:3"),
    ] {
        let step = Step::line(user, line);
        differently(twins, [step.clone(), step], Luck::Separate).await?;
    }
    let camp = Step::line(GM, "/rest 24");
    differently(twins, [camp.clone(), camp], Luck::Separate).await?;
    twins.both(&Step::line(WATCHER, "/retainer hire Hob modifier:20")).await?;
    let test = Step::line(WATCHER, "/retainer loyalty");
    differently(twins, [test.clone(), test], Luck::Separate).await?;
    twins.both(&Step::line(WATCHER, "/retainer dismiss")).await.map(drop)
}

/// The party outruns foes whose numbers and speed differ, and leaves them behind.
async fn flee(twins: &mut Twins) -> Checked {
    let foes = ["hd:2 hp:4 morale:5", "hd:6 hp:30 morale:11"];
    differently(twins, foes.map(|it| Step::line(GM, format!("/foe add Grue {it}"))), Luck::Shared).await?;
    for line in ["/delve start", "/flee who:party"] {
        twins.both(&Step::line(GM, line)).await?;
    }
    let rolls = [5, 10].map(|speed| Step::line(GM, format!("/pursuit chases:true speed:{speed}")));
    differently(twins, rolls, Luck::Shared).await?;
    twins.both(&Step::line(GM, "/town")).await.map(drop)
}

/// What a magic item is, and what only one GM has prepared.
async fn prepare(twins: &mut Twins) -> Checked {
    // Random play drinks the potion, which would rightly show a difference. `items` has more that are never used.
    let finds = [
        "potion of healing, ring of wishes, wand of cold",
        "potion of healing, ring of weakness, wand of fear",
    ];
    differently(twins, finds.map(|it| Step::line(GM, format!("/treasure add {it}"))), Luck::Shared).await?;
    twins.both(&Step::line(GM, "/treasure give strange potion target:Korr")).await?;
    twins.both(&Step::line(GM, "/treasure give strange ring target:Korr")).await?;
    twins.both(&Step::line(GM, "/stash put item:strange ring name:inn who:Korr")).await?;
    for line in [
        "/table add name:Dooms text:1 a chill; 2 a whisper",
        "/table hook Dooms drain",
        "/table roll Dooms",
        "/foe paste text:Gloom: AC 4, HD 5, Att 1d8 keep:true hidden:true",
        "/foe remove Gloom",
        "/encounter Stirge count:2",
    ] {
        in_second_alone(twins, &Step::line(GM, line)).await?;
    }
    Ok(())
}

/// Adds the foes, and a secret of every kind.
pub async fn plant_all(twins: &mut Twins, generator: &mut Generator) -> Checked {
    explore(twins).await?;
    flee(twins).await?;
    prepare(twins).await?;
    for line in ["/foe add Goblin hd:1 count:2", "/foe add Ogre hd:4+1 damage:1d4/1d4", "/fight start"] {
        twins.both(&Step::line(GM, line)).await?;
    }
    ogre_numbers(twins, generator.pick(&[6, 7])).await?;
    for foe in HIDDEN_FOES {
        hide(twins, foe).await?;
    }
    for line in UNSEEN_ACTS {
        act_unseen(twins, line, generator.chance(0.5)).await?;
    }
    for request in BLIND_REQUESTS {
        roll_blind(twins, request).await?;
    }
    reveal_one_of_a_band(twins).await?;
    overkill(twins).await?;
    curse(twins).await?;
    scout(twins).await?;
    fall(twins).await?;
    confide(twins).await
}

pub async fn plant_one(twins: &mut Twins, generator: &mut Generator) -> Checked {
    match generator.pick(&[0, 1, 1, 2, 2, 2, 3, 4, 5, 6, 7]) {
        0 => ogre_numbers(twins, generator.pick(&[6, 7])).await,
        1 => hide(twins, generator.pick(&HIDDEN_FOES)).await,
        2 => act_unseen(twins, generator.pick(&UNSEEN_ACTS), generator.chance(0.5)).await,
        3 => roll_blind(twins, generator.pick(&BLIND_REQUESTS)).await,
        4 => overkill(twins).await,
        5 => fall(twins).await,
        6 => curse(twins).await,
        _ => confide(twins).await,
    }
}
