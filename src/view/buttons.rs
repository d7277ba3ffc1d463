//! Buttons' labels and ids. Posted buttons must work for good, so the ids' forms never change.

use crate::campaign::place::Place;
use crate::view::panel::page::Tap;
use crate::view::working::when;
use std::fmt;
use std::str::FromStr;

pub use super::by_post::buttons::Words;
use crate::ids::{CampaignId, GuildId, OfferKey};
use crate::post::Button;
use crate::text::keywords;

keywords! {
    /// Something to read, which needs no stored state.
    pub enum Listing { Party, Characters, Foes, Fight, Gear, Book, Macros, Screen, Log, Catchup, Notes, Time, Scenes, Haul, Stashes, Tables, Table, Entry }

    /// A form for an adventure or a room, or something to read of a room.
    pub enum AdventurePress { Import, Add, Edit, Read, Map }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Press {
    Offer(OfferKey),
    /// `from` counts pages, or for the log the entries to skip.
    Page {
        listing: Listing,
        from: usize,
        who: Option<String>,
    },
    /// The undoing of an entry, by its number in the button's room: a player's asking, or the GM's doing it.
    Undo {
        campaign: CampaignId,
        number: i64,
        asks: bool,
    },
    /// The same, in a GM's DM, so it names the server and the place.
    UndoFromDm {
        guild: GuildId,
        place: Place,
        campaign: CampaignId,
        number: i64,
    },
    Export,
    Forget,
    /// Opens the presser's own panel.
    Play,
    Tap(Tap),
    /// The presser's own `/map`.
    Map,
    /// Opens the GM's page for showing and hiding rooms.
    MapControls,
    /// A form that a command opened, and the name that it was given.
    Paste(Pasted, Option<String>),
    Adventure(AdventurePress, Option<String>),
    Pause(CampaignId),
    Words(Words),
}

pub const PLAY: &str = "Play";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pasted {
    Foe { keep: bool, hidden: bool },
    Table,
}

impl fmt::Display for Press {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Offer(key) => write!(f, "do:{key}"),
            Self::Page { listing, from, who } => {
                write!(
                    f,
                    "see:{listing}:{from}:{}",
                    who.iter().flat_map(|who| who.chars()).take(60).collect::<String>()
                )
            }
            Self::Play => f.write_str("play"),
            Self::Map => f.write_str("map"),
            Self::MapControls => f.write_str("map:controls"),
            Self::Tap(tap) => write!(f, "play:{tap}"),
            Self::Paste(Pasted::Table, name) => {
                write!(f, "paste:table::{}", name.as_deref().unwrap_or_default())
            }
            Self::Paste(Pasted::Foe { keep, hidden }, name) => write!(
                f,
                "paste:foe:{}{}:{}",
                when(*keep, "k"),
                when(*hidden, "h"),
                name.as_deref().unwrap_or_default()
            ),
            Self::Undo { campaign, number, asks } => write!(f, "undo:{campaign}:{number}:{asks}"),
            Self::UndoFromDm {
                guild,
                place: Place { channel, home, is_private_thread },
                campaign,
                number,
            } => {
                write!(
                    f,
                    "grant:{guild}:{channel}:{home}:{}:{campaign}:{number}",
                    u8::from(*is_private_thread)
                )
            }
            Self::Adventure(kind, about) => {
                write!(f, "adventure:{kind}::{}", about.as_deref().unwrap_or_default())
            }
            Self::Export => f.write_str("export"),
            Self::Forget => f.write_str("forget"),
            Self::Pause(campaign) => write!(f, "pause:{campaign}"),
            Self::Words(words) => words.fmt(f),
        }
    }
}

impl FromStr for Press {
    type Err = ();

    fn from_str(id: &str) -> Result<Self, ()> {
        Ok(match id.splitn(4, ':').collect::<Vec<_>>()[..] {
            ["do", key] => Self::Offer(OfferKey(key.parse().map_err(drop)?)),
            ["see", listing, from, who] => Self::Page {
                listing: listing.parse().map_err(drop)?,
                from: from.parse().map_err(drop)?,
                who: (!who.is_empty()).then(|| who.to_owned()),
            },
            ["map"] => Self::Map,
            ["map", "controls"] => Self::MapControls,
            ["play"] => Self::Play,
            ["play", ..] => Self::Tap(id["play:".len()..].parse()?),
            ["paste", kind, flags, name] => Self::Paste(
                if kind == "table" {
                    Pasted::Table
                } else {
                    Pasted::Foe { keep: flags.contains('k'), hidden: flags.contains('h') }
                },
                (!name.is_empty()).then(|| name.to_owned()),
            ),
            ["undo", campaign, number, asks] => Self::Undo {
                campaign: CampaignId(campaign.parse().map_err(drop)?),
                number: number.parse().map_err(drop)?,
                asks: asks.parse().map_err(drop)?,
            },
            ["grant", ..] => {
                let numbers =
                    id.split(':').skip(1).map(str::parse).collect::<Result<Vec<i64>, _>>().map_err(drop)?;
                let [guild, channel, home, is_private, campaign, number] = numbers[..] else {
                    return Err(());
                };
                let place =
                    Place { channel: channel.into(), home: home.into(), is_private_thread: is_private == 1 };
                Self::UndoFromDm { guild: guild.into(), place, campaign: campaign.into(), number }
            }
            ["adventure", kind, "", about] => {
                Self::Adventure(kind.parse().map_err(drop)?, (!about.is_empty()).then(|| about.to_owned()))
            }
            ["export"] => Self::Export,
            ["forget"] => Self::Forget,
            ["pause", campaign] => Self::Pause(CampaignId(campaign.parse().map_err(drop)?)),
            _ => Self::Words(id.parse()?),
        })
    }
}

impl Press {
    /// The server that a DM's button is about.
    pub fn guild(&self) -> Option<GuildId> {
        match self {
            Self::Words(Words::Answer { guild, .. }) | Self::UndoFromDm { guild, .. } => Some(*guild),
            _ => None,
        }
    }

    pub fn button(&self, label: &str) -> Button {
        Button { id: self.to_string(), label: label.to_owned(), is_grave: *self == Self::Forget }
    }
}
