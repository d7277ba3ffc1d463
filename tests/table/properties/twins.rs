//! Two games played side by side, which one player must not be able to tell apart.

use crate::properties::step::Deed;
use hireling::testing::local::{Audience, Dice, GM, Message};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::game::{Game, Reply, label};
use super::seeds::Checked;
use super::step::{Step, place};

/// The player whose view is compared.
pub const WATCHER: &str = "ana";
/// A private thread that the watcher is not in.
pub const BACK_ROOM: &str = "table/!back-room";
/// Another, with a scene of its own.
pub const CRYPT: &str = "table/!crypt";
/// The first game's countdowns are 9 and the second's 10, so this many rounds kill in neither.
pub const SAFE_ROUNDS: usize = 8;

const CONFIRMATIONS: [&str; 4] = ["Travel anyway", "Pass the turn anyway", "Rest anyway", "Undo them all"];

#[derive(Clone, Copy, PartialEq)]
pub enum Luck {
    /// The same public outcomes.
    Shared,
    /// Different dice altogether.
    Separate,
}

pub struct Twins {
    /// Only the second has hidden foes.
    pub games: [Game; 2],
    /// The newest entry that the main channel saw.
    pub latest_entry: String,
    rng: Xoshiro256PlusPlus,
}

/// Loads dice whose public outcomes do not depend on the numbers that differ between the games.
fn load(dice: &Dice, step: &Step, seed: u64, game: usize) {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    let may_roll_d10_openly = step.runs(&["sanity"]) || step.presses("");
    // A foe's skill follows from its hit dice, and only a natural 1 or 20 ignores it.
    let is_natural = step.runs(&["attack"]) && step.is_by_gm();
    let morale = (step.runs(&["morale"]) || step.presses("Morale")).then(|| rng.random_range(0..2) * 5 + 1);
    // The games may check for wanderers a different number of times, which must not shift the mornings' dice.
    let every_face = morale.or(step.runs(&["travel", "rest"]).then(|| rng.random_range(1..=2)));
    dice.set_policy(move |sides| match (sides, every_face) {
        (10, _) if !may_roll_d10_openly => 9 + game as u32,
        (20, _) if is_natural => rng.random_range(0..2) * 19 + 1,
        (_, Some(face)) => face,
        _ => rng.random_range(1..=sides),
    });
}

/// Blanks what differs from run to run: clock times, and the last part of each link to a message.
fn scrub(text: &str) -> String {
    let (mut scrubbed, mut rest) = (String::new(), text);
    while let Some(start) = rest.find(|c: char| c.is_ascii_digit()) {
        scrubbed += &rest[..start];
        rest = &rest[start..];
        let digits = rest.find(|c: char| !c.is_ascii_digit()).unwrap_or(rest.len());
        let is_date = rest.get(..20).is_some_and(|date| date.parse::<jiff::Timestamp>().is_ok());
        let is_message = digits > 15 && scrubbed.ends_with('/');
        let is_time = digits == 10 && ["<t:", "at\": ", "until\": "].iter().any(|it| scrubbed.ends_with(it));
        scrubbed += if is_date || is_message || is_time { "_" } else { &rest[..digits] };
        rest = &rest[if is_date { 20 } else { digits }..];
    }
    scrubbed + rest
}

