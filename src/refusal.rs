//! A person's mistake, as opposed to a fault of the bot.

use std::error::Error;
use std::fmt;

/// Why a command changed nothing. Its text is shown privately to the caller, so it holds no secret.
#[derive(Debug)]
pub struct Refusal(Box<dyn Error + Send + Sync>);

pub type Refusable<T> = Result<T, Refusal>;

/// Marks an error whose words are meant for whoever made the mistake. Only these become refusals, so `?` cannot
/// show a fault to a player.
pub trait Mistake: Error + Send + Sync + 'static {}

impl Refusal {
    /// The cause, if it is of this kind.
    pub fn cause<E: Mistake>(&self) -> Option<&E> {
        self.0.downcast_ref()
    }
}

impl<E: Mistake> From<E> for Refusal {
    fn from(cause: E) -> Self {
        Self(Box::new(cause))
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// Returns the refusal unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $cause:expr) => {
        if !$condition {
            return Err($cause.into());
        }
    };
}
pub(crate) use ensure;
