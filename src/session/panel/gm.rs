//! The GM's screen.

use super::powers;
use crate::campaign::by_post::Wanted;
use crate::campaign::offer::RestOrder;
use crate::campaign::scene::Delve;
use crate::game::admin::setup;
use crate::game::adventure::moving;
use crate::game::by_post::requests;
use crate::game::combat::{attacks, encounter, fight, foes, pasted};
use crate::game::exploration::{delve, rolling, town, travel};
use crate::game::health::wounds;
use crate::game::pick::PARTY;
use crate::game::play::Play;
use crate::game::rolls::free;
use crate::game::standing::Standing;
use crate::game::time::{rest, rounds};
use crate::game::treasure::{haul, revealing, trade};
use crate::limits;
use crate::markdown::escape;
use crate::post::{Accent, Field, Form, LONGEST};
use crate::refusal::Refusable;
use crate::rules::book::kinds::{SaveEffect, SaveKind};
use crate::rules::book::settings::Setting;
use crate::rules::combat::approach::Approach;
use crate::rules::combat::procedures::Side;
use crate::rules::creature::Creature;
use crate::rules::party::sheet::FULLY_RESTED;
use crate::rules::treasure::item::Item;
use crate::session::offers::{Owner, in_play};
use crate::session::panel::frame::{Choice, Panel, Step, bands, names};
use crate::session::panel::wandering::wandering_page;
use crate::session::panel::{adventure, map};
use crate::session::pasting;
use crate::session::reply::Manner;
use crate::text::{fold, keyword};
use crate::view::buttons::Pasted;
use crate::view::panel::page::{Page, PageKind, tag};
use crate::view::panel::summary::{GmSummary, explain};
use crate::view::pen::Sight;
use crate::view::working::{count, with};
use strum::VariantArray;

const MOST_BANDS: usize = 4;
/// A label, the hours, and whether a new day follows.
const RESTS: [(&str, i64, bool); 3] =
    [("A night", FULLY_RESTED, true), ("A full day", 24, true), ("An hour's halt", 1, false)];

pub fn panel(play: &mut Play, page: Page) -> Refusable<Panel> {
    let room = play.campaign.room_of(play.scene);
    let built = match page.kind {
        PageKind::Door => room.and_then(|at| adventure::door_page(play, page, at)),
        PageKind::Trap => room.and_then(|at| adventure::trap_page(play, page, at)),
        PageKind::Encounter => Some(encounter_page(play, page)),
        PageKind::Treasure => Some(treasure_page(play, page)?),
        PageKind::Hand => hand_page(play, page),
        PageKind::Power => powers::power_page(play, page),
        PageKind::Map => Some(map::controls_page(play, page)),
        PageKind::More => Some(more_page(play, page)),
        PageKind::Wandering => Some(wandering_page(play, page)),
        PageKind::Settings => Some(settings_page(play, page)),
        PageKind::Setting => setting_page(play, page),
        _ => None,
    };
    let Some(mut panel) = built else {
        let front = Page { paged: page.paged, ..Page::default() };
        let Some(at) = room else { return screen(play, front) };
        return Ok(match page.kind {
            PageKind::Room => adventure::room_page(play, page, at),
            PageKind::Screen => screen(play, page)?,
            _ if play.scene().fight.is_some() => screen(play, front)?,
            _ => adventure::room_page(play, front, at),
        });
    };
    panel.link("Back", PageKind::Home);
    Ok(panel)
}

