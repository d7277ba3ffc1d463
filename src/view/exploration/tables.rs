//! Random tables.

use crate::campaign::tables::{Hook, RandomTable, TableRow};
use crate::game::exploration::rolling::{Befell, EntryRolled, TableRolled};
use crate::game::exploration::tables::{Tabled, Tables};
use crate::ids::UserId;
use crate::markdown::{clip, escape};
use crate::reading::printed::dice_in;
use crate::secret::Secret;
use crate::view::powers::Style;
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
        for it in &self.rows {
            pen.line(row(it, usize::MAX));
            pen.about(&Secret::new(&it.does), |pen, does| {
                does.iter().for_each(|does| say!(pen, "-# Read as: {}", escape(does)))
            });
        }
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
            Self::Added { table, is_new, doubts } => {
                say!(pen, "{}{}", heading(table), when(!is_new, ", in place of the old one"));
                table.rows.iter().take(ROWS_PREVIEWED).for_each(|it| pen.line(row(it, 80)));
                doubts.iter().take(10).for_each(|doubt| pen.line(doubt.clone()));
                let with_steps = table
                    .rows
                    .iter()
                    .filter_map(|row| Some((row, row.does.as_ref().filter(|it| !it.starts_with("gm "))?)));
                let with_steps: Vec<_> = with_steps
                    .map(|(row, does)| {
                        format!("{} {}", rolls(row), escape(&clip(&with_its_dice(does, &row.text), 60)))
                    })
                    .collect();
                if !with_steps.is_empty() {
                    say!(
                        pen,
                        "Applied when it is hooked or given a `target`, unless `/table does` says otherwise: {}",
                        some_of(with_steps)
                    );
                }
                say!(
                    pen,
                    "-# `/table show` has it all.{}",
                    when(!table.is_open, " It is your secret until `/table open`.")
                );
            }
            Self::Corrected(name, it) => {
                say!(pen, "**{name}**, {}: {}", rolls(it), escape(it.does.as_deref().unwrap_or("nothing")))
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
        pen.fates(&self.fates, Style::Spell);
        pen.notes(&self.fates);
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

/// An entry's steps say `#1` for its first dice, which a reader would rather see.
fn with_its_dice(steps: &str, entry: &str) -> String {
    let numbered = dice_in(entry).into_iter().enumerate().rev();
    numbered.fold(steps.to_owned(), |steps, (at, (_, dice))| {
        steps.replace(&format!("#{}", at + 1), &dice.to_string())
    })
}
