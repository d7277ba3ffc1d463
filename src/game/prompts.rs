//! What follows from any change, whichever rule made it: buttons to offer, and words for the GMs.

use std::collections::BTreeSet;

use super::by_post::attendance;
use super::by_post::awaited::Awaited;
use super::by_post::pace::Waiting;
use super::health::wounds::needs_tending;
use super::prelude::*;
use crate::campaign::offer::Offer;
use crate::campaign::place::Place;
use crate::campaign::rolls::SecretRoll;
use crate::rules::creature::Status;
use crate::rules::party::hit_points::Method;
use crate::secret::Secret;

/// Something that each GM is told by DM.
pub enum Briefing {
    Countdown {
        who: Name,
        rounds: Secret<i64>,
        is_new: bool,
    },
    Roll {
        number: i64,
        roll: SecretRoll,
    },
    /// Everyone has answered, apart from those who are away or have no player.
    AllIn {
        to: Waiting,
        apart: Option<Place>,
        away: Vec<Awaited>,
    },
    Renamed {
        old: Name,
        new: Name,
    },
}

impl Briefing {
    /// The rest repeat what an entry says already, or hold a player's own words.
    pub fn belongs_in_the_log(&self) -> bool {
        matches!(self, Self::Countdown { .. } | Self::Renamed { .. })
    }
}

/// Call this once, after an action that changed the game.
pub fn gather(play: &mut Play) -> Vec<Briefing> {
    end_needless_tending(play);
    let campaign = &*play.campaign;
    let (mut briefings, mut offers) = (Vec::new(), Vec::new());
    for (id, before, after) in campaign.creatures.changed() {
        let Some(after) = after else { continue };
        let earlier_count = before.and_then(|before| before.countdown.as_ref());
        if let Some(rounds) = after.countdown.as_ref().filter(|rounds| Some(*rounds) != earlier_count) {
            briefings.push(Briefing::Countdown {
                who: after.name.clone(),
                rounds: rounds.clone(),
                is_new: after.round.fell,
            });
        }
        if let Some(before) = before.filter(|_| !after.is_foe() && after.scene == play.scene) {
            offers.extend(next_steps(id, before, after));
            let left = before.tending.filter(|patient| campaign.tenders_of(*patient).next().is_none());
            offers.extend(left.map(|patient| Offer::Tend { patient }));
            if (before.hp, before.status) != (after.hp, after.status) {
                play.notes.entry.subjects.insert(id);
            }
        }
    }
    for (number, before, after) in campaign.secrets.changed() {
        briefings.extend(
            after.filter(|_| before.is_none()).map(|roll| Briefing::Roll { number, roll: roll.clone() }),
        );
    }
    let completed = attendance::just_completed(campaign, play.caller.now);
    let awaiting_gm: Vec<_> = completed.iter().map(|it| (it.scene, it.request)).collect();
    briefings.extend(completed.into_iter().map(|it| Briefing::AllIn {
        to: it.to,
        apart: campaign.scenes[it.scene].apart,
        away: it.away,
    }));
    briefings.extend(play.notes.entry.renamed.iter().filter_map(|id| {
        let (old, new) =
            (campaign.creatures.before(*id)?, campaign.creatures.get(id).filter(|it| it.is_hidden())?);
        Some(Briefing::Renamed { old: old.name.clone(), new: new.name.clone() })
    }));

    offers.into_iter().for_each(|offer| play.offer(offer));
    for (scene, request) in awaiting_gm {
        play.campaign.await_gm(scene, request, play.caller.now);
    }

    briefings
}

/// Dying characters whose last tender has just left them.
pub struct Abandoned(pub Vec<Name>);

pub fn abandoned(campaign: &Campaign) -> Abandoned {
    let left: BTreeSet<_> =
        campaign.creatures.changed().filter_map(|(_, before, _)| before?.tending).collect();
    let untended = left
        .into_iter()
        .filter(|id| campaign.tenders_of(*id).next().is_none())
        .filter_map(|id| campaign.creatures.get(&id));
    Abandoned(
        untended.filter(|it| !it.is_foe() && it.status == Status::Dying).map(|it| it.name.clone()).collect(),
    )
}

fn next_steps(who: CreatureId, before: &Creature, after: &Creature) -> impl Iterator<Item = Offer> {
    let became = |status| after.status == status && before.status != status;
    let progress = |creature: &Creature| creature.sheet().map(|sheet| (sheet.xp, sheet.level));
    let rolled_level = after.sheet().map_or(0, |sheet| sheet.rolled_level);
    let (is_up_again, roll) = (before.hp <= 0 && after.hp > 0 && before.max_hp > 0, |method| Offer::RollHp {
        who,
        rolled_level,
        method: Some(method),
    });
    let steps = [
        (is_up_again, roll(Method::Add)),
        (is_up_again, roll(Method::Reroll)),
        (became(Status::Dying), Offer::Tend { patient: who }),
        (became(Status::Dead), Offer::LastWords { who }),
        (progress(before) != progress(after), Offer::LevelUp { who, from: after.level() }),
    ];
    steps.into_iter().filter(|(is_due, _)| *is_due).map(|(_, offer)| offer)
}

fn end_needless_tending(play: &mut Play) {
    let creatures = &mut play.campaign.creatures;
    let is_needless = |tender: &Creature| {
        tender.tending.is_some_and(|patient| {
            !tender.can_act()
                || !creatures.get(&patient).is_some_and(|it| needs_tending(it) && it.scene == tender.scene)
        })
    };
    for tender in creatures.keys_where(is_needless) {
        creatures.edit(tender).tending = None;
    }
}
