//! Letters that no command causes, and what becomes of one that cannot go as it was addressed.

use super::record::{Record, fresh_cause};
use crate::campaign::guild::Guild;
use crate::game::by_post::reminders::Reminder;
use crate::ids::{CampaignId, UserId};
use crate::post::{Address, Letter, LetterId, Post};
use crate::store::{Lease, StoreError};
use crate::view::briefings;
use crate::view::by_post::pace::Overdue;
use crate::view::pen::Sight;
use crate::wall_clock::UnixTime;

/// Characters of held notes under one heading: too few for a reply to be cut short.
const HELD_AT_ONCE: usize = 4_000;

/// Writes the reminders that are due.
pub async fn remind(lease: &mut Lease, now: UnixTime) -> Result<(), StoreError> {
    let mut record = Record::new(fresh_cause(), now);
    for campaign in lease.guild().sound().filter(|it| it.next_alarm().is_some_and(|at| at <= now)) {
        let nudges = campaign.nudge(now);
        nudges.reminders.iter().for_each(|it| post_reminder(&mut record, campaign.id, it));
        for gm in &nudges.gms {
            let post = Post::text(Sight::Gm.read(&Overdue(&campaign.setup.name, &nudges)));
            record.post(Some(campaign.id), None, Address::Gm(*gm), post);
        }
    }
    lease.commit(record.commit).await
}

pub fn post_reminder(record: &mut Record, campaign: CampaignId, reminder: &Reminder) {
    let post = Post { pings: reminder.users.clone(), ..Post::text(Sight::Players.read(reminder)) };
    record.post(Some(campaign), None, Address::Channel(reminder.channel), post);
}

/// Whether it is addressed to someone who is no longer a GM.
pub fn has_lapsed(letter: &Letter, state: &Guild) -> bool {
    let (Address::Gm(user) | Address::Held(user)) = letter.to else { return false };
    !letter.campaign.and_then(|id| state.campaigns.get(&id)).is_some_and(|campaign| campaign.is_gm(user))
}

pub fn refuses_dms(state: &Guild, user: UserId) -> bool {
    state.people.get(&user).is_some_and(|person| person.refuses_dms)
}

/// A secret never falls back to a channel: it is held. The GMs are told of any other letter.
pub async fn give_up(lease: &mut Lease, letter: Letter, now: UnixTime) -> Result<(), StoreError> {
    let mut record = Record::new(fresh_cause(), now);
    match (letter.to, letter.campaign.and_then(|id| lease.guild().campaigns.get(&id))) {
        (Address::Gm(user) | Address::Held(user), _) => {
            record.commit.letters.push(Letter { to: Address::Held(user), ..letter })
        }
        (Address::Player(user) | Address::HeldForPlayer(user), _) => {
            record.commit.letters.push(Letter { to: Address::HeldForPlayer(user), ..letter })
        }
        (Address::Channel(channel), Some(campaign)) => {
            let name = &campaign.setup.name;
            let text = match &letter.post.persona {
                Some(post) if post.deletes => briefings::undeleted(name, channel),
                Some(post) if post.mends => briefings::unmended(name, channel, &letter.post.text),
                _ => briefings::undelivered(campaign, channel, &letter.post.text),
            };
            record.dm_each_gm(campaign, letter.entry, text);
        }
        (Address::Channel(_), None) => {}
    }
    lease.commit(record.commit).await
}

/// What is held for a user: the messages to show them, each with the letters that it settles.
pub fn held(lease: &mut Lease, user: UserId) -> Vec<(Vec<Post>, Vec<LetterId>)> {
    let held: Vec<_> = lease.outbox().filter(|letter| letter.to.held_for() == Some(user)).cloned().collect();
    let (held, lapsed): (Vec<_>, Vec<_>) =
        held.into_iter().partition(|letter| !has_lapsed(letter, lease.guild()));
    let ids = |letters: &[Letter]| letters.iter().map(|letter| letter.id).collect();
    let mut length = 0;
    let fit_together = |first: &Letter, next: &Letter| {
        // A whisper keeps its button, so it ends a message.
        let has_button = !first.post.buttons.is_empty();
        let [first, next] = [first, next].map(|letter| letter.post.text.chars().count() + 1);
        length = length.max(first) + next;
        let fits = length <= HELD_AT_ONCE && !has_button;
        length = if fits { length } else { 0 };
        fits
    };
    let batches = held.chunk_by(fit_together).map(|batch| {
        let notes: Vec<_> = batch.iter().map(|letter| letter.post.text.as_str()).collect();
        let is_gm = batch[0].to == Address::Held(user);
        let text = briefings::held(&notes, refuses_dms(lease.guild(), user), is_gm);
        let buttons = batch.iter().flat_map(|letter| letter.post.buttons.clone()).collect();
        (Post { buttons, ..Post::text(text) }.split(), ids(batch))
    });
    [(vec![], ids(&lapsed))].into_iter().chain(batches).collect()
}
