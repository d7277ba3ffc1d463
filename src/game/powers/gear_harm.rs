//! Steps that rust or ruin a character's arms.

use super::fate::{Fate, Pending};
use crate::game::prelude::*;
use crate::rules::power::defence::Harm;
use crate::rules::power::step::{Arms, GearHarm};
use crate::rules::treasure::item::Item;

/// The chance in 100, for each plus, that magic resists rust.
const RESISTS_A_PLUS: i64 = 10;

/// `cause` is the blow that set it off.
pub fn befall(play: &mut Play, id: CreatureId, harm: GearHarm, cause: &Harm) -> Refusable<Option<Fate>> {
    let (owner, rules) = (play.creature(id), &play.rules);
    let (Some(gear), name) = (owner.sheet().map(|it| &it.gear), owner.name.as_typed().to_owned()) else {
        return Ok(None);
    };
    let arms = match harm {
        GearHarm::Rusts(arms) | GearHarm::Ruins { arms, .. } => arms,
        GearHarm::Drops => {
            play.notes.due.pending.push(Pending::DropGear(id));
            return Ok(Some(Fate::Said(format!("{name}'s gear falls to the ground."))));
        }
    };
    let exposed = match arms {
        Arms::Armour => [gear.armour(), gear.shield()],
        Arms::Weapon => [cause.weapon.as_ref().and_then(|key| gear.keyed(key)), None],
    };
    let is_metal =
        |it: &Item| it.kind.as_ref().is_none_or(|kind| !rules.book.item_rules.not_metal.contains(kind));
    let rusts = matches!(harm, GearHarm::Rusts(_));
    let Some(item) = exposed.into_iter().flatten().find(|it| !rusts || is_metal(it)).cloned() else {
        return Ok(None);
    };
    let plus = item.true_name().1;
    let outcome = match harm {
        GearHarm::Ruins { spares_magic: true, .. } if plus > 0 => "resists",
        GearHarm::Rusts(_) if plus > 0 && play.cup.secret().die(100) <= plus * RESISTS_A_PLUS => "resists",
        GearHarm::Rusts(_) if plus > 0 => {
            let owner = play.campaign.creatures.edit(id);
            owner.replace_item(&item, Item { count: 1, ..item.dulled() })?;
            if item.count > 1 {
                owner.character_mut()?.gear.add(Item { count: item.count - 1, ..item.clone() })?;
            }
            "loses a plus"
        }
        _ => {
            let owner = play.campaign.creatures.edit(id);
            // A curse goes with the thing that bore it.
            owner.effects.end(|it| it.item == Some(item.key()));
            let gear = &mut owner.character_mut()?.gear;
            gear.remove(&item, 1)?;
            gear.stow(&item);
            "is destroyed"
        }
    };
    Ok(Some(Fate::Said(format!("{name}'s {} {outcome}.", item.label()))))
}
