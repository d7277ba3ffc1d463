//! One server's open file, with its state in memory.

use std::path::PathBuf;

use sqlx::{Connection, SqliteConnection};
use tokio::sync::OwnedSemaphorePermit;

use super::commit::{self, Changes, Commit, Receipt};
use super::contents::{self, Contents};
use super::error::StoreError;
use super::{file, upgrade_undo};

pub struct Open {
    pub path: PathBuf,
    /// `None` until a server first has something to keep.
    connection: Option<SqliteConnection>,
    pub contents: Contents,
    /// Taken out of the outbox in memory, but not yet on disk.
    pub receipts: Vec<Receipt>,
    /// A write failed, so memory and disk may differ.
    pub write_failed: bool,
    pub uses: u32,
    _permit: OwnedSemaphorePermit,
}

impl Open {
    pub async fn load(path: PathBuf, permit: OwnedSemaphorePermit) -> Result<Self, StoreError> {
        let (mut connection, mut contents) = (None, Contents::default());
        if path.try_exists()? {
            let connection = connection.insert(file::connect(&path).await?);
            contents = contents::read(connection).await?;
            for (campaign, rules) in std::mem::take(&mut contents.outdated) {
                upgrade_undo::upgrade_campaign(connection, campaign, rules).await?;
            }
        }
        Ok(Self {
            path,
            connection,
            contents,
            receipts: vec![],
            write_failed: false,
            uses: 0,
            _permit: permit,
        })
    }

    /// SQLite would go on writing to the write-ahead log of a file that was cut short while it was open.
    pub fn require_not_truncated(&self) -> Result<(), StoreError> {
        self.connection.as_ref().map_or(Ok(()), |_| file::require_not_truncated(&self.path))
    }

    pub async fn connection(&mut self) -> Result<&mut SqliteConnection, StoreError> {
        if self.connection.is_none() {
            self.connection = Some(Box::pin(file::create(&self.path)).await?);
        }
        Ok(self.connection.as_mut().expect("just connected"))
    }

    pub async fn save_receipts(&mut self) -> Result<(), StoreError> {
        let is_wanted = !self.write_failed && !self.receipts.is_empty();
        let Some(connection) = self.connection.as_mut().filter(|_| is_wanted) else { return Ok(()) };
        let batch = commit::batch(&Commit::default(), &Changes::default(), &self.receipts);
        // A sync would double the disk's work for each reply, and the next command's covers this too.
        let saved = batch.run_unsynced(connection).await;
        self.write_failed = saved.is_err();
        saved.map(|()| self.receipts.clear())
    }

    pub async fn close(self) {
        if let Some(connection) = self.connection {
            connection.close().await.ok();
        }
    }
}
