//! What a transcript cannot show of posts: their pictures and lengths, the chronicle, and the real clock.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use hireling::testing::local::{Argument, Exchange, File, Invocation, Message};
use image::{DynamicImage, ImageFormat, Rgb, RgbImage, RgbaImage};
use jiff::Timestamp;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::game::{Game, PLAIN, assert_refused, assert_says};

const RED: [u8; 3] = [255, 0, 0];
const BLUE: [u8; 3] = [0, 0, 255];

fn encoded(picture: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut file = std::io::Cursor::new(Vec::new());
    picture.into().write_to(&mut file, format).unwrap();
    file.into_inner()
}

/// Red on the left and blue on the right.
fn halves(width: u32, height: u32, format: ImageFormat) -> Vec<u8> {
    encoded(RgbImage::from_fn(width, height, |x, _| Rgb(if x < width / 2 { RED } else { BLUE })), format)
}

fn decoded(address: &str) -> RgbImage {
    image::load_from_memory(&STANDARD.decode(address.split_once(',').unwrap().1).unwrap()).unwrap().to_rgb8()
}

/// A JPEG that claims this size.
fn jpeg_claiming(side: u16) -> Vec<u8> {
    let mut file = halves(8, 8, ImageFormat::Jpeg);
    let frame = file.windows(2).position(|marker| marker == [0xff, 0xc0]).unwrap();
    file[frame + 5..frame + 9].copy_from_slice(&[side.to_be_bytes(); 2].concat());
    file
}

/// As a phone saves it: on its side, with a note that says so, a thumbnail's end marker, and more after its own.
fn photograph() -> Vec<u8> {
    let exif =
        b"\xff\xe1\0\x24Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0\xff\xd9";
    let file = halves(640, 480, ImageFormat::Jpeg);
    [&file[..2], exif, &file[2..], &[7; 300 << 10]].concat()
}

fn posts(turn: &Exchange) -> Vec<&Message> {
    turn.messages.iter().map(|shown| &shown.message).filter(|message| message.speaker.is_some()).collect()
}

async fn face(game: &mut Game, line: &str) -> Option<String> {
    posts(&game.turn(line).await)[0].speaker.clone().unwrap().portrait
}

async fn portray(game: &mut Game, who: &str, bytes: &[u8]) -> Exchange {
    let file = Argument::File(File::new("face", bytes));
    let command = Invocation::new("char portrait").with("file", file).with("who", Argument::Text(who.into()));
    game.0.run(command).await.unwrap()
}

async fn chronicle(game: &mut Game) -> String {
    let turn = game.turn("/log download:true").await;
    let files: Vec<_> = turn.messages.iter().flat_map(|shown| &shown.message.files).collect();
    assert_eq!([&files[0].name, &files[1].name], ["barrow-log.txt", "barrow-chronicle.html"]);
    String::from_utf8(files[1].bytes.to_vec()).unwrap()
}

#[tokio::test]
async fn each_post_wears_its_own_speakers_face_even_after_a_restart() {
    let mut game = Game::barrow().await;
    portray(&mut game, "Gorm", &halves(8, 8, ImageFormat::Gif)).await;
    let address = face(&mut game, "/say Hi who:Gorm").await.unwrap();
    game.play("restart 30d").await;
    assert_eq!(face(&mut game, "/say Rain falls.").await, None);
    game.play("/char set name Gorm the Bold who:Gorm\nas ana").await;
    assert_eq!(face(&mut game, "/say Hi").await.as_ref(), Some(&address));
}

#[tokio::test]
async fn a_picture_is_scaled_to_a_square_and_a_photograph_turned_upright() {
    let mut game = Game::barrow().await;
    for (file, side, is_turned) in [
        (photograph(), 240, true),
        (halves(300, 900, ImageFormat::Png), 240, false),
        (halves(64, 16, ImageFormat::WebP), 16, false),
    ] {
        portray(&mut game, "Gorm", &file).await;
        let kept = decoded(&face(&mut game, "/say Hi who:Gorm").await.unwrap());
        let corners = [(0, 0), (side - 1, 0), (0, side - 1)].map(|(x, y)| kept.get_pixel(x, y)[0] > 200);
        assert_eq!((kept.dimensions(), corners), ((side, side), [true, is_turned, !is_turned]));
    }
}

