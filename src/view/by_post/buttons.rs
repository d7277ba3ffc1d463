//! The ids of the buttons and forms that take someone's own words. They need no stored state.

use std::fmt;
use std::str::FromStr;

use crate::ids::{CampaignId, GuildId, UserId};

#[derive(Clone, Debug, PartialEq)]
pub enum Words {
    Say {
        is_aside: bool,
        who: Option<String>,
    },
    /// By the number that its room knows it by.
    Mend {
        number: i64,
    },
    /// To a whisper. It names its server, since it is pressed in a DM.
    Answer {
        guild: GuildId,
        campaign: CampaignId,
        player: UserId,
        /// It goes from the presser to `player`, rather than between `player` and the GMs.
        is_between_players: bool,
    },
}

impl fmt::Display for Words {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Say { is_aside, who } => {
                write!(f, "say:{is_aside}:{:.60}", who.as_deref().unwrap_or_default())
            }
            Self::Mend { number } => write!(f, "mend:{number}"),
            Self::Answer { guild, campaign, player, is_between_players } => {
                let verb = if *is_between_players { "reply" } else { "answer" };
                write!(f, "{verb}:{guild}:{campaign}:{player}")
            }
        }
    }
}

impl FromStr for Words {
    type Err = ();

    fn from_str(id: &str) -> Result<Self, ()> {
        let number = |digits: &str| digits.parse::<i64>().map_err(drop);
        Ok(match id.split(':').collect::<Vec<_>>()[..] {
            ["say", is_aside, ref who @ ..] => Self::Say {
                is_aside: is_aside.parse().map_err(drop)?,
                who: Some(who.join(":")).filter(|who| !who.is_empty()),
            },
            ["mend", digits] => Self::Mend { number: number(digits)? },
            [verb @ ("answer" | "reply"), guild, campaign, player] => Self::Answer {
                is_between_players: verb == "reply",
                guild: number(guild)?.into(),
                campaign: number(campaign)?.into(),
                player: number(player)?.into(),
            },
            _ => return Err(()),
        })
    }
}
