//! Gear and ammunition.

use crate::game::standing::CharacterSheet;
use crate::game::treasure::gear::{Deed, Geared, Received, Recovered};
use crate::game::treasure::trade::{Trade, Traded};
use crate::markdown::escape;
use crate::rules::book::items::Form;
use crate::rules::book::rules::Rules;
use crate::rules::combat::armour;
use crate::rules::combat::pursuit::Lure;
use crate::rules::party::sheet::Sheet;
use crate::rules::treasure::coins::Coins;
use crate::rules::treasure::encumbrance::{Burden, Load};
use crate::rules::treasure::item::Item;
use crate::view::prelude::*;

const ARMOUR_WORDS: [&str; 14] = [
    "splint",
    "banded",
    "scale",
    "padded",
    "leather",
    "mail",
    "armour",
    "armor",
    "plate",
    "hauberk",
    "cuirass",
    "brigandine",
    "gambeson",
    "buckler",
];

pub fn item(item: &Item) -> String {
    format!("{}{}", escape(&item.label()), when(item.count > 1, format!(" ×{}", item.count)))
}

impl Tell for Geared {
    fn tell(&self, pen: &mut Pen) {
        let (name, sheet, rules) = (&self.after.creature.name, &self.after.sheet, &self.after.rules);
        match &self.deed {
            Deed::Added(received) => pen.received(&format!("{name} takes"), received, &self.after),
            Deed::Dropped(goods, lures) => {
                pen.listing(&format!("{name} drops"), goods_of(goods.coins, &goods.items));
                if !lures.is_empty() {
                    let oil = when(lures.contains(&Lure::BurningOil), "The oil is set alight. ");
                    say!(pen, "-# {oil}It may stop any pursuers, at the GM's next roll.");
                }
            }
            Deed::PickedUp(received) => pen.received(&format!("{name} picks up"), received, &self.after),
            Deed::Wielded => {
                say!(pen, "{name} wields {}.", in_hand(sheet, rules).unwrap_or_default());
                if armour::stance_this_round(&self.after.creature, rules) != armour::stance(sheet, rules) {
                    say!(
                        pen,
                        "They have had one stance's bonus this round, so the new one counts from the next."
                    );
                }
            }
            Deed::Worn(worn, fates) => {
                say!(pen, "{name} puts on {}.", escape(&worn.label()));
                if worn.is_a_ring() && sheet.gear.has_too_many_rings() {
                    say!(pen, "With more than two rings on, none works.");
                }
                fates.tell(pen)
            }
            Deed::Stowed(stowed) => say!(pen, "{name} puts away {}.", escape(&stowed.label())),
        }
        if matches!(self.deed, Deed::Wielded | Deed::Worn(..)) {
            let gear = &sheet.gear;
            pen.forbidden(
                [gear.main(), gear.offhand(), gear.armour(), gear.shield()].into_iter().flatten(),
                &self.after,
            );
        }
        pen.kit(&self.after);
    }
}

impl Tell for Recovered {
    fn tell(&self, pen: &mut Pen) {
        say!(pen, "{} searches for a turn.", self.0);
        for search in &self.1 {
            let what = search.what.as_ref().map_or("ammunition".to_owned(), ToString::to_string);
            let (bonus, dice) = (when(search.bonus != 0, format!(" {:+}", search.bonus)), &search.dice);
            say!(
                pen,
                "Finds **{}** of {} {what}{bonus} ({} in {} each): {dice}",
                search.found,
                dice.faces.len(),
                search.chance,
                dice.sides
            );
        }
    }
}

pub fn in_hand(sheet: &Sheet, rules: &Rules) -> Option<String> {
    let weapon = |item: &Item| {
        format!("{}{}", escape(&item.label()), with(" ", item.dice(rules).map(|dice| format!("({dice})"))))
    };
    let second =
        sheet.gear.offhand().map(weapon).or(sheet.gear.shield().map(|shield| escape(&shield.label())));
    Some(format!(
        "{}{}{}",
        weapon(sheet.gear.main()?),
        with(" and ", second),
        with(", +1 ", armour::stance(sheet, rules))
    ))
}

pub fn load(sheet: &Sheet, rules: &Rules) -> Option<String> {
    let load = rules.settings.encumbrance.is_on().then(|| Load::of(sheet, rules))?;
    let encumbered =
        when(!matches!(load.burden, Burden::Unencumbered | Burden::OverEncumbered), " encumbered");
    Some(format!(
        "{}{encumbered} ({}, {})",
        load.burden,
        count(load.items, "item"),
        count(load.points, "point")
    ))
}

