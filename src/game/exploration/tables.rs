//! Keeping a campaign's random tables. `rolling` rolls them.

use crate::campaign::tables::{Hook, RandomTable, TableRow};
use crate::game::prelude::*;
use crate::reading::printed::{OWN_LINK, Row, TABLE_ROW, TableDie, random_table, tables_in};
use crate::rules::book::settings::Setting;
use crate::rules::power::held::check_steps;
use crate::rules::power::step_notation::steps;
use crate::secret::Secret;
use crate::text::{by_prefix, fold};
use std::collections::{BTreeMap, BTreeSet};

/// Tables that one roll may pass through.
pub const DEEPEST: usize = 5;

#[derive(Debug, thiserror::Error)]
enum Refused {
    #[error("There is no table {}. `/table list` shows those that you may use.", quote(.0))]
    Unknown(String),
    #[error("That would make a loop: {}. An entry cannot lead back to its own table.", .0.iter().map(ToString::to_string).collect::<Vec<_>>().join(" → "))]
    Loop(Vec<Name>),
    #[error("That would lead through more than {DEEPEST} tables in a row, starting from {0}.")]
    TooDeep(Name),
    #[error("The die of {0} cannot be rolled.")]
    NoDie(Name),
    #[error("{0} has no row for a roll of {1}. `/table show` lists them.")]
    NoSuchRow(Name, i64),
    #[error("`{1}` does not roll {0}, so there is nothing to unhook.")]
    NotHooked(Name, Hook),
}

impl Mistake for Refused {}

pub enum Tabled {
    Added {
        table: RandomTable,
        is_new: bool,
        doubts: Vec<String>,
    },
    Removed(Name),
    Corrected(Name, TableRow),
    /// With any house rule that must be switched on for the hook to fire.
    Hooked(RandomTable, Hook, bool, Option<Setting>),
    Opened(Name, bool),
}

pub struct Tables(pub Vec<RandomTable>);

/// To a player, a table that is not open does not exist.
pub fn find(play: &Play, typed: &str) -> Refusable<i64> {
    let usable = play.campaign.tables.iter().filter(|(_, it)| it.is_open || play.is_gm());
    Ok(by_prefix(usable.map(|(key, it)| (it.name.key(), *key)), typed)
        .or(Err(Refused::Unknown(typed.to_owned())))?)
}

pub fn named(campaign: &Campaign, name: &str) -> Option<i64> {
    let key = fold(name);
    campaign.tables.iter().find(|(_, it)| it.name.key() == key).map(|(key, _)| *key)
}

/// The tables that an entry leads to. Only a link in brackets leads to its own, so a row may share its table's name.
pub fn linked(campaign: &Campaign, own: i64, text: &str) -> Vec<i64> {
    tables_in(text, |name| named(campaign, name).filter(|key| *key != own || text.contains("[[")))
}

pub fn die_of(table: &RandomTable) -> Refusable<TableDie> {
    Ok(TableDie::parse(&table.die).ok_or_else(|| Refused::NoDie(table.name.clone()))?)
}

/// Checks their number and size, and that no chain of links loops or is too long.
pub fn check_all(campaign: &Campaign) -> Refusable<()> {
    let tables = &campaign.tables;
    limits::TABLES.check(tables.len())?;
    limits::TABLE_TEXT
        .check(tables.values().flat_map(|it| &it.rows).map(|row| row.text.len()).sum::<usize>())?;
    let mut links = BTreeMap::new();
    for (key, table) in tables.iter() {
        die_of(table)?;
        limits::TABLE_ENTRIES.check(table.rows.len())?;
        table.rows.iter().flat_map(|row| &row.does).try_for_each(|does| steps(does).map(drop))?;
        table.rows.iter().try_for_each(|row| TABLE_ROW.check(row.text.chars().count()).map(drop))?;
        // A table may roll itself again, and Foundry's may lead anywhere. Rolling stops those at `DEEPEST`.
        let rows = table.rows.iter().filter(|_| !table.is_from_foundry);
        let others = rows.flat_map(|row| linked(campaign, *key, &row.text)).filter(|other| other != key);
        links.insert(*key, others.collect::<BTreeSet<_>>());
    }
    for first in links.keys() {
        // One way to each table at this depth is enough to tell of.
        let mut paths = BTreeMap::from([(*first, vec![*first])]);
        for _ in 0..DEEPEST {
            paths = paths
                .iter()
                .flat_map(|(last, path)| {
                    links[last].iter().map(move |next| (*next, [&path[..], &[*next]].concat()))
                })
                .collect();
            if let Some(path) = paths.get(first) {
                return Err(Refused::Loop(path.iter().map(|key| tables[*key].name.clone()).collect()).into());
            }
        }
        ensure!(paths.is_empty(), Refused::TooDeep(tables[*first].name.clone()));
    }
    Ok(())
}

