//! Giving foes powers from Discord, and keeping what was changed.

use super::bestiary;
use crate::campaign::offer::Offer;
use crate::campaign::tables::KeptMonster;
use crate::game::combat::pasted;
use crate::game::prelude::*;
use crate::rules::book::monsters::Monster;
use crate::rules::book::settings::ArmourStyle;
use crate::rules::combat::foe::Foe;
use crate::rules::combat::pattern::attack_routine;
use crate::rules::power::held::Powers;
use crate::rules::power::split::after;
use crate::secret::Secret;
use crate::text::by_prefix;

#[derive(Debug, thiserror::Error)]
enum Refused {
    #[error("{0} is a character. `/effect add` and `/gear make` are for them.")]
    NotAFoe(Name),
    #[error("{} has no power called {}. To change its traits, give all of them with `/foe set stat:powers`.", .0, quote(.1))]
    NoSuchPower(Name, String),
}

impl Mistake for Refused {}

/// A band's or a foe's name, and all that it now has.
pub struct Empowered(pub Name, pub Powers);

pub struct Kept(pub Name);

fn foe_of(creature: &Creature) -> Refusable<&Foe> {
    Ok(creature.foe().ok_or_else(|| Refused::NotAFoe(creature.name.clone()))?)
}

/// Notation, or `like` and a monster for all that that has.
pub fn add_written(play: &Play, powers: &mut Powers, text: &str) -> Refusable<()> {
    match after(text.trim(), "like") {
        Some(monster) => powers.add_written(
            &bestiary::pattern(play, &bestiary::find(play, monster)?)?.foe.written().to_string(),
        )?,
        None => powers.add_written(text)?,
    }
    powers.check(&play.rules)
}

/// With neither `text` nor `remove`, it only shows them.
pub fn change(
    play: &mut Play,
    target: Pick,
    text: Option<String>,
    remove: Option<String>,
) -> Refusable<Secret<Empowered>> {
    play.require_gm()?;
    let ids = play.find_all(target)?;
    for id in &ids {
        let mut powers = foe_of(play.creature(*id))?.written();
        if let Some(typed) = &remove {
            let at = by_prefix(powers.held.iter().enumerate().map(|(at, it)| (it.name.key(), at)), typed);
            powers.held.remove(
                at.map_err(|_| Refused::NoSuchPower(play.creature(*id).name.clone(), typed.clone()))?,
            );
        }
        text.iter().try_for_each(|text| add_written(play, &mut powers, text))?;
        if text.is_some() || remove.is_some() {
            play.campaign
                .creatures
                .edit(*id)
                .foe_mut()
                .into_iter()
                .for_each(|foe| foe.set_powers(powers.clone()));
        }
    }
    if text.is_some() || remove.is_some() {
        offer_to_keep(play, ids[0]);
    }
    shown(play, &ids)
}

fn shown(play: &Play, ids: &[CreatureId]) -> Refusable<Secret<Empowered>> {
    let (first, foe) = (play.creature(ids[0]), foe_of(play.creature(ids[0]))?);
    Ok(Secret::new(Empowered(
        foe.band.as_ref().filter(|_| ids.len() > 1).unwrap_or(&first.name).clone(),
        foe.written(),
    )))
}

/// Puts right what was read of foes that were pasted.
pub fn correct(
    play: &mut Play,
    mut ids: Vec<CreatureId>,
    mut read: KeptMonster,
    keeps: bool,
    text: &str,
) -> Refusable<Secret<Empowered>> {
    play.require_gm()?;
    let mut powers = Powers::default();
    add_written(play, &mut powers, text)?;
    read.monster.powers = Some(powers.to_string());
    ids.retain(|id| play.campaign.creatures.get(id).is_some_and(Creature::is_alive));
    ids.iter().for_each(|id| {
        play.campaign.creatures.edit(*id).foe_mut().into_iter().for_each(|foe| foe.set_powers(powers.clone()))
    });
    if keeps {
        bestiary::keep(play, read.clone())?;
    }
    pasted::offer_corrections(play, ids.clone(), read, keeps);
    shown(play, &ids)
}

/// If the foe's kind is in the campaign's bestiary, a change to the foe may be meant for that too.
pub fn offer_to_keep(play: &mut Play, foe: CreatureId) {
    let band = play.creature(foe).foe().and_then(|it| it.band.as_ref());
    if let Some(kind) = play
        .campaign
        .bestiary
        .values()
        .map(|it| &it.name)
        .find(|name| band.is_some_and(|band| band.matches(name)))
    {
        play.offer_to_gm(Offer::Keep { foe, kind: kind.clone() });
    }
}

pub fn keep(play: &mut Play, id: CreatureId, kind: Name) -> Refusable<Secret<Kept>> {
    play.require_gm()?;
    let (creature, foe) = (play.creature(id), foe_of(play.creature(id))?);
    let was = bestiary::find(play, kind.as_typed())?.monster;
    let is_resized =
        bestiary::pattern(play, &KeptMonster { name: kind.clone(), monster: was.clone() })?.foe.hit_dice
            != foe.hit_dice;
    let monster = Monster {
        ac: creature.ac.map(|ac| ArmourStyle::Descending.convert(ac)),
        hd: if is_resized {
            format!("{}{}", foe.hit_dice, "*".repeat(foe.stars as usize))
        } else {
            was.hd.clone()
        },
        hp: Vec::from_iter((!was.hp.is_empty()).then_some(creature.max_hp)),
        attacks: Some(attack_routine(foe)),
        save: creature.save.map(|it| it.to_string()).or(was.save.clone()),
        morale: Some(foe.morale),
        xp: foe.xp,
        notes: foe.notes.clone(),
        powers: Some(foe.written().to_string()),
        ..was
    };
    bestiary::keep(play, KeptMonster { name: kind.clone(), monster })?;
    Ok(Secret::new(Kept(kind)))
}
