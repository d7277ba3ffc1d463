//! The local table: a small Discord on loopback, to which the unchanged bot connects.
//!
//! [`Discord`] is the server, [`Table`] adds the bot, dice and a clock, and [`play`] adds a terminal.

mod complete;
mod controls;
mod dice;
mod discord;
mod error;
mod exchange;
mod files;
mod line;
mod message;
mod place;
mod play;
mod render;
mod slash;
mod table;
mod tree;

pub use dice::{Dice, Misfit};
pub use discord::{
    Action, ChannelState, Disconnect, Discord, Fault, FaultKind, Pending, Presence, Progress, Response,
    Route, ShownMenu, Stall, Trouble,
};
pub use error::{LineError, TableError};
pub use exchange::{Exchange, Shown};
pub use message::{Audience, Button, Field, File, Form, Layout, Menu, MenuItem, Message, Speaker};
pub use place::{BadPlace, GM, HOME, Place, Seat, server_id, user_id};
pub use play::{PlayError, play};
pub use slash::SlashError;
pub use table::Table;
pub use tree::{Argument, Choice, Command, CommandOption, Invocation, OptionKind};
