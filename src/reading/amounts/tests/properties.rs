use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use strum::VariantArray;

use super::is_known;
use crate::reading::amounts::{Coin, Good, amount, gear_list, treasure_line};
use crate::text::Name;

const PIECES: &str = "1|2|50|1,200|0|999999999999999|9223372036854775807|1d6|2-8|d|x|×|k|.5|two|a pair of|gp|g.p.|sp|\
    gold|coins|gem|gems|bag|sword|chain|mail|potion|worth|each|per|lb|total|of|in|with|and|or|a|the|is|holds|it|cursed|door|suns|total|@|+1|-|+|\
    (|(|)|)|[|,|,|;|:|.|/|*|'|\n|\\|é|İ|火|\u{301}|_|2-handed|abcdefghijklmnopqrstuvwxyzabcdefghijklmnopqrstuvwxyz";

fn jumble() -> impl Strategy<Value = String> {
    let piece = (select(PIECES.split('|').collect::<Vec<_>>()), select(&["", " ", " "][..]));
    prop::collection::vec(piece, 0..14).prop_map(|pieces| pieces.iter().flat_map(|it| [it.0, it.1]).collect())
}

/// The most that the goods can be worth in copper: the coins, and the things. It panics on overflow.
fn worth(goods: &[Good]) -> (i64, i64) {
    goods.iter().fold((0, 0), |(coins, things), good| match good {
        Good::Coins(coin, amount) => (coins + amount.range().1 * coin.in_copper(), things),
        Good::Thing(thing) => {
            assert!(Name::new(&thing.name).is_ok(), "{thing:?}");
            let count = thing.count.as_ref().map_or(1, |count| count.range().1);
            let all = thing
                .worth
                .as_ref()
                .map(|it| it.amount.range().1 * it.coin.in_copper() * if it.is_each { count } else { 1 });
            (coins, things + all.unwrap_or(0))
        }
    })
}

/// One entry of a list in one of the usual shapes, with its worth in coins and in things.
fn entry() -> impl Strategy<Value = (String, (i64, i64))> {
    let name = select(&["opals", "silver spoons", "wolf pelts"][..]);
    (0..8, 2..20_i64, 1..5_000_i64, select(Coin::VARIANTS), name).prop_map(
        |(shape, count, sum, coin, name)| {
            let copper = sum * coin.in_copper();
            match shape {
                0 => (format!("{sum} {coin}"), (copper, 0)),
                1 => (format!("{sum}{}", coin.to_string().to_uppercase()), (copper, 0)),
                2 => (format!("{count} {name} ({sum} {coin} each)"), (0, copper * count)),
                3 => (format!("{count} {name} each worth {sum}{coin}"), (0, copper * count)),
                4 => (format!("{count} {name} worth {sum} {coin} in all"), (0, copper)),
                5 => (format!("{count}x {sum}{coin} {name}"), (0, copper * count)),
                6 => (format!("a harp worth {sum} {coin}"), (0, copper)),
                _ => (format!("{count} {name}"), (0, 0)),
            }
        },
    )
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1_000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_text_is_refused_or_gives_goods_that_can_be_named_and_summed(text in jumble()) {
        let _ = amount(&text);
        for goods in [treasure_line(&text).map(|it| it.goods), gear_list(&text, &is_known).map(|it| it.goods)] {
            let (coins, things) = worth(&goods.unwrap_or_default());
            prop_assert!(coins >= 0 && things >= 0);
        }
    }

    #[test]
    fn a_list_is_worth_the_sum_of_its_entries(
        entries in prop::collection::vec(entry(), 1..5),
        between in select(&[", ", "; ", " and ", "\n"][..]),
    ) {
        let text = entries.iter().map(|it| &*it.0).collect::<Vec<_>>().join(between);
        let sum = entries.iter().fold((0, 0), |sum, (_, it)| (sum.0 + it.0, sum.1 + it.1));
        prop_assert_eq!(worth(&treasure_line(&text).unwrap().goods), sum, "{}", text);
        prop_assert_eq!(worth(&gear_list(&text, &is_known).unwrap().goods), sum, "{}", text);
    }
}
