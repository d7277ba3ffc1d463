//! The rule for an item, from what its name was read to say.

use super::items::{Form, ItemRule};
use super::rulebook::Figures;
use crate::reading::items::{ItemName, Wording};
use crate::text::{Name, is_same_noun};

/// The row whose charges and users a wand of any spell takes.
const USUAL_WAND: &str = "wand of cold";

impl Figures {
    /// `arms` is `armour`, `shield` or `weapon`, for a thing that is one.
    pub fn item_rule(&self, name: ItemName, bonus: i64, arms: Option<&str>) -> Option<ItemRule> {
        let cursed_arms =
            arms.filter(|_| name.is_cursed && bonus < 0).map(|it| format!("cursed {it} {bonus}"));
        let by_bonus = cursed_arms.and_then(|row| self.items.get(&row)).map(|(_, rule)| rule.clone());
        let by_words = || name.wordings.iter().find_map(|it| self.listed(it).or_else(|| self.of_spells(it)));
        let form = arms.map(|_| Form::Arms).or(name.form).filter(|_| name.is_cursed || name.bane.is_some());
        let mut rule =
            by_bonus.or_else(by_words).or(form.map(|form| ItemRule { form, ..ItemRule::default() }))?;
        rule.cursed |= name.is_cursed && rule.form != Form::Scroll;
        rule.charges = name.charges.or(rule.charges);
        let clauses = [rule.does].into_iter().chain(name.bane).filter(|it| !it.is_empty());
        rule.does = clauses.collect::<Vec<_>>().join("; ");
        Some(rule)
    }

    fn listed(&self, wording: &Wording) -> Option<ItemRule> {
        let is_like = wording.is_like();
        let row = self.items.iter().find(|(name, rule)| rule.aliases.iter().chain([*name]).any(&is_like));
        row.map(|(_, rule)| rule.clone())
    }

    /// A scroll, a wand or a potion that is named for spells casts them.
    fn of_spells(&self, wording: &Wording) -> Option<ItemRule> {
        let form =
            wording.form().filter(|it| matches!(it, Form::Scroll | Form::Potion) || wording.is_a_wand())?;
        let spells = wording.spells(|key| {
            let mut known = self.spells.on_list(None);
            let found = known
                .find(|(name, it)| it.aliases.iter().chain([name]).any(|it| is_same_noun(it.key(), key)));
            found.map(|(name, _)| name)
        })?;
        let spells = spells.iter().map(Name::as_typed);
        let does = match form {
            Form::Scroll => format!("casts {}", spells.collect::<Vec<_>>().join(", ")),
            _ => spells.map(|it| format!("{it}: cast {it}")).collect::<Vec<_>>().join("; "),
        };
        let usual = self.items.get(USUAL_WAND).filter(|_| form == Form::Wand).map(|(_, it)| it.clone());
        Some(ItemRule { form, does, ..usual.unwrap_or_default() })
    }
}
