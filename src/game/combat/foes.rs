//! Adding, revealing and removing foes, and the GM's rolls for them.

use crate::campaign::offer::Offer;
use crate::game::names::{is_of, number_the_first};
use crate::game::powers::resolve::trigger;
use crate::game::powers::source::Source;
use crate::game::prelude::*;
use crate::game::standing::Standing;
use crate::rules::book::kinds::Ability;
use crate::rules::combat::foe::Foe;
use crate::rules::combat::pattern::Pattern;
use crate::rules::combat::procedures::{self, Morale, Reaction, Surprise};
use crate::rules::creature::{Role, Who};
use crate::rules::power::step::When;
use crate::secret::Secret;

#[derive(Debug, thiserror::Error)]
enum Refused {
    #[error("{0} is a character, not a foe.")]
    NotAFoe(Name),
    #[error("{0} is already in plain sight.")]
    NotHidden(Name),
    #[error("{0} is hidden already.")]
    AlreadyHidden(Name),
    #[error("No foe is hidden.")]
    NoneHidden,
    #[error("No foe in sight is standing. Name a `target`, or give the `score` of one kept on paper.")]
    NobodyToTest,
}

impl Mistake for Refused {}

/// Foes that have come into the game, or into sight.
pub struct Arrived {
    pub foes: Vec<Standing>,
    /// Said in a private thread, though foes in sight are in everyone's sight.
    /// How what was typed was taken, in markup.
    pub doubts: Secret<Vec<String>>,
}
pub struct Removed(pub Vec<Who>);
/// Each band or single foe; `None` for one kept on paper.
pub struct MoraleTested(pub Vec<(Option<Who>, Morale)>);

fn foes(play: &Play, ids: Vec<CreatureId>) -> Refusable<Vec<CreatureId>> {
    match ids.iter().map(|id| play.creature(*id)).find(|creature| !creature.is_foe()) {
        Some(character) => Err(Refused::NotAFoe(character.name.clone()).into()),
        None => Ok(ids),
    }
}

pub fn arrived(play: &Play, ids: Vec<CreatureId>) -> Arrived {
    Arrived { foes: Standing::of_each(play.campaign, ids, play.caller.now), doubts: Secret::new(vec![]) }
}

/// Sets off the powers that shape foes as they come into the game, and then drops them.
pub fn set_off(play: &mut Play, ids: &[CreatureId], when: When) -> Refusable<()> {
    for id in ids {
        let fates = trigger(play, &Source::of(play, *id, None), |it| it.when == when, &[*id])?;
        play.notes.due.asides.extend(fates);
    }
    for id in ids {
        play.campaign
            .creatures
            .edit(*id)
            .foe_mut()
            .into_iter()
            .for_each(|foe| foe.powers.retain(|it| it.when != when));
    }
    Ok(())
}

/// Brings in foes of one pattern, and numbers them after any of their band who are here.
pub fn enlist(
    play: &mut Play,
    name: &Name,
    pattern: &Pattern,
    count: i64,
    hidden: bool,
) -> Refusable<Vec<CreatureId>> {
    play.require_room_for(limits::BAND.check(count)? as usize, hidden)?;
    let foe = Foe { band: Some(name.clone()), hidden, ..pattern.foe.clone() };
    let mut number = play.present(|it| (hidden || !it.is_hidden()) && is_of(it, name)).len() as i64;
    number_the_first(play, name, hidden)?;
    let (is_alone, mut ids) = (count == 1 && number == 0, Vec::new());
    for nth in 0..count as usize {
        let own_name;
        (number, own_name) =
            if is_alone { (0, name.clone()) } else { play.numbered(name, number + 1, hidden)? };
        let hp = pattern.hit_points(nth, &play.rules, play.cup)?;
        ids.push(play.admit(Creature {
            ac: Some(pattern.ac),
            save: pattern.save,
            ..Creature::new(own_name, hp, Role::Foe(Box::new(foe.clone())))
        })?);
    }
    // The band's name now means those in sight, so a hidden namesake needs another.
    if !hidden && play.bearer(name, false).is_none() {
        play.claim(name, None, false)?;
    }
    set_off(play, &ids, When::OnArrival)?;
    Ok(ids)
}

