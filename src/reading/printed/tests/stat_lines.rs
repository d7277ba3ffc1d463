//! Stat lines in the shapes that books and blogs print. Every monster is invented.

use super::{check, refuses};
use crate::reading::printed::{Save, Size, StatDoubt, StatLine, stat_line};

/// Each field that was read, and then each doubt.
fn summary(line: &StatLine) -> String {
    let hit_dice = line.hit_dice.as_ref().map(|printed| {
        let size = match &printed.size {
            Size::NormalHuman => "0".to_owned(),
            Size::Half => "1/2".to_owned(),
            Size::Whole { dice, plus: 0 } => dice.to_string(),
            Size::Whole { dice, plus } => format!("{dice}{plus:+}"),
            Size::Points(points) => format!("{points}hp"),
        };
        format!("HD {size}{}", "*".repeat(printed.asterisks))
    });
    let save = line.save.map(|save| match save {
        Save::Single(target) => format!("save {target}"),
        Save::Five(targets) => format!("save {targets:?}"),
        Save::As { class, level } => format!("save {class:?} {level}"),
    });
    let fields = [
        line.name.clone(),
        line.count.as_ref().map(|count| format!("x{count}")),
        line.armour_class.as_ref().map(|class| format!("AC {}", class.ascending)),
        hit_dice,
        (!line.hit_points.is_empty()).then(|| format!("hp {:?}", line.hit_points)),
        line.attacks.as_ref().map(ToString::to_string),
        line.morale.map(|morale| format!("ML {morale}")),
        save,
        line.xp.map(|xp| format!("XP {xp}")),
        line.treasure_type.as_ref().map(|letters| format!("TT {letters}")),
        line.special.as_ref().map(|notes| format!("({notes})")),
    ];
    let fields: Vec<_> = fields.into_iter().flatten().collect();
    // Nearly every ascending armour class has that doubt, which has a test of its own.
    line.doubts
        .iter()
        .filter(|it| !matches!(it, StatDoubt::ArmourFromTen(_)))
        .fold(fields.join(" | "), |text, doubt| format!("{text} ? {doubt}"))
}

pub(super) fn read(typed: &str) -> String {
    stat_line(typed).map_or_else(|refusal| refusal.to_string(), |line| summary(&line))
}

#[test]
fn each_family_of_inline_stats_is_read() {
    let cases = [
        (
            "Sump Imps (3): AC 6; HD 1-1; hp 6, 1, 3; #AT 2; D 1-3/2-12; MV 60' (20'); Save F1; ML 7",
            "Sump Imps | x3 | AC 13 | HD 1-1 | hp [6, 1, 3] | 1d3; 2d6 | ML 7 | save Fighter 1",
        ),
        (
            "2 Kiln Dogs: AC 15 ‡, HD 3*, #At 2 paws, 1 bite, Dam 1d2 paw, 1d6 bite, Mv 40', Sv F3, Ml 8\n\
             HP 9 ☐☐☐☐☐ ☐☐☐☐ 4 ☐☐☐☐",
            "Kiln Dogs | x2 | AC 14 | HD 3* | hp [9, 4] | 2x paws 1d2; bite 1d6 | ML 8 | save Fighter 3 | \
             (magic weapons only) ? Took armour class 15 as 14, since no armour is 11 in Basic Fantasy.",
        ),
        (
            "AC 4 [15], HD 2+1** (10hp), Att 2 × barb (1d3) or 1 × gust (1d8), THAC0 17 [+2], MV 60’ (20’), \
             SV D12 W13 P14 B15 S16 (2), ML 7 (11 in its nest), AL Neutral, XP 1,050, NA 1d4 (2d6), TT C",
            "AC 15 | HD 2+1** | hp [10] | 2x barb 1d3 | ML 7 | save [12, 13, 14, 15, 16] | XP 1050 | TT C \
             ? Took the first choice of attack, and left out “1 x gust (1d8)”.",
        ),
        (
            "**fen wife** HD 4 AC 14 d8/d8 F4 MV 6 ML 9",
            "fen wife | AC 14 | HD 4 | 2x 1d8 | ML 9 | save Fighter 4",
        ),
        (
            "Soot Fly: HD 1d4hp; AC 7[12]; Atk sting (1hp + sleep); Move 3 (Fly 9); Save 18; CL/XP 1/15; \
             Special: immune to fire, undead.",
            "Soot Fly | AC 12 | HD 1d4hp | sting 1 + sleep | save 18 | XP 15 | (immune to fire, undead)",
        ),
        ("7 Tin Monks (AC 16, MV 90', 3 HD, Lawful)", "Tin Monks | x7 | AC 16 | HD 3"),
        (
            "Tin Monk: Armor 14, Move 120', 2 Hit Dice, 9hp, staff 1d4, Morale 9.",
            "Tin Monk | AC 12 | HD 2 | hp [9] | staff 1d4 | ML 9 \
             ? Took armour class 14 as 12, since no armour is 12 in LotFP.",
        ),
        (
            "reed cat (2HD, 7 HP, armour as chain and shield, rake d4/d4)",
            "reed cat | AC 15 | HD 2 | hp [7] | 2x rake 1d4",
        ),
        (
            "Mole Knight AC 13, HP 9, ATK 2 claw +2 (1d6), MV near, S +1, D +2, C +0, LV 2",
            "Mole Knight | AC 13 | HD 2 | hp [9] | 2x claw 1d6 | (S +1, D +2, C +0) ? Took level 2 as its hit dice.",
        ),
    ];
    check(&cases, read);
}

