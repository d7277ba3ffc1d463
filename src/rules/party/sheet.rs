//! What a character has and a foe lacks.

use crate::ids::CreatureId;
use crate::rules::book::conditions::is_usual;
use crate::rules::magic::spellbook::Prepared;
use crate::rules::treasure::coins::Coins;
use crate::rules::treasure::item::Item;
use std::collections::BTreeMap;
use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};

use crate::ids::UserId;
use crate::limits;
use crate::refusal::{Mistake, Refusable, ensure};
use crate::rules::book::figures::Class;
use crate::rules::book::kinds::Ability;
use crate::rules::book::rules::Rules;
use crate::rules::cup::Cup;
use crate::rules::magic::spellbook::{Spell, Study};
use crate::rules::treasure::gear::Gear;
use crate::text::{Name, Text, quote};

#[derive(Debug, thiserror::Error)]
enum Refused {
    #[error("Scores are six numbers in the order STR INT WIS DEX CON CHA, like `15 8 11 10 13 9`, not {}.", quote(.0))]
    Scores(String),
    #[error("The {class} class has levels 1 to {cap}, not {level}.")]
    Level { class: Name, cap: i64, level: i64 },
}

impl Mistake for Refused {}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "NamedScores", into = "NamedScores")]
pub struct Scores(pub [i64; 6]);

/// Scores are stored by name, since games disagree on their order.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct NamedScores {
    str: i64,
    int: i64,
    wis: i64,
    dex: i64,
    con: i64,
    cha: i64,
}

impl From<NamedScores> for Scores {
    fn from(NamedScores { str, int, wis, dex, con, cha }: NamedScores) -> Self {
        Self([str, int, wis, dex, con, cha])
    }
}

impl From<Scores> for NamedScores {
    fn from(Scores([str, int, wis, dex, con, cha]): Scores) -> Self {
        Self { str, int, wis, dex, con, cha }
    }
}

impl Scores {
    pub fn roll(cup: &mut Cup) -> Self {
        Self([(); 6].map(|()| cup.open().dice(3, 6).total()))
    }

    pub fn meet(&self, least: &BTreeMap<Ability, i64>) -> bool {
        least.iter().all(|(ability, score)| self[*ability] >= *score)
    }

    /// Six numbers in order. Any that is labelled must carry the label of its place.
    pub fn parse(typed: &str) -> Refusable<Self> {
        let refused = || Refused::Scores(typed.to_owned());
        let mut scores = Vec::new();
        for word in
            typed.split(|c: char| c.is_whitespace() || ",;/:=".contains(c)).filter(|word| !word.is_empty())
        {
            match (crate::text::number(word), crate::text::keyword::<Ability>(word)) {
                (Some(score), _) => scores.push(limits::SCORE.check(score)?),
                (_, Some(label)) if label as usize == scores.len() => {}
                _ => return Err(refused().into()),
            }
        }
        Ok(Self(scores.try_into().map_err(|_| refused())?))
    }
}

impl Index<Ability> for Scores {
    type Output = i64;

    fn index(&self, ability: Ability) -> &i64 {
        &self.0[ability as usize]
    }
}

impl IndexMut<Ability> for Scores {
    fn index_mut(&mut self, ability: Ability) -> &mut i64 {
        &mut self.0[ability as usize]
    }
}

/// The hours of rest that fill every hit die.
pub const FULLY_RESTED: i64 = 9;

