//! Making and opening one server's database.

use std::fs;
use std::path::Path;
use std::time::Duration;

use sqlx::sqlite::SqliteConnectOptions;
use sqlx::{ConnectOptions, Connection, SqliteConnection};

use super::error::StoreError;
use super::folder::{UNFINISHED, remove_if_there, sync_name, write_ahead_log};

/// Each migration ends by setting `user_version` to its own number. Records' shapes are for `upgrade`.
static MIGRATOR: sqlx::migrate::Migrator = sqlx::migrate!();
pub const SCHEMA: i64 = 3;
const LOCK_WAIT: Duration = Duration::from_secs(10);
const SMALLEST_PAGE: u64 = 512;

pub fn options(path: &Path) -> SqliteConnectOptions {
    SqliteConnectOptions::new()
        .filename(path)
        .busy_timeout(LOCK_WAIT)
        .statement_cache_capacity(24)
        .pragma("synchronous", "FULL")
        .pragma("secure_delete", "ON")
        .pragma("cache_size", "-256")
        // A short log is soon written over, and syncing that costs less than syncing a file that grows.
        .pragma("wal_autocheckpoint", "128")
        .pragma("journal_size_limit", "4194304")
        .disable_statement_logging()
}

/// Asked before SQLite sees a file, since it takes an empty one for new, and deletes its write-ahead log.
pub fn require_not_truncated(path: &Path) -> Result<(), StoreError> {
    match fs::metadata(path)?.len() {
        short @ ..SMALLEST_PAGE => Err(StoreError::Damaged(format!("the file is only {short} bytes long"))),
        _ => Ok(()),
    }
}

/// Refuses a newer or foreign file before anything is written to it.
pub async fn schema(connection: &mut SqliteConnection) -> Result<i64, StoreError> {
    match sqlx::query_scalar("PRAGMA user_version").persistent(false).fetch_one(connection).await? {
        ..=0 => Err(StoreError::Damaged("the file holds none of Hireling's tables".to_owned())),
        newer if newer > SCHEMA => Err(StoreError::Newer(newer)),
        known => Ok(known),
    }
}

pub async fn migrate(connection: &mut SqliteConnection) -> Result<(), StoreError> {
    Ok(MIGRATOR.run_direct(None, connection, false).await?)
}

pub async fn connect(path: &Path) -> Result<SqliteConnection, StoreError> {
    require_not_truncated(path)?;
    let mut connection = options(path).connect().await?;
    if schema(&mut connection).await? < SCHEMA {
        migrate(&mut connection).await?;
    }
    Ok(connection)
}

/// A file takes its name only once it is whole and on disk, so a crash never leaves one that looks damaged.
pub async fn create(path: &Path) -> Result<SqliteConnection, StoreError> {
    let (draft, name) = (path.with_extension(UNFINISHED), path.to_owned());
    for leftover in [UNFINISHED, "new-wal", "new-shm"] {
        remove_if_there(&path.with_extension(leftover))?;
    }
    let unsynced = options(&draft).create_if_missing(true).pragma("synchronous", "OFF");
    let mut connection = unsynced.connect().await?;
    // A command touches about five pages, and syncing them is most of its time.
    sqlx::raw_sql("PRAGMA page_size = 2048; PRAGMA journal_mode = MEMORY").execute(&mut connection).await?;
    migrate(&mut connection).await?;
    sqlx::raw_sql("PRAGMA journal_mode = WAL").execute(&mut connection).await?;
    connection.close().await?;
    let publish = move || {
        // A file may have been restored meanwhile.
        if name.try_exists()? {
            return Err(std::io::ErrorKind::AlreadyExists.into());
        }
        fs::File::options().write(true).open(&draft)?.sync_all()?;
        // The log of a file that was deleted by hand would be taken for this one's.
        remove_if_there(&write_ahead_log(&name))?;
        fs::rename(&draft, &name).map(|()| sync_name(&name))
    };
    tokio::task::spawn_blocking(publish).await.map_err(std::io::Error::other)??;
    connect(path).await
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_new_file_has_the_schema_of_the_last_migration_and_syncs_every_commit() {
        let folder = tempfile::tempdir().unwrap();
        let mut connection = create(&folder.path().join("1.db")).await.unwrap();
        assert_eq!(MIGRATOR.iter().map(|migration| migration.version).max(), Some(SCHEMA));
        assert_eq!(schema(&mut connection).await.unwrap(), SCHEMA);
        let modes = sqlx::query_as("SELECT * FROM pragma_journal_mode, pragma_synchronous, pragma_page_size")
            .fetch_one(&mut connection);
        assert_eq!(modes.await.ok(), Some(("wal".to_owned(), 2, 2048)));
    }

    #[tokio::test]
    async fn what_a_crash_left_of_a_new_file_is_thrown_away() {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("1.new"), "half a file").unwrap();
        create(&folder.path().join("1.db")).await.unwrap().close().await.unwrap();
        let names: Vec<_> = folder.path().read_dir().unwrap().map(|it| it.unwrap().file_name()).collect();
        assert_eq!(names, ["1.db"]);
    }
}
