//! `/undo` and `/redo`: reads the changes from the log, restores them, and tells each room of what it saw.

use super::offers::{self, Lapsed};
use super::posts;
use super::record::Record;
use super::reply::{Failure, Manner, Replied, Reply};
use super::run::{Asker, Errand, Session};
use crate::campaign::log::{Entry, Label, Reader};
use crate::campaign::place::Place;
use crate::campaign::undo::Undoable;
use crate::game::admin::latest;
use crate::game::admin::selective_undo::{self, Clash, LATER};
use crate::game::admin::undo::{self, Refused, Undone};
use crate::game::play::{Asked, Visit};
use crate::game::prompts;
use crate::ids::{CampaignId, ChannelId, GuildId};
use crate::limits;
use crate::post::{Address, Post};
use crate::refusal::{Mistake, Refusable, Refusal, ensure};
use crate::store::Window;
use crate::view::admin::undo::{
    ASKED, InTheWay, JOINED_AGAIN, MayAsk, Notice, PARTED_AGAIN, Plea, by_number,
};
use crate::view::briefings::Dm;
use crate::view::buttons::Press;
use crate::view::pen::{Sight, Tell};
use futures_util::future::BoxFuture;

/// Entries among which a post, or a player's own latest, is looked for.
const RECENT: usize = 100;

fn campaign_of_gm(visit: &mut Visit) -> Refusable<CampaignId> {
    let play = visit.play()?;
    play.require_gm()?;
    Ok(play.campaign.id)
}

pub async fn undo(asker: &dyn Asker, entry: Option<String>, only: bool) -> Replied {
    let mut session = Session::begin(asker).await?;
    let (campaign, is_gm) =
        session.look(|visit| visit.play().map(|play| (play.campaign.id, play.require_gm())))?;
    let label =
        entry.map(|typed| Label::parse(&typed).ok_or_else(|| Refusal::from(Refused::NotALabel(typed))));
    match (is_gm, label) {
        (Err(refusal), Some(Err(_))) => Err(refusal.into()),
        (Err(refusal), label) => offer_to_ask(session, campaign, label.transpose()?, refusal).await,
        (Ok(()), None) => latest(session).await,
        (Ok(()), Some(label)) => {
            let serial = serial_of(&mut session, campaign, label?).await?;
            if only { alone(session, serial).await } else { back_to(asker, session, serial, false).await }
        }
    }
}

async fn serial_of(session: &mut Session<'_>, campaign: CampaignId, label: Label) -> Result<i64, Failure> {
    let room = session.errand.caller.place.audience();
    let serial = session.lease()?.serial_of(campaign, room, label).await?;
    Ok(serial.ok_or_else(|| Refusal::from(Refused::NoSuchEntry(label)))?)
}

/// A bare `/undo`.
pub async fn latest(mut session: Session<'_>) -> Replied {
    let campaign = session.look(campaign_of_gm)?;
    let mut changes = session.lease()?.changes(campaign, 0, 1).await?;
    let meant = |session: &mut Session, changes: &[Undoable]| {
        session.look(|visit| {
            let play = visit.play()?;
            Ok(changes
                .iter()
                .map(|it| &it.entry)
                .find(|it| latest::may_be_meant(&play, it))
                .map(|it| it.serial))
        })
    };
    if meant(&mut session, &changes)?.is_none() {
        changes = session.lease()?.changes(campaign, 0, limits::UNDO_AT_ONCE.most).await?;
    }
    let (after, reader) =
        (meant(&mut session, &changes)?.unwrap_or(0), Reader { campaign, rooms: None, confidant: None });
    let recent = session.lease()?.entries(Window { after, ..Window::latest(reader, RECENT) }).await?;
    // The question's buttons are stored only by the second choosing, which is committed.
    let choose = |visit: &mut Visit| latest::choose(&mut visit.play()?, &changes, &recent);
    let chosen = session.look(|visit| choose(visit).inspect(|_| visit.guild.roll_back()))?;
    match chosen {
        Asked::Done(serial) => alone(session, serial).await,
        Asked::First(_) => {
            let ask = |visit: &mut Visit| {
                Ok(if let Asked::First(question) = choose(visit)? { Some(question) } else { None })
            };
            session.act(|visit, record| record.outcome(visit, Manner::Private, ask)).await
        }
    }
}

