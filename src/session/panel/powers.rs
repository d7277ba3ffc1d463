//! Each of a foe's attacks, powers and spells, on the GM's screen, and a character's items on their own panel.

use super::frame::{Choice, Panel, Step, bands, names};
use crate::game::combat::attacks;
use crate::game::items::choices;
use crate::game::items::using::{self as items, Aimed};
use crate::game::pick::PARTY;
use crate::game::play::Play;
use crate::game::powers::using;
use crate::ids::CreatureId;
use crate::markdown::escape;
use crate::post::Accent;
use crate::rules::book::items::Form;
use crate::rules::combat::approach::Approach;
use crate::rules::combat::procedures::Side;
use crate::rules::creature::Creature;
use crate::rules::power::step::Means;
use crate::view::panel::page::{Page, PageKind, tag};

/// One thing that some of a band can do now.
struct Ability {
    label: String,
    name: String,
    is_an_attack: bool,
    needs_a_target: bool,
    uses_left: Option<i64>,
    /// Those who can, and first those who have yet to act.
    users: Vec<CreatureId>,
}

fn abilities(play: &Play) -> Vec<Ability> {
    let mut ids = play.present(|it| it.is_foe() && it.can_act());
    ids.sort_by_key(|id| play.creature(*id).round.acted);
    let mut all: Vec<Ability> = Vec::new();
    for (id, foe) in ids.into_iter().filter_map(|id| Some((id, play.creature(id).foe()?))) {
        let kinds = foe
            .attack_notes
            .iter()
            .filter_map(|it| it.name.as_ref())
            .filter(|_| foe.attack_notes.iter().any(|it| *it != foe.attack_notes[0]));
        let powers = foe.powers.iter().filter(|it| it.is_chosen() && it.is_ready()).map(|it| {
            let takes_targets = match &it.means {
                Means::Cast { spell, .. } => play
                    .rules
                    .book
                    .spells
                    .spell(spell.as_typed(), None)
                    .is_some_and(|(_, rule)| rule.takes_targets()),
                Means::Attack { .. } => true,
                Means::Steps => it.needs_a_target(),
            };
            (&it.name, false, takes_targets, it.uses_left)
        });
        for (name, is_an_attack, needs_a_target, uses_left) in
            powers.chain(kinds.map(|name| (name, true, true, None)))
        {
            let band = foe.band.as_ref().unwrap_or(&play.creature(id).name).as_typed();
            let label = format!("{band}{}: {}", if foe.hidden { " (hidden)" } else { "" }, name.as_typed());
            match all.iter_mut().find(|it| it.label == label) {
                Some(known) => known.users.extend((!known.users.contains(&id)).then_some(id)),
                None => all.push(Ability {
                    label,
                    name: name.as_typed().to_owned(),
                    is_an_attack,
                    needs_a_target,
                    uses_left,
                    users: vec![id],
                }),
            }
        }
    }
    all
}

impl Ability {
    fn step(&self, who: String, target: Option<String>) -> Step {
        let name = self.name.clone();
        if self.is_an_attack {
            Step::act(move |play| {
                attacks::attack(
                    play,
                    who.into(),
                    target,
                    None,
                    &Approach { weapon: Some(name), ..Approach::default() },
                )
            })
        } else {
            Step::discreetly(move |play| using::use_power(play, who.into(), &name, target))
        }
    }
}

fn name_of(play: &Play, id: CreatureId) -> String {
    play.creature(id).name.as_typed().to_owned()
}

pub fn menu(play: &Play, panel: &mut Panel) {
    let all: Vec<_> = abilities(play).into_iter().map(|it| (name_of(play, it.users[0]), it)).collect();
    let choice = |(_, it): &(String, Ability)| {
        Choice::new(&it.label).noted(it.uses_left.map(|left| format!("{left} left")).unwrap_or_default())
    };
    let (choices, page): (Vec<_>, _) = (all.iter().map(choice).collect(), panel.page);
    panel.menu("A power, spell or single attack", choices, move |label| {
        match all.iter().find(|(_, it)| it.label == label && !it.needs_a_target) {
            Some((who, ability)) => ability.step(who.clone(), None),
            None => Step::Go(page.about(PageKind::Power, &label)),
        }
    });
}