#[test]
fn a_field_on_each_line_reads_the_same_when_the_line_breaks_are_lost() {
    let cases = [
        (
            "Eel, Vault\nNo. Enc.: 1d4 (2d6)\nArmor Class: -2\nHit Dice: 5 + 1\nAttacks: 2 (bite, tail)\n\
             Damage: 1d8/1d4\nSave: F5\nMorale: 10\nHoard Class: XII",
            "Vault Eel | AC 21 | HD 5+1 | bite 1d8; tail 1d4 | ML 10 | save Fighter 5 | TT XII",
        ),
        ("* HD: 3\n* AC: 12", "AC 12 | HD 3"),
        ("name: Peat Imp\nhit_dice: 2\nac: 6\nattacks: \"bite (1d4)\"", "Peat Imp | AC 13 | HD 2 | bite 1d4"),
        (
            "## Peat Imp\n| Armour Class | 6 [13] |\n|---|---|\n| Hit Dice | 2\\* (9hp) |\n| Attacks | 2 × claw (1d3) |",
            "Peat Imp | AC 13 | HD 2* | hp [9] | 2x claw 1d3",
        ),
        ("> **Peat Imp**\n>\n> **AC** 6 **HD** 2** **ML** 8", "Peat Imp | AC 13 | HD 2** | ML 8"),
        (
            "| Name | AC | HD | Att | Dmg |\n|---|---|---|---|---|\n| Peat Imp | 5 | 2 | 2 | 1d4 |",
            "Peat Imp | AC 14 | HD 2 | 2x 1d4",
        ),
        (
            "2d4 Imps: AC\n7; HD\n1; hp 8, 3 (x2); DG 1d4\n(x2); ML\n8",
            "Imps | x2d4 | AC 12 | HD 1 | hp [8, 3, 3] | 2x 1d4 | ML 8",
        ),
    ];
    check(&cases, read);
    check(&cases, |typed| read(&typed.replace('\n', " ")));
    check(&cases, |typed| read(&typed.replace('\n', "\r\n")));
}

