//! What each spell, monster's power and item does, word for word. Both rule sets share the last two.
//! The dice are scripted: a
//! d20 shows 11, and any other die 3 or its top face. `tests/fixtures/rows` has the outcomes.

use std::path::Path;

use toml::de::{DeTable, DeValue};

use super::game::{Game, PLAIN};
use crate::playback::compare;

/// A row's name, and those of its fields that are text or lists of it.
struct Row(String, Vec<(String, String)>);

impl Row {
    fn field(&self, name: &str) -> &str {
        self.1.iter().find(|(known, _)| known == name).map_or("", |(_, text)| text)
    }

    /// The name and the options of each power in a field.
    fn powers(&self, field: &str) -> Vec<(&str, &str)> {
        let heads = self.field(field).split([';', '\n']).filter_map(|it| Some(it.split_once(':')?.0.trim()));
        heads
            .filter(|it| !it.contains(['"', '.']))
            .map(|it| it.split_once(" (").unwrap_or((it, "")))
            .collect()
    }
}

fn text(value: &DeValue) -> String {
    match value {
        DeValue::Array(all) => all.iter().map(|it| text(it.get_ref())).collect(),
        other => other.as_str().unwrap_or_default().to_owned(),
    }
}

/// Everyone is hurt, so that healing shows, and hits on 11.
async fn start(preset: &str, section: &str) -> (Game, Vec<Row>) {
    let mut game = Game::empty().await;
    game.0.dice().set_policy(|sides| if sides == 20 { 11 } else { sides.min(3) });
    game.play(&format!("/campaign create Barrow {preset}")).await;
    let (elf, dwarf) = if preset == "classic" { ("elf", "dwarf") } else { ("sorcerer", "fighter") };
    for (name, class, level) in
        [("Gorm", "fighter", 3), ("Elva", elf, 3), ("Odo", "cleric", 4), ("Dur", dwarf, 3)]
    {
        game.play(&format!(
            "/char create {name} {class} level:{level} {PLAIN} hp:500\n/damage 20 target:{name}\n/gear add club who:{name}"
        ))
        .await;
    }
    game.play("/foe add Thug hd:2 hp:500 ac:9\n/damage 20 target:Thug").await;
    let file = game.download("/campaign classes").await;
    let file = DeTable::parse(&file).unwrap().into_inner();
    let fields = |row: &DeValue| {
        row.as_table()
            .unwrap()
            .iter()
            .map(|(name, it)| (name.get_ref().to_string(), text(it.get_ref())))
            .collect()
    };
    let rows = file[section].get_ref().as_table().unwrap().iter();
    (game, rows.map(|(name, row)| Row(name.get_ref().to_string(), fields(row.get_ref()))).collect())
}

/// Plays `setup` unrecorded, records `lines` without their entries' numbers, and takes it all back.
async fn record(game: &mut Game, setup: &str, lines: &[String]) -> String {
    let mark = game.play("/damage 1 target:Dur").await;

    game.play(setup).await;
    let mut record = String::from("\n");
    for line in lines {
        record += &format!("> {line}\n");
        for told in game.play(line).await.lines() {
            let numbered = told.split_once("] #").and_then(|(to, rest)| Some((to, rest.split_once(' ')?.1)));
            record += &numbered.map_or(format!("{told}\n"), |(to, rest)| format!("{to}] {rest}\n"));
        }
    }
    game.undo_from(&mark).await;
    record
}

fn check(name: &str, record: &str) {
    for refusal in ["Nobody here is called", "has no power called"] {
        assert_eq!(record.lines().find(|it| it.contains(refusal)), None);
    }
    compare(&Path::new("tests/fixtures/rows").join(name), record).unwrap();
}

#[tokio::test(flavor = "multi_thread")]
async fn each_classic_spell_does_as_recorded() {
    check("spells.txt", &cast_each_spell("classic").await);
}

#[tokio::test(flavor = "multi_thread")]
async fn each_hyborian_spell_does_as_recorded() {
    check("spells-hyborian.txt", &cast_each_spell("hyborian").await);
}

async fn cast_each_spell(preset: &str) -> String {
    let ((mut game, rows), mut all) = (start(preset, "spells").await, String::new());
    for row in rows {
        let (spell, caster) =
            (row.0.split(" (").next().unwrap(), if row.field("list") == "cleric" { "Odo" } else { "Elva" });
        all += &record(&mut game, "", &[format!("/cast spell:{spell} target:Thug who:{caster}")]).await;
    }
    all
}

#[tokio::test(flavor = "multi_thread")]
async fn each_monster_attacks_and_uses_its_powers_as_recorded() {
    let ((mut game, rows), mut all) = (start("classic", "monsters").await, String::new());
    for row in rows {
        let (name, powers) = (&row.0, row.powers("powers"));
        let is_chosen = |options: &str| {
            !["on hit", "hits", "on death", "on arrival", "on encounter", "when struck", "each round"]
                .iter()
                .any(|it| options.contains(it))
        };
        let leaves = |power: &str| {
            row.field("powers")
                .lines()
                .any(|line| line.trim_start().starts_with(power) && line.contains("leaves"))
        };
        let mut uses: Vec<_> =
            powers.iter().filter(|(_, options)| is_chosen(options)).map(|it| it.0).collect();
        uses.sort_by_key(|power| leaves(power));
        let mut lines = vec!["/attack target:Gorm who:Beast".to_owned()];
        lines.extend(uses.iter().map(|power| format!("/use name:{power} target:Gorm who:Beast")));
        lines.extend(
            powers
                .iter()
                .any(|(_, it)| it.contains("when struck"))
                .then(|| "/damage 1 target:Beast".to_owned()),
        );
        lines.extend(
            powers
                .iter()
                .any(|(_, it)| it.contains("on death"))
                .then(|| "/damage 900 target:Beast".to_owned()),
        );
        all += &format!("\n# {name}");
        all += &record(
            &mut game,
            &format!("/foe add name:{name} count:1\n/foe set target:{name} stat:name value:Beast"),
            &lines,
        )
        .await;
    }
    check("monsters.txt", &all);
}

