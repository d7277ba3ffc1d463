//! Answering a request, by its button or by typing the same roll, and only once.

use super::requests::{line_for, require_answerable};
use crate::campaign::by_post::{Answer, Request, Trial, Wanted};
use crate::campaign::rolls::SecretRoll;
use crate::dice::Line;
use crate::game::exploration::effort::{Effort, act_of};
use crate::game::prelude::*;
use crate::ids::{ChannelId, RequestId};
use crate::rules::cup::Dice;
use crate::rules::exploration::skills::SkillRoll;
use crate::rules::magic::sanity::{self, Shaken};
use crate::rules::save::{Check, Save};
use crate::secret::Secret;

#[derive(Debug, thiserror::Error)]
enum Refused {
    #[error("This request is not waiting on any character of yours.")]
    NotAsked,
    #[error(
        "A request in <#{1}> is waiting on {0} for a roll of this kind. Use its button first, so that it counts."
    )]
    UseTheButton(Name, ChannelId),
}

impl Mistake for Refused {}

pub struct Answered {
    pub who: Name,
    pub trial: Secret<Trial>,
    pub shaken: Option<Secret<Shaken>>,
    pub effort: Option<Effort>,
}

/// The requests that a typed roll is about to answer.
pub struct Owed(Vec<(CreatureId, RequestId)>);

/// A typed roll's outcome, and those for whom it answered a request.
pub struct Typed<T> {
    pub outcome: T,
    pub answering: Vec<Name>,
}

/// Rolls for the caller's awaited characters, or as GM `for_late` ones too.
pub fn answer(play: &mut Play, key: RequestId, for_late: bool) -> Refusable<Vec<Answered>> {
    if for_late {
        play.require_gm()?;
    }
    let request = play.campaign.requests[key].clone();
    let is_theirs = |id: &CreatureId| play.creature(*id).belongs_to(play.caller.user);
    let mut ids: Vec<_> = request.awaited(play.campaign).filter(|id| for_late || is_theirs(id)).collect();
    let first = *ids.first().ok_or(Refused::NotAsked)?;
    ids.retain(|id| play.require_control(*id).is_ok());
    if ids.is_empty() {
        play.require_control(first)?;
    }
    let skill = match &request.ask {
        Wanted::Skill { name, .. } => play.rules.book.skills.get(name.as_typed()),
        _ => None,
    };
    // Whoever cannot try just now is still awaited.
    let act = skill.map_or(Act::Undergo, |(_, skill)| act_of(skill));
    let ids = play.those_who_may(act, ids)?;
    (play.cup.blind, play.notes.entry.is_aside) = (request.blind, true);
    let answer = |id| {
        play.actor(act, id)?;
        let who = play.creature(id).name.clone();
        let trial = try_it(play, &request.ask, id)?;
        let lose = |loss: &Dice| sanity::lose(play.campaign.creatures.edit(id), loss.clone(), request.blind);
        let shaken = trial.sanity_loss().map(lose).transpose()?;
        if request.blind {
            let (reason, trial) = (request.reason.clone(), Secret::new(trial.clone()));
            play.campaign.put_on_screen(SecretRoll {
                by: Some(play.caller.user),
                who: Some((id, who.clone())),
                reason,
                asked_by: Some(request.by),
                private_thread: request.place.private_thread(),
                trial,
                is_paid: true,
            });
        }
        play.notes.reply.announced |=
            shaken.as_ref().and_then(Secret::public).is_some_and(|shaken| shaken.to == 0);
        let effort = match (&request.ask, &trial) {
            (Wanted::Skill { name, .. }, Trial::Skill(roll)) => {
                play.notes.due.tries.push((id, name.clone(), roll.passed()));
                let rules = play.rules.clone();
                let (_, skill) = rules.book.skills.require(name.as_typed(), "skill")?;
                Some(Effort::spend(play, id, skill, roll.passed() && !request.blind)?)
            }
            _ => None,
        };
        play.notes.reply.announced |= effort.as_ref().is_some_and(|it| !it.found.is_empty());
        note(play, key, id, if request.blind { Answer::Blind } else { Answer::Open(trial.clone()) });
        Ok(Answered { who, trial: Secret::when(request.blind, trial), shaken, effort })
    };
    ids.into_iter().map(answer).collect()
}

fn try_it(play: &mut Play, ask: &Wanted, id: CreatureId) -> Refusable<Trial> {
    require_answerable(play, ask, id)?;
    let (creature, rules) = (&play.campaign.creatures[id], &play.rules);
    Ok(match *ask {
        Wanted::Save { kind, modifier } => Trial::Save(
            kind,
            Save::against(creature, kind, rules).with(modifier, "").throw(creature, play.cup),
        ),
        Wanted::Check { ability, modifier } => {
            Trial::Check(Check::roll(&*creature.sheet_now()?, ability, modifier, play.cup))
        }
        Wanted::Sanity(die) => Trial::Sanity(sanity::face_horror(creature, die, rules, play.cup)),
        Wanted::Skill { ref name, modifier } => {
            let skill = rules.book.skills.require(name.as_typed(), "skill")?;
            Trial::Skill(SkillRoll::roll(
                skill,
                &*creature.sheet_now()?,
                modifier,
                None,
                &mut play.cup.open(),
            )?)
        }
        Wanted::Roll(ref dice) => Trial::of_dice(&line_for(play, dice, id)?.roll(&mut play.cup.open())?),
    })
}

