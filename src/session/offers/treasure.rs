//! Buttons for gear, money and hoards.

use super::here::Here;
use super::terms::Terms;
use crate::game::pick::Pick;
use crate::game::treasure::{gear, ground, haul, stashes, trade};
use crate::ids::CreatureId;
use crate::session::reply::Manner;
use crate::text::Name;
use crate::view::working::with;

pub fn recover(here: Here, who: CreatureId) -> Terms {
    Terms::new(
        format!("Recover ammunition: {}", here.name(who)),
        here.character_is(who, |_, sheet| !sheet.gear.loosed.is_empty()),
        move |play, _| gear::recover(play, who.into(), None, None),
    )
    .of_character(who)
}

pub fn starting_gold(here: Here, who: CreatureId) -> Terms {
    Terms::new(
        format!("Starting gold: {}", here.name(who)),
        here.character_is(who, |it, sheet| {
            it.is_alive() && sheet.coins.count() == 0 && sheet.gear.items.is_empty()
        }),
        move |play, _| trade::roll_starting_gold(play, who),
    )
    .of_character(who)
}

pub fn pack(here: Here, who: CreatureId) -> Terms {
    Terms::new(
        format!("Buy a pack: {}", here.name(who)),
        here.character_is(who, |it, sheet| {
            it.is_alive()
                && sheet.gear.items.is_empty()
                && here.campaign.rulebook.class(&sheet.class).is_some_and(|class| class.pack.is_some())
        }),
        move |play, _| trade::buy_pack(play, who),
    )
    .of_character(who)
}

pub fn share(here: Here) -> Terms {
    Terms::new("Share the treasure (GM)", here.scene.haul.can_be_shared(), |play, _| haul::share(play, None))
        .of_gm(Manner::Public)
}

pub fn bank(here: Here) -> Terms {
    Terms::new("Bank the experience (GM)", here.scene.unbanked.xp() > 0, |play, _| haul::bank(play, None))
        .of_gm(Manner::Public)
}

pub fn hoard(here: Here, kind: String, band: Option<Name>, day: i64) -> Terms {
    Terms::new(
        format!("Treasure type {kind}{}", with(": ", band.as_ref().map(Name::as_typed))),
        here.scene.day == day && here.scene.fight.is_none(),
        move |play, _| haul::roll(play, &kind),
    )
    .of_gm(Manner::Discreet)
}

pub fn pick_up(here: Here) -> Terms {
    let applies = !ground::lying(here.campaign, here.id).is_empty();
    Terms::new("Pick up all that lies here", applies, |play, _| ground::pick_up(play, Pick::Default, None))
        .shared(Manner::Public)
}

pub fn unload(here: Here) -> Terms {
    let rules = here.campaign.rules();
    let applies = here.anyone(|it| stashes::cannot_move(it, &rules));
    Terms::new("Stash the excess", applies, |play, _| stashes::unload(play)).shared(Manner::Public)
}

pub fn sell_valuables(here: Here) -> Terms {
    let applies = here.scene.is_in_town() && trade::has_valuables(here.campaign, here.id);
    Terms::new("Sell all valuables", applies, |play, _| trade::sell_valuables(play)).shared(Manner::Public)
}
