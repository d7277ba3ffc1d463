//! Buttons for meeting foes and fighting them.

use super::here::Here;
use super::terms::{Terms, figure, in_play};
use crate::campaign::offer::{Meeting, PursuitOrder, Wanderers};
use crate::campaign::tables::KeptMonster;
use crate::game::adventure::monsters;
use crate::game::combat::{attacks, encounter, foes, pasted, pursuit};
use crate::ids::CreatureId;
use crate::limits;
use crate::post::{Field, Form};
use crate::rules::combat::procedures::Side;
use crate::rules::combat::strike::Strike;
use crate::rules::creature::Creature;
use crate::session::reply::Manner;

fn is_in_sight(it: &Creature) -> bool {
    it.is_foe() && !it.is_hidden()
}

pub fn critical(here: Here, who: CreatureId, strike: Box<Strike>, day: i64) -> Terms {
    let applies = here.creature(who).is_some() && here.scene.day == day;
    Terms::new("Give the armour class", applies, move |play, typed| {
        attacks::finish_critical(play, who, &strike, figure(typed)?)
    })
    .asking("A critical", "The target's armour class", 4, here.character(who).map(|_| who))
}

pub fn morale(here: Here, day: i64) -> Terms {
    let applies = here.scene.day == day && here.anyone(|it| is_in_sight(it) && it.is_standing());
    Terms {
        manner: Manner::Discreet,
        ..Terms::new("Morale (GM)", applies, |play, _| foes::morale(play, None, None, 0))
    }
}

pub fn rout(here: Here, foes: Vec<CreatureId>) -> Terms {
    Terms::new("They are routed (GM)", here.any_living(&foes, is_in_sight), |play, _| {
        foes::take_away(play, foes, true)
    })
    .of_gm(Manner::Discreet)
}

pub fn encounter(here: Here, met: Wanderers, day: i64) -> Terms {
    let label = format!("Encounter: {}", met.monster.as_typed());
    Terms::new(label, here.scene.day <= day + 1, move |play, _| encounter::with(play, &met))
        .of_gm(Manner::Discreet)
}

pub fn meet(here: Here, foes: Vec<CreatureId>, surprised: Option<Side>, step: Meeting) -> Terms {
    let label = ["Reveal them", "Start the fight", "Drop it", "Leave them be"][step as usize];
    let applies = here.any_living(&foes, Creature::is_hidden)
        || step == Meeting::Fight && here.scene.fight.is_none() && here.any_living(&foes, Creature::can_act);
    if step == Meeting::Leave {
        return Terms::new(label, applies, move |play, _| monsters::leave_be(play, foes))
            .of_gm(Manner::Discreet);
    }
    Terms::new(label, applies, move |play, _| encounter::meet(play, foes, surprised, step))
        .of_gm(Manner::Discreet)
}

pub fn correct(here: Here, foes: Vec<CreatureId>, read: KeptMonster, keep: bool) -> Terms {
    let labels = ["Armour class", "Hit dice", "Hit points; rolled if empty", "Attacks", "Morale"];
    let texts = pasted::figures(&read.monster, here.campaign.setup.settings.armour_class);
    let field = |(label, text)| Field {
        is_required: false,
        text: Some(text),
        ..Field::new(label, limits::TEXT.most)
    };
    let fields = labels.into_iter().zip(texts).map(field).collect();
    let applies = here.any_living(&foes, |_| true);
    let action = in_play(move |play, typed| pasted::correct(play, foes, read, keep, typed));
    Terms {
        form: Some((Form { title: "How it should read", fields }, None)),
        manner: Manner::Discreet,
        ..Terms::with_action("Correct it", applies, action)
    }
}

pub fn pursue(here: Here, rolls: i64, order: PursuitOrder) -> Terms {
    let flight = here.scene.flight.as_ref().filter(|it| it.rolls == rolls && !it.is_settled);
    let label = match flight.and_then(|it| it.chase) {
        _ if order.confirmed => "Run on anyway",
        _ if order.to_the_end => "Run it to the end (GM)",
        Some(_) if here.scene.is_outdoors() => "Pursuit: another day (GM)",
        Some(_) => "Pursuit: a round (GM)",
        None => "Pursuit (GM)",
    };
    let terms = Terms::new(label, flight.is_some(), move |play, _| pursuit::roll(play, order));
    if order.confirmed {
        Terms { manner: Manner::Discreet, ..terms.grave() }
    } else {
        terms.of_gm(Manner::Discreet)
    }
}
