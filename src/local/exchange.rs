//! What came of one line, as data and as a transcript.

use std::fmt;

use super::message::{Audience, File, Form, Message};
use super::place::Place;
use super::render::printable;

/// Prints as a transcript, each line ended by a newline.
#[derive(Clone, Debug, Default)]
pub struct Exchange {
    /// New messages and edits, in the order that Discord received them.
    pub messages: Vec<Shown>,
    /// The form that the line opened.
    pub form: Option<Form>,
    /// The table's own words, such as its help or "did not respond".
    pub notes: Vec<String>,
    pub quit: bool,
}

/// A message as the table shows it.
#[derive(Clone, Debug)]
pub struct Shown {
    pub message: Message,
    /// The content with names for ids, relative times, and no escapes.
    pub text: String,
    /// Whether it is in a channel other than the one where the line was typed.
    pub elsewhere: bool,
}

impl Exchange {
    /// The messages whose audience includes a user, in whatever channel.
    pub fn seen_by<'a>(&'a self, user: &'a str) -> impl Iterator<Item = &'a Shown> {
        self.messages.iter().filter(move |shown| shown.message.audience.includes(user))
    }

    /// The transcript, with each file called what `name` says.
    pub(super) fn transcript(&self, name: &mut dyn FnMut(&File) -> String) -> String {
        let mut blocks: Vec<_> = self.messages.iter().map(|shown| shown.block(name)).collect();
        blocks.extend(self.form.iter().map(form_block));
        blocks.extend(self.notes.iter().cloned());
        blocks.into_iter().map(|block| block + "\n").collect()
    }
}

fn form_block(form: &Form) -> String {
    let mut block = format!("{} (form) {}", Audience::Only(form.user.clone()), form.title);
    let usage = format!("type `answer {}`", vec!["TEXT"; form.fields.len()].join(" | "));
    for field in &form.fields {
        block += &format!("\n  {}", field.label);
        if field.lengths.contains(&0) {
            block += " (optional)";
        }
        if !field.text.is_empty() {
            block += &format!(" [{}]", field.text.replace('\n', "\\n"));
        }
    }
    printable(&format!("{block}{}{usage}", if form.fields.len() == 1 { ": " } else { "\n  " }))
}

impl Shown {
    fn block(&self, name: &mut dyn FnMut(&File) -> String) -> String {
        let message = &self.message;
        let mut marks = Vec::new();
        if self.elsewhere && message.place != Place::Dm {
            marks.push(format!("in #{}", message.place));
        }
        if let Some(speaker) = &message.speaker {
            let portrait = if speaker.portrait.is_some() { " with a portrait" } else { "" };
            marks.push(printable(&format!("as {}{portrait}", speaker.name)));
        }
        if message.edits > 0 {
            marks.push(if message.is_deleted { "deleted" } else { "edited" }.to_owned());
        }
        if message.thinking {
            marks.push("thinking".to_owned());
        }
        if !message.pings.is_empty() {
            marks.push(format!("pings @{}", message.pings.join(" @")));
        }
        let marks = if marks.is_empty() { String::new() } else { format!(" ({})", marks.join(", ")) };
        let mut lines = self.text.lines();
        let mut block = vec![format!("{}{marks} {}", message.audience, lines.next().unwrap_or_default())];
        block.extend(lines.map(|line| format!("  {line}")));
        for menu in &message.menus {
            let labels: Vec<_> = menu.items.iter().map(|item| item.label.as_str()).collect();
            block.push(printable(&format!("  menu: {} [{}]", menu.prompt, labels.join(" | "))));
        }
        if !message.buttons.is_empty() {
            let labels = message.buttons.iter().map(|button| match (button.disabled, &button.url) {
                (true, _) => format!(" [{} (disabled)]", button.label),
                (_, Some(_)) => format!(" [{} (link)]", button.label),
                _ => format!(" [{}]", button.label),
            });
            block.push(printable(&format!("  buttons:{}", labels.collect::<String>())));
        }
        for file in &message.files {
            let alt = file.alt.as_ref().map(|alt| format!(" ({alt})")).unwrap_or_default();
            block.push(printable(&format!("  file: {}{alt}", name(file))));
        }
        block.iter().map(|line| line.trim_end()).collect::<Vec<_>>().join("\n")
    }
}

impl fmt::Display for Exchange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.transcript(&mut |file| file.name.clone()))
    }
}

impl fmt::Display for Shown {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.block(&mut |file| file.name.clone()))
    }
}
