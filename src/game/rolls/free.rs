//! Free rolls, open and secret, and the GM's screen.

use super::macros::Names;
use crate::campaign::by_post::Trial;
use crate::campaign::offer::Offer;
use crate::campaign::rolls::SecretRoll;
use crate::campaign::scene::Delve;
use crate::dice::{Line, Rolled};
use crate::game::by_post::answers::{Owed, Typed};
use crate::game::play::{Asked, Visit};
use crate::game::prelude::*;
use crate::game::standing::Standing;
use crate::rules::cup::Dice;
use crate::rules::magic::sanity::{self, Shaken};
use crate::secret::Secret;
use crate::text::{Text, fold, number};

#[derive(Debug, thiserror::Error)]
enum Refused {
    #[error("There is no secret to reveal.")]
    NoSecrets,
    #[error("Name the secret: `/screen` lists them.")]
    WhichSecret,
    #[error("{} is not a secret on the screen. Give a roll's number from `/screen`, or the name of someone dying.", quote(.0))]
    NoSuchSecret(String),
}

impl Mistake for Refused {}

pub struct OpenRoll {
    pub who: Option<Name>,
    pub reason: Option<Text>,
    pub rolled: Rolled,
}

/// A GM's secret roll leaves no public trace.
pub struct RolledInSecret {
    pub roll: SecretRoll,
    pub by_gm: bool,
}

pub struct Screen {
    pub campaign: Name,
    pub countdowns: Vec<(Name, Secret<i64>)>,
    pub rolls: Vec<(i64, SecretRoll)>,
    pub foes: Vec<Standing>,
    /// Characters with a secret effect, or an unseen loss of sanity.
    pub afflicted: Vec<Standing>,
    pub delve: Option<Delve>,
}

pub enum Revealed {
    Countdown(crate::rules::creature::Who, i64),
    Roll { roll: Box<SecretRoll>, trial: Trial, shaken: Option<Secret<Shaken>> },
}

/// A roll of a private scene, which the GM is about to publish outside it.
pub struct RevealWarning(pub i64, pub SecretRoll);

/// Reads a line with the caller's macros, and their sheet if there is a campaign here.
pub fn read_line(visit: &mut Visit, typed: &str) -> Refusable<Line> {
    match visit.campaign_here() {
        Some(_) => parse(typed, visit.play()?.scope(None)),
        None => parse(typed, Names::of_person(visit.guild.people.get(&visit.caller.user))),
    }
}

fn parse(typed: &str, names: Names) -> Refusable<Line> {
    Ok(Line::parse(names.without_label(typed), &names)?)
}

/// The caller's character, unless they are in a private scene elsewhere, where they may have been made.
fn roller(play: &Play) -> Option<CreatureId> {
    play.active().filter(|id| play.is_in_view(play.creature(*id)))
}

pub fn roll(visit: &mut Visit, dice: &str, reason: Option<String>) -> Refusable<Typed<OpenRoll>> {
    let (line, reason) = (read_line(visit, dice)?, Text::given(reason)?);
    let mut outcome = OpenRoll { who: None, reason, rolled: line.roll(&mut visit.cup.open())? };
    // A GM rolls for the world, whatever character they last made.
    let play = visit.campaign_here().map(|id| visit.play_in(id)).filter(|play| !play.is_gm());
    let Some((active, mut play)) = play.and_then(|play| Some((roller(&play)?, play))) else {
        return Ok(Typed { outcome, answering: Vec::new() });
    };
    // Once one of their characters has answered, the same dice answer for the next.
    let mut own = [active].into_iter().chain(play.present(|it| it.belongs_to(play.caller.user)));
    let id = own.find(|id| !Owed::of_dice(&play, *id, &line).is_empty()).unwrap_or(active);
    play.notes.entry.subjects.insert(id);
    outcome.who = Some(play.creature(id).name.clone());
    let owed = Owed::of_dice(&play, id, &line);
    owed.pay(&mut play, id, Trial::of_dice(&outcome.rolled));
    Ok(owed.paid_with(&play, outcome))
}

pub fn roll_in_secret(play: &mut Play, dice: &str, reason: Option<String>) -> Refusable<RolledInSecret> {
    let (line, reason) = (parse(dice, play.scope(None))?, Text::given(reason)?);
    let (by, by_gm) = (play.caller.user, play.is_gm());
    let who = roller(play).filter(|_| !by_gm).map(|id| (id, play.creature(id).name.clone()));
    play.notes.entry.subjects.extend(who.as_ref().map(|(id, _)| *id));
    let roll = SecretRoll {
        by: Some(by),
        is_paid: true,
        who,
        reason,
        asked_by: None,
        private_thread: play.caller.place.private_thread(),
        trial: Secret::new(Trial::of_dice(&line.roll(&mut play.cup.secret())?)),
    };
    play.campaign.put_on_screen(roll.clone());
    Ok(RolledInSecret { roll, by_gm })
}

