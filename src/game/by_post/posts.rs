//! Posts in character: rolling the dice in one, and mending its words.

use super::answers::Owed;
use super::attendance::awaited_retainers;
use super::awaited::owes_a_move;
use super::prose::Prose;
use super::speakers::Speaker;
use crate::campaign::by_post::Trial;
use crate::campaign::log::Entry;
use crate::campaign::writing::Voice;
use crate::dice::{DiceError, Line};
use crate::game::prelude::*;
use crate::game::rolls::macros::Names;
use crate::ids::ChannelId;

/// Characters of one roll's working.
const WORKING: usize = 200;
/// Characters of markup that fit a message beside its name and its small print.
const LONGEST_BODY: usize = 1_690;
/// Starts each line of a post's entry that is the bot's own. In a user's words it would be escaped.
pub const SMALL_PRINT: &str = "-# ";

#[derive(Debug, thiserror::Error)]
pub enum Refused {
    #[error("The roll {} does not work. {}", quote(.0), .1)]
    BadRoll(String, DiceError),
    #[error("Hireling cannot post in this channel. {0}")]
    CannotPost(&'static str),
    #[error("You have no post {} here to mend. Give the number under it, like `12`.", quote(.0))]
    NotYours(String),
    #[error("That makes the message too long, by {0}. Put the rest in a new post.")]
    Overlong(usize),
}

impl Mistake for Refused {}

pub struct Said {
    pub voice: Voice,
    /// Markup. Each is a message, and an entry.
    pub parts: Vec<String>,
    pub answers_a_request: bool,
    /// The speaker was awaited, and no longer is.
    pub ends_their_round: bool,
    /// The speaker still owes a move, in that other channel.
    pub awaited_in: Option<ChannelId>,
    pub is_hidden: bool,
}

/// An entry that is a post of the caller's.
pub struct OwnPost {
    pub entry: Entry,
    pub voice: Voice,
    pub prose: Prose,
    pub small_print: Vec<String>,
}

pub fn speaker(play: &mut Play, who: Option<String>) -> Refusable<Speaker> {
    ensure!(
        play.caller.bot_can_post || play.caller.bot_has_webhooks,
        Refused::CannotPost(play.caller.place.how_to_allow_posting())
    );
    Speaker::find(play, who)
}

pub fn say(play: &mut Play, typed: &str, who: Option<String>, is_aside: bool) -> Refusable<Said> {
    let (speaker, mut prose) = (speaker(play, who)?, Prose::read(typed)?);
    let names = speaker.character.map_or(Names::of_person(play.person), |id| play.scope(Some(id)));
    let read =
        |dice: &String| Line::parse(dice, &names).map_err(|cause| Refused::BadRoll(dice.clone(), cause));
    let lines = prose.rolls.iter().map(read).collect::<Result<Vec<_>, _>>()?;
    let mut answers_a_request = false;
    for (roll, line) in prose.rolls.iter_mut().zip(lines) {
        let rolled =
            line.roll(&mut play.cup.open()).map_err(|cause| Refused::BadRoll(roll.clone(), cause))?;
        *roll = rolled.render(WORKING).replace(":\n", ": ").replace('\n', "; ");
        if let Some(id) = speaker.character {
            let owed = Owed::of_dice(play, id, &line);
            owed.pay(play, id, Trial::of_dice(&rolled));
            answers_a_request |= !owed.is_empty();
        }
    }
    let (scene, here) = (play.scene(), play.caller.place.channel);
    let places = || scene.place.into_iter().chain(scene.fight.as_ref().map(|fight| fight.place));
    let (is_a_round, is_its_place) = (places().next().is_some(), places().any(|it| it.channel == here));
    let mut movers = Vec::new();
    if let Some(id) = speaker.character.filter(|_| is_a_round && !is_aside) {
        movers.extend(owes_a_move(play.creature(id), &play.rules).then_some(id));
        movers.extend(awaited_retainers(play, id));
    }
    // A post in another thread, such as a flashback, is no move in this round.
    let awaited_in = scene.place.map(|it| it.channel).filter(|_| !is_its_place && !movers.is_empty());
    movers.retain(|_| is_its_place);
    movers.iter().for_each(|id| play.campaign.creatures.edit(*id).round.done = true);
    // A quick word in between must not cost them a long post.
    if play.campaign.drafts.get(&play.caller.user).is_some_and(|draft| typed.len() * 2 >= draft.len()) {
        play.campaign.drafts.remove(play.caller.user);
    }
    play.notes.entry.is_a_post = true;
    // Every post names its writer.
    (play.notes.entry.is_aside, play.notes.entry.stood_in) = (is_aside, false);
    Ok(Said {
        voice: speaker.voice(play.campaign)?,
        parts: prose.parts(),
        answers_a_request,
        ends_their_round: !movers.is_empty(),
        awaited_in,
        is_hidden: speaker.is_hidden,
    })
}

impl OwnPost {
    /// Its first line names the speaker.
    pub fn of(play: &Play, entry: Entry) -> Option<Self> {
        let voice = entry
            .voice
            .clone()
            .filter(|_| entry.actor == Some(play.caller.user) && !entry.is_taken_back())?;
        let (small_print, body): (Vec<_>, Vec<_>) = entry
            .public
            .as_ref()?
            .lines()
            .skip(1)
            .map(str::to_owned)
            .partition(|line| line.starts_with(SMALL_PRINT));
        Some(Self { entry, voice, prose: Prose::of_markup(&body.join("\n")), small_print })
    }

    pub fn mended(self, typed: &str) -> Refusable<Self> {
        let prose = self.prose.mended(typed)?;
        let excess = prose.markup().chars().count().saturating_sub(LONGEST_BODY);
        ensure!(excess == 0, Refused::Overlong(excess));
        Ok(Self { prose, ..self })
    }
}
