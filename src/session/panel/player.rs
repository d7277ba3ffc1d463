//! A character's panel: only what they can do now.

use super::powers;
use crate::campaign::by_post::Request;
use crate::campaign::offer::Offer;
use crate::game::by_post::attendance;
use crate::game::exploration::{delve, skills};
use crate::game::health::wounds;
use crate::game::party::characters;
use crate::game::play::Play;
use crate::game::standing::{CharacterSheet, Standing};
use crate::ids::CreatureId;
use crate::limits;
use crate::markdown::plain;
use crate::post::{Accent, Field, Form};
use crate::refusal::Refusable;
use crate::rules::creature::{Creature, Status};
use crate::rules::magic::study::levels_to_choose;
use crate::rules::span::Span;
use crate::session::offers::{Owner, Terms};
use crate::session::panel::combat::{attack_page, attacks_of};
use crate::session::panel::frame::{Choice, Panel, Step, names};
use crate::session::panel::magic::{cast_page, spells_of, spells_to_choose};
use crate::session::panel::{kit, map, stashes};
use crate::session::reply::Manner;
use crate::text::fold;
use crate::view::panel::page::{Page, PageKind, tag};
use crate::view::panel::summary::{CHOOSE_A_CLASS, NO_CHARACTER, OwnSummary};
use crate::view::pen::Sight;

const MOST_PATIENTS: usize = 3;

fn is_theirs(play: &Play, it: &Creature) -> bool {
    !it.is_foe() && !it.is_retired() && (play.is_gm() || it.belongs_to(play.caller.user))
}

pub fn panel(play: &Play, page: Page) -> Refusable<Panel> {
    let named = play.present(|it| is_theirs(play, it) && tag(it.name.key()) == page.who).pop();
    let Some(id) = named.or_else(|| play.active()) else {
        let mut panel = Panel::new(Page::default(), NO_CHARACTER, Accent::Calm);
        newcomer(play, &mut panel);
        return Ok(panel);
    };
    let (creature, sight) = (play.creature(id), Sight::of(play.is_gm()));
    // The panel stays with this character, even if another becomes the active one.
    let page = Page { who: tag(creature.name.key()), ..page };
    if let Err(apart) = play.require_in_play(id) {
        let mut panel = Panel::new(page.to(PageKind::Home), apart.to_string(), Accent::Wary);
        others(play, id, &mut panel);
        return Ok(panel);
    }
    let built = match page.kind {
        PageKind::Attack => attack_page(play, id, page),
        PageKind::Cast => cast_page(play, id, page),
        PageKind::Use => powers::item_page(play, id, page),
        PageKind::Gear => Some(kit::gear_page(play, id, page)?),
        PageKind::Door => map::door_page(play, id, page),
        PageKind::Give => kit::give_page(play, id, page),
        PageKind::Stash => Some(stashes::stash_page(play, id, page)?),
        PageKind::Sheet => Some(Panel::new(page, sight.read(&CharacterSheet::of(play, id)?), Accent::Calm)),
        _ => None,
    };
    let Some(mut panel) = built else {
        return home(play, id, Page { paged: page.paged, ..page.to(PageKind::Home) });
    };
    panel.link("Back", PageKind::Home);
    Ok(panel)
}

/// A name, and then a class. The new character's own panel has the rest.
fn newcomer(play: &Play, panel: &mut Panel) {
    if panel.offers_to(play, Owner::Player(play.caller.user)) > 0 {
        (panel.text, panel.then) = (CHOOSE_A_CLASS.to_owned(), Page::default());
        return;
    }
    let form = Form { title: "A new character", fields: vec![Field::new("Their name", limits::NAME.most)] };
    panel.button(
        "Make a character",
        Step::asking(form, Manner::Public, |play, typed| {
            characters::roll_scores(play, &typed(0).unwrap_or_default())
        }),
    );
}

fn others(play: &Play, id: CreatureId, panel: &mut Panel) {
    let own = names(play, |it| {
        it.belongs_to(play.caller.user) && it.is_in_party() && it.name != play.creature(id).name
    });
    panel.menu("Play as", own, |name| Step::Go(Page { who: tag(&fold(&name)), ..Page::default() }));
}

