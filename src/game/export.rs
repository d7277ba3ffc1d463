//! A campaign as one JSON file. `docs/formats.md` describes it.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::campaign::{Player, Time};
use super::log::Entry;
use super::requests::Request;
use super::rolls::SecretRoll;
use super::table::Table;
use crate::ids::{ChannelId, CreatureId, RequestId, UserId};
use crate::limits;
use crate::refusal::Outcome;
use crate::rules::Rules;
use crate::rules::creature::{Creature, Role, Status, ThisRound};
use crate::rules::foe::Foe;
use crate::rules::rulebook::Rulebook;
use crate::rules::settings::{Preset, Settings};
use crate::rules::sheet::Sheet;
use crate::secret::Secret;
use crate::text::Name;

pub const FORMAT: i64 = 1;
/// A sheet's fields that the file shows beside the name.
pub const HOISTED: [&str; 3] = ["class", "level", "sanity"];
/// Where sanity goes while its rule is off, and `sanity` is null.
pub const DORMANT_SANITY: &str = "sanity_while_off";

/// `C` is a character: JSON in the file's own shape when writing, and a [`Listed`] once read.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Export<C> {
    pub format: i64,
    pub name: Name,
    pub rules: Preset,
    pub settings: Settings,
    pub pace: Option<i64>,
    pub rulebook: Rulebook,
    pub channels: BTreeSet<ChannelId>,
    pub time: Time,
    pub characters: Vec<C>,
    pub players: BTreeMap<UserId, Player>,
    pub requests: BTreeMap<RequestId, Request>,
    pub secrets: BTreeMap<i64, SecretRoll>,
    pub log: Vec<Entry>,
}

/// A character or foe in the file, before its class, level and sanity are lifted out of its sheet.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Listed {
    pub name: Name,
    pub hp: Option<i64>,
    pub max_hp: Option<i64>,
    pub status: Status,
    pub countdown: Option<Secret<i64>>,
    pub id: CreatureId,
    #[serde(rename = "ascending_ac")]
    pub ac: Option<i64>,
    pub save: Option<i64>,
    #[serde(default)]
    pub subdual: i64,
    #[serde(default)]
    pub knocked_out: bool,
    #[serde(default)]
    pub exposed: u8,
    pub tending: Option<CreatureId>,
    #[serde(default)]
    pub round: ThisRound,
    pub sheet: Option<Sheet>,
    pub foe: Option<Foe>,
}

fn listed(id: CreatureId, creature: &Creature, rules: &Rules) -> serde_json::Value {
    let Creature {
        name,
        hp,
        max_hp,
        status,
        countdown,
        ac,
        save,
        subdual,
        knocked_out,
        exposed,
        tending,
        round,
        role,
    } = creature.clone();
    let (sheet, foe) = match role {
        Role::Character(sheet) => (Some(*sheet), None),
        Role::Foe(foe) => (None, Some(*foe)),
    };
    let (hp, max_hp) = Some((hp, max_hp)).filter(|_| max_hp > 0).unzip();
    let listed = Listed {
        name,
        hp,
        max_hp,
        status,
        countdown,
        id,
        ac,
        save,
        subdual,
        knocked_out,
        exposed,
        tending,
        round,
        sheet,
        foe,
    };
    let serde_json::Value::Object(mut fields) = serde_json::json!(listed) else {
        unreachable!("a struct is an object")
    };
    let [class, level, mut sanity] =
        HOISTED.map(|key| fields["sheet"].as_object_mut().and_then(|sheet| sheet.shift_remove(key)));
    if let Some(sheet) = fields["sheet"].as_object_mut().filter(|_| !rules.settings.sanity.is_on()) {
        sheet.insert(DORMANT_SANITY.to_owned(), sanity.take().into());
    }
    let insane = sanity.as_ref().map(|sanity| *sanity == 0);
    for (place, key, value) in [
        (1, "class", class),
        (2, "level", level),
        (7, "sanity", sanity),
        (8, "insane", insane.map(Into::into)),
    ] {
        fields.shift_insert(place, key.to_owned(), value.into());
    }
    fields.into()
}

pub struct Exported {
    pub name: Name,
    pub entries: usize,
}

impl Export<serde_json::Value> {
    pub fn of(table: &mut Table) -> Outcome<Self> {
        table.require_gm()?;
        let campaign = &*table.campaign;
        Ok(Self {
            format: FORMAT,
            name: campaign.setup.name.clone(),
            rules: campaign.setup.preset,
            settings: campaign.setup.settings,
            pace: campaign.setup.pace,
            rulebook: campaign.rulebook.clone(),
            channels: campaign.seats.channels.clone(),
            time: campaign.time.clone(),
            characters: campaign
                .creatures
                .iter()
                .map(|(id, creature)| listed(*id, creature, &table.rules))
                .collect(),
            players: campaign.players.clone(),
            requests: campaign.requests.clone(),
            secrets: campaign.secrets.clone(),
            log: Vec::new(),
        })
    }

    /// The file, with as much of `recent`, which is newest first, as leaves it small enough to import.
    pub fn write(mut self, recent: Vec<Entry>) -> Outcome<(Exported, Vec<u8>)> {
        fn pretty(value: &impl Serialize) -> Vec<u8> {
            serde_json::to_vec_pretty(value).expect("an export is plain data")
        }
        let state = limits::UPLOAD.check(pretty(&self).len())?;
        // A tenth is kept free, for an editor that indents more deeply or ends lines with CRLF.
        let mut room = limits::UPLOAD.most * 9 / 10 - state;
        let fits = |entry: &Entry| {
            room -= pretty(&[[entry]]).len() as i64;
            room >= 0
        };
        self.log = recent.into_iter().take_while(fits).collect();
        self.log.reverse();
        Ok((Exported { name: self.name.clone(), entries: self.log.len() }, pretty(&self)))
    }
}
