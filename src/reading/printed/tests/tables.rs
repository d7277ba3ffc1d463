//! Random tables in the forms that people keep them. Every entry is invented.

use super::{check, refuses};
use crate::dice::Roller;
use crate::reading::printed::{TableDie, dice_in, monsters_in, random_table, require_text, without_commas};

fn read(text: &str) -> String {
    let table = match random_table(text) {
        Ok(table) => table,
        Err(refusal) => return refusal.to_string(),
    };
    let rows = table.rows.iter().map(|row| match row.to - row.from {
        0 => format!(" | {} {}", row.from, row.text),
        _ => format!(" | {}..{} {}", row.from, row.to, row.text),
    });
    let doubts = table.doubts.iter().map(|doubt| format!(" ? {doubt}"));
    format!("{}{}", table.die, rows.chain(doubts).collect::<String>())
}

#[test]
fn markdown_and_numbered_lines_read_the_same_with_or_without_line_breaks() {
    let cases = [
        (
            "| 2d6 | Sign |\n|---|---|\n| 2–7 | Owls |\n| **8 - 12** | Sleet |",
            "2d6 | 2..7 Owls | 8..12 Sleet",
        ),
        ("## Signs (d4)\n| | |\n|-|-|\n| 1--3 | Owls |\n| 4. | Sleet |", "1d4 | 1..3 Owls | 4 Sleet"),
        ("d4 | Sign\n---|---\n1-3 | Owls\n4 | Sleet", "1d4 | 1..3 Owls | 4 Sleet"),
        ("| 1 | Owls |\n| 2 | Sleet |", "1d2 | 1 Owls | 2 Sleet"),
        (
            "| d2 | Foe | Number | Mood |\n|--|--|--|--|\n| 1 | Owls | 2d4 | |\n| 2 | Eels | - | Shy<br>today |",
            "1d2 | 1 Owls — Number: 2d4 | 2 Eels — Shy today",
        ),
        (
            "| d4 | Sign | d4 | Sign |\n|-|-|-|-|\n| 1 | A | 3 | C |\n| 2 | B | 4 | D |",
            "1d4 | 1 A | 2 B | 3 C | 4 D",
        ),
        (
            "1. 2-8 eels\n2. A gong with 3 dents\n3. 4 owls",
            "1d3 | 1 2-8 eels | 2 A gong with 3 dents | 3 4 owls",
        ),
        ("01 - 70  Silt\n71-00\tFrost", "1d100 | 1..70 Silt | 71..100 Frost"),
        ("2d6\n2 or less: Flees\n3-11: Waits\n12+: Helps", "2d6 | 2 Flees | 3..11 Waits | 12 Helps"),
        ("11-36 Silt\n41-66 Frost", "d66 | 11..36 Silt | 41..66 Frost"),
        ("d%\n00-49 Silt\n50-99 Frost", "1d100 - 1 | 0..49 Silt | 50..99 Frost"),
        ("- **1:** Silt\n- **2-6:** Frost", "1d6 | 1 Silt | 2..6 Frost"),
        ("Weather:\n* mist\n* sleet\n* glare", "1d3 | 1 mist | 2 sleet | 3 glare"),
    ];
    check(&cases, read);
    for line_end in [" ", "\r\n", "\\n"] {
        check(&cases, |text| read(&text.replace('\n', line_end)));
    }
}

#[test]
fn rows_that_share_a_line_or_touch_their_roll_are_found() {
    let cases = [
        ("1 Eels   4 Fog\n2 Owls   5 Tar\n3 Moles", "1d5 | 1 Eels | 2 Owls | 3 Moles | 4 Fog | 5 Tar"),
        (
            "1. Eels 4. Fog\n2. Owls 5. Tar\n3. Moles 6. Ice",
            "1d6 | 1 Eels | 2 Owls | 3 Moles | 4 Fog | 5 Tar | 6 Ice",
        ),
        ("1: Eels; 2: Owls;\n3: Fog; 4: Tar", "1d4 | 1 Eels | 2 Owls | 3 Fog | 4 Tar"),
        ("1. A pit with 2 eels\n2. A nest of 3 owls", "1d2 | 1 A pit with 2 eels | 2 A nest of 3 owls"),
        ("01-60%: Eels\n61-00%: Owls", "1d100 | 1..60 Eels | 61..100 Owls"),
        ("- 1 | Eels\n- 2 | Owls", "1d2 | 1 Eels | 2 Owls"),
        ("1Eels\n2Owls\n3A gong", "1d3 | 1 Eels | 2 Owls | 3 A gong"),
        ("[d3] 1-eel, 2-owl, 3-mole", "1d3 | 1 eel | 2 owl | 3 mole"),
        ("3-legged mole\n5-eyed eel", "1d2 | 1 3-legged mole | 2 5-eyed eel"),
        (
            "# Signs\nRoll d4, then d3\n1. Eels\n2. Owls\n3. Fog",
            "1d3 | 1 Eels | 2 Owls | 3 Fog ? Left out “Roll d4, then d3”.",
        ),
    ];
    check(&cases, read);
}

