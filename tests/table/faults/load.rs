//! More at once than the bot can take. A slow machine may miss deadlines here, so only the sums are checked.

use futures_util::StreamExt;
use futures_util::future::join_all;
use futures_util::stream::iter;
use hireling::testing::local::{Audience, HOME, Table};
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
        ["barrow-log-1.txt", "barrow-log-2.txt"]
    );
    let text: String = files.iter().map(|file| str::from_utf8(&file.bytes).unwrap()).collect();
    let numbers =
        text.split("filler ").skip(1).map(|rest| rest.split(' ').next().unwrap().parse::<i64>().unwrap());
    assert!(numbers.eq(100..5_100));
    finish(table).await;
}
