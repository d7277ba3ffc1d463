//! One server's file goes bad, and the others play on.

use hireling::testing::local::{Audience, GM, HOME, Table};

use super::play::*;
use super::process::{Host, run};

#[tokio::test(flavor = "multi_thread")]
async fn a_read_only_damaged_or_newer_file_gets_a_clear_message_and_is_left_as_it_was() {
    let mut table = table().await;
    let (discord, folder) = (&table.discord().clone(), &table.data_dir().to_owned());
    for (server, _) in AILMENTS {
        begin(discord, server, 20).await;
    }
    table.settle().await;
    table.stop_bot().await;
    let read_all = || AILMENTS.map(|(server, _)| std::fs::read(database(folder, server)).unwrap());
    let sound = read_all();
    AILMENTS.iter().for_each(|(server, _)| spoil(&database(folder, server), server));
    let spoilt = read_all();

    table.start_bot().await.unwrap();
    for (server, cause) in AILMENTS {
        for line in ["/damage 3 target:Gorm", SECRET_ROLL] {
            let shown = play(&mut table, &[&format!("in {server}:table"), line]).await;
            assert!(shown.starts_with("[only gm] Hireling cannot use this server's saved data"), "{shown}");
            assert!(shown.contains(cause) && shown.contains("Nothing was changed"), "{server}: {shown}");
            assert_eq!(shown.lines().count(), 1, "{shown}");
        }
    }
    assert_eq!(hit_points(discord, "frozen").await, 20, "what was not saved is not remembered either");
    assert!(say(discord, HOME, "/damage 3 target:Gorm").await.contains("20 → 17"));
    play(&mut table, &["wait 1d"]).await;
    table.stop_bot().await;
    assert!(read_all() == spoilt);

    // A file that is put right is used with no restart.
    table.start_bot().await.unwrap();
    table.settle().await;
    std::fs::write(database(folder, "future"), &sound[3]).unwrap();
    assert!(say(discord, "future", "/damage 4 target:Gorm").await.contains("20 → 16"));
    finish(table).await;
}

/// A limit on file size makes a real write fail part of the way through a commit, as a full disk does. The
/// error is EFBIG, not ENOSPC, so SQLite's own "disk is full" is left to a unit test of the store.
#[tokio::test(flavor = "multi_thread")]
async fn a_command_that_finds_no_room_on_disk_is_refused_whole() {
    let host = Host::new().await;
    let (bot, discord) = (host.serve().await, &host.discord);
    begin(discord, HOME, 1_000).await;
    begin(discord, "other", 20).await;
    bot.stop().await;

    let bot = host.connect(&mut host.cramped(200)).await;
    let (mut dealt, mut refusals) = (0, 0);
    while refusals < 3 {
        let shown = say(discord, HOME, "/damage 1 target:Gorm").await;
        if shown.contains("Gorm takes") {
            dealt += 1;
            assert!(shown.contains(&format!("→ {} hp", 1_000 - dealt)), "{shown}");
        } else {
            assert!(shown.contains("Nothing was changed") && shown.contains("free space"), "{shown}");
            refusals += 1;
        }
    }
    assert!(say(discord, "other", "/damage 3 target:Gorm").await.contains("20 → 17"));
    assert_eq!(said(discord, &only(GM), "Nothing was changed").len(), 3);
    assert!(said(discord, &Audience::All, &format!("→ {} hp", 999 - dealt)).is_empty());
    bot.kill().await;

    let bot = host.serve().await;
    assert_eq!(hit_points(discord, HOME).await, 1_000 - dealt);
    assert_eq!(log(discord, HOME).await.matches("Gorm takes").count() as i64, dealt);
    assert!(run(&mut host.hireling("doctor")).await.out.contains("2 of 2 are sound"));
    bot.stop().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_second_process_on_the_same_data_is_turned_away_and_the_first_plays_on() {
    let host = Host::new().await;
    let (bot, discord) = (host.serve().await, &host.discord);
    begin(discord, HOME, 20).await;
    run(&mut host.hireling("serve")).await.assert_fails_in_one_line("Another Hireling is using");
    assert_eq!(discord.identifies(), 1);
    assert!(say(discord, HOME, "/damage 3 target:Gorm").await.contains("20 → 17"));
    bot.stop().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_file_cut_to_nothing_while_it_is_open_takes_no_more_commands() {
    let mut table = table().await;
    std::fs::write(database(table.data_dir(), HOME), "").unwrap();
    let shown = play(&mut table, &["/damage 3 target:Gorm"]).await;
    assert!(shown.contains("it is damaged") && shown.contains("from a backup"), "{shown}");
    finish(table).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn one_unreadable_record_stops_its_campaign_and_not_the_other() {
    const SPOILT: &str = "SELECT count(*) FROM records WHERE json = '{'";
    let mut table = table().await;
    play(&mut table, &["in inn", "/campaign create Coast classic", "/char create Mira thief hp:9"]).await;
    table.stop_bot().await;
    let path = database(table.data_dir(), HOME);
    assert_eq!(
        alter(&path, "UPDATE records SET json = '{' WHERE campaign = 1 AND kind = 'creature'").await,
        1
    );
    table.start_bot().await.unwrap();
    assert!(play(&mut table, &["/damage 2 target:Mira"]).await.contains("9 → 7"));
    let shown = play(&mut table, &["in table", "/char create Korr fighter"]).await;
    assert!(shown.starts_with("[only gm]") && shown.contains("cannot be read"), "{shown}");
    assert_eq!(figure(&path, SPOILT).await, 1);
    finish(table).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_closed_file_is_marked_while_it_has_a_deadline_which_is_found_even_without_the_mark() {
    let mut table = table().await;
    let mark = database(table.data_dir(), HOME).with_extension("due");
    play(&mut table, &["/campaign set pace 24h", "/request save"]).await;
    table.stop_bot().await;
    std::fs::remove_file(&mark).expect("the deadline is marked");
    table.start_bot().await.unwrap();
    table.settle().await;
    assert!(play(&mut table, &["wait 9d"]).await.contains("time is up"));
    table.stop_bot().await;
    assert!(!mark.exists());
}

#[tokio::test(flavor = "multi_thread")]
async fn the_first_releases_undo_data_shrinks_and_is_undone_along_with_new_entries() {
    const SIZE: &str = "SELECT sum(length(earlier)) FROM log";
    let folder = tempfile::tempdir().unwrap();
    let path = database(folder.path(), HOME);
    std::fs::copy("tests/fixtures/format-1/server.db", &path).unwrap();
    let whole = figure(&path, SIZE).await;
    let mut table = Table::open(folder.path()).await.unwrap();
    play(&mut table, &["restart 3650d"]).await;
    assert!(figure(&path, SIZE).await < whole / 2);

    let before = play(&mut table, &["/sheet Conn"]).await;
    play(&mut table, &["/damage 3 target:Conn", "/gear add rope who:Conn", "restart"]).await;
    assert_ne!(play(&mut table, &["/sheet Conn"]).await, before);
    play(&mut table, &["/undo", "/undo"]).await;
    assert_eq!(play(&mut table, &["/sheet Conn"]).await, before);
    let shown = play(&mut table, &["/damage 3 target:Conn", "/undo 2", "press Undo"]).await;
    assert!(shown.contains("Undone"), "{shown}");
    assert_eq!(
        figure(&path, "SELECT count(*) FROM records WHERE campaign = 1 AND kind = 'creature'").await,
        0
    );
    table.close().await.unwrap();
}
