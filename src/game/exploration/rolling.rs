//! Rolling a table: its entry, the dice in that, and the tables, monsters, damage and effects that it names.

use crate::campaign::offer::Wanderers;
use crate::campaign::tables::{Hook, TableRow};
use crate::dice::Thrown;
use crate::game::combat::{bestiary, pasted};
use crate::game::exploration::tables::{self, DEEPEST};
use crate::game::powers::fate::Fate;
use crate::game::powers::resolve::resolve;
use crate::game::powers::source::Source;
use crate::game::prelude::*;
use crate::reading::printed::{dice_in, monsters_in};
use crate::rules::power::step_notation::steps;
use crate::secret::Secret;
use std::collections::BTreeSet;

/// Further tables that one entry may roll, and entries in all, so that a few tables cannot multiply without bound.
const MOST_LINKS: usize = 3;
const MOST_ENTRIES: usize = 125;
const MOST_MONSTERS: usize = 3;
/// Rolls on a table from Foundry that may land in a gap before it gives up.
const MOST_REROLLS: usize = 100;

pub struct TableRolled {
    pub name: Name,
    pub thrown: Thrown,
    /// None in a gap, and several where Foundry's rows overlap.
    pub entries: Vec<EntryRolled>,
    /// A limit left some of its rows or links unrolled.
    pub is_cut_short: bool,
}

/// An entry's words, and in place of each of its dice the roll.
type Parts = Vec<(String, Option<Thrown>)>;

pub struct EntryRolled {
    pub parts: Parts,
    pub further: Vec<Secret<TableRolled>>,
}

/// What all the entries of one roll have come to so far.
#[derive(Default)]
struct Results {
    count: usize,
    entries: Vec<Deed>,
    monsters: Vec<Wanderers>,
}

/// The steps of an entry, and its dice as they fell.
type Deed = (String, Vec<i64>);

/// A roll, and what it and the further ones ask for.
pub struct Drawn {
    pub rolled: Secret<TableRolled>,
    entries: Vec<Deed>,
    pub monsters: Vec<Wanderers>,
}

/// What the table sees of a secret table is what it does to them.
pub struct Befell {
    pub hook: Option<Hook>,
    pub rolled: Secret<TableRolled>,
    pub fates: Vec<Fate>,
}

pub fn draw(play: &mut Play, key: i64, is_secret: bool) -> Refusable<Drawn> {
    let mut results = Results::default();
    let rolled = roll_table(play, key, is_secret, DEEPEST, &mut results)?;
    let (Results { entries, mut monsters, .. }, mut seen) = (results, BTreeSet::new());
    monsters.retain(|it| seen.len() < MOST_MONSTERS && seen.insert(it.monster.clone()));
    Ok(Drawn { rolled, entries, monsters })
}

/// `depth` is how many tables in a row may still be rolled, counting this one.
fn roll_table(
    play: &mut Play,
    key: i64,
    is_secret: bool,
    depth: usize,
    results: &mut Results,
) -> Refusable<Secret<TableRolled>> {
    let table = &play.campaign.tables[key];
    let (is_secret, die) = (is_secret || !table.is_open, tables::die_of(table)?);
    let (rerolls, most_rows) = if table.is_from_foundry { (MOST_REROLLS, usize::MAX) } else { (0, 1) };
    let rows_for = |roll: i64| table.rows.iter().filter(move |row| (row.from..=row.to).contains(&roll));
    let mut thrown = die.roll(&mut play.cup.secret_if(is_secret))?;
    for _ in 0..rerolls {
        if rows_for(thrown.total).next().is_some() {
            break;
        }
        thrown = die.roll(&mut play.cup.secret_if(is_secret))?;
    }
    let rows: Vec<_> = rows_for(thrown.total).take(most_rows).cloned().collect();
    let mut rolled =
        TableRolled { name: table.name.clone(), thrown, entries: Vec::new(), is_cut_short: false };
    for row in rows {
        if results.count == MOST_ENTRIES {
            rolled.is_cut_short = true;
            break;
        }
        results.count += 1;
        // Reading an entry costs far more than throwing its die.
        play.cup.spend(20);
        let (parts, links) = roll_entry(play, key, row, is_secret, results)?;
        let mut further = Vec::new();
        for link in &links {
            if depth > 1 && further.len() < MOST_LINKS && results.count < MOST_ENTRIES {
                further.push(roll_table(play, *link, is_secret, depth - 1, results)?);
            }
        }
        rolled.is_cut_short |= further.len() < links.len();
        rolled.entries.push(EntryRolled { parts, further });
    }
    Ok(Secret::when(is_secret, rolled))
}

