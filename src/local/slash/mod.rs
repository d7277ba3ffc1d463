//! Reads a typed slash command against the registered tree, refusing what Discord's client would.

mod layout;
#[cfg(test)]
mod tests;

pub(super) use self::layout::{Given, lay_out, unquoted};
use super::message::File;
use super::place::user_name;
use super::tree::{Argument, Command, CommandOption, Invocation, OptionKind};

/// The largest integer that Discord's client can send.
const MOST_INTEGER: f64 = 9_007_199_254_740_991.0;

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum SlashError {
    #[error("There is no command /{0}. Type / and press Tab to list them, or see /help.")]
    NoCommand(String),
    #[error("/{typed} is not a command. Try {}.", .near.join(", "))]
    NearCommand { typed: String, near: Vec<String> },
    #[error(
        "There is no option `{word}:` in {usage}. If it is part of a value, put the value in double quotes."
    )]
    NoOption { word: String, usage: String },
    #[error("`{0}` is given twice.")]
    Twice(String),
    #[error("`{option}` needs a value: {usage}")]
    Missing { option: String, usage: String },
    #[error("No option is left for `{text}` in {usage}")]
    Extra { text: String, usage: String },
    #[error("A double quote is never closed.")]
    OpenQuote,
    #[error("`{option}` takes {wanted}, not `{text}`.")]
    Value { option: String, wanted: String, text: String },
    #[error("`{option}` has {actual} characters; it takes {least} to {most}.")]
    Length { option: String, actual: usize, least: usize, most: usize },
    #[error("Cannot attach {name}: {cause}")]
    File { name: String, cause: String },
}

/// Finds the file that an attachment option names, or says why not.
pub(super) type Files<'a> = &'a dyn Fn(&str) -> Result<File, String>;

pub(super) fn parse(typed: &str, commands: &[Command], files: Files) -> Result<Invocation, SlashError> {
    let (command, rest) = find_command(typed, commands)?;
    let given = lay_out(command, rest)?;
    let mut invocation = Invocation::new(&command.name);
    for option in &command.options {
        match given.iter().find(|given| given.option.name == option.name) {
            None if !option.required => {}
            Some(given) if !given.text.trim().is_empty() => {
                invocation = invocation.with(&option.name, argument(option, given.text, files)?);
            }
            _ => return Err(SlashError::Missing { option: option.name.clone(), usage: usage(command) }),
        }
    }
    Ok(invocation)
}

/// The command that a line starts with, and the rest of the line.
pub(super) fn find_command<'c, 't>(
    typed: &'t str,
    commands: &'c [Command],
) -> Result<(&'c Command, &'t str), SlashError> {
    let mut rest = typed.strip_prefix('/').unwrap_or(typed);
    let mut path = String::new();
    loop {
        rest = rest.trim_start();
        let (word, after) = rest.split_at(rest.find(char::is_whitespace).unwrap_or(rest.len()));
        let word = word.to_lowercase();
        let name = format!("{path}{word}");
        if let Some(command) = commands.iter().find(|command| command.name == name) {
            return Ok((command, after));
        }
        if !commands.iter().any(|command| command.name.starts_with(&format!("{name} "))) {
            return Err(no_command(&path, &word, commands));
        }
        (path, rest) = (name + " ", after);
    }
}

fn no_command(path: &str, word: &str, commands: &[Command]) -> SlashError {
    let siblings = commands.iter().filter_map(|command| command.name.strip_prefix(path)?.split(' ').next());
    let is_near = |name: &&str| !word.is_empty() && (name.starts_with(word) || one_slip_apart(name, word));
    // A group has few enough subcommands to list them all.
    let mut near: Vec<_> = siblings
        .filter(|name| !path.is_empty() || is_near(name))
        .map(|name| format!("/{path}{name}"))
        .collect();
    near.dedup();
    let typed = format!("{path}{word}").trim_end().to_owned();
    if near.is_empty() { SlashError::NoCommand(typed) } else { SlashError::NearCommand { typed, near } }
}

