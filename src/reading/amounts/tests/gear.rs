use super::{assert_rows, is_known, shown};
use crate::reading::amounts::{Coin, Doubt, gear_list};

fn read(typed: &str) -> String {
    gear_list(typed, &is_known).map_or_else(|error| error.to_string(), |list| shown(&list.goods))
}

#[test]
fn counts_and_bonuses_come_out_of_a_name_and_measures_stay_in() {
    let rows = [
        ("20 arrows", "20 <arrows>"),
        ("a quiver of 20 arrows +1", "20 <arrows> +1"),
        ("1 case of 30 bolts", "30 <bolts>"),
        (
            "torch (6), torch x3, torch × 3, 3x torch, 3 x torch",
            "6 <torch>, 3 <torch>, 3 <torch>, 3 <torch>, 3 <torch>",
        ),
        ("1d4 darts, a dozen eggs, Two Daggers", "1d4 <darts>, 12 <eggs>, 2 <Daggers>"),
        ("a pair of boots, a pair of daggers", "<pair of boots>, 2 <daggers>"),
        ("Long Sword+2, +1 mace, axe (+1), sword −1", "<Long Sword> +2, <mace> +1, <axe> +1, <sword> -1"),
        ("sword +1, +3 vs trolls", "<sword (+3 vs trolls)> +1"),
        ("1d4 +1 arrows", "1d4 <arrows> +1"),
        ("whip (1d4), 1/2 loaf, 100 silver spoons", "<whip (1d4)>, <1/2 loaf>, 100 <silver spoons>"),
        ("rations (7 days)", "<rations (7 days)>"),
        ("10’ pole, ten-foot pole, 10 foot pole", "<10' pole>, <ten-foot pole>, <10 foot pole>"),
        ("50 ft rope, rope (50'), 2 50ft ropes", "<50 ft rope>, <rope (50')>, 2 <50ft ropes>"),
        ("Seven League Boots, one-eyed doll, key 12", "<Seven League Boots>, <one-eyed doll>, <key 12>"),
        (
            "2 silver daggers, 30 silver arrows, gold ring",
            "2 <silver daggers>, 30 <silver arrows>, <gold ring>",
        ),
        (
            "St. Oda's finger, **x**, @everyone, 🗡️, 火把",
            "<St. Oda's finger>, <**x**>, <@everyone>, <🗡>, <火把>",
        ),
        ("item 1, item 2, x-ray lens, map w/ notes", "<item 1>, <item 2>, <x-ray lens>, <map w/ notes>"),
    ];
    assert_rows(&rows, read);
}

#[test]
fn a_list_is_parted_only_between_things() {
    let rows = [
        ("sword and shield", "<sword>, <shield>"),
        ("silver dagger & shield", "<silver dagger>, <shield>"),
        ("flint and steel", "<flint and steel>"),
        ("rope and 3 spikes and 5 gp", "<rope>, 3 <spikes>, 5 gp"),
        ("rope; lamp,, and oil.", "<rope>, <lamp>, <oil>"),
        ("- rope\r\n- 2 lamps\n* oil", "<rope>, 2 <lamps>, <oil>"),
        ("lamp (brass, dented), oil", "<lamp (brass, dented)>, <oil>"),
        ("sword, +1, shield, +2 dagger", "<sword> +1, <shield>, <dagger> +2"),
        ("rope, 50', 10' pole", "<rope 50'>, <10' pole>"),
        (
            "2-handed sword, 2 handed sword, 2H sword",
            "<two-handed sword>, <two-handed sword>, <two-handed sword>",
        ),
        ("sword, two-handed", "<two-handed sword>"),
        ("2 swords, 2-handed +1", "2 <two-handed swords> +1"),
        ("sword, two-handed sword", "<sword>, <two-handed sword>"),
        ("mail, chain, bow, long, rations, iron", "<chain mail>, <long bow>, <iron rations>"),
        ("crossbow, bolts, crossbow, stones, sling", "<crossbow>, <bolts>, <crossbow>, <stones>, <sling>"),
        ("sword, chain, shield", "<sword>, <chain>, <shield>"),
    ];
    assert_rows(&rows, read);
}

#[test]
fn a_price_is_not_coins() {
    let rows = [
        ("1 gp", "1 gp"),
        ("40 sp, 1,200GP, 3 platinum pieces, 7 copper, 9 coins", "40 sp, 1200 gp, 3 pp, 7 cp, 9 gp"),
        ("5 gp 3 sp and 2 e.p.", "5 gp, 3 sp, 2 ep"),
        ("3d6x10 gp, 2.5 gp, 2k gold", "3d6 × 10 gp, 25 sp, 2000 gp"),
        ("gold coins (30 gp)", "30 gp"),
        ("necklace worth 1,200 gp", "<necklace> 1200 gp"),
        ("necklace, worth 1,200 gp, 8 gp", "<necklace> 1200 gp, 8 gp"),
        ("500 gp gem", "<gem> 500 gp"),
        ("500 gp gold and jet flute", "<gold and jet flute> 500 gp"),
        ("gem (50 gp), ruby 90gp, flute 5 gp", "<gem> 50 gp, <ruby> 90 gp, <flute> 5 gp"),
        ("3 50gp gems, 2 pelts @ 5 sp", "3 <gems> 50 gp each, 2 <pelts> 5 sp each"),
        ("2 jades (30 gp, 80 gp)", "<jades> 30 gp, <jades> 80 gp"),
        ("200 gp worth of furs", "<furs> 200 gp"),
        ("bag of 200 sp", "<bag of 200 sp>"),
        ("purse with 5 gp and 3 sp", "<purse with 5 gp and 3 sp>"),
    ];
    assert_rows(&rows, read);
}

#[test]
fn a_second_reading_is_owned_up_to() {
    let doubts = |typed| gear_list(typed, &is_known).unwrap().doubts;
    assert_eq!(doubts("6 gems (600 gp)"), [Doubt::PriceForAll("gems".into())]);
    assert_eq!(doubts("bag of 200 sp"), [Doubt::CoinsInItem("bag of 200 sp".into())]);
    assert_eq!(doubts("mail, chain"), [Doubt::OneItem("mail, chain".into())]);
    assert_eq!(doubts("gem (50 gp), 6 gems (9 gp each), sword, two-handed"), []);
}

#[test]
fn what_cannot_be_gear_is_refused_with_its_cause() {
    let rows = [
        (" , ;", "at least one"),
        ("12", "names no item"),
        ("sword +1/+3", "one enchantment"),
        ("sword +11", "not 11"),
        ("0 torches", "not 0"),
        ("1,001 torches", "not 1001"),
        ("-5 gp", "less than nothing"),
        ("2,000,000,000 gp", "not 2000000000"),
        (&"a".repeat(51), "not 51"),
        (&"rope,".repeat(201), "not 201"),
        (&"a".repeat(6_001), "not 6001"),
    ];
    for (typed, cause) in rows {
        assert!(read(typed).contains(cause), "{typed}: {}", read(typed));
    }
}

#[test]
fn a_coin_is_known_by_any_of_its_names() {
    let coins = ["GP", "g.p.", "coins", "Silver Pieces", "pp", "gold ring"].map(Coin::named);
    assert_eq!(coins, [Some(Coin::Gp), Some(Coin::Gp), Some(Coin::Gp), Some(Coin::Sp), Some(Coin::Pp), None]);
}
