//! Stat lines in their authors' own layouts. Every monster is invented.

use super::check;
use super::stat_lines::read;

#[test]
fn a_value_is_kept_whatever_surrounds_it() {
    let cases = [
        ("Rat: AC 7, HD 2, hp 14 @everyone", "Rat | AC 12 | HD 2 | hp [14] | (@everyone)"),
        ("HD 2, hp ~9, ML (7)", "HD 2 | hp [9] | ML 7"),
        ("HD 2, hp 11, 9x2, 2x7", "HD 2 | hp [11, 9, 9, 7, 7]"),
        ("| AC | 5 |\n| Hit Dice | 1 Hit Point |", "AC 14 | HD 1hp"),
        ("AC 5, HD 1 to 3 hit points", "AC 14 | HD 1d3hp"),
        ("Hit Dice (HD): 2\nAttacks per round: 2\nDamage: 1d4\nMorale score: 7", "HD 2 | 2x 1d4 | ML 7"),
        ("Hit Dice.....2\nArmour Class…5", "AC 14 | HD 2"),
        ("HD 2 + l, AD 13", "AC 13 | HD 2+1"),
        ("HD 2, AC chain, shield", "AC 15 | HD 2"),
    ];
    check(&cases, read);
}

#[test]
fn attacks_are_found_wherever_they_stand() {
    let cases = [
        ("Imp (axe 1d6, leather, 2 HD)", "Imp | AC 12 | HD 2 | axe 1d6"),
        ("HD 2 THAC0 18 sting 1d4 ML 7", "HD 2 | sting 1d4 | ML 7"),
        ("HD 2\nHorn: 1d4\nKick: 1d6", "HD 2 | Horn 1d4; Kick 1d6"),
        ("HD 2, Att 1 horn, +1 to hit, 1d4 damage", "HD 2 | horn 1d4"),
        (
            "HD 2, Attack: horn 1d4, ML 7, Attack: kick 1d6",
            "HD 2 | horn 1d4 | ML 7 ? Took the first choice of attack, and left out “kick 1d6”.",
        ),
    ];
    check(&cases, read);
}

#[test]
fn a_count_names_and_damage_are_matched_in_any_order() {
    let cases = [
        ("HD 2, Attacks 3: 1d2/1d2/1d6", "HD 2 | 2x 1d2; 1d6"),
        ("HD 2, Atk 2 horns 1d4/1d4", "HD 2 | 2x horns 1d4"),
        ("HD 2, D 1d2/1d2/1d6 (2 hooves, horn)", "HD 2 | 2x hooves 1d2; horn 1d6"),
        ("HD 2, Att 2 hooves and horn (1d2/1d6)", "HD 2 | 2x hooves 1d2; horn 1d6"),
        ("HD 2, Att horn: +1 to hit, 3 (1d6) piercing", "HD 2 | horn 1d6"),
        ("HD 2, Att 2 paws/1 bite + hug, D 1d2/1d2/1d6 + 2d4", "HD 2 | 2x paws 1d2; bite 1d6 plus (hug 2d4)"),
        ("HD 2, Att 1 touch, D drains 1 level/touch", "HD 2 | touch + drains"),
        ("HD 2, Att hoof/hoof/horn, D 1d2/1d6", "HD 2 | 2x hoof 1d2; horn 1d6"),
        ("HD 2, #AT 3, D hooves 1d2, horn 1d6", "HD 2 | 2x hooves 1d2; horn 1d6"),
        ("HD 2. It attacks with two horns for 1d4.", "HD 2 | 2x horns 1d4"),
        ("HD 2, Att hoof (1d2), horn (1d6), all + sleep", "HD 2 | hoof 1d2 + sleep; horn 1d6 + sleep"),
        ("HD 2, Atk 2H axe (1d10)", "HD 2 | 2H axe 1d10"),
        ("HD 2, Atk 8' pike (1d6)", "HD 2 | pike 1d6"),
        ("HD 2, Att 1 to 3 x vine (1d4)", "HD 2 | vine 1d4 ? The number of attacks is unclear: took 1."),
        ("HD 2, Att hoof 1; horn 2 plus (1d4, 1d6)", "HD 2 | hoof 1; horn 2 plus (1d4, 1d6)"),
        ("HD 2; 2 (+1) @ 1d4 (hoof), 1 (+1) @ 1d6 (horn)", "HD 2 | 2x hoof 1d4; horn 1d6"),
        ("HD 2, #AT 1 (horn 9+: 1d6)", "HD 2 | horn 1d6"),
        ("HD 2, Att up to 3 vines (1d4)", "HD 2 | 3x vines 1d4 ? The number of attacks is unclear: took 3."),
        ("HD 2, Att 1d3 vines (1d4)", "HD 2 | vines 1d4 ? The number of attacks is unclear: took 1."),
        (
            "HD 2, Att 1 horn/1 bite or breath/1 tail, D 1d4/1d8 or breath/1d2",
            "HD 2 | horn 1d4; bite 1d8; tail 1d2 ? Took the first choice of attack, and left out “breath”.",
        ),
    ];
    check(&cases, read);
}