#[test]
fn lists_keep_what_hangs_under_a_row() {
    let cases = [
        ("1 A pit that is\n20 feet deep\n2 A gong", "1d2 | 1 A pit that is 20 feet deep | 2 A gong"),
        ("1. A chest\n   1. Empty\n   2. Full\n2. A gong", "1d2 | 1 A chest — 1. Empty — 2. Full | 2 A gong"),
        ("### 1. Eels\n\n- Hungry\n\n### 2. Owls\n\nAsleep", "1d2 | 1 Eels — Hungry | 2 Owls — Asleep"),
        ("| 1-3\n| Eels\n|\n| 4\n| Owls\n|", "1d4 | 1..3 Eels | 4 Owls"),
        ("1. Eels\n2*. Owls", "1d2 | 1 Eels | 2 Owls"),
        ("1\nEels\n2\nOwls", "1d2 | 1 Eels | 2 Owls"),
        ("1 - 3 eels\n2 - Owls", "1d2 | 1 3 eels | 2 Owls"),
        ("1, 2 Eels\n3, 4 Owls", "1d4 | 1..2 Eels | 3..4 Owls"),
        ("d3 Finds\nrope\nnails, bent\n1,000 pins", "1d3 | 1 rope | 2 nails, bent | 3 1,000 pins"),
        ("2 eels\n3 owls\n1d6 moles", "1d3 | 1 2 eels | 2 3 owls | 3 1d6 moles"),
        ("2-8 eels\n1-6 owls", "1d2 | 1 2-8 eels | 2 1-6 owls"),
        (
            "<ol>\n<li>Eels &amp; owls</li>\n<li>[Moles](moles.md)</li>\n</ol>",
            "1d2 | 1 Eels & owls | 2 Moles",
        ),
    ];
    check(&cases, read);
}

#[test]
fn a_table_may_be_typed_on_one_line() {
    let cases = [
        ("1 Eels; 2-3 Owls; 4 Mist", "1d4 | 1 Eels | 2..3 Owls | 4 Mist"),
        ("1 eels, 2 owls, wet, 3 mist", "1d3 | 1 eels | 2 owls, wet | 3 mist"),
        ("1 Eels; 2 Owls hoot for 3 nights", "1d2 | 1 Eels | 2 Owls hoot for 3 nights"),
        ("1 Pit with 2 eels 2 Owls", "1d2 | 1 Pit with 2 eels | 2 Owls"),
        ("1-2 Eels 3. Owls 4. Mist", "1d4 | 1..2 Eels | 3 Owls | 4 Mist"),
        ("1 eels; 3 owls; 4 mist", "1d4 | 1 eels | 3 owls | 4 mist ? Nothing is listed for 2."),
        ("mist / sleet, then hail / glare", "1d3 | 1 mist | 2 sleet, then hail | 3 glare"),
        (
            "Finds: rope (old, wet), 1,200 pins, 2d6 eels",
            "1d3 | 1 rope (old, wet) | 2 1,200 pins | 3 2d6 eels",
        ),
    ];
    check(&cases, read);
}

#[test]
fn spreadsheets_are_read_whatever_their_delimiter() {
    let cases = [
        ("1,Twine\n2,\"1d4 pins, bent\"", "1d2 | 1 Twine | 2 1d4 pins, bent"),
        (
            "\u{feff}Finds;\n;\nd4;Find\n1-3;Twine, red\n4;\"Pins\nand tacks\"",
            "1d4 | 1..3 Twine, red | 4 Pins and tacks",
        ),
        ("Roll\tFind\tWorth\n1\tTwine\t2\n2\tPins\t5", "1d2 | 1 Twine — Worth: 2 | 2 Pins — Worth: 5"),
        (
            "d2, Find, Worth\n１, Twine, 2\n2.0, \"Pins, bent\", 5",
            "1d2 | 1 Twine — Worth: 2 | 2 Pins, bent — Worth: 5",
        ),
        ("Worth,Find,d4\n2,Twine,1-3\n900,Pins,4", "1d4 | 1..3 Twine — Worth: 2 | 4 Pins — Worth: 900"),
        ("min,max,result\n1,3,Twine\n4,6,Pins", "1d6 | 1..3 Twine | 4..6 Pins"),
        ("Find,Roll\nTwine,1\nPins,2", "1d2 | 1 Twine | 2 Pins"),
        ("Result\nTwine\n\"Pins, bent\"", "1d2 | 1 Twine | 2 Pins, bent ? Left out “Result”."),
    ];
    check(&cases, read);
}

