//! Invented files, in each generator's shape.

use serde_json::{Value, json};

use super::{is_json, read};
use crate::reading::adventure::model::{Adventure, Direction, WayKind};

fn watabou(rects: &[[i32; 4]], doors: &[([i32; 4], u8)], notes: Value) -> Adventure {
    let squares = doors.iter().map(|([x, y, ..], _)| [*x, *y, 1, 1]);
    let rects =
        rects.iter().copied().chain(squares).map(|[x, y, w, h]| json!({"x": x, "y": y, "w": w, "h": h}));
    let doors = doors.iter().map(
        |([x, y, east, south], kind)| json!({"x": x, "y": y, "dir": {"x": east, "y": south}, "type": kind}),
    );
    let (rects, doors): (Value, Value) = (rects.collect(), doors.collect());
    read(&json!({"title": "Eel Vault", "rects": rects, "doors": doors, "notes": notes}).to_string()).unwrap()
}

/// A digit is a room, a full stop a corridor, and a letter a door or stairs.
fn donjon(rows: &[&str], bleed: usize, mut rest: Value) -> Adventure {
    let bits = |square: char| match square {
        ' ' => 0,
        '.' => 4,
        'D' => 0x2_0004,
        'T' => 0x8_0004,
        'S' => 0x10_0004,
        'P' => 0x20_0004,
        'v' => 0x40_0004,
        '^' => 0x80_0004,
        room => 2 | room.to_digit(10).unwrap() << 6,
    };
    let (margin, blank) = (" ".repeat(bleed), " ".repeat(rows[0].len()));
    let padding = || std::iter::repeat_n(blank.as_str(), bleed);
    let rows = padding().chain(rows.iter().copied()).chain(padding());
    rest["cells"] =
        rows.map(|row| format!("{margin}{row}{margin}").chars().map(bits).collect::<Value>()).collect();
    rest["settings"] = json!({"name": "Newt Hole", "level": "3", "bleed": bleed});
    read(&rest.to_string()).unwrap()
}

#[test]
fn each_kind_of_watabou_door_is_read() {
    let kinds = [0, 1, 2, 4, 5, 6, 7, 9];
    let between = (1..).zip(kinds).map(|(row, kind)| ([2, 2 * row, 1, 0], kind));
    let doors: Vec<_> = [([0, 0, 0, 1], 3), ([5, 1, 1, 0], 8)].into_iter().chain(between).collect();
    let read = watabou(&[[0, 1, 2, 17], [3, 1, 2, 17]], &doors, json!([]));
    let ways: Vec<_> = read.ways.iter().map(|it| (it.kind, it.secret, it.locked, it.stuck)).collect();
    let plain = |kind| (kind, false, false, false);
    let expected = [
        plain(WayKind::Stairs),
        plain(WayKind::Stairs),
        plain(WayKind::Open),
        plain(WayKind::Door),
        plain(WayKind::Arch),
        (WayKind::Portcullis, false, false, true),
        (WayKind::Door, false, true, false),
        (WayKind::Door, true, false, false),
        (WayKind::Door, false, false, true),
        plain(WayKind::Door),
    ];
    assert_eq!(ways, expected);
    assert_eq!([read.ways[0].rooms, read.ways[1].rooms], [[None, Some(0)], [Some(1), None]]);
    assert!(
        read.ways[2..]
            .iter()
            .all(|it| it.rooms == [Some(0), Some(1)] && it.direction == Some(Direction::East))
    );
}

