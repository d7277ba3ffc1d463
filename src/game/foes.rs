//! Adding, revealing and removing foes, and the GM's rolls for them.

use super::names::creature_name;
use super::pick::Pick;
use super::standing::Standing;
use super::table::Table;
use crate::ids::CreatureId;
use crate::limits;
use crate::refusal::{Outcome, ensure};
use crate::rules::armour::UNARMOURED;
use crate::rules::creature::{Creature, Role, Who};
use crate::rules::foe::{Foe, HitDice, parse_attacks};
use crate::rules::procedures::{self, Morale, Reaction, Sides, Surprise};
use crate::secret::Secret;
use crate::text::Name;

const USUAL_DAMAGE: &str = "1d6";
const USUAL_MORALE: i64 = 7;

#[derive(Debug, thiserror::Error)]
enum Refused {
    #[error("{0} is a character, not a foe.")]
    NotAFoe(Name),
    #[error("{0} is already in plain sight.")]
    NotHidden(Name),
    #[error("No foe is hidden.")]
    NoneHidden,
    #[error("No foe in sight is standing. Name a `target`, or give the `score` of one kept on paper.")]
    NobodyToTest,
}

pub struct Muster {
    pub name: String,
    pub hd: String,
    pub ac: Option<i64>,
    pub damage: Option<String>,
    pub count: i64,
    pub hp: Option<i64>,
    pub morale: Option<i64>,
    pub hidden: bool,
}

/// Foes that have come into the game, or into sight.
pub struct Arrived {
    pub foes: Vec<Standing>,
    /// Said in a private thread, though foes in sight are in everyone's sight.
    pub seems_private: bool,
}
pub struct Removed(pub Vec<Who>);
/// Each band or single foe; `None` for one kept on paper.
pub struct MoraleTested(pub Vec<(Option<Who>, Morale)>);

fn foes(table: &Table, ids: Vec<CreatureId>) -> Outcome<Vec<CreatureId>> {
    match ids.iter().map(|id| table.creature(*id)).find(|creature| !creature.is_foe()) {
        Some(character) => Err(Refused::NotAFoe(character.name.clone()).into()),
        None => Ok(ids),
    }
}

fn arrived(table: &Table, ids: Vec<CreatureId>) -> Arrived {
    let seems_private = table.caller.place.is_private_thread && !table.are_hidden(&ids);
    Arrived { foes: Standing::of_each(table.campaign, ids, table.caller.now), seems_private }
}

pub fn add(table: &mut Table, muster: Muster) -> Outcome<Arrived> {
    table.require_gm()?;
    let Muster { hidden, count, .. } = muster;
    let name = creature_name(&muster.name)?;
    table.require_room_for(limits::BAND.check(count)? as usize, hidden)?;
    let ac = muster.ac.map_or(Ok(UNARMOURED), |ac| table.rules.settings.armour_class.read(ac))?;
    let hp = limits::MAX_HIT_POINTS.check_given(muster.hp)?;
    let foe = Foe {
        band: Some(name.clone()),
        hit_dice: HitDice::parse(&muster.hd)?,
        attacks: parse_attacks(muster.damage.as_deref().unwrap_or(USUAL_DAMAGE))?,
        morale: limits::MORALE.check(muster.morale.unwrap_or(USUAL_MORALE))?,
        hidden,
        backstab_immune: false,
        uses_death_rule: false,
    };
    let fellows =
        table.campaign.creatures.values().filter(|it| (hidden || !it.is_hidden()) && is_of(it, &name));
    let mut number = fellows.count() as i64;
    number_the_first(table, &name, hidden)?;
    let is_alone = count == 1 && number == 0;
    let mut ids = Vec::new();
    for _ in 0..count {
        let own_name;
        (number, own_name) =
            if is_alone { (0, name.clone()) } else { table.numbered(&name, number + 1, hidden)? };
        let hp = hp.unwrap_or_else(|| foe.hit_dice.roll(&table.rules, table.cup));
        ids.push(table.admit(Creature {
            ac: Some(ac),
            ..Creature::new(own_name, hp, Role::Foe(Box::new(foe.clone())))
        })?);
    }
    // The band's name now means those in sight, so a hidden namesake needs another.
    if !hidden && table.bearer(&name, false).is_none() {
        table.claim(&name, None, false)?;
    }
    Ok(arrived(table, ids))
}

fn is_of(creature: &Creature, band: &Name) -> bool {
    creature.foe().and_then(|foe| foe.band.as_ref()).is_some_and(|own| own.matches(band))
}

/// A lone foe who is joined by more of its kind becomes the first of them.
fn number_the_first(table: &mut Table, band: &Name, hidden: bool) -> Outcome<()> {
    let is_fellow =
        |id: &CreatureId| is_of(table.creature(*id), band) && table.creature(*id).is_hidden() == hidden;
    if let Some(first) = table.bearer(band, hidden).filter(is_fellow) {
        let (_, numbered) = table.numbered(band, 1, hidden)?;
        table.claim(&numbered, Some(first), hidden)?;
        table.campaign.creatures.edit(first).name = numbered;
    }
    Ok(())
}

