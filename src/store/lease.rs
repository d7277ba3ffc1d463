//! Sole use of one server's state and file.

use std::sync::Arc;
use std::time::{Duration, Instant};

use sqlx::SqliteConnection;

use super::blocking::{off_the_runtime, off_the_runtime_if};
use super::commit::{self, Changes, Commit, Receipt};
use super::error::StoreError;
use super::open::Open;
use super::pool::{Claim, Store};
use crate::campaign::guild::Guild;
use crate::ids::{CampaignId, GuildId, MessageId};
use crate::post::{Letter, LetterId};
use crate::wall_clock::UnixTime;

/// With this many characters and foes, a command that touches them all may take a noticeable time.
const CROWDED: usize = 50;
/// An action that takes this long may have changed enough that saving it is slow too.
const LONG_ACTION: Duration = Duration::from_millis(2);

pub struct Lease {
    claim: Claim,
    expects_long_work: bool,
}

impl Store {
    /// Run this to its end: dropping it half-way would miscount those waiting.
    pub async fn lease(self: &Arc<Self>, guild: GuildId) -> Result<Lease, StoreError> {
        let mut lease = Lease { claim: self.claim(guild).await?, expects_long_work: false };
        lease.guild().roll_back();
        lease.expects_long_work = lease.guild().campaigns.values().any(|it| it.creatures.len() >= CROWDED);
        Ok(lease)
    }
}

impl Lease {
    pub(super) fn open(&mut self) -> &mut Open {
        self.claim.open.as_mut().expect("a lease is handed out open")
    }

    /// Whatever is changed here and not committed is rolled back before the next lease.
    pub fn guild(&mut self) -> &mut Guild {
        &mut self.open().contents.guild
    }

    /// For work that is long however small the server's state is.
    pub fn expect_long_work(&mut self) {
        self.expects_long_work = true;
    }

    /// Runs an action, whose cost cannot be foreseen, without holding up other servers or any deferral.
    pub fn run_action<T>(&mut self, action: impl FnOnce(&mut Guild) -> T) -> T {
        let began = Instant::now();
        let outcome = off_the_runtime(|| action(self.guild()));
        self.expects_long_work |= began.elapsed() > LONG_ACTION;
        outcome
    }

    /// The same for work whose cost goes by the size of the state, or of the action before it.
    pub fn work<T>(&mut self, work: impl FnOnce(&mut Guild) -> T) -> T {
        off_the_runtime_if(self.expects_long_work, || work(self.guild()))
    }

    pub(super) async fn connection(&mut self) -> Result<&mut SqliteConnection, StoreError> {
        self.open().connection().await
    }

    pub(super) fn unsaved_link(&mut self, campaign: CampaignId, serial: i64) -> Option<MessageId> {
        self.claim.collect_receipts();
        let mut links = self.open().receipts.iter().filter_map(|receipt| receipt.link);
        links.find(|(known, entry, _)| (*known, *entry) == (campaign, serial)).map(|(.., message)| message)
    }

    /// Letters that are waiting, apart from those whose own command is still being answered.
    pub fn outbox(&mut self) -> impl Iterator<Item = &Letter> {
        // In this order, since a command leaves its receipt before it lets go.
        let in_hand = self.claim.in_hand();
        self.claim.collect_receipts();
        self.open().contents.outbox.iter().filter(move |letter| !in_hand.contains(&letter.id.0))
    }

    pub fn postpone(&mut self, id: LetterId, until: UnixTime) {
        let letters = self.open().contents.outbox.iter_mut();
        letters.filter(|letter| letter.id == id).for_each(|letter| letter.retry_at = until);
    }

    /// Writes the changed records and the rest of `commit`, and returns once they are on disk.
    pub async fn commit(&mut self, mut commit: Commit) -> Result<(), StoreError> {
        let changes = self.work(Changes::of);
        if changes.is_empty() && commit.is_empty() {
            return Ok(());
        }
        self.claim.collect_receipts();
        let open = self.open();
        let cancelled = open.contents.outbox.extract_if(.., |letter| commit.cancels(letter, changes.deleted));
        let cancelled: Vec<_> = cancelled.map(|letter| Receipt { letter: letter.id, link: None }).collect();
        let rewritten: Vec<_> = open.contents.outbox.iter().filter_map(|old| commit.rewrites(old)).collect();
        commit.letters.extend(rewritten);
        let delivered = open.receipts.len();
        let mut receipts = std::mem::take(&mut open.receipts);
        receipts.extend(cancelled);
        open.write_failed = true;
        let (batch, letters) = self.work(|_| {
            let (commit, changes) = (commit, changes);
            (commit::batch(&commit, &changes, &receipts), commit.letters)
        });
        if let Err(error) = async { batch.run(self.connection().await?).await }.await {
            receipts.truncate(delivered);
            self.open().receipts = receipts;
            return Err(error);
        }
        let open = self.open();
        open.write_failed = false;
        open.contents.guild.settle();
        open.contents.outbox.retain(|old| !letters.iter().any(|new| new.id == old.id));
        open.contents.outbox.extend(letters);
        open.contents.outbox.sort_by_key(|letter| letter.id);
        Ok(())
    }

    /// Deletes the server's file for good.
    pub async fn delete(mut self) -> Result<(), StoreError> {
        self.claim.close().await;
        Ok(self.claim.ticket.store.folder.delete(self.claim.ticket.guild)?)
    }
}
