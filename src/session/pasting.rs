//! Stat lines and tables, which come as an option, a file or a form.

use crate::game::combat::pasted;
use crate::game::exploration::tables;
use crate::game::play::Visit;
use crate::limits::OutOfRange;
use crate::post::{Field, Form};
use crate::reading::printed::{STAT_LINE, TABLE_BYTES, require_text};
use crate::refusal::{Mistake, Refusable, Refusal};
use crate::session::files::Upload;
use crate::session::reply::{Manner, Replied, Reply};
use crate::session::run::{Asker, Session};
use crate::text::Name;
use crate::view::buttons::{Pasted, Press};
use crate::view::pen::Tell;

#[derive(Debug, thiserror::Error)]
enum Refused {
    #[error("Give the table as `text` or as a `file`, not both.")]
    TextAndFile,
    #[error("{0} If it is a workbook or a PDF, save only the table, as “CSV UTF-8” or as plain text.")]
    TooLarge(OutOfRange),
}

impl Mistake for Refused {}

pub fn form(what: Pasted) -> Form {
    let (title, label, longest) = match what {
        Pasted::Foe { .. } => ("Paste a monster", "Its stat line, as printed", STAT_LINE.most),
        Pasted::Table => ("Paste a table", "Its rows", TABLE_BYTES.most),
    };
    Form { title, fields: vec![Field { is_long: true, ..Field::new(label, longest) }] }
}

pub async fn paste(asker: &dyn Asker, what: Pasted, name: Option<String>, text: Option<String>) -> Replied {
    let mut session = Session::begin(asker).await?;
    let Some(text) = text else {
        // Checked now, so that nobody fills one in only to be refused.
        let name = session.look(|visit| {
            visit.play()?.require_gm()?;
            Ok(name.as_deref().map(Name::new).transpose()?.map(String::from))
        })?;
        return Ok(Reply {
            form: Some((form(what), Press::Paste(what, name).to_string())),
            ..Reply::default()
        });
    };
    let take = |visit: &mut Visit| -> Refusable<Box<dyn Tell>> {
        let play = &mut visit.play()?;
        Ok(match what {
            Pasted::Foe { keep, hidden } => Box::new(pasted::paste(play, &text, name, keep, hidden)?),
            Pasted::Table => Box::new(tables::add(play, &name.unwrap_or_default(), &text)?),
        })
    };
    session.act(|visit, record| record.outcome(visit, Manner::Discreet, take)).await
}

pub async fn table(
    asker: &dyn Asker,
    name: String,
    text: Option<String>,
    file: Option<Upload<'_>>,
) -> Replied {
    let text = match (text, file) {
        (Some(_), Some(_)) => return Err(Refusal::from(Refused::TextAndFile).into()),
        (None, Some(file)) => Some(table_file(file).await?),
        (text, None) => text,
    };
    paste(asker, Pasted::Table, Some(name), text).await
}

/// A workbook or a PDF is refused by name, before it can fail to decode.
async fn table_file(Upload { size, bytes }: Upload<'_>) -> Refusable<String> {
    TABLE_BYTES.check(size).map_err(Refused::TooLarge)?;
    let checked = async {
        let bytes = bytes.await?;
        require_text(&bytes)?;
        Ok(bytes)
    };
    Upload { size, bytes: Box::pin(checked) }.text(TABLE_BYTES).await
}
