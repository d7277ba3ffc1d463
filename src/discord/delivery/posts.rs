//! A post in character: through its channel's webhook where that works, and otherwise as the bot.

use crate::discord::bot::Bot;
use crate::discord::http::client::SendError;
use crate::discord::http::webhooks::{WebhookTarget, is_allowed_name};
use crate::ids::{ChannelId, MessageId};
use crate::post::{Letter, Persona, Post};
use crate::store::{Lease, StoreError};
use crate::view::by_post::posts::headed;

const UNKNOWN_MESSAGE: i64 = 10008;

/// It gives up the lease before it calls Discord.
pub async fn send(
    bot: &Bot,
    mut lease: Lease,
    (letter, persona): (&Letter, &Persona),
    channel: ChannelId,
    nonce: &str,
) -> Result<Result<Option<MessageId>, SendError>, StoreError> {
    let target = persona.webhook_of.filter(|_| is_allowed_name(&persona.name));
    let target = target.map(|home| WebhookTarget { application: bot.games.application, home, channel });
    let as_the_bot = Post::text(headed(&persona.name, &letter.post.text));
    if persona.mends || persona.deletes {
        // The post itself went first, so its message is known by now, if it ever had one here.
        let Some((campaign, serial)) = letter.campaign.zip(letter.entry) else { return Ok(Ok(None)) };
        let Some(message) = lease.entry(campaign, serial).await?.and_then(|entry| entry.message) else {
            return Ok(Ok(None));
        };
        drop(lease);
        if persona.deletes {
            return Ok(delete(bot, target, channel, message).await.map(|()| None));
        }
        return Ok(mend(bot, target, (channel, message), [&letter.post, &as_the_bot]).await.map(|()| None));
    }
    let campaign = letter.campaign.and_then(|id| lease.guild().campaigns.get(&id));
    let image =
        campaign.zip(persona.portrait).and_then(|(it, id)| Some(it.portraits.get(&id)?.image.clone()));
    drop(lease);
    if let Some(target) = target {
        match bot
            .http
            .post_as(target, &persona.name, image.as_ref().map(|it| it.address()), &letter.post)
            .await
        {
            // Neither has posted anything, so the other way cannot double it.
            Err(error @ (SendError::Refused { .. } | SendError::Limited(_))) => {
                tracing::info!("a post goes without its webhook: {error}");
            }
            settled => return Ok(settled),
        }
    }
    Ok(bot.http.post(channel, &as_the_bot, None, nonce).await)
}

/// Only its sender can edit a message. If it still stands and neither can, the GMs are told, as of any refusal.
async fn mend(
    bot: &Bot,
    target: Option<WebhookTarget>,
    (channel, message): (ChannelId, MessageId),
    [in_character, as_the_bot]: [&Post; 2],
) -> Result<(), SendError> {
    if let Some(target) = target {
        match bot.http.edit_post(target, message, in_character).await {
            Ok(None) | Err(SendError::Refused { .. }) => {}
            settled => return settled.map(drop),
        }
    }
    match bot.http.edit(channel, message, as_the_bot).await {
        Err(error) if error.has_code(&[UNKNOWN_MESSAGE]) => Ok(()),
        settled => settled,
    }
}

/// The bot may delete its own messages, and its webhook the webhook's.
async fn delete(
    bot: &Bot,
    target: Option<WebhookTarget>,
    channel: ChannelId,
    message: MessageId,
) -> Result<(), SendError> {
    if let Some(target) = target {
        match bot.http.delete_post(target, message).await {
            Ok(false) | Err(SendError::Refused { .. }) => {}
            settled => return settled.map(drop),
        }
    }
    match bot.http.delete(channel, message).await {
        Err(error) if error.has_code(&[UNKNOWN_MESSAGE]) => Ok(()),
        settled => settled,
    }
}
