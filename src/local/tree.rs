//! The commands that the bot registered, and a user's call of one.

use std::fmt;

use serde::Deserialize;

use super::message::File;
use super::place::Place;

/// A command that can be run: a top-level one with no subcommands, or a subcommand.
#[derive(Clone, Debug, PartialEq)]
pub struct Command {
    /// Without the slash: `campaign create`.
    pub name: String,
    pub description: String,
    pub options: Vec<CommandOption>,
    /// Whether Discord offers it in a DM with the bot.
    pub in_dms: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct CommandOption {
    pub name: String,
    pub description: String,
    pub kind: OptionKind,
    pub required: bool,
    pub autocomplete: bool,
    pub choices: Vec<Choice>,
    pub min_value: Option<f64>,
    pub max_value: Option<f64>,
    pub min_length: Option<usize>,
    pub max_length: Option<usize>,
}

/// The discriminants are Discord's option types.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::FromRepr)]
#[repr(u8)]
pub enum OptionKind {
    #[default]
    Text = 3,
    Integer = 4,
    Boolean = 5,
    User = 6,
    Channel = 7,
    Number = 10,
    File = 11,
}

/// A fixed choice or a suggestion.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
pub struct Choice {
    pub name: String,
    pub value: String,
}

/// A command with its options filled in. Nothing checks one built by hand against the tree.
#[derive(Clone, Debug, PartialEq)]
pub struct Invocation {
    pub command: String,
    pub options: Vec<(String, Argument)>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Argument {
    Text(String),
    Integer(i64),
    Boolean(bool),
    User(String),
    Channel(Place),
    Number(f64),
    File(File),
}

impl Invocation {
    pub fn new(command: &str) -> Self {
        Self { command: command.to_owned(), options: Vec::new() }
    }

    #[must_use]
    pub fn with(mut self, option: &str, argument: Argument) -> Self {
        self.options.push((option.to_owned(), argument));
        self
    }
}

impl fmt::Display for Invocation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "/{}", self.command)?;
        self.options.iter().try_for_each(|(name, argument)| write!(f, " {name}:{argument}"))
    }
}

impl fmt::Display for Argument {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) | Self::User(text) => text.fmt(f),
            Self::Integer(integer) => integer.fmt(f),
            Self::Boolean(boolean) => boolean.fmt(f),
            Self::Channel(place) => place.fmt(f),
            Self::Number(number) => number.fmt(f),
            Self::File(file) => file.name.fmt(f),
        }
    }
}