/// An entry, or every part of the post that it is part of, oldest first.
async fn with_its_parts(
    session: &mut Session<'_>,
    campaign: CampaignId,
    serial: i64,
) -> Result<Vec<Entry>, Failure> {
    let lease = session.lease()?;
    let mut parts = vec![lease.entry(campaign, serial).await?.ok_or_else(|| Refusal::from(Lapsed))?];
    while parts[0].continues_a_post()
        && let Some(before) = lease.entry(campaign, parts[0].serial - 1).await?
    {
        parts.insert(0, before);
    }
    while let Some(next) =
        lease.entry(campaign, parts[0].serial + parts.len() as i64).await?.filter(Entry::continues_a_post)
    {
        parts.push(next);
    }
    Ok(parts)
}

/// Takes back one entry or post, and leaves what came after.
pub async fn alone(mut session: Session<'_>, serial: i64) -> Replied {
    let campaign = session.look(campaign_of_gm)?;
    let parts = with_its_parts(&mut session, campaign, serial).await?;
    let changes = session.lease()?.changes(campaign, parts[0].serial, LATER.most + 1).await?;
    let act = |visit: &mut Visit, record: &mut Record| {
        let outcome = selective_undo::undo_only(&mut visit.play()?, changes, parts)?;
        tell_unless_clashing(visit, record, outcome)
    };
    session.act(act).await
}

pub async fn redo(asker: &dyn Asker) -> Replied {
    let mut session = Session::begin(asker).await?;
    let campaign = session.look(campaign_of_gm)?;
    let undo = session.lease()?.last_undo(campaign).await?;
    let undo = undo.ok_or_else(|| Refusal::from(selective_undo::Refused::NothingUndone))?;
    let later = session.lease()?.changes(campaign, undo.serial + 1, LATER.most + 1).await?;
    let act = |visit: &mut Visit, record: &mut Record| {
        let serial = undo.serial;
        let outcome = selective_undo::redo(&mut visit.play()?, undo, later)?;
        record.commit.redone = matches!(outcome, Asked::Done(_)).then_some((campaign, serial));
        tell_unless_clashing(visit, record, outcome)
    };
    session.act(act).await
}

fn tell_unless_clashing(
    visit: &mut Visit,
    record: &mut Record,
    outcome: Asked<Clash, Undone>,
) -> Refusable<()> {
    match outcome {
        Asked::First(clash) => {
            record.reply = Reply::private(Sight::Gm.read(&InTheWay(clash, visit.caller.place.audience())))
        }
        Asked::Done(undone) => tell(visit, record, &undone)?,
    }
    Ok(())
}

/// The entry that a player means: the one named, or else their own latest here. Whether it changed anything
/// may be a secret, so that is not asked.
async fn meant(session: &mut Session<'_>, label: Option<Label>) -> Result<Option<Entry>, Failure> {
    let (caller, reader) =
        (session.errand.caller, session.look(|visit| Ok(visit.play()?.reader_for_table()))?);
    let mut window = Window::latest(reader, RECENT);
    if let Some(label) = label {
        let serial = serial_of(session, reader.campaign, label).await?;
        (window.after, window.before) = (serial - 1, Some(serial + 1));
    }
    let is_meant =
        |it: &Entry| it.room == caller.place.audience() && (label.is_some() || it.actor == Some(caller.user));
    Ok(session.lease()?.entries(window).await?.into_iter().find(|it| !it.undone && is_meant(it)))
}

