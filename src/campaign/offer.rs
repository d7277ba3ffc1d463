//! What a button stands for. It is stored under a random key, and lives for as long as it applies.

use crate::campaign::adventure::offer::AdventureOffer;
use crate::campaign::map::MapOffer;
use crate::campaign::plea::Plea;
use crate::campaign::tables::KeptMonster;
use crate::ids::{ChannelId, UserId};
use crate::rules::book::conditions::is_usual;
use crate::rules::combat::procedures::Side;
use crate::rules::party::sheet::Scores;
use crate::rules::span::Span;
use crate::rules::treasure::item::Item;
use crate::secret::Secret;
use crate::text::{Name, keywords};
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::ids::{CreatureId, RequestId, SceneId};
use crate::rules::combat::strike::Strike;
use crate::rules::party::hit_points::Method;

/// A button works only in the scene that it was offered in.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Offered {
    pub scene: SceneId,
    pub offer: Offer,
}

/// A `stamp` is the campaign's count of changes when a question was asked.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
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
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        others: Vec<CreatureId>,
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
        #[serde(default, skip_serializing_if = "Option::is_none")]
        count: Option<i64>,
        #[serde(default, skip_serializing_if = "is_usual")]
        resting: bool,
    },
    Rest {
        order: RestOrder,
        stamp: i64,
    },
    Undo {
        back_to: i64,
        stamp: i64,
    },
    /// Takes back one entry, by its serial, and leaves what came after.
    UndoAlone {
        serial: i64,
        label: String,
        stamp: i64,
    },
    /// Publishes a private scene's roll outside it.
    Reveal {
        number: i64,
    },
    Delete {
        stamp: i64,
    },
    Class {
        name: Name,
        scores: Scores,
        class: Name,
        player: UserId,
    },
    StartingGold {
        who: CreatureId,
    },
    Pack {
        who: CreatureId,
    },
    Share,
    PickUp,
    /// Puts in the stash what keeps characters from moving.
    Unload,
    SellValuables,
    /// `rolls` is the flight's count of them.
    Pursue {
        rolls: i64,
        order: PursuitOrder,
    },
    Bank,
    Morale {
        day: i64,
    },
    Light,
    /// A treasure type of the slain.
    Hoard {
        kind: String,
        #[serde(default)]
        band: Option<Name>,
        day: i64,
        /// Tells it from the hoard of a like band, beaten on the same day.
        #[serde(default)]
        serial: i64,
    },
    Travel {
        terrain: Name,
        order: RestOrder,
        stamp: i64,
    },
    /// Foes that were pasted, and how they were read.
    Correct {
        foes: Vec<CreatureId>,
        read: Box<KeptMonster>,
        keep: bool,
    },
    /// The same foes' traits and powers.
    CorrectPowers {
        foes: Vec<CreatureId>,
        read: Box<KeptMonster>,
        keep: bool,
    },
    /// Writes a foe's present figures over its kind's in the campaign's bestiary.
    Keep {
        foe: CreatureId,
        kind: Name,
    },
    /// An unrevealed item that has been used.
    Identify {
        item: Name,
        /// The day and the thing itself, if none is left.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        used_up: Option<(i64, Secret<Box<Item>>)>,
    },
    /// A power that comes into play when its foe is seen.
    Use {
        who: CreatureId,
        power: Name,
    },
    /// Steps that were left to the GM. `at` is the scene's time, and `serial` keeps two like ones apart.
    Settle {
        by: Option<CreatureId>,
        target: CreatureId,
        steps: String,
        passes_defences: bool,
        at: Span,
        serial: i64,
    },
    /// Asks the GM. `wish` is in markup.
    Plead {
        plea: Box<Plea>,
        wish: String,
        at: Span,
    },
    Grant {
        plea: Box<Plea>,
        at: Span,
    },
    OwedMornings,
    PassTurn {
        at: Span,
    },
    SplitHere {
        who: Vec<Name>,
        thread: ChannelId,
    },
    StayOpen {
        thread: ChannelId,
    },
    /// Takes them out of the game, defeated.
    Rout {
        foes: Vec<CreatureId>,
    },

    Encounter {
        met: Wanderers,
        day: i64,
    },
    Meet {
        foes: Vec<CreatureId>,
        surprised: Option<Side>,
        step: Meeting,
    },
    Adventure(AdventureOffer),
    Map(MapOffer),
    Halt {
        order: RestOrder,
        stamp: i64,
    },
    Join {
        scene: SceneId,
        stamp: i64,
        #[serde(default, skip_serializing_if = "is_usual")]
        hides_foes: bool,
    },
    /// Takes back the entry `back_to`, which must be the latest change, and lets less time pass.
    Instead {
        back_to: i64,
        stamp: i64,
        lapse: Lapse,
    },
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Lapse {
    Halt(RestOrder),
    /// With whoever comes at the end of them.
    Turns {
        turns: i64,
        resting: bool,
        met: Option<Wanderers>,
    },
    Travel(Name, RestOrder, Option<Wanderers>),
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct RestOrder {
    pub hours: i64,
    pub except: BTreeMap<CreatureId, i64>,
    pub days: i64,
    pub new_day: bool,
}

/// What the GM decides about a pursuit. The rest is rolled, or comes from the rule set.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct PursuitOrder {
    pub chases: Option<bool>,
    pub speed: Option<i64>,
    pub gap: Option<i64>,
    /// Round after round, until the chase is decided.
    pub to_the_end: bool,
    /// A day without rest may kill, and the GM has been asked.
    pub confirmed: bool,
}

keywords! {
    /// What the GM does with an encounter that has been rolled.
    pub enum Meeting { Reveal, Fight, Drop, Leave }
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Wanderers {
    pub monster: Name,
    /// `None` leaves it to the monster's own dice.
    pub count: Option<i64>,
    /// The stat line of a table's row, which takes the place of the bestiary's figures.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line: Option<String>,
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use serde_json::{Value, json};

    use super::*;

    #[test]
    fn every_kind_of_button_that_format_1_stored_is_read_whole() {
        let text = std::fs::read_to_string("tests/fixtures/format-1/buttons.json").unwrap();
        let offers: Vec<Offer> = serde_json::from_str(&text).unwrap();
        assert_eq!(json!(offers), text.parse::<Value>().unwrap());
        assert_eq!(offers.iter().map(std::mem::discriminant).collect::<HashSet<_>>().len(), 16);
    }
}
