//! What a transcript cannot show of a map: its bytes, and its size.

use hireling::testing::local::{Audience, Exchange, File};
use serde_json::{Value, json};

use super::game::{Game, PLAIN, assert_refused, assert_says};

/// Watabou's JSON. A door is its square, the way that it faces, and its type.
fn dungeon(shift: i64, rooms: &[[i64; 4]], doors: &[[i64; 5]], notes: Value) -> String {
    let rects = rooms.iter().copied().chain(doors.iter().map(|[x, y, ..]| [*x, *y, 1, 1]));
    let rects: Value =
        rects.map(|[x, y, w, h]| json!({"x": x + shift, "y": y - shift, "w": w, "h": h})).collect();
    let door = |[x, y, east, south, kind]: &[i64; 5]| json!({"x": x + shift, "y": y - shift, "dir": {"x": east, "y": south}, "type": kind});
    json!({"title": "Eel Vault", "rects": rects, "doors": doors.iter().map(door).collect::<Value>(), "notes": notes}).to_string()
}

const PORCH: [i64; 4] = [-1, 1, 3, 3];
const HALL: [i64; 4] = [3, 1, 4, 3];
const STAIRS: [i64; 5] = [0, 0, 0, 1, 3];
const ARCH: [i64; 5] = [2, 2, 1, 0, 2];

/// Rooms 1, 2 and 3 in a row, and 4 south of 1.
fn plain() -> String {
    dungeon(
        0,
        &[PORCH, HALL, [8, 1, 3, 3], [-1, 5, 3, 3]],
        &[STAIRS, ARCH, [7, 2, 1, 0, 1], [0, 4, 0, 1, 1]],
        json!([]),
    )
}

async fn in_the(json: String) -> Game {
    let mut game = Game::barrow().await;
    game.0.dice().set_policy(|sides| sides);
    game.upload("adventure import", json).await;
    game
}

fn pictures(turn: &Exchange) -> Vec<File> {
    turn.seen_by("ana").flat_map(|it| it.message.files.clone()).collect()
}

async fn map_of(game: &mut Game, user: &str, place: &str) -> File {
    game.play(&format!("as {user}\nin {place}")).await;
    let turn = game.turn("/map").await;
    assert_eq!(turn.messages[0].message.audience, Audience::Only(user.to_owned()));
    game.play("as gm\nin table").await;
    turn.messages[0].message.files[0].clone()
}

#[tokio::test(flavor = "multi_thread")]
async fn two_dungeons_that_differ_only_in_what_is_unseen_give_the_same_png() {
    // Elsewhere on the grid, in another order, with other keys, locks, secret doors, and far more behind them.
    let rooms = [[-1, 5, 40, 30], [-9, -3, 7, 9], HALL, [8, -20, 9, 23], PORCH, [3, -3, 3, 3]];
    let doors =
        [STAIRS, [0, 4, 0, -1, 7], [-2, 2, -1, 0, 6], [7, 2, 1, 0, 5], [4, 0, 0, 1, 6], [2, 2, -1, 0, 2]];
    let notes = json!([{"text": "A key.", "ref": "57", "pos": {"x": 100, "y": -98}}]);
    let mut games = [in_the(plain()).await, in_the(dungeon(100, &rooms, &doors, notes)).await];
    let steps = [
        "press Start it",
        "as ana",
        "/map",
        "/play",
        "choose Propose a way: East arch",
        "as gm",
        "press Go:",
        "as ana",
        "/map",
        "/play",
        "choose At a door: East door",
        "as gm",
        "/adventure leave",
        "as ana",
        "/map",
        "as gm",
    ];
    let mut drawn = Vec::new();
    for line in steps {
        let [one, other] = [games[0].turn(line).await, games[1].turn(line).await];
        assert_eq!(pictures(&one), pictures(&other), "{line}");
        let words = |turn: &Exchange| turn.seen_by("ana").map(ToString::to_string).collect::<Vec<_>>();
        assert_eq!(words(&one), words(&other));
        drawn.extend(pictures(&one));
    }
    assert!(drawn.len() == 5 && drawn[0].bytes != drawn[2].bytes && drawn[3].bytes != drawn[4].bytes);
    let [one, other] = &mut games;
    assert_ne!(map_of(one, "gm", "table").await.bytes, map_of(other, "gm", "table").await.bytes);
}

