//! Free rolls, secret rolls, the screen and macros.

use crate::campaign::by_post::{Trial, WORKING};
use crate::campaign::rolls::SecretRoll;
use crate::game::by_post::answers::Answered;
use crate::game::rolls::free::{OpenRoll, RevealWarning, Revealed, RolledInSecret, Screen};
use crate::game::rolls::macros::{MacroChanged, MacroList};
use crate::markdown::{clip, escape};
use crate::rules::magic::sanity::Horror;
use crate::text::Text;
use crate::view::prelude::*;
use crate::view::working::{ability, verdict};

/// Short enough to leave the largest roll room in one message.
fn brief(reason: &Text) -> String {
    escape(&clip(reason.as_typed(), 150))
}

impl Tell for OpenRoll {
    fn tell(&self, pen: &mut Pen) {
        let about = list(self.who.iter().map(ToString::to_string).chain(self.reason.iter().map(brief)));
        let working = self.rolled.render(WORKING);
        match (about.is_empty(), working.contains('\n')) {
            (true, _) => say!(pen, "{working}"),
            (false, false) => say!(pen, "{about}: {working}"),
            (false, true) => say!(pen, "{about}:\n{working}"),
        }
    }
}

impl Trial {
    pub fn working(&self) -> String {
        match self {
            Self::Save(kind, roll) => format!("save vs {kind}: {roll}: {}", verdict(roll.passed())),
            Self::Check(check) => check.to_string(),
            Self::Sanity(horror) => format!("save vs horror: {}: {}", horror.save, self.result()),
            Self::Skill(roll) => format!("{}: {roll}", roll.skill),
            Self::Loyalty { dice, score } => {
                format!("{dice} = {} vs {score}: {}", dice.total(), self.result())
            }
            Self::Dice { working, .. } => working.clone(),
        }
    }

    /// The totals, or passed or failed.
    pub fn result(&self) -> String {
        match self {
            Self::Save(_, roll) => verdict(roll.passed()).to_owned(),
            Self::Check(check) => verdict(check.passed()).to_owned(),
            Self::Sanity(horror) => format!(
                "{}{}",
                verdict(horror.save.passed()),
                with(", loses ", horror.loss.as_ref().map(|loss| loss.total()))
            ),
            Self::Skill(roll) => verdict(roll.passed()).to_owned(),
            Self::Loyalty { dice, score } => {
                if dice.total() <= *score { "**stays loyal**" } else { "**flees or quits**" }.to_owned()
            }
            Self::Dice { totals, .. } => clip(&list(totals), 200),
        }
    }

    /// What was rolled, without how it came out.
    fn kind(&self) -> String {
        match self {
            Self::Save(kind, _) => format!("save vs {kind}"),
            Self::Check(check) => format!("{} check", ability(check.ability)),
            Self::Sanity(_) => "save vs horror".to_owned(),
            Self::Skill(roll) => format!("try at {}", roll.skill),
            Self::Loyalty { .. } => "loyalty".to_owned(),
            Self::Dice { .. } => "secret roll".to_owned(),
        }
    }
}

impl SecretRoll {
    pub fn roller(&self) -> String {
        let name = self.who.as_ref().map(|(_, name)| name.to_string());
        name.or(self.by.map(mention)).unwrap_or_else(|| "Someone".to_owned())
    }
}

impl Pen {
    /// `roll 3, Gorm's secret roll (listen): ||7||`.
    pub fn secret_roll(&self, number: i64, roll: &SecretRoll) -> Option<String> {
        let trial = self.open(&roll.trial)?;
        let reason = roll.reason.as_ref().map(|reason| format!(" ({})", brief(reason))).unwrap_or_default();
        let held = when(roll.is_owed(), " Any loss is taken when you `/reveal` it.");
        Some(format!(
            "Roll {number}, {}'s {}{reason}: ||{}||{held}",
            roll.roller(),
            trial.kind(),
            trial.result()
        ))
    }
}