fn screen(play: &mut Play, page: Page) -> Refusable<Panel> {
    let party = Standing::of_each(play.campaign, play.party(), play.caller.now);
    let summary = GmSummary { screen: free::screen(play)?, scene: play.scene().clone(), party };
    let (mut panel, scene) = (Panel::new(page, Sight::Gm.read(&summary), Accent::Secret), play.scene());
    let able = bands(play, |it| it.can_act() && it.effects.with(|does| does.cannot_attack).is_none());
    // A message has room for only so many menus, so those who have yet to attack get them.
    let waiting = bands(play, |it| it.can_act() && !it.round.acted);
    let mut shown: Vec<_> = able.keys().cloned().collect();
    shown.sort_by_key(|band| !waiting.contains_key(band));
    shown.truncate(MOST_BANDS);
    shown.sort();
    if able.len() > MOST_BANDS {
        panel.text += "\n-# As these bands attack, the others take their menus.";
    }
    for band in shown {
        let is_of_it = |it: &Creature| {
            it.foe().is_some_and(|foe| foe.band.as_ref().unwrap_or(&it.name).as_typed() == band)
        };
        let is_an_ally = play.present(|it| is_of_it(it) && it.is_opponent() && it.can_act()).is_empty();
        let is_a_target = |it: &Creature| {
            if is_an_ally {
                it.is_opponent()
            } else {
                it.side() == Side::Party && !it.is_retired() && !it.is_hidden()
            }
        };
        let mut targets = names(play, |it| is_a_target(it) && it.is_standing() && it.max_hp > 0);
        if targets.len() > 1 && !is_an_ally {
            targets.insert(0, Choice::new(PARTY).labelled("The whole party"));
        }
        panel.menu_of(targets.len(), format!("{band} attacks"), targets, move |targets| {
            Step::act(move |play| {
                attacks::attack(play, band.into(), Some(targets), None, &Approach::default())
            })
        });
    }
    powers::menu(play, &mut panel);
    panel.offers_to(play, Owner::Gm);
    if scene.fight.is_some() {
        panel.button_while("Next round", scene.rounds, Step::act(rounds::next_round));
        damage_button(&mut panel);
        panel.button("End the fight", Step::act(fight::end));
    } else if !able.is_empty() && !panel.has("Start the fight") {
        panel.button("Start the fight", Step::act(fight::start));
    }
    if !bands(play, Creature::is_standing).is_empty() {
        panel.button("Morale", Step::discreetly(|play| foes::morale(play, None, None, 0)));
    }
    if scene.fight.is_none() {
        panel.button_while(
            "A turn passes",
            scene.now().0,
            Step::act(|play| rounds::turn(play, None, false, false)),
        );
    }
    if scene.delve.as_ref().is_some_and(delve::rest_is_due) {
        rest_button(&mut panel, play);
    }
    if play.campaign.room_of(play.scene).is_some() {
        panel.link("Room", PageKind::Room);
    }
    if scene.fight.is_none() {
        panel.link("Encounter", PageKind::Encounter);
        panel.link("Treasure", PageKind::Treasure);
    }
    panel.link("More", PageKind::More);
    panel.button_while("Undo", play.stamp(), Step::Undo);
    panel.link("Refresh", PageKind::Home);
    Ok(panel)
}

fn rest_button(panel: &mut Panel, play: &Play) {
    if play.scene().fight.is_none() && play.scene().delve.is_some() {
        panel.button_while(
            "Rest a turn",
            play.scene().now().0,
            Step::act(|play| rounds::turn(play, None, true, false)),
        );
    }
}

fn damage_button(panel: &mut Panel) {
    let fields = vec![
        Field::new("Who: a name, a band, or party", limits::TEXT.most),
        Field::new("A number or dice", limits::NAME.most),
    ];
    let deal = |play: &mut Play, typed: &dyn Fn(usize) -> Option<String>| {
        let terms =
            wounds::Terms { subdues: false, effect: SaveEffect::None, kind: SaveKind::Spells, harm: None };
        wounds::damage(play, &typed(1).unwrap_or_default(), typed(0).into(), terms)
    };
    panel.button("Damage", Step::asking(Form { title: "Damage", fields }, Manner::Discreet, deal));
}