async fn offer_to_ask(
    mut session: Session<'_>,
    campaign: CampaignId,
    label: Option<Label>,
    refusal: Refusal,
) -> Replied {
    // Looking for a secret entry would tell whether it exists.
    let is_secret = label.is_some_and(|label| label.is_secret);
    let entry = if is_secret { None } else { meant(&mut session, label).await? };
    let Some(entry) = entry else { return Err(refusal.into()) };
    let ask = Press::Undo { campaign, number: entry.number, asks: true };
    let post = Post {
        buttons: vec![ask.button(&format!("Ask the GM to undo {}", entry.label()))],
        ..Post::text(format!("{refusal}\n{}", Sight::Players.read(&MayAsk(&entry))))
    };
    Ok(Reply { private: Some(post), ..Reply::default() })
}

/// A player's asking for an undo, or a GM's granting it.
pub async fn press(asker: &dyn Asker, campaign: CampaignId, number: i64, asks: bool) -> Replied {
    let (mut session, label) = (Session::begin(asker).await?, Label { number, is_secret: false });
    ensure!(session.look(|visit| Ok(visit.play()?.campaign.id))? == campaign, Refusal::from(Lapsed));
    if !asks {
        session.look(campaign_of_gm)?;
        let serial = serial_of(&mut session, campaign, label).await?;
        return alone(session, serial).await;
    }
    let guild = asker.errand().guild.unwrap_or_default();
    let entry = meant(&mut session, Some(label)).await?.ok_or_else(|| Refusal::from(Lapsed))?;
    let act = |visit: &mut Visit, record: &mut Record| {
        let play = visit.play()?;
        let (by, channel) = (play.caller.user, play.caller.place.channel);
        let plea = Plea { campaign: &play.campaign.setup.name, by, entry: &entry, channel };
        let grant = Press::Undo { campaign, number, asks: false }.button(&format!("Undo {label} (GM)"));
        let post = Post { buttons: vec![grant], ..Post::text(Sight::Players.read(&plea)) };
        record.post(Some(campaign), None, Address::Channel(channel), post);
        let grant = Press::UndoFromDm { guild, place: play.caller.place, campaign, number }
            .button(&format!("Undo {label}"));
        let dm = Post { buttons: vec![grant], ..Post::text(plea.briefing().unwrap_or_default()) };
        for gm in &play.campaign.seats.gms {
            record.post(Some(campaign), None, Address::Gm(*gm), dm.clone());
        }
        (record.reply.private, record.reply.replaces) = (Some(Post::text(ASKED)), true);
        Ok(())
    };
    session.act(act).await
}

#[derive(Debug, thiserror::Error)]
#[error("That cannot be undone from here. Press the button under the player's request, in <#{0}>.")]
struct OutOfReach(ChannelId);

impl Mistake for OutOfReach {}

/// Someone in a DM, taken to be in one of the server's channels.
struct AsIfIn<'a>(&'a dyn Asker, Errand);

impl Asker for AsIfIn<'_> {
    fn errand(&self) -> &Errand {
        &self.1
    }

    fn require_in_time(&self) -> BoxFuture<'_, Result<(), Failure>> {
        self.0.require_in_time()
    }
}

pub async fn grant_from_dm(
    asker: &dyn Asker,
    guild: GuildId,
    place: Place,
    campaign: CampaignId,
    number: i64,
) -> Replied {
    ensure!(asker.errand().guild == Some(guild), Refusal::from(OutOfReach(place.channel)));
    let mut errand = asker.errand().clone();
    // A DM tells nothing of the bot's permissions. Delivery does without a webhook that it may not use.
    (errand.caller.place, errand.caller.bot_has_webhooks) = (place, true);
    press(&AsIfIn(asker, errand), campaign, number, false).await
}

