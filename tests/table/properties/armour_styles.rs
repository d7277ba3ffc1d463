//! Descending and ascending armour class are two ways to write one game.

use hireling::testing::local::{Argument, GM};

use super::export::difference;
use super::game::{Game, Reply};
use super::generator::Generator;
use super::seeds::{Checked, for_each_seed};
use super::step::{Deed, Step};

const STEPS: usize = 100;
const VERDICTS: [&str; 6] = ["**hit**", "**miss**", "**critical**", "**fumble**", " hits ", " misses"];
/// The style itself, and times by the wall clock.
const MAY_DIFFER: [&str; 4] = ["armour-class", "remind_at", "due_at", "until"];

/// The same step, with each armour class written the other way: 9 descending is 10 ascending.
fn ascending(step: &Step) -> Step {
    let flip = |typed: &mut String| {
        if let Some(flipped) = typed.parse().ok().and_then(|ac| 19_i64.checked_sub(ac)) {
            *typed = flipped.to_string();
        }
    };
    let mut flipped = step.clone();
    match &mut flipped.deed {
        Deed::Run(invocation) => {
            for (name, argument) in &mut invocation.options {
                match (name.as_str(), argument) {
                    // An effect's is a bonus, the same in either style.
                    ("ac", Argument::Integer(ac)) if !step.runs(&["effect add"]) => *ac = 19 - *ac,
                    ("value", Argument::Text(typed)) if step.has("stat", "ac") => flip(typed),
                    _ => {}
                }
            }
        }
        Deed::Press { label, answer, .. } if label.contains("AC") || label.contains("armour") => flip(answer),
        _ => {}
    }
    flipped
}

fn verdicts(reply: &Reply) -> [usize; 6] {
    let text = reply.turn.to_string();
    VERDICTS.map(|verdict| text.matches(verdict).count())
}

/// The games' logs differ in their words, and by the entry that sets the style.
fn suits_both(step: &Step) -> bool {
    !step.runs(&["campaign gm", "campaign unbind", "campaign delete", "log", "catchup"])
        && !step.has("setting", "armour-class")
        && step.option("entry").is_none()
        && !step.presses("Forget")
        && !step.presses("Mend #")
}

async fn play(seed: u64) -> Checked {
    let mut games = [Game::new(seed).await, Game::new(seed).await];
    let mut generator = None;
    for (game, style) in games.iter_mut().zip(["descending", "ascending"]) {
        generator.insert(Generator::new(seed + 3_000_000, game).await?).set_the_scene(game).await?;
        game.play(&Step::line(GM, format!("/campaign set armour-class {style}"))).await?;
        // Something for a stray `/undo` to take back, other than the style.
        for line in
            ["/fight start", "/foe set Ogre hp 200", "/char set max-hp 60 who:Korr", "/heal 60 target:Korr"]
        {
            game.arrange(&Step::line(GM, line)).await?;
        }
    }
    let ([down, up], mut generator, mut attacks) = (&mut games, generator.unwrap(), 0);
    for count in 0..STEPS {
        let step = match count % 3 {
            0 => generator.step_where(down, |step| step.runs(&["attack"])),
            _ => generator.step_where(down, suits_both),
        };
        let replies = [down.play(&step).await?, up.play(&ascending(&step)).await?];
        let states = [down.export().await?, up.export().await?].map(|it| it.state_without(&MAY_DIFFER));
        let [said_down, said_up] = replies.each_ref().map(verdicts);
        attacks += usize::from(said_down != [0; 6]);
        let problem = difference(&states[0], &states[1]).or((said_down != said_up).then(String::new));
        if let Some(problem) = problem {
            let [a, b] = replies.map(|reply| reply.turn);
            return Err(down.failure_beside(up, format!("The styles differ{problem}\n{step}\n{a}{b}")));
        }
    }
    if attacks == 0 { Err(down.failure("No attack was made.")) } else { Ok(()) }
}

#[tokio::test(flavor = "multi_thread")]
async fn both_armour_class_styles_give_the_same_results() {
    for_each_seed(play).await;
}
