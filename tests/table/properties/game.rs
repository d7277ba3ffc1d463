//! A table that remembers what was played, and checks at every step that the bot behaved.

use crate::properties::pools::SCOUT;
use std::time::{Duration, Instant};

use hireling::testing::local::{Action, Audience, Choice, Exchange, GM, Message, Seat, Table};

use super::export::Export;
use super::pools::USERS;
use super::seeds::{Checked, Failure};
use super::step::{Deed, Step};

/// A little under the time after which the bot gives up on suggestions.
const STALL: Duration = Duration::from_millis(1900);
const APOLOGIES: [&str; 2] = ["went wrong on our side", "cannot use this server's saved data"];

pub struct Game {
    pub table: Table,
    lines: String,
    stalled: bool,
}

#[derive(Default)]
pub struct Reply {
    pub turn: Exchange,
    pub suggestions: Vec<Choice>,
}

/// `#12` or `S3`, if the message starts with an entry's number.
pub fn label(message: &Message) -> Option<&str> {
    let word = message.content.split_whitespace().next()?;
    word.strip_prefix(['#', 'S'])?.parse::<u32>().ok().map(|_| word)
}

impl Reply {
    pub fn messages(&self) -> impl Iterator<Item = &Message> {
        self.turn.messages.iter().map(|shown| &shown.message)
    }

    /// A refusal, a question or something to read: for the caller alone, and with no entry's number.
    pub fn is_an_aside(&self) -> bool {
        self.messages().all(|it| matches!(it.audience, Audience::Only(_)) && label(it).is_none())
    }

    /// The label of the first button, on a message for the caller alone.
    pub fn confirmation(&self) -> Option<&str> {
        let mut private = self.messages().filter(|it| matches!(it.audience, Audience::Only(_)));
        private.find_map(|message| Some(message.buttons.first()?.label.as_str()))
    }
}

impl Game {
    pub async fn new(seed: u64) -> Self {
        let table = Table::new().await.unwrap();
        table.dice().seed(seed);
        Self { table, lines: String::new(), stalled: false }
    }

    pub fn failure(&self, problem: impl Into<String>) -> Failure {
        Failure { problem: problem.into(), lines: self.lines.clone(), stalled: self.stalled }
    }

    /// A failure that two games show between them.
    pub fn has_said(&self, words: &str) -> bool {
        self.lines.contains(words)
    }

    pub fn failure_beside(&self, other: &Self, problem: impl Into<String>) -> Failure {
        let lines = format!("{}\nAnd in the other game:\n{}", self.lines, other.lines);
        Failure { problem: problem.into(), lines, stalled: self.stalled || other.stalled }
    }

    pub async fn play(&mut self, step: &Step) -> Checked<Reply> {
        self.lines += &format!("{step}\n");
        let reply = self.play_unrecorded(step).await?;
        for line in reply.turn.to_string().lines().take(8) {
            self.lines += &format!("    {line:.200}\n");
        }
        Ok(reply)
    }

    /// Plays a step that sets the scene, and so must not be refused.
    pub async fn arrange(&mut self, step: &Step) -> Checked<Reply> {
        let reply = self.play(step).await?;
        if reply.is_an_aside() { Err(self.failure(format!("{step}\n{}", reply.turn))) } else { Ok(reply) }
    }

    /// `None` if the channel has no campaign that the GM runs.
    pub async fn try_export(&mut self, place: &str) -> Checked<Option<Export>> {
        let reply = self.play_unrecorded(&Step::line(GM, "/campaign export").at(place)).await?;
        Ok(reply.messages().find_map(|message| message.files.first()).map(Export::read))
    }

    pub async fn export(&mut self) -> Checked<Export> {
        self.try_export("table").await?.ok_or_else(|| self.failure("The campaign cannot be exported."))
    }

