//! Stashes, beasts' loads, the sale of valuables, and upkeep.

use crate::campaign::stash::Kept;
use crate::game::treasure::carriers::Team;
use crate::game::treasure::stashes::{Discarded, Shown, Stashed, Stashes, Unstashed};
use crate::game::treasure::trade::SoldValuables;
use crate::game::treasure::upkeep::Upkeep;
use crate::rules::treasure::coins::Coins;
use crate::view::prelude::*;
use crate::view::treasure::gear::{goods_of, item};

fn laden(team: &Team) -> String {
    if team.is_a_bag {
        return format!("holds {} of {} coins", grouped(team.load), grouped(team.most_load));
    }
    let pace = match team.moves {
        _ if team.is_undrawn => "has nothing to draw it".to_owned(),
        0 => "**cannot move**".to_owned(),
        feet if team.load > team.easy_load => format!("moves {feet}', at **half pace**"),
        feet => format!("moves {feet}'"),
    };
    let number = when(team.number > 1, format!("{} of them, ", team.number));
    format!("{number}load {} of {} coins, {pace}", grouped(team.load), grouped(team.easy_load))
}

fn tell_load(pen: &mut Pen, shown: &Shown) {
    shown
        .team
        .iter()
        .for_each(|team| say!(pen, "-# {}: {}", capitalised(&team.name.to_string()), laden(team)));
}

impl Tell for Stashed {
    fn tell(&self, pen: &mut Pen) {
        let lead = format!("{} stashes, in **{}**:", self.after.creature.name, self.stash.stash.name);
        pen.listing(&lead, goods_of(self.goods.coins, &self.goods.items));
        if self.is_new {
            let place = if self.stash.team.is_some() { "goes with the party" } else { "stays where it is" };
            say!(pen, "-# That is a new stash, which {place}.");
        }
        tell_load(pen, &self.stash);
        pen.kit(&self.after);
    }
}

impl Tell for Unstashed {
    fn tell(&self, pen: &mut Pen) {
        let lead = format!("{} takes, from **{}**:", self.after.creature.name, self.stash.stash.name);
        pen.received(&lead, &self.received, &self.after);
        tell_load(pen, &self.stash);
        pen.kit(&self.after);
    }
}

impl Tell for Stashes {
    fn tell(&self, pen: &mut Pen) {
        if self.0.is_empty() {
            say!(
                pen,
                "There is no stash yet. `/stash put` begins one, at a place or on a beast that you name."
            );
        }
        for Shown { stash, team, is_in_reach } in &self.0 {
            let reach = if stash.kept == Kept::LeftBehind { "left behind" } else { "out of reach" };
            let notes = list(team.iter().map(laden).chain((!is_in_reach).then(|| reach.to_owned())));
            say!(
                pen,
                "**{}**{}{}",
                stash.name,
                when(!notes.is_empty(), format!(" ({notes})")),
                when(stash.is_empty(), ": empty")
            );
            pen.listing("•", goods_of(stash.coins, &stash.items));
            stash.items.iter().for_each(|it| pen.truth(it, ""));
        }
    }
}

impl Tell for Discarded {
    fn tell(&self, pen: &mut Pen) {
        say!(pen, "The stash **{}** is gone.", self.0.name);
        pen.listing("Lost with it:", goods_of(self.0.coins, &self.0.items));
    }
}

impl Tell for SoldValuables {
    fn tell(&self, pen: &mut Pen) {
        for (seller, items, price) in &self.0 {
            say!(pen, "{seller}: {}. It fetches **{price}**.", some_of(items.iter().map(item)));
        }
    }
}

impl Tell for Upkeep {
    fn tell(&self, pen: &mut Pen) {
        if !self.bills.is_empty() {
            say!(pen, "Upkeep for {}:", count(self.days, "day"));
        }
        for (name, bill) in &self.bills {
            let parts = [(bill.wages, "in wages"), (bill.lodging, "for lodging")];
            let paid = list(
                parts
                    .iter()
                    .filter(|(sum, _)| *sum > 0)
                    .map(|(sum, what)| format!("**{}** {what}", Coins::worth(*sum))),
            );
            let short = when(
                bill.short > 0,
                format!(", and is **{} short**, for the GM to judge", Coins::worth(bill.short)),
            );
            say!(pen, "• {name} pays {}{short}.", if paid.is_empty() { "nothing" } else { &paid });
        }
    }
}
