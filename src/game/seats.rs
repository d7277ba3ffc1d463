//! Making and deleting a campaign, and saying who runs it and where.

use super::campaign::{Campaign, Seats, Setup};
use super::offer::Offer;
use super::table::{Asked, Table, Visit};
use crate::ids::{CampaignId, UserId};
use crate::limits;
use crate::refusal::{Outcome, ensure};
use crate::rules::settings::Preset;
use crate::text::{Name, by_prefix, list, quote};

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

pub struct Founded {
    pub setup: Setup,
    pub gm: UserId,
}

pub struct Overview {
    pub setup: Setup,
    pub seats: Seats,
    pub day: i64,
    pub own_classes: bool,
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

fn require_unbound(visit: &Visit) -> Outcome<()> {
    match visit.campaign_here() {
        Some(id) => Err(Refused::Bound(visit.guild.campaigns[&id].setup.name.clone()).into()),
        None => Ok(()),
    }
}

pub fn require_free_name(visit: &Visit, name: &Name, except: Option<CampaignId>) -> Outcome<()> {
    let mut others = visit.guild.campaigns.values().filter(|other| Some(other.id) != except);
    ensure!(!others.any(|other| other.setup.name.matches(name)), Refused::NameTaken(name.clone()));
    Ok(())
}

/// An empty campaign in this channel, with the caller as its GM.
pub fn found<'a>(visit: &'a mut Visit, name: Name, preset: Preset) -> Outcome<&'a mut Campaign> {
    require_unbound(visit)?;
    require_free_name(visit, &name, None)?;
    let campaign = visit.guild.add(name, preset)?;
    *campaign.seats.edit() =
        Seats { gms: [visit.caller.user].into(), channels: [visit.caller.place.home].into() };
    Ok(campaign)
}

pub fn create(visit: &mut Visit, name: &str, preset: Preset) -> Outcome<Founded> {
    let gm = visit.caller.user;
    Ok(Founded { setup: found(visit, Name::new(name)?, preset)?.setup.clone(), gm })
}

pub fn show(table: &mut Table) -> Outcome<Overview> {
    let campaign = &table.campaign;
    let (setup, seats) = (campaign.setup.clone(), campaign.seats.clone());
    Ok(Overview { setup, seats, day: campaign.time.day, own_classes: campaign.rulebook.is_uploaded() })
}

pub fn appoint(table: &mut Table, user: UserId, removed: bool) -> Outcome<Appointed> {
    ensure!(table.is_gm() || table.caller.manages_server, Refused::MayNotAppoint);
    ensure!(!table.caller.place.is_private_thread, Refused::InPrivate);
    let gms = &mut table.campaign.seats.edit().gms;
    if removed {
        ensure!(gms.remove(&user), Refused::NotAGm(user));
        ensure!(!gms.is_empty(), Refused::LastGm);
    } else {
        ensure!(gms.insert(user), Refused::AlreadyGm(user));
        limits::GMS.check(gms.len())?;
    }
    Ok(Appointed { campaign: table.campaign.setup.name.clone(), user, by: table.caller.user, removed })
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

pub fn bind(visit: &mut Visit, typed: Option<String>) -> Outcome<Bound> {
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
    let table = visit.table_of(id);
    let channels = &mut table.campaign.seats.edit().channels;
    channels.insert(table.caller.place.home);
    limits::CHANNELS.check(channels.len())?;
    Ok(Bound { campaign: table.campaign.setup.name.clone(), is_bound: true })
}

pub fn unbind(table: &mut Table) -> Outcome<Bound> {
    table.require_gm()?;
    let (campaign, home) = (&*table.campaign, table.caller.place.home);
    ensure!(campaign.time.fight.as_ref().is_none_or(|fight| fight.place.home != home), Refused::FightHere);
    let mut requests = campaign.requests.values();
    ensure!(!requests.any(|it| it.place.home == home && it.is_open(campaign)), Refused::RequestHere);
    table.campaign.seats.edit().channels.remove(&table.caller.place.home);
    Ok(Bound { campaign: table.campaign.setup.name.clone(), is_bound: false })
}

pub fn ask_to_delete(table: &mut Table) -> Outcome<Asked<DeleteWarning, Deleted>> {
    table.require_gm()?;
    table
        .ask_first(DeleteWarning(table.campaign.setup.name.clone()), [Offer::Delete { stamp: table.stamp() }])
}

pub fn delete(visit: &mut Visit) -> Outcome<Deleted> {
    let table = visit.table()?;
    table.require_gm()?;
    let (id, name) = (table.campaign.id, table.campaign.setup.name.clone());
    visit.guild.remove(id);
    Ok(Deleted(name))
}
