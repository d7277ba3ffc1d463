//! The controls for stashes, for what lies on the ground, and for running away.

use crate::game::combat::flight;
use crate::game::play::Play;
use crate::game::treasure::{ground, stashes};
use crate::ids::CreatureId;
use crate::limits;
use crate::markdown::clip;
use crate::post::{Accent, Field, Form};
use crate::refusal::Refusable;
use crate::rules::combat::pursuit::is_running;
use crate::rules::treasure::coins::Coins;
use crate::rules::treasure::item::Item;
use crate::session::panel::frame::{Choice, Panel, Step};
use crate::session::reply::Manner;
use crate::view::panel::page::{Page, PageKind, tag};
use crate::view::pen::Sight;
use crate::view::working::when;

/// Characters of the list of stashes. `/stash show` has the rest.
const LISTED: usize = 1_500;

/// The coins, and each line whole.
fn lines(coins: Coins, items: &[Item]) -> Vec<Choice> {
    let whole = |it: &Item| {
        Choice::new(format!("all {}", it.label())).labelled(format!(
            "{}{}",
            it.label(),
            when(it.count > 1, format!(" ×{}", it.count))
        ))
    };
    let coins = (coins.count() > 0).then(|| Choice::new("all coins").labelled(format!("All coins: {coins}")));
    coins.into_iter().chain(items.iter().map(whole)).collect()
}

/// It is for the stash that the page names, or else the first within reach.
pub fn stash_page(play: &Play, id: CreatureId, page: Page) -> Refusable<Panel> {
    let mut all = stashes::show(play, None)?;
    let mut panel = Panel::new(page, clip(&Sight::Players.read(&all), LISTED), Accent::Calm).staying();
    if play.require_control(id).is_err() {
        return Ok(panel);
    }
    all.0.retain(|it| it.is_in_reach || play.is_gm());
    let chosen = all.0.iter().find(|it| tag(it.stash.name.as_typed()) == page.about);
    let chosen = chosen.or(all.0.iter().find(|it| it.stash.is_a_store())).map(|it| &it.stash);
    let (sheet, name) = (play.creature(id).character()?, chosen.map(|it| it.name.as_typed().to_owned()));
    let (shown_name, into) = (name.clone().unwrap_or("a stash".to_owned()), name.clone());
    panel.menu(format!("Put in {shown_name}"), lines(sheet.coins, &sheet.gear.items), move |item| {
        Step::act(move |play| stashes::put(play, id.into(), &item, into))
    });
    panel.menu(
        format!("Take from {shown_name}"),
        chosen.into_iter().flat_map(|it| lines(it.coins, &it.items)),
        move |item| Step::act(move |play| stashes::take(play, id.into(), &item, name)),
    );
    let others = all.0.iter().map(|it| &it.stash).filter(|it| Some(*it) != chosen);
    panel.menu("Another stash", others.map(|it| Choice::new(it.name.as_typed())), move |name| {
        Step::Go(page.about(PageKind::Stash, &name))
    });
    let form = |title| Form {
        title,
        fields: vec![
            Field::new("What, like 500 gp, 2 gems", limits::TEXT.most),
            Field {
                is_required: false,
                text: chosen.map(|it| it.name.as_typed().to_owned()),
                ..Field::new("The place or beast", limits::NAME.most)
            },
        ],
    };
    panel.button(
        "Put some",
        Step::asking(form("Put in a stash"), Manner::Public, move |play, typed| {
            stashes::put(play, id.into(), &typed(0).unwrap_or_default(), typed(1))
        }),
    );
    if chosen.is_some() {
        panel.button(
            "Take some",
            Step::asking(form("Take from a stash"), Manner::Public, move |play, typed| {
                stashes::take(play, id.into(), &typed(0).unwrap_or_default(), typed(1))
            }),
        );
    }
    Ok(panel)
}

/// For a character who can act: running, what to throw down while they do, and picking things up.
pub fn running_and_picking_up(play: &Play, id: CreatureId, panel: &mut Panel) {
    let creature = play.creature(id);
    if let Some(sheet) = creature.sheet().filter(|_| is_running(creature)) {
        let lures = sheet.gear.items.iter().filter(|it| ground::lure(play, it).is_some());
        let coins = sheet.coins.each().map(|(coin, count)| Choice::new(format!("{} {coin}", count.min(100))));
        let choices = lures.map(|it| Choice::new(format!("1 {}", it.label()))).chain(coins);
        return panel.menu("Throw down", choices, move |item| {
            Step::act(move |play| ground::discard(play, id.into(), &item, None))
        });
    }
    if !flight::foes_in_sight(play).is_empty() {
        panel.button("Flee", Step::act(move |play| flight::flee(play, id.into(), false, None)));
    }
    if play.scene().fight.is_some() && !creature.round.done {
        panel.button("Withdraw", Step::act(move |play| flight::flee(play, id.into(), true, None)));
    }
    if !ground::lying(play.campaign, play.scene).is_empty() {
        panel.button(
            "Pick up all that lies here",
            Step::act(move |play| ground::pick_up(play, id.into(), None)),
        );
    }
}
