//! More at once than the bot can take. A slow machine may miss deadlines here, so only the sums are checked.

use futures_util::StreamExt;
use futures_util::future::join_all;
use futures_util::stream::iter;
use hireling::testing::local::{Argument, Audience, File, GM, HOME, Invocation, Table};
use sqlx::Connection;

use super::play::*;

#[tokio::test(flavor = "multi_thread")]
async fn one_server_plays_while_another_floods_the_bot() {
    let mut table = strict_table().await;
    let discord = &table.discord().clone();
    begin(discord, "flood", 1_000).await;
    // The lock keeps the whole flood queued for as long as the other server plays.
    let holder = lock(&database(table.data_dir(), "flood")).await;
    let flood: Vec<_> = (0..300).map(|_| send(discord, "flood", "/damage 1 target:Gorm")).collect();
    assert!(say(discord, HOME, "/damage 3 target:Gorm").await.contains("20 → 17"));
    assert!(flood.iter().all(|pending| pending.so_far().answered.is_none()));
    holder.close().await.unwrap();

    let outcomes = join_all(flood.iter().map(|pending| pending.answered())).await;
    table.settle().await;
    let answered = outcomes.iter().filter(|outcome| reply(outcome).contains("Gorm takes")).count();
    let shown = said(discord, &Audience::All, "Gorm takes **1**").len();
    assert!(0 < answered && answered <= shown && shown <= flood.len(), "{answered} {shown}");
    assert_eq!(hit_points(discord, "flood").await, 1_000 - shown as i64);
    table.close().await.unwrap();
}

#[tokio::test(flavor = "multi_thread")]
async fn more_servers_at_once_than_may_be_open_are_all_served() {
    let mut table = Table::new().await.unwrap();
    let (discord, folder) = (&table.discord().clone(), table.data_dir().to_owned());
    begin(discord, HOME, 20).await;
    table.stop_bot().await;
    // Copies of one file, each of which a server then binds to a channel of its own.
    let servers: Vec<_> = (0..130).map(|n| format!("s{n}")).collect();
    for server in &servers {
        std::fs::copy(database(&folder, HOME), database(&folder, server)).unwrap();
    }
    table.start_bot().await.unwrap();
    iter(&servers)
        .for_each_concurrent(4, async |server| drop(say(discord, server, "/campaign bind").await))
        .await;

    let burst = [3, 4].iter().flat_map(|amount| servers.iter().map(move |server| (server, amount)));
    let burst: Vec<_> = burst
        .map(|(server, amount)| {
            (server, amount, send(discord, server, &format!("/damage {amount} target:Gorm")))
        })
        .collect();
    join_all(burst.iter().map(|(.., pending)| pending.answered())).await;
    table.settle().await;
    let shown = said(discord, &Audience::All, "Gorm takes");
    let count = |server: &str, amount: i64| {
        let wound = format!("takes **{amount}**");
        shown.iter().filter(|it| it.place.server() == Some(server) && it.content.contains(&wound)).count()
            as i64
    };
    for (server, amount, pending) in &burst {
        let acknowledged = i64::from(pending.so_far().acknowledged.is_some());
        assert!((acknowledged..=1).contains(&count(server, **amount)), "{server}: {:?}", pending.so_far());
    }
    assert!(!shown.is_empty());
    for server in &servers {
        assert_eq!(hit_points(discord, server).await, 20 - 3 * count(server, 3) - 4 * count(server, 4));
    }
    let is_open = |server: &&String| database(&folder, server).with_extension("db-wal").exists();
    until("the surplus is closed", async || servers.iter().filter(is_open).count() <= 64).await;
    table.close().await.unwrap();
}

