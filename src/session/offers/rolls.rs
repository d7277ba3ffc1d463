//! The button that confirms publishing a secret roll.

use super::here::Here;
use super::terms::Terms;
use crate::game::rolls::free;
use crate::session::reply::Manner;

pub fn reveal(here: Here, number: i64) -> Terms {
    let applies = here.campaign.secrets.contains_key(&number);
    let terms = Terms::new("Reveal it here anyway", applies, move |play, _| free::reveal_roll(play, number));
    Terms { manner: Manner::Discreet, ..terms.grave() }
}
