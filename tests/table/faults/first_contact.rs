//! `hireling doctor --channel`, and the application's settings.

use hireling::testing::local::{ChannelState, Message, Place, Route, Trouble};
use serde_json::json;

use super::process::{Ended, Host, run};

async fn doctor(host: &Host, place: &str, state: ChannelState, more: &[&str]) -> Ended {
    let place: Place = place.parse().unwrap();
    host.discord.set_channel(&place, state);
    run(host.hireling("doctor").args(["--channel", &place.id().to_string()]).args(more)).await
}

fn standing(host: &Host) -> Vec<Message> {
    let first_versions = host.discord.history(0).into_iter().filter(|it| it.edits == 0);
    first_versions.filter_map(|it| host.discord.message(it.id)).collect()
}

#[track_caller]
fn assert_problems(ended: &Ended, expected: &[&str]) {
    let problems: Vec<_> = ended.out.lines().filter(|line| line.starts_with("PROBLEM")).collect();
    let all_match = problems.iter().zip(expected).all(|(line, words)| line.contains(words));
    assert!(all_match && problems.len() == expected.len(), "{}", ended.out);
    assert_eq!(ended.status.success(), expected.is_empty(), "{ended:?}");
}

#[tokio::test(flavor = "multi_thread")]
async fn each_kind_of_message_is_sent_edited_and_deleted_in_a_channel_or_a_thread() {
    for place in ["table", "table/scene"] {
        let host = Host::new().await;
        let ended = doctor(&host, place, ChannelState::Open, &[]).await;
        assert_problems(&ended, &[]);
        assert!(ended.out.lines().all(|line| line.starts_with("ok ")), "{}", ended.out);
        assert!(ended.out.contains("portraits: each post kept its own"), "{}", ended.out);
        let history = host.discord.history(0);
        let versions = [0, 1, 2].map(|edits| history.iter().filter(|it| it.edits == edits).count());
        assert_eq!((versions, standing(&host).len(), host.discord.webhooks()), ([6; 3], 0, 0));
        assert!(history.iter().all(|it| it.place.to_string() == place));
        assert_eq!(host.discord.faults(), []);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn kept_messages_are_as_it_says_they_should_be() {
    let host = Host::new().await;
    let ended = doctor(&host, "table", ChannelState::Open, &["--keep"]).await;
    assert_problems(&ended, &[]);
    assert_eq!(ended.out.lines().filter(|line| line.starts_with("look ")).count(), 4);
    let [text, layout, file, posts @ ..] = &standing(&host)[..] else { panic!("{ended:?}") };
    assert!(text.content.contains("**edited**") && layout.layout.is_some() && layout.menus.len() == 1);
    assert_eq!(file.files.iter().map(|it| &it.name).collect::<Vec<_>>(), ["orange.png"]);
    let portraits: Vec<_> = posts.iter().map(|it| it.speaker.clone().unwrap().portrait).collect();
    assert!(matches!(&portraits[..], [Some(blue), Some(orange), None] if blue != orange));
    assert_eq!((host.discord.webhooks(), host.discord.faults()), (0, vec![]));
}

#[tokio::test(flavor = "multi_thread")]
async fn each_failure_is_named_with_its_cure_and_leaves_nothing_behind() {
    let host = Host::new().await;
    assert_problems(&doctor(&host, "gone", ChannelState::Deleted, &[]).await, &["Copy Channel ID"]);
    assert_problems(
        &doctor(&host, "table/!plot", ChannelState::NotJoined, &[]).await,
        &["mention @Hireling"],
    );
    let forbidden = [
        "lacks Send Messages,",
        "lacks Send Messages in Threads",
        "text: cannot send it",
        "layout: cannot send it",
        "Send Messages and Attach Files",
        "posts: cannot make a webhook",
    ];
    assert_problems(&doctor(&host, "vault", ChannelState::Forbidden, &[]).await, &forbidden);
    host.discord.disrupt(Route::EditMessage, 1, Trouble::Error(400, 200_000));
    host.discord.disrupt(Route::WebhookEdit, 1, Trouble::FailBefore);
    assert_problems(&doctor(&host, "table", ChannelState::Open, &[]).await, &["AutoMod", "cannot edit one"]);
    host.discord.allow_webhooks(false);
    let without = ["lacks Manage Webhooks", "Give Hireling Manage Webhooks"];
    assert_problems(&doctor(&host, "table", ChannelState::Open, &[]).await, &without);
    assert_eq!((standing(&host).len(), host.discord.webhooks()), (0, 0));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_channel_is_given_by_its_id_or_a_link_but_not_by_name() {
    let (host, id) = (Host::new().await, Place::default().id());
    for typed in [format!("<#{id}>"), format!("https://discord.com/channels/1/{id}/77")] {
        assert_problems(&run(host.hireling("doctor").args(["--channel", &typed])).await, &[]);
    }
    let named = run(host.hireling("doctor").args(["--channel", "#table"])).await;
    assert!(!named.status.success() && named.err.contains("Copy Link"), "{named:?}");
}

#[tokio::test(flavor = "multi_thread")]
async fn settings_that_stop_the_bot_are_named_by_doctor_and_an_endpoint_also_at_the_start() {
    let host = Host::new().await;
    host.discord.set_application("interactions_endpoint_url", json!("https://example.com/bot"));
    run(&mut host.hireling("serve")).await.assert_fails_in_one_line("Interactions Endpoint URL");
    assert_eq!(host.discord.identifies(), 0);
    host.discord.set_application("bot_require_code_grant", json!(true));
    host.discord.set_application("integration_types_config", json!({"1": {}}));
    let expected = ["Interactions Endpoint URL", "Code Grant", "Guild Install"];
    assert_problems(&run(&mut host.hireling("doctor")).await, &expected);
}
