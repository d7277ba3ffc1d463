//! Taking in an exported campaign, which is checked like anything typed.

use super::soundness::{Refused, check_finds, check_whole, checked, require_distinct_names};
use crate::game::items::rereading::read_names;
use crate::rules::validation::validate;

use super::old_log::{self, Unimported};
use super::seats;
use crate::campaign::by_post::{Answer, Trial, WORKING};
use crate::campaign::fit::require_rulebook_fits;
use crate::campaign::moving::{Carried, OlderLog, Whereabouts};
use crate::campaign::place::Place;
use crate::campaign::scene::MAIN;
use crate::game::by_post::imported;
use crate::game::play::Visit;
use crate::game::prelude::*;
use crate::ids::{ChannelId, UserId};
use crate::limits::Limit;
use crate::markdown::{clip, without_masked_links};
use crate::refusal::Mistake;
use crate::secret::Secret;

const FACE: Limit = Limit::new("A die's face", 1, 100);

#[derive(Debug, thiserror::Error)]
#[error("An import may ping players, which would add them to this private thread. Run it in a channel.")]
struct InPrivate;

impl Mistake for InPrivate {}

pub struct Exported {
    pub name: Name,
    pub entries: usize,
    /// Files of older entries, for which the first had no room.
    pub volumes: usize,
    pub missing: Option<Unimported>,
    /// Those who have yet to press the button of a save against a trap.
    pub owing_saves: Vec<Name>,
}

pub struct Imported {
    pub name: Name,
    pub gm: UserId,
    pub characters: usize,
    /// Scenes that need a channel.
    pub apart: Secret<usize>,
    /// Requests that were open in a private thread or another channel.
    pub withdrawn: Secret<usize>,
    /// Rooms whose entries are open only to those who were there.
    pub rooms_left: Secret<usize>,
    /// Files of older entries that are still to come.
    pub volumes: Secret<usize>,
}

/// Makes the campaign here, with the caller as its only GM, and readies its log.
pub fn import(
    visit: &mut Visit,
    (loaded, older): (Campaign, Option<OlderLog>),
    log: &mut [Carried],
    rename: Option<String>,
) -> Refusable<Imported> {
    let name = rename.as_deref().map_or(Ok(loaded.setup.name.clone()), Name::new)?;
    let (gm, here, now) = (visit.caller.user, visit.caller.place, visit.caller.now);
    ensure!(!here.is_private_thread, InPrivate);
    let had_one_channel = loaded.seats.channels.len() <= 1;
    let whereabouts = Whereabouts::of(&loaded);
    let campaign = seats::found(visit, name.clone(), loaded.setup.preset)?;
    *campaign = Campaign { id: campaign.id, seats: std::mem::take(&mut campaign.seats), ..loaded };
    campaign.setup.edit().name = name.clone();
    campaign.setup.settings.check()?;
    limits::PACE.check_given(campaign.setup.pace.map(|seconds| seconds / 60))?;

    let mut withdrawn = 0;
    if campaign.rulebook.is_uploaded() {
        validate(&campaign.rules())?;
    }
    for id in campaign.requests.keys_where(|_| true) {
        let request = campaign.requests.edit(id);
        // Posting it again here must not show it to anyone who could not read it there.
        let is_this_room = had_one_channel || request.place.home == here.home;
        let is_awaited = !request.withdrawn && request.answers.iter().any(|(_, it)| *it == Answer::Awaited);
        if is_awaited && request.scene == MAIN && (request.place.is_private_thread || !is_this_room) {
            (request.withdrawn, withdrawn) = (true, withdrawn + 1);
        }

        for (_, answer) in &mut request.answers {
            if let Answer::Open(trial) = answer {
                *trial = vetted(trial.clone())?;
            }
        }
    }
    // The file names channels, and must not make the bot speak in any but this one. A scene that is apart is
    // left in none, as private as it was, until the GM splits it off again.
    for id in campaign.scenes.keys_where(|_| true) {
        let is_private_thread = campaign.scenes[id].is_private();
        let nowhere = Place { is_private_thread, ..Place::of_channel(ChannelId::default()) };
        campaign.seat(id, Some(nowhere).filter(|_| id != MAIN), if id == MAIN { here } else { nowhere });
    }
    for number in campaign.secrets.keys_where(|_| true) {
        let roll = campaign.secrets.edit(number);
        #[expect(clippy::disallowed_methods, reason = "it goes straight back into a secret")]
        let trial = vetted(roll.trial.disclose().clone())?;
        roll.trial = Secret::new(trial);

        campaign.tallies.edit().secret_rolls = limits::TALLY.check(number)?;
    }
    require_distinct_names(campaign)?;
    // Whoever writes an item into the file need give only its name.
    read_names(campaign, |it| it.magic.is_none());
    let rules = campaign.rules();
    for id in campaign.creatures.keys_where(|_| true) {
        let creature = campaign.creatures.edit(id);
        let within = |cause| Refused::Within(creature.name.to_string(), cause);
        *creature = checked(creature.clone(), &rules).map_err(within)?;
    }
    for id in campaign.rooms.keys_where(|it| !it.left.is_empty()) {
        let left = &mut campaign.rooms.edit(id).left;
        ensure!(left.iter().all(Creature::is_foe), Refused::Inconsistent("Only foes are `left` in a room."));
        *left = left.drain(..).map(|it| checked(it, &rules)).collect::<Refusable<_>>()?;
    }
    require_rulebook_fits(campaign)?;
    let checked = check_finds(campaign).and_then(|()| check_whole(campaign));
    campaign.tallies.edit().ids =
        checked.map_err(|cause| Refused::Within("the campaign".to_owned(), cause))?;
    imported::check(campaign, now)?;
    // A deadline that has passed is told to the new GM once.
    let deadlines = campaign.waits(now, |_| true).into_iter().filter_map(|wait| wait.deadline);
    campaign.tallies.edit().nudged_through = deadlines.map(|it| it.due_at - 1).fold(now, i64::min);
    let volumes = Secret::new(older.as_ref().map_or(0, |older| older.files.len()));
    let rooms_left = old_log::take_in(campaign, here.home, &whereabouts, older, log)?;
    Ok(Imported {
        name,
        gm,
        characters: campaign.present(MAIN, Creature::is_in_party).len(),
        apart: Secret::new(campaign.scenes.len() - 1),
        withdrawn: Secret::new(withdrawn),
        rooms_left: Secret::new(rooms_left),
        volumes,
    })
}

fn vetted(trial: Trial) -> Refusable<Trial> {
    trial
        .sanity_loss()
        .into_iter()
        .flat_map(|loss| &loss.faces)
        .try_for_each(|face| FACE.check(*face).map(drop))?;
    Ok(match trial {
        Trial::Dice { working, totals } => {
            Trial::Dice { working: without_masked_links(&clip(&working, WORKING)), totals }
        }
        other => other,
    })
}
