//! The form in which a room is written or corrected, and the buttons and forms that store nothing.

use super::files;
use crate::campaign::adventure::state::Part;
use crate::game::adventure::check::ROOM_NAME;
use crate::game::adventure::editing::{self, Typed};
use crate::game::adventure::rooms;
use crate::game::play::{Play, Visit};
use crate::limits;
use crate::post::{Field, Form};
use crate::reading::adventure::download;
use crate::reading::adventure::model::Room;
use crate::refusal::Refusable;
use crate::session::offers::Lapsed;
use crate::session::reply::{Manner, Replied, Reply};
use crate::session::run::{Asker, Session};
use crate::view::buttons::{AdventurePress, Press};

/// Each long field's label, and what it holds unless that is too long for a form.
fn long_fields(room: &Room) -> [(&'static str, Option<String>); 3] {
    let listed = download::contents(room);
    let contents = listed.lines().map(|it| it.trim_start_matches([' ', '-']));
    let fields = [
        ("To read aloud", room.read_aloud.clone()),
        ("For the GM", room.text.clone()),
        ("Foes:, Treasure:, Trap:, Does:, a line each", contents.collect::<Vec<_>>().join("\n")),
    ];
    fields.map(|(label, text)| {
        (label, Some(text).filter(|it| limits::POST.check(it.chars().count().max(1)).is_ok()))
    })
}

pub fn form(room: &Room) -> Form {
    let field = |label, longest, text: String| Field {
        is_required: false,
        text: Some(text).filter(|it| !it.is_empty()),
        ..Field::new(label, longest)
    };
    let long = long_fields(room)
        .into_iter()
        .filter_map(|(label, text)| Some(Field { is_long: true, ..field(label, limits::POST.most, text?) }));
    Form {
        title: "A room",
        fields: [field("Its name", ROOM_NAME.most, room.name.clone())].into_iter().chain(long).collect(),
    }
}

/// What was typed into [`form`]. It is refused if the room has since grown out of that form.
pub fn typed(room: &Room, given: &[String]) -> Refusable<Typed> {
    let mut given = given.iter().cloned();
    let name = given.next().ok_or(Lapsed)?;
    let [read_aloud, text, contents] =
        long_fields(room).map(|(_, text)| text.map(|_| given.next().ok_or(Lapsed)).transpose());
    given.next().map_or(Ok(()), |_| Err(Lapsed))?;
    Ok(Typed { name, read_aloud: read_aloud?, text: text?, contents: contents? })
}

async fn open(asker: &dyn Asker, find: impl FnOnce(&Play) -> Refusable<(Form, Press)>) -> Replied {
    let (form, press) = Session::begin(asker).await?.look(|visit| find(&visit.play()?))?;
    Ok(Reply { form: Some((form, press.to_string())), ..Reply::default() })
}

pub async fn edit(asker: &dyn Asker, key: Option<String>) -> Replied {
    open(asker, |play| {
        let id = rooms::find(play, None, key.as_deref())?;
        Ok((
            form(play.campaign.room(id)),
            Press::Adventure(AdventurePress::Edit, Some(i64::from(id).to_string())),
        ))
    })
    .await
}

pub async fn add(asker: &dyn Asker, key: String) -> Replied {
    open(asker, |play| {
        let (_, room) = editing::blank(play, &key)?;
        Ok((form(&room), Press::Adventure(AdventurePress::Add, room.key)))
    })
    .await
}

/// `about` is the name, the key or the room that the button or the form was made for.
pub async fn press(
    asker: &dyn Asker,
    kind: AdventurePress,
    about: Option<String>,
    given: Option<Vec<String>>,
) -> Replied {
    if kind == AdventurePress::Import {
        return files::import(asker, None, given.map(|it| it.concat()), about).await;
    }
    let (about, given) = (about.unwrap_or_default(), given.unwrap_or_default());
    let room = |play: &Play| {
        play.require_gm()?;
        Refusable::Ok(
            about
                .parse::<i64>()
                .ok()
                .map(Part::from)
                .filter(|id| play.campaign.has_room(*id))
                .ok_or(Lapsed)?,
        )
    };
    if kind == AdventurePress::Map {
        return files::send_map(asker, room).await;
    }
    let act = |visit: &mut Visit| {
        let play = &mut visit.play()?;
        if kind == AdventurePress::Add {
            return editing::add(play, &about, typed(&Room::default(), &given)?);
        }
        let id = room(play)?;
        match kind {
            AdventurePress::Edit => editing::edit(play, id, typed(play.campaign.room(id), &given)?),
            _ => Ok(rooms::as_it_stands(play, id)),
        }
    };
    let manner = if kind == AdventurePress::Read { Manner::Private } else { Manner::Discreet };
    Session::begin(asker).await?.act(|visit, record| record.outcome(visit, manner, act)).await
}