#[test]
fn lists_and_records_read_the_same_when_the_line_breaks_are_lost() {
    let cases = [
        (
            "- HD: 2\n- Attacks:\n  - 2 x hoof (1d2)\n  - horn (1d6)\n- ML: 7",
            "HD 2 | 2x hoof 1d2; horn 1d6 | ML 7",
        ),
        (
            "title: Imp\nhd: 2\nattacks:\n- name: hoof\n  count: 2\n  damage: 1d2\n- name: horn\n  damage: 1d6\nml: 7",
            "Imp | HD 2 | 2x hoof 1d2; horn 1d6 | ML 7",
        ),
        (
            r#"{"name": "Imp", "hd": 2, "attacks": [{"damage": "1d4", "name": "sting", "effect": "sleep"}], "ml": 7}"#,
            "Imp | HD 2 | sting 1d4 + sleep | ML 7",
        ),
        ("hd: 2\nnum_attacks: 2\ndamage: [\"1d2\", \"1d6\"]", "HD 2 | 1d2; 1d6"),
        ("Sump Imp\nSmall fiend\nHD 2, AC 5", "Sump Imp | AC 14 | HD 2 | (Small fiend)"),
    ];
    check(&cases, read);
    check(&cases, |typed| read(&typed.replace('\n', " ")));
}

#[test]
fn a_count_is_told_from_the_number_of_a_room_or_a_row() {
    let cases = [
        ("3 - 2-8 imps (HD 1)", "imps | x2d4 | HD 1"),
        ("5-6 1d4 Imps (HD 1)", "Imps | x1d4 | HD 1"),
        ("C2) 3 imps: HD 1", "imps | x3 | HD 1"),
        ("0907 Imp (HD 1)", "Imp | HD 1"),
        ("Imps - 6 (HD 1)", "Imps | x6 | HD 1"),
        ("Imps (four): HD 1", "Imps | x4 | HD 1"),
        ("A gang of 4 imps (HD 1)", "imps | x4 | HD 1"),
        ("Nab, a sly half- orc cook: HD 1", "Nab | HD 1 | (a sly half- orc cook)"),
        (
            "Imp (Sump) Small, wet pests of drains. HD 1, AC 5",
            "Imp | AC 14 | HD 1 | ((Sump) Small, wet pests of drains)",
        ),
        ("(Sump Imp, HD 1)", "Sump Imp | HD 1"),
        ("SUMP: The imp (HD 1)", "imp | HD 1 | (SUMP)"),
        ("6 imps led by a hag (HD 4, AC 5)", "hag | AC 14 | HD 4 | (6 imps led by)"),
        (
            "Old Nab, Thief 3: AC 5, hp 9",
            "Old Nab | AC 14 | HD 3 | hp [9] | save Thief 3 | (Thief 3) ? Took level 3 as its hit dice.",
        ),
    ];
    check(&cases, read);
}

