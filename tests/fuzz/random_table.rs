//! Any text is refused safely, or else is a table in which each roll has one row or a doubt that names it.

#![no_main]

use hireling::testing::dice::Roller;
use hireling::testing::reading::printed::{
    PrintedTable, TableDie, TableDoubt, dice_in, monsters_in, random_table,
};
use libfuzzer_sys::fuzz_target;

/// Repeatable dice.
struct Stepping(u32);

impl Roller for Stepping {
    fn roll(&mut self, sides: u32) -> u32 {
        self.0 = self.0.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (self.0 >> 8) % sides + 1
    }
}

fn assert_inert(message: &impl ToString) {
    let message = message.to_string();
    assert!(message.chars().count() <= 500, "{message}");
    assert!(!message.contains("||") && !message.contains("]("), "{message}");
}

fn check_roll(table: &PrintedTable, roll: i64) {
    let rows = table.rows.iter().filter(|row| (row.from..=row.to).contains(&roll)).count();
    let doubted = table.doubts.iter().find_map(|doubt| match *doubt {
        TableDoubt::Gap { from, to } if (from..=to).contains(&roll) => Some(0),
        TableDoubt::Overlap { from, to } if (from..=to).contains(&roll) => Some(2),
        _ => None,
    });
    let most = if table.is_from_foundry { 1 } else { 2 };
    assert_eq!(rows.min(most), doubted.unwrap_or(1), "{roll} on {table:?}");
}

fuzz_target!(|text: &str| {
    let mut end = 0;
    for (place, dice) in dice_in(text) {
        assert!(place.start >= end && text.get(place.clone()).is_some() && dice.has_dice());
        end = place.end;
    }
    monsters_in(text, |name| name.ends_with('s').then_some(()));
    let table = match random_table(text) {
        Ok(table) => table,
        Err(error) => return assert_inert(&error),
    };
    assert!((1..=1_000).contains(&table.rows.len()));
    for row in &table.rows {
        assert!(row.from <= row.to && (1..=1_000).contains(&row.text.chars().count()), "{row:?}");
    }
    assert_eq!(TableDie::parse(&table.die.to_string()).as_ref(), Some(&table.die));
    table.doubts.iter().for_each(assert_inert);
    let mut dice = Stepping(text.len() as u32);
    for thrown in (0..8).filter_map(|_| table.die.roll(&mut dice).ok()) {
        check_roll(&table, thrown.total);
    }
});
