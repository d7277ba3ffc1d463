//! An adventure's way in, from a file or a form, and its way out.

use super::pdf;
use crate::campaign::adventure::picture::Picture;
use crate::campaign::adventure::state::Part;
use crate::game::adventure::{library, monsters};
use crate::game::map::generate;
use crate::game::play::{Play, Visit};
use crate::limits;
use crate::post::{Field, File, Form};
use crate::reading::adventure::{self, Bestiary, Reading, download};
use crate::reading::map;
use crate::refusal::{Mistake, Refusable, Refusal};
use crate::session::files::{Upload, decode, file, picture};
use crate::session::offers::Lapsed;
use crate::session::reply::{Manner, Replied, Reply};
use crate::session::run::{Asker, Session};
use crate::session::solve::{elsewhere, on_a_thread};
use crate::text::Name;
use crate::view::buttons::{AdventurePress, Press};

#[derive(Debug, thiserror::Error)]
enum Refused {
    #[error("Give the adventure as `text` or as a `file`, not both.")]
    TextAndFile,
    #[error("That is {0}. Save it as a PDF or as plain text, and import that.")]
    OtherKind(&'static str),
}

impl Mistake for Refused {}

/// How the files that people try by mistake begin.
const OTHER_KINDS: [(&[u8], &str); 5] = [
    (b"PK\x03\x04", "a word processor's document, or a ZIP archive"),
    (b"\xd0\xcf\x11\xe0", "a Word document"),
    (b"{\\rtf", "rich text (RTF)"),
    (b"\x89PNG", "a picture, which `/adventure map` takes. The key must be words"),
    (b"\xff\xd8\xff", "a picture, which `/adventure map` takes. The key must be words"),
];

fn read(text: &str, bestiary: &Bestiary) -> Refusable<Reading> {
    if map::is_json(text) {
        return Ok(Reading { adventure: map::read(text)?, doubts: Vec::new() });
    }
    Ok(adventure::adventure(text, bestiary)?)
}

/// `upload` comes with its file's name, which names an adventure that has no title.
pub async fn import(
    asker: &dyn Asker,
    upload: Option<(Upload<'_>, String)>,
    text: Option<String>,
    name: Option<String>,
) -> Replied {
    let bestiary = Session::begin(asker).await?.look(|visit| {
        let play = visit.play()?;
        play.require_gm()?;
        name.as_deref().map(Name::new).transpose()?;
        Ok(monsters::bestiary(&play))
    })?;
    let (text, fallback) = match (upload, text) {
        (Some(_), Some(_)) => return Err(Refusal::from(Refused::TextAndFile).into()),
        (None, None) => {
            let field = Field {
                is_long: true,
                ..Field::new("Its rooms, each starting with its number", limits::POST.most)
            };
            let form = Form { title: "Paste an adventure", fields: vec![field] };
            return Ok(Reply {
                form: Some((form, Press::Adventure(AdventurePress::Import, name).to_string())),
                ..Reply::default()
            });
        }
        (None, Some(text)) if map::is_json(&text) => (text, String::new()),
        (None, Some(text)) => (adventure::with_line_breaks(&text), String::new()),
        (Some((upload, file_name)), None) => {
            let _turn = asker.errand().turn_to_transfer().await;
            let bytes = upload.fetch(limits::MODULE_FILE).await?;
            if let Some((_, kind)) = OTHER_KINDS.iter().find(|(start, _)| bytes.starts_with(start)) {
                return Err(Refusal::from(Refused::OtherKind(kind)).into());
            }
            let text = if adventure::pdf::is_one(&bytes) {
                pdf::text(bytes).await?
            } else {
                limits::UPLOAD.check(bytes.len()).map_err(Refusal::from)?;
                decode(&bytes)?.into_owned()
            };
            (text, file_name.rsplit_once('.').map_or(&*file_name, |it| it.0).replace(['_', '-'], " "))
        }
    };
    let Reading { mut adventure, doubts } = elsewhere(asker, move || read(&text, &bestiary)).await??;
    adventure.name = name.or(Some(adventure.name).filter(|it| !it.is_empty())).unwrap_or(fallback);
    let doubts = doubts.iter().map(ToString::to_string).collect();
    let keep = |visit: &mut Visit| generate::keep_and_offer_stocking(&mut visit.play()?, adventure, doubts);
    Session::begin(asker).await?.act(|visit, record| record.outcome(visit, Manner::Discreet, keep)).await
}

pub async fn download(asker: &dyn Asker, name: Option<String>) -> Replied {
    let adventure = Session::begin(asker).await?.look(|visit| {
        let play = visit.play()?;
        Ok(play.campaign.adventures[library::find(&play, name.as_deref())?].clone())
    })?;
    let name = Name::new(&adventure.name).map_err(Refusal::from)?;
    let text = elsewhere(asker, move || download::write(&adventure)).await?;
    let words = "The adventure, without what has happened in it. Edit it as you like: `/adventure import` reads it back.";
    Ok(Reply { files: vec![file(&name, ".md", text.into_bytes())], ..Reply::private(words) })
}

pub async fn attach_map(
    asker: &dyn Asker,
    upload: Upload<'_>,
    name: Option<String>,
    level: Option<i64>,
) -> Replied {
    Session::begin(asker).await?.look(|visit| library::find(&visit.play()?, name.as_deref()))?;
    let turn = asker.errand().turn_to_transfer().await;
    picture::check_size(upload.size)?;
    let bytes = upload.fetch(limits::UPLOAD).await?;
    let picture = Picture::new(&on_a_thread(move || picture::map(&bytes)).await??);
    drop(turn);
    let attach = |visit: &mut Visit| library::attach_map(&mut visit.play()?, name, level, picture);
    Session::begin(asker).await?.act(|visit, record| record.outcome(visit, Manner::Discreet, attach)).await
}

pub async fn send_map(asker: &dyn Asker, room: impl FnOnce(&Play) -> Refusable<Part>) -> Replied {
    let bytes = Session::begin(asker).await?.look(|visit| {
        let play = visit.play()?;
        Ok(play.campaign.picture(room(&play)?).ok_or(Lapsed)?.bytes())
    })?;
    let name = if bytes.starts_with(b"\x89PNG") { "map.png" } else { "map.jpg" }.to_owned();
    let file = File { name, bytes, alt_text: Some("The module's own map".to_owned()) };
    Ok(Reply { files: vec![file], ..Reply::private("The module's map. Only you see it.") })
}