fn note(play: &mut Play, key: RequestId, id: CreatureId, given: Answer) {
    let answers = &mut play.campaign.requests.edit(key).answers;
    if let Some((_, answer)) = answers.iter_mut().find(|(asked, _)| *asked == id) {
        *answer = given;
    }
}

fn is_open_to(play: &Play, request: &Request, id: CreatureId) -> bool {
    !request.blind
        && (request.scene, request.place.audience()) == (play.scene, play.caller.place.audience())
        && request.awaited(play.campaign).any(|awaited| awaited == id)
}

fn is_alike(asked: &Wanted, typed: &Wanted) -> bool {
    match (asked, typed) {
        (Wanted::Save { kind: asked, .. }, Wanted::Save { kind, .. }) => asked == kind,
        (Wanted::Check { ability: asked, .. }, Wanted::Check { ability, .. }) => asked == ability,
        (Wanted::Sanity(_), Wanted::Sanity(_)) => true,
        (Wanted::Skill { name: asked, .. }, Wanted::Skill { name, .. }) => asked == name,
        _ => false,
    }
}

impl Owed {
    /// A roll that is like one requested, but on other terms or in another room, is refused: it would be
    /// made twice. But nothing outside a private thread may tell of a request in it.
    pub fn find(play: &Play, ids: &[CreatureId], typed: &Wanted) -> Refusable<Self> {
        let (campaign, room) = (&*play.campaign, play.caller.place.audience());
        let fits =
            |request: &Request| request.ask == *typed && !request.blind && request.place.audience() == room;
        let mut owed = Vec::new();
        for &id in ids {
            let alike = campaign.requests.iter().filter(|(_, request)| {
                (!request.place.is_private_thread || request.place.audience() == room)
                    && campaign.is_bound_to(request.place)
                    && is_alike(&request.ask, typed)
                    && request.awaited(campaign).any(|awaited| awaited == id)
            });
            match alike.min_by_key(|(_, request)| !fits(request)) {
                Some((key, request)) if fits(request) => owed.push((id, *key)),
                Some((_, request)) => {
                    let name = play.creature(id).name.clone();
                    return Err(Refused::UseTheButton(name, request.place.channel).into());
                }
                None => owed.extend(Self::same_save(play, id, typed).map(|key| (id, key))),
            }
        }
        Ok(Self(owed))
    }

    /// A player's save of another name answers a request if it is the very same roll, as `death` is for `poison`.
    fn same_save(play: &Play, id: CreatureId, typed: &Wanted) -> Option<RequestId> {
        let terms = |wanted: &Wanted| match *wanted {
            Wanted::Save { kind, modifier } => {
                let save = Save::against(play.creature(id), kind, &play.rules);
                let column = (!play.rules.book.foes.saves.are_single()).then_some(kind.column());
                Some((column, save.target, save.modifiers.shown_total(), modifier))
            }
            _ => None,
        };
        let own = terms(typed).filter(|_| !play.is_gm())?;
        let fits = |request: &Request| is_open_to(play, request, id) && terms(&request.ask) == Some(own);
        play.campaign.requests.iter().find(|(_, request)| fits(request)).map(|(key, _)| *key)
    }

    /// The oldest request here for just these dice. A blind one is never matched, nor is the roll refused
    /// for it, since either would tell what its dice are.
    pub fn of_dice(play: &Play, id: CreatureId, line: &Line) -> Self {
        let fits = |request: &Request| {
            is_open_to(play, request, id)
                && matches!(&request.ask, Wanted::Roll(dice) if line_for(play, dice, id).is_ok_and(|it| it.is_like(line)))
        };
        let oldest = play.campaign.requests.iter().find(|(_, request)| fits(request));
        Self(
            oldest
                .filter(|_| play.require_control(id).is_ok())
                .map(|(key, _)| (id, *key))
                .into_iter()
                .collect(),
        )
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn pay(&self, play: &mut Play, id: CreatureId, trial: Trial) {
        if let Some((_, key)) = self.0.iter().find(|(owing, _)| *owing == id) {
            play.notes.entry.is_aside = true;
            note(play, *key, id, Answer::Open(trial));
        }
    }

    pub fn paid_with<T>(self, play: &Play, outcome: T) -> Typed<T> {
        Typed { outcome, answering: self.0.iter().map(|(id, _)| play.creature(*id).name.clone()).collect() }
    }
}