fn home(play: &Play, id: CreatureId, page: Page) -> Refusable<Panel> {
    let (creature, rules, scene) = (play.creature(id), &play.rules, play.scene());
    let sheet = creature.character()?;
    let accent = match creature.status {
        Status::Up if creature.hp * 2 >= creature.max_hp => Accent::Calm,
        Status::Up => Accent::Wary,
        _ => Accent::Dire,
    };
    let mut panel = Panel::new(page, "", accent);
    let (has_steps, to_choose) =
        (panel.offers_to(play, Owner::Character(id)) > 0, levels_to_choose(sheet, rules));
    requests(play, id, &mut panel);
    let is_free = creature.can_act() && creature.max_hp > 0 && play.require_control(id).is_ok();
    if is_free {
        attacks_of(play, id, &mut panel);
        spells_of(play, id, &mut panel);
        map::ways_of(play, id, &mut panel);
        powers::items_menu(play, id, &mut panel);
        deeds_of(play, id, &mut panel);
        stashes::running_and_picking_up(play, id, &mut panel);
    }
    let chooses_spells =
        is_free && !to_choose.is_empty() && scene.fight.is_none() && sheet.book.iter().all(|it| !it.studied);
    if chooses_spells {
        spells_to_choose(play, id, sheet, &to_choose, &mut panel);
    }
    others(play, id, &mut panel);
    panel.link("Gear", PageKind::Gear);
    panel.link("Sheet", PageKind::Sheet);
    panel.link("Refresh", PageKind::Home);
    if play.is_gm() {
        panel.button("GM's screen", Step::Go(Page::default()));
    }
    let next_step = match () {
        () if !creature.is_alive() => None,
        () if creature.max_hp == 0 => Some("roll hit points."),
        () if has_steps && sheet.gear.items.is_empty() => Some(if sheet.coins.count() == 0 {
            "take your starting gold."
        } else {
            "buy a ready pack, or shop under **Gear**."
        }),
        () => chooses_spells.then_some("choose spells for the book."),
    };
    let foes =
        Standing::of_each(play.campaign, play.present(|it| it.is_foe() && !it.is_hidden()), play.caller.now);
    let summary = OwnSummary {
        character: CharacterSheet::of(play, id)?,
        round: scene.fight.as_ref().map(|it| it.round),
        foes,
        next_step,
    };
    panel.text = Sight::of(play.is_gm()).read(&summary);
    if !creature.is_alive() && !play.is_gm() {
        newcomer(play, &mut panel);
    }
    Ok(panel)
}

fn requests(play: &Play, id: CreatureId, panel: &mut Panel) {
    let rooms = [play.caller.place.audience(), play.caller.place.home];
    let is_owed = |request: &Request| {
        rooms.contains(&request.place.audience())
            && request.awaited(play.campaign).any(|it| it == id)
            && !play.is_gm()
    };
    for (&request, asked) in play.campaign.requests.iter().filter(|(_, it)| is_owed(it)) {
        let key = play.campaign.key_of(play.scene, &Offer::Answer { request });
        if let Some((key, mut terms)) =
            key.and_then(|key| Some((key, Terms::of(&play.campaign.offers[key], play.campaign)?)))
        {
            terms.label =
                format!("Roll: {}", plain(&asked.called_for().to_string()).trim_start_matches("a roll of "));
            panel.offer(key, terms);
        }
    }
}

fn deeds_of(play: &Play, id: CreatureId, panel: &mut Panel) {
    let (creature, rules) = (play.creature(id), &play.rules);
    let Some(sheet) = creature.sheet() else { return };
    let skills = skills::open_to(sheet, rules)
        .into_iter()
        .map(|(name, chance)| Choice::new(name).noted(chance.map(String::from).unwrap_or_default()));
    panel.menu("Skill", skills, move |name| {
        Step::act(move |play| skills::attempt(play, id.into(), &name, None, 0))
    });
    let dying = play
        .present(|it| !it.is_foe() && it.status == Status::Dying)
        .into_iter()
        .filter(|patient| creature.tending != Some(*patient));
    for patient in dying.take(MOST_PATIENTS) {
        panel.button(
            format!("Tend {}", play.creature(patient).name.as_typed()),
            Step::act(move |play| wounds::tend(play, id.into(), Some(patient.into()))),
        );
    }
    if creature.tending.is_some() {
        panel.button("Stop tending", Step::act(move |play| wounds::untend(play, id.into())));
    }
    let is_lit = creature
        .effects
        .with(|does| does.light)
        .is_some_and(|it| it.rounds_left.is_none_or(|left| left > Span::TURN));
    if let Some(light) = delve::ready_light(sheet, rules).filter(|_| !is_lit) {
        panel.button(
            format!("Light a {}", light.name.as_typed()),
            Step::act(move |play| delve::light(play, id.into(), None)),
        );
    }
    if rules.settings.booze.is_on() && creature.wounds() > 0 && sheet.drank_on != Some(play.scene().day) {
        panel.button("Drink", Step::act(move |play| wounds::drink(play, id.into())));
    }
    if play.scene().keeps_rounds()
        && (!creature.round.done || !attendance::awaited_retainers(play, id).is_empty())
    {
        panel.button_while(
            "Done",
            play.scene().rounds,
            Step::act(move |play| attendance::done(play, id.into())),
        );
    }
}
