//! A character's attacks, on their panel.

use crate::game::act::Act;
use crate::game::combat::attacks;
use crate::game::play::Play;
use crate::ids::CreatureId;
use crate::markdown::escape;
use crate::post::Accent;
use crate::rules::combat::approach::{Approach, BRAWLING};
use crate::rules::creature::Creature;
use crate::rules::treasure::item::Item;
use crate::session::offers::in_play;
use crate::session::panel::frame::{Choice, Deed, Panel, Step, names};
use crate::session::reply::Manner;
use crate::view::panel::page::{Page, PageKind, tag};

/// The weapon in hand, whichever it is.
const IN_HAND: &str = "";

fn is_a_target(it: &Creature) -> bool {
    it.is_opponent() && it.is_standing()
}

fn attack(id: CreatureId, approach: Approach, target: String) -> Step {
    let is_plain = !approach.thrown && !approach.behind;
    let aim = is_plain.then(|| (tag(approach.weapon.as_deref().unwrap_or(IN_HAND)), tag(&target)));
    let action = in_play(move |play, _| attacks::attack(play, id.into(), Some(target), None, &approach));
    Step::Act(Box::new(Deed { action, manner: Manner::Public, form: None, aim }))
}

/// Each that they could strike with now.
fn weapons(play: &Play, id: CreatureId) -> Vec<String> {
    let (creature, rules) = (play.creature(id), &play.rules);
    let carried = creature
        .sheet()
        .into_iter()
        .flat_map(|sheet| &sheet.gear.items)
        .filter(|item| item.dice(rules).is_some())
        .map(Item::label);
    let is_ready = |weapon: &String| {
        Approach { weapon: Some(weapon.clone()), ..Approach::default() }.strikes(creature, rules).is_ok()
    };
    carried.chain([BRAWLING[0].to_owned()]).filter(is_ready).collect()
}

pub fn attacks_of(play: &Play, id: CreatureId, panel: &mut Panel) {
    let (creature, targets) = (play.creature(id), play.present(is_a_target));
    if targets.is_empty() || play.may(Act::Attack, id).is_err() {
        return;
    }
    let (weapons, page) = (weapons(play, id), panel.page);
    let in_hand =
        Approach::default().strikes(creature, &play.rules).ok().map(|strikes| strikes[0].main.weapon.clone());
    let names_in_sight = || targets.iter().map(|id| play.creature(*id).name.as_typed());
    let again = play.person.and_then(|person| person.panel.aim).and_then(|(weapon, target)| {
        let named = weapons.iter().find(|it| tag(it) == weapon).cloned();
        let is_ready = named.is_some() || weapon == tag(IN_HAND) && in_hand.is_some();
        Some(("Again", named, names_in_sight().find(|name| is_ready && tag(name) == target)?))
    });
    let first = || Some(("Attack", None, names_in_sight().next().filter(|_| in_hand.is_some())?));
    if let Some((label, weapon, target)) = again.or_else(first) {
        panel.button(
            format!("{label}: {target}"),
            attack(id, Approach { weapon, ..Approach::default() }, target.to_owned()),
        );
    }
    if let Some(weapon) = in_hand {
        panel.menu(format!("Attack with {weapon}"), names(play, is_a_target), move |target| {
            attack(id, Approach::default(), target)
        });
    }
    panel.menu("Another weapon, or way", weapons.into_iter().map(Choice::new), move |weapon| {
        Step::Go(page.about(PageKind::Attack, &weapon))
    });
}

pub fn attack_page(play: &Play, id: CreatureId, page: Page) -> Option<Panel> {
    let weapon = weapons(play, id).into_iter().find(|it| tag(it) == page.about)?;
    let mut panel = Panel::new(
        page,
        format!("**{}** attacks with {}. Whom?", play.creature(id).name, escape(&weapon)),
        Accent::Wary,
    );
    let plain = Approach { weapon: Some(weapon), ..Approach::default() };
    let ways = [
        ("Attack", plain.clone()),
        ("Throw it at", Approach { thrown: true, ..plain.clone() }),
        ("Backstab", Approach { behind: true, ..plain.clone() }),
        ("Subdue", Approach { subdue: true, ..plain.clone() }),
    ];
    let is_a_missile =
        plain.strikes(play.creature(id), &play.rules).is_ok_and(|strikes| strikes[0].from_afar);
    for (prompt, approach) in ways {
        if approach.strikes(play.creature(id), &play.rules).is_ok() && !(is_a_missile && approach.thrown) {
            panel.menu(prompt, names(play, is_a_target), move |target| attack(id, approach, target));
        }
    }
    Some(panel)
}
