//! From a monster as it is printed to the pattern that a band of foes is made on.

use crate::dice::{Formula, NoScope};
use crate::limits;
use crate::reading::amounts::amount;
use crate::reading::powers::{Printed, is_unaimed, monster_powers};
use crate::reading::printed::{AttackDoubt, Attacks, PrintedAttack, PrintedHitDice, Size, attacks, hit_dice};
use crate::refusal::{Mistake, Refusable, ensure};
use crate::rules::amount::{check_amount, parse_amount};
use crate::rules::book::conditions::Traits;
use crate::rules::book::hit_dice::HitDice;
use crate::rules::book::kinds::SaveKind;
use crate::rules::book::monsters::Monster;
use crate::rules::book::rulebook::Figures;
use crate::rules::book::rules::Rules;
use crate::rules::book::settings::ArmourStyle;
use crate::rules::combat::armour::UNARMOURED;
use crate::rules::combat::foe::{AttackNote, Foe};
use crate::rules::cup::Cup;
use crate::rules::power::held::Powers;
use crate::text::{Name, Text, fold, number, quote};

const USUAL_DAMAGE: &str = "1d6";
const USUAL_MORALE: i64 = 7;

#[derive(Debug, thiserror::Error)]
#[error("A monster's save is like `F2`, one number, or five, not {}.", quote(.0))]
struct NotASave(String);

impl Mistake for NotASave {}

pub struct Pattern {
    pub foe: Foe,
    /// Ascending.
    pub ac: i64,
    pub save: Option<i64>,
    /// In place of hit dice.
    points: Option<Formula>,
    hp: Vec<i64>,
    /// Each reading that was taken among several, in markup.
    pub doubts: Vec<String>,
}

/// Hit dice, their stars, and hit points that stand in for them.
pub fn read_hit_dice(typed: &str) -> Refusable<(HitDice, i64, Option<Formula>)> {
    let PrintedHitDice { size, asterisks } = hit_dice(typed)?;
    let stars = asterisks.min(10) as i64;
    Ok(match size {
        Size::NormalHuman => (HitDice::NormalHuman, stars, None),
        Size::Half => (HitDice::Half, stars, None),
        Size::Whole { dice, plus } => (HitDice::parse(&format!("{dice}{plus:+}"))?, stars, None),
        Size::Points(points) => (HitDice::Half, stars, Some(check_amount(points)?)),
    })
}

/// Gives a foe these attacks, and the powers that they and the notes describe. Returns the doubts.
pub fn arm(foe: &mut Foe, typed: &str, notes: &str, book: &Figures) -> Refusable<Vec<String>> {
    let Attacks { mut each, doubts } = attacks(typed)?;
    let (choices, doubts): (Vec<_>, Vec<_>) =
        doubts.into_iter().partition(|it| matches!(it, AttackDoubt::Alternative(_)));
    let is_bare = |it: &PrintedAttack| it.damage.is_none() && it.rider.is_none();
    let mut told: Vec<_> = doubts.iter().map(ToString::to_string).collect();
    if doubts.iter().any(|doubt| matches!(doubt, AttackDoubt::NoDice(_))) && each.iter().all(is_bare) {
        each.iter_mut()
            .filter(|it| !is_unaimed(it))
            .for_each(|it| it.damage = parse_amount(USUAL_DAMAGE, &NoScope).ok());
        told.push(format!("Its damage is taken as {USUAL_DAMAGE}."));
    }
    let choices = choices.iter().flat_map(|it| choices_in(it, &mut told)).collect();
    // A rider that it has a power for already is not read again.
    let has_a_power = |words: &String| foe.powers.iter().any(|it| fold(words).starts_with(it.name.key()));
    let known: Vec<_> = foe.powers.iter().map(|it| it.name.clone()).collect();
    let all_known = each.iter().filter_map(|it| it.rider.as_ref()).all(has_a_power);
    let printed =
        Printed { name: foe.band.as_ref().map_or("", Name::as_typed), attacks: each, choices, notes };
    let (mut each, clauses) = book.with_vocabulary(|words| monster_powers(printed, words));
    let mut powers = foe.written();
    for clause in clauses {
        let is_known =
            all_known && known.iter().any(|name| clause.starts_with(&format!("{} (", name.as_typed())));
        if !is_known && powers.clone().add_written(&clause).is_ok() {
            powers.add_written(&clause)?;
        } else if !is_known {
            told.push(format!("Left out {}.", quote(&clause)));
        }
    }
    foe.set_powers(powers);
    // A power that is listed among the attacks, such as `magic`, needs no roll to hit.
    if !each.iter().all(is_bare) {
        each.retain(|it| !is_bare(it) || it.name.is_none());
    }
    limits::FOE_ATTACKS.check(each.len().max(1))?;
    let damage = each.iter().map(|it| check_amount(it.damage.clone().unwrap_or_else(|| Formula::dice(0, 0))));
    foe.attacks = damage.collect::<Refusable<_>>()?;
    let note = |it: &PrintedAttack| AttackNote {
        name: it.name.as_deref().and_then(|it| Name::new(it).ok()),
        rider: Text::given(it.rider.clone()).ok().flatten(),
    };
    foe.attack_notes = each.iter().map(note).collect();
    Ok(told)
}

