//! `hireling doctor` and `hireling backup`.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use hireling::testing::local::{HOME, Route, Trouble};

use super::hosting::one_for_each_shard;
use super::play::*;
use super::process::{Ended, Host, run};

#[track_caller]
fn assert_finds(doctor: &Ended, subject: &str, words: &str) {
    let is_it = |line: &str| line.starts_with("PROBLEM") && line.contains(subject) && line.contains(words);
    assert!(doctor.status.code() == Some(1) && doctor.out.lines().any(is_it), "{words}: {doctor:?}");
}

#[tokio::test(flavor = "multi_thread")]
async fn doctor_passes_a_new_host_and_a_running_one() {
    let host = Host::new().await;
    let new = run(&mut host.hireling("doctor")).await;
    assert!(new.status.success() && new.out.contains("will be made") && !host.data().exists(), "{new:?}");
    let bot = host.serve().await;
    begin(&host.discord, HOME, 20).await;
    let running = run(&mut host.hireling("doctor")).await;
    let checks: Vec<_> = running.out.lines().map(|line| line.split(':').next().unwrap()).collect();
    assert_eq!(
        checks,
        ["token", "settings", "clock", "data folder", "databases"].map(|it| format!("ok       {it}"))
    );
    assert!(running.status.success() && running.out.contains("1 of 1"), "{running:?}");
    bot.stop().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn doctor_finds_a_bad_token_clock_or_folder_and_says_how_to_fix_it() {
    let host = Host::new().await;
    let doctor = || host.hireling("doctor");
    assert_finds(&run(doctor().env_remove("DISCORD_TOKEN")).await, "token", "Put the bot's token in .env");
    assert_finds(&run(doctor().env("DISCORD_TOKEN", "wrong")).await, "token", "Copy a new one");
    host.discord.disrupt(Route::Application, 1, Trouble::FailBefore);
    assert_finds(&run(&mut doctor()).await, "token", "could not be reached");
    for seconds in [600, -600] {
        host.discord.set_clock_ahead(seconds);
        assert_finds(&run(&mut doctor()).await, "clock", "NTP");
    }
    std::fs::write(host.data(), "a file where the folder should be").unwrap();
    assert_finds(&run(&mut doctor()).await, "data folder", "Check HIRELING_DATA_DIR");
}

#[tokio::test(flavor = "multi_thread")]
async fn doctor_names_each_bad_or_misplaced_database_and_changes_none() {
    let host = Host::new().await;
    let (bot, [own, misplaced]) = (host.serve().await, one_for_each_shard());
    let servers: Vec<&str> = AILMENTS.iter().map(|it| it.0).chain([&*own, &*misplaced]).collect();
    for server in &servers {
        begin(&host.discord, server, 20).await;
    }
    bot.stop().await;
    let path = |server: &str| database(&host.data(), server);
    AILMENTS.iter().for_each(|(server, _)| spoil(&path(server), server));
    let read_all = || servers.iter().map(|server| std::fs::read(path(server)).unwrap()).collect::<Vec<_>>();
    let before = read_all();

    let doctor = run(host.hireling("doctor").env("HIRELING_SHARDS", "0/2")).await;
    for (server, cause) in AILMENTS {
        assert_finds(&doctor, path(server).to_str().unwrap(), cause);
        assert_finds(&doctor, path(server).to_str().unwrap(), "To fix it");
    }
    assert_finds(&doctor, path(&misplaced).to_str().unwrap(), "belongs to shard 1");
    assert!(doctor.out.contains("1 of 8 are sound") && read_all() == before, "{doctor:?}");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_backup_made_in_the_thick_of_play_restores_a_consistent_game() {
    let host = Host::new().await;
    let (bot, discord, restored) = (host.serve().await, &host.discord, host.beside());
    begin(discord, HOME, 100_000).await;
    begin(discord, "other", 20).await;
    say(discord, "other", "/damage 23 target:Gorm").await;
    let screen = say(discord, "other", "/screen").await;
    say(discord, HOME, "/damage 1 target:Gorm").await;
    let is_done = Cell::new(false);
    let backup = async {
        let ended = run(host.hireling("backup").arg(restored.data())).await;
        is_done.set(true);
        ended
    };
    let (backup, ()) = tokio::join!(backup, async {
        while !is_done.get() {
            assert!(say(discord, HOME, "/damage 1 target:Gorm").await.contains("Gorm takes"));
        }
    });
    assert!(backup.status.success() && backup.out.contains("Copied 2 of 2"), "{backup:?}");
    say(discord, "other", "/heal 10 target:Gorm").await;
    run(host.hireling("backup").arg(restored.data())).await.assert_fails_in_one_line("already holds");
    bot.kill().await;

    let bot = restored.serve().await;
    let wounds = log(discord, HOME).await.matches("Gorm takes").count() as i64;
    assert!(wounds > 0);
    assert_eq!(hit_points(discord, HOME).await, 100_000 - wounds);
    assert_eq!(say(discord, "other", "/screen").await, screen);
    assert!(screen.contains("countdown"));
    say(discord, "other", "/undo").await;
    assert_eq!(hit_points(discord, "other").await, 20);
    bot.stop().await;
    assert_secret_kept(discord);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_backup_copies_the_sound_files_names_the_damaged_ones_and_fails() {
    let host = Host::new().await;
    let (bot, copy) = (host.serve().await, host.folder.path().join("copy"));
    let damaged = AILMENTS.iter().filter(|(_, cause)| *cause == "damaged").map(|(server, _)| *server);
    for server in damaged.clone().chain([HOME]) {
        begin(&host.discord, server, 20).await;
    }
    bot.stop().await;
    damaged.clone().for_each(|server| spoil(&database(&host.data(), server), server));
    let backup = run(host.hireling("backup").arg("copy")).await;
    assert!(backup.status.code() == Some(1) && backup.err.contains("Copied 1 of 5"), "{backup:?}");
    for server in damaged {
        let named = format!("{} was not copied, as it is damaged", database(&host.data(), server).display());
        assert!(backup.err.contains(&named), "{server}: {backup:?}");
    }
    assert_eq!(files(&copy).into_keys().collect::<Vec<_>>(), [database(&copy, HOME)]);
}

fn files(folder: &Path) -> BTreeMap<PathBuf, Option<Vec<u8>>> {
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    paths.map(|path| (path.clone(), std::fs::read(path).ok())).collect()
}

/// One server's file is closed. A crash has left the other's latest wound in its write-ahead log alone.
async fn crashed() -> Host {
    let host = Host::new().await;
    let bot = host.serve().await;
    begin(&host.discord, "closed", 30).await;
    begin(&host.discord, HOME, 20).await;
    bot.stop().await;
    let bot = host.serve().await;
    until("the sweep is over", async || !database(&host.data(), "closed").with_extension("db-wal").exists())
        .await;
    say(&host.discord, HOME, "/damage 3 target:Gorm").await;
    bot.kill().await;
    host
}

/// Permissions do not bind root, so a link to nowhere stands for the file that SQLite may not make.
#[tokio::test(flavor = "multi_thread")]
async fn a_backup_writes_nothing_in_the_data_folder_and_keeps_what_is_in_a_write_ahead_log() {
    let host = crashed().await;
    for server in ["closed", HOME] {
        let index = database(&host.data(), server).with_extension("db-shm");
        std::fs::remove_file(&index).ok();
        std::os::unix::fs::symlink("nowhere/at-all", index).unwrap();
    }
    let (before, restored) = (files(&host.data()), host.beside());
    let backup = run(host.hireling("backup").arg(restored.data())).await;
    assert!(backup.status.success() && files(&host.data()) == before, "{backup:?}");
    let bot = restored.serve().await;
    assert_eq!((hit_points(&host.discord, "closed").await, hit_points(&host.discord, HOME).await), (30, 17));
    bot.stop().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_backup_that_finds_no_room_names_its_destination_and_leaves_nothing_there() {
    let host = crashed().await;
    let backup = run(host.cramped_to("backup", 8).arg("copy")).await;
    assert_eq!((backup.status.code(), backup.err.matches("Cannot write to copy").count()), (Some(1), 2));
    assert!(!backup.err.contains(host.data().to_str().unwrap()), "{backup:?}");
    assert_eq!(files(&host.folder.path().join("copy")).len(), 0);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_backup_keeps_a_file_with_an_unreadable_record_but_does_not_call_it_good() {
    let host = crashed().await;
    alter(&database(&host.data(), HOME), "UPDATE records SET json = '{' WHERE kind = 'creature'").await;
    let backup = run(host.hireling("backup").arg("copy")).await;
    assert!(!backup.status.success() && backup.err.contains("was copied, but it is damaged"), "{backup:?}");
    assert!(database(&host.folder.path().join("copy"), HOME).exists());
}