#[tokio::test(flavor = "multi_thread")]
async fn the_channels_map_is_one_message_and_is_drawn_only_when_it_would_differ() {
    let mut game = in_the(plain()).await;
    let message =
        |turn: Exchange| turn.messages.into_iter().map(|it| it.message).find(|it| !it.files.is_empty());
    let first = message(game.turn("press Start it").await).unwrap();
    for line in [
        "/turn",
        "/skill search who:Gorm",
        "press Tell them",
        "/foe add Orc hidden:true",
        "/room link 2 way:locked arch east",
        "restart",
    ] {
        assert!(message(game.turn(line).await).is_none(), "{line}");
    }
    let moved = message(game.turn("/room go 2").await).unwrap();
    assert_eq!((moved.id, moved.edits, moved.files.len()), (first.id, 1, 1));
    assert_eq!(message(game.turn("/undo").await).unwrap().files, first.files);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_private_scenes_discoveries_are_its_own_until_it_rejoins() {
    let mut game = in_the(plain()).await;
    game.play(&format!("as bo\n/char create Nim thief {PLAIN} hp:4\nas gm\npress Start it")).await;
    let before = map_of(&mut game, "ana", "table").await;
    game.play("in table/!plot\n/scene split Nim").await;
    let scouted = game.turn("/room go 4").await;
    assert!(scouted.messages.iter().all(|it| !it.elsewhere), "{scouted}");
    assert_eq!(map_of(&mut game, "ana", "table").await, before);
    assert_says(&map_of(&mut game, "bo", "table/!plot").await.alt.unwrap(), &["is at a.", "to A"]);

    // No gap in the letters tells of the scout's room.
    assert_says(&game.play("/room go 2").await, &["is at B."]);
    game.play("in table/!plot\n/scene join\nin table\n/room go 1").await;
    assert_says(&map_of(&mut game, "ana", "table").await.alt.unwrap(), &["south door (2) to C"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn the_widest_map_fits_in_4096_pixels_and_the_channels_is_cropped() {
    let rooms: Vec<_> = (0..124).map(|nth| [4 * nth - 1, 1, 3, 3]).collect();
    let doors: Vec<_> = [STAIRS].into_iter().chain((0..123).map(|nth| [4 * nth + 2, 2, 1, 0, 1])).collect();
    let mut game = in_the(dungeon(0, &rooms, &doors, json!([]))).await;
    let width = |file: &File| u32::from_be_bytes(file.bytes[16..20].try_into().unwrap());
    game.play("press Start it").await;
    assert_eq!(width(&pictures(&game.turn("/room go 124").await)[0]), 19 * 44);
    for user in ["gm", "ana"] {
        assert!((3_500..=4_096).contains(&width(&map_of(&mut game, user, "table").await)));
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_seed_gives_the_same_dungeon_and_only_the_gm_learns_it() {
    let mut game = Game::barrow().await;
    let mut texts = Vec::new();
    for seed in ["seed:lantern", "seed:Lantern", "seed:candle", "", ""] {
        let turn = game.turn(&format!("/adventure generate Pit level:3 rooms:9 {seed}")).await;
        assert!(turn.seen_by("ana").next().is_none(), "{turn}");
        texts.push(game.download("/adventure download").await.split_once("## 1.").unwrap().1.to_owned());
    }
    assert!(texts[0] == texts[1] && texts[1] != texts[2] && texts[3] != texts[4]);

    // The download carries the map.
    let (before, text) = (map_of(&mut game, "gm", "table").await, game.download("/adventure download").await);
    game.play("/adventure remove Pit").await;
    game.upload("adventure import", text).await;
    assert_eq!(map_of(&mut game, "gm", "table").await, before);
    assert_refused(&game.turn("/adventure generate Pit rooms:501").await, &["from 3 to 500"]);
    game.play("as ana").await;
    assert_refused(&game.turn("/map adventure:Pit").await, &["Only a GM"]);
    assert_refused(&game.turn("/map").await, &["no map"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_dungeon_with_no_monsters_is_stocked_once_at_the_level_chosen() {
    let rooms: Vec<_> = (0..40).map(|nth| [4 * nth - 1, 1, 3, 3]).collect();
    let mut game = in_the(dungeon(0, &rooms, &[STAIRS], json!([]))).await;
    assert_says(&game.play("press Stock it for another level\nanswer 3").await, &["Stocked for level 3"]);
    let export = game.export().await;
    let rooms = export["adventures"][0]["rooms"].as_array().unwrap();
    let has_foes = |room: &Value| room["foes"].as_array().is_some_and(|it| !it.is_empty());
    assert!(rooms.iter().any(has_foes) && !has_foes(&rooms[0]) && rooms.iter().all(|it| it["level"] == 3));
    assert_refused(&game.turn("press Stock it for level 1").await, &["no longer applies"]);
}
