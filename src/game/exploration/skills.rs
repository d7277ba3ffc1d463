//! `/skill`: a class's chance at something, and turning the undead.

use crate::campaign::by_post::{Trial, Wanted};
use crate::campaign::offer::Offer;
use crate::game::by_post::answers::{Owed, Typed};
use crate::game::by_post::requests::{self, Requested};
use crate::game::exploration::effort;
use crate::game::exploration::effort::Effort;
use crate::game::powers::fate::Fate;
use crate::game::powers::resolve::resolve;
use crate::game::powers::source::Source;
use crate::game::prelude::*;
use crate::rules::book::rules::Rules;
use crate::rules::book::skills::{Chance, Rebuke};
use crate::rules::creature::Who;
use crate::rules::cup::Dice;
use crate::rules::effects::Effect;
use crate::rules::exploration::skills::{SkillRoll, chance};
use crate::rules::party::sheet::Sheet;
use crate::rules::power::reach::within_hit_dice;
use crate::rules::power::step::{Infliction, Step};
use crate::secret::Secret;
use crate::text::fold;

pub const TURN_UNDEAD: &str = "turn undead";
const TURNED: &str = "turned";

#[derive(Debug, thiserror::Error)]
enum Refused {
    #[error("The {0} class cannot turn the undead.")]
    CannotTurn(Name),
}

impl Mistake for Refused {}

pub struct Tried {
    pub who: Name,
    pub skill: Name,
    pub target: Option<Who>,
    pub roll: Secret<SkillRoll>,
    pub effort: Effort,
}

pub struct Turning {
    pub who: Name,
    pub roll: Option<Dice>,
    pub hit_dice: Option<Dice>,
    pub fates: Vec<Fate>,
    /// With no foe here: the most hit dice of undead that it destroys, and that it turns.
    pub on_paper: Option<(i64, i64)>,
}

pub enum Attempt {
    Skill(Typed<Vec<Tried>>),
    Turning(Box<Turning>),
}

/// Each that this character has a chance at, with the chance.
pub fn open_to(sheet: &Sheet, rules: &Rules) -> Vec<(String, Option<Chance>)> {
    let turning = rules.class(sheet).turns_undead.then(|| (TURN_UNDEAD.to_owned(), None));
    let own = rules.book.skills.iter().filter_map(|(name, skill)| {
        Some((name.as_typed().to_owned(), Some(chance(name, skill, sheet).ok()?)))
    });
    turning.into_iter().chain(own).collect()
}

pub fn attempt(
    play: &mut Play,
    who: Pick,
    typed: &str,
    target: Option<String>,
    modifier: i64,
) -> Refusable<Attempt> {
    limits::MODIFIER.check(modifier)?;
    if fold(typed).len() > 2 && fold(TURN_UNDEAD).starts_with(&fold(typed)) {
        return Ok(Attempt::Turning(Box::new(turn_undead(play, who, target, modifier)?)));
    }
    let rules = play.rules.clone();
    let (name, skill) = rules.book.skills.require(typed, "skill")?;
    let (mut ids, victim) =
        (play.actors(effort::act_of(skill), who)?, target.map(|target| play.find(target)).transpose()?);
    let may = |id: &CreatureId| chance(name, skill, play.creature(*id).character()?);
    if !ids.iter().any(|id| may(id).is_ok()) {
        may(&ids[0])?;
    }
    let unskilled: Vec<_> = ids.extract_if(.., |id| may(id).is_err()).collect();
    unskilled.into_iter().for_each(|id| play.excuse(id));
    let (owed, mut tries) =
        (Owed::find(play, &ids, &Wanted::Skill { name: name.clone(), modifier })?, Vec::new());
    for id in ids {
        let (creature, mark) = (&play.campaign.creatures[id], victim.map(|id| &play.campaign.creatures[id]));
        let roll = SkillRoll::roll(
            (name, skill),
            &*creature.sheet_now()?,
            modifier,
            mark,
            &mut play.cup.secret_if(skill.secret),
        )?;
        let (who, target) = (creature.name.clone(), mark.map(Creature::who));
        play.notes.due.tries.push((id, name.clone(), roll.passed()));
        let trial = Trial::Skill(roll.clone());
        if skill.secret {
            play.keep_secret(id, trial);
        } else {
            owed.pay(play, id, trial);
        }
        let effort = Effort::spend(play, id, skill, roll.passed() && !skill.secret)?;
        tries.push(Tried {
            who,
            skill: name.clone(),
            target,
            roll: Secret::when(skill.secret, roll),
            effort,
        });
    }
    Ok(Attempt::Skill(owed.paid_with(play, tries)))
}

