//! Replies fit, keep every total, and show labels as typed.

use super::{Loaded, line, replies, roll};
use crate::markdown::plain;

/// The reply to a roll whose dice count down from their highest face, and its totals.
fn reply(text: &str) -> (String, Vec<i64>) {
    let mut thrown = 0;
    let mut dice = Loaded(|sides| {
        thrown += 1;
        sides - thrown % sides
    });
    let rolled = line(text).roll(&mut dice).unwrap();
    let reply = rolled.render(1_500);
    assert!(reply.chars().count() <= 1_500, "{text}");
    (reply, rolled.totals())
}

#[test]
fn repeats_share_a_label_and_count_their_successes() {
    let reply = "doors:\n1d6 [2] = **2** vs ≤ 2: success\n1d6 [5] = **5** vs ≤ 2: failure\n1 success in 2";
    replies(&["2#2:6 doors"], &[(6, &[2, 5])], reply);
}

#[test]
fn a_label_is_shown_as_typed() {
    for label in ["@everyone", "<@&123>", "a`b", "||x||", "[a](b)", "a **b** ~~c~~ \\"] {
        let reply = roll(&format!("1d6 {label}"), &[(6, &[1])]).render(1_500);
        assert_eq!(plain(&reply), format!("{label}: 1d6 [1] = 1"));
        assert!(!reply.starts_with(label) && !reply.contains("||") && !reply.contains("]("), "{reply}");
    }
}

#[test]
fn a_large_pool_says_how_many_dice_are_not_shown() {
    let (reply, totals) = reply(&format!("1000d1000000 {}", "_".repeat(900)));
    let hidden = 1_000 - reply.matches(", ").count();
    assert!(reply.ends_with(&format!("… {hidden} more not shown] = **{}**", totals[0])), "{reply}");
}

#[test]
fn many_repeats_keep_their_totals_in_bold() {
    let (reply, totals) = reply("100#4d6kh3");
    let totals: Vec<_> = totals.iter().map(|total| format!("= **{total}**")).collect();
    assert_eq!(reply, format!("4d6kh3, 100 times: {}\nThe dice are left out to fit.", totals.join(", ")));
}

#[test]
fn the_largest_rolls_keep_every_total_and_say_what_is_left_out() {
    let labelled = format!("100#1000d1000000>=5 {}", "_".repeat(1_900));
    for text in [&labelled, "100#1d2+999999999990>1", &["d9*9999999999"; 100].join(";")] {
        let (reply, totals) = reply(text);
        let mut shown = reply.split(|c: char| !c.is_ascii_digit());
        assert!(totals.iter().all(|total| shown.any(|number| number == total.to_string())), "{reply}");
        assert!(reply.contains("left out"), "{reply}");
    }
}
