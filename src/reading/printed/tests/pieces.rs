//! Attacks, hit dice and hit points, typed by themselves.

use super::{check, refuses};
use crate::reading::printed::{Size, attacks, hit_dice, hit_points};

/// The attacks as they print, which must read back the same, and then each doubt.
fn read(typed: &str) -> String {
    let read = match attacks(typed) {
        Ok(read) => read,
        Err(refusal) => return refusal.to_string(),
    };
    assert_eq!(attacks(&read.to_string()).ok().as_ref(), Some(&read), "{typed} prints as {read}");
    read.doubts.iter().fold(read.to_string(), |text, doubt| format!("{text} ? {doubt}"))
}

#[test]
fn dice_notation_is_one_attack_for_each_formula() {
    let cases = [
        ("1d3/1d3/1d6", "2x 1d3; 1d6"),
        ("2 × 1d3/1d6", "2x 1d3; 1d6"),
        ("3x1d3", "3x 1d3"),
        ("2xd6", "2x 1d6"),
        ("2x3", "2x 3"),
        ("1d6;1d4", "1d6; 1d4"),
        ("2D6 + 1", "2d6+1"),
        ("1d6 − 1", "1d6-1"),
        ("2 d 6", "2d6"),
        ("3", "3"),
        ("1,000", "1000"),
        ("1d6x10", "1d6x10"),
        ("1d4*2", "[[1d4 × 2]]"),
        ("2d6k1", "2d6kh1"),
        ("bite 2d6k1+1", "bite 2d6kh1+1"),
        ("3d6!", "3d6!"),
        ("(1d6+2)*3", "[[(1d6 + 2) × 3]]"),
        ("max(1d8, 1d4)", "[[{1d8, 1d4}kh1]]"),
        ("1d6+1d4 fire", "1d6+1d4 + fire"),
        ("1d6[fire]+2", "1d6+2"),
    ];
    check(&cases, read);
}

#[test]
fn ranges_are_dice_and_counts_come_in_many_forms() {
    let cases = [
        ("1-6", "1d6"),
        ("1–4/2–8", "1d4; 2d4"),
        ("2-7 (1d6+1)", "1d6+1"),
        ("1-6+1 axe", "axe 1d6+1"),
        ("1d4 x2", "2x 1d4"),
        ("1d4×2", "2x 1d4"),
        ("1d4 (x2)", "2x 1d4"),
        ("d4 & d4", "2x 1d4"),
        ("2 claws (1d4), bite (1d8)", "2x claws 1d4; bite 1d8"),
        ("two hooks 1d4 and a bite 1d6", "2x hooks 1d4; bite 1d6"),
        ("claws (2) 1d4", "2x claws 1d4"),
        ("sling x2 (1d4)", "2x sling 1d4"),
        ("2 claws (1d4/1d4)", "2x claws 1d4"),
        ("claw/claw/bite 1d3/1d3/1d8", "2x claw 1d3; bite 1d8"),
        ("claw/claw/bite (1d3/1d3/1d8)", "2x claw 1d3; bite 1d8"),
        ("claw 1d4 bite 1d6", "claw 1d4; bite 1d6"),
        ("2 × hook (1d4) + 1 × bite (1d6)", "2x hook 1d4; bite 1d6"),
        ("0", "0"),
        ("-", "none"),
    ];
    check(&cases, read);
}

#[test]
fn a_rider_is_kept_and_a_bonus_to_hit_is_not_damage() {
    let cases = [
        ("1d3/1d3/1d3 (paralysis)", "3x 1d3 + paralysis"),
        ("1d3 + paralysis", "1d3 + paralysis"),
        ("1d8/1d8/1d4 + poison", "2x 1d8; 1d4 + poison"),
        ("1d2/1d2/1d6, all plus sleep", "2x 1d2 + sleep; 1d6 + sleep"),
        ("1d2/1d6 (rot)", "1d2 + rot; 1d6 + rot ? Took “rot” to go with every attack."),
        ("2x claw 1d3 + paralysis; bite 1d3", "2x claw 1d3 + paralysis; bite 1d3"),
        ("gaze + petrify", "gaze + petrify"),
        ("8x tentacle + paralysis", "8x tentacle + paralysis"),
        ("paralysis", "0 + paralysis"),
        ("poison bite 1d4", "poison bite 1d4 + poison"),
        ("bite (1hp + sleep)", "bite 1 + sleep"),
        ("1d6 + 10% chance of rot", "1d6 plus (10% chance of rot)"),
        ("1d6 + 1 point of Wisdom", "1d6 plus (1 point of Wisdom)"),
        ("1d4 + 1d4/round", "1d4 plus (1d4/round)"),
        ("1d6, save or die", "1d6 plus (save or die)"),
        ("ram + 6d6 to hulls", "ram plus (6d6 to hulls)"),
        ("1d6 +2 (strength)", "1d6+2"),
        ("+1 flail (1d6+1)", "flail 1d6+1"),
        ("Bite (+3, d8)", "Bite 1d8"),
        ("bite +3 (1d8)", "bite 1d8"),
    ];
    check(&cases, read);
}

