//! Buttons and forms. Each reaches the same action as its command.

use super::offers::{Lapsed, Terms};
use super::record::Record;
use super::reply::{Replied, Reply};
use super::run::{Asker, Session};
use super::{deadlines, files, listing, map, posts, privacy, undo, whispers};
use crate::campaign::offer::Offer;
use crate::game::admin::undo::rewind;
use crate::game::play::Visit;
use crate::refusal::{Refusal, ensure};
use crate::session::adventure::forms;
use crate::session::panel::taps;
use crate::session::pasting;
use crate::view::panel::page::{Page, PageKind};

use crate::view::buttons::{Press, Words};

/// `given` is what was chosen from a menu, or typed into each field of a form.
pub async fn press(asker: &dyn Asker, id: &str, given: Option<Vec<String>>) -> Replied {
    let key = match id.parse().map_err(|()| Refusal::from(Lapsed))? {
        Press::Offer(key) => key,
        Press::Page { listing, from, who } => {
            return Ok(Reply { replaces: true, ..listing::show(asker, listing, from, who, false).await? });
        }
        Press::Play => return taps::open(asker).await,
        Press::Map => return map::show(asker, None).await,
        Press::MapControls => return taps::open_at(asker, Page::default().to(PageKind::Map)).await,
        Press::Tap(tap) => return taps::tap(asker, tap, given).await,
        Press::Paste(what, name) => {
            return pasting::paste(asker, what, name, given.map(|it| it.concat())).await;
        }
        Press::Undo { campaign, number, asks } => return undo::press(asker, campaign, number, asks).await,
        Press::UndoFromDm { guild, place, campaign, number } => {
            return undo::grant_from_dm(asker, guild, place, campaign, number).await;
        }
        Press::Adventure(kind, about) => return forms::press(asker, kind, about, given).await,
        Press::Export => return files::export(asker).await,
        Press::Pause(campaign) => return deadlines::pause(asker, Some(campaign)).await,
        Press::Words(words) => {
            let text = given.map(|fields| fields.concat());
            return match words {
                Words::Say { is_aside, who } => posts::say(asker, text, who, is_aside).await,
                Words::Mend { number } => posts::mend(asker, &number.to_string(), text).await,
                Words::Answer { guild, campaign, player, is_between_players } => {
                    whispers::answer(asker, guild, campaign, player, is_between_players, text).await
                }
            };
        }
        Press::Forget => return privacy::forget(asker).await,
    };
    let mut session = Session::begin(asker).await?;
    let (offered, terms, campaign) = session.look(|visit| {
        let play = visit.play()?;
        let offered = play.campaign.offers.get(&key).filter(|it| it.scene == play.scene).ok_or(Lapsed)?;
        let terms = Terms::of(offered, play.campaign).filter(|terms| terms.applies).ok_or(Lapsed)?;
        Ok((offered.clone(), terms, play.campaign.id))
    })?;
    if let (Some((form, owner)), None) = (terms.form, &given) {
        // Checked now, so that nobody fills one in only to be refused.
        session.look(|visit| {
            visit.play().and_then(|play| owner.map_or_else(|| play.require_gm(), |id| play.require_owner(id)))
        })?;
        return Ok(Reply { form: Some((form, id.to_owned())), ..Reply::default() });
    }
    match offered.offer {
        Offer::Undo { back_to, .. } => return undo::back_to(asker, session, back_to, true).await,
        Offer::UndoAlone { serial, .. } => return undo::alone(session, serial).await,
        _ => {}
    }
    let rewound = match terms.rewinds_to {
        Some(serial) => session.lease()?.undoable(campaign, serial).await?,
        None => Vec::new(),
    };
    // If its action is refused, the roll-back leaves the button for the right person.
    let accept = |visit: &mut Visit, record: &mut Record| {
        if !terms.is_shared {
            visit.play()?.campaign.offers.remove(key);
        }
        if terms.rewinds_to.is_some() {
            ensure!(!rewound.is_empty(), Lapsed);
            rewind(&mut visit.play()?, rewound.into_iter().map(|it| it.into_parts().1).collect())?;
        }
        record.outcome(visit, terms.manner, |visit| (terms.action)(visit, &given.unwrap_or_default()))?;
        // A button that only led to a question has not been used yet.
        if visit.notes.reply.asks_first {
            visit.play()?.campaign.offers.insert(key, offered);
        }
        Ok(())
    };
    session.act(accept).await
}
