//! Saves, checks, tests of sanity and jumps.

use super::pick::Pick;
use super::requests::{Ask, require_not_asked};
use super::table::Table;
use crate::limits;
use crate::refusal::{Outcome, ensure};
use crate::rules::jump::{self, Jumped, Pit};
use crate::rules::sanity::{self, SanityDie, Shaken};
use crate::rules::save::{Check, Save, SaveKind, SaveRoll, Saved};
use crate::rules::settings::Setting;
use crate::rules::sheet::Ability;
use crate::text::{Name, Text};

pub struct SavesMade(pub SaveKind, pub Vec<Saved>);
pub struct Checked(pub Name, pub Check);

pub struct HorrorMet {
    pub reason: Option<Text>,
    pub witnesses: Vec<(Name, SaveRoll, Option<Shaken>)>,
}

#[derive(Debug, thiserror::Error)]
#[error("{0} is already insane, with no sanity left to lose. A GM restores it with `/char set sanity`.")]
struct AlreadyInsane(Name);

pub fn save(table: &mut Table, who: Pick, kind: SaveKind, modifier: i64) -> Outcome<SavesMade> {
    limits::MODIFIER.check(modifier)?;
    let ids = table.own_all(who)?;
    require_not_asked(table, &ids, |ask| matches!(ask, Ask::Save { kind: asked, .. } if *asked == kind))?;
    table.notes.discreet |= modifier != 0 && ids.iter().any(|id| table.creature(*id).is_foe());
    let save = |id| {
        table.apply(id, |creature, rules, cup| {
            creature.require_alive()?;
            Ok(Save::against(creature, kind, rules).with(modifier, "").roll(creature, cup))
        })
    };
    Ok(SavesMade(kind, ids.into_iter().map(save).collect::<Outcome<_>>()?))
}

pub fn check(table: &mut Table, who: Pick, ability: Ability, modifier: i64) -> Outcome<Vec<Checked>> {
    limits::MODIFIER.check(modifier)?;
    let ids = table.own_all(who)?;
    require_not_asked(
        table,
        &ids,
        |ask| matches!(ask, Ask::Check { ability: asked, .. } if *asked == ability),
    )?;
    let check = |id| {
        table.apply(id, |creature, _, cup| {
            creature.require_alive()?;
            Ok(Checked(creature.name.clone(), Check::roll(creature.character()?, ability, modifier, cup)))
        })
    };
    ids.into_iter().map(check).collect()
}

pub fn meet_horror(
    table: &mut Table,
    target: Pick,
    die: SanityDie,
    reason: Option<String>,
) -> Outcome<HorrorMet> {
    table.rules.settings.require(Setting::Sanity)?;
    let (mut ids, reason) = (table.own_all(target)?, Text::given(reason)?);
    require_not_asked(table, &ids, |ask| matches!(ask, Ask::Sanity(_)))?;
    let first = table.creature(ids[0]).name.clone();
    ids.retain(|id| !table.creature(*id).sheet().is_some_and(|sheet| sheet.is_insane(&table.rules)));
    ensure!(!ids.is_empty(), AlreadyInsane(first));
    let witness = |id| {
        table.apply(id, |creature, rules, cup| {
            creature.character()?;
            creature.require_alive()?;
            let horror = sanity::face_horror(creature, die, rules, cup);
            let shaken = horror.loss.map(|loss| sanity::lose(creature, loss)).transpose()?;
            Ok((creature.name.clone(), horror.save, shaken))
        })
    };
    Ok(HorrorMet { reason, witnesses: ids.into_iter().map(witness).collect::<Outcome<_>>()? })
}

pub fn jump(table: &mut Table, who: Pick, pit: Pit) -> Outcome<Vec<Jumped>> {
    table.rules.settings.require(Setting::Jumping)?;
    let ids = table.own_all(who)?;
    let ids = super::combat::able(table, ids)?;
    ids.into_iter()
        .map(|id| table.apply(id, |creature, rules, cup| jump::jump(creature, pit, rules, cup)))
        .collect()
}
