//! How an export's fields stand to a campaign's records. `docs/formats.md` describes the file.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;
use serde_json::{Map, Value, json};

use crate::campaign::scene::MAIN;
use crate::campaign::state::{CREATURE, Campaign, SCENE, SETUP, Setup};
use crate::ids::{CampaignId, CreatureId};
use crate::markdown::{clip, escape};
use crate::refusal::Mistake;
use crate::rules::book::rules::Rules;
use crate::rules::book::settings::Preset;
use crate::rules::creature::Creature;
use crate::store::upgrade::{VERSION, rules_of, upgrade};

/// A sheet's fields that the file shows beside the name.
const HOISTED: [&str; 3] = ["class", "level", "sanity"];
/// Where sanity goes while its rule is off, and `sanity` is null.
const DORMANT_SANITY: &str = "sanity_while_off";
/// Fields that hold records by their keys, and those records' kinds.
const KEYED: [(&str, &str); 12] = [
    ("bestiary", "monster"),
    ("tables", "table"),
    ("room_states", "room"),
    ("door_states", "way"),
    ("adventure_maps", "picture"),
    ("scenes", SCENE),
    ("players", "player"),
    ("requests", "request"),
    ("secrets", "secret"),
    ("portraits", "portrait"),
    ("notes", "note"),
    ("quiet", "quiet"),
];

#[derive(Debug, thiserror::Error)]
#[error("That export has a mistake at {}: {}", escape(&clip(.0, 100)), escape(&clip(.1, 400)))]
pub struct Misread(pub String, pub String);

impl Mistake for Misread {}

/// The file's fields, apart from `format`, `characters` and `log`.
pub fn fields_of(campaign: &Campaign) -> Value {
    let Setup { name, preset, settings, pace, paused_at, wandering, players_draw_the_map } = &*campaign.setup;
    let apart: BTreeMap<_, _> = campaign.scenes.iter().filter(|(id, _)| **id != MAIN).collect();
    let mut time = json!(campaign.scenes[MAIN]);
    let haul = take(&mut time, "haul");
    let adventures = campaign.adventures.iter().map(|(id, adventure)| {
        let mut listed = json!(adventure);
        listed["id"] = id.to_string().into();
        listed
    });
    json!({ "name": name, "rules": preset, "settings": settings, "pace": pace, "rulebook": *campaign.rulebook,
        "channels": campaign.seats.channels, "time": time, "haul": haul, "scenes": apart,
        "bestiary": *campaign.bestiary, "tables": *campaign.tables, "players": *campaign.players,
        "adventures": adventures.collect::<Vec<_>>(), "room_states": *campaign.rooms, "door_states": *campaign.ways,
        "adventure_maps": *campaign.pictures,
        "requests": *campaign.requests, "secrets": *campaign.secrets,
        "portraits": *campaign.portraits, "notes": *campaign.notebook, "quiet": *campaign.quiet, "paused_at": paused_at,
        "wandering": wandering, "stashes": campaign.stashes.values().collect::<Vec<_>>(),
        "players_draw_the_map": players_draw_the_map,
    })
}

/// One of the file's `characters`.
pub fn listed(id: CreatureId, creature: &Creature, rules: &Rules) -> Value {
    let mut own = json!(creature);
    let mut role = take(&mut own, "role");
    let (mut sheet, foe) = (take(&mut role, "character"), take(&mut role, "foe"));
    let [class, level, mut sanity] = HOISTED.map(|key| take(&mut sheet, key));
    if sheet.is_object() && !rules.settings.sanity.is_on() {
        sheet[DORMANT_SANITY] = sanity.take();
    }
    let [hp, max_hp] = ["hp", "max_hp"].map(|key| Some(take(&mut own, key)).filter(|_| creature.max_hp > 0));
    let mut listed = json!({
        "name": creature.name, "class": class, "level": level, "hp": hp, "max_hp": max_hp, "status": creature.status,
        "countdown": creature.countdown, "sanity": sanity, "insane": sanity.as_i64().map(|sanity| sanity == 0),
        "id": id, "ascending_ac": take(&mut own, "ac"),
    });
    (own["sheet"], own["foe"]) = (sheet, foe);
    for (key, value) in own.as_object_mut().into_iter().flatten() {
        listed[key] = value.take();
    }
    listed
}

pub fn take(object: &mut Value, key: &str) -> Value {
    object.as_object_mut().and_then(|fields| fields.shift_remove(key)).unwrap_or_default()
}

/// The way back from [`listed`].
fn record_of(version: i64, mut listed: Value) -> Result<Value, &'static str> {
    if take(&mut listed, "insane") == true && listed["sanity"].as_i64() > Some(0) {
        return Err("The character is `insane`, with `sanity` above 0.");
    }
    let (mut sheet, foe) = (take(&mut listed, "sheet"), take(&mut listed, "foe"));
    let hoisted = HOISTED.map(|key| (key, take(&mut listed, key)));
    listed["role"] = match (sheet.is_object(), foe.is_object()) {
        (true, false) => {
            sheet["sanity"] = take(&mut sheet, DORMANT_SANITY);
            let gold = if version > 1 { take(&mut sheet, "gold") } else { Value::Null };
            if !gold.is_null() && sheet.get("coins").is_none() {
                sheet["coins"] = json!({"gp": gold});
            }
            if !gold.is_null() && gold != sheet["coins"]["gp"] {
                return Err(
                    "Its `gold` and the `gp` of its `coins` differ. They are the same coins: change both, or delete `gold`.",
                );
            }
            hoisted.into_iter().filter(|(_, it)| !it.is_null()).for_each(|(key, it)| sheet[key] = it);
            json!({"character": sheet})
        }
        (false, true) => json!({"foe": foe}),
        _ => return Err("It needs either a `sheet` or a `foe`."),
    };
    listed["ac"] = take(&mut listed, "ascending_ac");
    for key in ["hp", "max_hp"] {
        listed[key] = Some(listed[key].take()).filter(|it| !it.is_null()).unwrap_or(0.into());
    }
    Ok(listed)
}