/// A foe that comes into sight takes the next number there, since a gap would tell of others still hidden.
fn name_in_sight(table: &mut Table, id: CreatureId, revealed: &[CreatureId]) -> Outcome<Name> {
    let creature = table.creature(id);
    let Some(band) = creature.foe().and_then(|foe| foe.band.clone()) else {
        return Ok(creature.name.clone());
    };
    number_the_first(table, &band, false)?;
    let fellows = table.campaign.creatures.keys_where(|it| is_of(it, &band));
    let seen = fellows.iter().filter(|fellow| !table.creature(**fellow).is_hidden()).count() as i64;
    let is_alone = seen == 0 && fellows.iter().filter(|fellow| revealed.contains(fellow)).count() == 1;
    if is_alone && table.bearer(&band, false).is_none() {
        Ok(band)
    } else {
        Ok(table.numbered(&band, seen + 1, false)?.1)
    }
}

pub fn reveal(table: &mut Table, target: Option<String>) -> Outcome<Arrived> {
    table.require_gm()?;
    let mut ids = table.campaign.creatures.keys_where(Creature::is_hidden);
    if let Some(target) = target {
        let named = table.find_with_dead(target)?;
        let band_of = |id: &CreatureId| table.creature(*id).foe().and_then(|foe| foe.band.as_ref());
        let any_hidden = named.iter().any(|id| ids.contains(id));
        // A band's name finds its visible members first, but here it is the hidden ones that are meant.
        ids.retain(|id| {
            if any_hidden {
                named.contains(id)
            } else {
                named.iter().any(|seen| band_of(seen) == band_of(id))
            }
        });
        ensure!(!ids.is_empty(), Refused::NotHidden(table.creature(named[0]).name.clone()));
    }
    ensure!(!ids.is_empty(), Refused::NoneHidden);
    table.require_room_for(ids.len(), false)?;
    for id in &ids {
        let name = name_in_sight(table, *id, &ids)?;
        table.claim(&name, Some(*id), false)?;
        let creature = table.campaign.creatures.edit(*id);
        creature.name = name;
        if let Role::Foe(foe) = &mut creature.role {
            foe.hidden = false;
        }
    }
    table.notes.subjects = ids.iter().copied().collect();
    Ok(arrived(table, ids))
}

pub fn remove(table: &mut Table, target: Pick) -> Outcome<Removed> {
    table.require_gm()?;
    let ids = table.find_with_dead(target)?;
    let removed = foes(table, ids)?.into_iter().filter_map(|id| table.campaign.creatures.remove(id));
    Ok(Removed(removed.map(|foe| foe.who()).collect()))
}

/// One roll for each band named, or for each band standing in sight.
pub fn morale(
    table: &mut Table,
    target: Option<String>,
    score: Option<i64>,
    modifier: i64,
) -> Outcome<MoraleTested> {
    table.require_gm()?;
    let (score, modifier) = (limits::MORALE.check_given(score)?, limits::MODIFIER.check(modifier)?);
    let ids = match (target, score) {
        (Some(target), _) => table.find_all(target)?,
        (None, Some(score)) => {
            return Ok(MoraleTested(vec![(None, procedures::morale(score + modifier, table.cup))]));
        }
        (None, None) => {
            table.campaign.creatures.keys_where(|it| it.is_foe() && !it.is_hidden() && it.is_standing())
        }
    };
    ensure!(!ids.is_empty(), Refused::NobodyToTest);
    let mut groups: Vec<Vec<&Creature>> = Vec::new();
    let ids = foes(table, ids)?;
    for creature in ids.iter().map(|id| &table.campaign.creatures[*id]) {
        creature.require_alive()?;
        let kind = |it: &Creature| it.foe().and_then(|foe| Some((foe.band.clone()?, foe.hidden)));
        match groups.iter_mut().find(|group| kind(creature).is_some() && kind(group[0]) == kind(creature)) {
            Some(group) => group.push(creature),
            None => groups.push(vec![creature]),
        }
    }
    let test = |group: &Vec<&Creature>| {
        let (first, foe) = (group[0], group[0].foe()?);
        let name = foe.band.as_ref().filter(|_| group.len() > 1).unwrap_or(&first.name);
        let morale = procedures::morale(score.unwrap_or(foe.morale) + modifier, table.cup);
        Some((Some(Who(Secret::when(foe.hidden, name.clone()))), morale))
    };
    Ok(MoraleTested(groups.iter().filter_map(test).collect()))
}

pub fn reaction(table: &mut Table, modifier: i64) -> Outcome<Secret<Reaction>> {
    table.require_gm()?;
    Ok(procedures::reaction(limits::MODIFIER.check(modifier)?, table.cup))
}

pub fn surprise(table: &mut Table) -> Outcome<Surprise> {
    table.require_gm()?;
    Ok(Surprise(Sides::roll(table.cup)))
}
