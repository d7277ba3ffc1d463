//! Buttons for the dying and the dead.

use super::here::Here;
use super::terms::Terms;
use crate::game::health::wounds;
use crate::game::pick::Pick;
use crate::game::time::rounds;
use crate::ids::CreatureId;
use crate::limits;
use crate::rules::creature::Status;
use crate::session::reply::Manner;

pub fn tend(here: Here, patient: CreatureId) -> Terms {
    Terms::new(
        format!("Tend {}", here.name(patient)),
        here.character_is(patient, |it, _| it.status == Status::Dying),
        move |play, _| wounds::tend(play, Pick::Default, Some(patient.into())),
    )
    .shared(Manner::Public)
}

pub fn last_words(here: Here, who: CreatureId) -> Terms {
    Terms::new(
        format!("Last words: {}", here.name(who)),
        here.character_is(who, |it, sheet| !it.is_alive() && sheet.last_words.is_none()),
        move |play, typed| wounds::last_words(play, who.into(), typed),
    )
    .asking("Last words", "What do they say?", limits::TEXT.most, Some(who))
    .of_character(who)
}

pub fn stabilise(here: Here) -> Terms {
    let applies = here.anyone(|it| !it.is_foe() && it.status == Status::Dying);
    Terms::new("Stabilise: pass a turn (GM)", applies, |play, _| rounds::turn(play, None, false, false))
        .of_gm(Manner::Public)
}
