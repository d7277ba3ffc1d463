//! Posts in character, while their webhook is deleted, refused, limited or failing.

use std::time::Duration;

use hireling::testing::local::{Audience, ChannelState, GM, Route, Table, Trouble};

use super::play::*;

/// Whether each message with these words came through a webhook.
fn ways(table: &Table, words: &str) -> Vec<bool> {
    said(table.discord(), &Audience::All, words).iter().map(|message| message.speaker.is_some()).collect()
}

#[tokio::test(flavor = "multi_thread")]
async fn a_channel_and_its_threads_share_one_webhook_which_is_replaced_if_deleted() {
    let mut table = table().await;
    play(
        &mut table,
        &["/say xfirst", "in table/scene", "/say second", "restart", "in table/!plot", "/say third"],
    )
    .await;
    let counts =
        |table: &Table| [Route::ListWebhooks, Route::CreateWebhook].map(|it| table.discord().requests(it));
    assert_eq!(counts(&table), [2, 1]);
    table.discord().delete_webhooks();
    play(&mut table, &["/say fourth"]).await;
    assert_eq!(counts(&table), [3, 2]);
    assert_eq!(["xfirst", "second", "third", "fourth"].map(|words| ways(&table, words)), [[true]; 4]);
    // Nobody can edit the old webhook's message now.
    let mended = play(&mut table, &["/say mend:1 text:thirdly", "/log"]).await;
    assert!(mended.contains("thirdly") && !mended.contains("[all]"), "{mended}");
    assert!(mended.contains("[DM to gm] Barrow · a post could not be mended"), "{mended}");
    finish(table).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_post_arrives_once_whatever_stops_its_webhook() {
    let mut table = table().await;
    let troubles = [
        (Route::ListWebhooks, Trouble::Error(403, 50013), false),
        (Route::CreateWebhook, Trouble::Error(400, 30007), false),
        (Route::CreateWebhook, Trouble::FailAfter, true),
        (Route::WebhookPost, Trouble::Error(400, 50035), false),
        (Route::WebhookPost, Trouble::FailBefore, true),
        (Route::WebhookPost, Trouble::RateLimit(Duration::from_millis(200)), true),
        (Route::WebhookPost, Trouble::RateLimit(Duration::from_secs(3600)), false),
    ];
    for (number, (route, trouble, by_webhook)) in troubles.into_iter().enumerate() {
        table.discord().disrupt(route, 1, trouble);
        play(&mut table, &[&format!("/say post{number}"), "wait 10m"]).await;
        assert_eq!(ways(&table, &format!("post{number}")), [by_webhook], "{route:?} {trouble:?}");
    }
    assert_eq!(table.discord().requests(Route::CreateWebhook), 2);
    finish(table).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_post_and_its_mending_outlast_an_outage_and_a_restart_in_order() {
    let mut table = table().await;
    table.discord().disrupt(Route::WebhookPost, usize::MAX, Trouble::FailBefore);
    play(&mut table, &["dice 4", "/say befor [[1d6]]", "/say mend:3 text:before [[roll 1]]", "/say after"])
        .await;
    table.stop_bot().await;
    table.discord().calm();
    table.start_bot().await.unwrap();
    hear(table.discord(), &Audience::All, "after").await;
    let versions = table.discord().history(0).into_iter().filter(|message| message.speaker.is_some());
    let versions: Vec<_> =
        versions.map(|it| (it.edits, it.content.lines().next().unwrap().to_owned())).collect();
    let expected = [(0, "befor ⟦1d6 [4] = **4**⟧"), (1, "before ⟦1d6 [4] = **4**⟧"), (0, "after")];
    assert_eq!(versions, expected.map(|(edits, words)| (edits, words.to_owned())));
    finish(table).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_post_whose_answer_is_lost_repeats_with_the_same_dice_and_number() {
    let mut table = table().await;
    table.discord().disrupt(Route::WebhookPost, 1, Trouble::FailAfter);
    play(&mut table, &["/say twice [[1d1000]]", "wait 10m"]).await;
    let both = said(table.discord(), &Audience::All, "twice");
    assert!(both.len() == 2 && both[0].content == both[1].content, "{both:?}");
    assert_eq!(log(table.discord(), "home").await.matches("twice").count(), 1);
    finish(table).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_post_that_no_way_can_deliver_is_never_lost() {
    let (mut table, thread) = (table().await, "table/scene".parse().unwrap());
    table.discord().set_channel(&thread, ChannelState::Forbidden);
    let refused = play(&mut table, &["in table/scene", "/say unheard"]).await;
    assert!(refused.contains("cannot post") && refused.contains("unheard"), "{refused}");
    table.discord().set_channel(&thread, ChannelState::Locked);
    play(&mut table, &["/say unheard"]).await;
    assert_eq!(said(table.discord(), &dm(GM), "unheard").len(), 1);
    finish(table).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_post_or_a_reply_is_noted_on_disk_as_soon_as_discord_confirms_it() {
    let mut table = table().await;
    for line in ["/say once", "/damage 1 target:Gorm"] {
        // The second command writes nothing, but waits its turn behind the note.
        play(&mut table, &[line, "/hp show who:Gorm"]).await;
        assert_eq!(
            figure(&database(table.data_dir(), "home"), "SELECT count(*) FROM outbox").await,
            0,
            "{line}"
        );
    }
    finish(table).await;
}
