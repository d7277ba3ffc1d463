//! Writes each board that has gone stale.

use crate::campaign::guild::Guild;
use crate::discord::bot::Bot;
use crate::discord::http::client::{EDITED_TOO_OFTEN, SendError};
use crate::discord::http::retry::retry_time;
use crate::ids::{GuildId, MessageId};
use crate::post::Post;
use crate::session::boards::{Stale, all_stale, digest};
use crate::session::record::{Record, fresh_cause};
use crate::session::solve::on_a_thread;
use crate::store::StoreError;

/// The message is gone, its thread is archived, or it has been edited too often.
const NEEDS_A_NEW_MESSAGE: [i64; 3] = [10008, 50083, EDITED_TOO_OFTEN];
/// A board has no age of its own, so it is retried as a letter of this age would be.
const RETRY_AS_AGED: i64 = 10;

async fn write(bot: &Bot, stale: &Stale) -> Result<Option<MessageId>, SendError> {
    let (board, earlier) = (&stale.board, stale.posted.as_ref().and_then(|posted| posted.message));
    // Only a board's first message pings.
    let post = Post {
        pings: if earlier.is_some() { vec![] } else { board.post.pings.clone() },
        ..board.post.clone()
    };
    let file = match board.picture.clone() {
        Some(picture) => on_a_thread(move || picture.file()).await.ok().flatten(),
        None => None,
    };
    if let Some(message) = earlier {
        match bot.http.edit_with_file(board.channel, message, &post, file.as_ref()).await {
            Err(error) if error.has_code(&NEEDS_A_NEW_MESSAGE) => {}
            edited => return edited.map(|_| earlier),
        }
    }
    if stale.is_closing {
        return Ok(None);
    }
    let nonce = digest((board.channel, stale.campaign, board.key, earlier, &post, &board.picture));
    bot.http.post(board.channel, &post, file.as_ref(), &nonce).await
}

/// Returns whether it put a letter for the GMs in the outbox.
pub async fn refresh(bot: &Bot, guild: GuildId) -> Result<bool, StoreError> {
    let now = bot.clock.now();
    let stale = bot.store.lease(guild).await?.work(|guild| all_stale(guild, now));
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
        let note = |state: &mut Guild| {
            let campaign = state.campaigns.get_mut(&stale.campaign);
            campaign.is_some_and(|campaign| stale.note(campaign, written.ok(), &mut record, now))
        };
        // A command that came while it was on its way may not have known of it.
        if lease.work(note) {
            bot.alarms.set(guild, now);
        }
        wrote_letters |= !record.commit.letters.is_empty();
        lease.commit(record.commit).await?;
    }
    Ok(wrote_letters)
}
