//! What a user does, and what comes of it.

use std::time::{Duration, Instant};

use tokio::sync::watch;

use super::fault::FaultKind;
use super::trouble::Presence;
use super::world::{World, random_key};
use super::{Discord, payload};
use crate::local::message::{Form, Message};
use crate::local::place::{Seat, server_id};
use crate::local::tree::{Choice, Invocation};

/// How long the bot has to acknowledge an interaction.
pub(super) const DEADLINE: Duration = Duration::from_secs(3);
/// How long a user waits for a placeholder to be filled in.
const PATIENCE: Duration = Duration::from_secs(30);

#[derive(Clone, Debug)]
pub enum Action {
    Run(Invocation),
    /// `typed` is the text so far of `option`; `invocation` holds the other options.
    Suggest {
        invocation: Invocation,
        option: String,
        typed: String,
    },
    /// Nothing checks that the button is still there, so a stale or second press can be sent.
    Press {
        message: Message,
        custom_id: String,
    },
    Submit {
        form: Form,
        text: String,
    },
}

/// The discriminants are Discord's interaction types.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Command = 2,
    Press = 3,
    Suggest = 4,
    Submit = 5,
}

/// What has come of an action so far. Times run from its first delivery.
#[derive(Clone, Debug, Default)]
pub struct Outcome {
    pub response: Response,
    pub follow_ups: Vec<Message>,
    pub deferred: bool,
    /// When the callback came, if it came in time.
    pub acknowledged: Option<Duration>,
    /// When the user had an answer: later than `acknowledged` if there was a placeholder.
    pub answered: Option<Duration>,
}

#[derive(Clone, Debug, Default)]
pub enum Response {
    /// "The application did not respond."
    #[default]
    Silence,
    Message(Message),
    /// The message whose button was pressed.
    Update(Message),
    Suggestions(Vec<Choice>),
    Form(Form),
}

impl Response {
    pub fn message(&self) -> Option<&Message> {
        match self {
            Self::Message(message) | Self::Update(message) => Some(message),
            _ => None,
        }
    }
}

#[derive(Clone)]
pub(super) struct Interaction {
    pub kind: Kind,
    pub token: String,
    pub seat: Seat,
    /// What the user did, in words.
    pub label: String,
    /// The message whose button led here.
    pub message: Option<u64>,
    pub sent: Instant,
    pub age_when_sent: Duration,
    pub repeats_excused: bool,
    pub outcome: watch::Sender<Outcome>,
}

impl Interaction {
    pub fn age(&self) -> Duration {
        self.age_when_sent + self.sent.elapsed()
    }
}

impl World {
    /// After a redelivery or a troubled callback, the bot cannot know that it has been heard.
    pub fn excuse_repeats(&mut self, interaction: u64) {
        if let Some(asked) = self.interactions.get_mut(&interaction) {
            asked.repeats_excused = true;
        }
    }

    /// False if there is no session to hold the event.
    fn deliver(&mut self, seat: &Seat, payload: &str) -> bool {
        let present = self.presence(seat) == Presence::Joined;
        let session = self.gateway.session_for(seat.place.server().map(server_id)).filter(|_| present);
        session.map(|session| session.dispatch("INTERACTION_CREATE", payload)).is_some()
    }
}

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
    pub async fn act(&self, seat: &Seat, action: Action) -> Outcome {
        self.send(seat, action).answered().await
    }

    pub async fn run(&self, seat: &Seat, invocation: Invocation) -> Outcome {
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
        let mut world = self.world();
        world.furnish(seat);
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
            outcome: watch::Sender::default(),
        };
        let payload = payload::build(&mut world, id, &asked, action).to_string();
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

    pub fn so_far(&self) -> Outcome {
        self.asked.outcome.borrow().clone()
    }

    /// Waits for the callback, until Discord's deadline.
    pub async fn acknowledged(&self) -> Outcome {
        let left = (DEADLINE + self.discord.world().leeway).saturating_sub(self.asked.age());
        self.wait(left, "was not acknowledged in 3 s", |outcome| outcome.acknowledged.is_some()).await
    }

    /// Waits for the callback, and then for any placeholder to be filled in.
    pub async fn answered(&self) -> Outcome {
        let outcome = self.acknowledged().await;
        if outcome.acknowledged.is_none() || outcome.answered.is_some() {
            return outcome;
        }
        self.wait(PATIENCE, "was deferred and never answered", |outcome| outcome.answered.is_some()).await
    }

    async fn wait(&self, patience: Duration, failure: &str, is_done: fn(&Outcome) -> bool) -> Outcome {
        let _ = tokio::time::timeout(patience, self.asked.outcome.subscribe().wait_for(is_done)).await;
        // Under the lock, so that a callback that just made the deadline is seen whole.
        let mut world = self.discord.world();
        let outcome = self.so_far();
        if self.answer_is_due && !is_done(&outcome) {
            world.fault(FaultKind::Unanswered, format!("{} {failure}", self.asked.label));
        }
        outcome
    }
}
