//! Reaching a town, where nights need no watch and treasure can be sold.

use super::delve::Delved;
use super::leaving::{self, Left};
use crate::campaign::offer::Offer;
use crate::game::adventure::moving;
use crate::game::prelude::*;
use crate::game::time::mornings::require_peace;
use crate::game::treasure::trade;

pub struct InTown(pub Left);

/// Leaves where the party is, and any delve with it.
pub fn set_out(play: &mut Play) -> Refusable<Left> {
    match play.scene().delve.is_some().then(|| moving::leave(play)).transpose()? {
        Some(Delved::Ended(left)) => Ok(left),
        _ => leaving::move_on(play),
    }
}

/// It takes no time: `/travel` is for the way there.
pub fn arrive(play: &mut Play) -> Refusable<InTown> {
    play.require_gm()?;
    require_peace(play)?;
    let left = set_out(play)?;
    play.scene_mut().journey.iter_mut().for_each(|journey| journey.is_camping = false);
    play.offer(Offer::Share);
    play.offer(Offer::Bank);
    if trade::has_valuables(play.campaign, play.scene) {
        play.offer(Offer::SellValuables);
    }
    Ok(InTown(left))
}
