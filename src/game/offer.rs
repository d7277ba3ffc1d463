//! What a button stands for. It is stored under a random key, and lives for as long as it applies.

use serde::{Deserialize, Serialize};

use super::campaign::Campaign;
use super::rest::RestOrder;
use super::table::Table;
use crate::ids::{CreatureId, OfferKey, RequestId};
use crate::refusal::Outcome;
use crate::rules::creature::{Creature, Status};
use crate::rules::hit_points::Method;
use crate::rules::settings::HitPoints;
use crate::rules::sheet::Sheet;
use crate::rules::strike::Strike;

#[derive(Debug, thiserror::Error)]
#[error("That button has been used, or no longer applies. Nothing was changed.")]
pub struct Lapsed;

/// A `stamp` is the campaign's count of changes when a question was asked.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(strum::EnumCount))]
#[serde(rename_all = "kebab-case")]
pub enum Offer {
    RollHp {
        who: CreatureId,
        rolled_level: i64,
        method: Option<Method>,
    },
    /// `seen` is the hit points and pool that the roller was looking at.
    Morning {
        who: CreatureId,
        hours: i64,
        confirmed: bool,
        day: i64,
        seen: (i64, i64),
    },
    LevelUp {
        who: CreatureId,
        from: i64,
    },
    Tend {
        patient: CreatureId,
    },
    LastWords {
        who: CreatureId,
    },
    /// `serial` keeps two like criticals apart.
    Critical {
        who: CreatureId,
        strike: Box<Strike>,
        day: i64,
        serial: i64,
    },
    NextRound {
        rounds: i64,
    },
    Stabilise,
    Recover {
        who: CreatureId,
    },
    Award,
    Answer {
        request: RequestId,
    },
    RollForLate {
        request: RequestId,
    },
    Turn {
        stamp: i64,
    },
    Rest {
        order: RestOrder,
        stamp: i64,
    },
    Undo {
        back_to: i64,
        stamp: i64,
    },
    Delete {
        stamp: i64,
    },
}

impl Offer {
    /// For a button that players see, this must depend on nothing secret.
    pub fn applies(&self, campaign: &Campaign) -> bool {
        let is = |id: &CreatureId, holds: &dyn Fn(&Creature, &Sheet) -> bool| {
            let creature = campaign.creatures.get(id).filter(|creature| !creature.is_retired());
            creature.is_some_and(|creature| creature.sheet().is_some_and(|sheet| holds(creature, sheet)))
        };
        let (time, kept) = (&campaign.time, campaign.setup.settings.hit_points == HitPoints::Kept);
        match self {
            Self::RollHp { who, rolled_level, .. } => is(who, &|it, sheet| {
                kept && it.is_alive() && sheet.rolled_level == *rolled_level && sheet.level > *rolled_level
            }),
            Self::Morning { who, day, seen, .. } => {
                is(who, &|it, _| !kept && time.day == *day && (it.hp, it.max_hp) == *seen)
            }
            Self::LevelUp { who, from } => is(who, &|it, sheet| {
                it.is_alive() && sheet.level == *from && sheet.has_earned_a_level(&campaign.rules())
            }),
            Self::Tend { patient } => is(patient, &|it, _| it.status == Status::Dying),
            Self::LastWords { who } => is(who, &|it, sheet| !it.is_alive() && sheet.last_words.is_none()),
            Self::Critical { who, day, .. } => campaign.creatures.contains_key(who) && time.day == *day,
            Self::NextRound { rounds } => time.fight.is_some() && time.rounds == *rounds,
            Self::Stabilise => {
                campaign.creatures.values().any(|it| !it.is_foe() && it.status == Status::Dying)
            }
            Self::Recover { who } => is(who, &|_, sheet| !sheet.gear.loosed.is_empty()),
            Self::Award => time.fight.is_none(),
            Self::Answer { request } | Self::RollForLate { request } => {
                campaign.requests.get(request).is_some_and(|request| request.is_open(campaign))
            }
            Self::Turn { stamp }
            | Self::Rest { stamp, .. }
            | Self::Undo { stamp, .. }
            | Self::Delete { stamp } => *stamp == campaign.tallies.changes,
        }
    }

    /// Several people may each press it once.
    fn is_shared(&self) -> bool {
        matches!(self, Self::Tend { .. } | Self::Answer { .. } | Self::RollForLate { .. })
    }
}

impl Campaign {
    pub fn key_of(&self, offer: &Offer) -> Option<OfferKey> {
        self.offers.iter().find(|(_, open)| *open == offer).map(|(key, _)| *key)
    }
}

impl Table<'_, '_> {
    pub fn offered(&self, key: OfferKey) -> Outcome<Offer> {
        Ok(self.campaign.offers.get(&key).filter(|offer| offer.applies(self.campaign)).ok_or(Lapsed)?.clone())
    }

    /// Uses up a button. If its action is then refused, the roll-back leaves it for the right person.
    pub fn take_offer(&mut self, key: OfferKey) -> Outcome<Offer> {
        let offer = self.offered(key)?;
        if !offer.is_shared() {
            self.campaign.offers.remove(key);
        }
        Ok(offer)
    }

    /// Checked before a form opens, so that nobody fills one in only to be refused.
    pub fn require_may_answer(&self, offer: &Offer) -> Outcome<()> {
        match offer {
            Offer::LastWords { who } | Offer::Critical { who, .. } if !self.creature(*who).is_foe() => {
                self.require_owner(*who)
            }
            _ => self.require_gm(),
        }
    }

    pub fn stamp(&self) -> i64 {
        self.campaign.tallies.changes
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use serde_json::{Value, json};
    use strum::EnumCount;

    use super::*;

    #[test]
    fn every_kind_of_stored_button_is_read_whole() {
        let text = std::fs::read_to_string("tests/fixtures/format-1/buttons.json").unwrap();
        let offers: Vec<Offer> = serde_json::from_str(&text).unwrap();
        assert_eq!(json!(offers), text.parse::<Value>().unwrap());
        assert_eq!(offers.iter().map(std::mem::discriminant).collect::<HashSet<_>>().len(), Offer::COUNT);
    }
}
