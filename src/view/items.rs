//! Things that do something.

use crate::game::items::making::Made;
use crate::game::items::using::ItemUsed;
use crate::game::powers::fate::Fate;
use crate::markdown::escape;
use crate::rules::book::conditions::Traits;
use crate::rules::book::items::Form;
use crate::rules::treasure::item::Item;
use crate::secret::Secret;
use crate::view::prelude::*;

/// What is still written on a scroll that has been read.
pub fn spells_on(item: &Item) -> impl Iterator<Item = String> {
    let known = item
        .magic
        .iter()
        .filter(|it| it.is_unique && !item.is_strange() && matches!(it.form, Form::Scroll | Form::Ring));
    let left = known.flat_map(|it| &it.powers).filter(|it| it.is_ready());
    left.filter_map(|it| {
        Some(format!("{}{}", it.spell()?, with(" ×", it.uses_left.filter(|left| *left > 1))))
    })
}

impl Tell for ItemUsed {
    fn tell(&self, pen: &mut Pen) {
        let (who, name) = (&self.who, escape(&self.item.label()));
        match (self.form, &self.drinker) {
            _ if self.attack.is_some() => {}
            (_, Some(drinker)) => say!(pen, "{who} gives {drinker} **{name}** to drink."),
            (Form::Potion, _) => say!(pen, "{who} drinks **{name}**."),
            (Form::Scroll, _) => say!(pen, "{who} reads **{name}**."),
            _ if self.was_put_on && self.form.is_put_on() => say!(pen, "{who} puts on **{name}**."),
            _ => say!(pen, "{who} uses **{name}**{}.", with(": ", self.power.as_ref())),
        }
        if !self.spells.is_empty() {
            say!(pen, "It holds {}. Use it again to cast one.", list(&self.spells));
        }
        self.reading.iter().for_each(|roll| say!(pen, "The reading: {roll}"));
        self.attack.tell(pen);
        self.spell.iter().for_each(|it| it.tell(pen));
        self.fates.tell(pen);
        let is_seen = self.attack.is_some()
            || self.reading.is_some()
            || self.spell.is_some()
            || !self.spells.is_empty()
            || self.fates.iter().any(Fate::is_seen);
        match () {
            () if is_seen => {}
            () if self.item.is_strange() => say!(pen, "Nothing shows."),
            () if self.is_empty => say!(pen, "Nothing happens: it has no charge left."),
            () if !self.fates.is_empty() => say!(pen, "-# The GM says what comes of it."),
            () => {}
        }
        if let Some(truly) = &self.item.truly {
            pen.remind(truly, |pen, (truly, bonus)| {
                say!(pen, "-# {name} is ||{truly}{}||", when(*bonus != 0, format!(" {bonus:+}")))
            });
        }
        let charges = Secret::when(!self.item.shows_its_charges(), self.charges_left);
        pen.about(&charges, |pen, left| {
            left.iter().for_each(|left| say!(pen, "-# {} left", count(*left, "charge")))
        });
        self.left.iter().filter(|left| **left > 0).for_each(|left| say!(pen, "-# {left} left"));
    }
}

impl Tell for Made {
    fn tell(&self, pen: &mut Pen) {
        self.found.tell(pen);
        pen.about(&self.design, |pen, (name, magic)| {
            let charges = magic.charges.as_ref().map(|it| format!("{it} charges"));
            say!(
                pen,
                "**{name}** ({}{}{}) does this:",
                magic.form,
                with(", ", charges),
                when(magic.is_cursed, ", cursed")
            );
            let traits = [&magic.traits, &magic.blow]
                .into_iter()
                .filter(|it| **it != Traits::default())
                .map(ToString::to_string);
            traits
                .chain(magic.powers.iter().map(|it| it.text.clone()))
                .for_each(|it| say!(pen, "• {}", escape(&it)));
        });
    }
}
