//! Making and deleting a campaign, and saying who runs it and where.

use super::old_log::Unimported;
use crate::campaign::offer::Offer;
use crate::campaign::state::{Seats, Setup};
use crate::game::play::{Asked, Visit};
use crate::game::prelude::*;
use crate::ids::{CampaignId, UserId};
use crate::rules::book::settings::Preset;
use crate::text::{by_prefix, list};

#[derive(Debug, thiserror::Error)]
enum Refused {
    #[error(
        "This channel already belongs to {0}. Use another channel, or have its GM run `/campaign unbind`."
    )]
    Bound(Name),
    #[error("This server already has a campaign called {0}. Choose another `name`.")]
    NameTaken(Name),
    #[error("You are not a GM of any campaign in this server. Start one with `/campaign create`.")]
    RunsNone,
    #[error("Name the campaign to bind. You run: {}.", list(.0))]
    WhichCampaign(Vec<Name>),
    #[error("You run no campaign called {}.", quote(.0))]
    NotYours(String),
    #[error("Only a GM of this campaign, or someone with Manage Server, can appoint or remove a GM.")]
    MayNotAppoint,
    #[error("A change of GM is announced, so make it outside this private thread.")]
    InPrivate,
    #[error("<@{0}> is already a GM here.")]
    AlreadyGm(UserId),
    #[error("<@{0}> is not a GM here.")]
    NotAGm(UserId),
    #[error("A campaign needs a GM. Appoint another first.")]
    LastGm,
    #[error("A fight is on in this channel. Finish it first, with `/fight end`.")]
    FightHere,
    #[error("A request is open in this channel. Settle it first, or use `/request cancel`.")]
    RequestHere,
}

impl Mistake for Refused {}

pub struct Founded {
    pub setup: Setup,
    pub gm: UserId,
}

pub struct Overview {
    pub setup: Setup,
    pub seats: Seats,
    pub day: i64,
    pub own_classes: bool,
    pub missing: Option<Unimported>,
}

pub struct Appointed {
    pub campaign: Name,
    pub user: UserId,
    pub by: UserId,
    pub removed: bool,
}

pub struct Bound {
    pub campaign: Name,
    pub is_bound: bool,
}

pub struct DeleteWarning(pub Name);
pub struct Deleted(pub Name);

fn require_unbound(visit: &Visit) -> Refusable<()> {
    match visit.campaign_here() {
        Some(id) => Err(Refused::Bound(visit.guild.campaigns[&id].setup.name.clone()).into()),
        None => Ok(()),
    }
}

pub fn require_free_name(visit: &Visit, name: &Name, except: Option<CampaignId>) -> Refusable<()> {
    let mut others = visit.guild.campaigns.values().filter(|other| Some(other.id) != except);
    ensure!(!others.any(|other| other.setup.name.matches(name)), Refused::NameTaken(name.clone()));
    Ok(())
}

/// An empty campaign in this channel, with the caller as its GM.
pub fn found<'a>(visit: &'a mut Visit, name: Name, preset: Preset) -> Refusable<&'a mut Campaign> {
    require_unbound(visit)?;
    require_free_name(visit, &name, None)?;
    let campaign = visit.guild.add(name, preset)?;
    *campaign.seats.edit() =
        Seats { gms: [visit.caller.user].into(), channels: [visit.caller.place.home].into() };
    Ok(campaign)
}

pub fn create(visit: &mut Visit, name: &str, preset: Preset) -> Refusable<Founded> {
    let gm = visit.caller.user;
    visit.notes.reply.invites = true;
    Ok(Founded { setup: found(visit, Name::new(name)?, preset)?.setup.clone(), gm })
}

pub fn show(play: &mut Play) -> Refusable<Overview> {
    let campaign = &play.campaign;
    let (setup, seats) = (campaign.setup.clone(), campaign.seats.clone());
    let missing = Unimported::of(campaign);
    Ok(Overview {
        setup,
        seats,
        day: play.scene().day,
        own_classes: campaign.rulebook.is_uploaded(),
        missing,
    })
}

pub fn appoint(play: &mut Play, user: UserId, removed: bool) -> Refusable<Appointed> {
    ensure!(play.is_gm() || play.caller.manages_server, Refused::MayNotAppoint);
    ensure!(!play.caller.place.is_private_thread, Refused::InPrivate);
    let gms = &mut play.campaign.seats.edit().gms;
    if removed {
        ensure!(gms.remove(&user), Refused::NotAGm(user));
        ensure!(!gms.is_empty(), Refused::LastGm);
    } else {
        ensure!(gms.insert(user), Refused::AlreadyGm(user));
        limits::GMS.check(gms.len())?;
    }
    Ok(Appointed { campaign: play.campaign.setup.name.clone(), user, by: play.caller.user, removed })
}

/// Manage Server may also bind a campaign that has lost every GM, so as to appoint one.
pub fn run_by_caller<'a>(visit: &'a Visit) -> impl Iterator<Item = &'a Campaign> {
    let may_adopt = |campaign: &Campaign| visit.caller.manages_server && campaign.seats.gms.is_empty();
    visit
        .guild
        .campaigns
        .values()
        .filter(move |campaign| campaign.is_gm(visit.caller.user) || may_adopt(campaign))
}

pub fn bind(visit: &mut Visit, typed: Option<String>) -> Refusable<Bound> {
    require_unbound(visit)?;
    let run: Vec<_> = run_by_caller(visit).collect();
    let id = match (typed, &run[..]) {
        (_, []) => return Err(Refused::RunsNone.into()),
        (None, [only]) => only.id,
        (None, _) => {
            return Err(Refused::WhichCampaign(
                run.iter().take(20).map(|it| it.setup.name.clone()).collect(),
            )
            .into());
        }
        (Some(typed), _) => by_prefix(run.iter().map(|it| (it.setup.name.key(), it.id)), &typed)
            .or(Err(Refused::NotYours(typed)))?,
    };
    let play = visit.play_in(id);
    let channels = &mut play.campaign.seats.edit().channels;
    channels.insert(play.caller.place.home);
    limits::CHANNELS.check(channels.len())?;
    Ok(Bound { campaign: play.campaign.setup.name.clone(), is_bound: true })
}

pub fn unbind(play: &mut Play) -> Refusable<Bound> {
    play.require_gm()?;
    let (campaign, home) = (&*play.campaign, play.caller.place.home);
    ensure!(
        campaign.scenes.values().flat_map(|it| &it.fight).all(|fight| fight.place.home != home),
        Refused::FightHere
    );
    let mut requests = campaign.requests.values();
    ensure!(!requests.any(|it| it.place.home == home && it.is_open(campaign)), Refused::RequestHere);
    play.campaign.seats.edit().channels.remove(&play.caller.place.home);
    Ok(Bound { campaign: play.campaign.setup.name.clone(), is_bound: false })
}

pub fn ask_to_delete(play: &mut Play) -> Refusable<Asked<DeleteWarning, Deleted>> {
    play.require_gm()?;
    play.ask_first(DeleteWarning(play.campaign.setup.name.clone()), [Offer::Delete { stamp: play.stamp() }])
}

pub fn delete(visit: &mut Visit) -> Refusable<Deleted> {
    let play = visit.play()?;
    play.require_gm()?;
    let (id, name) = (play.campaign.id, play.campaign.setup.name.clone());
    visit.guild.remove(id);
    Ok(Deleted(name))
}