/// What each kind of trait would change.
fn probes(who: &str) -> Vec<String> {
    let lines = [
        "/attack Thug who:@",
        "/attack @ who:Thug",
        "/save spells who:@",
        "/damage 2d6 target:@ type:fire",
        "/cast spell:Curse target:@ who:Thug",
        "/next",
    ];
    lines.map(|it| it.replace('@', who)).into()
}

#[tokio::test(flavor = "multi_thread")]
async fn each_item_does_as_recorded() {
    let ((mut game, rows), mut all) = (start("classic", "items").await, String::new());
    for row in rows.iter().filter(|it| !it.0.contains(" -")) {
        let (form, powers) = (row.field("form"), row.powers("does"));
        let who = match row.field("users") {
            "cleric" => "Odo",
            "dwarf" => "Dur",
            _ if form == "potion" => "Gorm",
            _ => "Elva",
        };
        // As the lists of magic word it.
        let name = match row.0.split_once(", ") {
            Some((noun, rest)) => format!("{noun} ({rest})"),
            None => row.0.replace(" and boots", ""),
        };
        let bonus = if form == "arms" || name.ends_with("cloak of protection") { " bonus:1" } else { "" };
        let victim = match &*name {
            "holy water" => "Zombie",
            "wolfsbane" => "Werewolf",
            "garlic" => "Vampire 7",
            _ => "Thug",
        };
        let target =
            if matches!(form, "potion" | "scroll") { String::new() } else { format!(" target:{victim}") };
        let uses = match &powers[..] {
            [_, _, ..] => powers
                .iter()
                .filter(|(_, it)| !it.contains("when"))
                .map(|(power, _)| format!("{name}: {power}"))
                .collect(),
            _ if !row.field("spells").is_empty() => vec![name.clone(), name.clone(), "Elva".to_owned()],
            _ => vec![name.clone()],
        };
        let line = |used: String| match &*used {
            "Elva" => "/gear list who:Elva".to_owned(),
            _ => format!("/use name:\"{used}\"{target} who:{who}"),
        };
        let mut lines: Vec<_> = uses.into_iter().map(line).collect();
        if powers.is_empty() && matches!(form, "ring" | "worn") && !row.field("does").contains('"') {
            lines = [vec![format!("/gear wear item:\"{name}\" who:{who}")], probes(who)].concat();
        }
        let foe = format!("/foe add name:{victim} hp:500\n/foe set target:{victim} stat:ac value:9\n");
        let count = if form == "flask" { 2 } else { 1 };
        let setup = format!(
            "{}/gear add item:\"{name}\" count:{count}{bonus} who:{who}",
            if victim == "Thug" { "" } else { &foe }
        );
        all += &record(&mut game, &setup, &lines).await;
    }
    check("items.txt", &all);
}

/// Arms have no row, or none of their own: their names say what they do.
#[tokio::test(flavor = "multi_thread")]
async fn each_kind_of_magic_arms_does_as_recorded() {
    let ((mut game, _), mut all) = (start("classic", "items").await, String::new());
    let arms = [
        ("sword +2", "Bandit"),
        ("sword -1, cursed", "Bandit"),
        ("sword +1, +2 vs lycanthropes", "Wereboar"),
        ("sword +1, +2 vs spell users", "Medium"),
        ("sword +1, +3 vs dragons", "White Dragon"),
        ("sword +1, +3 vs enchanted creatures", "Gargoyle"),
        ("sword +1, +3 vs regenerating creatures", "Troll"),
        ("sword +1, +3 vs undead", "Zombie"),
        ("sword +1, +3 vs undead", "Bandit"),
        ("dagger +2, +3 vs goblins", "Goblin"),
        ("plate +3", "Bandit"),
        ("shield +1", "Bandit"),
        ("cursed chain -2", "Bandit"),
        ("cursed plate -4", "Bandit"),
        ("cursed shield -1", "Bandit"),
    ];
    for (name, foe) in arms {
        let setup = format!(
            "/gear drop club who:Gorm\n/foe add name:{foe} count:1 hp:500\n/foe set target:{foe} stat:ac value:9\n\
             /treasure add text:{name}\n/treasure give item:strange target:Gorm\n/treasure reveal item:strange\n/gear add club who:Gorm"
        );
        let lines = [
            format!("/attack target:{foe} who:Gorm"),
            format!("/attack target:Gorm who:{foe}"),
            "/gear drop item:everything who:Gorm".to_owned(),
        ];
        all += &format!("\n# {name}{}", record(&mut game, &setup, &lines).await);
    }
    check("arms.txt", &all);
}
