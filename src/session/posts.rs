//! `/say`: a post goes to the log and the outbox together, and one that is refused goes back to its author.

use super::record::Record;
use super::reply::{Failure, Manner, Replied, Reply};
use super::run::{Asker, Session};
use crate::campaign::log::{Entry, Label};
use crate::campaign::writing::Voice;
use crate::game::by_post::posts::{self, OwnPost, Refused};
use crate::game::by_post::speakers;
use crate::game::play::{Play, Visit};
use crate::limits;
use crate::markdown::clip;
use crate::post::{Address, Persona, Post};
use crate::refusal::{Refusable, Refusal};
use crate::session::files::Upload;
use crate::store::Reworded;
use crate::view::buttons::{Press, Words};
use crate::view::by_post::posts::{
    bodies, form, given_back, headed, mended_body, mending, receipt, signed, taken_back,
};
use crate::view::pen::Sight;
use crate::view::working::when;

/// With no text, it opens a form, which holds the caller's last refused post.
pub async fn say(asker: &dyn Asker, text: Option<String>, who: Option<String>, is_aside: bool) -> Replied {
    let again = |who| Press::Words(Words::Say { is_aside, who });
    let mut session = Session::begin(asker).await?;
    let Some(text) = text else {
        return Ok(session.look(|visit| {
            let play = &mut visit.play()?;
            let speaker = name_for_later(play, who)?;
            let draft = play.campaign.drafts.get(&play.caller.user).cloned();
            let form = form("A post", "Your words, with any [[1d20+str]]", limits::POST.most, draft);
            Ok(Reply { form: Some((form, again(Some(speaker)).to_string())), ..Reply::default() })
        })?);
    };
    let cause = match session.act(|visit, record| publish(visit, record, &text, who.clone(), is_aside)).await
    {
        Err(Failure::Refused(cause)) => cause,
        settled => return settled,
    };
    let keep = |visit: &mut Visit, record: &mut Record| {
        let mut reply = Post::text(given_back(&cause, &text));
        if let Ok(mut play) = visit.play() {
            let who = name_for_later(&mut play, who.clone()).ok().or(who);
            play.campaign.drafts.insert(play.caller.user, clip(&text, limits::POST.most as usize));
            reply.buttons.push(again(who).button("Edit it"));
        }
        record.reply.private = Some(reply);
        Ok(())
    };
    Session::begin(asker).await?.act(keep).await
}

/// As the table hears it, since a hidden foe may be gone by then, and its name be taken for a person's.
fn name_for_later(play: &mut Play, who: Option<String>) -> Refusable<String> {
    Ok(posts::speaker(play, who)?.voice(play.campaign)?.name.as_typed().to_owned())
}

fn publish(
    visit: &mut Visit,
    record: &mut Record,
    text: &str,
    who: Option<String>,
    is_aside: bool,
) -> Refusable<()> {
    let said = posts::say(&mut visit.play()?, text, who, is_aside)?;
    let mut labels = Vec::new();
    for body in bodies(&said) {
        let account = headed(said.voice.name.as_typed(), &body);
        // The first part has the dice, and whatever the post changed.
        if labels.is_empty() {
            record.outcome(visit, Manner::Gathered, |_| Ok(account))?;
        } else {
            let play = &mut visit.play()?;
            record.log(play, play.caller.place, Some(account.clone()), account, false);
        }
        let entry = record.commit.entries.last_mut().map(|new| &mut new.entry).expect("it was just logged");
        entry.voice = Some(Voice { continues: !labels.is_empty(), ..said.voice.clone() });
        let entry = entry.clone();
        let play = &visit.play()?;
        send(play, record, &entry, persona(play, &entry, &said.voice), &body);
        labels.push(entry.label());
    }
    record.post_results(&visit.play()?, true);
    let buttons =
        labels.iter().map(|label| mend_button(label.number).button(&format!("Mend {label}"))).collect();
    record.reply.private = Some(Post { buttons, ..Post::text(receipt(&said, &labels)) });
    Ok(())
}

fn mend_button(number: i64) -> Press {
    Press::Words(Words::Mend { number })
}

fn persona(play: &Play, entry: &Entry, voice: &Voice) -> Persona {
    // An entry does not say which channel its private thread is under.
    let here = play.caller.place;
    let home = if entry.room == here.audience() { here.home } else { entry.room };
    let webhook_of =
        Some(home).filter(|home| play.caller.bot_has_webhooks && play.campaign.seats.channels.contains(home));
    let name = voice.name.as_typed().to_owned();
    Persona { name, portrait: voice.portrait, webhook_of, mends: false, deletes: false }
}

