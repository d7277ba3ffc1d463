//! `/use`, for something that a character carries. Nothing is refused for what an unrevealed item truly is, since
//! the refusal would tell: it is used, and nothing happens.

use super::{choices, curses, hindrances, spending};
use crate::campaign::offer::Offer;
use crate::game::combat::attacks;
use crate::game::combat::attacks::Exchange;
use crate::game::effects::break_cover;
use crate::game::magic::casting;
use crate::game::magic::casting::Cast;
use crate::game::powers::fate::Fate;
use crate::game::powers::resolve::{release, resolve};
use crate::game::powers::source::{POTION, Source};
use crate::game::prelude::*;
use crate::markdown::plain;
use crate::rules::book::items::Form;
use crate::rules::combat::approach::Approach;
use crate::rules::effects::Effect;
use crate::rules::exploration::skills::SkillRoll;
use crate::rules::power::held::Held;
use crate::rules::power::step::{Aim, Means, Step};
use crate::rules::power::step_notation::steps;
use crate::rules::treasure::item::Item;
use crate::rules::treasure::magic::Magic;
use crate::secret::Secret;

#[derive(Debug, thiserror::Error)]
enum Refused {
    #[error("{0} does nothing by itself. A GM can say what it does with `/gear make`.")]
    Plain(Name),
    #[error("{0}: {1}.")]
    Cannot(Name, String),
    #[error("Name the `target` of {0}.")]
    NoTarget(Name),
}

impl Mistake for Refused {}

pub struct ItemUsed {
    pub who: Name,
    /// As it was before.
    pub item: Item,
    /// By its looks.
    pub form: Form,
    /// If it has several.
    pub power: Option<Name>,
    /// Whoever else drank it.
    pub drinker: Option<Name>,
    pub was_put_on: bool,
    /// The spells that it turned out to hold.
    pub spells: Vec<Name>,
    pub fates: Vec<Fate>,
    pub attack: Option<Exchange>,
    /// Of one who reads a scroll by skill.
    pub reading: Option<SkillRoll>,
    pub spell: Option<Box<Cast>>,
    /// Only a GM is told, unless its name says.
    pub charges_left: Option<i64>,
    pub is_empty: bool,
    /// How many of a stack are left, if one was used up.
    pub left: Option<i64>,
}

/// What it is used on, as typed.
#[derive(Default)]
pub struct Aimed {
    pub target: Option<String>,
    pub ac: Option<i64>,
    pub approach: Approach,
}

pub fn use_item(play: &mut Play, who: Pick, typed: &str, aim: Aimed) -> Refusable<ItemUsed> {
    let id = play.actor(Act::Record, who)?;
    let (item, typed_power) = choices::named(play, id, typed)?;
    let form = item.apparent_form(&play.rules);
    let magic = item.magic_or_unknown()?.ok_or_else(|| Refused::Plain(item.name.clone()))?;
    let targets = aim.target.clone().map(|it| play.find_all(it)).transpose()?.unwrap_or_default();
    play.actor(if form == Form::Scroll { Act::Cast } else { Act::Deed }, id)?;
    hindrances::require_none_in_sight(play, id, &targets, &item, &magic)?;
    let drinker = targets.first().filter(|it| form == Form::Potion && **it != id);
    let mut used = ItemUsed {
        who: play.creature(id).name.clone(),
        drinker: drinker.map(|it| play.creature(*it).name.clone()),
        was_put_on: false,
        item,
        form,
        power: None,
        spells: vec![],
        fates: vec![],
        attack: None,
        reading: None,
        spell: None,
        charges_left: None,
        is_empty: false,
        left: None,
    };
    take_in_hand(play, id, &mut used, magic.form)?;
    // Putting it on may have spent some of it.
    let mut magic = spending::carried(play, id, &used.item).and_then(|it| it.magic).map_or(magic, |it| *it);
    let is_first_look = magic.spells.is_some() && !used.item.is_strange() && typed_power.is_none();
    if magic.spells.is_some() {
        roll_contents(play, id, &used.item, &mut magic)?;
    }
    if is_first_look {
        used.spells = magic.powers.iter().filter_map(|it| it.spell().cloned()).collect();
    } else if let Some(power) = choices::chosen(&used.item, &magic, typed_power.as_deref())? {
        use_power(play, id, &mut used, (magic, &power), (aim, &targets))?;
    } else if !used.item.is_strange() && !used.was_put_on {
        return Err(
            Refused::Cannot(used.item.name, "it works by itself while it is in use".to_owned()).into()
        );
    }
    if used.item.is_strange() {
        let is_gone = spending::carried(play, id, &used.item).is_none();
        let used_up = is_gone.then(|| (play.scene().day, Secret::new(Box::new(used.item.clone()))));
        play.offer(Offer::Identify { item: used.item.name.clone(), used_up });
    }
    Ok(used)
}

/// Wields it or puts it on, if that is how it is used.
fn take_in_hand(play: &mut Play, id: CreatureId, used: &mut ItemUsed, true_form: Form) -> Refusable<()> {
    let item = &used.item;
    if play.creature(id).character()?.gear.is_in_use(item) {
        return Ok(());
    }
    if used.form == Form::Arms && item.dice(&play.rules).is_some() {
        play.apply(id, |it, rules, _| it.character_mut()?.gear.wield(item, None, rules))?;
    } else if item.can_be_put_on(&play.rules) && (used.form.is_put_on() || true_form.is_put_on()) {
        play.apply(id, |it, rules, _| it.character_mut()?.gear.wear(item, rules))?;
        (used.fates, used.was_put_on) = (curses::after_putting_on(play, id, item)?, true);
    }
    Ok(())
}