/// The page is `about` the number of monsters, if one has been chosen.
fn encounter_page(play: &Play, page: Page) -> Panel {
    let mut panel =
        Panel::new(page, "**An encounter.** Only you see it, until you reveal it.", Accent::Secret);
    let number = Some(page.about).filter(|it| *it > 0).map(|it| it.to_string());
    panel.text += &with("\nHow many: ", number.as_ref());
    let numbers = [Choice::new("0").labelled("Rolled")]
        .into_iter()
        .chain((1..=20).map(|it| Choice::new(it.to_string())));
    panel.menu("How many", numbers, move |chosen| {
        Step::Go(Page { about: chosen.parse().unwrap_or(0), ..page })
    });
    let kept = play.campaign.bestiary.values().map(|it| it.name.as_typed());
    panel.menu("A monster", kept.chain(play.rules.book.monsters.names()).map(Choice::new), |name| {
        Step::discreetly(|play| encounter::roll(play, Some(name), number))
    });
    let left = play.present(Creature::is_hidden).into_iter().filter(|id| play.scene().foes_left.contains(id));
    panel.menu_of(
        usize::MAX,
        "Foes left behind",
        left.map(|id| Choice::new(play.creature(id).name.as_typed())),
        |names| Step::discreetly(|play| foes::reveal(play, Some(names))),
    );
    panel.button("Wandering monster", Step::discreetly(|play| encounter::roll(play, None, None)));
    let count = Field { is_required: false, ..Field::new("How many; rolled if empty", limits::NAME.most) };
    let form =
        Form { title: "An encounter", fields: vec![Field::new("The monster", limits::NAME.most), count] };
    panel.button(
        "Name a monster",
        Step::asking(form, Manner::Discreet, |play, typed| encounter::roll(play, typed(0), typed(1))),
    );
    let form = pasting::form(Pasted::Foe { keep: false, hidden: true });
    panel.button(
        "Paste a stat line",
        Step::asking(form, Manner::Discreet, |play, typed| {
            pasted::paste(play, &typed(0).unwrap_or_default(), None, false, true)
        }),
    );
    panel
}

fn treasure_page(play: &mut Play, page: Page) -> Refusable<Panel> {
    let (mut panel, scene) =
        (Panel::new(page, Sight::Gm.read(&haul::show(play)?), Accent::Secret).staying(), play.scene());
    panel.menu("Roll a type", play.rules.book.treasure.names().map(Choice::new), |kind| {
        Step::discreetly(move |play| haul::roll(play, &kind))
    });
    panel.menu("Hand out", scene.haul.magic.iter().map(|it| Choice::new(it.label())), move |item| {
        Step::Go(page.about(PageKind::Hand, &item))
    });
    let strange = revealing::unrevealed(play).into_iter().map(Choice::new);
    panel.menu("Reveal", strange, |item| Step::discreetly(move |play| revealing::reveal(play, &item)));
    let form = Form {
        title: "Treasure",
        fields: vec![Field { is_long: true, ..Field::new("As the module prints it", LONGEST as i64) }],
    };
    panel.button(
        "Paste treasure",
        Step::asking(form, Manner::Discreet, |play, typed| haul::add(play, &typed(0).unwrap_or_default())),
    );
    if scene.haul.can_be_shared() {
        panel.button("Share it", Step::act(|play| haul::share(play, None)));
    }
    if scene.unbanked.xp() > 0 {
        panel.button("Bank the experience", Step::act(|play| haul::bank(play, None)));
    }
    if scene.fight.is_none() && trade::has_valuables(play.campaign, play.scene) {
        panel.button("Sell all valuables", Step::act(trade::sell_valuables));
    }
    Ok(panel)
}

fn hand_page(play: &Play, page: Page) -> Option<Panel> {
    let item = play.scene().haul.magic.iter().map(Item::label).find(|it| tag(it) == page.about)?;
    let mut panel = Panel::new(page, format!("Who takes the {}?", escape(&item)), Accent::Secret);
    panel.then = page.to(PageKind::Treasure);
    panel.menu("Give it to", names(play, Creature::is_in_party), move |to| {
        Step::act(move |play| haul::give(play, &item, to.into()))
    });
    Some(panel)
}

