use std::collections::BTreeMap;

use crate::dice::fairness;

fn record(sides: u32, counts: &[u64]) -> BTreeMap<(u32, u32), u64> {
    (1..).zip(counts).map(|(face, &count)| ((sides, face), count)).collect()
}

#[test]
fn luck_is_a_z_score_with_a_two_sided_chance() {
    let coin = fairness(&record(2, &[60, 40]));
    assert_eq!((coin.rolls, coin.luck), (100, -2.0));
    assert!((coin.chance_of_luck - 0.045_500_264).abs() < 1e-8);
}

#[test]
fn dice_of_every_size_are_pooled() {
    let both = fairness(&BTreeMap::from([((2, 2), 1), ((100, 100), 3), ((1, 1), 50), ((6, 7), 50)]));
    assert_eq!(both.rolls, 4);
    assert!((both.luck - (1.0 + 3.0 * 49.5 / 833.25_f64.sqrt()) / 2.0).abs() < 1e-12);
    let commonest = both.commonest.unwrap();
    assert_eq!((commonest.sides, commonest.counts, commonest.chance_of_spread), (2, vec![0, 1], None));
}

#[test]
fn spread_follows_the_chi_square_distribution() {
    let chance =
        |sides, counts| fairness(&record(sides, counts)).commonest.unwrap().chance_of_spread.unwrap();
    // Statistics of 5 on two degrees of freedom, and of 13.4 on five.
    assert!((chance(3, &[50, 40, 30]) - (-2.5_f64).exp()).abs() < 1e-12);
    assert!((chance(6, &[5, 8, 9, 8, 10, 20]) - 0.019_905).abs() < 1e-6);
    assert_eq!(chance(6, &[5; 6]), 1.0);
    assert_eq!(chance(2, &[0, 1_000_000]), 0.0);
}

#[test]
fn no_rolls_are_not_unusual() {
    let none = fairness(&BTreeMap::new());
    assert_eq!((none.rolls, none.luck, none.chance_of_luck), (0, 0.0, 1.0));
    assert!(none.commonest.is_none());
}
