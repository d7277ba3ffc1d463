//! A GM's request for a roll, and its withdrawal.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::answers::require_answerable;
use super::campaign::Campaign;
use super::pace::{Awaited, Deadline};
use super::pick::PARTY;
use super::table::{Place, Table};
use crate::clock::UnixTime;
use crate::dice::Rolled;
use crate::ids::{CreatureId, UserId};
use crate::limits;
use crate::refusal::{Outcome, ensure};
use crate::rules::cup::Dice;
use crate::rules::sanity::{Horror, SanityDie};
use crate::rules::save::{Check, SaveKind, SaveRoll};
use crate::rules::sheet::Ability;
use crate::secret::Secret;
use crate::text::{Name, Text, fold, list, quote};

/// Characters of working kept with a stored roll.
pub const WORKING: usize = 1_500;
/// Characters in each of a title's three parts.
const TITLE_PART: usize = 31;

#[derive(Debug, thiserror::Error)]
enum Refused {
    #[error("No request is open.")]
    NoneOpen,
    #[error("No open request fits {}. Pick one from the suggestions.", quote(.0))]
    NoneFits(String),
    #[error("{} fits {} open requests. Pick one from the suggestions.", quote(.0), .1)]
    SeveralFit(String, usize),
    #[error("Name `who` is asked. A request pings its players, and that adds them to this private thread.")]
    WholePartyInPrivate,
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
    pub place: Place,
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

    /// Plain words by which a GM picks it out, short enough for a suggestion.
    pub fn title(&self, campaign: &Campaign) -> String {
        let what = match &self.ask {
            Ask::Save { kind, .. } => format!("save {kind}"),
            Ask::Check { ability, .. } => format!("check {ability}"),
            Ask::Sanity(die) => format!("sanity {die}"),
            Ask::Roll(dice) => format!("roll {}", dice.as_typed()),
        };
        let asked =
            self.answers.iter().filter_map(|(id, _)| Some(campaign.creatures.get(id)?.name.as_typed()));
        let reason = self.reason.iter().map(|reason| reason.as_typed().to_owned());
        let parts = [what].into_iter().chain(reason).chain([list(asked)]);
        parts.map(|part| part.chars().take(TITLE_PART).collect()).collect::<Vec<String>>().join(" · ")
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
        place: table.caller.place,
        deadline: Deadline::from_now(table),
        answers: ids.into_iter().map(|id| (id, Answer::Awaited)).collect(),
    };
    let (id, board) = (table.campaign.next_id(), request.board(table.campaign, table.caller.now));
    table.campaign.requests.insert(id, request);
    Ok(Requested(board))
}

/// Withdraws the open request whose title holds `which`, or else the newest, from this channel if it has
/// one. Only its own channel is told.
pub fn withdraw(table: &mut Table, which: Option<String>) -> Outcome<Secret<Withdrawn>> {
    table.require_gm()?;
    let (campaign, here) = (&*table.campaign, table.caller.place.channel);
    let mut open: Vec<_> =
        campaign.requests.iter().filter(|(_, request)| request.is_open(campaign)).collect();
    if let Some(typed) = which {
        let titles = open.iter().map(|(_, request)| request.title(campaign));
        let title = only_title(titles, typed)?;
        open.retain(|(_, request)| request.title(campaign) == title);
    }
    let newest = open.into_iter().max_by_key(|(key, request)| (request.place.channel == here, **key));
    let (&key, request) = newest.ok_or(Refused::NoneOpen)?;
    // Its channel may have been deleted, so it can be withdrawn from anywhere.
    let is_elsewhere = request.place.channel != here;
    let request = table.campaign.requests.edit(key);
    request.withdrawn = true;
    Ok(Secret::when(is_elsewhere, Withdrawn(request.clone())))
}

fn only_title(titles: impl Iterator<Item = String>, typed: String) -> Result<String, Refused> {
    let wanted = fold(&typed);
    let fitting: BTreeSet<_> = titles.filter(|title| fold(title).contains(&wanted)).collect();
    let exact = fitting.iter().find(|title| fold(title) == wanted);
    match (exact.or(fitting.first().filter(|_| fitting.len() == 1)), fitting.len()) {
        (Some(title), _) => Ok(title.clone()),
        (None, 0) => Err(Refused::NoneFits(typed)),
        (None, several) => Err(Refused::SeveralFit(typed, several)),
    }
}
