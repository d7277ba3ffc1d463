//! A GM's request for a roll, which each player answers with one button.

use serde::{Deserialize, Serialize};

use super::campaign::Campaign;
use super::pace::{Awaited, Deadline};
use super::pick::PARTY;
use super::rolls::{self, SecretRoll};
use super::table::Table;
use crate::clock::UnixTime;
use crate::dice::{Line, Rolled};
use crate::ids::{ChannelId, CreatureId, RequestId, UserId};
use crate::limits;
use crate::refusal::{Outcome, ensure};
use crate::rules::cup::Dice;
use crate::rules::sanity::{self, Horror, SanityDie, Shaken};
use crate::rules::save::{Check, Save, SaveKind, SaveRoll};
use crate::rules::settings::Setting;
use crate::rules::sheet::Ability;
use crate::secret::Secret;
use crate::text::{Name, Text};

/// Characters of working kept with a stored roll.
pub const WORKING: usize = 1_500;

#[derive(Debug, thiserror::Error)]
enum Refused {
    #[error("This request is not waiting on any character of yours.")]
    NotAsked,
    #[error("No request is open.")]
    NoneOpen,
    #[error("Name `who` is asked. A request pings its players, and that adds them to this private thread.")]
    WholePartyInPrivate,
    #[error(
        "The GM has asked {0} for this roll. Press **Roll** on the request in <#{1}>, so that it counts."
    )]
    UseTheButton(Name, ChannelId),
    #[error(
        "Hireling cannot post in this channel, so nobody would see the request. Give it View Channel and Send Messages (in Threads) here."
    )]
    CannotPost,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Ask {
    Save { kind: SaveKind, modifier: i64 },
    Check { ability: Ability, modifier: i64 },
    Sanity(SanityDie),
    Roll(Text),
}

