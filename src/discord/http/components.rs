//! Buttons, menus, layouts and forms as Discord takes them, within its limits.

use std::collections::HashSet;

use rand::distr::{Alphanumeric, SampleString};
use serde_json::{Value, json};

use crate::markdown::clip;
use crate::post::{Accent, Button, Field, Form, LONGEST, Menu, MenuItem, Post};

const ROW: u8 = 1;
const BUTTON: u8 = 2;
const MENU: u8 = 3;
const TEXT_INPUT: u8 = 4;
const TEXT: u8 = 10;
const CONTAINER: u8 = 17;
const LABEL: u8 = 18;

const MOST_ROWS: usize = 5;
const BUTTONS_IN_A_ROW: usize = 5;
/// A layout holds 40 components, of which its container and its text are two.
const MOST_IN_A_LAYOUT: usize = 38;
const MOST_ITEMS: usize = 25;
const LONGEST_VALUE: usize = 100;
const MOST_FIELDS: usize = 5;
const LONGEST_FIELD: usize = 4_000;
/// Random characters at the start of a form's id.
const FORM_PREFIX: usize = 6;

const COLOURS: [(Accent, u32); 4] = [
    (Accent::Calm, 0x1e88d2),
    (Accent::Wary, 0xe8b830),
    (Accent::Dire, 0xd55e00),
    (Accent::Secret, 0x7b52ab),
];

/// The controls under a plain message.
pub fn rows(post: &Post) -> Vec<Value> {
    rows_within(post, MOST_ROWS, |_| 1)
}

/// A whole message, as one coloured container.
pub fn layout(post: &Post, accent: Accent) -> Value {
    let text = Some(&post.text).filter(|text| !text.trim().is_empty());
    let text = text.map(|text| json!({"type": TEXT, "content": clip(text, LONGEST)}));
    let parts: Value =
        text.into_iter().chain(rows_within(post, MOST_IN_A_LAYOUT, |row| row.len() + 1)).collect();
    let colour = COLOURS.iter().find(|(known, _)| *known == accent).map(|(_, colour)| colour);
    json!([{"type": CONTAINER, "accent_color": colour, "components": parts}])
}

/// The accent of a layout that Discord has sent back.
pub fn accent_of(components: &Value) -> Accent {
    let known = COLOURS.iter().find(|(_, colour)| components[0]["accent_color"] == *colour);
    known.map_or(Accent::Calm, |(accent, _)| *accent)
}

/// Each menu has a row to itself, above the buttons.
fn rows_within(post: &Post, mut room: usize, size: fn(&[Value]) -> usize) -> Vec<Value> {
    let menus = post.menus.iter().filter_map(menu).map(|menu| vec![menu]);
    let buttons = post.buttons.chunks(BUTTONS_IN_A_ROW).map(|row| row.iter().map(button).collect());
    let mut rows = Vec::new();
    for row in menus.chain(buttons) {
        let Some(left) = room.checked_sub(size(&row)) else {
            tracing::warn!("a message has more menus and buttons than Discord shows");
            break;
        };
        room = left;
        rows.push(json!({"type": ROW, "components": row}));
    }
    rows
}

fn button(button: &Button) -> Value {
    let style = if button.is_grave { 4 } else { 2 };
    json!({"type": BUTTON, "style": style, "label": clip(&button.label, 80), "custom_id": button.id})
}

/// Discord refuses a whole message for an empty menu, or for a value that is repeated or too long.
fn menu(menu: &Menu) -> Option<Value> {
    let mut seen = HashSet::new();
    let fits = |item: &&MenuItem| (1..=LONGEST_VALUE).contains(&item.value.chars().count());
    let items = menu.items.iter().filter(fits).filter(|item| seen.insert(&item.value)).take(MOST_ITEMS);
    let options: Vec<_> = items.map(option).collect();
    (!options.is_empty()).then(|| {
        json!({
            "type": MENU, "custom_id": menu.id, "placeholder": clip(&menu.prompt, 150),
            "min_values": 1, "max_values": menu.most.clamp(1, options.len()), "options": options,
        })
    })
}

fn option(item: &MenuItem) -> Value {
    let mut option = json!({"value": item.value, "label": clip(&item.label, 100)});
    if let Some(note) = item.note.as_ref().filter(|note| !note.is_empty()) {
        option["description"] = clip(note, 100).into();
    }
    option
}

/// A phone shows the first contents that it saw for an id, so each opening gets an id of its own.
pub fn form(form: &Form, id: &str) -> Value {
    let id = Alphanumeric.sample_string(&mut rand::rng(), FORM_PREFIX) + id;
    let fields: Value = form.fields.iter().take(MOST_FIELDS).enumerate().map(field).collect();
    json!({"custom_id": id, "title": clip(form.title, 45), "components": fields})
}

/// The id that was given to [`form`], from the one that a submission has.
pub fn form_id(submitted: &str) -> String {
    submitted.chars().skip(FORM_PREFIX).collect()
}

fn field((position, field): (usize, &Field)) -> Value {
    let text = field.text.as_deref().filter(|text| !text.is_empty()).map(|text| clip(text, LONGEST_FIELD));
    // Cutting what it opens with would change it unasked, so the field grows to hold it.
    let needed = text.as_ref().map_or(1, |text| text.chars().count() as i64);
    let mut input = json!({
        "type": TEXT_INPUT, "custom_id": position.to_string(), "style": if field.is_long { 2 } else { 1 },
        "required": field.is_required, "max_length": field.longest.clamp(needed, LONGEST_FIELD as i64),
    });
    if let Some(text) = text {
        input["value"] = text.into();
    }
    json!({"type": LABEL, "label": clip(field.label, 45), "component": input})
}

/// What was typed into each field of a form, in their order.
pub fn typed_into(components: &Value) -> Vec<String> {
    let mut typed = Vec::new();
    for input in components.as_array().into_iter().flatten().map(|label| &label["component"]) {
        let position = input["custom_id"].as_str().and_then(|id| id.parse::<usize>().ok());
        if let Some(position) = position.filter(|position| *position < MOST_FIELDS) {
            typed.resize(typed.len().max(position + 1), String::new());
            typed[position] = input["value"].as_str().unwrap_or_default().to_owned();
        }
    }
    typed
}
