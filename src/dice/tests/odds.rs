use std::collections::BTreeMap;

use super::{Loaded, line};
use crate::dice::{Distribution, Line};

/// The chance of each total over every way that the real roller can go, except ways rarer than
/// `least`; and the chance of those.
pub fn enumerate(line: &Line, least: f64) -> (BTreeMap<i64, f64>, f64) {
    let (mut totals, mut skipped) = (BTreeMap::new(), 0.0);
    let mut pending = vec![(Vec::new(), 1.0)];
    while let Some((faces, chance)) = pending.pop() {
        let (mut script, mut wanted, mut spare) = (faces.iter().copied(), None, 0);
        let rolled = line.roll(&mut Loaded(|sides| {
            script.next().unwrap_or_else(|| {
                wanted.get_or_insert(sides);
                spare += 1;
                spare % sides + 1
            })
        }));
        match wanted {
            None => *totals.entry(rolled.unwrap().totals()[0]).or_insert(0.0) += chance,
            Some(_) if chance < least => skipped += chance,
            Some(sides) => {
                pending.extend(
                    (1..=sides).map(|face| ([&faces[..], &[face]].concat(), chance / f64::from(sides))),
                );
            }
        }
    }
    (totals, skipped)
}

fn totals(text: &str) -> Distribution {
    line(text).odds().unwrap().totals
}

#[track_caller]
fn assert_near(actual: f64, expected: f64) {
    assert!((actual - expected).abs() <= 1e-9 * expected.abs(), "{actual} is not {expected}");
}

#[test]
fn open_ended_dice_match_enumeration() {
    let pools =
        ["2d4!", "2d4!kh1", "2d4!kh2", "2d4!kl2", "2d4!dl1", "2d4!dh1", "2d4!!kh1", "2d4!t3", "2d4!!t6"];
    let others = ["2d4e=1kh2", "2d4e=1dh1", "2d4!kh2t4", "1d4ro1!", "2d4rr2", "1d5e=3", "1d9e>=8"];
    for text in pools.into_iter().chain(others) {
        let (counted, skipped) = enumerate(&line(text), 1e-7);
        let odds = totals(text);
        assert!(skipped < 1e-3, "{text} skipped {skipped}");
        assert_near(odds.chance(|_| true), 1.0);
        for (total, chance) in counted {
            let excess = odds.chance(|value| value == total) - chance;
            assert!((-1e-11..=skipped + 1e-11).contains(&excess), "{text} = {total}: {excess}");
        }
    }
}

#[test]
fn a_test_has_the_chance_of_its_totals() {
    let odds = line("6#4d6k3>=15 scores").odds().unwrap();
    assert_eq!((odds.notation.as_str(), odds.unbounded), ("4d6kh3 ≥ 15", false));
    assert_near(odds.totals.chance(|total| odds.test.unwrap().passes(total)), 300.0 / 1296.0);
    assert_near(odds.totals.mean(), 15_869.0 / 1296.0);
}

#[test]
fn explosions_stop_at_a_negligible_tail() {
    let odds = line("1d6!").odds().unwrap();
    assert!(odds.unbounded && 1.0 - odds.totals.chance(|_| true) < 1e-12);
    assert_near(odds.totals.mean(), 4.2);
    assert_eq!(odds.totals.chance(|total| total % 6 == 0).to_string(), "0");
}

#[test]
fn large_pools_keep_their_extremes() {
    let hundred = totals("100d100");
    assert_eq!((hundred.min(), hundred.max(), hundred.iter().count()), (100, 10_000, 9_901));
    assert_near(hundred.mean(), 5_050.0);
    assert_near(totals("50d10").chance(|total| total == 499), 50e-50);
    assert_near(totals("20d10k5").chance(|total| total == 5), 1e-20);
    let best = totals("1000d6kh3");
    assert_eq!((best.min(), best.max()), (3, 18));
    assert_near(best.chance(|_| true), 1.0);
}

#[test]
fn costly_odds_are_refused() {
    for text in ["1000d1000000", "1000d1000", "1000d100kh500", "1d10000*1d10000", "{d999,d999,d999}kh2"] {
        assert!(line(text).odds().unwrap_err().to_string().contains("too costly"), "{text}");
    }
    assert!(line("1d6; 1d8").odds().unwrap_err().to_string().contains("one roll at a time"));
    assert!(line("3d6e=3kh2").odds().unwrap_err().to_string().contains("middle face"));
}

#[test]
fn rule_distributions_combine() {
    let d4 = Distribution::die(4);
    let points =
        |distribution: Distribution| distribution.iter().map(|(v, p)| (v, p * 16.0)).collect::<Vec<_>>();
    assert_eq!(points(d4.best_of(2)), [(1, 1.0), (2, 3.0), (3, 5.0), (4, 7.0)]);
    assert_eq!(points(d4.plus(&Distribution::constant(-2)).map(|v| v.max(1))), [(1, 12.0), (2, 4.0)]);
    let parts = [(0.75, Distribution::constant(1)), (0.25, Distribution::die(2)), (0.0, d4)];
    assert_eq!(points(Distribution::mix(&parts)), [(1, 14.0), (2, 2.0)]);
}