/// A roll that was asked for or made in secret, as it came up.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Trial {
    Save(SaveKind, SaveRoll),
    Check(Check),
    Sanity(Horror),
    /// `working` is markup.
    Dice {
        working: String,
        totals: Vec<i64>,
    },
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Answer {
    Awaited,
    Open(Trial),
    /// The result is on the GM's screen.
    Blind,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Request {
    pub by: UserId,
    pub ask: Ask,
    pub reason: Option<Text>,
    pub blind: bool,
    #[serde(default)]
    pub withdrawn: bool,
    pub channel: ChannelId,
    pub deadline: Option<Deadline>,
    pub answers: Vec<(CreatureId, Answer)>,
}

/// A request with its characters named. It holds no blind result.
pub struct RequestBoard {
    pub request: Request,
    pub answers: Vec<(Name, Answer)>,
    pub awaited: Vec<Awaited>,
}

pub struct Requested(pub RequestBoard);
pub struct Withdrawn(pub Request);

pub struct Answered {
    pub who: Name,
    pub trial: Secret<Trial>,
    pub shaken: Option<Shaken>,
}

impl Trial {
    pub fn of_dice(rolled: &Rolled) -> Self {
        Self::Dice { working: rolled.render(WORKING), totals: rolled.totals() }
    }

    pub fn sanity_loss(&self) -> Option<&Dice> {
        if let Self::Sanity(horror) = self { horror.loss.as_ref() } else { None }
    }
}

impl Request {
    pub fn awaited<'a>(&'a self, campaign: &'a Campaign) -> impl Iterator<Item = CreatureId> + 'a {
        let unanswered =
            self.answers.iter().filter(|(_, answer)| *answer == Answer::Awaited).map(|(id, _)| *id);
        unanswered
            .filter(|id| !self.withdrawn && campaign.creatures.get(id).is_some_and(|it| it.is_in_party()))
    }

    pub fn is_open(&self, campaign: &Campaign) -> bool {
        self.awaited(campaign).next().is_some()
    }

    pub fn board(&self, campaign: &Campaign, now: UnixTime) -> RequestBoard {
        let named = |(id, answer): &(CreatureId, Answer)| {
            Some((campaign.creatures.get(id)?.name.clone(), answer.clone()))
        };
        RequestBoard {
            request: self.clone(),
            answers: self
                .answers
                .iter()
                .filter(|(_, answer)| *answer != Answer::Awaited)
                .filter_map(named)
                .collect(),
            awaited: self.awaited(campaign).map(|id| Awaited::of(campaign, id, now)).collect(),
        }
    }
}

pub fn request(
    table: &mut Table,
    ask: Ask,
    who: Option<String>,
    reason: Option<String>,
    blind: bool,
) -> Outcome<Requested> {
    table.require_gm()?;
    ensure!(table.caller.bot_can_post, Refused::CannotPost);
    ensure!(who.is_some() || !table.caller.place.is_private_thread, Refused::WholePartyInPrivate);
    let ids = table.find_all(who.unwrap_or_else(|| PARTY.to_owned()))?;
    limits::ASKED.check(ids.len())?;
    for id in &ids {
        table.creature(*id).character()?;
        table.creature(*id).require_alive()?;
        require_answerable(table, &ask, *id)?;
    }
    let campaign = &*table.campaign;
    let closed = campaign.requests.keys_where(|request| !request.is_open(campaign));
    limits::OPEN_REQUESTS.check(campaign.requests.len() - closed.len() + 1)?;
    for id in closed {
        table.campaign.requests.remove(id);
    }
    let request = Request {
        by: table.caller.user,
        ask,
        reason: Text::given(reason)?,
        blind,
        withdrawn: false,
        channel: table.caller.place.channel,
        deadline: Deadline::from_now(table),
        answers: ids.into_iter().map(|id| (id, Answer::Awaited)).collect(),
    };
    let (id, board) = (table.campaign.next_id(), request.board(table.campaign, table.caller.now));
    table.campaign.requests.insert(id, request);
    Ok(Requested(board))
}

/// A requested roll reads each character's own sheet and macros, and nobody's private ones.
fn line_for(table: &Table, dice: &Text, id: CreatureId) -> Outcome<Line> {
    Ok(Line::parse(dice.as_typed(), &table.scope(Some(id)).without_own())?)
}

fn require_answerable(table: &Table, ask: &Ask, id: CreatureId) -> Outcome<()> {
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
    let is_theirs = |id: &CreatureId| {
        table.creature(*id).sheet().is_some_and(|sheet| sheet.player == Some(table.caller.user))
    };
    let ids: Vec<_> = request.awaited(table.campaign).filter(|id| for_late || is_theirs(id)).collect();
    let (first, controlled) =
        (*ids.first().ok_or(Refused::NotAsked)?, ids.iter().filter(|id| table.require_control(**id).is_ok()));
    let ids: Vec<_> = controlled.copied().collect();
    table.require_control(ids.first().copied().unwrap_or(first))?;
    table.cup.blind = request.blind;
    let answer = |id| {
        let (who, trial) =
            (table.own(id).map(|id| table.creature(id).name.clone())?, try_it(table, &request.ask, id)?);
        let mut shaken = None;
        if request.blind {
            let (reason, trial) = (request.reason.clone(), Secret::new(trial.clone()));
            rolls::keep(table, SecretRoll { by: request.by, who: Some((id, who.clone())), reason, trial });
        } else if let Some(loss) = trial.sanity_loss() {
            shaken = Some(sanity::lose(table.campaign.creatures.edit(id), loss.clone())?);
        }
        for (_, answer) in
            table.campaign.requests.edit(key).answers.iter_mut().filter(|(asked, _)| *asked == id)
        {
            *answer = if request.blind { Answer::Blind } else { Answer::Open(trial.clone()) };
        }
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

/// Stops a player from making a requested roll twice, once by hand and once by button.
pub fn require_not_asked(table: &Table, ids: &[CreatureId], is_alike: impl Fn(&Ask) -> bool) -> Outcome<()> {
    let alike = table.campaign.requests.values().filter(|request| !table.is_gm() && is_alike(&request.ask));
    let mut awaited =
        alike.flat_map(|request| request.awaited(table.campaign).map(|id| (id, request.channel)));
    match awaited.find(|(id, _)| ids.contains(id)) {
        Some((id, channel)) => Err(Refused::UseTheButton(table.creature(id).name.clone(), channel).into()),
        None => Ok(()),
    }
}

/// Withdraws the newest open request, from this channel if it has one. Only its own channel is told.
pub fn withdraw(table: &mut Table) -> Outcome<Secret<Withdrawn>> {
    table.require_gm()?;
    let (campaign, here) = (&*table.campaign, table.caller.place.channel);
    let open = campaign.requests.iter().filter(|(_, request)| request.is_open(campaign));
    let (&key, request) =
        open.max_by_key(|(key, request)| (request.channel == here, **key)).ok_or(Refused::NoneOpen)?;
    // Its channel may have been deleted, so it can be withdrawn from anywhere.
    let is_elsewhere = request.channel != here;
    let request = table.campaign.requests.edit(key);
    request.withdrawn = true;
    Ok(Secret::when(is_elsewhere, Withdrawn(request.clone())))
}
