use proptest::prelude::*;

use super::model::{Adventure, Direction, Room, WayKind};
use super::{
    BadAdventure, Bestiary, Doubt, Listed, adventure, download, opening, with_damage_named, with_line_breaks,
};

fn bestiary() -> Bestiary {
    let mut all = Bestiary::default();
    for name in ["Orc", "Giant Rat", "Wolf", "Skeleton", "Owl Bear", "Giant Centipede", "Shadow"] {
        all.add(name, Listed { name: name.to_owned(), usual: Some("2d4".to_owned()), line: None });
    }
    all
}

fn read(text: &str) -> Adventure {
    adventure(text, &bestiary()).unwrap().adventure
}

fn keys(text: &str) -> String {
    read(text).rooms.into_iter().filter_map(|it| it.key).collect::<Vec<_>>().join(" ")
}

fn room(text: &str) -> Room {
    read(&format!("## 1. Hall\n{text}\n\n## 2. Vault\nBare walls.")).rooms.remove(0)
}

fn foes(text: &str) -> String {
    let each = room(text)
        .foes
        .into_iter()
        .map(|it| format!("{} {}{}", it.count, it.name, if it.line.is_some() { "*" } else { "" }));
    each.collect::<Vec<_>>().join(", ")
}

#[test]
fn every_style_of_key_is_found() {
    let styles = [
        "## {}. Well\nDry.",
        "# {}: Well\nDry.",
        "### {}) Well\nDry.",
        "### {} - Well\nDry.",
        "### {} Well\nDry.",
        "#### #{} WELL\nDry.",
        "### {}\nDry.",
        "##{}\nDry.",
        "### Room {}\nDry.",
        "<h3>{}. Well</h3>\n\nDry.\n",
        "**{}** a dry well.\n",
        "**{}. Well.** Dry.\n",
        "{}. A dry well,\n   and deep.",
        "{}. WELL: It is dry.",
        "{} A dry well.",
        "Room {}: A dry well.",
        "Area {} – Well\nIt is dry.",
    ];
    for style in styles {
        let text: String = (7..=9).map(|key| style.replace("{}", &key.to_string()) + "\n").collect();
        assert_eq!(keys(&text), "7 8 9", "{style}");
        assert_eq!(keys(&format!("\u{feff}{}", text.replace('\n', "\r\n"))), "7 8 9", "{style}");
    }
}

#[test]
fn keys_are_kept_as_printed() {
    assert_eq!(keys("## A7. Well\nDry.\n#### Area D2 - Pit\nDeep."), "A7 D2");
    assert_eq!(keys("### 2.1 Well\nDry.\n### 2.9 Pit\nDeep.\n### 2.10 Pen\nFoul."), "2.1 2.9 2.10");
    assert_eq!(
        keys("## 6. Hall\nLong.\n## 6a. Niche\nSmall.\n## 7–8. Wells\nDry.\n## 9. Pit\nDeep."),
        "6 6a 7-8 9"
    );
    assert_eq!(keys("**03.12** Reeds.\n\n**03.13** Mud."), "03.12 03.13");
    assert_eq!(keys("A. The gate is down.\n\nB. The yard is muddy.\n\nC. The keep is shut."), "A B C");
}

#[test]
fn lists_and_tables_are_not_rooms_and_their_words_are_kept() {
    let text = "Rumours (d4)\n\n1. The well is dry.\n2. The door sings.\n3. Bats.\n4. A cave floor glows.\n\nKey\n\n\
        1. Porch. A door of oak.\n2. Hall. Roll 1d3:\n\n   1. Dust\n   2. Ash\n   3. Soot\n3. Cellar. A wet floor.\n";
    let found = read(text);
    assert_eq!(found.rooms.iter().map(|it| &*it.name).collect::<Vec<_>>(), ["Porch", "Hall", "Cellar"]);
    assert!(found.text.contains("The door sings") && found.rooms[1].text.contains("Soot"));
    assert_eq!(
        keys("## 1. Introduction\nHello.\n## 1. Quay\nWet.\n#### 12 rowers\nTired.\n## 2. Shed\nDry."),
        "1 2"
    );
}

#[test]
fn a_room_in_the_wrong_style_fills_its_gap_and_a_missing_one_is_doubted() {
    let reading =
        adventure("## 1. A\nDoor.\n\n**2. Hall.** A long room.\n## 3. C\nDoor.\n## 5. E\nDoor.", &bestiary())
            .unwrap();
    assert_eq!(
        (reading.adventure.rooms.len(), reading.doubts),
        (4, vec![Doubt::Skipped(vec!["4".to_owned()])])
    );
}

