use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

use super::odds::enumerate;
use super::{Loaded, SHEET};
use crate::dice::{Formula, Line, NoScope};

fn config(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(1974), failure_persistence: None, ..Default::default() }
}

const FINITE: &[&str] = &["", "", "ro1", "ro>=2", "mi2", "ma2"];
const ENDLESS: &[&str] = &["", "", "ro1", "rr<2", "rr2", "!", "!!", "e=1", "ro1ce>2", "mi2ma3"];

/// Notation that can be rolled, with up to `depth` levels of brackets.
fn expression(modifiers: &'static [&str], depth: u32) -> impl Strategy<Value = String> {
    let keep = || select(&["", "kh1", "kl1", "kh2", "dl1", "dh1"][..]);
    let dice = (1..=3, 2..=4, select(modifiers), keep(), select(&["", "", "t2", "t<2", "[fire]"][..]))
        .prop_map(|(count, sides, modifier, keep, end)| format!("{count}d{sides}{modifier}{keep}{end}"));
    let other = select(&["0", "2", "-3", "100", "dex", "2dF", "1d4"][..]).prop_map(String::from);
    let nested = prop_oneof![2 => dice, 1 => other].prop_recursive(depth, 8, 3, move |inner| {
        prop_oneof![
            (inner.clone(), select(&["+", "-", "*", " / "][..]), inner.clone())
                .prop_map(|(a, op, b)| a + op + &b),
            (select(&["", "-"][..]), inner.clone(), select(&["", "[cold]"][..]))
                .prop_map(|(sign, a, note)| format!("{sign}({a}){note}")),
            (prop::collection::vec(inner, 2..=3), keep())
                .prop_map(|(members, keep)| format!("{{{}}}{keep}", members.join(","))),
        ]
    });
    nested.prop_filter("refused", |text| Formula::parse(text, &SHEET).is_ok())
}

/// The most ways that the dice of an expression with `FINITE` modifiers can fall.
fn ways(formula: &Formula) -> f64 {
    let ways_with = |face| {
        let mut ways = 1.0;
        let mut dice = Loaded(|sides| {
            ways *= f64::from(sides);
            face
        });
        formula.roll(&mut dice).unwrap();
        ways
    };
    ways_with(1) * ways_with(2).sqrt()
}

proptest! {
    #![proptest_config(config(300))]

    #[test]
    fn a_printed_line_reads_back_as_itself(
        repeats in select(&["", "3#"][..]),
        expression in expression(ENDLESS, 3),
        end in select(&["", " >=4", " < -1", " ! Ouch +1", "; 2:6 doors"][..]),
    ) {
        let line = Line::parse(&format!("{repeats}{expression}{end}"), &SHEET).unwrap();
        prop_assert_eq!(Line::parse(&line.to_string(), &NoScope), Ok(line));
    }

    #[test]
    fn a_roll_lies_in_its_range_and_equals_its_parts(text in expression(ENDLESS, 3), seed: u64) {
        let total = |formula: &Formula| {
            let mut random = StdRng::seed_from_u64(seed);
            formula.roll(&mut Loaded(|sides| random.random_range(1..=sides))).unwrap().total
        };
        let formula = Formula::parse(&text, &SHEET).unwrap();
        let ((low, high), (dice, flat)) = (formula.range(), formula.split_flat());
        prop_assert!((low..=high).contains(&total(&formula)));
        prop_assert_eq!(dice.as_ref().map_or(0, total) + flat, total(&formula));
    }

    #[test]
    fn odds_equal_enumeration(
        text in expression(FINITE, 2).prop_filter("too many ways", |text| {
            ways(&Formula::parse(text, &SHEET).unwrap()) <= 50_000.0
        }),
    ) {
        let line = Line::parse(&text, &SHEET).unwrap();
        let (odds, (counted, _)) = (line.odds().unwrap().totals, enumerate(&line, 0.0));
        prop_assert!(odds.iter().map(|(total, _)| total).eq(counted.keys().copied()));
        for (total, chance) in odds.iter() {
            prop_assert!((chance - counted[&total]).abs() < 1e-12);
        }
        let (low, high) = Formula::parse(&text, &SHEET).unwrap().range();
        prop_assert!(low <= odds.min() && odds.max() <= high);
    }
}
