//! Keeping a spellbook, and the day's list.

use crate::game::magic::casting::look_up;
use crate::game::prelude::*;
use crate::reading::amounts::leading_number;
use crate::rules::book::settings::Setting;
use crate::rules::book::spells::SpellRule;
use crate::rules::magic::casting::repertoire;
use crate::rules::magic::spellbook::{Prepared, Spell, Study, StudyKind};
use crate::rules::magic::study;
use crate::rules::treasure::coins::Coins;
use crate::text::{by_prefix, fold, number};

#[derive(Debug, thiserror::Error)]
enum Refused {
    #[error("{} is neither in the book nor being studied. See `/spell book`.", quote(.0))]
    NotInBook(String),
    #[error(
        "Only a GM can strike {0} from the starting book, since that makes room for a spell with no study."
    )]
    StartingSpell(Name),
    #[error("The rule set has no spell {}, so give its `level`.", quote(.0))]
    NoLevel(String),
    #[error("{} is not a spell that {} can prepare. See `/spell book`.", quote(.0), .1)]
    NotTheirs(String, Name),
    #[error("That is {1} spells of level {0}, and there are slots for {2}.")]
    TooMany(i64, i64, i64),
    #[error("{0} is a spell of level {1}. Only a GM can give it another.")]
    OtherLevel(Name, i64),
    #[error(
        "{0} is not on their class's list, so it is no standard spell. Study it with `kind:new`, which can fail, or with `kind:copy` from a book or scroll."
    )]
    NotStandard(Name),
}

impl Mistake for Refused {}

pub enum BookChange {
    Added(Name, Spell),
    Began { who: Name, study: Study, cost: i64, left: Coins },
    Dropped(Name, Name),
    Prepared(Name, Vec<Name>),
}

/// A spell of the rule set is cast with its own figures, whatever level the book gives it.
fn require_its_level(play: &Play, id: CreatureId, spell: &Name, level: i64) -> Refusable<()> {
    match look_up(play.creature(id), spell.as_typed(), true, &play.rules) {
        Some((name, rule)) if rule.level.0 != level && !play.is_gm() => {
            Err(Refused::OtherLevel(name, rule.level.0).into())
        }
        _ => Ok(()),
    }
}

pub fn add_spell(play: &mut Play, who: Pick, spell: &str, level: Option<i64>) -> Refusable<BookChange> {
    let (id, is_gm) = (play.actor(Act::Record, who)?, play.is_gm());
    let (name, level) = spell_named(play, id, spell, level)?;
    require_its_level(play, id, &name, level)?;
    play.notes.entry.is_aside = true;
    play.apply(id, |creature, rules, _| {
        study::inscribe(creature.character_mut()?, name.clone(), level, is_gm, rules)?;
        Ok(BookChange::Added(creature.name.clone(), Spell { name, level, studied: false }))
    })
}

pub fn begin_study(
    play: &mut Play,
    who: Pick,
    spell: &str,
    level: i64,
    kind: StudyKind,
) -> Refusable<BookChange> {
    play.rules.settings.require(Setting::SpellStudy)?;
    let (id, spell) = (play.actor(Act::Chore, who)?, Name::new(spell)?);
    let list = play.creature(id).sheet().and_then(|sheet| play.rules.class(sheet).spell_list.as_ref());
    let is_it =
        |(name, rule): (Name, &SpellRule)| rule.aliases.iter().chain([&name]).any(|it| it.matches(&spell));
    ensure!(
        kind != StudyKind::Standard || play.rules.book.spells.on_list(list).any(is_it),
        Refused::NotStandard(spell)
    );
    require_its_level(play, id, &spell, level)?;
    play.apply(id, |creature, rules, _| {
        let who = creature.name.clone();
        let sheet = creature.character_mut()?;
        let cost = study::begin(sheet, spell, level, kind, rules)?;
        Ok(BookChange::Began {
            who,
            study: sheet.study.clone().expect("just begun"),
            cost,
            left: sheet.coins,
        })
    })
}

