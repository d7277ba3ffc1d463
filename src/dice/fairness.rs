//! Whether a record of thrown faces looks like fair dice.

use std::collections::BTreeMap;
use std::f64::consts::PI;
use std::ops::RangeInclusive;

/// Dice small enough to show a count for each face.
const CHARTED_SIDES: RangeInclusive<u32> = 2..=20;
/// The chi-square approximation is poor with fewer throws than this expected of each face.
const LEAST_EXPECTED: u64 = 5;

#[derive(Clone, Debug)]
pub struct Fairness {
    pub rolls: u64,
    /// Standard deviations above fair, over all sizes of die together.
    pub luck: f64,
    /// The chance that fair dice would be this lucky or this unlucky, by the normal approximation.
    pub chance_of_luck: f64,
    pub commonest: Option<FaceCounts>,
}

/// The faces of the most thrown die of up to 20 sides.
#[derive(Clone, Debug)]
pub struct FaceCounts {
    pub sides: u32,
    /// For each face, from 1.
    pub counts: Vec<u64>,
    /// The chance that a fair die would be this uneven; `None` with too few throws to say.
    pub chance_of_spread: Option<f64>,
}

/// Judges how often each `(sides, face)` came up. One-sided dice and impossible faces are ignored.
pub fn fairness(counts: &BTreeMap<(u32, u32), u64>) -> Fairness {
    let (mut rolls, mut deviations) = (0, 0.0);
    let mut by_size = BTreeMap::new();
    for (&(sides, face), &count) in counts {
        if sides < 2 || !(1..=sides).contains(&face) || count == 0 {
            continue;
        }
        let size = f64::from(sides);
        rolls += count;
        deviations +=
            count as f64 * (f64::from(face) - (size + 1.0) / 2.0) / ((size * size - 1.0) / 12.0).sqrt();
        if CHARTED_SIDES.contains(&sides) {
            by_size.entry(sides).or_insert_with(|| vec![0; sides as usize])[face as usize - 1] = count;
        }
    }
    let luck = deviations / (rolls.max(1) as f64).sqrt();
    let commonest = by_size.into_iter().max_by_key(|(_, counts)| counts.iter().sum::<u64>());
    Fairness {
        rolls,
        luck,
        chance_of_luck: chi_square_tail(luck * luck, 1),
        commonest: commonest.map(|(sides, counts)| FaceCounts {
            sides,
            chance_of_spread: spread(&counts),
            counts,
        }),
    }
}

fn spread(counts: &[u64]) -> Option<f64> {
    let (throws, sides) = (counts.iter().sum::<u64>(), counts.len() as u64);
    let expected = throws as f64 / sides as f64;
    let statistic = counts.iter().map(|&count| (count as f64 - expected).powi(2) / expected).sum();
    (throws >= LEAST_EXPECTED * sides).then(|| chi_square_tail(statistic, sides as u32 - 1))
}

/// The chance of a chi-square statistic at least this large. With `x` half the statistic, it is the sum
/// of `x^a e^-x / Γ(a + 1)` for `a` from half the degrees of freedom upwards, taken from 1.
fn chi_square_tail(statistic: f64, freedom: u32) -> f64 {
    let x = statistic / 2.0;
    // For a die's degrees of freedom, the tail here is far below what the subtraction can resolve.
    if x > 200.0 {
        return 0.0;
    }
    let (mut a, mut term) =
        if freedom % 2 == 1 { (0.5, 2.0 * (x / PI).sqrt() * (-x).exp()) } else { (0.0, (-x).exp()) };
    let (first, mut below) = (f64::from(freedom) / 2.0, 0.0);
    while a <= first.max(x) || term > 1e-18 {
        if a >= first {
            below += term;
        }
        a += 1.0;
        term *= x / a;
    }
    (1.0 - below).clamp(0.0, 1.0)
}
