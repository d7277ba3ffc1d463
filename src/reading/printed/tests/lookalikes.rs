//! Figures and words that could pass for another field. Every monster is invented.

use super::check;
use super::stat_lines::read;

#[test]
fn hit_dice_are_told_from_the_hit_points_beside_them() {
    let cases = [
        ("AC 5, HD C2, hp 7", "AC 14 | HD 2 | hp [7] | save Cleric 2 ? Took level 2 as its hit dice."),
        ("AC 5, HD 1 to 3", "AC 14 | HD 1 ? Hit dice are 1 to 3: took 1."),
        ("HD 4 to 6* (18/22/27hp)", "HD 4* | hp [18] ? Hit dice are 4 to 6: took 4."),
        ("AC 5, HD 3/14", "AC 14 | HD 3 | hp [14] ? Took “14” as hit points."),
        ("AC 5, HD 3/5", "AC 14 | HD 3 ? Hit dice are 3 to 5: took 3."),
        ("AC 5, HD 3 + 2 hp", "AC 14 | HD 3+2"),
        ("AC 5, HD 3*+2", "AC 14 | HD 3+2*"),
        ("HD 2, hp 9, 60' leap", "HD 2 | hp [9] | (60' leap)"),
        ("HD 2. Knits: 2 hit points a turn.", "HD 2 | (Knits: 2 hit points a turn)"),
    ];
    check(&cases, read);
}

#[test]
fn what_happens_only_sometimes_is_not_dealt_every_round() {
    let cases = [
        ("HD 2, #AT 2, D 1-2/1-4 + 2-8 if both land", "HD 2 | 1d2; 1d4 plus (2-8 if both land)"),
        (
            "HD 2, Att 2 x paw (1d2), hug if both land (2d4)",
            "HD 2 | 2x paw 1d2 ? Took the first choice of attack, and left out “hug if both land (2d4)”.",
        ),
        (
            "HD 2, Att horn (1d4), spit 2/day (2d4)",
            "HD 2 | horn 1d4 ? Took the first choice of attack, and left out “spit 2/day (2d4)”.",
        ),
        ("HD 2, Att paw, hug if held, D 1d2/2d4", "HD 2 | paw 1d2; hug 2d4 plus (hug)"),
        ("HD 2, Att horn (1d4, x2 damage downhill)", "HD 2 | horn 1d4 plus (x2 damage downhill)"),
    ];
    check(&cases, read);
}

#[test]
fn attacks_and_labels_are_found_among_other_words() {
    let cases = [
        ("Imp (AC 5, HD 2, ML 7) stings for 1-4 points of damage.", "Imp | AC 14 | HD 2 | stings 1d4 | ML 7"),
        ("HD 2, scalds every foe (1d4 damage)", "HD 2 | scalds every foe 1d4"),
        ("HD 2, Health 9, AT 1 horn, DA 1-4, Mo 7", "HD 2 | hp [9] | horn 1d4 | ML 7"),
        ("HD 2; Damage Dealt: 1d4; Morale Level: 7", "HD 2 | 1d4 | ML 7"),
        ("HD2, at2, D1+itch", "HD 2 | 2x 1 + itch"),
        ("AC | 5 | HD | 2 | Damage | 1d4 | TT | D", "AC 14 | HD 2 | 1d4 | TT D"),
    ];
    check(&cases, read);
}

#[test]
fn a_name_that_may_be_a_place_or_a_thing_has_a_doubt() {
    let cases = [
        ("If the 3 seals break, the imp (AC 5, HD 1)", "imp | AC 14 | HD 1 | (If the 3 seals break)"),
        (
            "Old Well: Mud Eel (HD 1)",
            "Old Well | HD 1 | (Mud Eel) ? Took “Old Well” as its name, though other words may be.",
        ),
        (
            "Mud Eel. Blind, pale and always hungry: AC 5, HD 1",
            "Blind | AC 14 | HD 1 | (Mud Eel, pale and always hungry) ? Took “Blind” as its name, though other words may be.",
        ),
        (
            "The shelf holds 9 jars and an imp (AC 5, HD 1)",
            "jars | x9 | AC 14 | HD 1 | (The shelf holds and an imp) ? Took “jars” as its name, though other words may be.",
        ),
    ];
    check(&cases, read);
}
