//! Skills, and turning the undead.

use crate::game::exploration::effort::Effort;
use crate::game::exploration::skills::{Attempt, Tried, Turning};
use crate::game::powers::fate::Fate;
use crate::view::powers::Style;
use crate::view::prelude::*;
use crate::view::treasure::gear::item;

impl Tell for Attempt {
    fn tell(&self, pen: &mut Pen) {
        match self {
            Self::Skill(tries) => tries.tell(pen),
            Self::Turning(turning) => turning.tell(pen),
        }
    }
}

impl Tell for Tried {
    fn tell(&self, pen: &mut Pen) {
        let on = with(" on ", self.target.as_ref().map(|who| pen.someone(who)));
        match self.roll.public() {
            Some(roll) => {
                say!(pen, "{} tries {}{on}: {roll}", self.who, self.skill);
                pen.veiled("the chance", &roll.modifiers.veiled());
            }
            None => {
                say!(pen, "{} tries {}{on}. Only the GM knows how it went.", self.who, self.skill);
                pen.about(&self.roll, |pen, roll| say!(pen, "{}: {roll}", self.who));
            }
        }
        self.effort.tell(pen);
    }
}

impl Tell for Effort {
    fn tell(&self, pen: &mut Pen) {
        if !self.found.is_empty() {
            say!(pen, "{} finds {}.", self.who, list(self.found.iter().map(item)));
        }
    }
}

impl Tell for Turning {
    fn tell(&self, pen: &mut Pen) {
        let roll = self
            .roll
            .as_ref()
            .map_or("no roll needed".to_owned(), |dice| format!("{dice} = **{}**", dice.total()));
        say!(pen, "{} tries to turn the undead: {roll}", self.who);
        match &self.hit_dice {
            Some(dice) => say!(pen, "It takes {dice} = **{}** hit dice, the weakest first.", dice.total()),
            None => say!(pen, "**Nothing is turned.**"),
        }
        if let Some((destroyed, turned @ 1..)) = self.on_paper {
            say!(
                pen,
                "It turns undead of up to {turned} HD each{}.",
                when(destroyed > 0, format!(", and destroys those of up to {destroyed}"))
            );
        }
        if self.hit_dice.is_some() {
            pen.fates(&self.fates, Style::Spell);
        } else {
            pen.reasons(
                self.fates
                    .iter()
                    .filter_map(
                        |it| if let Fate::Unaffected(who, why) = it { Some((who, why)) } else { None },
                    )
                    .collect(),
            );
        }
    }
}
