//! Version 2 kept a foe's powers, an item's magic and a table's harm as English, and read it during play. This reads it, once.

use serde::Deserialize;
use serde_json::{Value, json};

use crate::campaign::state::{CREATURE, SCENE};
use crate::rules::book::format_2::was_built_in;
use crate::rules::book::monsters::Monster;
use crate::rules::book::rules::Rules;
use crate::rules::combat::foe::Foe;
use crate::rules::combat::pattern::{Pattern, arm, attack_routine};
use crate::rules::power::step::When;
use crate::rules::treasure::gear::Gear;
use crate::rules::treasure::item::Item;
use crate::text::{Name, Text};

pub fn to_version_3(rules: &Rules, kind: &str, record: &mut Value) {
    match kind {
        CREATURE => creature(rules, record),
        SCENE => {
            for stored in
                record.pointer_mut("/haul/magic").and_then(Value::as_array_mut).into_iter().flatten()
            {
                if let Ok(mut item) = Item::deserialize(&*stored) {
                    item.read_name(rules);
                    *stored = json!(item);
                }
            }
        }
        "table" => {
            for row in members(record, "/rows") {
                row.extend(
                    row.get("text")
                        .and_then(|text| rules.book.entry_steps(text.as_str()?))
                        .map(|does| ("does".to_owned(), does.into())),
                );
            }
        }
        _ => {}
    }
}

/// The objects in a list, if there is one at this place.
fn members<'a>(
    record: &'a mut Value,
    place: &str,
) -> impl Iterator<Item = &'a mut serde_json::Map<String, Value>> + use<'a> {
    record
        .pointer_mut(place)
        .and_then(Value::as_array_mut)
        .into_iter()
        .flatten()
        .filter_map(Value::as_object_mut)
}

fn creature(rules: &Rules, record: &mut Value) {
    for effect in members(record, "/effects") {
        let gained = match effect.get("name").and_then(Value::as_str) {
            Some("charmed") => "changes-side",
            Some("petrified") => "suspended",
            Some("invisible") => "unseen",
            Some("prone") => "can-be-shed",
            _ => continue,
        };
        // What shows cannot be secret.
        if effect.get("secret") != Some(&true.into()) {
            effect
                .get_mut("does")
                .and_then(Value::as_object_mut)
                .map(|does| does.insert(gained.to_owned(), true.into()));
        }
    }
    if let Some(stored) = record.pointer_mut("/role/character/gear")
        && let Ok(mut gear) = Gear::deserialize(&*stored)
    {
        gear.put_on_protection(rules);
        gear.all_items_mut().for_each(|it| it.read_name(rules));
        *stored = json!(gear);
    }
    let Some(Value::Object(foe)) = record.pointer_mut("/role/foe") else { return };
    let moved = ["hurt_for", "seared"].map(|field| (field, foe.shift_remove(field)));
    if let Ok(read) = Foe::deserialize(Value::Object(foe.clone())) {
        record["role"]["foe"] = json!(with_powers(read, rules));
    }
    for (field, value) in moved {
        value.into_iter().for_each(|value| record[field] = value);
    }
}

fn with_powers(mut foe: Foe, rules: &Rules) -> Foe {
    let (undead, notes) = (foe.undead, foe.notes.as_ref().map_or("", Text::as_typed));
    // A foe may have been renamed, so its notes say which monster it was.
    let mut monsters = rules.book.monsters.iter().filter(|(name, _)| was_built_in(name.as_typed(), notes));
    let own = monsters.clone().find(|(name, _)| foe.band.as_ref().is_some_and(|band| band.matches(name)));
    let is_like = |(name, monster): &(&Name, &Monster)| {
        Pattern::of(name, monster, rules).is_ok_and(|it| {
            (it.foe.hit_dice, it.foe.morale) == (foe.hit_dice, foe.morale)
                && foe.attack_notes.first() == it.foe.attack_notes.first()
        })
    };
    if let Some(Ok(like)) =
        own.or_else(|| monsters.find(is_like)).map(|(name, monster)| Pattern::of(name, monster, rules))
    {
        foe.set_powers(like.foe.written());
        foe.powers.retain(|it| !matches!(it.when, When::OnArrival | When::OnEncounter));
        foe.notes = like.foe.notes;
        // A gaze or an aura was among its attacks, and is now a power.
        let is_a_power = |nth: usize| {
            let name = foe.attack_notes.get(nth).and_then(|it| it.name.as_ref());
            name.is_some_and(|name| like.foe.attack_notes.iter().all(|it| it.name.as_ref() != Some(name)))
                && foe.attacks.len() >= like.foe.attacks.len()
                && (foe.attacks[nth].range() == (0, 0) || foe.powers.iter().any(|it| Some(&it.name) == name))
        };
        let kept = (0..foe.attacks.len()).filter(|nth| !is_a_power(*nth));
        (foe.attacks, foe.attack_notes) = kept
            .map(|nth| (foe.attacks[nth].clone(), foe.attack_notes.get(nth).cloned().unwrap_or_default()))
            .unzip();
    }
    let (mut read, notes) = (foe.clone(), foe.notes.as_ref().map_or("", Text::as_typed));
    let is_read = arm(&mut read, &attack_routine(&foe), notes, &rules.book).is_ok();
    let foe = if is_read { read } else { foe };
    // The GM may have said so by hand.
    Foe { undead: undead.or(foe.undead), ..foe }
}
