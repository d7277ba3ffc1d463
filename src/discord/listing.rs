//! Lists and the log, a page at a time. A page is read afresh for whoever presses its button.

use super::ask::{Answered, Ask, Failure};
use super::reply::{Answer, Public};
use super::turn::Turn;
use crate::game::standing::{self, CharacterSheet};
use crate::game::table::Visit;
use crate::game::{fight, macros, rolls};
use crate::post::{LONGEST, Post, pages};
use crate::refusal::Outcome;
use crate::store::Span;
use crate::view::Sight;
use crate::view::buttons::{Listing, Press};
use crate::view::log::{self, Excerpt};
use crate::view::sheet::{GearList, SpellBook};

const PAGE: usize = LONGEST - 40;
const MOST_ENTRIES: usize = 10;

pub async fn show(
    ask: &Ask,
    listing: Listing,
    from: usize,
    who: Option<String>,
    in_public: bool,
) -> Answered {
    let mut turn = ask.turn().await?;
    let more = |from, label| Press::Page { listing, from, who: who.clone() }.button(label);
    let post = if matches!(listing, Listing::Log | Listing::Catchup) {
        let (text, next) = entries(&mut turn, listing, from, who.clone()).await?;
        let buttons =
            (from > 0).then(|| more(0, "Newest")).into_iter().chain(next.map(|next| more(next, "Older")));
        Post { text, buttons: buttons.collect(), pings: vec![] }
    } else {
        let pages = pages(&turn.look(|visit| read(visit, listing, who.clone(), in_public))?, PAGE);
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
            pings: vec![],
        }
    };
    turn.act(|_, record| {
        if in_public {
            record.answer.public = Public::Passing(post)
        } else {
            record.answer = Answer { private: Some(post), ..Answer::default() }
        }
        Ok(())
    })
    .await
}

fn read(visit: &mut Visit, listing: Listing, who: Option<String>, in_public: bool) -> Outcome<String> {
    if listing == Listing::Macros {
        return Ok(Sight::Table.read(&macros::list(visit)?));
    }
    let table = &mut visit.table()?;
    let sight = Sight::of(table.is_gm() && !in_public);
    Ok(match listing {
        Listing::Party => sight.read(&standing::party(table)?),
        Listing::Characters => sight.read(&standing::characters(table)?),
        Listing::Foes => sight.read(&standing::foes(table)?),
        Listing::Fight => sight.read(&fight::show(table)?),
        Listing::Gear => sight.read(&GearList(CharacterSheet::find(table, who.into())?)),
        Listing::Book => sight.read(&SpellBook(CharacterSheet::find(table, who.into())?)),
        Listing::Screen => sight.read(&rolls::screen(table)?),
        Listing::Macros | Listing::Log | Listing::Catchup => unreachable!("read elsewhere"),
    })
}

/// As many entries as fit, oldest at the top, and how many to skip for the page before them.
async fn entries(
    turn: &mut Turn<'_>,
    listing: Listing,
    skip: usize,
    who: Option<String>,
) -> Result<(String, Option<usize>), Failure> {
    let (span, sight, situation) = turn.look(|visit| {
        let table = &mut visit.table()?;
        let subject = who.map(|who| table.find(who)).transpose()?;
        let sight = Sight::of(table.is_gm());
        let situation = (listing == Listing::Catchup).then(|| sight.read(&table.situation()));
        let after = if listing == Listing::Catchup { table.last_acted() } else { 0 };
        Ok((
            Span { subject, after, skip, ..Span::latest(table.reader(), MOST_ENTRIES + 1) },
            sight,
            situation,
        ))
    })?;
    let entries = turn.lease()?.entries(span).await?;
    let (guild, here) = (turn.ask.guild.unwrap_or_default(), turn.ask.caller.place.room());
    let excerpts = entries.iter().take(MOST_ENTRIES).map(|entry| sight.read(&Excerpt { entry, guild, here }));
    let (text, shown) = log::page(excerpts.collect(), situation, PAGE);
    Ok((text, (shown < entries.len()).then_some(skip + shown)))
}
