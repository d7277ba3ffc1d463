//! Delivers a server's outbox, at least once, and keeps its boards up to date.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, Weak};

use super::ask::{Ask, fresh_cause};
use super::boards;
use super::bot::{Bot, locked};
use super::record::Record;
use super::rest::SendError;
use crate::clock::UnixTime;
use crate::game::guild::Guild;
use crate::ids::{ChannelId, GuildId, MessageId, UserId};
use crate::post::{Address, Letter, Post};
use crate::store::{Commit, Receipt, StoreError};
use crate::view::whispers;

const LONGEST_BACK_OFF: i64 = 300;
const DM_CHANNELS_KEPT: usize = 10_000;
const DMS_OPENED_TOO_FAST: i64 = 40003;
/// Characters of held notes under one heading: too few for a reply to be cut short.
const HELD_AT_ONCE: usize = 4_000;

#[derive(Default)]
pub struct Courier {
    /// One delivery at a time for each server, so that letters keep their order and none goes twice.
    rounds: Mutex<HashMap<GuildId, Weak<tokio::sync::Mutex<()>>>>,
    dm_channels: Mutex<HashMap<UserId, ChannelId>>,
}

impl Courier {
    fn round_of(&self, guild: GuildId) -> Arc<tokio::sync::Mutex<()>> {
        let mut rounds = locked(&self.rounds);
        rounds.get(&guild).and_then(Weak::upgrade).unwrap_or_else(|| {
            let round = Arc::default();
            rounds.retain(|_, round| round.strong_count() > 0);
            rounds.insert(guild, Arc::downgrade(&round));
            round
        })
    }
}

/// When to try again after a failure that may pass: the older the message, the longer the wait.
pub fn retry_time(error: &SendError, since: UnixTime, now: UnixTime) -> Option<UnixTime> {
    match error {
        SendError::Limited(wait) => Some(now + wait.as_secs() as i64 + 1),
        SendError::Refused { status, code } if *status != 401 && *code != DMS_OPENED_TOO_FAST => None,
        _ => Some(now + ((now - since) / 2).clamp(1, LONGEST_BACK_OFF)),
    }
}

/// Sends what is due. `asker` is a GM whose command has just been answered, and who is shown their held notes.
pub async fn deliver(bot: &Arc<Bot>, guild: GuildId, asker: Option<&Ask>) {
    let round = bot.courier.round_of(guild);
    let _alone = round.lock().await;
    let delivered = async {
        send_letters(bot, guild).await?;
        if boards::refresh(bot, guild).await? {
            send_letters(bot, guild).await?;
        }
        match asker {
            Some(ask) => show_held(ask, guild).await,
            None => Ok(()),
        }
    };
    if let Err(error) = delivered.await {
        tracing::warn!(%guild, "cannot deliver, as the server's database cannot be used: {error}");
        bot.alarms.set(guild, bot.clock.now() + LONGEST_BACK_OFF);
    }
}

fn is_for_a_gm(letter: &Letter, state: &Guild, user: UserId) -> bool {
    letter.campaign.and_then(|id| state.campaigns.get(&id)).is_some_and(|campaign| campaign.is_gm(user))
}

fn refuses_dms(state: &Guild, user: UserId) -> bool {
    state.people.get(&user).is_some_and(|person| person.refuses_dms)
}

/// Takes the letters one at a time, so that an undo or a GM's removal stops any that have not gone.
async fn send_letters(bot: &Bot, guild: GuildId) -> Result<(), StoreError> {
    loop {
        let (mut lease, now) = (bot.store.lease(guild).await?, bot.clock.now());
        // A letter that must wait holds back later ones to the same address.
        let mut firsts: Vec<&Letter> = Vec::new();
        for letter in lease.outbox().filter(|letter| !matches!(letter.to, Address::Held(_))) {
            if !firsts.iter().any(|first| first.to == letter.to) {
                firsts.push(letter);
            }
        }
        bot.alarms.note_backlog(guild, firsts.iter().map(|letter| letter.written_at).min());
        let Some(letter) =
            firsts.iter().find(|letter| letter.retry_at <= now).map(|letter| (*letter).clone())
        else {
            firsts.iter().for_each(|letter| bot.alarms.set(guild, letter.retry_at));
            return Ok(());
        };
        let done = |message: Option<MessageId>| {
            let link = letter
                .campaign
                .zip(letter.entry)
                .zip(message)
                .map(|((campaign, entry), message)| (campaign, entry, message));
            bot.store.deliver(guild, Receipt { letter: letter.id, link });
        };
        let nonce = format!("{}-{}", letter.id.0, letter.id.1);
        let sent = match letter.to {
            Address::Channel(channel) => {
                drop(lease);
                bot.rest.post(channel, &letter.post, None, &nonce).await
            }
            Address::Gm(user) | Address::Held(user) if !is_for_a_gm(&letter, lease.guild(), user) => {
                done(None);
                continue;
            }
            Address::Gm(user) | Address::Held(user) if refuses_dms(lease.guild(), user) => {
                lease
                    .commit(Commit {
                        letters: vec![Letter { to: Address::Held(user), ..letter }],
                        ..Commit::default()
                    })
                    .await?;
                continue;
            }
            Address::Gm(user) | Address::Held(user) => {
                drop(lease);
                send_dm(bot, user, &letter.post, &nonce).await.map(|()| None)
            }
        };
        match sent {
            Ok(message) => done(message),
            Err(error) => failed(bot, guild, letter, &error).await?,
        }
    }
}

