//! One interaction: who is asking and where, and answering it in time or not at all.

use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use futures_util::FutureExt;
use serenity::all::{
    ChannelType, CommandInteraction, ComponentInteraction, Member, ModalInteraction, PartialChannel,
    Permissions,
};
use tokio::sync::OnceCell;
use tokio::time::Instant;

use super::bot::Bot;
use super::courier;
use super::reply::Answer;
use crate::game::table::{Caller, Place};
use crate::ids::{ChannelId, GuildId, UserId};
use crate::refusal::Refusal;
use crate::store::StoreError;

/// Discord waits 3 s for a first response.
pub const DEFER_AFTER: Duration = Duration::from_secs(2);
const DISCORD_EPOCH_MS: i64 = 1_420_070_400_000;

/// An id like Discord's own, for letters that no interaction caused.
pub fn fresh_cause() -> i64 {
    (jiff::Timestamp::now().as_millisecond() - DISCORD_EPOCH_MS) << 22 | rand::random_range(0..1 << 22)
}

pub enum Failure {
    Refused(Refusal),
    Store(StoreError),
    /// A fault of our own, with what to log.
    Fault(String),
    /// Discord has told the user that the command failed, so it must not happen.
    TooLate,
}

pub type Answered = Result<Answer, Failure>;

impl From<Refusal> for Failure {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal)
    }
}

impl From<StoreError> for Failure {
    fn from(error: StoreError) -> Self {
        Self::Store(error)
    }
}

pub struct Ask {
    pub bot: Arc<Bot>,
    pub id: i64,
    pub token: String,
    /// `None` in a DM.
    pub guild: Option<GuildId>,
    pub caller: Caller,
    /// It came from a button on a private message, which a reply may replace.
    pub from_private_message: bool,
    defer_at: Instant,
    /// Whether Discord took the deferral, once one has been tried.
    pub(super) deferral: OnceCell<bool>,
}

/// serenity's three kinds of interaction share these fields, but no trait.
macro_rules! ask_from {
    ($name:ident, $kind:ty) => {
        pub fn $name(bot: &Arc<Bot>, it: &$kind) -> Self {
            let place = place(it.channel_id.into(), it.channel.as_ref());
            let member = it.member.as_ref().map(std::borrow::Borrow::<Member>::borrow);
            let caller = caller(bot, it.user.id.into(), member, place, it.app_permissions);
            Self::new(bot, it.id.into(), &it.token, it.guild_id.map(|id| GuildId(id.into())), caller)
        }
    };
}

fn place(id: i64, channel: Option<&PartialChannel>) -> Place {
    let kind = channel.map(|channel| channel.kind);
    // An ordinary channel's parent is its category.
    let is_thread = matches!(
        kind,
        Some(ChannelType::PublicThread | ChannelType::PrivateThread | ChannelType::NewsThread)
    );
    let parent = channel.and_then(|channel| channel.parent_id).filter(|_| is_thread);
    Place {
        channel: ChannelId(id),
        home: ChannelId(parent.map_or(id, i64::from)),
        is_private_thread: kind == Some(ChannelType::PrivateThread),
    }
}

fn caller(bot: &Bot, user: i64, member: Option<&Member>, place: Place, own: Option<Permissions>) -> Caller {
    let has = |held: Option<Permissions>, needed| {
        held.is_some_and(|held| held.administrator() || held.contains(needed))
    };
    let send = if place.channel == place.home {
        Permissions::SEND_MESSAGES
    } else {
        Permissions::SEND_MESSAGES_IN_THREADS
    };
    Caller {
        user: UserId(user),
        place,
        manages_server: has(member.and_then(|member| member.permissions), Permissions::MANAGE_GUILD),
        bot_can_post: has(own, Permissions::VIEW_CHANNEL | send),
        now: bot.clock.now(),
        keys: rand::random_range(0..1 << 62),
    }
}

impl Ask {
    ask_from!(of_command, CommandInteraction);
    ask_from!(of_button, ComponentInteraction);
    ask_from!(of_form, ModalInteraction);

    fn new(bot: &Arc<Bot>, id: i64, token: &str, guild: Option<GuildId>, caller: Caller) -> Self {
        let age = jiff::Timestamp::now().as_millisecond() - DISCORD_EPOCH_MS - (id >> 22);
        let defer_at = Instant::now() + bot.patience.saturating_sub(Duration::from_millis(age.max(0) as u64));
        let (bot, token) = (bot.clone(), token.to_owned());
        Self {
            bot,
            id,
            token,
            guild,
            caller,
            from_private_message: false,
            defer_at,
            deferral: OnceCell::new(),
        }
    }

    /// Defers privately, once. Returns whether Discord is still listening.
    pub async fn defer(&self) -> bool {
        *self.deferral.get_or_init(|| Box::pin(self.send_deferral())).await
    }

    /// Call this last before changing anything.
    pub async fn require_in_time(&self) -> Result<(), Failure> {
        let is_late = Instant::now() >= self.defer_at || self.deferral.initialized();
        if is_late && !self.defer().await { Err(Failure::TooLate) } else { Ok(()) }
    }

    /// Runs `work` and answers with its result, deferring if it is slow. Then delivers what it left to send.
    pub async fn answer(&self, work: impl Future<Output = Answered> + Send) {
        let _job = self.bot.job();
        if self.bot.stopping.load(Ordering::SeqCst) || !self.bot.is_first_delivery(self.id) {
            return;
        }
        let in_hand = self.guild.map(|guild| {
            super::presence::is_here(&self.bot, guild);
            self.bot.store.take_in_hand(guild, self.id)
        });
        let answer = self.settle(Box::pin(work)).await;
        let Some(answer) = answer else { return };
        let (has_mail, shows_held) = (answer.has_mail, answer.for_gm);
        let all_sent = Box::pin(self.send(answer)).await;
        drop(in_hand);
        if let Some(guild) = self.guild.filter(|_| has_mail || !all_sent) {
            Box::pin(courier::deliver(&self.bot, guild, shows_held.then_some(self))).await;
        }
    }

    async fn settle(&self, work: futures_util::future::BoxFuture<'_, Answered>) -> Option<Answer> {
        let mut work = AssertUnwindSafe(work).catch_unwind();
        let result = tokio::select! {
            biased;
            result = &mut work => result,
            () = tokio::time::sleep_until(self.defer_at) => tokio::join!(self.defer(), work).1,
        };
        let reference = format!("{:06x}", rand::random_range(0..1 << 24));
        let guild = self.guild.unwrap_or_default();
        let text = match result.unwrap_or_else(|_| Err(Failure::Fault("a handler panicked".to_owned()))) {
            Ok(answer) => return Some(answer),
            Err(Failure::Refused(refusal)) => refusal.to_string(),
            // The run that committed it may have died before it answered, or sent its letters.
            Err(Failure::Store(StoreError::Repeated)) => {
                return Some(Answer { has_mail: true, ..Answer::private("That is done already.") });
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
        Some(Answer::private(text))
    }
}
