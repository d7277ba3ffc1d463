//! The local table: a small Discord on loopback, to which the unchanged bot connects.
//!
//! [`Discord`] is the server, [`Table`] adds the bot, dice and a clock, and [`play`] adds a terminal.

mod complete;
mod dice;
mod discord;
mod files;
mod line;
mod message;
mod place;
mod play;
mod render;
mod slash;
mod table;
mod tree;
mod turn;

pub use dice::{Dice, Misfit};
pub use discord::{
    Action, ChannelState, Disconnect, Discord, Fault, FaultKind, Outcome, Pending, Presence, Response, Route,
    Trouble,
};
pub use line::LineError;
pub use message::{Audience, Button, File, Form, Message};
pub use place::{BadPlace, GM, HOME, Place, Seat, server_id, user_id};
pub use play::{PlayError, play};
pub use slash::SlashError;
pub use table::{Table, TableError};
pub use tree::{Argument, Choice, Command, CommandOption, Invocation, OptionKind};
pub use turn::{Shown, Turn};