#[test]
fn a_watabou_note_keeps_its_number_and_a_bent_corridor_is_one_place() {
    let notes = json!([
        {"text": "A jar of teeth.", "ref": "1", "pos": {"x": -4.5, "y": -4.5}},
        {"text": "Lost in the rock.", "ref": "2", "pos": {"x": 40, "y": 40}},
    ]);
    let doors = [([-1, 1, -1, 0], 1), ([-4, 1, -1, 0], 0), ([-5, 0, 0, -1], 0), ([-5, -3, 0, -1], 2)];
    let read =
        watabou(&[[0, 0, 3, 3], [-6, -6, 3, 3], [-3, 1, 2, 1], [-5, 1, 1, 1], [-5, -2, 1, 2]], &doors, notes);
    let rooms: Vec<_> =
        read.rooms.iter().map(|it| (it.key.as_deref(), it.text.as_str(), it.cells.len())).collect();
    assert_eq!(rooms, [(Some("2"), "", 9), (Some("1"), "A jar of teeth.", 9), (None, "", 7)]);
    assert_eq!(
        read.ways.iter().map(|it| it.rooms).collect::<Vec<_>>(),
        [[Some(0), Some(2)], [Some(2), Some(1)]]
    );
    assert_eq!(read.text, "Lost in the rock.");
}

#[test]
fn a_donjon_door_is_counted_once_and_its_description_gives_the_lock() {
    let door = |col, row, desc| json!({"col": col, "row": row, "desc": desc});
    let secret = door(4, 1, "Secret (DC 20 to find) Locked Oak Door");
    let mut trapped = door(4, 3, "Trapped and Unlocked Tin Door");
    trapped["trap"] = json!("Brine Jet:\n    1d6 damage");
    for bleed in [0, 4] {
        let rest = json!({
            "rooms": [null,
                {"id": 1, "doors": {"east": [secret, trapped], "south": [door(1, 4, "Stuck Door")]}},
                {"id": "2", "shape": "circle", "doors": {"west": [secret, trapped]}}],
            "corridor_features": {
                "a": {"summary": "Oar Trap", "detail": "Oar Trap (1d4 damage)", "marks": [{"col": 1 + bleed, "row": 5 + bleed}]},
                "c": {"summary": "It smells of a trap", "detail": "It smells of a trap", "marks": [{"col": 7 + bleed, "row": 5 + bleed}]}},
        });
        let rows =
            ["         ", " 111S222 ", " 111 222.", " 111T222 ", " D     P ", " ..^ v.. ", "         "];
        let read = donjon(&rows, bleed, rest);
        let count = |is: fn(&crate::reading::adventure::model::Way) -> bool| {
            read.ways.iter().filter(|it| is(it)).count()
        };
        assert_eq!(
            [count(|it| it.secret), count(|it| it.locked), count(|it| it.stuck), read.ways.len()],
            [1, 1, 2, 7]
        );
        let traps: Vec<_> = read.ways.iter().filter_map(|it| it.trap.as_ref()).map(|it| &it.text).collect();
        assert_eq!(traps, ["Brine Jet: 1d6 damage"]);
        let entrance = &read.rooms[read.entrance()];
        assert_eq!((entrance.level, entrance.traps[0].text.as_str()), (3, "Oar Trap (1d4 damage)"));
        assert_eq!((read.rooms[3].text.as_str(), read.rooms[3].traps.len()), ("It smells of a trap", 0));
        assert!(read.rooms[1].is_round && read.ways.iter().all(|it| it.rooms[0] != it.rooms[1]));
    }
}

#[test]
fn a_maze_is_cut_between_its_junctions_and_caves_join_where_they_touch() {
    let maze = donjon(
        &[
            "           ",
            " .       . ",
            " .       . ",
            " ......... ",
            " .       . ",
            " ^       . ",
            "           ",
        ],
        0,
        json!({}),
    );
    assert_eq!((maze.rooms.len(), maze.ways[1].rooms), (2, [Some(0), Some(1)]));
    let caves = donjon(&["         ", " .11..22 ", " .11..22 ", "         "], 0, json!({}));
    assert_eq!(caves.rooms.iter().map(|it| it.cells.len()).collect::<Vec<_>>(), [6, 4, 4]);
    assert_eq!(
        caves.ways.iter().map(|it| it.rooms).collect::<Vec<_>>(),
        [[Some(0), Some(2)], [Some(1), Some(2)]]
    );
}

