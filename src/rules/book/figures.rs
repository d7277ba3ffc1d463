//! The numbers in a rule-set file, each checked as it is read so that a mistake is given its line.

use crate::rules::book::kinds::Ability;
use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer, Serialize, de};

use super::kinds::{Bulk, SaveKind};
use crate::dice::Formula;
use crate::limits;
use crate::rules::amount::check_amount;
use crate::text::Name;

/// The roll to hit AC 0 of someone with no attack bonus, and the sum of one AC in both styles.
pub const UNSKILLED: i64 = 19;

/// A number in a stated range.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Within<const LEAST: i64, const MOST: i64>(pub i64);

impl<'de, const LEAST: i64, const MOST: i64> Deserialize<'de> for Within<LEAST, MOST> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let limit = limits::Limit::new("This number", LEAST, MOST);
        limit.check(i64::deserialize(deserializer)?).map(Self).map_err(de::Error::custom)
    }
}

/// Values by the first level, or hit dice, at which each applies.
#[derive(Clone, Debug)]
pub struct Bands<T>(BTreeMap<i64, T>);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Bands<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut bands = BTreeMap::new();
        for (key, value) in BTreeMap::<String, T>::deserialize(deserializer)? {
            let level =
                key.parse::<u8>().map_err(|_| de::Error::custom(format!("`{key}` is not a level")))?;
            if bands.insert(i64::from(level), value).is_some() {
                return Err(de::Error::custom(format!("level {level} is given twice")));
            }
        }
        match bands.first_key_value() {
            Some((0 | 1, _)) => Ok(Self(bands)),
            _ => Err(de::Error::custom("the first band must start at level 1")),
        }
    }
}

impl<T> Bands<T> {
    pub fn of(&self, level: i64) -> &T {
        self.0.range(..=level).next_back().or(self.0.first_key_value()).expect("never empty").1
    }

    pub fn last_level(&self) -> i64 {
        self.0.keys().next_back().copied().unwrap_or_default()
    }

    /// C6, when `smooth`: between two bands, interpolate and round towards the higher, worse number.
    fn at(&self, level: i64, smooth: bool, number: impl Fn(&T) -> i64) -> i64 {
        let (from, band) =
            self.0.range(..=level).next_back().or(self.0.first_key_value()).expect("never empty");
        let a = number(band);
        match self.0.range(level.max(*from) + 1..).next() {
            Some((to, next)) if smooth && (a - number(next)).abs() >= 2 => {
                a - ((a - number(next)) * (level - from)).div_euclid(to - from)
            }
            _ => a,
        }
    }
}

/// One save for everything, or five.
#[derive(Debug, Deserialize)]
#[serde(try_from = "Vec<Within<1, 30>>")]
pub struct Saves(Vec<Within<1, 30>>);

impl TryFrom<Vec<Within<1, 30>>> for Saves {
    type Error = String;

    fn try_from(saves: Vec<Within<1, 30>>) -> Result<Self, String> {
        match saves.len() {
            1 | 5 => Ok(Self(saves)),
            other => Err(format!("give one save or five, not {other}")),
        }
    }
}

impl Bands<Saves> {
    pub fn target(&self, level: i64, kind: SaveKind, smooth: bool) -> i64 {
        self.at(level, smooth, |Saves(saves)| saves.get(kind.column()).unwrap_or(&saves[0]).0)
    }

    pub fn are_single(&self) -> bool {
        self.0.values().all(|Saves(saves)| saves.len() == 1)
    }
}

/// Skill at arms, in either style.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Attacks {
    ToHit(Bands<Within<-20, 30>>),
    Bonus(Bands<Within<-10, 40>>),
}

impl Attacks {
    pub fn bonus(&self, level: i64, smooth: bool) -> i64 {
        UNSKILLED
            - match self {
                Self::ToHit(bands) => bands.at(level, smooth, |to_hit| to_hit.0),
                Self::Bonus(bands) => bands.at(level, smooth, |bonus| UNSKILLED - bonus.0),
            }
    }
}

/// The experience that each level needs. Its length is the level cap.
#[derive(Debug, Deserialize)]
#[serde(try_from = "Vec<Within<0, 1_000_000_000>>")]
pub struct Thresholds(Vec<i64>);

impl TryFrom<Vec<Within<0, 1_000_000_000>>> for Thresholds {
    type Error = String;

