//! How an entry is stored as a row of the `log` table.

use sqlx::Row;
use sqlx::sqlite::SqliteRow;

use super::error::StoreError;
use crate::campaign::log::Entry;
use crate::ids::{CampaignId, ChannelId, MessageId, UserId};
use crate::secret::Secret;

/// The serial is clamped, so that it cannot name another campaign's row.
pub(super) fn row_id(campaign: CampaignId, serial: i64) -> i64 {
    campaign.0 << 32 | serial.clamp(0, u32::MAX.into())
}

pub(super) fn range(campaign: CampaignId) -> (i64, i64) {
    (row_id(campaign, 0), row_id(campaign, u32::MAX.into()))
}

/// The columns that [`entry`] reads, and the rest of a query.
macro_rules! select {
    ($gm:literal, $($rest:literal),+) => {
        concat!("SELECT id, number, at, room, channel, message, actor, quoted, undone, public, ", $gm, ", voice, confidant", $($rest),+)
    };
}
pub(super) use select;

pub(super) fn entry(row: &SqliteRow) -> Result<Entry, StoreError> {
    let id = |column| row.try_get::<Option<i64>, _>(column);
    Ok(Entry {
        serial: row.try_get::<i64, _>(0)? & i64::from(u32::MAX),
        number: row.try_get(1)?,
        at: row.try_get(2)?,
        room: ChannelId(row.try_get(3)?),
        channel: ChannelId(row.try_get(4)?),
        message: id(5)?.map(MessageId),
        actor: id(6)?.map(UserId),
        quoted: id(7)?.map(UserId),
        undone: row.try_get(8)?,
        public: row.try_get(9)?,
        gm: row.try_get::<Option<String>, _>(10)?.map(Secret::new),
        subjects: Default::default(),
        voice: row.try_get::<Option<&str>, _>(11)?.map(serde_json::from_str).transpose()?,
        confidant: id(12)?.map(UserId),
    })
}
