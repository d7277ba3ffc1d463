//! When each server next needs attention: for a deadline, or for a message to try again.

use std::collections::HashMap;
use std::panic::AssertUnwindSafe;
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use futures_util::FutureExt;

use super::ask::fresh_cause;
use super::bot::{Bot, locked};
use super::record::Record;
use super::{boards, courier, presence};
use crate::clock::UnixTime;
use crate::game::campaign::Campaign;
use crate::game::guild::Guild;
use crate::ids::GuildId;
use crate::post::{Address, Post};
use crate::store::StoreError;
use crate::view::Sight;
use crate::view::pace::Overdue;

pub const TICK: Duration = Duration::from_millis(250);
/// Between files in the sweep at start, to leave the disk to those who are playing.
const SWEEP_PAUSE: Duration = Duration::from_millis(2);
const AFTER_A_FAILURE: i64 = 300;

#[derive(Default)]
pub struct Alarms {
    due: Mutex<HashMap<GuildId, UnixTime>>,
    /// When each server's oldest undelivered letter was written.
    backlog: Mutex<HashMap<GuildId, UnixTime>>,
}

impl Alarms {
    /// The earliest alarm stands. One that rings needlessly costs little.
    pub fn set(&self, guild: GuildId, at: UnixTime) {
        locked(&self.due).entry(guild).and_modify(|due| *due = at.min(*due)).or_insert(at);
    }

    pub fn set_for_deadlines(&self, guild: GuildId, state: &Guild) {
        if let Some(at) = state.campaigns.values().filter_map(Campaign::next_alarm).min() {
            self.set(guild, at);
        }
    }

    pub fn note_backlog(&self, guild: GuildId, since: Option<UnixTime>) {
        let mut backlog = locked(&self.backlog);
        match since {
            Some(since) => backlog.insert(guild, since),
            None => backlog.remove(&guild),
        };
    }

    pub fn oldest_letter(&self) -> Option<UnixTime> {
        locked(&self.backlog).values().min().copied()
    }
}

/// Starts whatever has come due.
pub fn ring(bot: &Arc<Bot>) {
    // Held from before an alarm is taken until its task counts, so that the bot never seems idle between.
    let (_job, now) = (bot.job(), bot.clock.now());
    let due: Vec<_> = locked(&bot.alarms.due).extract_if(|_, at| *at <= now).collect();
    for (guild, _) in due {
        let shared = bot.clone();
        bot.spawn(async move { attend(&shared, guild).await });
    }
    presence::start_due_reviews(bot);
}

async fn attend(bot: &Arc<Bot>, guild: GuildId) {
    match remind(bot, guild).await {
        Ok(true) => courier::deliver(bot, guild, None).await,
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
    let mut record = Record::new(fresh_cause(), now);
    for campaign in lease
        .guild()
        .campaigns
        .values_mut()
        .filter(|campaign| campaign.next_alarm().is_some_and(|at| at <= now))
    {
        let nudges = campaign.nudge(now);
        for reminder in nudges.reminders {
            let post = Post { text: Sight::Table.read(&reminder), buttons: vec![], pings: reminder.users };
            record.post(Some(campaign.id), None, Address::Channel(reminder.channel), post);
        }
        if !nudges.late.is_empty() {
            record.dm_each_gm(campaign, None, Sight::Gm.read(&Overdue(&campaign.setup.name, &nudges.late)));
        }
    }
    lease.commit(record.commit).await?;
    bot.alarms.set_for_deadlines(guild, lease.guild());
    let has_letters = lease.outbox().any(|letter| !matches!(letter.to, Address::Held(_)));
    Ok(has_letters || boards::any_is_stale(lease.guild(), now))
}

/// Looks through every file once, for the letters and deadlines left from before this start.
pub async fn sweep(bot: Arc<Bot>) {
    let folder = bot.store.folder.clone();
    let guilds = match tokio::task::spawn_blocking(move || folder.guilds_by_recency()).await {
        Ok(Ok(guilds)) => guilds,
        _ => {
            return tracing::error!(
                "cannot list the data folder, so unsent messages and deadlines may be missed"
            );
        }
    };
    for guild in guilds.into_iter().filter(|guild| bot.shards.own(*guild)) {
        if bot.stopping.load(Ordering::SeqCst) {
            return;
        }
        let was_in_use = bot.store.is_open(guild);
        // Neither a panic over one server nor a slow delivery may keep the sweep from the rest.
        if !matches!(AssertUnwindSafe(remind(&bot, guild)).catch_unwind().await, Ok(Ok(false))) {
            let shared = bot.clone();
            bot.spawn(async move { attend(&shared, guild).await });
        } else if !was_in_use {
            bot.store.close_if_idle(guild).await;
        }
        tokio::time::sleep(SWEEP_PAUSE).await;
    }
    tracing::debug!("every server's file has been swept");
}