fn more_page(play: &Play, page: Page) -> Panel {
    let (mut panel, scene) =
        (Panel::new(page, "**Time, tables and the house rules**", Accent::Secret), play.scene());
    if scene.fight.is_none() {
        panel.menu(
            "Rest",
            RESTS.map(|(label, hours, _)| Choice::new(label).noted(count(hours, "hour"))),
            |chosen| {
                Step::act(move |play| {
                    let (_, hours, new_day) =
                        RESTS.into_iter().find(|(label, ..)| *label == chosen).unwrap_or(RESTS[0]);
                    let order = RestOrder::read(play, hours, None, 1, new_day)?;
                    rest::rest(play, order, false)
                })
            },
        );
        panel.menu("Travel for a day", play.rules.book.terrain.names().map(Choice::new), |terrain| {
            Step::act(move |play| {
                let order = RestOrder::read(play, FULLY_RESTED, None, 1, true)?;
                travel::travel(play, &terrain, order, false)
            })
        });
    }
    panel.menu(
        "Ask the party to save against",
        SaveKind::VARIANTS.iter().map(|kind| Choice::new(kind.to_string())),
        |kind| {
            let wanted = Wanted::Save { kind: keyword(&kind).unwrap_or(SaveKind::Death), modifier: 0 };
            Step::of(
                in_play(|play, _| requests::request(play, wanted, None, None, false)),
                Manner::Gathered,
                None,
            )
        },
    );
    panel.menu(
        "Roll a table",
        play.campaign.tables.values().map(|it| Choice::new(it.name.as_typed())),
        |name| Step::act(move |play| rolling::roll(play, &name, false, None)),
    );
    panel.menu(
        "Take foes away, defeated",
        bands(play, Creature::is_alive).into_keys().map(Choice::new),
        |band| Step::discreetly(|play| foes::remove(play, band.into(), true)),
    );
    panel.menu("Play as", names(play, Creature::is_in_party), |name| {
        Step::Go(Page { who: tag(&fold(&name)), ..Page::default() })
    });
    let room = play.campaign.room_of(play.scene);
    adventure::more(&mut panel, play, room);
    match &scene.delve {
        Some(_) if room.is_some() => panel.button("Leave the adventure", Step::act(moving::leave)),
        None => panel.button("Start a delve", Step::act(|play| delve::start(play, None, None))),
        Some(Delve { level, table, .. }) => {
            let (deeper, table) = (level + 1, table.clone().map(String::from));
            panel.button(
                format!("Down to level {deeper}"),
                Step::act(move |play| delve::start(play, Some(deeper), table)),
            );
            panel.button("End the delve", Step::act(delve::end));
        }
    }
    if scene.fight.is_none() && !scene.is_in_town() {
        panel.button("Reach a town", Step::act(town::arrive));
    }
    if play.present(Creature::is_hidden).iter().any(|id| !scene.foes_left.contains(id)) {
        panel.button("Reveal hidden foes", Step::discreetly(|play| foes::reveal(play, None)));
    }
    rest_button(&mut panel, play);
    if scene.fight.is_some() {
        panel.link("Encounter", PageKind::Encounter);
        panel.link("Treasure", PageKind::Treasure);
    } else {
        damage_button(&mut panel);
    }
    panel.link("Wanderers", PageKind::Wandering);
    panel.link("House rules", PageKind::Settings);
    panel
}

fn settings_page(play: &Play, page: Page) -> Panel {
    let mut panel = Panel::new(
        page,
        "**House rules.** Choose one to change it. `/rule` has each in full.",
        Accent::Secret,
    )
    .staying();
    let each = Setting::VARIANTS.iter().map(|it| {
        Choice::new(it.to_string())
            .labelled(format!("{it}: {}", play.rules.settings.get(*it)))
            .noted(explain(*it))
    });
    panel.menu("A house rule", each, move |setting| Step::Go(page.about(PageKind::Setting, &setting)));
    let paces = ["off", "12h", "24h", "2d", "1 week"].map(|it| {
        Choice::new(it).noted(if it == "off" { "A live table" } else { "For each round or request, by post" })
    });
    panel.menu("The pace", paces, |pace| set(setup::PACE.to_owned(), pace));
    panel
}

fn set(setting: String, value: String) -> Step {
    Step::of(
        Box::new(move |visit, _| Ok(Box::new(setup::set(visit, &setting, &value)?))),
        Manner::Public,
        None,
    )
}

fn setting_page(play: &Play, page: Page) -> Option<Panel> {
    let setting = *Setting::VARIANTS.iter().find(|it| tag(&it.to_string()) == page.about)?;
    let now = play.rules.settings.get(setting);
    let mut panel =
        Panel::new(page, format!("`{setting}` is **{now}**.\n{}.", explain(setting)), Accent::Secret);
    panel.then = page.to(PageKind::Settings);
    for value in setting.values().iter().filter(|value| **value != now) {
        panel.button(format!("Make it {value}"), set(setting.to_string(), (*value).to_owned()));
    }
    Some(panel)
}
