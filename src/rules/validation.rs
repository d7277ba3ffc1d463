//! Reads every row of a rule set that is otherwise read only when it is used.

use crate::dice::NoScope;
use crate::limits;
use crate::refusal::Refusable;
use crate::rules::amount::check_amount;
use crate::rules::book::rules::Rules;
use crate::rules::book::spells::SpellRule;
use crate::rules::combat::pattern::Pattern;
use crate::rules::exploration::wandering;
use crate::rules::power::held::check_steps;
use crate::rules::power::step_notation::steps;
use crate::rules::span::Lasting;
use crate::rules::treasure::magic::Magic;
use crate::rules::treasure::{goods, hoards};

pub fn validate(rules: &Rules) -> Refusable<()> {
    let book = &rules.book;
    let is_met = |entry: &String| wandering::entry(entry, rules).map(drop);
    let checks = [
        book.spells.check(SpellRule::check),
        book.monsters
            .check_named(|name, monster| Pattern::of(name, monster, rules)?.foe.written().check(rules)),
        book.conditions
            .check(|it| it.does.steps().try_for_each(|text| check_steps(&steps(text.as_typed())?, rules))),
        book.riders
            .check(|rider| rider.duration.iter().try_for_each(|it| Lasting::read(it, &NoScope).map(drop))),
        book.wandering.check(|entries| {
            limits::TABLE_ENTRIES
                .check(entries.len())
                .map_err(Into::into)
                .and_then(|_| entries.iter().try_for_each(is_met))
        }),
        book.items.check(|rule| Magic::of(rule, 0)?.check_names(rules)),
        book.terrain.check(|terrain| is_met(&terrain.table.as_typed().to_owned())),
        book.treasure.check(|parts| parts.iter().try_for_each(|part| hoards::part(part, rules).map(drop))),
        book.magic.check(|entries| hoards::ranges(entries).map(drop)),
        book.skills
            .check(|skill| skill.yields.iter().try_for_each(|list| goods::read(list, rules).map(drop))),
    ];
    limits::TABLE_ENTRIES.check(book.valuables.gems.len())?;
    check_steps(&steps(&book.item_rules.mixed_potions)?, rules)?;
    limits::TABLE_ENTRIES.check(book.item_rules.scroll_lists.len())?;
    check_amount(book.valuables.jewellery.clone())?;
    book.classes().flat_map(|class| &class.pack).try_for_each(|list| goods::read(list, rules).map(drop))?;
    checks.into_iter().try_for_each(|check| check.map_err(|mistake| book.mistake(mistake)))
}