/// Saved rolls, by their names in lower case.
pub type Macros = BTreeMap<String, String>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Sheet {
    pub class: Name,
    pub level: i64,
    /// The level that the maximum was last rolled for; 0 before the first roll.
    pub rolled_level: i64,
    pub xp: i64,
    pub scores: Scores,
    pub sanity: i64,
    /// What blind tests have taken, which the table does not know of.
    #[serde(default)]
    pub unseen_sanity_loss: i64,
    pub player: Option<UserId>,
    #[serde(default)]
    pub retired: bool,
    #[serde(default)]
    pub coins: Coins,
    #[serde(default)]
    pub gear: Gear,
    /// Spells cast since the last rest, by spell level.
    #[serde(default)]
    pub cast: [u16; 9],
    #[serde(default)]
    pub book: Vec<Spell>,
    pub study: Option<Study>,
    /// The day's spells, for a table that keeps such a list.
    #[serde(default)]
    pub prepared: Vec<Prepared>,
    /// Set for a retainer.
    #[serde(default)]
    pub service: Option<Service>,
    /// The hours of rest behind today's pool.
    pub rested: i64,
    /// The game days of the last daily roll and the last drink.
    pub rolled_on: Option<i64>,
    pub drank_on: Option<i64>,
    /// They have had a morning of their own, and wait for the others' before the day turns.
    #[serde(default)]
    pub is_up_early: bool,
    /// They have had a morning of their own since a GM last moved the clock.
    #[serde(default, skip_serializing_if = "is_usual")]
    pub has_just_risen: bool,
    /// The hours of their longest halt since their last morning.
    #[serde(default, skip_serializing_if = "is_usual")]
    pub halted_today: i64,
    /// A dawn has passed without their morning, for which they had these hours of rest.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub owed_morning: Option<i64>,
    /// Applicants who have spoken ill of them since they last travelled.
    #[serde(default, skip_serializing_if = "is_usual")]
    pub ill_spoken_of: i64,
    pub last_words: Option<Text>,
    pub orders: Option<Text>,
    #[serde(default)]
    pub macros: Macros,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Service {
    pub employer: CreatureId,
    pub loyalty: i64,
}

impl Sheet {
    pub fn new(class: &Class, level: i64, scores: Scores, player: UserId) -> Refusable<Self> {
        check_level(class, level)?;
        Ok(Self {
            class: class.name.clone(),
            level,
            rolled_level: 0,
            xp: class.xp_for(level).unwrap_or_default(),
            scores,
            sanity: scores[Ability::Wis],
            player: Some(player),
            retired: false,
            coins: Coins::default(),
            prepared: Vec::new(),
            service: None,
            gear: Gear::default(),
            cast: [0; 9],
            book: Vec::new(),
            study: None,
            rested: FULLY_RESTED,
            rolled_on: None,
            drank_on: None,
            is_up_early: false,
            has_just_risen: false,
            halted_today: 0,
            owed_morning: None,
            ill_spoken_of: 0,
            unseen_sanity_loss: 0,
            last_words: None,
            orders: None,
            macros: Macros::new(),
        })
    }

    pub fn modifier(&self, ability: Ability, rules: &Rules) -> i64 {
        let tables = &rules.book.modifiers;
        let table = match ability {
            Ability::Str => &tables.str_to_hit,
            Ability::Dex => &tables.dex,
            Ability::Con => &tables.con,
            Ability::Cha => &tables.cha,
            Ability::Int | Ability::Wis => &tables.other,
        };
        table.of(self.scores[ability])
    }

    pub fn seen_sanity(&self) -> i64 {
        self.sanity + self.unseen_sanity_loss
    }

    pub fn xp_percent(&self, rules: &Rules) -> i64 {
        let (class, tables) = (rules.class(self), &rules.book.modifiers);
        let listed = class.xp_bonus.iter().find(|it| self.scores.meet(&it.scores)).map(|it| it.percent.0);
        let prime = listed.or(class.prime.map(|prime| tables.prime_xp.of(self.scores[prime]))).unwrap_or(0);
        prime + tables.wis_xp.of(self.scores[Ability::Wis]) + tables.cha_xp.of(self.scores[Ability::Cha])
    }

    /// Weapons and armour that the class may not use are remarked on, never refused.
    pub fn may_use(&self, item: &Item, rules: &Rules) -> bool {
        let (class, Some((kind, standard))) =
            (rules.class(self), item.kind.as_ref().zip(item.standard(rules)))
        else {
            return true;
        };
        let allows = |list: &Option<Vec<Name>>| {
            list.as_ref().is_none_or(|list| list.iter().any(|it| it.matches(kind)))
        };
        match standard.armour.or(standard.shield) {
            Some(_) => allows(&class.armour),
            None => {
                standard.damage.is_none()
                    || (allows(&class.weapons) && !class.not_weapons.iter().any(|it| it.matches(kind)))
            }
        }
    }

    pub fn is_insane(&self, rules: &Rules) -> bool {
        rules.settings.sanity.is_on() && self.sanity == 0
    }

    pub fn has_earned_a_level(&self, rules: &Rules) -> bool {
        rules.class(self).xp_for(self.level + 1).is_some_and(|needed| self.xp >= needed)
    }
}

pub fn check_level(class: &Class, level: i64) -> Refusable<()> {
    let cap = class.level_cap();
    ensure!((1..=cap).contains(&level), Refused::Level { class: class.name.clone(), cap, level });
    Ok(())
}

impl Rules {
    pub fn class(&self, sheet: &Sheet) -> &Class {
        self.book.class(&sheet.class).expect("a class in use cannot be dropped from the rulebook")
    }
}