#[test]
fn what_follows_the_bracket_around_the_stats_is_kept() {
    let cases = [
        (
            "Moth (AC 6; HD 3; D 1-6 + poison; ML 8) save vs poison at +1 or doze for 1d4 turns",
            "Moth | AC 13 | HD 3 | 1d6 + poison | ML 8 | (save vs poison at +1 or doze for 1d4 turns)",
        ),
        ("Moth (AC 6; HD 3; D 1-6) save +1 or doze", "Moth | AC 13 | HD 3 | 1d6 | (save +1 or doze)"),
        ("Moth (AC 6; HD 3) glows (dimly) at dusk", "Moth | AC 13 | HD 3 | (glows (dimly) at dusk)"),
        ("Moth (AC 6; HD 3; hp 9) sting 1d4, ML 7", "Moth | AC 13 | HD 3 | hp [9] | sting 1d4 | ML 7"),
        (
            "Moth (AC 6; HD 3; hp 9): at dusk, roll a d6 for its mood",
            "Moth | AC 13 | HD 3 | hp [9] | (at dusk, roll a d6 for its mood) \
             ? Found no attacks: kept its other dice as notes.",
        ),
    ];
    check(&cases, read);
}

#[test]
fn dice_among_the_attacks_are_never_lost_in_silence() {
    let cases = [
        ("HD 2, Attacks: horn, 1d6; kick, 1d4", "HD 2 | horn 1d6; kick 1d4"),
        ("HD 2, Attacks: horn, 1d6, 2 hooves, 1d4", "HD 2 | horn 1d6; 2x hooves 1d4"),
        ("HD 2, Att axe 2h, D 1d8", "HD 2 | axe 2h 1d8"),
        ("HD 2, hooves 2 x 1d4", "HD 2 | 2x hooves 1d4"),
        ("HD 2, hoof/hoof (1d4)", "HD 2 | 2x hoof 1d4"),
        ("HD 2, D 1-6, THAC0 18 2-8", "HD 2 | 1d6 ? Could not read “2-8” as the damage of any attack."),
        ("HD 2, D 1-6, Weapon: sling 1d4", "HD 2 | 1d6 ? Could not read “1d4” as the damage of any attack."),
        (
            "HD 2, axes (1d8) and slings (1d4)",
            "HD 2 | axes 1d8 ? Took the first choice of attack, and left out “slings 1d4”.",
        ),
    ];
    check(&cases, read);
}

#[test]
fn a_name_or_armour_that_is_unclear_raises_a_doubt() {
    let cases = [
        (
            "Notes From Underhill\nBog Moth\nAC 6, HD 3",
            "Notes From Underhill | AC 13 | HD 3 | (Bog Moth) \
             ? Took “Notes From Underhill” as its name, though other words may be.",
        ),
        ("Bog Moth\nSmall insect\nAC 6, HD 3", "Bog Moth | AC 13 | HD 3 | (Small insect)"),
        ("17 Moths 2d4 AC 6, HD 3", "Moths | x2d4 | AC 13 | HD 3"),
        ("HD 3, AC: No roll needed", "HD 3 ? Could not read “No roll needed” as armour class."),
    ];
    check(&cases, read);
}

#[test]
fn hit_points_are_found_with_or_without_their_label() {
    let cases = [
        ("Tanner: AC 9, HD ½ (1d4 HP), ML 6\nHP 3", "Tanner | AC 10 | HD 1/2 | hp [3] | ML 6"),
        ("Eel (24hp, 8hp per head): AC 5, HD 3", "Eel | AC 14 | HD 3 | hp [24] | (8hp per head)"),
        ("3 Imps: AC 5, HD 2, 7/12/9hp", "Imps | x3 | AC 14 | HD 2 | hp [7, 12, 9]"),
        ("AC 5, HD 3 (14), ML 7", "AC 14 | HD 3 | hp [14] | ML 7 ? Took “14” as hit points."),
        ("AC 5, HD 3 (4), ML 7", "AC 14 | HD 3 | ML 7"),
        ("2 Imps (5, 3) AC 5, HD 1", "Imps | x2 | AC 14 | HD 1 | hp [5, 3] ? Took “5, 3” as hit points."),
    ];
    check(&cases, read);
}

