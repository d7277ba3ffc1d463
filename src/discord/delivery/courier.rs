//! Delivers a server's outbox, at least once, and keeps its boards up to date.

use std::sync::Arc;

use super::{boards, posts};
use crate::discord::bot::Bot;
use crate::discord::http::client::SendError;
use crate::discord::http::retry::{LONGEST_BACK_OFF, retry_time};
use crate::discord::lock::locked;
use crate::ids::{GuildId, MessageId, UserId};
use crate::post::{Address, Letter, Post};
use crate::session::letters;
use crate::store::{Receipt, StoreError};

const DM_CHANNELS_KEPT: usize = 10_000;

/// Sends what is due, and `then` does more before anyone else may deliver here.
pub async fn deliver(bot: &Arc<Bot>, guild: GuildId, then: impl Future<Output = Result<(), StoreError>>) {
    let _turn = bot.courier.turns.take(guild).await;
    let delivered = async {
        send_letters(bot, guild).await?;
        if boards::refresh(bot, guild).await? {
            send_letters(bot, guild).await?;
        }
        then.await
    };
    if let Err(error) = delivered.await {
        tracing::warn!(%guild, "cannot deliver, as the server's database cannot be used: {error}");
        bot.alarms.set(guild, bot.clock.now() + LONGEST_BACK_OFF);
    }
}

/// Takes the letters one at a time, so that an undo or a GM's removal stops any that have not gone.
async fn send_letters(bot: &Bot, guild: GuildId) -> Result<(), StoreError> {
    loop {
        let (mut lease, now) = (bot.store.lease(guild).await?, bot.clock.now());
        // A letter that must wait holds back later ones to the same address.
        let mut firsts: Vec<&Letter> = Vec::new();
        for letter in lease.outbox().filter(|letter| letter.to.held_for().is_none()) {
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
        let sent = match (letter.to, &letter.post.persona) {
            (Address::Channel(channel), Some(persona)) => {
                Box::pin(posts::send(bot, lease, (&letter, persona), channel, &nonce)).await?
            }
            (Address::Channel(channel), None) => {
                drop(lease);
                bot.http.post(channel, &letter.post, None, &nonce).await
            }
            _ if letters::has_lapsed(&letter, lease.guild()) => {
                done(None);
                continue;
            }
            (
                Address::Gm(user)
                | Address::Held(user)
                | Address::Player(user)
                | Address::HeldForPlayer(user),
                _,
            ) => {
                if letters::refuses_dms(lease.guild(), user) {
                    letters::give_up(&mut lease, letter, now).await?;
                    continue;
                }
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
        None => bot.http.open_dm(user).await?,
    };
    {
        let mut channels = locked(&bot.courier.dm_channels);
        if channels.len() >= DM_CHANNELS_KEPT {
            channels.clear();
        }
        channels.insert(user, channel);
    }
    bot.http.post(channel, post, None, nonce).await.map(drop)
}

/// A refusal is never retried.
async fn failed(bot: &Bot, guild: GuildId, letter: Letter, error: &SendError) -> Result<(), StoreError> {
    tracing::info!(%guild, "a message was not delivered: {error}");
    let (mut lease, now) = (bot.store.lease(guild).await?, bot.clock.now());
    if !lease.outbox().any(|waiting| waiting.id == letter.id) {
        return Ok(());
    }
    let (id, is_public) = (letter.id, matches!(letter.to, Address::Channel(_)));
    if let Some(later) = retry_time(error, letter.written_at, now) {
        lease.postpone(id, later);
        return Ok(());
    }
    letters::give_up(&mut lease, letter, now).await?;
    if is_public {
        bot.store.deliver(guild, Receipt { letter: id, link: None });
    }
    Ok(())
}
