//! Reading a server's state into memory.

use std::collections::BTreeMap;

use sqlx::SqliteConnection;

use super::blocking::off_the_runtime_if;
use super::error::StoreError;
use super::upgrade::{RULEBOOK, VERSION, preset_in, rules_of, upgrade};
use crate::campaign::fit::require_rulebook_fits;
use crate::campaign::guild::Guild;
use crate::campaign::state::SETUP;
use crate::ids::CampaignId;
use crate::post::Letter;
use crate::rules::book::rules::Rules;
use crate::rules::book::settings::Preset;
use crate::wall_clock::UnixTime;
use std::collections::BTreeSet;

/// Bytes of records that take some milliseconds to read.
const LONG_TO_READ: usize = 200 << 10;

/// A letter has no kind.
type Row = (i64, Option<String>, i64, String, i64);

#[derive(Default)]
pub struct Contents {
    pub guild: Guild,
    pub outbox: Vec<Letter>,
    /// The sound campaigns that are stored in an older shape, with their rules.
    pub outdated: BTreeMap<CampaignId, Rules>,
}

pub async fn read(connection: &mut SqliteConnection) -> Result<Contents, StoreError> {
    const EVERYTHING: &str = "SELECT campaign, kind, key, json, version FROM records UNION ALL SELECT 0, NULL, 0, json, 0 FROM outbox";
    let rows: Vec<Row> = sqlx::query_as(EVERYTHING).persistent(false).fetch_all(connection).await?;
    let size: usize = rows.iter().map(|(.., json, _)| json.len()).sum();
    off_the_runtime_if(size > LONG_TO_READ, || Contents::of(rows))
}

impl Contents {
    fn of(rows: Vec<Row>) -> Result<Self, StoreError> {
        let setups = rows.iter().filter(|(_, kind, ..)| kind.as_deref() == Some(SETUP));
        let presets: BTreeMap<_, _> =
            setups.filter_map(|(id, _, _, json, _)| Some((*id, preset_in(json)?))).collect();
        // A rule-set file is slow to read, so only a campaign with older records has it read for this.
        let old: BTreeSet<_> = rows
            .iter()
            .filter(|(_, kind, .., version)| kind.is_some() && *version < VERSION)
            .map(|(id, ..)| *id)
            .collect();
        let books =
            rows.iter().filter(|(id, kind, ..)| kind.as_deref() == Some(RULEBOOK) && old.contains(id));
        let books: BTreeMap<_, _> =
            books.map(|(id, _, _, json, version)| (*id, (json.as_str(), *version))).collect();
        let rules: BTreeMap<_, _> =
            presets.into_iter().map(|(id, preset)| (id, rules_of(preset, books.get(&id).copied()))).collect();
        let Self { mut guild, mut outbox, mut outdated } = Self::default();
        for (campaign, kind, key, json, version) in rows {
            let Some(kind) = kind else {
                outbox.push(serde_json::from_str(&json)?);
                continue;
            };
            let rules = rules.get(&campaign).cloned().unwrap_or_else(|| rules_of(Preset::Classic, None));
            let loaded =
                guild.load(CampaignId(campaign), &kind, key, &upgrade(version, &rules, &kind, &json));
            loaded.map_err(|_| StoreError::Damaged(format!("a {kind} record cannot be read")))?;
            outdated.extend((version < VERSION).then_some((CampaignId(campaign), rules)));
        }
        for campaign in guild.campaigns.values_mut() {
            campaign.is_damaged |= require_rulebook_fits(campaign).is_err();
        }
        guild.settle();
        outbox.sort_by_key(|letter| letter.id);
        outdated.retain(|id, _| guild.campaigns.get(id).is_some_and(|campaign| !campaign.is_damaged));
        Ok(Self { guild, outbox, outdated })
    }

    /// When a letter is next to be sent, or a reminder written.
    pub fn due(&self) -> Option<UnixTime> {
        let has_mail = self.outbox.iter().any(|letter| letter.to.held_for().is_none());
        has_mail.then_some(0).or_else(|| self.guild.next_alarm())
    }
}
