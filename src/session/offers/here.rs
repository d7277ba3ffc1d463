//! The scene that a button was offered in, and the questions that decide whether it still applies.

use crate::campaign::scene::Scene;
use crate::campaign::state::Campaign;
use crate::ids::{CreatureId, SceneId};
use crate::rules::creature::Creature;
use crate::rules::party::sheet::Sheet;

#[derive(Clone, Copy)]
pub struct Here<'a> {
    pub campaign: &'a Campaign,
    pub id: SceneId,
    pub scene: &'a Scene,
}

impl<'a> Here<'a> {
    pub fn of(campaign: &'a Campaign, id: SceneId) -> Option<Self> {
        Some(Self { campaign, id, scene: campaign.scenes.get(&id)? })
    }

    pub fn creature(self, id: CreatureId) -> Option<&'a Creature> {
        self.campaign.creatures.get(&id).filter(|it| it.scene == self.id)
    }

    pub fn character(self, id: CreatureId) -> Option<&'a Creature> {
        self.creature(id).filter(|it| !it.is_foe() && !it.is_retired())
    }

    /// Empty if the character has gone, in which case the button does not apply.
    pub fn name(self, id: CreatureId) -> &'a str {
        self.character(id).map_or("", |it| it.name.as_typed())
    }

    pub fn character_is(self, id: CreatureId, holds: impl Fn(&Creature, &Sheet) -> bool) -> bool {
        self.character(id).is_some_and(|it| it.sheet().is_some_and(|sheet| holds(it, sheet)))
    }

    pub fn anyone(self, holds: impl Fn(&Creature) -> bool) -> bool {
        self.campaign.creatures.values().any(|it| it.scene == self.id && holds(it))
    }

    pub fn any_living(self, among: &[CreatureId], holds: impl Fn(&Creature) -> bool) -> bool {
        among.iter().filter_map(|id| self.creature(*id)).any(|it| it.is_alive() && holds(it))
    }

    /// Nothing has changed since the question with this stamp was asked.
    pub fn is_fresh(self, stamp: i64) -> bool {
        stamp == self.campaign.tallies.changes
    }
}