/// Coins, and then each item.
pub fn goods_of(coins: Coins, items: &[Item]) -> Vec<String> {
    (coins.count() > 0).then(|| coins.to_string()).into_iter().chain(items.iter().map(item)).collect()
}

impl Pen {
    pub fn listing(&mut self, lead: &str, things: Vec<String>) {
        things.chunks(12).for_each(|some| say!(self, "{lead} {}.", list(some)));
    }

    pub fn received(&mut self, lead: &str, received: &Received, after: &CharacterSheet) {
        let (sheet, rules) = (&after.sheet, &after.rules);
        let each = received.items.iter().map(|(added, is_in_use)| {
            let is_armour = added.is(rules, |it| it.armour.is_some());
            let counts_as = added
                .kind
                .as_ref()
                .filter(|kind| is_armour && **kind != added.name)
                .map(|kind| format!("counts as {kind}"));
            let notes = list(
                [
                    added.dice(rules).map(ToString::to_string),
                    counts_as,
                    is_in_use.then(|| "in use".to_owned()),
                ]
                .into_iter()
                .flatten(),
            );
            format!("{}{}", item(added), when(!notes.is_empty(), format!(" ({notes})")))
        });
        let coins = (received.coins.count() > 0).then(|| format!("{} (now {})", received.coins, sheet.coins));
        self.listing(lead, each.chain(coins).collect());
        received.notes.iter().for_each(|note| say!(self, "-# {note}"));
        let items = || received.items.iter().map(|(item, _)| item);
        let mut unknown = items().filter(|it| {
            it.kind.is_none()
                && it.damage.is_none()
                && it.worth_cp.is_none()
                && it.truly.is_none()
                && it.magic.is_none()
                && it.apparent_form(rules) == Form::Other
                && rules.book.prices.get(it.name.as_typed()).is_none()
        });
        let sounds_like_armour = |item: &&Item| {
            let noun = item.name.key().split('(').next().unwrap_or_default();
            ARMOUR_WORDS.iter().any(|word| noun.ends_with(word))
        };
        let armour: Vec<_> = unknown.clone().filter(sounds_like_armour).map(|it| &it.name).collect();
        if !armour.is_empty() {
            say!(
                self,
                "-# The rule set knows no such armour, so it protects nothing: {}. `/char set ac` can allow for it.",
                some_of(armour)
            );
        } else if received.is_typed && sheet.gear.main().is_none() && unknown.next().is_some() {
            say!(self, "-# No weapon is in hand. One that is not standard needs its `damage`.");
        }
        self.forbidden(items(), after);
    }

    fn forbidden<'a>(&mut self, items: impl Iterator<Item = &'a Item>, after: &CharacterSheet) {
        // A torch is a weapon only at need.
        let items = items.filter(|it| {
            !after.sheet.may_use(it, &after.rules) && !it.is(&after.rules, |it| it.burns.is_some())
        });
        let names = list(items.map(|it| &it.name));
        if !names.is_empty() {
            say!(self, "-# Not for the {} class, by the rules: {names}.", after.sheet.class);
        }
    }

    /// Armour class, and any load.
    pub fn kit(&mut self, after: &CharacterSheet) {
        self.kit_of("", after);
    }

    fn kit_of(&mut self, lead: &str, after: &CharacterSheet) {
        if let Some(vitals) = after.standing.vitals.public() {
            let by_hand = when(after.creature.ac.is_some(), " (set by hand)");
            say!(self, "{lead}AC {}{by_hand}{}", vitals.ac, with(" · ", load(&after.sheet, &after.rules)));
        }
    }
}

impl Tell for Traded {
    fn tell(&self, pen: &mut Pen) {
        let (name, purse) = (&self.after.creature.name, self.after.sheet.coins);
        match &self.trade {
            Trade::Endowed(dice, gold) => return say!(pen, "{name} starts with **{gold}**: {dice} × 10."),
            Trade::Gave(giver, received) => {
                pen.received(&format!("{giver} gives {name}"), received, &self.after);
                return pen.kit_of(&format!("{name}: "), &self.after);
            }
            Trade::Sold(items, price) => {
                pen.listing(&format!("{name} sells"), items.iter().map(item).collect());
                say!(pen, "It fetches **{price}**, making {purse}.");
            }
            Trade::Bought(received, cost, lacking) => {
                pen.received(&format!("{name} buys"), received, &self.after);
                say!(pen, "It costs **{cost}**, leaving {purse}.");
                pen.listing("The purse does not run to", lacking.iter().map(item).collect());
            }
        }
        pen.kit(&self.after);
    }
}
