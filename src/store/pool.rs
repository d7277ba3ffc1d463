//! Which servers' files are open, and whose turn it is at each.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tokio::sync::{OwnedMutexGuard, Semaphore};

use super::commit::Receipt;
use super::error::StoreError;
use super::folder::{Folder, FolderError};
use super::open::Open;
use crate::ids::GuildId;

/// Each open file costs a thread and three descriptors.
const MOST_OPEN: usize = 96;
/// The rest are closed in the background, so that opening seldom has to wait.
const MOST_IDLE: usize = 64;
/// Commands that one server may run while others wait to open their files.
const COMMANDS_BEFORE_YIELDING: u32 = 16;

pub struct Store {
    pub folder: Folder,
    index: Mutex<Index>,
    file_permits: Arc<Semaphore>,
    lock: std::fs::File,
}

#[derive(Default)]
struct Index {
    slots: HashMap<GuildId, Slot>,
    /// Open and unused, longest idle first.
    idle: Vec<GuildId>,
    waiting_to_open: usize,
    in_hand: usize,
}

/// One server's queue. It is kept while its file is open, or anything about it is pending.
#[derive(Default)]
struct Slot {
    /// Fair, so that one server's commands run in the order they came.
    open: Arc<tokio::sync::Mutex<Option<Open>>>,
    tickets: usize,
    in_hand: Vec<i64>,
    receipts: Vec<Receipt>,
}

/// Sole use of a slot, whose file may be closed.
pub(super) struct Claim {
    pub open: OwnedMutexGuard<Option<Open>>,
    /// Dropped after `open`, so that the slot is free by the time that it is marked idle.
    pub ticket: Ticket,
}

/// A place in a slot's queue, or at its head.
pub(super) struct Ticket {
    pub store: Arc<Store>,
    pub guild: GuildId,
}

/// An interaction that is being answered. Its letters are left alone until this is dropped.
pub struct InHand {
    store: Arc<Store>,
    guild: GuildId,
    interaction: i64,
    /// How many were in hand already, in its server and in all.
    pub ahead_here: usize,
    pub ahead_in_all: usize,
}

impl Store {
    pub fn new(folder: Folder) -> Result<Arc<Self>, FolderError> {
        Ok(Arc::new(Self {
            lock: folder.lock()?,
            folder,
            index: Mutex::default(),
            file_permits: Arc::new(Semaphore::new(MOST_OPEN)),
        }))
    }

    fn index(&self) -> MutexGuard<'_, Index> {
        self.index.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Joins the server's queue.
    fn queue(self: &Arc<Self>, index: &mut Index, guild: GuildId) -> impl Future<Output = Claim> + use<> {
        index.idle.retain(|idle| *idle != guild);
        let slot = index.slots.entry(guild).or_default();
        slot.tickets += 1;
        let (open, ticket) = (slot.open.clone(), Ticket { store: self.clone(), guild });
        async move { Claim { open: open.lock_owned().await, ticket } }
    }

    /// A claim whose file is open. Run this to its end: dropping it half-way would miscount those waiting.
    pub(super) async fn claim(self: &Arc<Self>, guild: GuildId) -> Result<Claim, StoreError> {
        let queued = self.queue(&mut self.index(), guild);
        let mut claim = queued.await;
        if let Some(open) = claim.open.as_mut() {
            open.uses = if self.index().waiting_to_open > 0 { open.uses + 1 } else { 0 };
        }
        self.open_file(claim).await
    }

    async fn open_file(self: &Arc<Self>, mut claim: Claim) -> Result<Claim, StoreError> {
        if let Some(open) = claim.open.as_mut() {
            open.require_not_truncated()?;
            // Boxed, like the load below, to keep each waiting command small.
            if open.write_failed || open.uses >= COMMANDS_BEFORE_YIELDING {
                Box::pin(claim.close()).await;
            }
        }
        if claim.open.is_none() {
            let permit = match self.file_permits.clone().try_acquire_owned() {
                Ok(permit) => permit,
                Err(_) => {
                    self.trim(|index| index.waiting_to_open += 1);
                    let permit = self.file_permits.clone().acquire_owned().await;
                    self.index().waiting_to_open -= 1;
                    permit.map_err(|_| StoreError::Inaccessible("the bot is stopping".to_owned()))?
                }
            };
            *claim.open = Some(Box::pin(Open::load(self.folder.database(claim.ticket.guild), permit)).await?);
        }
        Ok(claim)
    }

    /// Changes the index, then closes the files that are idle beyond need.
    fn trim(self: &Arc<Self>, change: impl FnOnce(&mut Index)) {
        let mut index = self.index();
        change(&mut index);
        let keep = if index.waiting_to_open > 0 { 0 } else { MOST_IDLE };
        let surplus = index.idle.len().saturating_sub(keep);
        let surplus: Vec<_> = index.idle.drain(..surplus).collect();
        let closing: Vec<_> = surplus.into_iter().map(|guild| self.queue(&mut index, guild)).collect();
        drop(index);
        for queued in closing {
            tokio::spawn(async move { queued.await.close().await });
        }
    }

