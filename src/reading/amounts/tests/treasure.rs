use super::{assert_rows, shown};
use crate::dice::{Formula, NoScope};
use crate::reading::amounts::{Doubt, Good, treasure_line};

fn read(typed: &str) -> String {
    treasure_line(typed).map_or_else(|error| error.to_string(), |hoard| shown(&hoard.goods))
}

#[test]
fn coins_are_found_however_they_are_printed() {
    let rows = [
        ("The kettle holds 3,150 sp, 60gp, 2 quills and a copper key.", "3150 sp, 60 gp"),
        ("70 CP; 8 EP + 2 pp · 11 g.p.", "70 cp, 8 ep, 2 pp, 11 gp"),
        ("Under the mat lie 1,400\nsilver pieces and twelve old gold coins", "1400 sp, 12 gp"),
        ("**CP:** 300, **SP:** 20", "300 cp, 20 sp"),
        ("2d6 × 100 sp, (1d4+1)x10 gp and 100–600 cp", "2d6 × 100 sp, (1d4 + 1) × 10 gp, 1d6 × 100 cp"),
        ("Room 3 - 50 gp hidden in a boot", "50 gp"),
        ("240 gold suns and 1.5k silver", "240 gp, 1500 sp"),
        ("gold coins (450 gp total)", "450 gp"),
        ("a purse (9 gp, 4 sp)", "9 gp, 4 sp"),
        ("900 sp (90 gp) in two sacks", "900 sp"),
        ("a gold ring, 50 gp in loose change", "50 gp"),
        ("The newts have a total of 31 ep.", "31 ep"),
        ("2 sacks (60 gp each) and an iron chest (500 sp)", "60 × 2 gp, 500 sp"),
        ("4 lean orcs (AC 6, hp 5, 7, 2 spears, 1d6 sp each)", "1d6 × 4 sp"),
        ("3 jars, each holding 200 cp", "200 × 3 cp"),
        ("a silver key, 2 ropes (30 feet), a map (p. 88), 2 gold and jet pins", ""),
    ];
    assert_rows(&rows, read);
}

#[test]
fn a_price_goes_to_its_thing() {
    let rows = [
        (
            "35 ep, five beryls (40 gp each) and a comb worth 1,025gp",
            "35 ep, 5 <beryls> 40 gp each, <comb> 1025 gp",
        ),
        ("14 buttons worth a total of 70 gp", "14 <buttons> 70 gp"),
        (
            "a 75 gp lute, 5x 20gp gems, 3 furs @ 8 gp",
            "<lute> 75 gp, 5 <gems> 20 gp each, 3 <furs> 8 gp each",
        ),
        ("a pair of owl masks, each valued at 60 gp", "2 <owl masks> 60 gp each"),
        ("Six stools, carved with eels and gilded, are worth 15 gp apiece.", "6 <stools> 15 gp each"),
        ("There are 4 horns here. Each is worth 9 gp.", "4 <horns> 9 gp each"),
        ("three bales of felt, each one worth 30 gp", "3 <bales of felt> 30 gp each"),
        ("3 gems of 50 gp each; two 20 gp. pearls", "3 <gems> 50 gp each, 2 <pearls> 20 gp each"),
        ("The rug weighs 300 coins and is worth 200 gp.", "<rug> 200 gp"),
        ("9 old gold coins worth 5 gp each", "9 <rare coins> 5 gp each"),
        ("gems: 10gp x 6, 2 x 90gp, 4 gp", "6 <gems> 10 gp each, 2 <gems> 90 gp each, 4 gp"),
        ("2 rubies worth 500 gp and 100 gp in coins", "2 <rubies> 500 gp, 100 gp"),
        ("The trove consists of one cloudy opal worth 45 gp", "1 <cloudy opal> 45 gp"),
        ("a collar set with three beryls (90 gp)", "<collar set with three beryls> 90 gp"),
        ("400 gold pieces' worth of furs", "<furs> 400 gp"),
        ("a bag of 8 teeth (2 gp ea.)", "8 <teeth> 2 gp each"),
        ("a ring and a pin worth 50 gp each", "<ring> 50 gp, <pin> 50 gp"),
        ("2 jades (30 gp, 80 gp)", "<jades> 30 gp, <jades> 80 gp"),
        ("3 opals worth 10, 50 and 100 gp, 7 gp", "<opals> 10 gp, <opals> 50 gp, <opals> 100 gp, 7 gp"),
        ("5 gems (2 x 10 gp, 3 at 50 gp)", "2 <gems> 10 gp each, 3 <gems> 50 gp each"),
        ("5 gems: 2 worth 10 gp each and 3 worth 50 gp each", "2 <gems> 10 gp each, 3 <gems> 50 gp each"),
        ("a box (3 pearls at 20 gp each, 14 sp)", "3 <pearls> 20 gp each, 14 sp"),
        ("300 gp in gems and 80 gp worth of pepper", "<gems> 300 gp, <pepper> 80 gp"),
        ("12 lbs of mace, worth 5 gp per pound", "12 <lbs of mace> 5 gp each"),
        (
            "- Jet idol: 90 gp\n- Large, flawed ruby – 200 gp\n- 6 gp",
            "<Jet idol> 90 gp, <Large, flawed ruby> 200 gp, 6 gp",
        ),
        ("a seal worth 20 gp, or 100 gp if returned to the abbot", "<seal> 20 gp"),
        ("a seal (20 gp; 100 gp to the abbot), 4 gp. Total: 24 gp", "<seal> 20 gp, 4 gp"),
        (
            "a narrow runner of faded crimson wool from beyond the eastern passes (30 gp)",
            "<narrow runner of faded crimson wool> 30 gp",
        ),
    ];
    assert_rows(&rows, read);
}