#[tokio::test]
async fn a_picture_that_is_cut_off_or_enormous_is_refused() {
    let mut game = Game::barrow().await;
    let whole = [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::Gif, ImageFormat::WebP];
    for file in whole.map(|format| halves(64, 64, format)) {
        for length in [file.len() * 4 / 5, 20] {
            assert_refused(&portray(&mut game, "Gorm", &file[..length]).await, &["cut off"]);
        }
    }
    assert_refused(&portray(&mut game, "Gorm", &photograph()[..3_000]).await, &["cut off"]);
    assert_refused(&portray(&mut game, "Gorm", &jpeg_claiming(20_000)).await, &["20,000 × 20,000"]);
    assert_refused(&portray(&mut game, "Gorm", &vec![0; (8 << 20) + 1]).await, &["8 MiB", "8.1 MiB"]);
    assert_eq!(face(&mut game, "/say Hi who:Gorm").await, None);
}

#[tokio::test]
async fn names_are_isolated_in_the_chronicle() {
    let mut game = Game::barrow().await;
    game.play(
        "/char set name عمر who:Gorm\n/damage 1 target:عمر\n/say Halt who:Og\u{202e}re\nas ana\n/say Hi",
    )
    .await;
    let page = chronicle(&mut game).await;
    assert_eq!(page.matches("عمر").count(), page.matches("<bdi>عمر</bdi>").count());
    assert!(page.contains("<bdi>عمر</bdi> takes") && !page.contains('\u{202e}'), "{page}");
}

#[tokio::test]
async fn portraits_are_held_to_their_sizes_and_a_full_set_can_be_moved() {
    let (mut game, mut noise) = (Game::barrow().await, Xoshiro256PlusPlus::seed_from_u64(1));
    let largest =
        &encoded(RgbaImage::from_fn(240, 240, |_, _| noise.random::<[u8; 4]>().into()), ImageFormat::Png);
    for number in 0..9 {
        game.play(&format!("/char create Hero{number} fighter {PLAIN} hp:8")).await;
        for who in [format!("Guard{number}"), format!("Hero{number}")] {
            assert_says(&portray(&mut game, &who, largest).await.to_string(), &["new portrait"]);
        }
    }
    assert_refused(&portray(&mut game, "Gorm", largest).await, &["2 MiB", "characters"]);
    assert_refused(&portray(&mut game, "Guard9", largest).await, &["2 MiB", "other people"]);
    let export = game.turn("/campaign export").await.messages[0].message.files[0].bytes.clone();
    game.play("in other:table").await;
    game.upload("campaign import", export).await;
    assert!(face(&mut game, "/say Halt! who:Guard7").await.is_some());
}

#[tokio::test]
async fn the_longest_post_arrives_whole_and_each_part_is_mended_alone() {
    let mut game = Game::barrow().await;
    game.0.dice().set_policy(|_| 6);
    let typed = format!("{}{}", "[[60d6]] ".repeat(20), "_~_ ".repeat(955));
    game.play("/say").await;
    let turn = game.turn(&format!("answer {typed}")).await;
    let shown: String =
        turn.messages.iter().filter(|it| it.message.speaker.is_some()).map(|it| &*it.text).collect();
    assert_eq!((shown.matches("**360**").count(), shown.matches("_~_").count()), (20, 955));
    let last = posts(&turn).last().unwrap().id;
    let mended = game.turn(&format!("/say mend:{} text:The end.", 2 + posts(&turn).len())).await;
    assert_eq!(posts(&mended).iter().map(|it| it.id).collect::<Vec<_>>(), [last]);
    assert_says(
        &game.play(&format!("/say mend:{} text:{}", 2 + posts(&turn).len(), "x".repeat(1_700))).await,
        &["too long, by 10"],
    );

    let refused = game.play(&format!("/say {typed}x")).await;
    assert_says(&refused, &["from 1 to 4000, not 4001"]);
    assert_eq!(refused.matches("_~_").count(), 955);
    assert_says(&game.play(&format!("/say {}", "[[1]]".repeat(21))).await, &["from 0 to 20, not 21"]);
}

