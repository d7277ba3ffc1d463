//! A GM's request for a roll, and its withdrawal.

use crate::rules::exploration::skills::chance;
use std::collections::BTreeSet;

use super::awaited::Awaited;
use crate::campaign::by_post::{Answer, Deadline, Request, Wanted};
use crate::dice::Line;
use crate::game::pick::PARTY;
use crate::game::prelude::*;
use crate::rules::book::settings::Setting;
use crate::secret::Secret;
use crate::text::{Text, fold, list};
use crate::wall_clock::UnixTime;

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
    #[error("Nobody in the party is in a state to roll. To ask someone all the same, name them as `who`.")]
    NobodyAble,
    #[error("Hireling cannot post in this channel, so nobody would see the request. {0}")]
    CannotPost(&'static str),
}

impl Mistake for Refused {}

/// A request with its characters named. It holds no blind result.
pub struct RequestBoard {
    pub request: Request,
    pub answers: Vec<(Name, Answer)>,
    pub awaited: Vec<Awaited>,
}

/// And those of the party who were not asked, since they could not roll.
pub struct Requested(pub RequestBoard, pub Secret<Vec<Name>>);
/// A request's answers, once the last is in.
pub struct Results(pub RequestBoard);
pub struct Withdrawn(pub Request);

impl Request {
    pub fn awaited<'a>(&'a self, campaign: &'a Campaign) -> impl Iterator<Item = CreatureId> + 'a {
        let unanswered =
            self.answers.iter().filter(|(_, answer)| *answer == Answer::Awaited).map(|(id, _)| *id);
        unanswered.filter(|id| {
            !self.withdrawn
                && campaign.creatures.get(id).is_some_and(|it| it.is_in_party() && it.scene == self.scene)
        })
    }

    pub fn is_open(&self, campaign: &Campaign) -> bool {
        self.awaited(campaign).next().is_some()
    }

    /// Plain words by which a GM picks it out, short enough for a suggestion.
    pub fn title(&self, campaign: &Campaign) -> String {
        let what = match &self.ask {
            Wanted::Save { kind, .. } => format!("save {kind}"),
            Wanted::Check { ability, .. } => format!("check {ability}"),
            Wanted::Sanity(die) => format!("sanity {die}"),
            Wanted::Skill { name, .. } => name.as_typed().to_owned(),
            Wanted::Roll(dice) => format!("roll {}", dice.as_typed()),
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
            request: Self { deadline: campaign.running(self.deadline), ..self.clone() },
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
    play: &mut Play,
    ask: Wanted,
    who: Option<String>,
    reason: Option<String>,
    blind: bool,
) -> Refusable<Requested> {
    play.require_gm()?;
    ensure!(play.caller.bot_can_post, Refused::CannotPost(play.caller.place.how_to_allow_posting()));
    ensure!(who.is_some() || play.may_ping_in(play.caller.place), Refused::WholePartyInPrivate);
    let who = who.unwrap_or_else(|| PARTY.to_owned());
    let is_party = fold(&who) == PARTY;
    // A sleeper still saves. What the table does not know of is no reason to be left out.
    let can_roll = |it: &Creature| match ask {
        Wanted::Save { .. } => it.is_standing(),
        _ => it.as_seen().can_act(),
    };
    let (ids, left_out): (Vec<_>, Vec<_>) =
        play.find_all(who)?.into_iter().partition(|id| !is_party || can_roll(play.creature(*id)));
    ensure!(!ids.is_empty(), Refused::NobodyAble);
    let left_out = Secret::new(left_out.into_iter().map(|id| play.creature(id).name.clone()).collect());
    let ids = if matches!(ask, Wanted::Skill { .. }) { play.those_who_may(Act::Deed, ids)? } else { ids };
    limits::ASKED.check(ids.len())?;
    for id in &ids {
        play.creature(*id).character()?;
        play.creature(*id).require_alive()?;
        require_answerable(play, &ask, *id)?;
    }
    let campaign = &*play.campaign;
    let closed = campaign.requests.keys_where(|request| !request.is_open(campaign));
    limits::OPEN_REQUESTS.check(campaign.requests.len() - closed.len() + 1)?;
    for id in closed {
        play.campaign.requests.remove(id);
    }
    let request = Request {
        by: play.caller.user,
        scene: play.scene,
        ask,
        reason: Text::given(reason)?,
        blind,
        withdrawn: false,
        place: play.caller.place,
        deadline: Deadline::from_now(play),
        answers: ids.into_iter().map(|id| (id, Answer::Awaited)).collect(),
    };
    let (id, mut board) = (play.campaign.next_id(), request.board(play.campaign, play.caller.now));
    play.campaign.hold_pings(&mut board.awaited, play.caller.now);
    play.campaign.requests.insert(id, request);
    Ok(Requested(board, left_out))
}

/// Withdraws the open request whose title holds `which`, or else the newest, from this channel if it has
/// one. Only its own channel is told.
pub fn withdraw(play: &mut Play, which: Option<String>) -> Refusable<Secret<Withdrawn>> {
    play.require_gm()?;
    let (campaign, here) = (&*play.campaign, play.caller.place.channel);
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
    let request = play.campaign.requests.edit(key);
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

/// A requested roll reads each character's own sheet and macros, and nobody's private ones.
pub fn line_for(play: &Play, dice: &Text, id: CreatureId) -> Refusable<Line> {
    Ok(Line::parse(dice.as_typed(), &play.scope(Some(id)).without_own())?)
}

pub fn require_answerable(play: &Play, ask: &Wanted, id: CreatureId) -> Refusable<()> {
    match ask {
        Wanted::Save { modifier, .. } | Wanted::Check { modifier, .. } => {
            Ok(limits::MODIFIER.check(*modifier).map(drop)?)
        }
        Wanted::Skill { name, modifier } => {
            limits::MODIFIER.check(*modifier)?;
            let (name, skill) = play.rules.book.skills.require(name.as_typed(), "skill")?;
            chance(name, skill, play.creature(id).character()?).map(drop)
        }
        Wanted::Sanity(_) => play.rules.settings.require(Setting::Sanity),
        Wanted::Roll(dice) => line_for(play, dice, id).map(drop),
    }
}
