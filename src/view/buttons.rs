//! Buttons' labels and ids. Posted buttons must work for good, so the ids' forms never change.

use std::fmt;
use std::str::FromStr;

use crate::game::campaign::Campaign;
use crate::game::offer::Offer;
use crate::ids::{CreatureId, OfferKey};
use crate::post::Button;
use crate::rules::hit_points::Method;
use crate::text::keywords;

keywords! {
    /// Something to read, which needs no stored state.
    pub enum Listing { Party, Characters, Foes, Fight, Gear, Book, Macros, Screen, Log, Catchup }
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
    Export,
    Forget,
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
            Self::Export => f.write_str("export"),
            Self::Forget => f.write_str("forget"),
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
            ["export"] => Self::Export,
            ["forget"] => Self::Forget,
            _ => return Err(()),
        })
    }
}

impl Press {
    pub fn button(&self, label: &str) -> Button {
        Button { id: self.to_string(), label: label.to_owned(), is_grave: *self == Self::Forget }
    }
}

pub fn for_offers(campaign: &Campaign, keys: &[OfferKey]) -> Vec<Button> {
    let offers = keys.iter().filter_map(|key| Some((*key, campaign.offers.get(key)?)));
    let buttons = offers.flat_map(|(key, offer)| {
        let is_grave = matches!(
            offer,
            Offer::Turn { .. }
                | Offer::Rest { .. }
                | Offer::Undo { .. }
                | Offer::Delete { .. }
                | Offer::Morning { confirmed: true, .. }
        );
        let export = matches!(offer, Offer::Delete { .. }).then(|| Press::Export.button("Export it"));
        export.into_iter().chain([Button { is_grave, ..Press::Offer(key).button(&label(offer, campaign)) }])
    });
    buttons.collect()
}

/// Only characters are ever named here, never foes.
fn label(offer: &Offer, campaign: &Campaign) -> String {
    let name = |id: &CreatureId| {
        campaign.creatures.get(id).filter(|it| !it.is_foe()).map_or("", |it| it.name.as_typed())
    };
    match offer {
        Offer::RollHp { who, method: None, .. } => format!("Roll HP: {}", name(who)),
        Offer::RollHp { who, method: Some(Method::Add), .. } => format!("Add: {}", name(who)),
        Offer::RollHp { who, method: Some(Method::Reroll), .. } => format!("Reroll: {}", name(who)),
        Offer::Morning { confirmed: true, .. } => "Roll anyway".to_owned(),
        Offer::Morning { hours, .. } => format!("{hours} hours"),
        Offer::LevelUp { who, .. } => format!("Level up {} (GM)", name(who)),
        Offer::Tend { patient } => format!("Tend {}", name(patient)),
        Offer::LastWords { who } => format!("Last words: {}", name(who)),
        Offer::Critical { .. } => "Give the armour class".to_owned(),
        Offer::NextRound { .. } => "Next round".to_owned(),
        Offer::Stabilise => "Stabilise: pass a turn (GM)".to_owned(),
        Offer::Recover { who } => format!("Recover ammunition: {}", name(who)),
        Offer::Award => "Award experience (GM)".to_owned(),
        Offer::Answer { .. } => "Roll".to_owned(),
        Offer::RollForLate { .. } => "Roll for the late (GM)".to_owned(),
        Offer::Turn { .. } => "Pass the turn anyway".to_owned(),
        Offer::Rest { .. } => "Rest anyway".to_owned(),
        Offer::Undo { .. } => "Undo them all".to_owned(),
        Offer::Delete { .. } => "Delete it for good".to_owned(),
    }
}

/// A question that a button asks before it can act.
pub struct Form {
    pub title: &'static str,
    pub label: &'static str,
    pub longest: i64,
}

pub fn form(offer: &Offer) -> Option<Form> {
    let (title, label, longest) = match offer {
        Offer::LastWords { .. } => ("Last words", "What do they say?", crate::limits::TEXT.most),
        Offer::Critical { .. } => ("A critical", "The target's armour class", 4),
        Offer::Award => ("Experience", "The total, to split among the party", 12),
        _ => return None,
    };
    Some(Form { title, label, longest })
}
