//! Taking changes back by restoring earlier records, with no code for any rule.

use serde::{Deserialize, Serialize};

use super::campaign::{CREATURE, Campaign, Undo};
use super::log::{Entry, Label};
use super::offer::Offer;
use super::pace::Wait;
use super::standing::Standing;
use super::table::{Asked, Table};
use crate::ids::CreatureId;
use crate::limits;
use crate::refusal::{Outcome, ensure};
use crate::text::quote;

#[derive(Debug, thiserror::Error)]
pub enum Refused {
    #[error("There is no change to undo.")]
    Nothing,
    #[error("Give an entry's number as `/log` shows it, like `12` or `S3`, not {}.", quote(.0))]
    NotALabel(String),
    #[error("There is no entry {0} in this channel. Each channel and private thread numbers its own.")]
    NoSuchEntry(Label),
    #[error(
        "Nothing from that entry on can be undone: it changed nothing, is undone already, or came before a player had their data removed."
    )]
    NothingSince,
}

/// A record as it was before a change.
#[derive(Serialize, Deserialize)]
pub struct Earlier {
    kind: String,
    key: i64,
    json: Option<String>,
}

pub struct Undoable {
    pub entry: Entry,
    pub earlier: Vec<Earlier>,
}

pub struct UndoWarning {
    pub entries: Vec<Entry>,
    pub passes_seats: bool,
    /// The GM may have meant their own roll, and the latest change is somebody else's.
    pub passes_roll: bool,
    /// The entry named cannot itself be undone.
    pub skips_named: bool,
}

pub struct Undone {
    /// Newest first.
    pub entries: Vec<Entry>,
    /// The characters whose hit points or status came back.
    pub restored: Vec<(CreatureId, Standing)>,
    /// Waits that came back past their deadlines, of which the clock will say no more.
    pub late: Vec<Wait>,
}

impl Undoable {
    /// The entry's subjects are those that it changed.
    fn into_parts(self) -> (Entry, Vec<Earlier>) {
        let creatures = self.earlier.iter().filter(|earlier| earlier.kind == CREATURE);
        (
            Entry { subjects: creatures.map(|earlier| earlier.key.into()).collect(), ..self.entry },
            self.earlier,
        )
    }
}

impl Campaign {
    /// What it would take to undo this command.
    pub fn earlier(&mut self) -> Vec<Earlier> {
        let undoable = self.records().into_iter().filter(|(_, undo, _)| *undo != Undo::Leaves);
        let each = undoable.flat_map(|(kind, _, records)| {
            records.differences().into_iter().map(move |difference| (kind, difference))
        });
        each.map(|(kind, difference)| Earlier {
            kind: kind.to_owned(),
            key: difference.key,
            json: difference.before,
        })
        .collect()
    }
}

/// Orders and macros sit on the sheet but are no part of the game, so nobody loses them to another's slip.
fn keep_players_notes(campaign: &mut Campaign) {
    let notes = campaign.creatures.changed().filter_map(|(id, latest, restored)| {
        let sheet = restored.and(latest)?.sheet()?;
        Some((id, sheet.orders.clone(), sheet.macros.clone()))
    });
    for (id, orders, macros) in notes.collect::<Vec<_>>() {
        if let Ok(sheet) = campaign.creatures.edit(id).character_mut() {
            (sheet.orders, sheet.macros) = (orders, macros);
        }
    }
}

/// `changes` are newest first. `named` is the serial of the entry that the GM typed, if any.
pub fn undo(
    table: &mut Table,
    changes: Vec<Undoable>,
    named: Option<i64>,
    confirmed: bool,
) -> Outcome<Asked<UndoWarning, Undone>> {
    table.require_gm()?;
    ensure!(!changes.is_empty(), if named.is_some() { Refused::NothingSince } else { Refused::Nothing });
    limits::UNDO_AT_ONCE.check(changes.len())?;
    let (entries, earlier): (Vec<_>, Vec<_>) = changes.into_iter().map(Undoable::into_parts).unzip();
    let back_to = named.unwrap_or(entries[0].serial);
    let passes_seats = named.is_none() && table.campaign.tallies.seats_moved_last;
    let passes_roll = named.is_none()
        && table.campaign.tallies.gm_rolled_last
        && entries[0].actor != Some(table.caller.user);
    // An entry that takes nothing else with it needs no question.
    if !confirmed && (passes_seats || passes_roll || entries[0].serial != back_to) {
        let skips_named = entries.iter().all(|entry| entry.serial != back_to);
        return table.ask_first(
            UndoWarning { entries, passes_seats, passes_roll, skips_named },
            [Offer::Undo { back_to, stamp: table.stamp() }],
        );
    }
    let now = table.caller.now;
    let known: Vec<_> = table.campaign.waits(now, |_| true).iter().map(|wait| wait.deadline).collect();
    let mut records = table.campaign.records();
    for Earlier { kind, key, json } in earlier.into_iter().flatten() {
        let (_, _, records) =
            records.iter_mut().find(|(known, ..)| *known == kind).expect("kinds are never dropped");
        records.put(key, json.as_deref()).expect("what was stored can be read");
    }
    table.rules = table.campaign.rules();
    keep_players_notes(table.campaign);
    let came_back = table.campaign.creatures.changed().filter(|(_, before, after)| {
        before.zip(*after).is_some_and(|(before, after)| {
            !after.is_foe() && (before.hp, before.status) != (after.hp, after.status)
        })
    });
    let restored =
        came_back.map(|(id, ..)| (id, Standing::of(table.campaign, id, &table.rules, now))).collect();
    let told_through = table.campaign.tallies.nudged_through;
    let mut late = table.campaign.waits(now, |_| true);
    late.retain(|wait| {
        wait.deadline.is_some_and(|it| it.due_at <= told_through) && !known.contains(&wait.deadline)
    });
    Ok(Asked::Done(Undone { entries, restored, late }))
}
