//! Buttons for powers, and for what is left to a GM's word.

use super::here::Here;
use super::terms::Terms;
use crate::campaign::offer::Offer;
use crate::campaign::plea::Plea;
use crate::campaign::tables::KeptMonster;
use crate::game::combat::{attacks, foe_powers};
use crate::game::effects;
use crate::game::health::wounds;
use crate::game::magic::casting;
use crate::game::pick::PARTY;
use crate::game::play::Play;
use crate::game::powers::using;
use crate::game::time::mornings;
use crate::game::treasure::revealing;
use crate::ids::CreatureId;
use crate::limits;
use crate::markdown::clip;
use crate::post::{Field, Form};
use crate::refusal::Refusable;
use crate::rules::combat::approach::Approach;
use crate::rules::creature::Creature;
use crate::rules::span::Span;
use crate::rules::treasure::item::Item;
use crate::secret::Secret;
use crate::session::reply::Manner;
use crate::text::Name;
use crate::view::pen::Tell;
use crate::view::working::mention;

pub fn correct_powers(here: Here, foes: Vec<CreatureId>, read: KeptMonster, keep: bool) -> Terms {
    let first = foes.iter().find_map(|id| here.creature(*id).filter(|it| it.is_alive())?.foe());
    let text = first
        .map(|foe| foe.written().to_string())
        .filter(|it| !it.is_empty() && limits::POWERS.check(it.len()).is_ok());
    let field = Field {
        is_required: false,
        is_long: true,
        text,
        ..Field::new("Its powers: see /help powers", limits::POWERS.most)
    };
    Terms {
        form: Some((Form { title: "What it can do", fields: vec![field] }, None)),
        manner: Manner::Discreet,
        ..Terms::new("Edit its powers", first.is_some(), move |play, typed| {
            foe_powers::correct(play, foes, read, keep, typed)
        })
    }
}

pub fn keep(here: Here, foe: CreatureId, kind: Name) -> Terms {
    let applies = here.creature(foe).is_some() && here.campaign.bestiary.values().any(|it| it.name == kind);
    Terms {
        manner: Manner::Discreet,
        ..Terms::new("Keep it so in the bestiary", applies, move |play, _| foe_powers::keep(play, foe, kind))
    }
}

pub fn use_power(here: Here, who: CreatureId, power: Name) -> Terms {
    let has_it = |it: &Creature| it.can_act() && it.powers().any(|own| own.name == power && own.is_ready());
    Terms::new(format!("Use {}", power.as_typed()), here.creature(who).is_some_and(has_it), move |play, _| {
        using::use_power(play, who.into(), power.as_typed(), Some(PARTY.to_owned()))
    })
    .of_gm(Manner::Discreet)
}

pub fn settle(
    here: Here,
    (by, target): (Option<CreatureId>, CreatureId),
    steps: String,
    passes_defences: bool,
    at: Span,
) -> Terms {
    let label = if passes_defences {
        "Let it through (GM)".to_owned()
    } else {
        format!("Apply: {}", clip(&steps, 60))
    };
    let applies = here.scene.now() == at && here.creature(target).is_some_and(Creature::is_alive);
    Terms::new(label, applies, move |play, _| using::settle(play, by, target, &steps, passes_defences))
        .of_gm(Manner::Discreet)
}

pub fn plead(here: Here, plea: Box<Plea>, wish: String, at: Span) -> Terms {
    Terms::new("Ask the GM", here.scene.now() == at, move |play, _| {
        play.offer(Offer::Grant { plea, at });
        let gms: Vec<_> =
            play.campaign.seats.gms.iter().copied().filter(|_| play.may_ping_in(play.caller.place)).collect();
        let words = format!(
            "{} asks {wish}.{}",
            mention(play.caller.user),
            gms.iter().map(|gm| format!(" {}", mention(*gm))).collect::<String>()
        );
        (play.notes.reply.pings, play.notes.entry.is_aside) = (gms, true);
        Ok(words)
    })
}

pub fn grant(here: Here, plea: Plea, at: Span) -> Terms {
    let is_here = match &plea {
        Plea::EndEffect { on: who, .. } | Plea::Cast { who, .. } | Plea::Attack { who, .. } => {
            here.creature(*who).is_some()
        }
        Plea::Morning { who, .. } => who.iter().all(|id| here.creature(*id).is_some()),
        Plea::Heal { .. } => true,
    };
    Terms::new("Allow it (GM)", is_here && here.scene.now() == at, |play, _| allow(play, plea))
        .of_gm(Manner::Public)
}

/// The same action as the player's, now with a GM as its caller.
fn allow(play: &mut Play, plea: Plea) -> Refusable<Box<dyn Tell>> {
    play.require_gm()?;
    Ok(match plea {
        Plea::EndEffect { on, name } => {
            Box::new(effects::end(play, Some(play.creature(on).name.as_typed().to_owned()), name.as_typed())?)
        }
        Plea::Heal { amount, target } => Box::new(wounds::heal(play, &amount, target.into())?),
        Plea::Cast { who, words } => Box::new(casting::cast(play, who.into(), words)?),
        Plea::Attack { who, target, weapon } => Box::new(attacks::attack(
            play,
            who.into(),
            Some(target),
            None,
            &Approach { weapon: Some(weapon), ..Approach::default() },
        )?),
        Plea::Morning { who, hours } => Box::new(mornings::own_mornings(play, who, Some(hours), false)?),
    })
}

pub fn identify(here: Here, item: Name, used_up: Option<(i64, Secret<Box<Item>>)>) -> Terms {
    let mut carried =
        here.campaign.creatures.values().filter_map(Creature::sheet).flat_map(|it| &it.gear.items);
    let applies = carried.any(|it| it.is_strange() && it.name == item)
        || used_up.as_ref().is_some_and(|(day, _)| *day == here.scene.day);
    Terms::new(format!("Reveal {} (GM)", item.as_typed()), applies, move |play, _| {
        revealing::reveal_used(play, &item, used_up.map(|(_, it)| it))
    })
    .of_gm(Manner::Discreet)
}
