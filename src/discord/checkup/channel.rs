//! What kind of channel `doctor` was given, and the bot's permissions there.

use reqwest::Method;
use serde_json::Value;
use serenity::all::{ChannelType, Permissions};

use super::finding::Finding;
use crate::discord::http::application::Application;
use crate::discord::http::client::{Call, Http, SendError};
use crate::discord::http::webhooks::WebhookTarget;
use crate::discord::permissions::{NEEDED, in_channel};
use crate::ids::ChannelId;

async fn get(http: &Http, path: String) -> Result<Value, SendError> {
    http.call(&Call::new(Method::GET, path, None)).await
}

/// Returns where to send the samples, unless none could arrive.
pub async fn inspect(
    http: &Http,
    application: &Application,
    id: ChannelId,
    report: &mut dyn FnMut(&str, Finding),
) -> Option<WebhookTarget> {
    let mut target = WebhookTarget { application: application.id, home: id, channel: id };
    let channel = match get(http, format!("/channels/{id}")).await {
        Ok(channel) => channel,
        // A proxy may not pass on this route.
        Err(SendError::Refused { status: 404, code: 0 }) => {
            report("permissions", Finding::Skipped("the API does not describe the channel".to_owned()));
            return Some(target);
        }
        Err(error) => {
            report("channel", Finding::failed("find it", "View Channel", &error));
            return None;
        }
    };
    match ChannelType::from(channel["type"].as_u64().unwrap_or(0) as u8) {
        ChannelType::Text | ChannelType::News | ChannelType::Voice => {}
        ChannelType::PublicThread | ChannelType::PrivateThread | ChannelType::NewsThread => {
            target.home = channel["parent_id"].as_str().and_then(|id| id.parse().ok()).map_or(id, ChannelId);
        }
        _ => {
            let cure = "games are not played in that kind. Give the id of a server's text channel, a thread or a forum's post.";
            report("channel", Finding::Problem(cure.to_owned()));
            return None;
        }
    }
    let name = channel["name"].as_str().unwrap_or_default().replace(char::is_control, " ");
    report("channel", Finding::Fine(format!("#{name}")));
    match held(http, application, target, channel).await {
        Ok(held) => compare(held, report),
        Err(error) => report("permissions", Finding::Skipped(format!("cannot read them. {error}"))),
    }
    Some(target)
}

/// A thread has the permissions of the channel that it is under.
async fn held(
    http: &Http,
    application: &Application,
    target: WebhookTarget,
    mut channel: Value,
) -> Result<Permissions, SendError> {
    if target.home != target.channel {
        channel = get(http, format!("/channels/{}", target.home)).await?;
    }
    let server = format!("/guilds/{}", channel["guild_id"].as_str().unwrap_or_default());
    let member = get(http, format!("{server}/members/{}", application.user)).await?;
    Ok(in_channel(&get(http, server).await?, &member, &channel))
}

fn compare(held: Permissions, report: &mut dyn FnMut(&str, Finding)) {
    let missing: Vec<_> = NEEDED.iter().filter(|(needed, ..)| !held.contains(*needed)).collect();
    if missing.is_empty() {
        report("permissions", Finding::Fine("it has all that it needs".to_owned()));
    }
    for (_, name, without) in missing {
        let cure = "Allow it for Hireling's role, in the settings of the server or of this channel.";
        report("permissions", Finding::Problem(format!("Hireling lacks {name}, so {without}. {cure}")));
    }
}
