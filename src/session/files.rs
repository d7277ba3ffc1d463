//! Commands that send or take a file: the export, the rule set, a portrait and the whole log.

mod log_text;
pub mod picture;

use std::borrow::Cow;

use futures_util::future::BoxFuture;
use futures_util::{StreamExt, TryStreamExt, stream};

use super::reply::{Failure, Manner, Replied, Reply};
use super::run::{Asker, Session};
use super::solve::{elsewhere, on_a_thread};
use crate::campaign::moving::{Carried, Parcel};
use crate::campaign::writing::Image;
use crate::game::admin::import::{self, Exported};
use crate::game::admin::old_log::{self, Unimported};
use crate::game::admin::setup;
use crate::game::adventure::traps;
use crate::game::play::Visit;
use crate::limits::{self, Limit};
use crate::post::{File, Post};
use crate::refusal::{Mistake, Refusable, ensure};
use crate::rules::book::rulebook::Rulebook;
use crate::store::export::{self, Export, Packed};
use crate::store::{NewEntry, Window, off_the_runtime};
use crate::text::Name;
use crate::view::buttons::Press;
use crate::view::pen::{Sight, Tell};

const ENTRIES_AT_A_TIME: usize = 500;

#[derive(Debug, thiserror::Error)]
enum Refused {
    #[error(
        "That file is not text in UTF-8. Save it again with that encoding: in a spreadsheet, choose “CSV UTF-8”."
    )]
    NotText,
    #[error("That file is empty.")]
    Empty,
}

impl Mistake for Refused {}

/// Named after the campaign, in characters that are safe in any file name.
pub fn file(campaign: &Name, ending: &str, bytes: Vec<u8>) -> File {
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

    pub async fn portrait(self, asker: &dyn Asker) -> Result<Image, Failure> {
        let _turn = asker.errand().turn_to_transfer().await;
        picture::check_size(self.size)?;
        let bytes = self.fetch(limits::UPLOAD).await?;
        Ok(on_a_thread(move || -> Refusable<_> { Ok(Image::new(&picture::portrait(&bytes)?)?) }).await??)
    }

    pub async fn fetch(self, limit: Limit) -> Refusable<Vec<u8>> {
        ensure!(self.size > 0, Refused::Empty);
        limit.check(self.size)?;
        self.bytes.await
    }
}

pub fn decode(bytes: &[u8]) -> Refusable<Cow<'_, str>> {
    match encoding_rs::UTF_8.decode(bytes) {
        (text, _, false) => Ok(text),
        (_, _, true) => Err(Refused::NotText.into()),
    }
}

fn send(text: &str, files: Vec<File>) -> Replied {
    Ok(Reply { files, ..Reply::private(text) })
}

pub async fn export(asker: &dyn Asker) -> Replied {
    let turn = asker.errand().turn_to_transfer().await;
    let mut session = Session::begin(asker).await?;
    let (campaign, name, may_ping, missing, owing_saves) = session.look(|visit| {
        let play = visit.play()?;
        play.require_gm()?;
        let may_ping = play.campaign.setup.pace.is_some() && !play.campaign.is_paused();
        Ok((
            play.campaign.id,
            play.campaign.setup.name.clone(),
            may_ping,
            Unimported::of(play.campaign),
            traps::owing_saves(&play),
        ))
    })?;
    let export = Export::of(session.lease()?, campaign).await?;
    drop(session);
    let Packed { files, entries } = on_a_thread(move || export.write()).await???;
    let files: Vec<_> = files.into_iter().map(|(ending, bytes)| file(&name, &ending, bytes)).collect();
    let buttons =
        may_ping.then(|| Press::Pause(campaign).button("Moving? Pause this copy")).into_iter().collect();
    let post = Post {
        buttons,
        ..Post::text(Sight::Gm.read(&Exported {
            name,
            entries,
            volumes: files.len() - 1,
            missing,
            owing_saves,
        }))
    };
    Ok(Reply { files, private: Some(post), turn: Some(turn), ..Reply::default() })
}

pub async fn import(asker: &dyn Asker, upload: Upload<'_>, name: Option<String>) -> Replied {
    let _turn = asker.errand().turn_to_transfer().await;
    let bytes = upload.fetch(limits::UPLOAD).await?;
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
                record.commit.imported.push(NewEntry { campaign, entry, throws, earlier: None });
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

/// All that the caller may read, as text files and a chronicle.
pub async fn log(asker: &dyn Asker, who: Option<String>) -> Replied {
    let (errand, turn) = (asker.errand().clone(), asker.errand().turn_to_transfer().await);
    let (window, mut front) = Session::begin(asker).await?.look(|visit| {
        let play = &mut visit.play()?;
        let subject = who.map(|who| play.find_anywhere(who)).transpose()?;
        Ok((Window { subject, ..Window::latest(play.reader(), ENTRIES_AT_A_TIME) }, play.frontispiece()))
    })?;
    off_the_runtime(|| front.portraits.retain(|_, image| picture::suits_a_browser(&image.bytes())));
    let name = front.campaign.clone();
    let (parts, chronicle) = log_text::survey(&errand, window, front).await?;
    if parts.is_empty() {
        return send("The log has nothing to show here.", vec![]);
    }
    let (is_whole, page) = (parts.len() == 1, file(&name, "-chronicle.html", chronicle.into_bytes()));
    let texts = stream::iter(parts.into_iter().zip(1..)).then(move |(part, number)| {
        let (errand, name) = (errand.clone(), name.clone());
        let ending = if is_whole { "-log.txt".to_owned() } else { format!("-log-{number}.txt") };
        async move { Ok(file(&name, &ending, log_text::read(&errand, part).await?)) }
    });
    let mut files = texts.chain(stream::iter([Ok(page)])).boxed();
    let first = files.try_next().await?.into_iter().collect();
    let reply = send("The log, as far as you may read it from here.", first)?;
    Ok(Reply { later_files: Some(files), turn: Some(turn), ..reply })
}
