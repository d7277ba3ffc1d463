//! Treasure that is found, shared and banked.

use crate::campaign::scene::Unbanked;
use crate::game::treasure::haul::{Banked, Found, Hauled, LeftBehind, Shared};
use crate::game::treasure::revealing::Identified;
use crate::game::treasure::stashes::cannot_move;
use crate::markdown::escape;
use crate::rules::treasure::coins::Coins;
use crate::rules::treasure::haul::Haul;
use crate::rules::treasure::item::Item;
use crate::secret::Secret;
use crate::text::{Text, quote};
use crate::view::prelude::*;
use crate::view::treasure::gear::{goods_of, item, load};

impl Pen {
    fn haul(&mut self, haul: &Haul) {
        if haul.coins.count() > 0 {
            say!(self, "• {}", haul.coins);
        }
        let valuables = haul.valuables.iter().map(|it| {
            format!(
                "{}{} ({}{})",
                it.name,
                when(it.count > 1, format!(" ×{}", it.count)),
                Coins::worth(it.copper),
                when(it.count > 1, " each")
            )
        });
        valuables
            .collect::<Vec<_>>()
            .chunks(if haul.valuables.len() > 8 { 6 } else { 1 })
            .for_each(|some| say!(self, "• {}", list(some)));
        haul.magic.iter().for_each(|it| say!(self, "• {}", item(it)));
        haul.valuables.iter().for_each(|it| self.gm_note(it.name.to_string(), &it.gm_note));
        haul.magic.iter().for_each(|it| self.truth(it, ""));
    }

    pub fn truth(&mut self, strange: &Item, carrier: &str) {
        if let Some(truly) = &strange.truly {
            self.about(truly, |pen, (name, bonus)| {
                say!(
                    pen,
                    "{carrier}{} is ||{name}{}||",
                    strange.name,
                    when(*bonus != 0, format!(" {bonus:+}"))
                )
            });
        }
        self.gm_note(format!("{carrier}{}", strange.name), &strange.gm_note);
    }

    fn gm_note(&mut self, thing: String, note: &Option<Secret<Text>>) {
        note.iter().for_each(|note| self.about(note, |pen, note| say!(pen, "{thing}: ||{note}||")));
    }
}

impl Tell for Found {
    fn tell(&self, pen: &mut Pen) {
        if self.haul.is_empty() {
            return say!(pen, "There is **no treasure**.");
        }
        say!(
            pen,
            "The party finds treasure{}:",
            when(self.haul.in_copper() > 0, format!(" worth **{}**", Coins::worth(self.haul.in_copper())))
        );
        pen.haul(&self.haul);
        pen.about(&self.notes, |pen, notes| notes.iter().for_each(|note| say!(pen, "-# {note}")));
        pen.about(&self.left_over, |pen, left| {
            if !left.is_empty() {
                say!(pen, "Left over, and not counted: {}", some_of(left.iter().map(|it| quote(it))))
            }
        });
    }
}

impl Tell for Hauled {
    fn tell(&self, pen: &mut Pen) {
        match self.haul.is_empty() {
            true => say!(pen, "**The haul** is empty."),
            false => say!(pen, "**The haul**, worth {}", Coins::worth(self.haul.in_copper())),
        }
        pen.haul(&self.haul);
        self.carried.iter().for_each(|(name, item)| pen.truth(item, &format!("{name}'s ")));
        for lying in &self.lying {
            let lead = lying
                .body
                .as_ref()
                .map_or("On the ground:".to_owned(), |(_, name)| format!("On {name}'s body:"));
            pen.listing(&lead, goods_of(lying.coins, &lying.items));
            lying.items.iter().filter(|_| lying.body.is_none()).for_each(|it| pen.truth(it, ""));
        }
        let for_treasure = Unbanked { foes_xp: 0, ..self.unbanked }.xp();
        if for_treasure > 0 {
            say!(pen, "Yet to be banked: {} xp for treasure.", grouped(for_treasure));
        }
        // It would tell of their hit dice.
        pen.about(&Secret::new(self.unbanked.foes_xp), |pen, xp| {
            if *xp > 0 {
                say!(pen, "Yet to be banked: {} xp for foes.", grouped(*xp))
            }
        });
    }
}

impl Tell for Shared {
    fn tell(&self, pen: &mut Pen) {
        for (received, after) in &self.shares {
            let name = &after.creature.name;
            if received.coins.count() == 0 && received.items.is_empty() {
                say!(pen, "Nothing is left for {name}.");
            }
            pen.received(&format!("{name} takes"), received, after);
            load(&after.sheet, &after.rules).iter().for_each(|load| say!(pen, "-# {name} is {load}."));
            if cannot_move(&after.creature, &after.rules) {
                say!(pen, "{name} **cannot move** with all that.");
            }
        }
        pen.listing("Left for the GM's `/treasure give`:", self.magic_left.iter().map(item).collect());
    }
}

impl Tell for LeftBehind {
    fn tell(&self, pen: &mut Pen) {
        pen.listing("The party leaves behind", goods_of(self.0.coins, &self.0.items));
        if self.1 > 0 {
            say!(pen, "-# That is {} xp less to bank.", grouped(self.1));
        }
    }
}

impl Tell for Identified {
    fn tell(&self, pen: &mut Pen) {
        say!(pen, "The {} is **{}**.", self.0.name, escape(&self.1.label()));
    }
}

impl Tell for Banked {
    fn tell(&self, pen: &mut Pen) {
        let (whole, foes) = (self.unbanked.xp(), self.unbanked.foes_xp);
        say!(
            pen,
            "**{} xp** is banked{}",
            grouped(whole),
            when(self.shares.len() > 1, format!(", {} each", grouped(self.each)))
        );
        say!(pen, "-# {} for treasure, {} for foes", grouped(whole - foes), grouped(foes));
        self.shares.tell(pen);
    }
}