#[test]
fn foundry_exports_are_read_by_range_and_keep_their_links() {
    let cases = [
        (
            r#"{"name":"Airs","formula":"1d4","results":[
                {"type":1,"collection":"RollTable","text":"Fumes","weight":1,"range":[4,4]},
                {"type":0,"text":"<p>Tar &amp; [[/r 1d6]] moths</p>","weight":1,"range":[1,3]}]}"#,
            "1d4 | 1..3 Tar & [[/r 1d6]] moths | 4 [[Fumes]]",
        ),
        (
            r#"{"name":"Airs","formula":"","results":[
                {"type":"document","name":"Fumes","documentUuid":"RollTable.a1","range":[1,1]},
                {"type":"text","name":"Tar","description":"See @UUID[RollTable.b2]{Pits} and @UUID[Actor.c3]{Moth}","range":[2,2]}]}"#,
            "1d2 | 1 [[Fumes]] | 2 Tar — See [[Pits]] and Moth",
        ),
        (
            r#"{"formula":"1d2 + @luck","results":[{"text":"Tar","weight":3},{"text":"Musk"}]}"#,
            "1d4 | 1..3 Tar | 4 Musk ? Could not roll “1d2 + \\@luck”: took the die from the rows.",
        ),
    ];
    check(&cases, read);
}

#[test]
fn gaps_overlaps_and_skipped_lines_are_named_and_nothing_is_renumbered() {
    let cases = [
        (
            "d8\n1-3 Eels\n3-4 Owls\n6 Mist",
            "1d8 | 1..3 Eels | 3..4 Owls | 6 Mist ? More than one row is listed for 3: the first is used. \
             ? Nothing is listed for 5. ? Nothing is listed for 7 to 8.",
        ),
        (
            "| d2 | |\n|-|-|\n| 1-2 | Eels |\n| 3 | Owls |",
            "1d2 | 1..2 Eels | 3 Owls ? The die cannot reach 3 without a modifier.",
        ),
        (
            "1. Eels\n2. Owls\n\nMore\n1. Mist\n2. Tar",
            "1d2 | 1 Eels | 2 Owls ? Left out “More” and 2 more lines.",
        ),
        (
            "| d2 | Foe | d2 | Mood |\n|-|-|-|-|\n| 1 | Eels | 1 | Wet |\n| 2 | Owls | 2 | Dry |",
            "1d2 | 1 Eels | 2 Owls ? Left out “1 Wet” and 1 more line.",
        ),
        (
            "d4,Find\n1,Eels\n02-Mar,Owls\n4,Mist",
            "“02-Mar” is a date: a spreadsheet turns a range such as `1-2` into one. Format that column as text, type its ranges again, and save it.",
        ),
        (
            "1-4 Eels\n5+ Owls",
            "1d6 | 1..4 Eels | 5..6 Owls ? It names no die, and its rows are open-ended: took 1d6.",
        ),
        (
            "1-100 Eels\n101 Owls",
            "1d100 | 1..100 Eels | 101 Owls ? The die cannot reach 101 without a modifier.",
        ),
        ("1. Eels\n1. Owls", "1d2 | 1 Eels | 2 Owls ? Every row is numbered 1: gave each the same chance."),
        (
            "Finds (d6):\n- Eels\n- Owls",
            "1d2 | 1 Eels | 2 Owls ? It names 1d6, but lists 2 rows with no numbers: gave each the same chance.",
        ),
    ];
    check(&cases, read);
}