#[test]
fn keys_that_restart_have_their_part_and_their_level() {
    let found = read(
        "# Level 1\n## 1. A\nx\n## 2. B\nx\n# Second Level\n## 1. C\nStairs lead to room 2.\n## 2. D\nx",
    );
    let each: Vec<_> = found.rooms.iter().map(|it| (it.key.as_deref().unwrap(), it.level)).collect();
    assert_eq!(each, [("1/1", 1), ("1/2", 1), ("2/1", 2), ("2/2", 2)]);
    assert_eq!(found.ways[0].rooms, [Some(2), Some(3)]);
}

#[test]
fn headings_with_no_numbers_are_rooms_with_a_doubt() {
    let reading =
        adventure("# Quay\n## Background\nOld.\n## Steps\nWet.\n## Shed\nDry.\n## Loft\nHigh.", &bestiary())
            .unwrap();
    assert_eq!((reading.adventure.rooms.len(), &reading.doubts[0]), (3, &Doubt::Unnumbered));
    assert!(matches!(adventure("Just a letter to a friend.", &bestiary()), Err(BadAdventure::NoRooms)));
}

#[test]
fn only_what_is_marked_for_the_players_is_to_be_read_aloud() {
    let marked = [
        "> Wet nets.\n\nA crab.",
        "*Wet nets.*\n\nA crab.",
        "> [!readaloud]\n> Wet nets.\n\nA crab.",
        "{{descriptive\nWet nets.\n}}\nA crab.",
        "<blockquote class=\"read-aloud\">Wet nets.</blockquote>\n\nA crab.",
        "Wet **nets**.\n- A crab.",
        "Wet nets.\n\n---\n\nA crab.",
    ];
    for text in marked {
        let room = room(text);
        assert_eq!(
            (&*room.read_aloud, room.text.trim_start_matches("• ")),
            ("Wet nets.", "A crab."),
            "{text}"
        );
    }
    for text in ["A crab.", "> [!danger] Trap\n> A crab.", "> **GM note:** A crab."] {
        assert!(room(text).read_aloud.is_empty() && room(text).text.contains("A crab."), "{text}");
    }
    assert_eq!(opening("A bare cell. A secret door is here. It is cold."), "A bare cell.");
}

#[test]
fn monsters_are_found_by_name_with_their_numbers() {
    for (text, expected) in [
        ("Three sleepy orcs and a wolf.", "3 Orc, 1 Wolf"),
        ("1d4 giant rats nest here.", "1d4 Giant Rat"),
        ("Wolves (2-8) prowl. A pair of owlbears sleep.", "2d4 Wolf, 2 Owl Bear"),
        ("Several centipedes.", "2d4 Giant Centipede"),
        ("4 x Mud Newt", "4 Mud Newt"),
        ("A statue of an orc, a wolf pelt and two dead orcs lie in a shadow.", ""),
        ("A bell calls the 3 orcs in room 2.", ""),
    ] {
        assert_eq!(foes(text), expected, "{text}");
    }
}

#[test]
fn stat_lines_are_found_in_running_text() {
    for (text, expected) in [
        ("Under the nets are 2 crabs (HD 1 AC 5 1d4 ML 7) and a rope.", "2 crabs*"),
        ("Five orcs dice here.\n\nOrc: AC 6, HD 1, D 1d6, ML 8", "5 Orc*"),
        (
            "Chief: AC 15, HD 4, #At 1 axe,\nDam 1d8, ML 8\nHP 9 ☐☐☐\n2 Wolves: AC 13, HD 2, Dam 1d6",
            "1 Chief*, 2 Wolf*",
        ),
        ("### Mud Eel\n- AC 7\n- HD 2\n- Attacks: bite 1d6", "1 Mud Eel*"),
    ] {
        assert_eq!(foes(text), expected, "{text}");
    }
    let found = read(
        "1. Two mudlings wallow on the floor.\n2. A bare room.\n\n## Monsters\nMudling: AC 7, HD 1, D 1d6",
    );
    assert_eq!(found.rooms[0].foes[0].line.as_deref(), Some("Mudling: AC 7, HD 1, D 1d6"));
}

#[test]
fn treasure_is_open_or_hidden_and_a_price_asked_is_none() {
    let lots = room("A jar holds 30 gp. The ferryman charges 5 gp. The door is magical. Buried in ash is a potion of flying.").treasure;
    let lots: Vec<_> = lots.iter().map(|it| (&*it.text, it.hidden)).collect();
    assert_eq!(lots, [("30 gp", false), ("potion of flying", true)]);
}

