//! One command's turn at a server: run the action, commit it, and say what there is to answer.

use super::ask::{Answered, Ask, Failure};
use super::record::Record;
use crate::game::guild::Guild;
use crate::game::table::{Notes, Visit};
use crate::post::Address;
use crate::refusal::Outcome;
use crate::rules::cup::Cup;
use crate::store::Lease;

pub struct Turn<'a> {
    pub ask: &'a Ask,
    /// `None` in a DM, where nothing is kept.
    lease: Option<Lease>,
    nowhere: Guild,
}

impl Ask {
    pub async fn turn(&self) -> Result<Turn<'_>, Failure> {
        let turn = self.turn_unhurried().await?;
        self.require_in_time().await?;
        Ok(turn)
    }

    /// For autocomplete, which changes nothing and cannot be deferred.
    pub async fn turn_unhurried(&self) -> Result<Turn<'_>, Failure> {
        let lease = match self.guild {
            Some(guild) => Some(self.bot.store.lease(guild).await?),
            None => None,
        };
        Ok(Turn { ask: self, lease, nowhere: Guild::default() })
    }
}

impl Turn<'_> {
    pub fn lease(&mut self) -> Result<&mut Lease, Failure> {
        self.lease.as_mut().ok_or_else(|| Failure::Fault("a server's command came from a DM".to_owned()))
    }

    /// Reads the state. Nothing is saved unless [`Self::act`] follows.
    pub fn look<T>(&mut self, look: impl FnOnce(&mut Visit) -> Outcome<T>) -> Outcome<T> {
        let mut roller = (self.ask.bot.dice)();
        let guild = self.lease.as_mut().map_or(&mut self.nowhere, Lease::guild);
        look(&mut Visit {
            guild,
            caller: self.ask.caller,
            cup: Cup::new(&mut *roller),
            notes: Notes::default(),
        })
    }

    /// Commits what `act` changes and records, in one transaction.
    pub fn act(
        mut self,
        act: impl FnOnce(&mut Visit, &mut Record) -> Outcome<()>,
    ) -> impl Future<Output = Answered> {
        let mut record = Record::new(self.ask.id, self.ask.caller.now);
        let acted = self.look(|visit| act(visit, &mut record));
        self.commit(acted.map(|()| record))
    }

    async fn commit(self, record: Outcome<Record>) -> Answered {
        let (ask, Record { mut commit, mut answer, .. }) = (self.ask, record?);
        let Some((mut lease, guild)) = self.lease.zip(ask.guild) else { return Ok(answer) };
        let (user, application) = (ask.caller.user, ask.bot.application);
        let state = lease.guild();
        if state.is_changed() && state.application() != Some(application) {
            state.claim(application);
        }
        answer.for_gm = state.campaigns.values().any(|campaign| campaign.is_gm(user));
        answer.has_mail |= state.campaigns.values_mut().any(|campaign| campaign.boards_may_have_changed());
        commit.interaction = Some(ask.id);
        Box::pin(lease.commit(commit)).await?;
        ask.bot.alarms.set_for_deadlines(guild, lease.guild());
        answer.has_mail |= lease.outbox().any(|letter| letter.to == Address::Held(user));
        Ok(answer)
    }
}
