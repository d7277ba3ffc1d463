//! Bringing a campaign's stored records and undo data to today's shape, once, when its file is first opened.
//!
//! `upgrade` takes whole records, and undo data holds only the fields that changed. So the log is walked back
//! from the stored records, still in their old shape, which gives each record whole as it was before and
//! after each entry. Both pass through `upgrade`, and their difference is the entry's new undo data. A new
//! shape therefore needs its step in `upgrade`, and nothing here.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;
use sqlx::SqliteConnection;

use super::batch::{Batch, text};
use super::blocking::off_the_runtime;
use super::commit::PUT;
use super::error::StoreError;
use super::rows::range;
use super::upgrade::{VERSION, upgrade};
use crate::campaign::edits::Edit;
use crate::campaign::state::Campaign;
use crate::campaign::undo::Earlier;
use crate::ids::CampaignId;
use crate::rules::book::rules::Rules;

const RECORDS: &str = "SELECT kind, key, json, version FROM records WHERE campaign = ?1";
const ENTRIES: &str = "SELECT id, earlier, version, undone FROM log WHERE earlier IS NOT NULL
    AND id BETWEEN ?1 AND ?2 ORDER BY id DESC";
const SET_UNDO_DATA: &str = "UPDATE log SET earlier = new.value ->> 1, version = new.value ->> 2 FROM $rows AS new WHERE log.id = new.value ->> 0;";
const REDOS: &str = "SELECT id, entries, earlier FROM redo WHERE id BETWEEN ?1 AND ?2 ORDER BY id DESC";
const UNDONE: &str = "SELECT id, earlier, version FROM log WHERE earlier IS NOT NULL
    AND id IN (SELECT value FROM json_each(?1)) ORDER BY id DESC";
const KEEP_REDO: &str = "INSERT INTO redo SELECT value ->> 0, value ->> 1, value ->> 2 FROM $rows;";
const DROP_REDO: &str = "DELETE FROM redo WHERE id BETWEEN $row ->> 0 AND $row ->> 1;";

/// Version 1 kept each changed record whole.
#[derive(Deserialize)]
struct WholeRecord {
    kind: String,
    key: i64,
    json: Option<String>,
}

/// A campaign's records as they were at some entry, each with the version of its shape.
#[derive(Clone)]
struct Snapshot {
    rules: Rules,
    records: BTreeMap<(String, i64), (String, i64)>,
}

pub async fn upgrade_campaign(
    connection: &mut SqliteConnection,
    campaign: CampaignId,
    rules: Rules,
) -> Result<(), StoreError> {
    let stored: Vec<(String, i64, String, i64)> =
        sqlx::query_as(RECORDS).persistent(false).bind(campaign.0).fetch_all(&mut *connection).await?;
    let mut batch = Batch::default();
    let upgraded = stored.iter().map(|(kind, key, json, version)| {
        (campaign.0, kind, key, upgrade(*version, &rules, kind, json), VERSION)
    });
    off_the_runtime(|| batch.each(PUT, upgraded));

    let records = stored.into_iter().map(|(kind, key, json, version)| ((kind, key), (json, version)));
    let present = Snapshot { rules, records: records.collect() };
    let (first, last) = range(campaign);
    let (redos, redoable) = upgrade_redos(connection, present.clone(), (first, last)).await?;
    let (mut snapshot, mut upgraded) = (Some(present), Vec::new());
    let mut entries =
        sqlx::query_as(ENTRIES).persistent(false).bind(first).bind(last).fetch(&mut *connection);
    while let Some(row) = futures_util::TryStreamExt::try_next(&mut entries).await? {
        let (id, stored, version, undone): (i64, String, i64, bool) = row;
        // An undone entry is not part of the present state.
        let undoable_from = snapshot.as_mut().filter(|_| !undone);
        let earlier =
            off_the_runtime(|| undoable_from.and_then(|snapshot| snapshot.step_back(&stored, version)));
        // Nothing can be undone past an entry that cannot be read.
        snapshot = snapshot.filter(|_| undone || earlier.is_some());
        upgraded.push((id, earlier.as_ref().or(redoable.get(&id)).map(text), VERSION));
    }
    drop(entries);
    batch.each(SET_UNDO_DATA, upgraded);
    batch.once_per_row(DROP_REDO, [(first, last)]);
    batch.each(KEEP_REDO, redos);
    // The old undo data may have been far larger than the new.
    batch.erases = true;
    batch.run(connection).await
}