pub fn screen(play: &mut Play) -> Refusable<Screen> {
    play.require_gm()?;
    let campaign = &*play.campaign;
    Ok(Screen {
        campaign: campaign.setup.name.clone(),
        delve: play.scene().delve.clone(),
        countdowns: campaign
            .creatures
            .values()
            .filter_map(|it| Some((it.name.clone(), it.countdown.clone()?)))
            .collect(),
        rolls: campaign.secrets.iter().rev().map(|(number, roll)| (*number, roll.clone())).collect(),
        afflicted: Standing::of_each(
            campaign,
            campaign.creatures.keys_where(|it| {
                it.sheet().is_some_and(|sheet| {
                    sheet.unseen_sanity_loss > 0 || it.effects.0.iter().any(|it| it.secret)
                })
            }),
            play.caller.now,
        ),
        foes: Standing::of_each(campaign, play.present(|it| it.is_foe() && it.is_alive()), play.caller.now),
    })
}

/// Publishes a roll, named as `roll 3` or by its reason, or the countdown of whoever is named.
pub fn reveal(play: &mut Play, typed: Option<String>) -> Refusable<Asked<RevealWarning, Revealed>> {
    play.require_gm()?;
    let dying = play.present(|it| it.countdown.is_some());
    let rolls = play.campaign.secrets.keys_where(|_| true);
    let Some(typed) = typed else {
        return match (&dying[..], &rolls[..]) {
            ([], []) => Err(Refused::NoSecrets.into()),
            ([id], []) => Ok(Asked::Done(reveal_countdown(play, *id).ok_or(Refused::NoSecrets)?)),
            ([], [number]) => reveal_or_ask(play, *number),
            _ => Err(Refused::WhichSecret.into()),
        };
    };
    // A client may send a suggestion's label, `roll 3 · Gorm`, for its value.
    let named = typed.split_once(" ·").map_or(typed.as_str(), |(value, _)| value);
    if let Some(number) = number(fold(named).trim_start_matches("roll")).filter(|it| rolls.contains(it)) {
        return reveal_or_ask(play, number);
    }
    let has_that_reason = |roll: &SecretRoll| {
        roll.reason.as_ref().is_some_and(|reason| fold(reason.as_typed()) == fold(&typed))
    };
    if let [number] = play.campaign.secrets.keys_where(has_that_reason)[..] {
        return reveal_or_ask(play, number);
    }
    let id = play.find(named.to_owned()).ok();
    Ok(Asked::Done(id.and_then(|id| reveal_countdown(play, id)).ok_or(Refused::NoSuchSecret(typed))?))
}

fn reveal_or_ask(play: &mut Play, number: i64) -> Refusable<Asked<RevealWarning, Revealed>> {
    let roll = &play.campaign.secrets[number];
    let roller = roll.who.as_ref().and_then(|(id, _)| play.campaign.creatures.get(id));
    let is_from_elsewhere = roll.private_thread.is_some_and(|thread| thread != play.caller.place.channel);
    if is_from_elsewhere || roller.is_some_and(|it| !play.is_in_view(it)) {
        return play.ask_first(RevealWarning(number, roll.clone()), [Offer::Reveal { number }]);
    }
    reveal_roll(play, number).map(Asked::Done)
}

#[expect(clippy::disallowed_methods, reason = "a GM has chosen to publish it")]
fn reveal_countdown(play: &Play, id: CreatureId) -> Option<Revealed> {
    let creature = play.creature(id);
    Some(Revealed::Countdown(creature.who(), *creature.countdown.as_ref()?.disclose()))
}

pub fn reveal_roll(play: &mut Play, number: i64) -> Refusable<Revealed> {
    play.require_gm()?;
    let roll = play.campaign.secrets.remove(number).ok_or(Refused::NoSecrets)?;
    #[expect(clippy::disallowed_methods, reason = "a GM has chosen to publish it")]
    let trial = roll.trial.disclose().clone();
    let subject = roll.who.as_ref().map(|(id, _)| *id).filter(|id| play.campaign.creatures.contains_key(id));
    play.notes.entry.subjects.extend(subject);
    play.notes.entry.quoted = roll.asked_by.or(roll.by);
    let toll = subject.zip(trial.sanity_loss());
    let pay = |(id, loss): (_, &Dice)| match roll.is_paid {
        true => sanity::show_loss(play.campaign.creatures.edit(id), loss.clone()),
        false => sanity::lose(play.campaign.creatures.edit(id), loss.clone(), false).map(Some),
    };
    let shaken = toll.map(pay).transpose()?.flatten();
    Ok(Revealed::Roll { roll: Box::new(roll), trial, shaken })
}
