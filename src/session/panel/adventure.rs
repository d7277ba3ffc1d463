//! The GM's screen in an adventure: the room, and its doors and traps.

use super::frame::{Choice, Panel, Step, bands, names};
use super::map;
use crate::campaign::adventure::offer::TrapAt;
use crate::campaign::adventure::rooms::Exit;
use crate::campaign::adventure::state::{Part, TrapState};
use crate::campaign::offer::Offer;
use crate::game::adventure::traps::{self, Springing};
use crate::game::adventure::tries::Try;
use crate::game::adventure::{contents, doors, editing, monsters, moving, rooms};
use crate::game::combat::fight;
use crate::game::exploration::{delve, skills};
use crate::game::pick::PARTY;
use crate::game::play::Play;
use crate::game::time::rounds;
use crate::limits;
use crate::markdown::{clip, escape};
use crate::post::{Accent, Field, Form};
use crate::reading::adventure::model::WayKind;
use crate::reading::adventure::opening;
use crate::rules::creature::Creature;
use crate::rules::span::Span;
use crate::session::adventure::forms;
use crate::session::offers::{Owner, in_play};
use crate::session::reply::Manner;
use crate::text::keyword;
use crate::view::adventure::room;
use crate::view::buttons::{AdventurePress, Press};
use crate::view::panel::page::{Page, PageKind, Tag};
use crate::view::pen::Sight;
use crate::view::working::{capitalised, some_of, time_of_day, with};

/// Of a room's words. The rest of a message is for its contents, and for what the last tap did.
const WORDS_SHOWN: usize = 900;
/// One page of a menu.
const MOST_CHOICES: usize = 25;

/// A door's or a trap's page names its room too, so that it closes when the party moves.
fn about(page: Page, kind: PageKind, at: Part, index: usize) -> Step {
    Step::Go(Page { about: (at.index << 16 | index) as Tag, ..page.to(kind) })
}

fn index_of(page: Page, at: Part) -> Option<usize> {
    (page.about as usize >> 16 == at.index).then_some(page.about as usize & 0xffff)
}

/// The keyed rooms about this one in the text, those after it first.
fn nearby(play: &Play, at: Part, most: usize) -> Vec<Choice> {
    let all = &play.campaign.adventure(at).rooms;
    let keyed = |index: &usize| all[*index].key.is_some();
    let before: Vec<_> = (0..at.index).rev().filter(keyed).take(most).collect();
    let after = (at.index + 1..all.len()).filter(keyed).take(most - before.len().min(most / 2));
    let choice = |index: usize| {
        let room = Choice::new(index.to_string()).labelled(rooms::title(&all[index]));
        if play.campaign.room_state(at.to(index)).is_visited { room.noted("Visited") } else { room }
    };
    after.chain(before.iter().copied()).take(most).map(choice).collect()
}

/// It needs its own page before anyone passes.
fn needs_attention(exit: &Exit) -> bool {
    exit.is_barred() || exit.is_trapped() || exit.way.is_guess && exit.leads_to.is_none()
}

fn ways_on(panel: &mut Panel, play: &Play, at: Part) {
    let (page, exits) = (panel.page, play.campaign.exits(at).take(MOST_CHOICES).collect::<Vec<_>>());
    let choice = |prefix, exit: &Exit| {
        Choice::new(format!("{prefix} {}", exit.id.index))
            .labelled(capitalised(&rooms::gm_label(play, *exit)))
    };
    let mut choices: Vec<_> =
        exits.iter().map(|it| choice(if needs_attention(it) { "door" } else { "way" }, it)).collect();
    // With a grid the ways are all known, and `/room go` is for the rest.
    if play.campaign.room(at).cells.is_empty() {
        choices.extend(nearby(play, at, MOST_CHOICES - choices.len()));
    }
    let step = move |chosen: String| {
        let (kind, index) = chosen.split_once(' ').unwrap_or(("room", &chosen));
        let id = at.to(index.parse().unwrap_or_default());
        match kind {
            "door" => about(page, PageKind::Door, at, id.index),
            "way" => Step::discreetly(move |play| moving::take(play, id, false)),
            _ => Step::discreetly(move |play| moving::go_to(play, id)),
        }
    };
    panel.menu("Go", choices, step);
    let doors = exits.iter().filter(|it| matches!(it.way.kind, WayKind::Door | WayKind::Portcullis));
    panel.menu("At a door", doors.map(|it| choice("door", it)), step);
}