async fn send_dm(bot: &Bot, user: UserId, post: &Post, nonce: &str) -> Result<(), SendError> {
    let known = locked(&bot.courier.dm_channels).get(&user).copied();
    let channel = match known {
        Some(channel) => channel,
        None => bot.rest.open_dm(user).await?,
    };
    {
        let mut channels = locked(&bot.courier.dm_channels);
        if channels.len() >= DM_CHANNELS_KEPT {
            channels.clear();
        }
        channels.insert(user, channel);
    }
    bot.rest.post(channel, post, None, nonce).await.map(drop)
}

/// A refusal is never retried, and a secret never falls back to a channel: the GMs are told privately.
async fn failed(bot: &Bot, guild: GuildId, letter: Letter, error: &SendError) -> Result<(), StoreError> {
    tracing::info!(%guild, "a message was not delivered: {error}");
    let (mut lease, now) = (bot.store.lease(guild).await?, bot.clock.now());
    if !lease.outbox().any(|waiting| waiting.id == letter.id) {
        return Ok(());
    }
    match (retry_time(error, letter.written_at, now), letter.to) {
        (Some(later), _) => lease.postpone(letter.id, later),
        (None, Address::Gm(user) | Address::Held(user)) => {
            lease
                .commit(Commit {
                    letters: vec![Letter { to: Address::Held(user), ..letter }],
                    ..Commit::default()
                })
                .await?;
        }
        (None, Address::Channel(channel)) => {
            let mut record = Record::new(fresh_cause(), now);
            if let Some(campaign) = letter.campaign.and_then(|id| lease.guild().campaigns.get(&id)) {
                record.dm_each_gm(
                    campaign,
                    letter.entry,
                    whispers::undelivered(&campaign.setup.name, channel, &letter.post.text),
                );
            }
            lease.commit(record.commit).await?;
            bot.store.deliver(guild, Receipt { letter: letter.id, link: None });
        }
    }
    Ok(())
}

async fn show_held(ask: &Ask, guild: GuildId) -> Result<(), StoreError> {
    let (mut lease, user) = (ask.bot.store.lease(guild).await?, ask.caller.user);
    let done = |letter: &Letter| ask.bot.store.deliver(guild, Receipt { letter: letter.id, link: None });
    let held: Vec<_> = lease.outbox().filter(|letter| letter.to == Address::Held(user)).cloned().collect();
    let (held, lapsed): (Vec<_>, Vec<_>) =
        held.into_iter().partition(|letter| is_for_a_gm(letter, lease.guild(), user));
    lapsed.iter().for_each(done);
    let refuses_dms = refuses_dms(lease.guild(), user);
    drop(lease);
    let mut length = 0;
    let fit_together = |first: &Letter, next: &Letter| {
        let [first, next] = [first, next].map(|letter| letter.post.text.chars().count() + 1);
        length = length.max(first) + next;
        let fits = length <= HELD_AT_ONCE;
        length = if fits { length } else { 0 };
        fits
    };
    let batches: Vec<_> = held.chunk_by(fit_together).collect();
    for batch in batches {
        let notes: Vec<_> = batch.iter().map(|letter| letter.post.text.as_str()).collect();
        for part in Post::text(whispers::held(&notes, refuses_dms)).split() {
            if ask.follow_up(&part, None).await.is_err() {
                return Ok(());
            }
        }
        batch.iter().for_each(done);
    }
    Ok(())
}
