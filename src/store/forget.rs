//! The undo data that may hold something of a user who is being forgotten.

use sqlx::SqliteConnection;

use super::batch::{Batch, text};
use super::error::StoreError;
use crate::campaign::forgetting::OWN_WORDS;
use crate::campaign::undo::Earlier;
use crate::ids::{CampaignId, UserId};

const FIND: &str = "SELECT id, is_redo, earlier FROM
    (SELECT id, 0 AS is_redo, earlier FROM log WHERE earlier IS NOT NULL UNION ALL SELECT id, 1, earlier FROM redo)
    WHERE EXISTS (SELECT 1 FROM json_each(?1) WHERE instr(earlier, value))";
const REWRITE_LOG: &str =
    "UPDATE log SET earlier = new.value ->> 1 FROM $rows AS new WHERE log.id = new.value ->> 0;";
const REWRITE_REDO: &str =
    "UPDATE redo SET earlier = new.value ->> 1 FROM $rows AS new WHERE redo.id = new.value ->> 0;";
const DROP_REDO: &str = "DELETE FROM redo WHERE id IN (SELECT value FROM $rows);";

/// What undoes one entry, or puts back one undo.
pub struct UndoData {
    pub campaign: CampaignId,
    row: i64,
    is_redo: bool,
    /// `None` if it cannot be read, in which case it is dropped.
    pub earlier: Option<Vec<Earlier>>,
}

pub(super) async fn about(
    connection: &mut SqliteConnection,
    user: UserId,
) -> Result<Vec<UndoData>, StoreError> {
    let signs: Vec<_> = OWN_WORDS.into_iter().map(str::to_owned).chain([user.to_string()]).collect();
    let query = sqlx::query_as::<_, (i64, bool, String)>(FIND).bind(text(&signs));
    let rows = query.fetch_all(connection).await?;
    let read = |(row, is_redo, json): (i64, bool, String)| UndoData {
        campaign: CampaignId(row >> 32),
        row,
        is_redo,
        earlier: serde_json::from_str(&json).ok(),
    };
    Ok(rows.into_iter().map(read).collect())
}

pub(super) fn rewrite(batch: &mut Batch, undo_data: &[UndoData]) {
    let rows = |is_redo| {
        let alike = undo_data.iter().filter(move |it| it.is_redo == is_redo);
        alike.map(|it| (it.row, it.earlier.as_ref().map(text)))
    };
    batch.each(REWRITE_LOG, rows(false));
    batch.each(REWRITE_REDO, rows(true).filter(|(_, json)| json.is_some()));
    batch.each(DROP_REDO, rows(true).filter(|(_, json)| json.is_none()).map(|(row, _)| row));
}