fn describe(message: &Message) -> String {
    let Message { place, audience, content, allowed_mentions, pings, edits, exposes, .. } = message;
    let mut text =
        format!("{audience} {place} {edits} {allowed_mentions:?} {pings:?} {exposes:?}\n{content}\n");
    text.extend(message.speaker.iter().map(|it| format!("as {} {:?}\n", it.name, it.portrait)));
    for button in &message.buttons {
        // An offer's key is random. Any other id is compared whole.
        let id = button.custom_id.as_deref().filter(|id| !id.starts_with("do:"));
        // On a panel, it is mixed into the last part.
        let id =
            id.map(|id| id.rsplit_once(':').filter(|_| id.starts_with("play:")).map_or(id, |(rest, _)| rest));
        text += &format!("[{}] {id:?} {} {}\n", button.label, button.style, button.disabled);
    }
    text += &format!("{:?} {:?}\n", message.menus, message.layout);
    for file in &message.files {
        let bytes = String::from_utf8(file.bytes.to_vec()).unwrap_or_else(|_| {
            let digest = std::hash::BuildHasherDefault::<std::hash::DefaultHasher>::default();
            format!("{:x}", std::hash::BuildHasher::hash_one(&digest, &file.bytes))
        });
        text += &format!("{} {:?}\n{bytes}\n", file.name, file.alt);
    }
    scrub(&text)
}

/// Everything that a step put before a user, outside the back room.
pub fn view(user: &str, step: &Step, reply: &Reply) -> String {
    let seen = reply
        .messages()
        .filter(|it| it.audience.includes(user) && ![BACK_ROOM, CRYPT].map(place).contains(&it.place));
    let own = (step.seat.user == user).then(|| format!("{:?}", reply.suggestions));
    seen.map(describe).chain(own.filter(|_| !reply.suggestions.is_empty())).collect()
}

impl Twins {
    pub async fn new(seed: u64) -> Self {
        let games = [Game::new(seed).await, Game::new(seed).await];
        Self { games, latest_entry: "#1".to_owned(), rng: Xoshiro256PlusPlus::seed_from_u64(seed) }
    }

    /// Plays the same step in both. Returns the second game's reply.
    pub async fn both(&mut self, step: &Step) -> Checked<Reply> {
        let luck = if step.runs(&["secret", "reaction"]) { Luck::Separate } else { Luck::Shared };
        self.each([Some(step), Some(step)], luck).await
    }

    /// Plays a step in each game, or in one alone, and compares what the watcher saw.
    pub async fn each(&mut self, steps: [Option<&Step>; 2], luck: Luck) -> Checked<Reply> {
        let seed: u64 = self.rng.random();
        let (mut views, mut last) = ([String::new(), String::new()], Reply::default());
        for (index, step) in steps.into_iter().enumerate() {
            let (game, Some(step)) = (&mut self.games[index], step) else { continue };
            match luck {
                Luck::Shared => load(game.table.dice(), step, seed, index),
                Luck::Separate => game.table.dice().seed(seed ^ index as u64),
            }
            last = game.play(step).await?;
            // A question lapses at the next change, secret or not, so the GM answers it at once.
            if let Some(button) =
                last.confirmation().filter(|it| step.is_by_gm() && CONFIRMATIONS.contains(it))
            {
                views[index] = view(WATCHER, step, &last);
                last = game.play(&Step { seat: step.seat.clone(), ..Step::press(GM, button) }).await?;
            }
            views[index] += &view(WATCHER, step, &last);
            // A name that means nobody in the first game may mean a hidden foe in the second.
            if index == 0
                && step.is_by_gm()
                && last.is_an_aside()
                && !step.runs(&["undo"])
                && !matches!(&step.deed, Deed::Line(line) if line.starts_with("wait"))
            {
                break;
            }
        }
        let public = last.messages().filter(|it| it.audience == Audience::All && it.place == place("table"));
        if let Some(entry) = public.filter_map(label).last() {
            self.latest_entry = entry.to_owned();
        }
        let [a, b] = &views;
        if a == b {
            return Ok(last);
        }
        let same = a.lines().zip(b.lines()).take_while(|(a, b)| a == b).count();
        let [a, b] = [a, b]
            .map(|view| view.lines().skip(same.saturating_sub(2)).take(8).collect::<Vec<_>>().join("\n"));
        let step = steps[1].or(steps[0]).unwrap();
        let problem = format!("{WATCHER} can tell the games apart after\n{step}\nFirst:\n{a}\nSecond:\n{b}");
        Err(self.games[0].failure_beside(&self.games[1], problem))
    }
}
