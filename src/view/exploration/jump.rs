//! Jumping a pit.

use crate::rules::exploration::jump::Jumped;
use crate::view::prelude::*;

impl Tell for Jumped {
    fn tell(&self, pen: &mut Pen) {
        let name = pen.someone(&self.who);
        let jump = format!("{name} jumps {}'{}", self.pit.width, when(!self.pit.runup, " with no run-up"));
        match &self.check {
            None => say!(pen, "{jump}: no roll needed, and lands safely."),
            Some(check) => say!(
                pen,
                "{jump}: {check}, and {}.",
                if check.passed() { "lands safely" } else { "**falls**" }
            ),
        }
        if let Some((dice, change)) = &self.fall {
            say!(pen, "The fall deals {dice} = **{}**{}", dice.total(), pen.effect(change));
        }
    }
}