/// The attacks of every choice but the first.
fn choices_in(doubt: &AttackDoubt, told: &mut Vec<String>) -> Vec<PrintedAttack> {
    let AttackDoubt::Alternative(text) = doubt else { return vec![] };
    let Ok(Attacks { mut each, doubts }) = attacks(text) else {
        told.push(doubt.to_string());
        return vec![];
    };
    each.extend(doubts.iter().flat_map(|it| choices_in(it, told)));
    each
}

/// One number, or five. A class's letter counts only where there are five saves to look up.
fn read_saves(typed: &str, rules: &Rules) -> Refusable<(Option<i64>, Option<[i64; 5]>)> {
    let numbers: Option<Vec<_>> = typed.split_whitespace().map(number).collect();
    numbers.iter().flatten().try_for_each(|save| limits::SAVE.check(*save).map(drop))?;
    let (key, has_five) = (fold(typed), !rules.book.foes.saves.are_single());
    let (letter, level) = key.split_at(key.find(|c: char| c.is_ascii_digit()).unwrap_or(key.len()));
    let saves = match (numbers.as_deref(), letter) {
        (Some([one]), _) => return Ok((Some(*one), None)),
        (Some(five), _) => {
            return Ok((
                None,
                Some(five.try_into().or(Err(NotASave(typed.to_owned())))?).filter(|_| has_five),
            ));
        }
        (None, "f" | "nh") => &rules.book.foes.saves,
        (None, _) => {
            ensure!(letter.len() == 1 && number(level).is_some(), NotASave(typed.to_owned()));
            rules
                .book
                .classes()
                .find(|class| class.name.key().starts_with(letter))
                .map_or(&rules.book.foes.saves, |class| &class.saves)
        }
    };
    Ok((
        None,
        has_five.then(|| {
            SaveKind::COLUMNS.map(|kind| saves.target(number(level).unwrap_or(0).min(100), kind, false))
        }),
    ))
}

impl Pattern {
    pub fn of(name: &Name, monster: &Monster, rules: &Rules) -> Refusable<Self> {
        let (hit_dice, stars, points) = read_hit_dice(&monster.hd)?;
        let (save, saves) =
            monster.save.as_deref().map_or(Ok((None, None)), |typed| read_saves(typed, rules))?;

        let mut foe = Foe {
            band: Some(name.clone()),
            hit_dice,
            attacks: Vec::new(),
            morale: limits::MORALE.check(monster.morale.unwrap_or(USUAL_MORALE))?,
            hidden: false,
            backstab_immune: false,
            uses_death_rule: false,
            attack_notes: Vec::new(),
            undead: None,
            stars,
            xp: limits::AWARD.check_given(monster.xp.filter(|xp| *xp != 0))?,
            is_defeated: false,
            saves,
            treasure: monster.treasure.clone(),
            notes: monster.notes.clone(),
            traits: Traits::default(),
            powers: Vec::new(),
            class: None,
        };
        foe.set_powers(Powers::parse(monster.powers.as_deref().unwrap_or_default())?);
        let unread = monster.notes.as_ref().filter(|_| monster.powers.is_none()).map_or("", Text::as_typed);
        let doubts = arm(&mut foe, monster.attacks.as_deref().unwrap_or(USUAL_DAMAGE), unread, &rules.book)?;
        monster.hp.iter().try_for_each(|hp| limits::MAX_HIT_POINTS.check(*hp).map(drop))?;
        [&monster.met, &monster.lair].into_iter().flatten().try_for_each(|count| amount(count).map(drop))?;
        let ac = monster.ac.map_or(Ok(UNARMOURED), |ac| ArmourStyle::Descending.read(ac))?;
        Ok(Self { foe, ac, save, points, hp: monster.hp.clone(), doubts })
    }

    /// One number stands for all. Past the end of a list, they are rolled.
    pub fn hit_points(&self, nth: usize, rules: &Rules, cup: &mut Cup) -> Refusable<i64> {
        Ok(match (self.hp.get(if self.hp.len() == 1 { 0 } else { nth }), &self.points) {
            (Some(hp), _) => *hp,
            (None, Some(points)) => points.roll(&mut cup.secret())?.total.max(1),
            (None, None) => self.foe.hit_dice.roll(rules, cup),
        })
    }
}

/// A foe's attacks, as [`arm`] reads them back.
pub fn attack_routine(foe: &Foe) -> String {
    let each = foe.attacks.iter().enumerate().map(|(nth, damage)| {
        let AttackNote { name, rider } = foe.attack_notes.get(nth).cloned().unwrap_or_default();
        let damage = Some(damage.to_string()).filter(|_| damage.range() != (0, 0));
        let damage = damage.or((name.is_none() || rider.is_none()).then(|| "0".to_owned()));
        let parts = [name.map(String::from), damage, rider.map(|it| format!("+ {}", it.as_typed()))];
        parts.into_iter().flatten().collect::<Vec<_>>().join(" ")
    });
    let each: Vec<_> = each.collect();
    if each.is_empty() {
        return "none".to_owned();
    }
    if foe.attack_notes.iter().all(|note| note.name.is_none()) {
        return each.join("/");
    }
    let alike = each
        .chunk_by(|a, b| a == b)
        .map(|run| if run.len() > 1 { format!("{}x {}", run.len(), run[0]) } else { run[0].clone() });
    alike.collect::<Vec<_>>().join("; ")
}
