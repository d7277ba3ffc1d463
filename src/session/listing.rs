//! Lists and the log, a page at a time. A page is read afresh for whoever presses its button.

use super::reply::{Failure, Public, Replied, Reply};
use super::run::{Asker, Session};
use crate::campaign::log::Label;
use crate::game::by_post::notebook;
use crate::game::combat::fight;
use crate::game::exploration::tables;
use crate::game::party::scenes;
use crate::game::play::Visit;
use crate::game::rolls::{free, macros};
use crate::game::standing::{self, CharacterSheet};
use crate::game::time::rounds;
use crate::game::treasure::{haul, stashes};
use crate::post::{LONGEST, Post, pages};
use crate::refusal::{Refusable, Refusal};
use crate::session::offers::Lapsed;
use crate::store::Window;
use crate::view::buttons::{Listing, Press};
use crate::view::by_post::log::{self, Excerpt};
use crate::view::party::sheet::{GearList, SpellBook};
use crate::view::pen::Sight;

const PAGE: usize = LONGEST - 40;
const MOST_ENTRIES: usize = 10;

pub async fn show(
    asker: &dyn Asker,
    listing: Listing,
    from: usize,
    who: Option<String>,
    in_public: bool,
) -> Replied {
    let mut session = Session::begin(asker).await?;
    let more = |from, label| Press::Page { listing, from, who: who.clone() }.button(label);
    let post = if listing == Listing::Entry {
        Post::text(entry(&mut session, from).await?)
    } else if matches!(listing, Listing::Log | Listing::Catchup) {
        let (text, next) = entries(&mut session, listing, from, who.clone()).await?;
        let buttons =
            (from > 0).then(|| more(0, "Newest")).into_iter().chain(next.map(|next| more(next, "Older")));
        Post { text, buttons: buttons.collect(), ..Post::default() }
    } else {
        let pages = pages(&session.look(|visit| read(visit, listing, who.clone(), in_public))?, PAGE);
        let page = from.min(pages.len() - 1);
        let footer = if pages.len() > 1 {
            format!("\n-# Page {} of {}", page + 1, pages.len())
        } else {
            String::new()
        };
        let buttons = [
            (page > 0).then(|| more(page - 1, "Back")),
            (page + 1 < pages.len()).then(|| more(page + 1, "More")),
        ];
        Post {
            text: pages[page].clone() + &footer,
            buttons: buttons.into_iter().flatten().collect(),
            ..Post::default()
        }
    };
    session
        .act(|_, record| {
            if in_public {
                record.reply.public = Public::Passing(post)
            } else {
                record.reply = Reply { private: Some(post), ..Reply::default() }
            }
            Ok(())
        })
        .await
}

fn read(visit: &mut Visit, listing: Listing, who: Option<String>, in_public: bool) -> Refusable<String> {
    if listing == Listing::Macros {
        return Ok(Sight::Players.read(&macros::list(visit)?));
    }
    let play = &mut visit.play()?;
    let sight = Sight::of(play.is_gm() && !in_public);
    Ok(match listing {
        Listing::Party => sight.read(&standing::party(play)?),
        Listing::Characters => sight.read(&standing::characters(play)?),
        Listing::Foes => sight.read(&standing::foes(play)?),
        Listing::Fight => sight.read(&fight::show(play)?),
        Listing::Gear => sight.read(&GearList(CharacterSheet::find(play, who.into())?)),
        Listing::Book => sight.read(&SpellBook(CharacterSheet::find(play, who.into())?)),
        Listing::Time => sight.read(&rounds::hour(play)?),
        Listing::Scenes => sight.read(&scenes::list(play)?),
        Listing::Screen => sight.read(&free::screen(play)?),
        Listing::Haul => sight.read(&haul::show(play)?),
        Listing::Stashes => sight.read(&stashes::show(play, who)?),
        Listing::Tables => sight.read(&tables::list(play)),
        Listing::Table => sight.read(&play.campaign.tables[tables::find(play, &who.unwrap_or_default())?]),

        Listing::Notes => sight.read(&notebook::read(play, who)?),
        Listing::Entry | Listing::Macros | Listing::Log | Listing::Catchup => unreachable!("read elsewhere"),
    })
}

/// As many entries as fit, oldest at the top, and how many to skip for the page before them.
async fn entries(
    session: &mut Session<'_>,
    listing: Listing,
    skip: usize,
    who: Option<String>,
) -> Result<(String, Option<usize>), Failure> {
    let (window, sight, situation) = session.look(|visit| {
        let play = &mut visit.play()?;
        let subject = who.map(|who| play.find_anywhere(who)).transpose()?;
        let sight = Sight::of(play.is_gm());
        let situation = (listing == Listing::Catchup).then(|| sight.read(&play.situation()));
        let after = if listing == Listing::Catchup { play.last_acted() } else { 0 };
        Ok((
            Window { subject, after, skip, ..Window::latest(play.reader(), MOST_ENTRIES + 1) },
            sight,
            situation,
        ))
    })?;
    let entries = session.lease()?.entries(window).await?;
    let (guild, here) = (session.errand.guild.unwrap_or_default(), session.errand.caller.place.audience());
    let excerpts = entries.iter().take(MOST_ENTRIES).map(|entry| sight.read(&Excerpt { entry, guild, here }));
    let (text, shown) = log::page(excerpts.collect(), situation, PAGE);
    Ok((text, (shown < entries.len()).then_some(skip + shown)))
}

/// All of this room's entry of that number.
async fn entry(session: &mut Session<'_>, number: usize) -> Result<String, Failure> {
    let (reader, sight) =
        session.look(|visit| visit.play().map(|play| (play.reader(), Sight::of(play.is_gm()))))?;
    let (room, label) =
        (session.errand.caller.place.audience(), Label { number: number as i64, is_secret: false });
    let serial = session.lease()?.serial_of(reader.campaign, room, label).await?;
    let serial = serial.ok_or_else(|| Refusal::from(Lapsed))?;
    let found = session
        .lease()?
        .entries(Window { after: serial - 1, before: Some(serial + 1), ..Window::latest(reader, 1) })
        .await?;
    Ok(format!("{label} {}", sight.pen().account(found.first().ok_or_else(|| Refusal::from(Lapsed))?)))
}
