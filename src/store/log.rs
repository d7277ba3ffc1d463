//! Reading the log. Each query walks an index from the newest entry, so none grows with the log.

use std::collections::BTreeMap;

use sqlx::Row;
use sqlx::sqlite::SqliteRow;

use super::error::StoreError;
use super::forget::{self, UndoData};
use super::lease::Lease;
use super::rows::{entry, range, row_id, select};
use crate::campaign::log::{Entry, Label, Reader};
use crate::campaign::undo::{Redoable, Undoable};
use crate::ids::{CampaignId, ChannelId, CreatureId, UserId};
use crate::limits;
use crate::rules::cup::Throws;

/// `/stats` reads this many of the latest entries.
const ENTRIES_FOR_STATS: i64 = 10_000;

/// Which entries to read, newest first.
#[derive(Clone, Copy)]
pub struct Window {
    pub reader: Reader,
    pub subject: Option<CreatureId>,
    /// Serials, exclusive.
    pub after: i64,
    pub before: Option<i64>,
    pub skip: usize,
    pub most: usize,
}

impl Window {
    pub fn latest(reader: Reader, most: usize) -> Self {
        Self { reader, subject: None, after: 0, before: None, skip: 0, most }
    }
}

// A player's queries read the `gm` column only for their own whispers, whose numbers would count the GM's secrets.
const FOR_GM: &str = select!("gm", " FROM log WHERE id > ?1 AND id < ?2 ORDER BY id DESC LIMIT ?3 OFFSET ?4");
const FOR_GM_ABOUT: &str = select!(
    "gm",
    " FROM subjects CROSS JOIN log ON id = entry WHERE creature = ?5 AND entry > ?1 AND entry < ?2",
    " ORDER BY entry DESC LIMIT ?3 OFFSET ?4"
);
const FOR_PLAYER: &str = concat!(
    select!(
        "NULL",
        " FROM log INDEXED BY log_by_room WHERE room = ?6 AND public IS NOT NULL AND id > ?1 AND id < ?2 UNION ALL "
    ),
    select!(
        "NULL",
        " FROM log INDEXED BY log_by_room WHERE room = ?7 AND public IS NOT NULL AND id > ?1 AND id < ?2 UNION ALL "
    ),
    select!(
        "NULL",
        " FROM (SELECT entry AS id FROM readers WHERE reader = ?8) CROSS JOIN log USING (id)",
        " WHERE id > ?1 AND id < ?2 AND room != ?6 AND room IS NOT ?7 AND public IS NOT NULL"
    ),
    " UNION ALL SELECT id, 0, at, 0, 0, NULL, actor, NULL, 0, gm, NULL, NULL, confidant FROM log INDEXED BY log_whispers",
    " WHERE confidant = ?8 AND public IS NULL AND id > ?1 AND id < ?2",
    // What they whispered to another player.
    " UNION ALL SELECT id, 0, at, 0, 0, NULL, actor, NULL, 0, gm, NULL, NULL, actor",
    " FROM (SELECT entry AS id FROM readers WHERE reader = ?8) CROSS JOIN log USING (id)",
    " WHERE actor = ?8 AND confidant != ?8 AND public IS NULL AND id > ?1 AND id < ?2 ORDER BY id DESC LIMIT ?3 OFFSET ?4"
);
const FOR_PLAYER_ABOUT: &str = select!(
    "NULL",
    " FROM subjects CROSS JOIN log ON id = entry WHERE creature = ?5 AND entry > ?1 AND entry < ?2",
    " AND (room IN (?6, ?7) OR EXISTS (SELECT 1 FROM readers WHERE reader = ?8 AND readers.entry = id))",
    " AND public IS NOT NULL ORDER BY entry DESC LIMIT ?3 OFFSET ?4"
);
const UNDOABLE: &str = select!(
    "gm",
    ", earlier FROM log INDEXED BY log_undoable WHERE earlier IS NOT NULL AND undone = 0",
    " AND id BETWEEN ?1 AND ?2 ORDER BY id DESC LIMIT ?3"
);
const LAST_UNDO: &str =
    "SELECT id & 4294967295, entries, earlier FROM redo WHERE id BETWEEN ?1 AND ?2 ORDER BY id DESC LIMIT 1";
const UNDONE: &str =
    select!("gm", ", earlier FROM log WHERE id IN (SELECT value FROM json_each(?1)) ORDER BY id DESC");

fn undoable(row: &SqliteRow) -> Result<Undoable, StoreError> {
    // A post that was taken back may have changed nothing.
    let earlier = row.try_get::<Option<&str>, _>("earlier")?.unwrap_or("[]");
    Ok(Undoable { entry: entry(row)?, earlier: serde_json::from_str(earlier)? })
}

