//! Answering an interaction in time, or not at all.

use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use tokio::time::Instant;
use tokio_util::task::AbortOnDropHandle;

use super::incoming::Incoming;
use crate::discord::delivery::courier;
use crate::discord::gateway::presence;
use crate::ids::GuildId;
use crate::session::letters;
use crate::session::reply::{Failure, Replied, Reply};
use crate::session::run::{Asker, Errand};
use crate::store::{InHand, Receipt, StoreError};

/// Past this many in hand, an interaction is acknowledged before anything else is done about it.
const CROWD: usize = 400;
/// This long after it should have been deferred, Discord has given up on an interaction.
const EXPIRED_AFTER: Duration = Duration::from_secs(1);
/// Past these, it is refused. One server's flood must leave room for the others.
const MOST_IN_HAND: usize = 12_000;
const MOST_IN_HAND_IN_A_SERVER: usize = 1_000;
const BUSY: &str =
    "Hireling has too much in hand to take that now, so nothing was changed. Try again in a minute.";

impl Incoming {
    /// Runs `work` and answers with its result, deferring if it is slow. Then delivers what it left to send.
    pub fn answer<'a>(
        &'a self,
        work: impl Future<Output = Replied> + Send + 'a,
    ) -> impl Future<Output = ()> + 'a {
        // Boxed at once, or a waiting interaction would hold room for it several times over.
        self.answer_with(Box::pin(work))
    }

    async fn answer_with(&self, work: BoxFuture<'_, Replied>) {
        let _job = self.bot.job();
        if self.bot.stopping.load(Ordering::SeqCst) || !self.bot.is_first_delivery(self.errand.id) {
            return;
        }
        let in_hand = self.errand.guild.map(|guild| {
            presence::is_here(&self.bot, guild);
            self.bot.store.take_in_hand(guild, self.errand.id)
        });
        let answer = self.reply_to(work, in_hand.as_ref()).await;
        let Some(answer) = answer else { return };
        let (has_mail, shows_held) = (answer.has_mail, answer.shows_held);
        if let Some((guild, at)) = self.errand.guild.zip(answer.next_alarm) {
            self.bot.alarms.set(guild, at);
        }
        let all_sent = Box::pin(self.send(answer)).await;
        drop(in_hand);
        if let Some(guild) = self.errand.guild.filter(|_| has_mail || !all_sent) {
            let held = async { if shows_held { self.show_held(guild).await } else { Ok(()) } };
            Box::pin(courier::deliver(&self.bot, guild, held)).await;
        }
    }

    /// The deferral is a task of its own, since work that never yields would keep this one from sending it.
    async fn defer_if_slow(&self, work: BoxFuture<'_, Replied>) -> Replied {
        let is_decided = Arc::new(AtomicBool::new(false));
        let (asker, is_needless) = (self.clone(), is_decided.clone());
        let _timer = AbortOnDropHandle::new(tokio::spawn(async move {
            tokio::time::sleep_until(asker.defer_at).await;
            if !is_needless.swap(true, Ordering::SeqCst) {
                asker.defer().await;
            }
        }));
        let result = work.await;
        // Once a deferral has set out, the answer must follow it.
        if is_decided.swap(true, Ordering::SeqCst) {
            self.defer().await;
        }
        result
    }

    async fn defer_unless_expired(&self) -> bool {
        Instant::now() < self.defer_at + EXPIRED_AFTER && self.defer().await
    }

    async fn admit(&self, work: BoxFuture<'_, Replied>, in_hand: Option<&InHand>) -> Replied {
        let (here, in_all) = in_hand.map_or((0, 0), |it| (it.ahead_here, it.ahead_in_all));
        if here >= MOST_IN_HAND_IN_A_SERVER || in_all >= MOST_IN_HAND {
            Ok(Reply::private(BUSY))
        } else if in_all <= CROWD {
            self.defer_if_slow(work).await
        } else if self.bot.crowd.acknowledge(self.defer_unless_expired()).await {
            work.await
        } else {
            Err(Failure::TooLate)
        }
    }

    async fn reply_to(&self, work: BoxFuture<'_, Replied>, in_hand: Option<&InHand>) -> Option<Reply> {
        let panicked = |_| Err(Failure::Fault("a handler panicked".to_owned()));
        let work = AssertUnwindSafe(work).catch_unwind().map(|result| result.unwrap_or_else(panicked));
        let result = self.admit(Box::pin(work), in_hand).await;
        let reference = format!("{:06x}", rand::random_range(0..1 << 24));
        let guild = self.errand.guild.unwrap_or_default();
        let text = match result {
            Ok(answer) => return Some(answer),
            Err(Failure::Refused(refusal)) => refusal.to_string(),
            // The run that committed it may have died before it answered, or sent its letters.
            Err(Failure::Store(StoreError::Repeated)) => {
                return Some(Reply { has_mail: true, ..Reply::private("That is done already.") });
            }
            Err(Failure::TooLate) => {
                tracing::warn!(%guild, "dropped a command that could not be answered in time");
                return None;
            }
            Err(Failure::Store(error)) => {
                tracing::error!(%guild, %reference, "cannot use the server's database, as {error}: {}", error.remedy());
                let cause = error.to_string().split(':').next().unwrap_or_default().to_owned();
                format!(
                    "Hireling cannot use this server's saved data: {cause}. Nothing was changed. Ask whoever hosts the bot to {} (reference {reference}).",
                    error.remedy()
                )
            }
            Err(Failure::Fault(cause)) => {
                tracing::error!(%guild, %reference, "{cause}");
                format!(
                    "Sorry, that went wrong on our side, and nothing was changed. The host's log has it under reference {reference}."
                )
            }
        };
        Some(Reply::private(text))
    }

    /// Shows a GM the DMs that could not be sent to them.
    async fn show_held(&self, guild: GuildId) -> Result<(), StoreError> {
        let held = letters::held(&mut self.bot.store.lease(guild).await?, self.errand.caller.user);
        for (parts, settled) in held {
            for part in parts {
                if self.follow_up(&part, None).await.is_err() {
                    return Ok(());
                }
            }
            settled
                .into_iter()
                .for_each(|letter| self.bot.store.deliver(guild, Receipt { letter, link: None }));
        }
        Ok(())
    }
}

impl Asker for Incoming {
    fn errand(&self) -> &Errand {
        &self.errand
    }

    fn require_in_time(&self) -> BoxFuture<'_, Result<(), Failure>> {
        let is_late = Instant::now() >= self.defer_at || self.deferral.initialized();
        Box::pin(async move { if is_late && !self.defer().await { Err(Failure::TooLate) } else { Ok(()) } })
    }
}