/// A foe that comes into sight takes the next number there, since a gap would tell of others still hidden.
fn name_in_sight(play: &mut Play, id: CreatureId, revealed: &[CreatureId]) -> Refusable<Name> {
    let creature = play.creature(id);
    let Some(band) = creature.foe().and_then(|foe| foe.band.clone()) else {
        return Ok(creature.name.clone());
    };
    number_the_first(play, &band, false)?;
    let fellows = play.present(|it| is_of(it, &band));
    let seen = fellows.iter().filter(|fellow| !play.creature(**fellow).is_hidden()).count() as i64;
    let is_alone = seen == 0 && fellows.iter().filter(|fellow| revealed.contains(fellow)).count() == 1;
    if is_alone && play.bearer(&band, false).is_none() {
        Ok(band)
    } else {
        Ok(play.numbered(&band, seen + 1, false)?.1)
    }
}

pub fn reveal(play: &mut Play, target: Option<String>) -> Refusable<Arrived> {
    play.require_gm()?;
    let mut ids = play.present(Creature::is_hidden);
    if let Some(target) = target {
        let named = play.find_with_dead(target)?;
        let band_of = |id: &CreatureId| play.creature(*id).foe().and_then(|foe| foe.band.as_ref());
        let any_hidden = named.iter().any(|id| ids.contains(id));
        // A band's name finds its visible members first, but here it is the hidden ones that are meant.
        ids.retain(|id| {
            if any_hidden {
                named.contains(id)
            } else {
                named.iter().any(|seen| band_of(seen) == band_of(id))
            }
        });
        ensure!(!ids.is_empty(), Refused::NotHidden(play.creature(named[0]).name.clone()));
    } else {
        ids.retain(|id| !play.scene().foes_left.contains(id));
    }
    ensure!(!ids.is_empty(), Refused::NoneHidden);
    bring_into_sight(play, ids)
}

pub fn bring_into_sight(play: &mut Play, ids: Vec<CreatureId>) -> Refusable<Arrived> {
    play.require_room_for(ids.len(), false)?;
    for id in &ids {
        let name = name_in_sight(play, *id, &ids)?;
        play.claim(&name, Some(*id), false)?;
        let creature = play.campaign.creatures.edit(*id);
        creature.name = name;
        if let Role::Foe(foe) = &mut creature.role {
            foe.hidden = false;
        }
    }
    play.scene_mut().foes_left.retain(|id| !ids.contains(id));
    play.notes.entry.subjects = ids.iter().copied().collect();
    Ok(arrived(play, ids))
}

/// Out of sight again. The table is told no more than if they had left the game.
pub fn hide(play: &mut Play, target: Pick) -> Refusable<Removed> {
    play.require_gm()?;
    let mut ids = play.find_all(target).and_then(|ids| foes(play, ids))?;
    let first = play.creature(ids[0]).name.clone();
    ids.retain(|id| !play.creature(*id).is_hidden());
    ensure!(!ids.is_empty(), Refused::AlreadyHidden(first));
    play.require_room_for(ids.len(), true)?;
    let gone = ids.iter().map(|id| play.creature(*id).who()).collect();
    ids.into_iter().for_each(|id| {
        play.campaign.creatures.edit(id).foe_mut().into_iter().for_each(|foe| foe.hidden = true)
    });
    Ok(Removed(gone))
}

pub fn remove(play: &mut Play, target: Pick, defeated: bool) -> Refusable<Removed> {
    play.require_gm()?;
    let ids = play.find_with_dead(target)?;
    take_away(play, ids, defeated)
}

/// Counts a foe's experience, once. A hidden one's would give it away.
pub fn count_as_defeated(play: &mut Play, id: CreatureId) {
    let creature = play.campaign.creatures.edit(id);
    if let Role::Foe(foe) = &mut creature.role
        && !foe.hidden
        && !std::mem::replace(&mut foe.is_defeated, true)
    {
        play.campaign.scenes.edit(creature.scene).unbanked.foes_xp += foe.experience(&play.rules);
    }
}

/// For one that has risen again. What has been banked stays so.
pub fn count_as_undefeated(play: &mut Play, id: CreatureId) {
    let creature = play.campaign.creatures.edit(id);
    if let Role::Foe(foe) = &mut creature.role {
        let (unbanked, xp) =
            (&mut play.campaign.scenes.edit(creature.scene).unbanked, foe.experience(&play.rules));
        if foe.is_defeated && unbanked.foes_xp >= xp {
            (foe.is_defeated, unbanked.foes_xp) = (false, unbanked.foes_xp - xp);
        }
    }
}