/// Each row of `redo` in today's shape, and the undo data of the entries that those would put back.
async fn upgrade_redos(
    connection: &mut SqliteConnection,
    mut ahead: Snapshot,
    (first, last): (i64, i64),
) -> Result<(Vec<(i64, String, String)>, BTreeMap<i64, Vec<Earlier>>), StoreError> {
    let stored: Vec<(i64, String, String)> =
        sqlx::query_as(REDOS).persistent(false).bind(first).bind(last).fetch_all(&mut *connection).await?;
    let (mut redos, mut undo_data) = (Vec::new(), BTreeMap::new());
    for (id, entries, redo) in stored {
        let undone: Vec<(i64, String, i64)> =
            sqlx::query_as(UNDONE).persistent(false).bind(&entries).fetch_all(&mut *connection).await?;
        let version = undone.first().map_or(VERSION - 1, |(.., version)| *version);
        let Some(redo) = ahead.step_back(&redo, version) else { break };
        let mut behind = ahead.clone();
        for (id, earlier, version) in undone {
            undo_data.extend(behind.step_back(&earlier, version).map(|it| (id, it)));
        }
        redos.push((id, entries, text(&redo)));
    }
    Ok((redos, undo_data))
}

impl Snapshot {
    /// Goes back over one entry, and gives its undo data in today's shape.
    fn step_back(&mut self, stored: &str, version: i64) -> Option<Vec<Earlier>> {
        let mut upgraded = Vec::new();
        for WholeRecord { kind, key, json } in self.before(stored, version)? {
            let before = json.map(|json| (json, version));
            let after = self.records.remove(&(kind.clone(), key));
            // Reading each into a campaign fills in the defaults, as in the records that the edits will meet.
            let mut scratch = Campaign::blank(CampaignId::default());
            for record in [&before, &after] {
                scratch.records().into_iter().for_each(|(.., records)| records.settle());
                let json = record.as_ref().map(|(json, version)| upgrade(*version, &self.rules, &kind, json));
                scratch.put(&kind, key, json.as_deref()).ok()?;
            }
            upgraded.extend(scratch.earlier());
            self.records.extend(before.map(|before| ((kind, key), before)));
        }
        Some(upgraded)
    }

    /// The records that an entry changed, as they were before it.
    fn before(&self, stored: &str, version: i64) -> Option<Vec<WholeRecord>> {
        if version == 1 {
            return serde_json::from_str(stored).ok();
        }
        let whole = |Earlier { kind, key, edits }| {
            let after = self.records.get(&(kind.clone(), key));
            let mut record = after.map(|(json, _)| json.parse::<Value>()).transpose().ok()?;
            edits.into_iter().try_for_each(|edit: Edit| edit.apply(&mut record)).ok()?;
            Some(WholeRecord { kind, key, json: record.as_ref().map(text) })
        };
        serde_json::from_str::<Vec<Earlier>>(stored).ok()?.into_iter().map(whole).collect()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn whole_records_and_differences_both_come_out_as_differences_in_todays_shape() {
        // This record lacks `away`, which today's has.
        let records = [(("player".to_owned(), 1), (r#"{"active":"3"}"#.to_owned(), 2))];
        let mut snapshot = Snapshot {
            rules: crate::store::upgrade::rules_of(crate::rules::book::settings::Preset::Classic, None),
            records: records.into(),
        };
        let entry = |edits| json!([{"kind": "player", "key": 1, "edits": edits}]);
        let difference = entry(json!([[["active"], {"value": "2"}]]));
        assert_eq!(json!(snapshot.step_back(&difference.to_string(), 2)), difference);
        let whole = json!([{"kind": "player", "key": 1, "json": r#"{"active":"2","away":{}}"#}]);
        let upgraded = entry(json!([[["away"], {"value": {"until": null}}]]));
        assert_eq!(json!(snapshot.step_back(&whole.to_string(), 1)), upgraded);
        assert_eq!(snapshot.step_back("[7]", 1), None);
    }
}
