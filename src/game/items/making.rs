//! A GM's own items.

use crate::dice::NoScope;
use crate::game::prelude::*;
use crate::game::treasure::haul::{self, Found};
use crate::reading::amounts::Good;
use crate::reading::items::{charges_in, form_named};
use crate::rules::amount::parse_amount;
use crate::rules::book::items::{Form, ItemRule};
use crate::rules::treasure::goods;
use crate::rules::treasure::item::Item;
use crate::rules::treasure::magic::Magic;
use crate::secret::Secret;

#[derive(Debug, thiserror::Error)]
#[error("Name one thing, like `wand of frost` or `sword +1`.")]
struct NotOneThing;

impl Mistake for NotOneThing {}

#[derive(Default)]
pub struct Design {
    pub does: String,
    pub form: Option<Form>,
    pub charges: Option<String>,
    pub is_cursed: bool,
    /// Who already carries it.
    pub carrier: Option<String>,
}

pub struct Made {
    pub found: Option<Found>,
    pub design: Secret<(Name, Magic)>,
}

fn magic_of(play: &Play, item: &Item, design: &Design) -> Refusable<Magic> {
    let (rules, (name, bonus)) = (&play.rules, item.true_name());

    let form = design.form.or(form_named(name.as_typed())).or(item.arms_kind(rules).map(|_| Form::Arms));
    let charges = design.charges.as_deref().map(|typed| parse_amount(typed, &NoScope)).transpose()?;
    let charges =
        charges.or_else(|| charges_in(name.as_typed())).or_else(|| item.magic.as_ref()?.charges.clone());
    let rule = |form| ItemRule {
        form,
        does: design.does.clone(),
        charges: charges.clone(),
        cursed: design.is_cursed,
        ..ItemRule::default()
    };
    let mut magic = Magic::of(&rule(form.unwrap_or_default()), bonus)?;
    // Traits count only while a thing is on.
    if form.is_none() && magic.traits != Default::default() {
        magic.form = Form::Worn;
    }
    magic.check_names(rules)?;
    Ok(Magic { is_unique: true, ..magic })
}

/// With a carrier, it says what a thing on their sheet does. Otherwise a new one joins the haul, unrevealed.
pub fn make(play: &mut Play, name: &str, design: &Design) -> Refusable<Made> {
    play.require_gm()?;
    play.notes.reply.discreet = true;
    if let Some(carrier) = design.carrier.clone() {
        let id = play.actor(Act::Record, carrier)?;
        let item = play.creature(id).character()?.gear.find(name, &play.rules)?.clone();
        let magic = magic_of(play, &item, design)?;
        let bearer = play.campaign.creatures.edit(id);
        bearer.replace_item(&item, item.clone().holding(magic.clone())?)?;
        return Ok(Made { found: None, design: Secret::new((item.name, magic)) });
    }
    let [Good::Thing(thing)] = &goods::read(name, &play.rules)?.goods[..] else {
        return Err(NotOneThing.into());
    };
    let count =
        thing.count.as_ref().map_or(Ok(1), |it| it.roll(&mut play.cup.secret()).map(|it| it.total))?;
    let item = haul::strange(play, (Name::new(&thing.name)?, count, thing.bonus.unwrap_or(0)))?;
    let magic = magic_of(play, &item, design)?;
    let design = Secret::new((item.name.clone(), magic.clone()));
    Ok(Made { found: Some(haul::stow_item(play, item.holding(magic)?)?), design })
}
