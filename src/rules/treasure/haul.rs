//! Treasure that has been found and not yet shared.

use crate::limits;
use crate::refusal::Refusable;
use crate::rules::book::rules::Rules;
use crate::rules::treasure::coins::{COPPER_IN_GOLD, Coins};
use crate::rules::treasure::item::Item;
use crate::secret::Secret;
use crate::text::{Name, Text};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::gear;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Haul {
    pub coins: Coins,
    pub valuables: Vec<Valuable>,
    pub magic: Vec<Item>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Valuable {
    pub name: Name,
    pub count: i64,
    /// Of one.
    #[serde(rename = "gp", serialize_with = "as_gold", deserialize_with = "from_gold")]
    pub copper: i64,
    /// What the GM typed of it that its finders cannot see. It never keeps two lines apart, or they would notice.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub gm_note: Option<Secret<Text>>,
}

fn as_gold<S: Serializer>(copper: &i64, serializer: S) -> Result<S::Ok, S::Error> {
    match copper % COPPER_IN_GOLD {
        0 => serializer.serialize_i64(copper / COPPER_IN_GOLD),
        _ => serializer.serialize_f64(*copper as f64 / COPPER_IN_GOLD as f64),
    }
}

fn from_gold<'de, D: Deserializer<'de>>(deserializer: D) -> Result<i64, D::Error> {
    Ok((f64::deserialize(deserializer)? * COPPER_IN_GOLD as f64).round() as i64)
}

impl Valuable {
    pub fn as_item(&self, count: i64, rules: &Rules) -> Refusable<Item> {
        Item { gm_note: self.gm_note.clone(), ..Item::new(self.name.as_typed(), count, 0, rules)? }
            .priced(self.copper)
    }
}

impl Haul {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    pub fn can_be_shared(&self) -> bool {
        self.coins.count() > 0 || !self.valuables.is_empty()
    }

    /// Magic has no price.
    pub fn in_copper(&self) -> i64 {
        self.valuables.iter().fold(self.coins.in_copper(), |sum, it| sum.saturating_add(it.copper * it.count))
    }

    /// Takes out as much of `other`'s coins and valuables as it has, and returns what those were worth.
    pub fn subtract(&mut self, other: &Self) -> i64 {
        let before = self.in_copper();
        other.coins.each().for_each(|(coin, count)| self.coins[coin] -= count.min(self.coins[coin]));
        for gone in &other.valuables {
            let alike =
                self.valuables.iter_mut().find(|it| it.name.matches(&gone.name) && it.copper == gone.copper);
            alike.into_iter().for_each(|it| it.count -= gone.count.min(it.count));
        }
        self.valuables.retain(|it| it.count > 0);
        before - self.in_copper()
    }

    pub fn add(&mut self, more: Self) -> Refusable<()> {
        self.coins.add(more.coins)?;
        for valuable in more.valuables {
            limits::GOLD.check(valuable.copper.div_euclid(COPPER_IN_GOLD))?;
            limits::COUNT.check(valuable.count)?;
            match self
                .valuables
                .iter_mut()
                .find(|it| it.name.matches(&valuable.name) && it.copper == valuable.copper)
            {
                Some(held) => {
                    held.count = limits::COUNT.check(held.count + valuable.count)?;
                    held.gm_note = held.gm_note.take().or(valuable.gm_note);
                }
                None => self.valuables.push(valuable),
            }
        }
        more.magic.into_iter().try_for_each(|item| gear::stack(&mut self.magic, item))?;
        Ok(limits::HAUL.check(self.valuables.len()).map(drop)?)
    }

    /// Divides the coins and valuables by these weights, and loses nothing. Each piece or odd coin goes to
    /// whoever has the least for their weight, the most valuable first, and coins make up for uneven pieces.
    pub fn divide(&mut self, weights: &[i64]) -> Vec<Haul> {
        let (coins, mut valuables) = (std::mem::take(&mut self.coins), std::mem::take(&mut self.valuables));
        let (whole, mut shares) =
            (weights.iter().sum::<i64>(), vec![(0_i128, Self::default()); weights.len()]);
        let neediest = |shares: &[(i128, Self)]| {
            (0..weights.len())
                .min_by_key(|at| shares[*at].0 * 2 / i128::from(weights[*at]))
                .expect("someone shares")
        };
        valuables.sort_by_key(|it| -it.copper);
        for valuable in valuables {
            for _ in 0..valuable.count {
                let at = neediest(&shares);
                let (worth, share) = &mut shares[at];
                *worth += i128::from(valuable.copper);
                match share
                    .valuables
                    .last_mut()
                    .filter(|it| it.name == valuable.name && it.copper == valuable.copper)
                {
                    Some(held) => held.count += 1,
                    None => share.valuables.push(Valuable { count: 1, ..valuable.clone() }),
                }
            }
        }
        let all = shares.iter().map(|(worth, _)| worth).sum::<i128>() + i128::from(coins.in_copper());
        let owed = shares
            .iter()
            .zip(weights)
            .map(|((worth, _), weight)| (all * i128::from(*weight) - worth * i128::from(whole)).max(0));
        let owed: Vec<_> = owed.collect();
        for (coin, count) in coins.each() {
            let even: Vec<_> = owed
                .iter()
                .map(|part| (i128::from(count) * part / owed.iter().sum::<i128>()) as i64)
                .collect();
            let mut odd = count - even.iter().sum::<i64>();
            let give = |shares: &mut [(i128, Self)], at: usize, count: i64| {
                shares[at].1.coins[coin] += count;
                shares[at].0 += i128::from(count * coin.in_copper());
            };
            even.iter().enumerate().for_each(|(at, count)| give(&mut shares, at, *count));
            let mut order: Vec<_> = (0..weights.len()).collect();
            order.sort_by_key(|at| shares[*at].0 * 2 / i128::from(weights[*at]));
            for at in order {
                give(&mut shares, at, i64::from(odd > 0));
                odd -= 1;
            }
        }
        shares.into_iter().map(|(_, share)| share).collect()
    }
}