#[test]
fn what_is_no_table_or_is_past_a_limit_is_refused() {
    let (large, many, wide) =
        ("a".repeat((256 << 10) + 1), "a\n".repeat(1_001), format!("a\n{}", "b".repeat(1_001)));
    let cases = [
        ("", "is not a table"),
        ("eels", "is not a table"),
        (r#"{"name": "Airs", "results": ["#, "damaged at line 1"),
        (r#"{"name": "Moth", "type": "npc"}"#, "not a table from Foundry"),
        ("1 Eels\n2-99999 Owls", "A roll on a table"),
        (&large, "size in bytes"),
        (&many, "from 1 to 1000, not 1001"),
        (&wide, "It starts “bbb"),
    ];
    refuses(&cases, random_table);
}

#[test]
fn a_d66_rolls_one_die_for_each_digit() {
    struct Faces(Vec<u32>);
    impl Roller for Faces {
        fn roll(&mut self, sides: u32) -> u32 {
            assert_eq!(sides, 6);
            self.0.remove(0)
        }
    }
    let die = TableDie::parse("D66").unwrap();
    let thrown = die.roll(&mut Faces(vec![2, 5])).unwrap();
    assert_eq!((thrown.total, thrown.working.as_str()), (25, "d66 [2, 5]"));
    assert_eq!((die.results().len(), &die.results()[5..7]), (36, &[16, 21][..]));
    assert_eq!(TableDie::parse("1d66").unwrap().results().len(), 66);
}

#[test]
fn only_dice_that_are_meant_to_be_rolled_are_found_in_an_entry() {
    let cases = [
        ("2d6 eels and d4+1 owls", "2d6=2d6, d4+1=1d4 + 1"),
        ("é 1d6×10 gp, 3d6 x 1,000 cp", "1d6×10=1d6 × 10, 3d6 x 1,000=3d6 × 1000"),
        ("2–8 eels with 1-3 owls", "2–8=2d4, 1-3=1d3"),
        ("2-8 (2d4) eels", "2-8 (2d4)=2d4"),
        ("Eels (1-6)", "1-6=1d6"),
        ("Eels — Number: 4-24", "4-24=4d6"),
        ("1d4 +1 arrows", "1d4=1d4"),
        ("[[/r 1d6]] moths, [[2d4]] eels", "[[/r 1d6]]=1d6, [[2d4]]=2d4"),
        ("Eel shoal 6-15", "6-15=1d10 + 5"),
        ("Eels — Level: 1-3", ""),
        ("see room 2-8", ""),
        ("3-in-6 chance, or 1-2 in 6", ""),
        ("awake on 1-2 on 1d6", ""),
        ("[[d6 Signs]] by the road20", ""),
    ];
    check(&cases, |text| {
        let found = dice_in(text).into_iter().map(|(place, dice)| format!("{}={dice}", &text[place]));
        found.collect::<Vec<_>>().join(", ")
    });
}

#[test]
fn a_header_with_no_rows_is_refused() {
    let cases = ["d8,Smell", "Roll;Smell;Source\n", "2d6\tSmell"].map(|typed| (typed, "is not a table"));
    refuses(&cases, random_table);
}

#[test]
fn a_number_in_a_title_or_an_entry_is_no_roll() {
    let cases = [
        ("1 - Fog\n2 - 2-8 eels\n3 - Hail", "Fog; 2-8 eels; Hail"),
        ("Table 3 1 Fog 2-3 Eels 4 Hail", "Fog; Eels; Hail"),
        ("Weather Table 1 Fog 2-3 Eels 4 Hail", "Fog; Eels; Hail"),
    ];
    check(&cases, |typed| {
        let table = random_table(typed).unwrap();
        assert!(table.doubts.is_empty(), "{typed}");
        table.rows.into_iter().map(|row| row.text).collect::<Vec<_>>().join("; ")
    });
}

#[test]
fn rows_are_found_across_a_page_in_quotes_and_in_narrow_columns() {
    let cases = [
        ("| 2 | 3-11 | 12 |\n|-|-|-|\n| Owls | Eels | Sleet |", "2d6 | 2 Owls | 3..11 Eels | 12 Sleet"),
        ("| d4 | 1-3 | 4 |\n|-|-|-|\n| Sign | Owls | Eels |", "1d4 | 1..3 Owls | 4 Eels"),
        (
            "| dice: 1d4 | Sign | d4 | Sign |\n|-|-|-|-|\n| 1 | A | 3 | C |\n| 2 | B | 4 | D |",
            "1d4 | 1 A | 2 B | 3 C | 4 D",
        ),
        ("> > 1. Owls\n> > 2. Eels", "1d2 | 1 Owls | 2 Eels"),
        (
            "• Owls have\nbeen seen\nat noon\nof late.\n• Eels walk\nby night\nin the\nlanes.",
            "1d2 | 1 Owls have been seen at noon of late. | 2 Eels walk by night in the lanes.",
        ),
    ];
    check(&cases, read);
}

#[test]
fn a_spreadsheets_header_is_found_and_says_what_each_column_is() {
    let cases = [
        ("Odds,5-6,\nLevel,Foe,d4\n2,Eel,1-3\n1,Owl,4", "1d4 | 1..3 Eel — Level: 2 | 4 Owl — Level: 1"),
        ("Number,Monster\n2d4,Eel\n3,Owl", "1d2 | 1 Eel — Number: 2d4 | 2 Owl — Number: 3"),
        ("d2,Find,Weight\n1,Tar,9\n2,Pin,1", "1d2 | 1 Tar — Weight: 9 | 2 Pin — Weight: 1"),
        (
            "Foe;Chance\nEel;75%\nOwl;25%",
            "1d100 | 1..75 Eel | 76..100 Owl ? Took the column “Chance” as each row's chance of coming up.",
        ),
        (
            "near,far\nA cry.,\"Mist, low.\"\nA bell.,Smoke.",
            "1d2 | 1 A cry. — Mist, low. | 2 A bell. — Smoke. ? Left out “near, far”.",
        ),
        (
            "Eel,wet\nOwl,dry",
            "1d2 | 1 Eel — wet | 2 Owl — dry ? Took “Eel, wet” as a row. If it is the header, delete it and add the table again.",
        ),
        (
            "Weight,Foe\n2,Eel\nn/a,Bat\n1,Owl",
            "1d3 | 1..2 Eel | 3 Owl ? Took the column “Weight” as each row's chance of coming up. ? Left out “Bat”.",
        ),
        ("Encounter\nEel\nOwl", "1d2 | 1 Eel | 2 Owl ? Left out “Encounter”."),
        ("1 Eel HD 2 AC 8; 2 Caf&eacute;", "1d2 | 1 Eel HD 2 AC 8 | 2 Café"),
    ];
    check(&cases, read);
}

#[test]
fn dates_and_files_that_are_not_text_are_refused_by_name() {
    let dates = ["Jan-15", "1/2/2026", "2026-01-02", "01. Feb", "46054"]
        .map(|date| format!("d6;Foe\n{date};Eel\n3;Owl"));
    refuses(&dates.each_ref().map(|text| (text.as_str(), "is a date")), random_table);
    let files = [
        ("PK\u{3}\u{4}xl/", "a workbook"),
        ("PK\u{3}\u{4}word/document.xml", "word processor"),
        ("%PDF-1.7", "a PDF"),
        ("{\\rtf1 1 Eel}", "rich text"),
    ];
    refuses(&files, |text| require_text(text.as_bytes()));
}

#[test]
fn a_foundry_pack_is_read_only_if_it_holds_its_results() {
    let listed = r#"{"_id":"t","formula":"1d1","results":["a1b2c3d4e5f6g7h8"]"#;
    let result = r#"{"_id":"a1b2c3d4e5f6g7h8","type":"document","name":"Again","documentUuid":"RollTable.t","range":[1,1]}"#;
    assert_eq!(read(&format!(r#"{listed},"embedded":[{result}]}}"#)), "1d1 | 1 [[this table]]");
    refuses(
        &[(&format!("{listed}}}"), "Foundry pack"), ("_id: t\nresults:\n  - a", "Foundry pack")],
        random_table,
    );
}

#[test]
fn an_entry_names_its_monsters_and_their_numbers() {
    let cases = [
        ("8 lean, hungry eels", "eel 8"),
        ("A lone owl", "owl 1"),
        ("A swarm of eels", "eel"),
        ("Eel, Cave — Level: 2 — No.: 5", "cave eel 5"),
        ("Eel shoal (7)", "eel 7"),
        ("2 eels with 3 tame owls and an eel", "eel 2, owl 3, eel 1"),
        ("Owl — Level: 2", "owl"),
        ("3 dead eels, 2 owl skulls", ""),
        ("You hear owls", ""),
    ];
    let known = |name: &str| {
        let name = without_commas(name).to_lowercase();
        ["eel", "cave eel", "owl"].into_iter().find(|it| *it == name.trim_end_matches('s'))
    };
    check(&cases, |entry| {
        let shown =
            |(name, count): (&str, Option<i64>)| count.map_or(name.to_owned(), |it| format!("{name} {it}"));
        crate::text::list(monsters_in(entry, known).into_iter().map(shown))
    });
}
