//! Laying an uploaded rule-set file over the built-in one, so that it gains whatever later releases add.

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::format_2::was_built_in;
use crate::text::fold;

/// A file of format 1 was a whole copy, in which to leave one of these out of an entry was to turn it off.
const OPTIONAL_IN_FORMAT_1: [&str; 17] = [
    "aliases",
    "save-bonus",
    "slots",
    "spellbook",
    "safe-casting",
    "better-die",
    "extra-items",
    "damage",
    "melee",
    "thrown",
    "ammunition",
    "two-handed",
    "off-hand",
    "armour",
    "shield",
    "points-worn",
    "size",
];
/// Sections whose members are entries with fields of their own. In the others a member is one figure.
const OF_ENTRIES: [&str; 10] = [
    "gear",
    "items",
    "conditions",
    "spells",
    "skills",
    "prices",
    "riders",
    "terrain",
    "carriers",
    "pursuers",
];

/// Gives `file` each section, entry and field that it lacks.
pub fn lay_over<'a>(file: &mut DeTable<'a>, beneath: DeTable<'a>, format: i64) {
    // To leave a class out of a whole copy was to ban it.
    let is_a_whole_copy =
        format == 1 && ["modifiers", "foes"].iter().all(|section| file.contains_key(*section));
    for (section, below) in beneath {
        let Some(own) = file.get_mut(&section) else {
            file.insert(section, below);
            continue;
        };
        match (own.get_mut(), below.into_inner()) {
            (DeValue::Array(own), DeValue::Array(below)) if section.get_ref() == "class" => {
                for class in below {
                    let theirs = names(&class);
                    match own.iter_mut().find(|it| names(it).iter().any(|name| theirs.contains(name))) {
                        Some(own) if names(own).first() == theirs.first() => {
                            let is_whole = format == 1 && own.get_ref().get("xp").is_some();
                            fill(own, class, is_whole);
                        }
                        // A class of the file's own has taken one of its names.
                        Some(_) => {}
                        None if is_a_whole_copy => {}
                        None => own.push(class),
                    }
                }
            }
            (DeValue::Table(own), DeValue::Table(below)) => {
                for (name, entry) in below {
                    match own.iter_mut().find(|(known, _)| fold(known.get_ref()) == fold(name.get_ref())) {
                        Some((_, own)) if section.get_ref() == "monsters" => {
                            fill_monster(name.get_ref(), own, entry)
                        }
                        Some((_, own)) if OF_ENTRIES.contains(&&**section.get_ref()) => {
                            fill(own, entry, format == 1)
                        }
                        Some(_) => {}
                        None => drop(own.insert(name, entry)),
                    }
                }
            }
            _ => {}
        }
    }
}

/// A monster with notes of the file's own takes its powers from those, and not from the built-in one.
fn fill_monster<'a>(name: &str, own: &mut Spanned<DeValue<'a>>, mut below: Spanned<DeValue<'a>>) {
    if let (DeValue::Table(own), DeValue::Table(below)) = (own.get_mut(), below.get_mut()) {
        for field in ["notes", "attacks"] {
            if own
                .get(field)
                .and_then(|it| it.get_ref().as_str())
                .is_some_and(|words| was_built_in(name, words))
            {
                own.remove(field);
            }
        }
        if own.contains_key("notes") {
            below.remove("powers");
        }
    }
    fill(own, below, false);
}

fn fill<'a>(own: &mut Spanned<DeValue<'a>>, below: Spanned<DeValue<'a>>, is_whole: bool) {
    if let (DeValue::Table(own), DeValue::Table(below)) = (own.get_mut(), below.into_inner()) {
        for (field, value) in below {
            if !(own.contains_key(&field) || is_whole && OPTIONAL_IN_FORMAT_1.contains(&&**field.get_ref())) {
                own.insert(field, value);
            }
        }
    }
}

/// A class's name, and then its aliases.
fn names(class: &Spanned<DeValue>) -> Vec<String> {
    let aliases = class.get_ref().get("aliases").and_then(|it| it.get_ref().as_array());
    let all = class.get_ref().get("name").into_iter().chain(aliases.into_iter().flatten());
    all.filter_map(|it| it.get_ref().as_str()).map(fold).collect()
}
