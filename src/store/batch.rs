//! A transaction in as few calls to the database's thread as its size allows: usually one.

use serde::Serialize;
use sqlx::{AssertSqlSafe, SqliteConnection};

use super::error::StoreError;

/// Bytes of rows in one call. SQLite holds several copies of them.
const CALL: usize = 100 << 10;
/// A transaction of more calls than this leaves a write-ahead log that is worth emptying.
const MANY_CALLS: usize = 10;

/// Statements, each with one JSON parameter.
#[derive(Default)]
struct Call {
    sql: String,
    parameters: Vec<String>,
    size: usize,
}

pub struct Batch {
    full: Vec<Call>,
    last: Call,
    /// What it removes must leave the write-ahead log too.
    pub erases: bool,
}

impl Default for Batch {
    fn default() -> Self {
        let last = Call { sql: "BEGIN IMMEDIATE;".to_owned(), ..Call::default() };
        Self { full: Vec::new(), last, erases: false }
    }
}

pub fn text(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("what is stored is plain data")
}

impl Batch {
    fn add(&mut self, sql: &'static str, parameter: String) {
        if self.last.size >= CALL {
            self.full.push(std::mem::take(&mut self.last));
        }
        // Not `?N`: across several statements, sqlx silently leaves some of those unbound.
        let name = format!("${}", self.last.parameters.len() + 1);
        self.last.sql += &sql.replace("$rows", "json_each($row)").replace("$row", &name);
        self.last.size += parameter.len();
        self.last.parameters.push(parameter);
    }

    /// Repeats a statement for each `$row`. Matching a list would have SQLite build a temporary table, which
    /// costs more than the few rows that a command deletes or updates.
    pub fn once_per_row<T: Serialize>(&mut self, sql: &'static str, rows: impl IntoIterator<Item = T>) {
        rows.into_iter().for_each(|row| self.add(sql, text(&row)));
    }

    /// `$rows` in the SQL is a table with a `value` for each row.
    pub fn each<T: Serialize>(&mut self, sql: &'static str, rows: impl IntoIterator<Item = T>) {
        let (mut rows, mut list) = (rows.into_iter().peekable(), String::new());
        while let Some(row) = rows.next() {
            list.push(if list.is_empty() { '[' } else { ',' });
            list += &text(&row);
            if list.len() >= CALL || rows.peek().is_none() {
                list.push(']');
                self.add(sql, std::mem::take(&mut list));
            }
        }
    }

    /// Returns once all of it is on disk, or none.
    pub async fn run(self, connection: &mut SqliteConnection) -> Result<(), StoreError> {
        self.run_until("COMMIT", connection).await
    }

    /// What it writes outlasts a crash of the bot, but perhaps not a power cut. If it fails, close the
    /// connection, which may no longer be syncing.
    pub async fn run_unsynced(mut self, connection: &mut SqliteConnection) -> Result<(), StoreError> {
        self.full.first_mut().unwrap_or(&mut self.last).sql.insert_str(0, "PRAGMA synchronous = NORMAL;");
        self.run_until("COMMIT; PRAGMA synchronous = FULL", connection).await
    }

    async fn run_until(mut self, ending: &str, connection: &mut SqliteConnection) -> Result<(), StoreError> {
        let empties_the_log = self.erases || self.full.len() >= MANY_CALLS;
        self.last.sql += ending;
        for Call { sql, parameters, .. } in self.full.into_iter().chain([self.last]) {
            // The text is put together from constants alone.
            let query = sqlx::query(AssertSqlSafe(sql));
            let query = parameters.into_iter().fold(query, |query, rows| query.bind(rows));
            if let Err(error) = query.execute(&mut *connection).await {
                // After some failures the transaction is still open, and holds the file's lock.
                sqlx::raw_sql("ROLLBACK").execute(connection).await.ok();
                return Err(error.into());
            }
        }
        if empties_the_log {
            // The command has happened even if this fails.
            sqlx::raw_sql("PRAGMA wal_checkpoint(TRUNCATE)").execute(connection).await.ok();
        }
        Ok(())
    }
}