impl Tell for RolledInSecret {
    fn tell(&self, pen: &mut Pen) {
        if !self.by_gm {
            say!(pen, "{} makes a secret roll. Only the GM sees it.", self.roll.roller());
        }
        if let Some(trial) = pen.open(&self.roll.trial) {
            say!(pen, "Secret roll{}: {}", with(", ", self.roll.reason.as_ref().map(brief)), trial.working());
        }
    }
}

impl Tell for Answered {
    fn tell(&self, pen: &mut Pen) {
        match pen.open(&self.trial) {
            Some(trial) => say!(pen, "{} answers: {}", self.who, trial.working()),
            None => say!(pen, "{} rolls blind. Only the GM sees it.", self.who),
        }
        self.shaken.tell(pen);
        self.effort.tell(pen);
        if let Some(Trial::Save(_, roll) | Trial::Sanity(Horror { save: roll, .. })) = self.trial.public() {
            pen.veiled("the save", &roll.save.modifiers.veiled());
        }
    }
}

impl Tell for Screen {
    fn tell(&self, pen: &mut Pen) {
        say!(pen, "**{}: behind the screen**", self.campaign);
        for (name, rounds) in &self.countdowns {
            say!(pen, "{name}'s countdown: ||{}||", with("", pen.open(rounds)));
        }
        self.delve.tell(pen);
        self.afflicted.tell(pen);
        pen.foes(&self.foes);
        for (number, roll) in &self.rolls {
            pen.secret_roll(*number, roll).tell(pen);
        }
        if self.delve.is_none()
            && self.countdowns.is_empty()
            && self.rolls.is_empty()
            && self.foes.is_empty()
            && self.afflicted.is_empty()
        {
            say!(pen, "No secrets at present.");
        }
    }
}

impl Tell for Revealed {
    fn tell(&self, pen: &mut Pen) {
        match self {
            Self::Countdown(who, rounds) => {
                say!(
                    pen,
                    "The GM reveals that {} has **{}** left, untended.",
                    pen.someone(who),
                    count(*rounds, "round")
                );
            }
            Self::Roll { roll, trial, shaken } => {
                say!(
                    pen,
                    "The GM reveals {}'s roll{}",
                    roll.roller(),
                    with(": ", roll.reason.as_ref().map(brief))
                );
                say!(pen, "{}", trial.working());
                shaken.tell(pen);
            }
        }
    }
}

impl Tell for MacroChanged {
    fn tell(&self, pen: &mut Pen) {
        let (name, owner) =
            (escape(&self.name), self.owner.as_ref().map_or("you".to_owned(), ToString::to_string));
        match &self.dice {
            Some(dice) => {
                say!(pen, "Saved for {owner}: **{name}** is {}. Give its name to `/roll`.", escape(dice))
            }
            None => say!(pen, "Deleted for {owner}: **{name}**."),
        }
    }
}

impl Tell for MacroList {
    fn tell(&self, pen: &mut Pen) {
        for (owner, macros) in &self.0 {
            say!(pen, "**{} macros**", owner.as_ref().map_or("Your".to_owned(), |name| format!("{name}'s")));
            macros.iter().for_each(|(name, dice)| say!(pen, "• {}: {}", escape(name), escape(dice)));
        }
        if self.0.is_empty() {
            say!(pen, "No macros yet. Try `/macro save name:doors dice:2-in-6`.");
        }
    }
}

impl Tell for RevealWarning {
    fn tell(&self, pen: &mut Pen) {
        let Self(number, roll) = self;
        let place = roll.private_thread.map_or("a private scene".to_owned(), |thread| format!("<#{thread}>"));
        say!(
            pen,
            "**Nothing is revealed yet.** Roll {number} belongs to {place}, and everyone here would read it:"
        );
        pen.secret_roll(*number, roll).tell(pen);
        say!(pen, "To keep it private, type `/reveal {number}` there.");
    }
}
