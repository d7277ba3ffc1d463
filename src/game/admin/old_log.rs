//! Taking in an imported log, from the campaign's own file and from any files of older entries.

use std::collections::BTreeSet;

use crate::campaign::expected::Expected;
use crate::campaign::moving::{Carried, OlderLog, Readership, Volume, Whereabouts};
use crate::game::play::Visit;
use crate::game::prelude::*;
use crate::ids::ChannelId;
use crate::limits::Limit;
use crate::markdown::without_masked_links;
use crate::secret::Secret;

pub(super) const MOMENT: Limit = Limit::new("A time in seconds since 1970", 0, 250_000_000_000);
const VOLUMES: Limit = Limit::new("The number of an export's files", 0, 1_000);

#[derive(Debug, thiserror::Error)]
enum Refused {
    #[error(
        "That file holds only older entries of a log. Import the campaign's own file first, and then this one in the same channel."
    )]
    NoCampaign,
    #[error(
        "{0} is not waiting for that file of older entries: it is imported already, or is from another export."
    )]
    Unexpected(Name),
    #[error("That file should hold {0} entries, and has {1}. Import it as it was exported.")]
    Miscounted(i64, usize),
}

impl Mistake for Refused {}

pub struct Lengthened {
    pub entries: usize,
    /// The numbers of the files that are still to come.
    pub expected: Vec<usize>,
}

/// The numbers of the files of older entries that a campaign is still waiting for.
pub struct Unimported(pub Vec<usize>);

impl Unimported {
    pub fn of(campaign: &Campaign) -> Option<Self> {
        campaign.tallies.expected.as_ref().map(|it| Self(it.serials.keys().copied().collect()))
    }
}

/// Readies the log of a campaign that has been imported `here`. Returns how many rooms were left behind.
pub(super) fn take_in(
    campaign: &mut Campaign,
    here: ChannelId,
    whereabouts: &Whereabouts,
    older: Option<OlderLog>,
    log: &mut [Carried],
) -> Refusable<usize> {
    let readership = match older {
        Some(older) => leave_room(campaign, here, older)?,
        None => {
            let open = log.iter().map(|it| &it.entry).filter(|entry| entry.public.is_some());
            whereabouts.readership(open.map(|entry| (entry.room, entry.actor, entry.number)))
        }
    };
    let tallies = campaign.tallies.edit();
    for (room, number) in readership.numbers(here) {
        tallies.rooms.insert(room, limits::TALLY.check(number)?);
    }
    let first = tallies.entries + 1;
    tallies.entries += log.len() as i64;
    admit(campaign, &readership, here, first, log)?;
    // Or `/catchup` would begin with the campaign's first day.
    for entry in log.iter().map(|it| &it.entry).filter(|it| it.room == here && it.public.is_some()) {
        if let Some(actor) = entry.actor {
            campaign.tallies.edit().last_acted.entry(actor).or_default().insert(here, entry.serial);
        }
    }
    Ok(log.iter().filter(|it| !it.readers.is_empty()).map(|it| it.entry.room).collect::<BTreeSet<_>>().len())
}

/// Keeps the first serials free for the older entries, so that they can come at any time and in any order.
fn leave_room(campaign: &mut Campaign, channel: ChannelId, older: OlderLog) -> Refusable<Readership> {
    VOLUMES.check(older.files.len())?;
    limits::TALLY.check(older.entries())?;
    let tallies = campaign.tallies.edit();
    tallies.ids = limits::TALLY.check(older.ids)?.max(tallies.ids);
    tallies.secret_entries = limits::TALLY.check(older.secret_entries)?;
    let serials = (1..).zip(older.files).map(|(number, entries)| {
        let first = tallies.entries + 1;
        tallies.entries += i64::from(entries);
        (number, first..tallies.entries + 1)
    });
    let expected = Expected { export: older.export, channel, serials: serials.collect() };
    tallies.expected = Some(expected).filter(|it| !it.serials.is_empty());
    Ok(older.readership)
}

/// Readies a file of older entries for the campaign that is waiting for it.
pub fn lengthen(visit: &mut Visit, volume: Volume, log: &mut [Carried]) -> Refusable<Lengthened> {
    ensure!(visit.campaign_here().is_some(), Refused::NoCampaign);
    let play = visit.play()?;
    play.require_gm()?;
    let (name, tallies) = (play.campaign.setup.name.clone(), play.campaign.tallies.edit());
    let expected = tallies.expected.take().filter(|it| it.export == volume.export);
    let found = expected.and_then(|mut it| Some((it.serials.remove(&volume.number)?, it)));
    let (serials, rest) = found.ok_or(Refused::Unexpected(name))?;
    let entries = serials.end - serials.start;
    ensure!(entries == log.len() as i64, Refused::Miscounted(entries, log.len()));
    let (here, expected) = (rest.channel, rest.serials.keys().copied().collect());
    tallies.expected = Some(rest).filter(|it| !it.serials.is_empty());
    admit(play.campaign, &volume.readership, here, serials.start, log)?;
    Ok(Lengthened { entries: log.len(), expected })
}

/// Entries keep their numbers, and take serials from `first` on.
fn admit(
    campaign: &mut Campaign,
    readership: &Readership,
    here: ChannelId,
    first: i64,
    log: &mut [Carried],
) -> Refusable<()> {
    let tallies = campaign.tallies.edit();
    for (carried, serial) in log.iter_mut().zip(first..) {
        readership.rehouse(carried, here);
        let entry = &mut carried.entry;
        MOMENT.check(entry.at)?;
        // The id of a foe that has gone must not be given out again.
        for id in &entry.subjects {
            tallies.ids = limits::TALLY.check(id.0)?.max(tallies.ids);
        }
        let count = match entry.public {
            Some(_) => tallies.rooms.entry(entry.room).or_default(),
            None => &mut tallies.secret_entries,
        };
        *count = limits::TALLY.check(entry.number)?.max(*count);
        #[expect(clippy::disallowed_methods, reason = "it goes straight back into a secret")]
        let gm = entry.gm.as_ref().map(|text| Secret::new(without_masked_links(text.disclose())));
        (entry.serial, entry.gm, entry.public) =
            (serial, gm, entry.public.as_deref().map(without_masked_links));
    }
    Ok(())
}