#[tokio::test(flavor = "multi_thread")]
async fn a_log_too_large_for_one_upload_is_downloaded_whole_in_parts() {
    const FILL: &str = "WITH RECURSIVE n(i) AS (SELECT 100 UNION ALL SELECT i + 1 FROM n WHERE i < 5099)
        INSERT INTO log (id, number, at, room, channel, undone, public)
        SELECT (1 << 32) + i, i, 0, 1, 1, 0, 'filler ' || i || ' ' || hex(zeroblob(900)) FROM n";
    let mut table = table().await;
    assert_eq!(alter(&database(table.data_dir(), HOME), FILL).await, 5_000);
    let turn = table.line("/log download:true").await.unwrap();
    let files: Vec<_> = turn.messages.iter().flat_map(|shown| &shown.message.files).collect();
    assert_eq!(
        files.iter().map(|file| &file.name).collect::<Vec<_>>(),
        ["barrow-log-1.txt", "barrow-log-2.txt", "barrow-chronicle.html"]
    );
    let page = str::from_utf8(&files[2].bytes).unwrap();
    assert!(page.len() <= 8 << 20 && page.contains("did not fit") && page.contains("filler 5099 "));
    let text: String = files[..2].iter().map(|file| str::from_utf8(&file.bytes).unwrap()).collect();
    let numbers =
        text.split("filler ").skip(1).map(|rest| rest.split(' ').next().unwrap().parse::<i64>().unwrap());
    assert!(numbers.eq(100..5_100));
    finish(table).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn commands_past_what_a_server_may_have_in_hand_are_refused_privately_and_change_nothing() {
    let mut table = table().await;
    let discord = &table.discord().clone();
    let holder = lock(&database(table.data_dir(), HOME)).await;
    // The first waits for the lock, and the rest for the first.
    let mut flood = vec![send(discord, HOME, "/damage 1 target:Gorm")];
    let refused = || said(discord, &only(GM), "too much in hand").len();
    while refused() == 0 {
        flood.extend((0..100).map(|_| send(discord, HOME, "/hp show who:Gorm")));
        tokio::time::sleep(std::time::Duration::from_millis(100)).await;
    }
    assert!(
        flood.len() > 1_000 && say(discord, HOME, "/damage 5 target:Gorm").await.contains("too much in hand")
    );
    holder.close().await.unwrap();
    table.settle().await;
    assert_eq!(
        hit_points(discord, HOME).await,
        20 - said(discord, &Audience::All, "takes **1**").len() as i64
    );
    table.close().await.unwrap();
}

#[tokio::test(flavor = "multi_thread")]
async fn an_entry_costs_what_it_changed_whatever_the_character_carries() {
    const LATEST: &str = "SELECT length(earlier) + length(public) FROM log ORDER BY id DESC LIMIT 1";
    let mut table = table().await;
    for bag in 'a'..='j' {
        let items: Vec<_> = ('a'..='t').map(|gem| format!("gem {bag}{gem}")).collect();
        play(&mut table, &[&format!("/gear add {} who:Gorm", items.join(", "))]).await;
    }
    let before = play(&mut table, &["/gear list who:Gorm"]).await;
    for line in ["/damage 1 target:Gorm", "/gear drop gem aa who:Gorm"] {
        assert!(play(&mut table, &[line]).await.starts_with("[all]"));
        let size = figure(&database(table.data_dir(), HOME), LATEST).await;
        assert!(size < 300, "{line}: {size}");
    }
    // The costliest wound: it also starts a countdown and offers a button.
    assert!(play(&mut table, &["/damage 22 target:Gorm"]).await.contains("dying"));
    let size = figure(&database(table.data_dir(), HOME), LATEST).await;
    assert!(size < 600, "{size}");
    play(&mut table, &["/undo", "/undo", "/undo"]).await;
    assert_eq!(play(&mut table, &["/gear list who:Gorm"]).await, before);
    assert_eq!(hit_points(table.discord(), HOME).await, 20);
    finish(table).await;
}

async fn import(table: &mut Table, file: &File) -> String {
    let import = Invocation::new("campaign import").with("file", Argument::File(file.clone()));
    table.run(import).await.unwrap().to_string()
}

/// Exports a campaign whose log has been filled, and goes to another server.
async fn pack_up(fill: &'static str) -> (Table, String, Vec<File>) {
    let mut table = table().await;
    alter(&database(table.data_dir(), HOME), fill).await;
    let turn = table.line("/campaign export").await.unwrap();
    let files: Vec<_> = turn.messages.iter().flat_map(|shown| shown.message.files.clone()).collect();
    assert!(files[0].name == "barrow.json.gz" && files.iter().all(|it| it.bytes.len() <= 8 << 20), "{turn}");
    play(&mut table, &["in other:hall"]).await;
    (table, turn.to_string(), files)
}

async fn assert_moved_whole(table: Table, entries: i64) {
    // It differs if any entry is missing, cut short or out of order.
    const DIGEST: &str = "SELECT sum(place * (number + length(public) + unicode(public))) FROM
        (SELECT *, row_number() OVER (ORDER BY id) AS place FROM log WHERE room = 1)";
    let [old, new] = [HOME, "other"].map(|server| database(table.data_dir(), server));
    assert!(new.with_extension("db-wal").metadata().unwrap().len() < 1 << 20);
    assert_eq!(figure(&new, "SELECT count(*) FROM log WHERE room = 1").await, entries);
    assert_eq!(figure(&old, DIGEST).await, figure(&new, DIGEST).await);
    finish(table).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_log_too_large_for_plain_json_moves_whole_in_a_compressed_export() {
    const FILL: &str = "WITH RECURSIVE n(i) AS (SELECT 100 UNION ALL SELECT i + 1 FROM n WHERE i < 5099)
        INSERT INTO log (id, number, at, room, channel, undone, public)
        SELECT (1 << 32) + i, i, 0, 1, 1, 0, hex(zeroblob(900)) FROM n";
    let (mut table, said, files) = pack_up(FILL).await;
    assert!(files.len() == 1 && said.contains("5,002 lines"), "{said}");
    import(&mut table, &files[0]).await;
    assert_moved_whole(table, 5_000).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_log_too_large_even_when_compressed_moves_whole_in_several_files() {
    const FILL: &str = "WITH RECURSIVE n(i) AS (SELECT 100 UNION ALL SELECT i + 1 FROM n WHERE i < 5099)
        INSERT INTO log (id, number, at, room, channel, undone, public)
        SELECT (1 << 32) + i, i, 0, 1, 1, 0, hex(randomblob(1800)) FROM n";
    let (mut table, said, files) = pack_up(FILL).await;
    let [own, oldest, older] = &files[..] else { panic!("{said}") };
    assert!(said.contains("2 more files") && oldest.name == "barrow-older-log-1.json.gz", "{said}");
    assert!(import(&mut table, older).await.contains("campaign's own file first"));
    assert!(import(&mut table, own).await.contains("2 more files"));
    // The table's own entries are all in a file that is still to come.
    assert!(
        play(&mut table, &["/damage 3 target:Gorm", "restart", "as ana"]).await.contains("#4 Gorm takes")
    );
    assert!(import(&mut table, older).await.contains("Only a GM"));
    play(&mut table, &["as gm"]).await;
    assert!(import(&mut table, older).await.contains("Still to import: `older-log-1`"));
    assert!(import(&mut table, older).await.contains("imported already"));
    for line in ["/campaign show", "/campaign export"] {
        let said = play(&mut table, &[line]).await;
        assert!(said.contains("import is not finished") && said.contains("`older-log-1`"), "{said}");
    }
    assert!(import(&mut table, oldest).await.contains("whole again"));
    assert!(!play(&mut table, &["/campaign show"]).await.contains("not finished"));
    let log = play(&mut table, &["as ana", "/log"]).await;
    assert!(log.find("**Gorm** joins").unwrap() < log.find("Gorm takes").unwrap(), "{log}");
    assert_moved_whole(table, 5_000).await;
}
