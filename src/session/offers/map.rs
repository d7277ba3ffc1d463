//! Buttons that take a player's proposal, and that stock a dungeon.

use super::here::Here;
use super::terms::{Terms, figure};
use crate::campaign::map::MapOffer;
use crate::game::map::{generate, proposals};
use crate::session::reply::Manner;
use crate::view::working::with;

pub fn terms(here: Here, offer: MapOffer) -> Terms {
    match offer {
        MapOffer::Go { who, from, course } => {
            let is_open = here.campaign.room_of(here.id) == Some(from) && here.scene.fight.is_none();
            let heading = is_open.then(|| proposals::heading(here.campaign, here.id, course)).flatten();
            let applies = heading.is_some() && here.character(who).is_some_and(|it| it.is_in_party());
            Terms::new(format!("Go{} (GM)", with(": ", heading)), applies, move |play, _| {
                proposals::take(play, who, course)
            })
            .of_gm(Manner::Discreet)
        }
        MapOffer::Deeper { below, level } => {
            let is_there = here.scene.delve.as_ref().is_some_and(|it| it.room.is_none() && it.level == level);
            let applies = is_there && here.campaign.adventures.contains_key(&below);
            Terms::new(format!("Generate level {level}"), applies, move |play, _| {
                generate::generate_below(play, below, level)
            })
            .of_gm(Manner::Discreet)
        }
        MapOffer::Stock { adventure, level } => {
            let applies = here.campaign.adventures.get(&adventure).is_some_and(generate::wants_stocking);
            let label = level
                .map_or("Stock it for another level".to_owned(), |it| format!("Stock it for level {it}"));
            let terms = Terms::new(label, applies, move |play, typed| {
                generate::stock(play, adventure, level.map_or_else(|| figure(typed), Ok)?)
            });
            let terms = Terms { manner: Manner::Discreet, ..terms };
            if level.is_some() { terms } else { terms.asking("Stock the dungeon", "Its level", 2, None) }
        }
    }
}
