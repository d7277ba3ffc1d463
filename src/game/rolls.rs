//! Free rolls, open and secret, and the GM's screen.

use serde::{Deserialize, Serialize};

use super::macros::Names;
use super::requests::Trial;
use super::standing::Standing;
use super::table::{Table, Visit};
use crate::dice::{Line, Rolled};
use crate::ids::{CreatureId, UserId};
use crate::limits;
use crate::refusal::Outcome;
use crate::rules::sanity::{self, Shaken};
use crate::secret::Secret;
use crate::text::{Name, Text, fold, number, quote};

#[derive(Debug, thiserror::Error)]
enum Refused {
    #[error("There is no secret to reveal.")]
    NoSecrets,
    #[error("There are {0} secrets. Name one: `/screen` lists them.")]
    WhichSecret(usize),
    #[error("{} is not a secret on the screen. Give a roll's number from `/screen`, or the name of someone dying.", quote(.0))]
    NoSuchSecret(String),
}

pub struct OpenRoll {
    pub who: Option<Name>,
    pub reason: Option<Text>,
    pub rolled: Rolled,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SecretRoll {
    /// `None` once that user has been forgotten.
    pub by: Option<UserId>,
    pub who: Option<(CreatureId, Name)>,
    pub reason: Option<Text>,
    pub trial: Secret<Trial>,
}

impl SecretRoll {
    /// Such a roll has yet to take its toll, so it is the last to leave the screen.
    #[expect(clippy::disallowed_methods, reason = "it tells what was rolled, and not how it came out")]
    pub fn tests_sanity(&self) -> bool {
        matches!(self.trial.disclose(), Trial::Sanity(_))
    }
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
}

pub enum Revealed {
    Countdown(crate::rules::creature::Who, i64),
    Roll { roll: Box<SecretRoll>, trial: Trial, shaken: Option<Shaken> },
}

/// Reads a line with the caller's macros, and their sheet if there is a campaign here.
pub fn read_line(visit: &mut Visit, typed: &str) -> Outcome<Line> {
    Ok(match visit.campaign_here() {
        Some(id) => Line::parse(typed, &visit.table_of(id).scope(None))?,
        None => Line::parse(typed, &Names::of_person(visit.guild.people.get(&visit.caller.user)))?,
    })
}

pub fn roll(visit: &mut Visit, dice: &str, reason: Option<String>) -> Outcome<OpenRoll> {
    let (line, reason) = (read_line(visit, dice)?, Text::given(reason)?);
    let campaign = visit.campaign_here().map(|id| &visit.guild.campaigns[&id]);
    // A GM rolls for the world, whatever character they last made.
    let campaign = campaign.filter(|campaign| !campaign.is_gm(visit.caller.user));
    let active = campaign.and_then(|campaign| {
        campaign.active(visit.caller.user).map(|id| (id, campaign.creatures[id].name.clone()))
    });
    visit.notes.subjects.extend(active.as_ref().map(|(id, _)| *id));
    Ok(OpenRoll { who: active.map(|(_, name)| name), reason, rolled: line.roll(&mut visit.cup.open())? })
}

pub fn roll_in_secret(table: &mut Table, dice: &str, reason: Option<String>) -> Outcome<RolledInSecret> {
    let (line, reason) = (Line::parse(dice, &table.scope(None))?, Text::given(reason)?);
    let (by, by_gm) = (table.caller.user, table.is_gm());
    let who = table.campaign.active(by).filter(|_| !by_gm).map(|id| (id, table.creature(id).name.clone()));
    table.notes.subjects.extend(who.as_ref().map(|(id, _)| *id));
    let roll = SecretRoll {
        by: Some(by),
        who,
        reason,
        trial: Secret::new(Trial::of_dice(&line.roll(&mut table.cup.secret())?)),
    };
    keep(table, roll.clone());
    Ok(RolledInSecret { roll, by_gm })
}

/// Puts a roll on the screen, from which the GMs are told of it.
pub fn keep(table: &mut Table, roll: SecretRoll) {
    table.campaign.tallies.edit().secret_rolls += 1;
    let number = table.campaign.tallies.secret_rolls;
    let secrets = &mut table.campaign.secrets;
    secrets.insert(number, roll);
    if limits::SECRET_ROLLS.check(secrets.len()).is_err()
        && let Some((&oldest, _)) =
            secrets.iter().min_by_key(|(key, roll)| (**key == number, roll.tests_sanity()))
    {
        secrets.remove(oldest);
    }
}

pub fn screen(table: &mut Table) -> Outcome<Screen> {
    table.require_gm()?;
    let campaign = &*table.campaign;
    Ok(Screen {
        campaign: campaign.setup.name.clone(),
        countdowns: campaign
            .creatures
            .values()
            .filter_map(|it| Some((it.name.clone(), it.countdown.clone()?)))
            .collect(),
        rolls: campaign.secrets.iter().rev().map(|(number, roll)| (*number, roll.clone())).collect(),
        foes: Standing::of_each(
            campaign,
            campaign.creatures.keys_where(|it| it.is_foe() && it.is_alive()),
            table.caller.now,
        ),
    })
}

/// Publishes a roll, named as `roll 3` or by its reason, or the countdown of whoever is named.
pub fn reveal(table: &mut Table, typed: Option<String>) -> Outcome<Revealed> {
    table.require_gm()?;
    let dying = table.campaign.creatures.keys_where(|it| it.countdown.is_some());
    let rolls = table.campaign.secrets.keys_where(|_| true);
    let Some(typed) = typed else {
        return match (&dying[..], &rolls[..]) {
            ([], []) => Err(Refused::NoSecrets.into()),
            ([id], []) => Ok(reveal_countdown(table, *id).ok_or(Refused::NoSecrets)?),
            ([], [number]) => reveal_roll(table, *number),
            _ => Err(Refused::WhichSecret(dying.len() + rolls.len()).into()),
        };
    };
    if let Some(number) =
        number(fold(&typed).trim_start_matches("roll")).filter(|number| rolls.contains(number))
    {
        return reveal_roll(table, number);
    }
    let has_that_reason = |roll: &SecretRoll| {
        roll.reason.as_ref().is_some_and(|reason| fold(reason.as_typed()) == fold(&typed))
    };
    if let [number] = table.campaign.secrets.keys_where(has_that_reason)[..] {
        return reveal_roll(table, number);
    }
    let id = table.find(typed.clone()).ok();
    Ok(id.and_then(|id| reveal_countdown(table, id)).ok_or(Refused::NoSuchSecret(typed))?)
}

#[expect(clippy::disallowed_methods, reason = "a GM has chosen to publish it")]
fn reveal_countdown(table: &Table, id: CreatureId) -> Option<Revealed> {
    let creature = table.creature(id);
    Some(Revealed::Countdown(creature.who(), *creature.countdown.as_ref()?.disclose()))
}

/// A blind test of sanity takes its toll only now, since the sheet would have given it away.
fn reveal_roll(table: &mut Table, number: i64) -> Outcome<Revealed> {
    let roll = table.campaign.secrets.remove(number).ok_or(Refused::NoSecrets)?;
    #[expect(clippy::disallowed_methods, reason = "a GM has chosen to publish it")]
    let trial = roll.trial.disclose().clone();
    let subject = roll.who.as_ref().map(|(id, _)| *id).filter(|id| table.campaign.creatures.contains_key(id));
    table.notes.subjects.extend(subject);
    table.notes.quoted = roll.by;
    let toll = subject.zip(trial.sanity_loss());
    let shaken =
        toll.map(|(id, loss)| sanity::lose(table.campaign.creatures.edit(id), loss.clone())).transpose()?;
    Ok(Revealed::Roll { roll: Box::new(roll), trial, shaken })
}