/// Those who are able, and have a chance at it.
fn triers(play: &Play, what: Try) -> Vec<Choice> {
    let can = |it: &Creature| {
        let open = it.sheet().map(|sheet| skills::open_to(sheet, &play.rules)).unwrap_or_default();
        it.is_in_party() && it.can_act() && open.iter().any(|(name, _)| keyword(name) == Some(what))
    };
    names(play, can)
}

fn tries_menu(panel: &mut Panel, play: &Play, tries: &[Try], way: Option<Part>) {
    let open = tries.iter().filter(|it| !triers(play, **it).is_empty());
    panel.menu("The party tries", open.map(|it| Choice::new(capitalised(&it.skill()))), move |chosen| {
        Step::act(move |play| {
            doors::attempt(play, PARTY.to_owned().into(), keyword(&chosen).unwrap_or(Try::Search), way)
        })
    });
}

fn read_aloud(panel: &mut Panel, play: &Play, at: Part) {
    let (room, heard) = (play.campaign.room(at), &play.campaign.room_state(at).heard);
    if heard.contains_key(&play.campaign.knower(play.scene))
        || room.read_aloud.is_empty() && room.text.is_empty()
    {
        return;
    }
    let words = room.read_aloud.clone();
    if !words.is_empty() {
        return panel
            .button("Read aloud", Step::discreetly(move |play| contents::read_aloud(play, at, words)));
    }
    // Nothing is marked as the players', so the GM sees the words first, and may change them.
    let opening = opening(&room.text);
    let field = Field {
        is_long: true,
        text: Some(clip(&opening, 1_000)).filter(|it| !it.is_empty()),
        ..Field::new("Take out what they must not know", limits::POST.most)
    };
    let read = move |play: &mut Play, typed: &dyn Fn(usize) -> Option<String>| {
        contents::read_aloud(play, at, typed(0).unwrap_or_default())
    };
    panel.button(
        "Read aloud",
        Step::asking(Form { title: "Read aloud", fields: vec![field] }, Manner::Discreet, read),
    );
}

fn foes(panel: &mut Panel, play: &Play, at: Part) {
    let lacking = monsters::lacking_figures(play, at);
    if monsters::unmet(play.campaign, at).count() > lacking.len()
        || !play.campaign.room_state(at).left.is_empty()
    {
        panel.button("Foes", Step::discreetly(move |play| monsters::meet(play, at)));
    }
    if let Some(name) = lacking.into_iter().next() {
        let field = Field {
            is_long: true,
            ..Field::new("Its stat line, or a monster that it is like", limits::POST.most)
        };
        let (label, form) =
            (format!("Figures for {name}"), Form { title: "A monster's figures", fields: vec![field] });
        panel.button(
            label,
            Step::asking(form, Manner::Discreet, move |play, typed| {
                monsters::give_figures(play, &name, &typed(0).unwrap_or_default())
            }),
        );
    }
}

fn treasure(panel: &mut Panel, play: &Play, at: Part) {
    let is_trapped = contents::guarding_trap(play.campaign, at).is_some();
    for (what, hidden) in [("treasure", false), ("hidden treasure", true)] {
        if contents::untaken(play.campaign, play.scene, at, hidden).is_empty() {
            continue;
        }
        if is_trapped {
            let able = names(play, |it| it.is_in_party() && it.can_act());
            panel.menu(format!("Who opens the trapped {what}?"), able, move |who| {
                Step::discreetly(move |play| contents::open_treasure(play, at, hidden, who))
            });
        } else {
            panel.button(
                format!("Take the {what}"),
                Step::discreetly(move |play| contents::take_treasure(play, at, hidden)),
            );
        }
    }
}