#[test]
fn donjons_monsters_and_treasure_lose_the_figures_of_other_editions() {
    let detail = json!({
        "room_features": "Nets hang from the roof",
        "monster": ["Eel (cr 1, mm 9) and 3 x 2nd Level Warrior Newt (cr 1/8, mm 12); hard, 275 xp", "--",
            "Treasure: 90 sp;\n2 x jet (10 gp), Oar of Speed (rare, dmg 7);\nhoard total 29 gp"],
        "hidden_treasure": ["Hidden Locked Tin Box", "Pin Trap", "--", "40 gp"],
        "trap": ["Tilting Slab (2d6 damage)"],
    });
    let rest = json!({
        "rooms": [null, {"id": 1, "contents": {"detail": detail}},
            {"id": 2, "contents": {"detail": {"monster": ["1 x Eel", "--", "Treasure: None"]}}}],
        "wandering_monsters": {"1": "2 x Newt, lost, and hungry", "2": "Eel (cr 1, mm 9); easy, 50 xp, asleep"},
    });
    let read = donjon(&["       ", " 11D22 ", " 11 22 ", "       "], 0, rest);
    let room = &read.rooms[0];
    let foes: Vec<_> = room.foes.iter().map(|it| format!("{} {}", it.count, it.name)).collect();
    assert_eq!(foes, ["1 Eel", "3 Newt"]);
    let treasure: Vec<_> = room.treasure.iter().map(|it| (it.text.as_str(), it.hidden)).collect();
    assert_eq!(treasure, [("90 sp; 2 jet (10 gp each), Oar of Speed (magic)", false), ("40 gp", true)]);
    let traps: Vec<_> = room.traps.iter().map(|it| (it.text.as_str(), it.is_small)).collect();
    assert_eq!(traps, [("Pin Trap", true), ("Tilting Slab (2d6 damage)", false)]);
    assert_eq!(room.read_aloud, "A room 20 feet square. Nets hang from the roof.");
    assert!(read.rooms[1].treasure.is_empty());
    let rows: Vec<_> = read.wandering[0].rows.iter().map(|it| it.text.as_str()).collect();
    assert_eq!(
        (read.wandering[0].die.as_str(), &rows[..]),
        ("1d2", &["2 Newt, lost, and hungry", "1 Eel, asleep"][..])
    );
}

#[test]
fn a_bad_file_is_refused_with_its_cause() {
    assert!(is_json(" {\n \"rects\"") && !is_json("{{descriptive"));
    let huge = json!({"cells": vec![[0]; 501]}).to_string();
    for (json, cause) in [
        (r#"{"line_of_sight": []}"#, "neither Watabou's"),
        (r#"{"rects": [{"x": 1"#, "cannot be read: EOF"),
        (r#"{"rects": [{"x": 1, "y": 1, "w": -2, "h": 2}]}"#, "cannot be read: invalid value"),
        (r#"{"rects": []}"#, "no rooms"),
        (r#"{"cells": [[0, 4]]}"#, "no rooms"),
        (r#"{"rects": [{"x": 0, "y": 0, "w": 60000, "h": 60000}]}"#, "squares of floor"),
        (
            r#"{"rects": [{"x": 0, "y": 0, "w": 2, "h": 2}, {"x": 900, "y": 0, "w": 2, "h": 2}]}"#,
            "width or height",
        ),
        (&huge, "width or height"),
    ] {
        let said = read(json).unwrap_err().to_string();
        assert!(said.contains(cause), "{said}");
    }
}

#[test]
fn what_a_magical_feature_does_is_not_read_aloud() {
    let mut room = crate::reading::adventure::model::Room::default();
    let line =
        "A magical altar in the east side of the room turns thieves to salt, and moss covers the floor";
    super::contents::add_features(&mut room, line);
    assert_eq!(room.read_aloud, " There is an altar in the east side of the room. Moss covers the floor.");
    assert!(room.text.contains("turns thieves to salt"));
}
