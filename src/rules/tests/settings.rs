//! The two presets, and the rule-set file's say in who a rule covers.

use strum::VariantArray;

use super::{character, rules};
use crate::rules::book::rulebook::Rulebook;
use crate::rules::book::settings::Preset::{Classic, Hyborian};
use crate::rules::book::settings::{Preset, Setting, Settings};
use crate::rules::magic::casting::casting_save;

#[test]
fn each_preset_starts_with_its_own_rules() {
    let rows = [
        ("hit-points", ["kept", "daily"]),
        ("death", ["ladder", "level"]),
        ("two-weapons", ["better-die", "stance"]),
        ("armour-class", ["descending", "ascending"]),
        ("smoothing soft-cover ammo-recovery jumping spell-study", ["on", "off"]),
        ("backstab criticals opportunity brawling subdual booze", ["off", "on"]),
        ("sanity encumbrance perilous-casting", ["off", "on"]),
        ("reroll-floor sanity-recovery", ["none"; 2]),
        ("drain-cap wages lodging", ["off"; 2]),
        ("bad-morning", ["lethal"; 2]),
        ("failed-casting", ["works"; 2]),
    ];
    for setting in Setting::VARIANTS {
        let row = rows.iter().find(|(names, _)| names.split(' ').any(|name| name == setting.to_string()));
        let values = [Classic, Hyborian].map(|preset| Settings::of(preset).get(*setting));
        assert_eq!(values, row.unwrap_or_else(|| panic!("{setting} has no row")).1, "{setting}");
    }
}

#[test]
fn a_class_marked_safe_casts_with_no_save() {
    let mut rules = rules(Hyborian, &[]);
    let edited = rules.book.text().replace("name = \"cleric\"", "name = \"cleric\"\nsafe-casting = true");
    rules.book = Rulebook::read(&edited, Preset::Hyborian).unwrap();
    let must_save = |class| casting_save(&character(class, 2, &rules), 1, &rules).is_some();
    assert_eq!(["cleric", "sorcerer"].map(must_save), [false, true]);
}
