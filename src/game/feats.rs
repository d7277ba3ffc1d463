//! Saves, checks, tests of sanity and jumps.

use super::answers::{Owed, Typed};
use super::pick::Pick;
use super::requests::{Ask, Trial};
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

pub fn save(table: &mut Table, who: Pick, kind: SaveKind, modifier: i64) -> Outcome<Typed<SavesMade>> {
    limits::MODIFIER.check(modifier)?;
    let ids = table.own_all(who)?;
    let owed = Owed::find(table, &ids, &Ask::Save { kind, modifier })?;
    table.notes.discreet |= modifier != 0 && ids.iter().any(|id| table.creature(*id).is_foe());
    let mut saves = Vec::new();
    for id in ids {
        table.creature(id).require_alive()?;
        let saved = table.apply(id, |creature, rules, cup| {
            Save::against(creature, kind, rules).with(modifier, "").roll(creature, cup)
        });
        if let Some(roll) = saved.roll.public() {
            owed.pay(table, id, Trial::Save(kind, roll.clone()));
        }
        saves.push(saved);
    }
    Ok(owed.paid_with(table, SavesMade(kind, saves)))
}

pub fn check(table: &mut Table, who: Pick, ability: Ability, modifier: i64) -> Outcome<Typed<Vec<Checked>>> {
    limits::MODIFIER.check(modifier)?;
    let ids = table.own_all(who)?;
    let (owed, mut checks) = (Owed::find(table, &ids, &Ask::Check { ability, modifier })?, Vec::new());
    for id in ids {
        let creature = &table.campaign.creatures[id];
        creature.require_alive()?;
        let check = Check::roll(creature.character()?, ability, modifier, table.cup);
        checks.push(Checked(creature.name.clone(), check.clone()));
        owed.pay(table, id, Trial::Check(check));
    }
    Ok(owed.paid_with(table, checks))
}

pub fn meet_horror(
    table: &mut Table,
    target: Pick,
    die: SanityDie,
    reason: Option<String>,
) -> Outcome<Typed<HorrorMet>> {
    table.rules.settings.require(Setting::Sanity)?;
    let (mut ids, reason) = (table.own_all(target)?, Text::given(reason)?);
    let first = table.creature(ids[0]).name.clone();
    ids.retain(|id| !table.creature(*id).sheet().is_some_and(|sheet| sheet.is_insane(&table.rules)));
    ensure!(!ids.is_empty(), AlreadyInsane(first));
    let (owed, mut witnesses) = (Owed::find(table, &ids, &Ask::Sanity(die))?, Vec::new());
    for id in ids {
        let creature = table.campaign.creatures.edit(id);
        creature.character()?;
        creature.require_alive()?;
        let horror = sanity::face_horror(creature, die, &table.rules, table.cup);
        let shaken = horror.loss.clone().map(|loss| sanity::lose(creature, loss)).transpose()?;
        witnesses.push((creature.name.clone(), horror.save.clone(), shaken));
        owed.pay(table, id, Trial::Sanity(horror));
    }
    Ok(owed.paid_with(table, HorrorMet { reason, witnesses }))
}

pub fn jump(table: &mut Table, who: Pick, pit: Pit) -> Outcome<Vec<Jumped>> {
    table.rules.settings.require(Setting::Jumping)?;
    let ids = table.own_all(who)?;
    let ids = super::combat::able(table, ids)?;
    ids.into_iter()
        .map(|id| table.apply(id, |creature, rules, cup| jump::jump(creature, pit, rules, cup)))
        .collect()
}
