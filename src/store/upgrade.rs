//! The one way from an older shape to today's, for records, undo data and exports alike.

use super::version_3::to_version_3;
use crate::campaign::state::CREATURE;
use crate::rules::book::rulebook::Rulebook;
use crate::rules::book::rules::Rules;
use std::borrow::Cow;

use serde::Deserialize;
use serde_json::{Value, json};
use strum::VariantArray;

use crate::campaign::scene::MAIN;
use crate::campaign::state::SETUP;
use crate::rules::book::settings::{Preset, Setting, Settings};

/// Of every record's shape, and so of the export. A new field with a default needs no step here.
pub const VERSION: i64 = 3;
pub const RULEBOOK: &str = "rulebook";

/// A record in today's shape. `rules` are its campaign's. JSON that is no record is left for the reader to refuse.
pub fn upgrade<'a>(version: i64, rules: &Rules, kind: &str, json: &'a str) -> Cow<'a, str> {
    let preset = rules.book.preset();
    if version == VERSION && kind != SETUP {
        return json.into();
    }
    let Ok(mut record) = serde_json::from_str::<Value>(json) else { return json.into() };
    if version < 2 {
        to_version_2(preset, kind, &mut record);
    }
    if version < 3 {
        to_version_3(rules, kind, &mut record);
    }
    if let Some(Value::Object(settings)) = record.get_mut("settings").filter(|_| kind == SETUP) {
        for setting in Setting::VARIANTS {
            settings.entry(setting.to_string()).or_insert_with(|| Settings::of(preset).get(*setting).into());
        }
    }
    record.to_string().into()
}

fn to_version_2(preset: Preset, kind: &str, record: &mut Value) {
    match (kind, record) {
        (RULEBOOK, Value::Object(source)) => drop(source.entry("built-in").or_insert(json!(preset))),
        (CREATURE, creature) => {
            if let Some(Value::Object(sheet)) = creature.pointer_mut("/role/character") {
                let gold = sheet.shift_remove("gold").unwrap_or(0.into());
                sheet.insert("coins".to_owned(), json!({"gp": gold}));
            }
        }
        ("offer", offer) => *offer = json!({"scene": MAIN, "offer": offer}),
        _ => {}
    }
}

/// The rules that a campaign's older records are read by. `rulebook` is that record, with its version.
pub fn rules_of(preset: Preset, rulebook: Option<(&str, i64)>) -> Rules {
    let built_in = Rules { settings: Settings::of(preset), book: Rulebook::built_in(preset) };
    let own = rulebook
        .and_then(|(json, version)| serde_json::from_str(&upgrade(version, &built_in, RULEBOOK, json)).ok());
    Rules { book: own.unwrap_or(built_in.book), ..built_in }
}

/// The preset that a setup of any version names.
pub fn preset_in(setup: &str) -> Option<Preset> {
    Preset::deserialize(&serde_json::from_str::<Value>(setup).ok()?["preset"]).ok()
}
