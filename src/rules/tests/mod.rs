//! The rules' numbers and odds. How each rule plays is in `tests/transcripts`.

use crate::dice::Roller;
use crate::rules::book::monsters::Monster;
use crate::rules::combat::pattern::Pattern;
use crate::rules::cup::Cup;
use crate::rules::treasure::goods::{self, Goods};

mod classic_tables;
mod enumeration;
mod gear;
mod hyborian_tables;
mod odds;
mod settings;

use super::book::figures::Class;
use super::book::kinds::SaveKind;
use super::book::rulebook::Rulebook;
use super::book::rules::Rules;
use super::book::settings::{Preset, Settings};
use super::creature::{Creature, Role};
use super::party::sheet::{Scores, Sheet};
use super::save::Save;
use super::treasure::item::Item;
use crate::ids::UserId;
use crate::text::{Name, keyword};

const FIVE_SAVES: [SaveKind; 5] =
    [SaveKind::Death, SaveKind::Wands, SaveKind::Paralysis, SaveKind::Breath, SaveKind::Spells];

fn rules(preset: Preset, changes: &[(&str, &str)]) -> Rules {
    let change = |settings: Settings, (setting, value): &(&str, &str)| {
        settings.with(keyword(setting).unwrap(), value).unwrap()
    };
    Rules { settings: changes.iter().fold(Settings::of(preset), change), book: Rulebook::built_in(preset) }
}

/// With 10 in every score, and 10 hit points.
fn character(class: &str, level: i64, rules: &Rules) -> Creature {
    let sheet = Sheet::new(rules.book.find_class(class).unwrap(), level, Scores([10; 6]), UserId(1)).unwrap();
    let sheet = Sheet { rolled_level: level, ..sheet };
    Creature::new(Name::new("Gorm").unwrap(), 10, Role::Character(Box::new(sheet)))
}

fn foe(hit_dice: &str) -> Creature {
    let monster = Monster { hd: hit_dice.to_owned(), ..Monster::default() };
    let foe = Pattern::of(&Name::new("Orc").unwrap(), &monster, &rules(Preset::Classic, &[])).unwrap().foe;
    Creature::new(Name::new("Orc").unwrap(), 10, Role::Foe(Box::new(foe)))
}

fn item(typed: &str, rules: &Rules) -> Item {
    let (listed, mut roller) = (goods::read(typed, rules).unwrap().goods, NoDice);
    Goods::of(&listed, rules, &mut Cup::new(&mut roller).open()).unwrap().items.remove(0)
}

struct NoDice;

impl Roller for NoDice {
    fn roll(&mut self, sides: u32) -> u32 {
        panic!("a d{sides} was thrown")
    }
}

fn saves(creature: &Creature, rules: &Rules) -> Vec<i64> {
    FIVE_SAVES.iter().map(|kind| Save::against(creature, *kind, rules).target).collect()
}

/// Each class's hit die, last level with a die, hit points a level after that, and level cap.
fn hit_dice(rules: &Rules) -> Vec<(&str, [i64; 4])> {
    let numbers = |it: &Class| [it.hit_die.0, it.last_die_level.0, it.hp_per_later_level.0, it.level_cap()];
    rules.book.classes().map(|class| (class.name.as_typed(), numbers(class))).collect()
}

fn classes_with(rules: &Rules, quality: impl Fn(&Class) -> bool) -> Vec<&str> {
    rules.book.classes().filter(|class| quality(class)).map(|class| class.name.as_typed()).collect()
}

fn experience(class: &str, rules: &Rules) -> String {
    let class = rules.book.find_class(class).unwrap();
    (1..).map_while(|level| class.xp_for(level)).map(|xp| xp.to_string()).collect::<Vec<_>>().join(" ")
}

/// For each level, `2/1`, or `-` for none.
fn slots(class: &str, rules: &Rules) -> Vec<String> {
    let class = rules.book.find_class(class).unwrap();
    let row = |level| class.slots_at(level).iter().map(i64::to_string).collect::<Vec<_>>().join("/");
    (1..=class.level_cap()).map(row).map(|row| if row.is_empty() { "-".to_owned() } else { row }).collect()
}

/// Spreads `(highest score, modifier)` over the scores 3 to 18.
fn modifiers(bands: &[(i64, i64)]) -> Vec<i64> {
    (3..=18).map(|score| bands.iter().find(|(highest, _)| score <= *highest).unwrap().1).collect()
}
