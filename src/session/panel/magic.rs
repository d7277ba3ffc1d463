//! A character's spells, on their panel.

use crate::campaign::plea::Incantation;
use crate::game::act::Act;
use crate::game::magic::{book, casting};
use crate::game::pick::PARTY;
use crate::game::play::Play;
use crate::ids::CreatureId;
use crate::post::Accent;
use crate::rules::creature::Creature;
use crate::rules::magic::casting::repertoire;
use crate::rules::party::sheet::Sheet;
use crate::session::panel::frame::{Choice, Panel, Step, bands, names};
use crate::text::Name;
use crate::view::panel::page::{Page, PageKind, tag};

/// Those that they have a slot for, and have prepared if they keep a list.
fn castable(play: &Play, id: CreatureId) -> Vec<(Name, i64)> {
    let Some(sheet) = play.creature(id).sheet().filter(|_| play.may(Act::Cast, id).is_ok()) else {
        return vec![];
    };
    let slots = play.rules.class(sheet).slots_at(sheet.level);
    let has_a_slot = |level: i64| {
        slots
            .get(level as usize - 1)
            .is_some_and(|allowed| *allowed > i64::from(sheet.cast[level as usize - 1]))
    };
    let is_ready = |name: &Name| {
        sheet.prepared.is_empty() || sheet.prepared.iter().any(|it| !it.is_spent && it.name.matches(name))
    };
    repertoire(sheet, &play.rules)
        .into_iter()
        .filter(|(name, level)| has_a_slot(*level) && is_ready(name))
        .collect()
}

fn cast(id: CreatureId, spell: String, target: Option<String>) -> Step {
    Step::act(move |play| {
        casting::cast(play, id.into(), Incantation { spell: Some(spell), target, ..Incantation::default() })
    })
}

pub fn spells_of(play: &Play, id: CreatureId, panel: &mut Panel) {
    let (spells, page) = (castable(play, id), panel.page);
    let needs_no_target = |name: &&Name| {
        casting::look_up(play.creature(id), name.as_typed(), true, &play.rules)
            .is_some_and(|(_, rule)| !rule.takes_targets())
    };
    let untargeted: Vec<_> = spells
        .iter()
        .map(|(name, _)| name)
        .filter(needs_no_target)
        .map(|name| name.as_typed().to_owned())
        .collect();
    let choices = spells.into_iter().map(|(name, level)| Choice::new(name).noted(format!("level {level}")));
    panel.menu("Cast", choices, move |spell| {
        if untargeted.contains(&spell) {
            cast(id, spell, None)
        } else {
            Step::Go(page.about(PageKind::Cast, &spell))
        }
    });
}

pub fn cast_page(play: &Play, id: CreatureId, page: Page) -> Option<Panel> {
    let (name, _) = castable(play, id).into_iter().find(|(name, _)| tag(name.as_typed()) == page.about)?;
    let rule = casting::look_up(play.creature(id), name.as_typed(), true, &play.rules)
        .map(|(_, rule)| rule.clone())
        .unwrap_or_default();
    let mut panel =
        Panel::new(page, format!("**{}** casts {name}. On whom?", play.creature(id).name), Accent::Wary);
    let is_for_one = rule.most_chosen() == Some(1);
    let whole_bands =
        bands(play, Creature::is_alive).into_iter().filter(|(_, count)| *count > 1 && !is_for_one);
    let whole_bands = whole_bands.map(|(band, count)| {
        Choice::new(&band).labelled(format!("Every {band}")).noted(format!("{count} of them"))
    });
    let foes: Vec<_> = whole_bands
        .chain(names(play, |it| it.is_foe() && !it.is_hidden() && it.is_alive()))
        .filter(|_| rule.heal.is_none())
        .collect();
    let mut friends = names(play, |it| !it.is_foe() && !it.is_retired() && it.is_alive() != rule.raises);
    friends.extend((rule.helps && !is_for_one).then(|| Choice::new(PARTY).labelled("The whole party")));
    let targets: Vec<_> = if rule.helps || rule.raises {
        friends.into_iter().chain(foes).collect()
    } else {
        foes.into_iter().chain(friends).collect()
    };
    let (spell, most) = (String::from(name), if is_for_one { 1 } else { targets.len() });
    panel.button("No target", cast(id, spell.clone(), None));
    panel.menu_of(most, "Targets", targets, move |target| cast(id, spell, Some(target)));
    Some(panel)
}

pub fn spells_to_choose(play: &Play, id: CreatureId, sheet: &Sheet, to_choose: &[i64], panel: &mut Panel) {
    let rules = &play.rules;
    let listed = rules.book.spells.on_list(rules.class(sheet).spell_list.as_ref());
    let mut open: Vec<_> = listed
        .filter(|(name, rule)| {
            to_choose.contains(&rule.level.0)
                && rule.reverse_of.is_none()
                && !sheet.book.iter().any(|it| it.name.matches(name))
        })
        .collect();
    open.sort_by_key(|(_, rule)| rule.level.0);
    let open =
        open.into_iter().map(|(name, rule)| Choice::new(name).noted(format!("level {}", rule.level.0)));
    panel.menu("Write a spell in the book", open, move |spell| {
        Step::act(move |play| book::add_spell(play, id.into(), &spell, None))
    });
}
