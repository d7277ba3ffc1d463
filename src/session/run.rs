//! One command from end to end: run the action, commit it, and say what there is to reply.

use std::sync::Arc;

use futures_util::future::BoxFuture;

use super::record::Record;
use super::reply::{Failure, Replied};
use crate::budget::{self, within_budget};
use crate::campaign::guild::Guild;
use crate::dice::DiceSource;
use crate::game::notes::Notes;
use crate::game::play::{Caller, Visit};
use crate::ids::GuildId;
use crate::limits;
use crate::refusal::Refusable;
use crate::rules::cup::Cup;
use crate::store::{Lease, Store, Turn, Turns, off_the_runtime};

/// What every session shares.
pub struct Games {
    pub store: Arc<Store>,
    pub dice: DiceSource,
    pub application: i64,
    /// Odds and charts are worked out on other threads, a few at a time.
    solvers: Turns,
    /// Exports, imports, downloads and pictures take turns, since each may hold tens of MiB.
    transfers: Turns,
}

impl Games {
    pub fn new(store: Arc<Store>, dice: DiceSource, application: i64) -> Self {
        Self { store, dice, application, solvers: Turns::new(2), transfers: Turns::new(2) }
    }
}

/// Who is asking, and where.
#[derive(Clone)]
pub struct Errand {
    pub games: Arc<Games>,
    /// The same errand is never committed twice.
    pub id: i64,
    /// `None` in a DM.
    pub guild: Option<GuildId>,
    pub caller: Caller,
}

impl Errand {
    pub async fn turn_to_solve(&self) -> Turn {
        self.games.solvers.take(self.guild.unwrap_or_default()).await
    }

    pub async fn turn_to_transfer(&self) -> Turn {
        self.games.transfers.take(self.guild.unwrap_or_default()).await
    }
}

/// Someone who is waiting for a reply.
pub trait Asker: Sync {
    fn errand(&self) -> &Errand;

    /// Fails if Discord has given up on the reply. It is called just before the commit.
    fn require_in_time(&self) -> BoxFuture<'_, Result<(), Failure>>;
}

pub struct Session<'a> {
    pub errand: &'a Errand,
    /// `None` for autocomplete, which is never deferred.
    asker: Option<&'a dyn Asker>,
    /// `None` in a DM, where nothing is kept.
    lease: Option<Lease>,
    no_server: Guild,
}

impl<'a> Session<'a> {
    pub async fn begin(asker: &'a dyn Asker) -> Result<Self, Failure> {
        let session = Self::unhurried(asker.errand()).await?;
        asker.require_in_time().await?;
        Ok(Self { asker: Some(asker), ..session })
    }

    /// For autocomplete, which changes nothing and cannot be deferred.
    pub async fn unhurried(errand: &'a Errand) -> Result<Self, Failure> {
        let lease = match errand.guild {
            Some(guild) => Some(errand.games.store.lease(guild).await?),
            None => None,
        };
        Ok(Self { errand, asker: None, lease, no_server: Guild::default() })
    }

    pub fn lease(&mut self) -> Result<&mut Lease, Failure> {
        self.lease.as_mut().ok_or_else(|| Failure::Fault("a server's command came from a DM".to_owned()))
    }

    /// Reads the state. Nothing is saved unless [`Self::act`] follows.
    pub fn look<T>(&mut self, look: impl FnOnce(&mut Visit) -> Refusable<T>) -> Refusable<T> {
        let errand = self.errand;
        let look = |guild: &mut Guild| {
            let mut roller = (errand.games.dice)();
            let cup = Cup::new(&mut *roller);
            within_budget(|| look(&mut Visit { guild, caller: errand.caller, cup, notes: Notes::default() }))
        };
        match &mut self.lease {
            Some(lease) => lease.run_action(look),
            None => off_the_runtime(|| look(&mut self.no_server)),
        }
    }

    /// Commits what `act` changes and records, in one transaction.
    pub fn act(
        mut self,
        act: impl FnOnce(&mut Visit, &mut Record) -> Refusable<()>,
    ) -> impl Future<Output = Replied> {
        let mut record = Record::new(self.errand.id, self.errand.caller.now);
        let acted = self.look(|visit| act(visit, &mut record).and_then(|()| limit_text(&mut record)));
        self.commit(acted.map(|()| record))
    }

    async fn commit(self, record: Refusable<Record>) -> Replied {
        let (errand, Record { mut commit, mut reply, .. }) = (self.errand, record?);
        let Some(mut lease) = self.lease else { return Ok(reply) };
        // The action itself may have taken long.
        if let Some(asker) = self.asker {
            asker.require_in_time().await?;
        }
        let (user, application) = (errand.caller.user, errand.games.application);
        let state = lease.guild();
        if state.is_changed() && state.application() != Some(application) {
            state.claim(application);
        }
        reply.shows_held = state.campaigns.values().any(|campaign| campaign.is_gm(user));
        reply.has_mail |= state.campaigns.values_mut().any(|campaign| campaign.boards_may_have_changed());
        commit.interaction = Some(errand.id);
        Box::pin(lease.commit(commit)).await?;
        reply.next_alarm = lease.guild().next_alarm();
        let has_held = lease.outbox().any(|letter| letter.to.held_for() == Some(user));
        (reply.has_mail, reply.shows_held) = (reply.has_mail || has_held, reply.shows_held || has_held);
        Ok(reply)
    }
}

/// Refuses an action that says too much, and sums up each long entry of any other.
fn limit_text(record: &mut Record) -> Refusable<()> {
    let entries = record.commit.entries.iter_mut();
    Ok(budget::check_text(entries.map(|new| new.entry.sum_up_past(limits::ENTRY_TEXT)).sum())?)
}
