//! Random tables.

use crate::campaign::tables::{Hook, RandomTable, TableRow};
use crate::game::exploration::rolling::{Befell, EntryRolled, TableRolled};
use crate::game::exploration::tables::{Tabled, Tables};
use crate::ids::UserId;
use crate::markdown::{clip, escape};
use crate::secret::Secret;
use crate::view::prelude::*;

const ROWS_PREVIEWED: usize = 3;

fn occasion(hook: Hook) -> &'static str {
    match hook {
        Hook::Critical => "a critical",
        Hook::Fumble => "a fumble",
        Hook::FailedCasting => "a failed casting",
        Hook::LostSanity => "lost sanity",
        Hook::Dropping => "dropping to 0",
        Hook::Death => "a death",
        Hook::Morning => "a morning",
        Hook::Wandering => "a wandering check that comes up",
        Hook::Drain => "a level drained",
    }
}

fn heading(table: &RandomTable) -> String {
    format!("**{}**: {}, {}", table.name, escape(&table.die), count(table.rows.len(), "row"))
}

fn rolls(row: &TableRow) -> String {
    format!("`{}{}`", row.from, when(row.to != row.from, format!("-{}", row.to)))
}

fn row(row: &TableRow, length: usize) -> String {
    format!("{} {}", rolls(row), escape(&clip(&row.text, length)))
}

impl Tell for RandomTable {
    fn tell(&self, pen: &mut Pen) {
        pen.line(heading(self));
        self.rows.iter().for_each(|it| pen.line(row(it, usize::MAX)));
    }
}

impl Tell for Tables {
    fn tell(&self, pen: &mut Pen) {
        for table in &self.0 {
            let hooks = pen
                .open(&Secret::new(&table.hooks))
                .filter(|it| !it.is_empty())
                .map(|it| list(it.iter().copied().map(occasion)));
            say!(pen, "{}{}{}", heading(table), when(table.is_open, ", open"), with("; rolled on ", hooks));
        }
        if self.0.is_empty() {
            say!(pen, "No tables. A GM pastes one with `/table add`, and shares it with `/table open`.");
        }
    }
}

impl Tell for Tabled {
    fn tell(&self, pen: &mut Pen) {
        match self {
            Self::Added { table, is_new, doubts, with_deeds } => {
                say!(pen, "{}{}", heading(table), when(!is_new, ", in place of the old one"));
                table.rows.iter().take(ROWS_PREVIEWED).for_each(|it| pen.line(row(it, 80)));
                doubts.iter().take(10).for_each(|doubt| pen.line(doubt.clone()));
                if !with_deeds.is_empty() {
                    let rows = with_deeds.iter().map(|(row, deeds)| {
                        let effect = deeds.effects.iter().map(|(effect, _)| effect.name.to_string());
                        let does = Vec::from_iter(
                            deeds.damage.map(|_| "damage".to_owned()).into_iter().chain(effect),
                        );
                        format!("{} {}", rolls(row), does.join(" and "))
                    });
                    say!(pen, "Applied when it is hooked or given a `target`: {}", some_of(rows));
                }
                say!(
                    pen,
                    "-# `/table show` has it all.{}",
                    when(!table.is_open, " It is your secret until `/table open`.")
                );
            }
            Self::Removed(name) => say!(pen, "The table {name} is removed."),
            Self::Hooked(table, hook, true, lacks) => say!(
                pen,
                "**{}** is now rolled on {}{}.{}",
                table.name,
                occasion(*hook),
                with("", lacks.map(|it| format!(", but that never happens until `/campaign set {it} on`"))),
                when(!table.is_open, " Only GMs see its entries, until `/table open`.")
            ),
            Self::Hooked(table, hook, false, _) => {
                say!(pen, "**{}** is no longer rolled on {}.", table.name, occasion(*hook))
            }
            Self::Opened(name, true) => say!(pen, "Anyone may now read and roll the table **{name}**."),
            Self::Opened(name, false) => say!(pen, "The table **{name}** is the GM's secret."),
        }
    }
}

impl Tell for TableRolled {
    fn tell(&self, pen: &mut Pen) {
        say!(pen, "{}: {} = **{}**", self.name, self.thrown.working, self.thrown.total);
        if self.entries.is_empty() {
            say!(pen, "Nothing is listed for that.");
        }
        self.entries.tell(pen);
        if self.is_cut_short {
            say!(pen, "-# One roll goes no further than this. `/table roll` rolls what is left.");
        }
    }
}

impl Tell for EntryRolled {
    fn tell(&self, pen: &mut Pen) {
        let text = self.parts.iter().map(|(words, roll)| {
            escape(&words.replace("[[", "").replace("]]", ""))
                + &with("", roll.as_ref().map(|it| format!("**{}**", it.total)))
        });
        pen.line(text.collect());
        let working = list(self.parts.iter().filter_map(|(_, roll)| Some(&roll.as_ref()?.working)));
        if !working.is_empty() {
            say!(pen, "-# {working}");
        }
        self.further.iter().for_each(|further| pen.remind(further, |pen, further| further.tell(pen)));
    }
}

impl Tell for Befell {
    fn tell(&self, pen: &mut Pen) {
        pen.remind(&self.rolled, |pen, rolled| {
            self.hook.iter().for_each(|hook| say!(pen, "-# On {}:", occasion(*hook)));
            rolled.tell(pen);
        });
        pen.fates(&self.fates);
        pen.remind(&self.unsettled, |pen, entries| {
            entries.iter().for_each(|entry| {
                say!(pen, "For you to settle, what is left of: {}", escape(&clip(entry, 200)))
            });
        });
    }
}

/// A player who rolls in secret learns that they did, and no more.
pub struct RolledTable(pub Befell, pub Option<UserId>);

impl Tell for RolledTable {
    fn tell(&self, pen: &mut Pen) {
        if let Some(player) = self.1.filter(|_| self.0.rolled.public().is_none()) {
            say!(pen, "{} rolls on a table in secret. Only the GM sees it.", mention(player));
        }
        self.0.tell(pen);
    }
}
