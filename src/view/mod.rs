//! Outcomes and state, as text for one audience.

mod advancement;
pub mod boards;
pub mod buttons;
mod campaign;
pub mod chart;
mod combat;
mod foes;
mod gear;
mod health;
pub mod help;
pub mod log;
mod magic;
pub mod odds;
pub mod pace;
mod rolls;
pub mod rulebook;
pub mod sheet;
pub mod stats;
mod time;
pub mod whispers;
mod working;

use crate::game::table::Asked;
use crate::rules::creature::Who;
use crate::secret::Secret;

#[derive(Clone, Copy, PartialEq)]
pub enum Sight {
    Table,
    Gm,
}

/// Writes for one audience. It is the only way for a view to open a secret.
pub struct Pen {
    sight: Sight,
    lines: Vec<String>,
}

/// Something that can be put into words. It is told once for the table and once for the GM.
pub trait Tell {
    fn tell(&self, pen: &mut Pen);

    /// A DM for each GM.
    fn whisper(&self) -> Option<String> {
        None
    }
}

macro_rules! say {
    ($pen:expr, $($words:tt)+) => {{
        let line = format!($($words)+);
        $pen.line(line)
    }};
}
use say;

impl Sight {
    pub fn of(is_gm: bool) -> Self {
        if is_gm { Self::Gm } else { Self::Table }
    }

    pub fn read(self, outcome: &(impl Tell + ?Sized)) -> String {
        let mut pen = Pen { sight: self, lines: Vec::new() };
        outcome.tell(&mut pen);
        pen.lines.join("\n")
    }
}

impl Pen {
    fn line(&mut self, line: String) {
        self.lines.push(line);
    }

    #[expect(clippy::disallowed_methods, reason = "only for a GM's sight")]
    fn open<'a, T>(&self, secret: &'a Secret<T>) -> Option<&'a T> {
        if self.sight == Sight::Gm { Some(secret.disclose()) } else { secret.public() }
    }

    /// `None` for a foe that this audience does not know of.
    fn name(&self, who: &Who) -> Option<String> {
        let name = self.open(&who.0)?;
        Some(if who.0.public().is_some() { name.to_string() } else { format!("{name} (hidden)") })
    }

    /// For a deed that the table sees even if its doer is hidden.
    fn someone(&self, who: &Who) -> String {
        self.name(who).unwrap_or_else(|| "Something unseen".to_owned())
    }
}

impl<T: Tell> Tell for Secret<T> {
    fn tell(&self, pen: &mut Pen) {
        pen.open(self).tell(pen);
    }
}

impl<T: Tell> Tell for Option<T> {
    fn tell(&self, pen: &mut Pen) {
        self.iter().for_each(|outcome| outcome.tell(pen));
    }
}

impl<T: Tell> Tell for Vec<T> {
    fn tell(&self, pen: &mut Pen) {
        self.iter().for_each(|outcome| outcome.tell(pen));
    }
}

impl<T: Tell + ?Sized> Tell for &T {
    fn tell(&self, pen: &mut Pen) {
        (**self).tell(pen);
    }
}

impl<Question: Tell, Done: Tell> Tell for Asked<Question, Done> {
    fn tell(&self, pen: &mut Pen) {
        match self {
            Self::First(question) => question.tell(pen),
            Self::Done(outcome) => outcome.tell(pen),
        }
    }
}

/// Words that are already markup.
impl Tell for String {
    fn tell(&self, pen: &mut Pen) {
        pen.line(self.clone());
    }
}
