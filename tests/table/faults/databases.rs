//! One server's file goes bad, and the others play on.

use hireling::testing::local::{Audience, GM, HOME};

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
