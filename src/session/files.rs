//! Commands that send or take a file: the export, the rule set and the whole log.

use std::borrow::Cow;

use futures_util::future::BoxFuture;

use super::reply::{Manner, Replied, Reply};
use super::run::{Asker, Session};
use super::solve::{elsewhere, on_a_thread};
use crate::campaign::moving::{Carried, Parcel};
use crate::game::admin::import::{self, Exported};
use crate::game::admin::{old_log, setup};
use crate::game::play::Visit;
use crate::limits::{self, Limit};
use crate::post::{File, Post};
use crate::refusal::{Mistake, Refusable, ensure};
use crate::rules::book::rulebook::Rulebook;
use crate::store::export::{self, Export, Packed};
use crate::store::{NewEntry, Window};
use crate::text::Name;
use crate::view::buttons::Press;
use crate::view::by_post::chronicle::Chronicle;
use crate::view::by_post::log::as_plain_text;
use crate::view::pen::{Sight, Tell};

const ENTRIES_AT_A_TIME: usize = 2_000;

#[derive(Debug, thiserror::Error)]
enum Refused {
    #[error("That file is not text in UTF-8. Save it again with that encoding.")]
    NotText,
    #[error("That file is empty.")]
    Empty,
}

impl Mistake for Refused {}

/// Named after the campaign, in characters that are safe in any file name.
fn file(campaign: &Name, ending: &str, bytes: Vec<u8>) -> File {
    let plain = deunicode::deunicode_with_tofu(campaign.as_typed(), " ").replace('\'', "");
    let words = plain.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let stem = Some(words.collect::<Vec<_>>().join("-").to_lowercase()).filter(|stem| !stem.is_empty());
    File { name: format!("{}{ending}", stem.as_deref().unwrap_or("campaign")), bytes, alt_text: None }
}

/// A file that someone has attached, and that has not been fetched yet.
pub struct Upload<'a> {
    pub size: u32,
    pub bytes: BoxFuture<'a, Refusable<Vec<u8>>>,
}

impl Upload<'_> {
    pub async fn text(self, limit: Limit) -> Refusable<String> {
        Ok(decode(&self.fetch(limit).await?)?.into_owned())
    }

    async fn fetch(self, limit: Limit) -> Refusable<Vec<u8>> {
        ensure!(self.size > 0, Refused::Empty);
        limit.check(self.size)?;
        self.bytes.await
    }
}

fn decode(bytes: &[u8]) -> Refusable<Cow<'_, str>> {
    match encoding_rs::UTF_8.decode(bytes) {
        (text, _, false) => Ok(text),
        (_, _, true) => Err(Refused::NotText.into()),
    }
}

fn send(text: &str, files: Vec<File>) -> Replied {
    Ok(Reply { files, ..Reply::private(text) })
}

pub async fn export(asker: &dyn Asker) -> Replied {
    let _turn = asker.errand().games.store.transfers.acquire().await;
    let mut session = Session::begin(asker).await?;
    let (campaign, name, may_ping) = session.look(|visit| {
        let play = visit.play()?;
        play.require_gm()?;
        let may_ping = play.campaign.setup.pace.is_some() && !play.campaign.is_paused();
        Ok((play.campaign.id, play.campaign.setup.name.clone(), may_ping))
    })?;
    let export = Export::of(session.lease()?, campaign).await?;
    drop(session);
    let Packed { files, entries } = on_a_thread(move || export.write()).await???;
    let files: Vec<_> = files.into_iter().map(|(ending, bytes)| file(&name, &ending, bytes)).collect();
    let buttons =
        may_ping.then(|| Press::Pause(campaign).button("Moving? Pause this copy")).into_iter().collect();
    let post =
        Post { buttons, ..Post::text(Sight::Gm.read(&Exported { name, entries, volumes: files.len() - 1 })) };
    Ok(Reply { files, private: Some(post), ..Reply::default() })
}