#[test]
fn a_trap_has_its_words_and_its_chance() {
    let traps = room("Dust. The chest is trapped (3 in 6). A dart deals 1d4 damage. It is empty.").traps;
    assert_eq!(
        (&*traps[0].text, traps[0].chance, traps[0].is_small),
        ("The chest is trapped (3 in 6). A dart deals 1d4 damage.", 3, true)
    );
    assert_eq!(room("The box is not trapped. A trap door is open. A moth is trapped in amber.").traps, []);
}

#[test]
fn dice_that_stand_alone_in_a_trap_are_its_damage() {
    assert_eq!(with_damage_named("A bolt (6d6, save for half)."), "A bolt (6d6 damage, save for half).");
    assert_eq!(with_damage_named("Gas: asleep for 1d6 turns."), "Gas: asleep for 1d6 turns.");
}

#[test]
fn exits_are_guesses_and_a_mere_mention_is_none() {
    let way = &read("## 1. A\nA locked door north leads to area 2.\n## 2. B\nThe door to #1 is secret.").ways;
    assert_eq!((way.len(), way[0].kind, way[0].locked, way[0].is_guess), (1, WayKind::Door, true, true));
    assert_eq!(way[0].direction, Some(Direction::North));
    assert_eq!(read("## 1. A\nThe key to the door is in room 2.\n## 2. B\nBare.").ways, []);
}

#[test]
fn the_wandering_table_and_its_rate_are_read() {
    for table in [
        "## Wandering Monsters\n2-in-6, every 30 minutes.\n\n| d4 | Who |\n|--|--|\n| 1-3 | 1d6 orcs |\n| 4 | A draught |",
        "Random encounters (1-2 on a d6 every third turn):\n\n1-3 1d6 orcs\n4 A draught",
    ] {
        let found = read(&format!("{table}\n\n## 1. A\nA door.\n## 2. B\nA door."));
        let table = &found.wandering[0];
        assert_eq!(
            (table.chance, table.every_turns, &*table.die, table.rows.len()),
            (Some(2), Some(3), "1d4", 2)
        );
        assert_eq!((&*table.rows[0].foes[0].count, found.rooms.len()), ("1d6", 2));
    }
}

#[test]
fn a_text_that_lost_its_line_breaks_still_has_its_rooms() {
    assert_eq!(
        keys(&with_line_breaks("## 1. Hall. 3 orcs by the door. ## 2. Pit. It is 10 deep. 3. Cell. Bare.")),
        "1 2 3"
    );
}

#[test]
fn running_heads_and_page_numbers_are_dropped() {
    let page = |key: usize| {
        format!(
            "The Mill\n{key}. Loft. Sacks\nline the\nwalls\nof room {key} and\n{}\n{key}\n\u{c}",
            ["oats.", "rye.", "meal."][key - 1]
        )
    };
    let found = read(&(1..=3).map(page).collect::<String>());
    assert!(found.rooms.len() == 3 && found.rooms.iter().all(|it| !it.text.contains("Mill")), "{found:?}");
}

#[test]
fn a_mistake_in_a_download_is_named_by_its_line() {
    let text =
        download::write(&read("## 1. A\nA door to room 2.\n## 2. B\nBare.")).replace("1 to 2", "1 to 9");
    let problem = download::read(&text).unwrap_err().to_string();
    assert!(problem.contains("1 to 9") && problem.contains("no room above it has that key"), "{problem}");
}

const PIECES: [&str; 24] = [
    "\n",
    "\n\n",
    "\n## 1. ",
    "\n## 2 ",
    "\n3. ",
    "\n> ",
    "\n- ",
    "**",
    "Foes: ",
    "Level 2",
    "2 orcs ",
    "(AC 5, HD 1) ",
    "a trap ",
    "50 gp. ",
    "locked door to room 2. ",
    "Wandering monsters: ",
    "1-2 wolf, 3 rat ",
    "\\",
    "#",
    "é",
    "<b>",
    "| a | 2 |",
    "hidden ",
    "Hall ",
];

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, failure_persistence: None, rng_seed: proptest::test_runner::RngSeed::Fixed(20), ..ProptestConfig::default() })]

    #[test]
    fn whatever_is_read_is_downloaded_and_read_back_the_same(pieces in prop::collection::vec(prop::sample::select(&PIECES[..]), 0..60)) {
        let mut found = read(&format!("## 7. A\nDoor.\n## 8. B\nDoor. {}", pieces.concat()));
        found.rooms[0].cells = vec![(-1, 2)];
        found.rooms[1].key = None;
        found.tidy();
        prop_assert_eq!(read(&download::write(&found)), found);
    }
}
