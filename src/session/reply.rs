//! What there is to say to whoever asked, or why there is nothing.

use futures_util::stream::BoxStream;

use crate::post::{File, Form, Letter, Post};
use crate::refusal::Refusal;
use crate::store::{StoreError, Turn};
use crate::wall_clock::UnixTime;

/// Stands over buttons that only the GM gets, when there is nothing else to tell them.
pub const FOR_THE_GM: &str = "For the GM:";

#[derive(Default)]
pub struct Reply {
    pub public: Public,
    /// For the caller alone: the reply if there is no public one, and otherwise a follow-up.
    pub private: Option<Post>,
    /// One a message, starting with the reply.
    pub files: Vec<File>,
    /// More files, each made only when the one before it has gone.
    pub later_files: Option<BoxStream<'static, Result<File, Failure>>>,
    /// Held until the files have gone, which bounds the memory of all that are on their way.
    pub turn: Option<Turn>,
    /// A form to open instead, and the id that it comes back with.
    pub form: Option<(Form, String)>,
    /// The private reply takes the place of the message whose button was pressed.
    pub replaces: bool,
    /// The courier has something to do afterwards.
    pub has_mail: bool,
    /// The caller has letters held for them, or is a GM, who soon may.
    pub shows_held: bool,
    /// When the server's next deadline or reminder falls.
    pub next_alarm: Option<UnixTime>,
}

#[derive(Default)]
pub enum Public {
    #[default]
    None,
    /// It changed nothing, so it is sent once at most.
    Passing(Post),
    /// It is in the outbox, and will be posted in the channel if the reply fails.
    Stored(Letter),
}

impl Reply {
    pub fn private(text: impl Into<String>) -> Self {
        Self { private: Some(Post::text(text)), ..Self::default() }
    }

    pub fn public(text: impl Into<String>) -> Self {
        Self { public: Public::Passing(Post::text(text)), ..Self::default() }
    }
}

pub enum Failure {
    Refused(Refusal),
    Store(StoreError),
    /// A fault of our own, with what to log.
    Fault(String),
    /// Discord has told the user that the command failed, so it must not happen.
    TooLate,
}

pub type Replied = Result<Reply, Failure>;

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

/// How an outcome is told. Anyone can read the options of a command whose reply is public.
#[derive(Clone, Copy, PartialEq)]
pub enum Manner {
    /// A public reply, logged.
    Public,
    /// A private reply. What the table may know is logged, and posted as a message of its own.
    Discreet,
    /// A private reply, logged for the table, who see it on a board.
    Gathered,
    /// A public reply that changes nothing, and is not logged.
    Shown,
    /// A private reply that is never logged.
    Private,
}
