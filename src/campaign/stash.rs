//! Things that are on nobody's sheet: in a strongbox, on a mule, or on the floor.

use super::adventure::state::Part;
use crate::rules::span::Span;
use crate::secret::Secret;
use serde::{Deserialize, Serialize};

use super::tracked::Tracked;
use crate::ids::SceneId;
use crate::limits;
use crate::refusal::Refusable;
use crate::rules::treasure::coins::Coins;
use crate::rules::treasure::gear::stack;
use crate::rules::treasure::item::Item;
use crate::text::Name;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Stash {
    pub name: Name,
    #[serde(default)]
    pub items: Vec<Item>,
    #[serde(default)]
    pub coins: Coins,
    #[serde(default)]
    pub scene: SceneId,
    #[serde(default)]
    pub kept: Kept,
    /// The room of an adventure that it was left behind in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub room: Option<Part>,
    /// When the bag that it is in devours it, by its scene's clock.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub devoured_at: Option<Secret<Span>>,
}

/// Where a stash is, which decides who can reach it.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kept {
    #[default]
    Aboveground,
    /// It was begun during a delve.
    Underground,
    /// On a beast or vehicle of this kind, which goes with the party.
    Carried(Name),
    /// What has been dropped where the party now is. A scene has one at most.
    Dropped,
    /// What was lying there when the party moved on.
    LeftBehind,
}

impl Stash {
    pub fn new(name: Name, scene: SceneId, kept: Kept) -> Self {
        Self { name, items: Vec::new(), coins: Coins::default(), scene, kept, room: None, devoured_at: None }
    }

    pub fn is_empty(&self) -> bool {
        self.items.is_empty() && self.coins.count() == 0
    }

    /// The party put things here on purpose.
    pub fn is_a_store(&self) -> bool {
        !matches!(self.kept, Kept::Dropped | Kept::LeftBehind)
    }

    pub fn add(&mut self, coins: Coins, items: &[Item]) -> Refusable<()> {
        self.coins.add(coins)?;
        items.iter().try_for_each(|item| stack(&mut self.items, item.clone()))
    }
}

impl Tracked<i64, Stash> {
    pub fn keep(&mut self, stash: Stash) -> i64 {
        let key = self.keys().last().map_or(1, |last| last + 1);
        self.insert(key, stash);
        key
    }

    pub fn dropped_in(&self, scene: SceneId) -> Option<i64> {
        self.keys_where(|it| it.scene == scene && it.kept == Kept::Dropped).pop()
    }

    /// The name, with a number after it if another stash in the scene has it.
    pub fn unused_name(&self, scene: SceneId, name: &str) -> Refusable<Name> {
        let stem = crate::markdown::clip(name, limits::NAME.most as usize - 5);
        let mut unused = Name::new(name)?;
        for number in 2.. {
            if !self.values().any(|it| it.scene == scene && it.name.matches(&unused)) {
                break;
            }
            unused = Name::new(&format!("{stem} {number}"))?;
        }
        Ok(unused)
    }
}
