//! Plays a rule once for every way that its dice can fall.

use std::collections::BTreeMap;

use crate::dice::Roller;
use crate::rules::cup::Cup;

/// Follows a list of `(sides, face)`, and lengthens it with ones.
struct Path {
    throws: Vec<(u32, u32)>,
    used: usize,
    d20s_left: usize,
    is_cut: bool,
}

impl Roller for Path {
    fn roll(&mut self, sides: u32) -> u32 {
        self.is_cut |= sides == 20 && self.d20s_left == 0;
        if self.is_cut {
            return 1;
        }
        self.d20s_left -= usize::from(sides == 20);
        if self.used == self.throws.len() {
            self.throws.push((sides, 1));
        }
        self.used += 1;
        self.throws[self.used - 1].1
    }
}

pub struct Enumerated<T> {
    pub chances: BTreeMap<T, f64>,
    /// The chance of needing more d20s than were allowed.
    pub cut: f64,
}

impl<T> Enumerated<T> {
    pub fn chance(&self, wanted: impl Fn(&T) -> bool) -> f64 {
        self.chances.iter().filter(|(outcome, _)| wanted(outcome)).map(|(_, chance)| chance).sum()
    }
}

pub fn enumerate<T: Ord>(d20s: usize, rule: impl Fn(&mut Cup) -> T) -> Enumerated<T> {
    let mut found = Enumerated { chances: BTreeMap::new(), cut: 0.0 };
    let mut throws = Vec::new();
    loop {
        let mut path = Path { throws, used: 0, d20s_left: d20s, is_cut: false };
        let outcome = rule(&mut Cup::new(&mut path));
        throws = path.throws;
        let chance: f64 = throws.iter().map(|(sides, _)| 1.0 / f64::from(*sides)).product();
        *(if path.is_cut { &mut found.cut } else { found.chances.entry(outcome).or_default() }) += chance;
        while throws.pop_if(|(sides, face)| face == sides).is_some() {}
        let Some((_, face)) = throws.last_mut() else { return found };
        *face += 1;
    }
}

#[test]
fn enumeration_weighs_each_path_and_sets_the_cut_ones_aside() {
    let sums = enumerate(0, |cup| cup.open().dice(2, 4).total());
    assert_eq!(
        sums.chances.values().map(|chance| chance * 16.0).collect::<Vec<_>>(),
        [1., 2., 3., 4., 3., 2., 1.]
    );
    let runs = enumerate(2, |cup| {
        std::iter::repeat_with(|| cup.open().die(20)).take_while(|face| *face > 10).count()
    });
    assert!((runs.chances[&1] - 0.25).abs() < 1e-12 && (runs.cut - 0.25).abs() < 1e-12);
}
