//! Commands that send or take a file: the export, the rule set and the whole log.

use serenity::all::Attachment;

use super::ask::{Answered, Ask, Failure};
use super::record::Manner;
use super::reply::Answer;
use super::solve::elsewhere;
use crate::game::export::Export;
use crate::game::table::Visit;
use crate::game::{import, setup};
use crate::limits::{self, Limit};
use crate::post::File;
use crate::refusal::{Refusal, ensure};
use crate::rules::rulebook::Rulebook;
use crate::store::{NewEntry, Span};
use crate::text::Name;
use crate::view::Sight;
use crate::view::log::as_plain_text;

/// More entries than this would never fit in an export.
const EXPORTED_ENTRIES: usize = 30_000;
const ENTRIES_AT_A_TIME: usize = 2_000;

#[derive(Debug, thiserror::Error)]
enum Refused {
    #[error("That file could not be fetched: {0}. Try again.")]
    Unfetched(super::rest::SendError),
    #[error("That file is not text in UTF-8. Save it again with that encoding.")]
    NotText,
    #[error("That file is empty.")]
    Empty,
}

/// Named after the campaign, in characters that are safe in any file name.
fn file(campaign: &Name, ending: &str, bytes: Vec<u8>) -> File {
    let words =
        campaign.as_typed().split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let stem = Some(words.collect::<Vec<_>>().join("-").to_lowercase()).filter(|stem| !stem.is_empty());
    File { name: format!("{}{ending}", stem.as_deref().unwrap_or("campaign")), bytes, alt_text: None }
}

async fn fetch(ask: &Ask, attachment: &Attachment, limit: Limit) -> Result<String, Refusal> {
    ensure!(attachment.size > 0, Refused::Empty);
    limit.check(attachment.size)?;
    let bytes = ask.bot.rest.download(&attachment.url).await.map_err(Refused::Unfetched)?;
    match encoding_rs::UTF_8.decode(&bytes) {
        (text, _, false) => Ok(text.into_owned()),
        (_, _, true) => Err(Refused::NotText.into()),
    }
}

/// A large upload may outlast the time allowed for a first response.
async fn send(ask: &Ask, text: String, files: Vec<File>) -> Answered {
    if files.iter().any(|file| file.bytes.len() > 256 << 10) && !ask.defer().await {
        return Err(Failure::TooLate);
    }
    Ok(Answer { files, ..Answer::private(text) })
}

pub async fn export(ask: &Ask) -> Answered {
    let mut turn = ask.turn().await?;
    let (export, reader) =
        turn.look(|visit| visit.table().and_then(|mut table| Ok((Export::of(&mut table)?, table.reader()))))?;
    let recent = turn.lease()?.entries_with_subjects(Span::latest(reader, EXPORTED_ENTRIES)).await?;
    drop(turn);
    let (exported, bytes) = elsewhere(ask, move || export.write(recent)).await??;
    send(ask, Sight::Gm.read(&exported), vec![file(&exported.name, ".json", bytes)]).await
}

pub async fn import(ask: &Ask, attachment: &Attachment, name: Option<String>) -> Answered {
    let text = fetch(ask, attachment, limits::UPLOAD).await?;
    let export = elsewhere(ask, move || import::read(&text)).await??;
    let turn = ask.turn().await?;
    turn.act(|visit, record| {
        let (imported, log) = import::import(visit, export, name)?;
        let campaign = visit.table()?.campaign.id;
        let entries = log.into_iter().map(|entry| NewEntry {
            campaign,
            entry,
            throws: Default::default(),
            earlier: None,
        });
        record.commit.entries.extend(entries);
        // Discreet, since a public reply would show everyone the file.
        record.outcome(visit, Manner::Discreet, |_| Ok(imported))
    })
    .await
}

pub async fn classes(ask: &Ask, attachment: Option<&Attachment>) -> Answered {
    let current = ask.turn().await?.look(|visit| {
        let table = visit.table()?;
        table.require_gm()?;
        Ok(file(&table.campaign.setup.name, "-classes.toml", table.rules.book.text().into()))
    })?;
    let Some(attachment) = attachment else {
        return send(
            ask,
            "This campaign's rule set. Edit it, then upload it with `/campaign classes file:`".to_owned(),
            vec![current],
        )
        .await;
    };
    let text = fetch(ask, attachment, limits::RULE_SET_FILE).await?;
    let book = elsewhere(ask, move || Rulebook::read(&text)).await??;
    let replace = |visit: &mut Visit| setup::replace_rulebook(&mut visit.table()?, book);
    ask.turn().await?.act(|visit, record| record.outcome(visit, Manner::Discreet, replace)).await
}

/// All that the caller may read, in as many files as that takes. Play goes on between the batches.
pub async fn log(ask: &Ask, who: Option<String>) -> Answered {
    let (mut span, name) = ask.turn().await?.look(|visit| {
        let table = &mut visit.table()?;
        let subject = who.map(|who| table.find(who)).transpose()?;
        Ok((
            Span { subject, ..Span::latest(table.reader(), ENTRIES_AT_A_TIME) },
            table.campaign.setup.name.clone(),
        ))
    })?;
    let (sight, mut newest_first) = (Sight::of(span.reader.rooms.is_none()), Vec::new());
    loop {
        let batch = ask.turn().await?.lease()?.entries(span).await?;
        newest_first.extend(batch.iter().map(|entry| as_plain_text(entry, sight)));
        match batch.last() {
            Some(oldest) => span.before = Some(oldest.serial),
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
    send(
        ask,
        text.to_owned(),
        parts.into_iter().zip(1..).map(|(bytes, part)| file(&name, &ending(part), bytes)).collect(),
    )
    .await
}
