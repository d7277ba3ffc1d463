//! Brings each posted board into line with the state. One is edited only when its words change, so an
//! edit never betrays a secret action.

use serde::Serialize;

use super::ask::fresh_cause;
use super::bot::Bot;
use super::courier::retry_time;
use super::record::Record;
use super::rest::SendError;
use crate::clock::UnixTime;
use crate::game::campaign::{Campaign, Posted};
use crate::game::guild::Guild;
use crate::ids::{CampaignId, GuildId, MessageId};
use crate::post::Post;
use crate::store::StoreError;
use crate::view::boards::{Board, CLOSED, boards};
use crate::view::whispers;

/// The message is gone, its thread is archived, or it has been edited too often.
const NEEDS_A_NEW_MESSAGE: [i64; 3] = [10008, 50083, 30046];
/// Finished boards are remembered for a while, since an undo may reopen one.
const FINISHED_KEPT: usize = 20;
/// A board has no age of its own, so it is retried as a letter of this age would be.
const RETRY_AS_AGED: i64 = 10;

struct Stale {
    campaign: CampaignId,
    board: Board,
    posted: Option<Posted>,
    /// Its fight or request is gone, so it is not worth a new message.
    is_closing: bool,
}

fn digest(value: impl Serialize) -> String {
    let json = serde_json::to_vec(&value).expect("a board is plain data");
    format!("{:016x}", crate::hash::stable(json))
}

fn stale(campaign: &Campaign, now: UnixTime) -> Vec<Stale> {
    let live = boards(campaign, now);
    let orphans = campaign
        .boards
        .iter()
        .filter(|(key, posted)| !posted.finished && !live.iter().any(|board| board.key == **key));
    let closing: Vec<_> = orphans
        .map(|(key, posted)| Board {
            key: *key,
            channel: posted.channel,
            post: Post::text(CLOSED),
            finished: true,
        })
        .collect();
    let all =
        live.into_iter().map(|board| (board, false)).chain(closing.into_iter().map(|board| (board, true)));
    let all = all.map(|(board, is_closing)| Stale {
        campaign: campaign.id,
        posted: campaign.boards.get(&board.key).cloned(),
        board,
        is_closing,
    });
    // An imported request that was already answered needs no message.
    all.filter(|it| {
        it.posted.as_ref().map_or(!it.board.finished, |posted| posted.shows != digest(&it.board.post))
    })
    .collect()
}

async fn write(bot: &Bot, stale: &Stale) -> Result<Option<MessageId>, SendError> {
    let (board, earlier) = (&stale.board, stale.posted.as_ref().and_then(|posted| posted.message));
    // Only a board's first message pings.
    let post = Post {
        pings: if earlier.is_some() { vec![] } else { board.post.pings.clone() },
        ..board.post.clone()
    };
    if let Some(message) = earlier {
        match bot.rest.edit(board.channel, message, &post).await {
            Err(error) if error.has_code(&NEEDS_A_NEW_MESSAGE) => {}
            edited => return edited.map(|()| earlier),
        }
    }
    if stale.is_closing {
        return Ok(None);
    }
    bot.rest
        .post(board.channel, &post, None, &digest((board.channel, stale.campaign, board.key, earlier, &post)))
        .await
}

/// Returns whether it left the GMs a letter.
pub async fn refresh(bot: &Bot, guild: GuildId) -> Result<bool, StoreError> {
    let now = bot.clock.now();
    let stale: Vec<_> = bot
        .store
        .lease(guild)
        .await?
        .guild()
        .campaigns
        .values()
        .flat_map(|campaign| stale(campaign, now))
        .collect();
    let mut wrote_letters = false;
    for stale in stale {
        let written = write(bot, &stale).await;
        if let Some(later) =
            written.as_ref().err().and_then(|error| retry_time(error, now - RETRY_AS_AGED, bot.clock.now()))
        {
            bot.alarms.set(guild, later);
            continue;
        }
        let (mut lease, mut record) = (bot.store.lease(guild).await?, Record::new(fresh_cause(), now));
        let Some(campaign) = lease.guild().campaigns.get_mut(&stale.campaign) else { continue };
        let Board { key, channel, post, finished } = stale.board;
        let is_first_refusal = written.is_err() && stale.posted.is_none_or(|posted| posted.message.is_some());
        if is_first_refusal && !stale.is_closing {
            record.dm_each_gm(
                campaign,
                None,
                whispers::undelivered(&campaign.setup.name, channel, &post.text),
            );
            wrote_letters = true;
        }
        campaign
            .boards
            .insert(key, Posted { channel, message: written.ok().flatten(), shows: digest(&post), finished });
        for old in campaign.boards.keys_where(|posted| posted.finished).into_iter().rev().skip(FINISHED_KEPT)
        {
            campaign.boards.remove(old);
        }
        // A command that came while it was on its way may not have known of it.
        if self::stale(campaign, now).iter().any(|again| again.board.key == key) {
            bot.alarms.set(guild, now);
        }
        lease.commit(record.commit).await?;
    }
    Ok(wrote_letters)
}

pub fn any_is_stale(state: &Guild, now: UnixTime) -> bool {
    state.campaigns.values().any(|campaign| !stale(campaign, now).is_empty())
}
