//! The dungeon turn, and the road.

use crate::campaign::scene::Delve;
use crate::campaign::wandering::WanderingRates;
use crate::game::exploration::delve::{Delved, Delving, Lit};
use crate::game::exploration::town::InTown;
use crate::game::exploration::travel::Travelled;
use crate::game::exploration::wanderers::Sighted;
use crate::game::triggers::Triggered;
use crate::rules::span::Span;
use crate::view::prelude::*;

impl Tell for Delved {
    fn tell(&self, pen: &mut Pen) {
        let (is_new, level, table) = match self {
            Self::Began { is_new, level, table } => (is_new, level, table),
            Self::Ended(left) => {
                say!(pen, "The delve is over.");
                return left.tell(pen);
            }
        };
        let verb = if *is_new { "begins" } else { "goes on" };
        say!(pen, "**The delve** {verb}. Each `/turn` burns light, and brings a rest nearer.");
        pen.about(level, |pen, level| say!(pen, "-# Dungeon level {level}."));
        pen.about(table, |pen, table| {
            table.iter().for_each(|name| say!(pen, "Wandering monsters come from {name}."))
        });
    }
}

impl Tell for Delving {
    fn tell(&self, pen: &mut Pen) {
        let news = match self {
            Self::Sighted(sighted) => return sighted.tell(pen),
            Self::Camped(terrain) => {
                return pen.about(terrain, |pen, terrain| {
                    say!(pen, "-# A camp in the wild ({terrain}) is checked for wanderers, until `/town`.")
                });
            }
            Self::RestIsDue => "A turn's rest is due: `/turn rest:true`.",
            Self::Wearied => "With no rest, the party is **weary**, until it rests for a turn.",
            Self::Refreshed => "The party is no longer weary.",
            Self::LightFailing => "**The last light is failing**, with a turn left at most.",
            Self::LightGone => "**The last light goes out.**",
        };
        pen.line(news.to_owned());
    }
}

impl Tell for Sighted {
    fn tell(&self, pen: &mut Pen) {
        pen.news(&self.sighting, |pen, sighting| {
            let met = sighting.met.as_ref().map(|(kept, count)| format!("||{} ×{count}||", kept.name));
            say!(
                pen,
                "Wandering check{}: **something comes**{}",
                with(" on ", self.nth.map(|(unit, nth)| format!("{unit} {nth}"))),
                with(", ", met)
            );
            sighting.rolled.tell(pen);
        });
    }
}

impl Tell for Lit {
    fn tell(&self, pen: &mut Pen) {
        say!(
            pen,
            "{} lights a **{}**{}.",
            self.who,
            self.effect.name,
            with(", for ", self.effect.rounds_left)
        );
        say!(pen, "-# Left: {} ×{}", self.left.name, self.left.count);
    }
}

impl Tell for Triggered {
    fn tell(&self, pen: &mut Pen) {
        self.settled.iter().for_each(|it| pen.remind(it, |pen, it| it.tell(pen)));
        self.dropped.iter().for_each(|change| pen.exertion(change));
        self.befell.tell(pen);
        self.stirs.tell(pen);
        if !self.darkness.blinded.is_empty() {
            say!(pen, "{}: **in the dark**, until there is a `/light`", some_of(&self.darkness.blinded));
        }
        if !self.darkness.seeing.is_empty() {
            say!(pen, "{} can see again.", some_of(&self.darkness.seeing));
        }
        if self.morale_is_due {
            say!(pen, "The foes' morale is due a test.");
        }
        if let Some(left) = &self.escaped {
            say!(pen, "With no pursuit, **they get away**.");
            left.tell(pen);
        }
        self.fell_back.iter().for_each(|title| {
            say!(pen, "They run back the way that they came.");
            pen.about(title, |pen, title| say!(pen, "-# Now in {}.", crate::markdown::escape(title)));
        });
        self.upkeep.tell(pen);
    }
}

impl Tell for Travelled {
    fn tell(&self, pen: &mut Pen) {
        let (nights, pace) = (&self.nights, self.slowest.as_ref().map(|name| format!("{name}'s pace")));
        say!(
            pen,
            "The party travels **{}** in {} ({}{}). **Day {}** begins.",
            count(self.miles, "mile"),
            count(nights.days, "day"),
            self.terrain,
            with(", at ", pace),
            nights.day + 1
        );
        self.left.tell(pen);
        if self.eaten > 0 {
            say!(pen, "Rations: {} eaten, {} left.", self.eaten, self.food_left);
        }
        if !self.hungry.is_empty() {
            say!(
                pen,
                "**Hungry** on this march, for the GM to judge: {}",
                some_of(self.hungry.iter().map(|(name, days)| format!("{name} ({})", count(*days, "day"))))
            );
        }
        if self.wearied {
            say!(pen, "After six days on the road, the party is **weary**, until `/rest hours:24`.");
        }
        nights.events.tell(pen);
        nights.sleepers.tell(pen);
        self.upkeep.tell(pen);
        if nights.days < nights.order.days {
            say!(pen, "The journey stops early, because someone is dying.");
        }
        pen.news(&self.lost, |pen, days| {
            if !days.is_empty() {
                say!(
                    pen,
                    "They go **astray** on day {} of it, and do not know. You choose where.",
                    list(days)
                )
            }
        });
        self.sighted.tell(pen);
    }
}

impl Tell for Delve {
    fn tell(&self, pen: &mut Pen) {
        let check = self.last_check.as_ref().and_then(|face| pen.open(face)).map(|face| {
            format!(
                "d6 [{face}], {}",
                if *face <= self.last_chance.or(self.chance).unwrap_or(1) { "something" } else { "quiet" }
            )
        });
        say!(
            pen,
            "Level {}, {} since a rest.{}",
            self.level,
            count(self.rounds_since_rest.split(Span::TURN).0, "turn"),
            with(" Last wandering check: ", check)
        );
    }
}

impl Tell for InTown {
    fn tell(&self, pen: &mut Pen) {
        say!(pen, "The party is **in town**, where nights need no watch.");
        self.0.tell(pen);
    }
}

impl Tell for WanderingRates {
    fn tell(&self, pen: &mut Pen) {
        let at = |checks: i64, chance: Option<i64>| match (checks, chance) {
            (0, _) | (_, Some(0)) => "no check".to_owned(),
            (_, Some(chance)) => format!("{}, at {chance} in 6", count(checks, "check")),
            (_, None) => format!("{}, at the terrain's chance", count(checks, "check")),
        };
        let (delve, by_night) = (Some(self.delve_chance()), self.road_night.chance.or(self.road.chance));
        let every = if self.turns_between_checks() == 1 {
            "turn".to_owned()
        } else {
            count(self.turns_between_checks(), "turn")
        };
        say!(pen, "**Wandering monsters**");
        say!(pen, "A delve, every {}: {}", every, at(1, delve));
        say!(
            pen,
            "A night in a delve: {}",
            at(self.delve_night.checks_if_set(), self.delve_night.chance.or(delve))
        );
        say!(pen, "A day on the road: {}", at(self.road.often.unwrap_or(1), self.road.chance));
        say!(pen, "The night after it: {}", at(self.road_night.checks_if_set(), by_night));
        say!(pen, "A `/rest` in the wild: {}", at(self.road_night.often.unwrap_or(1), by_night));
    }
}
