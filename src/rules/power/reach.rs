//! Which of its targets a power takes: by their size and their number, the weakest first.

use super::step::Reach;
use crate::dice::Thrown;
use crate::ids::CreatureId;
use crate::refusal::Refusable;
use crate::rules::amount::parse_amount;
use crate::rules::book::hit_dice::HitDice;
use crate::rules::book::spells::AtLevel;
use crate::rules::creature::Creature;
use crate::rules::cup::Hand;

/// The dice that decided it, and what they counted.
pub struct Counted {
    pub thrown: Thrown,
    pub counts_hit_dice: bool,
}

/// Why it passed someone over.
#[derive(Clone, Copy, PartialEq)]
pub enum Beyond {
    Size,
    Number,
}

/// Those who are left out, and any dice.
type Chosen = (Vec<(CreatureId, Beyond)>, Option<Counted>);

/// As many as these hit dice cover. A plus is free, and anything under one die counts as one.
pub fn within_hit_dice(weakest_first: &[(CreatureId, &Creature)], mut hit_dice: i64) -> usize {
    let fits = |(_, it): &&(CreatureId, &Creature)| {
        hit_dice -= it.size().0.max(1);
        hit_dice >= 0
    };
    weakest_first.iter().take_while(fits).count()
}

impl Reach {
    /// Whether it takes as many as its dice say, and not those whom its user chooses.
    pub fn is_counted(&self) -> bool {
        self.hit_dice.is_some() || !self.by_size.is_empty()
    }

    /// `open` are those of the `named` whom nothing else spares.
    pub fn choose(
        &self,
        mut open: Vec<(CreatureId, &Creature)>,
        named: usize,
        level: i64,
        hand: &mut Hand,
    ) -> Refusable<Chosen> {
        let is_a_person =
            |it: &Creature| self.takes_any_person && it.foe().is_none_or(|foe| foe.class.is_some());
        let fits = |it: &Creature, most: HitDice| is_a_person(it) || it.size() <= most.size();
        open.sort_by_key(|(_, it)| (self.largest.is_some_and(|most| !fits(it, most)), it.size()));
        let up_to = |most: Option<HitDice>| {
            open.iter().take_while(|(_, it)| most.is_none_or(|most| fits(it, most))).count()
        };
        let by_size =
            self.by_size.iter().find(|(most, _)| open.first().is_none_or(|(_, it)| fits(it, *most)));
        let small = up_to(by_size.map(|(most, _)| *most).or(self.largest));
        let dice = self.hit_dice.as_ref().or(by_size.map(|(_, dice)| dice)).or(self.most_targets.as_ref());
        let dice = dice.map(|dice| parse_amount(dice, &AtLevel(level))).transpose()?;
        // Nobody rolls to see how many are taken when no more than the least are named.
        let dice = dice.filter(|dice| self.is_counted() || named as i64 > dice.range().0);
        let counted = dice
            .map(|dice| dice.roll(hand))
            .transpose()?
            .map(|thrown| Counted { thrown, counts_hit_dice: self.hit_dice.is_some() });
        let taken = match &counted {
            _ if small == 0 && self.lone_largest.is_some() && up_to(self.lone_largest) > 0 => 1,
            Some(counted) if counted.counts_hit_dice => within_hit_dice(&open[..small], counted.thrown.total),
            Some(counted) => small.min(counted.thrown.total.max(0) as usize),
            None => small,
        };
        let left_out = open.iter().enumerate().skip(taken);
        Ok((
            left_out
                .map(|(at, (id, _))| (*id, if at < small { Beyond::Number } else { Beyond::Size }))
                .collect(),
            counted,
        ))
    }
}