/// A table of the same name is replaced, and keeps its hooks.
pub fn add(play: &mut Play, name: &str, text: &str) -> Refusable<Secret<Tabled>> {
    play.require_gm()?;
    let (name, read) = (Name::new(name)?, random_table(text)?);
    let old = named(play.campaign, name.as_typed());
    let (is_open, hooks) = old
        .map(|key| &play.campaign.tables[key])
        .map(|it| (it.is_open, it.hooks.clone()))
        .unwrap_or_default();
    let own_link = format!("[[{}]]", name.as_typed());
    let stored = |Row { from, to, text }| TableRow {
        from,
        to,
        does: play.rules.book.entry_steps(&text),
        text: text.replace(OWN_LINK, &own_link),
    };
    let rows = read.rows.into_iter().map(stored).collect();
    let table = RandomTable {
        name,
        die: read.die.to_string(),
        rows,
        is_open,
        hooks,
        is_from_foundry: read.is_from_foundry,
    };
    let key = old.unwrap_or(play.campaign.tables.keys().next_back().map_or(1, |last| last + 1));
    play.campaign.tables.insert(key, table.clone());
    check_all(play.campaign)?;

    let doubts = read.doubts.iter().map(ToString::to_string).collect();
    Ok(Secret::new(Tabled::Added { table, is_new: old.is_none(), doubts }))
}

fn own(play: &Play, typed: &str) -> Refusable<i64> {
    play.require_gm()?;
    find(play, typed)
}

/// Gives the row for this roll other steps, or with `nothing` none.
pub fn correct(play: &mut Play, typed: &str, roll: i64, does: &str) -> Refusable<Secret<Tabled>> {
    let (key, does) = (own(play, typed)?, does.replace(['“', '”'], "\""));
    let read = steps(&does)?;
    check_steps(&read, &play.rules)?;
    let table = play.campaign.tables.edit(key);
    let row = table.rows.iter_mut().find(|row| (row.from..=row.to).contains(&roll));
    let row = row.ok_or_else(|| Refused::NoSuchRow(table.name.clone(), roll))?;
    row.does = (!read.is_empty()).then_some(does);
    Ok(Secret::new(Tabled::Corrected(table.name.clone(), row.clone())))
}

pub fn remove(play: &mut Play, typed: &str) -> Refusable<Secret<Tabled>> {
    let key = own(play, typed)?;
    let name = play.campaign.tables[key].name.clone();
    play.campaign.tables.remove(key);
    Ok(Secret::new(Tabled::Removed(name)))
}

pub fn hook(play: &mut Play, typed: &str, hook: Hook, is_on: bool) -> Refusable<Secret<Tabled>> {
    let key = own(play, typed)?;
    let needs = match hook {
        Hook::Critical | Hook::Fumble => Some(Setting::Criticals),
        Hook::FailedCasting => Some(Setting::PerilousCasting),
        Hook::LostSanity => Some(Setting::Sanity),
        _ => None,
    };
    let lacks = needs.filter(|it| play.rules.settings.require(*it).is_err());
    let table = play.campaign.tables.edit(key);
    if is_on {
        table.hooks.insert(hook);
    } else {
        ensure!(table.hooks.remove(&hook), Refused::NotHooked(table.name.clone(), hook));
    }
    Ok(Secret::new(Tabled::Hooked(table.clone(), hook, is_on, lacks)))
}

pub fn open(play: &mut Play, typed: &str, is_open: bool) -> Refusable<Secret<Tabled>> {
    let key = own(play, typed)?;
    let table = play.campaign.tables.edit(key);
    let was_open = std::mem::replace(&mut table.is_open, is_open);
    Ok(Secret::when(!is_open && !was_open, Tabled::Opened(table.name.clone(), is_open)))
}

pub fn list(play: &Play) -> Tables {
    Tables(play.campaign.tables.values().filter(|it| it.is_open || play.is_gm()).cloned().collect())
}
