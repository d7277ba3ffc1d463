//! Opening a panel, and what a tap on it does.

use crate::game::by_post::prose::literal;
use crate::game::play::{Play, Visit};
use crate::post::Post;
use crate::refusal::{Mistake, Refusable, ensure};
use crate::rules::creature::Creature;
use crate::session::panel::frame::{Panel, Step};
use crate::session::panel::{gm, player};
use crate::session::record::Record;
use crate::session::reply::{Replied, Reply};
use crate::session::run::{Asker, Session};
use crate::session::undo;
use crate::view::buttons::Press;
use crate::view::panel::page::{Page, Tap, tag};
use crate::view::panel::summary::STALE;
use crate::view::working::with;

#[derive(Debug, thiserror::Error)]
#[error("That panel is someone else's. `/play` opens your own.")]
struct NotYours;

impl Mistake for NotYours {}

fn build(play: &mut Play, page: Page) -> Refusable<Panel> {
    let is_a_character = |it: &Creature| !it.is_foe() && !it.is_retired() && tag(it.name.key()) == page.who;
    if play.is_gm() && play.present(is_a_character).is_empty() {
        gm::panel(play, page)
    } else {
        player::panel(play, page)
    }
}

/// Each campaign counts from its own start, so that a panel is stale once its channel has passed to another.
fn taps_of(play: &Play) -> u32 {
    let start = (play.campaign.id.0 as u32).wrapping_sub(1) << 20;
    play.person.map_or(0, |person| person.panel.taps).wrapping_add(start)
}

fn show(visit: &mut Visit, record: &mut Record, page: Page, said: Option<Post>) -> Refusable<()> {
    let play = &mut visit.play()?;
    record.reply.private = Some(build(play, page)?.post(play.caller.user, taps_of(play), said));
    Ok(())
}

async fn refresh(session: Session<'_>, page: Page, said: Option<Post>) -> Replied {
    Ok(Reply { replaces: true, ..session.act(|visit, record| show(visit, record, page, said)).await? })
}

pub async fn open(asker: &dyn Asker) -> Replied {
    open_at(asker, Page::default()).await
}

pub async fn open_at(asker: &dyn Asker, page: Page) -> Replied {
    Ok(Reply { replaces: false, ..refresh(Session::begin(asker).await?, page, None).await? })
}

/// `given` is what was chosen from a menu, or typed into a form.
pub async fn tap(asker: &dyn Asker, tap: Tap, given: Option<Vec<String>>) -> Replied {
    let mut session = Session::begin(asker).await?;
    let (step, then) = session.look(|visit| {
        ensure!(tap.user == visit.caller.user, NotYours);
        let play = &mut visit.play()?;
        let panel = build(play, tap.page)?;
        // If its character has gone, the same control of another's must not stand in.
        let (then, is_current) = (panel.then, tap.taps == taps_of(play) && panel.page.who == tap.page.who);
        Ok((
            panel
                .step(tap.control, given.as_deref())
                .filter(|step| is_current || matches!(step, Step::Go(_))),
            then,
        ))
    })?;
    let mut deed = match step {
        None => {
            // A menu's values have no spaces, so these are words from a form.
            let typed = given.iter().flatten().find(|it| it.contains(' ')).map(|it| literal(it));
            return refresh(
                session,
                tap.page,
                Some(Post::text(format!("{STALE}{}", with(" You wrote:\n", typed)))),
            )
            .await;
        }
        Some(Step::Go(page)) => return refresh(session, page, None).await,
        Some(Step::Undo) => {
            let undone = undo::latest(session).await?;
            let panel =
                refresh(Session::unhurried(asker.errand()).await?, then, undone.private.clone()).await?;
            return Ok(Reply { private: panel.private, replaces: true, ..undone });
        }
        Some(Step::Act(deed)) => *deed,
    };
    if let Some(form) = deed.form.take().filter(|_| given.is_none()) {
        return Ok(Reply { form: Some((form, Press::Tap(tap).to_string())), ..Reply::default() });
    }
    let act = |visit: &mut Visit, record: &mut Record| {
        record.is_on_screen = visit.play()?.is_gm();
        record.outcome(visit, deed.manner, |visit| (deed.action)(visit, &given.unwrap_or_default()))?;
        let memory = &mut visit.guild.people.edit_or_default(tap.user).panel;
        (memory.taps, memory.aim) = (memory.taps.wrapping_add(1), deed.aim.or(memory.aim));
        let said = record.reply.private.take();
        record.reply.replaces = true;
        show(visit, record, then, said)
    };
    session.act(act).await
}