#[tokio::test]
async fn posts_portraits_whispers_and_notes_move_with_the_campaign() {
    let mut game = Game::barrow().await;
    portray(&mut game, "Gorm", &halves(8, 8, ImageFormat::Gif)).await;
    let address = face(&mut game, "/say Hi who:Gorm").await.unwrap();
    game.play("/note xnote\nas ana\n/say xpost\n/whisper xwhisper\n/quiet 22 until:7 zone:Berlin\nas gm")
        .await;
    let before = game.export().await;
    game.play("in other:table").await;
    game.upload("campaign import", before.to_string()).await;
    let after = game.export().await;
    for field in ["portraits", "notes", "quiet"] {
        assert!(before[field] == after[field] && before[field].as_object().unwrap().len() == 1, "{field}");
    }
    assert_says(&chronicle(&mut game).await, &["<bdi>Gorm</bdi>", "xpost", "xwhisper", "xnote", &address]);
    let seen = game.play("as bo\n/log").await;
    assert!(seen.contains("xpost") && !seen.contains("xwhisper"), "{seen}");
    assert_says(&game.play("as ana\n/log").await, &["xwhisper"]);
    assert_eq!(face(&mut game, "/say Hi").await.as_ref(), Some(&address));

    game.play("as gm\nin third:table").await;
    let forged = before.to_string().replace(&address, "data:image/gif;base64,x)}</style>");
    assert_refused(&game.upload("campaign import", forged).await, &["portraits", "PNG, JPEG or GIF"]);
    let enormous = format!("data:image/jpeg;base64,{}", STANDARD.encode(jpeg_claiming(20_000)));
    game.upload("campaign import", before.to_string().replace(&address, &enormous)).await;
    let page = chronicle(&mut game).await;
    assert!(page.contains("xpost") && !page.contains("data:image"));
}

#[tokio::test]
async fn the_chronicle_goes_by_day_and_scene_and_keeps_text_as_text() {
    let mut game = Game::barrow().await;
    game.play(
        "/campaign set name Barrow</>
        /note <img src=x>
        /say one who:<script>
        in table/crypt
        dice 4
        /say two *<b>* & [[1d6 hit <i>]]
        in table
        /say three
        wait 2d
        /whisper </p> target:Gorm
        /say four",
    )
    .await;
    let page = chronicle(&mut game).await;
    let (_, mut rest) = page.split_once("<main>").unwrap();
    for part in [
        "<h2",
        "Scene 1 · &lt;script&gt;, Narrator",
        "<p>one",
        "<p>three",
        "Scene 2 · Narrator",
        "<p>two <i>&lt;b&gt;</i> &amp; <span class=roll>hit &lt;i&gt;: 1d6 [4] = <b>4</b></span>",
        "<h2",
        "Scene 1",
        "<p>four",
        "Whispers",
        "Gorm (Gorm’s player):\n&lt;/p&gt;",
        "The notebook",
        "&lt;img src=x&gt;",
    ] {
        rest = rest.split_once(part).unwrap_or_else(|| panic!("{part} is not in {rest}")).1;
    }
    assert_eq!(["<script", "<img", "</>", "//"].map(|it| page.contains(it)), [false; 4]);
}