/// A foe of whom nobody has said whether it is undead is taken to be, if it is named.
fn turn_undead(play: &mut Play, who: Pick, target: Option<String>, modifier: i64) -> Refusable<Turning> {
    let (id, rules) = (play.actor(Act::Strain, who)?, play.rules.clone());
    let cleric = play.creature(id);
    let (sheet, who) = (cleric.character()?, cleric.name.clone());
    ensure!(rules.class(sheet).turns_undead, Refused::CannotTurn(sheet.class.clone()));
    let (level, effect) = (sheet.level, Effect::named(&Name::new(TURNED)?, &rules));
    let is_named = target.is_some();
    let in_sight = play.present(Creature::is_opponent);
    let mut faced = target.map_or(Ok(in_sight), |target| play.find_all(target))?;
    faced.retain(|id| {
        play.creature(*id).is_alive() && !play.creature(*id).effects.0.iter().any(|it| it.name == effect.name)
    });
    let rebuke = |id: CreatureId| {
        let foe = play.creature(id).foe().filter(|foe| foe.undead.unwrap_or(is_named))?;
        Some((id, rules.book.turning.against(level, foe.hit_dice.dice(), foe.stars)?))
    };
    let mut rebukes: Vec<_> = faced.iter().copied().filter_map(rebuke).collect();
    rebukes.sort_by_key(|(id, _)| play.creature(*id).size());
    // A hopeless try is rolled too, or it would tell the table so.
    let needs_no_roll = !rebukes.is_empty() && rebukes.iter().all(|(_, it)| !matches!(it, Rebuke::Needs(_)));
    let roll = (!needs_no_roll).then(|| play.cup.open().dice(2, 6));
    let works = |rebuke: Rebuke| !matches!(rebuke, Rebuke::Needs(least) if roll.as_ref().map_or(0, Dice::total) + modifier < least);
    rebukes.retain(|(_, it)| works(*it));
    let most = |holds: &dyn Fn(Rebuke) -> bool| {
        (1..=limits::HIT_DICE.most)
            .take_while(|dice| rules.book.turning.against(level, *dice, 0).is_some_and(holds))
            .last()
            .unwrap_or(0)
    };
    let on_paper = faced.is_empty().then(|| (most(&|it| it == Rebuke::Destroys), most(&works)));
    let hit_dice = (!rebukes.is_empty() || on_paper.is_some_and(|(_, turned)| turned > 0))
        .then(|| play.cup.open().dice(2, 6));
    let weakest_first: Vec<_> = rebukes.iter().map(|(id, _)| (*id, play.creature(*id))).collect();
    rebukes.truncate(within_hit_dice(&weakest_first, hit_dice.as_ref().map_or(0, Dice::total)).max(1));
    let (mut fates, mut fleeing, source) = (Vec::new(), Vec::new(), Source::of(play, id, None));
    for foe in faced {
        let creature = play.creature(foe);
        let step = match rebukes.iter().find(|(id, _)| *id == foe) {
            Some((_, Rebuke::Destroys)) => Step::Slay,
            Some(_) => {
                fleeing.extend((!creature.is_hidden()).then_some(foe));
                Step::Inflict(Box::new(Infliction::of(effect.name.clone())))
            }
            None => {
                let is_unknown = !is_named && creature.foe().is_some_and(|it| it.undead.is_none());
                let why = "not known to be undead: if it is, `/foe set undead on`, then `/undo` the turning";
                fates.push(Fate::unaffected(creature.who(), is_unknown.then(|| why.to_owned())));
                continue;
            }
        };
        fates.extend(resolve(play, &source, &[step], &[foe])?);
    }
    if !fleeing.is_empty() {
        play.offer(Offer::Rout { foes: fleeing });
    }

    Ok(Turning { who, roll, hit_dice, fates, on_paper })
}

/// A skill whose result a character would not know is always asked for blind.
pub fn request(
    play: &mut Play,
    typed: &str,
    modifier: i64,
    who: Option<String>,
    reason: Option<String>,
    blind: bool,
) -> Refusable<Requested> {
    let (name, skill) = play.rules.book.skills.require(typed, "skill")?;
    let (wanted, blind) = (Wanted::Skill { name: name.clone(), modifier }, blind || skill.secret);
    requests::request(play, wanted, who, reason, blind)
}
