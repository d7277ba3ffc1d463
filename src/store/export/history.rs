//! A campaign's log as it stood at one moment, read on a connection of its own while play goes on.

use std::path::Path;

use futures_util::TryStreamExt;
use serde::Serialize;
use sqlx::{ConnectOptions, Connection, Row, SqliteConnection};
use tokio::runtime::Handle;

use super::limits::LONGEST_ENTRY;
use crate::campaign::log::Entry;
use crate::campaign::moving::Act;
use crate::ids::{CampaignId, ChannelId, UserId};
use crate::rules::cup::Throws;
use crate::store::error::StoreError;
use crate::store::file::options;
use crate::store::rows::{entry, range, row_id, select};

const BEGIN: &str = "BEGIN; SELECT count(*) FROM (SELECT 1 FROM log LIMIT 1)";
const COUNT: &str = "SELECT count(*) FROM log WHERE id BETWEEN ?1 AND ?2";
const SUBJECTS: &str = "SELECT entry, creature FROM subjects WHERE entry BETWEEN ?1 AND ?2";
const READERS: &str = "SELECT entry, reader FROM readers WHERE entry BETWEEN ?1 AND ?2";
const ACTS: &str = "SELECT room, actor, max(number) FROM log WHERE id BETWEEN ?1 AND ?2 AND public IS NOT NULL GROUP BY 1, 2";
const PAGE: &str =
    select!("gm", ", dice FROM log WHERE id BETWEEN ?1 AND ?2 ORDER BY id LIMIT 200 OFFSET ?3");

/// An entry as the file has it.
#[derive(Serialize)]
pub struct Logged {
    #[serde(flatten)]
    entry: Entry,
    /// The open ones.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    dice: Vec<(u32, u32)>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    readers: Vec<UserId>,
}

/// Pairs of an entry and an id, in order.
#[derive(Default)]
struct Links(Vec<(i64, i64)>);

impl Links {
    fn of<T: From<i64>>(&self, entry: i64) -> impl Iterator<Item = T> {
        let onward = &self.0[self.0.partition_point(|(of, _)| *of < entry)..];
        onward.iter().take_while(move |(of, _)| *of == entry).map(|(_, id)| T::from(*id))
    }
}

pub struct History {
    connection: SqliteConnection,
    campaign: CampaignId,
    subjects: Links,
    readers: Links,
}

impl History {
    pub async fn begin(path: &Path, campaign: CampaignId) -> Result<Self, StoreError> {
        let mut connection = options(path).connect().await?;
        // The first read fixes what the transaction sees.
        sqlx::raw_sql(BEGIN).execute(&mut connection).await?;
        Ok(Self { connection, campaign, subjects: Links::default(), readers: Links::default() })
    }

    /// Call this before [`Self::entries`]. Returns their number.
    pub async fn survey(&mut self) -> Result<usize, StoreError> {
        let (first, last) = range(self.campaign);
        for (sql, Links(links)) in [(SUBJECTS, &mut self.subjects), (READERS, &mut self.readers)] {
            *links = sqlx::query_as::<_, (i64, i64)>(sql)
                .bind(first)
                .bind(last)
                .fetch(&mut self.connection)
                .try_collect()
                .await?;
            links.sort_unstable();
        }
        let count = sqlx::query_scalar::<_, i64>(COUNT).bind(first).bind(last);
        Ok(count.fetch_one(&mut self.connection).await? as usize)
    }

    /// Each user's last act in each room.
    pub async fn acts(&mut self) -> Result<Vec<Act>, StoreError> {
        let (first, last) = range(self.campaign);
        let query = sqlx::query_as::<_, (i64, Option<i64>, i64)>(ACTS).bind(first).bind(last);
        let acts =
            query.fetch(&mut self.connection).map_ok(|(room, by, at)| (ChannelId(room), by.map(UserId), at));
        Ok(acts.try_collect().await?)
    }

    /// Oldest first, after skipping some. It blocks, and ends at its first error.
    pub fn entries(&mut self, skip: usize) -> impl Iterator<Item = Result<Logged, StoreError>> {
        let mut next = Some((0, skip));
        let pages = std::iter::from_fn(move || {
            let (from, skip) = next.take()?;
            Some(match Handle::current().block_on(self.page(from, skip)) {
                Ok(page) => {
                    next = page.last().map(|last| (last.entry.serial + 1, 0));
                    page.into_iter().map(Ok).collect()
                }
                Err(error) => vec![Err(error)],
            })
        });
        pages.flatten()
    }

    async fn page(&mut self, from: i64, skip: usize) -> Result<Vec<Logged>, StoreError> {
        let query = sqlx::query(PAGE).bind(row_id(self.campaign, from)).bind(range(self.campaign).1);
        let mut page = Vec::new();
        for row in query.bind(skip as i64).fetch_all(&mut self.connection).await? {
            let id = row.try_get("id")?;
            let throws = row.try_get::<Option<&str>, _>("dice")?.map(serde_json::from_str::<Throws>);
            let mut entry = Entry { subjects: self.subjects.of(id).collect(), ..entry(&row)? };
            entry.sum_up_past(LONGEST_ENTRY);
            page.push(Logged {
                entry,
                dice: throws.transpose()?.unwrap_or_default().open,
                readers: self.readers.of(id).collect(),
            });
        }
        Ok(page)
    }

    pub async fn end(self) {
        self.connection.close().await.ok();
    }
}