#[test]
fn a_finder_sees_a_valuable_without_its_secret() {
    for (name, seen) in [
        ("gold ring with a hidden needle", "gold ring"),
        ("necklace coated in contact poison", "necklace"),
        ("gold plated fake crown", "gold plated crown"),
        ("phantasmal, booby-trapped goblet", "goblet"),
        ("crown (it screams)", "crown"),
        ("harp that sings", "harp"),
        ("crown guarded by a wraith", "crown"),
        ("vial of poison", "vial of poison"),
        ("statue of the Hidden God", "statue of the Hidden God"),
    ] {
        assert_eq!(crate::reading::amounts::at_a_glance(name), seen);
    }
}

#[test]
fn magic_is_kept_without_a_price() {
    let rows = [
        ("a +1 mace, 2 potions of healing and a rope", "<mace> +1, 2 <potions of healing> magic"),
        ("*ring of protection*, a ring of keys, an empty scroll case", "<ring of protection> magic"),
        ("sword +1, +3 vs. eels; shield, +2", "<sword (+3 vs. eels)> +1, <shield> +2"),
        ("A wand of sparks (7 charges) lies under the bed.", "<wand of sparks (7 charges)> magic"),
        ("a scroll of sleep in a bone tube", "<scroll of sleep> magic"),
        ("A wall of magical fog, left by a magic-user.", ""),
    ];
    assert_rows(&rows, read);
}

#[test]
fn other_words_are_left_over() {
    let hoard = treasure_line("The kettle holds 60 gp, 2 quills, a comb (5 gp) and a copper key.").unwrap();
    assert_eq!(hoard.left_over, ["The kettle", "2 quills", "a copper key"]);
}

#[test]
fn a_second_reading_is_owned_up_to() {
    let times = Formula::parse("4", &NoScope).unwrap();
    let rows = [
        ("6 gems (600 gp)", Doubt::PriceForAll("gems".into())),
        ("masks worth 5 gp each", Doubt::NoCount("masks".into())),
        ("a seal (20 gp, or 100 gp to the abbot)", Doubt::SecondPrice("100 gp".into())),
        ("a pouch (15 gp)", Doubt::CoinsNotPrice("15 gp".into())),
        ("An oak harp, 90 gp", Doubt::CoinsNotPrice("90 gp".into())),
        ("Harp: 90 gp", Doubt::CoinsNotPrice("90 gp".into())),
        ("each carries 1d4 cp", Doubt::CoinsCountedOnce("1d4 cp".into())),
        ("4 guards with 6 sp each", Doubt::CoinsMultiplied { coins: "6 sp".into(), times }),
    ];
    for (typed, doubt) in rows {
        assert_eq!(treasure_line(typed).unwrap().doubts, [doubt], "{typed}");
    }
}

#[test]
fn a_line_past_a_limit_is_refused() {
    assert!(read(&"a".repeat(2_001)).contains("not 2001"));
    assert!(read(&"1 gp, ".repeat(201)).contains("not 201"));
    assert!(read("5,000 gems (1 gp each)").contains("not 5000"));
    assert!(read("a gem worth 9,000,000,000 gp").contains("not 9000000000"));
}

