//! The base game's rolls for an encounter: initiative, surprise, morale and reaction.

use crate::rules::book::conditions::Traits;
use crate::rules::cup::Modifiers;
use serde::{Deserialize, Serialize};

use crate::rules::cup::{Cup, Dice, Hand};
use crate::secret::Secret;
use crate::text::keywords;

keywords! {
    pub enum Side { Party, Foes }
    pub enum Attitude { Attacks, Unfriendly, Neutral, Indifferent, Friendly }
}

/// A d6 for each side.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Sides {
    pub party: i64,
    pub foes: i64,
}

impl Sides {
    pub fn roll(mut hand: Hand) -> Self {
        Self { party: hand.die(6), foes: hand.die(6) }
    }
}

const SURPRISED_ON: i64 = 2;

pub struct Surprise {
    pub sides: Sides,
    /// Whether the party, and the foes, are surprised.
    pub caught: (bool, bool),
    /// The foes would have been, but for the party's light.
    pub saw_the_light: bool,
}

impl Surprise {
    /// A band is as stealthy as its clumsiest, and as alert as its keenest.
    pub fn roll(foes: &[&Traits], is_lit: bool, hand: Hand) -> Self {
        let stealth = foes.iter().map(|it| Some(it.surprises.0).filter(|it| *it > 0)).min().flatten();
        let unwary = if foes.iter().any(|it| it.alert) { 1 } else { SURPRISED_ON };
        let sides = Sides::roll(hand);
        let (party, foes) = (sides.party <= stealth.unwrap_or(SURPRISED_ON), sides.foes <= unwary);
        Self { sides, caught: (party, foes && !is_lit), saw_the_light: foes && is_lit }
    }

    /// Who loses the first round. Both is neither.
    pub fn caught_out(&self) -> Option<Side> {
        match self.caught {
            (true, false) => Some(Side::Party),
            (false, true) => Some(Side::Foes),
            _ => None,
        }
    }
}

pub struct MoraleRoll {
    pub dice: Dice,
    pub score: i64,
    pub is_certain: bool,
}

pub struct Morale {
    pub roll: Secret<MoraleRoll>,
    pub holds: bool,
}

/// A score of 12 never flees and one of 2 never fights, whatever the dice and the modifier.
pub fn morale(score: i64, modifier: i64, cup: &mut Cup) -> Morale {
    let (dice, is_certain) = (cup.secret().dice(2, 6), matches!(score, 2 | 12));
    let holds = if is_certain { score == 12 } else { dice.total() <= score + modifier };
    let score = if is_certain { score } else { score + modifier };
    Morale { holds, roll: Secret::new(MoraleRoll { dice, score, is_certain }) }
}

pub struct Reaction {
    pub dice: Dice,
    pub modifier: i64,
    pub attitude: Attitude,
}

pub fn reaction(modifier: i64, cup: &mut Cup) -> Secret<Reaction> {
    let dice = cup.secret().dice(2, 6);
    let attitude = match dice.total() + modifier {
        ..=2 => Attitude::Attacks,
        3..=5 => Attitude::Unfriendly,
        6..=8 => Attitude::Neutral,
        9..=11 => Attitude::Indifferent,
        12.. => Attitude::Friendly,
    };
    Secret::new(Reaction { dice, modifier, attitude })
}

/// Two dice, and what is added to them.
pub struct Throw {
    pub dice: Dice,
    pub modifiers: Modifiers,
}

impl Throw {
    pub fn total(&self) -> i64 {
        self.dice.total() + self.modifiers.total()
    }
}