/// Rolls the dice in an entry, and notes the monsters that it names. Returns the tables that it leads to too.
fn roll_entry(
    play: &mut Play,
    key: i64,
    TableRow { text, does, .. }: TableRow,
    is_secret: bool,
    results: &mut Results,
) -> Refusable<(Parts, Vec<i64>)> {
    // A stat line's dice are its figures, and are not rolled.
    if let Some(monster) = pasted::statted_in(play, &text) {
        results.monsters.push(Wanderers { monster, count: None, line: Some(text.clone()) });
        return Ok((vec![(text, None)], Vec::new()));
    }
    let (mut parts, mut settled, mut from) = (Vec::new(), String::new(), 0);
    for (at, dice) in dice_in(&text) {
        let thrown = dice.roll(&mut play.cup.secret_if(is_secret))?;
        settled += &format!("{}{}", &text[from..at.start], thrown.total);
        parts.push((text[from..at.start].to_owned(), Some(thrown)));
        from = at.end;
    }
    settled += &text[from..];
    parts.push((text[from..].to_owned(), None));
    let links = tables::linked(play.campaign, key, &text);
    if links.is_empty() {
        let named = monsters_in(&settled, |name| Some(bestiary::known(play, name)?.name));
        results.monsters.extend(named.into_iter().map(|(monster, count)| Wanderers {
            monster,
            count,
            line: None,
        }));
    }
    let given = parts.iter().filter_map(|(_, roll)| Some(roll.as_ref()?.total)).collect();
    results.entries.extend(does.map(|does| (does, given)));
    Ok((parts, links))
}

/// Rolls a table on these creatures. A monster that it names is offered to the GM.
pub fn befall(
    play: &mut Play,
    key: i64,
    subjects: &[CreatureId],
    is_secret: bool,
    hook: Option<Hook>,
) -> Refusable<Befell> {
    let Drawn { rolled, entries, monsters } = draw(play, key, is_secret || play.are_hidden(subjects))?;
    let mut fates = Vec::new();
    for ((does, given), id) in entries.iter().flat_map(|entry| subjects.iter().map(move |id| (entry, *id))) {
        play.cup.spend(1);
        let is_on_the_struck = hook.map_or(play.creature(id).is_foe(), |hook| hook == Hook::Critical);
        // A critical's table is part of its blow.
        let harm = play
            .notes
            .due
            .critical_blows
            .get(&id)
            .filter(|_| hook == Some(Hook::Critical))
            .cloned()
            .unwrap_or_default();
        let source = Source {
            harm,
            is_on_the_struck,
            given: given.clone(),
            has_secret_dice: rolled.public().is_none(),
            ..Source::impersonal(None)
        };
        fates.extend(resolve(play, &source, &steps(does)?, &[id])?);
    }
    monsters.into_iter().for_each(|met| play.offer_encounter(met));
    Ok(Befell { hook, rolled, fates })
}

pub fn roll(play: &mut Play, typed: &str, is_secret: bool, target: Option<String>) -> Refusable<Befell> {
    let key = tables::find(play, typed)?;
    play.notes.reply.discreet |= is_secret || !play.campaign.tables[key].is_open;
    let subjects = target.map(|target| play.actors(Act::Record, target)).transpose()?.unwrap_or_default();
    befall(play, key, &subjects, is_secret, None)
}
