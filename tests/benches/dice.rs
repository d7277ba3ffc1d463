//! Parsing, rolling and rendering beside two other dice crates, and the cost of exact odds.

use divan::black_box;
use hireling::testing::dice::{FairDice, Line, NoScope, Odds};
use tyche::expr::Describe;

fn main() {
    divan::main();
}

#[divan::bench(args = ["1d20+5", "4d6kh3"], min_time = 1)]
fn roll_hireling(text: &str) -> String {
    Line::parse(black_box(text), &NoScope).unwrap().roll(&mut FairDice).unwrap().render(1_900)
}

/// caith spells "keep highest" as `K`.
#[divan::bench(args = ["1d20+5", "4d6K3"], min_time = 1)]
fn roll_caith(text: &str) -> String {
    caith::Roller::new(black_box(text)).unwrap().roll().unwrap().to_string()
}

#[divan::bench(args = ["1d20+5", "4d6kh3"], min_time = 1)]
fn roll_tyche(bencher: divan::Bencher, text: &str) {
    let mut dice = tyche::dice::roller::FastRand::default();
    bencher.bench_local(|| {
        let expr: tyche::Expr = black_box(text).parse().unwrap();
        let rolled = expr.eval(&mut dice).unwrap();
        format!("{} = {}", rolled.describe(None), rolled.calc().unwrap())
    });
}

#[divan::bench(args = ["100d100", "20d10k5"])]
fn odds(text: &str) -> Odds {
    Line::parse(black_box(text), &NoScope).unwrap().odds().unwrap()
}

/// Rolls that are refused only once most of the budget of work is spent.
#[divan::bench(args = ["d1000000*2*3*4", "1000d6!", "60d20!dl1", "{d99,d99,d99,d99}kh3"], sample_count = 5)]
fn odds_refused(text: &str) -> String {
    Line::parse(black_box(text), &NoScope).unwrap().odds().map(drop).unwrap_err().to_string()
}