/// Takes back an entry and every change since.
pub async fn back_to(asker: &dyn Asker, mut session: Session<'_>, serial: i64, confirmed: bool) -> Replied {
    let campaign = session.look(campaign_of_gm)?;
    let named = with_its_parts(&mut session, campaign, serial).await?.remove(0);
    let changes = session.lease()?.undoable(campaign, named.serial).await?;
    if named.voice.is_some() && !named.undone && changes.iter().all(|it| it.entry.serial == named.serial) {
        return alone(session, serial).await;
    }
    asker.require_in_time().await?;
    session
        .act(|visit, record| {
            match undo::undo(&mut visit.play()?, changes, &named, confirmed)? {
                Asked::First(warning) => return record.outcome(visit, Manner::Private, |_| Ok(warning)),
                Asked::Done(undone) => tell(visit, record, &undone)?,
            }
            Ok(())
        })
        .await
}

fn tell(visit: &mut Visit, record: &mut Record, undone: &Undone) -> Refusable<()> {
    // A channel may have passed to another campaign since.
    let is_ours =
        |entry: &&Entry| visit.guild.bound_to(entry.room).is_none_or(|id| Some(id) == visit.campaign_here());
    let told: Vec<_> = undone.entries.iter().filter(|entry| entry.public.is_some()).filter(is_ours).collect();
    let play = &mut visit.play()?;
    let (campaign, account) = (play.campaign.id, Sight::Gm.read(undone));
    let briefings = prompts::gather(play);
    offers::renew(play);
    let tell_of_post = if undone.is_redo { posts::put_back } else { posts::take_back };
    told.iter().rev().filter(|_| undone.is_a_post).for_each(|part| tell_of_post(play, record, part));
    let mut rooms: Vec<Place> = Vec::new();
    for entry in told {
        if !rooms.iter().any(|place| place.audience() == entry.room) {
            rooms.push(Place { channel: entry.channel, home: entry.room, is_private_thread: false });
        }
    }
    // A joining was told to the main scene as well.
    let rejoined = play.campaign.scenes.changed().filter_map(|(_, before, after)| match (before, after) {
        (None, Some(parted)) if !undone.is_redo => Some((parted.apart?, PARTED_AGAIN)),
        (Some(joined), None) if undone.is_redo => Some((joined.apart?, JOINED_AGAIN)),
        _ => None,
    });
    for (apart, news) in rejoined.filter(|(apart, _)| play.campaign.is_bound_to(*apart)) {
        if !rooms.is_empty() && !rooms.iter().any(|place| place.channel == apart.home) {
            record.post(Some(campaign), None, Address::Channel(apart.home), Post::text(news));
        }
    }
    if rooms.is_empty() {
        record.log(play, play.caller.place, None, by_number(undone), false);
    }
    for place in rooms {
        let notice = Notice {
            undone,
            room: place.audience(),
            present: play.campaign.present(play.campaign.scene_at(place), |_| true),
        };
        play.notes.entry.quoted = notice.quoted().and_then(|entry| entry.actor);
        let notice = Sight::Players.read(&notice);
        let entry = record.log(play, place, Some(notice.clone()), notice.clone(), false);
        let scene = play.campaign.scene_at(place);
        let mut own_offers = play.notes.reply.offers.clone();
        own_offers.retain(|key| play.campaign.offers.get(key).is_some_and(|it| it.scene == scene));
        let post = Post {
            text: format!("{} {notice}", entry.label()),
            buttons: offers::buttons(play.campaign, &own_offers),
            ..Post::default()
        };
        record.post(Some(campaign), Some(entry.serial), Address::Channel(place.channel), post);
    }
    for briefing in briefings.iter().filter(|briefing| briefing.belongs_in_the_log()) {
        record.dm_each_gm(play.campaign, None, Sight::Gm.read(&Dm(&play.campaign.setup.name, briefing)));
    }
    let tallies = play.campaign.tallies.edit();
    (tallies.changes, tallies.seats_moved_last, tallies.rolled_last) = (tallies.changes + 1, false, false);
    if !undone.is_redo {
        record.commit.undone = undone.entries.iter().map(|entry| (campaign, entry.serial)).collect();
        record.commit.redo = Some((campaign, play.campaign.tallies.entries, play.campaign.earlier()));
    }
    record.reply.private = Some(Post::text(account));
    Ok(())
}
