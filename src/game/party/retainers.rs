//! Hiring retainers, testing their loyalty, and letting them go.

use crate::campaign::by_post::Trial;
use crate::game::names::creature_name;
use crate::game::party::characters::{Seated, retire};
use crate::game::prelude::*;
use crate::game::standing::CharacterSheet;
use crate::rules::book::kinds::Ability;
use crate::rules::book::settings::HitPoints;
use crate::rules::combat::procedures::Throw;
use crate::rules::creature::Role;
use crate::rules::cup::Modifiers;
use crate::rules::party::hit_points;
use crate::rules::party::sheet::{FULLY_RESTED, Scores, Service, Sheet, check_level};
use crate::rules::time::morning;
use crate::secret::Secret;

/// An undecided roll is made again, this often at most.
const MOST_HAGGLINGS: usize = 20;
const USUAL_CLASS: &str = "fighter";

#[derive(Debug, thiserror::Error)]
enum Refused {
    #[error("With CHA {1}, {0} can keep no more retainers than {2}. `/retainer dismiss` lets one go.")]
    TooMany(Name, i64, i64),
    #[error("A retainer's level cannot be above their employer's, which is {0}.")]
    Outranks(i64),
    #[error("{0} is a retainer, and cannot keep any.")]
    IsARetainer(Name),
    #[error("{0} is nobody's retainer.")]
    NotARetainer(Name),
    #[error("Give the retainer's `name`. `/party` lists them.")]
    Which,
}

impl Mistake for Refused {}

pub struct Applicant {
    pub name: String,
    pub class: Option<String>,
    pub level: Option<i64>,
    pub modifier: i64,
}

pub struct Hiring {
    pub employer: Name,
    pub name: Name,
    pub throw: Throw,
    pub hagglings: usize,
    pub hired: Option<CharacterSheet>,
}

pub struct LoyaltyTested(pub Name, pub Secret<Trial>);

pub fn hire(play: &mut Play, who: Pick, applicant: Applicant) -> Refusable<Hiring> {
    let (id, name, rules) =
        (play.actor(Act::Chore, who)?, creature_name(&applicant.name)?, play.rules.clone());
    let (master, tables) = (play.creature(id), &rules.book.modifiers);

    let (own, employer, level) = (master.character()?, master.name.clone(), applicant.level.unwrap_or(1));
    let (charisma, player) = (own.scores[Ability::Cha], own.player);
    ensure!(!master.is_retainer(), Refused::IsARetainer(employer));
    let most = tables.retainers.of(charisma);
    ensure!((play.retainers_of(id).len() as i64) < most, Refused::TooMany(employer, charisma, most));
    ensure!(level <= own.level, Refused::Outranks(own.level));
    let class = rules.book.find_class(applicant.class.as_deref().unwrap_or(USUAL_CLASS))?;
    check_level(class, level)?;
    play.require_unclaimed(&name)?;
    let modifiers = Modifiers::default()
        .with(tables.cha.of(charisma), "CHA")
        .with(-own.ill_spoken_of, "ill spoken of")
        .with(limits::MODIFIER.check(applicant.modifier)?, "");
    let mut throws =
        std::iter::repeat_with(|| Throw { dice: play.cup.open().dice(2, 6), modifiers: modifiers.clone() })
            .enumerate();
    let (hagglings, throw) = throws
        .find(|(nth, throw)| !(6..=8).contains(&throw.total()) || *nth == MOST_HAGGLINGS)
        .expect("it never ends");
    play.notes.entry.is_aside = true;
    if throw.total() < 9 {
        play.campaign.creatures.edit(id).character_mut()?.ill_spoken_of += i64::from(throw.total() <= 2);
        return Ok(Hiring { employer, name, throw, hagglings, hired: None });
    }

    let mut scores = Scores::roll(play.cup);
    class
        .minimum
        .iter()
        .for_each(|(ability, least)| scores[*ability] = limits::SCORE.clamp(scores[*ability].max(*least)));
    let service = Some(Service {
        employer: id,
        loyalty: limits::MORALE.clamp(tables.loyalty.of(charisma) + i64::from(throw.total() >= 12)),
    });
    let sheet =
        Sheet { service, player, rolled_level: level, ..Sheet::new(class, level, scores, play.caller.user)? };
    let pool = match rules.settings.hit_points {
        HitPoints::Daily => morning::pool(&sheet, FULLY_RESTED, &rules),
        HitPoints::Kept => hit_points::Pool::first(level, &sheet, &rules),
    };
    let hp = pool.roll(play.cup).total;
    let hired = play.admit(Creature::new(name.clone(), hp, Role::Character(Box::new(sheet))))?;
    Ok(Hiring { employer, name, throw, hagglings, hired: Some(CharacterSheet::of(play, hired)?) })
}

/// The one named, or else the only one that the caller may act for.
fn retainer(play: &mut Play, name: Option<String>) -> Refusable<(CreatureId, Service)> {
    let own = play.present(|it| {
        it.is_in_party() && it.is_retainer() && (play.is_gm() || it.belongs_to(play.caller.user))
    });
    let id = match (name, &own[..]) {
        (Some(name), _) => play.actor(Act::Record, name)?,
        (None, [only]) => play.actor(Act::Record, *only)?,
        (None, _) => return Err(Refused::Which.into()),
    };
    let creature = play.creature(id);
    Ok((id, creature.character()?.service.ok_or_else(|| Refused::NotARetainer(creature.name.clone()))?))
}

pub fn test_loyalty(play: &mut Play, name: Option<String>, modifier: i64) -> Refusable<LoyaltyTested> {
    let (id, service) = retainer(play, name)?;
    play.creature(id).require_alive()?;
    play.notes.reply.discreet |= modifier != 0;
    let (name, score) = (play.creature(id).name.clone(), service.loyalty + limits::MODIFIER.check(modifier)?);
    let trial = Trial::Loyalty { dice: play.cup.secret().dice(2, 6), score };
    play.keep_secret(id, trial.clone());
    Ok(LoyaltyTested(name, Secret::new(trial)))
}

/// They retire with what they carry. `/char use` would bring them back as a character in their own right.
pub fn dismiss(play: &mut Play, name: Option<String>) -> Refusable<Seated> {
    let (id, _) = retainer(play, name)?;
    play.campaign.creatures.edit(id).character_mut()?.service = None;
    retire(play, id.into())?;
    Ok(Seated::Dismissed(play.creature(id).name.clone()))
}
