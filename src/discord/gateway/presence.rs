//! Which servers have removed the bot. A file is kept for 30 days, and deleted only while Discord itself
//! says that the application which wrote it is not in that server.
//!
//! Events are handled in no set order, so a removal and an invitation may swap. Each change is
//! therefore reviewed a little later, by asking Discord.

use std::collections::HashSet;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use reqwest::Method;

use super::shards::Shards;
use crate::discord::bot::Bot;
use crate::discord::http::client::{Call, SendError};
use crate::discord::lock::locked;
use crate::ids::GuildId;
use crate::store::{Lease, StoreError};
use crate::wall_clock::UnixTime;

const KEPT_FOR: i64 = 30 * 24 * 60 * 60;
const REVIEW_AFTER: i64 = 60;
const ASK_AGAIN_AFTER: i64 = 60 * 60;
/// Unknown guild, and no access.
const NOT_A_MEMBER: [i64; 2] = [10004, 50001];

/// READY lists every server of a shard, even those in an outage. Any other has removed the bot.
pub async fn listed(bot: &Bot, shard: Shards, listed: HashSet<GuildId>) {
    let folder = bot.store.folder.clone();
    let stored = tokio::task::spawn_blocking(move || folder.guilds().unwrap_or_default()).await;
    for guild in stored.unwrap_or_default().into_iter().filter(|guild| shard.own(*guild)) {
        if listed.contains(&guild) { invited(bot, guild).await } else { removed(bot, guild).await }
    }
}

pub async fn invited(bot: &Bot, guild: GuildId) {
    if !bot.presence.is_gone(guild) {
        return;
    }
    bot.presence.review_by(guild, bot.clock.now() + REVIEW_AFTER);
    // An invitation from before the removal must not start the 30 days afresh.
    if is_member(bot, guild).await.unwrap_or(true) {
        is_here(bot, guild);
    }
}

pub async fn removed(bot: &Bot, guild: GuildId) {
    if bot.stopping.load(Ordering::SeqCst) {
        return;
    }
    let (now, is_news) = (bot.clock.now(), !bot.presence.is_gone(guild));
    match bot.store.lease(guild).await.and_then(|mut lease| mark(bot, guild, &mut lease)) {
        Ok(Some(_)) if is_news => bot.presence.review_by(guild, now + REVIEW_AFTER),
        Ok(Some(expiry)) => bot.presence.review_by(guild, expiry),
        Ok(None) => {}
        Err(error) => try_later(bot, guild, &error),
    }
}

pub fn is_here(bot: &Bot, guild: GuildId) {
    let mut marked = locked(&bot.presence.marked);
    if marked.remove(&guild) {
        if let Err(error) = bot.store.folder.unmark_removed(guild) {
            tracing::error!(%guild, "cannot remove the marker of a server that is back: {error}");
        }
        bot.alarms.set(guild, bot.clock.now());
    }
}

/// Returns when the file may be deleted, unless another application wrote it.
fn mark(bot: &Bot, guild: GuildId, lease: &mut Lease) -> Result<Option<UnixTime>, StoreError> {
    if lease.guild().application() != Some(bot.games.application) {
        return Ok(None);
    }
    let mut marked = locked(&bot.presence.marked);
    let since = bot.store.folder.mark_removed(guild, bot.clock.now())?;
    marked.insert(guild);
    Ok(Some(since + KEPT_FOR))
}

pub fn start_due_reviews(bot: &Arc<Bot>) {
    let now = bot.clock.now();
    let due: Vec<_> = locked(&bot.presence.reviews).extract_if(|_, at| *at <= now).collect();
    for (guild, _) in due {
        let shared = bot.clone();
        bot.spawn(async move { review(&shared, guild).await });
    }
}

async fn review(bot: &Bot, guild: GuildId) {
    match is_member(bot, guild).await {
        Ok(true) => is_here(bot, guild),
        Ok(false) => keep_or_delete(bot, guild).await.unwrap_or_else(|error| try_later(bot, guild, &error)),
        Err(error) => try_later(bot, guild, &error),
    }
}

async fn keep_or_delete(bot: &Bot, guild: GuildId) -> Result<(), StoreError> {
    let mut lease = bot.store.lease(guild).await?;
    match mark(bot, guild, &mut lease)? {
        Some(expiry) if expiry <= bot.clock.now() => {
            lease.delete().await?;
            locked(&bot.presence.marked).remove(&guild);
            tracing::info!(%guild, "deleted the file of a server that removed the bot 30 days ago");
        }
        Some(expiry) => bot.presence.review_by(guild, expiry),
        None => {}
    }
    Ok(())
}

async fn is_member(bot: &Bot, guild: GuildId) -> Result<bool, SendError> {
    match bot.http.call(&Call::new(Method::GET, format!("/guilds/{guild}"), None)).await {
        Err(error) if error.has_code(&NOT_A_MEMBER) => Ok(false),
        answer => answer.map(|_| true),
    }
}

fn try_later(bot: &Bot, guild: GuildId, error: &dyn std::error::Error) {
    tracing::warn!(%guild, "keeping the file of a server that may have removed the bot: {error}");
    bot.presence.review_by(guild, bot.clock.now() + ASK_AGAIN_AFTER);
}
