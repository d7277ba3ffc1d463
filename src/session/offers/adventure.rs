//! Buttons for an adventure.

use super::here::Here;
use super::terms::Terms;
use crate::campaign::adventure::offer::AdventureOffer;
use crate::campaign::adventure::state::Part;
use crate::game::adventure::{doors, monsters, moving, traps};
use crate::session::reply::Manner;

pub fn terms(here: Here, offer: AdventureOffer) -> Terms {
    let (campaign, at) = (here.campaign, here.campaign.room_of(here.id));
    match offer {
        AdventureOffer::Start { adventure } => {
            let applies =
                campaign.adventures.contains_key(&adventure) && at.is_none_or(|it| it.adventure != adventure);
            let terms = Terms::new("Start it", applies, move |play, _| {
                moving::go_to(play, Part { adventure, index: play.campaign.adventures[adventure].entrance() })
            });
            Terms { manner: Manner::Discreet, ..terms }
        }
        AdventureOffer::GoAnyway { route, stamp } => {
            let terms =
                Terms::new("Go anyway", here.is_fresh(stamp), move |play, _| moving::go(play, route, true));
            Terms { manner: Manner::Discreet, ..terms }.grave()
        }
        AdventureOffer::Follow { from, to } => {
            let is_shut_in = || campaign.exits(to).any(|it| it.leads_to == Some(from) && it.is_spiked());
            let applies = at == Some(to) && !campaign.room_state(from).left.is_empty() && !is_shut_in();
            Terms::new("The foes follow", applies, move |play, _| monsters::follow(play, from))
                .of_gm(Manner::Discreet)
        }
        AdventureOffer::Save { who, power, .. } => {
            let (label, applies) =
                (format!("Save: {}", here.name(who)), here.character_is(who, |it, _| it.is_alive()));
            Terms::new(label, applies, move |play, _| traps::save(play, who, &power)).of_character(who)
        }
        AdventureOffer::Tell { room, finds, took } => {
            let label = if finds.is_some() { "Tell them (GM)" } else { "It takes a turn (GM)" };
            Terms::new(label, at == Some(room), move |play, _| doors::tell(play, room, finds, took))
                .of_gm(Manner::Discreet)
        }
    }
}
