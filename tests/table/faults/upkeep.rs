//! `hireling doctor` and `hireling backup`.

use std::cell::Cell;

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
    assert_eq!(checks, ["token", "clock", "data folder", "databases"].map(|it| format!("ok       {it}")));
    assert!(running.status.success() && running.out.contains("1 of 1"), "{running:?}");
    bot.stop().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn doctor_finds_a_bad_token_clock_or_folder_and_says_how_to_mend_it() {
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
        assert_finds(&doctor, path(server).to_str().unwrap(), "To mend it");
    }
    assert_finds(&doctor, path(&misplaced).to_str().unwrap(), "belongs to shard 1");
    assert!(doctor.out.contains("1 of 6 are sound") && read_all() == before, "{doctor:?}");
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
async fn a_backup_copies_the_sound_files_names_a_damaged_one_and_fails() {
    let host = Host::new().await;
    let (bot, copy) = (host.serve().await, host.folder.path().join("copy"));
    for server in [HOME, "torn"] {
        begin(&host.discord, server, 20).await;
    }
    bot.stop().await;
    spoil(&database(&host.data(), "torn"), "torn");
    let backup = run(host.hireling("backup").arg("copy")).await;
    assert!(backup.status.code() == Some(1) && backup.err.contains("Copied 1 of 2"), "{backup:?}");
    assert!(backup.err.contains(database(&host.data(), "torn").to_str().unwrap()), "{backup:?}");
    let copied: Vec<_> = std::fs::read_dir(&copy).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert_eq!(copied, [database(&copy, HOME)]);
}
