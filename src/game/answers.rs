//! Answering a request, by its button or by typing the same roll, and only once.

use super::requests::{Answer, Ask, Request, Trial};
use super::rolls::{self, SecretRoll};
use super::table::Table;
use crate::dice::Line;
use crate::ids::{ChannelId, CreatureId, RequestId};
use crate::limits;
use crate::refusal::Outcome;
use crate::rules::sanity::{self, Shaken};
use crate::rules::save::{Check, Save};
use crate::rules::settings::Setting;
use crate::secret::Secret;
use crate::text::{Name, Text};

#[derive(Debug, thiserror::Error)]
enum Refused {
    #[error("This request is not waiting on any character of yours.")]
    NotAsked,
    #[error(
        "A request in <#{1}> is waiting on {0} for a roll of this kind. Use its button first, so that it counts."
    )]
    UseTheButton(Name, ChannelId),
}

pub struct Answered {
    pub who: Name,
    pub trial: Secret<Trial>,
    pub shaken: Option<Shaken>,
}

/// The requests that a typed roll is about to answer.
pub struct Owed(Vec<(CreatureId, RequestId)>);

/// A typed roll's outcome, and those for whom it answered a request.
pub struct Typed<T> {
    pub outcome: T,
    pub answering: Vec<Name>,
}

/// A requested roll reads each character's own sheet and macros, and nobody's private ones.
fn line_for(table: &Table, dice: &Text, id: CreatureId) -> Outcome<Line> {
    Ok(Line::parse(dice.as_typed(), &table.scope(Some(id)).without_own())?)
}

pub fn require_answerable(table: &Table, ask: &Ask, id: CreatureId) -> Outcome<()> {
    match ask {
        Ask::Save { modifier, .. } | Ask::Check { modifier, .. } => {
            Ok(limits::MODIFIER.check(*modifier).map(drop)?)
        }
        Ask::Sanity(_) => table.rules.settings.require(Setting::Sanity),
        Ask::Roll(dice) => line_for(table, dice, id).map(drop),
    }
}

/// Rolls for the caller's awaited characters, or as GM `for_late` ones too.
pub fn answer(table: &mut Table, key: RequestId, for_late: bool) -> Outcome<Vec<Answered>> {
    if for_late {
        table.require_gm()?;
    }
    let request = table.campaign.requests[key].clone();
    let is_theirs = |id: &CreatureId| table.creature(*id).belongs_to(table.caller.user);
    let mut ids: Vec<_> = request.awaited(table.campaign).filter(|id| for_late || is_theirs(id)).collect();
    let first = *ids.first().ok_or(Refused::NotAsked)?;
    ids.retain(|id| table.require_control(*id).is_ok());
    if ids.is_empty() {
        table.require_control(first)?;
    }
    table.cup.blind = request.blind;
    let answer = |id| {
        table.own(id)?;
        let who = table.creature(id).name.clone();
        let trial = try_it(table, &request.ask, id)?;
        let mut shaken = None;
        if request.blind {
            let (reason, trial) = (request.reason.clone(), Secret::new(trial.clone()));
            rolls::keep(
                table,
                SecretRoll { by: Some(request.by), who: Some((id, who.clone())), reason, trial },
            );
        } else if let Some(loss) = trial.sanity_loss() {
            shaken = Some(sanity::lose(table.campaign.creatures.edit(id), loss.clone())?);
        }
        table.notes.announced |= shaken.as_ref().is_some_and(|shaken| shaken.to == 0);
        note(table, key, id, if request.blind { Answer::Blind } else { Answer::Open(trial.clone()) });
        Ok(Answered { who, trial: Secret::when(request.blind, trial), shaken })
    };
    ids.into_iter().map(answer).collect()
}

fn try_it(table: &mut Table, ask: &Ask, id: CreatureId) -> Outcome<Trial> {
    require_answerable(table, ask, id)?;
    let (creature, rules) = (&table.campaign.creatures[id], &table.rules);
    Ok(match *ask {
        Ask::Save { kind, modifier } => Trial::Save(
            kind,
            Save::against(creature, kind, rules).with(modifier, "").throw(creature, table.cup),
        ),
        Ask::Check { ability, modifier } => {
            Trial::Check(Check::roll(creature.character()?, ability, modifier, table.cup))
        }
        Ask::Sanity(die) => Trial::Sanity(sanity::face_horror(creature, die, rules, table.cup)),
        Ask::Roll(ref dice) => Trial::of_dice(&line_for(table, dice, id)?.roll(&mut table.cup.open())?),
    })
}

fn note(table: &mut Table, key: RequestId, id: CreatureId, given: Answer) {
    let answers = &mut table.campaign.requests.edit(key).answers;
    if let Some((_, answer)) = answers.iter_mut().find(|(asked, _)| *asked == id) {
        *answer = given;
    }
}

fn is_alike(asked: &Ask, typed: &Ask) -> bool {
    match (asked, typed) {
        (Ask::Save { kind: asked, .. }, Ask::Save { kind, .. }) => asked == kind,
        (Ask::Check { ability: asked, .. }, Ask::Check { ability, .. }) => asked == ability,
        (Ask::Sanity(_), Ask::Sanity(_)) => true,
        _ => false,
    }
}

impl Owed {
    /// A roll that is like one requested, but on other terms or in another room, is refused: it would be
    /// made twice.
    pub fn find(table: &Table, ids: &[CreatureId], typed: &Ask) -> Outcome<Self> {
        let (campaign, room) = (&*table.campaign, table.caller.place.room());
        let fits =
            |request: &Request| request.ask == *typed && !request.blind && request.place.room() == room;
        let mut owed = Vec::new();
        for &id in ids {
            let alike = campaign.requests.iter().filter(|(_, request)| {
                is_alike(&request.ask, typed) && request.awaited(campaign).any(|awaited| awaited == id)
            });
            match alike.min_by_key(|(_, request)| !fits(request)) {
                Some((key, request)) if fits(request) => owed.push((id, *key)),
                Some((_, request)) => {
                    let name = table.creature(id).name.clone();
                    return Err(Refused::UseTheButton(name, request.place.channel).into());
                }
                None => {}
            }
        }
        Ok(Self(owed))
    }

    pub fn pay(&self, table: &mut Table, id: CreatureId, trial: Trial) {
        if let Some((_, key)) = self.0.iter().find(|(owing, _)| *owing == id) {
            note(table, *key, id, Answer::Open(trial));
        }
    }

    pub fn paid_with<T>(self, table: &Table, outcome: T) -> Typed<T> {
        Typed { outcome, answering: self.0.iter().map(|(id, _)| table.creature(*id).name.clone()).collect() }
    }
}