#[test]
fn what_is_left_out_or_missing_is_said() {
    let cases = [
        ("by weapon", "weapon ? No damage is given for “weapon”."),
        (
            "fork or touch (1d4 + rot)",
            "fork 1d4 + rot ? Took the first choice of attack, and left out “touch (1d4 + rot)”.",
        ),
        ("1d6 or by weapon", "1d6"),
        ("bite 1d6 or breath 3d6", "bite 1d6 ? Took the first choice of attack, and left out “breath 3d6”."),
        (
            "[2 × hook (1d4), 1 × bite (2d8)] or breath",
            "2x hook 1d4; bite 2d8 ? Took the first choice of attack, and left out “breath”.",
        ),
        (
            "weapon 8d6; lightning bolt",
            "weapon 8d6; lightning bolt ? No damage is given for “lightning bolt”.",
        ),
    ];
    check(&cases, read);
    let long = "1d6 ".repeat(1_001);
    let cases = [
        ("banana", "is not damage"),
        ("", "is not damage"),
        ("13x 1d4", "from 1 to 12, not 13"),
        ("0x 1d4", "from 1 to 12, not 0"),
        ("999999", "Damage or healing"),
        ("bite 1d0", "Here:"),
        (&long, "length"),
    ];
    refuses(&cases, attacks);
}

#[test]
fn hit_dice_are_read_with_their_asterisks() {
    let cases = [
        ("3", "3+0"),
        ("3 + 1", "3+1"),
        ("1–1", "1-1"),
        ("1-2", "1-2"),
        ("4-1", "4-1"),
        ("1d8-4", "1-4"),
        ("3d8+1", "3+1"),
        ("3**", "3+0**"),
        ("3*+1", "3+1*"),
        ("3 HD", "3+0"),
        ("1/2*", "half*"),
        ("½", "half"),
        ("0.5", "half"),
        ("0", "human"),
        ("NH", "human"),
        ("1d4hp", "1d4 hp"),
        ("1-4 hp", "1d4 hp"),
        ("1 Hit Point", "1 hp"),
        ("1d6", "1d6 hp"),
        ("¼", "1d2 hp"),
    ];
    check(&cases, |typed| {
        let read = hit_dice(typed).expect(typed);
        let size = match read.size {
            Size::NormalHuman => "human".to_owned(),
            Size::Half => "half".to_owned(),
            Size::Whole { dice, plus } => format!("{dice}{plus:+}"),
            Size::Points(points) => format!("{points} hp"),
        };
        size + &"*".repeat(read.asterisks)
    });
}

#[test]
fn hit_dice_with_two_meanings_are_refused_with_a_way_to_type_each() {
    let cases = [
        ("1-4", "`1d4 hp` for 1 to 4 hit points, or `1d8-4`"),
        ("7-10", "Choose a number from 7 to 10"),
        ("3d6", "`3` for 3 hit dice, or `3d6 hp`"),
        ("banana", "is not hit dice"),
        ("3 4", "is not hit dice"),
        ("101", "from 0 to 100"),
        ("0 hp", "Maximum hit points"),
    ];
    refuses(&cases, hit_dice);
}

#[test]
fn hit_points_are_one_number_or_one_for_each() {
    let cases = [
        ("5,5,4", "[5, 5, 4]"),
        ("5 5 and 4", "[5, 5, 4]"),
        ("6 each", "[6]"),
        ("9, 4 (x2)", "[9, 4, 4]"),
        ("9, 4 x2", "[9, 4, 4]"),
        ("5, 2×7", "[5, 7, 7]"),
        ("1,200", "[1200]"),
        ("95,110", "[95, 110]"),
        ("7 ☐☐☐☐☐ ☐☐ 3 ☐☐☐", "[7, 3]"),
    ];
    check(&cases, |typed| format!("{:?}", hit_points(typed).expect(typed)));
    let cases = [
        ("many", "is not hit points"),
        ("1-4", "is not hit points"),
        ("-3", "is not hit points"),
        ("5, 0", "not 0"),
        ("101x5", "from 1 to 100"),
    ];
    refuses(&cases, hit_points);
}

#[test]
fn a_rate_is_no_damage_and_a_slash_is_no_division() {
    let damage = |typed| {
        let each = attacks(typed).map(|read| read.each).unwrap_or_default();
        each.iter().filter_map(|it| Some(it.damage.as_ref()?.to_string())).collect::<Vec<_>>()
    };
    assert_eq!(damage("spit (1/round, 2d4)"), ["2d4"]);
    assert!(damage("(1d8/(1d4)) or ").iter().all(|dice| !dice.contains('/')));
}
