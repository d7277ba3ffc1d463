//! Stored buttons. The file of each feature gives their terms: the label, when it applies, and the action.

mod admin;
mod adventure;
mod by_post;
mod combat;
mod exploration;
mod health;
mod here;
mod map;
mod party;
mod powers;
mod rolls;
mod terms;
mod time;
mod treasure;

use std::collections::BTreeSet;

use self::here::Here;
pub use self::terms::{Action, Lapsed, Owner, Terms, in_play};
use crate::campaign::offer::{Offer, Offered};
use crate::campaign::state::Campaign;
use crate::game::play::Play;
use crate::ids::OfferKey;
use crate::post::Button;
use crate::view::buttons::Press;

impl Terms {
    /// `None` if its scene is gone.
    pub fn of(offered: &Offered, campaign: &Campaign) -> Option<Self> {
        let here = Here::of(campaign, offered.scene)?;
        Some(match offered.offer.clone() {
            Offer::Undo { stamp, .. } => admin::undo(here, stamp),
            Offer::UndoAlone { label, stamp, .. } => admin::undo_alone(here, label, stamp),
            Offer::Delete { stamp } => admin::delete(here, stamp),

            Offer::Adventure(offer) => adventure::terms(here, offer),
            Offer::Map(offer) => map::terms(here, offer),

            Offer::Answer { request } => by_post::answer(here, request),
            Offer::RollForLate { request } => by_post::roll_for_late(here, request),

            Offer::Critical { who, strike, day, .. } => combat::critical(here, who, strike, day),
            Offer::Morale { day } => combat::morale(here, day),
            Offer::Pursue { rolls, order } => combat::pursue(here, rolls, order),
            Offer::Rout { foes } => combat::rout(here, foes),
            Offer::Encounter { met, day } => combat::encounter(here, met, day),
            Offer::Meet { foes, surprised, step } => combat::meet(here, foes, surprised, step),
            Offer::Correct { foes, read, keep } => combat::correct(here, foes, *read, keep),

            Offer::CorrectPowers { foes, read, keep } => powers::correct_powers(here, foes, *read, keep),
            Offer::Keep { foe, kind } => powers::keep(here, foe, kind),
            Offer::Identify { item, used_up } => powers::identify(here, item, used_up),
            Offer::Use { who, power } => powers::use_power(here, who, power),
            Offer::Settle { by, target, steps, passes_defences, at, .. } => {
                powers::settle(here, (by, target), steps, passes_defences, at)
            }
            Offer::Plead { plea, wish, at } => powers::plead(here, plea, wish, at),
            Offer::Grant { plea, at } => powers::grant(here, *plea, at),

            Offer::Light => exploration::light(here),
            Offer::Travel { terrain, order, stamp } => exploration::travel(here, terrain, order, stamp),

            Offer::Tend { patient } => health::tend(here, patient),
            Offer::LastWords { who } => health::last_words(here, who),
            Offer::Stabilise => health::stabilise(here),

            Offer::RollHp { who, rolled_level, method } => party::roll_hp(here, who, rolled_level, method),
            Offer::LevelUp { who, from } => party::level_up(here, who, from),
            Offer::SplitHere { who, thread } => party::split_here(here, &who, thread),
            Offer::StayOpen { thread } => party::stay_open(here, thread),
            Offer::Award => party::award(here),
            Offer::Class { name, scores, class, player } => party::class(name, scores, class, player),
            Offer::Join { scene, stamp, hides_foes } => party::join(here, scene, stamp, hides_foes),

            Offer::Reveal { number } => rolls::reveal(here, number),

            Offer::Morning { who, hours, confirmed, day, seen, others } => {
                time::morning(here, (who, others), hours, confirmed, day, seen)
            }
            Offer::OwedMornings => time::owed_mornings(here),
            Offer::PassTurn { at } => time::pass_turn(here, at),
            Offer::NextRound { rounds } => time::next_round(here, rounds),
            Offer::Turn { stamp, count, resting } => time::turn(here, stamp, count, resting),
            Offer::Rest { order, stamp } => time::rest(here, order, stamp),
            Offer::Halt { order, stamp } => time::halt(here, order, stamp),
            Offer::Instead { back_to, stamp, lapse } => time::instead(here, back_to, stamp, lapse),

            Offer::Recover { who } => treasure::recover(here, who),
            Offer::StartingGold { who } => treasure::starting_gold(here, who),
            Offer::Pack { who } => treasure::pack(here, who),
            Offer::Share => treasure::share(here),
            Offer::PickUp => treasure::pick_up(here),
            Offer::Unload => treasure::unload(here),
            Offer::SellValuables => treasure::sell_valuables(here),
            Offer::Bank => treasure::bank(here),
            Offer::Hoard { kind, band, day, .. } => treasure::hoard(here, kind, band, day),
        })
    }
}

pub fn buttons(campaign: &Campaign, keys: &[OfferKey]) -> Vec<Button> {
    let offers = keys.iter().filter_map(|key| {
        let offered = campaign.offers.get(key)?;
        Some((*key, &offered.offer, Terms::of(offered, campaign)?))
    });
    let buttons = offers.flat_map(|(key, offer, Terms { label, is_grave, .. })| {
        let export = matches!(offer, Offer::Delete { .. }).then(|| Press::Export.button("Export it"));
        export.into_iter().chain([Button { is_grave, ..Press::Offer(key).button(&label) }])
    });
    buttons.collect()
}

/// After a change, drops the buttons that have lapsed, and keeps those of the trackers and the requests working.
pub fn renew(play: &mut Play) {
    let (campaign, here) = (&*play.campaign, play.scene);
    let moved = campaign.creatures.changed().flat_map(|(_, before, after)| before.into_iter().chain(after));
    let scenes = campaign.scenes.changed().map(|(id, ..)| id);
    let touched: BTreeSet<_> = moved.map(|it| it.scene).chain(scenes).chain([here]).collect();
    let applies = |offered: &Offered| Terms::of(offered, campaign).is_some_and(|terms| terms.applies);
    let lapsed = campaign.offers.keys_where(|it| touched.contains(&it.scene) && !applies(it));
    let for_requests =
        campaign.requests.iter().filter(|(_, it)| touched.contains(&it.scene)).flat_map(|(&request, it)| {
            [Offer::Answer { request }, Offer::RollForLate { request }]
                .map(|offer| Offered { scene: it.scene, offer })
        });
    let for_trackers = touched.iter().filter_map(|&scene| {
        Some(Offered { scene, offer: Offer::NextRound { rounds: campaign.scenes.get(&scene)?.rounds } })
    });
    for Offered { scene, offer } in for_requests.chain(for_trackers).filter(applies).collect::<Vec<_>>() {
        play.scene = scene;
        play.keep_open(offer);
    }
    play.scene = here;
    for key in lapsed {
        play.campaign.offers.remove(key);
    }
}
