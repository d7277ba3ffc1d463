//! Two games that differ in others' whispers, the GM's notes and posts out of sight look the same to a player.

use hireling::testing::local::{Argument, File, GM, Invocation};

use super::generator::Generator;
use super::seeds::{Checked, for_each_seed};
use super::step::{Deed, Step};
use super::twins::{BACK_ROOM, Twins, WATCHER, view};

const STEPS: usize = 15;
const READINGS: [&str; 5] = ["/catchup", "/log", "/log download:true", "/note", "/stats"];

fn portrait(who: &str, face: &str) -> Step {
    // Each face is a different row of greys.
    let grey = |x: u32, _| image::Luma([face.as_bytes().get(x as usize).copied().unwrap_or(0)]);
    let mut png = std::io::Cursor::new(Vec::new());
    image::GrayImage::from_fn(32, 32, grey).write_to(&mut png, image::ImageFormat::Png).unwrap();
    let file = Argument::File(File::new("face.png", png.into_inner()));
    let command = Invocation::new("char portrait").with("file", file).with("who", Argument::Text(who.into()));
    Step::new(GM, Deed::Run(command))
}

fn answer(user: &str, words: &str) -> Step {
    Step::new(user, Deed::Press { label: "Answer".into(), skip: 0, answer: words.into() }).at("dm")
}

/// What the watcher must not learn of, each with these words.
fn unseen(words: &str) -> Vec<Vec<Step>> {
    let line = |user, command: &str| Step::line(user, format!("{command} {words}"));
    vec![
        vec![line("bo", "/whisper"), answer(GM, words), answer("bo", words)],
        vec![line(GM, "/whisper target:Mira text:")],
        vec![line(GM, "/note")],
        vec![line("bo", "/say aside:true text:[[1d20]]").at(BACK_ROOM)],
        vec![line(GM, "/say who:Stranger text:").at(BACK_ROOM)],
        vec![line("bo", "/say [[bad")],
        vec![portrait("Stranger", words)],
        vec![Step::line("bo", "/quiet from:1:00 until:1:01 zone:Tokyo"), Step::line("bo", "/quiet off:true")],
    ]
}

fn seen() -> Vec<Vec<Step>> {
    vec![
        vec![Step::line(WATCHER, "/whisper Is it safe?"), answer(GM, "Perhaps"), answer(WATCHER, "Hm")],
        vec![Step::line(GM, "/whisper A chill. target:party")],
        vec![Step::line(WATCHER, "/say I try it [[1d20+str]]")],
        vec![Step::line("bo", "/say So do I [[1d20+dex]]")],
        vec![Step::line(GM, "/say It creaks.")],
        vec![Step::line(WATCHER, "/say mend:S1"), Step::line(WATCHER, "/say who:Stranger")],
        vec![Step::line(GM, "wait 1d")],
    ]
}

/// Plays a step in each game, where it may differ, and compares all that the watcher saw.
async fn compare(twins: &mut Twins, steps: [Option<&Step>; 2]) -> Checked {
    let mut views = [String::new(), String::new()];
    for ((game, step), seen) in twins.games.iter_mut().zip(steps).zip(&mut views) {
        let Some(step) = step else { continue };
        game.table.dice().set_policy(|sides| sides);
        *seen = view(WATCHER, step, &game.play(step).await?);
    }
    let ([first, second], [a, b]) = (&twins.games, views);
    if a == b {
        Ok(())
    } else {
        Err(first.failure_beside(second, format!("{WATCHER} can tell\n{a}\nfrom\n{b}")))
    }
}

async fn play_all(twins: &mut Twins, steps: &[Step], in_both: bool) -> Checked {
    for step in steps {
        compare(twins, [Some(step).filter(|_| in_both), Some(step)]).await?;
    }
    Ok(())
}

async fn start(seed: u64) -> Checked<Twins> {
    let mut twins = Twins::new(seed).await;
    let create =
        |user, name| Step::line(user, format!("/char create {name} fighter scores:16 9 9 16 9 9 hp:8"));
    let opening = [
        Step::line(GM, "/campaign create Barrow classic"),
        create(WATCHER, "Gorm"),
        create("bo", "Mira"),
        portrait("Gorm", "known"),
    ];
    play_all(&mut twins, &opening, true).await?;
    // A hidden foe speaks, with another name and face in each game.
    let [first, second] = ["Wight", "Lurker"].map(|foe| {
        let [add, say] = [format!("/foe add {foe} hd:3 hidden:true"), format!("/say Go. who:{foe}")];
        [Step::line(GM, add), portrait(foe, foe), Step::line(GM, say)]
    });
    for (first, second) in first.iter().zip(&second) {
        compare(&mut twins, [Some(first), Some(second)]).await?;
    }
    play_all(&mut twins, &unseen("xsecret").concat(), false).await?;
    play_all(&mut twins, &seen().concat(), true).await?;
    Ok(twins)
}

/// The comparison has teeth only if the chronicle holds the words, for those who may read them.
async fn require_that_readers_have_theirs(twins: &mut Twins) -> Checked {
    let game = &mut twins.games[1];
    for (user, words) in
        [(GM, "Note 1"), ("bo", "xsecret"), (WATCHER, "Perhaps"), (WATCHER, "Something unseen")]
    {
        let reply = game.play(&Step::line(user, "/log download:true")).await?;
        let page = reply.messages().flat_map(|it| &it.files).find(|file| file.name.ends_with(".html"));
        if !page.is_some_and(|page| String::from_utf8_lossy(&page.bytes).contains(words)) {
            return Err(game.failure(format!("The chronicle of {user} lacks {words}")));
        }
    }
    Ok(())
}

#[tokio::test(flavor = "multi_thread")]
async fn no_post_whisper_note_or_chronicle_shows_a_player_what_is_not_theirs() {
    for_each_seed(async |seed| {
        let mut twins = start(seed).await?;
        let mut generator = Generator::new(seed + 9_000_000, &mut twins.games[0]).await?;
        require_that_readers_have_theirs(&mut twins).await?;
        let readings = READINGS.map(|line| Step::line(WATCHER, line));
        for number in 0..STEPS {
            let in_both = generator.chance(0.5);
            let choices = if in_both { seen() } else { unseen(&format!("secret{number}")) };
            let chosen = generator.pick(&Vec::from_iter(0..choices.len()));
            play_all(&mut twins, &choices[chosen], in_both).await?;
            play_all(&mut twins, &readings, true).await?;
        }
        Ok(())
    })
    .await;
}