fn send(play: &Play, record: &mut Record, entry: &Entry, persona: Persona, body: &str) {
    let post = Post { persona: Some(persona), ..Post::text(signed(body, entry)) };
    record.post(Some(play.campaign.id), Some(entry.serial), Address::Channel(entry.channel), post);
}

/// Deletes a post's message, and leaves its words to the GMs' log alone.
pub fn take_back(play: &Play, record: &mut Record, entry: &Entry) {
    let Some(voice) = &entry.voice else { return };
    let (campaign, serial) = (play.campaign.id, entry.serial);
    record.commit.reworded.push(Reworded {
        campaign,
        serial,
        public: taken_back(),
        gm: entry.public.clone(),
    });
    send(play, record, entry, Persona { deletes: true, ..persona(play, entry, voice) }, "");
}

/// Posts again what was taken back.
pub fn put_back(play: &Play, record: &mut Record, entry: &Entry) {
    let Some(voice) = entry.voice.as_ref().filter(|_| entry.is_taken_back()) else { return };
    let (campaign, public) = (play.campaign.id, Sight::Gm.pen().account(entry).to_owned());
    let body = public.split_once('\n').map_or("", |(_speaker, body)| body);
    send(play, record, entry, persona(play, entry, voice), body);
    record.commit.reworded.push(Reworded { campaign, serial: entry.serial, public, gm: None });
}

async fn own_post(session: &mut Session<'_>, typed: &str) -> Result<OwnPost, Failure> {
    let missing = || Refusal::from(Refused::NotYours(typed.to_owned()));
    let (campaign, room) =
        session.look(|visit| Ok((visit.play()?.campaign.id, visit.caller.place.audience())))?;
    let label = Label::parse(typed).filter(|label| !label.is_secret).ok_or_else(missing)?;
    let serial = session.lease()?.serial_of(campaign, room, label).await?.ok_or_else(missing)?;
    let entry = session.lease()?.entry(campaign, serial).await?.ok_or_else(missing)?;
    Ok(session.look(|visit| OwnPost::of(&visit.play()?, entry).ok_or_else(missing))?)
}

/// With no text, it opens a form that holds the post's words.
pub async fn mend(asker: &dyn Asker, number: &str, text: Option<String>) -> Replied {
    let mut session = Session::begin(asker).await?;
    let post = own_post(&mut session, number).await?;
    let (label, again) = (post.entry.label(), mend_button(post.entry.number));
    let Some(text) = text else {
        let form = form("Mend a post", "Its words", limits::POST.most, Some(post.prose.for_mending()));
        return Ok(Reply { form: Some((form, again.to_string())), ..Reply::default() });
    };
    let post = match post.mended(&text) {
        Ok(post) => post,
        Err(cause) => {
            let reply = Post {
                buttons: vec![again.button(&format!("Mend {label}"))],
                ..Post::text(given_back(&cause, &text))
            };
            return Ok(Reply { private: Some(reply), ..Reply::default() });
        }
    };
    let rewrite = |visit: &mut Visit, record: &mut Record| {
        let (play, body) = (&mut visit.play()?, mended_body(&post));
        record.log(play, play.caller.place, None, mending(&post.entry), false);
        let (campaign, public) = (play.campaign.id, headed(post.voice.name.as_typed(), &body));
        record.commit.reworded.push(Reworded { campaign, serial: post.entry.serial, public, gm: None });
        send(
            play,
            record,
            &post.entry,
            Persona { mends: true, ..persona(play, &post.entry, &post.voice) },
            &body,
        );
        let reach = when(post.entry.message.is_none(), " in the log, but its message may stay as it is");
        record.reply.private =
            Some(Post::text(format!("{label} is mended{reach}. The GM's log keeps what it said before.")));
        Ok(())
    };
    session.act(rewrite).await
}

pub async fn portrait(
    asker: &dyn Asker,
    upload: Option<Upload<'_>>,
    who: Option<String>,
    remove: bool,
) -> Replied {
    let image = match upload {
        Some(upload) => Some(upload.portrait(asker).await?),
        None => None,
    };
    let portray = |visit: &mut Visit| speakers::portray(&mut visit.play()?, who, image, remove);
    Session::begin(asker).await?.act(|visit, record| record.outcome(visit, Manner::Private, portray)).await
}