pub async fn import(asker: &dyn Asker, upload: Upload<'_>, name: Option<String>) -> Replied {
    let bytes = upload.fetch(limits::UPLOAD).await?;
    let _turn = asker.errand().games.store.transfers.acquire().await;
    let (parcel, mut log) = on_a_thread(move || export::read(&decode(&export::unpack(bytes)?)?)).await??;
    let mut session = Session::begin(asker).await?;
    session.lease()?.expect_long_work();
    session
        .act(|visit, record| {
            let (manner, outcome): (_, Box<dyn Tell>) = match parcel {
                // Discreet, since a public reply would show everyone the file.
                Parcel::Campaign(campaign, older) => {
                    (Manner::Discreet, Box::new(import::import(visit, (*campaign, older), &mut log, name)?))
                }
                Parcel::Volume(volume) => {
                    (Manner::Private, Box::new(old_log::lengthen(visit, volume, &mut log)?))
                }
            };
            let campaign = visit.play()?.campaign.id;
            for Carried { entry, throws, readers } in log {
                record.commit.readers.extend(readers.into_iter().map(|user| (user, campaign, entry.serial)));
                record.commit.entries.push(NewEntry { campaign, entry, throws, earlier: None });
            }
            record.outcome(visit, manner, |_| Ok(outcome))
        })
        .await
}

pub async fn classes(asker: &dyn Asker, upload: Option<Upload<'_>>) -> Replied {
    let (current, preset) = Session::begin(asker).await?.look(|visit| {
        let play = visit.play()?;
        play.require_gm()?;
        Ok((
            file(&play.campaign.setup.name, "-classes.toml", play.rules.book.text().into()),
            play.campaign.setup.preset,
        ))
    })?;
    let Some(upload) = upload else {
        return send(
            "This campaign's rule set. Edit it, then upload it with `/campaign classes file:`",
            vec![current],
        );
    };
    let bytes = upload.fetch(limits::RULE_SET_FILE).await?;
    let book = elsewhere(asker, move || Rulebook::read(&decode(&bytes)?, preset)).await??;
    let replace = |visit: &mut Visit| setup::replace_rulebook(&mut visit.play()?, book);
    Session::begin(asker).await?.act(|visit, record| record.outcome(visit, Manner::Discreet, replace)).await
}

/// All that the caller may read, in as many files as that takes. Play goes on between the batches.
pub async fn log(asker: &dyn Asker, who: Option<String>) -> Replied {
    let (mut window, front) = Session::begin(asker).await?.look(|visit| {
        let play = &mut visit.play()?;
        let subject = who.map(|who| play.find_anywhere(who)).transpose()?;
        Ok((Window { subject, ..Window::latest(play.reader(), ENTRIES_AT_A_TIME) }, play.frontispiece()))
    })?;
    let (sight, mut newest_first) = (Sight::of(window.reader.rooms.is_none()), Vec::new());
    let (name, mut chronicle) = (front.campaign.clone(), Chronicle::new(front, sight));
    loop {
        let batch = Session::begin(asker).await?.lease()?.entries(window).await?;
        newest_first.extend(batch.iter().map(|entry| as_plain_text(entry, sight)));
        batch.iter().for_each(|entry| chronicle.add_older(entry));
        match batch.last() {
            Some(oldest) => window.before = Some(oldest.serial),
            None => break,
        }
    }
    let mut parts: Vec<Vec<u8>> = Vec::new();
    for entry in newest_first.into_iter().rev() {
        match parts.last_mut().filter(|part| limits::UPLOAD.check(part.len() + entry.len()).is_ok()) {
            Some(part) => part.extend(entry.as_bytes()),
            None => parts.push(entry.into_bytes()),
        }
    }
    let text = if parts.is_empty() {
        "The log has nothing to show here."
    } else {
        "The log, as far as you may read it from here."
    };
    let is_whole = parts.len() == 1;
    let ending = |part| if is_whole { "-log.txt".to_owned() } else { format!("-log-{part}.txt") };
    let page = (!parts.is_empty()).then(|| file(&name, "-chronicle.html", chronicle.page().into_bytes()));
    let texts = parts.into_iter().zip(1..).map(|(bytes, part)| file(&name, &ending(part), bytes));
    send(text, texts.chain(page).collect())
}