/// Whether one letter added, dropped or changed, or two swapped, turns one word into the other.
fn one_slip_apart(a: &str, b: &str) -> bool {
    let same = a.chars().zip(b.chars()).take_while(|(a, b)| a == b).count();
    let [mut a, mut b] = [a, b].map(|word| word.chars().skip(same).collect::<Vec<_>>());
    while !a.is_empty() && a.last() == b.last() {
        a.pop();
        b.pop();
    }
    (a.len() <= 1 && b.len() <= 1) || (a.len() == 2 && a.iter().eq(b.iter().rev()))
}

/// `/roll dice [reason]`
fn usage(command: &Command) -> String {
    command.options.iter().fold(
        format!("/{}", command.name),
        |usage, CommandOption { name, required, .. }| {
            if *required { format!("{usage} {name}") } else { format!("{usage} [{name}]") }
        },
    )
}

pub(super) fn argument(option: &CommandOption, text: &str, files: Files) -> Result<Argument, SlashError> {
    let wrong = |wanted: &str| SlashError::Value {
        option: option.name.clone(),
        wanted: wanted.to_owned(),
        text: text.to_owned(),
    };
    let lower = text.to_lowercase();
    match option.kind {
        OptionKind::Text if !option.choices.is_empty() => {
            let choices = || option.choices.iter();
            let chosen = choices().find(|choice| choice.name.to_lowercase() == lower);
            let chosen = chosen.or_else(|| choices().find(|choice| choice.value.to_lowercase() == lower));
            let names: Vec<_> = choices().map(|choice| choice.name.as_str()).collect();
            let chosen = chosen.ok_or_else(|| wrong(&format!("one of {}", names.join(", "))))?;
            Ok(Argument::Text(chosen.value.clone()))
        }
        OptionKind::Text => {
            let actual = text.chars().count();
            let (least, most) = (option.min_length.unwrap_or(1), option.max_length.unwrap_or(6000));
            if !(least..=most).contains(&actual) {
                return Err(SlashError::Length { option: option.name.clone(), actual, least, most });
            }
            Ok(Argument::Text(text.to_owned()))
        }
        OptionKind::Integer => {
            let integer = text.parse().ok().filter(|integer| is_in_range(option, *integer as f64));
            integer.map(Argument::Integer).ok_or_else(|| wrong(&format!("a whole number{}", range(option))))
        }
        OptionKind::Number => {
            let number = text.parse().ok().filter(|number| is_in_range(option, *number));
            number.map(Argument::Number).ok_or_else(|| wrong(&format!("a number{}", range(option))))
        }
        OptionKind::Boolean => flag(text).map(Argument::Boolean).ok_or_else(|| wrong("true or false")),
        OptionKind::User => user_name(text).map(Argument::User).ok_or_else(|| wrong("a user's name")),
        OptionKind::Channel => text.parse().map(Argument::Channel).map_err(|_| wrong("a channel")),
        OptionKind::File => {
            files(text).map(Argument::File).map_err(|cause| SlashError::File { name: text.to_owned(), cause })
        }
    }
}

fn flag(text: &str) -> Option<bool> {
    match text.to_lowercase().as_str() {
        "true" | "yes" => Some(true),
        "false" | "no" => Some(false),
        _ => None,
    }
}

fn is_in_range(option: &CommandOption, number: f64) -> bool {
    (option.min_value.unwrap_or(-MOST_INTEGER)..=option.max_value.unwrap_or(MOST_INTEGER)).contains(&number)
}

fn range(option: &CommandOption) -> String {
    // poise gives a plain integer bounds just inside Discord's own.
    let set = |bound: Option<f64>| bound.filter(|bound| bound.abs() < MOST_INTEGER / 2.0);
    match (set(option.min_value), set(option.max_value)) {
        (Some(least), Some(most)) => format!(" from {least} to {most}"),
        (Some(least), None) => format!(" from {least} up"),
        (None, Some(most)) => format!(" up to {most}"),
        (None, None) => String::new(),
    }
}