pub fn take_away(play: &mut Play, mut ids: Vec<CreatureId>, defeated: bool) -> Refusable<Removed> {
    play.require_gm()?;
    ids.retain(|id| play.campaign.creatures.get(id).is_some_and(|it| it.scene == play.scene));
    ids.iter().filter(|_| defeated).for_each(|id| count_as_defeated(play, *id));
    let removed = foes(play, ids)?.into_iter().filter_map(|id| play.campaign.creatures.remove(id));
    Ok(Removed(removed.map(|foe| foe.who()).collect()))
}

/// One roll for each band named, or for each band standing in sight.
pub fn morale(
    play: &mut Play,
    target: Option<String>,
    score: Option<i64>,
    modifier: i64,
) -> Refusable<MoraleTested> {
    play.require_gm()?;
    let (score, modifier) = (limits::MORALE.check_given(score)?, limits::MODIFIER.check(modifier)?);
    let ids = match (target, score) {
        (Some(target), _) => play.find_all(target)?,
        (None, Some(score)) => {
            return Ok(MoraleTested(vec![(None, procedures::morale(score, modifier, play.cup))]));
        }
        (None, None) => play.present(|it| it.is_opponent() && it.is_standing()),
    };
    ensure!(!ids.is_empty(), Refused::NobodyToTest);
    play.require_any_alive(&ids)?;
    let mut groups: Vec<Vec<&Creature>> = Vec::new();
    let ids = foes(play, ids)?;
    for creature in ids.iter().map(|id| &play.campaign.creatures[*id]) {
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
        let morale = procedures::morale(
            score.unwrap_or(foe.morale),
            modifier + first.bonuses(|does| does.morale).total(),
            play.cup,
        );
        Some((Some(Who(Secret::when(foe.hidden, name.clone()))), morale))
    };
    let tests: Vec<_> = groups.iter().filter_map(test).collect();
    let broken =
        groups.iter().zip(&tests).filter(|(_, (_, morale))| !morale.holds).flat_map(|(group, _)| group);
    let names: Vec<_> = broken.filter(|it| !it.is_hidden()).map(|it| it.name.clone()).collect();
    let foes = play.present(|it| it.is_foe() && names.contains(&it.name));
    // The table's button would tell of a hidden foe's test by lapsing.
    if !play.are_hidden(&ids) {
        play.withdraw(|offer| matches!(offer, Offer::Morale { .. }));
    }
    if !foes.is_empty() {
        play.offer(Offer::Rout { foes });
    }
    Ok(MoraleTested(tests))
}

pub fn reaction(play: &mut Play, speaker: Option<String>, modifier: i64) -> Refusable<Secret<Reaction>> {
    play.require_gm()?;
    let speaker =
        speaker.map(|who| play.find(who)).transpose()?.map(|id| play.creature(id).character()).transpose()?;
    let charisma = speaker.map_or(0, |sheet| sheet.modifier(Ability::Cha, &play.rules));
    Ok(procedures::reaction(limits::MODIFIER.check(modifier)? + charisma, play.cup))
}

/// A light underground gives the party away.
pub fn is_lit(play: &Play) -> bool {
    play.scene().delve.is_some() && play.campaign.light_in(play.scene).is_some()
}

pub fn surprise(play: &mut Play) -> Refusable<Secret<Surprise>> {
    play.require_gm()?;
    let ids = play.present(|it| it.is_foe() && it.is_alive());
    let is_unseen = play.are_hidden(&ids);
    play.notes.reply.discreet |= is_unseen;
    // Hidden foes have no part in a roll that the table sees.
    let foes =
        ids.iter().filter_map(|id| play.campaign.creatures[*id].foe()).filter(|it| is_unseen || !it.hidden);
    let surprise = Surprise::roll(
        &foes.map(|it| &it.traits).collect::<Vec<_>>(),
        is_lit(play),
        play.cup.secret_if(is_unseen),
    );
    if play.scene().fight.is_none() {
        play.scene_mut().surprised = surprise.caught_out();
    }
    Ok(Secret::when(is_unseen, surprise))
}
