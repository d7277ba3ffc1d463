//! A roll on the GM's screen.

use serde::{Deserialize, Serialize};

use super::by_post::Trial;
use crate::ids::{ChannelId, CreatureId, UserId};
use crate::secret::Secret;
use crate::text::{Name, Text};

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SecretRoll {
    /// `None` once that user has been forgotten.
    pub by: Option<UserId>,
    pub who: Option<(CreatureId, Name)>,
    pub reason: Option<Text>,
    /// The GM who asked for it, whose words the reason is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub asked_by: Option<UserId>,
    /// The private thread that it was made in, if any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub private_thread: Option<ChannelId>,
    pub trial: Secret<Trial>,
    /// A test of sanity has taken its toll. The first release held that back until it was revealed.
    #[serde(default)]
    pub is_paid: bool,
}

impl SecretRoll {
    /// Such a roll has yet to take its toll, so it is the last to leave the screen.
    #[expect(clippy::disallowed_methods, reason = "it tells what was rolled, and not how it came out")]
    pub fn is_owed(&self) -> bool {
        !self.is_paid && matches!(self.trial.disclose(), Trial::Sanity(_))
    }
}