    fn try_from(xp: Vec<Within<0, 1_000_000_000>>) -> Result<Self, String> {
        limits::LEVEL.check(xp.len()).map_err(|error| error.to_string())?;
        let xp: Vec<i64> = xp.iter().map(|needed| needed.0).collect();
        let rises = xp[0] == 0 && xp.is_sorted_by(|a, b| a < b);
        if rises {
            Ok(Self(xp))
        } else {
            Err("experience must start at 0 and rise with each level".to_owned())
        }
    }
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct Class {
    pub name: Name,
    #[serde(default)]
    pub aliases: Vec<Name>,
    pub hit_die: Within<2, 100>,
    pub last_die_level: Within<1, 50>,
    pub hp_per_later_level: Within<0, 100>,
    pub xp: Thresholds,
    pub attacks: Attacks,
    pub saves: Bands<Saves>,
    #[serde(default)]
    pub save_bonus: BTreeMap<SaveKind, Within<-10, 10>>,
    #[serde(default)]
    pub slots: Vec<Vec<Within<0, 99>>>,
    #[serde(default)]
    pub spellbook: bool,
    #[serde(default)]
    pub safe_casting: bool,
    #[serde(default)]
    pub better_die: bool,
    #[serde(default)]
    pub extra_items: Within<0, 100>,
    pub prime: Option<Ability>,
    #[serde(default)]
    pub xp_bonus: Vec<XpBonus>,
    #[serde(default)]
    pub minimum: BTreeMap<Ability, i64>,
    pub armour: Option<Vec<Name>>,
    pub weapons: Option<Vec<Name>>,
    #[serde(default)]
    pub not_weapons: Vec<Name>,
    pub spell_list: Option<Name>,
    pub backstab: Option<Bands<Within<1, 10>>>,
    pub pack: Option<String>,
    #[serde(default)]
    pub missile_bonus: Within<-10, 10>,
    #[serde(default)]
    pub ac_against_large: Within<-10, 10>,
    #[serde(default)]
    pub turns_undead: bool,
    #[serde(default)]
    pub infravision: bool,
    #[serde(default)]
    pub immune_to_ghouls: bool,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct XpBonus {
    pub scores: BTreeMap<Ability, i64>,
    pub percent: Within<-50, 50>,
}

impl Class {
    pub fn level_cap(&self) -> i64 {
        self.xp.0.len() as i64
    }

    pub fn xp_for(&self, level: i64) -> Option<i64> {
        self.xp.0.get(usize::try_from(level - 1).ok()?).copied()
    }

    /// The day's slots for spells of level 1, 2 and so on. A short table's last row holds thereafter.
    pub fn slots_at(&self, level: i64) -> Vec<i64> {
        let row = self.slots.get(level as usize - 1).or(self.slots.last());
        row.into_iter().flatten().take(limits::SPELL_LEVEL.most as usize).map(|slots| slots.0).collect()
    }
}

/// A modifier for each score from 3 to 18.
#[derive(Debug, Deserialize)]
#[serde(try_from = "Vec<Within<-50, 50>>")]
pub struct ByScore(Vec<Within<-50, 50>>);

impl TryFrom<Vec<Within<-50, 50>>> for ByScore {
    type Error = String;

    fn try_from(modifiers: Vec<Within<-50, 50>>) -> Result<Self, String> {
        match modifiers.len() {
            16 => Ok(Self(modifiers)),
            other => Err(format!("give 16 numbers, for the scores 3 to 18, not {other}")),
        }
    }
}

impl ByScore {
    pub fn of(&self, score: i64) -> i64 {
        self.0[(limits::SCORE.clamp(score) - limits::SCORE.least) as usize].0
    }
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct AbilityModifiers {
    pub str_to_hit: ByScore,
    pub str_damage: ByScore,
    pub dex: ByScore,
    pub con: ByScore,
    pub wis_magic_saves: ByScore,
    pub cha: ByScore,
    pub retainers: ByScore,
    pub loyalty: ByScore,
    pub prime_xp: ByScore,
    pub wis_xp: ByScore,
    pub cha_xp: ByScore,
    pub other: ByScore,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct FoeTables {
    pub hit_die: Within<2, 100>,
    pub plus_moves_up: bool,
    pub stars_add_hit_dice: bool,
    pub xp: Bands<[Within<0, 100_000>; 2]>,
    pub xp_with_a_plus: Bands<[Within<0, 100_000>; 2]>,
    pub xp_past_the_last: Within<0, 100_000>,
    pub attacks: Attacks,
    pub saves: Bands<Saves>,
}

/// A weapon, armour or other item that is known by name.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct Standard {
    #[serde(default)]
    pub aliases: Vec<Name>,
    #[serde(default, deserialize_with = "damage")]
    pub damage: Option<Formula>,
    #[serde(default)]
    pub melee: bool,
    #[serde(default)]
    pub thrown: bool,
    pub ammunition: Option<Name>,
    #[serde(default)]
    pub two_handed: bool,
    #[serde(default)]
    pub off_hand: bool,
    #[serde(default)]
    pub blunt: bool,
    pub armour: Option<Within<0, 20>>,
    pub shield: Option<Within<0, 20>>,
    #[serde(default)]
    pub points_worn: Within<0, 5>,
    pub size: Option<Bulk>,
    pub burns: Option<String>,
    pub fuel: Option<Name>,
    #[serde(default)]
    pub food: bool,
    /// With this word in its name, its enchantment counts for armour class and saves.
    pub protects: Option<Name>,
}

fn damage<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Formula>, D::Error> {
    check_amount(Formula::deserialize(deserializer)?).map(Some).map_err(de::Error::custom)
}
