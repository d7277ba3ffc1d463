//! The result of one check, and what to do about each of Discord's refusals.

use crate::discord::http::client::SendError;

pub enum Finding {
    Fine(String),
    /// What failed, and how to fix it.
    Problem(String),
    /// It was not checked, for this reason.
    Skipped(String),
    /// What the operator should see in Discord's app.
    Look(&'static str),
}

impl Finding {
    /// `step` is what failed, like "send it", and `permission` the one that it needs.
    pub(super) fn failed(step: &str, permission: &str, error: &SendError) -> Self {
        let SendError::Refused { code, .. } = error else {
            return Self::Problem(format!("cannot {step}. {error}. Try again, and check the network."));
        };
        let cure = match code {
            10003 => {
                "There is no such channel. Turn on Developer Mode in Discord's settings, and choose Copy Channel ID on it."
            }
            50001 => {
                "Hireling cannot see the channel. Invite it with the link that `hireling serve` prints, and give it View Channel there. If this is a private thread, mention @Hireling in it, which adds it."
            }
            50013 => &format!("Give Hireling {permission} in this channel."),
            30007 => "The channel has 15 webhooks already. Delete one, under Integrations in its settings.",
            60003 => {
                "The server asks its moderators for two-factor login. Turn that on for the account that owns the application."
            }
            50083 | 160_005 => "The thread is archived or locked. Open it again.",
            200_000 | 240_000 => "The server's AutoMod blocked it. Exempt Hireling's role.",
            _ => {
                "Discord may have changed what it takes. Upgrade Hireling, and report this line if it stays."
            }
        };
        Self::Problem(format!("cannot {step}. {error}. {cure}"))
    }
}