#[test]
fn labels_are_told_from_words_that_look_like_them() {
    let cases = [
        ("Imp AC4[15],HD2,#AT2,D1-4 each,ML 9AL C", "Imp | AC 15 | HD 2 | 2x 1d4 | ML 9"),
        ("Imp AC –1 HD 2", "Imp | AC 20 | HD 2"),
        ("Living Armor: 3 HD, 16 AC, sword 1d8", "Living Armor | AC 16 | HD 3 | sword 1d8"),
        ("Imp 2 HD 12 AC 2 attacks, 1d4 each", "Imp | AC 12 | HD 2 | 2x 1d4"),
        (
            "Swarm 2 HD: AC 13, HD 2",
            "Swarm 2 HD | AC 13 | HD 2 ? Took “Swarm 2 HD” as its name, though other words may be.",
        ),
        ("Imp: AC 16 (12), HD 1 Hit Point, Save D3", "Imp | AC 16 | HD 1hp | save Dwarf 3"),
        ("7. Imps (1-6) AC 5 HD ½", "Imps | x1d6 | AC 14 | HD 1/2"),
        (
            "Four Imps: AC 5, HD 1, D 1d6; regenerates 1d4/round",
            "Imps | x4 | AC 14 | HD 1 | 1d6 | (regenerates 1d4/round)",
        ),
        ("Imp: AC 5; hp 9; S 9 I 8 W 7 D 12 C 9", "Imp | AC 14 | hp [9] | (S 9 I 8 W 7 D 12 C 9)"),
        ("[[Imp]]: HD 3, hp 9, 4 attacks, paralysis", "Imp | HD 3 | hp [9] | 4x 0 + paralysis"),
        ("| HD | 2 |\n| Save | |\n| Morale | 9 |", "HD 2 | ML 9"),
        ("Armor Class: AC 5, HD 1", "AC 14 | HD 1"),
        (
            "Imp → HD 1, bite (d4)\nLasting Damage: 1d6 Strength",
            "Imp | HD 1 | bite 1d4 | (Lasting Damage: 1d6 Strength)",
        ),
        (
            "The cellar holds 3 imps (HD 1, 1d4 poison)",
            "imps | x3 | HD 1 | 1d4 + poison | (The cellar holds)",
        ),
        ("(3) Imps: HD 1, #AT 2 claws + bite, D 1/1/1-4", "Imps | x3 | HD 1 | 2x claws 1; bite 1d4"),
        ("Imp HD 4", "Imp | HD 4"),
    ];
    check(&cases, read);
}

#[test]
fn only_attacks_that_are_made_together_are_counted() {
    let cases = [
        (
            "Imp: Init +1; Atk bite +2 melee (1d4); Crit M/d6; AC 9; HD 1d8; Act 1d20",
            "Imp | AC 9 | HD 1 | bite 1d4",
        ),
        (
            "HD 1; Atk club +1 melee (1d4), whip (1d3); Act 1d20",
            "HD 1 | club 1d4 ? Took the first choice of attack, and left out “whip 1d3”.",
        ),
        (
            "HD 1; Atk claw (1d4); Act 1d20+1d14",
            "HD 1 | 2x claw 1d4 ? The number of attacks is unclear: took 2.",
        ),
        ("Imp: #E 1d6 AL CE | HD 2 #A 2/1 (claw/bite) | D 1d3/1d4", "Imp | HD 2 | claw 1d3; bite 1d4"),
        ("HD 2; #A 3/2 (axe); D 1d8", "HD 2 | axe 1d8 ? The number of attacks is unclear: took 1."),
        ("HD 2, Atk +2/+2 claws 1d4", "HD 2 | 2x claws 1d4"),
        ("HD 2, Att 1×bite (1d4) + 2×claw (1d2)", "HD 2 | bite 1d4; 2x claw 1d2"),
        (
            "HD 2, Atk axe 1d8, sling 1d4",
            "HD 2 | axe 1d8 ? Took the first choice of attack, and left out “sling 1d4”.",
        ),
        ("HD 2, #AT 2, D axe 1d8, sling 1d4", "HD 2 | axe 1d8; sling 1d4"),
        ("HD 2, Attacks: Claws (2)", "HD 2 | 2x Claws ? No damage is given for “Claws”."),
        (
            "HD 2, Att 1 horn, 1 nip or bleat, D 1d4/1d2",
            "HD 2 | horn 1d4; nip 1d2 ? Took the first choice of attack, and left out “bleat”.",
        ),
        (
            "HD 2, #AT 2, D 1d4/1d4 (+2d8)",
            "HD 2 | 2x 1d4 ? Could not read “2d8” as the damage of any attack.",
        ),
        ("HD 2, Attack: +2, #AT 2, D 1d4", "HD 2 | 2x 1d4"),
        ("HD 2\nNo. of Attacks: 2\nAttack/Damage: 1d4 (claw)", "HD 2 | 2x claw 1d4"),
    ];
    check(&cases, read);
}

