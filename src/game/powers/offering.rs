//! Steps that are left to a tap of the GM's.

use crate::campaign::offer::Offer;
use crate::game::prelude::*;

/// Leaves some steps to a tap of the GM's.
pub fn offer_to_settle(
    play: &mut Play,
    by: Option<CreatureId>,
    target: CreatureId,
    steps: &str,
    passes_defences: bool,
) {
    let (steps, at, serial) = (steps.to_owned(), play.scene().now(), play.campaign.next_id());
    let offer = Offer::Settle { by, target, steps, passes_defences, at, serial };
    // That a blow did no harm is no secret, so a player's reply can carry the GM's button.
    if passes_defences && !play.is_gm() { play.offer(offer) } else { play.offer_to_gm(offer) }
}
