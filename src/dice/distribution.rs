//! The chance of each whole number.

use std::iter;

/// Smaller chances are raised to this. Nothing possible underflows to impossible, so the lowest and
/// highest totals stay exact, and products stay clear of slow subnormal arithmetic.
const LEAST_CHANCE: f64 = 1e-150;

pub(super) fn representable(chance: f64) -> f64 {
    if chance > 0.0 { chance.max(LEAST_CHANCE) } else { 0.0 }
}

#[derive(Clone, Debug)]
pub struct Distribution {
    /// Ascending and distinct values, each with a chance above zero.
    points: Vec<(i64, f64)>,
}

impl Distribution {
    pub fn constant(value: i64) -> Self {
        Self { points: vec![(value, 1.0)] }
    }

    pub fn die(sides: u32) -> Self {
        let sides = sides.max(1);
        Self { points: (1..=sides).map(|face| (face.into(), 1.0 / f64::from(sides))).collect() }
    }

    /// Each part, with the chance that it is the one drawn from.
    pub fn mix(parts: &[(f64, Self)]) -> Self {
        Self::gather(parts.iter().flat_map(|(weight, part)| part.iter().map(move |(v, p)| (v, p * weight))))
    }

    /// The sum of two independent draws.
    pub fn plus(&self, other: &Self) -> Self {
        let Some((few, many)) = self.as_rows(other) else { return self.combine(other, |a, b| a + b) };
        let (row, mut sums) = (many.to_row(), vec![0.0; (few.width() + many.width() - 1) as usize]);
        for (value, chance) in few.iter() {
            add_scaled(&mut sums[(value - few.min()) as usize..], &row, chance);
        }
        Self::from_row(few.min() + many.min(), &sums)
    }

    pub fn map(&self, change: impl Fn(i64) -> i64) -> Self {
        Self::gather(self.iter().map(|(value, chance)| (change(value), chance)))
    }

    /// The highest of `n` independent draws, and of at least one.
    pub fn best_of(&self, n: u32) -> Self {
        (1..n).fold(self.clone(), |best, _| best.higher(self))
    }

    pub fn chance(&self, wanted: impl Fn(i64) -> bool) -> f64 {
        // An empty `sum` is -0.0, which would print with its sign.
        self.iter().filter(|&(value, _)| wanted(value)).fold(0.0, |sum, (_, chance)| sum + chance).min(1.0)
    }

    pub fn mean(&self) -> f64 {
        self.iter().map(|(value, chance)| value as f64 * chance).sum()
    }

    pub fn min(&self) -> i64 {
        self.points.first().map_or(0, |&(value, _)| value)
    }

    pub fn max(&self) -> i64 {
        self.points.last().map_or(0, |&(value, _)| value)
    }

    /// Each possible value and its chance, in ascending order.
    pub fn iter(&self) -> impl Iterator<Item = (i64, f64)> + Clone {
        self.points.iter().copied()
    }

    pub(super) fn len(&self) -> u64 {
        self.points.len() as u64
    }

    /// The count of whole numbers from the lowest value to the highest.
    pub(super) fn width(&self) -> u64 {
        self.max().abs_diff(self.min()).saturating_add(1)
    }

    /// The one with fewer values and the one with more, if their gaps are small enough to add them in
    /// an array instead of sorting every pair.
    pub(super) fn as_rows<'a>(&'a self, other: &'a Self) -> Option<(&'a Self, &'a Self)> {
        let (few, many) = if self.len() <= other.len() { (self, other) } else { (other, self) };
        (many.width() <= 4 * many.len() && few.width() <= many.width() * few.len()).then_some((few, many))
    }

    /// Any function of two independent draws.
    pub(super) fn combine(&self, other: &Self, join: impl Fn(i64, i64) -> i64) -> Self {
        let join = &join;
        Self::gather(self.iter().flat_map(|(a, p)| other.iter().map(move |(b, q)| (join(a, b), p * q))))
    }

    /// The higher of two independent draws.
    pub(super) fn higher(&self, other: &Self) -> Self {
        // Ties are counted once, as wins for `self`.
        Self::gather(self.wins(other, |theirs, ours| theirs <= ours).chain(other.wins(self, |a, b| a < b)))
    }

    fn wins(&self, other: &Self, beaten: impl Fn(i64, i64) -> bool) -> impl Iterator<Item = (i64, f64)> {
        let (mut rivals, mut below) = (other.iter().peekable(), 0.0);
        self.iter().map(move |(value, chance)| {
            let passed = iter::from_fn(|| rivals.next_if(|&(rival, _)| beaten(rival, value)));
            below += passed.map(|(_, chance)| chance).sum::<f64>();
            (value, chance * below)
        })
    }

    /// From points in any order, adding the chances of equal values.
    pub(super) fn gather(points: impl Iterator<Item = (i64, f64)>) -> Self {
        let possible = points.filter(|&(_, chance)| chance > 0.0);
        let mut points: Vec<_> = possible.map(|(value, chance)| (value, representable(chance))).collect();
        points.sort_by_key(|&(value, _)| value);
        points.dedup_by(|next, kept| {
            let same = next.0 == kept.0;
            if same {
                kept.1 += next.1;
            }
            same
        });
        Self { points }
    }

    /// From the chances of `lowest`, `lowest + 1` and so on.
    pub(super) fn from_row(lowest: i64, row: &[f64]) -> Self {
        Self::gather(row.iter().enumerate().map(|(offset, &chance)| (lowest + offset as i64, chance)))
    }

    fn to_row(&self) -> Vec<f64> {
        let mut row = vec![0.0; self.width() as usize];
        for (value, chance) in self.iter() {
            row[(value - self.min()) as usize] = chance;
        }
        row
    }
}

pub(super) fn add_scaled(sums: &mut [f64], row: &[f64], scale: f64) {
    for (sum, chance) in sums.iter_mut().zip(row) {
        *sum += chance * scale;
    }
}
