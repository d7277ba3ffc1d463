//! `/undo`: reads the changes from the log, restores them, and tells each room of what it saw.

use super::ask::{Answered, Ask};
use super::record::{Manner, Record};
use super::turn::Turn;
use crate::game::aftermath;
use crate::game::log::Label;
use crate::game::table::{Asked, Place, Table, Visit};
use crate::game::undo::{self, Refused, Undone};
use crate::ids::CampaignId;
use crate::post::{Address, Post};
use crate::refusal::{Outcome, Refusal};
use crate::view::log::{Notice, by_number};
use crate::view::whispers::Dm;
use crate::view::{Sight, buttons};

fn campaign_of_gm(visit: &mut Visit) -> Outcome<CampaignId> {
    let table = visit.table()?;
    table.require_gm()?;
    Ok(table.campaign.id)
}

pub async fn undo(ask: &Ask, entry: Option<String>) -> Answered {
    let mut turn = ask.turn().await?;
    let Some(typed) = entry else { return back_to(turn, None, false).await };
    let campaign = turn.look(campaign_of_gm)?;
    let label = Label::parse(&typed).ok_or_else(|| Refusal::from(Refused::NotALabel(typed)))?;
    let serial = turn.lease()?.serial_of(campaign, ask.caller.place.room(), label).await?;
    back_to(turn, Some(serial.ok_or_else(|| Refusal::from(Refused::NoSuchEntry(label)))?), false).await
}

pub async fn back_to(mut turn: Turn<'_>, serial: Option<i64>, confirmed: bool) -> Answered {
    let campaign = turn.look(campaign_of_gm)?;
    let changes = turn.lease()?.undoable(campaign, serial).await?;
    turn.ask.require_in_time().await?;
    turn.act(|visit, record| {
        match undo::undo(&mut visit.table()?, changes, serial, confirmed)? {
            Asked::First(warning) => return record.outcome(visit, Manner::Private, |_| Ok(warning)),
            Asked::Done(undone) => tell(&mut visit.table()?, record, &undone),
        }
        Ok(())
    })
    .await
}

fn tell(table: &mut Table, record: &mut Record, undone: &Undone) {
    let (campaign, account) = (table.campaign.id, Sight::Gm.read(undone));
    let whispers = aftermath::settle(table);
    let tallies = table.campaign.tallies.edit();
    (tallies.changes, tallies.seats_moved_last, tallies.gm_rolled_last) = (tallies.changes + 1, false, false);
    record.commit.undone = undone.entries.iter().map(|entry| (campaign, entry.serial)).collect();
    let mut rooms: Vec<Place> = Vec::new();
    for entry in undone.entries.iter().filter(|entry| entry.public.is_some()) {
        if !rooms.iter().any(|place| place.room() == entry.room) {
            rooms.push(Place { channel: entry.channel, home: entry.room, is_private_thread: false });
        }
    }
    if rooms.is_empty() {
        record.log(table, table.caller.place, None, by_number(undone), false);
    }
    for place in rooms {
        let notice = Notice { undone, room: place.room() };
        table.notes.quoted = notice.quoted().and_then(|entry| entry.actor);
        let notice = Sight::Table.read(&notice);
        let entry = record.log(table, place, Some(notice.clone()), notice.clone(), false);
        let post = Post {
            text: format!("{} {notice}", entry.label()),
            buttons: buttons::for_offers(table.campaign, &table.notes.offers),
            pings: vec![],
        };
        record.post(Some(campaign), Some(entry.serial), Address::Channel(place.channel), post);
    }
    for whisper in whispers.iter().filter(|whisper| whisper.belongs_in_the_log()) {
        record.dm_each_gm(table.campaign, None, Sight::Gm.read(&Dm(&table.campaign.setup.name, whisper)));
    }
    record.answer.private = Some(Post::text(account));
}
