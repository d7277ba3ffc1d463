//! Sending what a user does to the bot, and waiting for what comes of it.

use std::time::{Duration, Instant};

use serde_json::Value;
use tokio::sync::watch;

use super::fault::FaultKind;
use super::interaction::{Action, DEADLINE, Interaction, Kind, Progress, Response};
use super::payload;
use super::server::Discord;
use super::world::random_key;
use crate::local::place::Seat;
use crate::local::tree::{Choice, Invocation};

/// How long a user waits for a placeholder to be filled in.
const PATIENCE: Duration = Duration::from_secs(30);

/// An action on its way.
pub struct Pending {
    discord: Discord,
    id: u64,
    asked: Interaction,
    payload: String,
    /// Whether silence would be the bot's fault.
    answer_is_due: bool,
}

impl Discord {
    /// Does something as a user, and waits for the answer.
    pub async fn act(&self, seat: &Seat, action: Action) -> Progress {
        self.send(seat, action).answered().await
    }

    pub async fn run(&self, seat: &Seat, invocation: Invocation) -> Progress {
        self.act(seat, Action::Run(invocation)).await
    }

    /// The bot's suggestions for an option, or `None` if it gave no answer.
    pub async fn suggest(
        &self,
        seat: &Seat,
        others: Invocation,
        option: &str,
        typed: &str,
    ) -> Option<Vec<Choice>> {
        let action =
            Action::Suggest { invocation: others, option: option.to_owned(), typed: typed.to_owned() };
        match self.act(seat, action).await.response {
            Response::Suggestions(choices) => Some(choices),
            _ => None,
        }
    }

    /// Delivers an action at once, without waiting.
    pub fn send(&self, seat: &Seat, action: Action) -> Pending {
        self.send_aged(seat, action, Duration::ZERO)
    }

    /// Delivers an action as if it had been held up for `age`: its id and its deadline are that old.
    pub fn send_aged(&self, seat: &Seat, action: Action, age: Duration) -> Pending {
        self.send_as(seat, action, age, |_| {})
    }

    /// Delivers an action whose JSON a test has changed.
    pub fn send_altered(&self, seat: &Seat, action: Action, alter: impl FnOnce(&mut Value)) -> Pending {
        self.send_as(seat, action, Duration::ZERO, alter)
    }

    fn send_as(&self, seat: &Seat, action: Action, age: Duration, alter: impl FnOnce(&mut Value)) -> Pending {
        let mut world = self.world();
        world.add_seat(seat);
        let age_ms = u64::try_from(age.as_millis()).unwrap_or(u64::MAX);
        let mut id = world.next_id().saturating_sub(age_ms.saturating_mul(1 << 22)).max(1);
        while world.interactions.contains_key(&id) {
            id += 1;
        }
        let (kind, label, message) = match &action {
            Action::Run(invocation) => (Kind::Command, invocation.to_string(), None),
            Action::Suggest { invocation, option, .. } => {
                (Kind::Suggest, format!("typing {option} in {invocation}"), None)
            }
            Action::Press { message, custom_id } => {
                (Kind::Press, format!("a press of {custom_id}"), Some(message.id))
            }
            Action::Choose { message, custom_id, .. } => {
                (Kind::Press, format!("a choice from {custom_id}"), Some(message.id))
            }
            Action::Submit { form, .. } => (Kind::Submit, format!("the form {}", form.title), form.message),
        };
        let asked = Interaction {
            kind,
            token: format!("{id}-{}", random_key()),
            seat: seat.clone(),
            label,
            message,
            sent: Instant::now(),
            age_when_sent: age,
            repeats_excused: false,
            progress: watch::Sender::default(),
        };
        let mut payload = payload::build(&mut world, id, &asked, action);
        alter(&mut payload);
        let payload = payload.to_string();
        world.interactions.insert(id, asked.clone());
        let answer_is_due = world.deliver(seat, &payload) && age.is_zero();
        Pending { discord: self.clone(), id, asked, payload, answer_is_due }
    }
}

impl Pending {
    pub fn id(&self) -> u64 {
        self.id
    }

    pub fn token(&self) -> &str {
        &self.asked.token
    }

    /// Delivers the same interaction once more.
    pub fn deliver_again(&self) {
        let mut world = self.discord.world();
        world.excuse_repeats(self.id);
        world.deliver(&self.asked.seat, &self.payload);
    }

    pub fn so_far(&self) -> Progress {
        self.asked.progress.borrow().clone()
    }

    /// Waits for the callback, until Discord's deadline.
    pub async fn acknowledged(&self) -> Progress {
        let left = (DEADLINE + self.discord.world().leeway).saturating_sub(self.asked.age());
        self.wait(left, "was not acknowledged in 3 s", |progress| progress.acknowledged.is_some()).await
    }

    /// Waits for the callback, and then for any placeholder to be filled in.
    pub async fn answered(&self) -> Progress {
        let progress = self.acknowledged().await;
        if progress.acknowledged.is_none() || progress.answered.is_some() {
            return progress;
        }
        self.wait(PATIENCE, "was deferred and never answered", |progress| progress.answered.is_some()).await
    }

    async fn wait(&self, patience: Duration, failure: &str, is_done: fn(&Progress) -> bool) -> Progress {
        let _ = tokio::time::timeout(patience, self.asked.progress.subscribe().wait_for(is_done)).await;
        // Under the lock, so that a callback that just made the deadline is seen whole.
        let mut world = self.discord.world();
        let progress = self.so_far();
        if self.answer_is_due && !is_done(&progress) {
            world.fault(FaultKind::Unanswered, format!("{} {failure}", self.asked.label));
        }
        progress
    }
}
