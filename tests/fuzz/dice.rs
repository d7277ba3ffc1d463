//! Any text is refused safely, or else prints, rolls, renders and has odds that all agree.

#![no_main]

use hireling::testing::dice::{Formula, Line, NoScope, Roller, Scope, check_macro_name};
use libfuzzer_sys::fuzz_target;

const BUDGET: usize = 1_500;

/// A sheet whose macros `a` and `b` are the input's second and third lines.
struct Sheet<'a> {
    a: Option<&'a str>,
    b: Option<&'a str>,
}

impl Scope for Sheet<'_> {
    fn value(&self, name: &str) -> Option<i64> {
        [("str", 2), ("dex", -1), ("con", 0), ("level", 3)].iter().find(|it| it.0 == name).map(|it| it.1)
    }

    fn saved_roll(&self, name: &str) -> Option<&str> {
        match name {
            "a" => self.a,
            "b" => self.b,
            _ => None,
        }
    }
}

/// Repeatable dice that favour their extremes, where overflow would be.
struct Wild(u64);

impl Roller for Wild {
    fn roll(&mut self, sides: u32) -> u32 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        match self.0 >> 62 {
            0 => 1,
            1 => sides,
            _ => (self.0 >> 30) as u32 % sides + 1,
        }
    }
}

fn assert_fits(message: &str, most: usize) {
    assert!(message.chars().count() <= most, "{message}");
    assert!(!message.contains("||") && !message.contains("]("), "{message}");
}

fn check_line(line: &Line, dice: &mut Wild) {
    assert_eq!(Line::parse(&line.to_string(), &NoScope).as_ref(), Ok(line), "{line}");
    let Ok(rolled) = line.roll(dice) else { return };
    let reply = rolled.render(BUDGET);
    assert_fits(&reply, BUDGET);
    let mut numbers = reply.split(|c: char| !c.is_ascii_digit() && c != '-');
    for total in rolled.totals().iter().map(i64::to_string) {
        assert!(numbers.any(|number| number == total), "{total} is not in {reply}");
    }
}

fn check_formula(formula: &Formula, seed: u64) {
    assert_eq!(Formula::parse(&formula.to_string(), &NoScope).as_ref(), Ok(formula), "{formula}");
    let Ok(thrown) = formula.roll(&mut Wild(seed)) else { return };
    let (low, high) = formula.range();
    assert!((low..=high).contains(&thrown.total), "{formula}");
    assert_fits(&thrown.working, 120);
    let (dice, flat) = formula.split_flat();
    let rolled = dice.map_or(0, |dice| dice.roll(&mut Wild(seed)).unwrap().total);
    assert_eq!(rolled + flat, thrown.total, "{formula}");
}

fn check_odds(line: &Line, dice: &mut Wild) {
    let Ok(odds) = line.odds() else { return };
    let all: f64 = odds.totals.iter().map(|(_, chance)| chance).sum();
    assert!((all - 1.0).abs() < 1e-8, "{line} has chances that add up to {all}");
    if let Ok(rolled) = line.roll(dice)
        && !odds.unbounded
    {
        let total = rolled.totals()[0];
        assert!(odds.totals.chance(|value| value == total) > 0.0, "{line} cannot be {total}");
    }
}

fuzz_target!(|input: &str| {
    let mut lines = input.splitn(3, '\n');
    let text = lines.next().unwrap_or_default();
    let sheet = Sheet { a: lines.next(), b: lines.next() };
    let seed = input.bytes().fold(0, |seed: u64, byte| seed.wrapping_mul(31).wrapping_add(byte.into()));
    if let Err(error) = check_macro_name(text) {
        assert_fits(&error.to_string(), BUDGET);
    }
    match Line::parse(text, &sheet) {
        Ok(line) => {
            check_line(&line, &mut Wild(seed));
            // Odds can take thousands of times as long as the rest, and would starve the parser of runs.
            if seed % 16 == 0 {
                check_odds(&line, &mut Wild(seed));
            }
        }
        Err(error) => assert_fits(&error.to_string(), BUDGET),
    }
    if let Ok(formula) = Formula::parse(text, &sheet) {
        check_formula(&formula, seed);
    }
});
