//! The bot's answers to an interaction: the callback, and what its token allows afterwards.

use std::time::Duration;

use axum::http::StatusCode;
use serde::Deserialize;
use serde_json::{Value, json};

use super::draft::{Draft, Row, blank};
use super::fault::{FaultKind, Refusal, limit, limit_text, read};
use super::interaction::{DEADLINE, Interaction, Kind, Response};
use super::registry::check_choices;
use super::rest::{Answer, Call};
use super::wire;
use super::world::World;
use crate::local::message::{Audience, Form, Message};
use crate::local::tree::Choice;

const TOKEN_LIFE: Duration = Duration::from_secs(15 * 60);

pub(super) fn callback(world: &mut World, call: Call) -> Answer {
    let id = call.id(0);
    let unknown = || Refusal::unknown(10062, "interaction");
    let asked = world.interactions.get(&id).filter(|asked| asked.token == call.path[1]);
    let asked = asked.cloned().ok_or_else(unknown)?;
    if asked.outcome.borrow().acknowledged.is_some() {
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
        body["resource"]["message"] = wire::message(world, message);
    }
    asked.outcome.send_modify(|outcome| {
        outcome.acknowledged = Some(asked.sent.elapsed());
        outcome.deferred = matches!(kind, 5 | 6);
        outcome.answered = outcome.acknowledged.filter(|_| kind != 5);
        outcome.response = response;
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
        (9, Kind::Command | Kind::Press, _) => form(asked, data).map(Response::Form),
        _ => Err(Refusal::invalid(format!("callback type {kind} cannot answer {}", asked.label))),
    }
}

pub(super) fn edit_original(world: &mut World, call: Call) -> Answer {
    let asked = acknowledged(world, &call)?;
    let original = asked.outcome.borrow().response.message().map_or(0, |message| message.id);
    let message = edit(world, original, Draft::read(&call.json, call.uploads)?)?;
    note_original(&asked, &message);
    Ok(Some(wire::message(world, &message)))
}

pub(super) fn follow_up(world: &mut World, call: Call) -> Answer {
    let asked = acknowledged(world, &call)?;
    let draft = Draft::read(&call.json, call.uploads)?;
    let placeholder = asked.outcome.borrow().response.message().filter(|message| message.thinking).cloned();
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
        asked.outcome.send_modify(|outcome| outcome.follow_ups.push(message.clone()));
        message
    };
    Ok(Some(wire::message(world, &message)))
}

fn acknowledged(world: &World, call: &Call) -> Result<Interaction, Refusal> {
    call.check_application()?;
    let token = &call.path[1];
    let asked = token.split_once('-').and_then(|(id, _)| world.interactions.get(&id.parse().ok()?));
    let asked = asked.filter(|asked| asked.token == *token && asked.outcome.borrow().acknowledged.is_some());
    let asked = asked.ok_or_else(|| Refusal::unknown(10015, "Webhook"))?;
    if asked.age() > TOKEN_LIFE {
        return Err(Refusal::new(StatusCode::UNAUTHORIZED, 50027, "Invalid Webhook Token"));
    }
    Ok(asked.clone())
}

fn note_original(asked: &Interaction, message: &Message) {
    asked.outcome.send_modify(|outcome| {
        outcome.answered.get_or_insert(asked.sent.elapsed());
        if let Response::Message(original) | Response::Update(original) = &mut outcome.response {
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

#[derive(Deserialize)]
struct Modal {
    custom_id: String,
    title: String,
    components: [Row<Input>; 1],
}

#[derive(Deserialize)]
struct Input {
    custom_id: String,
    label: String,
    placeholder: Option<String>,
    required: Option<bool>,
    min_length: Option<usize>,
    max_length: Option<usize>,
}

fn form(asked: &Interaction, data: &Value) -> Result<Form, Refusal> {
    let Modal { custom_id, title, components: [mut row] } = read(data)?;
    limit("inputs in a form", row.components.len(), 1..=1)?;
    let input = row.components.remove(0);
    limit_text("a form's title", &title, 1..=45)?;
    limit_text("a form's custom_id", &custom_id, 1..=100)?;
    limit_text("an input's custom_id", &input.custom_id, 1..=100)?;
    limit_text("an input's label", &input.label, 1..=45)?;
    limit_text("an input's placeholder", &input.placeholder.unwrap_or_default(), 0..=100)?;
    let most = input.max_length.unwrap_or(4000);
    limit("an input's max_length", most, 1..=4000)?;
    let least = if input.required == Some(false) { 0 } else { input.min_length.unwrap_or(1).max(1) };
    Ok(Form {
        user: asked.seat.user.clone(),
        title,
        label: input.label,
        custom_id,
        input_id: input.custom_id,
        lengths: least..=most,
        message: asked.message,
    })
}