/// Those whom a foe of this side would aim at come first.
fn targets(play: &Play, side: Side) -> Vec<Choice> {
    let is_here = |it: &Creature| it.is_alive() && !it.is_retired() && !it.is_hidden() && it.max_hp > 0;
    let party = (side == Side::Foes && play.party().len() > 1)
        .then(|| Choice::new(PARTY).labelled("The whole party"));
    let whole_bands =
        bands(play, |it| it.is_alive() && it.side() != side).into_iter().filter(|(_, count)| *count > 1);
    let whole_bands = whole_bands.map(|(band, _)| Choice::new(&band).labelled(format!("Every {band}")));
    let [enemies, friends] =
        [false, true].map(|is_a_friend| names(play, |it| is_here(it) && (it.side() == side) == is_a_friend));
    party.into_iter().chain(whole_bands).chain(enemies).chain(friends).collect()
}

pub fn power_page(play: &Play, page: Page) -> Option<Panel> {
    let find = || abilities(play).into_iter().find(|it| tag(&it.label) == page.about);
    let ability = find()?;
    let first = play.creature(ability.users[0]);
    let written = first
        .powers()
        .find(|it| it.name.as_typed() == ability.name)
        .map(|it| format!("\n-# {}", escape(&it.text)));
    let mut panel = Panel::new(
        page,
        format!("**{}**. On whom?{}", escape(&ability.label), written.unwrap_or_default()),
        Accent::Secret,
    );
    let everyone = ability.users.iter().map(|id| name_of(play, *id)).collect::<Vec<_>>().join(", ");
    let all =
        (ability.users.len() > 1).then(|| (format!("All {} of them, on", ability.users.len()), everyone));
    for (prompt, who) in [("Targets".to_owned(), name_of(play, ability.users[0]))].into_iter().chain(all) {
        let (ability, targets) = (find()?, targets(play, first.side()));
        panel.menu_of(targets.len(), prompt, targets, move |target| ability.step(who, Some(target)));
    }
    Some(panel)
}

fn use_item(id: CreatureId, words: String, target: Option<String>) -> Step {
    Step::act(move |play| items::use_item(play, id.into(), &words, Aimed { target, ..Aimed::default() }))
}

/// A potion is drunk at once, unless a friend is down and may need it.
pub fn items_menu(play: &Play, id: CreatureId, panel: &mut Panel) {
    let (all, page) = (choices::usable(play, id), panel.page);
    let is_anyone_down = play.party().iter().any(|id| !play.creature(*id).can_act());
    let gear = play.creature(id).sheet().map(|it| &it.gear);
    let is_a_potion = |words: &str| {
        gear.and_then(|it| it.labelled(words)).is_some_and(|it| it.apparent_form(&play.rules) == Form::Potion)
    };
    let aimed: Vec<_> = all
        .iter()
        .filter(|(words, is_aimed)| *is_aimed && (is_anyone_down || !is_a_potion(words)))
        .map(|(words, _)| words.clone())
        .collect();
    panel.menu("Use", all.iter().map(|(words, _)| Choice::new(words)), move |words| {
        match aimed.contains(&words) {
            true => Step::Go(page.about(PageKind::Use, &words)),
            false => use_item(id, words, None),
        }
    });
}

pub fn item_page(play: &Play, id: CreatureId, page: Page) -> Option<Panel> {
    let (words, _) = choices::usable(play, id).into_iter().find(|(words, _)| tag(words) == page.about)?;
    let text = format!("**{}** uses {}. On whom?", play.creature(id).name, escape(&words));
    let (mut panel, targets) =
        (Panel::new(page, text, Accent::Wary), targets(play, play.creature(id).side()));
    panel.button("With no target", use_item(id, words.clone(), None));
    panel.menu_of(targets.len(), "Targets", targets, move |target| use_item(id, words, Some(target)));
    Some(panel)
}