/// A campaign with a pace of a day, at noon in Tokyo. Ana is quiet from 22:00 to 8:00 there, and Bo never.
async fn at_noon() -> Game {
    let mut game = Game::barrow().await;
    let clock = game.0.clock();
    let local = Timestamp::from_second(clock.now()).unwrap().in_tz("Asia/Tokyo").unwrap();
    let noon = local.tomorrow().unwrap().with().time(jiff::civil::time(12, 0, 0, 0)).build().unwrap();
    clock.advance(noon.timestamp().as_second() - clock.now());
    game.play(&format!(
        "/campaign set pace 24h\nas bo\n/char create Mira thief {PLAIN} hp:4\nas ana\n/quiet 22 until:8 zone:Tokyo\nas gm"
    ))
    .await;
    game
}

/// Who is pinged after each line.
async fn assert_pings(game: &mut Game, steps: &[(&str, &str)]) {
    for (line, expected) in steps {
        let turn = game.turn(line).await;
        let pinged: Vec<_> = turn.messages.iter().flat_map(|it| it.message.pings.clone()).collect();
        assert_eq!(pinged.join(" "), *expected, "{line}\n{turn}");
    }
}

#[tokio::test]
async fn a_reminder_waits_for_the_end_of_quiet_hours_and_comes_once() {
    let mut game = at_noon().await;
    let steps = [
        ("/next", "ana bo"),
        ("wait 18h 10m", "bo"),
        ("restart 1h", ""),
        ("wait 1h", "ana"),
        ("wait 3h", ""),
    ];
    assert_pings(&mut game, &steps).await;
}

#[tokio::test]
async fn a_round_a_request_and_a_nudge_in_the_night_make_one_ping_in_the_morning() {
    let mut game = at_noon().await;
    assert_pings(&mut game, &[("wait 11h", ""), ("/next", "bo"), ("/request save", "bo")]).await;
    assert_says(
        &game.play("/nudge").await,
        &["Reminded @bo", "@ana has quiet hours, and will be reminded in 9 h"],
    );
    assert_pings(&mut game, &[("wait 8h 50m", ""), ("wait 20m", "ana"), ("/nudge", "ana bo")]).await;
}

#[tokio::test]
async fn a_held_ping_is_dropped_for_one_who_has_acted_meanwhile() {
    let mut game = at_noon().await;
    game.play("wait 11h\n/next\nas ana\n/say Still up.").await;
    assert_pings(&mut game, &[("wait 10h", "")]).await;
}

#[tokio::test]
async fn a_long_post_is_taken_back_and_put_back_whole() {
    let mut game = Game::barrow().await;
    game.play("/say A word before.").await;
    let said = game.turn(&format!("/say *{}end*", "stone by stone ".repeat(260))).await;
    let parts: Vec<_> = posts(&said).iter().map(|it| (it.id, it.content.clone())).collect();
    assert_eq!(parts.len(), 3);
    game.play("/undo").await;
    assert!(parts.iter().all(|(id, _)| game.0.discord().message(*id).is_none()));
    let log = game.play("as ana\n/log").await;
    assert!(log.contains("A word before.") && !log.contains("stone"), "{log}");

    game.play("restart\nas gm").await;
    let again = game.turn("/redo").await;
    assert!(posts(&again).iter().map(|it| &it.content).eq(parts.iter().map(|(_, words)| words)));
    let ids: Vec<_> = posts(&again).iter().map(|it| it.id).collect();
    game.play("/undo").await;
    assert!(ids.iter().all(|id| game.0.discord().message(*id).is_none()));
}

#[tokio::test]
async fn a_gm_in_their_quiet_hours_is_reminded_when_those_end() {
    let mut game = Game::barrow().await;
    let hour = |from_now: i64| (jiff::Timestamp::now().as_second() / 3_600 + from_now) % 24;
    game.play(&format!("/campaign set pace 24h\n/quiet from:{}:00 until:{}:00 zone:UTC", hour(23), hour(5)))
        .await;
    game.play("/request check str\nas ana\npress Roll").await;
    assert!(!game.play("wait 25h").await.contains("DM to gm"));
    assert_says(&game.play("wait 5h").await, &["[DM to gm]", "waiting on you"]);
}