pub fn room_page(play: &Play, page: Page, at: Part) -> Panel {
    let (campaign, scene, mut pen) = (&*play.campaign, play.scene(), Sight::Gm.pen());
    let mut is_whole = true;
    pen.about(&rooms::as_it_stands(play, at), |pen, room| is_whole = room.tell_within(pen, WORDS_SHOWN));
    let in_sight = bands(play, Creature::is_standing);
    if !in_sight.is_empty() {
        pen.line(format!(
            "**In sight**: {}",
            some_of(in_sight.iter().map(|(band, count)| format!("{} ×{count}", escape(band))))
        ));
    }
    let light = campaign.light_in(play.scene).map_or("no light".to_owned(), |left| {
        let in_turns = Some(Span::TURN * left.split(Span::TURN).0).filter(|it| !it.is_none());
        if left > Span::DAY { "lit".to_owned() } else { format!("light for {}", in_turns.unwrap_or(left)) }
    });
    pen.line(format!(
        "-# Level {}, {}, {light}",
        campaign.room(at).level,
        time_of_day(scene.day, scene.rounds_since_dawn)
    ));
    let mut panel = Panel::new(page, pen.text(false), Accent::Secret).bound_to(at.into());
    // A room that lists its treasure needs no hoard rolled for its slain.
    let (is_fighting, has_its_own) = (scene.fight.is_some(), !campaign.room(at).treasure.is_empty());
    panel.offers_but(play, Owner::Gm, |it| match it {
        Offer::Share => is_fighting,
        Offer::Hoard { .. } => is_fighting || has_its_own,
        other => *other == Offer::Bank,
    });
    if !is_fighting && !in_sight.is_empty() && !panel.has("Start the fight") {
        panel.button("Start the fight", Step::act(fight::start));
    }
    read_aloud(&mut panel, play, at);
    foes(&mut panel, play, at);
    let each: Vec<_> = (0..campaign.room(at).traps.len())
        .filter_map(|nth| Some((nth, campaign.trap(at, TrapAt::Room(nth))?.1)))
        .collect();
    for (nth, _) in each.iter().filter(|(_, state)| state.is_armed()).take(3) {
        panel.button(
            if each.len() > 1 { format!("Trap {}", nth + 1) } else { "Trap".to_owned() },
            about(page, PageKind::Trap, at, *nth),
        );
    }
    treasure(&mut panel, play, at);
    if scene.fight.is_none() {
        ways_on(&mut panel, play, at);
        let is_found = each.iter().any(|(_, state)| *state == TrapState::Found);
        tries_menu(
            &mut panel,
            play,
            &[Try::Search, Try::FindTraps, Try::Listen, Try::RemoveTraps][..3 + usize::from(is_found)],
            None,
        );
        if scene.delve.as_ref().is_some_and(delve::rest_is_due) {
            panel.button_while(
                "Rest a turn",
                scene.now().0,
                Step::act(|play| rounds::turn(play, None, true, false)),
            );
        }
    }
    if !is_whole {
        panel.outer_button(
            "Full text",
            Press::Adventure(AdventurePress::Read, Some(i64::from(at).to_string())),
        );
    }
    if campaign.picture(at).is_some() {
        panel.outer_button(
            "Module's map",
            Press::Adventure(AdventurePress::Map, Some(i64::from(at).to_string())),
        );
    }
    map::for_the_room(&mut panel, play, at);
    panel.link("Screen", PageKind::Screen);
    panel.button_while("Undo", play.stamp(), Step::Undo);
    panel
}

/// What the screen's **More** page has for adventures.
pub fn more(panel: &mut Panel, play: &Play, room: Option<Part>) {
    let Some(at) = room else {
        map::generate_button(panel);
        let all = play.campaign.adventures.values().map(|it| Choice::new(&it.name));
        panel.menu("Start an adventure", all, |name| {
            Step::discreetly(|play| moving::go_to_key(play, Some(name), None))
        });
        return;
    };
    let edit =
        in_play(move |play, given| editing::edit(play, at, forms::typed(play.campaign.room(at), given)?));
    panel.button_while(
        "Edit the room",
        at.into(),
        Step::of(edit, Manner::Discreet, Some(forms::form(play.campaign.room(at)))),
    );
}

