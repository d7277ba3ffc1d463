//! C11: the starting spellbook, research and copying.

use super::spellbook::{Spell, Study, StudyKind};
use crate::limits;
use crate::refusal::{Mistake, Refusable, ensure};
use crate::rules::book::rules::Rules;
use crate::rules::cup::Cup;
use crate::rules::party::sheet::Sheet;
use crate::rules::treasure::coins::COPPER_IN_GOLD;
use crate::text::Name;

/// Spells of level 1 and level 2 in a new book.
const STARTING_BOOK: [usize; 2] = [2, 1];
const GOLD_A_LEVEL: i64 = 1_000;
pub const FAILURE_PERCENT: i64 = 15;

#[derive(Debug, thiserror::Error)]
enum Refused {
    #[error("The {0} class keeps no spellbook. Use `/cast` with a `level`.")]
    NoBook(Name),
    #[error("{0} is already in the book.")]
    Known(Name),
    #[error(
        "A starting book holds two level-1 spells and one level-2 spell. Learn others with `/spell study`, or ask the GM to add one."
    )]
    StartingBookFull,
    #[error("The study of {0} is not finished. Wait for it, or give it up with `/spell drop`.")]
    Busy(Name),
    #[error("Research needs a spell level that the character can cast, and level {0} is beyond them.")]
    TooHigh(i64),
    #[error("That costs {cost} gp, and the sheet has {gold}. Record gold with `/char set gold`.")]
    TooPoor { cost: i64, gold: i64 },
}

impl Mistake for Refused {}

pub struct Finished {
    pub study: Study,
    pub d100: Option<i64>,
    pub learnt: bool,
}

fn check_new(sheet: &Sheet, name: &Name, level: i64, rules: &Rules) -> Refusable<()> {
    limits::SPELL_LEVEL.check(level)?;
    ensure!(rules.class(sheet).spellbook, Refused::NoBook(sheet.class.clone()));
    ensure!(!sheet.book.iter().any(|spell| spell.name.matches(name)), Refused::Known(name.clone()));
    if let Some(study) = sheet.study.as_ref().filter(|study| study.spell.matches(name)) {
        return Err(Refused::Busy(study.spell.clone()).into());
    }
    limits::SPELLS.check(sheet.book.len() + usize::from(sheet.study.is_some()) + 1)?;
    Ok(())
}

/// A GM's `gift` need not fit the starting book.
pub fn inscribe(sheet: &mut Sheet, name: Name, level: i64, gift: bool, rules: &Rules) -> Refusable<()> {
    check_new(sheet, &name, level, rules)?;
    let held = sheet.book.iter().filter(|spell| spell.level == level && !spell.studied).count();
    let fits = STARTING_BOOK.get(level as usize - 1).is_some_and(|most| held < *most);
    ensure!(fits || gift || !rules.settings.spell_study.is_on(), Refused::StartingBookFull);
    sheet.book.push(Spell { name, level, studied: false });
    Ok(())
}

/// Pays for a study and starts it. Returns the cost.
pub fn begin(sheet: &mut Sheet, spell: Name, level: i64, kind: StudyKind, rules: &Rules) -> Refusable<i64> {
    check_new(sheet, &spell, level, rules)?;
    if let Some(study) = &sheet.study {
        return Err(Refused::Busy(study.spell.clone()).into());
    }
    let can_cast =
        rules.class(sheet).slots_at(sheet.level).get(level as usize - 1).is_some_and(|slots| *slots > 0);
    ensure!(can_cast || kind == StudyKind::Copy, Refused::TooHigh(level));
    let cost = GOLD_A_LEVEL * level;
    let gold = sheet.coins.in_copper() / COPPER_IN_GOLD;
    ensure!(gold >= cost, Refused::TooPoor { cost, gold });
    sheet.coins.pay(cost * COPPER_IN_GOLD)?;
    let weeks_a_level = if kind == StudyKind::Copy { 1 } else { 2 };
    sheet.study = Some(Study { spell, level, kind, days_left: 7 * weeks_a_level * level });
    Ok(cost)
}

pub fn pass_days(sheet: &mut Sheet, days: i64, cup: &mut Cup) -> Option<Finished> {
    sheet.study.as_mut()?.days_left -= days;
    let study = sheet.study.take_if(|study| study.days_left <= 0)?;
    let d100 = (study.kind == StudyKind::New).then(|| cup.open().die(100));
    let learnt = d100.is_none_or(|face| face > FAILURE_PERCENT);
    if learnt {
        sheet.book.push(Spell { name: study.spell.clone(), level: study.level, studied: true });
    }
    Some(Finished { study, d100, learnt })
}

/// The levels of spell that a new caster has yet to choose.
pub fn levels_to_choose(sheet: &Sheet, rules: &Rules) -> Vec<i64> {
    let (class, held) = (rules.class(sheet), |level| {
        sheet.book.iter().filter(|it| it.level == level && !it.studied).count() as i64
    });
    let allowed = if rules.settings.spell_study.is_on() {
        STARTING_BOOK.map(|it| it as i64).to_vec()
    } else {
        class.slots_at(sheet.level)
    };
    allowed
        .into_iter()
        .zip(1..)
        .filter(|(most, level)| class.spellbook && held(*level) < *most)
        .map(|(_, level)| level)
        .collect()
}
