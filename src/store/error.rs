//! What can go wrong with a server's file.

use sqlx::migrate::MigrateError;

/// No variant's text holds anything that was stored, so each is safe to log.
#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error("it was written by a newer Hireling (schema {0})")]
    Newer(i64),
    #[error("it is damaged: {0}")]
    Damaged(String),
    #[error("it is read-only")]
    ReadOnly,
    #[error("its disk is full")]
    Full,
    #[error("another program is holding it locked")]
    Locked,
    #[error("that interaction was already handled")]
    Repeated,
    #[error("it cannot be read or written: {0}")]
    Inaccessible(String),
}

impl From<sqlx::Error> for StoreError {
    fn from(error: sqlx::Error) -> Self {
        let Some(cause) = error.as_database_error() else { return Self::Inaccessible(error.to_string()) };
        // The low byte of SQLite's extended code is its primary one.
        match cause.code().and_then(|code| code.parse::<u32>().ok()).map(|code| code & 0xff) {
            Some(5 | 6) => Self::Locked,
            Some(8) => Self::ReadOnly,
            Some(11 | 26) => Self::Damaged(cause.message().to_owned()),
            Some(13) => Self::Full,
            Some(19) if cause.message().contains("handled.interaction") => Self::Repeated,
            _ => Self::Inaccessible(cause.message().to_owned()),
        }
    }
}

impl From<MigrateError> for StoreError {
    fn from(error: MigrateError) -> Self {
        match error {
            MigrateError::Execute(cause) | MigrateError::ExecuteMigration(cause, _) => cause.into(),
            other => Self::Damaged(other.to_string()),
        }
    }
}

impl From<serde_json::Error> for StoreError {
    fn from(error: serde_json::Error) -> Self {
        // serde's own message may quote a stored value.
        Self::Damaged(format!(
            "a record cannot be read ({:?} error at column {})",
            error.classify(),
            error.column()
        ))
    }
}

impl From<std::io::Error> for StoreError {
    fn from(error: std::io::Error) -> Self {
        Self::Inaccessible(error.to_string())
    }
}

impl StoreError {
    /// What whoever hosts the bot should do.
    pub fn remedy(&self) -> &'static str {
        match self {
            Self::Newer(_) => "upgrade Hireling",
            Self::Damaged(_) => "restore the file from a backup",
            Self::ReadOnly => "make the file and its folder writable",
            Self::Full => "free some space",
            Self::Locked | Self::Repeated => "close whatever else has the file open",
            Self::Inaccessible(_) => "check the data folder's permissions and free space",
        }
    }
}
