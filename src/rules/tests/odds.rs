//! Each rule's odds against the rule itself, played over every fall of its dice, for seeded random characters.

use rand::prelude::*;

use super::enumeration::{Enumerated, enumerate};
use super::{character, item, rules};
use crate::dice::{Distribution, Formula};
use crate::rules::book::rules::Rules;
use crate::rules::book::settings::Preset::{Classic, Hyborian};
use crate::rules::combat::approach::Approach;
use crate::rules::combat::attack::{self, Mark};
use crate::rules::combat::odds;
use crate::rules::combat::strike::{Strike, Take};
use crate::rules::creature::{Creature, Status};
use crate::rules::cup::Cup;
use crate::rules::magic::casting::{self, Casting};
use crate::rules::party::hit_points::{self, Gain, Method, Pool};
use crate::rules::party::sheet::Scores;
use crate::rules::time::morning::Prospect;
use crate::rules::time::rest;
use crate::rules::treasure::item::Item;

const ROUNDING: f64 = 1e-9;

/// Prints each seed, so that a failure's output ends with its own.
fn cases(count: u64) -> impl Iterator<Item = StdRng> {
    (0..count).inspect(|seed| println!("seed {seed}")).map(StdRng::seed_from_u64)
}

fn pick<T: Copy>(rng: &mut StdRng, choices: &[T]) -> T {
    choices[rng.random_range(0..choices.len())]
}

fn someone(rng: &mut StdRng, classes: &[&str], highest_level: i64, rules: &Rules) -> Creature {
    let mut creature = character(pick(rng, classes), rng.random_range(1..=highest_level), rules);
    creature.character_mut().unwrap().scores = Scores([(); 6].map(|()| rng.random_range(3..=18)));
    creature
}

#[track_caller]
fn assert_close(computed: f64, played: f64) {
    assert!((computed - played).abs() < ROUNDING, "computed {computed}, played {played}");
}

/// Both add up to 1, so if no played chance is too high, they differ by exactly what was cut.
#[track_caller]
fn assert_same<T>(computed: &Distribution, played: &Enumerated<T>, number: impl Fn(&T) -> i64) {
    assert_close(computed.chance(|_| true), played.chance(|_| true) + played.cut);
    for value in played.chances.keys().map(&number) {
        let (computed, played) = (computed.chance(|it| it == value), played.chance(|it| number(it) == value));
        assert!(played < computed + ROUNDING, "{value}: computed {computed}, played {played}");
    }
}

#[test]
fn odds_of_first_hit_points_match_play() {
    let rules = rules(Classic, &[]);
    for mut rng in cases(20) {
        let creature = someone(&mut rng, &["thief", "cleric", "fighter"], 2, &rules);
        let played =
            enumerate(0, |cup| hit_points::roll_first(&mut creature.clone(), &rules, cup).unwrap().total);
        assert_same(
            &Pool::first(creature.level(), creature.sheet().unwrap(), &rules).odds(),
            &played,
            |hp| *hp,
        );
    }
}

fn assert_gain_matches(method: Method, creature: &Creature, rules: &Rules) {
    let played = enumerate(0, |cup| {
        let mut creature = creature.clone();
        hit_points::roll_for_level(&mut creature, method, rules, cup).unwrap();
        creature.max_hp
    });
    assert_same(&Gain::new(method, creature, creature.sheet().unwrap(), rules).odds(), &played, |hp| *hp);
}

#[test]
fn odds_of_a_new_level_match_play() {
    for mut rng in cases(30) {
        let rules = rules(Classic, &[("reroll-floor", pick(&mut rng, &["none", "old-maximum"]))]);
        let classes = ["thief", "cleric", "dwarf"];
        for (method, highest_level) in [(Method::Reroll, 3), (Method::Add, 11)] {
            let mut creature = someone(&mut rng, &classes, highest_level, &rules);
            creature.character_mut().unwrap().level += 1;
            creature.max_hp = rng.random_range(10..=20);
            assert_gain_matches(method, &creature, &rules);
        }
    }
}

#[test]
fn odds_of_a_morning_match_play() {
    let mut deadly = 0;
    for mut rng in cases(80) {
        let death = ("death", pick(&mut rng, &["level", "ladder"]));
        let rules = rules(Hyborian, &[death, ("bad-morning", pick(&mut rng, &["lethal", "collapse"]))]);
        let mut creature = someone(&mut rng, &["thief", "cleric", "fighter"], 3, &rules);
        creature.max_hp = creature.hp + rng.random_range(0..=8 * creature.level());
        let hours = rng.random_range(0..=10);
        let played = enumerate(0, |cup| {
            let mut creature = creature.clone();
            rest::rest(&mut creature, hours, Some(2), &rules, cup).unwrap();
            (creature.hp, creature.status)
        });
        let computed = Prospect::of(&creature, creature.sheet().unwrap(), hours, &rules);
        assert_same(&computed.hit_points, &played, |(hp, _)| *hp);
        assert_close(computed.death, played.chance(|(_, status)| *status == Status::Dead));
        assert_close(computed.dying, played.chance(|(_, status)| *status == Status::Dying));
        assert_close(
            computed.collapse,
            played.chance(|(_, status)| !matches!(status, Status::Up | Status::Dead)),
        );
        assert_eq!(computed.could_kill(), played.chances.keys().any(|(_, status)| *status >= Status::Dying));
        deadly += usize::from(computed.could_kill());
    }
    assert!((10..70).contains(&deadly), "the cases must include both safe and deadly mornings");
}