    /// Closes a file that nobody is using, so that a sweep does not push out those in play.
    pub async fn close_if_idle(self: &Arc<Self>, guild: GuildId) {
        let queued = {
            let mut index = self.index();
            index.idle.contains(&guild).then(|| self.queue(&mut index, guild))
        };
        if let Some(queued) = queued {
            queued.await.close().await;
        }
    }

    pub fn is_open(&self, guild: GuildId) -> bool {
        self.index().slots.contains_key(&guild)
    }

    /// Closes every file, and frees the folder for another process.
    pub async fn shut(self: &Arc<Self>) {
        let guilds: Vec<_> = self.index().slots.keys().copied().collect();
        futures_util::future::join_all(guilds.into_iter().map(|guild| self.save_receipts(guild))).await;
        self.file_permits.close();
        let queued: Vec<_> = {
            let mut index = self.index();
            index
                .slots
                .keys()
                .copied()
                .collect::<Vec<_>>()
                .into_iter()
                .map(|guild| self.queue(&mut index, guild))
                .collect()
        };
        futures_util::future::join_all(queued.into_iter().map(async |queued| queued.await.close().await))
            .await;
        self.lock.unlock().ok();
    }

    pub fn take_in_hand(self: &Arc<Self>, guild: GuildId, interaction: i64) -> InHand {
        let mut index = self.index();
        let here = &mut index.slots.entry(guild).or_default().in_hand;
        let ahead_here = here.len();
        here.push(interaction);
        index.in_hand += 1;
        InHand { store: self.clone(), guild, interaction, ahead_here, ahead_in_all: index.in_hand - 1 }
    }

    /// Notes a delivery, in a task of its own. Only a crash before that has run can repeat the message.
    pub fn deliver(self: &Arc<Self>, guild: GuildId, receipt: Receipt) {
        let mut index = self.index();
        let receipts = &mut index.slots.entry(guild).or_default().receipts;
        receipts.push(receipt);
        // The task for an earlier one will take this one too.
        if receipts.len() == 1 {
            drop(index);
            let store = self.clone();
            tokio::spawn(async move { store.save_receipts(guild).await });
        }
    }

    async fn save_receipts(self: &Arc<Self>, guild: GuildId) {
        let queued = self.queue(&mut self.index(), guild);
        let claim = queued.await;
        // A command ahead in the queue may have saved them, and then there is no need to open the file again.
        let is_needed = claim.open.is_some() || !self.index().slots[&guild].receipts.is_empty();
        if is_needed && let Ok(mut claim) = self.open_file(claim).await {
            claim.save_receipts().await;
        }
    }
}

impl Claim {
    /// Removes delivered letters from the outbox in memory.
    pub fn collect_receipts(&mut self) {
        let Some(open) = self.open.as_mut() else { return };
        let mut index = self.ticket.store.index();
        let receipts = std::mem::take(&mut index.slots.entry(self.ticket.guild).or_default().receipts);
        drop(index);
        open.contents.outbox.retain(|letter| !receipts.iter().any(|receipt| receipt.letter == letter.id));
        open.receipts.extend(receipts);
    }

    /// The server's interactions that are still being answered.
    pub fn in_hand(&self) -> Vec<i64> {
        self.ticket.store.index().slots.entry(self.ticket.guild).or_default().in_hand.clone()
    }

    /// Saves receipts that no command has carried to disk. If that fails, they are kept for later.
    async fn save_receipts(&mut self) {
        self.collect_receipts();
        let Some(open) = self.open.as_mut() else { return };
        if let Err(error) = open.save_receipts().await {
            tracing::warn!(guild = %self.ticket.guild, "could not note delivered messages: {error}");
        }
    }

    pub async fn close(&mut self) {
        self.save_receipts().await;
        let Some(mut open) = self.open.take() else { return };
        let Ticket { ref store, guild } = self.ticket;
        store.index().slots.entry(guild).or_default().receipts.append(&mut open.receipts);
        // Until the file is closed, its write-ahead log marks it.
        open.contents.guild.roll_back();
        store.folder.mark_due(guild, open.contents.due());
        open.close().await;
    }
}

impl Index {
    /// Marks a slot as idle, or removes it if its file is closed, once nobody has a claim on it.
    fn release(&mut self, guild: GuildId) {
        let Some(slot) = self.slots.get(&guild).filter(|slot| slot.tickets == 0) else { return };
        if slot.open.try_lock().is_ok_and(|open| open.is_some()) {
            if !self.idle.contains(&guild) {
                self.idle.push(guild);
            }
        } else if slot.in_hand.is_empty() && slot.receipts.is_empty() {
            self.slots.remove(&guild);
        }
    }
}

impl Drop for Ticket {
    fn drop(&mut self) {
        // With no runtime, nothing more can be closed in the background.
        if tokio::runtime::Handle::try_current().is_ok() {
            self.store.trim(|index| {
                index.slots.entry(self.guild).and_modify(|slot| slot.tickets -= 1);
                index.release(self.guild);
            });
        }
    }
}

impl Drop for InHand {
    fn drop(&mut self) {
        let mut index = self.store.index();
        index.in_hand -= 1;
        index.slots.entry(self.guild).and_modify(|slot| slot.in_hand.retain(|id| *id != self.interaction));
        index.release(self.guild);
    }
}
