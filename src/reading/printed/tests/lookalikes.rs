//! Figures and words that could pass for another field. Every monster is invented.

use super::check;
use super::stat_lines::read;
use crate::reading::printed::{Size, StatDoubt, stat_line, without_commas};
use crate::text::list;

#[test]
fn hit_dice_are_told_from_the_hit_points_beside_them() {
    let cases = [
        ("AC 5, HD C2, hp 7", "AC 14 | HD 2 | hp [7] | save Cleric 2 ? Took level 2 as its hit dice."),
        ("AC 5, HD 1 to 3", "AC 14 | HD 1 ? Hit dice are 1 to 3: took 1."),
        ("HD 4 to 6* (18/22/27hp)", "HD 4* | hp [18] ? Hit dice are 4 to 6: took 4."),
        ("AC 5, HD 4, 6, 8", "AC 14 | HD 4 ? Hit dice are 4 to 8: took 4."),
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

#[test]
fn a_figure_with_two_meanings_is_read_the_likelier_way_with_a_doubt() {
    let cases = [
        ("AC - 3, HD 2", "AC 22 | HD 2 ? Took armour class \\- 3 as descending, which is 22 ascending."),
        ("AC - 3, HD - 2", "AC 16 | HD 2"),
        ("AC - 5 [14], HD 2", "AC 14 | HD 2"),
        ("HD 2, D 1-6 (+2)", "HD 2 | 1d6+2 ? Took “(+2)” as more damage, and not as a bonus to hit."),
        ("HD 2, D 1d6 (+2 to hit)", "HD 2 | 1d6"),
        ("Imps: HD 3, hp 7/15", "Imps | HD 3 | hp [7, 15]"),
        ("Imp: HD 3, hp 15/7", "Imp | HD 3 | hp [15, 7] ? It lists hit points for 2, but names 1."),
    ];
    check(&cases, read);
    for typed in ["hp 7/15", "7/15 hp", "hp 7 of 15", "hp 7 (15)"] {
        let line = stat_line(&format!("Imp: HD 3, {typed}")).unwrap();
        assert_eq!(
            (line.hit_points_left, line.hit_points, line.doubts.len()),
            (Some(7), vec![15], 1),
            "{typed}"
        );
    }
}

#[test]
fn ascending_armour_has_a_doubt_unless_the_line_shows_its_game() {
    let doubts = |typed| stat_line(typed).unwrap().doubts;
    assert_eq!(doubts("AC 14, HD 2"), [StatDoubt::ArmourFromTen(14)]);
    assert_eq!(
        [doubts("AC 14, HD 2, Save 16"), doubts("AC 5 [14], HD 2"), doubts("AC 5, HD 2")].concat(),
        []
    );
}

#[test]
fn a_class_and_level_give_the_hit_dice_wherever_they_follow_the_name() {
    for typed in ["Wyn (C4)", "Wyn [Thf4]", "Wyn F4", "Wyn, 4th-level fighter", "Wyn (human Ranger 4)"] {
        let line = stat_line(&format!("{typed}: AC 5, hp 30")).unwrap();
        let read = (line.name.unwrap(), line.hit_dice.unwrap().size);
        assert_eq!(read, ("Wyn".to_owned(), Size::Whole { dice: 4, plus: 0 }), "{typed}");
    }
}

#[test]
fn figures_that_may_be_another_creatures_or_another_field_have_a_doubt() {
    let cases = [
        ("AC 7, HD 2. Its hawk has ML 8", "Kept “Its hawk has ML 8” as a note, and not as its own figure."),
        (
            "AC 7, HD 2\nLeader: hp 14",
            "Took “Leader: hp 14” as its own, though it may be another creature's.",
        ),
        ("AC 7, HD 2, Nerve 8", "Kept “Nerve 8” as a note, and not as one of its figures."),
        ("HD 2, D 1d6, Special: tail 1d8", "Kept “tail 1d8” as a note, and not as an attack."),
        (
            "THE CISTERN Mud Eel AC 5 HD 2",
            "Took “THE CISTERN Mud Eel” as its name, though other words may be.",
        ),
        ("3 eels (HD 1 AC 7) and 1 pike (HD 2 AC 6)", "It has more than one monster: read only the first."),
    ];
    check(&cases, |typed| list(stat_line(typed).unwrap().doubts));
}

#[test]
fn of_two_groups_the_first_gets_the_figures_unless_they_are_in_brackets() {
    let cases = [
        ("1d4 eels + 2d6 crabs HD 2 AC 6", "eels | x1d4"),
        ("An eel with 1d4 crabs HD 2 AC 6", "eel"),
        ("Eels (2d4) and crabs (1d4) HD 2 AC 6", "Eels | x2d4"),
        ("3 eels and 2 crabs (HD 2, AC 6)", "crabs | x2"),
    ];
    check(&cases, |typed| {
        assert!(matches!(stat_line(typed).unwrap().doubts[..], [StatDoubt::SeveralGroups(_)]), "{typed}");
        read(typed).split(" | AC").next().unwrap().to_owned()
    });
}

#[test]
fn a_name_loses_its_commas_and_a_number_appearing_is_kept_apart() {
    let cases = [
        ("Eel, Cave, Great", "Great Cave Eel"),
        ("lame, wet crabs", "lame wet crabs"),
        ("Wyn, the Grey", "Wyn the Grey"),
    ];
    check(&cases, without_commas);
    let line = stat_line("Eel — No.: 2d4 — AC: 6 — HD: 1").unwrap();
    assert_eq!((line.count, line.appearing.unwrap().to_string()), (None, "2d4".to_owned()));
}