#[test]
fn an_alignment_or_a_size_is_no_name() {
    let cases = [
        ("6 Fen Imps. AL LE; MV 9\"; AC 5; HD 1", "Fen Imps | x6 | AC 14 | HD 1"),
        ("Al Marid: AC 5, HD 1", "Al Marid | AC 14 | HD 1"),
        ("Mole Man\nSmall Humanoid, Neutral: HD 1; AC 12", "Mole Man | AC 12 | HD 1 | (Small Humanoid)"),
        (
            "Imp Small, sour and quick to bite. AC 5, HD 1",
            "Imp | AC 14 | HD 1 | (Small, sour and quick to bite)",
        ),
    ];
    check(&cases, read);
}

#[test]
fn each_attack_keeps_its_own_count_dice_and_effect() {
    let cases = [
        ("HD 4, Paws +4/+4 (1d6)", "HD 4 | 2x Paws 1d6"),
        ("HD 4, Atk bite (1d4), constrict (2d4)", "HD 4 | bite 1d4; constrict 2d4 + constrict"),
        ("HD 4, Att whip (1d6; victim is slowed)", "HD 4 | whip 1d6 + victim is slowed"),
        ("HD 4, 1 touch (level drain)", "HD 4 | touch + level drain"),
        ("HD 4, D 3·12", "HD 4 | 3d4"),
    ];
    check(&cases, read);
}

#[test]
fn labels_are_found_whatever_a_page_or_a_notebook_did_to_them() {
    let cases = [
        ("Imp, FenHit Dice: 2Armour Class: 13Alignment: EvilMorale: 8", "Fen Imp | AC 13 | HD 2 | ML 8"),
        ("armorClass: 13\nhitDice: 2\nnumberAttacks: 2\ndamage: 1d4", "AC 13 | HD 2 | 2x 1d4"),
        ("AC 13\nHP `dice: 3d8` (12)", "AC 13 | HD 3d8hp | hp [12]"),
        ("ac: 13\nhp_formula: 3d8\nhp_avg: 12", "AC 13 | hp [12]"),
        ("Fen Snail CL 2 (30 XP)\nHD 2; AV as chain", "Fen Snail | AC 14 | HD 2 | XP 30"),
        ("HIT DICE: 2\nATTACK AC 0: 19\nMELEE: axe (1d8)", "HD 2 | axe 1d8"),
    ];
    check(&cases, read);
}

#[test]
fn scores_levels_and_counts_are_neither_a_name_nor_damage() {
    let cases = [
        (
            "Orla, Fighter 3\nStr 15, Dex 7; AC 3, HP 18",
            "Orla | AC 16 | HD 3 | hp [18] | save Fighter 3 | (Str 15, Dex 7; Fighter 3) ? Took level 3 as its hit dice.",
        ),
        ("HD 3, Attack: grapple STR 17", "HD 3 | 0 plus (grapple STR 17)"),
        ("HD 3, D 1-6+1 level", "HD 3 | 1d6 plus (1 level)"),
        (
            "Orla, Lawful Fighter 3: AC 3, HP 18",
            "Orla | AC 16 | HD 3 | hp [18] | save Fighter 3 | (Lawful Fighter 3) ? Took level 3 as its hit dice.",
        ),
        ("HD 9, D swarm - 4hp vs armour", "HD 9 | swarm 4 + armour"),
        ("Imps, 2-8: AC 6, HD 1", "Imps | x2d4 | AC 13 | HD 1"),
    ];
    check(&cases, read);
}
