//! A server that removes the bot keeps its file for 30 days. Nothing else ever deletes one.

use std::path::{Path, PathBuf};

use hireling::testing::local::{HOME, Presence, Route, Table, Trouble};

use super::hosting::one_for_each_shard;
use super::play::*;
use super::process::{Host, Process};

fn marker(folder: &Path, server: &str) -> PathBuf {
    database(folder, server).with_extension("removed")
}

async fn remove(table: &Table, server: &str) {
    table.discord().set_server(server, Presence::Removed);
    until("the removal is noted", async || marker(table.data_dir(), server).exists()).await;
}

fn is_kept(table: &Table, server: &str) -> bool {
    database(table.data_dir(), server).exists()
}

#[tokio::test(flavor = "multi_thread")]
async fn a_removed_servers_file_is_kept_for_thirty_days_and_then_deleted() {
    let mut table = table().await;
    begin(table.discord(), "other", 20).await;
    remove(&table, HOME).await;
    play(&mut table, &["wait 15d", "restart 14d", "wait 23h"]).await;
    assert!(is_kept(&table, HOME));
    play(&mut table, &["wait 1h"]).await;
    let stem = database(table.data_dir(), HOME).with_extension("");
    let files = || std::fs::read_dir(table.data_dir()).unwrap().map(|entry| entry.unwrap().path());
    until("all of it is deleted", async || files().all(|file| file.with_extension("") != stem)).await;
    assert_eq!(hit_points(table.discord(), "other").await, 20);

    table.discord().set_server(HOME, Presence::Joined);
    assert!(play(&mut table, &["/campaign create Anew classic"]).await.contains("#1 **Anew**"));
    finish(table).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_removal_while_the_bot_was_down_counts_from_the_next_start() {
    let mut table = table().await;
    table.stop_bot().await;
    table.discord().set_server(HOME, Presence::Removed);
    play(&mut table, &["restart 40d"]).await;
    until("the removal is noted", async || marker(table.data_dir(), HOME).exists()).await;
    play(&mut table, &["wait 29d"]).await;
    assert!(is_kept(&table, HOME));
    play(&mut table, &["wait 1d"]).await;
    until("it is deleted", async || !is_kept(&table, HOME)).await;
    finish(table).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_new_invitation_within_thirty_days_restores_the_game_and_its_deadlines() {
    let mut table = table().await;
    let discord = &table.discord().clone();
    play(&mut table, &["/damage 3 target:Gorm", "/campaign set pace 1d", "/fight start"]).await;
    remove(&table, HOME).await;
    assert_eq!(play(&mut table, &["wait 29d"]).await, "");
    discord.set_server(HOME, Presence::Joined);
    hear(discord, &dm("gm"), "time is up").await;
    play(&mut table, &["wait 60d", "restart", "wait 60d"]).await;
    assert_eq!(hit_points(discord, HOME).await, 17);
    finish(table).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn an_invitation_overtaken_by_the_removal_after_it_does_not_put_off_the_deletion() {
    let mut table = table().await;
    let discord = &table.discord().clone();
    remove(&table, HOME).await;
    play(&mut table, &["wait 20d"]).await;
    let asked = discord.requests(Route::Server);
    discord.announce_stale(HOME, Presence::Joined);
    until("the bot asks Discord", async || discord.requests(Route::Server) > asked).await;
    play(&mut table, &["wait 1h", "wait 10d"]).await;
    until("it is deleted", async || !is_kept(&table, HOME)).await;
    finish(table).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_removal_overtaken_by_the_invitation_after_it_does_not_silence_a_deadline() {
    let mut table = table().await;
    let discord = &table.discord().clone();
    play(&mut table, &["/campaign set pace 1d", "/fight start"]).await;
    discord.announce_stale(HOME, Presence::Removed);
    until("the removal is noted", async || marker(table.data_dir(), HOME).exists()).await;
    play(&mut table, &["wait 25h"]).await;
    hear(discord, &dm("gm"), "time is up").await;
    assert!(!marker(table.data_dir(), HOME).exists());
    finish(table).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_file_is_deleted_only_when_discord_confirms_that_the_bot_is_gone() {
    let mut table = table().await;
    let discord = &table.discord().clone();
    remove(&table, HOME).await;
    discord.disrupt(Route::Server, usize::MAX, Trouble::FailBefore);
    play(&mut table, &["wait 31d"]).await;
    assert!(is_kept(&table, HOME));
    discord.calm();
    // An invitation that the bot never heard of.
    discord.set_server_silently(HOME, Presence::Joined);
    play(&mut table, &["wait 2h"]).await;
    assert!(is_kept(&table, HOME) && !marker(table.data_dir(), HOME).exists());
    finish(table).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn neither_an_outage_nor_another_applications_token_deletes_anything() {
    let mut table = table().await;
    let (discord, folder) = (&table.discord().clone(), &table.data_dir().to_owned());
    // The last is really gone, to show when the bot has been through them all.
    for server in ["foreign", "gone"] {
        begin(discord, server, 20).await;
    }
    discord.set_server(HOME, Presence::Outage);
    play(&mut table, &["wait 40d"]).await;
    table.stop_bot().await;
    // The same as starting with the token of an application that is not in that server.
    let rewrite = "UPDATE records SET json = json_set(json, '$.application', 42) WHERE kind = 'home'";
    assert_eq!(alter(&database(folder, "foreign"), rewrite).await, 1);
    for server in ["foreign", "gone"] {
        discord.set_server(server, Presence::Removed);
    }
    table.start_bot().await.unwrap();
    until("the removal is noted", async || marker(folder, "gone").exists()).await;
    play(&mut table, &["wait 1h", "wait 40d"]).await;
    assert_eq!([HOME, "foreign", "gone"].map(|server| is_kept(&table, server)), [true, true, false]);
    assert!(!marker(folder, HOME).exists() && !marker(folder, "foreign").exists());
    discord.set_server(HOME, Presence::Joined);
    assert_eq!(hit_points(discord, HOME).await, 20);
    finish(table).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_process_deletes_nothing_outside_its_shard_range() {
    let host = Host::new().await;
    let (bot, servers) = (host.serve().await, one_for_each_shard());
    for server in &servers {
        begin(&host.discord, server, 20).await;
    }
    bot.stop().await;
    for server in &servers {
        host.discord.set_server(server, Presence::Removed);
        // Removed in 1970.
        std::fs::write(marker(&host.data(), server), "0").unwrap();
    }
    let [own, other] = servers.map(|server| database(&host.data(), &server));
    let bot = Process::start(host.hireling("serve").env("HIRELING_SHARDS", "0/2"));
    until("its own is deleted", async || !own.exists()).await;
    bot.stop().await;
    assert!(other.exists());
}
