//! Checking and copying a server's file from outside the bot, even while it runs.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Write};
use std::path::Path;

use sqlx::{ConnectOptions, Connection, SqliteConnection};

use super::contents::{self, Contents};
use super::error::StoreError;
use super::file::{SCHEMA, options, require_not_truncated, schema};
use super::folder::{Folder, remove_if_there, sync_name, write_ahead_log};
use crate::ids::GuildId;

const TRIES: usize = 5;

#[derive(Debug)]
pub enum CopyError {
    Source(StoreError),
    /// The copy could not be written. The text is the cause.
    Destination(String),
    /// It was copied for the sake of its other campaigns.
    PartlyDamaged(StoreError),
}

fn destination_error(cause: impl ToString) -> CopyError {
    CopyError::Destination(cause.to_string())
}

fn source_error(cause: impl Into<StoreError>) -> CopyError {
    CopyError::Source(cause.into())
}

async fn check_pages(connection: &mut SqliteConnection) -> Result<(), StoreError> {
    let verdict: String = sqlx::query_scalar("PRAGMA integrity_check(1)").fetch_one(connection).await?;
    if verdict == "ok" { Ok(()) } else { Err(StoreError::Damaged(verdict.replace('\n', " "))) }
}

fn check_records(contents: &Contents) -> Result<(), StoreError> {
    match contents.guild.campaigns.values().any(|campaign| campaign.is_damaged) {
        true => Err(StoreError::Damaged("a campaign has a record that cannot be read".to_owned())),
        false => Ok(()),
    }
}

/// Reads every page and record, and changes nothing.
pub async fn examine(path: &Path) -> Result<(), StoreError> {
    require_not_truncated(path)?;
    let mut connection = options(path).connect().await?;
    let is_current = schema(&mut connection).await? == SCHEMA;
    check_pages(&mut connection).await?;
    if is_current {
        check_records(&contents::read(&mut connection).await?)?;
        sqlx::raw_sql("BEGIN IMMEDIATE; DELETE FROM handled WHERE 0; ROLLBACK")
            .execute(&mut connection)
            .await?;
    }
    Ok(connection.close().await?)
}

/// A consistent copy, which needs no room and no right to write in `from`. It takes its name only once it is
/// whole, checked and on disk.
pub async fn copy(from: &Folder, to: &Folder, guild: GuildId) -> Result<(), CopyError> {
    let scratch = tempfile::tempdir_in(&to.0).map_err(destination_error)?;
    let (draft, name) = (scratch.path().join("draft.db"), to.database(guild));
    snapshot(&from.database(guild), &draft).await?;
    let contents = check_copy(&draft).await.map_err(|error| match error {
        StoreError::Damaged(_) => source_error(error),
        other => destination_error(other),
    })?;
    File::options().write(true).open(&draft).and_then(|file| file.sync_all()).map_err(destination_error)?;
    fs::rename(&draft, &name).map_err(destination_error)?;
    sync_name(&name);
    to.mark_due(guild, contents.due());
    check_records(&contents).map_err(CopyError::PartlyDamaged)
}

/// SQLite must write beside a file that nobody has open in order to read it, so such a file is copied as
/// bytes. Only SQLite can read one that is in use.
async fn snapshot(from: &Path, draft: &Path) -> Result<(), CopyError> {
    let pairs = [(from.to_owned(), draft.to_owned()), (write_ahead_log(from), write_ahead_log(draft))];
    let stamp = |path| fs::metadata(path).ok().map(|file| (file.len(), file.modified().ok()));
    let stamps = || pairs.each_ref().map(|(from, _)| stamp(from));
    for _ in 0..TRIES {
        require_not_truncated(from).map_err(source_error)?;
        pairs.iter().try_for_each(|(_, draft)| remove_if_there(draft)).map_err(destination_error)?;
        // Whatever stops SQLite, the copying below finds out whose fault it is.
        if write_ahead_log(from).exists() && vacuum(from, draft).await.is_ok() {
            return Ok(());
        }
        let before = stamps();
        let mut present = pairs.iter().zip(&before).filter(|(_, stamp)| stamp.is_some());
        match present.try_for_each(|((from, draft), _)| copy_bytes(from, draft)) {
            Ok(()) | Err(CopyError::Source(_)) if stamps() != before => {}
            copied => return copied,
        }
    }
    Err(source_error(io::Error::other("it kept changing")))
}

async fn vacuum(from: &Path, draft: &Path) -> Result<(), sqlx::Error> {
    // The file is made here, since a read-only connection may not make one.
    File::create(draft)?;
    let mut connection = options(from).read_only(true).connect().await?;
    let copied = sqlx::query("VACUUM INTO ?").bind(draft.to_string_lossy()).execute(&mut connection).await;
    connection.close().await.and(copied.map(drop))
}

/// Unlike `fs::copy`, it says which side failed.
fn copy_bytes(from: &Path, to: &Path) -> Result<(), CopyError> {
    let mut source = BufReader::with_capacity(64 << 10, File::open(from).map_err(source_error)?);
    let mut copy = File::create(to).map_err(destination_error)?;
    while let bytes @ [_, ..] = source.fill_buf().map_err(source_error)? {
        copy.write_all(bytes).map_err(destination_error)?;
        let length = bytes.len();
        source.consume(length);
    }
    Ok(())
}

/// Checks a copy and makes one file of it. The records of another release are left unread.
async fn check_copy(draft: &Path) -> Result<Contents, StoreError> {
    // SQLite's copy comes out with a rollback journal, and the bot expects a write-ahead log.
    let mut connection = options(draft).pragma("journal_mode", "WAL").connect().await?;
    let checked = async {
        check_pages(&mut connection).await?;
        // Closing would do this too, but would not say if it failed.
        sqlx::raw_sql("PRAGMA wal_checkpoint(TRUNCATE)").execute(&mut connection).await?;
        match schema(&mut connection).await {
            Ok(SCHEMA) => contents::read(&mut connection).await,
            Ok(_) | Err(StoreError::Newer(_)) => Ok(Contents::default()),
            Err(error) => Err(error),
        }
    };
    let checked = checked.await;
    connection.close().await?;
    checked
}
