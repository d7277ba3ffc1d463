//! Which servers have removed the bot. A file is kept for 30 days, and deleted only while Discord itself,
//! in this run, says that the application which wrote it is not in that server.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex};

use reqwest::Method;

use super::Shards;
use super::bot::{Bot, locked};
use super::rest::Call;
use crate::clock::UnixTime;
use crate::ids::GuildId;
use crate::store::StoreError;

const KEPT_FOR: i64 = 30 * 24 * 60 * 60;
const ASK_AGAIN_AFTER: i64 = 60 * 60;
/// Unknown guild, and no access.
const NOT_A_MEMBER: [i64; 2] = [10004, 50001];

#[derive(Default)]
pub struct Presence(Mutex<Known>);

#[derive(Default)]
struct Known {
    here: HashSet<GuildId>,
    /// Those with a marker on disk.
    marked: HashSet<GuildId>,
    /// Those reported gone in this run, and when to delete their files.
    gone: HashMap<GuildId, UnixTime>,
}

impl Presence {
    pub fn new(marked: Vec<GuildId>) -> Self {
        Self(Mutex::new(Known { marked: marked.into_iter().collect(), ..Known::default() }))
    }

    pub fn is_gone(&self, guild: GuildId) -> bool {
        locked(&self.0).marked.contains(&guild)
    }

    pub fn is_here(&self, bot: &Bot, guild: GuildId) {
        let mut known = locked(&self.0);
        known.here.insert(guild);
        if known.marked.remove(&guild) {
            known.gone.remove(&guild);
            if let Err(error) = bot.store.folder.unmark_removed(guild) {
                tracing::error!(%guild, "cannot remove the marker of a server that is back: {error}");
            }
            bot.alarms.set(guild, bot.clock.now());
        }
    }
}

/// READY lists every server of a shard, even those in an outage. Any other has removed the bot.
pub async fn listed(bot: &Bot, shard: Shards, listed: HashSet<GuildId>) {
    locked(&bot.presence.0).here.retain(|guild| !shard.own(*guild));
    listed.iter().for_each(|guild| bot.presence.is_here(bot, *guild));
    for guild in bot.store.folder.guilds().unwrap_or_default() {
        if shard.own(guild) && !listed.contains(&guild) {
            mark(bot, guild).await;
        }
    }
}

pub async fn removed(bot: &Bot, guild: GuildId) {
    locked(&bot.presence.0).here.remove(&guild);
    mark(bot, guild).await;
}

async fn mark(bot: &Bot, guild: GuildId) {
    if bot.stopping.load(std::sync::atomic::Ordering::SeqCst) {
        return;
    }
    let Ok(mut lease) = bot.store.lease(guild).await else { return };
    let mut known = locked(&bot.presence.0);
    if lease.guild().application() != Some(bot.application) || known.here.contains(&guild) {
        return;
    }
    match bot.store.folder.mark_removed(guild, bot.clock.now()) {
        Ok(since) => {
            known.marked.insert(guild);
            known.gone.insert(guild, since + KEPT_FOR);
        }
        Err(error) => tracing::error!(%guild, "cannot note that a server removed the bot: {error}"),
    }
}

pub fn delete_the_long_gone(bot: &Arc<Bot>) {
    let now = bot.clock.now();
    let expired: Vec<_> = locked(&bot.presence.0).gone.extract_if(|_, due| *due <= now).collect();
    for (guild, _) in expired {
        let shared = bot.clone();
        bot.spawn(async move {
            if let Err(error) = delete(&shared, guild).await {
                tracing::error!(%guild, "cannot delete the file of a server that removed the bot: {error}");
            }
        });
    }
}

async fn delete(bot: &Bot, guild: GuildId) -> Result<(), StoreError> {
    // Events are handled in no set order, so an invitation may have been overtaken by the removal before it.
    match bot.rest.call(&Call::new(Method::GET, format!("/guilds/{guild}"), None)).await {
        Err(error) if error.has_code(&NOT_A_MEMBER) => {}
        Ok(_) => {
            bot.presence.is_here(bot, guild);
            return Ok(());
        }
        Err(error) => {
            tracing::warn!(%guild, "keeping the file of a server whose removal is unconfirmed: {error}");
            let mut known = locked(&bot.presence.0);
            if known.marked.contains(&guild) {
                known.gone.entry(guild).or_insert(bot.clock.now() + ASK_AGAIN_AFTER);
            }
            return Ok(());
        }
    }
    let lease = bot.store.lease(guild).await?;
    if locked(&bot.presence.0).marked.remove(&guild) {
        lease.delete().await?;
        tracing::info!(%guild, "deleted the file of a server that removed the bot 30 days ago");
    }
    Ok(())
}
