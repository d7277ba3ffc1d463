//! Buttons for a delve and for the road.

use super::here::Here;
use super::terms::Terms;
use crate::campaign::offer::RestOrder;
use crate::game::exploration::{delve, travel};
use crate::game::pick::Pick;
use crate::rules::span::Span;
use crate::session::reply::Manner;
use crate::text::Name;

pub fn light(here: Here) -> Terms {
    let applies =
        here.scene.delve.is_some() && here.campaign.light_in(here.id).is_none_or(|left| left <= Span::TURN);
    Terms::new("Light a torch or lantern", applies, |play, _| delve::light(play, Pick::Default, None))
        .shared(Manner::Public)
}

pub fn travel(here: Here, terrain: Name, order: RestOrder, stamp: i64) -> Terms {
    Terms::new("Travel anyway", here.is_fresh(stamp), move |play, _| {
        travel::travel(play, terrain.as_typed(), order, true)
    })
    .grave()
}