#[test]
fn figures_about_something_else_are_neither_damage_nor_hit_points() {
    let cases = [
        ("HD 1, Atk bow (1d6, range 40/80/120')", "HD 1 | bow 1d6"),
        ("HD 1, D 1 (df)", "HD 1 | 1 plus (df)"),
        ("HD 1, D 1d4*-1", "HD 1 | [[1d4 * -1]]"),
        ("HD 1, Bite +3/1-4 slashing", "HD 1 | Bite 1d4"),
        ("HD 1, 1 attack at +2 for 1d4", "HD 1 | 1d4"),
        ("HD 1, Atk net (trips on a 20)", "HD 1 | net 0 ? No damage is given for “net”."),
        ("AC 5, HD 3 (mends 2 hp/turn)", "AC 14 | HD 3 | ((mends 2 hp/turn))"),
        ("Imp: 2 HD (9 hp), +2 to hit, axe d6, ML 7", "Imp | HD 2 | hp [9] | axe 1d6 | ML 7 | (+2 to hit)"),
        ("| HD | 2 | Damage | 1d4 + Special |", "HD 2 | 1d4 + Special"),
        ("AC 5, HD I, #AT I, D l-6, Save F I", "AC 14 | HD 1 | 1d6 | save Fighter 1"),
        (
            "AC 5, HD ?, hp 4",
            "AC 14 | hp [4] | (HD ?) ? Kept “HD ?” as a note, and not as one of its figures.",
        ),
    ];
    check(&cases, read);
}

#[test]
fn a_name_is_told_from_what_surrounds_it() {
    let cases = [
        (
            "Old Nab, keeper of the east gate: AC 5, HD 1",
            "Old Nab | AC 14 | HD 1 | (keeper of the east gate)",
        ),
        ("Sump\nimp: AC 5, HD 1", "Sump imp | AC 14 | HD 1"),
        ("Imps\n(6): AC 5, HD 1", "Imps | x6 | AC 14 | HD 1"),
        ("Nab, Chaotic Evil male thief (AC 5; hp 4)", "Nab | AC 14 | hp [4] | (Chaotic Evil male thief)"),
        ("6\nImps (AC 5, HD 1)", "Imps | x6 | AC 14 | HD 1"),
        ("14 Sump Imp 2d4 AC 5 HD 1", "Sump Imp | x2d4 | AC 14 | HD 1"),
        ("Sump Imp Init +1; AC 5; HD 1", "Sump Imp | AC 14 | HD 1"),
        ("Sump Imp Climate Any Diet Nil AC 5 HD 1", "Sump Imp | AC 14 | HD 1"),
        (
            "Sump Imp\nLair: Nest (2d6)\nAC: 5\nHD: 1\nD: 1d4",
            "Sump Imp | AC 14 | HD 1 | 1d4 | (Lair: Nest (2d6))",
        ),
        (
            "Sump Imp Level 2 AC 13 HP 2d8 (9)",
            "Sump Imp | AC 13 | HD 2 | hp [9] ? Took level 2 as its hit dice.",
        ),
        (
            "Guard (Ftr2): AC 5; hp 9",
            "Guard | AC 14 | HD 2 | hp [9] | save Fighter 2 | ((Ftr2)) ? Took level 2 as its hit dice.",
        ),
    ];
    check(&cases, read);
}