#[test]
fn figures_around_a_sum_are_told_from_it() {
    let rows = [
        ("Loot: PP 5, GP 70, CP 1,100", "5 pp, 70 gp, 1100 cp"),
        ("2 Mud Trolls- 21, 30, 400 sp", "400 sp"),
        ("2 gems: 21, 30 sp", "<gems> 21 sp, <gems> 30 sp"),
        ("8 beryls (50 gp each = 400 gp)", "8 <beryls> 50 gp each"),
        ("2 cups valued at 15 gold suns each", "2 <cups> 15 gp each"),
        ("The niche holds 3 jade owls and 9 sp. The owls are worth 20 gp each.", "9 sp, 3 <owls> 20 gp each"),
    ];
    assert_rows(&rows, read);
}

#[test]
fn words_about_a_thing_stay_with_it() {
    let rows = [
        ("axe -1 cursed, jet ring (9 gp)", "<axe (cursed)> -1, <jet ring> 9 gp"),
        ("spear +2 giant slayer; bow +1/+2 vs eels", "<spear (giant slayer)> +2, <bow (+2 vs eels)> +1"),
        ("A tin ring lies here. The ring is magical, but cursed.", "<tin ring (cursed)> magic"),
        ("a torc (80 gp). It radiates magic.", "<torc> magic 80 gp"),
        ("a ring (20 gp), which is actually a ring of flying", "<ring of flying> magic 20 gp"),
        ("a gem (5 gp). Inside the jar is a wand.", "<gem> 5 gp, <wand> magic"),
        ("Cloak of the Moth (magic), map VIII (magic)", "<Cloak of the Moth> magic, <map VIII> magic"),
        ("a bone knife (as dagger +2)", "<bone knife (as dagger +2)> +2"),
    ];
    assert_rows(&rows, read);
    let hoard = treasure_line("a ruby (50 gp) that burns its bearer").unwrap();
    assert!(matches!(&hoard.goods[..], [Good::Thing(it)] if it.remarks == ["that burns its bearer"]));
}

#[test]
fn a_total_before_its_parts_is_not_counted() {
    let rows = [
        ("300 gp (1,000 sp, 2 gems (100 gp each))", "1000 sp, 2 <gems> 100 gp each"),
        ("Worth 300 gp: 1,000 sp, a comb (200 gp)", "1000 sp, <comb> 200 gp"),
        ("250 gp in all, made up of 1,000 sp and 150 gp", "1000 sp, 150 gp"),
        ("Chest: 100 gp, 500 sp, 5,000 cp", "100 gp, 500 sp, 5000 cp"),
    ];
    assert_rows(&rows, read);
}

#[test]
fn local_coins_and_fixtures_are_told_from_things() {
    let rows = [
        ("3 silver stars, 2 gold crowns and a cup (7 gold moon value)", "3 sp, <cup> 7 gp"),
        ("3 (base 10 gp) onyxes", "3 <onyxes> 10 gp each"),
        ("The altar is set with 4 pearls (20 gp each)", "4 <pearls> 20 gp each"),
        ("A gate studded with 4 nails (8 gp)", "4 <nails> 8 gp"),
    ];
    assert_rows(&rows, read);
}

#[test]
fn a_list_within_an_entry_stays_with_it() {
    let rows = [
        ("axe +1, +2 vs gnolls, ogres and trolls; 5 gp", "<axe (+2 vs gnolls, ogres and trolls)> +1, 5 gp"),
        ("2 potions (growth, speed)", "<potion of growth> magic, <potion of speed> magic"),
        ("A scroll: web, shield and fly, 20 gp", "<scroll (web, shield and fly)> magic, 20 gp"),
    ];
    assert_rows(&rows, read);
}

#[test]
fn a_sum_that_is_only_spoken_of_raises_a_doubt() {
    let is_doubted = |typed| !treasure_line(typed).unwrap().doubts.is_empty();
    assert!(is_doubted("The ferryman asks 5 gp for the crossing"));
    assert!(is_doubted("The dwarf would wager 20 gp"));
    assert!(is_doubted("She gives them what she keeps at home (40 gp)"));
    assert!(!is_doubted("Under the hearth is a pot with 40 gp"));
}

#[test]
fn a_describing_word_is_the_gms_unless_it_is_known_to_be_safe() {
    let rows = [
        ("soul-stealing silver mirror", "silver mirror"),
        ("unlucky carved idol", "carved idol"),
        ("jewelled drinking horn", "jewelled drinking horn"),
    ];
    assert_rows(&rows, crate::reading::amounts::at_a_glance);
}
