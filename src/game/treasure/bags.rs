//! Magic bags, whose loads are stashes. An unrevealed one carries as any strange bag does.

use crate::campaign::stash::Kept;
use crate::dice::NoScope;
use crate::game::powers::fate::Fate;
use crate::game::prelude::*;
use crate::rules::span::Lasting;
use crate::rules::treasure::item::{Item, carrier_named};
use crate::secret::Secret;

/// For a stash that has just been added to. If it is in a bag that devours, its time starts to run.
pub fn after_filling(play: &mut Play, key: i64) -> Refusable<()> {
    let (stash, rules) = (&play.campaign.stashes[key], play.rules.clone());
    let (Kept::Carried(kind), None) = (&stash.kept, &stash.devoured_at) else { return Ok(()) };
    let sheets = play.present(|_| true).into_iter().filter_map(|id| play.creature(id).sheet());
    let bags =
        sheets.flat_map(|it| &it.gear.items).filter(|it| it.carrier(&rules).is_some_and(|it| it.0 == kind));
    let mut true_kinds = bags.map(|it| it.true_name().0).chain([kind]);
    let devours = true_kinds.find_map(|it| carrier_named(it.as_typed(), &rules)?.1.devours.as_ref());
    drop(true_kinds);
    let Some(delay) = devours.map(|it| Lasting::read(it, &NoScope)).transpose()?.flatten() else {
        return Ok(());
    };
    let at = play.scene().now() + delay.roll(&mut play.cup.secret())?.0;
    play.campaign.stashes.edit(key).devoured_at = Some(Secret::new(at));
    Ok(())
}

/// Empties each bag whose time has come. The party learns of it by looking.
pub fn devour(play: &mut Play) {
    let (scene, now) = (play.scene, play.scene().now());
    #[expect(clippy::disallowed_methods, reason = "it is for the rules, and no view asks")]
    let due = play.campaign.stashes.keys_where(|it| {
        it.scene == scene && it.devoured_at.as_ref().is_some_and(|at| *at.disclose() <= now)
    });
    for key in due {
        let stash = play.campaign.stashes.edit(key);
        let lost =
            (!stash.is_empty()).then(|| Fate::unseen(&stash.name, "all that was in it is gone".to_owned()));
        (stash.items, stash.coins, stash.devoured_at) = Default::default();
        play.notes.due.asides.extend(lost);
    }
}

/// A bag that is revealed keeps what is in it, under its true name.
pub fn keep_load(play: &mut Play, strange: &Item, known: &Item) -> Refusable<()> {
    let (scene, rules) = (play.scene, play.rules.clone());
    let Some(((old, _), (new, _))) = strange.carrier(&rules).zip(known.carrier(&rules)) else {
        return Ok(());
    };
    for key in
        play.campaign.stashes.keys_where(|it| it.scene == scene && it.kept == Kept::Carried(old.clone()))
    {
        let name = play.campaign.stashes.unused_name(scene, new.as_typed())?;
        let stash = play.campaign.stashes.edit(key);
        (stash.name, stash.kept) = (name, Kept::Carried(new.clone()));
    }
    Ok(())
}