    /// The label of each button in sight, newest first, and whether everyone sees it.
    pub fn buttons(&self, seat: &Seat) -> Vec<(String, bool)> {
        let is_public = |press: &Action| matches!(press, Action::Press { message, .. } if message.audience == Audience::All);
        let buttons = self.table.discord().buttons(seat).into_iter();
        buttons.map(|(label, press)| (label, is_public(&press))).collect()
    }

    /// The prompt of each menu in sight, newest first, and how many items it has.
    pub fn menus(&self, seat: &Seat) -> Vec<(String, usize)> {
        self.table.discord().menus(seat).into_iter().map(|it| (it.menu.prompt, it.menu.items.len())).collect()
    }

    async fn play_unrecorded(&mut self, step: &Step) -> Checked<Reply> {
        self.table.seat = step.seat.clone();
        let start = Instant::now();
        let reply = self.send(&step.deed).await;
        self.stalled |= start.elapsed() > STALL;
        let reply = reply.map_err(|problem| self.failure(format!("{step}\n{problem}")))?;
        match self.misbehaviour(step, &reply) {
            Some(problem) => Err(self.failure(format!("{problem}\n{step}\n{}", reply.turn))),
            None => Ok(reply),
        }
    }

    async fn send(&mut self, deed: &Deed) -> Result<Reply, Box<dyn std::error::Error>> {
        let table = &mut self.table;
        let turn = match deed {
            Deed::Line(line) => table.line(line).await?,
            Deed::Run(invocation) => table.run(invocation.clone()).await?,
            Deed::Suggest { others, option, typed } => {
                let suggestions = table.discord().suggest(&table.seat, others.clone(), option, typed).await;
                return Ok(Reply {
                    suggestions: suggestions.ok_or("No answer.")?,
                    turn: table.settle().await,
                });
            }
            Deed::Choose { prompt, position } => {
                let menus = table.discord().menus(&table.seat);
                let shown =
                    menus.iter().find(|it| it.menu.prompt == *prompt && *position < it.menu.items.len());
                table.act(shown.ok_or("No such choice.")?.choose(&[*position])).await?
            }
            Deed::Press { label, skip, answer } => {
                let buttons = table.discord().buttons(&table.seat).into_iter();
                let (_, press) = buttons.filter(|(it, _)| it == label).nth(*skip).ok_or("No such button.")?;
                let turn = table.act(press).await?;
                let Some(form) = turn.form else { return Ok(Reply { turn, suggestions: vec![] }) };
                let values =
                    form.fields.iter().map(|it| answer.chars().take(*it.lengths.end()).collect()).collect();
                table.act(Action::Submit { form, values }).await?
            }
        };
        Ok(Reply { turn, suggestions: vec![] })
    }

    fn misbehaviour(&self, step: &Step, reply: &Reply) -> Option<String> {
        let faults = self.table.discord().faults();
        let needs_a_message = match &step.deed {
            Deed::Line(line) => line.starts_with('/'),
            Deed::Suggest { .. } => false,
            Deed::Run(_) | Deed::Press { .. } | Deed::Choose { .. } => true,
        };
        let says = |words: &str| reply.messages().any(|message| message.content.contains(words));
        if !faults.is_empty() {
            Some(format!("Discord objects: {faults:?}"))
        } else if APOLOGIES.into_iter().any(says) {
            Some("The bot had a fault.".to_owned())
        } else if needs_a_message
            && reply.turn.form.is_none()
            && reply.turn.seen_by(&step.seat.user).all(|it| it.message.thinking)
        {
            Some("The bot was silent.".to_owned())
        } else {
            reply.messages().any(pings_wrongly).then(|| "Someone was pinged who is not awaited.".to_owned())
        }
    }
}

/// Only a public call to act may ping, and only those who play.
fn pings_wrongly(message: &Message) -> bool {
    let is_a_call = message.audience == Audience::All
        && ["waiting", "due"].iter().any(|word| message.content.contains(word));
    message.pings.iter().any(|user| !is_a_call || !(USERS.contains(&user.as_str()) || user == SCOUT))
}
