//! The bot's answers to an interaction: the callback, and what its token allows afterwards.

use std::time::Duration;

use axum::http::StatusCode;
use serde_json::json;

use super::call::{Call, Served};
use super::draft::{Draft, blank};
use super::fault::{FaultKind, Refusal, read};
use super::interaction::{DEADLINE, Interaction, Kind, Response};
use super::registry::check_choices;
use super::world::World;
use super::{echo, forms};
use crate::local::message::{Audience, Message};
use crate::local::tree::Choice;

const TOKEN_LIFE: Duration = Duration::from_secs(15 * 60);

pub(super) fn callback(world: &mut World, call: Call) -> Served {
    let id = call.id(0);
    let unknown = || Refusal::unknown(10062, "interaction");
    let asked = world.interactions.get(&id).filter(|asked| asked.token == call.path[1]);
    let asked = asked.cloned().ok_or_else(unknown)?;
    if asked.progress.borrow().acknowledged.is_some() {
        let refusal =
            Refusal::new(StatusCode::BAD_REQUEST, 40060, "Interaction has already been acknowledged.");
        return Err(if asked.repeats_excused { refusal } else { refusal.blame(FaultKind::AnsweredTwice) });
    }
    if asked.age() > DEADLINE + world.leeway {
        return Err(unknown());
    }
    let with_response = call.with_response;
    let kind = call.json["type"].as_u64().unwrap_or(0);
    let response = respond(world, &asked, kind, call)?;
    let mut body =
        json!({"interaction": {"id": id.to_string(), "type": asked.kind as u8}, "resource": {"type": kind}});
    if with_response && let Some(message) = response.message() {
        body["resource"]["message"] = echo::message(world, message);
    }
    asked.progress.send_modify(|progress| {
        progress.acknowledged = Some(asked.sent.elapsed());
        progress.deferred = matches!(kind, 5 | 6);
        progress.answered = progress.acknowledged.filter(|_| !progress.deferred);
        progress.response = response;
    });
    Ok(with_response.then_some(body))
}

fn respond(world: &mut World, asked: &Interaction, kind: u64, call: Call) -> Result<Response, Refusal> {
    let data = &call.json["data"];
    match (kind, asked.kind, asked.message) {
        (4 | 5, Kind::Command | Kind::Press | Kind::Submit, _) => {
            let draft = Draft::read(data, call.uploads)?;
            let mut message = blank(world, &asked.seat, draft.is_ephemeral());
            if asked.kind == Kind::Command && message.audience == Audience::All {
                message.exposes = Some(asked.label.clone());
            }
            if kind == 4 {
                return draft.write(world, message).map(Response::Message);
            }
            message.thinking = true;
            world.record(message.clone());
            Ok(Response::Message(message))
        }
        (6, _, Some(pressed)) => existing(world, pressed).map(Response::Update),
        (7, _, Some(pressed)) => edit(world, pressed, Draft::read(data, call.uploads)?).map(Response::Update),
        (8, Kind::Suggest, _) => {
            let choices: Vec<Choice> = read(&data["choices"])?;
            check_choices("the suggestions", &choices)?;
            Ok(Response::Suggestions(choices))
        }
        (9, Kind::Command | Kind::Press, _) => {
            let form = forms::read_form(asked, data)?;
            if !world.forms.insert(form.custom_id.clone()) {
                world.fault(
                    FaultKind::StaleContent,
                    format!("the form {} has been opened with this id before", form.title),
                );
            }
            Ok(Response::Form(form))
        }
        _ => Err(Refusal::invalid(format!("callback type {kind} cannot answer {}", asked.label))),
    }
}

pub(super) fn edit_original(world: &mut World, call: Call) -> Served {
    let asked = acknowledged(world, &call)?;
    let original = asked.progress.borrow().response.message().map_or(0, |message| message.id);
    let message = edit(world, original, Draft::read(&call.json, call.uploads)?)?;
    note_original(&asked, &message);
    Ok(Some(echo::message(world, &message)))
}

pub(super) fn follow_up(world: &mut World, call: Call) -> Served {
    let asked = acknowledged(world, &call)?;
    let draft = Draft::read(&call.json, call.uploads)?;
    let placeholder = asked.progress.borrow().response.message().filter(|message| message.thinking).cloned();
    let message = if let Some(placeholder) = placeholder {
        // The first follow-up after a deferral fills in the placeholder, whatever privacy it asks for.
        if !draft.is_ephemeral() && matches!(placeholder.audience, Audience::Only(_)) {
            let detail = format!("a public follow-up filled the private placeholder of {}", asked.label);
            world.fault(FaultKind::PrivacyIgnored, detail);
        }
        let message = edit(world, placeholder.id, draft)?;
        note_original(&asked, &message);
        message
    } else {
        let message = blank(world, &asked.seat, draft.is_ephemeral());
        let message = draft.write(world, message)?;
        asked.progress.send_modify(|progress| match progress.answered {
            Some(_) => progress.follow_ups.push(message.clone()),
            // After a silent acknowledgement, this is the first that the user sees.
            None => {
                (progress.answered, progress.response) =
                    (Some(asked.sent.elapsed()), Response::Message(message.clone()))
            }
        });
        message
    };
    Ok(Some(echo::message(world, &message)))
}

fn acknowledged(world: &World, call: &Call) -> Result<Interaction, Refusal> {
    call.check_application()?;
    let token = &call.path[1];
    let asked = token.split_once('-').and_then(|(id, _)| world.interactions.get(&id.parse().ok()?));
    let asked = asked.filter(|asked| asked.token == *token && asked.progress.borrow().acknowledged.is_some());
    let asked = asked.ok_or_else(|| Refusal::unknown(10015, "Webhook"))?;
    if asked.age() > TOKEN_LIFE {
        return Err(Refusal::new(StatusCode::UNAUTHORIZED, 50027, "Invalid Webhook Token"));
    }
    Ok(asked.clone())
}

fn note_original(asked: &Interaction, message: &Message) {
    asked.progress.send_modify(|progress| {
        progress.answered.get_or_insert(asked.sent.elapsed());
        if let Response::Message(original) | Response::Update(original) = &mut progress.response {
            original.clone_from(message);
        }
    });
}

fn existing(world: &World, id: u64) -> Result<Message, Refusal> {
    world.message(id).cloned().ok_or_else(|| Refusal::unknown(10008, "Message"))
}

fn edit(world: &mut World, id: u64, draft: Draft) -> Result<Message, Refusal> {
    let message = existing(world, id)?;
    if draft.is_ephemeral() && !matches!(message.audience, Audience::Only(_)) {
        let detail = format!("text meant to be private went into a public message in {}", message.place);
        world.fault(FaultKind::PrivacyIgnored, detail);
    }
    draft.write(world, message)
}
