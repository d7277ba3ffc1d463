use crate::reading::amounts::{amount, leading_amount, range_as_dice};
use crate::reading::clean::{normal_line, normal_lines};

fn read(typed: &str) -> String {
    amount(typed).map_or_else(|error| error.to_string(), |formula| formula.to_string().replace(' ', ""))
}

#[test]
fn numbers_dice_and_ranges_are_amounts() {
    let rows = [
        ("1,200", "1200"),
        (" Four ", "4"),
        ("a pair of", "2"),
        ("a dozen", "12"),
        ("two dozen", "24"),
        ("half a dozen", "6"),
        ("twenty-five", "25"),
        ("a hundred", "100"),
        ("one thousand two hundred and six", "1206"),
        ("−2", "-2"),
        ("D6", "1d6"),
        ("2d4 + 1", "2d4+1"),
        ("4d6kh3", "4d6kh3"),
        ("3d6x10", "3d6×10"),
        ("2d6\u{a0}× 1,000", "2d6×1000"),
        ("1d4+1 x 10", "(1d4+1)×10"),
        ("1-6", "1d6"),
        ("2–8", "2d4"),
        ("2 — 7", "1d6+1"),
        ("3 to 12", "3d4"),
        ("3-6", "1d4+2"),
        ("2-6", "2d3"),
        ("4-10", "2d4+2"),
        ("1-5", "1d5"),
        ("0-3", "1d4-1"),
        ("10-20", "2d6+8"),
        ("100-600", "1d6×100"),
        ("2,000-12,000", "2d6×1000"),
        ("1-4 x 50", "1d4×50"),
    ];
    for (typed, expected) in rows {
        assert_eq!(read(typed), expected, "{typed}");
    }
}

#[test]
fn what_is_no_amount_is_refused_with_its_cause() {
    for typed in ["", "some", "5 goblins", "8-2", "1,5", "1.5", "99999999999999999999"] {
        assert!(read(typed).contains("is not an amount"), "{typed}");
    }
    assert!(read("2000d6").contains("Too many dice"));
    assert!(read(&"1".repeat(201)).contains("not 201"));
}

#[test]
fn the_dice_of_a_range_have_its_ends() {
    for (least, most) in (0..=130).flat_map(|most| (0..most).map(move |least| (least, most))) {
        assert_eq!(range_as_dice(least, most).unwrap().range(), (least, most));
    }
    assert_eq!([range_as_dice(3, 3), range_as_dice(-1, 4), range_as_dice(0, i64::MAX)], [None, None, None]);
}

#[test]
fn a_leading_amount_leaves_what_follows_it() {
    let rows = [
        ("40gp", "40", "gp"),
        ("5, 200", "5", ", 200"),
        ("5x 20gp", "5", "x 20gp"),
        ("1-4/2-8", "1d4", "/2-8"),
        ("1d6 + poison", "1d6", " + poison"),
        ("1d6 + 10% rot", "1d6", " + 10% rot"),
        ("1d6 +2 (strong)", "1d6 + 2", " (strong)"),
        ("1d4 +1 arrows", "1d4", " +1 arrows"),
        ("a pair of owls", "2", " owls"),
    ];
    for (text, expected, rest) in rows {
        let (formula, after) = leading_amount(text).unwrap();
        assert_eq!((&*formula.to_string(), after), (expected, rest), "{text}");
    }
    assert_eq!([leading_amount("tent"), leading_amount("a dagger")], [None, None]);
}

#[test]
fn pasted_text_is_evened_out() {
    let pasted = "HD 2\\*\u{a0} \r\n 2 × ﬂail\t1–6, 30’";
    assert_eq!(normal_lines(pasted), "HD 2*\n2 x flail 1-6, 30'");
    assert_eq!(normal_line(pasted), "HD 2* 2 x flail 1-6, 30'");
}