impl Lease {
    pub async fn entries(&mut self, window: Window) -> Result<Vec<Entry>, StoreError> {
        let (campaign, rooms) = (window.reader.campaign, window.reader.rooms);
        let sql = match (rooms, window.subject) {
            (None, None) => FOR_GM,
            (None, Some(_)) => FOR_GM_ABOUT,
            (Some(_), None) => FOR_PLAYER,
            (Some(_), Some(_)) => FOR_PLAYER_ABOUT,
        };
        let query = sqlx::query(sql)
            .bind(row_id(campaign, window.after))
            .bind(window.before.map_or(range(campaign).1, |serial| row_id(campaign, serial)))
            .bind(window.most as i64)
            .bind(window.skip as i64)
            .bind(window.subject.map(i64::from))
            .bind(rooms.map(|[room, _]| room.0))
            .bind(rooms.filter(|[room, home]| room != home).map(|[_, home]| home.0))
            .bind(window.reader.confidant.map(i64::from));
        let mut entries: Vec<_> =
            query.fetch_all(self.connection().await?).await?.iter().map(entry).collect::<Result<_, _>>()?;
        entries
            .iter_mut()
            .for_each(|entry| entry.message = entry.message.or(self.unsaved_link(campaign, entry.serial)));
        Ok(entries)
    }

    /// One entry, secret or not.
    pub async fn entry(&mut self, campaign: CampaignId, serial: i64) -> Result<Option<Entry>, StoreError> {
        let latest = Window::latest(Reader { campaign, rooms: None, confidant: None }, 1);
        Ok(self.entries(Window { after: serial - 1, before: Some(serial + 1), ..latest }).await?.pop())
    }

    /// Every change from the serial `back_to` on, and one more than can be undone at once at most.
    pub async fn undoable(
        &mut self,
        campaign: CampaignId,
        back_to: i64,
    ) -> Result<Vec<Undoable>, StoreError> {
        self.changes(campaign, back_to, limits::UNDO_AT_ONCE.most + 1).await
    }

    /// The newest changes that stand, from a serial on.
    pub async fn changes(
        &mut self,
        campaign: CampaignId,
        from: i64,
        most: i64,
    ) -> Result<Vec<Undoable>, StoreError> {
        let query = sqlx::query(UNDOABLE).bind(row_id(campaign, from)).bind(range(campaign).1).bind(most);
        let rows = query.fetch_all(self.connection().await?).await?;
        self.read_changes(&rows)
    }

    fn read_changes(&mut self, rows: &[SqliteRow]) -> Result<Vec<Undoable>, StoreError> {
        if rows.len() > 1 {
            self.expect_long_work();
        }
        self.work(|_| rows.iter().map(undoable).collect())
    }

    pub async fn undo_data_about(&mut self, user: UserId) -> Result<Vec<UndoData>, StoreError> {
        self.expect_long_work();
        forget::about(self.connection().await?, user).await
    }

    pub async fn last_undo(&mut self, campaign: CampaignId) -> Result<Option<Redoable>, StoreError> {
        let (first, last) = range(campaign);
        let query = sqlx::query_as::<_, (i64, String, String)>(LAST_UNDO).bind(first).bind(last);
        let Some((serial, entries, earlier)) = query.fetch_optional(self.connection().await?).await? else {
            return Ok(None);
        };
        let rows = sqlx::query(UNDONE).bind(entries).fetch_all(self.connection().await?).await?;
        let undone = self.read_changes(&rows)?;
        Ok(Some(Redoable { serial, undone, earlier: self.work(|_| serde_json::from_str(&earlier))? }))
    }

    pub async fn serial_of(
        &mut self,
        campaign: CampaignId,
        room: ChannelId,
        label: Label,
    ) -> Result<Option<i64>, StoreError> {
        const FIND: &str = "SELECT id & 4294967295 FROM log WHERE id BETWEEN ?1 AND ?2 AND number = ?3
            AND iif(?4, public IS NULL, public IS NOT NULL AND room = ?5) ORDER BY id DESC LIMIT 1";
        let (first, last) = range(campaign);
        let query = sqlx::query_scalar(FIND)
            .bind(first)
            .bind(last)
            .bind(label.number)
            .bind(label.is_secret)
            .bind(room.0);
        Ok(query.fetch_optional(self.connection().await?).await?)
    }

    /// How often each `(sides, face)` has come up in the open in a room.
    pub async fn open_throws(
        &mut self,
        campaign: CampaignId,
        room: ChannelId,
        by: Option<UserId>,
    ) -> Result<BTreeMap<(u32, u32), u64>, StoreError> {
        const DICE: &str = "SELECT dice FROM (SELECT dice, actor FROM log INDEXED BY log_by_room
            WHERE room = ?1 AND public IS NOT NULL AND id BETWEEN ?2 AND ?3 ORDER BY id DESC LIMIT ?4)
            WHERE dice IS NOT NULL AND (?5 IS NULL OR actor = ?5)";
        let (first, last) = range(campaign);
        let query = sqlx::query_scalar::<_, String>(DICE)
            .bind(room.0)
            .bind(first)
            .bind(last)
            .bind(ENTRIES_FOR_STATS)
            .bind(by.map(i64::from));
        let (mut rows, mut counts) = (query.fetch(self.connection().await?), BTreeMap::new());
        while let Some(dice) = futures_util::TryStreamExt::try_next(&mut rows).await? {
            for throw in serde_json::from_str::<Throws>(&dice)?.open {
                *counts.entry(throw).or_default() += 1;
            }
        }
        Ok(counts)
    }
}