/// Fills a campaign with the file's records, each upgraded from `version`. Its channels are the file's.
pub fn campaign_of(
    version: i64,
    mut file: Value,
    characters: impl Iterator<Item = Value>,
) -> Result<Campaign, Misread> {
    let mut field = |key| take(&mut file, key);
    let mistake = |at: &str, cause: &str| Misread(at.to_owned(), cause.to_owned());
    let preset = Preset::deserialize(field("rules")).map_err(|error| mistake("rules", &error.to_string()))?;
    let mut campaign = Campaign::blank(CampaignId::default());
    let rulebook = field("rulebook");
    let rules = rules_of(preset, (version < VERSION).then_some((&rulebook.to_string(), version)));
    let mut put = |at: &str, kind, key: &str, record: Value| {
        let key = key.parse().map_err(|_| mistake(at, "Its id is not a number in quotes."))?;
        let put = campaign.put(kind, key, Some(&upgrade(version, &rules, kind, &record.to_string())));
        put.map_err(|it| Misread(format!("{at}.{}", it.path).trim_matches('.').to_owned(), it.cause))
    };
    let wandering = Some(field("wandering")).filter(|it| !it.is_null()).unwrap_or(json!({}));
    let setup = json!({"wandering": wandering, "name": field("name"), "preset": preset, "settings": field("settings"), "pace": field("pace"), "paused_at": field("paused_at"),
        "players_draw_the_map": field("players_draw_the_map") == true});
    put("", SETUP, "0", setup)?;
    put("rulebook", "rulebook", "0", rulebook)?;
    put("", "seats", "0", json!({"gms": [], "channels": field("channels")}))?;
    let (mut time, haul) = (field("time"), field("haul"));
    if time.is_object() && !haul.is_null() {
        time["haul"] = haul;
    }
    put("time", SCENE, "0", time)?;
    for (name, kind) in KEYED {
        let records = Option::<Map<_, _>>::deserialize(field(name))
            .map_err(|error| mistake(name, &error.to_string()))?;
        records
            .into_iter()
            .flatten()
            .try_for_each(|(key, it)| put(&format!("{name}.{key}"), kind, &key, it))?;
    }
    let adventures = Option::<Vec<Value>>::deserialize(field("adventures"))
        .map_err(|error| mistake("adventures", &error.to_string()))?;
    let stashes = Option::<Vec<Value>>::deserialize(field("stashes"))
        .map_err(|error| mistake("stashes", &error.to_string()))?;
    for (index, stash) in stashes.into_iter().flatten().enumerate() {
        put(&format!("stashes[{index}]"), "stash", &index.to_string(), stash)?;
    }
    let mut ids = BTreeSet::new();
    for (index, mut listed) in adventures.into_iter().flatten().enumerate() {
        let (at, id) = (format!("adventures[{index}]"), take(&mut listed, "id"));
        let id = id.as_str().filter(|id| ids.insert(id.parse::<i64>().ok()));
        put(
            &at,
            "adventure",
            id.ok_or_else(|| mistake(&at, "Its `id` is missing, or used twice."))?,
            listed,
        )?;
    }
    ids.clear();
    for (index, mut listed) in characters.enumerate() {
        let (at, id) = (format!("characters[{index}]"), take(&mut listed, "id"));
        let id = id.as_str().filter(|id| ids.insert(id.parse::<i64>().ok()));
        let id = id.ok_or_else(|| mistake(&at, "Its `id` is missing, or used twice."))?;
        put(&at, CREATURE, id, record_of(version, listed).map_err(|cause| mistake(&at, cause))?)?;
    }
    match file.as_object().and_then(|rest| rest.keys().next()) {
        Some(unknown) => Err(mistake("the top level", &format!("unknown field `{unknown}`"))),
        None => Ok(campaign),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// They are about messages and people in one server.
    const LEFT_BEHIND: [&str; 6] = ["map", "offer", "seats", "tallies", "board", "draft"];

    #[test]
    fn every_kind_of_record_is_exported_or_is_known_to_stay_behind() {
        let mut campaign = Campaign::blank(CampaignId::default());
        let fields = fields_of(&campaign);
        for (kind, ..) in campaign.records() {
            let is_keyed = KEYED.iter().any(|(name, keyed)| *keyed == kind && fields[name].is_object());
            let has_its_own_fields = [SETUP, "rulebook", "adventure", "stash", CREATURE].contains(&kind);
            assert!(is_keyed || has_its_own_fields || LEFT_BEHIND.contains(&kind), "no export has {kind}");
        }
    }
}
