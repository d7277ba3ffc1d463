//! Closed DMs, and channels that are deleted, archived or forbidden.

use hireling::testing::local::{Audience, ChannelState, GM, Place, Route};

use super::play::*;

const TRACKER: &str = "**Fight, round";

#[tokio::test(flavor = "multi_thread")]
async fn with_dms_closed_a_secret_waits_for_the_gm_and_the_table_sees_no_difference() {
    let fall = ["as ana", "dice 7", "/damage 23"];
    let (mut open, mut closed) = (table().await, table().await);
    let usual = play(&mut open, &fall).await;
    play(&mut closed, &["dms off"]).await;
    let before = closed.discord().requests(Route::CreateMessage);
    let public = play(&mut closed, &fall).await;
    assert_eq!(usual.split_once("[DM to gm]").unwrap().0, public);

    assert_eq!(play(&mut closed, &["wait 1d", "restart", "wait 1d"]).await, "");
    assert_eq!(closed.discord().requests(Route::CreateMessage), before + 1, "a refusal is not retried");
    assert!(!play(&mut closed, &["/roll 1d6"]).await.contains("[only"));
    let told = play(&mut closed, &["as gm", "/roll 1d6"]).await;
    assert!(told.contains("[only gm] **Hireling could not DM you**") && told.contains("||7||"), "{told}");
    let screen = play(&mut closed, &["/screen"]).await;
    assert!(screen.contains("countdown: ||7||") && !screen.contains("could not DM"), "{screen}");
    finish(open).await;
    finish(closed).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_gm_with_a_long_backlog_of_held_notes_is_shown_them_all() {
    let mut table = table().await;
    play(&mut table, &["dms off", "as ana"]).await;
    let reasons: Vec<_> = (10..55).map(|n| format!("note{n}{}", "x".repeat(180))).collect();
    for reason in &reasons {
        play(&mut table, &[&format!("/secret 1d6 reason:{reason}")]).await;
    }
    let told = play(&mut table, &["as gm", "/roll 1d6"]).await;
    assert!(told.len() > 11_000, "more than one reply can hold: {}", told.len());
    assert!(reasons.iter().all(|reason| told.matches(&reason[..7]).count() == 1), "{told}");
    finish(table).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_held_secret_is_not_shown_to_someone_who_is_no_longer_a_gm() {
    let mut table = table().await;
    play(&mut table, &["/campaign gm bo", "as bo", "dms off", "as gm", SECRET_ROLL]).await;
    // As the GM of another campaign, bo is still shown held notes.
    play(&mut table, &["/campaign gm bo remove:true", "in inn", "/campaign create Inn classic"]).await;
    let shown = play(&mut table, &["/campaign gm bo", "as bo", "dms on", "/roll 1d6", "wait 1d"]).await;
    assert!(shown.contains("1d6 [") && !shown.contains("738292"), "{shown}");
    finish(table).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_reminder_that_its_channel_refuses_is_tried_once_and_the_gm_is_told() {
    for state in [ChannelState::Deleted, ChannelState::Forbidden, ChannelState::Locked] {
        let mut table = table().await;
        let discord = &table.discord().clone();
        play(&mut table, &["/campaign set pace 10d", "in table/scene", "/fight start"]).await;
        discord.set_channel(&table.seat.place, state);
        let before = discord.requests(Route::CreateMessage);
        let shown = play(&mut table, &["wait 9d", "wait 1h", "restart", "wait 1h"]).await;
        assert!(shown.starts_with("[DM to gm] Barrow · a message could not be posted"), "{state:?} {shown}");
        assert!(shown.contains("waiting on you"), "{shown}");
        assert_eq!(discord.requests(Route::CreateMessage), before + 2, "the reminder, and the DM");
        finish(table).await;
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_deleted_tracker_is_posted_afresh_and_the_new_one_is_kept_up() {
    let mut table = table().await;
    let discord = &table.discord().clone();
    play(&mut table, &["/fight start"]).await;
    discord.delete_message(said(discord, &Audience::All, TRACKER)[0].id);
    play(&mut table, &["/damage 3 target:Gorm", "/damage 4 target:Gorm"]).await;
    let trackers = said(discord, &Audience::All, TRACKER);
    assert_eq!(trackers.len(), 2);
    assert!(discord.message(trackers[1].id).unwrap().content.contains("13/20"));
    finish(table).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_tracker_in_an_archived_thread_is_posted_afresh_there() {
    let mut table = table().await;
    let discord = &table.discord().clone();
    play(&mut table, &["in table/scene", "/fight start"]).await;
    let thread = table.seat.place.clone();
    discord.set_channel(&thread, ChannelState::Archived);
    play(&mut table, &["in table", "/damage 3 target:Gorm"]).await;
    let trackers = said(discord, &Audience::All, TRACKER);
    assert_eq!(trackers.iter().map(|it| &it.place).collect::<Vec<_>>(), [&thread, &thread]);
    assert!(trackers[1].content.contains("17/20") && trackers[1].pings.is_empty());
    finish(table).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn with_its_permission_lost_commands_still_work_and_the_tracker_returns_with_it() {
    let mut table = table().await;
    let discord = &table.discord().clone();
    play(&mut table, &["/fight start"]).await;
    discord.set_channel(&Place::default(), ChannelState::Forbidden);
    let shown = play(&mut table, &["/damage 3 target:Gorm", "/damage 4 target:Gorm"]).await;
    assert!(shown.contains("17 → 13"), "{shown}");
    assert_eq!(said(discord, &dm(GM), "could not be posted").len(), 1);
    let tries = || discord.requests(Route::EditMessage) + discord.requests(Route::CreateMessage);
    let before = tries();
    play(&mut table, &["wait 1d", "restart", "wait 1d"]).await;
    assert_eq!(tries(), before, "a refusal is not retried");

    discord.set_channel(&Place::default(), ChannelState::Open);
    assert!(play(&mut table, &["/damage 1 target:Gorm"]).await.contains("Gorm: 12/20"));
    finish(table).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_pace_is_refused_where_the_bot_cannot_post() {
    let mut table = table().await;
    table.discord().set_channel(&Place::default(), ChannelState::Forbidden);
    for place in ["in table", "in table/scene"] {
        let shown = play(&mut table, &[place, "/campaign set pace 1d"]).await;
        assert!(shown.starts_with("[only gm] Hireling cannot post in this channel"), "{shown}");
    }
    table.discord().set_channel(&Place::default(), ChannelState::Open);
    assert!(play(&mut table, &["/campaign set pace 1d"]).await.contains("#3 The pace is"));
    finish(table).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn in_a_private_thread_that_the_bot_has_not_joined_each_failure_says_how_to_add_it() {
    let (mut table, thread) = (table().await, "table/!plot".parse().unwrap());
    table.discord().set_channel(&thread, ChannelState::NotJoined);
    let split = play(&mut table, &["/campaign set pace 24h", "in table/!plot", "/scene split Gorm"]).await;
    assert!(split.contains("mention @Hireling here"), "{split}");
    for lines in [&["/request save"], &["wait 23h"]] {
        let said = play(&mut table, lines).await;
        assert!(said.contains("Mention @Hireling there once") && !said.contains("Check that"), "{said}");
    }
    table.discord().set_channel(&thread, ChannelState::Forbidden);
    let refused = play(&mut table, &["/request save"]).await;
    assert!(refused.contains("mention @Hireling here"), "{refused}");
    finish(table).await;
}