fn trap_controls(panel: &mut Panel, play: &Play, at: Part, which: TrapAt) {
    let Some((trap, state)) = play.campaign.trap(at, which) else { return };
    panel.text += &format!("\n{}", room::trap(trap, state, WORDS_SHOWN));
    panel.text += &with("\n-# Does: ", trap.power.as_ref().map(|it| escape(&clip(it, WORDS_SHOWN))));
    let prompts = [
        ("Who may set it off?", Springing::ByChance, trap.chance < 6),
        ("It springs on", Springing::ForCertain, true),
        ("Each rolls their own save", Springing::WithOwnSaves, traps::allows_a_save(trap)),
    ];
    for (prompt, how, _) in prompts.into_iter().filter(|it| it.2 && state.is_armed()) {
        let mut who = names(play, Creature::is_in_party);
        if who.len() > 1 {
            who.insert(0, Choice::new(PARTY).labelled("The whole party"));
        }
        panel.menu_of(who.len(), prompt, who, move |who| {
            Step::discreetly(move |play| traps::spring(play, at, which, who, how))
        });
    }
}

pub fn trap_page(play: &Play, page: Page, at: Part) -> Option<Panel> {
    let which = TrapAt::Room(index_of(page, at)?);
    play.campaign.trap(at, which).filter(|(_, state)| state.is_armed())?;
    let mut panel = Panel::new(
        page,
        format!("**{}**", escape(&capitalised(&rooms::title(play.campaign.room(at))))),
        Accent::Secret,
    )
    .bound_to(at.into());
    trap_controls(&mut panel, play, at, which);
    Some(panel)
}

pub fn door_page(play: &Play, page: Page, at: Part) -> Option<Panel> {
    let exit = play.campaign.exits(at).find(|it| Some(it.id.index) == index_of(page, at))?;
    let (id, title) = (exit.id, escape(&capitalised(&rooms::gm_label(play, exit))));
    let text = format!("**{title}**\n{}", escape(&clip(&exit.way.text, WORDS_SHOWN)));
    let mut panel = Panel::new(page, text.trim(), Accent::Secret).bound_to(at.into()).staying();
    trap_controls(&mut panel, play, at, TrapAt::Way(id.index));
    panel.offers_but(play, Owner::Gm, |it| {
        matches!(it, Offer::Share | Offer::Bank | Offer::Hoard { .. } | Offer::Meet { .. })
    });
    let is_found = exit.is_trapped() && exit.state.trap.state == TrapState::Found;
    tries_menu(
        &mut panel,
        play,
        &[Try::Listen, Try::FindTraps, Try::RemoveTraps][..2 + usize::from(is_found)],
        Some(id),
    );
    for (prompt, what, applies) in [
        ("Who forces it?", Try::ForceDoor, exit.is_stuck()),
        ("Who picks the lock?", Try::OpenLocks, exit.is_locked()),
    ] {
        let who = if applies { triers(play, what) } else { Vec::new() };
        panel.menu(prompt, who, move |who| {
            Step::act(move |play| doors::attempt(play, who.into(), what, Some(id)))
        });
    }
    if exit.way.is_guess && exit.leads_to.is_none() {
        panel.menu("Go through, to", nearby(play, at, MOST_CHOICES), move |to| {
            Step::discreetly(move |play| {
                editing::lead(play, id, at.to(to.parse().unwrap_or_default()))?;
                moving::take(play, id, true)
            })
        });
    } else {
        let label = if exit.is_barred() { "Open it anyway" } else { "Go through" };
        panel.button(label, Step::discreetly(move |play| moving::take(play, id, true)));
    }
    if !exit.is_spiked() && (!exit.way.secret || exit.is_known_to(play.scene)) {
        panel.button("Spike it shut", Step::act(move |play| doors::spike(play, PARTY.to_owned().into(), id)));
    }
    Some(panel)
}
