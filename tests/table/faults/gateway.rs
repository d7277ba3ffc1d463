//! The gateway dropping, resuming, ending the session, and refusing for good.

use std::time::Duration;

use hireling::testing::local::{Audience, Disconnect, HOME, Route};

use super::play::*;
use super::process::{Host, Process};

#[tokio::test(flavor = "multi_thread")]
async fn a_lost_connection_is_resumed_and_what_it_missed_is_applied_once_unless_too_late() {
    let mut table = strict_table().await;
    let discord = &table.discord().clone();
    for (done, how) in [Disconnect::Drop, Disconnect::Reconnect, Disconnect::Close(4000)].iter().enumerate() {
        let before = discord.requests(Route::Callback);
        discord.disconnect(*how);
        discord.send_aged(&gm_of(HOME), command(discord, "/damage 5 target:Gorm"), Duration::from_secs(4));
        send(discord, HOME, "/damage 1 target:Gorm");
        until("both are handled", async || discord.requests(Route::Callback) >= before + 2).await;
        table.settle().await;
        assert_eq!((discord.identifies(), discord.resumes()), (1, done + 1), "{how:?}");
    }
    assert_eq!(hit_points(discord, HOME).await, 17);
    assert_eq!(said(discord, &Audience::All, "Gorm takes").len(), 3);
    finish(table).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn after_its_session_is_ended_the_bot_begins_another_and_plays_on() {
    let mut table = strict_table().await;
    let discord = &table.discord().clone();
    play(&mut table, &["/damage 3 target:Gorm"]).await;
    discord.disconnect(Disconnect::InvalidSession);
    send(discord, HOME, "/damage 5 target:Gorm");
    assert!(play(&mut table, &["/damage 4 target:Gorm"]).await.contains("17 → 13"));
    assert_eq!(discord.identifies(), 2);
    finish(table).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_token_reset_while_it_runs_stops_the_bot_with_the_cause() {
    let host = Host::new().await;
    let bot = host.serve().await;
    host.discord.disconnect(Disconnect::Close(4004));
    let ended = bot.ended().await;
    assert_eq!((ended.status.code(), host.discord.identifies()), (Some(1), 1));
    assert!(ended.err.lines().last().unwrap().starts_with("Discord refused the token"), "{ended:?}");
}

#[tokio::test(flavor = "multi_thread")]
async fn the_bot_stops_connecting_before_discord_would_reset_its_token() {
    let host = Host::new().await;
    // Too few shards: final, though serenity would try for ever.
    host.discord.refuse_sessions(Some(4011));
    let bot = Process::start(&mut host.hireling("serve"));
    until("it has started", async || host.discord.requests(Route::Commands) > 0).await;
    host.discord.spend_sessions(995);
    let ended = bot.ended().await;
    assert_eq!(ended.status.code(), Some(1));
    assert!(ended.err.contains("cannot connect") && ended.err.contains("reset its token"), "{ended:?}");

    host.discord.refuse_sessions(None);
    Process::start(&mut host.hireling("serve")).ended().await.assert_fails_in_one_line("in 1440 minutes");
    assert_eq!(host.discord.identifies(), 0);
}
