//! What follows from any change, whichever rule made it: buttons to offer, and words for the GMs.

use std::collections::BTreeSet;

use super::attendance;
use super::campaign::Campaign;
use super::offer::Offer;
use super::pace::{Awaited, Waiting};
use super::rolls::SecretRoll;
use super::table::Table;
use crate::ids::CreatureId;
use crate::rules::creature::{Creature, Posture, Status};
use crate::secret::Secret;
use crate::text::Name;

/// Something that each GM is told by DM.
pub enum Whisper {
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
        away: Vec<Awaited>,
    },
    Renamed {
        old: Name,
        new: Name,
    },
}

impl Whisper {
    /// The rest repeat what an entry says already, or hold a player's own words.
    pub fn belongs_in_the_log(&self) -> bool {
        matches!(self, Self::Countdown { .. } | Self::Renamed { .. })
    }
}

/// Call this once, after an action that changed the game.
pub fn settle(table: &mut Table) -> Vec<Whisper> {
    end_needless_tending(table);
    let campaign = &*table.campaign;
    let (mut whispers, mut offers) = (Vec::new(), Vec::new());
    for (id, before, after) in campaign.creatures.changed() {
        let Some(after) = after else { continue };
        let earlier_count = before.and_then(|before| before.countdown.as_ref());
        if let Some(rounds) = after.countdown.as_ref().filter(|rounds| Some(*rounds) != earlier_count) {
            whispers.push(Whisper::Countdown {
                who: after.name.clone(),
                rounds: rounds.clone(),
                is_new: after.round.fell,
            });
        }
        if let Some(before) = before.filter(|_| !after.is_foe()) {
            offers.extend(next_steps(id, before, after));
            let left = before.tending.filter(|patient| campaign.tenders_of(*patient).next().is_none());
            offers.extend(left.map(|patient| Offer::Tend { patient }));
            if (before.hp, before.status) != (after.hp, after.status) {
                table.notes.subjects.insert(id);
            }
        }
    }
    for (number, before, after) in campaign.secrets.changed() {
        whispers.extend(
            after.filter(|_| before.is_none()).map(|roll| Whisper::Roll { number, roll: roll.clone() }),
        );
    }
    whispers.extend(
        attendance::just_completed(campaign, table.caller.now)
            .into_iter()
            .map(|(to, away)| Whisper::AllIn { to, away }),
    );
    whispers.extend(table.notes.renamed.iter().filter_map(|id| {
        let (old, new) =
            (campaign.creatures.before(*id)?, campaign.creatures.get(id).filter(|it| it.is_hidden())?);
        Some(Whisper::Renamed { old: old.name.clone(), new: new.name.clone() })
    }));

    offers.retain(|offer| offer.applies(campaign));
    offers.into_iter().for_each(|offer| table.offer(offer));
    renew_offers(table);
    whispers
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
    let steps = [
        (became(Status::Dying), Offer::Tend { patient: who }),
        (became(Status::Dead), Offer::LastWords { who }),
        (progress(before) != progress(after), Offer::LevelUp { who, from: after.level() }),
    ];
    steps.into_iter().filter(|(is_due, _)| *is_due).map(|(_, offer)| offer)
}

/// A fallen foe can be tended whatever its status, since the table must not learn that.
pub fn needs_tending(patient: &Creature) -> bool {
    if patient.is_foe() { patient.status.posture() == Posture::Down } else { patient.status == Status::Dying }
}

fn end_needless_tending(table: &mut Table) {
    let creatures = &mut table.campaign.creatures;
    let is_needless = |tender: &Creature| {
        tender.tending.is_some_and(|patient| !creatures.get(&patient).is_some_and(needs_tending))
    };
    for tender in creatures.keys_where(is_needless) {
        creatures.edit(tender).tending = None;
    }
}

/// Drops the buttons that have lapsed, and keeps those of the tracker and the requests working.
fn renew_offers(table: &mut Table) {
    let campaign = &*table.campaign;
    let lapsed = campaign.offers.keys_where(|offer| !offer.applies(campaign));
    let for_requests = campaign
        .requests
        .keys()
        .flat_map(|&request| [Offer::Answer { request }, Offer::RollForLate { request }]);
    let standing = for_requests.chain([Offer::NextRound { rounds: campaign.time.rounds }]);
    let standing: Vec<_> = standing.filter(|offer| offer.applies(campaign)).collect();
    for key in lapsed {
        table.campaign.offers.remove(key);
    }
    for offer in standing {
        table.keep_open(offer);
    }
}
