//! The data folder: a database for each server, with markers for those that have work due or have removed the bot.

use std::collections::BTreeMap;
use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use crate::ids::GuildId;
use crate::refusal::Mistake;
use crate::wall_clock::UnixTime;

const DATABASE: &str = "db";
const WRITE_AHEAD_LOG: &str = "db-wal";
pub(super) const UNFINISHED: &str = "new";
const DUE: &str = "due";
const REMOVED: &str = "removed";

#[derive(Debug, thiserror::Error)]
pub enum FolderError {
    #[error("Another Hireling is using {}. Stop it, or give this one its own HIRELING_DATA_DIR.", .0.display())]
    InUse(PathBuf),
    #[error("Cannot use the data folder {}: {cause}. Check HIRELING_DATA_DIR and its permissions.", .path.display())]
    Unusable { path: PathBuf, cause: io::Error },
}

impl Mistake for FolderError {}

#[derive(Clone)]
pub struct Folder(pub PathBuf);

impl Folder {
    /// Keeps other processes out for as long as the file is open. The system frees it after a crash.
    pub fn lock(&self) -> Result<File, FolderError> {
        let unusable = |cause| FolderError::Unusable { path: self.0.clone(), cause };
        create_private(&self.0).map_err(unusable)?;
        let file = File::create(self.0.join("lock")).map_err(unusable)?;
        match file.try_lock() {
            Ok(()) => Ok(file),
            Err(TryLockError::WouldBlock) => Err(FolderError::InUse(self.0.clone())),
            Err(TryLockError::Error(cause)) => Err(unusable(cause)),
        }
    }

    fn path(&self, guild: GuildId, extension: &str) -> PathBuf {
        self.0.join(format!("{guild}.{extension}"))
    }

    pub fn database(&self, guild: GuildId) -> PathBuf {
        self.path(guild, DATABASE)
    }

    fn with_extension(&self, wanted: &str) -> io::Result<Vec<GuildId>> {
        let mut guilds = Vec::new();
        for entry in fs::read_dir(&self.0)? {
            let name = entry?.file_name();
            let named = name
                .to_str()
                .and_then(|name| name.split_once('.'))
                .filter(|(_, extension)| *extension == wanted);
            guilds.extend(named.and_then(|(id, _)| id.parse().ok()).map(GuildId));
        }
        guilds.sort();
        Ok(guilds)
    }

    pub fn guilds(&self) -> io::Result<Vec<GuildId>> {
        self.with_extension(DATABASE)
    }

    /// Most recently used first. A log left by a crash counts as use.
    pub fn guilds_by_recency(&self) -> io::Result<Vec<GuildId>> {
        let mut guilds = self.guilds()?;
        let modified = |guild, extension| {
            fs::metadata(self.path(guild, extension)).and_then(|file| file.modified()).ok()
        };
        guilds.sort_by_cached_key(|guild| {
            std::cmp::Reverse(modified(*guild, WRITE_AHEAD_LOG).or(modified(*guild, DATABASE)))
        });
        Ok(guilds)
    }

    /// Notes when a closed file next needs attention. It only says where to look first, so it is not synced,
    /// and a failure does no harm.
    pub(super) fn mark_due(&self, guild: GuildId, at: Option<UnixTime>) {
        let path = self.path(guild, DUE);
        at.map_or_else(|| fs::remove_file(&path), |at| fs::write(&path, at.to_string())).ok();
    }

    /// The servers that are known to need attention, and when. A file that a crash left open needs it now.
    pub fn marked_due(&self) -> io::Result<BTreeMap<GuildId, UnixTime>> {
        let time = |guild| fs::read_to_string(self.path(guild, DUE)).ok()?.trim().parse().ok();
        let marked = self.with_extension(DUE)?.into_iter().map(|guild| (guild, time(guild).unwrap_or(0)));
        let left_open = self.with_extension(WRITE_AHEAD_LOG)?.into_iter().map(|guild| (guild, 0));
        Ok(marked.chain(left_open).collect())
    }

    pub fn marked_removed(&self) -> io::Result<Vec<GuildId>> {
        self.with_extension(REMOVED)
    }

    /// Returns when the removal was first noted.
    pub fn mark_removed(&self, guild: GuildId, now: UnixTime) -> io::Result<UnixTime> {
        let path = self.path(guild, REMOVED);
        match fs::read_to_string(&path).ok().and_then(|since| since.trim().parse().ok()) {
            Some(since) => Ok(since),
            None => fs::write(path, now.to_string()).map(|()| now),
        }
    }

    pub fn unmark_removed(&self, guild: GuildId) -> io::Result<()> {
        remove_if_there(&self.path(guild, REMOVED))
    }

    pub(super) fn delete(&self, guild: GuildId) -> io::Result<()> {
        [WRITE_AHEAD_LOG, "db-shm", DATABASE, UNFINISHED, DUE, REMOVED]
            .iter()
            .try_for_each(|extension| remove_if_there(&self.path(guild, extension)))
    }
}

/// The files hold secrets, so a folder that we make is for its owner alone.
pub fn create_private(path: &Path) -> io::Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)
}

/// A name is on disk only once its folder is. Not every system can sync one.
pub(super) fn sync_name(path: &Path) {
    File::open(path.parent().unwrap_or(path)).and_then(|folder| folder.sync_all()).ok();
}

pub(super) fn write_ahead_log(database: &Path) -> PathBuf {
    database.with_extension(WRITE_AHEAD_LOG)
}

pub(super) fn remove_if_there(path: &Path) -> io::Result<()> {
    fs::remove_file(path)
        .or_else(|error| if error.kind() == io::ErrorKind::NotFound { Ok(()) } else { Err(error) })
}
