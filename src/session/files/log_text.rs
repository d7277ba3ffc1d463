//! A log as text, in files that Discord will carry. It is read twice, first to find where each file ends,
//! so that only one file is in memory at a time, however long the log is.

use crate::campaign::log::Entry;
use crate::game::by_post::log::Frontispiece;
use crate::limits;
use crate::session::reply::Failure;
use crate::session::run::{Errand, Session};
use crate::store::export::LONGEST_ENTRY;
use crate::store::{Window, off_the_runtime};
use crate::view::by_post::chronicle::Chronicle;
use crate::view::by_post::log::as_plain_text;
use crate::view::pen::Sight;

fn sight(window: Window) -> Sight {
    Sight::of(window.reader.rooms.is_none())
}

/// Newest first, with its text. Play goes on between the batches.
async fn for_each_entry(
    errand: &Errand,
    mut window: Window,
    mut take: impl FnMut(&Entry, String),
) -> Result<(), Failure> {
    loop {
        let mut batch = Session::unhurried(errand).await?.lease()?.entries(window).await?;
        off_the_runtime(|| {
            for entry in &mut batch {
                entry.sum_up_past(LONGEST_ENTRY);
                take(entry, as_plain_text(entry, sight(window)));
            }
        });
        match batch.last() {
            Some(oldest) if batch.len() == window.most => window.before = Some(oldest.serial),
            _ => return Ok(()),
        }
    }
}

/// Returns the part of the log that each file holds, oldest first, and the chronicle.
pub async fn survey(
    errand: &Errand,
    log: Window,
    front: Frontispiece,
) -> Result<(Vec<Window>, String), Failure> {
    let (mut chronicle, mut parts, mut bytes) = (Chronicle::new(front, sight(log)), Vec::<Window>::new(), 0);
    let measure = |entry: &Entry, text: String| {
        chronicle.add_older(entry);
        bytes += text.len();
        match parts.last_mut().filter(|_| limits::UPLOAD.check(bytes).is_ok()) {
            Some(part) => part.after = entry.serial - 1,
            None => {
                parts.push(Window { after: entry.serial - 1, before: Some(entry.serial + 1), ..log });
                bytes = text.len();
            }
        }
    };
    for_each_entry(errand, log, measure).await?;
    parts.reverse();
    Ok((parts, off_the_runtime(|| chronicle.page())))
}

pub async fn read(errand: &Errand, part: Window) -> Result<Vec<u8>, Failure> {
    let mut texts = Vec::new();
    for_each_entry(errand, part, |_, text| texts.push(text)).await?;
    texts.reverse();
    Ok(texts.concat().into_bytes())
}
