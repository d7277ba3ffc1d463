//! What holds for any text, tried on seeded jumbles of the readers' own words.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::limits;
use crate::reading::printed::{
    Row, TableDie, TableDoubt, attacks, dice_in, hit_dice, hit_points, monsters_in, random_table, stat_line,
};

const FIGURES: &str =
    "0 1 2 3 4 00 11 66 1-6 2-8 8-2 1d6 d4 D12 2d6k1 1d0 d% ½ 1/2 1,200 99999999999999999999";
const MARKS: &str = "( ) [ ] [[ ]] { } , ; : . / | + - – * ** _ \\ < > <br> &amp; ' \" # % @everyone é \n \t";
const STATS: &str =
    "AC HD hp ML XP D Dam #AT Atk Save F2 TT MV Level Special Armor CL/XP Name: leather Imp has a with";
const ATTACKS: &str =
    "claw claws bite poison save or and plus x each all by weapon to points rounds two none";
const TABLES: &str =
    "1. 2. 3) \n \n \n | |---| d66 2d6 Roll Weight Number 01-Feb Eels owls or less ## ``` sep=";

fn jumble(vocabulary: &[&'static str], most: usize) -> impl Strategy<Value = String> + use<> {
    let words: Vec<_> = vocabulary.iter().flat_map(|words| words.split(' ')).collect();
    let word = (select(words), select(&[" ", " ", ""][..])).prop_map(|(word, gap)| format!("{word}{gap}"));
    prop::collection::vec(word, 0..most).prop_map(|words| words.concat())
}

fn is_inert(message: &impl ToString) -> bool {
    let message = message.to_string();
    !message.replace("\\@", "").contains("@everyone") && message.chars().count() < 500
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1_000,
        rng_seed: RngSeed::Fixed(1981),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn attacks_read_back_as_they_print(typed in jumble(&[FIGURES, MARKS, ATTACKS, ATTACKS], 12)) {
        if let Ok(read) = attacks(&typed) {
            prop_assert_eq!(attacks(&read.to_string()).ok(), Some(read.clone()), "{}", read);
        }
    }

    #[test]
    fn hit_dice_and_points_are_in_range_or_refused(typed in jumble(&[FIGURES, FIGURES, MARKS, "hp x"], 6)) {
        prop_assert!(hit_dice(&typed).map_or_else(|error| is_inert(&error), |read| read.size.checked().is_ok()));
        let points = hit_points(&typed).unwrap_or_default();
        prop_assert!(points.iter().all(|points| limits::MAX_HIT_POINTS.check(*points).is_ok()));
    }

    #[test]
    fn a_stat_line_is_storable_and_its_messages_ping_nobody(
        before in jumble(&[FIGURES, MARKS, STATS], 6),
        after in jumble(&[FIGURES, MARKS, STATS, STATS, ATTACKS], 30),
    ) {
        match stat_line(&format!("{before} HD 2 {after}")) {
            Ok(line) => {
                prop_assert!(line.doubts.iter().all(is_inert));
                prop_assert!(line.name.iter().all(|name| limits::NAME.check(name.chars().count()).is_ok()));
                prop_assert!(limits::MORALE.check_given(line.morale).is_ok());
                if let Some(read) = line.attacks {
                    prop_assert_eq!(attacks(&read.to_string()).ok(), Some(read.clone()), "{}", read);
                }
            }
            Err(refusal) => prop_assert!(is_inert(&refusal)),
        }
    }

    #[test]
    fn each_result_of_a_table_has_one_row_or_a_doubt(text in jumble(&[FIGURES, MARKS, TABLES, TABLES], 40)) {
        let Ok(table) = random_table(&text) else { return Ok(()) };
        prop_assert!(table.doubts.iter().all(is_inert));
        prop_assert_eq!(TableDie::parse(&table.die.to_string()), Some(table.die.clone()));
        for roll in table.die.results() {
            let rows = table.rows.iter().filter(|row| (row.from..=row.to).contains(&roll)).count();
            let doubted = table.doubts.iter().find_map(|doubt| match *doubt {
                TableDoubt::Gap { from, to } if (from..=to).contains(&roll) => Some(0),
                TableDoubt::Overlap { from, to } if (from..=to).contains(&roll) => Some(2),
                _ => None,
            });
            prop_assert_eq!(rows.min(2), doubted.unwrap_or(1));
        }
    }

    #[test]
    fn a_table_reads_the_same_in_every_form(
        entries in prop::collection::vec((1..4_i64, select(&["Eels", "2d6 owls", "A 3-legged mole", "Tar: hot"][..])), 2..12),
        (header, before, between, after) in select(&[
            ("", "", ". ", "\n"),
            ("", "", " ", "; "),
            ("", "", ",", "\r\n"),
            ("Roll\tResult\n", "", "\t", "\n"),
            ("| Roll | Result |\n|--|--|\n", "| ", " | ", " |\n"),
            ("| Roll | Result | |--|--| ", "| ", " | ", " | "),
        ][..]),
    ) {
        let mut rows: Vec<Row> = Vec::new();
        for (width, text) in entries {
            let last = rows.last().map_or(0, |last| last.to);
            rows.push(Row { from: last + 1, to: last + width, text: text.to_owned() });
        }
        let lines = rows.iter().map(|row| format!("{before}{}-{}{between}{}{after}", row.from, row.to, row.text));
        let table = random_table(&(header.to_owned() + &lines.collect::<String>())).unwrap();
        prop_assert_eq!((table.rows, table.doubts), (rows, vec![]));
    }

    #[test]
    fn the_dice_in_an_entry_are_in_order_and_apart(text in jumble(&[FIGURES, MARKS, "x eels on /r"], 20)) {
        let mut end = 0;
        for (place, dice) in dice_in(&text) {
            prop_assert!(place.start >= end && text.get(place.clone()).is_some() && dice.has_dice());
            end = place.end;
        }
        let named = monsters_in(&text, |name| (name == "eels").then_some(()));
        prop_assert!(named.len() <= text.matches("eels").count());
    }
}
