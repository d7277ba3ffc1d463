//! What one server's heaviest work costs the others.

use std::time::Duration;

use futures_util::future::join_all;
use hireling::testing::local::{Action, Argument, File, GM, Invocation, Message};
use image::{ImageFormat, Rgb, RgbImage};

use crate::faults::play::alter;
use crate::rig::{ROLL, Rig, quantile, seat};

/// The server that only rolls.
const QUIET: usize = 0;

/// Rolls in the quiet server every 10 ms until `work` is done. Returns the slowest acknowledgement too, in ms.
async fn while_rolling<T>(rig: &Rig, work: impl Future<Output = T>) -> (T, f64) {
    let (mut times, is_done) = (Vec::new(), std::cell::Cell::new(false));
    let rolls = async {
        while !is_done.get() {
            times.push(rig.run(&seat(GM, QUIET), ROLL).await.acknowledged.unwrap());
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
    };
    let work = async { (work.await, is_done.set(true)).0 };
    let (outcome, ()) = tokio::join!(work, rolls);
    (outcome, quantile(&mut times, 1.0))
}

async fn measure(rig: &Rig, server: usize, name: &str, action: Action, expected: &str) {
    let (heavy, slowest) = while_rolling(rig, rig.discord.act(&seat(GM, server), action)).await;
    let reply = &heavy.response.message().unwrap().content;
    assert!(reply.contains(expected), "{name}: {reply}");
    println!(
        "  {name}: acknowledged in {:.2?}, answered in {:.2?}; slowest roll meanwhile {slowest:.1} ms",
        heavy.acknowledged.unwrap(),
        heavy.answered.unwrap()
    );
}

/// Six characters, and five tables that link three ways, with entries as long as they may be.
async fn link_tables(rig: &Rig, server: usize) {
    let gm = seat(GM, server);
    for name in ["Ash", "Bran", "Cole", "Dara", "Edda", "Finn"] {
        rig.play(&gm, &format!("/char create {name} fighter hp:1000")).await;
    }
    let words = "The wind drops and 1d6 crows wheel over the ridge. ".repeat(9);
    for number in (0..5).rev() {
        let [name, next] = [b'a', b'b'].map(|first| format!("T{}", char::from(first + number)));
        let entry = format!("{words}{}", format!("[[{next}]] ").repeat(if number < 4 { 3 } else { 0 }));
        rig.run(&gm, &format!("/table add name:{name} text:1 {entry}\\n2 {entry}")).await;
    }
    rig.run(&gm, "/table hook Ta morning").await;
}

pub async fn neighbours() {
    let rig = Rig::new().await;
    rig.found_campaigns(3).await;
    println!("The heaviest commands, while another server rolls");

    link_tables(&rig, 1).await;
    measure(&rig, 1, "25 days with 121 tables a morning", rig.command("/travel clear days:25"), "miles")
        .await;
    for copy in 0..90 {
        rig.run(&seat(GM, 1), &format!("/table add name:Copy{copy} text:1 [[Tb]]\\n2 [[Tb]]")).await;
        rig.run(&seat(GM, 1), &format!("/table hook Copy{copy} morning")).await;
    }
    measure(&rig, 1, "the same, past its budget", rig.command("/travel clear days:30"), "too much").await;

    for band in ('A'..).take(9).map(|letter| format!("Horde {letter}")) {
        rig.require(&seat(GM, 2), &format!("/foe add name:{band} hd:1 count:100")).await;
        for effect in ('a'..).take(20) {
            let name = format!("the long and lingering curse of the barrow {effect}");
            rig.require(&seat(GM, 2), &format!("/effect add name:{name} target:{band} duration:1 turn"))
                .await;
        }
    }
    measure(&rig, 2, "144 turns that end 18,000 effects", rig.command("/turn 144"), "urns").await;

    let mut jpeg = std::io::Cursor::new(Vec::new());
    let photograph = RgbImage::from_fn(8_160, 6_120, |x, y| Rgb([x as u8, y as u8, ((x + y) / 64) as u8]));
    photograph.write_to(&mut jpeg, ImageFormat::Jpeg).unwrap();
    let file = Argument::File(File::new("photo.jpg", jpeg.into_inner()));
    let portrait = Action::Run(Invocation::new("char portrait").with("file", file));
    measure(&rig, 2, "a portrait of 50 million pixels", portrait, "new portrait").await;
    println!("  peak {:.0} MiB", rig.peak_mib());
    rig.require_no_faults();
}

pub async fn downloads() {
    const READERS: usize = 12;
    const POSTS: usize = 50_000;
    /// Posts of 1,000 characters, in the room of the campaign's first entry.
    const FILL: &str = r#"WITH RECURSIVE n(i) AS (SELECT 100 UNION ALL SELECT i + 1 FROM n WHERE i < 50099)
        INSERT INTO log (id, number, at, room, channel, actor, undone, public, voice)
        SELECT id + i, i, at + i * 600, room, channel, actor, 0,
            '**Gorm**' || char(10) || replace(hex(zeroblob(100)), '00', 'I go *on* '), '{"name":"Gorm"}' FROM n, log WHERE number = 1"#;
    let mut rig = Rig::new().await;
    rig.found_campaigns(2).await;
    rig.stop().await;
    assert_eq!(alter(&rig.file(1, "db"), FILL).await, POSTS as u64);
    rig.start().await;

    let (before, began) = (rig.discord.history_len(), std::time::Instant::now());
    let download = async |reader: String| {
        rig.discord.send(&seat(&reader, 1), rig.command("/log download:true")).acknowledged().await;
        let is_theirs = |it: &Message| it.audience.includes(&reader);
        let is_last =
            |it: &Message| is_theirs(it) && it.files.iter().any(|file| file.name.ends_with(".html"));
        rig.discord.wait_for(before, Duration::from_secs(300), is_last).await.unwrap();
        reader
    };
    let all = join_all((0..READERS).map(|number| download(format!("p{number}"))));
    let (readers, slowest) = while_rolling(&rig, all).await;
    let (took, history) = (began.elapsed(), rig.discord.history(before));
    for reader in readers {
        let files = history.iter().filter(|it| it.audience.includes(&reader)).flat_map(|it| &it.files);
        let texts = files.filter(|it| it.name.ends_with(".txt")).map(|it| str::from_utf8(&it.bytes).unwrap());
        assert_eq!(texts.map(|text| text.matches("\nGorm\n").count()).sum::<usize>(), POSTS);
    }
    rig.require_no_faults();
    println!("{READERS} downloads at once of a log of {POSTS} posts");
    println!(
        "  all whole after {took:.1?}, peak {:.0} MiB; slowest roll elsewhere {slowest:.1} ms",
        rig.peak_mib()
    );
}