#[test]
fn each_guess_is_owned_up_to() {
    let cases = [
        (
            "AC 10, HD 7-10",
            "AC 10 | HD 7 ? Took armour class 10 as no armour. ? Hit dice are 7 to 10: took 7.",
        ),
        (
            "AC 4, HD 1, ML +2",
            "AC 15 | HD 1 ? Left out morale “+2”, which is not rolled on 2d6. \
             ? Took armour class 4 as descending, which is 15 ascending.",
        ),
        ("AC 5, HD 1-4", "AC 14 | HD 1d4hp ? Took hit dice 1-4 as 1 to 4 hit points."),
        ("AC 5, HD 3d10+1", "AC 14 | HD 3+1 ? Took 3d10 as 3 ordinary hit dice."),
        ("AC 5, HD 1, D by weapon", "AC 14 | HD 1 | weapon ? No damage is given for “weapon”."),
        (
            "AC 5, HD 1, #AT 3, D 1-4/1-6",
            "AC 14 | HD 1 | 1d4; 1d6; 0 ? The number of attacks is unclear: took 3. ? No damage is given for an attack.",
        ),
        (
            "AC 5, HD 1, Special: burns for 2d6",
            "AC 14 | HD 1 | (burns for 2d6) ? Found no attacks: kept its other dice as notes.",
        ),
        (
            "AC: varies, HD 1, ML 14",
            "HD 1 ? Could not read “varies” as armour class. ? Left out morale “14”, which is not rolled on 2d6.",
        ),
        (
            "Imps (3): AC 5, hp 4, 2",
            "Imps | x3 | AC 14 | hp [4, 2] ? It lists hit points for 2, but names 3.",
        ),
        (
            "Imp: AC 5, HD 2, D 1d6. Brute: AC 4, HD 4, D 1d10, ML 10",
            "Imp | AC 14 | HD 2 | 1d6 ? It has more than one monster: read only the first.",
        ),
        (
            "Armour Class | 6 | 4\nHit Dice | 3 | 5",
            "AC 13 | HD 3 ? It has more than one monster: read only the first.",
        ),
    ];
    check(&cases, read);
}

#[test]
fn what_is_no_stat_line_or_is_past_a_limit_is_refused() {
    let long = "AC 5 ".repeat(801);
    let cases = [
        ("", "is not a stat line"),
        ("a goblin with a spear", "is not a stat line"),
        (
            "The lock is trapped, and puts to sleep anyone of less than 4 HD who tries it.",
            "is not a stat line",
        ),
        ("AC 500, HD 1", "Armour class can be"),
        ("AC 5, HD 1, #AT 40, D 1", "from 1 to 12"),
        (&long, "from 0 to 4000"),
    ];
    refuses(&cases, stat_line);
}

#[test]
fn a_saved_row_and_a_bold_name_are_read() {
    let cases = [
        ("Eel,AC,6,MV,\"3, swims\",HD,2+1,2,NA,DM,1-4,ML,7,XP,", ("Eel", 13, 2)),
        (
            "**14** A dank hall. If it is night, a **mud eel** is here, asleep in its nest (HD 2 AC 7 1d6)",
            ("mud eel", 12, 1),
        ),
    ];
    for (typed, expected) in cases {
        let line = stat_line(typed).unwrap();
        let read =
            (&*line.name.unwrap(), line.armour_class.unwrap().ascending, line.attacks.unwrap().each.len());
        assert_eq!((read, line.count), (expected, None), "{typed}");
    }
}

#[test]
fn what_could_be_misread_is_owned_up_to() {
    let cases = [
        ("Cellar Ghoul: AC 6, HD 2, D 1d3", "as its name"),
        ("Eel: AC 6, HD 5--7, D 1d3", "Hit dice are 5 to 7"),
        ("Eel: HD 4 AC 6 HP 4d6", "and not as 4d6"),
        ("Eel: HD 2 AC 5 #AT3 1d8/1d8", "number of attacks is unclear"),
    ];
    for (typed, words) in cases {
        let doubts = stat_line(typed).unwrap().doubts;
        assert!(doubts.iter().any(|it| it.to_string().contains(words)), "{typed}: {doubts:?}");
    }
}
