//! Wakes each server when a deadline or a retry is due.

use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use futures_util::FutureExt;

use super::courier;
use crate::discord::bot::Bot;
use crate::discord::gateway::presence;
use crate::discord::lock::locked;
use crate::ids::GuildId;
use crate::session::boards::all_stale;
use crate::session::letters;
use crate::store::{Folder, StoreError};

pub const TICK: Duration = Duration::from_millis(250);
/// Between files in the sweep at start, to leave the disk to those who are playing.
const SWEEP_PAUSE: Duration = Duration::from_millis(2);
const AFTER_A_FAILURE: i64 = 300;

/// Starts whatever has come due.
pub fn start_due(bot: &Arc<Bot>) {
    // Held from before an alarm is taken until its task counts, so that the bot never seems idle between.
    let (_job, now) = (bot.job(), bot.clock.now());
    let due: Vec<_> = locked(&bot.alarms.due).extract_if(|_, at| *at <= now).collect();
    for (guild, _) in due {
        let shared = bot.clone();
        bot.spawn(async move { remind_and_deliver(&shared, guild).await });
    }
    presence::start_due_reviews(bot);
}

async fn remind_and_deliver(bot: &Arc<Bot>, guild: GuildId) {
    match remind(bot, guild).await {
        Ok(true) => courier::deliver(bot, guild, async { Ok(()) }).await,
        Ok(false) => bot.alarms.note_backlog(guild, None),
        Err(error) => {
            tracing::error!(%guild, "cannot use the server's database, as {error}: {}", error.remedy());
            bot.alarms.set(guild, bot.clock.now() + AFTER_A_FAILURE);
        }
    }
}

/// Writes the reminders that are due. Returns whether the courier has work.
async fn remind(bot: &Bot, guild: GuildId) -> Result<bool, StoreError> {
    if bot.presence.is_gone(guild) {
        return Ok(false);
    }
    let (mut lease, now) = (bot.store.lease(guild).await?, bot.clock.now());
    letters::remind(&mut lease, now).await?;
    lease.guild().next_alarm().into_iter().for_each(|at| bot.alarms.set(guild, at));
    let has_letters = lease.outbox().any(|letter| letter.to.held_for().is_none());
    Ok(has_letters || !lease.work(|guild| all_stale(guild, now)).is_empty())
}

/// Finds the letters and deadlines left from before this start. The folder's markers lead to them at once.
/// Every other file is then opened too, since one that was restored, moved or written by the first release
/// has no marker.
pub async fn sweep(bot: Arc<Bot>) {
    let (marked, now) = (list(&bot, Folder::marked_due).await, bot.clock.now());
    for (guild, at) in marked.iter().filter(|(guild, _)| bot.shards.own(**guild)) {
        if *at <= now { sweep_server(&bot, *guild).await } else { bot.alarms.set(*guild, *at) }
    }
    for guild in list(&bot, Folder::guilds_by_recency).await {
        if bot.stopping.load(Ordering::SeqCst) {
            return;
        }
        if bot.shards.own(guild) && marked.get(&guild).is_none_or(|at| *at > now) {
            sweep_server(&bot, guild).await;
            tokio::time::sleep(SWEEP_PAUSE).await;
        }
    }
    tracing::debug!("every server's file has been swept");
}

async fn list<T: Default + Send + 'static>(bot: &Bot, list: fn(&Folder) -> std::io::Result<T>) -> T {
    let folder = bot.store.folder.clone();
    let listed = tokio::task::spawn_blocking(move || list(&folder).ok()).await;
    listed.ok().flatten().unwrap_or_else(|| {
        tracing::error!("cannot list the data folder, so unsent messages and deadlines may be missed");
        T::default()
    })
}

async fn sweep_server(bot: &Arc<Bot>, guild: GuildId) {
    if bot.stopping.load(Ordering::SeqCst) {
        return;
    }
    let was_in_use = bot.store.is_open(guild);
    // Neither a panic over one server nor a slow delivery may keep the sweep from the rest.
    if !matches!(AssertUnwindSafe(remind(bot, guild)).catch_unwind().await, Ok(Ok(false))) {
        let shared = bot.clone();
        bot.spawn(async move { remind_and_deliver(&shared, guild).await });
    } else if !was_in_use {
        bot.store.close_if_idle(guild).await;
    }
}