/// Rolls its charges and its spells, if they have yet to be, and keeps them with it.
fn roll_contents(play: &mut Play, id: CreatureId, item: &Item, magic: &mut Magic) -> Refusable<()> {
    let before = magic.clone();
    magic.roll_contents(&play.rules, &mut play.cup.secret())?;
    if *magic == before { Ok(()) } else { spending::remember(play, id, item, magic.clone()) }
}

fn use_power(
    play: &mut Play,
    id: CreatureId,
    used: &mut ItemUsed,
    (mut magic, power): (Magic, &Held),
    (aim, targets): (Aimed, &[CreatureId]),
) -> Refusable<()> {
    let (item, is_strange) = (&used.item.clone(), used.item.is_strange());
    let is_one_of_several = !is_strange && magic.chosen_powers().count() > 1 && power.spell().is_none();
    used.power = is_one_of_several.then(|| power.name.clone());
    if let Some(why) = hindrances::hindrance(play, id, &magic, power) {
        // Only trying tells that the last charge has gone.
        used.is_empty = !is_strange && magic.charges_left() == Some(0) && !item.shows_its_charges();
        ensure!(is_strange || used.is_empty, Refused::Cannot(item.name.clone(), why));
        used.fates.extend(is_strange.then(|| Fate::unseen(&item.name, why)));
        return Ok(());
    }
    let lacks_a_target = targets.is_empty() && power.needs_a_target() && matches!(power.means, Means::Steps);
    ensure!(is_strange || !lacks_a_target, Refused::NoTarget(item.name.clone()));
    roll_contents(play, id, item, &mut magic)?;
    match release_on(play, id, used, magic.form, power, (aim, targets)) {
        Ok(true) => (used.charges_left, used.left) = spending::spend(play, id, item, magic, power)?,
        Ok(false) => {}
        Err(refusal) if is_strange => used.fates.push(Fate::unseen(&item.name, plain(&refusal.to_string()))),
        Err(refusal) => return Err(refusal),
    }
    Ok(())
}

/// Returns whether that took a use. A blow that misses takes none.
fn release_on(
    play: &mut Play,
    id: CreatureId,
    used: &mut ItemUsed,
    form: Form,
    power: &Held,
    (Aimed { target, ac, approach }, targets): (Aimed, &[CreatureId]),
) -> Refusable<bool> {
    let (item, source) = (&used.item, spending::source_of(play, id, &used.item, form));
    // Nobody misses a troll that lies regrowing.
    let are_fallen = !targets.is_empty() && targets.iter().all(|id| play.creature(*id).can_be_finished());
    match &power.means {
        Means::Attack { from_afar, .. } if !(are_fallen && form == Form::Flask) => {
            let approach = Approach {
                weapon: Some(item.label()),
                power: Some(power.clone()),
                is_by_an_item: true,
                ..approach
            };
            let exchange = attacks::attack(play, id.into(), target, ac, &approach)?;
            let mut swings = exchange.volleys.iter().flat_map(|it| &it.swings);
            let is_spent = *from_afar || swings.any(|it| it.attack.has_hit() || it.attack.ac.is_none());
            used.attack = Some(exchange);
            return Ok(is_spent);
        }
        Means::Cast { spell, level } => {
            if form == Form::Scroll {
                used.reading = hindrances::roll_to_read(play, id, spell)?;
            }
            if used.reading.as_ref().is_some_and(|it| !it.passed()) {
                let words = format!("{} misfires, in a way of your choosing", spell.as_typed());
                used.fates.push(Fate::for_gm(Some(item.name.clone()), words));
                return Ok(true);
            }
            let mut cast =
                casting::cast_from_item(play, source, spell, *level, form == Form::Scroll, target)?;
            if item.is_strange() {
                (cast.spell, cast.rule.note) = (None, None);
            }
            used.spell = Some(Box::new(cast));
        }
        _ if targets.is_empty() && power.needs_a_target() => used
            .fates
            .push(Fate::for_gm(Some(item.name.clone()), format!("it was aimed at nobody: {}", power.text))),
        _ => used.fates.extend(carry_out(play, id, &source, power, targets)?),
    }
    Ok(true)
}

fn carry_out(
    play: &mut Play,
    id: CreatureId,
    source: &Source,
    power: &Held,
    targets: &[CreatureId],
) -> Refusable<Vec<Fate>> {
    let drinker = *targets.first().unwrap_or(&id);
    let lasts = Step::walk(&power.steps).iter().any(|it| matches!(it, Step::Inflict(_)));
    if source.is_a_potion && lasts {
        let is_a_potion = |it: &Effect| it.source.as_ref().is_some_and(|it| it.key() == POTION);
        let drinking = play.campaign.creatures.edit(drinker);
        let (who, cancelled) = (drinking.who(), drinking.effects.end(is_a_potion));
        if !cancelled.is_empty() {
            let mut fates = vec![Fate::Said("The potions mix, and both are lost.".to_owned())];
            fates.extend(cancelled.iter().map(|it| Fate::Cured(who.clone(), Box::new(it.guarded()))));
            let sickness = steps(&play.rules.book.item_rules.mixed_potions)?;
            fates.extend(resolve(play, &Source::impersonal(None), &sickness, &[drinker])?);
            return Ok(fates);
        }
    }
    let broken = if power.needs_a_target() { break_cover(play, id).0 } else { vec![] };
    let mut fates: Vec<_> =
        broken.into_iter().map(|(who, effect)| Fate::Cured(who, Box::new(effect))).collect();
    // Named targets take the place of everyone near.
    let mut power = (**power).clone();
    if power.reach.aim == Aim::Allies && !targets.is_empty() {
        power.reach.aim = Aim::Targets;
    }
    fates.extend(release(play, source, &power, id, targets)?);
    Ok(fates)
}
