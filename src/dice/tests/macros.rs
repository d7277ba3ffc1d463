use super::{Sheet, reads_as, refuses};
use crate::dice::{Line, check_macro_name};

#[test]
fn a_macro_can_be_the_whole_line() {
    reads_as(&["sneak", "SNEAK"], "2d6 # sneak attack");
    reads_as(&["stats"], "2#3d6 # scores");
    reads_as(&["listen"], "1d6 <= 1");
    reads_as(&["volley"], "1d20 # hit; 1d6 # damage");
    reads_as(&["Меч"], "1d8");
}

#[test]
fn what_is_typed_around_a_macro_applies_to_it() {
    reads_as(&["stats for Gorm"], "2#3d6 # for Gorm");
    reads_as(&["3#stats", "3 stats"], "6#3d6 # scores");
    reads_as(&["sneak-attack adv >= 15"], "2d20kh1 - 1 + 4 >= 15");
}

#[test]
fn a_plain_macro_is_a_term_in_its_own_brackets() {
    reads_as(&["sneak+2"], "2d6 + 2");
    reads_as(&["sneak-2"], "2d6 - 2");
    reads_as(&["1d20+bless"], "1d20 + 1d4");
    reads_as(&["backstab", "sword x 2"], "(1d8 + 2) × 2");
    refuses(&["stats+1", "1+listen", "volley*2", "listen>2"], "Roll it on its own");
}

#[test]
fn a_fault_in_a_macro_names_it() {
    refuses(&["1d6+broken"], "\nIn the macro “broken”: 1d▸0");
}

#[test]
fn recursion_and_blow_up_are_refused() {
    refuses(&["ping"], "uses itself");
    let (many, padded) = (|name| [name; 50].join("+"), format!("1{}", " ".repeat(1_000)));
    let sheet = Sheet(&[("a", &many("b")), ("b", &many("c")), ("c", &many("1")), ("wide", &padded)]);
    let error = |text| Line::parse(text, &sheet).unwrap_err().to_string();
    assert!(error("a").contains("Too many numbers"));
    assert!(error("wide+wide+wide+wide").contains("4,004, and the most allowed is 4,000"));
}

#[test]
fn every_allowed_name_can_be_called() {
    for name in
        ["sneak", "Bow2", "long_bow", "str-check", "dagger", "dfg", "меч", "剣", "ดาบใหญ่", "xbow", "max"]
    {
        assert_eq!(check_macro_name(name), Ok(()), "{name}");
        let sheet = Sheet(&[(&name.to_lowercase(), "1d8")]);
        assert_eq!(Line::parse(&format!("{name}; 1+{name}"), &sheet).unwrap().to_string(), "1d8; 1 + 1d8");
    }
}

#[test]
fn a_name_is_one_word_that_is_not_notation() {
    for name in
        ["d20", "2D6", "dF", "ｄ６", "str", "Level", "adv", "k3", "x2", "12", "sneak-2", "a-d6", "roll"]
    {
        assert!(check_macro_name(name).unwrap_err().to_string().contains("could be read as"), "{name}");
    }
    for name in ["", "two words", "a+b", "-a", "a-", "2h", "@a", &"a".repeat(51)] {
        assert!(check_macro_name(name).unwrap_err().to_string().contains("one word"), "{name}");
    }
}
