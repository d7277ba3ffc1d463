//! Running away, and the pursuit.

use crate::game::combat::flight::Fled;
use crate::game::combat::pursuit::{CATCHES_UP, CHASES_ON, Outcome, Pursued, STOPS_FOR_A_LURE, Step};
use crate::game::exploration::leaving::Left;
use crate::rules::combat::pursuit::Lure;
use crate::secret::Secret;
use crate::view::prelude::*;
use crate::view::treasure::gear::goods_of;

fn how_to_bring_back(pen: &mut Pen) {
    pen.about(&Secret::new(()), |pen, ()| {
        say!(pen, "-# They are hidden, with their wounds, until `/foe reveal` names them or the party is back in their room.")
    });
}

impl Tell for Left {
    fn tell(&self, pen: &mut Pen) {
        if !self.foes.is_empty() {
            say!(pen, "Left behind: {}", some_of(&self.foes));
            how_to_bring_back(pen);
        }
        if let Some(pile) = &self.pile {
            pen.listing("Left where it fell:", goods_of(pile.coins, &pile.items));
        }
    }
}

impl Tell for Fled {
    fn tell(&self, pen: &mut Pen) {
        if !self.foes.is_empty() {
            say!(pen, "**Fled, out of sight:** {}", some_of(&self.foes));
            return how_to_bring_back(pen);
        }
        for runner in &self.runners {
            let (name, feet) = (&runner.name, runner.feet);
            match self.is_a_withdrawal {
                true => say!(pen, "{name} **withdraws** {feet}', facing the foe, and may still attack."),
                false => say!(
                    pen,
                    "{name} **flees**, {feet}' this round.{}",
                    when(runner.has_acted, " They had already acted in it.")
                ),
            }
        }
        self.dropped.tell(pen);
        if !self.is_a_withdrawal && !self.runners.is_empty() {
            if self.is_exposed {
                say!(pen, "-# Until the round ends, foes hit a runner at +2 and ignore the shield.");
            }
            if !self.staying.is_empty() {
                say!(pen, "Not running: {}", some_of(&self.staying));
            }
            if self.staying.is_empty() {
                pen.remind(&Secret::new(()), |pen, ()| {
                    say!(pen, "The party is running. **Pursuit**, or `/pursuit`, rolls what the foes do.")
                });
            }
        }
    }
}

impl Tell for Step {
    fn tell(&self, pen: &mut Pen) {
        match self {
            Self::Reaction(dice) => pen.about(dice, |pen, dice| {
                say!(pen, "-# Reaction {dice} = {}: they chase on {CHASES_ON} or less", dice.total())
            }),
            Self::Lured(lure, face, stops) => {
                let what = if *lure == Lure::Food { "food" } else { "treasure" };
                say!(pen, "The pursuers {} the {what}.", if *stops { "stop for" } else { "pass by" });
                pen.about(face, |pen, face| match face {
                    Some(face) => say!(pen, "-# d6 [{face}]: they stop on {STOPS_FOR_A_LURE} or less"),
                    None => say!(pen, "-# Treasure tempts the clever, and food the rest."),
                });
            }
            Self::Fire(morale) => {
                say!(pen, "The pursuers {} the burning oil.", if morale.holds { "leap" } else { "balk at" });
                pen.about(&morale.roll, |pen, roll| {
                    say!(pen, "-# Morale {} = {}, against {}", roll.dice, roll.dice.total(), roll.score)
                });
            }
            Self::Ran(rounds, faces) => {
                say!(pen, "They run for {}.", count(*rounds, "round"));
                pen.about(faces, |pen, faces| {
                    if !faces.is_empty() {
                        say!(pen, "-# d6 [{}]: out of sight on a 1", list(faces))
                    }
                });
            }
            Self::Evasion(roll) => pen
                .about(roll, |pen, (face, chance)| say!(pen, "-# Evasion d100 [{face}], against {chance}%")),
            Self::CatchingUp(face) => {
                pen.about(face, |pen, face| say!(pen, "-# Catching up d100 [{face}], against {CATCHES_UP}%"))
            }
            Self::Exhausted => {
                say!(pen, "The runners are **exhausted**: -2 to hit, damage and armour class for 3 turns.")
            }
        }
    }
}

impl Tell for Pursued {
    fn tell(&self, pen: &mut Pen) {
        pen.about(&self.pack, |pen, pack| {
            if let Some(pack) = pack {
                let assumed = when(pack.is_speed_assumed, " That is assumed: `/pursuit speed:` sets it.");
                say!(
                    pen,
                    "The slowest runner moves {}', and {} {}'.{assumed}",
                    self.own_speed,
                    pack.leader,
                    pack.speed
                );
            }
        });
        self.steps.tell(pen);
        self.events.tell(pen);
        if let Some(day) = &self.day {
            say!(
                pen,
                "They run all day, in no set direction, and all night. **Day {}** begins.",
                day.day + 1
            );
            day.events.tell(pen);
            day.sleepers.tell(pen);
        }
        match self.outcome {
            Outcome::NotChased => say!(pen, "Nothing gives chase. **They get away.**"),
            Outcome::Outran => say!(pen, "The foes give chase, but are too slow. **They get away.**"),
            Outcome::Stopped => say!(pen, "**They get away.**"),
            Outcome::LostThem => say!(pen, "The pursuers lose sight of them. **They get away.**"),
            Outcome::Caught => say!(pen, "**They are caught**, and must fight."),
            Outcome::GoesOn(gap) => {
                say!(pen, "**The foes give chase**{}.", with(", ", gap.map(|gap| format!("{gap}' behind"))));
                say!(pen, "-# Food, treasure or burning oil may stop them: `/gear drop` it now.");
            }
        }
        if !self.fallen.is_empty() {
            say!(pen, "Could not run, and were carried or left, as the GM judges: {}", some_of(&self.fallen));
        }
        self.left.tell(pen);
        self.fight_ended.tell(pen);
        self.round.tell(pen);
    }
}
