//! A map as a message: a picture, and words that sum it up for those who cannot see it.

use serde::Serialize;

use super::drawing;
use crate::game::map::sight::{GmMap, Map, PlayersMap};
use crate::markdown::{clip, escape};
use crate::post::File;
use crate::rules::map::plan::Plan;
use crate::view::pen::Sight;
use crate::view::prelude::*;

const GM_KEY: &str = "-# S is a secret door, a black door is locked, and steps narrow as they go down. Grey rooms are still unseen.";

/// It is drawn only when it is about to be sent.
#[derive(Clone, Serialize)]
pub struct Picture {
    plan: Plan,
    alt_text: String,
}

impl Picture {
    pub fn file(self) -> Option<File> {
        Some(File {
            name: "map.png".to_owned(),
            bytes: drawing::png(&self.plan)?,
            alt_text: Some(self.alt_text),
        })
    }
}

fn whereabouts(place: &str, ways: Vec<String>) -> String {
    let ways = if ways.is_empty() { "none that can be seen".to_owned() } else { clip(&ways.join("; "), 800) };
    format!("The party is at {place}. Ways on: {ways}.")
}

impl PlayersMap {
    pub fn shown(self) -> (String, Picture) {
        let words = self.here.map_or("What the party has explored.".to_owned(), |(letter, ways)| {
            whereabouts(&letter, ways.iter().map(ToString::to_string).collect())
        });
        (
            format!("**Map.** {words}"),
            Picture { plan: self.plan, alt_text: format!("A dungeon map. {words}") },
        )
    }
}

impl Map {
    /// `None` if it is not for this audience.
    pub fn shown(self, sight: Sight) -> Option<(String, Picture)> {
        let secret = match self {
            Self::Players(map) => return Some(map.shown()),
            Self::Gm(secret) => secret,
        };
        let GmMap { plan, name, here } = sight.pen().open(&secret)?;
        let here = with(" ", here.as_ref().map(|(title, ways)| whereabouts(title, ways.clone())));
        let picture = Picture { plan: plan.clone(), alt_text: format!("The GM's map of {name}.{here}") };
        Some((format!("**{}**, for the GM alone.\n{GM_KEY}", escape(name)), picture))
    }
}