/// Strikes a spell from the book, or gives up its study. Gold paid is not returned.
pub fn drop_spell(play: &mut Play, who: Pick, typed: &str) -> Refusable<BookChange> {
    let (id, may_swap) =
        (play.actor(Act::Record, who)?, play.is_gm() || !play.rules.settings.spell_study.is_on());
    let creature = play.campaign.creatures.edit(id);
    let who = creature.name.clone();
    let sheet = creature.character_mut()?;
    let names =
        sheet.book.iter().map(|spell| &spell.name).chain(sheet.study.iter().map(|study| &study.spell));
    let name = by_prefix(names.map(|name| (name.key(), name.clone())), typed)
        .map_err(|_| Refused::NotInBook(typed.to_owned()))?;
    let is_starting = sheet.book.iter().any(|spell| spell.name == name && !spell.studied);
    ensure!(may_swap || !is_starting, Refused::StartingSpell(name));
    sheet.book.retain(|spell| spell.name != name);
    sheet.study.take_if(|study| study.spell == name);
    Ok(BookChange::Dropped(who, name))
}

/// With no level, the rule set's spell of that name, or else a name that ends in its level.
fn spell_named(play: &Play, id: CreatureId, typed: &str, level: Option<i64>) -> Refusable<(Name, i64)> {
    let listed =
        || look_up(play.creature(id), typed, false, &play.rules).map(|(name, rule)| (name, rule.level.0));
    let trailing = || {
        typed.trim().rsplit_once(' ').and_then(|(name, level)| Some((Name::new(name).ok()?, number(level)?)))
    };
    match level {
        Some(level) => Ok((Name::new(typed)?, level)),
        None => Ok(listed().or_else(trailing).ok_or_else(|| Refused::NoLevel(typed.to_owned()))?),
    }
}

/// `sleep, 2 magic missile`, or `none` to keep no list.
pub fn prepare(play: &mut Play, who: Pick, typed: &str) -> Refusable<BookChange> {
    let id = play.actor(Act::Record, who)?;
    let (creature, mut wanted) = (play.creature(id), Vec::new());
    let (who, sheet) = (creature.name.clone(), creature.character()?);
    let known = repertoire(sheet, &play.rules);
    for part in typed.split([',', ';', '\n']).map(str::trim).filter(|it| !it.is_empty() && fold(it) != "none")
    {
        let trailing = part.rsplit_once(['x', '×']).and_then(|(name, times)| Some((number(times)?, name)));
        let (times, words) = leading_number(part).or(trailing).unwrap_or((1, part));
        let words = words.trim_start_matches(['x', '×']);
        let reversed = || {
            let (name, rule) = look_up(creature, words, false, &play.rules)?;
            known
                .iter()
                .find(|(it, _)| rule.reverse_of.iter().chain([&name]).any(|name| name.matches(it)))
                .map(|(_, level)| (name, *level))
        };
        let own = by_prefix(known.iter().map(|it| (it.0.key(), it.clone())), words).ok();
        let spell = own.or_else(reversed).ok_or_else(|| Refused::NotTheirs(part.to_owned(), who.clone()))?;
        limits::SPELLS.check(wanted.len() as i64 + limits::COUNT.check(times)?)?;
        wanted.extend(std::iter::repeat_n(spell, times as usize));
    }
    let slots = play.rules.class(sheet).slots_at(sheet.level);
    for (_, level) in &wanted {
        let (count, most) = (
            wanted.iter().filter(|(_, it)| it == level).count() as i64,
            slots.get(*level as usize - 1).copied().unwrap_or(0),
        );
        ensure!(count <= most, Refused::TooMany(*level, count, most));
    }
    play.notes.entry.is_aside = true;
    let names: Vec<_> = wanted.into_iter().map(|(name, _)| name).collect();
    play.campaign.creatures.edit(id).character_mut()?.prepared =
        names.iter().map(|name| Prepared { name: name.clone(), is_spent: false }).collect();
    Ok(BookChange::Prepared(who, names))
}
