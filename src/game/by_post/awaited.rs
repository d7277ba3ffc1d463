//! Who owes a move, and who may be pinged for it.

use crate::rules::combat::pursuit::is_running;
use std::collections::BTreeSet;

use crate::campaign::by_post::Deadline;
use crate::game::prelude::*;
use crate::ids::{SceneId, UserId};
use crate::rules::book::rules::Rules;
use crate::secret::Secret;
use crate::text::Text;
use crate::wall_clock::UnixTime;

pub struct Awaited {
    pub name: Name,
    pub player: Option<UserId>,
    pub away: bool,
    /// The game is paused, or their ping is waiting for their quiet hours to end.
    pub is_hushed: bool,
    pub orders: Secret<Option<Text>>,
}

impl Awaited {
    /// Someone is there to play them.
    pub fn is_expected(&self) -> bool {
        !self.away && self.player.is_some()
    }

    pub fn of(campaign: &Campaign, id: CreatureId, now: UnixTime) -> Self {
        let (creature, rules) = (&campaign.creatures[id], campaign.rules());
        let player = player_of(creature, &rules);
        let orders = Secret::new(creature.sheet().and_then(|sheet| sheet.orders.clone()));
        Self {
            name: creature.name.clone(),
            player,
            away: player.is_some_and(|user| campaign.is_away(user, now)),
            is_hushed: campaign.is_paused()
                || player.and_then(|user| campaign.quiet.get(&user)?.held_until).is_some(),
            orders,
        }
    }
}

/// The players to ping, each once.
pub fn pingable<'a>(awaited: impl IntoIterator<Item = &'a Awaited>) -> Vec<UserId> {
    let mut seen = BTreeSet::new();
    awaited
        .into_iter()
        .filter(|it| !it.away && !it.is_hushed)
        .filter_map(|it| it.player)
        .filter(|user| seen.insert(*user))
        .collect()
}

/// The insane are the GM's to play.
pub fn player_of(creature: &Creature, rules: &Rules) -> Option<UserId> {
    creature.sheet().filter(|sheet| !sheet.is_insane(rules))?.player
}

pub fn owes_a_move(creature: &Creature, rules: &Rules) -> bool {
    let is_played = player_of(creature, rules).is_some() && !creature.is_retired();
    is_played
        && creature.can_act()
        && !creature.round.done
        && creature.tending.is_none()
        && !is_running(creature)
}

impl Campaign {
    pub fn is_paused(&self) -> bool {
        self.setup.paused_at.is_some()
    }

    /// A deadline, unless it is standing still.
    pub fn running(&self, deadline: Option<Deadline>) -> Option<Deadline> {
        deadline.filter(|_| !self.is_paused())
    }

    pub fn is_away(&self, user: UserId, now: UnixTime) -> bool {
        self.players.get(&user).and_then(|player| player.away).is_some_and(|away| away.lasts_at(now))
    }

    pub fn awaited_this_round(
        &self,
        scene: SceneId,
        now: UnixTime,
        wanted: impl Fn(&Creature) -> bool,
    ) -> Vec<Awaited> {
        let rules = self.rules();
        let ids = self.present(scene, |it| wanted(it) && owes_a_move(it, &rules));
        ids.into_iter().map(|id| Awaited::of(self, id, now)).collect()
    }
}