#[test]
fn odds_of_a_casting_match_play() {
    for mut rng in cases(40) {
        let rules =
            rules(pick(&mut rng, &[Classic, Hyborian]), &[("sanity", "on"), ("perilous-casting", "on")]);
        let mut caster = someone(&mut rng, &["magic-user", "cleric"], 12, &rules);
        let (sanity, level) = (rng.random_range(1..=12), rng.random_range(1..=9));
        caster.character_mut().unwrap().sanity = sanity;
        let played = enumerate(2, |cup| {
            let mut caster = caster.clone();
            let peril = casting::brave_peril(&mut caster, level, &rules, cup).unwrap().unwrap();
            let left = caster.sheet().unwrap().sanity;
            let outcome = match peril.casting {
                _ if !caster.is_alive() => "dead",
                _ if left == 0 => "insane",
                _ if left < sanity => "shaken",
                Casting::Flawless => "flawless",
                _ => "passed",
            };
            (outcome, sanity - left)
        });
        let save = casting::casting_save(&caster, level, &rules).unwrap();
        let it = odds::casting(&caster, &save, level, &rules).unwrap();
        let chances = [
            ("dead", it.dead),
            ("insane", it.insane),
            ("shaken", it.shaken),
            ("flawless", it.flawless),
            ("passed", it.passed),
        ];
        for (name, computed) in chances {
            assert_close(computed, played.chance(|(outcome, _)| *outcome == name));
        }
        assert_close(
            it.mean_loss,
            played.chances.iter().map(|((_, loss), chance)| *loss as f64 * chance).sum(),
        );
    }
}

/// A fighter with one weapon or two, whose dice have at most this many sides.
fn any_strike(rng: &mut StdRng, sides: u32, rules: &Rules) -> (Creature, Strike) {
    let mut fighter = someone(rng, &["fighter"], 9, rules);
    let [main, offhand] = ["sword", "dagger"].map(|name| Item {
        damage: Some(Formula::dice(1, rng.random_range(2..=sides))),
        bonus: rng.random_range(-1..=1),
        ..item(name, rules)
    });
    let has_two = rng.random_bool(0.7);
    let gear = &mut fighter.character_mut().unwrap().gear;
    gear.items = vec![main.clone(), offhand.clone()];
    gear.wield(&main, has_two.then_some(&offhand), rules).unwrap();
    let take = pick(rng, &[None, None, None, Some(Take::Main), Some(Take::Offhand)]).filter(|_| has_two);
    let strike = Approach { take, ..Approach::default() }.strikes(&fighter, rules).unwrap().remove(0);
    (fighter, strike)
}

fn damage(attacker: &Creature, strike: &Strike, ac: i64, rules: &Rules, cup: &mut Cup) -> i64 {
    attack::resolve(attacker, strike, None, Mark::ArmourClass(ac), rules, cup).unwrap().damage.unwrap_or(0)
}

#[test]
fn odds_of_an_attack_match_play() {
    let rules = rules(Classic, &[]);
    for mut rng in cases(60) {
        let ((fighter, strike), ac) = (any_strike(&mut rng, 8, &rules), rng.random_range(0..=30));
        let played = enumerate(1, |cup| damage(&fighter, &strike, ac, &rules, cup));
        let computed = odds::attack(&strike, ac, false, &rules).unwrap();
        assert_close(computed.critical + played.cut, 0.0);
        assert_close(computed.hit, played.chance(|damage| *damage > 0));
        assert_same(&computed.damage, &played, |damage| *damage);
    }
}

/// Chains are played to two further hits. What is cut is the chance of a 20 and then three hits.
#[test]
fn odds_of_a_critical_chain_match_play() {
    let rules = rules(Classic, &[("criticals", "on")]);
    for mut rng in cases(16) {
        let (fighter, strike) = any_strike(&mut rng, 3, &rules);
        let ac = strike.skill + strike.modifiers.total() + rng.random_range(14..=22);
        let played = enumerate(4, |cup| damage(&fighter, &strike, ac, &rules, cup));
        let computed = odds::attack(&strike, ac, false, &rules).unwrap();
        assert_close(computed.critical * computed.hit.powi(3), played.cut);
        assert!(played.cut < 0.0022);
        assert_close(computed.hit, played.chance(|damage| *damage > 0) + played.cut);
        assert_same(&computed.damage, &played, |damage| *damage);
    }
}

fn plain_sword(rules: &Rules) -> (Creature, Strike) {
    let fighter = character("fighter", 1, rules);
    let approach = Approach { weapon: Some("1d8".to_owned()), ..Approach::default() };
    let strike = approach.strikes(&fighter, rules).unwrap().remove(0);
    (fighter, strike)
}

#[test]
fn the_mean_of_a_long_chain_is_its_geometric_sum() {
    let rules = rules(Hyborian, &[]);
    let (_, strike) = plain_sword(&rules);
    for (ac, hit) in [(2, 0.95_f64), (11, 0.5), (25, 0.05)] {
        let links: f64 = (1..=100).map(|link| hit.powi(link)).sum();
        assert_close(
            odds::attack(&strike, ac, false, &rules).unwrap().damage.mean(),
            4.5 * (hit + links / 20.0),
        );
    }
}

#[test]
fn a_chain_that_never_misses_stops_at_100_links() {
    struct Loaded;
    impl crate::dice::Roller for Loaded {
        fn roll(&mut self, sides: u32) -> u32 {
            sides
        }
    }
    let rules = rules(Hyborian, &[]);
    let (fighter, strike) = plain_sword(&rules);
    assert_eq!(damage(&fighter, &strike, 10, &rules, &mut Cup::new(&mut Loaded)), 8 + 100 * 8);
}
