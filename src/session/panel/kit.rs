//! The pages of a character's panel that are about gear.

use crate::game::play::Play;
use crate::game::standing::CharacterSheet;
use crate::game::treasure::{gear, ground, stashes, trade};
use crate::ids::CreatureId;
use crate::markdown::escape;
use crate::post::Accent;
use crate::refusal::Refusable;
use crate::rules::treasure::coins::{COPPER_IN_GOLD, Coins};
use crate::rules::treasure::item::Item;
use crate::session::panel::frame::{Choice, Panel, Step, names};
use crate::view::panel::page::{Page, PageKind, tag};
use crate::view::party::sheet::GearList;
use crate::view::pen::Sight;
use crate::view::working::{when, with};

fn whole_line(item: &Item) -> Choice {
    Choice::new(item.label()).labelled(format!(
        "{}{}",
        item.label(),
        when(item.count > 1, format!(" ×{}", item.count))
    ))
}

pub fn gear_page(play: &Play, id: CreatureId, page: Page) -> Refusable<Panel> {
    let (character, rules) = (CharacterSheet::of(play, id)?, &play.rules);
    let (sheet, is_peace) = (character.sheet.clone(), play.scene().fight.is_none());
    let mut panel = Panel::new(page, Sight::Players.read(&GearList(character)), Accent::Calm).staying();
    if play.require_control(id).is_err() {
        return Ok(panel);
    }
    let carried = |wanted: &dyn Fn(&Item) -> bool| {
        sheet.gear.items.iter().filter(|it| wanted(it)).map(whole_line).collect::<Vec<_>>()
    };

    panel.menu(
        "Wield",
        carried(&|it| it.dice(rules).is_some() && sheet.gear.main() != Some(it)),
        move |item| Step::act(move |play| gear::wield(play, id.into(), &item, None, None)),
    );
    panel.menu(
        "Wear",
        carried(&|it| {
            (it.is(rules, |it| it.armour.or(it.shield).is_some()) || it.can_be_put_on(rules))
                && !sheet.gear.is_in_use(it)
        }),
        move |item| Step::act(move |play| gear::wear(play, id.into(), &item)),
    );
    panel.menu("Take off", carried(&|it| sheet.gear.is_worn(it)), move |item| {
        Step::act(move |play| gear::stow(play, id.into(), &item))
    });
    if is_peace {
        let wares = rules
            .book
            .prices
            .iter()
            .filter(|(_, price)| price.gp.0 * COPPER_IN_GOLD <= sheet.coins.in_copper());
        let wares = wares.map(|(name, price)| {
            Choice::new(name.as_typed()).noted(format!(
                "{} gp{}",
                price.gp.0,
                with(" for ", price.count.map(|it| it.0))
            ))
        });
        panel.menu_of(usize::MAX, "Buy", wares, move |list| {
            Step::act(move |play| trade::buy(play, id.into(), &list))
        });
        let saleable =
            sheet.gear.items.iter().filter_map(|it| {
                Some(whole_line(it).noted(Coins::worth(trade::resale(it, rules)?).to_string()))
            });
        panel.menu("Sell", saleable, move |item| {
            Step::act(move |play| trade::sell(play, id.into(), &format!("all {item}")))
        });
    }
    panel.menu("Give", carried(&|_| true), move |item| Step::Go(page.about(PageKind::Give, &item)));
    panel.menu("Drop", carried(&|_| true), move |item| {
        Step::act(move |play| ground::discard(play, id.into(), &format!("all {item}"), None))
    });
    if is_peace && sheet.gear.items.iter().any(gear::is_valuable) {
        panel.button(
            "Sell all valuables",
            Step::act(move |play| trade::sell(play, id.into(), "all valuables")),
        );
    }
    if stashes::cannot_move(play.creature(id), rules) {
        panel.button("Stash the excess", Step::act(stashes::unload));
    }
    panel.link("Stashes", PageKind::Stash);
    Ok(panel)
}

pub fn give_page(play: &Play, id: CreatureId, page: Page) -> Option<Panel> {
    let giver = play.creature(id);
    let line = giver.sheet()?.gear.items.iter().find(|it| tag(&it.label()) == page.about)?;
    let text = format!("**{}** gives {}. To whom?", giver.name, escape(&line.label()));
    let mut panel = Panel::new(page, text, Accent::Calm);
    let counts = match line.count {
        1 => vec![("Give it to".to_owned(), 1)],
        all => vec![("Give one to".to_owned(), 1), (format!("Give all {all} to"), all)],
    };
    for (prompt, count) in counts {
        let item = line.label();
        panel.menu(prompt, names(play, |it| it.is_in_party() && it.name != giver.name), move |to| {
            Step::act(move |play| trade::give(play, id.into(), &item, Some(count), to.into()))
        });
    }
    Some(panel)
}
